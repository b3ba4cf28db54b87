//! Takes the JavaScript out of a docs page: statements go, and tags of JSX become tags of HTML.
//! Every other line keeps its number.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use regex::Regex;

use super::escape::push_attribute;
use super::regions;
use super::tag::{Tag, bracketed};
use crate::order::Order;

/// Docusaurus reads a code block in this language as MDX. It keeps formatters away from that.
const WRAPPER: &str = "mdx-code-block";

static IMPORT: LazyLock<Regex> = LazyLock::new(|| {
    let import = r#"(?m)^import[ \t]+(?:(?:(?<name>[A-Za-z0-9_$]+)|[A-Za-z0-9_$* ,]*(?:\{[^{}]*\})?)[ \t]+from[ \t]+)?['"](?<path>[^'"\n]+)['"];?[ \t]*$"#;
    Regex::new(import).expect("the pattern is valid")
});

/// The start of an export, and of a tag that has an expression, a line end or a dotted name. One
/// pattern for both would be searched for far more slowly.
static FOREIGN: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    let export = r"(?m)^export (?:(?:const|let|var) [A-Za-z0-9_$]+ *=|(?:default |async )*function[ (]|default [A-Za-z0-9_$]+;?$|\{)";
    let tag = r"<(?:[A-Za-z][A-Za-z0-9-]*(?:\n|[ \t][^<>\n]*[{\n])|/?[A-Z][A-Za-z0-9]*\.[A-Z])";
    [export, tag].map(|it| Regex::new(it).expect("the pattern is valid"))
});

/// A statement that names a file.
pub(super) struct Import<'a> {
    pub span: Range<usize>,
    pub name: Option<&'a str>,
    pub path: &'a str,
}

/// Those in code are among them.
pub(super) fn imports(body: &str) -> impl Iterator<Item = Import<'_>> {
    let found = body.contains("import ").then(|| IMPORT.captures_iter(body));
    found.into_iter().flatten().filter_map(|it| {
        Some(Import {
            span: it.get(0)?.range(),
            name: it.name("name").map(|it| it.as_str()),
            path: it.name("path")?.as_str(),
        })
    })
}

pub(super) fn may_have_any(body: &str) -> bool {
    let may_be_foreign = || body.contains('<') || body.contains("export ");
    has_wrapper(body)
        || body.contains("import ") && IMPORT.is_match(body)
        || may_be_foreign() && FOREIGN.iter().any(|it| it.is_match(body))
}

/// Whether what looks like code in `body` may be MDX.
pub(super) fn has_wrapper(body: &str) -> bool {
    body.contains(WRAPPER)
}

/// `body` without its JavaScript, or `None` if it has none. `code` has its code blocks.
pub(super) fn removed(body: &str, code: &[Range<usize>]) -> Option<String> {
    let prose = regions::outside_code(body, code);
    let imports = Vec::from_iter(imports(body).filter(|it| regions::holds(&prose, it.span.start)));
    let paths: HashMap<_, _> = imports
        .iter()
        .filter_map(|it| Some((it.name?, it.path)))
        .collect();
    let starts = FOREIGN
        .iter()
        .flat_map(|it| it.find_iter(body))
        .map(|it| it.start());
    let others = starts
        .filter(|&at| regions::holds(&prose, at))
        .filter_map(|at| {
            let rest = &body[at..];
            Some(match Tag::at_start(rest) {
                Some(tag) => (at..at + tag.source.len(), as_html(tag, &paths)),
                None => (at..at + export_length(rest)?, String::new()),
            })
        });
    let mut edits = Vec::from_iter(
        imports
            .iter()
            .map(|it| (it.span.clone(), String::new()))
            .chain(others)
            .chain(
                code.iter()
                    .flat_map(|it| wrapping_fences(body, it))
                    .flatten()
                    .map(|it| (it, String::new())),
            ),
    );
    edits.order_by_key(|(span, _)| span.start);

    let (mut text, mut copied, mut owed) = (String::new(), 0, 0);
    for (span, new) in edits
        .iter()
        .chain([&(body.len()..body.len(), String::new())])
    {
        let Some(kept) = body.get(copied..span.start) else {
            continue;
        };
        // The line ends that an edit has taken follow the line on which it ends.
        let (line, rest) = kept.split_at(kept.find('\n').unwrap_or(kept.len()));
        let ends = if rest.is_empty() {
            0
        } else {
            std::mem::take(&mut owed)
        };
        text.extend([line, &"\n".repeat(ends), rest, new]);
        owed += body[span.clone()]
            .matches('\n')
            .count()
            .saturating_sub(new.matches('\n').count());
        copied = span.end;
    }
    (text != body).then_some(text)
}

