//! What a bundle costs. A cost holds numbers and opaque ids only, so any audience may be shown it.

use std::sync::Arc;

use serde::Serialize;

use super::lookup::Lookup;
use super::spend::{Spend, Usage};
use crate::catalog::{FileId, SkillId};
use crate::language::Language;
use crate::llm::{Encoding, Model, Tokens};
use crate::name::{apply, keywords};
use crate::usage::Traffic;

#[derive(Debug, Clone, Default)]
pub struct Cost {
    /// What was counted in.
    pub encoding: Encoding,
    /// The name of the model's own tokenizer, which is empty where that is unknown.
    pub tokenizer: String,
    pub model: Option<Arc<Model>>,
    pub turns_per_month: Option<usize>,
    /// The turn as the provider counted it, or as such a count of an earlier prompt calibrates it.
    pub from_provider: Option<Tokens>,
    /// The end of the prompt that may differ from turn to turn, and so is not cached.
    pub varying: Tokens,
    /// The tokens that would be cached too if the variables all stood in the suffix.
    pub lost_to_variables: Tokens,
    /// The agent has its conversations compacted at this many tokens.
    pub compaction: Option<usize>,
    /// The agent's, or else the project's.
    pub budget: Option<usize>,
    /// What every turn pays: instructions, preloaded skills, injected files in order, the list of
    /// skills, framing, tool definitions, and what the provider adds.
    pub every_turn: Vec<Part>,
    /// What is paid only when it is read: linked files, then skills with their files.
    pub on_demand: Vec<Part>,
    pub(super) in_every_turn: Lookup,
    pub(super) in_on_demand: Lookup,
}

#[derive(Debug, Clone, Copy, Hash)]
pub struct Part {
    pub kind: PartKind,
    pub tokens: Tokens,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PartKind {
    Instructions,
    /// Its body.
    File(FileId),
    Skill(SkillId),
    /// The lists of skills, commands, agents and rules that a coding tool keeps in its prompt.
    SkillList,
    /// The second and later copies of files that a coding tool sends more than once.
    Repeats,
    /// The files that `katalog export` wrote for a coding tool.
    Exported,
    /// Those of them that a tool loads for work on a path.
    ExportedRules,
    /// The tags around the files, and our own sentences.
    Framing,
    Suffix,
    /// The example turns, with their frames.
    Messages,
    OutputSchema,
    /// The definitions, as the provider renders them.
    Tools,
    /// The frame of the messages, and the hidden prompt that comes with tools.
    Provider,
}

/// The figures by which pages and the API sum up a cost.
#[derive(Debug, Clone, Copy, Hash, Serialize)]
pub struct Summary {
    pub every_turn: Tokens,
    pub linked: Tokens,
    pub on_demand: Tokens,
    pub price: Option<Spend>,
    pub turns_per_month: Option<usize>,
    pub month: Option<Spend>,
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

impl Spend {
    /// The estimate for as many turns as `traffic` has had, from an agent's cost in each language.
    pub fn of_traffic<'a>(
        traffic: &Traffic,
        costs: impl Iterator<Item = (&'a Language, &'a Cost)>,
    ) -> Option<Self> {
        let costs = Vec::from_iter(costs);
        let months = costs.iter().filter_map(|(language, cost)| {
            let turns = traffic.per_month(traffic.calls_in(language, costs.len()));
            cost.usage()?.per_month(turns.round() as usize)
        });
        Some(Self::total(months)?.times(1.0 / traffic.per_month(1.0)))
    }
}

impl Cost {
    pub fn summary(&self) -> Summary {
        Summary {
            every_turn: self.turn(),
            linked: self.linked(),
            on_demand: self.on_demand_total(),
            price: self.price(),
            turns_per_month: self.turns_per_month,
            month: self.per_month(),
            gauge: self.gauge(),
        }
    }

    /// What a turn starts with: the prompt, the tool definitions and what the provider adds.
    pub fn turn(&self) -> Tokens {
        self.from_provider.unwrap_or_else(|| self.estimate())
    }

    /// The same without any count on file.
    pub fn estimate(&self) -> Tokens {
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
        sum(&self.every_turn, |kind| {
            !matches!(
                kind,
                PartKind::Tools | PartKind::Messages | PartKind::OutputSchema | PartKind::Provider
            )
        })
    }

    pub fn tools(&self) -> Tokens {
        sum(&self.every_turn, |kind| {
            matches!(kind, PartKind::Tools | PartKind::OutputSchema)
        })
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
        let on_demand = || self.in_on_demand.find(&self.on_demand, |it| it.kind, kind);
        Some(self.of_every_turn(kind).or_else(on_demand)?.tokens)
    }

    fn of_every_turn(&self, kind: PartKind) -> Option<&Part> {
        self.in_every_turn
            .find(&self.every_turn, |it| it.kind, kind)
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

    pub fn usage(&self) -> Option<Usage<'_>> {
        Some(Usage::new(
            self.model.as_deref()?,
            self.turn(),
            self.varying.into(),
        ))
    }

    /// For 1,000 turns.
    pub fn price(&self) -> Option<Spend> {
        self.usage()?.per_1000_turns()
    }

    pub fn per_month(&self) -> Option<Spend> {
        self.usage()?.per_month(self.turns_per_month?)
    }

    /// The part of `spend` that is paid for an injected file.
    pub fn share(&self, file: FileId, spend: Spend) -> Option<Spend> {
        let part = self.of_every_turn(PartKind::File(file))?;
        Some(spend.times(part.tokens.high as f64 / self.estimate().high.max(1) as f64))
    }

    pub fn gauge(&self) -> Option<Gauge> {
        let model = self.model.as_ref()?;
        let window = model.window?;
        let effective = model.effective.unwrap_or(window);
        let compaction = self
            .compaction
            .filter(|&it| it < window)
            .or(model.compaction())?;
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
