//! Reads what `diff` compares the project with.

use std::fmt::Display;
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::bundle::{BundleJson, Index, IndexEntry};
use crate::cli::Failure;
use crate::cli::folder::require_environment;
use crate::diagnostic::Code;
use crate::files::{Files, git};
use crate::project::{Agents, Project};
use crate::review::{Build, Side};

const INDEX: &str = "index.json";
const HEAD: &str = "HEAD";
const SHORT_HASH: usize = 7;

pub(super) struct Base {
    pub label: String,
    pub environment: Option<String>,
    state: State,
}

enum State {
    Nothing,
    Project(Project),
    Build(Build),
}

impl Base {
    pub fn read(
        typed: Option<&str>,
        root: &Path,
        now: &Project,
        environment: Option<String>,
    ) -> Result<Self, Failure> {
        match typed.and_then(|typed| bundles_folder(typed, root)) {
            Some(folder) => Self::of_build(&folder, now, environment),
            None => Self::of_revision(typed.unwrap_or(HEAD), root, now, environment),
        }
    }

    pub fn side(&self) -> Side<'_> {
        match &self.state {
            State::Nothing => Side::Nothing,
            State::Project(project) => Side::Project(project.snapshot()),
            State::Build(build) => Side::Build(build),
        }
    }

    fn of_revision(
        revision: &str,
        root: &Path,
        now: &Project,
        environment: Option<String>,
    ) -> Result<Self, Failure> {
        let failed = |error: git::Error| {
            let hint = format!(
                "without git, name the `bundles` folder of an earlier build, which holds `{INDEX}`"
            );
            Failure::usage(format!("cannot compare with `{revision}`; {error}"), hint)
        };
        let repository = Arc::new(git::Repository::open(root).map_err(failed)?);
        let (label, state) = match repository.commit(revision).map_err(failed)? {
            Some(commit) => {
                let short = commit.get(..SHORT_HASH).unwrap_or(&commit);
                let label = if revision.starts_with(short) {
                    short.to_owned()
                } else {
                    format!("{revision} ({short})")
                };
                (
                    label,
                    State::of(&Files::at_commit(&repository, &commit), now),
                )
            }
            None if revision == HEAD => ("an empty repository".to_owned(), State::Nothing),
            None => {
                return Err(Failure::usage(
                    format!(
                        "`{revision}` is neither a git revision nor a `bundles` folder with an `{INDEX}`"
                    ),
                    if revision.contains("..") && !revision.starts_with("..") {
                        "name one revision: the other side is always the work tree"
                    } else {
                        "a shallow clone, as in CI, has to fetch the revision first"
                    },
                ));
            }
        };
        if let Some(name) = &environment {
            // The change may be that its last agent leaves it.
            require_environment(&now.catalog, name).or_else(|unknown| match &state {
                State::Project(before) => {
                    require_environment(&before.catalog, name).map_err(|_| unknown)
                }
                _ => Err(unknown),
            })?;
        }
        Ok(Self {
            label,
            environment,
            state,
        })
    }

    fn of_build(folder: &Path, now: &Project, asked: Option<String>) -> Result<Self, Failure> {
        let index: Index = read(folder, INDEX, |json| {
            serde_json::from_str(json.trim_start_matches('\u{feff}'))
        })?;
        let environment = index.environment.clone();
        if let Some(asked) = asked.filter(|asked| Some(asked) != environment.as_ref()) {
            return Err(Failure::usage(
                format!("`{}` was not built with `--env {asked}`", folder.display()),
                "leave `--env` out: the folder says which environment it is for",
            ));
        }
        let bundle = |entry: &IndexEntry| {
            read(folder, &entry.path, |json| match BundleJson::parse(json) {
                Ok(bundle) if bundle.digest == entry.digest => Ok(bundle),
                Ok(_) => Err(format!("it is not the bundle that `{INDEX}` lists")),
                Err(error) => Err(error.to_string()),
            })
        };
        let build = Build::new(index, &now.published(environment.as_deref()), bundle)?;
        Ok(Self {
            label: "an earlier build".to_owned(),
            environment,
            state: State::Build(build),
        })
    }
}

impl State {
    fn of(files: &Files, now: &Project) -> Self {
        let project = Project::compile(files, now.again(Agents::All));
        let is_empty = project
            .diagnostics
            .iter()
            .any(|found| found.code == Code::NothingToBuild);
        if is_empty {
            Self::Nothing
        } else {
            Self::Project(project)
        }
    }
}

/// From the current folder or from the project's. The folder above `bundles` will do too.
fn bundles_folder(typed: &str, root: &Path) -> Option<PathBuf> {
    let starts = [PathBuf::from(typed), root.join(typed)].into_iter();
    let mut candidates = starts.flat_map(|folder| [folder.clone(), folder.join("bundles")]);
    candidates.find(|folder| folder.join(INDEX).is_file())
}

fn read<T, E: Display>(
    folder: &Path,
    path: &str,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<T, Failure> {
    let file = folder.join(path);
    let failed = |why: &dyn Display| {
        let hint = "name a whole `bundles` folder, as `katalog build` wrote it";
        Failure::usage(format!("cannot read `{}`: {why}", file.display()), hint)
    };
    if !Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
    {
        return Err(failed(&"it is outside the folder"));
    }
    let json = fs::read_to_string(&file).map_err(|error| failed(&error))?;
    parse(&json).map_err(|error| failed(&error))
}
