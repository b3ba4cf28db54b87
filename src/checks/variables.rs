//! Holds the placeholders in each language against the variables that an agent declares.

use std::collections::{BTreeMap, BTreeSet};

use crate::bundle::{Bundle, Usage};
use crate::catalog::{Agent, Catalog, placeholders};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::language::Language;
use crate::name;
use crate::text::numbers::{dollars, grouped};

/// A warning about a variable that keeps fewer tokens than this out of the cache would be noise.
const LONG_TAIL: usize = 500;

pub(super) fn of_agent(catalog: &Catalog, agent: &Agent) -> Vec<Diagnostic> {
    let Some(variables) = &agent.variables else {
        return Vec::new();
    };
    let mut found = Vec::new();
    let mut used_in = BTreeMap::<_, BTreeSet<_>>::new();
    for language in &agent.languages {
        for (name, place) in uses(catalog, agent, language) {
            used_in.entry(name).or_default().insert(language);
            if !variables.contains_key(name) {
                let hint = match name::closest(name, variables.keys().map(String::as_str)) {
                    Some(meant) => format!("did you mean `{meant}`?"),
                    None => {
                        "declare it under `variables`, or write `\\{{` for braces that are text; there are no conditions, loops or filters"
                            .to_owned()
                    }
                };
                let message = format!("`{}` declares no variable `{name}`", agent.id);
                found.push(
                    Diagnostic::new(Code::UndeclaredVariable, message)
                        .at(place)
                        .hint(hint)
                        .about(&agent.path),
                );
            }
        }
    }
    for (name, variable) in variables {
        let lacking = agent
            .languages
            .iter()
            .filter(|it| used_in.get(&**name).is_none_or(|used| !used.contains(it)));
        let lacking: Vec<_> = lacking.map(Language::as_str).collect();
        let diagnostic = match lacking.len() {
            0 => continue,
            all if all == agent.languages.len() => Diagnostic::new(Code::UnusedVariable, format!("nothing uses the variable `{name}`"))
                .hint(format!("write `{{{{{name}}}}}` in the instructions or the suffix, or remove it; in other files it stays text")),
            _ => Diagnostic::new(Code::MissingVariable, format!("the prompt in `{}` does not use `{name}`, as the others do", lacking.join("`, `")))
                .hint(format!("write `{{{{{name}}}}}` there too, without translating the name")),
        };
        found.push(diagnostic.at(catalog.in_manifest(&agent.path, &variable.span)));
    }
    found
}

/// The placeholders in the prompt in `language`, in their order.
fn uses<'a>(
    catalog: &'a Catalog,
    agent: &'a Agent,
    language: &'a Language,
) -> Vec<(&'a str, Location)> {
    let mut uses = Vec::new();
    for binding in agent.delivered().filter(|binding| binding.as_instructions) {
        let text = catalog.file(binding.file).delivered(language);
        uses.extend(placeholders(text.body()).map(|(span, name)| (name, text.in_body(span))));
    }
    for (_, text) in agent.inline.all_delivered(language) {
        uses.extend(
            placeholders(text)
                .map(|(span, name)| (name, catalog.quoted_in_manifest(&agent.path, &text[span]))),
        );
    }
    uses
}

/// A provider's cache ends at the first variable, so all that follows is paid in full on every
/// turn.
pub(super) fn early(catalog: &Catalog, bundles: &[&Bundle]) -> Option<Diagnostic> {
    let bundle = bundles
        .iter()
        .max_by_key(|bundle| bundle.cost.lost_to_variables.high)?;
    let (agent, lost, now) = (
        &bundle.agent,
        bundle.cost.lost_to_variables,
        bundle.cost.usage()?,
    );
    let moved = Usage {
        fixed: now.fixed + lost,
        ..now
    };
    let saving = now.per_1000_turns()?.cached? - moved.per_1000_turns()?.cached?;
    let (name, place) = uses(catalog, agent, &bundle.language).into_iter().next()?;
    let message = format!(
        "`{name}` keeps the {} tokens after it out of the cache of `{}`; moving it would save {} in 1,000 turns",
        grouped(lost.high),
        agent.id,
        dollars(saving),
    );
    let early = Diagnostic::new(Code::EarlyVariable, message)
        .at(place)
        .about(&agent.path);
    (lost.high >= LONG_TAIL && saving > 0.0).then(|| {
        early.hint("move the sentences with variables into `suffix`, which ends the prompt")
    })
}
