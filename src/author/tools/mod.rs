//! Turns the coding tools' files into sources, a manifest and an export of it.
//!
//! Each tool goes on getting what it gets now. A file for which that cannot be made sure stays where
//! it is.

mod losses;
mod relocation;
mod skills;
mod source;
mod subagents;
mod survey;
mod texts;
mod wiring;

use std::collections::{BTreeMap, HashMap};

use relocation::{Moves, relinked};
pub use source::{Listing, Remarks};
use source::{NEVER_LOADED, NewContent, NewFile, Source, markdown};
use survey::Survey;

use super::init;
use crate::catalog::layout::InputFolder;
use crate::catalog::{AgentOrigin, Catalog, Settings};
use crate::coding_tools::exported::{self, Record};
use crate::diagnostic::{self, Code, Diagnostic, Location};
use crate::error::Error;
use crate::export::{self, Plan};
use crate::files::{self, Change, Content, Files, StoredJson};
use crate::name::{self, ProjectPath};
use crate::order::IntoMap;
use crate::project::{Agents, Options, Project};
use crate::{coding_tools, load};

/// These are the tools' own, though katalog could not say what they add to a prompt.
const NOT_TEXTS: [(&str, &str); 2] = [
    (
        ".github/prompts/",
        "only Copilot's editors read prompt files, and a skill has none of their settings",
    ),
    (
        ".github/chatmodes/",
        "only Copilot's editors read chat modes",
    ),
];
const SETTINGS: [&str; 8] = [
    ".claude/settings.json",
    ".codex/config.toml",
    ".cursor/hooks.json",
    ".cursor/mcp.json",
    ".gemini/settings.json",
    ".github/hooks/",
    ".mcp.json",
    ".vscode/mcp.json",
];

pub struct Imported {
    /// How many sources there are of each kind.
    pub sources: BTreeMap<Listing, usize>,
    /// So many files were copies of another.
    pub merged: usize,
    /// So many sources are for some of the tools only.
    pub kept_apart: usize,
    pub remarks: Remarks,
    /// The warnings of the export.
    pub findings: Vec<Diagnostic>,
    /// The tools as they read the repository before and after. There is no after if nothing moves.
    pub before: Project,
    pub after: Option<Project>,
}

/// Why an attempt has failed.
enum Setback {
    /// The sources at these places have to stay where they are, each for its reason.
    Sources(BTreeMap<usize, String>),
    Fatal(Error),
}

impl<E: Into<Error>> From<E> for Setback {
    fn from(error: E) -> Self {
        Self::Fatal(error.into())
    }
}

pub fn import(project: &Project) -> Result<(Change, Imported), Error> {
    Error::unless_clean(&load::unfinished_change(&project.files))?;
    let shared = coding_tools::shared_files(&project.files);
    let tools = coding_tools::tools_in(&project.files, shared.clone(), &project.catalog);
    if tools.is_empty() {
        let hint = "run this at the top of a repository that has an `AGENTS.md`, a `CLAUDE.md` or rules; what git ignores is not read";
        return Err(Error::refused(
            "this folder holds no file of a coding tool",
            hint,
        ));
    }
    let mut start = Change::default();
    if project.files.file(Settings::FILE).is_none() {
        start.write(
            &project.files,
            &Settings::FILE.into(),
            init::settings_of_repository(project, &tools),
        )?;
    }
    let files = project.files.with(&start);
    let (before, record) = (Project::of_tools(&files, &tools), Record::read(&files)?);
    let survey = Survey {
        files: &files,
        catalog: &before.catalog,
        found: &before.diagnostics,
        tools: &tools,
        shared: &shared,
        record: &record,
    };
    let (mut names, mut remarks) = (survey.names(), Remarks::default());
    let id = match &before.catalog.settings.export {
        Some(export) => export.agent.value.clone(),
        None => name::numbered("coding", |it| names.claim(InputFolder::Agents, it)),
    };
    let (mut sources, manual_rules) = texts::sources(&survey, &mut names, &mut remarks);
    sources.extend(skills::sources(&survey, &mut names, &mut remarks));
    sources.extend(skills::of_commands(
        &survey,
        manual_rules,
        &mut names,
        &mut remarks,
    ));
    sources.extend(subagents::sources(&survey, &mut names, &mut remarks));
    leave_the_rest(&survey, &sources, &mut remarks);

    let (mut change, mut after, mut findings) = (Change::default(), None, Vec::new());
    while !sources.is_empty() && after.is_none() {
        match attempt(&survey, &id, &sources) {
            Ok((moved, read, found)) => {
                (change, after, findings) = (start.clone().then(moved), Some(read), found)
            }
            Err(Setback::Fatal(error)) => return Err(error),
            Err(Setback::Sources(stuck)) => {
                for (at, why) in stuck.into_iter().rev() {
                    sources
                        .remove(at)
                        .mains()
                        .for_each(|path| remarks.leave(path, &why));
                }
            }
        }
    }
    let mut counts = BTreeMap::new();
    sources
        .iter()
        .for_each(|it| *counts.entry(it.listing).or_default() += it.names.len());
    let merged = sources.iter().map(|it| it.copies - 1).sum();
    let kept_apart = sources
        .iter()
        .filter(|it| it.tools != tools && !it.names.is_empty())
        .count();
    Ok((
        change,
        Imported {
            sources: counts,
            merged,
            kept_apart,
            remarks,
            findings,
            before,
            after,
        },
    ))
}

