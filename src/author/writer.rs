//! Puts a change on disk: all of it or nothing, durably, and never outside the repository.
//!
//! The new contents are written to a staging folder first, so a full disk changes nothing. They are
//! then renamed into place under a journal, from which `check --fix` can finish a run that was
//! killed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::journal::Journal;
use crate::error::Error;
use crate::files::{self, Change, Content, Files, Step, git, rename};
use crate::name::ProjectPath;
use crate::order::{IntoSet, Order};
use crate::text::pretty_json;

/// With more files than this, flushing the whole file system once is quicker than flushing each.
/// Only Linux can.
const MOST_FLUSHED_SINGLY: usize = 32;

/// `root` is a canonical path.
pub(super) fn write(root: &Path, change: &Change) -> Result<(), Error> {
    let (own, mut steps): (Vec<_>, Vec<_>) = change
        .steps()
        .partition(|(path, _)| path.top() == Change::STAGING);
    if own.is_empty() && steps.is_empty() {
        return Ok(());
    }
    // Removals come first, as a file may give way to a folder, or to the same name in another
    // letter case.
    steps.order_by_key(|(_, step)| step.after.is_some());
    let mut checked = BTreeSet::new();
    let targets = steps
        .iter()
        .map(|(path, step)| target(root, path, step, &mut checked))
        .collect::<Result<Vec<_>, _>>()?;
    let (staging, journal) = (root.join(Change::STAGING), root.join(Change::JOURNAL));
    if staging.is_symlink() {
        return Err(leads_out(Change::STAGING));
    }
    let written = Transaction {
        root,
        steps: &steps,
        targets: &targets,
    }
    .run(&staging, &journal);
    // Without a journal, nothing in there is needed any more.
    if !journal.exists() {
        let _ = fs::remove_dir_all(&staging);
    }
    written
}

struct Transaction<'a> {
    root: &'a Path,
    steps: &'a [(&'a ProjectPath, &'a Step)],
    /// Where each step's file is on disk.
    targets: &'a [PathBuf],
}

