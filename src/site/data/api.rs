//! The JSON API.

use std::collections::BTreeMap;
use std::hash::Hash;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use serde_json::Value;
use uuid::Uuid;

use super::json_after;
use crate::bundle::Summary;
use crate::catalog::{
    Agent, Delivery, Document, FileId, Format, Mode, Package, Status, Variable, Visibility,
};
use crate::deployment::Standing;
use crate::language::Language;
use crate::llm::{Parameter, Tool};
use crate::name;
use crate::order::{IntoMap, Order};
use crate::site::Site;
use crate::site::context::Lazy;
use crate::site::item::Phrase;
use crate::site::lens::Lens;
use crate::text::fingerprint::Fingerprinted;

const EXCERPT_LINES: usize = 8;
const EXCERPT_CHARACTERS: usize = 320;
/// Most items of a list are shorter.
const ITEM_BYTES: usize = 2048;

/// Its items are made as they are written, since all at once would take as much memory again.
#[derive(Serialize)]
struct List<I: Iterator<Item: Serialize> + Clone> {
    #[serde(serialize_with = "as_sequence")]
    items: I,
    total: usize,
}

#[derive(Hash, Serialize)]
struct FileJson<'a> {
    id: Uuid,
    name: &'a str,
    title: Option<&'a str>,
    description: Option<&'a str>,
    language: &'a Language,
    format: Format,
    mode: Mode,
    enabled: bool,
    visibility: Visibility,
    owner: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    package: Option<&'a Package>,
    tags: &'a [String],
    size_bytes: usize,
    excerpt: Lazy<Fingerprinted<'a>, &'a str>,
    tokens: usize,
    used_by: Vec<CarrierJson<'a>>,
    /// They are sorted. A map for each of thousands of files would take several times the memory.
    #[serde(serialize_with = "as_map")]
    translations: Vec<(&'a Language, TranslationJson<'a>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<Fingerprinted<'a>>,
}

#[derive(Hash, Serialize)]
struct CarrierJson<'a> {
    id: &'a str,
    name: String,
    mode: Mode,
    #[serde(rename = "as", skip_serializing_if = "Option::is_none")]
    role: Option<&'static str>,
}

#[derive(Hash, Serialize)]
struct TranslationJson<'a> {
    title: Option<&'a str>,
    description: Option<&'a str>,
    tokens: usize,
    stale: bool,
    pinned: bool,
}

#[derive(Serialize)]
struct AgentJson<'a> {
    id: &'a str,
    name: String,
    description: Option<&'a str>,
    owner: Option<&'a str>,
    model: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repository: Option<&'a str>,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    extends: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variant: Option<&'a str>,
    languages: &'a [Language],
    environments: &'a [String],
    context: Vec<BindingJson<'a>>,
    restricted_files: usize,
    skills: Vec<&'a str>,
    knowledge: &'a [String],
    cost: BTreeMap<&'a Language, Summary>,
    variables: BTreeMap<&'a str, &'a Variable>,
    tools: Vec<&'a Tool>,
    handoffs: Vec<&'a str>,
    restricted_handoffs: usize,
    parameters: BTreeMap<Parameter, &'a Value>,
    output_schema: Option<&'a Value>,
    compact: Option<usize>,
    metadata: Option<&'a Value>,
    /// How it stands in each environment that it runs in.
    standing: BTreeMap<&'a str, Standing>,
    /// What each environment ships, where environments differ.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    shipped: BTreeMap<&'a str, ShippedJson<'a>>,
}

#[derive(Serialize)]
struct ShippedJson<'a> {
    model: Option<&'a str>,
    context: Vec<BindingJson<'a>>,
    restricted_files: usize,
    skills: Vec<&'a str>,
    cost: BTreeMap<&'a Language, Summary>,
}

#[derive(Serialize)]
struct BindingJson<'a> {
    id: Uuid,
    name: &'a str,
    mode: Mode,
    #[serde(rename = "as", skip_serializing_if = "Option::is_none")]
    role: Option<&'static str>,
    delivery: Delivery,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    paths: &'a [String],
}

pub fn files(site: &Site, search: &str, skip: usize, limit: usize) -> Vec<u8> {
    let wanted = name::fold(search.trim());
    let matches = |(_, file): &(FileId, &Arc<Document>)| {
        let mut texts = file
            .texts()
            .filter_map(|text| text.description())
            .chain([&*file.name]);
        wanted.is_empty() || texts.any(|text| name::fold(text).contains(&wanted))
    };
    let found: Vec<_> = site.view.files().filter(matches).collect();
    let items = found
        .iter()
        .skip(skip)
        .take(limit)
        .map(|(id, file)| file_json(site, *id, file));
    list(items, found.len())
}

pub fn file<'a>(site: &'a Site, id: FileId, file: &'a Document) -> Lazy<impl Hash, Vec<u8>> {
    let json = FileJson {
        content: Some(file.original.published()),
        ..file_json(site, id, file)
    };
    Lazy(json, |json| json_after(Vec::new(), json))
}

pub fn agents(site: &Site) -> Vec<u8> {
    let agents = Vec::from_iter(site.view.agents());
    let items = agents.iter().map(|agent| agent_json(site, agent));
    list(items, agents.len())
}

