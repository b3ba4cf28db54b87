//! Claude Code: `CLAUDE.md` with its imports, and rules that may be scoped to paths.

use std::collections::BTreeMap;
use std::sync::Arc;

use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;

use super::agents::{self, MarkdownAgent};
use super::description::{Description, USER_ONLY};
use super::file::File;
use super::follow::{Imports, bridge_hint};
use super::front_matter::Syntax;
use super::imports::Dialect;
use super::loader::{Load, Loader, ROOT, Role, When};
use super::repository::Repository;
use super::skills::{self, Found};
use super::{exported, globs, settings};
use crate::catalog::Format;
use crate::catalog::Frame;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::InputFile;
use crate::llm::RawCount;
use crate::markdown::regions::without_block_comments;
use crate::order::IntoSet;
use crate::text::numbers::counted;

pub(super) const RULES: &str = ".claude/rules/";
pub(super) const SKILLS: &str = ".claude/skills/";
pub(super) const AGENTS: &str = ".claude/agents/";
pub(super) const COMMANDS: &str = ".claude/commands/";
const LARGEST_FILE: usize = 4 << 20;
const LONGEST_DESCRIPTION: usize = 1536;
/// Its own skills leave so many characters of the list to the repository's.
const LIST_CHARACTERS: usize = 23_676;
/// It puts a paragraph above the files, if there are any.
const PREAMBLE: RawCount = RawCount {
    common: 44,
    own: 78,
};
const IMPORTS: Imports = Imports {
    dialect: Dialect::Claude,
    most_hops: 4,
};

pub(super) const DESCRIPTION: Description = Description {
    guides: &["CLAUDE.md", "AGENTS.md"],
    folders: &[".claude"],
    rules: Some((RULES, ".md")),
    is_present: |repository| {
        repository.has_any(&[".claude/"])
            || !repository.named("CLAUDE.md").is_empty()
            || !repository.rules(RULES).is_empty()
    },
    load,
    frame,
    skills: skills::Rules {
        is_nested: true,
        ..skills::Rules::in_folders(&[SKILLS])
    },
    agents: agents::Rules {
        syntax: Syntax::Unquoted,
        required: &["name", "description"],
        preloads_skills: true,
        ..agents::Rules::in_folders(&[AGENTS])
    },
    subagents: &[(AGENTS, ".md")],
    commands: &[(COMMANDS, ".md")],
    list,
    docs: &[],
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Settings {
    claude_md_excludes: Vec<String>,
}

fn load(loader: &mut Loader<'_>) {
    let repository = loader.repository;
    let mut guides = guides(repository, "CLAUDE.md");
    let own = guides.iter().map(|(folder, _)| *folder).into_set();
    let is_hidden = |folder: &str| own.contains("") || own.contains(folder);
    let (hidden, shown): (Vec<_>, Vec<_>) = self::guides(repository, "AGENTS.md")
        .into_iter()
        .partition(|(folder, _)| is_hidden(folder));
    guides.extend(shown);

    let mut rules = repository.rules(RULES);
    rules.retain(|(_, found)| found.path.ends_with(".md"));
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for (folder, found) in guides.into_iter().chain(rules) {
        by_folder.entry(folder).or_default().push(found);
    }
    let (excluded, mut scoped) = (excluded(loader), Vec::new());
    for (folder, files) in by_folder {
        for (found, file) in repository.open_all(files.into_iter()) {
            if excluded.is_match(format!("{ROOT}/{}", found.path)) {
                loader.add(&file, When::Never, Role::Rule);
            } else if let Some(when) = found
                .path
                .contains(RULES)
                .then(|| scope(loader, &file, folder))
                .flatten()
            {
                scoped.push((file, when, folder));
            } else {
                add(loader, &file, When::in_folder(folder), folder);
            }
        }
    }
    for (file, when, folder) in scoped {
        let before = loader.loads.len();
        add(loader, &file, when, folder);
        if loader
            .loads
            .iter()
            .skip(before)
            .any(|it| it.role == Role::Import)
        {
            let early = Diagnostic::new(
                Code::BrokenImport,
                "Claude Code loads what this rule imports whether or not its paths match",
            );
            loader.report(
                early
                    .at(file.at("paths"))
                    .hint("move the imported text into the rule, or put the path in backticks"),
            );
        }
    }
    for (folder, found) in hidden {
        let Some(file) = repository.open(found) else {
            continue;
        };
        // One in another tool's folder was not meant for Claude Code, and an export hides one on purpose.
        if (folder.starts_with('.') && folder != ".claude/")
            || file.handwritten.is_none()
            || loader
                .loads
                .iter()
                .any(|it| it.when != When::Never && it.file.text.body() == file.text.body())
        {
            loader.add(&file, When::Never, Role::Guide);
        } else {
            loader.never(
                &file,
                "a `CLAUDE.md` hides it",
                &bridge_hint(folder, &found.path, "add an import"),
            );
        }
    }
    loader.check_imports(|_| true);
    drop_comments(loader);
    if loader
        .loads
        .iter()
        .any(|it| it.when == When::Always && !is_empty(it))
    {
        loader.extras.own_words = PREAMBLE;
    }
}

/// Each `name` with the folder that it speaks for, which for one in `.claude` is the one above.
fn guides<'r>(repository: &'r Repository<'_>, name: &str) -> Vec<(&'r str, &'r InputFile)> {
    let mut guides = repository.named(name);
    for (folder, _) in &mut guides {
        *folder = folder.strip_suffix(".claude/").unwrap_or(folder);
    }
    guides
}

