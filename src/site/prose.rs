//! A body as HTML: Markdown rendered, CSV as a table, and anything else highlighted.

use std::borrow::Cow;

use serde::Serialize;

use super::context::{Lazy, PageContext};
use super::links::Addresses;
use super::locale::Locale;
use crate::catalog::{Format, Text};
use crate::markdown::{self, Diagrams, Dialect, Heading, Host, Outline, push_text};
use crate::name::ProjectPath;
use crate::text::csv::Table;
use crate::text::fingerprint::Fingerprinted;

const CONTENTS_DEPTH: usize = 2;
/// A longer table is cut, and the exact text has the rest.
const MOST_CELLS: usize = 20_000;

pub type Prose<'a> = Lazy<Body<'a>, Html>;

/// All that the HTML of a body depends on.
#[derive(Hash)]
pub struct Body<'a> {
    text: Fingerprinted<'a>,
    /// A file extension.
    kind: &'a str,
    dialect: Dialect,
    title: Cow<'a, str>,
    addresses: Addresses,
    locale: &'a Locale,
    diagrams: &'a Diagrams,
}

#[derive(Default, Serialize)]
pub struct Html {
    pub html: String,
    contents: Vec<Heading>,
    is_cut: bool,
}

/// The body of a document or a skill, which keeps its outline.
pub fn of_text<'a>(
    page: &PageContext<'a>,
    text: &'a Text,
    format: Format,
    title: Cow<'a, str>,
) -> Prose<'a> {
    new(
        page,
        text.published(),
        format.into_str(),
        text.dialect(),
        title,
        || Some(Addresses::of(page, text.path(), text.outline_if_linking()?)),
    )
}

/// `text` is in the format of the extension `kind`, and its links start from the file `source`.
pub fn of_str<'a>(
    page: &PageContext<'a>,
    text: &'a str,
    kind: &'a str,
    source: &ProjectPath,
    title: Cow<'a, str>,
) -> Prose<'a> {
    new(page, text.into(), kind, Dialect::Prompt, title, || {
        markdown::may_link_locally(text)
            .then(|| Addresses::of(page, source, &Outline::of(text, Dialect::Prompt)))
    })
}

fn new<'a>(
    page: &PageContext<'a>,
    text: Fingerprinted<'a>,
    kind: &'a str,
    dialect: Dialect,
    title: Cow<'a, str>,
    addresses: impl Fn() -> Option<Addresses>,
) -> Prose<'a> {
    let is_markdown = Format::from_extension(kind) == Some(Format::Md);
    let addresses = is_markdown.then(addresses).flatten().unwrap_or_default();
    Lazy(
        Body {
            text,
            kind,
            dialect,
            title,
            addresses,
            locale: page.locale,
            diagrams: &page.site.diagrams,
        },
        Body::html,
    )
}

impl Body<'_> {
    fn html(&self) -> Html {
        let mut html = String::from(match Format::from_extension(self.kind) {
            Some(Format::Md) => return self.markdown(),
            Some(Format::Csv) => return table(&self.text),
            Some(Format::Txt) => r#"<pre class="text-file"><code>"#,
            _ => r#"<pre tabindex="0"><code>"#,
        });
        markdown::push_code(&mut html, &self.text, self.kind);
        Html {
            html: html + "</code></pre>",
            ..Html::default()
        }
    }

    fn markdown(&self) -> Html {
        let markdown::Rendered { html, mut headings } =
            markdown::render(&self.text, self.dialect, &self.title, self);
        headings.retain(|heading| heading.depth <= CONTENTS_DEPTH && !heading.text.is_empty());
        let contents = if headings.len() > 1 {
            headings
        } else {
            Vec::new()
        };
        Html {
            html,
            contents,
            is_cut: false,
        }
    }
}

impl Host for Body<'_> {
    fn link(&self, url: &str) -> Option<String> {
        self.addresses.links.get(url).cloned()
    }

    fn image(&self, url: &str) -> Option<String> {
        self.addresses.images.get(url).cloned()
    }

    fn label(&self, key: &str) -> Option<&str> {
        self.locale.find(key)
    }

    fn diagrams(&self) -> &Diagrams {
        self.diagrams
    }
}

fn table(csv: &str) -> Html {
    let mut html = String::from(r#"<div class="scroll" tabindex="0"><table class="data">"#);
    let (mut cells, mut is_cut) = (0, false);
    for (number, (_, row)) in Table::new(csv).rows().enumerate() {
        is_cut = cells >= MOST_CELLS;
        if is_cut {
            break;
        }
        cells += row.len();
        html.push_str(if number == 0 { "<thead><tr>" } else { "<tr>" });
        for cell in &row {
            let tag = if number == 0 && !cell.trim().is_empty() {
                "th>"
            } else {
                "td>"
            };
            html.extend(["<", tag]);
            push_text(&mut html, cell);
            html.extend(["</", tag]);
        }
        html.push_str(if number == 0 {
            "</tr></thead>\n"
        } else {
            "</tr>\n"
        });
    }
    Html {
        html: html + "</table></div>",
        is_cut,
        ..Html::default()
    }
}
