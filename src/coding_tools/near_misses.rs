//! Finds files that were plainly meant for a tool, and that it skips for their name or their place.

use super::SKILL_FILE;
use super::description::Description;
use super::repository::Repository;
use crate::catalog::layout::{is_litter, is_project_input};
use crate::name::ProjectPath;

/// A folder with more Markdown files than this holds pages, and `agents.md` is one about agents.
const MOST_NEIGHBOURS: usize = 3;
const FOLDERS_OF_PAGES: [&str; 6] = ["blog", "content", "doc", "docs", "site", "website"];

/// Each file, with the path at which the tool would read it.
pub(super) fn find<'a>(
    tool: &Description,
    repository: &'a Repository<'_>,
) -> Vec<(&'a ProjectPath, String)> {
    let paths = repository
        .all()
        .iter()
        .map(|found| &found.path)
        .filter(|path| !is_litter(path));
    let meant = |path: &'a ProjectPath| {
        let meant = guide(path, tool, repository).or_else(|| in_folder(path, tool, repository))?;
        (meant != **path && !repository.has(&meant)).then_some((path, meant))
    };
    paths.filter_map(meant).collect()
}

fn guide(path: &ProjectPath, tool: &Description, repository: &Repository<'_>) -> Option<String> {
    let due = ProjectPath::from(tool.guides[0]);
    let (name, folder) = (path.file_name(), path.folder());
    if name.len().abs_diff(due.file_name().len()) > 4 {
        return None;
    }
    // `AGENT.md`, `CLAUDE.txt`, `CLAUDE.md.txt` and `copilot_instructions.md` all come to the same.
    let plain = |name: &str| {
        name.to_lowercase()
            .replace('_', "-")
            .trim_end_matches(".txt")
            .trim_end_matches(".md")
            .trim_end_matches('s')
            .to_owned()
    };
    if plain(name) != plain(due.file_name())
        || !name.contains('.')
        || repository.is_in_skill(folder)
    {
        return None;
    }
    let is_own_folder = tool.folders.contains(&folder.trim_end_matches('/'));
    if is_own_folder || folder.is_empty() {
        // Claude Code does read `.claude/CLAUDE.md`.
        return Some(if folder == ".claude/" {
            format!("{folder}{due}")
        } else {
            due.to_string()
        });
    }
    let neighbours = || {
        repository
            .under(folder, ".md")
            .filter(|it| it.path.folder() == folder)
            .count()
    };
    let is_page = is_project_input(path)
        || folder.starts_with('.')
        || folder.split('/').any(|it| FOLDERS_OF_PAGES.contains(&it))
        || neighbours() > MOST_NEIGHBOURS;
    (!is_page && due.folder().is_empty()).then(|| format!("{folder}{due}"))
}

/// For rules, skills and agents.
fn in_folder(
    path: &ProjectPath,
    tool: &Description,
    repository: &Repository<'_>,
) -> Option<String> {
    let (at, _) = path
        .match_indices('/')
        .nth(1)
        .filter(|_| path.starts_with('.'))?;
    let (raw, inside) = path.split_at(at + 1);
    let resembles = |due: &&str| {
        due.trim_end_matches("s/")
            .eq_ignore_ascii_case(raw.trim_end_matches('/').trim_end_matches(['s', 'S']))
    };
    let is_text = matches!(
        &*path.extension().to_lowercase(),
        "md" | "mdc" | "markdown" | "txt"
    ) && !path.stem().eq_ignore_ascii_case("readme");
    if !is_text {
        return None;
    }
    let stem = &inside[..inside.len() - path.extension().len() - 1];
    if let Some((home, ending)) = tool.rules.filter(|(home, _)| resembles(home)) {
        // A reader says so itself of a `.md` in the right folder.
        let is_read = raw == home && (inside.ends_with(ending) || inside.ends_with(".md"));
        return (!is_read)
            .then(|| format!("{home}{}{ending}", stem.trim_end_matches(".instructions")));
    }
    if let Some(home) = tool.agents.folders.first().filter(|home| resembles(home)) {
        return Some(format!("{home}{stem}.md"));
    }
    let home = tool
        .skills
        .folders
        .iter()
        .find(|home| resembles(home) && tool.folders.contains(&path.top()))?;
    match stem.rsplit_once('/') {
        Some((skill, name))
            if name
                .trim_end_matches(['s', 'S'])
                .eq_ignore_ascii_case("skill") =>
        {
            Some(format!("{home}{skill}/{SKILL_FILE}"))
        }
        None if repository
            .find(path)
            .and_then(|it| repository.open(it))
            .is_some_and(|it| it.text.description.is_some()) =>
        {
            Some(format!(
                "{home}{}/{SKILL_FILE}",
                if stem.eq_ignore_ascii_case("skill") {
                    "NAME"
                } else {
                    stem
                }
            ))
        }
        _ => None,
    }
}
