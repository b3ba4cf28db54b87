//! Who changed each visible file, and when. The commits are those that `log` goes through.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::item::Item;
use super::items::Items;
use crate::catalog::layout::InputFolder;
use crate::catalog::{Document, Settings, Text, View};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::Files;
use crate::files::git::{self, ChangedPath, Commit, Repository};
use crate::load;
use crate::name::ProjectPath;
use crate::text::diff::TextDiff;

/// The page of changes lists this many commits.
pub const MOST_RECENT: usize = 200;
/// A pin is looked for among this many versions of its source.
const VERSIONS_TRIED: usize = 50;

#[derive(Default)]
pub struct History {
    /// The commits that changed something visible, newest first.
    pub entries: Vec<Entry>,
    /// For each source of a page, its places among the entries.
    by_source: HashMap<ProjectPath, Vec<usize>>,
    /// For each source, the commits that changed that very file, each with the path that it had then.
    versions: HashMap<ProjectPath, Vec<(String, ProjectPath)>>,
    /// For each stale translation, this is what has changed in its source since its pin.
    pub since_pin: HashMap<ProjectPath, TextDiff>,
}

/// What the audience may know of a commit. Its subject and its paths may be about something that
/// is restricted, or was when it was made.
pub struct Entry {
    pub hash: String,
    pub date: String,
    pub author: String,
    /// The sources of the pages that it changed, as they are named today.
    pub sources: BTreeSet<ProjectPath>,
    /// The texts and manifests that it deleted, and that were visible until then.
    pub deleted: Vec<ProjectPath>,
    pub changes_settings: bool,
}

impl History {
    pub fn read(root: &Path, view: &View, items: &Items) -> Result<Self, Diagnostic> {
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
        history.add(
            &repository.log_with_renames().map_err(failed)?,
            &repository,
            &Files::on_disk(root),
            view,
            items,
        );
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

    fn add(
        &mut self,
        commits: &[Commit],
        repository: &Arc<Repository>,
        files: &Files,
        view: &View,
        items: &Items,
    ) {
        let dependants = dependants(view, items);
        // Going back in time, this has today's name for each path, or none where that was another
        // file.
        let mut renamed = HashMap::<ProjectPath, Option<ProjectPath>>::default();
        for (at, commit) in commits.iter().enumerate() {
            let today =
                |path: &ProjectPath| renamed.get(path).cloned().unwrap_or(Some(path.clone()));
            let mut sources = BTreeSet::new();
            for (now, then) in commit
                .paths
                .iter()
                .filter_map(|it| Some((today(&it.path)?, &it.path)))
            {
                sources.extend(dependants.get(&now).into_iter().flatten().cloned());
                if items.by_source(&now).is_some() {
                    self.versions
                        .entry(now.clone())
                        .or_default()
                        .push((commit.hash.clone(), then.clone()));
                    sources.insert(now);
                }
            }
            // A name that has been taken again, or whose folder was closed since, may say too much.
            let may_be_named = |it: &&ChangedPath| {
                it.is_removed
                    && InputFolder::of(&it.path).is_some()
                    && view.sees(&load::folder_access(files, &it.path))
                    && (!renamed.contains_key(&it.path) || items.by_source(&it.path).is_some())
            };
            let removed =
                Vec::from_iter(commit.paths.iter().filter(may_be_named).map(|it| &it.path));
            let before = commits
                .get(at + 1)
                .filter(|_| !removed.is_empty() && self.entries.len() < MOST_RECENT);
            let deleted = before.map(|it| {
                load::visible_among(
                    &Files::at_commit(repository, &it.hash),
                    &removed,
                    view.audience(),
                )
            });
            let deleted = Vec::from_iter(deleted.into_iter().flatten().cloned());
            let changes_settings = commit
                .paths
                .iter()
                .any(|it| [Settings::FILE, view.settings().nav_file()].contains(&&*it.path));

            let moves = Vec::from_iter(
                commit
                    .paths
                    .iter()
                    .filter_map(|it| Some((it.earlier.clone()?, today(&it.path)))),
            );
            renamed.extend(
                commit
                    .paths
                    .iter()
                    .filter(|it| !it.is_edit)
                    .map(|it| (it.path.clone(), None)),
            );
            renamed.extend(moves);
            for source in &sources {
                self.by_source
                    .entry(source.clone())
                    .or_default()
                    .push(self.entries.len());
            }
            if changes_settings || !sources.is_empty() || !deleted.is_empty() {
                let Commit {
                    hash, date, author, ..
                } = commit.clone();
                self.entries.push(Entry {
                    hash,
                    date,
                    author,
                    sources,
                    deleted,
                    changes_settings,
                });
            }
        }
    }

    /// The commits that changed the page of the file at `path`, the newest first.
    pub fn of(&self, path: &str) -> impl Iterator<Item = &Entry> {
        self.by_source
            .get(path)
            .into_iter()
            .flatten()
            .map(|&at| &self.entries[at])
    }

    fn since_pin(
        &self,
        repository: &Arc<Repository>,
        view: &View,
        document: &Document,
        stale: &Text,
    ) -> Option<TextDiff> {
        let versions = self
            .versions
            .get(document.original.path())?
            .iter()
            .take(VERSIONS_TRIED);
        let mut versions = versions.filter_map(|(hash, path)| {
            load::original_in(&Files::at_commit(repository, hash), path, document)
        });
        // What was taken out before the file was opened stays unseen.
        let (pinned, _) = versions
            .find(|(then, _)| !then.is_stale(stale))
            .filter(|(_, access)| view.sees(access))?;
        let [before, after] = [&pinned, document].map(|it| {
            [
                it.original.description().unwrap_or_default(),
                it.original.published().text(),
            ]
            .join("\n\n")
        });
        Some(TextDiff::new(before.trim_start(), after.trim_start()))
    }
}

/// For each file that has no page, the sources of the pages that it is part of: as their settings,
/// an image, an included text or a tool.
fn dependants(view: &View, items: &Items) -> HashMap<ProjectPath, Vec<ProjectPath>> {
    let mut dependants = HashMap::<_, Vec<_>>::default();
    let mut add = |part: ProjectPath, source: &ProjectPath| {
        dependants.entry(part).or_default().push(source.clone())
    };
    for item in items.all() {
        if let Item::Agent(agent) = item {
            agent
                .runtime
                .sources()
                .for_each(|it| add(it.value.path.clone(), &agent.path));
        }
        for text in item.document().into_iter().flat_map(Document::texts) {
            let path = text.path();
            let settings = path.folders().chain([&**path]).flat_map(|owner| {
                [".meta.yaml", ".meta.yml"].map(|ending| [owner, ending].concat().into())
            });
            let links = item.dialect().into_iter().flat_map(|_| text.local_links());
            let images = links
                .filter(|(link, _)| link.is_image)
                .filter_map(|(_, to)| {
                    Some(
                        view.image_in(view.target_of(path, &to, true)?, &text.language)?
                            .1,
                    )
                });
            settings
                .chain(images)
                .chain(text.parts().iter().cloned())
                .for_each(|part| add(part, path));
        }
    }
    dependants
}
