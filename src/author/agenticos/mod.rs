//! Turns what AgenticOS exports into a katalog project.

mod agent;
mod context;
mod export;
mod saved_api;

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use export::Export;

use super::init::sources_setting;
use crate::catalog::{Catalog, FileIndex, Settings};
use crate::diagnostic::{Code, Diagnostic};
use crate::error::Error;
use crate::files::{Change, Files};
use crate::project::Project;
use crate::text::source::Source;
use crate::yaml::Reader;
use crate::{files, load, name};

#[derive(Debug, Default)]
pub struct Imported {
    pub files: usize,
    pub agents: usize,
    /// Of the files on disk, those that were not there yet.
    pub written: usize,
    /// What could not be carried over as it was.
    pub losses: Vec<Diagnostic>,
}

/// A file of the project that is to be written.
struct Planned {
    path: String,
    text: String,
}

/// Imports `inputs`, which are files or folders of them. `owner` stands in for all owners. No file
/// is overwritten.
pub fn import(
    project: &Project,
    inputs: &[PathBuf],
    owner: Option<&str>,
) -> Result<(Change, Imported), Error> {
    let mut diagnostics = Vec::new();
    let (exports, saved) = read(inputs, &mut diagnostics)?;
    Error::unless_clean(&diagnostics)?;
    let mut files = context::convert(&saved, owner, &mut diagnostics);
    if files.is_empty() && exports.is_empty() {
        return Err(Error::refused(
            "there is no agent here, and no context file with its text",
            "name the exported YAML, and the saved answers of `GET /api/v1/context/{id}`",
        ));
    }
    let mut ids = HashSet::new();
    let manifests: Vec<_> = (exports.iter())
        .map(|(source, export)| {
            let reader = Reader {
                source,
                diagnostics: &mut diagnostics,
            };
            agent::convert(export, owner, &mut files, &mut ids, reader)
        })
        .collect();

    let (target, existing) = (&project.files, &project.catalog);
    let mut plan: Vec<_> = files.iter().flat_map(context::File::planned).collect();
    plan.extend(manifests);
    refuse_rivals(&plan, existing, target)?;
    plan.push(Planned {
        path: Settings::FILE.to_owned(),
        text: format!(
            "# Every setting has a default.\n{}",
            sources_setting(existing)
        ),
    });
    plan.retain(|planned| !target.has(&planned.path.as_str().into()));
    let written = plan.len();
    let change = Change::of(
        target,
        plan.into_iter().map(|it| (it.path.into(), Some(it.text))),
    )?;
    let read_back = FileIndex::new(&load::load(&target.with(&change)).0.files);
    for file in files
        .iter()
        .filter(|file| read_back.find(&file.name).is_none())
    {
        let message = format!("`{}` is written, but an ignore file hides it", file.name);
        diagnostics.push(loss(
            message,
            "rename it, or mend `.gitignore` or `.katalogignore`",
        ));
    }
    Ok((
        change,
        Imported {
            files: files.len(),
            agents: exports.len(),
            written,
            losses: diagnostics,
        },
    ))
}

fn read(
    inputs: &[PathBuf],
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<(Vec<(Source, Export)>, saved_api::Saved), Error> {
    let mut exports = Vec::new();
    let mut saved = saved_api::Saved::default();
    for path in list(inputs)? {
        let shown = path.to_string_lossy();
        let bytes = fs::read(&path).map_err(|error| unreadable(&path, &error))?;
        let Ok(source) =
            files::decode(&(*shown).into(), &bytes).map_err(|unread| diagnostics.push(unread))
        else {
            continue;
        };
        if source.text.trim_start().starts_with(['{', '[']) {
            saved.read(&source, diagnostics);
        } else if let Some(export) = Export::read(&source, diagnostics) {
            exports.push((source, export));
        }
    }
    Ok((exports, saved))
}

/// Each file once. Of a folder, its YAML and JSON files at any depth, by name.
fn list(inputs: &[PathBuf]) -> Result<Vec<PathBuf>, Error> {
    let mut paths = Vec::new();
    let mut seen = HashSet::new();
    for input in inputs {
        fs::metadata(input).map_err(|error| unreadable(input, &error))?;
        let entries = ignore::WalkBuilder::new(input)
            .standard_filters(false)
            .hidden(true)
            .sort_by_file_name(Ord::cmp)
            .build();
        for entry in entries {
            let entry = entry.map_err(|error| unreadable(input, &error))?;
            let extension = entry
                .path()
                .extension()
                .unwrap_or_default()
                .to_ascii_lowercase();
            let is_export = ["yaml", "yml", "json", "jsonl"]
                .iter()
                .any(|known| extension == *known);
            let is_wanted = entry.path().is_file() && (is_export || entry.depth() == 0);
            if is_wanted && seen.insert(dunce::canonicalize(entry.path()).ok()) {
                paths.push(entry.into_path());
            }
        }
    }
    Ok(paths)
}

fn unreadable(path: &Path, error: &dyn std::error::Error) -> Error {
    let message = format!("cannot read `{}`: {error}", path.display());
    Error::refused(
        message,
        "name the exported files, or the folder that holds them",
    )
}

/// A file that holds just what would be written is no rival, so an import can be run again.
fn refuse_rivals(plan: &[Planned], existing: &Catalog, target: &Files) -> Result<(), Error> {
    let key = |path: &str| name::slug(path.rsplit_once('.').map_or(path, |(stem, _)| stem));
    let files = existing.files.iter().map(|file| &**file.original.path());
    let paths = files.chain(existing.agents.iter().map(|agent| &*agent.path));
    let by_key: HashMap<_, _> = paths.map(|path| (key(path), path)).collect();
    let rivals = plan.iter().filter_map(|Planned { path, text }| {
        if target.has(&path.into()) {
            target
                .content(&path.into())
                .map_or(true, |it| it.bytes != text.as_bytes())
                .then_some(&**path)
        } else {
            by_key.get(&key(path)).copied()
        }
    });
    match rivals.collect::<Vec<_>>() {
        rivals if rivals.is_empty() => Ok(()),
        rivals => Err(Error::refused(
            format!(
                "nothing was imported, as this is in the way: `{}`",
                rivals.join("`, `")
            ),
            "move it away, or import into an empty folder with `-C DIR`",
        )),
    }
}

fn loss(message: impl AsRef<str>, hint: &str) -> Diagnostic {
    Diagnostic::new(Code::IgnoredSetting, message).hint(hint)
}
