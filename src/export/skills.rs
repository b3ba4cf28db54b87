//! Writes skills, and linked files as skills: that is what every tool loads on demand.

use std::collections::HashSet;

use super::rewrite::{self, quoted};
use crate::catalog::Catalog;
use crate::catalog::{Document, Format, Skill, Text};
use crate::coding_tools::skill_rules::{LONGEST_DESCRIPTION, LONGEST_NAME};
use crate::coding_tools::{SKILL_FILE, codex, exported, front_matter};
use crate::diagnostic::Diagnostic;
use crate::files::{Content, Files};
use crate::name::{self, ProjectPath};
use crate::yaml;

/// The keys of a skill that mean nothing to a tool, or are written anew.
const OWN_KEYS: [&str; 12] = [
    "checks",
    "description",
    "enabled",
    "grants",
    "id",
    "mode",
    "name",
    "owner",
    "source_sha",
    "tags",
    "title",
    "visibility",
];

/// A file to write, with its path and that of its source.
pub(super) type Copy = (ProjectPath, ProjectPath, Content);

/// A name that every tool takes, and that is not among `taken` yet.
pub(super) fn free_name(wanted: &str, taken: &mut HashSet<String>) -> String {
    let slug = name::slug(wanted);
    let words = Vec::from_iter(
        slug.split(|it: char| !it.is_ascii_alphanumeric())
            .filter(|it| !it.is_empty()),
    )
    .join("-");
    // The end of a long name tells it from its neighbours, and a number may follow.
    let end =
        words[words.len().saturating_sub(LONGEST_NAME - "-999".len())..].trim_start_matches('-');
    let fits = words.len() <= LONGEST_NAME && !words.is_empty() && !taken.contains(&words);
    name::numbered(
        if fits {
            &words
        } else if end.is_empty() {
            "skill"
        } else {
            end
        },
        |it| taken.insert(it.to_owned()),
    )
}

pub(super) fn of_file(
    catalog: &Catalog,
    file: &Document,
    text: &Text,
    name: &str,
    home: &str,
) -> Copy {
    let path = ProjectPath::from(format!("{home}{name}/{SKILL_FILE}"));
    let description = file
        .description(text)
        .or(text.title.as_deref())
        .unwrap_or(&file.name);
    let body = rewrite::moved(catalog, text.body(), file.format, text.path(), &path, None);
    (
        path,
        text.path().clone(),
        main(name, description, "", text.path(), &body).into(),
    )
}

pub(super) fn of_skill(
    catalog: &Catalog,
    skill: &Skill,
    text: &Text,
    name: &str,
    home: &str,
    is_for_codex: bool,
    files: &Files,
) -> Result<Vec<Copy>, Diagnostic> {
    let (folder, original) = (text.path().folder(), &skill.original);
    let front_matter = front_matter::read(&original.source.text);
    let settings = yaml::parse(&original.source, front_matter.settings.clone())
        .map(|it| it.to_json())
        .unwrap_or_default();
    let others = settings
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(key, _)| !OWN_KEYS.contains(&key.as_str()));
    let others: String = others
        .map(|(key, value)| format!("{key}: {value}\n"))
        .collect();
    let mut copies = Vec::new();
    for (inside, source) in skill.paths() {
        let is_main = source == *original.path();
        let source = if is_main { text.path().clone() } else { source };
        let path = ProjectPath::from(format!(
            "{home}{name}/{}",
            if is_main { SKILL_FILE } else { inside }
        ));
        let moved = |body| rewrite::moved(catalog, body, Format::Md, &source, &path, Some(folder));
        let content = match skill.files.iter().find(|file| file.name == inside) {
            _ if is_main => main(
                name,
                skill.description(text).unwrap_or(name),
                &others,
                &source,
                &moved(text.body()),
            )
            .into(),
            Some(file) if Format::of_path(inside) == Some(Format::Md) => {
                moved(&file.source.text).into()
            }
            _ => files.content(&source)?,
        };
        copies.push((path, source, content));
    }
    if is_for_codex
        && front_matter.is("disable-model-invocation", true)
        && skill.files.iter().all(|it| it.name != codex::POLICY)
    {
        let policy = "policy:\n  allow_implicit_invocation: false\n".to_owned();
        copies.push((
            format!("{home}{name}/{}", codex::POLICY).into(),
            text.path().clone(),
            policy.into(),
        ));
    }
    Ok(copies)
}

fn main(name: &str, description: &str, others: &str, source: &ProjectPath, body: &str) -> String {
    let description = quoted(&String::from_iter(
        description.chars().take(LONGEST_DESCRIPTION),
    ));
    let name = if name.starts_with(|it: char| it.is_ascii_digit())
        || ["true", "false", "null"].contains(&name)
    {
        quoted(name)
    } else {
        name.to_owned()
    };
    format!(
        "---\nname: {name}\ndescription: {description}\n{others}---\n{}\n\n{body}\n",
        exported::notice(source)
    )
}
