//! What an agent or a file shipped at each commit. It is what `bundle --at` gives for that commit.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;
use serde::Serialize;

use super::{Agents, Options, Project, paths_of, revision};
use crate::bundle::Bundle;
use crate::catalog::layout::InputFolder;
use crate::catalog::{Package, Settings};
use crate::diagnostic::Code;
use crate::error::Error;
use crate::files::Files;
use crate::files::git::{self, Commit, Repository};
use crate::language::Language;
use crate::llm::Counter;
use crate::name::ProjectPath;
use crate::order::{IntoMap, IntoSet};
use crate::parallel;
use crate::release;
use crate::review::{self, Change, Kind, Reason};

/// So many commits are compiled side by side, on the guess that each will be needed.
const LOOKAHEAD: usize = 16;

#[derive(Debug, Clone)]
pub enum Subject {
    Agent(String),
    File(String),
    /// Every bundle.
    All,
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
    /// Absent for a file that is not followed into an environment.
    pub agent: Option<String>,
    pub language: Language,
    pub change: Change,
    /// The bundle's digest, or the hash of the file's body.
    pub digest: Option<String>,
    #[serde(skip)]
    pub digest_before: Option<String>,
    pub reasons: Vec<Reason>,
}

/// The agent and the language of a [`Changed`].
type Key = (Option<String>, Language);

/// The subject at one commit.
struct State {
    /// There is none before the first commit.
    project: Option<Project>,
    subject: Subject,
    /// The digest of each, and the bundle where it is an agent's.
    shipped: BTreeMap<Key, (String, Option<Arc<Bundle>>)>,
    /// No edit to one of these can change the subject.
    apart: HashSet<ProjectPath>,
}

pub struct History<'a> {
    pub repository: &'a Arc<Repository>,
    pub environment: Option<&'a str>,
    pub counter: Arc<Counter>,
}

impl History<'_> {
    /// The commits that changed what the subject ships, the newest first. A commit at which it did
    /// not build shipped nothing, so its change is told with the one that mended it. A rename
    /// is followed.
    pub fn entries(&self, subject: Subject) -> Result<Vec<Entry>, Error> {
        let commits = self.repository.log().map_err(revision::failed)?;
        let mut compiled = BTreeMap::new();
        let mut built_from = |start: usize, subject: &Subject, later: Option<&State>| {
            for at in start..commits.len() {
                if !compiled.contains_key(&at) {
                    let is_likely = |&next: &usize| {
                        next == at || later.is_some_and(|it| it.depends_on(&commits[next - 1]))
                    };
                    let batch = (at..commits.len()).filter(is_likely).take(LOOKAHEAD);
                    let compile = |at| (at, self.compile(&commits[at], subject));
                    compiled = parallel::map(batch, compile).into_map();
                }
                let Some(project) = compiled.remove(&at) else {
                    continue;
                };
                let former = later.and_then(|it| it.former_subject(&project));
                let state = match &former {
                    Some(former) => {
                        compiled.clear();
                        self.state(self.compile(&commits[at], former), former, &commits[at])?
                    }
                    None => self.state(project, subject, &commits[at])?,
                };
                if let Some(state) = state {
                    return Ok((at, state));
                }
            }
            Ok::<_, Error>((
                commits.len(),
                State {
                    project: None,
                    subject: subject.clone(),
                    shipped: BTreeMap::new(),
                    apart: HashSet::default(),
                },
            ))
        };
        let mut entries = Vec::new();
        let (mut at, mut state) = built_from(0, &subject, None)?;
        while let Some(commit) = commits.get(at) {
            if !state.depends_on(commit) {
                at += 1;
                continue;
            }
            let (earlier_at, earlier) = built_from(at + 1, &state.subject, Some(&state))?;
            let changes = state.changes_since(&earlier);
            entries.extend((!changes.is_empty()).then(|| Entry {
                commit: commit.clone(),
                changes,
            }));
            (at, state) = (earlier_at, earlier);
        }
        Ok(entries)
    }

    fn compile(&self, commit: &Commit, subject: &Subject) -> Project {
        let agents = match subject {
            Subject::Agent(id) => Agents::Only(id.clone()),
            Subject::File(_) if self.environment.is_none() => Agents::None,
            Subject::File(_) | Subject::All => Agents::All,
        };
        let options = Options {
            counter: self.counter.clone(),
            ..Options::for_errors(agents)
        };
        Project::compile(&Files::at_commit(self.repository, &commit.hash), options)
    }

    /// Gives `None` for a commit at which the subject did not build.
    fn state(
        &self,
        project: Project,
        subject: &Subject,
        commit: &Commit,
    ) -> Result<Option<State>, Error> {
        if let Some(unread) = project
            .diagnostics
            .iter()
            .find(|it| it.code == Code::Unreadable)
        {
            let place = unread
                .path()
                .map(|path| format!("`{path}` in "))
                .unwrap_or_default();
            let hint = "if this is a partial clone, run the command where git can reach its remote, or clone without `--filter`";
            return Err(Error::refused(
                format!(
                    "git cannot give {place}the commit {}",
                    git::short(&commit.hash)
                ),
                hint,
            ));
        }
        let (catalog, environment) = (&*project.catalog, project.environment(self.environment));
        let live = environment
            .deployments
            .iter()
            .filter_map(|it| it.live.as_ref());
        let key = |bundle: &Bundle| {
            (
                Some(bundle.shipped_id().to_owned()),
                bundle.language.clone(),
            )
        };
        let mut apart = Vec::new();
        let (mut errors, shipped): (_, BTreeMap<_, _>) = match subject {
            Subject::File(name) if self.environment.is_none() => {
                let file = catalog.find_file(name).map(|id| catalog.file(id));
                let own: HashSet<_> = file.into_iter().flat_map(|it| paths_of(it)).collect();
                let real: HashSet<_> = own
                    .iter()
                    .map(|path| project.files.real_path(path))
                    .collect();
                apart.extend(catalog.inputs().map(|it| &it.source.path).filter(|path| {
                    !own.contains(path) && !real.contains(*path) && !is_shared(path)
                }));
                let texts = file.into_iter().flat_map(|it| it.texts());
                (
                    project.errors_about(&own, None),
                    texts
                        .map(|text| {
                            (
                                (None, text.language.clone()),
                                (text.sha256().to_owned(), None),
                            )
                        })
                        .into_map(),
                )
            }
            Subject::File(name) => {
                let file = catalog.find_file(name);
                let texts = live.filter_map(|bundle| {
                    Some((
                        key(bundle),
                        (bundle.entry(file?)?.text.sha256().to_owned(), None),
                    ))
                });
                (project.errors_that_stop(self.environment), texts.into_map())
            }
            Subject::Agent(_) | Subject::All => {
                let agent = if let Subject::Agent(id) = subject {
                    project.find_agent(id)
                } else {
                    None
                };
                apart.extend(
                    agent
                        .into_iter()
                        .flat_map(|agent| project.texts_apart_from(agent, self.environment)),
                );
                let errors = match (subject, agent) {
                    (_, Some(agent)) => project.errors_that_concern(agent, self.environment),
                    (Subject::Agent(_), None) if !environment.is_gated => {
                        project.errors_about(&HashSet::default(), self.environment)
                    }
                    _ => project.errors_that_stop(self.environment),
                };
                (
                    errors,
                    live.map(|bundle| {
                        (
                            key(bundle),
                            (bundle.digest().to_owned(), Some(bundle.clone())),
                        )
                    })
                    .into_map(),
                )
            }
        };
        errors.retain(|found| found.code != Code::NothingToBuild);
        let apart = apart.into_iter().cloned().collect();
        Ok(errors.is_empty().then(|| State {
            project: Some(project),
            subject: subject.clone(),
            shipped,
            apart,
        }))
    }
}

