//! Assembles `prompt.md`.

use std::borrow::Cow;

use super::json::{PromptPart, PromptPartKind};
use super::{Bundle, Entry};
use crate::catalog::{Format, Skill, SkillId};
use crate::text::sha256;

pub(super) const TAG: &str = "context-file";

/// A stretch of the prompt.
pub(super) enum Piece<'a> {
    Instructions(String),
    /// Our own sentences and tags.
    Frame(String),
    /// A file's opening tag and its body.
    Block(&'a Entry),
    /// A skill's whole text.
    Preloaded(SkillId, String),
    /// A skill's name and description.
    Listed(SkillId, String),
}

impl Piece<'_> {
    /// Its text. A body stands apart, so that it need not be copied.
    pub fn stretches(&self) -> [Cow<'_, str>; 3] {
        match self {
            Self::Block(Entry { file, text, .. }) => [
                opening_tag(&file.name, file.format).into(),
                defuse(text.body()),
                "\n".into(),
            ],
            _ => [
                "".into(),
                self.own_text().unwrap_or_default().into(),
                "".into(),
            ],
        }
    }

    /// `None` for a block, whose text follows from its file.
    pub fn own_text(&self) -> Option<&str> {
        match self {
            Self::Instructions(text)
            | Self::Frame(text)
            | Self::Preloaded(_, text)
            | Self::Listed(_, text) => Some(text),
            Self::Block(_) => None,
        }
    }
}

impl Bundle {
    pub fn prompt(&self) -> String {
        self.pieces().iter().flat_map(Piece::stretches).collect()
    }

    pub(super) fn prompt_with_parts(&self) -> (String, Vec<PromptPart<'_>>) {
        let (mut prompt, mut parts) = (String::new(), Vec::new());
        for piece in self.pieces() {
            let [before, text, after] = piece.stretches();
            let start = prompt.len() + before.len();
            prompt.extend([&*before, &text, &after]);
            parts.extend(match piece {
                Piece::Instructions(_) => Some(PromptPart {
                    kind: PromptPartKind::Instructions,
                    name: None,
                    start,
                    end: start + text.trim_end().len(),
                }),
                Piece::Block(entry) => Some(PromptPart {
                    kind: PromptPartKind::File,
                    name: Some((&entry.file.name).into()),
                    start,
                    end: start + text.len(),
                }),
                _ => None,
            });
        }
        (prompt, parts)
    }

    pub(super) fn pieces(&self) -> Vec<Piece<'_>> {
        let wording = self.wording();
        let mut pieces = Vec::new();
        if let Some(instructions) = self.agent.instructions.get(&self.language) {
            pieces.push(Piece::Instructions(format!("{instructions}\n\n")));
        }
        for (id, skill) in &self.preloaded {
            pieces.push(Piece::Preloaded(*id, preloaded(skill)));
        }
        let mut injected = self.injected().peekable();
        if injected.peek().is_some() {
            pieces.push(Piece::Frame(format!("{}\n\n<{TAG}s>\n", wording.reference)));
        }
        while let Some(entry) = injected.next() {
            pieces.push(Piece::Block(entry));
            pieces.push(Piece::Frame(match injected.peek() {
                Some(_) => format!("</{TAG}>\n\n"),
                None => format!("</{TAG}>\n</{TAG}s>\n\n"),
            }));
        }
        if self.linked().next().is_some() {
            pieces.push(Piece::Frame(format!("{}\n\n", wording.linked)));
        }
        if !self.skills.is_empty() {
            pieces.push(Piece::Frame(format!("{}\n\n", wording.skills)));
        }
        // The prompt ends in one line end, not in a blank line.
        if self.agent.origin.lists_skills() && !self.skills.is_empty() {
            let skills = self.skills.iter();
            pieces.extend(skills.map(|(id, skill)| Piece::Listed(*id, listed(skill))));
        } else if let Some(
            Piece::Instructions(last) | Piece::Frame(last) | Piece::Preloaded(_, last),
        ) = pieces.last_mut()
        {
            last.pop();
        }
        pieces
    }
}

fn attribute(name: &str) -> String {
    (name.replace('"', "&quot;"))
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

fn preloaded(skill: &Skill) -> String {
    let (name, body) = (attribute(&skill.name), skill.text.body());
    format!("<skill name=\"{name}\">\n{body}\n</skill>\n\n")
}

fn listed(skill: &Skill) -> String {
    match skill.text.description() {
        Some(description) => format!("- {}: {}\n", skill.name, description.replace('\n', " ")),
        None => format!("- {}\n", skill.name),
    }
}

fn opening_tag(name: &str, format: Format) -> String {
    let (name, format) = (attribute(name), format.into_str());
    format!("<{TAG} name=\"{name}\" format=\"{format}\">\n")
}

/// Undoes [`defuse`]. A body may hold the defused form of its own accord, so its hash decides.
pub fn undefuse<'t>(body: &'t str, hash: &str) -> Cow<'t, str> {
    let defused = format!("<\\/{TAG}");
    if body.contains(&defused) && sha256(body) != hash {
        return body.replace(&defused, &format!("</{TAG}")).into();
    }
    body.into()
}

/// Writes `</context-file` as `<\/context-file`, so that a body cannot close its wrapper.
pub fn defuse(body: &str) -> Cow<'_, str> {
    let closes = |after: &[u8]| {
        after
            .get(..TAG.len())
            .is_some_and(|tag| tag.eq_ignore_ascii_case(TAG.as_bytes()))
    };
    let mut defused = String::new();
    let mut copied = 0;
    for at in memchr::memmem::find_iter(body.as_bytes(), b"</") {
        if closes(&body.as_bytes()[at + 2..]) {
            defused.push_str(&body[copied..=at]);
            defused.push('\\');
            copied = at + 1;
        }
    }
    match copied {
        0 => body.into(),
        _ => (defused + &body[copied..]).into(),
    }
}
