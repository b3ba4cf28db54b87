//! Assembles `prompt.md`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Bundle, Entry};
use crate::catalog::{
    Envelope, Format, Instruction, Mark, Passage, Skill, SkillId, marks, resolved,
};
use crate::language::Language;
use crate::name::{apply, keywords};
use crate::text::sha256;

pub(super) const TAG: &str = "context-file";

/// A stretch of the prompt.
pub(super) enum Piece<'a> {
    /// A text of the manifest, with the language that it is in.
    Instructions(String, &'a Language),
    /// The body of a file that opens the prompt.
    Opening(&'a Entry),
    Suffix(String, &'a Language),
    /// Our own sentences and tags.
    Frame(String),
    /// A file's opening tag and its body.
    Block(&'a Entry),
    /// A skill's whole text.
    Preloaded(SkillId, String),
    /// A file as a coding tool sends it.
    Sent(&'a Entry, &'a Envelope),
    /// The same once more.
    Repeated(&'a Entry, &'a Envelope),
    Passage(&'a Passage),
}

impl Piece<'_> {
    /// Its text. A body stands apart, so that it need not be copied.
    pub fn stretches(&self) -> [Cow<'_, str>; 3] {
        match self {
            Self::Block(Entry { file, text, .. }) => [
                opening_tag(&file.name, file.format).into(),
                if text.has_end_tags() {
                    defuse(text.body())
                } else {
                    text.body().into()
                },
                "\n".into(),
            ],
            Self::Opening(entry) => ["".into(), entry.text.body().into(), "".into()],
            Self::Sent(entry, Envelope { frame, .. })
            | Self::Repeated(entry, Envelope { frame, .. }) => {
                [&frame.before, entry.text.body(), &frame.after].map(Cow::from)
            }
            _ => [
                "".into(),
                self.own_text().unwrap_or_default().into(),
                "".into(),
            ],
        }
    }

    /// `None` where the text follows from a file.
    pub fn own_text(&self) -> Option<&str> {
        match self {
            Self::Instructions(text, _)
            | Self::Suffix(text, _)
            | Self::Frame(text)
            | Self::Preloaded(_, text)
            | Self::Passage(Passage { text, .. }) => Some(text),
            Self::Sent(_, envelope) | Self::Repeated(_, envelope) => Some(&envelope.frame.before),
            Self::Block(_) | Self::Opening(_) => None,
        }
    }

    /// Whether `{{ name }}` stands for a variable in it.
    pub fn takes_variables(&self) -> bool {
        matches!(
            self,
            Self::Instructions(..) | Self::Opening(_) | Self::Suffix(..)
        )
    }
}

/// A stretch of the prompt, in bytes of UTF-8.
#[derive(Debug, Clone, Hash, Serialize, Deserialize, JsonSchema)]
pub struct PromptPart<'a> {
    pub kind: PromptPartKind,
    /// Of a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Cow<'a, str>>,
    pub start: usize,
    pub end: usize,
}

#[apply(keywords)]
pub enum PromptPartKind {
    Instructions,
    /// The body of an injected file, without its tags.
    File,
    Suffix,
}

/// The prompt, and what stands where in it.
#[derive(Default)]
pub(super) struct Layout<'a> {
    pub prompt: String,
    pub parts: Vec<PromptPart<'a>>,
    pub marks: Marks,
    /// From here on, the prompt may differ from turn to turn.
    pub cache_end: Option<usize>,
}

/// Where the marks of a text stand once its escapes are out.
#[derive(Default)]
pub(super) struct Marks {
    /// The placeholders of each variable.
    pub places: BTreeMap<String, Vec<Range<usize>>>,
    pub escapes: Vec<usize>,
}

impl Bundle {
    pub fn prompt(&self) -> String {
        match &self.frozen {
            Some(frozen) => frozen.json().prompt,
            None => self.layout().prompt,
        }
    }

    pub(super) fn layout(&self) -> Layout<'_> {
        let mut layout = Layout::default();
        for piece in self.pieces() {
            let [before, text, after] = piece.stretches();
            layout.prompt.push_str(&before);
            let start = layout.prompt.len();
            if piece.takes_variables() {
                self.write(&text, &mut layout.prompt, &mut layout.marks);
            } else {
                layout.prompt.push_str(&text);
            }
            let written = &layout.prompt[start..];
            let part = match piece {
                Piece::Instructions(..) => {
                    Some((PromptPartKind::Instructions, None, written.trim_end()))
                }
                Piece::Suffix(..) => Some((PromptPartKind::Suffix, None, written.trim_end())),
                Piece::Block(entry) | Piece::Opening(entry) | Piece::Sent(entry, _) => Some((
                    PromptPartKind::File,
                    Some((&entry.file.name).into()),
                    written,
                )),
                _ => None,
            };
            if let Some((kind, name, text)) = part {
                layout.parts.push(PromptPart {
                    kind,
                    name,
                    start,
                    end: start + text.len(),
                });
            }
            layout.prompt.push_str(&after);
        }
        // A provider may put something between two blocks, so the cut is between two lines.
        let first = layout
            .marks
            .places
            .values()
            .flatten()
            .map(|place| place.start)
            .min();
        let line = first.map(|at| layout.prompt[..at].rfind('\n').map_or(0, |end| end + 1));
        let suffix = layout
            .parts
            .last()
            .filter(|it| it.kind == PromptPartKind::Suffix);
        layout.cache_end = line.into_iter().chain(suffix.map(|it| it.start)).min();
        layout
    }

    /// Adds `source`, a text that takes variables, to `text`.
    pub(super) fn write(&self, source: &str, text: &mut String, found: &mut Marks) {
        let mut copied = 0;
        for (span, mark) in marks(source).take_while(|_| self.agent.variables.is_some()) {
            text.push_str(&source[copied..span.start]);
            let start = text.len();
            match mark {
                Mark::Escape => found.escapes.push(start),
                Mark::Placeholder(name) => {
                    text.push_str(&source[span.clone()]);
                    found
                        .places
                        .entry(name.to_owned())
                        .or_default()
                        .push(start..text.len());
                }
            }
            copied = span.end;
        }
        text.push_str(&source[copied..]);
    }

    /// `source` with each variable's example or default in place of it.
    pub(super) fn sampled<'t>(&self, source: &'t str) -> Cow<'t, str> {
        match &self.agent.variables {
            Some(variables) => resolved(source, |name| variables.get(name)?.value.sample()).into(),
            None => source.into(),
        }
    }

    pub(super) fn pieces(&self) -> Vec<Piece<'_>> {
        if self.agent.origin.is_tool() {
            return self.pieces_of_tool();
        }
        let wording = self.wording();
        let mut pieces = Vec::new();
        let inline = &self.agent.inline;
        let mut files = self
            .injected()
            .filter(|entry| entry.as_instructions)
            .peekable();
        let opening = |entry| [Piece::Opening(entry), Piece::Frame("\n\n".to_owned())];
        for Instruction { text, follows } in &inline.instructions {
            while let Some(entry) = files.next_if(|entry| follows.contains(&entry.id)) {
                pieces.extend(opening(entry));
            }
            let text = inline.delivered(text, &self.language);
            pieces.extend(
                text.map(|(language, text)| Piece::Instructions(format!("{text}\n\n"), language)),
            );
        }
        pieces.extend(files.flat_map(opening));
        for (id, skill) in &self.preloaded {
            pieces.push(Piece::Preloaded(*id, preloaded(skill, &self.language)));
        }
        let mut injected = self
            .injected()
            .filter(|entry| !entry.as_instructions)
            .peekable();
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
        if let Some((language, suffix)) = inline.delivered(&inline.suffix, &self.language) {
            pieces.push(Piece::Suffix(format!("{suffix}\n"), language));
        } else if let Some(
            Piece::Instructions(last, _) | Piece::Frame(last) | Piece::Preloaded(_, last),
        ) = pieces.last_mut()
        {
            last.pop();
        }
        pieces
    }

    fn pieces_of_tool(&self) -> Vec<Piece<'_>> {
        let sent = self
            .injected()
            .filter_map(|entry| Some((entry, entry.envelope.as_deref()?)));
        let files = sent.flat_map(|(entry, envelope)| {
            let repeats = (0..envelope.repeats).map(move |_| Piece::Repeated(entry, envelope));
            [Piece::Sent(entry, envelope)].into_iter().chain(repeats)
        });
        files
            .chain(self.agent.extras.at_start().map(Piece::Passage))
            .collect()
    }
}

