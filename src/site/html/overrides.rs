//! What an environment's overrides make different about an agent.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::catalog::Agent;
use crate::llm::Tokens;
use crate::order::{IntoMap, IntoSet};
use crate::site::context::PageContext;

#[derive(Hash, Serialize)]
pub struct Difference<'a> {
    /// The key in the manifest.
    key: &'static str,
    /// The parameter, variable, file or language under that key.
    name: &'a str,
    usual: Option<String>,
    here: Option<String>,
}

pub fn between<'a>(
    page: &PageContext<'a>,
    usual: &'a Agent,
    here: &'a Agent,
) -> Vec<Difference<'a>> {
    if std::ptr::eq(usual, here) {
        return Vec::new();
    }
    let (mut usual, mut here) = (settings(page, usual), settings(page, here));
    let keys = usual.keys().chain(here.keys()).copied().into_set();
    let all = keys.into_iter().map(|both @ (key, name)| Difference {
        key,
        name,
        usual: usual.remove(&both),
        here: here.remove(&both),
    });
    all.filter(|it| it.usual != it.here).collect()
}

/// Each setting that can be overridden, as a reader is shown it.
fn settings<'a>(
    page: &PageContext<'a>,
    agent: &'a Agent,
) -> BTreeMap<(&'static str, &'a str), String> {
    let number = |number| page.locale.amount(Tokens::exact(number));
    let mut all = agent
        .raw_model()
        .map(|model| (("model", ""), model.to_owned()))
        .into_map();
    all.extend(
        agent
            .budget
            .as_ref()
            .map(|it| (("budget", ""), number(it.value))),
    );
    all.extend(
        agent
            .turns_per_month
            .iter()
            .map(|(language, turns)| (("turns_per_month", language.as_str()), number(*turns))),
    );
    all.extend(
        agent
            .runtime
            .parameters
            .iter()
            .map(|(key, it)| (("parameters", key.into()), it.value.to_string())),
    );
    all.extend(
        agent
            .declared_variables()
            .map(|(name, variable)| (("variables", name), serde_json::json!(variable).to_string())),
    );
    all.extend(page.site.view.bound_by(agent).map(|(binding, file)| {
        (
            ("context", &*file.name),
            page.locale
                .text(&format!("mode-{}", binding.mode))
                .to_owned(),
        )
    }));
    let restricted = super::bindings::restricted_files(page.site, agent);
    all.extend((restricted > 0).then(|| {
        (
            ("context", ""),
            page.locale
                .count("count-restricted-files", Tokens::exact(restricted)),
        )
    }));
    all
}
