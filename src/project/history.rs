//! What an agent or a file shipped at each commit.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;
use rayon::prelude::*;
use serde::Serialize;

use super::scope::own_paths;
use crate::bundle::Bundle;
use crate::catalog::layout::InputFolder;
use crate::catalog::{Agent, AgentOrigin, Catalog, Settings};
use crate::diagnostic::{self, Code};
use crate::files::Files;
use crate::files::git::{self, Commit, Repository};
use crate::language::Language;
use crate::name::ProjectPath;
use crate::release::{self, Shipped, Stored};
use crate::review::{self, Change, Reason};
use crate::{checks, load};

/// So many commits are loaded side by side, on the guess that each will be needed.
const LOOKAHEAD: usize = 16;

#[derive(Debug, Clone)]
pub enum Subject {
    Agent(String),
    File(String),
}

#[derive(Debug, Serialize)]
pub struct Entry {
    #[serde(flatten)]
    pub commit: Commit,
    pub changes: Vec<Changed>,
}

/// One bundle, or one language of a file.
#[derive(Debug, Serialize)]
pub struct Changed {
    /// It is absent for a file that is not followed into an environment.
    pub agent: Option<String>,
    pub language: Language,
    pub change: Change,
    /// This is the bundle's digest, or the hash of the file's body.
    pub digest: Option<String>,
    pub reasons: Vec<Reason>,
}

/// The subject at one commit.
#[derive(Default)]
struct State {
    catalog: Arc<Catalog>,
    shipped: BTreeMap<(Option<String>, Language), (String, Option<Held>)>,
    /// An edit to one of these could change the subject.
    inputs: HashSet<ProjectPath>,
    reads_repository: bool,
}

/// A bundle is turned into JSON only when it has to be explained.
enum Held {
    Made(Box<Bundle>),
    Stored(Arc<Stored>),
}

pub struct History<'a> {
    pub repository: &'a Arc<Repository>,
    pub subject: Subject,
    pub environment: Option<&'a str>,
}

