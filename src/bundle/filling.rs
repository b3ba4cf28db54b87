//! Fills a bundle's variables, in one pass, at the places that the bundle itself names.

use std::collections::BTreeMap;

use super::BundleJson;
use super::prompt::{TAG, defuse};
use crate::name;

#[derive(Debug, thiserror::Error)]
pub enum Unfilled {
    #[error("this agent has no variable `{0}`; {1}")]
    Unknown(String, String),
    #[error("these variables have no default, and need a value: {}", .0.join(", "))]
    Missing(Vec<String>),
}

impl BundleJson<'_> {
    /// A variable that is not among `values` takes its default.
    pub fn with_values(self, values: &BTreeMap<String, String>) -> Result<Self, Unfilled> {
        let variables = &self.variables;
        if let Some(unknown) = values.keys().find(|name| !variables.contains_key(*name)) {
            return Err(Unfilled::Unknown(
                unknown.clone(),
                name::suggestion(unknown, variables.keys().map(String::as_str)),
            ));
        }
        let mut all = values.clone();
        let mut missing = Vec::new();
        for (name, it) in variables
            .iter()
            .filter(|(name, it)| !values.contains_key(*name) && !it.places.is_empty())
        {
            match &it.variable.default {
                Some(default) => _ = all.insert(name.clone(), default.clone()),
                None => missing.push(name.clone()),
            }
        }
        if missing.is_empty() {
            Ok(self.filled(&all))
        } else {
            Err(Unfilled::Missing(missing))
        }
    }

    /// The bundle as it is counted, with each variable's example or default.
    pub(super) fn with_samples(self) -> Self {
        let samples = self
            .variables
            .iter()
            .filter_map(|(name, it)| Some((name.clone(), it.variable.sample()?.to_owned())));
        let samples = samples.collect();
        self.filled(&samples)
    }

    fn filled(mut self, values: &BTreeMap<String, String>) -> Self {
        let variables = std::mem::take(&mut self.variables);
        let places = variables
            .iter()
            .flat_map(|(name, it)| it.places.iter().map(move |place| (place, name)));
        let mut places: Vec<_> = places
            .filter_map(|(place, name)| Some((place, harmless(values.get(name)?))))
            .collect();
        // From the end, so that each place is still where the bundle says.
        places.sort_by_key(|(place, _)| std::cmp::Reverse(place.start));
        for (place, value) in places {
            if self.prompt.get(place.clone()).is_none() {
                continue;
            }
            self.prompt.replace_range(place.clone(), &value);
            let offsets = self
                .parts
                .iter_mut()
                .flatten()
                .flat_map(|part| [&mut part.start, &mut part.end]);
            for offset in offsets
                .chain(&mut self.cache_end)
                .filter(|offset| **offset >= place.end)
            {
                *offset = *offset - place.len() + value.len();
            }
        }
        self
    }
}

/// A value can neither close a file's wrapper nor open one.
fn harmless(value: &str) -> String {
    let mut parts = value.split('<');
    let mut escaped = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let opens = part
            .get(..TAG.len())
            .is_some_and(|tag| tag.eq_ignore_ascii_case(TAG));
        escaped.extend([if opens { "<\\" } else { "<" }, part]);
    }
    defuse(&escaped).into_owned()
}
