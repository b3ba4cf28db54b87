//! An agent's whole prompt, with its restricted files withheld.

use serde::Serialize;

use super::text::MOST_EXACT_BYTES;
use crate::bundle::Shown;
use crate::catalog::Agent;
use crate::language::Language;
use crate::llm::Tokens;
use crate::site::context::PageContext;
use crate::site::item::Item;
use crate::site::lens::Lens;

/// A longer prompt is cut on its page, and whole in a text file beside it.
const LONG_TOKENS: usize = 30_000;

#[derive(Hash, Serialize)]
pub struct Prompt {
    pieces: Vec<Shown>,
    /// A prompt that is cut can be read whole here.
    whole_href: Option<String>,
}

impl Prompt {
    pub(super) fn of(page: &PageContext<'_>, item: &Item, agent: &Agent) -> Self {
        let mut pieces = pieces(page, agent);
        let is_long = is_long(page.lens, agent, page.language);
        let mut room = if is_long {
            MOST_EXACT_BYTES / 2
        } else {
            usize::MAX
        };
        pieces.retain_mut(|piece| match piece {
            Shown::Text(text) => {
                let kept = text.floor_char_boundary(room);
                room = room.saturating_sub(text.len());
                text.truncate(kept);
                kept > 0
            }
            Shown::Withheld(_) | Shown::Outdated => room > 0,
        });
        Self {
            pieces,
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

fn pieces(page: &PageContext<'_>, agent: &Agent) -> Vec<Shown> {
    let is_shown = !super::environments::has_withheld_text(page, agent);
    page.lens
        .bundles
        .prompt(agent, page.language)
        .filter(|_| is_shown)
        .unwrap_or_default()
}
