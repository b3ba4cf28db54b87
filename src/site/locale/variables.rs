//! Finds slips in the variables of a project's messages, which would show on every page.

use std::collections::BTreeSet;

use super::BUILT_IN;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name;
use crate::source::Source;

/// A message may use the variables of the built-in English one.
pub(super) fn unknown(source: &Source) -> Vec<Diagnostic> {
    let english = BUILT_IN
        .get_file("en.ftl")
        .and_then(|file| file.contents_utf8());
    let given = uses(english.unwrap_or_default());
    let fault = |used: Use<'_>| {
        let same = given.iter().filter(|given| given.key == used.key);
        let mut known: BTreeSet<_> = same.map(|given| given.variable).collect();
        // Where English needs no plural forms, another language may.
        known.extend(used.key.starts_with("count-").then_some("$count"));
        (!known.contains(used.variable)).then(|| {
            let message = format!("`{}` has no variable `{}`", used.key, used.variable);
            Diagnostic::new(Code::BrokenTemplate, message)
                .at(Location::span(
                    source,
                    used.at..used.at + used.variable.len(),
                ))
                .hint(match known.is_empty() {
                    true => "it takes none".to_owned(),
                    false => name::suggestion(used.variable, known),
                })
        })
    };
    uses(&source.text).into_iter().filter_map(fault).collect()
}

struct Use<'a> {
    key: &'a str,
    /// With its `$`.
    variable: &'a str,
    at: usize,
}

/// Terms are left out, as they take whatever a message passes them.
fn uses(fluent: &str) -> Vec<Use<'_>> {
    let (mut found, mut key, mut start) = (Vec::new(), None, 0);
    for line in fluent.split_inclusive('\n') {
        if line.starts_with(|first: char| !first.is_whitespace() && first != '}') {
            key = super::message_key(line);
        }
        let opening = line
            .match_indices('$')
            .filter(|(at, _)| line[..*at].trim_end().ends_with('{'));
        found.extend(opening.filter_map(|(at, _)| {
            let is_end = |letter: char| !letter.is_ascii_alphanumeric() && !"-_".contains(letter);
            let length = line[at + 1..].split(is_end).next()?.len();
            Some(Use {
                key: key?,
                variable: &line[at..=at + length],
                at: start + at,
            })
        }));
        start += line.len();
    }
    found
}
