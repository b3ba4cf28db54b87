//! Copilot's CLI: the guides and rules of most other tools, besides its own. It ignores the letter
//! case of names.

use std::collections::HashSet;

use super::agents::{self, MarkdownAgent};
use super::description::{Description, USER_ONLY};
use super::file::File;
use super::follow::Imports;
use super::front_matter::Syntax;
use super::imports::{self, Dialect};
use super::loader::{Load, Loader, ROOT, Role, When};
use super::skills::{self, Depth, Found};
use super::{claude_code, globs};
use crate::catalog::Frame;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::llm::RawCount;
use crate::order::Order;
use crate::text::numbers::counted;

const GUIDE: &str = ".github/copilot-instructions.md";
pub(super) const INSTRUCTIONS: &str = ".github/instructions/";
const ENDING: &str = ".instructions.md";
const SKILLS: &str = ".github/skills/";
const AGENTS: &str = ".github/agents/";
/// No limit was seen, so this is just a bound.
const IMPORTS: Imports = Imports {
    dialect: Dialect::Copilot,
    most_hops: 32,
};
/// So many characters of its list describe skills, and so many more name those that did not fit.
const LIST_CHARACTERS: usize = 15_000;
const NAMES_CHARACTERS: usize = 5_000;
/// Its own two skills come after the repository's, and take so many tokens while they fit.
const OWN_SKILLS: usize = 170;
/// It puts so many tokens above its table of rules.
const TABLE_HEAD: usize = 92;

pub(super) const DESCRIPTION: Description = Description {
    guides: &[GUIDE, "AGENTS.md"],
    folders: &[".github"],
    rules: Some((INSTRUCTIONS, ENDING)),
    is_present: |repository| {
        !repository.named_in_any_case(GUIDE).is_empty()
            || repository.has_any(&[INSTRUCTIONS, SKILLS, AGENTS])
    },
    load,
    frame,
    skills: skills::Rules {
        depth: Depth::Grouped,
        syntax: Syntax::Yaml,
        longest_description: 1024,
        ..skills::Rules::in_folders(&[SKILLS, ".agents/skills/", claude_code::SKILLS])
    },
    agents: agents::Rules {
        syntax: Syntax::Yaml,
        required: &["description"],
        most_characters: Some(30_000),
        ..agents::Rules::in_folders(&[AGENTS, claude_code::AGENTS])
    },
    subagents: &[(AGENTS, ".agent.md"), (claude_code::AGENTS, ".md")],
    commands: &[(claude_code::COMMANDS, ".md")],
    list,
    docs: &[],
};

fn load(loader: &mut Loader<'_>) {
    let repository = loader.repository;
    let mut guides: Vec<_> = [GUIDE, "AGENTS.md", "CLAUDE.md", "GEMINI.md"]
        .iter()
        .flat_map(|name| repository.named_in_any_case(name))
        .collect();
    guides.order_by_key(|(folder, _)| *folder);
    let mut sent = HashSet::new();
    for (folder, found) in guides {
        let Some(file) = repository.open(found) else {
            continue;
        };
        // At the root it sends identical guides once, and none from `.claude`.
        let has_imports =
            !is_geminis(&file) && !imports::find(file.text.body(), Dialect::Copilot).is_empty();
        if folder == ".claude/"
            || (folder.is_empty() && !sent.insert((file.text.source.text.clone(), has_imports)))
        {
            loader.add(&file, When::Never, Role::Guide);
            continue;
        }
        let when = When::in_folder(folder.strip_suffix(".claude/").unwrap_or(folder));
        let is_imported = *loader.when(file.path()) == When::Always && when == When::Always;
        loader.add(&file, when.clone(), Role::Guide).repeats += usize::from(is_imported);
        if is_imported {
            let twice = Diagnostic::new(
                Code::LoadedTwice,
                "Copilot loads this file by itself, and again for an import in another guide",
            );
            loader.report(
                twice
                    .at(Location::file(file.path()))
                    .hint("remove that import"),
            );
        }
        if !is_geminis(&file) {
            loader.follow(&file, &when, IMPORTS);
        }
    }
    loader.check_imports(|load| !is_geminis(&load.file));
    for home in [INSTRUCTIONS, claude_code::RULES] {
        let rules = repository.rules(home).into_iter().map(|(_, found)| found);
        for (found, rule) in
            repository.open_all(rules.filter(|it| it.path.extension().eq_ignore_ascii_case("md")))
        {
            let folder = found.path.split(home).next().unwrap_or_default();
            if home == INSTRUCTIONS && !found.path.to_lowercase().ends_with(ENDING) {
                if found.path.file_name() != "README.md" {
                    loader.never(
                        &rule,
                        &format!("its name does not end in `{ENDING}`"),
                        "rename it",
                    );
                }
                continue;
            }
            let when = when(
                loader,
                &rule,
                folder,
                if home == INSTRUCTIONS {
                    "applyTo"
                } else {
                    "paths"
                },
            );
            if let When::Paths { raw, .. } = &when
                && folder.is_empty()
                && *loader.when(rule.path()) == When::Never
            {
                let description = rule
                    .text
                    .description()
                    .unwrap_or_default()
                    .replace('|', "\\|");
                loader.list(
                    &rule,
                    "",
                    format!(
                        "| {} | '{}' | {description} |\n",
                        raw.join(", "),
                        found.path
                    ),
                );
                loader.extras.own_words = RawCount::both(TABLE_HEAD);
            }
            loader.add(&rule, when, Role::Rule);
            if home == INSTRUCTIONS {
                loader.check_unfollowed(
                    &rule,
                    "it follows no imports in instructions",
                    "put the text into this file",
                );
            }
        }
    }
}

