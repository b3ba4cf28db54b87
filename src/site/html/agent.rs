//! The page of an agent.

use serde::Serialize;

use super::bindings::{self, Reach, Table};
use super::cost::CostData;
use super::prompt::{self, Prompt};
use super::text::Prose;
use super::{Rendered, bundle_language, card};
use crate::bundle::Cost;
use crate::catalog::{Agent, Origin, SkillId};
use crate::language::Language;
use crate::site::edition::Place;
use crate::site::item::{Item, Phrase, Section};
use crate::site::links;

/// A skill's description is cut to this on an agent's page, which may list hundreds.
const DESCRIPTION_BYTES: usize = 240;
const SKILLS_SHOWN: usize = 600;

#[derive(Serialize)]
struct AgentPage<'a> {
    owner: Option<&'a str>,
    model: Option<&'a str>,
    /// The file of an agent that is written in Markdown.
    source: Option<&'a String>,
    languages: &'a [Language],
    environments: &'a [String],
    flags: Vec<&'a str>,
    edit_url: Option<String>,
    /// Said where the agent has no bundle in the reader's language.
    notice: Option<String>,
    cost: Option<CostData<'a>>,
    bindings: Table<'a>,
    restricted_files: Option<String>,
    skills: Vec<SkillRow<'a>>,
    /// When the model sees them.
    skills_when: &'a str,
    more_skills: Option<String>,
    restricted_skills: Option<String>,
    knowledge: &'a [String],
    instructions: Option<(Prose, &'a str)>,
    prompt: Prompt<'a>,
}

#[derive(Serialize)]
struct SkillRow<'a> {
    name: &'a str,
    href: String,
    description: Option<Phrase<'a>>,
    reach: Reach<'a>,
    tokens: Option<String>,
}

pub fn page(place: &Place<'_>, template: &str, item: &Item, agent: &Agent) -> Rendered {
    let (view, locale) = (&place.site.view, place.locale);
    let language = bundle_language(agent, place.language);
    let cost = place.cost(agent);
    let mut skills = skills(place, agent, cost);
    let restricted_skills = agent.all_skills().count() - skills.len();
    let more_skills = skills.split_off(skills.len().min(SKILLS_SHOWN)).len();
    let instructions = Phrase::picked(&agent.instructions, language).map(|it| {
        (
            Prose::of(
                place,
                &it.text,
                "md",
                &agent.path,
                &item.title(place.language).text,
            ),
            it.lang,
        )
    });
    let restricted: Vec<_> = (agent.bindings.iter())
        .filter(|binding| view.file(binding.file).is_none())
        .filter_map(|binding| cost?.of_file(binding.file))
        .collect();
    let page = AgentPage {
        owner: agent.access.owner.as_deref(),
        model: agent.typed_model(),
        languages: &agent.languages,
        environments: &agent.environments,
        flags: card::flags(place, item),
        edit_url: links::edit_url(place, &agent.path)
            .filter(|_| !matches!(agent.origin, Origin::Tool(_))),
        source: matches!(agent.origin, Origin::Markdown(_)).then_some(&agent.path),
        notice: (language != place.language).then(|| {
            locale.with(
                "notice-other-bundle",
                &[("language", &language.as_str().to_uppercase())],
            )
        }),
        cost: cost.map(|cost| CostData::of(place, agent, cost)),
        bindings: bindings::table(place, item, 0),
        restricted_files: (!restricted.is_empty()).then(|| prompt::withheld(place, &restricted)),
        skills,
        skills_when: locale.text(if agent.origin.lists_skills() {
            "skills-when-listed"
        } else {
            "skills-when"
        }),
        more_skills: (more_skills > 0).then(|| locale.count("count-more", more_skills)),
        restricted_skills: (restricted_skills > 0)
            .then(|| locale.count("count-restricted-skills", restricted_skills)),
        knowledge: &agent.knowledge,
        instructions,
        prompt: Prompt::of(place, item, agent),
    };
    place.page(template, place.item_head(item), &page)
}

fn skills<'a>(place: &Place<'a>, agent: &Agent, cost: Option<&Cost>) -> Vec<SkillRow<'a>> {
    let row = |id: SkillId| {
        let skill = place.site.view.skill(id)?;
        let shortened = |text: &'a str| match text.floor_char_boundary(DESCRIPTION_BYTES) {
            end if end == text.len() => Phrase::new(text, &skill.text.language),
            end => Phrase::new(
                format!("{} …", &text[..text[..end].rfind(' ').unwrap_or(end)]),
                &skill.text.language,
            ),
        };
        Some(SkillRow {
            name: &skill.name,
            href: place.href(&Section::Skills.page(&skill.slug)),
            description: skill.text.description().map(shortened),
            reach: Reach::skill(place, agent, id),
            tokens: cost
                .and_then(|cost| cost.of_skill(id))
                .map(|tokens| place.locale.amount(tokens)),
        })
    };
    agent.all_skills().filter_map(row).collect()
}
