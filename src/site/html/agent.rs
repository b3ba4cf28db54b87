//! The page of an agent.

use std::sync::Arc;

use serde::Serialize;

use super::bindings::{self, Reach, Table};
use super::builder::Builder;
use super::card;
use super::cost::CostData;
use super::editing::Handle;
use super::environments::{self, Environment};
use super::prompt::Prompt;
use super::runtime::RuntimeData;
use crate::catalog::{Agent, AgentOrigin, CodingTool, InlineKey, SkillId, TranslationStatus};
use crate::language::Language;
use crate::llm::Tokens;
use crate::site::context::{PageContext, Reference, Rendered};
use crate::site::item::{Item, Phrase, shortened};
use crate::site::links;
use crate::site::prose::{self, Prose};

/// A skill's description is cut to this on an agent's page, which may list hundreds.
const DESCRIPTION_CHARACTERS: usize = 240;
const SKILLS_SHOWN: usize = 600;

#[derive(Hash, Serialize)]
struct AgentPage<'a> {
    owner: Option<&'a str>,
    model: Option<&'a str>,
    /// An agent that is written in Markdown names its file.
    source: Option<&'a str>,
    languages: &'a [Language],
    /// The page describes the bundle in this language.
    bundle_lang: &'a Language,
    environments: &'a [String],
    flags: Vec<&'static str>,
    edit_url: Option<String>,
    handle: Option<Handle<'a>>,
    builder: Option<Builder<'a>>,
    cost: Option<CostData<'a>>,
    usage: Vec<super::usage::AgentUsage<'a>>,
    bindings: Table<'a>,
    restricted_files: usize,
    restricted_tokens: Tokens,
    skills: Vec<SkillRow<'a>>,
    lists_skills: bool,
    /// The key of what has to be said of a coding tool's figures.
    tool_notice: Option<&'static str>,
    more_skills: usize,
    restricted_skills: usize,
    knowledge: &'a [String],
    instructions: Option<(Prose<'a>, &'a Language)>,
    prompt: Prompt<'a>,
    is_stale: bool,
    /// Its release holds lines that have moved into a restricted file since.
    has_withheld_text: bool,
    runtime: RuntimeData<'a>,
    standings: Vec<Environment<'a>>,
}

#[derive(Hash, Serialize)]
struct SkillRow<'a> {
    #[serde(flatten)]
    to: Reference<'a>,
    description: Option<Phrase<'a>>,
    reach: Reach,
    tokens: Option<Tokens>,
}

pub fn page(page: &PageContext<'_>, item: &Item, agent: &Arc<Agent>) -> Rendered {
    let has_withheld_text = environments::has_withheld_text(page, agent);
    let (language, cost) = (agent.language_for(page.language), page.cost(agent));
    let mut skills: Vec<_> = agent
        .all_skills()
        .filter_map(|id| skill(page, agent, id))
        .collect();
    let restricted_skills = agent.all_skills().count() - skills.len();
    let more_skills = skills.split_off(skills.len().min(SKILLS_SHOWN)).len();
    let title = item.title(page.language).text;
    let joined = agent
        .inline
        .joined_for(InlineKey::Instructions, language)
        .filter(|_| !has_withheld_text);
    let instructions = joined
        .as_ref()
        .map(|(tag, text)| (prose::of_str(page, text, "md", &agent.path, title), *tag));
    let restricted = agent
        .bindings
        .iter()
        .filter(|binding| page.site.view.file(binding.file).is_none());
    let restricted: Vec<_> = restricted
        .filter_map(|binding| cost?.of_file(binding.file))
        .collect();
    let data = AgentPage {
        owner: agent.access.owner.as_deref(),
        model: agent.raw_model(),
        source: matches!(agent.origin, AgentOrigin::Markdown(_)).then_some(&agent.path),
        languages: &agent.languages,
        bundle_lang: language,
        environments: &agent.environments,
        flags: card::flags(page, item),
        edit_url: item
            .source_paths()
            .first()
            .and_then(|path| links::edit_url(page, path)),
        handle: Handle::of(page, item),
        builder: Builder::of(page, item, agent),
        cost: cost.map(|cost| CostData::of(page, agent, cost)),
        usage: super::usage::of_agent(page, agent),
        bindings: bindings::table(page, item, 0),
        restricted_files: restricted.len(),
        restricted_tokens: restricted.into_iter().sum(),
        skills,
        lists_skills: agent.origin.is_tool(),
        tool_notice: match agent.origin {
            AgentOrigin::Tool(CodingTool::Copilot) => Some("notice_copilot"),
            AgentOrigin::Tool(CodingTool::Cursor | CodingTool::Careti) => Some("notice_not_run"),
            _ => None,
        },
        more_skills,
        restricted_skills,
        knowledge: &agent.knowledge,
        instructions,
        prompt: Prompt::of(page, item, agent),
        is_stale: agent.status_in(language) == Some(TranslationStatus::Stale),
        runtime: RuntimeData::of(page, agent, has_withheld_text),
        standings: environments::of_agent(page, &agent.id),
        has_withheld_text,
    };
    page.html("agent.html", page.item_head(item), data)
}

fn skill<'a>(page: &PageContext<'a>, agent: &Agent, id: SkillId) -> Option<SkillRow<'a>> {
    let skill = page.site.view.skill(id)?;
    let delivered = skill.delivered(agent.language_for(page.language));
    let description = skill
        .description(delivered)
        .map(|text| shortened(text, DESCRIPTION_CHARACTERS));
    Some(SkillRow {
        to: page.skill_reference(skill),
        description: description.map(|text| Phrase::new(text, &delivered.language)),
        reach: Reach::of_skill(agent, id),
        tokens: page.cost(agent).and_then(|cost| cost.of_skill(id)),
    })
}
