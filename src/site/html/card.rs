//! One item in a list.

use serde::Serialize;

use super::Reference;
use super::bindings::{self, Carried};
use super::translations::{self, State};
use crate::bundle::Zone;
use crate::catalog::Format;
use crate::site::edition::Place;
use crate::site::item::{Item, Phrase};

const AGENTS_SHOWN: usize = 6;
const GLOBS_SHOWN: usize = 4;
const EXCERPT_LINES: usize = 4;
/// More than four lines of a card can show.
const EXCERPT_CHARACTERS: usize = 260;
/// How much of a body is looked at for an excerpt.
const EXCERPT_SOURCE_BYTES: usize = 700;

#[derive(Serialize)]
pub struct Card<'a> {
    to: Reference<'a>,
    description: Option<Phrase<'a>>,
    excerpt: Option<Phrase<'a>>,
    /// The excerpt is not prose, and keeps its lines.
    is_data: bool,
    /// A file's format, or an agent's model.
    kind: Option<&'a str>,
    owner: Option<&'a str>,
    tokens: String,
    agents: Vec<Carried<'a>>,
    more_agents: Option<String>,
    /// What an agent carries, counted.
    contents: Vec<String>,
    globs: &'a [String],
    has_more_globs: bool,
    languages: Vec<State<'a>>,
    flags: Vec<&'a str>,
}

impl<'a> Card<'a> {
    pub fn of(place: &Place<'a>, item: &'a Item) -> Self {
        let (site, locale) = (place.site, place.locale);
        let agents = bindings::first_agents(place, item, AGENTS_SHOWN);
        let more_agents = if agents.is_empty() {
            0
        } else {
            bindings::count(site, item) - agents.len()
        };
        let mut card = Self {
            to: place.reference(item),
            description: item.description(place.language),
            excerpt: excerpt(place, item),
            is_data: !matches!(item.format(), Format::Md | Format::Txt),
            kind: None,
            owner: item.access().owner.as_deref(),
            tokens: locale.tokens(place.tokens(item)),
            agents,
            more_agents: (more_agents > 0).then(|| locale.count("count-more", more_agents)),
            contents: Vec::new(),
            globs: &[],
            has_more_globs: false,
            languages: item
                .document()
                .map(|document| translations::states(place, document))
                .unwrap_or_default(),
            flags: flags(place, item),
        };
        match item {
            Item::File(id, file) => {
                card.kind = (!file.foreign).then(|| file.format.as_str());
                let globs = bindings::globs(place, *id);
                card.globs = &globs[..globs.len().min(GLOBS_SHOWN)];
                card.has_more_globs = globs.len() > GLOBS_SHOWN;
            }
            Item::Agent(agent) => {
                card.kind = agent.typed_model();
                card.tokens = locale.with("per-turn", &[("tokens", &card.tokens)]);
                let files = agent.delivered().count();
                let counts = [
                    ("count-context", files),
                    ("count-skills", agent.all_skills().count()),
                ];
                card.contents = counts
                    .iter()
                    .filter(|(_, n)| *n > 0)
                    .map(|(key, n)| locale.count(key, *n))
                    .collect();
            }
            Item::Skill(..) | Item::Doc(_) => {}
        }
        card
    }
}

/// What is unusual about an item, in a word or two each.
pub fn flags<'a>(place: &Place<'a>, item: &Item) -> Vec<&'a str> {
    let agent = match item {
        Item::Agent(agent) => Some(agent),
        _ => None,
    };
    let zone = agent
        .and_then(|agent| place.cost(agent)?.gauge())
        .map(|gauge| gauge.zone);
    let flags = [
        ("flag-restricted", item.access().is_restricted()),
        (
            "flag-disabled",
            item.document().is_some_and(|document| !document.enabled),
        ),
        (
            "flag-unused",
            bindings::carrier_count(place.site, item) == Some(0),
        ),
        (
            "flag-draft",
            agent.is_some_and(|agent| !agent.is_published()),
        ),
        ("zone-yellow", zone == Some(Zone::Yellow)),
        ("zone-red", zone == Some(Zone::Red)),
    ];
    flags
        .into_iter()
        .filter(|(_, applies)| *applies)
        .map(|(key, _)| place.locale.text(key))
        .collect()
}

fn excerpt<'a>(place: &Place<'a>, item: &'a Item) -> Option<Phrase<'a>> {
    let body = item.body(place.language)?;
    let start = &body.text[..body.text.floor_char_boundary(EXCERPT_SOURCE_BYTES)];
    // A first heading repeats the title, or stands in for it.
    let start = start.strip_prefix("# ").map_or(start, |heading| {
        heading.split_once('\n').map_or("", |(_, rest)| rest)
    });
    let words = item.words(start);
    let mut text = words
        .lines()
        .filter(|line| !line.trim().is_empty())
        .take(EXCERPT_LINES)
        .collect::<Vec<_>>()
        .join("\n");
    if let Some((end, _)) = text.char_indices().nth(EXCERPT_CHARACTERS) {
        text.replace_range(text[..end].rfind(' ').unwrap_or(end).., " …");
    }
    (!text.is_empty()).then(|| Phrase {
        text: text.into(),
        lang: body.lang,
    })
}
