//! Where a served bundle comes from.
//!
//! It is read afresh for each request: a watcher would report an edit only some time after it.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use crate::bundle::BundleJson;
use crate::catalog::Catalog;
use crate::compile::Compilation;
use crate::language::Language;
use crate::load::{self, Loaded};
use crate::tokens::Counter;

pub trait BundleSource: Send + 'static {
    fn reload(&mut self) -> Reload;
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
#[derive(Debug)]
pub struct ProjectAgent {
    /// A canonical path.
    pub root: PathBuf,
    pub agent: String,
    pub language: Language,
    pub counter: Counter,
    /// The last project with no error that concerns this agent.
    pub sound: Arc<Catalog>,
}

/// A built `bundle.json`.
#[derive(Debug)]
pub struct BundleFile(pub PathBuf);

impl BundleSource for ProjectAgent {
    fn reload(&mut self) -> Reload {
        let (id, language) = (&self.agent, &self.language);
        let compile = |loaded: Loaded| {
            let agent = loaded.catalog.find_agent(id)?.clone();
            Some((
                Compilation::for_agent(loaded, &agent, self.counter.successor()),
                agent,
            ))
        };
        let json = |compiled: &Compilation| {
            let bundle = compiled
                .published(None)
                .into_iter()
                .find(|it| it.language == *language);
            bundle.map(|bundle| Box::new(bundle.json().into_owned()))
        };
        let withdrawn = Reload::Withdrawn(format!("`{id}` has no bundle in `{language}` now"));
        let Some((now, agent)) = compile(load::load(&self.root)) else {
            return withdrawn;
        };
        if now.errors_that_concern(&agent).is_empty() {
            let reload = json(&now).map_or(withdrawn, Reload::Current);
            (self.sound, self.counter) = (now.catalog, now.counter.successor());
            return reload;
        }
        let kept = compile(now.falling_back_on(&self.sound)).and_then(|(kept, _)| json(&kept));
        let why = "the project has errors, which `katalog check` lists";
        kept.map_or(withdrawn, |bundle| Reload::Reduced(bundle, why.to_owned()))
    }
}

impl BundleFile {
    pub fn read(&self) -> Result<BundleJson<'static>, String> {
        let failed =
            |why: &dyn std::error::Error| format!("cannot read `{}`: {why}", self.0.display());
        let json = fs::read_to_string(&self.0).map_err(|error| failed(&error))?;
        BundleJson::parse(&json).map_err(|error| failed(&error))
    }
}

impl BundleSource for BundleFile {
    fn reload(&mut self) -> Reload {
        match self.read() {
            Ok(bundle) => Reload::Current(Box::new(bundle)),
            Err(why) if !self.0.exists() => Reload::Withdrawn(why),
            Err(why) => Reload::Broken(why),
        }
    }
}
