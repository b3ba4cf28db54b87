//! Claude Code: `CLAUDE.md` with its imports, and rules that may be scoped to paths.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Description;
use super::agents::Rules;
use super::file::File;
use super::follow::Imports;
use super::imports::Dialect;
use super::loader::{Loader, When};
use super::repository::Repository;
use crate::catalog::Format;
use crate::files::InputFile;
use crate::markdown::regions::without_block_comments;

pub(super) const RULES: &str = ".claude/rules/";
const LARGEST_FILE: usize = 4 << 20;
const IMPORTS: Option<Imports> = Some(Imports {
    dialect: Dialect::Markdown,
    most_hops: 4,
});

pub(super) const DESCRIPTION: Description = Description {
    guides: &["CLAUDE.md", "AGENTS.md"],
    folders: &[".claude"],
    is_present: |repository| {
        repository.has_any(&[".claude/"])
            || !repository.named("CLAUDE.md").is_empty()
            || !repository.rules(RULES).is_empty()
    },
    load,
    skills: &[".claude/skills/"],
    agents: Some(Rules {
        preloads_skills: true,
        ..Rules::in_folder(".claude/agents/")
    }),
    docs: &[],
};

fn load(loader: &mut Loader<'_>) {
    let repository = loader.repository;
    let mut guides = guides(repository, "CLAUDE.md");
    let own: BTreeSet<_> = guides.iter().map(|(folder, _)| *folder).collect();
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
    let mut scoped = Vec::new();
    for (folder, files) in by_folder {
        for (found, file) in repository.open_all(files.into_iter()) {
            let when = if found.path.contains(RULES) {
                when(loader, &file, folder)
            } else {
                When::in_folder(folder)
            };
            if when == When::in_folder(folder) {
                add(loader, &file, when)
            } else {
                scoped.push((file, when))
            }
        }
    }
    for (file, when) in scoped {
        add(loader, &file, when);
    }
    for (_, file) in repository.open_all(hidden.into_iter().map(|(_, found)| found)) {
        let hint = "import it with the line `@AGENTS.md` in a `CLAUDE.md` beside it";
        loader.never(&file, "a `CLAUDE.md` hides it", hint);
    }
    drop_comments(loader);
}

/// Each `name` with the folder that it speaks for, which for one in `.claude` is the one above.
fn guides<'r>(repository: &'r Repository<'_>, name: &str) -> Vec<(&'r str, &'r InputFile)> {
    let mut guides = repository.named(name);
    for (folder, _) in &mut guides {
        *folder = folder.strip_suffix(".claude/").unwrap_or(folder);
    }
    guides
}

/// When a rule is loaded whose `.claude` is in `folder`.
pub(super) fn when(loader: &mut Loader<'_>, rule: &File, folder: &str) -> When {
    match loader.globs(rule, "paths", folder) {
        globs if globs.is_empty() => When::in_folder(folder),
        globs => When::Paths(globs),
    }
}

fn add(loader: &mut Loader<'_>, file: &Arc<File>, when: When) {
    if file.text.source.text.len() > LARGEST_FILE {
        loader.never(file, "it is over 4 MiB", "shorten it")
    } else {
        loader.add_with_imports(file, when, IMPORTS)
    }
}

fn drop_comments(loader: &mut Loader<'_>) {
    let loads = loader.loads.iter_mut();
    for load in loads.filter(|load| load.file.format == Format::Md) {
        let text = &load.file.text;
        let kept = without_block_comments(text.body());
        load.abridged = (kept != text.body()).then(|| Arc::new(text.with_body(&kept)));
    }
}