fn wrapping_fences(body: &str, block: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let text = body[block.clone()].trim_end();
    let (first, last) = (text.split_once('\n')?.0, text.rsplit_once('\n')?.1);
    let end = block.start + text.len();
    (first.trim_matches(['`', ' ']) == WRAPPER && last.trim_matches(['`', ' ']).is_empty()).then(
        || {
            [
                block.start..block.start + first.len(),
                end - last.len()..end,
            ]
        },
    )
}

/// An export ends with the first line on which no bracket is open.
fn export_length(code: &str) -> Option<usize> {
    let mut end = code.starts_with("export ").then_some(0)?;
    loop {
        match code[end..].find(['\n', '{', '(', '[']).map(|at| end + at) {
            Some(at) if code[at..].starts_with('\n') => return Some(at),
            Some(at) => end = at + bracketed(&code[at..])?,
            None => return Some(code.len()),
        }
    }
}

fn as_html(tag: Tag<'_>, paths: &HashMap<&str, &str>) -> String {
    let mut html = format!(
        "<{}{}",
        if tag.is_closing { "/" } else { "" },
        tag.name.replace('.', "-")
    );
    // In a sentence, the tag keeps its line ends, as a blank line would end the paragraph.
    let mut line_ends = tag
        .source
        .matches('\n')
        .filter(|_| !tag.is_block() && !tag.is_component());
    for (name, value) in tag
        .attributes()
        .filter(|(name, _)| name.starts_with(char::is_alphabetic) && !name.contains('@'))
    {
        let value = match value.strip_prefix('{') {
            Some(code) => {
                constant(code[..code.len() - 1].trim(), paths).map(|it| unescaped(it).into())
            }
            None => tag.attribute(name),
        };
        if let Some(value) = value {
            let mut escaped = String::new();
            push_attribute(&mut escaped, &value);
            html.extend([
                line_ends.next().unwrap_or(" "),
                name,
                "=\"",
                &escaped.replace('\n', "&#10;"),
                "\"",
            ]);
        }
    }
    // The other line ends each need an attribute, which means nothing.
    html.extend(line_ends.map(|_| "\n_"));
    html + if tag.is_empty { " />" } else { ">" }
}

/// The value of an expression that is a number, a string, or a file's address.
fn constant<'a>(code: &'a str, paths: &HashMap<&str, &'a str>) -> Option<&'a str> {
    let argument = ["require(", "useBaseUrl("]
        .iter()
        .find_map(|call| code.strip_prefix(call));
    let literal = argument.unwrap_or(code);
    let value = match literal.strip_prefix(['"', '\'', '`']) {
        Some(rest) => rest.rsplit_once(&literal[..1])?.0,
        None if code.parse::<f64>().is_ok() => code,
        None => paths.get(code.trim_end_matches(".src"))?,
    };
    Some(value)
}

/// The text that a string of JavaScript stands for.
fn unescaped(literal: &str) -> String {
    let mut letters = literal.chars();
    let text = std::iter::from_fn(|| match letters.next()? {
        '\\' => letters.next().map(|it| match it {
            'n' => '\n',
            't' => '\t',
            other => other,
        }),
        plain => Some(plain),
    });
    text.collect()
}