fn list(items: impl ExactSizeIterator<Item: Serialize> + Clone, total: usize) -> Vec<u8> {
    // A buffer that grows leaves as much behind again, whereas room that stays unused costs nothing.
    let room = Vec::with_capacity(items.len() * ITEM_BYTES);
    json_after(room, &List { items, total })
}

fn file_json<'a>(site: &'a Site, id: FileId, file: &'a Document) -> FileJson<'a> {
    let original = &file.original;
    let used_by = site.view.carriers(id).map(|carrier| CarrierJson {
        id: &carrier.agent.id,
        name: agent_name(site, carrier.agent),
        mode: carrier.binding.mode,
        role: carrier.binding.as_instructions.then_some("instructions"),
    });
    let translations = file.translations.iter().map(|text| {
        let json = TranslationJson {
            title: text.title.as_deref(),
            description: text.description(),
            tokens: site.tokens(text),
            stale: file.is_stale(text),
            pinned: text.pin.is_some(),
        };
        (&text.language, json)
    });
    let mut translations = Vec::from_iter(translations);
    translations.order_by_key(|(language, _)| *language);
    FileJson {
        id: file.id,
        name: &file.name,
        title: original.title.as_deref(),
        description: original.description(),
        language: &original.language,
        format: file.format,
        mode: file.mode,
        enabled: file.enabled,
        visibility: file.access.visibility,
        owner: file.access.owner.as_deref(),
        package: site.view.package_of(original.path()),
        tags: &file.tags,
        size_bytes: original.body().len(),
        excerpt: Lazy(original.published(), |body| excerpt(body.text())),
        tokens: site.tokens(original),
        used_by: used_by.collect(),
        translations,
        content: None,
    }
}

fn as_sequence<S: Serializer>(
    items: &(impl Iterator<Item: Serialize> + Clone),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(items.clone())
}

fn as_map<S: Serializer>(
    entries: &[(impl Serialize, impl Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(entries.iter().map(|(key, value)| (key, value)))
}

fn excerpt(body: &str) -> &str {
    let end = body.char_indices().nth(EXCERPT_CHARACTERS);
    let start = &body[..end.map_or(body.len(), |(at, _)| at)];
    let end = start.match_indices('\n').nth(EXCERPT_LINES - 1);
    &start[..end.map_or(start.len(), |(at, _)| at)]
}

fn agent_json<'a>(site: &'a Site, agent: &'a Arc<Agent>) -> AgentJson<'a> {
    let (view, runtime) = (&site.view, &agent.runtime);
    let handoffs: Vec<_> = runtime
        .handoffs
        .iter()
        .filter_map(|id| Some(&*view.agent(&id.value)?.id))
        .collect();
    let environments = site.lenses.environments.iter();

    let shipped = site.lenses.all.iter().filter_map(|lens| {
        Some((
            lens.environment.as_deref()?,
            shipped_json(site, lens, lens.view.agent(&agent.id)?),
        ))
    });
    let ShippedJson {
        model,
        context,
        restricted_files,
        skills,
        cost,
    } = shipped_json(site, site.lenses.sources(), agent);
    AgentJson {
        id: &agent.id,
        name: agent_name(site, agent),
        description: agent.description.get(view.settings().source_language()),
        owner: agent.access.owner.as_deref(),
        model,
        repository: view
            .repository_of(&agent.path)
            .map(|it| it.name())
            .filter(|name| !name.is_empty()),
        status: agent.status,
        extends: agent
            .base
            .as_ref()
            .and_then(|id| Some(&*view.agent(&id.value)?.id)),
        variant: agent.variant.as_ref().map(|it| &*it.name),
        languages: &agent.languages,
        environments: &agent.environments,
        context,
        restricted_files,
        skills,
        knowledge: &agent.knowledge,
        cost,
        shipped: shipped.into_map(),
        variables: agent.declared_variables().into_map(),
        tools: runtime.tools().map(|(tool, _)| tool).collect(),
        restricted_handoffs: runtime.handoffs.len() - handoffs.len(),
        handoffs,
        parameters: runtime
            .parameters
            .iter()
            .map(|(key, it)| (*key, &it.value))
            .into_map(),
        output_schema: runtime.output_schema.as_ref().map(|it| &it.value.schema),
        compact: runtime.compact.as_ref().map(|it| it.value),
        metadata: runtime.metadata.as_ref(),
        standing: environments
            .filter_map(|name| Some((&**name, site.reviewer.standing(&agent.id, name)?)))
            .into_map(),
    }
}

fn shipped_json<'a>(site: &'a Site, lens: &'a Lens, agent: &'a Agent) -> ShippedJson<'a> {
    let context = site
        .view
        .bound_by(agent)
        .map(|(binding, file)| BindingJson {
            id: file.id,
            name: &file.name,
            mode: binding.mode,
            role: binding.as_instructions.then_some("instructions"),
            delivery: binding.delivery,
            paths: &binding.paths,
        });
    ShippedJson {
        model: agent.raw_model(),
        context: context.collect(),
        restricted_files: crate::site::html::bindings::restricted_files(site, agent),
        skills: agent
            .all_skills()
            .filter_map(|id| Some(&*site.view.skill(id)?.name))
            .collect(),
        cost: lens
            .bundles
            .costs(agent)
            .map(|(language, cost)| (language, cost.summary()))
            .into_map(),
    }
}

fn agent_name(site: &Site, agent: &Agent) -> String {
    Phrase::agent(agent, site.view.settings().source_language())
        .text
        .into_owned()
}
