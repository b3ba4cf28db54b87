//! Finds the manifests in which one language was edited, and the others were not.

use strum::VariantArray;

use super::comparison::Comparison;
use super::{Kind, StaleTranslation, UnevenEdit};
use crate::catalog::{Agent, InlineKey, TranslationStatus};
use crate::language::Language;

pub(super) fn uneven(comparison: &Comparison) -> Vec<UnevenEdit> {
    let edits = on_both_sides(comparison).flat_map(|(before, after)| {
        InlineKey::VARIANTS.iter().filter_map(move |&key| {
            let [old, new] = [before, after].map(|it| it.inline.joined(key));
            let both = new.iter().filter_map(|(language, text)| {
                Some((language, old.iter().find(|it| it.0 == language)?.1 != text))
            });
            let (changed, unchanged): (Vec<_>, Vec<_>) =
                both.partition(|(_, is_changed)| *is_changed);
            let [changed, unchanged] = [changed, unchanged]
                .map(|all| Vec::from_iter(all.into_iter().map(|it| it.0.clone())));
            (!changed.is_empty() && !unchanged.is_empty()).then(|| UnevenEdit {
                agent: after.id.clone(),
                key,
                changed,
                unchanged,
            })
        })
    });
    edits.collect()
}

pub(super) fn made_stale<'a>(
    comparison: &'a Comparison,
) -> impl Iterator<Item = StaleTranslation> + 'a {
    let is_stale = |agent: &Agent, language: &Language| {
        agent.inline.status_in(language) == Some(TranslationStatus::Stale)
    };
    on_both_sides(comparison).flat_map(move |(before, after)| {
        let stale = after
            .inline
            .translations()
            .filter(move |it| is_stale(after, it) && !is_stale(before, it));
        stale.map(|language| StaleTranslation {
            name: after.id.clone(),
            language: language.clone(),
            path: after.path.to_string(),
        })
    })
}

fn on_both_sides<'a>(comparison: &'a Comparison) -> impl Iterator<Item = (&'a Agent, &'a Agent)> {
    let shown = comparison
        .catalog_after()
        .agents
        .iter()
        .filter(|it| comparison.shows(Kind::Instructions, &it.id));
    shown.filter_map(|after| Some((comparison.agent_before(after)?, &**after)))
}
