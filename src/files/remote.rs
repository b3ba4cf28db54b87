//! Fetches one commit of another repository. Nothing is checked out, so no hook or filter runs.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;

use tempfile::TempDir;

use super::Files;
use super::git::{Error, Repository, git, stdout};
use crate::name::ProjectPath;

pub struct Remote<'a> {
    url: String,
    /// A path starts from this folder.
    from: &'a Path,
}

pub struct Fetched {
    pub files: Files,
    pub commit: String,
    /// The revision was a tag.
    pub is_tag: bool,
    store: TempDir,
}

impl<'a> Remote<'a> {
    /// The repository in `from` may rewrite `url`, with `insteadOf`.
    pub fn new(url: &str, from: &'a Path) -> Self {
        let rewritten = stdout(git(from).args(["ls-remote", "--get-url", "--", url]));
        Self {
            url: rewritten.map_or_else(|_| url.to_owned(), |it| it.trim_end().to_owned()),
            from,
        }
    }

    pub fn fetch(&self, revision: &str) -> Result<Fetched, Error> {
        // A store takes objects of one kind of hash, and git does not say beforehand which it needs.
        self.fetch_as("sha1", revision)
            .or_else(|error| match &error {
                Error::Failed(why)
                    if why.contains("sha256")
                        || why.contains("algorithm")
                        || revision.len() == 64 =>
                {
                    self.fetch_as("sha256", revision)
                }
                _ => Err(error),
            })
    }

    fn fetch_as(&self, hash: &str, revision: &str) -> Result<Fetched, Error> {
        let store = tempfile::tempdir()?;
        let git_folder = store.path().join(".git");
        stdout(git(store.path()).env("GIT_DEFAULT_HASH", hash).args([
            "init",
            "--quiet",
            "--template=",
        ]))?;
        let fetch = |options: &[&str], wanted: &str| {
            let mut command = self.git();
            command.arg("--git-dir").arg(&git_folder).args([
                "fetch",
                "--quiet",
                "--no-recurse-submodules",
            ]);
            stdout(command.args(options).args(["--", &self.url, wanted]))
        };
        let name = match fetch(&["--depth=1", "--no-tags"], revision) {
            Ok(_) => "FETCH_HEAD",
            // A server gives a commit only by its whole hash, and some not even so.
            Err(_) if revision.bytes().all(|it| it.is_ascii_hexdigit()) => {
                fetch(&["--tags"], "+refs/heads/*:refs/remotes/origin/*").map(|_| revision)?
            }
            Err(error) => return Err(error),
        };
        let repository = Repository::open(store.path())?;
        let commit = repository
            .commit(name)?
            .ok_or_else(|| Error::Failed(format!("there is no commit {revision}")))?;
        let is_tag = name != revision
            && std::fs::read_to_string(git_folder.join(name))
                .is_ok_and(|it| it.contains("\ttag '"));
        Ok(Fetched {
            files: Files::at_commit(&Arc::new(repository), &commit),
            commit,
            is_tag,
            store,
        })
    }

    /// The latest release that is named as `tag` is, such as `v1.10` for `v1.9`, unless that is `tag`.
    pub fn tag_after(&self, tag: &str) -> Result<Option<String>, Error> {
        let Some((start, own)) = version(tag) else {
            return Ok(None);
        };
        let listed = stdout(
            self.git()
                .args(["ls-remote", "--tags", "--refs", "--", &self.url]),
        )?;
        let tags = listed
            .lines()
            .filter_map(|line| Some(line.split_once("refs/tags/")?.1));
        let later = tags.filter_map(|it| {
            Some((
                version(it)
                    .filter(|(other, numbers)| *other == start && *numbers > own)?
                    .1,
                it,
            ))
        });
        Ok(later.max().map(|(_, tag)| tag.to_owned()))
    }

    fn git(&self) -> Command {
        let mut command = git(self.from);
        command.args(["-c", "protocol.ext.allow=never"]);
        command
    }
}

impl Fetched {
    /// The paths at which the commit has another repository, whose files it does not hold.
    pub fn submodules(&self) -> Result<Vec<ProjectPath>, Error> {
        let entries = stdout(git(self.store.path()).args(["ls-tree", "-r", "-z", &self.commit]))?;
        let submodules = entries
            .split('\0')
            .filter(|entry| entry.starts_with("160000 "));
        Ok(submodules
            .filter_map(|entry| Some(entry.split_once('\t')?.1.into()))
            .collect())
    }

    /// A tree without any file, to lay others over.
    pub fn blank(&self) -> Files {
        Files::on_disk(&self.store.path().join("blank"))
    }
}

/// What stands before the numbers of a tag, and those numbers.
fn version(tag: &str) -> Option<(&str, Vec<u64>)> {
    let (start, numbers) = tag.split_at(tag.find(|it: char| it.is_ascii_digit())?);
    Some((
        start,
        numbers
            .split('.')
            .map(|it| it.parse().ok())
            .collect::<Option<_>>()?,
    ))
}
