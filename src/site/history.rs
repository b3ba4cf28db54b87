//! Who changed each visible file, and when. It comes from one pass over git.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use crate::catalog::{Document, Settings, Text, View};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::Files;
use crate::files::git::{self, Commit, Repository};
use crate::load;
use crate::name::ProjectPath;
use crate::text::diff::TextDiff;

/// A pin is looked for among this many versions of its source.
const VERSIONS_TRIED: usize = 50;

#[derive(Default)]
pub struct History {
    /// The commits that changed something visible, newest first. Each has only its visible paths,
    /// as they are named today.
    pub commits: Vec<Commit>,
    /// For each of those paths, its places among the commits, each with the path that it had then.
    by_path: HashMap<ProjectPath, Vec<(usize, ProjectPath)>>,
    /// For each stale translation, this is what has changed in its source since its pin.
    pub since_pin: HashMap<ProjectPath, TextDiff>,
}

impl History {
    pub fn read(
        root: &Path,
        view: &View,
        is_visible: impl Fn(&str) -> bool,
    ) -> Result<Self, Diagnostic> {
        let missing = |why: String, hint| {
            Diagnostic::new(Code::NoHistory, format!("pages show no history: {why}"))
                .at(Location::file(Settings::FILE))
                .hint(hint)
        };
        let failed = |error: git::Error| {
            missing(
                error.to_string(),
                "commit the project to git, or remove `history`",
            )
        };
        let repository = Arc::new(Repository::open(root).map_err(failed)?);
        if repository.is_shallow() {
            let hint = "run `git fetch --unshallow`; in a pipeline, set `fetch-depth: 0` or `GIT_DEPTH: 0`";
            return Err(missing(
                "this clone is shallow, so its dates would be wrong".into(),
                hint,
            ));
        }
        let mut history = Self::default();
        // Going back in time, this has today's name for each path, or none where that was another
        // file.
        let mut renamed = HashMap::<ProjectPath, Option<ProjectPath>>::default();
        for mut commit in repository.authored().map_err(failed)? {
            let today = |path: &ProjectPath| {
                renamed
                    .get(path)
                    .cloned()
                    .unwrap_or(Some(path.clone()))
                    .filter(|it| is_visible(it))
            };
            let all = std::mem::take(&mut commit.paths);
            let visible: Vec<_> = all
                .iter()
                .filter_map(|it| Some((today(&it.path)?, it)))
                .collect();
            // A subject may be about something that is restricted, or was when it was written.
            commit.subject.clear();
            let moves: Vec<_> = all
                .iter()
                .filter_map(|it| Some((it.earlier.clone()?, today(&it.path))))
                .collect();
            renamed.extend(
                all.iter()
                    .filter(|it| !it.is_edit)
                    .map(|it| (it.path.clone(), None)),
            );
            renamed.extend(moves);
            for (path, changed) in visible {
                history
                    .by_path
                    .entry(path.clone())
                    .or_default()
                    .push((history.commits.len(), changed.path.clone()));
                commit.paths.push(git::ChangedPath {
                    path,
                    earlier: None,
                    is_edit: changed.is_edit,
                });
            }
            history
                .commits
                .extend((!commit.paths.is_empty()).then_some(commit));
        }
        let skills = view.skills().map(|(_, it)| &it.document);
        for document in view
            .files()
            .map(|(_, it)| it)
            .chain(view.docs())
            .map(|it| &**it)
            .chain(skills)
        {
            for stale in document
                .translations
                .iter()
                .filter(|text| document.is_stale(text))
            {
                let diff = history.since_pin(&repository, view, document, stale);
                history
                    .since_pin
                    .extend(diff.map(|diff| (stale.path().clone(), diff)));
            }
        }
        Ok(history)
    }

    /// The commits that changed the file at `path`, the newest first.
    pub fn of(&self, path: &str) -> impl Iterator<Item = &Commit> {
        self.by_path
            .get(path)
            .into_iter()
            .flatten()
            .map(|(at, _)| &self.commits[*at])
    }

    fn since_pin(
        &self,
        repository: &Arc<Repository>,
        view: &View,
        document: &Document,
        stale: &Text,
    ) -> Option<TextDiff> {
        let versions = self
            .by_path
            .get(document.original.path())?
            .iter()
            .take(VERSIONS_TRIED);
        let mut versions = versions.filter_map(|(at, path)| {
            load::original_in(
                &Files::at_commit(repository, &self.commits[*at].hash),
                path,
                document,
            )
        });
        // What was taken out before the file was opened stays unseen.
        let (pinned, _) = versions
            .find(|(then, _)| !then.is_stale(stale))
            .filter(|(_, access)| view.sees(access))?;
        let [before, after] = [&pinned, document].map(|it| {
            [
                it.original.description().unwrap_or_default(),
                it.original.published().text,
            ]
            .join("\n\n")
        });
        Some(TextDiff::new(before.trim_start(), after.trim_start()))
    }
}
