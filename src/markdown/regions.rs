//! The parts of a Markdown text that coding tools pass over: code and comments.

use std::borrow::Cow;
use std::ops::Range;

use comrak::nodes::NodeValue;
use comrak::{Arena, Options};
use foldhash::HashMap;

use crate::text::source::lines;

/// The bytes of each stretch of prose, in order: all but code blocks, code spans and comments.
pub fn prose(text: &str) -> Vec<Range<usize>> {
    let is_prose = |value: &NodeValue| {
        matches!(
            value,
            NodeValue::HtmlBlock(_) | NodeValue::Paragraph | NodeValue::Heading(_)
        )
    };
    let blocks = blocks(text, is_prose).into_iter();
    blocks
        .flat_map(|block| outside_backticks(text, block))
        .flat_map(|stretch| outside_comments(text, stretch))
        .collect()
}

/// The stretches that are neither fenced code nor between backticks, in order.
pub fn outside_fences(text: &str) -> Vec<Range<usize>> {
    let fences = fenced_blocks(text);
    let starts = [0].into_iter().chain(fences.iter().map(|it| it.end));
    let ends = fences.iter().map(|it| it.start).chain([text.len()]);
    starts
        .zip(ends)
        .flat_map(|(start, end)| outside_backticks(text, start..end))
        .collect()
}

/// Whether one of `stretches`, which are in order, holds the byte `at`.
pub fn holds(stretches: &[Range<usize>], at: usize) -> bool {
    let next = stretches.get(stretches.partition_point(|stretch| stretch.end <= at));
    next.is_some_and(|stretch| stretch.contains(&at))
}

/// The bytes of each code block, in order.
pub fn code_blocks(text: &str) -> Vec<Range<usize>> {
    blocks(text, |value| matches!(value, NodeValue::CodeBlock(_)))
}

/// The bytes of each code block that has fences, in order.
pub fn fenced_blocks(text: &str) -> Vec<Range<usize>> {
    blocks(
        text,
        |value| matches!(value, NodeValue::CodeBlock(code) if code.fenced),
    )
}

/// `text` without the HTML comments that start a block. Those in code or in a sentence stay.
pub fn without_block_comments(text: &str) -> Cow<'_, str> {
    if !text.contains("<!--") {
        return text.into();
    }
    let is_comment = |value: &NodeValue| match value {
        NodeValue::HtmlBlock(html) => html.literal.trim_start().starts_with("<!--"),
        _ => false,
    };
    let mut kept = String::new();
    let mut copied = 0;
    for block in blocks(text, is_comment) {
        kept.push_str(&text[copied..block.start]);
        let rest = outside_comments(text, block.clone()).into_iter();
        let rest: String = rest.map(|stretch| &text[stretch]).collect();
        if !rest.trim().is_empty() {
            kept.push_str(&rest);
        }
        copied = block.end;
    }
    (kept + &text[copied..]).into()
}

/// The stretches of `within` that are not between two equal runs of backticks.
pub fn outside_backticks(text: &str, within: Range<usize>) -> Vec<Range<usize>> {
    let mut runs = Vec::<Range<usize>>::new();
    for at in memchr::memchr_iter(b'`', text[within.clone()].as_bytes()) {
        let at = within.start + at;
        match runs.last_mut() {
            Some(run) if run.end == at => run.end += 1,
            _ => runs.push(at..at + 1),
        }
    }
    let mut later = HashMap::default();
    let backwards = runs.iter().rev();
    let closers: Vec<_> = backwards
        .map(|run| later.insert(run.len(), run.end))
        .collect();

    let mut stretches = Vec::new();
    let mut start = within.start;
    for (run, closer) in runs.iter().zip(closers.into_iter().rev()) {
        if let Some(end) = closer.filter(|_| run.start >= start) {
            stretches.push(start..run.start);
            start = end;
        }
    }
    stretches.push(start..within.end);
    stretches
}

fn outside_comments(text: &str, within: Range<usize>) -> Vec<Range<usize>> {
    let find = |from: usize, mark| Some(from + text[from..within.end].find(mark)?);
    let mut stretches = Vec::new();
    let mut start = within.start;
    while let Some(open) = find(start, "<!--")
        && let Some(close) = find(open, "-->")
    {
        stretches.push(start..open);
        start = close + "-->".len();
    }
    stretches.push(start..within.end);
    stretches
}

/// The whole lines of the blocks that `wanted` picks, in order and without overlap.
fn blocks(text: &str, wanted: impl Fn(&NodeValue) -> bool) -> Vec<Range<usize>> {
    let starts: Vec<_> = lines(text).map(|(span, _)| span.start).collect();
    let start_of = |line: usize| starts.get(line).copied().unwrap_or(text.len());
    let arena = Arena::new();
    let mut blocks = Vec::new();
    let mut reached = 0;
    for node in comrak::parse_document(&arena, text, &Options::default()).descendants() {
        let data = node.data();
        if wanted(&data.value) {
            let first = data.sourcepos.start.line.saturating_sub(1);
            let after = match &data.value {
                NodeValue::HtmlBlock(html) => first + html.literal.lines().count(),
                _ => data.sourcepos.end.line,
            };
            let start = start_of(first).max(reached);
            reached = start_of(after).max(start);
            blocks.push(start..reached);
        }
    }
    blocks
}

/// The stretches outside code blocks and code spans. A span ends with its paragraph at the latest.
pub(super) fn outside_code(body: &str, code: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut paragraphs = Vec::<Range<usize>>::new();
    for (span, _) in
        lines(body).filter(|(span, line)| !line.trim().is_empty() && !holds(code, span.start))
    {
        match paragraphs.last_mut() {
            Some(last) if last.end == span.start => last.end = span.end,
            _ => paragraphs.push(span),
        }
    }
    paragraphs
        .into_iter()
        .flat_map(|span| outside_backticks(body, span))
        .collect()
}
