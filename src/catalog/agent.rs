//! An agent, and how each of its files reaches it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::eval::{Eval, Words};
use super::{
    Access, AgentOrigin, CodingTool, Envelope, Extras, FileId, InlineKey, InlineTexts, Runtime,
    Settings, SkillId, TranslationStatus, Variable,
};
use crate::diagnostic::Levels;
use crate::language::{Language, Localized};
use crate::llm::{
    Model, ModelTable, Parameters, Provider, RequestFormat, Spelling, Target, Tokenizer,
};
use crate::name::{ProjectPath, apply, keywords};
use crate::order::IntoMap;
use crate::text;
use crate::usage::Usage;
use crate::yaml::Spanned;

#[derive(Debug, Clone, Default)]
pub struct Agent {
    pub id: String,
    /// The id as it stands in URLs and folder names.
    pub slug: String,
    pub origin: AgentOrigin,
    /// Of its manifest, or of a coding tool's first file. Spans are bytes of that file.
    pub path: ProjectPath,
    /// The id of the agent that it extends. What it has from there stands at this span too.
    pub base: Option<Spanned<String>>,
    pub variant: Option<Variant>,
    pub name: Localized,
    pub description: Localized,
    pub inline: InlineTexts,
    /// Without this, `{{ name }}` is only text.
    pub variables: Option<BTreeMap<String, Spanned<Variable>>>,
    pub runtime: Runtime,
    pub access: Access,
    /// As typed.
    pub model_name: Option<Spanned<String>>,
    /// Where the model table knows that name.
    pub model: Option<Arc<Model>>,
    /// Never empty.
    pub languages: Vec<Language>,
    pub read_tool: bool,
    /// In prompt order, each file once.
    pub bindings: Vec<Binding>,
    pub skills: Vec<SkillId>,
    /// The names and patterns of files as its manifest writes them, whether or not they lead
    /// anywhere.
    pub written_files: Vec<Spanned<String>>,
    pub written_skills: Vec<Spanned<String>>,
    /// Skills whose whole text is in the prompt. None of them is among `skills`.
    pub preloaded: Vec<SkillId>,
    /// The ids of the agents that an export writes beside it.
    pub subagents: Vec<Spanned<String>>,
    /// The coding tools that get it as a subagent, each with its own settings. Empty means all.
    pub coding_tools: BTreeMap<CodingTool, serde_json::Map<String, Value>>,
    /// Only a coding tool has any.
    pub extras: Extras,
    pub knowledge: Vec<String>,
    pub budget: Option<Spanned<usize>>,
    pub turns_per_month: BTreeMap<Language, usize>,
    pub status: Status,
    /// Empty for an agent that is in all of them.
    pub environments: Vec<String>,
    /// The agent in each environment for which its manifest has overrides.
    pub overrides: BTreeMap<String, Arc<Self>>,
    pub evals: Vec<Eval>,
    /// The files and skills that its saved questions name, and the agents.
    pub expected_reads: Vec<Spanned<String>>,
    pub expected_agents: Vec<Spanned<String>>,
    pub levels: Levels,
    /// Its manifest is not YAML, which is an error. Every setting has its default.
    pub is_unreadable: bool,
    /// Its manifest is unreadable, or sets a key twice.
    pub is_ambiguous: bool,
    /// All its settings by key, for `diff` to compare.
    pub settings: BTreeMap<&'static str, Value>,
    /// A hash of `settings`, so no edit to a context file changes it.
    pub version: String,
}

/// A runtime that asks for the agent `of` in the variant `name` gets this agent.
#[derive(
    Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
pub struct Variant {
    pub of: String,
    pub name: String,
    /// The variants that this one extends, the nearest first. An agent that lacks this variant
    /// answers in the first of them that it has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Binding {
    pub file: FileId,
    /// What the manifest or the file asks for.
    pub mode: Mode,
    /// What comes of it.
    pub delivery: Delivery,
    /// The file opens the prompt, without a wrapper.
    pub as_instructions: bool,
    /// A linked file is for work on the paths that these globs match.
    pub paths: Vec<String>,
    /// The file is a nested guide for this folder, which ends in `/`. `paths` then match all in it.
    pub folder: Option<String>,
    /// How the text is sent, where the agent is a coding tool.
    pub envelope: Option<Arc<Envelope>>,
    /// The name or pattern in the manifest.
    pub span: Range<usize>,
}

#[apply(keywords)]
#[derive(Default, clap::ValueEnum)]
pub enum Mode {
    /// In the prompt, word for word, and paid for on every turn.
    #[default]
    Inject,
    /// Not in the prompt: the model finds it through a tool, by name and description.
    Link,
    /// Listed, but not delivered.
    Off,
}

