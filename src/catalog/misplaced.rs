//! Finds settings that their author meant, but that stand where they have no effect.
//!
//! katalog guesses about visibility only here, and it goes by two shapes: a block
//! of settings that is not at the top of its file, and an unknown key with a restricting value.
//! Callers ask only where no `visibility` is stated, so that one line settles a false alarm.

use std::ops::Range;

use crate::catalog::Format;
use crate::text::source::{self, Source};
use crate::yaml::{self, Node, Value, front_matter};

/// Settings without fences are told from prose only by standing this near the top.
const HEAD_LINES: usize = 12;
/// A longer block or data file is not taken for settings.
const LONGEST_SETTINGS: usize = 4096;
/// How the words for "not for everyone" start, in the site's three languages.
const RESTRICTING: [&str; 9] = [
    "privat",
    "restrict",
    "confidential",
    "secret",
    "vertraulich",
    "geheim",
    "prywatn",
    "poufn",
    "tajn",
];
/// The same for "for everyone".
const OPENING: [&str; 4] = ["public", "visible", "öffentlich", "sichtbar"];
/// The last word of a key whose value names something, as in `sidebar_label: Team`.
const NAMING: [&str; 12] = [
    "categories",
    "category",
    "description",
    "id",
    "keywords",
    "label",
    "layout",
    "name",
    "owner",
    "slug",
    "tags",
    "title",
];

/// Front matter that stands below something else.
pub struct Block {
    /// The bytes between its fences.
    pub settings: Range<usize>,
    /// Only comments, or the opening of a code block, stand above it.
    pub leads_the_text: bool,
}

/// Whether `word` is `visibility`, or a typo for it.
pub fn resembles_visibility(word: &str) -> bool {
    (7..=13).contains(&word.len()) && strsim::osa_distance(&word.to_lowercase(), "visibility") <= 2
}

/// Whether settings that cannot be read may have been meant to restrict their file.
pub fn may_restrict(settings: &str) -> bool {
    words(settings).any(|word| {
        resembles_visibility(&word) || word == "grants" || word == "public" || is_restricting(&word)
    })
}

/// The key in the settings at `range` that restricts in other words, or under another key.
pub fn restriction_in_settings(source: &Source, range: Range<usize>) -> Option<Range<usize>> {
    match front_matter::parse(source, range.clone()) {
        Ok(node) => restricting_key(&node),
        Err(_) => lines_in(&source.text, range)
            .find(|(_, line)| entry(line).is_some_and(|(key, value)| restricts(key, value)))
            .map(|(span, _)| span),
    }
}

/// The place in the body, from `start` on, that restricts the file but would be published as text.
pub fn restriction_in_body(source: &Source, start: usize, format: Format) -> Option<Range<usize>> {
    if matches!(format, Format::Yaml | Format::Json)
        && source.text.len() < LONGEST_SETTINGS
        && let Ok(data) = yaml::parse(source, 0..source.text.len())
    {
        return restriction_in_data(&data);
    }
    let fenced = blocks(&source.text, start)
        .filter(|block| block.leads_the_text || matches!(format, Format::Md | Format::Txt))
        .find_map(|block| restriction_in_settings(source, block.settings));
    let is_stated = |line: &str| {
        memchr::memchr2(b':', b'=', line.as_bytes()).is_some()
            && entry(line)
                .is_some_and(|(key, value)| resembles_visibility(key) && restricts(key, value))
    };
    let unfenced = || {
        let head = prose_lines(&source.text, start).filter(|line| !line.text.starts_with("    "));
        let mut head = head.take_while(|line| line.prose_above < HEAD_LINES);
        head.find(|line| is_stated(line.text)).map(|line| line.span)
    };
    fenced.or_else(|| matches!(format, Format::Md | Format::Txt | Format::Csv).then(unfenced)?)
}

/// The blocks of settings between fences in `text`, from `start` on. Examples in code are left out.
pub fn blocks(text: &str, start: usize) -> impl Iterator<Item = Block> {
    let has_fence = ["\n---", "\n+++"].into_iter().any(|line| {
        text[start..].starts_with(&line[1..])
            || memchr::memmem::find(&text.as_bytes()[start..], line.as_bytes()).is_some()
    });
    let lines = has_fence
        .then(|| prose_lines(text, start))
        .into_iter()
        .flatten();
    let fences = lines.filter(|line| front_matter::is_fence(line.text));
    fences.filter_map(move |fence| {
        let end = text.floor_char_boundary(fence.span.end + LONGEST_SETTINGS);
        let mut lines = lines_in(text, fence.span.end..end).peekable();
        front_matter::key(lines.peek()?.1)?;
        let is_prose = |line: &str| line.starts_with(char::is_alphabetic) && entry(line).is_none();
        let (close, last) =
            lines.find(|(_, line)| front_matter::is_fence(line) || is_prose(line))?;
        front_matter::is_fence(last).then_some(Block {
            settings: fence.span.end..close.start,
            leads_the_text: fence.prose_above == 0,
        })
    })
}

