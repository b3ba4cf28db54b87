//! A model picks a linked file by its name and description alone, so these must be good.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use crate::catalog::{Agent, AgentOrigin, Catalog, Delivery, Document, FileId, Text};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::language::Language;
use crate::text::fingerprint::Fingerprint;

const FEWEST_WORDS: usize = 4;
/// For scripts that put no spaces between words.
const ENOUGH_WIDE_CHARACTERS: usize = 10;
const ADVICE: &str =
    "say what the file answers, as in `When a customer may return an item, and the exceptions`";

/// Looks at the agents that link a file which `is_due`.
pub(super) fn of_linked_files(
    catalog: &Catalog,
    is_due: impl Fn(&Document) -> bool,
) -> Vec<Diagnostic> {
    let mut linkers = BTreeMap::new();
    let mut twins = BTreeSet::new();
    let mut found = Vec::new();
    let mut keys = HashMap::default();
    let links_one = |agent: &Agent| chosen_by_description(agent).any(|id| is_due(catalog.file(id)));
    for agent in catalog.agents_and_overrides().filter(|it| links_one(it)) {
        for id in chosen_by_description(agent) {
            linkers.entry(id).or_insert(agent);
        }
        for language in &agent.languages {
            let mut first_with = HashMap::default();
            for id in chosen_by_description(agent) {
                let file = catalog.file(id);
                let known = keys.entry((id, language));
                let Some((text, key)) = *known.or_insert_with(|| described(file, language)) else {
                    continue;
                };
                let (first, first_text) = *first_with.entry(key).or_insert((id, text));
                if first != id && twins.insert(id) {
                    let neighbour = catalog.file(first);
                    let message = format!(
                        "`{}` has the same description as `{}`, and `{}` links both",
                        file.name, neighbour.name, agent.id
                    );
                    let same = Diagnostic::new(Code::SameDescription, message)
                        .about(&agent.path)
                        .about(neighbour.original.path())
                        .at(place(file, text))
                        .also(place(neighbour, first_text), "the same here");
                    found.push(same.hint("say what sets each apart, or the model cannot choose"));
                }
            }
        }
    }
    found.extend(
        linkers
            .into_iter()
            .filter_map(|(id, agent)| Some(weak(catalog.file(id), agent)?.about(&agent.path))),
    );
    found
}

/// The text that is delivered in `language`, with a key that like descriptions share.
fn described<'a>(file: &'a Document, language: &Language) -> Option<(&'a Text, Fingerprint)> {
    let text = file.delivered(language);
    let key = file.description(text)?.trim_end_matches('.').to_lowercase();
    Some((text, Fingerprint::of(key)))
}

/// A coding tool loads a rule by its globs, or when its user names it.
fn chosen_by_description(agent: &Agent) -> impl Iterator<Item = FileId> {
    let linked = agent
        .bindings
        .iter()
        .filter(|binding| binding.delivery == Delivery::Linked && binding.paths.is_empty());
    linked
        .filter(|_| agent.origin == AgentOrigin::Manifest)
        .map(|binding| binding.file)
}

fn weak(file: &Document, agent: &Agent) -> Option<Diagnostic> {
    let (name, agent) = (&file.name, &agent.id);
    if file.access.undetermined {
        return None;
    }
    let Some(description) = file.original.description() else {
        let message = format!("`{agent}` links `{name}`, which has no description to be chosen by");
        let missing = Diagnostic::new(Code::MissingDescription, message);
        return Some(
            missing
                .at(place(file, &file.original))
                .hint(format!("add `description`: {ADVICE}")),
        );
    };
    let wide = description
        .chars()
        .filter(|letter| letter.is_alphabetic() && letter.len_utf8() > 2);
    let is_short = description.split_whitespace().count() < FEWEST_WORDS
        && wide.count() < ENOUGH_WIDE_CHARACTERS;
    let repeats_title = file.original.title.as_deref() == Some(description.trim_end_matches('.'));
    (is_short || repeats_title).then(|| {
        let message =
            format!("`{agent}` links `{name}`, whose description says too little to be chosen by");
        Diagnostic::new(Code::ThinDescription, message)
            .at(place(file, &file.original))
            .hint(ADVICE)
    })
}

fn place(file: &Document, text: &Text) -> Location {
    let described = [text, &file.original].into_iter().find_map(|text| {
        let description = text.description.as_ref()?;
        Some(text.in_settings(&description.span))
    });
    described.unwrap_or_else(|| text.in_settings(&(0..0)))
}
