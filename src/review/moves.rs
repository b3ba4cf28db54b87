//! Follows text across the line between open and restricted, whatever its file is called.

use foldhash::HashSet;

use super::comparison::{Comparison, Moves};
use super::edits::Edit;
use super::renames::last_part;
use super::texts::{self, Key, Version};
use crate::text::fingerprint::Fingerprint;

/// A shorter line, such as a heading, stands in unrelated texts too.
const SHORTEST_LINE: usize = 20;
/// So many words in a row show where a text came from, however its lines were broken or marked up.
const WORDS_IN_A_ROW: usize = 6;

/// One edit, seen from one of its sides.
#[derive(Clone, Copy)]
struct Seen<'e, 'a> {
    key: Key<'a>,
    own: Option<&'e Version<'a>>,
    other: Option<&'e Version<'a>>,
    /// Its file, skill or agent is on one side only.
    is_unpaired: bool,
}

/// Adds what `edits` have moved to the moves of `comparison`.
pub(super) fn add<'a>(comparison: &mut Comparison<'a>, edits: &[Edit<'a>]) {
    if comparison.scope.audience.is_none() || edits.is_empty() {
        return;
    }
    // What was moved into a restricted file need not be in any bundle now.
    let mut unshipped = comparison.sources().map_or_else(
        || texts::of_catalog(comparison.catalog_after(), None),
        |_| Default::default(),
    );
    let edited: HashSet<_> = edits
        .iter()
        .filter(|it| it.after.is_some())
        .map(|it| it.key)
        .collect();
    unshipped.retain(|key, _| !comparison.shows(key.kind, key.name) && !edited.contains(key));
    let existed: HashSet<_> = edits
        .iter()
        .filter(|it| it.before.is_some())
        .map(|it| (it.key.kind.of_item(), it.key.name))
        .collect();
    let is_unpaired = |key: Key<'a>| {
        let item = (key.kind.of_item(), key.name);
        !comparison.exists_now(key.kind, key.name)
            || !(existed.contains(&item) || comparison.known.before.contains_key(&item))
    };
    let seen = edits.iter().filter(|it| it.changes_body()).map(|it| Seen {
        key: it.key,
        own: it.before.as_ref(),
        other: it.after.as_ref(),
        is_unpaired: is_unpaired(it.key),
    });
    let unshipped = unshipped.iter().map(|(&key, text)| Seen {
        key,
        own: None,
        other: Some(text),
        is_unpaired: is_unpaired(key),
    });
    let from_before = Vec::from_iter(seen.chain(unshipped));
    let from_after = Vec::from_iter(from_before.iter().map(|&it| Seen {
        own: it.other,
        other: it.own,
        ..it
    }));
    let mut moves = comparison.moves.clone();
    follow(&mut moves, comparison, &from_before);
    moves.disclosed = follow(&mut moves, comparison, &from_after);
    comparison.moves = moves;
}

/// Finds the passages that one side has in an open text, and the other in a restricted one.
/// Gives the number of items that have some.
fn follow(moves: &mut Moves, comparison: &Comparison, edits: &[Seen<'_, '_>]) -> usize {
    let (open, mut hidden): (Vec<&Seen>, Vec<_>) = edits
        .iter()
        .partition(|it| comparison.shows(it.key.kind, it.key.name));
    hidden.retain(|it| it.other.is_some());
    let secret: HashSet<_> = hidden
        .iter()
        .flat_map(|it| it.other)
        .flat_map(passages)
        .collect();
    let hidden_names: HashSet<_> = hidden
        .iter()
        .filter(|it| it.own.is_none() && it.is_unpaired)
        .map(|it| last_part(it.key.name))
        .collect();
    let mut found = HashSet::default();
    for (edit, text) in open
        .into_iter()
        .filter(|_| !hidden.is_empty())
        .filter_map(|it| Some((it, it.own?)))
    {
        let item = (edit.key.kind, edit.key.name.to_owned());
        let kept: HashSet<_> = edit.other.into_iter().flat_map(passages).collect();
        let has_moved = passages(text)
            .iter()
            .any(|it| secret.contains(it) && !kept.contains(it));
        if edit.is_unpaired && (has_moved || hidden_names.contains(last_part(edit.key.name))) {
            moves.whole.insert(item.clone());
            found.insert(item);
        } else if has_moved {
            moves.partial.insert(item.clone());
            found.insert(item);
        } else if edit.is_unpaired && !hidden_names.is_empty() {
            // It may have been moved and rewritten.
            moves.partial.insert(item);
        }
    }
    found.len()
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
