//! Why a command cannot do what was asked.

use std::io;

use crate::diagnostic::{self, Diagnostic};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request itself is wrong, or something stands in its way.
    #[error("{message}")]
    Refused { message: String, hint: String },
    /// The errors that the project has.
    #[error("the project has errors")]
    Invalid(Vec<Diagnostic>),
    /// The errors that a change would bring.
    #[error("nothing was written, as the project would then have errors")]
    WouldBreak(Vec<Diagnostic>),
    #[error("cannot change `{path}`: {source}")]
    Io { path: String, source: io::Error },
}

impl Error {
    pub fn refused(message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self::Refused {
            message: message.into(),
            hint: hint.into(),
        }
    }

    pub fn cannot_edit(path: &str, entry: &str) -> Self {
        let message = format!("`{path}` is written in a way that katalog cannot edit safely");
        Self::refused(message, format!("add `{entry}` to it yourself"))
    }

    pub fn io(path: &str) -> impl Fn(io::Error) -> Self {
        move |source| Self::Io {
            path: path.to_owned(),
            source,
        }
    }

    /// Fails with the errors among `found`, if there are any.
    pub fn unless_clean<'a>(found: impl IntoIterator<Item = &'a Diagnostic>) -> Result<(), Self> {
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
            Self::Invalid(_) | Self::WouldBreak(_) | Self::Io { .. } => "",
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(found: Diagnostic) -> Self {
        Self::Invalid(vec![found])
    }
}
