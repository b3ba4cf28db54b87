//! One item in a list.

use serde::Serialize;

use super::bindings::{self, Carried};
use super::translations::{self, State};
use crate::bundle::Zone;
use crate::catalog::Format;
use crate::llm::Tokens;
use crate::markdown::Dialect;
use crate::site::context::{Lazy, PageContext, Reference};
use crate::site::item::{Item, Phrase, running_text, shortened};
use crate::text::fingerprint::Fingerprinted;

const AGENTS_SHOWN: usize = 6;
const EXCERPT_LINES: usize = 4;
/// An excerpt of this length is more than four lines of a card can show.
const EXCERPT_CHARACTERS: usize = 260;
/// Only this much of a body is looked at for an excerpt.
const EXCERPT_SOURCE_BYTES: usize = 700;

#[derive(Hash, Serialize)]
pub struct Card<'a> {
    to: Reference<'a>,
    description: Option<Phrase<'a>>,
    excerpt: Lazy<(Fingerprinted<'a>, Option<Dialect>), String>,
    excerpt_lang: &'a str,
    format: Format,
    /// A file's format, or an agent's model.
    kind: Option<&'a str>,
    owner: Option<&'a str>,
    tokens: Option<Tokens>,
    agents: Vec<Carried<'a>>,
    more_agents: usize,
    /// An agent has the numbers of its files and of its skills here.
    contents: Option<[usize; 2]>,
    globs: &'a [String],
    languages: Vec<State<'a>>,
    flags: Vec<&'static str>,
    /// The figures of an agent that does not run in the list's environment are for this one.
    environment: Option<&'a str>,
    /// It has a button that adds it to an agent.
    is_addable: bool,
}

impl<'a> Card<'a> {
    pub fn of(page: &PageContext<'a>, item: &'a Item) -> Self {
        let (agents, more_agents) = bindings::first_agents(page, item, AGENTS_SHOWN);
        let (body, excerpt_lang) = item.body(page.language).map_or_else(
            || ("".into(), ""),
            |(language, body)| (body, language.as_str()),
        );
        let shown = if let Item::Agent(agent) = item {
            page.site.lenses.showing(agent, page.lens_at)
        } else {
            None
        };
        let (kind, contents, globs) = match item {
            Item::File(id, file) => (
                (!file.origin.is_named_by_path()).then(|| file.format.into_str()),
                None,
                bindings::globs(page.lens, *id),
            ),
            Item::Agent(_) if let Some((_, agent)) = shown => (
                agent.raw_model(),
                Some([agent.delivered().count(), agent.all_skills().count()]),
                &[][..],
            ),
            _ => (None, None, &[][..]),
        };
        let document = item.document().filter(|_| page.site.items.has_translations);
        Self {
            to: page.reference(item),
            description: item.description(page.language),
            excerpt: Lazy((body, item.dialect()), excerpt),
            excerpt_lang,
            format: item.format(),
            kind,
            owner: item.access().owner.as_deref(),
            tokens: page.tokens(item),
            agents,
            more_agents,
            contents,
            globs,
            languages: document
                .map(|_| translations::states(page.site, item))
                .unwrap_or_default(),
            flags: flags(page, item),
            is_addable: page.site.is_editable
                && matches!(item, Item::File(_, file) if !file.origin.is_named_by_path()),
            environment: shown
                .filter(|(lens, _)| lens.environment != page.lens.environment)
                .map(|(lens, _)| page.name_of(lens)),
        }
    }
}

/// What is unusual about an item, as the keys of the strings that say so.
pub fn flags(page: &PageContext<'_>, item: &Item) -> Vec<&'static str> {
    let agent = if let Item::Agent(agent) = item {
        Some(agent)
    } else {
        None
    };
    let zone = agent
        .and_then(|agent| page.cost(agent)?.gauge())
        .map(|gauge| gauge.zone);
    let is_off = item.document().is_some_and(|it| !it.enabled);
    let flags = [
        ("flag_restricted", item.access().is_restricted()),
        ("flag_disabled", is_off),
        ("flag_unused", bindings::is_unused(page.site, item)),
        (
            "flag_never_read",
            super::usage::is_never_read(&page.site.view, item),
        ),
        (
            "flag_draft",
            agent.is_some_and(|agent| !agent.is_published()),
        ),
        ("zone_yellow", zone == Some(Zone::Yellow)),
        ("zone_red", zone == Some(Zone::Red)),
    ];
    flags
        .into_iter()
        .filter(|(_, applies)| *applies)
        .map(|(key, _)| key)
        .collect()
}

fn excerpt(&(body, dialect): &(Fingerprinted<'_>, Option<Dialect>)) -> String {
    let start = &body[..body.floor_char_boundary(EXCERPT_SOURCE_BYTES)];
    let words = running_text(start, dialect);
    // A first heading repeats the title, or stands in for it.
    let is_titled = start
        .lines()
        .find(|it| it.starts_with('#'))
        .is_some_and(|it| it.starts_with("# "));
    let title = words
        .headings
        .first()
        .filter(|span| span.start == 0 && is_titled);
    let lines: Vec<_> = words.text[title.map_or(0, |span| span.end)..]
        .lines()
        .filter(|line| !line.trim().is_empty())
        .take(EXCERPT_LINES)
        .collect();
    shortened(&lines.join("\n"), EXCERPT_CHARACTERS).into_owned()
}
