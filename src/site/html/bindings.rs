//! Bindings as pages show them: the agents of a file or skill, and the files of an agent.

use serde::Serialize;

use super::pager::{self, BINDINGS, Step};
use super::{Reference, Rendered, bundle_language};
use crate::catalog::{Agent, Binding, Delivery, Document, FileId, SkillId};
use crate::site::Site;
use crate::site::edition::Place;
use crate::site::item::Item;

/// From dearest to cheapest.
pub const MODES: [&str; 4] = ["inject", "paths", "link", "off"];

/// How a file or skill reaches a model.
#[derive(Clone, Copy, Serialize)]
pub struct Reach<'a> {
    /// `inject`, `link`, `paths` or `off`.
    pub mode: &'static str,
    pub label: &'a str,
}

impl<'a> Reach<'a> {
    pub fn class(binding: &Binding) -> &'static str {
        match binding.delivery {
            Delivery::Off | Delivery::Disabled | Delivery::Unreachable => "off",
            _ if !binding.paths.is_empty() => "paths",
            Delivery::Injected => "inject",
            Delivery::Linked => "link",
        }
    }

    pub fn of(place: &Place<'a>, binding: &Binding) -> Self {
        let mode = Self::class(binding);
        let key = match (binding.delivery, mode) {
            (Delivery::Disabled, _) => "mode-disabled",
            (Delivery::Unreachable, _) => "mode-unreachable",
            (_, "inject") => "mode-inject",
            (_, "link") => "mode-link",
            (_, "paths") => "mode-paths",
            _ => "mode-off",
        };
        Self {
            mode,
            label: place.locale.text(key),
        }
    }

    pub fn skill(place: &Place<'a>, agent: &Agent, skill: SkillId) -> Self {
        let (mode, key) = if agent.preloaded.contains(&skill) {
            ("inject", "preloaded")
        } else {
            ("link", "on-demand")
        };
        Self {
            mode,
            label: place.locale.text(key),
        }
    }
}

#[derive(Serialize)]
pub(super) struct Carried<'a> {
    pub agent: Reference<'a>,
    pub reach: Reach<'a>,
}

#[derive(Serialize)]
pub(super) struct Table<'a> {
    /// The heading of the first column.
    of: &'a str,
    rows: Vec<Row<'a>>,
    /// The modes that need explaining.
    modes: Vec<&'static str>,
    pager: Vec<Step>,
}

#[derive(Serialize)]
struct Row<'a> {
    to: Reference<'a>,
    reach: Reach<'a>,
    globs: &'a [String],
    draft: bool,
    /// Of the text that is delivered.
    language: Option<&'a str>,
    tokens: Option<String>,
}

/// The globs of a path-scoped rule, as the first tool that carries it has them.
pub fn globs<'a>(place: &Place<'a>, file: FileId) -> &'a [String] {
    let carriers = place.site.view.carriers(file);
    let mut globs = carriers.map(|carrier| &*carrier.binding.paths);
    globs.find(|globs| !globs.is_empty()).unwrap_or_default()
}

/// The rows of an item's table.
pub fn count(site: &Site, item: &Item) -> usize {
    match item {
        Item::File(id, _) => site.view.bindings_of(*id).count(),
        Item::Agent(agent) => agent
            .bindings
            .iter()
            .filter(|binding| site.view.file(binding.file).is_some())
            .count(),
        Item::Skill(..) | Item::Doc(_) => carrier_count(site, item).unwrap_or_default(),
    }
}

/// `None` for what no agent can carry.
pub fn carrier_count(site: &Site, item: &Item) -> Option<usize> {
    match item {
        Item::File(id, _) => Some(site.view.carriers(*id).count()),
        Item::Skill(id, _) => Some(site.inventory.users_of(*id, &site.view).len()),
        Item::Agent(_) | Item::Doc(_) => None,
    }
}