impl Transaction<'_> {
    fn run(&self, staging: &Path, journal: &Path) -> Result<(), Error> {
        let failed = Error::io(Change::STAGING);
        let folder = self.stage(staging)?;
        // Editors do not take our lock, so this comes as late as it can.
        let now = Files::on_disk(self.root);
        for (path, step) in self.steps {
            if now.content_if_any(path)? != step.before {
                return Err(files::changed_meanwhile(path).into());
            }
        }
        let is_resumed = journal.exists();
        if let ([(path, Step { after: Some(_), .. })], [target], false) =
            (self.steps, self.targets, is_resumed)
        {
            return rename(&folder.join("0"), target)
                .and_then(|()| self.flush(self.folders()))
                .map_err(Error::io(path));
        }
        rename(&folder.join("journal"), journal)
            .and_then(|()| self.flush([staging, self.root]))
            .map_err(&failed)?;
        let mut done = Vec::new();
        if let Err(error) = self.swap(&folder, &mut done) {
            if done.iter().rev().all(|(from, to)| rename(to, from).is_ok()) && !is_resumed {
                self.targets.iter().for_each(|target| self.prune(target));
                fs::remove_file(journal).map_err(&failed)?;
            }
            return Err(error);
        }
        self.flush(self.folders())
            .and_then(|()| fs::remove_file(journal))
            .map_err(&failed)
    }

    /// Writes the new contents and the journal into a new folder in `staging`, and gives that
    /// folder.
    fn stage(&self, staging: &Path) -> Result<PathBuf, Error> {
        let failed = Error::io(Change::STAGING);
        fs::create_dir_all(staging).map_err(&failed)?;
        let folder = tempfile::Builder::new()
            .prefix("new-")
            .tempdir_in(staging)
            .map_err(&failed)?
            .keep();
        let name = folder
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let journal = Content {
            bytes: pretty_json(&Journal::new(name, self.steps)),
            is_executable: false,
        };
        // The journal itself is not ignored, so a commit of half a change fails in every clone.
        self.create(&folder.join(".gitignore"), &"*\n".to_owned().into(), None)
            .map_err(&failed)?;
        self.create(&folder.join("journal"), &journal, None)
            .map_err(&failed)?;
        for (at, ((path, step), target)) in self.steps.iter().zip(self.targets).enumerate() {
            let like = step
                .moved_from
                .as_ref()
                .map_or(target.clone(), |from| files::on_disk(self.root, from))
                .metadata()
                .ok()
                .filter(fs::Metadata::is_file);
            let create =
                |content| self.create(&folder.join(at.to_string()), content, like.as_ref());
            step.after
                .as_ref()
                .map_or(Ok(()), create)
                .map_err(Error::io(path))?;
        }
        self.flush([&*folder]).map_err(&failed)?;
        Ok(folder)
    }

    /// Moves each old file aside and each new one in, and notes every rename in `done`.
    fn swap(&self, folder: &Path, done: &mut Vec<(PathBuf, PathBuf)>) -> Result<(), Error> {
        for (at, ((path, step), target)) in self.steps.iter().zip(self.targets).enumerate() {
            let aside = step
                .before
                .as_ref()
                .map(|_| (target.clone(), folder.join(format!("{at}.old"))));
            let new = step
                .after
                .as_ref()
                .map(|_| (folder.join(at.to_string()), target.clone()));
            for (from, to) in aside.into_iter().chain(new) {
                rename(&from, &to).map_err(Error::io(path))?;
                done.push((from, to));
            }
            if step.after.is_none() {
                self.prune(target);
            }
        }
        Ok(())
    }

    /// Removes the folders above `file` that are empty.
    fn prune(&self, file: &Path) {
        let _ = file
            .ancestors()
            .skip(1)
            .take_while(|it| !self.root.starts_with(it))
            .try_for_each(fs::remove_dir);
    }

    /// The folders whose entries may have changed.
    fn folders(&self) -> BTreeSet<&Path> {
        let above = self.targets.iter().flat_map(|target| {
            target
                .ancestors()
                .skip(1)
                .take_while(|it| !self.root.starts_with(it))
        });
        above.filter(|it| it.exists()).chain([self.root]).into_set()
    }

    /// A new file has the permissions of `like`, or else the usual ones.
    fn create(
        &self,
        path: &Path,
        content: &Content,
        like: Option<&fs::Metadata>,
    ) -> io::Result<()> {
        let mut file = File::create_new(path)?;
        if let Some(like) = like {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Only root may give a file away. For others it becomes theirs, as with any editor.
                let _ = fchown(&file, Some(like.uid()), Some(like.gid()))
                    .or_else(|_| fchown(&file, None, Some(like.gid())));
            }
            file.set_permissions(like.permissions())?;
        }
        #[cfg(unix)]
        if content.is_executable || like.is_some() {
            set_executable(&file, content.is_executable)?;
        }
        file.write_all(&content.bytes)?;
        if cfg!(target_os = "linux") && self.steps.len() > MOST_FLUSHED_SINGLY {
            Ok(())
        } else {
            file.sync_all()
        }
    }

    /// Makes what was done in `folders` last through a power cut. Windows cannot open a folder for
    /// this.
    fn flush<'p>(&self, folders: impl IntoIterator<Item = &'p Path>) -> io::Result<()> {
        #[cfg(target_os = "linux")]
        if self.steps.len() > MOST_FLUSHED_SINGLY {
            return Ok(rustix::fs::syncfs(File::open(self.root)?)?);
        }
        folders
            .into_iter()
            .filter(|_| cfg!(unix))
            .try_for_each(|folder| File::open(folder)?.sync_all())
    }
}

/// Where the file at `path` is on disk. It fails if a link leads from there out of the project.
/// `checked` has the folders that are known to lie inside.
fn target(
    root: &Path,
    path: &ProjectPath,
    step: &Step,
    checked: &mut BTreeSet<String>,
) -> Result<PathBuf, Error> {
    let inside = path.trim_start_matches("../");
    let start = root
        .ancestors()
        .nth((path.len() - inside.len()) / "../".len())
        .filter(|it| it.starts_with(git::top(root).unwrap_or(root)));
    let start = start.filter(|_| {
        !inside
            .split(['/', '\\'])
            .any(|part| part == ".." || part.eq_ignore_ascii_case(".git"))
    });
    let start =
        start.ok_or_else(|| Error::refused(format!("`{path}` is outside the project"), ""))?;
    let target = files::on_disk(start, inside);
    let is_inside = !checked.insert(path.folder().to_owned()) || {
        let nearest = target
            .ancestors()
            .skip(1)
            .find(|folder| folder.symlink_metadata().is_ok());
        dunce::canonicalize(nearest.unwrap_or(start)).is_ok_and(|real| real.starts_with(start))
    };
    // A change names the file behind a link, so a link that is left is one that could not be
    // followed.
    if !is_inside || step.before.is_none() && target.is_symlink() {
        return Err(leads_out(path));
    }
    Ok(target)
}

fn leads_out(path: &str) -> Error {
    Error::refused(
        format!("a symbolic link leads `{path}` out of the project"),
        "remove the link: katalog writes nothing outside the project",
    )
}

#[cfg(unix)]
fn set_executable(file: &File, is_due: bool) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let metadata = file.metadata()?;
    if files::is_executable(&metadata) == is_due {
        return Ok(());
    }
    let mode = metadata.permissions().mode();
    // Whoever may read it may run it.
    let mode = if is_due {
        mode | (mode & 0o444) >> 2
    } else {
        mode & !0o111
    };
    file.set_permissions(fs::Permissions::from_mode(mode))
}
