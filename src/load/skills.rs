//! Reads Agent Skills folders.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::document_settings::ReadText;
use super::doubt;
use super::walk::Found;
use crate::catalog::{Access, Format, Settings, Skill, SkillFile};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name;

pub(super) const MAIN_FILE: &str = "SKILL.md";

/// The skills among `found`, sorted by name.
pub(super) fn read(
    found: &[Found],
    settings: &Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Arc<Skill>> {
    let (folders, strays) = folders(found);
    for file in strays
        .into_iter()
        .filter(|file| !file.path.ends_with("/README.md"))
    {
        let ignored = Diagnostic::new(Code::IgnoredFile, "this file belongs to no skill")
            .hint(format!("a skill is a folder with a `{MAIN_FILE}` in it"));
        diagnostics.push(ignored.at(Location::file(&file.path)));
    }
    let read = |folder: &Folder| {
        let mut found = Vec::new();
        let language = settings.source_language().clone();
        let main = ReadText::read(folder.main, None, Format::Md, language, &mut found);
        let files = folder.read_files(&mut found);
        let mut access = main.access;
        if !access.is_restricted() {
            for unclear in files
                .iter()
                .filter_map(|file| doubt::in_skill_file(&file.source))
            {
                found.push(unclear);
                access = Access::undetermined();
            }
        }
        if main.text.description().is_none() && !access.undetermined {
            found.push(missing_description().at(Location::file(&folder.main.path)));
        }
        let skill = Skill {
            name: folder.name.to_owned(),
            slug: name::slug(folder.name),
            text: Arc::new(main.text),
            files,
            access,
            levels: main.settings.checks.unwrap_or_default(),
        };
        (Arc::new(skill), found)
    };
    let (mut skills, found): (Vec<_>, Vec<_>) = folders.par_iter().map(read).unzip();
    diagnostics.extend(found.into_iter().flatten());
    skills.sort_by(|a, b| a.name.cmp(&b.name));
    skills
}

pub(super) fn missing_description() -> Diagnostic {
    let message = "this skill has no description to be chosen by";
    Diagnostic::new(Code::MissingDescription, message)
        .hint("add `description`: say what it does, and when to use it")
}

pub(super) struct Folder<'a> {
    pub name: &'a str,
    pub main: &'a Found,
    /// The others, each with its path in the folder.
    files: Vec<(&'a str, &'a Found)>,
}

/// The folders that hold a `SKILL.md`, and the files that are in none.
pub(super) fn folders(found: &[Found]) -> (Vec<Folder<'_>>, Vec<&Found>) {
    let mut folders = BTreeMap::new();
    let mut others = Vec::new();
    for file in found {
        match file.path.rsplit_once('/') {
            Some((path, file_name))
                if file_name.eq_ignore_ascii_case(MAIN_FILE) && !folders.contains_key(path) =>
            {
                let name = path.rsplit('/').next().unwrap_or_default();
                folders.insert(
                    path,
                    Folder {
                        name,
                        main: file,
                        files: Vec::new(),
                    },
                );
            }
            _ => others.push(file),
        }
    }
    others.retain(|file| {
        let mut parents = file
            .path
            .rmatch_indices('/')
            .map(|(at, _)| &file.path[..at]);
        let parent = parents.find(|parent| folders.contains_key(parent));
        let Some((parent, folder)) =
            parent.and_then(|parent| Some((parent, folders.get_mut(parent)?)))
        else {
            return true;
        };
        folder.files.push((&file.path[parent.len() + 1..], file));
        false
    });
    (folders.into_values().collect(), others)
}

impl Folder<'_> {
    /// A bundle is text, so pictures, fonts and the like stay behind.
    pub fn read_files(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<SkillFile> {
        let read = |&(name, file): &(&str, &Found)| match super::read::source(file) {
            Ok(source) => Some(SkillFile {
                name: name.to_owned(),
                source: Arc::new(source),
            }),
            Err(error) => {
                let is_text = Format::of_path(name).is_some();
                diagnostics.push(match error.code {
                    Code::NotUtf8 | Code::Limit if !is_text => Diagnostic::new(
                        Code::IgnoredFile,
                        "left out of bundles, which carry only text",
                    )
                    .at(Location::file(&file.path))
                    .hint("ship it beside the bundle, and list it in `.katalogignore`"),
                    _ => error,
                });
                None
            }
        };
        self.files.iter().filter_map(read).collect()
    }
}
