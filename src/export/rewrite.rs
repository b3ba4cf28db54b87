//! Changes a text just so far that it means the same in another file.

use std::ops::Range;
use std::sync::LazyLock;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use regex::Regex;

use crate::catalog::Format;
use crate::coding_tools::imports::{self, Dialect};
use crate::markdown::{self, Target, regions};
use crate::name::ProjectPath;
use crate::text::replaced;

/// These would end the address of a link.
const IN_ADDRESS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'#')
    .add(b'?')
    .add(b'%');

/// `body` of the file at `from`, as Markdown for the file at `to`. Links to paths in `carried` stay, as that folder moves along.
pub(super) fn moved(
    body: &str,
    format: Format,
    [from, to]: [&ProjectPath; 2],
    carried: Option<&str>,
) -> String {
    match format {
        Format::Md if markdown::may_link_locally(body) || body.contains("<a ") => {}
        Format::Md | Format::Txt => return body.to_owned(),
        _ => {
            let fence = "`".repeat(
                body.split(|it| it != '`')
                    .map(str::len)
                    .max()
                    .unwrap_or_default()
                    .max(2)
                    + 1,
            );
            return format!(
                "`{}`:\n\n{fence}{format}\n{body}\n{fence}",
                from.file_name()
            );
        }
    }
    let code = regions::code_blocks(body);
    let addresses = regions::outside_fences(body)
        .into_iter()
        .flat_map(|stretch| {
            let mut spans = Vec::from_iter(
                addresses(body, stretch.clone()).chain(addresses_in_html(body, stretch)),
            );
            spans.sort_by_key(|span| span.start);
            spans
        });
    let edits = addresses
        .filter(|span| !code.iter().any(|block| block.contains(&span.start)))
        .filter_map(|span| {
            let typed = &body[span.clone()];
            let Target::Local(markdown::Local {
                path,
                is_wiki: false,
                ..
            }) = Target::of(typed)
            else {
                return None;
            };
            let target = from
                .resolve(&path)
                .filter(|_| !path.is_empty() && !path.starts_with('/'))?;
            let end = &typed[typed.find(['#', '?']).unwrap_or(typed.len())..];
            let slash = if path.ends_with('/') { "/" } else { "" };
            let is_carried = carried.is_some_and(|folder| target.join("").starts_with(folder));
            (!is_carried).then(|| {
                (
                    span,
                    format!(
                        "{}{slash}{end}",
                        utf8_percent_encode(&to.way_to(&target), IN_ADDRESS)
                    ),
                )
            })
        });
    replaced(body, edits)
}

/// The bytes of each address that a link or the definition of one has in `stretch`.
fn addresses(body: &str, stretch: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let text = &body[stretch.clone()];
    text.match_indices(']').filter_map(move |(at, _)| {
        let line = body[..stretch.start + at]
            .rsplit('\n')
            .next()
            .unwrap_or_default()
            .trim_start();
        let is_definition = line.starts_with('[') && !line.starts_with("[^") && !line.contains(']');
        let rest = text[at + 1..]
            .strip_prefix('(')
            .or(text[at + 1..].strip_prefix(':').filter(|_| is_definition))?
            .trim_start_matches(' ');
        let (rest, length) = match rest.strip_prefix('<') {
            Some(rest) => (rest, rest.find('>')?),
            None => {
                let mut depth = 0;
                let ends = |letter: char| {
                    depth += i32::from(letter == '(') - i32::from(letter == ')');
                    depth < 0 || letter.is_whitespace()
                };
                (rest, rest.find(ends).unwrap_or(rest.len()))
            }
        };
        // A definition has nothing but a title after its address.
        let after = rest[length..]
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches([' ', '>']);
        let is_link = text[at + 1..].starts_with('(')
            || after.is_empty()
            || after.starts_with(['"', '\'', '(']);
        let start = stretch.end - rest.len();
        is_link.then_some(start..start + length)
    })
}

fn addresses_in_html(body: &str, stretch: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"<(?:img|a)\s(?:[^<>]*\s)?(?:src|href)=["']([^"'<>]+)"#)
            .expect("the pattern is valid")
    });
    let found = ADDRESS
        .captures_iter(&body[stretch.clone()])
        .filter_map(|it| it.get(1));
    found.map(move |it| stretch.start + it.start()..stretch.start + it.end())
}

/// A code block that is left open would run on into the next text.
pub(super) fn with_fence_closed(text: &str) -> String {
    let followed = format!("{text}\n\nNext.");
    let open = regions::code_blocks(&followed)
        .pop()
        .filter(|block| block.end == followed.len());
    let opening = open
        .map(|block| followed[block].trim_start())
        .unwrap_or_default();
    match &opening[..opening.len() - opening.trim_start_matches(['`', '~']).len()] {
        "" => text.to_owned(),
        fence => format!("{text}\n{fence}"),
    }
}

/// Puts backticks around each `@word` that a tool would take for an import. Gemini CLI takes any for one.
pub(super) fn without_imports(
    text: &str,
    is_for_gemini: bool,
    exists: impl Fn(&str) -> bool,
) -> String {
    let dialects = [Dialect::Claude, Dialect::Copilot]
        .into_iter()
        .chain(is_for_gemini.then_some(Dialect::Gemini));
    let mut spans: Vec<_> = dialects
        .flat_map(|dialect| {
            imports::find(text, dialect)
                .into_iter()
                .map(move |it| (dialect, it))
        })
        .filter(|(dialect, it)| {
            *dialect == Dialect::Gemini || it.looks_like_a_file() || exists(it.bare_path())
        })
        .map(|(_, it)| {
            it.span.start
                ..it.span.start
                    + text[it.span]
                        .trim_end_matches(imports::CLOSING_SIGNS)
                        .len()
                        .max(1)
        })
        .collect();
    spans.sort_by_key(|span| (span.start, span.end));
    replaced(
        text,
        spans
            .into_iter()
            .map(|span| (span.clone(), format!("`{}`", &text[span]))),
    )
}

/// `text` on one line and in quotes, which is YAML, and which the tools that read by the line take too.
pub(super) fn quoted(text: &str) -> String {
    let line = Vec::from_iter(text.split_whitespace())
        .join(" ")
        .replace("---", "—");
    serde_json::Value::from(line).to_string()
}
