//! Why an edit was not made.

use std::io;

use crate::diagnostic::{self, Diagnostic};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{message}")]
    Refused { message: String, hint: String },
    /// What the project has, or would have after the edit.
    #[error("the project has errors")]
    Invalid(Vec<Diagnostic>),
    #[error("cannot change `{path}`: {source}")]
    Io { path: String, source: io::Error },
}

impl Error {
    pub(super) fn refused(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::Refused {
            message: message.into(),
            hint: hint.into(),
        }
    }

    pub(super) fn cannot_edit(path: &str, entry: &str) -> Self {
        let message = format!("`{path}` is written in a way that katalog cannot edit safely");
        Self::refused(message, format!("add `{entry}` to it yourself"))
    }

    pub(super) fn io(path: &str) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io {
            path: path.to_owned(),
            source,
        }
    }

    /// Fails with the errors among `found`, if there are any.
    pub(super) fn unless_clean<'a>(
        found: impl IntoIterator<Item = &'a Diagnostic>,
    ) -> Result<(), Self> {
        let errors = diagnostic::errors(found);
        if errors.is_empty() {
            Ok(())
        } else {
            Err(Self::Invalid(errors))
        }
    }

    /// Empty where there is nothing to add.
    pub fn hint(&self) -> &str {
        match self {
            Self::Refused { hint, .. } => hint,
            Self::Invalid(_) | Self::Io { .. } => "",
        }
    }
}
