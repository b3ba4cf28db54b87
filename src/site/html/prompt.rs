//! An agent's whole prompt, with its restricted files withheld.

use serde::Serialize;

use super::bundle_language;
use super::text::MOST_EXACT_BYTES;
use crate::bundle::Shown;
use crate::catalog::Agent;
use crate::language::Language;
use crate::model::Tokens;
use crate::site::Site;
use crate::site::edition::Place;
use crate::site::item::Item;

/// A longer prompt is cut on its page, and whole in a text file beside it.
const LONG_TOKENS: usize = 30_000;

#[derive(Serialize)]
pub struct Prompt<'a> {
    pieces: Vec<Piece>,
    lang: &'a str,
    /// Where a prompt that is cut can be read whole.
    whole_href: Option<String>,
}

#[derive(Serialize)]
struct Piece {
    text: String,
    withheld: bool,
}

impl<'a> Prompt<'a> {
    pub(super) fn of(place: &Place<'a>, item: &Item, agent: &'a Agent) -> Self {
        let mut pieces = pieces(place, agent);
        let is_long = is_long(place.site, agent, place.language);
        if is_long {
            let mut room = MOST_EXACT_BYTES / 2;
            pieces.retain_mut(|piece| {
                piece.text.truncate(piece.text.floor_char_boundary(room));
                room -= piece.text.len();
                !piece.text.is_empty()
            });
        }
        let lang = bundle_language(agent, place.language).as_str();
        Self {
            pieces,
            lang,
            whole_href: is_long.then(|| place.href(&item.path(".txt"))),
        }
    }
}

pub fn is_long(site: &Site, agent: &Agent, reader: &Language) -> bool {
    let cost = site.bundles.cost(agent, bundle_language(agent, reader));
    cost.is_some_and(|cost| cost.prompt().counted > LONG_TOKENS)
}

pub fn plain(place: &Place<'_>, agent: &Agent) -> String {
    let text = |piece: Piece| {
        if piece.withheld {
            format!("[{}]\n", piece.text)
        } else {
            piece.text
        }
    };
    pieces(place, agent).into_iter().map(text).collect()
}

/// All that is said of restricted files: "1 restricted file, 412 tokens".
pub fn withheld(place: &Place<'_>, files: &[Tokens]) -> String {
    let tokens = place.locale.tokens(files.iter().copied().sum());
    format!(
        "{}, {tokens}",
        place.locale.count("count-restricted-files", files.len())
    )
}

fn pieces(place: &Place<'_>, agent: &Agent) -> Vec<Piece> {
    let shown = place
        .site
        .bundles
        .prompt(agent, bundle_language(agent, place.language));
    let piece = |shown| match shown {
        Shown::Instructions(text) | Shown::Frame(text) | Shown::File(_, text) => Piece {
            text,
            withheld: false,
        },
        Shown::Withheld(tokens) => Piece {
            text: withheld(place, &[tokens]),
            withheld: true,
        },
    };
    shown.into_iter().flatten().map(piece).collect()
}