/// Lists the tools' other files.
fn leave_the_rest(survey: &Survey<'_>, sources: &[Source], remarks: &mut Remarks) {
    let settings = SETTINGS.map(|path| {
        (
            path,
            "hooks, permissions and MCP settings stay the tool's own",
        )
    });
    for (start, why) in settings.into_iter().chain(NOT_TEXTS) {
        for file in files::under(survey.shared, start) {
            remarks.left.insert(file.path.clone(), why.to_owned());
        }
    }
    for it in survey.found.iter().filter(|it| {
        matches!(
            it.code,
            Code::NeverLoaded | Code::NotUtf8 | Code::Limit | Code::UnsafeLink
        )
    }) {
        let is_moved =
            |path: &&ProjectPath| sources.iter().any(|source| source.originals.contains(path));
        if let Some(path) = it
            .path()
            .filter(|path| coding_tools::is_input(path) && !is_moved(path))
        {
            let why = remarks.left.entry(path.clone()).or_default();
            if why.is_empty() || why == NEVER_LOADED {
                why.clone_from(&it.message);
            }
        }
    }
}

/// Moves `sources`, exports them, and reads the result as the tools would.
fn attempt(
    survey: &Survey<'_>,
    id: &str,
    sources: &[Source],
) -> Result<(Change, Project, Vec<Diagnostic>), Setback> {
    let moved = moved(survey, sources)?.then(wiring::change(survey, id, sources)?);
    let files = survey.files.with(&moved);
    let project = Project::compile(&files, Options::for_errors(Agents::None));
    let plan = Plan::new(&project.catalog, &files);
    let mut found = [
        plan.findings_among(&project.diagnostics, &project.catalog),
        plan.diagnostics.clone(),
    ]
    .concat();
    let exported = export::change(&plan, &files).unwrap_or_else(|refusals| {
        found.extend(refusals);
        Change::default()
    });
    let owners = HashMap::<_, _>::from_iter(
        sources
            .iter()
            .enumerate()
            .flat_map(|(at, it)| it.files.iter().map(move |file| (&file.path, at))),
    );
    let errors = diagnostic::errors(&found);
    let stuck = errors
        .iter()
        .filter_map(|it| {
            let owner = it.path().and_then(|path| {
                owners
                    .get(path)
                    .or_else(|| owners.get(plan.source_of(path)?))
            })?;
            Some((
                *owner,
                format!(
                    "as a source it would have the error `{}`: {}",
                    it.code, it.message
                ),
            ))
        })
        .into_map();
    if !stuck.is_empty() {
        return Err(Setback::Sources(stuck));
    }
    Error::unless_clean(&errors)?;
    let after = Project::of_tools(&files.with(&exported), survey.tools);
    let mut stuck = BTreeMap::new();
    for (path, tool) in losses::lost(survey.catalog, &after.catalog) {
        let why = format!("{} would no longer get all of `{path}`", tool.name());
        let place = |has: fn(&Source) -> &Vec<ProjectPath>| {
            sources.iter().position(|it| has(it).contains(&path))
        };
        let Some(at) = place(|it| &it.originals).or_else(|| place(|it| &it.imports)) else {
            return Err(Error::refused(
                format!("nothing was imported, as {why}"),
                "move its text into a guide beside it, and import again",
            )
            .into());
        };
        stuck.insert(at, why);
    }
    if !stuck.is_empty() {
        return Err(Setback::Sources(stuck));
    }
    found.extend(bystanders(&project.catalog, id, &owners));
    Ok((moved.then(exported), after, found))
}

