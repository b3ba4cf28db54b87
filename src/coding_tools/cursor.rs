//! Cursor: `AGENTS.md`, `CLAUDE.md`, and `.mdc` rules of four kinds. It reads front matter by the
//! line.

use std::sync::Arc;

use super::description::{Description, plain_frame, plain_list};
use super::file::File;
use super::globs::Dialect;
use super::loader::{Loader, Role, When};
use super::{agents, claude_code, skills};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::order::Order;
use crate::text::numbers::grouped;

pub(super) const RULES: &str = ".cursor/rules/";
const OLD_RULES: &str = ".cursorrules";
const SKILLS: &str = ".cursor/skills/";
const AGENTS: &str = ".cursor/agents/";
const LONGEST_DESCRIPTION: usize = 1536;
pub const LARGEST_GUIDE: usize = 102_400;

pub(super) const DESCRIPTION: Description = Description {
    guides: &["AGENTS.md", OLD_RULES],
    folders: &[".agents", ".cursor", ".grok"],
    rules: Some((RULES, ".mdc")),
    is_present: |repository| {
        repository.has(OLD_RULES)
            || repository.has_any(&[SKILLS, AGENTS])
            || !repository.rules(RULES).is_empty()
    },
    load,
    frame: plain_frame,
    skills: skills::Rules {
        is_nested: true,
        depth: skills::Depth::Grouped,
        ..skills::Rules::in_folders(&[
            SKILLS,
            ".agents/skills/",
            claude_code::SKILLS,
            ".codex/skills/",
            ".grok/skills/",
        ])
    },
    agents: agents::Rules::in_folders(&[AGENTS, claude_code::AGENTS]),
    subagents: &[(AGENTS, ".md"), (claude_code::AGENTS, ".md")],
    commands: &[(".cursor/commands/", ".md")],
    list: plain_list,
    docs: &[],
};

fn load(loader: &mut Loader<'_>) {
    let repository = loader.repository;
    let mut guides = [repository.named("AGENTS.md"), repository.named("CLAUDE.md")].concat();
    guides.extend(repository.find(OLD_RULES).map(|found| ("", found)));
    guides.retain(|(folder, _)| !folder.ends_with(".claude/"));
    guides.order_by_key(|(folder, _)| *folder);
    for (folder, found) in guides {
        if let Some(file) = repository.open(found) {
            add_guide(loader, &file, folder);
        }
    }
    let rules = repository.rules(RULES).into_iter().map(|(_, found)| found);
    let rules = rules.filter(|found| {
        let path = &found.path;
        path.ends_with(".mdc") || (path.ends_with(".md") && !path.ends_with("/README.md"))
    });
    for (found, rule) in repository.open_all(rules) {
        if found.path.ends_with(".md") {
            loader.never(&rule, "a rule must end in `.mdc`", "rename it");
        } else if rule.front_matter.body_start == 0 {
            let hint = "start it with the lines `---`, `alwaysApply: true` and `---`, or give it `globs` or a `description` there";
            loader.never(&rule, "it has no front matter", hint);
        } else {
            let folder = found.path.split(RULES).next().unwrap_or_default();
            let when = when(loader, &rule, folder);
            loader.add(&rule, when, Role::Rule);
        }
    }
}

fn add_guide(loader: &mut Loader<'_>, file: &Arc<File>, folder: &str) {
    let (load, body) = (
        loader.add(file, When::in_folder(folder), Role::Guide),
        file.text.body(),
    );
    let cut = body.floor_char_boundary(LARGEST_GUIDE);
    if cut < body.len() && !file.path().ends_with(OLD_RULES) {
        load.abridged = Some(Arc::new(file.text.with_body(&body[..cut])));
        let message = format!(
            "Cursor reads {} bytes of this file, and drops it from here on",
            grouped(LARGEST_GUIDE)
        );
        loader.report(
            Diagnostic::new(Code::ToolLimit, message)
                .at(file.text.in_body(cut..body.len()))
                .hint("move what only some tasks need into a skill"),
        );
    }
}

fn when(loader: &mut Loader<'_>, rule: &File, folder: &str) -> When {
    if rule.front_matter.is("alwaysApply", true) {
        return When::in_folder(folder);
    }
    if rule.front_matter.field("description").is_some_and(|it| {
        it.raw.trim_start_matches(' ').starts_with(['>', '|']) || it.raw.trim_end().contains('\n')
    }) {
        let misread = Diagnostic::new(
            Code::IgnoredSetting,
            "Cursor reads only the line of the key, and so misses this description",
        );
        loader.report(
            misread
                .at(rule.at("description"))
                .hint("write it on one line, after `description:`"),
        );
    }
    let globs = rule.front_matter.field("globs");
    if let Some(when) = loader.scope(rule, globs, folder, Dialect::Unknown) {
        if globs.is_some_and(|it| {
            it.raw.trim().starts_with('[')
                && (it.syntax == super::front_matter::Syntax::Yaml || it.raw.ends_with(']'))
        }) {
            let misread = Diagnostic::new(
                Code::IgnoredSetting,
                "Cursor takes these brackets as part of the globs",
            );
            loader.report(
                misread
                    .at(rule.at("globs"))
                    .hint("write them bare, as in `globs: src/**, *.{ts,tsx}`"),
            );
        }
        return when;
    }
    loader.check_unscoped(rule, "globs");
    let misspelt = rule.front_matter.fields.iter().find(|it| {
        it.key != "alwaysApply"
            && it
                .key
                .replace(['_', '-'], "")
                .eq_ignore_ascii_case("alwaysApply")
    });
    if let Some(field) = misspelt {
        let misread = Diagnostic::new(
            Code::IgnoredSetting,
            format!("Cursor does not know `{}`", field.key),
        );
        loader.report(
            misread
                .at(Location::span(&rule.text.source, field.span.clone()))
                .hint("write `alwaysApply`"),
        );
    }
    if let Some(description) = rule.text.description() {
        if description.chars().count() > LONGEST_DESCRIPTION {
            let message = format!(
                "Cursor cuts this description at {} characters",
                grouped(LONGEST_DESCRIPTION)
            );
            loader.report(
                Diagnostic::new(Code::ToolLimit, message)
                    .hint("shorten it")
                    .at(rule.at("description")),
            );
        }
        loader.list(
            rule,
            folder,
            format!(
                "- {}: {}\n",
                rule.path(),
                String::from_iter(description.chars().take(LONGEST_DESCRIPTION))
            ),
        );
    }
    When::OnDemand
}
