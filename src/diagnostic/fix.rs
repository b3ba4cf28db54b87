//! What would mend a diagnostic, as data. `author` carries it out.

use serde::Serialize;

use crate::name::ProjectPath;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Fix {
    /// Puts `text` in place of the diagnostic's own range. It is a guess at what was meant.
    Replace { text: String },
    /// Sets `key` in the front matter or the `.meta.yaml` of the text at `file`.
    Set {
        file: ProjectPath,
        key: &'static str,
        value: String,
    },
    /// A command that a person may choose to run. It changes what an agent does.
    Run { command: String },
    /// Writes the coding tools' files anew.
    Export,
    /// Writes katalog's block in `CODEOWNERS` anew.
    Codeowners,
    /// Stores an environment's releases as a promotion would, and changes nothing that ships.
    Repack { environment: String },
    /// Writes the rest of a change that was interrupted.
    Finish,
}

impl Fix {
    /// Whether it cannot be wrong, so that `check --fix` may apply it unasked.
    pub fn is_safe(&self) -> bool {
        !matches!(self, Self::Replace { .. } | Self::Run { .. })
    }

    pub(super) fn to_json<S: serde::Serializer>(
        fix: &Option<Self>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            fix: &'a Fix,
            safe: bool,
        }
        fix.as_ref()
            .map(|fix| Json {
                fix,
                safe: fix.is_safe(),
            })
            .serialize(serializer)
    }
}