fn excluded(loader: &mut Loader<'_>) -> GlobSet {
    let settings: Settings = settings::json(loader, ".claude/settings.json");
    let globs = settings.claude_md_excludes.iter();
    GlobSet::new(
        globs.filter_map(|glob| GlobBuilder::new(glob).literal_separator(true).build().ok()),
    )
    .unwrap_or_default()
}

/// Gives `None` for a rule that is for all of `folder`.
fn scope(loader: &mut Loader<'_>, rule: &File, folder: &str) -> Option<When> {
    let paths = rule
        .front_matter
        .field("paths")
        .filter(|_| rule.front_matter.beyond(Syntax::Unquoted).is_none());
    if paths.is_some_and(|it| it.items().next().is_some() && it.items().all(|glob| glob == "**")) {
        return None;
    }
    let when = loader.scope(rule, paths, folder, globs::Dialect::Gitignore);
    if when.is_none() {
        loader.check_unscoped(rule, "paths");
    }
    when
}

fn add(loader: &mut Loader<'_>, file: &Arc<File>, when: When, folder: &str) {
    if file.text.source.text.len() > LARGEST_FILE {
        return loader.never(file, "it is over 4 MiB", "shorten it");
    }
    loader.add(file, when, Role::Guide);
    loader.follow(file, &When::in_folder(folder), IMPORTS);
}

fn drop_comments(loader: &mut Loader<'_>) {
    let loads = loader.loads.iter_mut();
    for load in loads.filter(|load| load.file.format == Format::Md) {
        let text = &load.file.text;
        let kept = without_block_comments(exported::without_notice(text.body()));
        load.abridged = (kept != text.body()).then(|| Arc::new(text.with_body(&kept)));
    }
}

fn is_empty(load: &Load) -> bool {
    load.abridged
        .as_ref()
        .unwrap_or(&load.file.text)
        .body()
        .is_empty()
}

fn frame(load: &Load) -> Frame {
    let start = format!("Contents of {ROOT}/{}", load.file.path());
    match load.when {
        _ if is_empty(load) => Frame::default(),
        When::Always => Frame::new(
            format!("{start} (project instructions, checked into the codebase):\n\n"),
            "\n\n",
        ),
        _ => Frame::new(
            format!("<system-reminder>\n{start}:\n\n"),
            "\n\n</system-reminder>\n",
        ),
    }
}

fn list(loader: &mut Loader<'_>, skills: &[Found<'_>], agents: &[MarkdownAgent]) {
    for MarkdownAgent { name, file, .. } in agents {
        let tools = |key| Some(Vec::from_iter(file.front_matter.field(key)?.items()).join(", "));
        let all_but = || Some(format!("All tools except {}", tools("disallowedTools")?));
        let tools = tools("tools")
            .or_else(all_but)
            .unwrap_or_else(|| "All tools".to_owned());
        loader.list(
            file,
            "",
            format!("- {name}: {} (Tools: {tools})\n", file.summary()),
        );
    }
    let mut entries = Vec::new();
    for found @ Found {
        skill, file, scope, ..
    } in skills
    {
        let broken = file.front_matter.beyond(Syntax::Unquoted);
        if let Some(field) = broken {
            let message = "Claude Code reads none of this front matter, as it is not YAML, and lists the skill by its first line";
            loader.report(
                Diagnostic::new(Code::IgnoredSetting, message)
                    .at(file.at(&field.key))
                    .hint("put this value in quotes"),
            );
        }
        let name = match found.stated_name() {
            stated if stated != skill.name && broken.is_none() => {
                format!("{} ({stated})", skill.name)
            }
            _ => skill.name.clone(),
        };
        // One with `paths` is listed only once a file of those is read.
        entries.extend(
            file.front_matter
                .field("paths")
                .is_none()
                .then(|| (name, file.clone(), *scope)),
        );
    }
    let repository = loader.repository;
    for (found, file) in repository.open_all(repository.under(COMMANDS, ".md")) {
        loader.add(&file, When::OnDemand, Role::Rule);
        entries.push((
            found.path[COMMANDS.len()..]
                .trim_end_matches(".md")
                .replace('/', ":"),
            file,
            "",
        ));
    }
    entries.retain(|(_, file, _)| !file.front_matter.is(USER_ONLY, true));

    // Every name is listed, and each description in turn that still fits.
    let mut room = LIST_CHARACTERS.saturating_sub(
        entries
            .iter()
            .map(|(name, ..)| name.len() + "- \n".len())
            .sum(),
    );
    let mut bare = Vec::new();
    for (name, file, scope) in entries {
        let description = format!(": {}", description(&file));
        let left = room.checked_sub(description.chars().count());
        room = left.unwrap_or(room);
        loader.list(
            &file,
            scope,
            format!(
                "- {name}{}\n",
                if left.is_some() { &description } else { "" }
            ),
        );
        bare.extend(left.is_none().then_some(file));
    }
    if let Some(first) = bare.first() {
        let message = format!(
            "Claude Code's list is full, so it gives only the names of {}, this among them",
            counted(bare.len(), "skill")
        );
        loader.report(
            Diagnostic::new(Code::ToolLimit, message)
                .at(Location::file(first.path()))
                .hint("shorten the descriptions, or remove skills"),
        );
    }
}

fn description(file: &File) -> String {
    let words = match (
        file.front_matter.beyond(Syntax::Unquoted),
        file.front_matter.text("when_to_use"),
    ) {
        (Some(_), _) => file.first_line(),
        (None, Some(when)) => format!("{} - {}", file.summary(), when.value),
        (None, None) => file.summary(),
    };
    let line = Vec::from_iter(words.split_whitespace()).join(" ");
    line.chars()
        .take(LONGEST_DESCRIPTION)
        .collect::<String>()
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}
