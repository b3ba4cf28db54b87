//! Reads the skills in a tool's folders.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::file::File;
use super::repository::{Repository, left_out};
use crate::catalog::{Format, Skill, SkillFile};
use crate::diagnostic::{Code, Diagnostic, Levels};
use crate::load::doubt;
use crate::load::skills::{MAIN_FILE, missing_description};
use crate::load::walk::Found;
use crate::name;
use crate::numbers::grouped;

const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 1024;

/// The skills of each folder that was asked for, as several tools share `.agents/skills`.
#[derive(Default)]
pub(super) struct Library(HashMap<&'static str, Vec<Arc<Skill>>>);

impl Library {
    /// Sorted by name. Of two with one name, that in the earlier folder wins.
    pub fn of(
        &mut self,
        folders: &[&'static str],
        repository: &Repository<'_>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Arc<Skill>> {
        let mut by_name = BTreeMap::new();
        let mut paths = HashSet::new();
        for &folder in folders {
            let skills = self.0.entry(folder);
            for skill in skills.or_insert_with(|| read(folder, repository, diagnostics)) {
                if paths.insert(skill.text.path().to_owned()) {
                    by_name.entry(skill.name.clone()).or_insert(skill.clone());
                }
            }
        }
        by_name.into_values().collect()
    }
}

fn read(
    folder: &str,
    repository: &Repository<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Arc<Skill>> {
    let mains = repository.under(folder, MAIN_FILE);
    let homes = mains.filter_map(|main| Some((main.path.strip_suffix(MAIN_FILE)?, main)));
    let mut homes: Vec<_> = homes
        .filter(|(home, _)| home.ends_with('/') && *home != folder)
        .collect();
    homes.sort_by_key(|(home, _)| *home);
    // A `SKILL.md` inside a skill is one of that skill's files.
    homes.dedup_by(|(inner, _), (outer, _)| inner.starts_with(*outer));

    let read = |&(home, main): &(&str, &Found)| {
        let mut found = Vec::new();
        (skill(home, main, repository, &mut found), found)
    };
    let (skills, found): (Vec<_>, Vec<_>) = homes.par_iter().map(read).unzip();
    diagnostics.extend(found.into_iter().flatten());
    skills.into_iter().flatten().collect()
}

fn skill(
    home: &str,
    main: &Found,
    repository: &Repository<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Arc<Skill>> {
    let file = repository.open(main)?;
    let name = home.trim_end_matches('/').rsplit('/').next()?;
    diagnostics.extend(name_flaw(&file, name));
    diagnostics.extend(description_flaw(&file));

    let others = repository
        .under(home, "")
        .filter(|found| found.path != main.path);
    let read = |found| {
        let source = repository.source(found)?;
        match doubt::in_skill_file(&source) {
            Some(unclear) if !file.access.is_restricted() => Err(unclear),
            _ => Ok(source),
        }
    };
    let files = others.filter_map(|found| match read(found) {
        Ok(source) => Some(SkillFile {
            name: found.path[home.len()..].to_owned(),
            source: Arc::new(source),
        }),
        Err(flaw) => {
            // Pictures and fonts are at home in a skill; a bundle just cannot carry them.
            let is_text = Format::of_path(&found.path).is_some();
            let is_binary = !is_text && matches!(flaw.code, Code::NotUtf8 | Code::Limit);
            diagnostics.extend((!is_binary).then(|| left_out(flaw)));
            None
        }
    });
    Some(Arc::new(Skill {
        name: name.to_owned(),
        slug: name::slug(name),
        text: file.text.clone(),
        files: files.collect(),
        access: file.access.clone(),
        levels: Levels::new(),
    }))
}

fn name_flaw(file: &File, folder: &str) -> Option<Diagnostic> {
    let name = file.matter.text("name")?.value;
    let is_word = |word: &str| {
        !word.is_empty()
            && word
                .bytes()
                .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9'))
    };
    let message = if name.len() > LONGEST_NAME || !name.split('-').all(is_word) {
        format!("a skill's name has at most {LONGEST_NAME} of `a-z`, `0-9` and single hyphens")
    } else if name != folder {
        format!("a skill's name must be that of its folder, `{folder}`")
    } else {
        return None;
    };
    let invalid = Diagnostic::new(Code::ToolLimit, message).at(file.at("name"));
    Some(invalid.hint("rename it, or a tool may pass over this skill"))
}

fn description_flaw(file: &File) -> Option<Diagnostic> {
    let flaw = match file.text.description().map(|text| text.chars().count()) {
        None => missing_description(),
        Some(length) if length > LONGEST_DESCRIPTION => {
            let (length, most) = (grouped(length), grouped(LONGEST_DESCRIPTION));
            let message =
                format!("this description has {length} characters, and a skill's may have {most}");
            Diagnostic::new(Code::ToolLimit, message)
                .hint("shorten it: every conversation pays for it")
        }
        Some(_) => return None,
    };
    Some(flaw.at(file.at("description")))
}
