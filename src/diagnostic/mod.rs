//! Diagnostics as values. Any layer makes them; only the outermost prints them.

mod code;
mod fix;
mod location;
pub mod render;

pub use code::{Code, Kind, Level, Levels};
pub use fix::Fix;
pub use location::Location;
use serde::Serialize;

use crate::name::{self, ProjectPath};
use crate::order::Order;
use crate::text::credentials;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Diagnostic {
    pub level: Level,
    pub code: Code,
    pub kind: Kind,
    pub message: String,
    #[serde(flatten)]
    pub location: Option<Box<Location>>,
    pub hint: Option<String>,
    pub related: Vec<Related>,
    #[serde(flatten)]
    pub details: Box<Details>,
}

/// The rest of a diagnostic. It is boxed, since a `Result` carries the whole.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Details {
    #[serde(serialize_with = "Fix::to_json")]
    pub fix: Option<Fix>,
    /// The one environment in which it holds.
    pub environment: Option<String>,
    /// The environments whose overrides mend it.
    #[serde(skip)]
    pub mended_in: Vec<String>,
    /// The other files, skills and agents that its words name. A view decides by these who may
    /// read it.
    #[serde(skip)]
    pub paths: Vec<ProjectPath>,
    /// Text from a manifest that its words repeat, which may be the name of something restricted.
    #[serde(skip)]
    pub quoted: Option<String>,
    /// Diagnostics of one code with the same cause are told as one.
    #[serde(skip)]
    pub cause: Option<String>,
    /// The id of the one coding tool for which it holds.
    #[serde(skip)]
    pub tool: Option<&'static str>,
}

/// Another place that a diagnostic is about.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Related {
    pub message: String,
    #[serde(flatten)]
    pub location: Location,
}

impl Diagnostic {
    /// A diagnostic at its code's default level.
    pub fn new(code: Code, message: impl AsRef<str>) -> Self {
        Self {
            level: code.default_level(),
            code,
            kind: code.kind(),
            message: masked(message),
            location: None,
            hint: None,
            related: Vec::new(),
            details: Box::default(),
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

    pub fn fix(mut self, fix: Fix) -> Self {
        self.details.fix = Some(fix);
        self
    }

    /// Offers `meant` in place of the name that the diagnostic marks.
    pub fn did_you_mean(self, meant: &str) -> Self {
        self.hint(format!("did you mean `{meant}`?"))
            .fix(Fix::Replace {
                text: meant.to_owned(),
            })
    }

    /// Offers the one of `known` that `raw` is a typo for, or else lists them.
    pub fn suggesting<'a>(self, raw: &str, known: impl Iterator<Item = &'a str> + Clone) -> Self {
        match name::closest(raw, known.clone()) {
            Some(meant) => self.did_you_mean(meant),
            None => self.hint(name::suggestion(raw, known)),
        }
    }

    pub fn only_in(mut self, environment: &str) -> Self {
        self.details.environment = Some(environment.to_owned());
        self
    }

    /// Whether it holds for what `environment` gets. `None` stands for the manifests without their
    /// overrides.
    pub fn holds_in(&self, environment: Option<&str>) -> bool {
        let Details {
            environment: only,
            mended_in,
            ..
        } = &*self.details;
        only.as_deref().is_none_or(|only| Some(only) == environment)
            && !mended_in.iter().any(|name| Some(&**name) == environment)
    }

    pub fn also(mut self, location: Location, message: impl AsRef<str>) -> Self {
        let message = masked(message);
        self.related.push(Related { message, location });
        self
    }

    /// Records that its words name the file, skill or agent at `path`.
    pub fn about(mut self, path: impl Into<ProjectPath>) -> Self {
        self.details.paths.push(path.into());
        self
    }

    /// Records that its words repeat `text` from the file that it is in.
    pub fn quoting(mut self, text: &str) -> Self {
        self.details.quoted = Some(masked(text));
        self
    }

    /// Takes what it quotes out of its words.
    pub fn withhold_quote(&mut self) {
        if let Some(quoted) = self.details.quoted.take() {
            for words in self.hint.iter_mut().chain([&mut self.message]) {
                *words = words.replace(&format!("`{quoted}`"), "`…`");
            }
        }
    }

    pub fn caused_by(mut self, cause: impl Into<String>) -> Self {
        self.details.cause = Some(cause.into());
        self
    }

    pub fn with_level(mut self, level: Level) -> Self {
        self.level = level;
        self
    }

    /// The same diagnostic as seen from outside `folder`, where its paths started.
    pub fn within(mut self, folder: &str) -> Self {
        let related = self.related.iter_mut().map(|it| &mut it.location);
        let places = self.location.as_deref_mut().into_iter().chain(related);
        for path in places.map(|it| &mut it.path).chain(&mut self.details.paths) {
            *path = path.within(folder);
        }
        self
    }

    pub fn is_error(&self) -> bool {
        self.level == Level::Error
    }

    pub fn path(&self) -> Option<&ProjectPath> {
        self.location.as_ref().map(|location| &location.path)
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

/// Sorts by place, drops what is said twice or is switched off, and tells each cause once.
pub fn tidy(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.retain(|diagnostic| diagnostic.level != Level::Off);
    diagnostics
        .order_by(|a, b| (&a.location, a.code, &a.message).cmp(&(&b.location, b.code, &b.message)));
    diagnostics.dedup();
    let mut first_with = foldhash::HashMap::<_, usize>::default();
    for found in std::mem::take(diagnostics) {
        let cause = found.details.cause.clone().map(|cause| {
            (
                found.code,
                found.level,
                cause,
                found.details.environment.clone(),
                found.details.mended_in.clone(),
            )
        });
        let first = cause.map(|cause| *first_with.entry(cause).or_insert(diagnostics.len()));
        match (
            first.and_then(|at| diagnostics.get_mut(at)),
            &found.location,
        ) {
            (Some(first), Some(location)) => first.related.push(Related {
                message: "here too".to_owned(),
                location: Location::clone(location),
            }),
            _ => diagnostics.push(found),
        }
    }
}

pub fn errors<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> Vec<Diagnostic> {
    diagnostics
        .into_iter()
        .filter(|found| found.is_error())
        .cloned()
        .collect()
}

pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}
