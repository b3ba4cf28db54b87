//! Reads the skills in a tool's folders.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::SKILL_FILE;
use super::repository::{Repository, left_out};
use super::skill_rules::{invalid_description, invalid_name, restricted_part};
use crate::catalog::{Format, Skill, SkillFile};
use crate::diagnostic::{Code, Diagnostic, Levels};
use crate::files::InputFile;
use crate::name;

/// The skills of each folder that was asked for, as several tools share `.agents/skills`.
#[derive(Default)]
pub(super) struct SkillCache(HashMap<&'static str, Vec<Arc<Skill>>>);

impl SkillCache {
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
    let mains = repository.under(folder, SKILL_FILE);
    let homes = mains.filter_map(|main| Some((main.path.strip_suffix(SKILL_FILE)?, main)));
    let mut homes: Vec<_> = homes
        .filter(|(home, _)| home.ends_with('/') && *home != folder)
        .collect();
    homes.sort_by_key(|(home, _)| *home);
    // A `SKILL.md` inside a skill is one of that skill's files.
    homes.dedup_by(|(inner, _), (outer, _)| inner.starts_with(*outer));

    let read = |&(home, main): &(&str, &InputFile)| {
        let mut found = Vec::new();
        (skill(home, main, repository, &mut found), found)
    };
    let (skills, found): (Vec<_>, Vec<_>) = homes.par_iter().map(read).unzip();
    diagnostics.extend(found.into_iter().flatten());
    skills.into_iter().flatten().collect()
}

fn skill(
    home: &str,
    main: &InputFile,
    repository: &Repository<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Arc<Skill>> {
    let file = repository.open(main)?;
    let name = home.trim_end_matches('/').rsplit('/').next()?;
    let stated = file.matter.text("name");
    let invalid = invalid_name(stated.as_ref().map_or(name, |stated| &stated.value), name);
    diagnostics.extend(invalid.map(|invalid| invalid.at(file.at("name"))));
    diagnostics.extend(invalid_description(&file.text));

    let others = repository
        .under(home, "")
        .filter(|found| found.path != main.path);
    let read = |found| {
        let source = repository.source(found)?;
        restricted_part(
            &source,
            &file.access,
            &(repository.folder_access)(&source.path),
        )
        .map_or(Ok(source), Err)
    };
    let files = others.filter_map(|found| match read(found) {
        Ok(source) => Some(SkillFile {
            name: found.path[home.len()..].to_owned(),
            source: Arc::new(source),
        }),
        Err(diagnostic) => {
            // Pictures and fonts are at home in a skill; a bundle just cannot carry them.
            let is_text = Format::of_path(&found.path).is_some();
            let is_binary = !is_text && matches!(diagnostic.code, Code::NotUtf8 | Code::Limit);
            diagnostics.extend((!is_binary).then(|| left_out(diagnostic)));
            None
        }
    });
    Some(Arc::new(Skill {
        name: name.to_owned(),
        slug: name::slug(name),
        enabled: true,
        text: file.text.clone(),
        files: files.collect(),
        access: file.access.clone(),
        levels: Levels::new(),
    }))
}
