//! What the editor remembers between runs: unsaved edits, and which files it has changed. It is
//! kept in the user's own folder for such state, so that it is never committed or published.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::protocol::{Draft, Slot};
use crate::files;
use crate::name::ProjectPath;
use crate::order::Order;
use crate::text::sha256;

const SCHEMA: u32 = 1;
const CHANGED: &str = "changed.json";
const NAME_DIGITS: usize = 16;

pub struct Store {
    folder: PathBuf,
    /// It is held while the list of changed files is rewritten.
    listing: Mutex<()>,
}

#[derive(Serialize, Deserialize)]
struct Stored<T> {
    schema: u32,
    content: T,
}

impl Store {
    /// That of the project in `root`.
    pub fn of(root: &Path) -> io::Result<Self> {
        let state = dirs::state_dir().or_else(dirs::data_local_dir);
        let state = state
            .ok_or_else(|| io::Error::other("there is no home folder to keep unsaved edits in"))?;
        let folder = state
            .join("katalog")
            .join(&sha256(root.as_os_str().as_encoded_bytes())[..NAME_DIGITS]);
        fs::create_dir_all(&folder)?;
        Ok(Self {
            folder,
            listing: Mutex::default(),
        })
    }

    /// The tab's own draft. A tab without one takes over the newest of another, which may be closed.
    pub fn draft(&self, slot: &Slot) -> Option<Draft> {
        let (own, prefix) = (self.path_of(slot), prefix(slot));
        if !own.exists() {
            let others = fs::read_dir(&self.folder).ok()?.flatten();
            let others = others.filter(|it| it.file_name().to_string_lossy().starts_with(&prefix));
            let newest = others.max_by_key(|it| it.metadata().and_then(|it| it.modified()).ok())?;
            let (_, draft): (Slot, Draft) = read(&newest.path())?;
            self.keep(slot, &draft)
                .and_then(|()| fs::remove_file(newest.path()))
                .ok()?;
        }
        read::<(Slot, Draft)>(&own).map(|(_, draft)| draft)
    }

    pub fn keep(&self, slot: &Slot, draft: &Draft) -> io::Result<()> {
        self.write(&self.path_of(slot), &(slot, draft))
    }

    pub fn forget(&self, slot: &Slot) {
        // Most of the time there is none.
        let _ = fs::remove_file(self.path_of(slot));
    }

    /// Those of all texts and tabs.
    pub fn drafts(&self) -> Vec<(Slot, Draft)> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut all: Vec<(Slot, Draft)> = files.filter_map(|it| read(&it.path())).collect();
        all.order_by(|a, b| a.0.cmp(&b.0));
        all
    }

    /// Has the drafts of a document follow it to its new path.
    pub fn follow(&self, old: &str, new: &str) -> io::Result<()> {
        for (slot, draft) in self
            .drafts()
            .into_iter()
            .filter(|(slot, _)| slot.path == old)
        {
            self.keep(
                &Slot {
                    path: new.to_owned(),
                    ..slot.clone()
                },
                &draft,
            )?;
            self.forget(&slot);
        }
        Ok(())
    }

    /// The paths that the editor has written, each with whether it was sent for review since.
    pub fn changed(&self) -> BTreeMap<String, bool> {
        read(&self.folder.join(CHANGED)).unwrap_or_default()
    }

    pub fn note_changed<'a>(
        &self,
        paths: impl Iterator<Item = &'a ProjectPath>,
        are_sent: bool,
    ) -> io::Result<()> {
        let _listing = self.listing.lock().unwrap_or_else(PoisonError::into_inner);
        let mut all = self.changed();
        all.extend(paths.map(|path| (path.to_string(), are_sent)));
        self.write(&self.folder.join(CHANGED), &all)
    }

    fn path_of(&self, slot: &Slot) -> PathBuf {
        self.folder
            .join(format!("{}{}.json", prefix(slot), slot.tab))
    }

    /// A temporary file is for its owner alone, and takes the old one's place in one step.
    fn write(&self, path: &Path, content: &impl Serialize) -> io::Result<()> {
        let file = tempfile::NamedTempFile::new_in(&self.folder)?.into_temp_path();
        let stored = Stored {
            schema: SCHEMA,
            content,
        };
        fs::write(&file, serde_json::to_vec(&stored)?)?;
        files::rename(&file, path)
    }
}

fn prefix(slot: &Slot) -> String {
    format!(
        "draft-{}-{}-",
        &sha256(&slot.path)[..NAME_DIGITS],
        slot.language
    )
}

fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let stored: Stored<T> = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    (stored.schema == SCHEMA).then_some(stored.content)
}
