//! What a bundle costs. A cost holds numbers and opaque ids only, so any audience may be shown it.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::Serialize;

use super::prompt::Piece;
use super::{Bundle, Entry};
use crate::catalog::{FileId, Settings, SkillFile, SkillId};
use crate::llm::{Counter, Encoding, Model, Tokenizer, Tokens};
use crate::name::{apply, keywords};

/// Coding agents compact a conversation at about this share of the window.
const COMPACTION_PERCENT: usize = 80;
const PRICED_TURNS: f64 = 1000.0;

#[derive(Debug, Clone, Default)]
pub struct Cost {
    /// What was counted in.
    pub encoding: Encoding,
    pub model: Option<Arc<Model>>,
    /// The agent's, or else the project's.
    pub budget: Option<usize>,
    /// What every turn pays: instructions, preloaded skills, injected files in order, the list of
    /// skills, framing, tool definitions.
    pub every_turn: Vec<Part>,
    /// What is paid only when it is read: linked files, then skills with their files.
    pub on_demand: Vec<Part>,
}

#[derive(Debug, Clone, Copy, Hash)]
pub struct Part {
    pub kind: PartKind,
    pub tokens: Tokens,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PartKind {
    Instructions,
    /// Its body.
    File(FileId),
    Skill(SkillId),
    /// The name and description of every skill, which a coding tool keeps in its prompt.
    SkillList,
    /// The tags around the files, and our own sentences.
    Framing,
    Tools,
}

/// US dollars for the start of 1,000 turns, at the top of an estimate's range.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct TurnPrice {
    pub uncached: f64,
    /// With one write to the cache and a hit on every later turn. The same as `uncached` for a
    /// prompt that is too short to be cached, and absent where the model has no cached price.
    pub cached: Option<f64>,
}

/// The figures by which pages and the API sum up a cost.
#[derive(Debug, Clone, Copy, Hash, Serialize)]
pub struct Summary {
    pub every_turn: Tokens,
    pub linked: Tokens,
    pub on_demand: Tokens,
    pub price: Option<TurnPrice>,
    pub gauge: Option<Gauge>,
}

/// How much of the model's window a turn starts with.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct Gauge {
    pub used: usize,
    pub window: usize,
    pub effective: usize,
    /// Where conversations get compacted.
    pub compaction: usize,
    /// What is left for the conversation before it is compacted.
    pub room: usize,
    pub zone: Zone,
}

#[apply(keywords)]
pub enum Zone {
    /// Up to half of the effective limit.
    Green,
    Yellow,
    /// Over the effective limit or the compaction mark.
    Red,
}

impl Cost {
    pub(super) fn of(bundle: &Bundle, settings: &Settings, counter: &Counter) -> Self {
        let agent = &bundle.agent;
        let tokenizer = match (&agent.model, &agent.model_name) {
            (Some(model), _) => &model.tokenizer,
            (None, Some(_unknown)) => &Tokenizer::UNKNOWN,
            (None, None) => &Tokenizer::Exact(settings.encoding),
        };
        let count = |text: &str| counter.count(tokenizer.encoding(), text);
        // Each part is estimated by the language that it is written in.
        let part = |kind, counted, language: &_| Part {
            kind,
            tokens: tokenizer.tokens(counted, language),
        };

        let mut every_turn = Vec::new();
        let (mut framing, mut listed) = (0, 0);
        for piece in bundle.pieces() {
            let counted = count(&piece.text());
            match piece {
                Piece::Instructions(_) => {
                    let written = agent.instructions.pick(&bundle.language);
                    let language = written.map_or(&bundle.language, |(language, _)| language);
                    every_turn.push(part(PartKind::Instructions, counted, language));
                }
                Piece::Frame(_) => framing += counted,
                Piece::Listed(..) => listed += counted,
                Piece::Preloaded(id, _) => {
                    every_turn.push(part(PartKind::Skill(id), counted, &bundle.language));
                }
                Piece::Block(entry) => {
                    let body = count(entry.text.body()).min(counted);
                    framing += counted - body;
                    every_turn.push(part(PartKind::File(entry.id), body, &entry.text.language));
                }
            }
        }
        if listed > 0 {
            every_turn.push(part(PartKind::SkillList, listed, &bundle.language));
        }
        let our_language = bundle.wording().language();
        if framing > 0 {
            every_turn.push(part(PartKind::Framing, framing, &our_language));
        }
        let tools = bundle.tools();
        if !tools.is_empty() {
            let definitions = serde_json::json!(tools).to_string();
            every_turn.push(part(PartKind::Tools, count(&definitions), &our_language));
        }

        let linked = bundle.linked().map(|Entry { id, text, .. }| {
            part(PartKind::File(*id), count(text.body()), &text.language)
        });
        let skills = bundle.skills.iter().map(|(id, skill)| {
            let files = skill.files.iter().map(SkillFile::content);
            let counted = files.chain([skill.text.body()]).map(count).sum();
            part(PartKind::Skill(*id), counted, &skill.text.language)
        });
        let on_demand = linked.chain(skills);
        let budget = agent.budget.as_ref().or(settings.budget.as_ref());
        Self {
            encoding: tokenizer.encoding(),
            model: agent.model.clone(),
            budget: budget.map(|budget| budget.value),
            every_turn,
            on_demand: on_demand.collect(),
        }
    }

