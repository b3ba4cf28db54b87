//! The `context` of a manifest: names and patterns, each with how it is bound.

use schemars::JsonSchema;
use serde::Serialize;

use crate::catalog::{Mode, Scope, path_glob};
use crate::coding_tools::split_globs;
use crate::diagnostic::{Code, Diagnostic};
use crate::name::ProjectPath;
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
    /// A nested guide, for work in this folder.
    Folder {
        folder: String,
    },
}

record! {
    struct Scoped {
        paths: List<Spanned<String>>,
        folder: Spanned<String>,
    } else Reader::reject_key
}

impl FromYaml for Bound {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        if !matches!(node.value, Value::Map(_)) {
            return Mode::from_yaml(node, reader).map(Self::Mode);
        }
        let Scoped { paths, folder } = Scoped::from_yaml(node, reader)?;
        match scope(paths, folder, reader)? {
            Scope {
                folder: Some(folder),
                ..
            } => Some(Self::Folder { folder }),
            Scope { paths, .. } => {
                if paths.is_empty() {
                    let empty = Diagnostic::new(Code::InvalidValue, "this names no paths");
                    let hint = "write `{paths: [\"**/*.py\"]}`, `{folder: apps/web}`, or a mode: `inject`, `link` or `off`";
                    reader.report(&node.span, empty.hint(hint));
                }
                Some(Self::Paths { paths })
            }
        }
    }
}

/// Reads `paths` and `folder`, which are the same in a manifest and in front matter.
pub(super) fn scope(
    paths: Option<List<Spanned<String>>>,
    folder: Option<Spanned<String>>,
    reader: &mut Reader<'_>,
) -> Option<Scope> {
    let mut refuse = |raw: &Spanned<String>, text: &str, why: &str, hint: &str| {
        let invalid = Diagnostic::new(
            Code::InvalidValue,
            format!("`{text}` cannot scope a file: {why}"),
        );
        reader.report(&raw.span, invalid.hint(hint));
        None
    };
    let mut scope = Scope::default();
    for raw in paths.unwrap_or_default().0 {
        for glob in split_globs(&raw.value) {
            if let Some(why) = glob_flaw(glob) {
                return refuse(
                    &raw,
                    glob,
                    &why,
                    "name the paths that it is for, as in `src/**/*.py`",
                );
            }
            scope.paths.push(glob.to_owned());
        }
    }
    let Some(raw) = folder else {
        return Some(scope);
    };
    let is_plain = |path: &ProjectPath| {
        !path.is_empty()
            && !path.contains(['*', ':'])
            && !path.contains(char::is_control)
            && !path
                .split('/')
                .any(|part| part.eq_ignore_ascii_case(".git"))
    };
    match ProjectPath::default()
        .resolve(raw.value.trim())
        .filter(is_plain)
    {
        _ if !scope.paths.is_empty() => refuse(
            &raw,
            &raw.value,
            "it has `paths` too",
            "keep one of the two",
        ),
        None => refuse(
            &raw,
            &raw.value,
            "it is no folder inside the project",
            "write its path from the top, as in `apps/web`",
        ),
        Some(path) => Some(Scope {
            folder: Some(format!("{path}/")),
            ..scope
        }),
    }
}

/// Why no rule can have `glob`.
pub fn glob_flaw(glob: &str) -> Option<String> {
    match path_glob(glob) {
        Err(error) => Some(error.kind().to_string()),
        Ok(_) if glob.starts_with('!') => Some("the coding tools do not follow `!`".to_owned()),
        Ok(_) if glob.contains("---") || glob.contains(char::is_control) => {
            Some("no rule's front matter can hold it".to_owned())
        }
        Ok(_) => None,
    }
}
