//! What holds for every skill, whether it is the project's or a tool's.

use crate::catalog::layout::sidecar_owner;
use crate::catalog::{Access, Format, Text, misplaced};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::text::numbers::grouped;
use crate::text::source::Source;
use crate::yaml::front_matter::{self, FrontMatter};

pub const LONGEST_NAME: usize = 64;
pub const LONGEST_DESCRIPTION: usize = 1024;

/// A skill's files are all as open as the skill, whatever one of them or its folder says.
pub fn restricted_part(file: &Source, skill: &Access, folder: &Access) -> Option<Diagnostic> {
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
    let limit = folder.or_owned_by(skill);
    let message = "this file is meant to be restricted, but only a whole skill can be";
    let hint = "set `visibility` in the skill's `SKILL.md`, or move this file out of the skill; if everyone may see it, write `visibility: org` in its front matter";
    (is_meant || !skill.is_within(&limit)).then(|| {
        Diagnostic::new(Code::UnclearVisibility, message)
            .at(Location::file(&file.path))
            .hint(hint)
    })
}

/// The rules are those of the Agent Skills specification.
pub fn invalid_name(name: &str, folder: &str) -> Option<Diagnostic> {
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

pub fn invalid_description(text: &Text) -> Option<Diagnostic> {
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
