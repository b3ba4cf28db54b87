//! How a command ends when it does not succeed.

use std::io;

use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::{eval, publish};

/// The status with which a shell reports Ctrl-C.
const INTERRUPTED: u8 = 130;

#[derive(Debug)]
pub(super) enum Failure {
    /// The project has errors, which are among these diagnostics.
    Invalid(Vec<Diagnostic>),
    /// A change would bring these errors.
    WouldBreak {
        errors: Vec<Diagnostic>,
        hint: &'static str,
    },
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

    /// Tells the way round a change that was refused for its errors.
    pub fn or_forced(self, hint: &'static str) -> Self {
        match self {
            Self::WouldBreak { errors, .. } => Self::WouldBreak { errors, hint },
            other => other,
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

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Invalid(found) => Self::Invalid(found),
            Error::WouldBreak(errors) => Self::WouldBreak { errors, hint: "" },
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

impl From<eval::Error> for Failure {
    fn from(error: eval::Error) -> Self {
        match error {
            eval::Error::Bundles(error) => error.into(),
            eval::Error::Interrupted => Self::Reported(INTERRUPTED),
            other => Self::usage(other, ""),
        }
    }
}