fn is_geminis(file: &File) -> bool {
    file.path().file_name().eq_ignore_ascii_case("GEMINI.md")
}

/// It takes either key in either folder. `key` is the usual one there.
fn when(loader: &mut Loader<'_>, rule: &File, folder: &str, key: &str) -> When {
    let front_matter = &rule.front_matter;
    if front_matter
        .field("excludeAgent")
        .is_some_and(|it| it.items().any(|agent| agent == "coding-agent"))
    {
        return When::Never;
    }
    // Of front matter that is not YAML, it reads only values that stand on their key's line.
    let is_yaml = front_matter.beyond(Syntax::Yaml).is_none();
    let scope = front_matter
        .field("applyTo")
        .or(front_matter.field("paths"))
        .filter(|it| is_yaml || !it.raw.contains('\n'));
    if scope.is_some_and(|it| matches!(Vec::from_iter(it.items())[..], ["**" | "**/*" | "*"])) {
        return When::in_folder(folder);
    }
    loader
        .scope(rule, scope, folder, globs::Dialect::Plain)
        .unwrap_or_else(|| {
            loader.check_unscoped(rule, key);
            When::in_folder(folder)
        })
}

fn frame(load: &Load) -> Frame {
    let (path, front_matter) = (load.file.path(), load.file.text.front_matter());
    let (before, after) = match (load.role, &load.when) {
        (Role::Import, _) => (
            format!("<imported_custom_instruction source=\"{ROOT}/{path}\">\n"),
            "\n\n</imported_custom_instruction>\n",
        ),
        (Role::Guide, When::Always) => (
            "<custom_instruction>\n".to_owned(),
            "\n\n</custom_instruction>\n\n",
        ),
        (Role::Rule, When::Always) => (String::new(), "\n\n\n"),
        _ => (
            format!("<system_reminder>\nCustom instructions from {path}.\n\n"),
            "\n\n</system_reminder>\n",
        ),
    };
    Frame::new(before + front_matter, [&load.complaints, after].concat())
}

fn list(loader: &mut Loader<'_>, skills: &[Found<'_>], agents: &[MarkdownAgent]) {
    let is_offered = |file: &File| {
        !file.front_matter.is(USER_ONLY, true) && !file.front_matter.is("infer", false)
    };
    for MarkdownAgent { name, file, .. } in agents.iter().filter(|it| is_offered(&it.file)) {
        // The name is also among the choices of the tool that starts an agent.
        loader.list(
            file,
            "",
            format!("- **{name}**: {}\n\n{name}\n", file.summary()),
        );
    }
    let mut entries: Vec<_> = skills
        .iter()
        .map(|it| (it.stated_name(), it.file.clone()))
        .collect();
    let repository = loader.repository;
    for (found, file) in repository.open_all(
        repository
            .under(claude_code::COMMANDS, ".md")
            .filter(|it| it.path.folder() == claude_code::COMMANDS),
    ) {
        loader.add(&file, When::OnDemand, Role::Rule);
        entries.push((found.path.stem().to_owned(), file));
    }
    let (mut room, mut room_for_names, mut bare) = (LIST_CHARACTERS, NAMES_CHARACTERS, Vec::new());
    for (name, file) in entries.iter().filter(|(_, file)| is_offered(file)) {
        let entry = format!(
            "<skill>\n  <name>{name}</name>\n  <description>{}</description>\n  <location>project</location>\n</skill>\n",
            escaped(&file.summary())
        );
        if let Some(left) = room
            .checked_sub(entry.chars().count())
            .filter(|_| bare.is_empty())
        {
            room = left;
            loader.list(file, "", entry);
            continue;
        }
        room_for_names = room_for_names.saturating_sub(name.len() + ", ".len());
        if room_for_names > 0 {
            loader.list(file, "", format!(" {name},"));
        }
        bare.push(file);
    }
    if let Some(first) = bare.first() {
        loader.extras.displaced = OWN_SKILLS;
        let message = format!(
            "Copilot's list is full, so it gives no more than the names of {}, this among them",
            counted(bare.len(), "skill")
        );
        loader.report(
            Diagnostic::new(Code::ToolLimit, message)
                .at(Location::file(first.path()))
                .hint("shorten the descriptions, or remove skills"),
        );
    }
}

fn escaped(text: &str) -> String {
    let entities = [
        ("&", "&amp;"),
        ("<", "&lt;"),
        (">", "&gt;"),
        ("\"", "&quot;"),
        ("'", "&apos;"),
    ];
    entities
        .iter()
        .fold(text.to_owned(), |text, (sign, entity)| {
            text.replace(sign, entity)
        })
}
