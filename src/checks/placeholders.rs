//! Finds the marks of a template that nothing fills, and that would reach the model as they are.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;

use crate::catalog::{Agent, AgentOrigin, Catalog, Document, Format, placeholders};
use crate::diagnostic::{Code, Diagnostic};
use crate::markdown::regions;

/// A statement of Jinja or Liquid.
static STATEMENT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{%[-+]?\s*[a-z]+\b[^\n]*?%\}").expect("the pattern is valid"));
/// Prompty starts each message with a line like this.
static ROLE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^(system|developer):[ \t]*$").expect("the pattern is valid"));

pub(super) fn unfilled(catalog: &Catalog, is_due: impl Fn(&Document) -> bool) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut seen = HashSet::default();
    for agent in catalog
        .agents_and_overrides()
        .filter(|it| it.origin == AgentOrigin::Manifest)
    {
        for (_, text) in agent.inline.all().flat_map(|texts| texts.iter()) {
            let marks = [placeholder(agent, text, true), template_mark(text)];
            found.extend(
                marks.into_iter().flatten().map(|(span, mark)| {
                    mark.at(catalog.quoted_in_manifest(&agent.path, &text[span]))
                }),
            );
        }
        for binding in agent.delivered() {
            let (file, is_new) = (catalog.file(binding.file), seen.insert(binding.file));
            let may_fill = binding.as_instructions || agent.variables.is_some();
            if !(is_new || may_fill) || file.origin.is_named_by_path() || !is_due(file) {
                continue;
            }
            let is_prose = matches!(file.format, Format::Md | Format::Txt);
            for text in file.texts() {
                let marks = [
                    may_fill.then(|| placeholder(agent, text.body(), binding.as_instructions)),
                    (is_new && is_prose).then(|| template_mark(text.body())),
                ];
                found.extend(
                    marks
                        .into_iter()
                        .flatten()
                        .flatten()
                        .map(|(span, mark)| mark.at(text.in_body(span))),
                );
            }
        }
    }
    found
}

/// The first placeholder in `text` that `agent` seems to mean, but that no runtime fills.
fn placeholder(
    agent: &Agent,
    text: &str,
    is_instructions: bool,
) -> Option<(Range<usize>, Diagnostic)> {
    // `${{ … }}` is an expression of GitHub Actions, which a text may well talk about.
    let mut all = placeholders(text).filter(|(span, _)| !text[..span.start].ends_with('$'));
    let (span, message, hint) = match &agent.variables {
        None if is_instructions => {
            let span = first_in_prose(text, all.map(|(span, _)| span))?;
            let message = format!(
                "`{}` has no `variables`, so its model gets this as it stands",
                agent.id
            );
            (
                span,
                message,
                "declare it under `variables`; if it is meant as text, put it in backticks",
            )
        }
        Some(variables) if !is_instructions => {
            let (span, name) = all.find(|(_, name)| variables.contains_key(*name))?;
            let message = format!(
                "`{}` declares `{name}`, but variables are filled only in its instructions, its suffix and its messages",
                agent.id
            );
            (
                span,
                message,
                "move the sentence into `suffix`, or list this file under `instructions`",
            )
        }
        _ => return None,
    };
    Some((
        span,
        Diagnostic::new(Code::UnfilledPlaceholder, message)
            .hint(hint)
            .about(&agent.path),
    ))
}

/// The first mark in `text` of a template language that katalog does not have.
fn template_mark(text: &str) -> Option<(Range<usize>, Diagnostic)> {
    let marks = [
        (
            &STATEMENT,
            "katalog has no conditions or loops, so the model gets this as it stands",
            "write each case as a file or an agent of its own; if it is meant as text, put it in backticks",
        ),
        (
            &ROLE,
            "this line starts a message in a Prompty file, but the model gets it as text",
            "remove it and any `user:` part: all of this text is the system prompt",
        ),
    ];
    marks.into_iter().find_map(|(pattern, message, hint)| {
        let span = first_in_prose(text, pattern.find_iter(text).map(|it| it.range()))?;
        Some((
            span,
            Diagnostic::new(Code::UnfilledPlaceholder, message).hint(hint),
        ))
    })
}

fn first_in_prose(text: &str, spans: impl Iterator<Item = Range<usize>>) -> Option<Range<usize>> {
    let mut spans = spans.peekable();
    spans.peek()?;
    let prose = regions::outside_fences(text);
    spans.find(|span| regions::holds(&prose, span.start))
}
