//! The difference between two texts, in a form that is safe to show.

use std::fmt::{self, Write};

use serde::Serialize;
use serde::ser::SerializeStruct;
use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::udiff::UnifiedHunkHeader;
use similar::{ChangeTag, DiffOp, DiffTag, DiffableStr};

use super::{credentials, invisible};
use crate::name::{apply, keywords};

const CONTEXT_LINES: usize = 2;
const CONTEXT_WORDS: usize = 3;
const LONGEST_PHRASE: usize = 20;
/// Comparing word by word takes quadratic time, so a longer change is marked as a whole.
const MOST_BYTES_BY_WORD: usize = 8_000;

/// It prints as the hunks of a unified diff.
#[derive(Debug, Default)]
pub struct TextDiff {
    pub lines: Vec<Line>,
}

#[derive(Debug)]
pub struct Line {
    pub kind: LineKind,
    pub text: String,
}

#[apply(keywords)]
pub enum LineKind {
    /// The line starts a hunk, and says where that is.
    Hunk,
    Kept,
    Removed,
    Added,
}

/// A stretch of a line, and whether its words differ from those on the other side.
pub type Words<'a> = (&'a str, bool);

impl TextDiff {
    /// The whole texts are masked, as a hunk may hold only part of a private key.
    pub fn new(before: &str, after: &str) -> Self {
        let [before, after] = [before, after].map(|body| match body {
            "" => String::new(),
            body => readable(body) + "\n",
        });
        let mut lines = unified(&before, &after, CONTEXT_LINES);
        for Line { text, .. } in &mut lines {
            text.truncate(text.trim_end_matches('\n').len());
        }
        Self { lines }
    }

    pub fn count(&self, kind: LineKind) -> usize {
        self.lines.iter().filter(|line| line.kind == kind).count()
    }

    /// Each changed phrase with a few words around it, before and after. It is empty unless that
    /// tells the whole change.
    pub fn replaced_words(&self) -> Vec<(String, String)> {
        let is_change = |line: &Line| matches!(line.kind, LineKind::Removed | LineKind::Added);
        let mut phrases = Vec::new();
        for run in self
            .lines
            .chunk_by(|a, b| is_change(a) && is_change(b))
            .filter(|run| is_change(&run[0]))
        {
            let (removed, added) =
                run.split_at(run.partition_point(|line| line.kind == LineKind::Removed));
            let [old, new] = [removed, added].map(|lines| {
                Vec::from_iter(lines.iter().flat_map(|line| line.text.split_whitespace()))
            });
            if old.is_empty()
                || new.is_empty()
                || run.iter().map(|line| line.text.len()).sum::<usize>() > MOST_BYTES_BY_WORD
            {
                return Vec::new();
            }
            for group in similar::group_diff_ops(steps(&old, &new), CONTEXT_WORDS) {
                let before =
                    Vec::from_iter(group.iter().flat_map(|it| &old[it.old_range()]).copied());
                let after =
                    Vec::from_iter(group.iter().flat_map(|it| &new[it.new_range()]).copied());
                if before.len().max(after.len()) > LONGEST_PHRASE {
                    return Vec::new();
                }
                phrases.push((before.join(" "), after.join(" ")));
            }
        }
        phrases
    }

    /// Each line in stretches. Where as many lines were added as removed, each pair is compared by
    /// word.
    pub fn by_word(&self) -> impl Iterator<Item = (LineKind, Vec<Words<'_>>)> {
        let is_change = |line: &Line| matches!(line.kind, LineKind::Removed | LineKind::Added);
        self.lines
            .chunk_by(move |a, b| is_change(a) && is_change(b))
            .flat_map(|run| {
                let (removed, added) =
                    run.split_at(run.partition_point(|line| line.kind == LineKind::Removed));
                let is_paired = removed.len() == added.len();
                run.iter().enumerate().map(move |(at, line)| {
                    let other = &run[(at + removed.len()) % run.len()].text;
                    let is_compared =
                        is_paired && line.text.len() + other.len() <= MOST_BYTES_BY_WORD;
                    (
                        line.kind,
                        if is_compared {
                            words(&line.text, other)
                        } else {
                            vec![(&*line.text, false)]
                        },
                    )
                })
            })
    }
}

/// The steps that turn one list of lines or words into the other.
pub fn steps(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    // The library's shorter ways compile all of its algorithms.
    let mut found = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff(&mut found, old, 0..old.len(), new, 0..new.len());
    found.into_inner().into_inner().into_ops()
}

/// The hunks of a unified diff with `context` lines around each change. Lines keep their ends.
pub fn unified(before: &str, after: &str, context: usize) -> Vec<Line> {
    let [old, new] = [before, after].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let mut lines = Vec::new();
    for hunk in similar::group_diff_ops(steps(&old, &new), context) {
        lines.push(Line {
            kind: LineKind::Hunk,
            text: format!("{}\n", UnifiedHunkHeader::new(&hunk)),
        });
        let changes = hunk.iter().flat_map(|step| step.iter_changes(&old, &new));
        lines.extend(changes.map(|change| Line {
            kind: match change.tag() {
                ChangeTag::Equal => LineKind::Kept,
                ChangeTag::Delete => LineKind::Removed,
                ChangeTag::Insert => LineKind::Added,
            },
            text: change.value().to_owned(),
        }));
    }
    lines
}

fn words<'a>(line: &'a str, other: &str) -> Vec<Words<'a>> {
    let own = line.tokenize_words();
    let mut steps = steps(&own, &other.tokenize_words());
    steps.retain(|step| step.tag() != DiffTag::Insert);
    let differs = |step: &DiffOp| step.tag() != DiffTag::Equal;
    let mut rest = line;
    let stretches = steps.chunk_by(|a, b| differs(a) == differs(b)).map(|run| {
        let words = run.iter().flat_map(|step| &own[step.old_range()]);
        let stretch;
        (stretch, rest) = rest.split_at(words.map(|word| word.len()).sum());
        (stretch, differs(&run[0]))
    });
    stretches.collect()
}

impl LineKind {
    pub fn sign(self) -> &'static str {
        match self {
            Self::Hunk => "",
            Self::Kept => " ",
            Self::Removed => "-",
            Self::Added => "+",
        }
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.kind.sign(), self.text)
    }
}

impl fmt::Display for TextDiff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl Serialize for TextDiff {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("TextDiff", 3)?;
        fields.serialize_field("diff", &self.to_string())?;
        fields.serialize_field("lines_added", &self.count(LineKind::Added))?;
        fields.serialize_field("lines_removed", &self.count(LineKind::Removed))?;
        fields.end()
    }
}

/// Stars out credentials, and spells out what would hide from a reviewer or steer a terminal, as in
/// `<U+200B>`.
pub fn readable(text: &str) -> String {
    let text = credentials::mask(text);
    let mut shown = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        if !matches!(character, '\n' | '\t') && invisible::is_hidden(character, before, after) {
            let _ = write!(shown, "<U+{:04X}>", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}
