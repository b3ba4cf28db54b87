//! An agent's manifest as it is written.

use schemars::JsonSchema;

use super::evals::EvalSettings;
use super::modes::Context;
use super::values::{ByLanguage, Names, Translatable};
use crate::catalog::{CodingTool, Role, Status, Visibility};
use crate::diagnostic::Levels;
use crate::language::Language;
use crate::llm::Parameter;
use crate::name;
use crate::yaml::{Entries, FromYaml, List, Node, Reader, Spanned, Value, record};

record! {
    /// One agent. Its id is the name of this file.
    #[schemars(title = "katalog agent", deny_unknown_fields)]
    pub struct Manifest {
        /// The id of the agent on which this one is based.
        extends: Spanned<String>,
        /// The name by which a runtime picks this agent in place of its base.
        variant: Spanned<String>,
        /// What people call it, as one text or a map of language to text.
        name: Translatable,
        /// What it does, in the same form as `name`.
        description: Translatable,
        /// The responsible team. The agent gets only files that this team may see.
        owner: Spanned<String>,
        /// The model that it runs on.
        model: Spanned<String>,
        /// The languages in which it gets a bundle. Default: the source language.
        languages: List<Spanned<Language>>,
        /// The start of the prompt, from texts or context files.
        instructions: Spanned<Instructions>,
        /// Example turns, which come before the user's.
        messages: Spanned<List<Spanned<MessageSettings>>>,
        /// The end of the prompt, which stays out of the provider's cache.
        suffix: Spanned<Translatable>,
        /// What a runtime fills in for each `{{name}}`.
        variables: Variables,
        /// The pins of this manifest's translations.
        source_sha: Entries<Spanned<Language>, Spanned<String>>,
        /// The paths of the JSON or YAML files that define its tools.
        tools: List<Spanned<String>>,
        /// The ids of the agents that it may hand a conversation to.
        handoffs: List<Spanned<String>>,
        /// The settings of each request, such as `max_tokens`.
        parameters: Parameters,
        /// The path of a JSON Schema for its answers.
        output_schema: Spanned<String>,
        /// Asks Anthropic's or OpenAI's Responses API to compact the conversation at this many
        /// tokens, or with `true` at 80% of the window.
        compact: Spanned<Compact>,
        /// Any data of yours. It is passed on in the bundle and the site's API.
        metadata: Node,
        /// With `false`, the model has no tools to read linked files, so they do not reach it.
        /// Default: `true`.
        read_tool: bool,
        /// Its context files in the order of the prompt, each with its mode.
        context: Context,
        /// Names or patterns of its skills.
        skills: List<Spanned<String>>,
        /// The agents that `katalog export` writes as the coding tools' subagents.
        subagents: List<Spanned<String>>,
        /// The coding tools that get it as a subagent, each with settings of its own. Default: all.
        coding_tools: ToolSettings,
        /// The names of the collections that it searches.
        knowledge: Names,
        /// The most tokens that a turn may start with.
        budget: Spanned<usize>,
        /// Its requests in a month: a map of language to number, or one number that the languages
        /// share evenly.
        turns_per_month: ByLanguage<usize>,
        /// `published` (the default), or `draft`, which is shown on the site but gets no bundle.
        status: Status,
        /// Where it runs, and what differs there. Default: all.
        environments: Spanned<Environments>,
        /// The commands and saved questions that test it.
        evals: List<Spanned<EvalSettings>>,
        /// Who may see it: `org` (the default), `team` or `private`.
        visibility: Spanned<Visibility>,
        /// With `visibility: team`, the teams besides the owner that may see it.
        grants: Spanned<Names>,
        /// The level of each check, for this manifest.
        checks: Levels,
    } else Reader::reject_key
}

record! {
    /// One example turn.
    #[schemars(deny_unknown_fields, extend("required" = ["role", "text"]))]
    pub struct MessageSettings {
        role: Role,
        text: Translatable,
    } else Reader::reject_key
}

record! {
    /// A text among the files of the instructions.
    #[schemars(deny_unknown_fields, extend("required" = ["text"]))]
    pub struct TextSettings {
        text: Spanned<Translatable>,
    } else Reader::reject_key
}

record! {
    /// What differs in one environment.
    #[schemars(deny_unknown_fields)]
    pub struct Override {
        model: Spanned<String>,
        budget: Spanned<usize>,
        turns_per_month: ByLanguage<usize>,
        /// Parameters that are merged into the agent's. One without a value is removed.
        parameters: Parameters,
        /// Variables that are merged into the agent's.
        variables: Variables,
        /// A name that the agent has gets this mode, and the others are added at the end.
        context: Context,
    } else Reader::reject_key
}

record! {
    #[schemars(deny_unknown_fields)]
    pub struct VariableSettings {
        description: String,
        /// It is counted in place of the variable.
        example: String,
        /// Without one, a runtime must give a value.
        default: String,
    } else Reader::reject_key
}

pub type Variables = Entries<Spanned<String>, Option<VariableSettings>>;
pub type ToolSettings = Entries<CodingTool, Option<Entries<Spanned<String>, Node>>>;
pub type Parameters = Entries<Spanned<Parameter>, Node>;

#[derive(Debug, Clone, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Instructions {
    Text(Translatable),
    List(Vec<InstructionItem>),
}

#[derive(Debug, Clone, JsonSchema)]
#[schemars(untagged, inline)]
pub enum InstructionItem {
    File(Spanned<String>),
    Text(TextSettings),
}

#[derive(Debug, Clone, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Environments {
    Names(Names),
    Overrides(Entries<String, Option<Override>>),
}

#[derive(Debug, Clone, Copy, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Compact {
    Switch(bool),
    At(usize),
}

