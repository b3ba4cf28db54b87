//! Where a served bundle comes from.
//!
//! It is read afresh for each request: a watcher would report an edit only some time after it.

use std::fs;
use std::path::PathBuf;

use crate::bundle::BundleJson;
use crate::compile::Compilation;
use crate::language::Language;
use crate::tokens::Counter;
use crate::{checks, diagnostic, load};

pub trait BundleSource: Send + 'static {
    fn reload(&mut self) -> Reload;
}

/// A reason goes to a log that the client keeps, so it names none of the project's files.
#[derive(Debug)]
pub enum Reload {
    Current(Box<BundleJson<'static>>),
    /// The project is in order, and no longer has this bundle.
    Withdrawn(String),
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
}

/// A built `bundle.json`.
#[derive(Debug)]
pub struct BundleFile(pub PathBuf);

impl BundleSource for ProjectAgent {
    fn reload(&mut self) -> Reload {
        let broken =
            || Reload::Broken("the project has errors, which `katalog check` lists".into());
        let (id, language) = (&self.agent, &self.language);
        let withdrawn = || Reload::Withdrawn(format!("`{id}` has no bundle in `{language}` now"));

        let mut loaded = load::load(&self.root);
        let Some(agent) = loaded.catalog.find_agent(id).cloned() else {
            checks::settle(&loaded.catalog, &mut loaded.diagnostics);
            return match diagnostic::has_errors(&loaded.diagnostics) {
                true => broken(),
                false => withdrawn(),
            };
        };
        let compiled = Compilation::for_agent(loaded, &agent, self.counter.successor());
        if compiled.has_errors() {
            return broken();
        }
        self.counter = compiled.counter.successor();
        let mut bundles = compiled.published(None).into_iter();
        match bundles.find(|bundle| bundle.language == *language) {
            Some(bundle) => Reload::Current(Box::new(bundle.json().into_owned())),
            None => withdrawn(),
        }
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
            Err(why) => Reload::Broken(why),
        }
    }
}
