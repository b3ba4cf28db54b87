//! An agent's whole prompt, with its restricted files withheld.

use serde::Serialize;

use super::text::MOST_EXACT_BYTES;
use super::verbatim::Fetched;
use crate::bundle::Shown;
use crate::catalog::Agent;
use crate::language::Language;
use crate::llm::Tokens;
use crate::site::context::PageContext;
use crate::site::item::{Item, Section};
use crate::site::lens::Lens;
use crate::text::fingerprint::Fingerprinted;

/// A longer prompt is cut on its page, and whole in a text file beside it.
const LONG_TOKENS: usize = 30_000;

#[derive(Hash, Serialize)]
pub struct Prompt<'a> {
    pieces: Vec<Piece<'a>>,
    /// A prompt that is cut can be read whole here.
    whole_href: Option<String>,
}

#[derive(Hash, Serialize)]
#[serde(rename_all = "lowercase")]
enum Piece<'a> {
    Withheld(Tokens),
    Outdated,
    #[serde(untagged)]
    Text {
        text: String,
    },
    #[serde(untagged)]
    Body {
        text: Fingerprinted<'a>,
        href: Fetched<'a>,
    },
}

impl<'a> Prompt<'a> {
    pub(super) fn of(page: &PageContext<'a>, item: &Item, agent: &Agent) -> Self {
        let is_long = is_long(page.lens, agent, page.language);
        let mut room = if is_long {
            MOST_EXACT_BYTES / 2
        } else {
            usize::MAX
        };
        let pieces = pieces(page, agent).into_iter().map_while(|piece| {
            let left = Some(room).filter(|left| *left > 0)?;
            let mut cut = |text: &str| {
                room = left.saturating_sub(text.len());
                Piece::Text {
                    text: text[..text.floor_char_boundary(left)].to_owned(),
                }
            };
            Some(match piece {
                Shown::Body(id, text) if !is_long && let Some(file) = page.site.view.file(id) => {
                    Piece::Body {
                        text: text.published(),
                        href: Fetched::of(page, Section::Context, file, text),
                    }
                }
                Shown::Body(_, text) => cut(text.body()),
                Shown::Text(text) => cut(&text),
                Shown::Withheld(tokens) => Piece::Withheld(tokens),
                Shown::Outdated => Piece::Outdated,
            })
        });
        Self {
            pieces: pieces.collect(),
            whole_href: is_long
                .then(|| page.href(&(page.stem(item.section(), item.slug()) + ".txt"))),
        }
    }
}

pub fn is_long(lens: &Lens, agent: &Agent, reader: &Language) -> bool {
    let cost = lens.bundles.cost(agent, reader);
    cost.is_some_and(|cost| cost.prompt().counted > LONG_TOKENS)
}

pub fn plain(page: &PageContext<'_>, agent: &Agent) -> String {
    let text = |piece| match piece {
        Shown::Text(text) => text,
        Shown::Body(_, text) => text.body().to_owned(),
        Shown::Outdated => format!("[{}]\n", page.locale.text("export-outdated")),
        Shown::Withheld(tokens) => {
            let file = page
                .locale
                .count("count-restricted-files", Tokens::exact(1));
            format!("[{file}, {}]\n", page.locale.count("count-tokens", tokens))
        }
    };
    pieces(page, agent).into_iter().map(text).collect()
}

fn pieces<'a>(page: &PageContext<'a>, agent: &Agent) -> Vec<Shown<'a>> {
    let is_shown = !super::environments::has_withheld_text(page, agent);
    page.lens
        .bundles
        .prompt(agent, page.language)
        .filter(|_| is_shown)
        .unwrap_or_default()
}
