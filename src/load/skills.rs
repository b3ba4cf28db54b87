//! Reads Agent Skills folders.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::document_settings::ReadText;
use super::file_name::sidecar_owner;
use super::folders::Folders;
use super::front_matter::{self, FrontMatter};
use super::misplaced;
use super::walk::Found;
use crate::catalog::{Access, Format, Settings, Skill, SkillFile, Text};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name;
use crate::numbers::grouped;
use crate::source::Source;

const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 1024;

pub(super) const MAIN_FILE: &str = "SKILL.md";

/// The skills among `found`, sorted by name.
pub(super) fn read(
    found: &[Found],
    settings: &Settings,
    folders: &Folders<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Arc<Skill>> {
    let read = |folder: &Folder| {
        let mut found = Vec::new();
        let language = settings.source_language().clone();
        let inherited = folders.above(&folder.main.path);
        let main = ReadText::read(
            folder.main,
            None,
            Format::Md,
            language,
            &inherited.access,
            &mut found,
        );
        let files = folder.read_files(&mut found);
        let mut access = main.access.clone();
        for unclear in files
            .iter()
            .filter_map(|file| restricted_part(&file.source, &main.access, folders))
        {
            found.push(unclear);
            access = Access::undetermined();
        }
        if !access.undetermined {
            let stated = main.settings.name.as_ref();
            let place = stated.map_or(Location::file(&folder.main.path), |name| {
                main.text.in_settings(&name.span)
            });
            let name = stated.and_then(|name| name.as_str()).unwrap_or(folder.name);
            found.extend(invalid_name(name, folder.name).map(|invalid| invalid.at(place)));
            found.extend(invalid_description(&main.text));
        }
        let (place, hint) = (
            "in a skill",
            "remove it: a model loads a skill when a task calls for it",
        );
        found.extend(
            main.settings
                .mode
                .iter()
                .map(|mode| main.ignored("mode", &mode.span, place, hint)),
        );
        let skill = Skill {
            name: folder.name.to_owned(),
            slug: name::slug(folder.name),
            enabled: main.is_enabled(),
            text: Arc::new(main.text),
            files,
            access,
            levels: main.settings.checks.unwrap_or_default(),
        };
        (skill, found)
    };
    let (mut skills, found): (Vec<_>, Vec<_>) = skill_folders(found).par_iter().map(read).unzip();
    diagnostics.extend(found.into_iter().flatten());
    skills.sort_by(|a, b| a.name.cmp(&b.name));
    super::clashes::separate_slugs(&mut skills, |it| (&it.name, &it.access, &mut it.slug));
    skills.into_iter().map(Arc::new).collect()
}

/// A skill's files are all as open as the skill, whatever one of them or its folder says.
pub(super) fn restricted_part(
    file: &Source,
    skill: &Access,
    folders: &Folders<'_>,
) -> Option<Diagnostic> {
    let settings =
        match front_matter::split_yaml_or_toml(&file.text, misplaced::resembles_visibility) {
            _ if sidecar_owner(&file.path).is_some() => Some(0..file.text.len()),
            FrontMatter::Closed { settings, .. }
                if Format::of_path(&file.path) == Some(Format::Md) =>
            {
                Some(settings)
            }
            _ => None,
        };
    let is_stated_open = |settings: &str| {
        settings
            .lines()
            .any(|line| line.trim_end() == "visibility: org")
    };
    let is_meant = match settings {
        _ if skill.is_restricted() => false,
        Some(settings) if is_stated_open(&file.text[settings.clone()]) => false,
        Some(settings) => misplaced::restriction_in_settings(file, settings).is_some(),
        None if Format::of_path(&file.path) == Some(Format::Md) => {
            misplaced::restriction_in_body(file, 0, Format::Md).is_some()
        }
        None => false,
    };
    let limit = folders.above(&file.path).access.or_owned_by(skill);
    let message = "this file is meant to be restricted, but only a whole skill can be";
    let hint = "set `visibility` in the skill's `SKILL.md`, or move this file out of the skill; if everyone may see it, write `visibility: org` in its front matter";
    (is_meant || !skill.is_within(&limit)).then(|| {
        Diagnostic::new(Code::UnclearVisibility, message)
            .at(Location::file(&file.path))
            .hint(hint)
    })
}

/// The rules are those of the Agent Skills specification.
pub(super) fn invalid_name(name: &str, folder: &str) -> Option<Diagnostic> {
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
    Some(
        Diagnostic::new(Code::ToolLimit, message)
            .hint("rename it, or a tool may pass over this skill"),
    )
}

pub(super) fn invalid_description(text: &Text) -> Option<Diagnostic> {
    let Some(description) = &text.description else {
        let missing = Diagnostic::new(
            Code::MissingDescription,
            "this skill has no description to be chosen by",
        );
        return Some(
            missing
                .at(Location::file(text.path()))
                .hint("add `description`: say what it does, and when to use it"),
        );
    };
    let length = description.value.chars().count();
    (length > LONGEST_DESCRIPTION).then(|| {
        let (length, most) = (grouped(length), grouped(LONGEST_DESCRIPTION));
        let message =
            format!("this description has {length} characters, and a skill's may have {most}");
        Diagnostic::new(Code::ToolLimit, message)
            .at(text.in_settings(&description.span))
            .hint("shorten it: every conversation pays for it")
    })
}

pub(super) struct Folder<'a> {
    pub name: &'a str,
    pub main: &'a Found,
    /// The others, each with its path in the folder.
    files: Vec<(&'a str, &'a Found)>,
}

/// The folders that hold a `SKILL.md`.
fn skill_folders(found: &[Found]) -> Vec<Folder<'_>> {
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
    for file in others {
        let mut parents = file
            .path
            .rmatch_indices('/')
            .map(|(at, _)| &file.path[..at]);
        let parent = parents.find(|parent| folders.contains_key(parent));
        if let Some((parent, folder)) =
            parent.and_then(|parent| Some((parent, folders.get_mut(parent)?)))
        {
            folder.files.push((&file.path[parent.len() + 1..], file));
        }
    }
    folders.into_values().collect()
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