/// Writes the sources, and takes their originals away.
fn moved(survey: &Survey<'_>, sources: &[Source]) -> Result<Change, Diagnostic> {
    let (files, mut change) = (survey.files, Change::default());
    let new = || sources.iter().flat_map(|it| &it.files);
    let moves = Moves::from_iter(new().rev().flat_map(|file| {
        file.from
            .iter()
            .map(|from| (from.clone(), file.path.clone()))
    }));
    for path in sources.iter().flat_map(|it| &it.originals) {
        // A block that this project has exported is no part of what moves.
        let text = files
            .file(path)
            .filter(|_| survey.record.blocks.contains_key(&**path))
            .map(|it| files.source(&it))
            .transpose()?;
        match text
            .as_ref()
            .and_then(|it| Some(&it.text[exported::block(&it.text).ok()??]))
        {
            Some(block) => change.write(files, path, block.to_owned())?,
            None => change.remove(files, path)?,
        }
    }
    for file in new() {
        if files.has(&file.path) {
            let taken = Diagnostic::new(
                Code::NameClash,
                "the import would write a source here, in place of this file",
            );
            return Err(taken
                .at(Location::file(&file.path))
                .hint("rename or delete it"));
        }
        change.write(files, &file.path, content(files, file, &moves)?)?;
    }
    Ok(change)
}

fn content(
    files: &Files,
    NewFile {
        path,
        from,
        content,
    }: &NewFile,
    moves: &Moves,
) -> Result<Content, Diagnostic> {
    let original = || {
        files
            .content_if_any(&from[0])?
            .ok_or_else(|| files::changed_meanwhile(&from[0]))
    };
    Ok(match content {
        NewContent::Text(text) => text.clone().into(),
        NewContent::Markdown { settings, body } => {
            markdown(settings, &relinked(files, body, &from[0], path, moves)).into()
        }
        NewContent::Copy => original()?,
        NewContent::Links => {
            let original = original()?;
            let text = relinked(
                files,
                &String::from_utf8_lossy(&original.bytes),
                &from[0],
                path,
                moves,
            );
            Content {
                bytes: text.into_bytes(),
                ..original
            }
        }
    })
}

/// Warns of each other agent that a pattern gives one of the new files.
fn bystanders(catalog: &Catalog, id: &str, new: &HashMap<&ProjectPath, usize>) -> Vec<Diagnostic> {
    let others = catalog.agents.iter().filter(|it| {
        it.origin == AgentOrigin::Manifest && it.id != id && !new.contains_key(&it.path)
    });
    let warnings = others.filter_map(|agent| {
        let binding = agent
            .delivered()
            .find(|it| new.contains_key(catalog.file(it.file).original.path()))?;
        let message = format!(
            "this pattern now gives `{}` the imported `{}` too",
            agent.id,
            catalog.file(binding.file).name
        );
        let caught =
            Diagnostic::new(Code::IgnoredSetting, message).hint("narrow it, unless that is meant");
        Some(caught.at(catalog.in_manifest(&agent.path, &binding.span)))
    });
    warnings.collect()
}
