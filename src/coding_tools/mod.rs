//! Reads the files of coding tools into the catalogue, by each tool's own rules.
//!
//! Each tool has one [`Description`]. Its files are another program's property, so most of what is
//! wrong with one is a warning, and the rest still builds.

mod agents;
mod careti;
mod claude_code;
mod codex;
mod copilot;
mod cursor;
mod file;
mod follow;
pub mod front_matter;
mod gemini_cli;
mod globs;
pub mod imports;
mod loader;
mod merge;
mod repository;
pub mod skill_rules;
mod skills;

use std::collections::BTreeSet;

use loader::Loader;
pub use merge::add_agents;
use repository::Repository;
use strum::VariantArray;

use crate::catalog::{Access, Agent, Catalog, CodingTool, Settings};
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::files::{Files, git};
use crate::name::ProjectPath;

pub const SKILL_FILE: &str = "SKILL.md";

/// Where one tool keeps its files, and how it loads them. Paths of folders end in `/`.
struct Description {
    /// The files that speak for the folder that they are in. The usual one comes first.
    guides: &'static [&'static str],
    /// The folders at the top of a repository in which it keeps files.
    folders: &'static [&'static str],
    /// Whether the repository has files that are meant for this tool above all.
    is_present: fn(&Repository<'_>) -> bool,
    load: fn(&mut Loader<'_>),
    /// Of two skills with one name, that in the earlier folder wins.
    skills: &'static [&'static str],
    agents: Option<agents::Rules>,
    /// The Markdown in these folders is for people only.
    docs: &'static [&'static str],
}

fn description(tool: CodingTool) -> Description {
    match tool {
        CodingTool::Codex => codex::DESCRIPTION,
        CodingTool::ClaudeCode => claude_code::DESCRIPTION,
        CodingTool::Copilot => copilot::DESCRIPTION,
        CodingTool::Cursor => cursor::DESCRIPTION,
        CodingTool::GeminiCli => gemini_cli::DESCRIPTION,
        CodingTool::Careti => careti::DESCRIPTION,
    }
}

/// Whether `path` is, or lies in, a file or folder that some tool reads.
pub fn is_input(path: &ProjectPath) -> bool {
    CodingTool::VARIANTS
        .iter()
        .map(|tool| description(*tool))
        .any(|tool| {
            tool.guides.contains(&path.file_name())
                || tool
                    .folders
                    .iter()
                    .any(|top| top.eq_ignore_ascii_case(path.top()))
        })
}

/// What has to wait until the project's own agents are read.
#[derive(Default)]
pub struct Pending {
    /// These go to [`add_agents`].
    pub agents: Vec<Agent>,
    /// A tool's file may show these images: all that are not ignored.
    pub images: BTreeSet<ProjectPath>,
}

/// Gives who may see the folder that a file is in.
type FolderAccess<'a> = &'a (dyn Fn(&ProjectPath) -> Access + Sync);

/// Adds the tools' files, skills and pages to `catalog`, which must have no agents yet.
pub fn read(
    files: &Files,
    is_project: bool,
    folder_access: FolderAccess<'_>,
    catalog: &mut Catalog,
    diagnostics: &mut Vec<Diagnostic>,
) -> Pending {
    let sources = &catalog.settings.sources;
    let walk = || Repository::walk(files, is_project, catalog, folder_access);
    if is_project && sources.is_empty() {
        diagnostics.extend(
            catalog
                .files
                .is_empty()
                .then(|| switched_off(&present(&walk())))
                .flatten(),
        );
        return Pending::default();
    }
    let repository = walk();
    let tools = if is_project {
        sources.iter().copied().collect()
    } else {
        present(&repository)
    };
    diagnostics.extend((!is_project).then(|| further_up(files, &tools)).flatten());
    let mut skills = skills::SkillCache::default();
    let mut all = merge::ToolFiles::default();
    for tool in tools {
        let description = description(tool);
        let mut loader = Loader::new(tool, &repository, diagnostics);
        (description.load)(&mut loader);
        let loads = loader.loads;
        let skills = skills.of(description.skills, &repository, diagnostics);
        if let Some(rules) = description.agents {
            all.agents
                .extend(agents::read(tool, rules, &skills, &repository, diagnostics));
        }
        for folder in description.docs {
            let pages = repository.open_all(repository.under(folder, ".md"));
            all.docs.extend(pages.map(|(_, file)| file));
        }
        all.tools.push(merge::ToolAgent {
            tool,
            loads,
            skills,
        });
    }
    let images = repository.images().collect();
    // Where nothing is left of a tool, its last bundle would go without a word.
    let is_lost = all
        .tools
        .iter()
        .any(|tool| tool.loads.is_empty() && tool.skills.is_empty());
    diagnostics.extend(repository.into_diagnostics().map(|found| match found.code {
        Code::Limit | Code::NotUtf8 if is_lost => found.with_level(Level::Error),
        _ => found,
    }));
    Pending {
        agents: all.merge_into(catalog),
        images,
    }
}

fn present(repository: &Repository<'_>) -> BTreeSet<CodingTool> {
    let tools = CodingTool::VARIANTS.iter().copied();
    tools
        .filter(|&tool| (description(tool).is_present)(repository))
        .collect()
}

/// A tool that is started in a subfolder loads the files above it too.
fn further_up(files: &Files, tools: &BTreeSet<CodingTool>) -> Option<Diagnostic> {
    let root = files.root()?;
    let top = git::top(root)?;
    let above = root
        .ancestors()
        .skip(1)
        .take_while(|folder| folder.starts_with(top));
    let mut guides = tools.iter().map(|tool| description(*tool).guides[0]);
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