    pub fn summary(&self) -> Summary {
        Summary {
            every_turn: self.turn(),
            linked: self.linked(),
            on_demand: self.on_demand_total(),
            price: self.price(),
            gauge: self.gauge(),
        }
    }

    /// What a turn starts with: the prompt and the tool definitions.
    pub fn turn(&self) -> Tokens {
        sum(&self.every_turn, |_| true)
    }

    /// Every linked file, and every skill with its files.
    pub fn on_demand_total(&self) -> Tokens {
        sum(&self.on_demand, |_| true)
    }

    /// What a turn comes to once every linked file and every skill has been loaded.
    pub fn worst(&self) -> Tokens {
        self.turn() + self.on_demand_total()
    }

    pub fn prompt(&self) -> Tokens {
        sum(&self.every_turn, |kind| kind != PartKind::Tools)
    }

    pub fn tools(&self) -> Tokens {
        sum(&self.every_turn, |kind| kind == PartKind::Tools)
    }

    pub fn linked(&self) -> Tokens {
        sum(&self.on_demand, |kind| matches!(kind, PartKind::File(_)))
    }

    /// The body of a file, injected or linked.
    pub fn of_file(&self, file: FileId) -> Option<Tokens> {
        self.of_part(PartKind::File(file))
    }

    /// A skill, preloaded or on demand.
    pub fn of_skill(&self, skill: SkillId) -> Option<Tokens> {
        self.of_part(PartKind::Skill(skill))
    }

    fn of_part(&self, kind: PartKind) -> Option<Tokens> {
        let mut parts = self.every_turn.iter().chain(&self.on_demand);
        parts.find(|part| part.kind == kind).map(|part| part.tokens)
    }

    pub fn is_over_budget(&self) -> bool {
        self.budget.is_some_and(|budget| self.turn().high > budget)
    }

    pub fn of_preloaded(&self, skill: SkillId) -> Option<Tokens> {
        let mut parts = self.every_turn.iter();
        parts
            .find(|part| part.kind == PartKind::Skill(skill))
            .map(|part| part.tokens)
    }

    pub fn price(&self) -> Option<TurnPrice> {
        self.model
            .as_deref()
            .and_then(|model| TurnPrice::of(self.turn(), model))
    }

    pub fn gauge(&self) -> Option<Gauge> {
        let model = self.model.as_ref()?;
        let window = model.window?;
        let effective = model.effective.unwrap_or(window);
        let compaction = window * COMPACTION_PERCENT / 100;
        let used = self.turn().high;
        let zone = match used {
            _ if used > effective.min(compaction) => Zone::Red,
            _ if used > effective / 2 => Zone::Yellow,
            _ => Zone::Green,
        };
        Some(Gauge {
            used,
            window,
            effective,
            compaction,
            room: compaction.saturating_sub(used),
            zone,
        })
    }
}

fn sum(parts: &[Part], keep: impl Fn(PartKind) -> bool) -> Tokens {
    parts
        .iter()
        .filter(|part| keep(part.kind))
        .map(|part| part.tokens)
        .sum()
}

impl Hash for TurnPrice {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.uncached.to_bits(), self.cached.map(f64::to_bits)).hash(state);
    }
}

impl TurnPrice {
    pub fn of(turn: Tokens, model: &Model) -> Option<Self> {
        let price = model.price?;
        let millions = turn.high as f64 / 1e6;
        let uncached = millions * price.input * PRICED_TURNS;
        let is_cacheable = model.min_cache.is_none_or(|least| turn.low >= least);
        let cached = price.cached.map(|hit| {
            if is_cacheable {
                millions * (price.cache_write.unwrap_or(price.input) + hit * (PRICED_TURNS - 1.0))
            } else {
                uncached
            }
        });
        Some(Self { uncached, cached })
    }
}
