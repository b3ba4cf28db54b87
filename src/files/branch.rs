//! Commits some files to a new branch and pushes that. The work tree, the index and the current
//! branch stay as they are.

use std::path::{Path, PathBuf};

use super::git::{self, Error, git, stdout};
use crate::name::{self, ProjectPath};

/// Where a pull request from a folder would go.
#[derive(Clone)]
pub struct Upstream {
    folder: PathBuf,
    remote: String,
    /// The remote's address, as the settings spell it.
    pub url: String,
    /// The branch to merge into, unless the remote has none that this clone knows of.
    pub target: Option<String>,
    /// The last commit that the remote has too, so that no unpushed work goes along.
    pub base: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Missing {
    Repository,
    Commit,
    Remote,
    /// Git does not know the user's name and address.
    Author,
}

impl Upstream {
    pub fn of(folder: &Path) -> Result<Self, Missing> {
        let ask = |arguments: &[&str]| {
            let answer = stdout(git(folder).args(arguments)).ok()?;
            Some(answer.trim().to_owned()).filter(|it| !it.is_empty())
        };
        ask(&["rev-parse", "--git-dir"]).ok_or(Missing::Repository)?;
        let head = ask(&["rev-parse", "--verify", "HEAD"]).ok_or(Missing::Commit)?;
        let branch = ask(&["branch", "--show-current"]).unwrap_or_default();
        let remotes = ask(&["remote"]).unwrap_or_default();
        let tracked = ask(&["config", &format!("branch.{branch}.remote")]).unwrap_or_default();
        let remote = remotes
            .lines()
            .min_by_key(|it| (*it != tracked, *it != "origin"))
            .ok_or(Missing::Remote)?;
        ask(&["var", "GIT_AUTHOR_IDENT"]).ok_or(Missing::Author)?;
        let prefix = format!("refs/remotes/{remote}/");
        let candidates = ["@{upstream}".to_owned()]
            .into_iter()
            .chain(["HEAD", &branch, "main", "master"].map(|it| [&prefix, it].concat()));
        let target = candidates
            .filter_map(|it| ask(&["rev-parse", "--verify", "--symbolic-full-name", &it]))
            .find(|it| it.starts_with(&prefix));
        Ok(Self {
            base: target
                .as_ref()
                .and_then(|it| ask(&["merge-base", "HEAD", it]))
                .unwrap_or(head),
            target: target.map(|it| it[prefix.len()..].to_owned()),
            url: ask(&["config", &format!("remote.{remote}.url")]).unwrap_or_default(),
            remote: remote.to_owned(),
            folder: folder.to_owned(),
        })
    }

    /// Commits `paths` as the work tree has them, and gives the name of the branch.
    pub fn push(&self, paths: &[ProjectPath], message: &str) -> Result<String, Error> {
        const LONGEST_NAME: usize = 40;
        let scratch = tempfile::tempdir()?;
        let run = |arguments: &[&str], paths: &[ProjectPath]| {
            let mut command = git(&self.folder);
            command
                .env("GIT_INDEX_FILE", scratch.path().join("index"))
                .env("GIT_TERMINAL_PROMPT", "0");
            stdout(command.args(arguments).args(paths.iter().map(|it| &**it)))
                .map(|it| it.trim().to_owned())
        };
        run(&["read-tree", &self.base], &[])?;
        run(&["update-index", "--add", "--remove", "--"], paths)?;
        let tree = run(&["write-tree"], &[])?;
        let commit = run(
            &["commit-tree", &tree, "-p", &self.base, "-m", message],
            &[],
        )?;
        let words = name::slug(&message.replace(|it: char| !it.is_alphanumeric(), " "));
        let words = words[..words.floor_char_boundary(LONGEST_NAME)].trim_matches('-');
        let branch = format!("katalog/{words}-{}", git::short(&commit));
        let mut push = git(&self.folder);
        push.env("GIT_TERMINAL_PROMPT", "0").args([
            "push",
            "--quiet",
            "--no-follow-tags",
            "--",
            &self.remote,
        ]);
        stdout(push.arg(format!("{commit}:refs/heads/{branch}")))?;
        run(
            &["update-ref", &format!("refs/heads/{branch}"), &commit],
            &[],
        )?;
        Ok(branch)
    }
}
