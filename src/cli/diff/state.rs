//! Reads one side of a comparison: a git revision, the output of a build, or an environment.

use std::fmt::Display;
use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::bundle::{Bundle, BundleJson, Index, IndexEntry};
use crate::cli::Failure;
use crate::cli::revision::{Revision, UNSHALLOW};
use crate::diagnostic::Code;
use crate::files::{Files, git};
use crate::project::{Agents, Options, Project};
use crate::release::{Shipped, Stored};
use crate::review::{Build, Side};

const INDEX: &str = "index.json";
pub(super) const HEAD: &str = "HEAD";

pub(in crate::cli) struct State {
    pub label: String,
    pub environment: Option<String>,
    /// It was named as an environment, which is then compared with what the sources give for it.
    pub is_environment: bool,
    pub content: Content,
}

pub(in crate::cli) enum Content {
    Nothing,
    Project(Project),
    Build(Build),
}

impl State {
    /// With the project as it is `now`, its counts are reused, and only the bundles that differ from its own are read.
    pub fn read(
        typed: &str,
        root: &Path,
        environment: Option<&str>,
        now: Option<&Project>,
    ) -> Result<Self, Failure> {
        let options = |environment: Option<&str>| Options {
            environment: environment.map(str::to_owned),
            ..now.map(|now| now.again(Agents::All)).unwrap_or_default()
        };
        let state = |label, content| Self {
            label,
            environment: environment.map(str::to_owned),
            is_environment: false,
            content,
        };
        if let Some(folder) = bundles_folder(typed, root) {
            return Self::of_build(&folder, environment, now);
        }
        let files = Files::on_disk(root);
        let is_environment = |project: &Project| {
            project
                .catalog
                .environments()
                .iter()
                .any(|name| *name == typed)
        };
        let names_environment = typed != HEAD
            && now.map_or_else(
                || is_environment(&Project::compile(&files, Options::of(Agents::None))),
                is_environment,
            );
        if names_environment {
            let project = Project::compile(&files, options(Some(typed)));
            crate::cli::console::errors(
                project
                    .diagnostics
                    .iter()
                    .filter(|it| it.code == Code::InvalidRelease)
                    .cloned()
                    .collect::<Vec<_>>()
                    .as_slice(),
            )?;
            let build = Build::of(&project.shipped(), &project.catalog.settings.formats);
            return Ok(Self {
                label: typed.to_owned(),
                environment: Some(typed.to_owned()),
                is_environment: true,
                content: Content::Build(build),
            });
        }
        let repository = git::Repository::open(root).map_err(|error| {
            let hint = format!(
                "without git, name the `bundles` folder of an earlier build, which holds `{INDEX}`"
            );
            Failure::usage(format!("cannot compare with `{typed}`; {error}"), hint)
        })?;
        let texts = now
            .into_iter()
            .flat_map(|it| it.catalog.documents_and_skills())
            .flat_map(|it| it.texts());
        let repository = repository
            .knowing(texts.map(|text| text.source.clone()).collect())
            .into();
        match Revision::try_find(&repository, typed)? {
            Some(Revision { label, files }) => {
                let project = Project::compile(&files, options(environment));
                let is_empty = project
                    .diagnostics
                    .iter()
                    .any(|found| found.code == Code::NothingToBuild);
                Ok(state(
                    label,
                    if is_empty {
                        Content::Nothing
                    } else {
                        Content::Project(project)
                    },
                ))
            }
            None if typed == HEAD => Ok(state("an empty repository".to_owned(), Content::Nothing)),
            None => {
                let hint = match typed.contains("..") && !typed.starts_with("..") {
                    is_range if is_range => "name one revision, or two with a space between them",
                    _ if repository.is_shallow() => UNSHALLOW,
                    _ => "fetch the revision first, if it is another clone's",
                };
                Err(Failure::usage(
                    format!(
                        "`{typed}` is neither a git revision nor a `bundles` folder with an `{INDEX}`, nor an environment"
                    ),
                    hint,
                ))
            }
        }
    }

    pub fn side(&self) -> Side<'_> {
        match &self.content {
            Content::Nothing => Side::Nothing,
            Content::Project(project) => Side::Project(project.snapshot()),
            Content::Build(build) => Side::Build(build),
        }
    }

    /// The same side as finished bundles, to be compared with others of that kind.
    pub fn into_build(self) -> Build {
        match self.content {
            Content::Nothing => Build::of(&[], &[]),
            Content::Project(project) => {
                Build::of(&project.shipped(), &project.catalog.settings.formats)
            }
            Content::Build(build) => build,
        }
    }

    /// The digests of all its bundles, in whatever environment.
    pub fn digests(&self) -> Vec<String> {
        match &self.content {
            Content::Nothing => Vec::new(),
            Content::Project(project) => {
                let overridden = project.overridden();
                let all = project
                    .bundles
                    .iter()
                    .chain(overridden.iter().flat_map(|(_, bundles)| bundles));
                all.filter(|it| it.agent.is_published())
                    .map(Bundle::digest)
                    .map(str::to_owned)
                    .collect()
            }
            Content::Build(build) => build
                .shipped()
                .map(Shipped::digest)
                .map(str::to_owned)
                .collect(),
        }
    }

    fn of_build(
        folder: &Path,
        asked: Option<&str>,
        now: Option<&Project>,
    ) -> Result<Self, Failure> {
        let index: Index = read(folder, INDEX, |json| {
            serde_json::from_str(json.trim_start_matches('\u{feff}'))
        })?;
        let environment = index.environment.clone();
        if let Some(asked) = asked.filter(|asked| Some(*asked) != environment.as_deref()) {
            return Err(Failure::usage(
                format!("`{}` was not built with `--env {asked}`", folder.display()),
                "leave `--env` out: the folder says which environment it is for",
            ));
        }
        let bundle = |entry: &IndexEntry| {
            let json = read(folder, &entry.path, |json| match BundleJson::parse(json) {
                Ok(bundle) if bundle.digest == entry.digest => Ok(bundle),
                Ok(_) => Err(format!("it is not the bundle that `{INDEX}` lists")),
                Err(error) => Err(error.to_string()),
            })?;
            let folder = entry.path.rsplit_once('/').unwrap_or_default().0.to_owned();
            Ok::<_, Failure>(Stored {
                folder,
                json,
                files: Default::default(),
                restricted: Default::default(),
            })
        };
        let others = now
            .filter(|now| now.environment == environment)
            .map(Project::shipped)
            .unwrap_or_default();
        let content = Content::Build(Build::new(index, &others, bundle)?);
        Ok(Self {
            label: "an earlier build".to_owned(),
            environment,
            is_environment: false,
            content,
        })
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
