//! Atomic, durable writes that never leave the project.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::Error;
use crate::files::{Content, Files, is_executable};
use crate::name::ProjectPath;
use crate::project::{Agents, Options, Project};

/// The files under one folder, by their paths with `/`.
#[derive(Debug)]
pub(super) struct Writer {
    /// Canonical.
    pub root: PathBuf,
}

impl Writer {
    /// Makes `folder` if it is missing.
    pub fn in_new(folder: &Path) -> Result<Self, Error> {
        let root = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
        Ok(Self {
            root: root.map_err(Error::io(&folder.to_string_lossy()))?,
        })
    }

    /// The project as it is on disk now. No edit needs its tokens counted.
    pub fn project(&self) -> Project {
        Project::compile(&Files::on_disk(&self.root), Options::of(Agents::None))
    }
    pub fn read(&self, path: &str) -> Result<String, Error> {
        fs::read_to_string(self.real(path)?).map_err(Error::io(path))
    }

    /// True also of a link that leads nowhere.
    pub fn has(&self, path: &str) -> bool {
        self.on_disk(path).symlink_metadata().is_ok()
    }

    /// Fails if the file is there.
    pub fn create(&self, path: &str, text: &str) -> Result<(), Error> {
        let target = self.on_disk(path);
        let folder = target.parent().unwrap_or(&self.root);
        let existing = &self.nearest_folder(path)?;
        let write = || {
            fs::create_dir_all(folder)?;
            staged(folder, text.as_bytes(), None)?.persist_noclobber(&target)?;
            let changed = folder
                .ancestors()
                .take_while(|folder| folder.starts_with(existing));
            changed.into_iter().try_for_each(sync_folder)
        };
        write().map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists if self.has(path) => {
                Error::refused(format!("`{path}` exists already"), "choose another name")
            }
            _ => Error::io(path)(error),
        })
    }

    /// The last folder on the way to `path` that exists. Fails if that is outside the project.
    pub fn nearest_folder(&self, path: &str) -> Result<PathBuf, Error> {
        let target = self.on_disk(path);
        let existing = target
            .ancestors()
            .skip(1)
            .find(|folder| folder.symlink_metadata().is_ok());
        let existing = existing.unwrap_or(&self.root);
        self.inside(existing, path).map(|_| existing.to_owned())
    }

    /// Fails unless the file still holds `old`. A link stays, and the file behind it is replaced.
    pub fn replace(&self, path: &str, old: &str, new: &str) -> Result<(), Error> {
        let target = self.real(path)?;
        let folder = target.parent().unwrap_or(&self.root);
        let staged = (target.metadata())
            .and_then(|like| staged(folder, new.as_bytes(), Some(&like)))
            .map_err(Error::io(path))?;
        // Editors do not take our lock, so this comes as late as it can.
        if self.read(path)? != old {
            return Err(changed_meanwhile(path));
        }
        let put_in_place = || {
            staged.persist(&target)?;
            sync_folder(folder)
        };
        put_in_place().map_err(Error::io(path))
    }

    /// Writes each file in turn, or removes it where it has no content. All are written out before the first
    /// is put in place, and a failure after that puts back what was there.
    pub fn apply(&self, edits: &[(ProjectPath, Option<Content>)]) -> Result<(), Error> {
        let mut steps = Vec::new();
        for (path, content) in edits {
            let target = if self.has(path) && content.is_some() {
                self.real(path)?
            } else {
                self.on_disk(path)
            };
            let (folder, like) = (self.nearest_folder(path)?, target.metadata().ok());
            let stage = |content: &Content| {
                let file = staged(&folder, &content.bytes, like.as_ref())?;
                set_executable(file.as_file(), content.is_executable)
                    .map(|()| file.into_temp_path())
            };
            let old = like.as_ref().map(|like| {
                io::Result::Ok(Content {
                    bytes: fs::read(&target)?,
                    is_executable: is_executable(like),
                })
            });
            let old = old.transpose().map_err(Error::io(path))?;
            if old != *content {
                let [old, new] = [&old, content]
                    .map(|it| it.as_ref().map(stage).transpose().map_err(Error::io(path)));
                steps.push((path, target, old?, new?));
            }
        }
        let put = |target: &Path, file: Option<TempPath>| {
            let folder = target.parent().unwrap_or(&self.root);
            let Some(file) = file else {
                return fs::remove_file(target);
            };
            fs::create_dir_all(folder)?;
            Ok(file.persist(target)?)
        };
        let mut done = Vec::new();
        let mut emptied = Vec::new();
        for (path, target, old, new) in steps {
            emptied.extend(new.is_none().then(|| target.clone()));
            if let Err(error) = put(&target, new) {
                for (target, old) in done.into_iter().rev() {
                    let _ = put(PathBuf::as_path(&target), old);
                }
                return Err(Error::io(path)(error));
            }
            done.push((target, old));
        }
        let folders: BTreeSet<_> = done
            .iter()
            .filter_map(|(target, _)| target.parent())
            .collect();
        folders
            .into_iter()
            .try_for_each(sync_folder)
            .map_err(Error::io("."))?;
        drop(done);
        for folder in emptied.iter().filter_map(|file| file.parent()) {
            // Only an empty folder can be removed like this.
            let _ = folder
                .ancestors()
                .take_while(|it| *it != self.root)
                .try_for_each(fs::remove_dir);
        }
        Ok(())
    }

    /// Of a link, removes the link.
    pub fn remove(&self, path: &str) -> Result<(), Error> {
        let target = self.on_disk(path);
        let folder = self.inside(target.parent().unwrap_or(&self.root), path)?;
        (fs::remove_file(&target).and_then(|()| sync_folder(&folder))).map_err(Error::io(path))
    }

    fn real(&self, path: &str) -> Result<PathBuf, Error> {
        self.inside(&self.on_disk(path), path)
    }

    fn inside(&self, disk: &Path, path: &str) -> Result<PathBuf, Error> {
        let real = disk.canonicalize().map_err(Error::io(path))?;
        if real.starts_with(&self.root) {
            Ok(real)
        } else {
            Err(Error::refused(
                format!("a symbolic link leads `{path}` out of the project"),
                "remove the link: katalog writes nothing outside the project",
            ))
        }
    }

    fn on_disk(&self, path: &str) -> PathBuf {
        crate::files::on_disk(&self.root, path)
    }
}

