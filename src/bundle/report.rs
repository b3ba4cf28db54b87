//! What every file and agent costs. This is the JSON of `katalog tokens`, whose tables are drawn
//! from it.

use std::collections::BTreeMap;
use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;

use super::spend::totals;
use super::{Bundle, Cost, Entry, Gauge, Part, PartKind, Spend};
use crate::catalog::{Catalog, FileId, Status};
use crate::language::Language;
use crate::llm::{Counter, Encoding, Tokenizer, Tokens};
use crate::order::IntoMap;
use crate::parallel;
use crate::usage::{Reading, Traffic};

const EXPORTED_RULES: &str = "exported-rules";

type Globs<'a> = HashMap<FileId, &'a Vec<String>>;

/// What a report is asked for.
#[derive(Debug)]
pub struct Question {
    pub language: Option<Language>,
    /// A model that stands in for each agent's own.
    pub model: Option<String>,
    /// A coding tool is taken to work on this file or folder.
    pub path: Option<String>,

    pub lists_files: bool,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
pub struct Report<'a> {
    /// The day on which the built-in prices held.
    pub prices_date: &'a str,
    /// What `files` are counted in.
    pub encoding: Option<Encoding>,
    pub tokenizer: Option<String>,
    pub files: Option<Vec<FileCount<'a>>>,
    pub agents: Vec<AgentCost<'a>>,
    /// What the agents really did, if the project has a usage file.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub usage: Vec<RealUsage<'a>>,
    /// The owners of published agents that have a cost per month.
    pub owners: Vec<OwnerCost>,
    pub usd_per_month: Option<Spend>,
    pub usd_saved_per_month: Option<Spend>,
    /// That of `--path`, from the root.
    pub path: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct OwnerCost {
    pub owner: Option<String>,
    pub usd_per_month: Spend,
}

#[derive(Debug, Clone, Copy, Serialize)]
pub struct Released {
    pub turn: Count,
    pub usd_per_1000_turns: Option<Spend>,
    pub usd_per_month: Option<Spend>,
}

/// A price that the provider has announced.
#[derive(Debug, Clone, Hash, Serialize)]
pub struct Announced {
    pub from: String,
    pub usd_per_1000_turns: Spend,
}

impl Announced {
    pub fn of(cost: &Cost) -> Option<Self> {
        let usage = cost.usage()?;
        Some(Self {
            from: usage.model.price_change.as_ref()?.from.clone(),
            usd_per_1000_turns: usage.announced()?,
        })
    }
}

/// One file in one language.
#[derive(Debug, Serialize)]
pub struct FileCount<'a> {
    #[serde(skip)]
    id: FileId,
    pub name: &'a str,
    pub language: &'a Language,
    pub stale: bool,
    /// What all published agents pay for having this text in their prompts.
    pub usd_per_month: Option<Spend>,
    #[serde(flatten)]
    pub count: Count,
}

/// One agent in one environment.
#[derive(Debug, Serialize)]
pub struct RealUsage<'a> {
    pub agent: String,
    #[serde(flatten)]
    pub traffic: &'a Traffic,
    pub usd_estimated: Option<Spend>,
    /// For each linked file and skill. It is `None` where the traces do not say.
    pub readings: BTreeMap<&'a str, Option<Reading>>,
}

impl<'a> RealUsage<'a> {
    /// `bundles` are those of the agent in the environment of `traffic`.
    pub fn of(traffic: &'a Traffic, bundles: &[&Bundle], catalog: &'a Catalog) -> Option<Self> {
        let first = bundles.first()?;
        let reading = |(kind, name)| (name, traffic.reading(kind, name));
        Some(Self {
            agent: first.agent.id.clone(),
            traffic,
            usd_estimated: Spend::of_traffic(
                traffic,
                bundles.iter().map(|it| (&it.language, &it.cost)),
            ),
            readings: first.readables(catalog).map(reading).into_map(),
        })
    }
}

/// One agent in one language.
#[derive(Debug, Serialize)]
pub struct AgentCost<'a> {
    pub agent: String,
    pub language: Language,
    pub owner: Option<String>,
    pub status: Status,
    pub model: Option<String>,
    pub encoding: Encoding,
    pub tokenizer: Option<String>,
    pub turn: Count,
    /// With all that is on demand loaded too.
    pub worst: Count,
    pub every_turn: Vec<PartCount<'a>>,
    pub on_demand: Vec<PartCount<'a>>,
    pub budget: Option<usize>,
    pub usd_per_1000_turns: Option<Spend>,
    pub announced: Option<Announced>,
    pub turns_per_month: Option<usize>,
    pub usd_per_month: Option<Spend>,
    /// With `--model`, this much less is paid than on the agent's own model. It is negative where
    /// more is.
    pub usd_saved_per_month: Option<Spend>,
    pub usd_saved_per_1000_turns: Option<Spend>,
    /// In an environment with releases, this is what ships there until the next promotion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub released: Option<Released>,
    pub min_cache: Option<usize>,
    #[serde(skip)]
    pub is_cacheable: bool,
    pub gauge: Option<Gauge>,
}

