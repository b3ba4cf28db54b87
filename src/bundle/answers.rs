//! What a runtime does with a `bundle.json`: read it, and answer the model's calls of the tools.
//!
//! A refusal is text for the model. It names only what the bundle holds and does not repeat what
//! was asked for, so a file that is withheld looks like one that does not exist.

use std::borrow::Cow;

use super::json::{MessageJson, SCHEMA};
use super::prompt::{PromptPart, PromptPartKind, escaped, undefuse};
use super::{BundleJson, ContextJson, SkillJson};
use crate::catalog::{InlineKey, Mode, as_one_text};
use crate::files::schema_of;
use crate::llm::Tool;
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
        let json = json.trim_start_matches('\u{feff}');
        match schema_of(json.as_bytes())? {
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

    /// The texts that its manifest has under `key`, as one. Gives `None` where the bundle does not
    /// say where they stand.
    pub fn inline(&self, key: InlineKey) -> Option<String> {
        let kind = match key {
            InlineKey::Instructions => PromptPartKind::Instructions,
            InlineKey::Suffix => PromptPartKind::Suffix,
            InlineKey::Messages => {
                return Some(as_one_text(
                    self.messages.iter().map(|it| (Some(it.role), it.source())),
                ));
            }
        };
        let own = self.parts.as_ref()?.iter().filter(|part| part.kind == kind);
        Some(as_one_text(
            own.filter_map(|part| Some((None, self.source_of(part)?))),
        ))
    }

    /// A part of the prompt as it was written.
    pub(super) fn source_of(&self, part: &PromptPart<'_>) -> Option<Cow<'_, str>> {
        escaped(&self.prompt, part.start..part.end, &self.escapes)
    }

    /// Whether a runtime has to give a value for the variable `name`.
    pub fn requires(&self, name: &str) -> bool {
        self.variables.get(name).is_some_and(|it| {
            let is_used = !it.places.is_empty()
                || self.messages.iter().any(|it| it.places.contains_key(name));
            is_used && it.variable.default.is_none()
        })
    }

    /// Each file, with its body if the bundle says where that stands.
    pub fn bodies(&self) -> impl Iterator<Item = (&ContextJson<'a>, Option<Cow<'_, str>>)> {
        let mut parts = self
            .parts
            .iter()
            .flatten()
            .filter(|part| part.kind == PromptPartKind::File);
        self.context.iter().map(move |file| {
            let is_injected = file.content.is_none() && file.mode != Mode::Link;
            let part = if is_injected { parts.next() } else { None };
            let read_back = || match self.source_of(part?)? {
                Cow::Borrowed(body) => Some(undefuse(body, &file.sha256)),
                body => Some(body),
            };
            let known = file.source.or(file.content.as_deref());
            (file, known.map(Cow::from).or_else(read_back))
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

    /// The name of what a call of `tool` for `raw` reads, if that exists.
    pub fn read_by(&self, tool: &str, raw: &str) -> Option<&str> {
        let names: Vec<&str> = match tool {
            Tool::READ_CONTEXT => self.linked().map(|(file, _)| &*file.name).collect(),
            Tool::READ_SKILL => self.skills.iter().map(|it| &*it.name).collect(),
            _ => return None,
        };
        pick(
            "",
            raw,
            &Vec::from_iter(names.into_iter().map(|it| (it, it))),
        )
        .ok()
    }

    /// Answers a call of one of katalog's tools. `text` gives each of its arguments.
    pub fn answer<'t>(
        &self,
        tool: &str,
        text: impl Fn(&str) -> Result<&'t str, String>,
    ) -> Result<String, String> {
        match tool {
            Tool::LIST_CONTEXT => Ok(self.list_context()),
            Tool::READ_CONTEXT => Ok(self.read_context(text("name")?)?.to_owned()),
            Tool::LIST_SKILLS => Ok(self.list_skills()),
            Tool::READ_SKILL => self.read_skill(text("name")?, text("file")?),
            _ => Err("This tool needs a newer katalog than the one that serves it.".to_owned()),
        }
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

impl MessageJson {
    /// Its text as it was written.
    pub fn source(&self) -> Cow<'_, str> {
        escaped(&self.text, 0..self.text.len(), &self.escapes).unwrap_or_default()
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
