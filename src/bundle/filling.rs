//! Fills a bundle's variables, in one pass, at the places that the bundle itself names.

use std::collections::BTreeMap;
use std::ops::Range;

use super::BundleJson;
use super::prompt::{TAG, defuse};
use crate::catalog::Variable;
use crate::name;
use crate::order::{IntoMap, Order};

type Values = BTreeMap<String, String>;

#[derive(Debug, thiserror::Error)]
pub enum Unfilled {
    #[error("this agent has no variable `{0}`; {1}")]
    Unknown(String, String),
    #[error("these variables have no default, and need a value: {}", .0.join(", "))]
    Missing(Vec<String>),
}

impl BundleJson<'_> {
    /// A variable that is not among `values` takes its default.
    pub fn with_values(self, values: &Values) -> Result<Self, Unfilled> {
        let names = || self.variables.keys();
        if let Some(unknown) = values
            .keys()
            .find(|name| !self.variables.contains_key(*name))
        {
            let hint = name::suggestion(unknown, names().map(String::as_str));
            return Err(Unfilled::Unknown(unknown.clone(), hint));
        }
        let missing = Vec::from_iter(
            names()
                .filter(|it| !values.contains_key(*it) && self.requires(it))
                .cloned(),
        );
        if !missing.is_empty() {
            return Err(Unfilled::Missing(missing));
        }
        let defaults = self
            .variables
            .iter()
            .filter_map(|(name, it)| Some((name.clone(), it.variable.default.clone()?)));
        let all = defaults.chain(values.clone()).into_map();
        Ok(self.filled(&all))
    }

    /// For a trial: it takes those of `values` that it has a use for, and else the default, or
    /// else the example.
    pub fn with_trial_values(self, values: &Values) -> Result<Self, Unfilled> {
        let own = self.variables.iter().filter_map(|(name, it)| {
            let Variable {
                default, example, ..
            } = &it.variable;
            Some((
                name.clone(),
                values
                    .get(name)
                    .or(default.as_ref())
                    .or(example.as_ref())?
                    .clone(),
            ))
        });
        let own = own.into_map();
        self.with_values(&own)
    }

    /// The bundle as it is counted, with each variable's example or default.
    pub(super) fn with_samples(self) -> Self {
        let samples = self
            .variables
            .iter()
            .filter_map(|(name, it)| Some((name.clone(), it.variable.sample()?.to_owned())));
        let samples = samples.into_map();
        self.filled(&samples)
    }

    fn filled(mut self, values: &Values) -> Self {
        let variables = std::mem::take(&mut self.variables);
        let parts = self.parts.iter_mut().flatten();
        let offsets = parts.flat_map(|part| [&mut part.start, &mut part.end]);
        let offsets = offsets.chain(&mut self.cache_end).chain(&mut self.escapes);
        let places = variables.iter().map(|(name, it)| (name, &it.places));
        fill(&mut self.prompt, places, values, offsets.collect());
        for message in &mut self.messages {
            let places = std::mem::take(&mut message.places);
            fill(
                &mut message.text,
                places.iter(),
                values,
                message.escapes.iter_mut().collect(),
            );
        }
        self.files.clear();
        self
    }
}

/// Each of `offsets` goes on pointing at what it did in `text`.
fn fill<'a>(
    text: &mut String,
    places: impl Iterator<Item = (&'a String, &'a Vec<Range<usize>>)>,
    values: &Values,
    mut offsets: Vec<&mut usize>,
) {
    let places = places.flat_map(|(name, places)| places.iter().map(move |place| (place, name)));
    let mut places = Vec::from_iter(
        places.filter_map(|(place, name)| Some((place, harmless(values.get(name)?)))),
    );
    // From the end, so that each place is still where the bundle says.
    places.order_by_key(|(place, _)| std::cmp::Reverse(place.start));
    for (place, value) in places {
        if text.get(place.clone()).is_none() {
            continue;
        }
        text.replace_range(place.clone(), &value);
        for offset in offsets.iter_mut().filter(|offset| ***offset >= place.end) {
            **offset = **offset - place.len() + value.len();
        }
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