/// The first few agents that bind an item, those that pay for it on every turn first.
pub(super) fn first_agents<'a>(place: &Place<'a>, item: &Item, most: usize) -> Vec<Carried<'a>> {
    let view = &place.site.view;
    let carried = |agent, reach| Carried {
        agent: place.agent_reference(agent),
        reach,
    };
    match item {
        Item::File(id, _) => {
            let in_mode = |mode| {
                view.bindings_of(*id)
                    .filter(move |carrier| Reach::class(carrier.binding) == mode)
            };
            let carriers = MODES.into_iter().flat_map(in_mode).take(most);
            carriers
                .map(|carrier| carried(carrier.agent, Reach::of(place, carrier.binding)))
                .collect()
        }
        Item::Skill(id, _) => {
            let users = place.site.inventory.users_of(*id, view).iter().take(most);
            users
                .map(|agent| carried(agent, Reach::skill(place, agent, *id)))
                .collect()
        }
        Item::Agent(_) | Item::Doc(_) => Vec::new(),
    }
}

pub(super) fn table<'a>(place: &Place<'a>, item: &'a Item, part: usize) -> Table<'a> {
    let view = &place.site.view;
    let rows: Vec<_> = match item {
        Item::File(id, file) => BINDINGS
            .part(view.bindings_of(*id), part)
            .map(|it| Row {
                draft: !it.agent.is_published(),
                ..row(
                    place,
                    place.agent_reference(it.agent),
                    it.agent,
                    it.binding,
                    file,
                )
            })
            .collect(),
        Item::Agent(agent) => {
            let visible = agent
                .bindings
                .iter()
                .filter_map(|binding| Some((binding, view.file(binding.file)?)));
            BINDINGS
                .part(visible, part)
                .map(|(binding, file)| row(place, place.file_reference(file), agent, binding, file))
                .collect()
        }
        Item::Skill(id, skill) => BINDINGS
            .part(place.site.inventory.users_of(*id, view), part)
            .map(|agent| Row {
                to: place.agent_reference(agent),
                reach: Reach::skill(place, agent, *id),
                globs: &[],
                draft: !agent.is_published(),
                language: Some(skill.text.language.as_str()),
                tokens: place
                    .cost(agent)
                    .and_then(|cost| cost.of_skill(*id))
                    .map(|it| place.locale.amount(it)),
            })
            .collect(),
        Item::Doc(_) => Vec::new(),
    };
    let is_used = |mode: &&str| {
        !matches!(item, Item::Skill(..)) && rows.iter().any(|row| row.reach.mode == *mode)
    };
    Table {
        of: place.locale.text(if matches!(item, Item::Agent(_)) {
            "file"
        } else {
            "kind-agents"
        }),
        modes: MODES.into_iter().filter(is_used).collect(),
        rows,
        pager: pager::steps(
            place,
            &item.path(""),
            part,
            BINDINGS.parts(count(place.site, item)),
        ),
    }
}

fn row<'a>(
    place: &Place<'a>,
    to: Reference<'a>,
    agent: &'a Agent,
    binding: &'a Binding,
    file: &'a Document,
) -> Row<'a> {
    let is_delivered = binding.delivery.reaches_model();
    let tokens = place
        .cost(agent)
        .filter(|_| is_delivered)
        .and_then(|cost| cost.of_file(binding.file));
    Row {
        to,
        reach: Reach::of(place, binding),
        globs: &binding.paths,
        draft: false,
        language: is_delivered.then(|| {
            file.delivered(bundle_language(agent, place.language))
                .language
                .as_str()
        }),
        tokens: tokens.map(|tokens| place.locale.amount(tokens)),
    }
}

/// A later part of an item's table.
pub fn page(place: &Place<'_>, template: &str, item: &Item, part: usize) -> Rendered {
    #[derive(Serialize)]
    struct MoreBindings<'a> {
        bindings: Table<'a>,
    }
    place.page(
        template,
        place.item_head(item),
        &MoreBindings {
            bindings: table(place, item, part),
        },
    )
}
