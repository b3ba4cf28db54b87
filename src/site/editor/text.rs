//! The page on which a text is edited. The text itself comes later, to a page that has the token.

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use crate::catalog::{Agent, Document, Format, TranslationStatus};
use crate::language::Language;
use crate::order::IntoSet;
use crate::site::context::{Head, PageContext, Reference, Rendered};
use crate::site::history::History;
use crate::site::html::diff::Diff;
use crate::site::html::editing::editor_href;
use crate::site::html::proposals::{self, ProposalData};
use crate::site::item::Item;
use crate::text::sha256;

#[derive(Hash, Serialize)]
struct TextPage<'a> {
    to: Reference<'a>,
    /// It keeps this project's drafts in the browser apart from those of another on the same port.
    project: String,
    path: &'a str,
    lang: &'a Language,
    format: Format,
    texts: Vec<Tab<'a>>,
    /// Only a translation has one.
    original: Option<Original<'a>>,
    has_translations: bool,
    /// Proposals are for context files only.
    is_file: bool,
    teams: BTreeSet<&'a str>,
    agents: Vec<Askable<'a>>,
    proposals: Vec<ProposalData<'a>>,
}

#[derive(Hash, Serialize)]
struct Tab<'a> {
    code: &'a Language,
    name: &'a str,
    href: String,
    status: Option<TranslationStatus>,
}

#[derive(Hash, Serialize)]
struct Original<'a> {
    lang: &'a Language,
    title: Option<&'a str>,
    description: Option<&'a str>,
    body: &'a str,
    /// What accepting the translation would pin.
    pin: String,
    status: Option<TranslationStatus>,
    since_pin: Option<Diff<'a>>,
}

/// An agent whose model may be sent the text.
#[derive(Hash, Serialize)]
struct Askable<'a> {
    to: Reference<'a>,
    model: &'a str,
    is_carrier: bool,
    /// Each of these has a name, and the value that it starts with.
    variables: Vec<(&'a str, &'a str)>,
    tools: Vec<(&'a str, String)>,
}

pub fn page(
    page: &PageContext<'_>,
    item: &Item,
    language: &Language,
    root: &Path,
) -> Option<Rendered> {
    let (site, document) = (page.site, item.document()?);
    let (view, original, status) = (&site.view, &document.original, document.status_in(language));
    let history = (status == Some(TranslationStatus::Stale))
        .then(|| History::read(root, view, &site.items).ok())
        .flatten();
    let since_pin = history
        .as_ref()
        .and_then(|it| it.since_pin.get(document.shown(language).path()));
    let is_for_it = |file| matches!(item, Item::File(id, _) if file == Ok(*id));
    let waiting = view
        .proposals()
        .enumerate()
        .filter(|(_, it)| is_for_it(it.file) && it.language == *language);
    let tabs = site.languages.iter().map(|it| Tab {
        code: &it.language,
        name: it.locale.text("language-name"),
        href: editor_href(page, item, &it.language),
        status: document.status_in(&it.language),
    });
    let data = TextPage {
        to: page.reference(item),
        project: sha256(root.as_os_str().as_encoded_bytes()),
        path: original.path(),
        lang: language,
        format: document.format,
        texts: tabs.collect(),
        original: (*language != original.language).then(|| Original {
            lang: &original.language,
            title: original.title.as_deref(),
            description: original.description(),
            body: original.published().text(),
            pin: document.source_sha(),
            status,
            since_pin: since_pin.map(|it| Diff::of(it, &original.language)),
        }),
        has_translations: !document.translations.is_empty(),
        is_file: matches!(item, Item::File(..)),
        teams: site
            .items
            .all()
            .flat_map(|it| it.access().teams())
            .into_set(),
        agents: askable(page, item, document),
        proposals: proposals::reviewed(page, waiting),
    };
    let head = Head {
        description: None,
        environments: Vec::new(),
        ..page.item_head(item)
    };
    Some(page.html("editor/text.html", head, data))
}

/// Those that carry the text, or else all that may see it.
fn askable<'a>(page: &PageContext<'a>, item: &Item, document: &Document) -> Vec<Askable<'a>> {
    let carries = |agent: &Agent| match item {
        Item::File(id, _) => agent.delivered().any(|it| it.file == *id),
        Item::Skill(id, _) => agent.all_skills().any(|it| it == *id),
        Item::Agent(_) | Item::Doc(_) => false,
    };
    let agents = page
        .site
        .view
        .agents()
        .filter(|it| !it.origin.is_tool() && it.may_see(&document.access));
    let all = agents.filter_map(|agent| {
        let results = agent.saved_results();
        let result = |name: &str| results.get(name).cloned().unwrap_or_default();
        Some(Askable {
            to: page.agent_reference(agent),
            model: agent.raw_model()?,
            is_carrier: agent.with_overrides().any(|it| carries(it)),
            variables: agent
                .declared_variables()
                .map(|(name, it)| {
                    (
                        name,
                        it.default.as_deref().or(it.sample()).unwrap_or_default(),
                    )
                })
                .collect(),
            tools: agent
                .runtime
                .tools()
                .map(|(it, _)| (&*it.name, result(&it.name)))
                .collect(),
        })
    });
    let (carriers, others): (Vec<_>, Vec<_>) = all.partition(|it| it.is_carrier);
    if carriers.is_empty() {
        others
    } else {
        carriers
    }
}