#[derive(Debug, Serialize)]
pub struct PartCount<'a> {
    pub kind: &'static str,
    /// Of a file or a skill.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<&'a str>,
    /// The globs of a path-scoped rule.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    #[serde(flatten)]
    pub count: Count,
}

/// The exact count is called `tokens`, as it is in all our other JSON.
#[derive(Debug, Clone, Copy)]
pub struct Count(pub Tokens);

impl Serialize for Count {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Tokens {
            counted,
            low,
            high,
            basis,
        } = self.0;
        serde_json::json!({"tokens": counted, "low": low, "high": high, "basis": basis})
            .serialize(serializer)
    }
}

impl<'a> Report<'a> {
    /// Each of `bundles` is what the sources give, with the release that ships in its place.
    pub fn new(
        question: Question,
        catalog: &'a Catalog,
        bundles: &[(&Bundle, Option<&Bundle>)],
        counter: &Counter,
    ) -> Self {
        let Question {
            language,
            model,
            path,
            lists_files,
        } = question;
        let models = &catalog.settings.models;
        let tokenizer = match &model {
            None => catalog.settings.encoding.into(),
            Some(raw) => models
                .find(raw)
                .map(|model| model.tokenizer.clone())
                .unwrap_or_default(),
        };
        let bundles = bundles.iter().filter(|(bundle, _)| {
            language
                .as_ref()
                .is_none_or(|only| bundle.language == *only)
        });
        let agents = parallel::map(bundles, |&(bundle, released)| {
            let agent = model
                .as_ref()
                .map(|raw| bundle.agent.with_model(raw, models));
            let at_work = path
                .as_ref()
                .map(|path| agent.as_ref().unwrap_or(&bundle.agent).at_work_on(path));
            let changed = at_work.or(agent).map(|agent| {
                Bundle::assemble(catalog, &Arc::new(agent), &bundle.language, counter)
            });
            let shown = changed.as_ref().unwrap_or(bundle);
            let mut cost = AgentCost::of(shown, catalog);
            cost.released = released.map(|it| Released {
                turn: Count(it.cost.turn()),
                usd_per_1000_turns: it.cost.price(),
                usd_per_month: it.cost.per_month(),
            });
            if path.is_some() {
                cost.drop_scoped_offers();
            }
            if model.is_some() {
                let saved = |of: fn(&Cost) -> Option<Spend>| {
                    Some(of(&bundle.cost)?.minus(of(&shown.cost)?))
                };
                (cost.usd_saved_per_month, cost.usd_saved_per_1000_turns) =
                    (saved(Cost::per_month), saved(Cost::price));
            }
            (cost, monthly_by_text(shown))
        });
        let (agents, by_text): (Vec<_>, Vec<_>) = agents.into_iter().unzip();
        let mut files =
            lists_files.then(|| FileCount::all(catalog, language.as_ref(), &tokenizer, counter));
        let by_text = totals(by_text.into_iter().flatten());
        for file in files.iter_mut().flatten() {
            file.usd_per_month = by_text.get(&(file.id, file.language.clone())).copied();
        }
        let published = agents
            .iter()
            .filter(|cost| cost.status == Status::Published);
        let owners = totals(
            published
                .clone()
                .filter_map(|it| Some((it.owner.clone(), it.usd_per_month?))),
        );
        Self {
            usage: Vec::new(),
            prices_date: &models.date,
            encoding: lists_files.then(|| tokenizer.encoding()),
            tokenizer: Some(tokenizer.name).filter(|name| lists_files && !name.is_empty()),
            files,
            usd_per_month: Spend::total(owners.values().copied()),
            usd_saved_per_month: Spend::total(published.filter_map(|it| it.usd_saved_per_month)),
            owners: (owners.into_iter().map(|(owner, usd_per_month)| OwnerCost {
                owner,
                usd_per_month,
            }))
            .collect(),
            agents,
            path,
        }
    }
}