pub(super) fn changed_meanwhile(path: &str) -> Error {
    Error::refused(
        format!("`{path}` was changed while this command ran"),
        "run the command again",
    )
}

/// A hidden file in `folder` that holds `bytes`, with the permissions of `like` or else the usual ones.
fn staged(folder: &Path, bytes: &[u8], like: Option<&fs::Metadata>) -> io::Result<NamedTempFile> {
    let mut file = tempfile::Builder::new()
        .prefix(".katalog-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(like) = like {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away. For others it becomes theirs, as with any editor.
            let _ = fchown(file.as_file(), Some(like.uid()), Some(like.gid()))
                .or_else(|_| fchown(file.as_file(), None, Some(like.gid())));
        }
        file.as_file().set_permissions(like.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn set_executable(file: &File, is_due: bool) -> io::Result<()> {
    let metadata = file.metadata()?;
    #[cfg(unix)]
    if is_executable(&metadata) != is_due {
        use std::os::unix::fs::PermissionsExt;
        let mode = metadata.permissions().mode();
        // Whoever may read it may run it.
        let mode = if is_due {
            mode | (mode & 0o444) >> 2
        } else {
            mode & !0o111
        };
        file.set_permissions(fs::Permissions::from_mode(mode))?;
    }
    Ok(())
}

/// Makes a rename last through a power cut. Windows cannot open a folder for this.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) {
        File::open(folder)?.sync_all()
    } else {
        Ok(())
    }
}
