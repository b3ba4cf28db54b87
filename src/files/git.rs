//! Asks git about a repository. Nothing here changes it or copies a file.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use foldhash::HashMap;
use sha1::{Digest, Sha1};
use sha2::Sha256;

use crate::name::ProjectPath;
use crate::order::{IntoMap, IntoSet};
use crate::parallel;
use crate::text::source::Source;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot run git: {0}")]
    Start(#[from] io::Error),
    #[error("git says: {0}")]
    Failed(String),
}

/// The repository that a folder is in.
pub struct Repository {
    pub(super) folder: PathBuf,
    /// The way from the top of the work tree to `folder`. It is empty, or ends in `/`.
    pub(super) prefix: String,
    /// Where Git LFS keeps the files that it has fetched.
    pub(super) large_files: PathBuf,
    /// One `git cat-file` answers all requests for objects.
    objects: Mutex<(Child, BufReader<ChildStdout>)>,
    /// The objects read so far, for a caller that reads many commits.
    remembered: Option<RwLock<HashMap<String, Vec<u8>>>>,
    /// The files at hand, by the hashes that git would give them.
    at_hand: HashMap<String, Arc<Source>>,
}

#[derive(Debug, Clone, serde::Serialize)]
pub struct Commit {
    #[serde(rename = "commit")]
    pub hash: String,
    /// The date in ISO 8601.
    pub date: String,
    pub author: String,
    pub subject: String,
    #[serde(skip)]
    pub paths: Vec<ChangedPath>,
}

#[derive(Debug, Clone)]
pub struct ChangedPath {
    pub path: ProjectPath,
    /// It was renamed from this.
    pub earlier: Option<ProjectPath>,
    /// Otherwise it was added, removed or renamed.
    pub is_edit: bool,
    pub is_removed: bool,
}

