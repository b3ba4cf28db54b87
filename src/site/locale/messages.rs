//! Holds a project's messages against the built-in English ones. A typo would show on every page.

use std::collections::{BTreeMap, BTreeSet};

use fluent_syntax::ast::{Entry, Expression, InlineExpression, Pattern, PatternElement};

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name;
use crate::order::IntoMap;
use crate::text::source::Source;

/// The key of each message in `fluent`, with the variables that it uses. All are slices of
/// `fluent`.
pub(super) fn messages(fluent: &str) -> BTreeMap<&str, BTreeSet<&str>> {
    let resource = fluent_syntax::parser::parse_runtime(fluent).unwrap_or_else(|(rest, _)| rest);
    let messages = resource.body.iter().filter_map(|entry| {
        let Entry::Message(message) = entry else {
            return None;
        };
        let mut variables = BTreeSet::new();
        message
            .value
            .iter()
            .for_each(|pattern| add_variables(pattern, &mut variables));
        Some((message.id.name, variables))
    });
    messages.into_map()
}

fn add_variables<'a>(pattern: &Pattern<&'a str>, variables: &mut BTreeSet<&'a str>) {
    for element in &pattern.elements {
        let PatternElement::Placeable { expression } = element else {
            continue;
        };
        let (Expression::Inline(inline)
        | Expression::Select {
            selector: inline, ..
        }) = expression;
        if let InlineExpression::VariableReference { id } = inline {
            variables.insert(id.name);
        }
        if let Expression::Select { variants, .. } = expression {
            variants
                .iter()
                .for_each(|variant| add_variables(&variant.value, variables));
        }
    }
}

pub(super) fn typos(source: &Source, english: &str) -> Vec<Diagnostic> {
    let given = messages(english);
    let place = |word: &str| {
        let start = word.as_ptr().addr() - source.text.as_ptr().addr();
        Location::span(source, start..start + word.len())
    };
    let mut found = Vec::new();
    for (key, used) in messages(&source.text) {
        let Some(mut known) = given.get(key).cloned() else {
            // A key that is like none of ours is for the project's own templates.
            found.extend(name::closest(key, given.keys().copied()).map(|meant| {
                let typo = Diagnostic::new(
                    Code::IgnoredSetting,
                    format!("no built-in page uses the message `{key}`"),
                );
                typo.at(place(key)).hint(format!("did you mean `{meant}`?"))
            }));
            continue;
        };
        // Where English needs no plural forms, another language may.
        known.extend(key.starts_with("count-").then_some("count"));
        found.extend(used.difference(&known).map(|variable| {
            let known: Vec<_> = known.iter().map(|name| format!("${name}")).collect();
            Diagnostic::new(
                Code::BrokenTemplate,
                format!("`{key}` has no variable `${variable}`"),
            )
            .at(place(variable))
            .hint(name::suggestion(
                &format!("${variable}"),
                known.iter().map(String::as_str),
            ))
        }));
    }
    found
}
