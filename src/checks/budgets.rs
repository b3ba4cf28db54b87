//! Holds what a turn starts with against the agent's budget and the model's limits.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use crate::bundle::{Bundle, Entry};
use crate::catalog::{Agent, AgentOrigin, Catalog, Delivery};
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::llm::{Counter, Tokens};
use crate::order::Order;
use crate::text::numbers::{counted, grouped};

const MOST_NAMED: usize = 5;
/// A coding tool's model is its user's choice, so its rules are held against a common window.
pub(super) const COMMON_WINDOW: usize = 128_000;

struct Limit {
    code: Code,
    tokens: usize,
    whose: String,
    span: Range<usize>,
}

/// At most one diagnostic for the bundles of one agent, about its dearest language.
pub(super) fn check(
    catalog: &Catalog,
    bundles: &[&Bundle],
    counter: &Counter,
) -> Option<Diagnostic> {
    let dearest = bundles
        .iter()
        .rev()
        .max_by_key(|bundle| bundle.cost.turn().high)?;
    let (agent, turn) = (&dearest.agent, dearest.cost.turn());
    // Errors first, and of those the one that is hardest to meet.
    let limit = limits(dearest)
        .filter(|limit| turn.high > limit.tokens)
        .min_by_key(|limit| (Reverse(limit.code.default_level()), limit.tokens))?;

    let injected = dearest.entries.iter().zip(dearest.entry_tokens());
    let mut largest: Vec<_> = injected
        .filter(|(entry, _)| entry.injected && !entry.as_instructions)
        .collect();
    largest.order_by_key(|(_, tokens)| Reverse(tokens.high));

    let mut message = format!(
        "`{}` starts each turn with {turn} tokens in `{}`, over {} of {}",
        agent.id,
        dearest.language,
        limit.whose,
        grouped(limit.tokens),
    );
    if !largest.is_empty() {
        let sizes = largest
            .iter()
            .take(3)
            .map(|(entry, tokens)| format!("`{}` ({tokens})", entry.file.name));
        message = format!(
            "{message}; the largest injected: {}",
            sizes.collect::<Vec<_>>().join(", ")
        );
    }
    let named = largest
        .iter()
        .take(MOST_NAMED)
        .map(|(entry, _)| entry.file.original.path());
    let naming = |message| named.fold(Diagnostic::new(limit.code, message), Diagnostic::about);
    if agent.origin != AgentOrigin::Manifest {
        let hint =
            "scope the largest files to paths, and remove the rules and skills that nobody needs";
        let over = naming(message).at(Location::file(&agent.path));
        return Some(over.hint(hint).with_level(Level::Warning));
    }
    // Linking adds tools and a sentence, so each candidate is assembled, not just subtracted.
    let candidates: Vec<_> = (1..=largest.len()).map(|count| &largest[..count]).collect();
    let too_few =
        candidates.partition_point(|linked| !fits(catalog, agent, linked, limit.tokens, counter));
    let diagnostic = naming(message)
        .at(catalog.in_manifest(&agent.path, &limit.span))
        .hint(advice(agent, candidates.get(too_few).copied()));
    // A draft has no bundle that could fail.
    Some(if agent.is_published() {
        diagnostic
    } else {
        diagnostic.with_level(Level::Warning)
    })
}

fn limits(bundle: &Bundle) -> impl Iterator<Item = Limit> {
    let agent = &bundle.agent;
    let limit = |code, tokens: Option<usize>, whose: String, span: &Range<usize>| {
        let span = span.clone();
        tokens.map(|tokens| Limit {
            code,
            tokens,
            whose,
            span,
        })
    };
    let (whose, span) = match &agent.budget {
        Some(own) => ("its budget", &own.span),
        None => ("the project's budget", &(0..0)),
    };
    let mut limits = vec![limit(
        Code::OverBudget,
        bundle.cost.budget,
        whose.into(),
        span,
    )];
    if let Some((model, name)) = agent.model.as_ref().zip(agent.model_name.as_ref()) {
        let limit =
            |code, tokens, what| limit(code, tokens, format!("{}'s {what}", model.id), &name.span);
        limits.push(limit(Code::OverWindow, model.window, "window"));
        limits.push(limit(
            Code::OverEffectiveLimit,
            model.effective,
            "effective limit",
        ));
    } else if agent.origin != AgentOrigin::Manifest {
        let whose = "a common window".into();
        limits.push(limit(Code::OverWindow, Some(COMMON_WINDOW), whose, &(0..0)));
    }
    limits.into_iter().flatten()
}

/// Whether every language of `agent` would be within `limit` with `linked` switched to `link`.
fn fits(
    catalog: &Catalog,
    agent: &Agent,
    linked: &[(&Entry, Tokens)],
    limit: usize,
    counter: &Counter,
) -> bool {
    let linked: std::collections::HashSet<_> = linked.iter().map(|(entry, _)| entry.id).collect();
    let mut changed = agent.clone();
    for binding in changed
        .bindings
        .iter_mut()
        .filter(|binding| linked.contains(&binding.file))
    {
        binding.delivery = Delivery::Linked;
    }
    let changed = Arc::new(changed);
    let cost = |language| Bundle::assemble(catalog, &changed, language, counter).cost;
    (agent.languages.iter()).all(|language| cost(language).turn().high <= limit)
}

fn advice(agent: &Agent, fewest: Option<&[(&Entry, Tokens)]>) -> String {
    let Some(fewest) = fewest else {
        return "no switch to `link` makes it fit: shorten the instructions, or raise the limit"
            .to_owned();
    };
    let names = fewest
        .iter()
        .take(MOST_NAMED)
        .map(|(entry, _)| format!("`{}`", entry.file.name));
    let mut names = names.collect::<Vec<_>>().join(", ");
    if fewest.len() > MOST_NAMED {
        names = format!(
            "{names} and the next {}",
            counted(fewest.len() - MOST_NAMED, "largest file")
        );
    }
    let read_tool = if agent.read_tool {
        ""
    } else {
        " and turn `read_tool` on"
    };
    format!("to fit, switch {names} to `link`{read_tool}")
}
