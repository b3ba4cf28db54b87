//! Asks git for an earlier state of a folder and for what it ignores, and changes nothing.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{fs, io};

use tempfile::TempDir;

/// The mode of a submodule in git's index.
const GITLINK: &str = "160000 ";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run git: {0}")]
    Start(io::Error),
    #[error("git says: {0}")]
    Failed(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A folder somewhere in a git work tree.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    /// From the top of the work tree. Empty, or ending in `/`.
    prefix: String,
}

/// It is deleted when this is dropped.
#[derive(Debug)]
pub struct Checkout {
    /// Canonical. It is empty if the folder was not in the commit.
    pub root: PathBuf,
    _temporary: TempDir,
}

impl Folder {
    pub fn open(path: &Path) -> Result<Self, Error> {
        let prefix = stdout(git(path).args(["rev-parse", "--show-prefix"]))?;
        Ok(Self {
            path: path.to_owned(),
            prefix: prefix.trim_end_matches(['\r', '\n']).to_owned(),
        })
    }

    /// The hash of the commit that `revision` names, if it names one.
    pub fn commit(&self, revision: &str) -> Result<Option<String>, Error> {
        let mut command = git(&self.path);
        command.args(["rev-parse", "--verify", "--quiet", "--end-of-options"]);
        let output = run(command.arg(format!("{revision}^{{commit}}")))?;
        let hash = String::from_utf8_lossy(&output.stdout).trim().to_owned();
        let is_hash = hash.bytes().all(|digit| digit.is_ascii_hexdigit());
        Ok((output.status.success() && is_hash).then_some(hash))
    }

    /// A copy of the folder as it was in `commit`.
    pub fn check_out(&self, commit: &str) -> Result<Checkout, Error> {
        let temporary = TempDir::new()?;
        self.write(commit, temporary.path())?;
        let root = temporary.path().join(&self.prefix);
        fs::create_dir_all(&root)?;
        Ok(Checkout {
            root: root.canonicalize()?,
            _temporary: temporary,
        })
    }

    /// `top` stands for the top of the work tree. Of that, only this folder is written.
    fn write(&self, commit: &str, top: &Path) -> Result<(), Error> {
        let scratch = TempDir::new()?;
        let with_own_index = || {
            let mut command = git(&self.path);
            command.env("GIT_INDEX_FILE", scratch.path().join("index"));
            // With these on, git would leave files out, write into `.git`, or run the user's hooks.
            for feature in ["sparseCheckout", "splitIndex", "fsmonitor"] {
                command.arg("-c").arg(format!("core.{feature}=false"));
            }
            command
                .arg("-c")
                .arg(joined("core.hooksPath=", scratch.path()));
            command
        };
        stdout(with_own_index().args(["read-tree", commit]))?;
        let prefix = joined("--prefix=", &top.join(""));
        stdout(
            with_own_index()
                .args(["checkout-index", "--all"])
                .arg(prefix),
        )?;

        let entries = stdout(with_own_index().args(["ls-files", "--stage", "-z"]))?;
        for (commit, path) in entries.split('\0').filter_map(submodule) {
            // One that is not checked out is missing from the work tree's side too.
            if self.path.join(path).join(".git").exists() {
                let inner = Self::open(&self.path.join(path))?;
                inner.write(commit, &top.join(&self.prefix).join(path))?;
            }
        }
        Ok(())
    }
}

/// The top of the work tree that `folder` is in.
pub fn top(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|top| top.join(".git").exists())
}

/// The untracked files in `folder` that git ignores, by any rule. A folder's path ends in `/`.
pub fn ignored(folder: &Path) -> Result<Vec<String>, Error> {
    let mut command = git(folder);
    command.args(["-c", "core.fsmonitor=false", "ls-files", "-z", "--others"]);
    let paths = stdout(command.args(["--ignored", "--exclude-standard", "--directory"]))?;
    Ok(paths.split_terminator('\0').map(str::to_owned).collect())
}

/// The commit and the path in a line of `ls-files --stage`.
fn submodule(entry: &str) -> Option<(&str, &str)> {
    let (about, path) = entry.strip_prefix(GITLINK)?.split_once('\t')?;
    Some((about.split(' ').next()?, path))
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.current_dir(folder).stdin(Stdio::null());
    // In a hook these are set for the top of the work tree, and would mislead git in a subfolder.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");
    command
}

fn joined(option: &str, path: &Path) -> OsString {
    [option.as_ref(), path.as_os_str()].into_iter().collect()
}

fn run(command: &mut Command) -> Result<Output, Error> {
    command.output().map_err(Error::Start)
}

fn stdout(command: &mut Command) -> Result<String, Error> {
    let output = run(command)?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => {
            let message = String::from_utf8_lossy(&output.stderr);
            Err(Error::Failed(
                message.trim().trim_start_matches("fatal: ").to_owned(),
            ))
        }
    }
}