impl Repository {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let answer = stdout(git(folder).args(["rev-parse", "--show-prefix", "--git-common-dir"]))?;
        let (prefix, git_folder) = answer.trim_end().split_once('\n').unwrap_or_default();
        let mut command = git(folder);
        command
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn()?;
        let answers = BufReader::new(child.stdout.take().expect("it was asked for a pipe"));
        Ok(Self {
            folder: folder.to_owned(),
            prefix: prefix.to_owned(),
            large_files: folder.join(git_folder).join("lfs/objects"),
            objects: Mutex::new((child, answers)),
            remembered: None,
            at_hand: HashMap::default(),
        })
    }

    pub fn remembering(mut self) -> Self {
        self.remembered = Some(RwLock::default());
        self
    }

    /// Most files of a revision are as they are today, and hashing one is quicker than fetching it.
    pub fn with_texts_at_hand(mut self, sources: Vec<Arc<Source>>) -> Self {
        let hashed = parallel::map(sources, |source| {
            (blob_hash::<Sha1>(source.text.as_bytes()), source)
        });
        self.at_hand = hashed.into_iter().collect();
        self
    }

    pub fn is_shallow(&self) -> bool {
        stdout(git(&self.folder).args(["rev-parse", "--is-shallow-repository"]))
            .is_ok_and(|it| it.trim() == "true")
    }

    /// The commit that moved the folder here from elsewhere in the repository, if that is how it
    /// began.
    pub fn moved_in(&self) -> Option<String> {
        let hashes =
            stdout(git(&self.folder).args(["rev-list", "--first-parent", "HEAD", "--", "."]))
                .ok()?;
        let first = hashes.lines().next_back()?;
        let renames = stdout(git(&self.folder).args([
            "show",
            "--first-parent",
            "--diff-merges=first-parent",
            "--format=",
            "--find-renames",
            "--diff-filter=R",
            "--name-only",
            "-z",
            first,
        ]))
        .ok()?;
        let mut arrived = renames.split_terminator('\0');
        arrived
            .any(|path| path.starts_with(&self.prefix))
            .then(|| first.to_owned())
    }

    /// The commits of this branch that changed the folder, the newest first. A merge stands for all
    /// that it brought in, since only then did that ship.
    pub fn log(&self) -> Result<Vec<Commit>, Error> {
        self.commits("--no-renames")
    }

    /// The same commits, in which a file that was moved is one change.
    pub fn log_with_renames(&self) -> Result<Vec<Commit>, Error> {
        self.commits("--find-renames")
    }

    fn commits(&self, renames: &str) -> Result<Vec<Commit>, Error> {
        let mut command = git(&self.folder);
        command
            .args([
                "log",
                "--root",
                "--no-show-signature",
                "--name-status",
                "--ignore-submodules=none",
                "--relative",
                "-z",
            ])
            .args(["--first-parent", "--diff-merges=first-parent", renames]);
        let log = stdout(
            command
                .arg("--format=%x01%H%x00%cI%x00%aN%x00%s")
                .args(["HEAD", "--", "."]),
        )?;
        let commit = |record: &str| {
            let mut fields = record.split('\0');
            let [hash, date, author, subject] =
                [(); 4].map(|()| fields.next().unwrap_or_default().to_owned());
            let paths = std::iter::from_fn(|| {
                let status = fields.next()?.trim();
                let earlier = status
                    .starts_with('R')
                    .then(|| fields.next())
                    .flatten()
                    .map(ProjectPath::from);
                Some(ChangedPath {
                    path: fields.next()?.into(),
                    earlier,
                    is_edit: status == "M",
                    is_removed: status == "D",
                })
            });
            Commit {
                hash,
                date,
                author,
                subject,
                paths: paths.collect(),
            }
        };
        Ok(log
            .strip_prefix('\u{1}')
            .into_iter()
            .flat_map(|log| log.split("\0\u{1}"))
            .map(commit)
            .collect())
    }

    /// The files that match `pattern` and whose last change gave them a content that they had
    /// before, as a revert does. Each comes with the revision just before that change.
    pub fn reverted(&self, pattern: &str) -> Result<Vec<(ProjectPath, String)>, Error> {
        let mut command = git(&self.folder);
        command.args([
            "log",
            "--first-parent",
            "--diff-merges=first-parent",
            "--no-show-signature",
            "--no-renames",
            "--relative",
        ]);
        let log =
            stdout(command.args(["--raw", "--no-abbrev", "--format=%H", "HEAD", "--", pattern]))?;
        let (mut commit, mut latest, mut found) = ("", HashMap::default(), BTreeMap::new());
        for line in log.lines().filter(|line| !line.is_empty()) {
            let Some((change, path)) = line.split_once('\t') else {
                commit = line;
                continue;
            };
            let content = change.split(' ').nth(3);
            match *latest.entry(path).or_insert((content, commit)) {
                (own, last) if own == content && last != commit => {
                    _ = found.insert(path.into(), format!("{last}^"))
                }
                _ => {}
            }
        }
        Ok(found.into_iter().collect())
    }

    /// The commit that this branch was at, at `time`.
    pub fn last_before(&self, time: &str) -> Result<Option<String>, Error> {
        let hash = stdout(git(&self.folder).args([
            "rev-list",
            "-1",
            "--first-parent",
            &format!("--before={time}"),
            "HEAD",
        ]))?;
        Ok(Some(hash.trim().to_owned()).filter(|hash| !hash.is_empty()))
    }

    /// The hash of the commit that `revision` names, if it names one.
    pub fn commit(&self, revision: &str) -> Result<Option<String>, Error> {
        let mut command = git(&self.folder);
        command.args(["rev-parse", "--verify", "--quiet", "--end-of-options"]);
        let output = command.arg(format!("{revision}^{{commit}}")).output()?;
        let hash = String::from_utf8_lossy(&output.stdout).trim().to_owned();
        let is_hash = hash.bytes().all(|digit| digit.is_ascii_hexdigit());
        Ok((output.status.success() && is_hash).then_some(hash))
    }

    /// The bytes of the object `name`, or `None` if there are more than `most`.
    pub(super) fn object(&self, name: &str, most: u64) -> io::Result<Option<Vec<u8>>> {
        if let Some(source) = self
            .at_hand
            .get(name)
            .filter(|it| it.text.len() as u64 <= most)
        {
            return Ok(Some(source.text.clone().into_bytes()));
        }
        let Some(remembered) = &self.remembered else {
            return self.fetch(name, most);
        };
        if let Some(bytes) = remembered
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(name)
        {
            return Ok((bytes.len() as u64 <= most).then(|| bytes.clone()));
        }
        let bytes = self.fetch(name, most)?;
        remembered
            .write()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(bytes.clone().map(|it| (name.to_owned(), it)));
        Ok(bytes)
    }

    fn fetch(&self, name: &str, most: u64) -> io::Result<Option<Vec<u8>>> {
        let (child, answers) = &mut *super::locked(&self.objects);
        let requests = child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        requests.write_all(format!("{name}\n").as_bytes())?;
        let mut header = String::new();
        answers.read_line(&mut header)?;
        let size = header
            .trim_end()
            .rsplit(' ')
            .next()
            .and_then(|size| size.parse().ok());
        let size: u64 = size.ok_or(io::ErrorKind::InvalidData)?;
        let mut bytes = vec![0; if size > most { 0 } else { size as usize }];
        answers.read_exact(&mut bytes)?;
        // A line end follows each object.
        io::copy(
            &mut answers.take(size - bytes.len() as u64 + 1),
            &mut io::sink(),
        )?;
        Ok((size <= most).then_some(bytes))
    }
}

impl Drop for Repository {
    fn drop(&mut self) {
        // Waiting closes its standard input, at which it ends.
        let _ = super::locked(&self.objects).0.wait();
    }
}

/// The top of the work tree that `folder` is in.
pub fn top(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|top| top.join(".git").exists())
}

/// The file that grows whenever `HEAD` moves.
pub(super) fn reflog(folder: &Path) -> Result<PathBuf, Error> {
    let path = stdout(git(folder).args(["rev-parse", "--git-path", "logs/HEAD"]))?;
    Ok(dunce::canonicalize(folder.join(path.trim_end()))?)
}

