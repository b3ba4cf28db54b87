//! An agent's manifest as it is written.

use schemars::JsonSchema;

use super::values::{ByLanguage, Names, Translatable};
use crate::catalog::{EvalTrigger, Mode, Status, Visibility};
use crate::diagnostic::Levels;
use crate::language::Language;
use crate::yaml::{Entries, FromYaml, List, Node, Reader, Spanned, Value, record};

record! {
    /// One agent. Its id is the name of this file.
    #[schemars(title = "katalog agent", deny_unknown_fields)]
    pub struct Manifest {
        name: Translatable,
        description: Translatable,
        /// The team that answers for it. It may bind only what this team may see.
        owner: Spanned<String>,
        model: Spanned<String>,
        /// One bundle each. Default: the source language.
        languages: List<Spanned<Language>>,
        /// The start of the prompt.
        instructions: Spanned<Translatable>,
        /// With `false`, only injected files reach the model.
        read_tool: bool,
        /// Names or patterns of context files in prompt order, each with its mode.
        context: Context,
        skills: List<Spanned<String>>,
        /// The names of the collections that it searches.
        knowledge: Names,
        /// The most tokens that a turn may start with.
        budget: Spanned<usize>,
        /// How many turns it takes, for the cost of a month. One number is shared evenly by its languages.
        turns_per_month: ByLanguage<usize>,
        status: Status,
        /// Default: all.
        environments: Spanned<Names>,
        evals: List<Spanned<EvalSettings>>,
        visibility: Spanned<Visibility>,
        /// With `visibility: team`, the teams besides the owner that may see it.
        grants: Spanned<Names>,
        /// The level of each check, for this manifest.
        checks: Levels,
    } else Reader::reject_key
}

record! {
    /// A command that tests the agent's bundle.
    #[schemars(deny_unknown_fields, extend("required" = ["name", "run"]))]
    pub struct EvalSettings {
        name: String,
        /// A shell command.
        run: String,
        when: EvalTrigger,
    } else Reader::reject_key
}

/// Without a mode, a file has its own.
pub type Modes = Entries<Spanned<String>, Option<Mode>>;

#[derive(Debug, Clone, Default, JsonSchema)]
#[schemars(with = "List<ContextItem>", inline)]
pub struct Context(pub Modes);

#[derive(JsonSchema)]
#[schemars(untagged)]
enum ContextItem {
    Name(Spanned<String>),
    Modes(Modes),
}

impl FromYaml for ContextItem {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        match node.value {
            Value::Map(_) => Modes::from_yaml(node, reader).map(Self::Modes),
            _ => Spanned::from_yaml(node, reader).map(Self::Name),
        }
    }
}

impl FromYaml for Context {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let items = List::from_yaml(node, reader)?.0.into_iter();
        let entries = items.flat_map(|item| match item {
            ContextItem::Name(name) => vec![(name, None)],
            ContextItem::Modes(modes) => modes.0,
        });
        Some(Self(Entries(entries.collect())))
    }
}