#[apply(keywords)]
pub enum Delivery {
    Injected,
    Linked,
    Off,
    /// The file has `enabled: false`.
    Disabled,
    /// Linked, but the agent has `read_tool: false`.
    Unreachable,
}

#[apply(keywords)]
#[derive(Default)]
pub enum Status {
    #[default]
    Published,
    /// On the site, but without a bundle.
    Draft,
}

impl Agent {
    /// Fills in `settings` and `version` from the keys that its manifest has `written`. A key that
    /// has several spellings, or a default, is then replaced by its normal form. The bindings count
    /// as they are declared, since what they resolve to depends on the files.
    pub fn record_settings(
        &mut self,
        written: impl IntoIterator<Item = (&'static str, Value)>,
        context: Vec<(String, impl Serialize)>,
        skills: Vec<String>,
    ) {
        let mut settings = written
            .into_iter()
            .filter(|(_, value)| !value.is_null())
            .into_map();
        // The first three are in `access`, and the levels of checks change nothing that ships.
        settings.retain(|key, _| !matches!(*key, "owner" | "visibility" | "grants" | "checks"));
        if let Some(overrides) = settings.remove("environments").filter(Value::is_object) {
            settings.insert("overrides", overrides);
        }
        settings.extend([
            ("id", json!(self.id)),
            ("name", json!(self.name)),
            ("description", json!(self.description)),
            (
                "instructions",
                json!(self.inline.joined(InlineKey::Instructions)),
            ),
            ("access", json!(self.access)),
            ("model", json!(self.raw_model())),
            ("languages", json!(self.languages)),
            ("read_tool", json!(self.read_tool)),
            ("context", json!(context)),
            ("skills", json!(skills)),
            ("knowledge", json!(self.knowledge)),
            (
                "budget",
                json!(self.budget.as_ref().map(|budget| budget.value)),
            ),
            ("status", json!(self.status)),
            ("environments", json!(self.environments)),
            ("evals", self.evals.iter().map(Eval::setting).collect()),
        ]);
        settings.values_mut().for_each(Value::sort_all_objects);
        self.version = text::sha256(json!(settings).to_string());
        self.settings = settings;
    }

    /// The agent with its overrides for `environment`. `None` stands for the manifest without any.
    pub fn in_environment<'a>(self: &'a Arc<Self>, environment: Option<&str>) -> &'a Arc<Self> {
        environment
            .and_then(|name| self.overrides.get(name))
            .unwrap_or(self)
    }

    /// The agent itself, and then as each of its overrides makes it.
    pub fn with_overrides(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> + Clone {
        [self].into_iter().chain(self.overrides.values())
    }

    pub fn edit_in_all_environments(&mut self, edit: impl Fn(&mut Self)) {
        edit(self);
        self.overrides
            .values_mut()
            .map(Arc::make_mut)
            .for_each(edit);
    }

    /// How far the texts in its manifest are translated into one of its languages.
    pub fn status_in(&self, language: &Language) -> Option<TranslationStatus> {
        self.inline
            .status_in(language)
            .filter(|_| self.languages.contains(language))
    }

    pub fn declared_variables(&self) -> impl Iterator<Item = (&str, &Variable)> {
        let all = self.variables.iter().flatten();
        all.map(|(name, it)| (&**name, &it.value))
    }

    /// What its manifest states, or else what its real traffic comes to.
    pub fn turns_in(&self, language: &Language, usage: &Usage) -> Option<usize> {
        if self.turns_per_month.is_empty() {
            return usage.calls_per_month(&self.id, language, self.languages.len());
        }
        self.turns_per_month.get(language).copied()
    }

    /// Whether its requests offer any tool.
    pub fn has_tools(&self) -> bool {
        self.delivered().any(|it| it.delivery == Delivery::Linked)
            || !self.skills.is_empty()
            || !self.runtime.handoffs.is_empty()
            || self.runtime.tools().next().is_some()
    }

    /// The APIs through which it may be called in a project that writes the request bodies
    /// `written`. Where those say nothing, an API that would refuse it is not one of them.
    pub fn apis(&self, written: &[RequestFormat]) -> Vec<RequestFormat> {
        let Some(model) = &self.model else {
            return written.to_vec();
        };
        let mut own = model.target().formats().to_vec();
        let is_refused = || {
            let parameters = self.runtime.parameter_values();
            let refusal = model
                .limits
                .chat_refusal(Parameters(&parameters), self.has_tools());
            refusal.is_some()
        };
        if own.iter().any(|it| written.contains(it)) {
            own.retain(|it| written.contains(it));
        } else if own.len() > 1 && is_refused() {
            own.retain(|it| *it != RequestFormat::OpenaiChat);
        }
        own
    }

    pub fn is_published(&self) -> bool {
        self.status == Status::Published
    }

    /// The bindings whose files reach the model, in prompt order.
    pub fn delivered(&self) -> impl Iterator<Item = &Binding> {
        let bindings = self.bindings.iter();
        bindings.filter(|binding| binding.delivery.reaches_model())
    }

    /// The preloaded ones first.
    pub fn all_skills(&self) -> impl Iterator<Item = SkillId> {
        self.preloaded.iter().chain(&self.skills).copied()
    }

    /// The language of `reader` if the agent has a bundle in it, and otherwise the agent's first.
    pub fn language_for(&self, reader: &Language) -> &Language {
        self.languages
            .iter()
            .find(|own| *own == reader)
            .unwrap_or(&self.languages[0])
    }

    /// The language in which it takes over a conversation in `language`: the same, another form
    /// of that, or else its first.
    pub fn language_near(&self, language: &Language) -> &Language {
        let distance = |own: &&Language| (*own != language, own.primary() != language.primary());
        self.languages
            .iter()
            .min_by_key(distance)
            .unwrap_or(&self.languages[0])
    }

    /// `text` as a saved question has it. That names its language if the agent has several.
    pub fn words(&self, language: &Language, text: String) -> Words {
        match self.languages.len() {
            1 => Words::Any(text),
            _ => Words::Each([(language.clone(), text)].into()),
        }
    }

    /// What its own tools answer in its saved questions.
    pub fn saved_results(&self) -> BTreeMap<String, String> {
        let questions = self.evals.iter().rev().filter_map(Eval::question);
        questions.flat_map(|it| it.tools.clone()).into_map()
    }

    pub fn raw_model(&self) -> Option<&str> {
        self.model_name.as_ref().map(|name| &*name.value)
    }

    /// The same agent on the model `raw`, to see what that would come to.
    pub fn with_model(&self, raw: &str, models: &ModelTable) -> Self {
        let span = self.model_name.as_ref().map(|name| name.span.clone());
        let mut agent = Self {
            model_name: Some(Spanned {
                value: raw.to_owned(),
                span: span.unwrap_or_default(),
            }),
            model: models.find(raw),
            ..self.clone()
        };
        let latest = agent.model.as_ref().and_then(|it| it.compaction());
        if let Some((compact, latest)) = agent.runtime.compact.as_mut().zip(latest) {
            compact.value = compact.value.min(latest);
        }
        agent
    }

    /// The name of its model in a request.
    pub fn api_model(&self) -> Option<&str> {
        let raw = &self.model_name.as_ref()?.value;
        let known = self.model.as_ref().map(|model| &*model.api_id);
        Some(known.unwrap_or_else(|| Spelling::of(raw).id))
    }

    pub fn target(&self) -> Target {
        let by_name = || self.raw_model().map(|raw| Spelling::of(raw).target());
        self.model
            .as_deref()
            .map(Model::target)
            .or_else(by_name)
            .unwrap_or_default()
    }

    /// Whether the setting at `span` is one that it has from its base.
    pub fn inherits(&self, span: &Range<usize>) -> bool {
        self.base.as_ref().is_some_and(|base| base.span == *span)
    }

    /// Whether its owner may see something with this access.
    pub fn may_see(&self, access: &Access) -> bool {
        access.allows(&self.access.owner.clone().into())
    }

    /// A coding tool whose model is unknown is counted in the tokenizer of its maker's models.
    pub fn tokenizer(&self, settings: &Settings) -> Tokenizer {
        match (&self.model, self.origin.tool()) {
            (Some(model), _) => model.tokenizer.clone(),
            (None, Some(tool)) => tool.tokenizer(&settings.models),
            (None, None) if self.model_name.is_some() => Tokenizer::default(),
            (None, None) => settings.encoding.into(),
        }
    }

    pub fn provider(&self) -> Option<Provider> {
        self.model.as_ref().map(|model| model.provider)
    }

    pub fn runs_in(&self, environment: &str) -> bool {
        self.environments.is_empty() || self.environments.iter().any(|own| own == environment)
    }
}

impl Delivery {
    pub fn of(mode: Mode, file_enabled: bool, read_tool: bool) -> Self {
        match mode {
            Mode::Off => Self::Off,
            _ if !file_enabled => Self::Disabled,
            Mode::Inject => Self::Injected,
            Mode::Link if read_tool => Self::Linked,
            Mode::Link => Self::Unreachable,
        }
    }

    pub fn reaches_model(self) -> bool {
        matches!(self, Self::Injected | Self::Linked)
    }

    /// Whether the agent counts among the file's carriers.
    pub fn is_on(self) -> bool {
        !matches!(self, Self::Off | Self::Disabled)
    }
}
