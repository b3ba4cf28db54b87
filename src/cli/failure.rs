//! How a command ends when it does not succeed.

use std::io;
use std::process::ExitCode;

use super::console;
use crate::diagnostic::{Code, Diagnostic};
use crate::{author, publish};

#[derive(Debug)]
pub(super) enum Failure {
    /// The project has errors, which are printed already.
    Project,
    /// A source could not be read, which is printed already.
    Unreadable,
    /// Wrong usage, or an I/O failure.
    Usage { message: String, hint: String },
    /// Whoever read our output has seen enough.
    ClosedPipe,
}

impl Failure {
    pub fn usage(message: impl ToString, hint: impl ToString) -> Self {
        Self::Usage {
            message: message.to_string(),
            hint: hint.to_string(),
        }
    }

    /// For findings with an error among them.
    pub fn of(diagnostics: &[Diagnostic]) -> Self {
        match diagnostics
            .iter()
            .any(|found| found.is_error() && found.code == Code::Unreadable)
        {
            true => Self::Unreadable,
            false => Self::Project,
        }
    }

    pub fn exit(self) -> ExitCode {
        match self {
            Self::ClosedPipe => ExitCode::SUCCESS,
            Self::Project => ExitCode::from(1),
            Self::Unreadable => ExitCode::from(2),
            Self::Usage { message, hint } => {
                console::error(&message, &hint);
                ExitCode::from(2)
            }
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::usage(error, ""),
        }
    }
}

impl From<author::Error> for Failure {
    fn from(error: author::Error) -> Self {
        match error {
            author::Error::Invalid(found) => {
                console::diagnostics(&found);
                console::failed(&found);
                Self::of(&found)
            }
            other => Self::usage(&other, other.hint()),
        }
    }
}

impl From<publish::Error> for Failure {
    fn from(error: publish::Error) -> Self {
        match error {
            publish::Error::Render(diagnostic) => {
                console::diagnostics(&[*diagnostic]);
                Self::Project
            }
            other => Self::usage(&other, other.hint()),
        }
    }
}
