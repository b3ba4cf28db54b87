//! The changes that a program which runs an agent has to follow.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::comparison::{Comparison, Pair};
use super::{Break, Broken, Kind};
use crate::bundle::BundleJson;
use crate::llm::schema::without_annotations;
use crate::order::{IntoMap, IntoSet};

/// Those between the two sides, and then what an environment has besides.
pub(super) fn all<'a>(
    comparison: &Comparison<'a>,
    in_environments: impl Iterator<Item = (&'a str, Comparison<'a>)>,
) -> Vec<Break> {
    let usual = between(comparison);
    let own = in_environments.flat_map(|(name, there)| {
        Vec::from_iter(
            between(&there)
                .difference(&usual)
                .map(|it| (it.clone(), Some(name.to_owned()))),
        )
    });
    let all = Vec::from_iter(usual.iter().cloned().map(|it| (it, None)).chain(own));
    all.into_iter()
        .map(|((agent, what), environment)| Break {
            agent,
            what,
            environment,
        })
        .collect()
}

fn between(comparison: &Comparison<'_>) -> BTreeSet<(String, Broken)> {
    let pairs = comparison.pairs.iter();
    let staying = pairs
        .filter(|it| it.after.is_some())
        .map(|it| it.agent)
        .into_set();
    let of_pair = |pair: &Pair<'_>| match (pair.before, pair.after) {
        (None, _) => Vec::new(),
        (_, None) if staying.contains(pair.agent) => {
            vec![Broken::LanguageRemoved(pair.language.clone())]
        }
        (Some(old), None) => {
            let variant = old
                .json()
                .variant
                .clone()
                .map(|it| Broken::VariantRemoved(it.name));
            variant.into_iter().chain([Broken::AgentRemoved]).collect()
        }
        // Most edits are to texts, and most agents ask nothing of their callers.
        (Some(old), Some(new)) if old.asks_nothing() && new.asks_nothing() => Vec::new(),
        (Some(old), Some(new)) => of_bundle(comparison, &old.json(), &new.json()),
    };
    let shown = comparison
        .changed()
        .filter(|pair| comparison.shows_agent(pair));
    shown
        .flat_map(|pair| {
            of_pair(pair)
                .into_iter()
                .map(|it| (pair.agent.to_owned(), it))
        })
        .into_set()
}

fn of_bundle(
    comparison: &Comparison<'_>,
    old: &BundleJson<'_>,
    new: &BundleJson<'_>,
) -> Vec<Broken> {
    let mut found = Vec::new();
    let gone = old
        .variables
        .keys()
        .filter(|it| !new.variables.contains_key(*it));
    found.extend(gone.cloned().map(Broken::VariableRemoved));
    let required = new
        .variables
        .keys()
        .filter(|it| new.requires(it) && !old.requires(it));
    found.extend(required.cloned().map(Broken::VariableRequired));
    let [had, has] = [own_tools(old), own_tools(new)];
    for (name, parameters) in &has {
        match had.get(name) {
            None => found.push(Broken::ToolAdded(name.clone())),
            Some(before) if before != parameters => {
                found.push(Broken::ToolParameters(name.clone()))
            }
            Some(_) => {}
        }
    }
    found.extend(
        had.into_keys()
            .filter(|it| !has.contains_key(it))
            .map(Broken::ToolRemoved),
    );
    let added = new
        .runtime
        .handoffs
        .iter()
        .filter(|id| !old.runtime.handoffs.contains(id));
    found.extend(added.map(|id| {
        Broken::HandoffAdded(comparison.shows(Kind::Instructions, id).then(|| id.clone()))
    }));
    let kept = new.variant.as_ref().map(|it| (&it.of, &it.name));
    let variant = old
        .variant
        .as_ref()
        .filter(|it| kept != Some((&it.of, &it.name)));
    found.extend(variant.map(|it| Broken::VariantRemoved(it.name.clone())));
    let [before, after] =
        [&old.runtime, &new.runtime].map(|it| it.output_schema.as_ref().map(without_annotations));
    found.extend((before != after).then_some(Broken::OutputSchema));
    found
}

fn own_tools(bundle: &BundleJson<'_>) -> BTreeMap<String, Value> {
    let own = bundle.tools.iter().filter(|it| !it.is_built_in());
    own.map(|it| (it.name.clone(), without_annotations(&it.parameters)))
        .into_map()
}
