//! Tells front matter from a text that merely starts with a `---` rule.

use std::ops::Range;

use crate::diagnostic::Diagnostic;
use crate::text::source::{Source, lines};
use crate::yaml::{self, Node};

const TOML_FENCE: &str = "+++";

/// Those of other tools' front matter.
const COMMON_KEYS: [&str; 12] = [
    "author", "authors", "category", "created", "date", "keywords", "modified", "slug", "tags",
    "title", "updated", "version",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FrontMatter {
    Absent,
    Closed {
        /// The bytes between the fences.
        settings: Range<usize>,
        /// Where the text after the closing fence starts.
        rest: usize,
    },
    /// It holds a known key, and no fence follows.
    Unclosed {
        fence: Range<usize>,
    },
}

/// Like [`split`], but also for TOML between `+++` lines, as Hugo and Zola write it.
pub fn split_yaml_or_toml(text: &str, is_known: impl Fn(&str) -> bool) -> FrontMatter {
    let mut lines = lines(text).skip_while(|(_, line)| line.trim().is_empty());
    let Some((fence, _)) = lines.next().filter(|(_, line)| line.trim() == TOML_FENCE) else {
        return split(text, is_known);
    };
    match lines.find(|(_, line)| line.trim() == TOML_FENCE) {
        Some((close, _)) => FrontMatter::Closed {
            settings: fence.end..close.start,
            rest: close.end,
        },
        None => FrontMatter::Unclosed { fence },
    }
}

/// Whether the settings that start at `start` follow a `+++` line.
pub fn is_toml(source: &Source, start: usize) -> bool {
    source.text[..start].trim_end().ends_with(TOML_FENCE)
}

/// Parses the bytes `settings` in the language that their fence calls for.
pub fn parse(source: &Source, settings: Range<usize>) -> Result<Node, Diagnostic> {
    if is_toml(source, settings.start) {
        yaml::parse_toml(source, settings)
    } else {
        yaml::parse(source, settings)
    }
}

/// `is_known` says whether a key is one that the caller acts on. A block that holds such a key is
/// front matter whatever else it holds, so that a typo cannot turn settings into public text.
pub fn split(text: &str, is_known: impl Fn(&str) -> bool) -> FrontMatter {
    let mut lines = lines(text).skip_while(|(_, line)| line.trim().is_empty());
    let Some((fence, _)) = lines.next().filter(|(_, line)| is_rule(line.trim_start())) else {
        return FrontMatter::Absent;
    };
    let start = fence.end;
    let Some((close, _)) = lines.find(|(_, line)| is_rule(line) || line.trim_end() == "...") else {
        let mut keys = text[start..]
            .trim_start()
            .lines()
            .take_while(|line| !line.trim().is_empty());
        return if keys.any(|line| key(line).is_some_and(&is_known)) {
            FrontMatter::Unclosed { fence }
        } else {
            FrontMatter::Absent
        };
    };
    let block = &text[start..close.start];
    let uncommented = |line| key(str::trim_start_matches(line, ['#', '{']));
    // Prose is set off from a rule by a blank line, or starts with a capital.
    let starts_with_a_key = (block.lines().find(|line| !line.starts_with('#')))
        .and_then(key)
        .is_some_and(|key| !key.starts_with(char::is_uppercase) || has_only_keys(block, &is_known));
    if block.trim().is_empty()
        || starts_with_a_key
        || block
            .lines()
            .any(|line| uncommented(line).is_some_and(|key| is_known(key) && !is_prose(line, key)))
    {
        FrontMatter::Closed {
            settings: start..close.start,
            rest: close.end,
        }
    } else {
        FrontMatter::Absent
    }
}

/// The key of a line such as `key: value`.
pub fn key(line: &str) -> Option<&str> {
    let at = memchr::memchr2(b':', b'=', line.as_bytes())?;
    let (key, value) = (&line[..at], &line[at + 1..]);
    let key = key.trim().trim_matches(['"', '\'']);
    let is_word = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-' | '.');
    (!key.is_empty() && key.chars().all(is_word) && !value.starts_with("//")).then_some(key)
}

/// `# Title: a heading`, as against `# title: a setting that is commented out`.
fn is_prose(line: &str, key: &str) -> bool {
    line.starts_with('#') && key.starts_with(char::is_uppercase)
}

/// `Title:` and `Author:` are settings, while `Q:` and `A:` are prose.
fn has_only_keys(block: &str, is_known: impl Fn(&str) -> bool) -> bool {
    let is_setting = |key: &str| is_known(key) || COMMON_KEYS.contains(&key);
    let keys: Option<Vec<_>> = block.lines().map(key).collect();
    keys.is_some_and(|keys| {
        keys.len() > 1 && keys.iter().any(|key| is_setting(&key.to_lowercase()))
    })
}

pub fn is_fence(line: &str) -> bool {
    is_rule(line) || line.trim_end() == TOML_FENCE
}

fn is_rule(line: &str) -> bool {
    let line = line.trim_end();
    line.len() >= 3 && line.bytes().all(|byte| byte == b'-')
}
