//! Where a served bundle comes from.
//!
//! Each request asks the file system whether it has changed: a watcher would report an edit only some time after it.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use crate::bundle::BundleJson;
use crate::files::{Files, Stamps, on_disk};
use crate::language::Language;
use crate::project::{Agents, Project};

pub trait BundleSource: Send + 'static {
    /// It notes in `stamps` all that it reads.
    fn reload(&mut self, stamps: &mut Arc<Stamps>) -> Reload;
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

    /// The last project with no error that concerns this agent.
    pub sound: Project,
}

/// A built `bundle.json`.
#[derive(Debug)]
pub struct BundleFile(pub PathBuf);

impl BundleSource for ProjectAgent {
    fn reload(&mut self, stamps: &mut Arc<Stamps>) -> Reload {
        let (id, language) = (&self.agent, &self.language);
        let only = || Agents::Only(id.clone());
        let json = |project: &Project| {
            let bundle = project
                .shipped()
                .into_iter()
                .find(|it| it.language() == language);
            bundle.map(|bundle| Box::new(bundle.to_stored().json.clone()))
        };
        let withdrawn = Reload::Withdrawn(format!("`{id}` has no bundle in `{language}` now"));
        let files;
        (files, *stamps) = Files::stamped(&self.root);
        let now = Project::compile(&files, self.sound.again(only()));
        let Some(agent) = now.catalog.find_agent(id) else {
            return withdrawn;
        };
        if now.errors_that_concern(agent).is_empty() {
            let apart = now.texts_apart_from(agent).into_iter();
            stamps.forget(apart.map(|path| on_disk(&self.root, path)).collect());
            let reload = json(&now).map_or(withdrawn, Reload::Current);
            self.sound = now;
            return reload;
        }
        if self.sound.has_releases() {
            let why = "the project has errors, so it cannot be told what is revoked; `katalog check` lists them";
            return Reload::Withdrawn(why.to_owned());
        }
        let kept = json(&now.falling_back_on(&self.sound.catalog, only()));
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
    fn reload(&mut self, stamps: &mut Arc<Stamps>) -> Reload {
        *stamps = Arc::default();
        stamps.note(&self.0);
        match self.read() {
            Ok(bundle) => Reload::Current(Box::new(bundle)),
            Err(why) if !self.0.exists() => Reload::Withdrawn(why),
            Err(why) => Reload::Broken(why),
        }
    }
}