impl History<'_> {
    /// The commits that changed what the subject ships, the newest first. A commit that did not build
    /// shipped nothing, so its change is told with the one that mended it.
    pub fn entries(&self) -> Result<Vec<Entry>, git::Error> {
        let commits = self.repository.log()?;
        let mut loaded = BTreeMap::new();
        let mut sound_from = |start: usize, guide: Option<&State>| {
            for at in start..commits.len() {
                if !loaded.contains_key(&at) {
                    let is_likely = |&next: &usize| {
                        next == at || guide.is_some_and(|it| it.depends_on(&commits[next - 1]))
                    };
                    let batch: Vec<_> = (at..commits.len())
                        .filter(is_likely)
                        .take(LOOKAHEAD)
                        .collect();
                    loaded = batch
                        .into_par_iter()
                        .map(|at| (at, self.state(&commits[at].hash)))
                        .collect();
                }
                if let Some(state) = loaded.remove(&at).flatten() {
                    return (at, state);
                }
            }
            (commits.len(), State::default())
        };
        let mut entries = Vec::new();
        let (mut at, mut state) = sound_from(0, None);
        while let Some(commit) = commits.get(at) {
            if !state.depends_on(commit) {
                at += 1;
                continue;
            }
            let (earlier_at, earlier) = sound_from(at + 1, Some(&state));
            let changes = state.changes_since(&earlier);
            entries.extend((!changes.is_empty()).then(|| Entry {
                commit: commit.clone(),
                changes,
            }));
            (at, state) = (earlier_at, earlier);
        }
        Ok(entries)
    }

    /// Gives `None` for a commit that cannot be loaded.
    fn state(&self, commit: &str) -> Option<State> {
        let files = Files::at_commit(self.repository, commit);
        let (mut catalog, mut diagnostics) = load::load(&files);
        checks::set_levels(&catalog, &mut diagnostics);
        diagnostics.retain(|found| found.code != Code::NothingToBuild);
        if diagnostic::has_errors(&diagnostics) {
            return None;
        }
        self.environment.inspect(|name| catalog.enter(name));
        let mut state = State {
            reads_repository: !catalog.coding_tools().is_empty(),
            ..State::default()
        };
        // A restricted file may have been open, and matched by a pattern, before it was edited.
        let restricted = catalog
            .inputs()
            .filter(|input| input.access.is_restricted());
        state
            .inputs
            .extend(restricted.map(|input| input.source.path.clone()));
        match (&self.subject, self.environment) {
            (Subject::File(name), None) => {
                let texts = catalog
                    .find_file(name)
                    .into_iter()
                    .flat_map(|id| catalog.file(id).texts());
                for text in texts {
                    state
                        .inputs
                        .extend(text.sources().map(|source| source.path.clone()));
                    state.shipped.insert(
                        (None, text.language.clone()),
                        (text.sha256().to_owned(), None),
                    );
                }
            }
            (Subject::File(_), Some(_)) => catalog
                .agents
                .iter()
                .try_for_each(|agent| self.add(agent, &catalog, &files, &mut state))?,
            (Subject::Agent(id), _) => catalog.find_agent(id).map_or(Some(()), |agent| {
                self.add(agent, &catalog, &files, &mut state)
            })?,
        }
        state.catalog = Arc::new(catalog);
        Some(state)
    }

    fn add(
        &self,
        agent: &Arc<Agent>,
        catalog: &Catalog,
        files: &Files,
        state: &mut State,
    ) -> Option<()> {
        state.inputs.insert(agent.path.clone());
        if !agent.is_published() || self.environment.is_some_and(|name| !agent.runs_in(name)) {
            return Some(());
        }
        let bundles: Vec<_> = match self
            .environment
            .filter(|name| catalog.settings.has_releases(name))
        {
            Some(name) => {
                let release = release::read_one(files, name, &agent.id).ok()?;
                let files = release
                    .iter()
                    .flat_map(|it| it.files(&release::folder(name, &agent.slug)));
                state.inputs.extend(files.map(|(path, _)| path));
                release
                    .into_iter()
                    .flat_map(|it| it.bundles)
                    .map(Held::Stored)
                    .collect()
            }
            None => {
                state
                    .inputs
                    .extend(own_paths(catalog, agent).into_iter().cloned());
                state.reads_repository |= agent.origin != AgentOrigin::Manifest;
                Bundle::all_uncounted(catalog, agent)
                    .into_iter()
                    .map(|it| Held::Made(it.into()))
                    .collect()
            }
        };
        for held in bundles {
            let (bundle, agent) = (held.shipped(), Some(agent.id.clone()));
            let key = (agent, bundle.language().clone());
            let value = match &self.subject {
                Subject::Agent(_) => Some((bundle.digest().to_owned(), Some(held))),
                Subject::File(name) => bundle
                    .json()
                    .context
                    .iter()
                    .find(|it| it.name == *name)
                    .map(|it| (it.sha256.to_string(), None)),
            };
            state.shipped.extend(value.map(|value| (key, value)));
        }
        Some(())
    }
}

impl State {
    /// Whether the subject may have been different before `commit`.
    fn depends_on(&self, commit: &Commit) -> bool {
        commit
            .paths
            .iter()
            .any(|git::ChangedPath { path, is_edit, .. }| {
                let may_be_input = self.reads_repository
                    || path.top() == release::FOLDER
                    || matches!(
                        InputFolder::of(path),
                        Some(InputFolder::Agents | InputFolder::Context | InputFolder::Skills)
                    );
                // A hidden file may hold a folder's settings, or the rules for what is ignored.
                let is_shared = &**path == Settings::FILE || path.file_name().starts_with('.');
                is_shared
                    || self.inputs.contains(path)
                    || (may_be_input && (!is_edit || self.reads_repository))
            })
    }

    fn changes_since(&self, earlier: &Self) -> Vec<Changed> {
        let keys: BTreeSet<_> = self.shipped.keys().chain(earlier.shipped.keys()).collect();
        let changed = |key: &(Option<String>, Language)| {
            let [before, after] = [earlier, self].map(|state| state.shipped.get(key));
            let [old, new] = [before, after].map(|side| side.map(|(digest, _)| digest));
            let bundles = || Some((before?.1.as_ref()?.shipped(), after?.1.as_ref()?.shipped()));
            (old != new).then(|| Changed {
                agent: key.0.clone(),
                language: key.1.clone(),
                change: Change::of(&old, &new),
                digest: new.cloned(),
                reasons: bundles()
                    .map(|(old, new)| review::reasons(&self.catalog, old, new))
                    .unwrap_or_default(),
            })
        };
        keys.into_iter().filter_map(changed).collect()
    }
}

impl Held {
    fn shipped(&self) -> Shipped<'_> {
        match self {
            Self::Made(bundle) => Shipped::Made(bundle),
            Self::Stored(stored) => Shipped::Stored(stored),
        }
    }
}
