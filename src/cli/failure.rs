//! How a command ends when it does not succeed.

use std::io;

use crate::diagnostic::Diagnostic;
use crate::{author, publish};

#[derive(Debug)]
pub(super) enum Failure {
    /// The project has errors, which are among these diagnostics.
    Invalid(Vec<Diagnostic>),
    /// The command has said what is wrong, and ends with this status.
    Reported(u8),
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
            author::Error::Invalid(found) => Self::Invalid(found),
            other => Self::usage(&other, other.hint()),
        }
    }
}

impl From<publish::Error> for Failure {
    fn from(error: publish::Error) -> Self {
        match error {
            publish::Error::Render(diagnostic) => Self::Invalid(vec![*diagnostic]),
            other => Self::usage(&other, other.hint()),
        }
    }
}
