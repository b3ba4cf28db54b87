//! Cursor: `AGENTS.md`, and `.mdc` rules of four kinds.

use super::Description;
use super::agents::Rules;
use super::file::File;
use super::loader::{Loader, When};
use crate::diagnostic::{Code, Diagnostic};
use crate::text::numbers::grouped;

const RULES: &str = ".cursor/rules/";
const OLD_RULES: &str = ".cursorrules";
const SKILLS: &str = ".cursor/skills/";
const AGENTS: &str = ".cursor/agents/";
const LONGEST_DESCRIPTION: usize = 1536;

pub(super) const DESCRIPTION: Description = Description {
    guides: &["AGENTS.md", OLD_RULES],
    folders: &[".agents", ".cursor"],
    is_present: |repository| {
        repository.has(OLD_RULES)
            || repository.has_any(&[SKILLS, AGENTS])
            || !repository.rules(RULES).is_empty()
    },
    load,
    skills: &[SKILLS, ".agents/skills/"],
    agents: Some(Rules::in_folder(AGENTS)),
    docs: &[],
};

fn load(loader: &mut Loader<'_>) {
    let repository = loader.repository;
    loader.always("AGENTS.md", None);
    loader.always(OLD_RULES, None);

    let rules = repository.rules(RULES).into_iter().map(|(_, found)| found);
    let rules = rules.filter(|found| {
        let path = &found.path;
        path.ends_with(".mdc") || (path.ends_with(".md") && !path.ends_with("/README.md"))
    });
    for (found, rule) in repository.open_all(rules) {
        if found.path.ends_with(".md") {
            loader.never(&rule, "a rule must end in `.mdc`", "rename it");
        } else if rule.matter.body_start == 0 {
            let hint = "start it with the lines `---`, `alwaysApply: true` and `---`, or give it `globs` or a `description` there";
            loader.never(&rule, "it has no front matter", hint);
        } else {
            let folder = found.path.split(RULES).next().unwrap_or_default();
            let when = when(loader, &rule, folder);
            loader.add(&rule, when);
        }
    }
    loader.nested("AGENTS.md", None);
}

fn when(loader: &mut Loader<'_>, rule: &File, folder: &str) -> When {
    let always = rule.matter.text("alwaysApply");
    if always.is_some_and(|always| always.value.eq_ignore_ascii_case("true")) {
        return When::in_folder(folder);
    }
    let globs = loader.globs(rule, "globs", folder);
    if !globs.is_empty() {
        return When::Paths(globs);
    }
    if rule.text.description().unwrap_or_default().chars().count() > LONGEST_DESCRIPTION {
        let most = grouped(LONGEST_DESCRIPTION);
        let message = format!("Cursor cuts this description at {most} characters");
        let limit = Diagnostic::new(Code::ToolLimit, message).hint("shorten it");
        loader.report(limit.at(rule.at("description")));
    }
    When::OnDemand
}
