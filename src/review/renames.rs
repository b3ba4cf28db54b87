//! Tells which of the things that are gone live on under another name.

use foldhash::{HashMap, HashSet};

use super::Kind;
use super::items::{self, Items};
use crate::catalog::{Catalog, Document};
use crate::order::IntoMap;
use crate::text::fingerprint::Fingerprint;

/// With more pairs than this, only those with the same text or the same last part of their name are
/// compared.
const MOST_PAIRS: usize = 40_000;

/// The former name of each thing that was renamed, by its kind and its new name.
pub type Renames<'a> = HashMap<(Kind, &'a str), &'a str>;

pub fn renames<'a>(then: &'a Catalog, now: &'a Catalog) -> Renames<'a> {
    between(&items::of(then), &items::of(now))
}

/// As in git, a text counts as renamed if at least half of it has stayed the same. So does one that
/// has kept a translation.
pub(super) fn between<'a>(then: &Items<'a>, now: &Items<'a>) -> Renames<'a> {
    let only_in = |own: &Items<'a>, other: &Items<'a>| {
        let only = own
            .iter()
            .filter(|(key, _)| !other.contains_key(*key))
            .into_map();
        Vec::from_iter(only.into_iter().map(|(&(kind, name), item)| Candidate {
            kind,
            name,
            text: item.text,
            document: item.document,
        }))
    };
    let (gone, new) = (only_in(then, now), only_in(now, then));
    if gone.is_empty() || new.is_empty() {
        return Renames::default();
    }
    let mut likely = HashMap::<_, Vec<_>>::default();
    for (at, candidate) in gone.iter().enumerate() {
        candidate
            .clues()
            .into_iter()
            .for_each(|clue| likely.entry(clue).or_default().push(at));
    }
    let passages = Vec::from_iter(gone.iter().map(Candidate::word_pairs));
    let everyone = Vec::from_iter((0..gone.len()).filter(|_| gone.len() * new.len() <= MOST_PAIRS));
    let mut matches = Vec::new();
    for candidate in &new {
        let (own, clues) = (candidate.word_pairs(), candidate.clues());
        let likely = clues
            .iter()
            .filter_map(|clue| likely.get(clue))
            .filter(|all| all.len() * all.len() <= MOST_PAIRS);
        for &at in likely
            .flatten()
            .chain(&everyone)
            .filter(|&&at| gone[at].kind == candidate.kind)
        {
            let percent = 200 * own.intersection(&passages[at]).count()
                / (own.len() + passages[at].len()).max(1);
            let shares_translation = candidate
                .translations()
                .any(|own| gone[at].translations().any(|it| it == own));
            let is_namesake = last_part(gone[at].name) == last_part(candidate.name);
            matches.extend((percent >= 50 || shares_translation).then_some((
                std::cmp::Reverse((percent, is_namesake)),
                candidate.kind,
                candidate.name,
                gone[at].name,
            )));
        }
    }
    matches.sort_unstable();
    let (mut renames, mut taken) = (Renames::default(), HashSet::default());
    for (_, kind, new, old) in matches {
        if !renames.contains_key(&(kind, new)) && taken.insert((kind, old)) {
            renames.insert((kind, new), old);
        }
    }
    renames
}

struct Candidate<'a> {
    kind: Kind,
    name: &'a str,
    text: &'a str,
    document: Option<&'a Document>,
}

impl Candidate<'_> {
    fn clues(&self) -> [Fingerprint; 2] {
        [self.text, last_part(self.name)].map(|clue| Fingerprint::of((self.kind, clue)))
    }

    fn translations(&self) -> impl Iterator<Item = &str> {
        self.document
            .into_iter()
            .flat_map(|it| &it.translations)
            .map(|text| text.body())
    }

    fn word_pairs(&self) -> HashSet<Fingerprint> {
        let words = Vec::from_iter([""].into_iter().chain(self.text.split_whitespace()));
        words.windows(2).map(Fingerprint::of).collect()
    }
}

pub(super) fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}