impl Override {
    /// Drops what `heir` states itself, since that is why it was written.
    fn yield_to(&mut self, heir: &Manifest, canonical: impl Fn(&str) -> String) {
        self.turns_per_month = None;
        self.model.take_if(|_| heir.model.is_some());
        self.budget.take_if(|_| heir.budget.is_some());
        if let Some((all, own)) = self.parameters.as_mut().zip(heir.parameters.as_ref()) {
            all.0
                .retain(|(key, _)| own.0.iter().all(|(it, _)| it.value != key.value));
        }
        if let Some((all, own)) = self.variables.as_mut().zip(heir.variables.as_ref()) {
            all.0
                .retain(|(key, _)| own.0.iter().all(|(it, _)| it.value != key.value));
        }
        if let Some((all, own)) = self.context.as_mut().zip(heir.context.as_ref()) {
            let named = Vec::from_iter(own.0.0.iter().map(|(name, _)| canonical(&name.value)));
            all.0
                .0
                .retain(|(name, _)| !named.contains(&canonical(&name.value)));
        }
    }
}

impl Manifest {
    /// `canonical` gives one spelling for all the names of a file.
    pub(super) fn overridden(&self, changes: Override, canonical: impl Fn(&str) -> String) -> Self {
        let mut manifest = self.clone();
        manifest.model = changes.model.or(manifest.model);
        manifest.budget = changes.budget.or(manifest.budget);
        manifest.turns_per_month = changes.turns_per_month.or(manifest.turns_per_month);
        manifest
            .parameters
            .get_or_insert_default()
            .0
            .extend(changes.parameters.unwrap_or_default().0);
        if let Some(variables) = changes.variables {
            manifest
                .variables
                .get_or_insert_default()
                .0
                .extend(variables.0);
        }
        let context = &mut manifest.context.get_or_insert_default().0.0;
        for entry in changes.context.unwrap_or_default().0.0 {
            match context
                .iter_mut()
                .find(|(name, _)| canonical(&name.value) == canonical(&entry.0.value))
            {
                Some(known) => *known = entry,
                None => context.push(entry),
            }
        }
        manifest
    }

    /// The manifest with all that it leaves to `base`. What an override merges is merged here too,
    /// and any other key replaces the base's.
    pub(super) fn extending(mut self, base: &Self, canonical: impl Fn(&str) -> String) -> Self {
        let mut base = base.clone();
        if let Some(Environments::Overrides(all)) =
            base.environments.as_mut().map(|it| &mut it.value)
        {
            let overrides = all.0.iter_mut().filter_map(|(_, it)| it.as_mut());
            overrides.for_each(|it| it.yield_to(&self, &canonical));
        }
        let changes = Override {
            parameters: self.parameters.take(),
            variables: self.variables.take(),
            context: self.context.take(),
            ..Override::default()
        };
        let base = Self {
            // These say what the base is, and not how it works.
            variant: None,
            status: None,
            turns_per_month: None,
            source_sha: None,
            ..base.overridden(changes, canonical)
        };
        self.or(base)
    }

    /// Takes the translations out of its texts for which `is_kept` does not hold.
    pub(super) fn retain_translations(&mut self, is_kept: impl Fn(&Language) -> bool) {
        let mut texts = Vec::from_iter(self.suffix.iter_mut().map(|it| &mut it.value));
        let messages = self.messages.iter_mut().flat_map(|it| &mut it.value.0);
        texts.extend(messages.flat_map(|it| &mut it.value.text));
        match self.instructions.as_mut().map(|it| &mut it.value) {
            Some(Instructions::Text(text)) => texts.push(text),
            Some(Instructions::List(items)) => {
                texts.extend(items.iter_mut().filter_map(|item| match item {
                    InstructionItem::Text(it) => Some(&mut it.text.as_mut()?.value),
                    InstructionItem::File(_) => None,
                }))
            }
            None => {}
        }
        for text in texts {
            if let ByLanguage::Each(each) = text {
                each.0.retain(|(language, _)| is_kept(&language.value));
            }
        }
    }

    /// The names of the files among its instructions.
    pub(super) fn instruction_files(&self) -> Vec<Spanned<String>> {
        let Some(Instructions::List(items)) = self.instructions.as_ref().map(|it| &it.value) else {
            return Vec::new();
        };
        let names = items.iter().filter_map(|item| match item {
            InstructionItem::File(name) => Some(name.clone()),
            InstructionItem::Text(_) => None,
        });
        names.collect()
    }
}

impl Environments {
    pub(super) fn names(&self) -> Vec<String> {
        match self {
            Self::Names(names) => names.0.clone(),
            Self::Overrides(all) => all
                .0
                .iter()
                .map(|(name, _)| name::normalize(name.trim()))
                .collect(),
        }
    }
}

impl FromYaml for Instructions {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        match node.value {
            Value::List(_) => List::from_yaml(node, reader).map(|items| Self::List(items.0)),
            _ => Translatable::from_yaml(node, reader).map(Self::Text),
        }
    }
}

impl FromYaml for InstructionItem {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        match node.value {
            Value::Map(_) => TextSettings::from_yaml(node, reader).map(Self::Text),
            _ => Spanned::from_yaml(node, reader).map(Self::File),
        }
    }
}

impl FromYaml for Environments {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        match node.value {
            Value::Map(_) => Entries::from_yaml(node, reader).map(Self::Overrides),
            _ => Names::from_yaml(node, reader).map(Self::Names),
        }
    }
}

impl FromYaml for Compact {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        if node
            .as_str()
            .is_some_and(|text| text.starts_with(|it: char| it.is_ascii_digit()))
        {
            return usize::from_yaml(node, reader).map(Self::At);
        }
        bool::from_yaml(node, reader).map(Self::Switch)
    }
}
