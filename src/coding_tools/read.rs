//! Has each tool that a repository uses load it.

use std::collections::{BTreeMap, BTreeSet};

use strum::VariantArray;

use super::description::Description;
use super::loader::{Loader, When};
use super::merge::{ToolAgent, ToolFiles};
use super::repository::{Repository, Restrictions, Surroundings, left_out};
use super::tools::{description, is_input};
use super::{agents, near_misses, repositories};
use crate::catalog::layout::is_personal;
use crate::catalog::{Access, Agent, Catalog, CodingTool, Settings, SkillFile};
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::files::{Files, InputFile, Walk, git};
use crate::name::ProjectPath;
use crate::order::IntoSet;

const EVERYTHING: Walk = Walk {
    is_wanted: |path| {
        let is_of_others = matches!(
            path.file_name(),
            ".git" | ".env" | ".venv" | "node_modules" | "__pycache__"
        );
        // Claude Code keeps whole copies of the repository there.
        !is_of_others && !path.ends_with(".claude/worktrees")
    },
    // A broken link elsewhere in the repository is none of our business.
    is_reported: |path| is_input(path) && !is_personal(path),
    // The other files are only listed, and not read.
    most: 5_000_000,
};

/// What has to wait until the project's own agents are read.
#[derive(Default)]
pub struct Pending {
    /// The agents for [`add_agents`](super::add_agents).
    pub agents: Vec<Agent>,
    /// A tool's file may show these images: all that are not ignored.
    pub images: BTreeSet<ProjectPath>,
    /// The folders of the repositories inside.
    pub repositories: Vec<String>,
}

/// Adds the tools' files, skills and pages to `catalog`, which must have no agents yet.
pub fn read(
    files: &Files,
    surroundings: Surroundings<'_>,
    catalog: &mut Catalog,
    diagnostics: &mut Vec<Diagnostic>,
) -> Pending {
    let (settings, is_project) = (catalog.settings.clone(), surroundings.is_project);
    let is_off = is_project && settings.sources.is_empty();
    if is_off && !(catalog.files.is_empty() && settings.export.is_none()) {
        return Pending::default();
    }
    let mut unlisted = Vec::new();
    let mut shared = files.walk_shared(&EVERYTHING, &mut unlisted);
    shared.found.retain(|file| !is_personal(&file.path));
    let repositories = repositories::divide(files, &shared, catalog, surroundings);
    if is_off {
        diagnostics.extend(switched_off(
            &repositories.iter().flat_map(present).into_set(),
        ));
        return Pending::default();
    }
    let (mut pending, mut read) = (Pending::default(), Vec::new());
    let mut unread: Vec<_> = unlisted.into_iter().map(left_out).collect();
    for repository in repositories {
        let (folder, mut found) = (repository.folder.clone(), Vec::new());
        let tools = if is_project {
            settings.sources.iter().copied().into_set()
        } else {
            present(&repository)
        };
        diagnostics.extend(
            (!is_project && folder.is_empty())
                .then(|| further_up(files, &tools))
                .flatten(),
        );
        let all = load(&repository, &tools, &mut found);
        let suspects = if is_project {
            &settings.sources
        } else {
            CodingTool::VARIANTS
        };
        found.extend(misnamed(&repository, suspects, &all));
        diagnostics.extend(found.into_iter().map(|it| it.within(&folder)));
        pending.images.extend(repository.images());
        unread.extend(repository.into_diagnostics().map(|it| it.within(&folder)));
        pending
            .repositories
            .extend((!folder.is_empty()).then_some(folder));
        read.push(all);
    }
    // Where nothing is left of a tool, its last bundle would go without a word.
    let is_lost = read
        .iter()
        .flat_map(|all| &all.tools)
        .any(|tool| tool.loads.is_empty() && tool.skills.is_empty());
    diagnostics.extend(unread.into_iter().map(|found| match found.code {
        Code::Limit | Code::NotUtf8 if is_lost => found.with_level(Level::Error),
        _ => found,
    }));
    diagnostics.extend(
        shared
            .ignored
            .iter()
            .filter(|path| !diagnostics.iter().any(|it| it.path() == Some(path)))
            .filter_map(ignored)
            .collect::<Vec<_>>(),
    );
    pending.agents = super::merge::merge(read, catalog);
    pending
}

/// The files that everyone who has the repository has, without those of repositories inside it.
pub fn shared_files(files: &Files) -> Vec<InputFile> {
    let mut shared = files.walk_shared(&EVERYTHING, &mut Vec::new());
    shared.found.retain(|file| {
        !shared
            .repositories
            .iter()
            .any(|inner| file.path.starts_with(inner))
    });
    shared.found
}

/// The tools that have files of their own among `found`.
pub fn tools_in(files: &Files, found: Vec<InputFile>, catalog: &Catalog) -> BTreeSet<CodingTool> {
    let surroundings = Surroundings {
        is_project: true,
        folder_access: &|_| Access::default(),
        restrictions: &|_| Restrictions::new(),
    };
    let repository = Repository::new(files, "", found, catalog, surroundings);
    let has_own = |tool: &CodingTool| {
        let Description {
            folders,
            subagents,
            commands,
            ..
        } = description(*tool);
        let mut own = subagents
            .iter()
            .chain(commands)
            .filter(|(home, _)| folders.iter().any(|top| home.starts_with(top)));
        own.any(|(home, ending)| repository.under(home, ending).next().is_some())
    };
    CodingTool::VARIANTS
        .iter()
        .copied()
        .filter(has_own)
        .chain(present(&repository))
        .into_set()
}

