//! A body as running text, for excerpts and search.
//!
//! The common markup is stripped line by line, with no parsing: the code runs over every body of a
//! build, and a stray `*` in a snippet does no harm.

use crate::text::{scan, source};

/// The words of `body`, with a line for each paragraph, heading, item, row and line of code.
pub fn plain_text(body: &str) -> String {
    let mut text = String::with_capacity(body.len());
    let mut in_code = false;
    let mut in_paragraph = false;
    for line in source::lines(body).map(|(_, line)| line.trim()) {
        let was_in_paragraph = std::mem::take(&mut in_paragraph);
        let start = text.len();
        if line.starts_with("```") || line.starts_with("~~~") {
            in_code = !in_code;
        } else if in_code {
            text.push_str(line);
        } else if !line.bytes().all(|byte| b"-=*_|:>/ ".contains(&byte)) {
            let words = without_block_markers(line);
            if was_in_paragraph && words.len() == line.len() && !starts_own_line(line) {
                text.pop();
                text.push(' ');
            }
            push_words(&mut text, words, line.starts_with('|'));
            in_paragraph = text.len() > start && !line.starts_with(['#', '|', '<', '!', '?', '=']);
        }
        if text.len() > start {
            text.push('\n');
        }
    }
    text.pop();
    text
}

/// A tag, or a numbered item.
fn starts_own_line(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    line.starts_with('<') || after_number.len() < line.len() && after_number.starts_with(['.', ')'])
}

fn without_block_markers(line: &str) -> &str {
    let mut line = line.trim_start_matches(['>', ' ']);
    if line.starts_with("[!") {
        return line
            .split_once(']')
            .map_or(line, |(_, title)| title.trim_start_matches(['+', '-', ' ']));
    }
    if line.starts_with(":::") {
        return line.split_once([' ', '[']).map_or("", |(_, title)| title);
    }
    if line.starts_with("import ") && line.trim_end_matches(';').ends_with(['\'', '"']) {
        return "";
    }
    match line.split_once(' ') {
        Some((marker, rest)) if marker.bytes().all(|byte| byte == b'#') => {
            let pin = rest
                .rsplit_once('{')
                .filter(|(_, pin)| pin.trim_start_matches([':', ' ']).starts_with('#'));
            line = pin.map_or(rest, |(heading, _)| heading.trim_end());
        }
        Some(("!!!" | "???" | "???+" | "===", rest))
            if !rest.contains(' ') || rest.ends_with('"') =>
        {
            line = rest
                .split_once('"')
                .map_or("", |(_, title)| title.trim_end_matches('"'));
        }
        Some(("-" | "*" | "+", rest)) => {
            line = rest
                .strip_prefix("[ ] ")
                .or_else(|| rest.strip_prefix("[x] "))
                .unwrap_or(rest);
        }
        _ => {}
    }
    line.trim_matches(['|', ' '])
}

fn push_words(text: &mut String, mut line: &str, is_table_row: bool) {
    let length = line.len();
    for from_start in scan::find_all(line.as_bytes(), is_mark) {
        // A mark in an address or in a footnote's label has been skipped with it.
        let Some(at) = from_start.checked_sub(length - line.len()) else {
            continue;
        };
        let (words, rest) = line.split_at(at);
        let (mark, mut rest) = rest.split_at(1);
        match mark {
            "|" if is_table_row => {
                text.push_str(words.trim_end());
                text.push_str(" · ");
                rest = rest.trim_start();
            }
            "[" if rest.starts_with('^') => {
                text.push_str(words);
                rest = skip_past(rest, b']').map_or(rest, |after| after.trim_start_matches(':'));
            }
            "[" => text.push_str(words.strip_suffix('!').unwrap_or(words)),
            "]" if rest.starts_with('(') => {
                text.push_str(words);
                rest = skip_past(rest, b')').unwrap_or(rest);
            }
            "|" => text.push_str(&line[..=at]),
            "*" if words.ends_with(' ') && rest.starts_with(' ') => text.push_str(&line[..=at]),
            _ => text.push_str(words),
        }
        line = rest;
    }
    text.push_str(line);
}

fn is_mark(byte: u8) -> bool {
    (byte == b'*') | (byte == b'`') | (byte == b'[') | (byte == b']') | (byte == b'|')
}

/// What follows the next `end`. The search is bounded, so that a line of openers stays linear.
fn skip_past(text: &str, end: u8) -> Option<&str> {
    let at = memchr::memchr(end, &text.as_bytes()[..text.len().min(2048)])?;
    Some(&text[at + 1..])
}
