//! Reads the files of coding tools into the catalogue, by each tool's own rules.
//!
//! They are another tool's property, so a flaw in one is a warning, and the rest still builds.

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
pub mod globs;
pub mod imports;
mod loadout;
mod merge;
pub mod regions;
mod repository;
mod skills;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use loadout::Loadout;
pub(super) use merge::enlist;
use repository::Repository;

use crate::catalog::{Agent, Catalog, CodingTool, Settings};
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::git;
use crate::load::folders::Folders;

/// The folders at the top of a repository in which tools keep their files.
pub(super) const FOLDERS: [&str; 8] = [
    ".agents",
    ".claude",
    ".cursor",
    ".gemini",
    ".github",
    ".users",
    "caret-docs",
    "work-logs",
];

/// Where one tool keeps its files, and how it loads them. Paths of folders end in `/`.
struct Layout {
    /// Whether the repository has files that are meant for this tool above all.
    is_present: fn(&Repository<'_>) -> bool,
    load: fn(&mut Loadout<'_>),
    /// Of two skills with one name, that in the earlier folder wins.
    skills: &'static [&'static str],
    agents: &'static [&'static str],
    /// Pages for people only.
    docs: &'static [&'static str],
}

fn layout(tool: CodingTool) -> Layout {
    match tool {
        CodingTool::Codex => codex::LAYOUT,
        CodingTool::ClaudeCode => claude_code::LAYOUT,
        CodingTool::Copilot => copilot::LAYOUT,
        CodingTool::Cursor => cursor::LAYOUT,
        CodingTool::GeminiCli => gemini_cli::LAYOUT,
        CodingTool::Careti => careti::LAYOUT,
    }
}

/// What has to wait until the project's own agents are read.
#[derive(Default)]
pub(super) struct Pending {
    /// To be [`enlist`]ed.
    pub agents: Vec<Agent>,
    /// The paths of the images that a tool's file may show: all that are not ignored.
    pub images: BTreeSet<String>,
}

/// Adds the tools' files, skills and pages to `catalog`, which must have no agents yet.
pub(super) fn read(
    root: &Path,
    is_project: bool,
    catalog: &mut Catalog,
    folders: &Folders<'_>,
    watched: &mut BTreeSet<PathBuf>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Pending {
    let sources = &catalog.settings.sources;
    if is_project && sources.is_empty() {
        if catalog.files.is_empty() {
            let repository =
                Repository::walk(root, is_project, catalog, folders, &mut BTreeSet::new());
            diagnostics.extend(switched_off(&present(&repository)));
        }
        return Pending::default();
    }
    let repository = Repository::walk(root, is_project, catalog, folders, watched);
    let tools = match is_project {
        true => sources.iter().copied().collect(),
        false => present(&repository),
    };
    diagnostics.extend((!is_project).then(|| further_up(root, &tools)).flatten());
    let mut skills = skills::Library::default();
    let mut all = merge::Harvest::default();
    for tool in tools {
        let layout = layout(tool);
        let mut loadout = Loadout::new(tool, &repository, diagnostics);
        (layout.load)(&mut loadout);
        let loads = loadout.loads;
        let own_skills = skills.of(layout.skills, &repository, diagnostics);
        for folder in layout.agents {
            let read = agents::read(tool, folder, &own_skills, &repository, diagnostics);
            all.agents.extend(read);
        }
        for folder in layout.docs {
            let pages = repository.open_all(repository.under(folder, ".md"));
            all.docs.extend(pages.map(|(_, file)| file));
        }
        all.tools.push(merge::ToolAgent {
            tool,
            loads,
            skills: own_skills,
        });
    }
    let images = repository.images().collect();
    // Where nothing is left of a tool, its last bundle would go without a word.
    let is_lost = all
        .tools
        .iter()
        .any(|tool| tool.loads.is_empty() && tool.skills.is_empty());
    diagnostics.extend(repository.into_flaws().map(|flaw| match flaw.code {
        Code::Limit | Code::NotUtf8 if is_lost => flaw.with_level(Level::Error),
        _ => flaw,
    }));
    Pending {
        agents: all.merge_into(catalog),
        images,
    }
}

fn present(repository: &Repository<'_>) -> BTreeSet<CodingTool> {
    let tools = CodingTool::ALL.into_iter();
    tools
        .filter(|&tool| (layout(tool).is_present)(repository))
        .collect()
}

/// A tool that is started in a subfolder loads the files above it too.
fn further_up(root: &Path, tools: &BTreeSet<CodingTool>) -> Option<Diagnostic> {
    let top = git::top(root)?;
    let above = root
        .ancestors()
        .skip(1)
        .take_while(|folder| folder.starts_with(top));
    let mut guides = tools.iter().map(|tool| match tool {
        CodingTool::ClaudeCode => "CLAUDE.md",
        CodingTool::GeminiCli => "GEMINI.md",
        _ => "AGENTS.md",
    });
    let guide = guides.find(|name| above.clone().any(|folder| folder.join(name).is_file()))?;
    let message = format!("the `{guide}` further up in this repository is not counted here");
    let uncounted = Diagnostic::new(Code::IgnoredFile, message).with_level(Level::Note);
    Some(uncounted.hint("run katalog at the top of the repository"))
}

/// Who adds a `katalog.yaml` just to set a title would otherwise get an empty site.
fn switched_off(present: &BTreeSet<CodingTool>) -> Option<Diagnostic> {
    let ids: Vec<_> = present.iter().map(|tool| tool.id()).collect();
    let message =
        "a katalog project reads coding tools' files only where `sources` names the tools";
    let unread = Diagnostic::new(Code::IgnoredFile, message)
        .at(Location::file(Settings::FILE))
        .hint(format!("add `sources: [{}]`", ids.join(", ")));
    (!ids.is_empty()).then_some(unread)
}
