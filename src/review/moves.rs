//! Follows text across the line between open and restricted, whatever its file is called.

use foldhash::HashSet;

use super::side::{Comparison, Moves};
use super::texts::{Key, Texts, Version};
use crate::text::fingerprint::Fingerprint;

/// A shorter line, such as a heading, stands in unrelated texts too.
const SHORTEST_LINE: usize = 20;
/// So many words in a row show where a text came from, however its lines were broken or marked up.
const WORDS_IN_A_ROW: usize = 6;

pub(super) fn between(comparison: &Comparison, before: &Texts<'_>, after: &Texts<'_>) -> Moves {
    let mut moves = Moves::default();
    add(&mut moves, comparison, before, after);
    moves.disclosed = add(&mut moves, comparison, after, before);
    moves
}

/// Finds the passages that only `side` has in an open text, and `other` in a restricted one.
/// Gives the number of items that have some.
fn add(moves: &mut Moves, comparison: &Comparison, side: &Texts<'_>, other: &Texts<'_>) -> usize {
    let is_open = |key: &Key| comparison.shows(key.kind, key.name);
    let hidden: Vec<_> = changed(other, side)
        .filter(|(key, _)| !is_open(key))
        .collect();
    let secret: HashSet<_> = hidden.iter().flat_map(|(_, text)| passages(text)).collect();
    let unpaired = hidden.iter().filter(|(key, _)| !side.contains_key(key));
    let hidden_names: HashSet<_> = unpaired.map(|(key, _)| last_part(key.name)).collect();
    let mut found = HashSet::default();
    for (key, text) in changed(side, other).filter(|(key, _)| !hidden.is_empty() && is_open(key)) {
        let item = (key.kind, key.name.to_owned());
        let kept: HashSet<_> = other.get(key).into_iter().flat_map(passages).collect();
        let has_moved = passages(text)
            .iter()
            .any(|it| secret.contains(it) && !kept.contains(it));
        let is_unpaired = !comparison.is_on_both_sides(key.kind, key.name);
        if is_unpaired && (has_moved || hidden_names.contains(last_part(key.name))) {
            moves.whole.insert(item.clone());
            found.insert(item);
        } else if has_moved {
            moves.partial.insert(item.clone());
            found.insert(item);
        } else if is_unpaired && !hidden_names.is_empty() {
            // It may have been moved and rewritten.
            moves.partial.insert(item);
        }
    }
    found.len()
}

/// The texts of `side` that `other` does not have like this.
fn changed<'t, 'a>(
    side: &'t Texts<'a>,
    other: &'t Texts<'_>,
) -> impl Iterator<Item = (&'t Key<'a>, &'t Version<'a>)> {
    side.iter()
        .filter(|(key, text)| other.get(key).is_none_or(|other| !other.has_body_of(text)))
}

/// Hashes the whole text, each of its longer lines, and each run of words.
fn passages(text: &Version<'_>) -> Vec<Fingerprint> {
    let body = text.body.as_deref().unwrap_or_default();
    let words = |text| {
        let words = str::split(text, |letter: char| !letter.is_alphanumeric());
        words.filter(|word| !word.is_empty()).collect::<Vec<_>>()
    };
    let wholes = [body]
        .into_iter()
        .chain(text.hash())
        .filter(|whole| !whole.is_empty());
    let lines = body
        .lines()
        .filter(|line| line.trim().len() >= SHORTEST_LINE)
        .map(words);
    (wholes.map(Fingerprint::of))
        .chain(lines.filter(|line| !line.is_empty()).map(Fingerprint::of))
        .chain(words(body).windows(WORDS_IN_A_ROW).map(Fingerprint::of))
        .collect()
}

fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}