fn load(
    repository: &Repository<'_>,
    tools: &BTreeSet<CodingTool>,
    diagnostics: &mut Vec<Diagnostic>,
) -> ToolFiles {
    let mut all = ToolFiles {
        folder: repository.folder.clone(),
        ..ToolFiles::default()
    };
    for &tool in tools {
        let description = description(tool);
        let mut loader = Loader::new(tool, repository, diagnostics);
        (description.load)(&mut loader);
        loader.check_twins();
        loader.check_mentions();
        let found = all.skills.of(description.skills, &mut loader);
        let own = found.iter().filter(|it| it.file.handwritten.is_some());
        let mut skills: Vec<_> = own.map(|it| it.skill.clone()).collect();
        skills.dedup_by(|later, first| later.name == first.name);
        let mut exported = Vec::from_iter(found.iter().filter(|it| it.file.handwritten.is_none()));
        exported.dedup_by_key(|it| &it.skill.name);
        let texts = exported.iter().flat_map(|it| {
            it.skill
                .files
                .iter()
                .map(SkillFile::content)
                .chain([it.skill.original.body()])
        });
        loader
            .extras
            .exported_offers
            .extend(texts.map(str::to_owned));
        let (agents, skipped): (Vec<_>, Vec<_>) =
            agents::read(description.agents, &skills, &mut loader)
                .into_iter()
                .partition(|it| it.is_loaded);
        (description.list)(&mut loader, &found, &agents);
        for folder in description.docs {
            all.docs.extend(
                repository
                    .open_all(repository.under(folder, ".md"))
                    .map(|(_, file)| file),
            );
        }
        let first = found
            .iter()
            .map(|it| &it.file)
            .chain(agents.iter().map(|it| &it.file));
        let first = loader
            .loads
            .iter()
            .map(|it| &it.file)
            .chain(first)
            .next()
            .map(|it| it.path().clone());
        all.agents.extend(agents.into_iter().chain(skipped));
        all.tools.push(ToolAgent {
            tool,
            first,
            frame: description.frame,
            loads: loader.loads,
            extras: loader.extras,
            skills,
        });
    }
    all
}

fn present(repository: &Repository<'_>) -> BTreeSet<CodingTool> {
    let tools = CodingTool::VARIANTS.iter().copied();
    tools
        .filter(|tool| {
            repository.record.tools.contains(tool) || (description(*tool).is_present)(repository)
        })
        .into_set()
}

/// Each file is reported for the first of `tools` that skips it.
fn misnamed(repository: &Repository<'_>, tools: &[CodingTool], all: &ToolFiles) -> Vec<Diagnostic> {
    let mut found = BTreeMap::new();
    for &tool in tools {
        let loads = all
            .tools
            .iter()
            .filter(|it| it.tool == tool)
            .flat_map(|it| &it.loads);
        for (path, meant) in near_misses::find(&description(tool), repository) {
            if !loads.clone().any(|it| {
                it.file.path() == path && it.when != When::Never && meant.starts_with(path.folder())
            }) {
                let message = format!(
                    "{} never loads this file: it looks for `{meant}`",
                    tool.name()
                );
                let mut missed = Diagnostic::new(Code::NeverLoaded, message)
                    .at(Location::file(path))
                    .hint(
                        "rename it, or list it in `.katalogignore` if it is not meant for the tool",
                    );
                missed.details.tool = Some(tool.into_str());
                found.entry(path).or_insert(missed);
            }
        }
    }
    found.into_values().collect()
}

/// Some exporters keep what they write out of git. The tools load it all the same.
fn ignored(path: &ProjectPath) -> Option<Diagnostic> {
    let is_shared_name = matches!(
        &**path,
        "AGENTS.md"
            | "CLAUDE.md"
            | "GEMINI.md"
            | ".github/copilot-instructions.md"
            | ".claude"
            | ".cursor"
            | ".agents"
    );
    let unread = Diagnostic::new(
        Code::IgnoredFile,
        "git ignores this, so it is not read or counted",
    )
    .with_level(Level::Note);
    is_shared_name.then(|| {
        unread.at(Location::file(path)).hint(format!(
            "to have it read, add the line `!{path}` to `.katalogignore`"
        ))
    })
}

/// A tool that is started in a subfolder loads the files above it too.
fn further_up(files: &Files, tools: &BTreeSet<CodingTool>) -> Option<Diagnostic> {
    let root = files.root()?;
    let top = git::top(root)?;
    let above = root
        .ancestors()
        .skip(1)
        .take_while(|folder| folder.starts_with(top));
    let mut guides = tools.iter().flat_map(|tool| description(*tool).guides);
    let guide = guides.find(|name| above.clone().any(|folder| folder.join(name).is_file()))?;
    let message = format!("the `{guide}` further up in this repository is not counted here");
    let uncounted = Diagnostic::new(Code::IgnoredFile, message).with_level(Level::Note);
    Some(uncounted.hint("run katalog at the top of the repository"))
}

/// Someone who adds a `katalog.yaml` just to set a title would otherwise get an empty site.
fn switched_off(present: &BTreeSet<CodingTool>) -> Option<Diagnostic> {
    let ids: Vec<_> = present.iter().map(CodingTool::into_str).collect();
    let message =
        "a katalog project reads coding tools' files only where `sources` names the tools";
    let unread = Diagnostic::new(Code::IgnoredFile, message)
        .at(Location::file(Settings::FILE))
        .hint(format!("add `sources: [{}]`", ids.join(", ")));
    (!ids.is_empty()).then_some(unread)
}
