//! Changes a text just so far that it means the same in another file.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::Value;

use crate::catalog::{Catalog, Format};
use crate::coding_tools::imports::{self, Dialect};
use crate::markdown::{self, Address, regions};
use crate::name::ProjectPath;
use crate::order::Order;
use crate::text::replaced;

/// The characters that would end the address of a link.
const IN_ADDRESS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'#')
    .add(b'?')
    .add(b'%');

/// `body` of the file at `from`, as Markdown for the file at `to`. Links to paths in `carried`
/// stay, as that folder moves along.
pub(super) fn moved(
    catalog: &Catalog,
    body: &str,
    format: Format,
    from: &ProjectPath,
    to: &ProjectPath,
    carried: Option<&str>,
) -> String {
    match format {
        Format::Md => {}
        Format::Txt => return body.to_owned(),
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
    readdressed(body, |address| {
        let path = &address.target.path;
        let literal = from.resolve(path).filter(|_| !path.starts_with('/'));
        // A coding tool knows none of the short forms that the site takes.
        let target = catalog
            .target_of(from, &address.target, address.is_image)
            .or(literal.clone())?;
        let is_literal = literal.as_ref() == Some(&target);
        let is_carried = carried.is_some_and(|folder| target.join("").starts_with(folder));
        let slash = if is_literal && path.ends_with('/') {
            "/"
        } else {
            ""
        };
        let way = if is_carried {
            from.way_to(&target)
        } else {
            to.way_to(&target)
        };
        (!is_carried || !is_literal).then(|| way + slash)
    })
}

/// The Markdown `body`, in which each link to a path leads where `new_path` says, if it says so.
pub fn readdressed(body: &str, new_path: impl Fn(&Address) -> Option<String>) -> String {
    if !markdown::may_link_locally(body) && !body.contains("<a ") {
        return body.to_owned();
    }
    let addresses = markdown::addresses(body, markdown::Dialect::Prompt).into_iter();
    let edits = addresses
        .filter(|it| !it.target.is_wiki && !it.target.path.is_empty())
        .filter_map(|address| {
            Some((
                address.path_span(body),
                utf8_percent_encode(&new_path(&address)?, IN_ADDRESS).to_string(),
            ))
        });
    replaced(body, edits)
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

/// Puts backticks around each `@word` that a tool would take for an import. Gemini CLI takes any
/// for one.
pub(super) fn without_imports(
    text: &str,
    is_for_gemini: bool,
    exists: impl Fn(&str) -> bool,
) -> String {
    let dialects = [Dialect::Claude, Dialect::Copilot]
        .into_iter()
        .chain(is_for_gemini.then_some(Dialect::Gemini));
    let found = dialects.flat_map(|dialect| {
        imports::find_if(text, dialect, |it| {
            dialect == Dialect::Gemini || it.looks_like_a_file() || exists(it.bare_path())
        })
    });
    let mut spans = Vec::from_iter(found.map(|it| it.bare_span(text)));
    spans.order_by_key(|span| (span.start, span.end));
    replaced(
        text,
        spans
            .into_iter()
            .map(|span| (span.clone(), format!("`{}`", &text[span]))),
    )
}

/// `text` on one line and in quotes, which is YAML, and which the tools that read by the line take
/// too.
pub(super) fn quoted(text: &str) -> String {
    let line = Vec::from_iter(text.split_whitespace())
        .join(" ")
        .replace("---", "—");
    serde_json::Value::from(line).to_string()
}

/// `value` as TOML. A text of several lines keeps them, so that a diff shows which has changed.
pub(super) fn toml(value: &Value) -> String {
    match value {
        Value::String(text)
            if text.contains('\n')
                && !text.contains("'''")
                && !text.contains(|it: char| it.is_control() && !"\n\t".contains(it)) =>
        {
            format!("'''\n{text}'''")
        }
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(toml)).join(", ")),
        Value::Object(keys) => {
            let pairs = keys
                .iter()
                .map(|(key, it)| format!("{} = {}", Value::from(&**key), toml(it)));
            format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
        }
        Value::Null => "\"\"".to_owned(),
        other => other.to_string().replace('\u{7f}', "\\u007f"),
    }
}
