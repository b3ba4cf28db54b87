//! Where a served bundle comes from.
//!
//! Each request asks the file system whether it has changed: a watcher would report an edit only
//! some time after it.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use crate::bundle::BundleJson;
use crate::files::Stamps;
use crate::language::Language;
use crate::project::{Project, Session};

pub trait BundleSource: Send + 'static {
    /// Gives `None` where nothing has changed since the last call.
    fn reload(&mut self) -> Option<Reload>;
}

/// A reason goes to a log that the client keeps, so it names none of the project's files.
#[derive(Debug)]
pub enum Reload {
    Current(Box<BundleJson<'static>>),
    /// The last good state, without what has been revoked since.
    Reduced(Box<BundleJson<'static>>, String),
    /// There is no such bundle any more.
    Withdrawn(String),
    /// Nothing can be told, so the last answer stands.
    Broken(String),
}

/// One agent of a project.
pub struct ProjectAgent {
    /// It compiles this agent alone.
    pub session: Session,
    pub agent: String,
    pub language: Language,
    pub environment: Option<String>,
    /// The last project with no error that concerns this agent.
    pub last_good: Project,
}

/// A built `bundle.json`.
pub struct BundleFile {
    path: PathBuf,
    stamps: Arc<Stamps>,
}

impl BundleSource for ProjectAgent {
    fn reload(&mut self) -> Option<Reload> {
        let is_another = self.session.refresh();
        self.overlook_other_texts();
        if !is_another {
            return None;
        }
        let (id, language, environment) =
            (&self.agent, &self.language, self.environment.as_deref());
        let json = |project: &Project| {
            let own = project
                .environment(environment)
                .deployments
                .iter()
                .find(|it| it.language == *language)?;
            Some(Box::new(own.live.as_ref()?.json().into_owned()))
        };
        let (now, withdrawn) = (
            self.session.project(),
            Reload::Withdrawn(format!("`{id}` has no bundle in `{language}` now")),
        );
        let Some(agent) = now.find_agent(id) else {
            return Some(withdrawn);
        };
        if now.errors_that_concern(agent, environment).is_empty() {
            self.last_good = now.clone();
            return Some(json(now).map_or(withdrawn, Reload::Current));
        }
        if self.last_good.environment(environment).is_gated {
            let why = "the project has errors, so it cannot be told what is revoked; `katalog check` lists them";
            return Some(Reload::Withdrawn(why.to_owned()));
        }
        let kept = json(&now.falling_back_on(&self.last_good, self.session.agents().clone()));
        let why = "the project has errors, which `katalog check` lists";
        Some(kept.map_or(withdrawn, |bundle| Reload::Reduced(bundle, why.to_owned())))
    }
}

impl ProjectAgent {
    fn overlook_other_texts(&mut self) {
        let environment = self.environment.as_deref();
        self.session.overlook(|project| {
            let agent = project
                .find_agent(&self.agent)
                .filter(|it| project.errors_that_concern(it, environment).is_empty());
            agent
                .map(|it| project.texts_apart_from(it, environment))
                .unwrap_or_default()
        });
    }
}

impl BundleFile {
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            stamps: Arc::default(),
        }
    }

    pub fn read(&self) -> Result<BundleJson<'static>, String> {
        let failed =
            |why: &dyn std::error::Error| format!("cannot read `{}`: {why}", self.path.display());
        let json = fs::read_to_string(&self.path).map_err(|error| failed(&error))?;
        BundleJson::parse(&json).map_err(|error| failed(&error))
    }
}

impl BundleSource for BundleFile {
    fn reload(&mut self) -> Option<Reload> {
        if self.stamps.are_current() {
            return None;
        }
        self.stamps = Arc::default();
        self.stamps.note(&self.path);
        Some(match self.read() {
            Ok(bundle) => Reload::Current(Box::new(bundle)),
            Err(why) if !self.path.exists() => Reload::Withdrawn(why),
            Err(why) => Reload::Broken(why),
        })
    }
}
