//! Copilot: whatever VS Code or its CLI loads by default.

use super::agents::Rules;
use super::follow::Imports;
use super::imports::Dialect;
use super::loader::{Loader, When};
use super::{Description, claude_code};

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

pub(super) const DESCRIPTION: Description = Description {
    guides: &["AGENTS.md"],
    folders: &[".github"],
    is_present: |repository| {
        repository.has(GUIDE) || repository.has_any(&[INSTRUCTIONS, SKILLS, AGENTS])
    },
    load,
    skills: &[SKILLS],
    agents: Some(Rules {
        most_characters: Some(30_000),
        ..Rules::in_folder(AGENTS)
    }),
    docs: &[],
};

fn load(loader: &mut Loader<'_>) {
    let repository = loader.repository;
    for guide in [GUIDE, "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"] {
        loader.always(guide, IMPORTS);
    }
    loader.always("GEMINI.md", None);

    let files = repository.under(INSTRUCTIONS, ".md");
    let files = files.filter(|found| !found.path.ends_with("/README.md"));
    for (found, file) in repository.open_all(files) {
        if !found.path.ends_with(ENDING) {
            let why = format!("its name does not end in `{ENDING}`");
            loader.never(&file, &why, "rename it");
            continue;
        }
        let globs = loader.globs(&file, "applyTo", "");
        let is_everything = |glob: &String| matches!(&**glob, "**" | "**/*" | "*");
        let when = match globs {
            _ if globs.is_empty() => When::OnDemand,
            _ if globs.iter().any(is_everything) => When::Always,
            _ => When::Paths(globs),
        };
        loader.add(&file, when);
    }
    for (_, rule) in repository.open_all(repository.under(claude_code::RULES, ".md")) {
        let when = claude_code::when(loader, &rule, "");
        loader.add(&rule, when);
    }
    loader.nested("AGENTS.md", IMPORTS);
}
