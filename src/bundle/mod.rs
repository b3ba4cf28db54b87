//! What one agent gets in one language: its prompt, its tools, and what it can read on demand.

mod answers;
mod api;
mod audience;
mod cost;
mod counting;
mod digest;
mod filling;
pub mod frozen;
mod handoff;
mod index;
mod json;
mod lookup;
mod prompt;
mod rendering;
pub mod report;
mod request;
mod restricted;
mod spend;
mod team;
mod tools;
mod wording;

use std::sync::{Arc, OnceLock};

pub use api::compaction;
pub use audience::{AudienceBundles, Carried, Shown};
pub use cost::{Cost, Gauge, Part, PartKind, Summary, Zone};
pub use filling::Unfilled;
use frozen::Frozen;
pub use handoff::Handoff;
pub use index::{Index, IndexEntry};
pub use json::{Api, BundleJson, ContextJson, MessageJson, SkillJson};
use lookup::Lookup;
pub use prompt::PromptPartKind;
pub use request::CountedRequest;
pub use restricted::{Restricted, narrowed};
pub use spend::{Spend, Usage, totals};
pub use team::Team;
use wording::Wording;

use crate::catalog::{
    Agent, Catalog, Delivery, Document, Envelope, FileId, Settings, Skill, SkillId, Text,
};
use crate::language::Language;
use crate::llm::{Counter, Tokens};
use crate::text::fingerprint::Fingerprint;
use crate::usage::Readable;

/// It shares its texts with the catalogue; the prompt and the JSON are made when asked for.
#[derive(Debug, Clone)]
pub struct Bundle {
    pub agent: Arc<Agent>,
    pub language: Language,
    /// The files that reach the model, in prompt order.
    pub entries: Vec<Entry>,
    pub skills: Vec<(SkillId, Arc<Skill>)>,
    /// The skills that are in the prompt whole.
    pub preloaded: Vec<(SkillId, Arc<Skill>)>,
    pub handoffs: Vec<Handoff>,
    pub cost: Cost,
    /// What a released bundle ships. The other fields then describe that, for pages and reports.
    pub frozen: Option<Frozen>,
    digest: OnceLock<String>,
    fingerprint: OnceLock<Fingerprint>,
    by_file: Lookup,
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
    pub envelope: Option<Arc<Envelope>>,
}

impl Bundle {
    pub const JSON: &str = "bundle.json";
    pub const PROMPT: &str = "prompt.md";

    /// Counts only the texts that this agent gets.
    pub fn assemble(
        catalog: &Catalog,
        agent: &Arc<Agent>,
        language: &Language,
        counter: &Counter,
    ) -> Self {
        let delivered = agent.delivered();
        let entries = delivered.map(|binding| {
            let file = catalog.file(binding.file);
            Entry {
                id: binding.file,
                file: file.clone(),
                text: (binding
                    .envelope
                    .as_ref()
                    .and_then(|it| it.text.as_ref())
                    .unwrap_or(file.delivered(language)))
                .clone(),
                injected: binding.delivery == Delivery::Injected,
                as_instructions: binding.as_instructions,
                paths: binding.paths.clone(),
                envelope: binding.envelope.clone(),
            }
        });
        let skill = |&id| (id, catalog.skill(id).clone());
        Self {
            preloaded: agent.preloaded.iter().map(skill).collect(),
            handoffs: Handoff::all(agent, language, catalog),
            ..Self::new(
                agent,
                language,
                entries.collect(),
                agent.skills.iter().map(skill).collect(),
            )
        }
        .counted(&catalog.settings, counter)
    }

    /// A bundle of just these parts. It has no cost until it is [`counted`](Self::counted).
    pub fn new(
        agent: &Arc<Agent>,
        language: &Language,
        entries: Vec<Entry>,
        skills: Vec<(SkillId, Arc<Skill>)>,
    ) -> Self {
        Self {
            agent: agent.clone(),
            language: language.clone(),
            entries,
            skills,
            preloaded: Vec::new(),
            handoffs: Vec::new(),
            cost: Cost::default(),
            frozen: None,
            digest: OnceLock::new(),
            fingerprint: OnceLock::new(),
            by_file: Lookup::default(),
        }
    }

    pub fn with_handoffs(self, handoffs: Vec<Handoff>) -> Self {
        Self { handoffs, ..self }
    }

    pub fn counted(mut self, settings: &Settings, counter: &Counter) -> Self {
        self.cost = self.count(settings, counter);
        self
    }

    /// The id that runtimes know it by. A release keeps that when its manifest is renamed.
    pub fn shipped_id(&self) -> &str {
        self.frozen
            .as_ref()
            .map_or(&self.agent.id, |it| it.skeleton.word("agent"))
    }

    /// The path of one of its files, from the `bundles` folder.
    pub fn path(&self, name: &str) -> String {
        let slug = self.frozen.as_ref().map_or(&self.agent.slug, |it| &it.slug);
        format!("{slug}/{}/{name}", self.language)
    }

    /// The exact count of its prompt, as its `bundle.json` states it.
    pub fn prompt_tokens(&self) -> usize {
        let stated = self
            .frozen
            .as_ref()
            .and_then(|it| it.skeleton.bundle.get("tokens")?["prompt"].as_u64());
        stated.map_or_else(|| self.cost.prompt().counted, |tokens| tokens as usize)
    }

    /// The sources of its files, and then of its skills.
    pub fn documents<'a>(&'a self, catalog: &'a Catalog) -> impl Iterator<Item = &'a Document> {
        let files = self.entries.iter().map(|entry| &**catalog.file(entry.id));
        files.chain(
            self.skills
                .iter()
                .map(|(id, _)| &catalog.skill(*id).document),
        )
    }

    pub fn entry(&self, file: FileId) -> Option<&Entry> {
        self.by_file.find(&self.entries, |entry| entry.id, file)
    }

    pub fn injected(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.injected)
    }

    pub fn linked(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.injected)
    }

    /// What its model can read through a tool, by the names that the sources have today.
    pub fn readables<'a>(&self, catalog: &'a Catalog) -> impl Iterator<Item = (Readable, &'a str)> {
        let files = self
            .linked()
            .map(|it| (Readable::File, &*catalog.file(it.id).name));
        let skills = self.skills.iter();
        files.chain(skills.map(|(id, _)| (Readable::Skill, &*catalog.skill(*id).name)))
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
