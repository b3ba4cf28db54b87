//! The `context` of a manifest: names and patterns, each with how it is bound.

use schemars::JsonSchema;
use serde::Serialize;

use crate::catalog::{Mode, path_glob};
use crate::coding_tools::split_globs;
use crate::diagnostic::{Code, Diagnostic};
use crate::yaml::{Entries, FromYaml, List, Node, Reader, Spanned, Value, record};

/// Without a mode, a file has its own.
pub type Modes = Entries<Spanned<String>, Option<Bound>>;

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

#[derive(Debug, Clone, JsonSchema, Serialize)]
#[serde(untagged)]
pub enum Bound {
    Mode(Mode),
    /// Linked, for work on the paths that these globs match.
    Paths {
        #[schemars(with = "List<String>")]
        paths: Vec<String>,
    },
}

record! {
    struct Scoped {
        paths: List<Spanned<String>>,
    } else Reader::reject_key
}

impl FromYaml for Bound {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        if !matches!(node.value, Value::Map(_)) {
            return Mode::from_yaml(node, reader).map(Self::Mode);
        }
        let mut paths = Vec::new();
        for raw in Scoped::from_yaml(node, reader)?.paths.unwrap_or_default().0 {
            for glob in split_globs(&raw.value) {
                let why = match path_glob(glob) {
                    Err(error) => error.kind().to_string(),
                    Ok(_) if glob.starts_with('!') => {
                        "the coding tools do not follow `!`".to_owned()
                    }
                    Ok(_) if glob.contains("---") || glob.contains(char::is_control) => {
                        "no rule's front matter can hold it".to_owned()
                    }
                    Ok(_) => {
                        paths.push(glob.to_owned());
                        continue;
                    }
                };
                let invalid = Diagnostic::new(
                    Code::InvalidValue,
                    format!("`{glob}` cannot scope a file: {why}"),
                );
                reader.report(
                    &raw.span,
                    invalid.hint("name the paths that it is for, as in `src/**/*.py`"),
                );
                return None;
            }
        }
        if paths.is_empty() {
            let empty = Diagnostic::new(Code::InvalidValue, "this names no paths");
            reader.report(
                &node.span,
                empty.hint("write `{paths: [\"**/*.py\"]}`, or a mode: `inject`, `link` or `off`"),
            );
        }
        Some(Self::Paths { paths })
    }
}
