//! Reads what a user names as one side of a comparison: a git revision, a build, or an environment.

use std::fmt::Display;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::revision::{Revision, UNSHALLOW};
use super::{Agents, Options, Project};
use crate::bundle::{BundleJson, Index, IndexEntry, Team};
use crate::diagnostic::Code;
use crate::error::Error;
use crate::files::git;
use crate::review::{Build, Side};

pub const HEAD: &str = "HEAD";
/// A name that starts like this is an environment, even if a branch has the same name.
const ENVIRONMENT: &str = "env:";

pub struct State {
    pub label: String,
    /// The one environment that it is about.
    pub environment: Option<String>,
    pub content: Content,
}

pub enum Content {
    Nothing,
    Revision(Project),
    /// What its environment ships in today's project.
    Environment,
    Build(Build),
}

/// What finding a state needs.
#[derive(Clone, Copy)]
pub struct Finder<'a> {
    /// The project on disk, with all its agents.
    pub now: &'a Project,
    /// The environment that the user asked for.
    pub environment: Option<&'a str>,
    /// The state will be compared with `now`, so the bundles that this has too need not be read.
    pub is_against_now: bool,
}

impl Finder<'_> {
    pub fn find(self, raw: &str) -> Result<State, Error> {
        let root = self.now.files.root().unwrap_or(Path::new("."));
        if let Some(folder) = bundles_folder(raw, root) {
            return self.build(&folder);
        }
        if let Some(name) = raw.strip_prefix(ENVIRONMENT) {
            return self.environment(name);
        }
        let is_environment = raw != HEAD
            && self
                .now
                .catalog
                .environments()
                .iter()
                .any(|name| *name == raw);
        let repository = match git::Repository::open(root) {
            Ok(repository) => repository,
            Err(_) if is_environment => return self.environment(raw),
            Err(error) => {
                let hint = format!(
                    "without git, name the `bundles` folder of an earlier build, which holds `{}`",
                    Index::FILE
                );
                return Err(Error::refused(
                    format!("cannot compare with `{raw}`; {error}"),
                    hint,
                ));
            }
        };
        let texts = self
            .now
            .catalog
            .documents_and_skills()
            .flat_map(|it| it.texts());
        let repository = repository
            .with_texts_at_hand(texts.map(|text| text.source.clone()).collect())
            .into();
        let state = |label, content| State {
            label,
            environment: self.environment.map(str::to_owned),
            content,
        };
        match Revision::try_find(&repository, raw)? {
            Some(_) if is_environment => Err(Error::refused(
                format!("`{raw}` is both an environment and a git revision"),
                format!(
                    "write `{ENVIRONMENT}{raw}` for the environment, or `{raw}~0` for the revision"
                ),
            )),
            None if is_environment => self.environment(raw),
            Some(Revision { label, files }) => {
                let project = Project::compile(
                    &files,
                    Options {
                        usage: Some(self.now.catalog.settings.usage.clone()),
                        ..Options::for_errors(Agents::All).with_counts_of(self.now)
                    },
                );
                let is_empty = project
                    .diagnostics
                    .iter()
                    .any(|found| found.code == Code::NothingToBuild);
                Ok(state(
                    label,
                    if is_empty {
                        Content::Nothing
                    } else {
                        Content::Revision(project)
                    },
                ))
            }
            None if raw == HEAD => Ok(state("an empty repository".to_owned(), Content::Nothing)),
            None => {
                let hint = match () {
                    () if raw.contains("..") && !raw.starts_with("..") => {
                        "name one revision, or two with a space between them"
                    }
                    () if repository.is_shallow() => UNSHALLOW,
                    () => "fetch the revision first, if it is another clone's",
                };
                let message = format!(
                    "`{raw}` is neither a git revision nor a `bundles` folder with an `{}`, nor an environment",
                    Index::FILE
                );
                Err(Error::refused(message, hint))
            }
        }
    }

    fn environment(self, name: &str) -> Result<State, Error> {
        self.now.require_environment(Some(name))?;
        Error::unless_clean(
            self.now
                .diagnostics
                .iter()
                .filter(|it| it.code == Code::InvalidRelease && it.holds_in(Some(name))),
        )?;
        Ok(State {
            label: name.to_owned(),
            environment: Some(name.to_owned()),
            content: Content::Environment,
        })
    }

    fn build(self, folder: &Path) -> Result<State, Error> {
        let index: Index = read(folder, Index::FILE, |json| {
            serde_json::from_str(json.trim_start_matches('\u{feff}'))
        })?;
        let environment = index.environment.clone();
        if let Some(asked) = self
            .environment
            .filter(|asked| Some(*asked) != environment.as_deref())
        {
            return Err(Error::refused(
                format!("`{}` was not built with `--env {asked}`", folder.display()),
                "leave `--env` out: the folder says which environment it is for",
            ));
        }
        let bundle = |entry: &IndexEntry| {
            read(folder, &entry.path, |json| match BundleJson::parse(json) {
                Ok(bundle) if bundle.digest == entry.digest => Ok(bundle),
                Ok(_) => Err(format!("it is not the bundle that `{}` lists", Index::FILE)),
                Err(error) => Err(error.to_string()),
            })
        };
        let live = self.now.environment(environment.as_deref()).live();
        let known = live
            .into_iter()
            .filter(|_| self.is_against_now)
            .map(|it| it.digest())
            .collect();
        Ok(State {
            label: "an earlier build".to_owned(),
            content: Content::Build(Build::new(index, &known, bundle)?),
            environment,
        })
    }
}

impl State {
    /// `now` is the project that it was found with.
    pub fn side<'a>(&'a self, now: &'a Project, environment: Option<&str>) -> Side<'a> {
        match &self.content {
            Content::Nothing => Side::Nothing,
            Content::Revision(project) => project.side(environment),
            Content::Environment => Side::Shipped(now.snapshot()),
            Content::Build(build) => Side::Build(build),
        }
    }

    /// Its bundles, as they can be asked. Those of a revision are its sources' unless `is_shipped`.
    pub fn team<'a>(
        &'a self,
        now: &'a Project,
        environment: Option<&str>,
        is_shipped: bool,
    ) -> Result<Team<'a>, Error> {
        match &self.content {
            Content::Environment => now.team(self.environment.as_deref(), true),
            Content::Revision(project) => project.team(environment, is_shipped),
            Content::Nothing | Content::Build(_) => Err(Error::refused(
                format!("{} cannot be asked", self.label),
                "name an environment or a git revision",
            )),
        }
    }

    pub fn project(&self) -> Option<&Project> {
        match &self.content {
            Content::Revision(project) => Some(project),
            _ => None,
        }
    }
}

/// From the current folder or from the project's. The folder above `bundles` will do too.
fn bundles_folder(raw: &str, root: &Path) -> Option<PathBuf> {
    let starts = [PathBuf::from(raw), root.join(raw)].into_iter();
    let mut candidates = starts.flat_map(|folder| [folder.clone(), folder.join("bundles")]);
    candidates.find(|folder| folder.join(Index::FILE).is_file())
}

fn read<T, E: Display>(
    folder: &Path,
    path: &str,
    parse: impl Fn(&str) -> Result<T, E>,
) -> Result<T, Error> {
    let file = folder.join(path);
    let failed = |why: &dyn Display| {
        let hint = "name a whole `bundles` folder, as `katalog build` wrote it";
        Error::refused(format!("cannot read `{}`: {why}", file.display()), hint)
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
