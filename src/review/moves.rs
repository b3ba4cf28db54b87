//! Follows text across the line between open and restricted, whatever its file is called.

use foldhash::HashSet;

use super::side::{Comparison, Moves};
use super::texts::{Key, Texts, Version};

/// A shorter line, such as a heading, stands in unrelated texts too.
const SHORTEST_LINE: usize = 20;

pub(super) fn between(comparison: &Comparison, before: &Texts<'_>, after: &Texts<'_>) -> Moves {
    let mut moves = Moves::default();
    add(&mut moves, comparison, before, after);
    moves.disclosed = add(&mut moves, comparison, after, before);
    moves
}

/// Finds the lines that only `side` has in an open text, and `other` in a restricted one.
/// Gives the number of items that have some.
fn add(moves: &mut Moves, comparison: &Comparison, side: &Texts<'_>, other: &Texts<'_>) -> usize {
    let is_open = |key: &Key| comparison.shows(key.kind, key.name);
    let hidden: Vec<_> = changed(other, side)
        .filter(|(key, _)| !is_open(key))
        .collect();
    let hidden_lines: HashSet<_> = hidden.iter().flat_map(|(_, text)| lines(text)).collect();
    let unpaired = hidden.iter().filter(|(key, _)| !side.contains_key(key));
    let hidden_names: HashSet<_> = unpaired.map(|(key, _)| last_part(key.name)).collect();
    let mut found = HashSet::default();
    for (key, text) in changed(side, other).filter(|(key, _)| !hidden.is_empty() && is_open(key)) {
        let item = (key.kind, key.name.to_owned());
        let kept: HashSet<_> = other.get(key).into_iter().flat_map(lines).collect();
        let has_moved = lines(text).any(|line| hidden_lines.contains(line) && !kept.contains(line));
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

fn lines<'t>(text: &'t Version<'_>) -> impl Iterator<Item = &'t str> {
    let body = text.body.as_deref().unwrap_or_default();
    let lines = body
        .lines()
        .map(str::trim)
        .filter(|line| line.len() >= SHORTEST_LINE);
    lines.chain(
        [body]
            .into_iter()
            .chain(text.sha256)
            .filter(|whole| !whole.is_empty()),
    )
}

fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}
