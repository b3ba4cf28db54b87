//! What a runtime does with a `bundle.json`: read it, and answer the model's calls of the tools.
//!
//! A refusal is text for the model. It names only what the bundle holds and does not repeat what
//! was asked for, so a file that is withheld looks like one that does not exist.

use std::borrow::Cow;

use serde::Deserialize;

use super::json::SCHEMA;
use super::prompt::{PromptPartKind, undefuse};
use super::{BundleJson, ContextJson, SkillJson};
use crate::catalog::Mode;
use crate::name;

/// More names than this would crowd out the conversation.
const MOST_NAMED: usize = 50;

#[derive(Debug, thiserror::Error)]
pub enum UnreadableBundle {
    #[error("it is not a katalog bundle: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("it has schema {0}, and this katalog reads schema {SCHEMA}")]
    OtherSchema(u32),
}

impl BundleJson<'static> {
    pub fn parse(json: &str) -> Result<Self, UnreadableBundle> {
        #[derive(Deserialize)]
        struct Versioned {
            schema: u32,
        }
        let json = json.trim_start_matches('\u{feff}');
        match serde_json::from_str::<Versioned>(json)?.schema {
            SCHEMA => Ok(serde_json::from_str(json)?),
            other => Err(UnreadableBundle::OtherSchema(other)),
        }
    }
}

impl<'a> BundleJson<'a> {
    /// A copy that outlives its catalogue, exactly as it would be read from the file.
    pub fn into_owned(self) -> BundleJson<'static> {
        let copy = serde_json::to_value(self).and_then(serde_json::from_value);
        copy.expect("a bundle reads back as it is written")
    }

    /// `None` where the bundle does not say where they stand.
    pub fn instructions(&self) -> Option<&str> {
        self.part(PromptPartKind::Instructions)
    }

    pub fn suffix(&self) -> &str {
        self.part(PromptPartKind::Suffix).unwrap_or_default()
    }

    fn part(&self, kind: PromptPartKind) -> Option<&str> {
        let own = self.parts.as_ref()?.iter().find(|part| part.kind == kind);
        own.map_or(Some(""), |part| self.prompt.get(part.start..part.end))
    }

    /// Each file, with its body if the bundle says where that stands.
    pub fn bodies(&self) -> impl Iterator<Item = (&ContextJson<'a>, Option<Cow<'_, str>>)> {
        let mut parts = self
            .parts
            .iter()
            .flatten()
            .filter(|part| part.kind == PromptPartKind::File);
        self.context.iter().map(move |file| {
            let injected = || {
                parts
                    .next()
                    .and_then(|part| self.prompt.get(part.start..part.end))
            };
            let body = if file.mode == Mode::Link {
                file.content.as_deref()
            } else {
                file.content.as_deref().or_else(injected)
            };
            (file, body.map(|body| undefuse(body, &file.sha256)))
        })
    }

    /// The files that are read on demand, each with its text.
    pub fn linked(&self) -> impl Iterator<Item = (&ContextJson<'a>, &str)> {
        let linked = self.context.iter().filter(|file| file.mode == Mode::Link);
        linked.filter_map(|file| Some((file, file.content.as_deref()?)))
    }

    pub fn list_context(&self) -> String {
        let lines = self.linked().map(|(file, _)| {
            let line = list_line(&file.name, file.description.as_deref());
            match &*file.paths {
                [] => line,
                paths => format!("{line} (applies to {})", paths.join(", ")),
            }
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    pub fn read_context(&self, raw: &str) -> Result<&str, String> {
        let files: Vec<_> = (self.linked())
            .map(|(file, text)| (&*file.name, text))
            .collect();
        let is_injected = |file: &ContextJson<'_>| file.mode == Mode::Inject && file.name == raw;
        if self.context.iter().any(is_injected) {
            Err("That file is part of the agent's prompt: read it there.".to_owned())
        } else {
            pick("file", raw, &files)
        }
    }

    pub fn list_skills(&self) -> String {
        let line = |skill: &SkillJson<'_>| list_line(&skill.name, skill.description.as_deref());
        self.skills.iter().map(line).collect::<Vec<_>>().join("\n")
    }

    /// With an empty `file`, the skill's instructions and the paths of its files.
    pub fn read_skill(&self, raw: &str, file: &str) -> Result<String, String> {
        let skills = self.skills.iter().map(|skill| (&*skill.name, skill));
        let skill = pick("skill", raw, &skills.collect::<Vec<_>>())?;
        let files: Vec<_> = (skill.files.iter())
            .map(|file| (&*file.path, &*file.content))
            .collect();
        match file.trim().trim_start_matches("./") {
            "" | "SKILL.md" if files.is_empty() => Ok(skill.content.to_string()),
            "" | "SKILL.md" => {
                let paths: Vec<_> = files.iter().map(|(path, _)| *path).collect();
                let (content, paths) = (&skill.content, paths.join(", "));
                Ok(format!("{content}\n\nFiles of this skill: {paths}"))
            }
            path => pick("file of this skill", path, &files).map(str::to_owned),
        }
    }
}

fn list_line(name: &str, description: Option<&str>) -> String {
    let words: Vec<_> = description.unwrap_or_default().split_whitespace().collect();
    if words.is_empty() {
        format!("- {name}")
    } else {
        format!("- {name}: {}", words.join(" "))
    }
}

/// The choice that is called `raw`, in any letter case.
fn pick<T: Copy>(what: &str, raw: &str, choices: &[(&str, T)]) -> Result<T, String> {
    let folded = name::fold(raw.trim());
    let exact = choices.iter().find(|(name, _)| *name == raw);
    let loose = || choices.iter().find(|(name, _)| name::fold(name) == folded);
    if let Some((_, chosen)) = exact.or_else(loose) {
        return Ok(*chosen);
    }
    let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
    let guess = name::closest(raw, names.iter().copied());
    let guess = guess.map_or_else(String::new, |meant| format!(" Did you mean {meant}?"));
    let available = match names.len() {
        0 => "none".to_owned(),
        1..=MOST_NAMED => names.join(", "),
        all => {
            let first = names[..MOST_NAMED].join(", ");
            format!("{first} and {} more", all - MOST_NAMED)
        }
    };
    Err(format!(
        "There is no such {what}.{guess} Available: {available}"
    ))
}
