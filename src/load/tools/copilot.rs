//! Copilot: whatever VS Code or its CLI loads by default.

use super::follow::Imports;
use super::imports::Dialect;
use super::loadout::{Loadout, When};
use super::{Layout, claude_code};

const GUIDE: &str = ".github/copilot-instructions.md";
const INSTRUCTIONS: &str = ".github/instructions/";
const ENDING: &str = ".instructions.md";
const SKILLS: &str = ".github/skills/";
const AGENTS: &str = ".github/agents/";
/// Its docs state no depth, so this is just a bound.
const IMPORTS: Option<Imports> = Some(Imports {
    dialect: Dialect::Markdown,
    most_hops: 32,
});

pub(super) const LAYOUT: Layout = Layout {
    is_present: |repository| {
        repository.has(GUIDE) || repository.has_any(&[INSTRUCTIONS, SKILLS, AGENTS])
    },
    load,
    skills: &[SKILLS],
    agents: &[AGENTS],
    docs: &[],
};

fn load(loadout: &mut Loadout<'_>) {
    let repository = loadout.repository;
    for guide in [GUIDE, "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"] {
        loadout.always(guide, IMPORTS);
    }
    loadout.always("GEMINI.md", None);

    let files = repository.under(INSTRUCTIONS, ".md");
    let files = files.filter(|found| !found.path.ends_with("/README.md"));
    for (found, file) in repository.open_all(files) {
        if !found.path.ends_with(ENDING) {
            let why = format!("its name does not end in `{ENDING}`");
            loadout.never(&file, &why, "rename it");
            continue;
        }
        let globs = loadout.globs(&file, "applyTo", "");
        let is_everything = |glob: &String| matches!(&**glob, "**" | "**/*" | "*");
        let when = match globs {
            _ if globs.is_empty() => When::OnDemand,
            _ if globs.iter().any(is_everything) => When::Always,
            _ => When::Paths(globs),
        };
        loadout.add(&file, when);
    }
    for (_, rule) in repository.open_all(repository.under(claude_code::RULES, ".md")) {
        let when = claude_code::when(loadout, &rule, "");
        loadout.add(&rule, when);
    }
    loadout.nested("AGENTS.md", IMPORTS);
}