fn attribute(name: &str) -> String {
    (name.replace('"', "&quot;"))
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

fn preloaded(skill: &Skill, language: &Language) -> String {
    let (name, body) = (attribute(&skill.name), skill.delivered(language).body());
    format!("<skill name=\"{name}\">\n{body}\n</skill>\n\n")
}

fn opening_tag(name: &str, format: Format) -> String {
    let (name, format) = (attribute(name), format.into_str());
    format!("<{TAG} name=\"{name}\" format=\"{format}\">\n")
}

/// The bytes `range` of `text` as their source has them, with a backslash at each of `escapes`.
pub(super) fn escaped<'t>(
    text: &'t str,
    range: Range<usize>,
    escapes: &[usize],
) -> Option<Cow<'t, str>> {
    let mut source = Cow::from(text.get(range.clone())?);
    for at in escapes
        .iter()
        .rev()
        .filter(|at| range.contains(at) && text.is_char_boundary(**at))
    {
        source.to_mut().insert(at - range.start, '\\');
    }
    Some(source)
}

/// Undoes [`defuse`]. A body may hold the defused form of its own accord, so its hash decides.
pub fn undefuse<'t>(body: &'t str, hash: &str) -> Cow<'t, str> {
    match replace_before_tag(body, "<\\/", "</") {
        Cow::Owned(source) if sha256(body) != hash => source.into(),
        _ => body.into(),
    }
}

/// Writes `</context-file` as `<\/context-file`, so that a body cannot close its wrapper.
pub fn defuse(body: &str) -> Cow<'_, str> {
    replace_before_tag(body, "</", "<\\/")
}

/// Replaces each `from` that the tag's name follows, in any letter case.
fn replace_before_tag<'t>(body: &'t str, from: &str, to: &str) -> Cow<'t, str> {
    let mut replaced = String::new();
    let mut copied = 0;
    for start in memchr::memmem::find_iter(body.as_bytes(), from) {
        let end = start + from.len();
        let name = body.get(end..end + TAG.len());
        if name.is_some_and(|name| name.eq_ignore_ascii_case(TAG)) {
            replaced.extend([&body[copied..start], to]);
            copied = end;
        }
    }
    match copied {
        0 => body.into(),
        _ => (replaced + &body[copied..]).into(),
    }
}
