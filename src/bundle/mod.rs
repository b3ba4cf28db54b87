//! What one agent gets in one language: its prompt, its tools, and what it can read on demand.

mod answers;
mod audience;
mod cost;
mod counting;
mod filling;
mod json;
mod prompt;
mod rendering;
pub mod report;
mod request;
mod restricted;
mod spend;
mod tools;

mod wording;

use std::sync::{Arc, OnceLock};

pub use audience::{AudienceBundles, Shown};
pub use cost::{Cost, Gauge, Part, PartKind, Summary, Zone};
pub use json::{BundleJson, ContextJson, Index, IndexEntry, SkillJson};
use rayon::prelude::*;
pub use request::{CountedRequest, compaction};
pub use restricted::Restricted;
pub use spend::{Spend, Usage, totals};
use wording::Wording;

use crate::catalog::{Agent, Catalog, Delivery, Document, FileId, Sending, Skill, SkillId, Text};
use crate::language::Language;
use crate::llm::{Counter, Tokens};

/// It shares its texts with the catalogue; the prompt and the JSON are made when asked for.
#[derive(Debug)]
pub struct Bundle {
    pub agent: Arc<Agent>,
    pub language: Language,
    /// The files that reach the model, in prompt order.
    pub entries: Vec<Entry>,
    pub skills: Vec<(SkillId, Arc<Skill>)>,
    /// The skills that are in the prompt whole.
    pub preloaded: Vec<(SkillId, Arc<Skill>)>,
    pub cost: Cost,
    digest: OnceLock<String>,
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub id: FileId,
    pub file: Arc<Document>,
    /// The text that is delivered, which may be in another language than the bundle.
    pub text: Arc<Text>,
    /// Otherwise it is linked.
    pub injected: bool,
    /// It opens the prompt, without a wrapper.
    pub as_instructions: bool,
    pub paths: Vec<String>,
    pub sending: Option<Arc<Sending>>,
}

/// The bundles that ship: those of published agents, in one environment or in all.
pub fn published<'a>(
    bundles: &'a [Bundle],
    environment: Option<&str>,
) -> impl Iterator<Item = &'a Bundle> {
    bundles.iter().filter(move |Bundle { agent, .. }| {
        agent.is_published() && environment.is_none_or(|name| agent.runs_in(name))
    })
}

impl Bundle {
    /// Counts only the texts that this agent gets.
    pub fn assemble(
        catalog: &Catalog,
        agent: &Arc<Agent>,
        language: &Language,
        counter: &Counter,
    ) -> Self {
        let mut bundle = Self::uncounted(catalog, agent, language);
        bundle.cost = bundle.count(&catalog.settings, counter);
        bundle
    }

    /// The agent's bundles with no cost, for when only their content matters.
    pub fn all_uncounted(catalog: &Catalog, agent: &Arc<Agent>) -> Vec<Self> {
        agent
            .languages
            .iter()
            .map(|language| Self::uncounted(catalog, agent, language))
            .collect()
    }

    fn uncounted(catalog: &Catalog, agent: &Arc<Agent>, language: &Language) -> Self {
        let delivered = agent.delivered();
        let entries = delivered.map(|binding| {
            let file = catalog.file(binding.file);
            Entry {
                id: binding.file,
                file: file.clone(),
                text: (binding
                    .sending
                    .as_ref()
                    .and_then(|it| it.text.as_ref())
                    .unwrap_or(file.delivered(language)))
                .clone(),
                injected: binding.delivery == Delivery::Injected,
                as_instructions: binding.as_instructions,
                paths: binding.paths.clone(),
                sending: binding.sending.clone(),
            }
        });
        let skill = |&id| (id, catalog.skill(id).clone());
        Self {
            agent: agent.clone(),
            language: language.clone(),
            entries: entries.collect(),
            skills: agent.skills.iter().map(skill).collect(),
            preloaded: agent.preloaded.iter().map(skill).collect(),
            cost: Cost::default(),
            digest: OnceLock::new(),
        }
    }

    /// One for each agent and each of its languages, sorted by agent. Drafts are among them, since
    /// the site shows what they would cost.
    pub fn assemble_all(catalog: &Catalog, agents: &[Arc<Agent>], counter: &Counter) -> Vec<Self> {
        let bundles = agents.par_iter().flat_map_iter(|agent| {
            let languages = agent.languages.iter();
            languages.map(move |language| Self::assemble(catalog, agent, language, counter))
        });
        bundles.collect()
    }

    /// Its folder under `bundles/`.
    pub fn path(&self) -> String {
        format!("{}/{}", self.agent.slug, self.language)
    }

    pub fn injected(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.injected)
    }

    pub fn linked(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.injected)
    }

    /// The count of each entry's body, in the order of `entries`.
    pub fn entry_tokens(&self) -> impl Iterator<Item = Tokens> {
        let is_file = |part: &&Part| matches!(part.kind, PartKind::File(_));
        let mut injected = self.cost.every_turn.iter().filter(is_file);
        let mut linked = self.cost.on_demand.iter();
        self.entries.iter().filter_map(move |entry| {
            let part = if entry.injected {
                injected.next()
            } else {
                linked.next()
            };
            part.map(|part| part.tokens)
        })
    }

    fn wording(&self) -> &'static Wording {
        Wording::of(&self.language)
    }
}
