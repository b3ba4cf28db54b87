//! Reads the single files of one environment's releases.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::HashMap;
use serde::de::DeserializeOwned;

use super::record::{Listed, Record, Roster, SCHEMA, short_hash};
use super::{FOLDER, Release, Shelf, store};
use crate::bundle::Bundle;
use crate::bundle::frozen::{KeptText, KeptTexts, Skeleton};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::schema_of;
use crate::files::{self, Files};
use crate::name::ProjectPath;
use crate::text::fingerprint::Fingerprint;

/// A bundle of version 1 holds all the files of its agent.
const LARGEST_FILE: u64 = 512 << 20;

pub(super) struct Reader<'a> {
    pub files: &'a Files,
    pub folder: ProjectPath,
    /// Each text that was read, by its source and version. Hundreds of agents may hold the same one.
    texts: Mutex<HashMap<Fingerprint, Stored>>,
    /// The texts of the releases of version 1, which are made anew.
    pub shelf: Shelf,
}

struct Stored {
    text: Arc<KeptText>,
    /// Its file has no version in its name.
    is_newest: bool,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a Files, environment: &str) -> Self {
        Self {
            files,
            folder: ProjectPath::from(FOLDER).join(environment),
            texts: Mutex::default(),
            shelf: Shelf::default(),
        }
    }

    /// The languages in which the folder `slug` has a bundle of version 1.
    pub fn languages(&self, slug: &str) -> Vec<String> {
        let folder = self.folder.join(slug);
        let mut names = self.files.names_in(&folder, |name| !name.contains('.'));
        names.retain(|name| {
            self.files
                .file(folder.join(name).join(Bundle::JSON))
                .is_some()
        });
        names
    }

    /// The names of the folders that hold a release, or a part of one.
    pub fn slugs(&self) -> Vec<String> {
        let mut slugs = self.files.names_in(&self.folder, |_| true);
        slugs.retain(|slug| {
            self.files
                .file(self.folder.join(slug).join(Record::FILE))
                .is_some()
                || !self.languages(slug).is_empty()
        });
        slugs
    }

    pub fn release(&self, path: &ProjectPath, listed: &Listed) -> Result<Release, Diagnostic> {
        let record: Record = self.json(path, SCHEMA)?;
        let is_whole = |skeleton: &Arc<Skeleton>| {
            skeleton.outline().is_ok()
                && skeleton.texts().all(|path| record.texts.contains_key(path))
        };
        if record.checksum() != listed.checksum || !record.bundles.values().all(is_whole) {
            return Err(invalid(
                path,
                "was edited by hand, or is of another promotion than the rest",
            ));
        }
        let texts = record
            .texts
            .iter()
            .map(|(path, hash)| Ok((path.clone(), self.text(path, hash)?)));
        let texts = texts.collect::<Result<KeptTexts, Diagnostic>>()?;
        Ok(Release {
            source: listed.source.clone(),
            texts: Arc::new(texts),
            record,
            attachments: BTreeMap::new(),
        })
    }

    fn text(&self, source: &str, version: &str) -> Result<Arc<KeptText>, Diagnostic> {
        let key = Fingerprint::of((source, version));
        if let Some(known) = self.texts().get(&key) {
            return Ok(known.text.clone());
        }
        let [newest, older] =
            [None, Some(version)].map(|version| store::text_path(&self.folder, source, version));
        let is_newest = self.files.file(&older).is_none();
        let path = if is_newest { newest } else { older };
        let file = self.source(&path)?;
        if short_hash(&file) != version {
            let what = "was edited by hand, or is of another promotion than the rest";
            return Err(invalid(&path, what));
        }
        let text = Arc::new(store::text_in(&file));
        Ok(self
            .texts()
            .entry(key)
            .or_insert(Stored { text, is_newest })
            .text
            .clone())
    }

    /// Whether this version of a text was read from the file that has the text's own name.
    pub fn is_newest(&self, source: &str, version: &str) -> bool {
        let key = Fingerprint::of((source, version));
        self.texts().get(&key).is_some_and(|it| it.is_newest)
    }

    fn texts(&self) -> MutexGuard<'_, HashMap<Fingerprint, Stored>> {
        self.texts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn json<T: DeserializeOwned>(
        &self,
        path: &ProjectPath,
        schema: u32,
    ) -> Result<T, Diagnostic> {
        let text = self.source(path)?;
        let unreadable = |error| invalid(path, &format!("cannot be read: {error}"));
        match schema_of(text.as_bytes()).map_err(unreadable)? {
            own if own == schema => serde_json::from_str(&text).map_err(unreadable),
            own if own > SCHEMA => Err(invalid(path, "was written by a newer katalog")),
            own if own < schema => Err(invalid(
                path,
                "was written by an older katalog than the rest",
            )),
            _ => Err(invalid(&self.folder.join(Roster::FILE), "is missing")),
        }
    }

    /// Reading a file as text undoes a checkout's CRLF, so the bytes are those that were promoted.
    pub fn source(&self, path: &ProjectPath) -> Result<String, Diagnostic> {
        let file = self
            .files
            .file(path)
            .ok_or_else(|| invalid(path, "is missing, or this checkout leaves it out"))?;
        let read = self
            .files
            .bytes_up_to(&file, LARGEST_FILE)
            .and_then(|bytes| files::decode(path, &bytes));
        read.map(|source| source.text)
            .map_err(|unread| match unread.code {
                Code::Unreadable => unread,
                _ => invalid(path, &format!("cannot be read: {}", unread.message)),
            })
    }
}

pub(super) fn invalid(path: &ProjectPath, what: &str) -> Diagnostic {
    Diagnostic::new(
        Code::InvalidRelease,
        format!("this file of a release {what}"),
    )
    .at(Location::file(path))
}