/// In a data file, `visibility` is the user's own key, unless an owner or no other data comes with
/// it, as in a misnamed `.meta.yaml`.
fn restriction_in_data(data: &Node) -> Option<Range<usize>> {
    let keys = data.entries().iter().filter_map(|(key, _)| key.as_str());
    let is_setting = |key| {
        key == "visibility"
            || (key != "name" && NAMING.contains(&key))
            || matches!(key, "mode" | "enabled")
    };
    let is_settings =
        keys.clone().any(|key| matches!(key, "owner" | "grants")) || keys.clone().all(is_setting);
    let (key, _) = data.entries().iter().find(|(key, value)| {
        key.as_str() == Some("visibility")
            && value
                .as_str()
                .is_some_and(|value| restricts("visibility", value))
    })?;
    is_settings.then(|| key.span.clone())
}

/// The same as [`restriction_in_settings`], for settings that are parsed already.
pub fn restricting_key(node: &Node) -> Option<Range<usize>> {
    node.entries().iter().find_map(|(key, value)| {
        let values = match &value.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(value),
        };
        values
            .iter()
            .find_map(|value| match key.as_str().zip(value.as_str()) {
                Some((name, value)) => restricts(name, value).then(|| key.span.clone()),
                None => restricting_key(value),
            })
    })
}

/// Whether a setting reads like `access: private`, `restricted: true` or `public: false`.
fn restricts(key: &str, value: &str) -> bool {
    // A label has two words at most, and most values are titles and descriptions.
    if letter_runs(value).nth(2).is_some() {
        return false;
    }
    let value = value.trim().to_lowercase();
    let is_opening = |word: String| OPENING.iter().any(|start| word.starts_with(start));
    match &*value {
        "true" | "yes" | "on" | "ja" | "tak" => words(key).any(|word| is_restricting(&word)),
        "false" | "no" | "off" | "nein" | "nie" => words(key).any(is_opening),
        label => {
            let is_name = words(key)
                .last()
                .is_some_and(|last| NAMING.contains(&&*last));
            let is_label = label
                .chars()
                .all(|it| it.is_alphabetic() || " -_".contains(it));
            let label: Vec<_> = words(label).collect();
            let label: Vec<_> = label.iter().map(String::as_str).collect();
            !is_name
                && is_label
                && match label[..] {
                    ["team"] | ["team", "only"] => true,
                    ["not" | "non" | "no" | "nicht" | "nie" | "read", _] => false,
                    [word, "only"] => is_restricting(word) || key.eq_ignore_ascii_case("access"),
                    [word] | [_, word] => is_restricting(word),
                    _ => false,
                }
        }
    }
}

/// An ending is allowed, but `secretary` and `privatisation` are other words.
fn is_restricting(word: &str) -> bool {
    let mut endings = RESTRICTING
        .iter()
        .filter_map(|start| word.strip_prefix(start));
    endings.any(|ending| ending.len() <= 2)
}

/// The words of a text or of a key such as `isPrivate`, in lower case.
fn words(text: &str) -> impl Iterator<Item = String> {
    letter_runs(text).map(|part| {
        let prefixed = part
            .strip_prefix("is")
            .filter(|rest| rest.starts_with(char::is_uppercase));
        prefixed.unwrap_or(part).to_lowercase()
    })
}

fn letter_runs(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|letter: char| !letter.is_alphabetic());
    parts.filter(|part| !part.is_empty())
}

/// The key and the value of a line, which may stand in a comment or in JSON.
fn entry(line: &str) -> Option<(&str, &str)> {
    let line = line
        .trim()
        .trim_start_matches("<!--")
        .trim_end_matches("-->");
    let key = front_matter::key(line)?;
    let (_, value) = line.split('#').next()?.split_once([':', '='])?;
    Some((key, value.trim().trim_matches(['"', '\'', ','])))
}

struct Line<'a> {
    span: Range<usize>,
    text: &'a str,
    /// How many lines above it are neither blank nor part of a comment.
    prose_above: usize,
}

/// The lines outside code blocks. A code block that holds most of a file is no example but the file
/// itself, as a chat assistant hands it over, so its lines count.
fn prose_lines(text: &str, start: usize) -> impl Iterator<Item = Line<'_>> {
    let (mut prose_above, mut in_comment, mut code_end) = (0, false, 0);
    let mut wrapper_end = 0;
    lines_in(text, start..text.len()).filter_map(move |(span, line)| {
        if span.start < code_end {
            return None;
        }
        let content = line.trim();
        if let Some(mark) = ["```", "~~~"]
            .into_iter()
            .find(|mark| content.starts_with(mark))
        {
            let fence = &content[..content.len() - content.trim_start_matches(&mark[..1]).len()];
            let mut below = lines_in(text, span.end..text.len());
            let close = below.find(|(_, line)| line.trim_start().starts_with(fence));
            let end = close.map_or(text.len(), |(span, _)| span.end);
            let is_wrapper = start == 0
                && wrapper_end == 0
                && (prose_above == 0 || (end - span.start) * 4 > text.len() * 3);
            if is_wrapper {
                (prose_above, wrapper_end) = (0, end);
            } else if span.end != wrapper_end {
                code_end = end;
            }
            return None;
        }
        let found = Line {
            span,
            text: line,
            prose_above,
        };
        in_comment |= content.starts_with("<!--");
        prose_above += usize::from(!in_comment && !content.is_empty());
        in_comment = in_comment && !content.contains("-->");
        Some(found)
    })
}

fn lines_in(text: &str, range: Range<usize>) -> impl Iterator<Item = (Range<usize>, &str)> {
    let lines = source::lines(&text[range.clone()]);
    lines.map(move |(span, line)| (range.start + span.start..range.start + span.end, line))
}
