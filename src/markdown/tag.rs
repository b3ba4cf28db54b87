//! One tag of HTML or JSX, as it was typed.

use std::borrow::Cow;

/// A longer tag is text, which keeps a page of `<` linear.
const LONGEST: usize = 8192;
/// The elements that cannot stand in a paragraph.
const BLOCKS: [&str; 41] = [
    "article",
    "aside",
    "blockquote",
    "caption",
    "center",
    "col",
    "colgroup",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "figcaption",
    "figure",
    "footer",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hr",
    "iframe",
    "li",
    "main",
    "nav",
    "ol",
    "p",
    "pre",
    "section",
    "summary",
    "table",
    "tbody",
    "td",
    "tfoot",
    "th",
    "thead",
    "tr",
    "ul",
    "video",
];

#[derive(Debug, Clone, Copy)]
pub(super) struct Tag<'a> {
    /// All of it, from `<` to `>`.
    pub source: &'a str,
    pub name: &'a str,
    pub is_closing: bool,
    /// It ends in `/>`.
    pub is_empty: bool,
}

impl<'a> Tag<'a> {
    pub fn at_start(text: &'a str) -> Option<Self> {
        let text = &text[..text.floor_char_boundary(LONGEST)];
        let inside = text.strip_prefix('<')?;
        let named = inside.strip_prefix('/').unwrap_or(inside);
        let mut rest =
            named.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "-.".contains(it));
        let name = &named[..named.len() - rest.len()];
        while let Some((_, _, after)) = next_attribute(rest) {
            rest = after;
        }
        let end = rest.trim_start();
        let after = end.strip_prefix("/>").or(end.strip_prefix('>'))?;
        name.starts_with(|it: char| it.is_ascii_alphabetic())
            .then(|| Self {
                source: &text[..text.len() - after.len()],
                name,
                is_closing: inside.starts_with('/'),
                is_empty: end.starts_with('/'),
            })
    }

    /// The tag that is all of `text`.
    pub fn alone(text: &'a str) -> Option<Self> {
        Self::at_start(text).filter(|tag| tag.source.len() == text.len())
    }

    /// Each name with its value, which keeps its quotes or braces.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let mut rest = &self.source[1 + usize::from(self.is_closing) + self.name.len()..];
        std::iter::from_fn(move || {
            let (name, value, after) = next_attribute(rest)?;
            rest = after;
            Some((name, value))
        })
    }

    /// The text of the attribute `name`. An expression has none.
    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        let (_, value) = self
            .attributes()
            .find(|(own, value)| own.eq_ignore_ascii_case(name) && !value.starts_with('{'))?;
        let quoted = value
            .strip_prefix(['"', '\''])
            .map(|it| &it[..it.len() - 1]);
        Some(htmlize::unescape_attribute(quoted.unwrap_or(value)))
    }

    /// JSX tells a component from an element by its capital. HTML may be all in capitals.
    pub fn is_component(self) -> bool {
        self.name.starts_with(char::is_uppercase) && self.name.contains(char::is_lowercase)
    }

    pub fn is_block(self) -> bool {
        !self.is_component() && BLOCKS.iter().any(|it| it.eq_ignore_ascii_case(self.name))
    }
}

/// A name, its value, and what follows. A spread such as `{...props}` has no name.
fn next_attribute(text: &str) -> Option<(&str, &str, &str)> {
    let start = text.strip_prefix(char::is_whitespace)?.trim_start();
    let rest =
        start.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "-_:.@".contains(it));
    let name = &start[..start.len() - rest.len()];
    let value = match rest.trim_start().strip_prefix('=') {
        Some(value) => value.trim_start(),
        None if !name.is_empty() => return Some((name, "", rest)),
        None => rest.starts_with('{').then_some(rest)?,
    };
    let length = match value.chars().next()? {
        quote @ ('"' | '\'') => value[1..].find(quote)? + 2,
        '{' => bracketed(value)?,
        _ => value.find(|it: char| it.is_whitespace() || it == '>')?,
    };
    Some((name, &value[..length], &value[length..]))
}

/// The length of the JavaScript from the bracket that `code` starts with to its partner.
pub(super) fn bracketed(code: &str) -> Option<usize> {
    let (mut depth, mut quote) = (0_usize, None);
    let mut bytes = code.bytes().enumerate().take(LONGEST);
    while let Some((at, byte)) = bytes.next() {
        match (quote, byte) {
            (Some(_), b'\\') => _ = bytes.next(),
            // An apostrophe in the text of an element opens no string that outlasts its line.
            (Some(open), _) if byte == open || byte == b'\n' && open != b'`' => quote = None,
            (Some(_), _) => {}
            (None, b'"' | b'\'' | b'`') => quote = Some(byte),
            (None, b'{' | b'(' | b'[') => depth += 1,
            (None, b'}' | b')' | b']') if depth <= 1 => return Some(at + 1),
            (None, b'}' | b')' | b']') => depth -= 1,
            (None, _) => {}
        }
    }
    None
}
