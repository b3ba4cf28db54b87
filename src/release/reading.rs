//! Reads `releases/`, and refuses what is not as katalog wrote it.

use std::sync::Arc;

use super::reader::{Reader, invalid};
use super::record::{Record, Roster, SCHEMA};
use super::store::{self, TEXT_ENDING};
use super::{FOLDER, Released, Releases, record_path, version_1};
use crate::catalog::Catalog;
use crate::diagnostic::{Code, Diagnostic, Fix, Location};
use crate::files::Files;
use crate::name;
use crate::order::{IntoMap, IntoSet};
use crate::parallel;

/// Reads the releases of every gated environment, or with `only`, those of that one agent.
pub fn read(
    files: &Files,
    catalog: &Catalog,
    only: Option<&str>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Releases {
    diagnostics.extend(ungated(files, catalog));
    let read = |name: &String| {
        let mut found = Vec::new();
        let released = read_environment(files, catalog, name, only, &mut found);
        diagnostics.extend(found.into_iter().map(|it| it.only_in(name)));
        (name.clone(), released)
    };
    catalog.settings.released().map(read).into_map()
}

/// `catalog` only tells where the parts of a release in version 1 come from.
pub fn read_environment(
    files: &Files,
    catalog: &Catalog,
    environment: &str,
    only: Option<&str>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Released {
    let mut released = Released {
        environment: environment.to_owned(),
        is_whole: only.is_none(),
        ..Released::default()
    };
    let reader = Reader::new(files, environment);
    let (roster_path, slugs) = (reader.folder.join(Roster::FILE), reader.slugs());
    let is_wanted = |ids: [&str; 2]| {
        only.is_none_or(|only| ids.iter().any(|id| name::fold(id) == name::fold(only)))
    };
    let roster = files
        .file(&roster_path)
        .map(|_| reader.json::<Roster>(&roster_path, SCHEMA));
    released.is_in_use = roster.is_some() || !slugs.is_empty();
    let read: Vec<_> = match &roster {
        Some(Ok(roster)) => {
            released.withdrawn = roster.withdrawn.clone();
            let listed = roster.agents.keys().map(|id| name::portable(id)).into_set();
            let added = slugs
                .iter()
                .filter(|slug| !listed.contains(*slug) && is_wanted([slug, slug]));
            let added = added.map(|slug| {
                (
                    slug.clone(),
                    Err(invalid(
                        &record_path(environment, slug),
                        "was added by hand, or by a merge",
                    )),
                )
            });
            let wanted = roster
                .agents
                .iter()
                .filter(|(id, it)| is_wanted([id, &it.source]));
            let read = parallel::map(wanted, |(id, listed)| {
                (
                    id.clone(),
                    reader.release(&record_path(environment, id), listed),
                )
            });
            read.into_iter().chain(added).collect()
        }
        Some(Err(damage)) => {
            diagnostics.push(damage.clone().hint(format!("restore `{}` with git, from one side if a merge left it so, and promote again what that side lacks", reader.folder)));
            released.damaged = slugs.into_set();
            Vec::new()
        }
        None => {
            let wanted = slugs.iter().filter(|slug| {
                only.is_none_or(|only| name::portable(only).eq_ignore_ascii_case(slug))
            });
            parallel::map(wanted, |slug| {
                (slug.clone(), version_1::read(&reader, slug, catalog))
            })
        }
    };
    for (id, release) in read {
        match release {
            Ok(mut release) => {
                release.look_up_attachments(files, catalog);
                released
                    .agents
                    .insert(release.id().to_owned(), Arc::new(release));
            }
            Err(damage) => {
                let hint = format!(
                    "restore `{}` with git, or run `katalog promote {} --to {environment}`; after a \
                     merge, add `--at` and the commit that promoted it, so that no other edit ships",
                    reader.folder,
                    name::shell_word(&id)
                );
                diagnostics.push(damage.hint(hint));
                released.damaged.insert(id);
            }
        }
    }
    for release in released.agents.values() {
        let is_newest = |(path, hash): &(&String, &String)| reader.is_newest(path, hash);
        released.newest.extend(
            release
                .record
                .texts
                .iter()
                .filter(is_newest)
                .map(|(path, hash)| (path.clone(), hash.clone())),
        );
    }
    if only.is_none() && released.damaged.is_empty() {
        let repack = Fix::Repack {
            environment: environment.to_owned(),
        };
        let old_format = || {
            let message = format!(
                "the releases of `{environment}` are in an old format, which repeats each text"
            );
            Diagnostic::new(Code::OldReleaseFormat, message).at(Location::file(&reader.folder))
        };
        let untidy = match roster {
            None if released.is_in_use => vec![old_format()],
            None => Vec::new(),
            Some(_) => unused_texts(files, &released),
        };
        diagnostics.extend(untidy.into_iter().map(|it| {
            it.hint("run `katalog check --fix`, which changes nothing that ships")
                .fix(repack.clone())
        }));
    }
    released
}

fn unused_texts(files: &Files, released: &Released) -> Vec<Diagnostic> {
    let used = released.texts();
    let stored = store::stored_in(files, &released.folder()).into_iter();
    let unused = stored.filter(|path| path.ends_with(TEXT_ENDING) && !used.contains_key(path));
    unused
        .map(|path| {
            Diagnostic::new(Code::UnusedRelease, "no release holds this text")
                .at(Location::file(path))
        })
        .collect()
}

/// A typo in an environment's name would open its gate, and ship every edit.
fn ungated(files: &Files, catalog: &Catalog) -> Vec<Diagnostic> {
    let names = files.names_in(FOLDER, |name| !catalog.settings.has_releases(name));
    let has_releases = |name: &String| {
        let reader = Reader::new(files, name);
        let record = |slug: &String| {
            reader.json::<serde_json::Value>(&reader.folder.join(slug).join(Record::FILE), 1)
        };
        reader
            .json::<Roster>(&reader.folder.join(Roster::FILE), SCHEMA)
            .is_ok()
            || reader.slugs().iter().any(|slug| record(slug).is_ok())
    };
    let ungated = |name: String| {
        Diagnostic::new(Code::InvalidRelease, format!("`{name}` has releases, but katalog.yaml does not hold it to them"))
            .at(Location::file(format!("{FOLDER}/{name}")))
            .hint(format!("write `{name}: {{releases: true}}` under `environments`; to have it follow the sources, delete this folder"))
    };
    names
        .into_iter()
        .filter(has_releases)
        .map(ungated)
        .collect()
}