impl State {
    /// Whether the subject may have been different before `commit`.
    fn depends_on(&self, commit: &Commit) -> bool {
        let Some(Project { files, catalog, .. }) = &self.project else {
            return true;
        };
        commit
            .paths
            .iter()
            .any(
                |git::ChangedPath { path, is_edit, .. }| match InputFolder::of(path) {
                    _ if *is_edit => files.has_read(path) && !self.apart.contains(path),
                    Some(InputFolder::Agents | InputFolder::Context | InputFolder::Skills) => true,
                    _ => {
                        is_shared(path)
                    || files.has_read(path)
                    || [release::FOLDER, Package::FOLDER].contains(&path.top())
                    || !catalog.coding_tools().is_empty()
                    // A symbolic link may lead to a folder anywhere in the project.
                    || InputFolder::of(path).is_none() && files.has_read(&path.top().into())
                    }
                },
            )
    }

    /// The subject under the name that it had in `earlier`, if that was another.
    fn former_subject(&self, earlier: &Project) -> Option<Subject> {
        let (now, then) = (&self.project.as_ref()?.catalog, &earlier.catalog);
        let former = |kind, name| {
            review::renames(then, now)
                .get(&(kind, name))
                .map(|&old| old.to_owned())
        };
        match &self.subject {
            Subject::File(name) if then.find_file(name).is_none() => {
                former(Kind::Context, name).map(Subject::File)
            }
            Subject::Agent(id) if earlier.find_agent(id).is_none() => {
                former(Kind::Instructions, id).map(Subject::Agent)
            }
            _ => None,
        }
    }

    fn changes_since(&self, earlier: &Self) -> Vec<Changed> {
        let keys = self.shipped.keys().chain(earlier.shipped.keys()).into_set();
        let renamed = match (&earlier.subject, &self.subject) {
            (Subject::File(old), Subject::File(new)) if old != new => Some(Reason::Renamed {
                file: new.clone(),
                before: old.clone(),
            }),
            _ => None,
        };
        let reasons = earlier
            .project
            .as_ref()
            .zip(self.project.as_ref())
            .map(|(old, new)| review::reasons(old.snapshot(), new.snapshot()));
        let changed = |key: &(Option<String>, Language)| {
            let [before, after] = [earlier, self].map(|state| state.shipped.get(key));
            let [old, new] = [before, after].map(|side| side.map(|(digest, _)| digest));
            let renamed = renamed.clone().filter(|_| key.0.is_none());
            let reasons = || Some(reasons.as_ref()?(before?.1.as_ref()?, after?.1.as_ref()?));
            (old != new || renamed.is_some()).then(|| Changed {
                agent: key.0.clone(),
                language: key.1.clone(),
                change: Change::of(&old, &new),
                digest: new.cloned(),
                digest_before: old.cloned(),
                reasons: reasons().unwrap_or_else(|| Vec::from_iter(renamed)),
            })
        };
        keys.into_iter().filter_map(changed).collect()
    }
}

/// A hidden file may hold a folder's settings, or the rules for what is ignored.
fn is_shared(path: &ProjectPath) -> bool {
    &**path == Settings::FILE || path.file_name().starts_with('.')
}
