//! Findings as values. Any layer makes them; only the outermost prints them.

mod code;
mod location;
pub mod render;

pub use code::{Code, Level, Levels};
pub use location::Location;
use serde::Serialize;

use crate::credentials;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    pub level: Level,
    pub code: Code,
    pub message: String,
    #[serde(flatten)]
    pub location: Option<Box<Location>>,
    pub hint: Option<String>,
    pub related: Vec<Related>,
}

/// Another place that a finding is about.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Related {
    pub message: String,
    #[serde(flatten)]
    pub location: Location,
}

impl Diagnostic {
    /// A finding at its code's default level.
    pub fn new(code: Code, message: impl AsRef<str>) -> Self {
        Self {
            level: code.default_level(),
            code,
            message: masked(message),
            location: None,
            hint: None,
            related: Vec::new(),
        }
    }

    pub fn at(mut self, location: Location) -> Self {
        self.location = Some(Box::new(location));
        self
    }

    pub fn hint(mut self, hint: impl AsRef<str>) -> Self {
        self.hint = Some(masked(hint));
        self
    }

    pub fn also(mut self, location: Location, message: impl AsRef<str>) -> Self {
        let message = masked(message);
        self.related.push(Related { message, location });
        self
    }

    pub fn with_level(mut self, level: Level) -> Self {
        self.level = level;
        self
    }

    pub fn is_error(&self) -> bool {
        self.level == Level::Error
    }

    pub fn path(&self) -> Option<&str> {
        self.location.as_ref().map(|location| &*location.path)
    }

    /// Its own place, then the related ones.
    pub fn locations(&self) -> impl Iterator<Item = &Location> {
        let related = self.related.iter().map(|related| &related.location);
        self.location.as_deref().into_iter().chain(related)
    }
}

fn masked(text: impl AsRef<str>) -> String {
    credentials::mask(text.as_ref()).into_owned()
}

/// Sorts by place, and drops what is said twice or is switched off.
pub fn tidy(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.retain(|diagnostic| diagnostic.level != Level::Off);
    diagnostics
        .sort_by(|a, b| (&a.location, a.code, &a.message).cmp(&(&b.location, b.code, &b.message)));
    diagnostics.dedup();
}

pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}