/// What a published bundle pays a month for each text that it injects.
fn monthly_by_text(bundle: &Bundle) -> Vec<((FileId, Language), Spend)> {
    let Some(month) = bundle
        .cost
        .per_month()
        .filter(|_| bundle.agent.is_published())
    else {
        return Vec::new();
    };
    let share = |entry: &Entry| {
        Some((
            (entry.id, entry.text.language.clone()),
            bundle.cost.share(entry.id, month)?,
        ))
    };
    bundle.injected().filter_map(share).collect()
}

impl<'a> FileCount<'a> {
    /// Each file in all its languages, or just as a reader of `only` is shown it.
    pub fn all(
        catalog: &'a Catalog,
        only: Option<&Language>,
        tokenizer: &Tokenizer,
        counter: &Counter,
    ) -> Vec<Self> {
        parallel::flat_map(catalog.files.iter().enumerate(), |(at, file)| {
            let wanted = only.map(|language| &file.shown(language).language);
            let texts = file.texts();
            let texts = texts.filter(move |text| wanted.is_none_or(|only| text.language == *only));
            texts.map(move |text| Self {
                id: FileId(at),
                name: &file.name,
                language: &text.language,
                stale: file.is_stale(text),
                usd_per_month: None,
                count: Count(tokenizer.measure(text.body(), &text.language, counter)),
            })
        })
    }
}

impl<'a> AgentCost<'a> {
    pub fn of(bundle: &Bundle, catalog: &'a Catalog) -> Self {
        let (agent, cost) = (&bundle.agent, &bundle.cost);
        let entries = bundle.entries.iter();
        let paths: Globs<'_> = entries.map(|entry| (entry.id, &entry.paths)).collect();
        let named = |parts: &[Part]| {
            let parts = parts
                .iter()
                .map(|part| PartCount::of(part, &paths, catalog));
            parts.collect()
        };
        Self {
            agent: agent.id.clone(),
            language: bundle.language.clone(),
            owner: agent.access.owner.clone(),
            status: agent.status,
            tokenizer: Some(cost.tokenizer.clone()).filter(|name| !name.is_empty()),
            announced: Announced::of(cost),
            turns_per_month: cost.turns_per_month,
            usd_per_month: cost.per_month(),
            released: None,
            usd_saved_per_month: None,
            usd_saved_per_1000_turns: None,
            is_cacheable: cost.usage().is_some_and(|usage| usage.is_cacheable()),
            model: agent.model_name.as_ref().map(|name| name.value.clone()),
            encoding: cost.encoding,
            turn: Count(cost.turn()),
            worst: Count(cost.worst()),
            every_turn: named(&cost.every_turn),
            on_demand: named(&cost.on_demand),
            budget: cost.budget,
            usd_per_1000_turns: cost.price(),
            min_cache: cost.model.as_ref().and_then(|model| model.min_cache),
            gauge: cost.gauge(),
        }
    }

    /// At one path, a path-scoped rule is either loaded already or out of reach.
    pub fn drop_scoped_offers(&mut self) {
        self.on_demand
            .retain(|part| part.paths.is_empty() && part.kind != EXPORTED_RULES);
        self.worst = Count([self.turn.0, self.on_demand_total()].into_iter().sum());
    }

    /// Its id, marked where it gets no bundle.
    pub fn label(&self) -> String {
        match self.status {
            Status::Published => self.agent.clone(),
            Status::Draft => format!("{} (draft)", self.agent),
        }
    }

    /// What stands before every figure that follows from an estimate.
    pub fn about(&self) -> &'static str {
        self.turn.0.basis.mark()
    }

    pub fn on_demand_total(&self) -> Tokens {
        self.on_demand.iter().map(|part| part.count.0).sum()
    }
}

impl<'a> PartCount<'a> {
    fn of(part: &Part, paths: &Globs<'_>, catalog: &'a Catalog) -> Self {
        let (kind, name) = match part.kind {
            PartKind::Instructions => ("instructions", None),
            PartKind::File(id) => ("file", Some(&*catalog.file(id).name)),
            PartKind::Skill(id) => ("skill", Some(&*catalog.skill(id).name)),
            PartKind::Framing => ("framing", None),
            PartKind::SkillList => ("skill-list", None),
            PartKind::Repeats => ("repeats", None),
            PartKind::Exported => ("exported", None),
            PartKind::ExportedRules => (EXPORTED_RULES, None),
            PartKind::Suffix => ("suffix", None),
            PartKind::Messages => ("messages", None),
            PartKind::OutputSchema => ("output-schema", None),
            PartKind::Tools => ("tools", None),
            PartKind::Provider => ("provider", None),
        };
        Self {
            kind,
            name,
            paths: match part.kind {
                PartKind::File(id) => paths[&id].clone(),
                _ => Vec::new(),
            },
            count: Count(part.tokens),
        }
    }
}