/// A commit's hash as people are shown it.
pub fn short(hash: &str) -> &str {
    hash.get(..7).unwrap_or(hash)
}

/// The way from the top of its work tree to `folder`. It is empty, or ends in `/`.
pub fn prefix(folder: &Path) -> String {
    let inside = top(folder).and_then(|top| folder.strip_prefix(top).ok());
    inside
        .into_iter()
        .flatten()
        .map(|part| format!("{}/", part.display()))
        .collect()
}

/// The way from the folder `prefix` to `path`, both of which start from the top of the work tree.
pub fn way_to_top(prefix: &str, path: &str) -> ProjectPath {
    ProjectPath::from(prefix).way_to(path).into()
}

/// Those of `paths` in `folder` that a commit would leave out, as git ignores them or the checkout
/// is sparse.
pub fn left_out(
    folder: &Path,
    within: &str,
    paths: &[&ProjectPath],
) -> Result<Vec<ProjectPath>, Error> {
    let mut command = git(folder);
    command
        .args(["check-ignore", "-z", "--stdin"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn()?;
    let (input, list) = (
        child.stdin.take(),
        String::from_iter(paths.iter().map(|path| format!("{path}\0"))),
    );
    // Git answers while it reads, so either pipe would fill up if one thread served both.
    let output = std::thread::scope(|scope| {
        scope.spawn(move || input.map(|mut input| input.write_all(list.as_bytes())));
        child.wait_with_output()
    })?;
    let tracked = stdout(git(folder).args(["ls-files", "-z", "-t", "--", within]))?;
    let skipped = tracked
        .split('\0')
        .filter_map(|entry| entry.strip_prefix("S "));
    Ok(String::from_utf8_lossy(&output.stdout)
        .split_terminator('\0')
        .chain(skipped)
        .map(ProjectPath::from)
        .collect())
}

/// The files in `folder` that are as the last commit has them.
pub fn unmodified(folder: &Path) -> Result<BTreeSet<ProjectPath>, Error> {
    Ok(&committed(folder)? - &uncommitted(folder)?)
}

/// The files in `folder` that differ from the last commit, or that it lacks.
pub fn uncommitted(folder: &Path) -> Result<BTreeSet<ProjectPath>, Error> {
    let mut command = git(folder);
    command.args([
        "--no-optional-locks",
        "status",
        "--porcelain",
        "-z",
        "--no-renames",
        "--untracked-files=all",
        "--",
        ".",
    ]);
    let (status, prefix) = (stdout(&mut command)?, prefix(folder));
    Ok(status
        .split_terminator('\0')
        .filter_map(|entry| entry.get(3..)?.strip_prefix(&prefix))
        .map(ProjectPath::from)
        .into_set())
}

/// The untracked files in `folder` that git ignores, by any rule. A folder's path ends in `/`.
pub(super) fn ignored(folder: &Path) -> Result<BTreeSet<ProjectPath>, Error> {
    list_files(
        folder,
        &["--others", "--ignored", "--exclude-standard", "--directory"],
    )
}

pub(super) fn committed(folder: &Path) -> Result<BTreeSet<ProjectPath>, Error> {
    list_files(folder, &["--cached"])
}

/// The symbolic links that are tracked in `folder`, each with the hash of its target.
pub(super) fn links(folder: &Path) -> Result<BTreeMap<ProjectPath, String>, Error> {
    let entries = stdout(git(folder).args(["ls-files", "-z", "--stage"]))?;
    let link = |entry: &str| {
        let (hash, rest) = entry.strip_prefix("120000 ")?.split_once(' ')?;
        Some((rest.split_once('\t')?.1.into(), hash.to_owned()))
    };
    Ok(entries.split('\0').filter_map(link).into_map())
}

/// Whether git names `bytes` by `hash`, in either of its two kinds of hash.
pub(super) fn is_hash_of(hash: &str, bytes: &[u8]) -> bool {
    hash == blob_hash::<Sha1>(bytes) || hash == blob_hash::<Sha256>(bytes)
}

fn blob_hash<D: Digest>(bytes: &[u8]) -> String {
    let head = format!("blob {}\0", bytes.len());
    hex::encode(D::new().chain_update(head).chain_update(bytes).finalize())
}

fn list_files(folder: &Path, options: &[&str]) -> Result<BTreeSet<ProjectPath>, Error> {
    let paths = stdout(git(folder).args(["ls-files", "-z"]).args(options))?;
    Ok(paths
        .split_terminator('\0')
        .map(ProjectPath::from)
        .into_set())
}

pub(super) fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    // A repository's own settings could name any program as its monitor.
    command
        .args(["-c", "core.fsmonitor=false"])
        .current_dir(folder)
        .stdin(Stdio::null());
    // In a hook these are set for the top of the work tree, and would mislead git in a subfolder.
    command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE");

    command
}

pub(super) fn stdout(command: &mut Command) -> Result<String, Error> {
    let output = command.output()?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let message = String::from_utf8_lossy(&output.stderr);
    Err(Error::Failed(
        message.trim().trim_start_matches("fatal: ").to_owned(),
    ))
}
