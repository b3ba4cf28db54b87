//! Sends the changed files for review, as a branch of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

use super::desk::{Desk, Refusal, explained, said};
use super::protocol::Outcome;
use crate::catalog::Forge;
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::files::branch::{Missing, Upstream};
use crate::files::git::{self, Repository};
use crate::files::{Change, Files};
use crate::name::ProjectPath;
use crate::order::{IntoMap, IntoSet};
use crate::project::{Agents, Options, Project};
use crate::review::{self, Scope, Side};
use crate::text::sha256;

/// In the list of files, this stands for those that katalog has changed along with the sources,
/// such as the records of releases. Their paths may name a restricted agent.
const GENERATED: &str = "*";

/// Some of the files that differ from the last commit, laid over what the remote has.
struct Parcel {
    upstream: Upstream,
    /// Each path that could be sent, with whether it is.
    paths: BTreeMap<String, bool>,
    change: Change,
    before: Project,
    after: Project,
}

pub fn report(desk: &Desk<'_>, chosen: Option<Vec<String>>) -> Result<Outcome, Refusal> {
    #[derive(Serialize)]
    struct Data<'a> {
        paths: Vec<(&'a String, &'a bool)>,
        seen: String,
        is_empty: bool,
        is_broken: bool,
    }
    let parcel = Parcel::of(desk, chosen)?;
    let scope = Scope {
        audience: Some(&desk.editor.audience),
        ..Scope::of(desk.project.snapshot())
    };
    let report = review::compare(
        Side::Sources(parcel.before.snapshot()),
        Side::Sources(parcel.after.snapshot()),
        scope,
    );
    let errors = parcel.new_errors();
    let data = Data {
        paths: parcel.paths.iter().collect(),
        seen: parcel.hash(),
        is_empty: parcel.change.is_empty(),
        is_broken: !errors.is_empty(),
    };
    Ok(Outcome::Shown {
        html: desk
            .screen
            .report(&report, &desk.visible(&parcel.after, &errors), &data),
    })
}

pub fn send(
    desk: &Desk<'_>,
    chosen: Vec<String>,
    seen: &str,
    sentence: &str,
) -> Result<Outcome, Refusal> {
    #[derive(Serialize)]
    struct Data {
        branch: String,
        href: Option<String>,
    }
    // No other editor may write between the check and the commit.
    let _workspace = desk.workspace()?;
    let parcel = Parcel::of(desk, Some(chosen))?;
    match parcel.new_errors() {
        _ if parcel.hash() != seen || parcel.change.is_empty() => {
            return Err(said("report-outdated"));
        }
        _ if sentence.trim().is_empty() => return Err(said("sentence-missing")),
        errors if !errors.is_empty() => {
            return Err(desk.refusal(Error::WouldBreak(errors), &parcel.after));
        }
        _ => {}
    }
    let paths = Vec::from_iter(parcel.change.steps().map(|(path, _)| path.clone()));
    let Parcel { upstream, .. } = &parcel;
    let branch = upstream
        .push(&paths, sentence.trim())
        .map_err(|it| explained("not-pushed", it))?;
    desk.editor.store.note_changed(paths.iter(), true)?;
    let from_remote = Forge::edit_url_of(&upstream.url);
    let forge = desk
        .project
        .catalog
        .settings
        .forge()
        .or_else(|| Forge::of(from_remote.as_ref()?));
    let href = forge.map(|it| it.pull_request(&branch, upstream.target.as_deref()));
    Ok(Outcome::Shown {
        html: desk.screen.show("sent", &Data { branch, href }),
    })
}

impl Parcel {
    /// Without `chosen`, it has the files that the editor has changed.
    fn of(desk: &Desk<'_>, chosen: Option<Vec<String>>) -> Result<Self, Refusal> {
        let (root, now) = (&desk.editor.root, desk.project);
        let upstream = Upstream::of(root).map_err(|missing| {
            said(match missing {
                Missing::Repository => "no-repository",
                Missing::Commit => "no-commit",
                Missing::Remote => "no-remote",
                Missing::Author => "no-author",
            })
        })?;
        let failed = |error: git::Error| explained("refused", error);
        let (disk, base) = (
            Files::on_disk(root),
            Files::at_commit(
                &Arc::new(Repository::open(root).map_err(failed)?),
                &upstream.base,
            ),
        );
        let options = || Options {
            usage: Some(now.catalog.settings.usage.clone()),
            ..Options::for_errors(Agents::All).with_counts_of(now)
        };
        let before = Project::compile(&base, options());
        let own = desk.editor.store.changed();
        let sources = [&now.catalog, &before.catalog]
            .into_iter()
            .flat_map(|it| it.inputs())
            .map(|it| &it.source.path)
            .into_set();
        let hidden = [&now.catalog, &before.catalog].map(|it| desk.hidden_paths(it));
        let mut all = git::uncommitted(root).map_err(failed)?;
        // A `CODEOWNERS` that has followed an edit lies above the project, where git was not asked.
        all.extend(
            own.keys()
                .filter(|it| it.starts_with("../"))
                .map(|it| ProjectPath::from(&**it)),
        );
        all.retain(|path| {
            (own.contains_key(&**path) || sources.contains(path))
                && !hidden.iter().any(|it| it.contains(path))
        });
        let label = |path: &ProjectPath| {
            if sources.contains(path) {
                path.to_string()
            } else {
                GENERATED.to_owned()
            }
        };
        let pack = |chosen: BTreeSet<String>| {
            let contents = all
                .iter()
                .filter(|it| chosen.contains(&label(it)))
                .map(|path| Ok((path.clone(), disk.content_if_any(path)?)));
            let change = contents
                .collect::<Result<Vec<_>, _>>()
                .and_then(|it| Change::of(&base, it));
            let change = desk.told(change.map_err(Error::from))?;
            Ok::<_, Refusal>(Self {
                upstream: upstream.clone(),
                paths: all
                    .iter()
                    .map(|it| (label(it), chosen.contains(&label(it))))
                    .into_map(),
                before: before.clone(),
                after: Project::compile(&base.with(&change), options()),
                change,
            })
        };
        let written = |with_sent: bool| {
            all.iter()
                .filter(|it| own.get(&***it).is_some_and(|is_sent| with_sent || !is_sent))
                .map(label)
                .into_set()
        };
        match chosen {
            Some(chosen) => pack(chosen.into_set()),
            // An edit may build on one that was sent, and is not merged yet.
            None => Some(pack(written(false))?)
                .filter(|it| it.new_errors().is_empty())
                .map_or_else(|| pack(written(true)), Ok),
        }
    }

    fn hash(&self) -> String {
        sha256(self.change.patch())
    }

    /// The errors that the branch would have, and the remote has not.
    fn new_errors(&self) -> Vec<Diagnostic> {
        let is_known = |found: &Diagnostic| {
            self.before
                .diagnostics
                .iter()
                .any(|it| (it.code, it.path()) == (found.code, found.path()))
        };
        self.after
            .diagnostics
            .iter()
            .filter(|it| it.is_error() && !is_known(it))
            .cloned()
            .collect()
    }
}
