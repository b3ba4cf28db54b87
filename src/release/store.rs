//! How an environment's releases lie in files.

use std::collections::{BTreeMap, BTreeSet};

use super::record::{Listed, Record, Roster, SCHEMA, short_hash};
use super::{Released, record_path};
use crate::bundle::frozen::KeptText;
use crate::diagnostic::Diagnostic;
use crate::files::{self, Change, Files};
use crate::name::ProjectPath;
use crate::order::{IntoMap, IntoSet};
use crate::parallel;
use crate::text::pretty_json;

/// Formatters leave a file with this ending alone, and no coding tool takes it for a rule.
pub(super) const TEXT_ENDING: &str = ".txt";
const DESCRIPTION: &str = "description: ";

/// The file that stores `text`: its description on one line, if it has one, and then its body.
pub(super) fn file_of(text: &KeptText) -> String {
    let body = &text.body;
    if text.description.is_none() && !body.starts_with(DESCRIPTION) && !body.starts_with('\u{feff}')
    {
        return format!("{body}\n");
    }
    format!(
        "{DESCRIPTION}{}\n\n{body}\n",
        serde_json::json!(text.description)
    )
}

pub(super) fn text_in(file: &str) -> KeptText {
    let file = file.strip_suffix('\n').unwrap_or(file);
    let headed = file
        .strip_prefix(DESCRIPTION)
        .and_then(|rest| rest.split_once("\n\n"));
    let headed = headed
        .and_then(|(line, body)| Some((serde_json::from_str::<Option<String>>(line).ok()?, body)));
    let (description, body) = headed.unwrap_or((None, file));
    KeptText::new(description.as_deref(), body)
}

pub(super) fn version_of(text: &KeptText) -> String {
    short_hash(file_of(text))
}

/// Where the text of the source `path` is stored. An older `version` that some agent still holds
/// stands beside it.
pub(super) fn text_path(folder: &ProjectPath, path: &str, version: Option<&str>) -> ProjectPath {
    let version = version.map(|hash| format!("~{hash}")).unwrap_or_default();
    folder.join(&format!("{path}{version}{TEXT_ENDING}"))
}

/// The paths in `folder` of all files that katalog may have written there, in either format.
pub(super) fn stored_in(files: &Files, folder: &ProjectPath) -> BTreeSet<ProjectPath> {
    let is_ours = |path: &ProjectPath| path.ends_with(TEXT_ENDING) || path.extension() == "json";
    files
        .all_under(folder)
        .into_iter()
        .filter(is_ours)
        .into_set()
}

impl Released {
    /// The change after which the environment's folder holds just these releases.
    pub fn change(&self, now: &Files) -> Result<Change, Diagnostic> {
        let folder = self.folder();
        let json = |bytes| Some(String::from_utf8(bytes).expect("JSON is UTF-8"));
        let mut all = stored_in(now, &folder)
            .into_iter()
            .map(|path| (path, None))
            .into_map();
        let due = parallel::map(self.texts(), |(path, text)| {
            let (file, stored) = (file_of(text), now.content_if_any(&path)?);
            let is_stored = stored.is_some_and(|it| files::are_alike(&it.bytes, file.as_bytes()));
            Ok((path, file, is_stored))
        });
        for (path, file, is_stored) in due.into_iter().collect::<Result<Vec<_>, Diagnostic>>()? {
            if is_stored {
                all.remove(&path);
            } else {
                all.insert(path, Some(file));
            }
        }
        let mut roster = Roster {
            schema: SCHEMA,
            withdrawn: self.withdrawn.clone(),
            ..Roster::default()
        };
        for (id, release) in &self.agents {
            let (path, record) = (record_path(&self.environment, id), &release.record);
            // A record that a formatter has been over stays as it is.
            let stored = now
                .file(&path)
                .and_then(|file| now.bytes_up_to(&file, u64::MAX).ok());
            if stored.is_some_and(|bytes| {
                let stored = str::from_utf8(&bytes).map(serde_json::from_str::<Record>);
                matches!(stored, Ok(Ok(it)) if it == *record)
            }) {
                all.remove(&path);
            } else {
                all.insert(path, json(pretty_json(record)));
            }
            roster.agents.insert(
                id.clone(),
                Listed {
                    source: release.source.clone(),
                    checksum: record.checksum(),
                },
            );
        }
        all.insert(folder.join(Roster::FILE), json(pretty_json(&roster)));
        Change::of(now, all)
    }

    /// Each text that some release holds, by the path at which it is stored.
    pub(super) fn texts(&self) -> BTreeMap<ProjectPath, &KeptText> {
        let mut versions = BTreeMap::<_, BTreeMap<_, _>>::new();
        for release in self.agents.values() {
            for (path, hash) in &release.record.texts {
                versions
                    .entry(path)
                    .or_default()
                    .insert(hash, &*release.texts[path]);
            }
        }
        let (folder, mut texts) = (self.folder(), BTreeMap::new());
        for (path, versions) in versions {
            let newest = self
                .newest
                .get(path)
                .filter(|hash| versions.contains_key(hash));
            let newest = newest.or(versions.keys().next().copied());
            for (hash, text) in versions {
                texts.insert(
                    text_path(&folder, path, (Some(hash) != newest).then_some(hash)),
                    text,
                );
            }
        }
        texts
    }
}
