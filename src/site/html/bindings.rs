//! Bindings as pages show them: the agents of a file or skill, and the files of an agent.

use serde::Serialize;

use super::pager::{self, BINDINGS, CARDS, Paging, SAMPLE, Step};
use crate::catalog::{Agent, Binding, Carrier, Delivery, Document, FileId, SkillId};
use crate::language::Language;
use crate::llm::Tokens;
use crate::site::Site;
use crate::site::context::{PageContext, Reference, Rendered};
use crate::site::item::Item;
use crate::site::matrix_pages::MatrixPage;

/// The kinds of delivery that pages tell apart, from the dearest to the cheapest.
pub const MODES: [&str; 4] = ["inject", "paths", "link", "off"];

/// How a file or skill reaches a model.
#[derive(Clone, Copy, Hash, Serialize)]
pub struct Reach {
    /// This is one of [`MODES`].
    pub mode: &'static str,
    /// This is the key of the string that names it.
    label: &'static str,
}

impl Reach {
    pub fn of(binding: &Binding) -> Self {
        let (mode, label) = match binding.delivery {
            Delivery::Off => ("off", "mode_off"),
            Delivery::Disabled => ("off", "mode_disabled"),
            Delivery::Unreachable => ("off", "mode_unreachable"),
            _ if binding.as_instructions => ("inject", "mode_instructions"),
            _ if !binding.paths.is_empty() => ("paths", "mode_paths"),
            Delivery::Injected => ("inject", "mode_inject"),
            Delivery::Linked => ("link", "mode_link"),
        };
        Self { mode, label }
    }

    pub fn of_skill(agent: &Agent, skill: SkillId) -> Self {
        let (mode, label) = if agent.preloaded.contains(&skill) {
            ("inject", "preloaded")
        } else {
            ("link", "on_demand")
        };
        Self { mode, label }
    }
}

#[derive(Hash, Serialize)]
pub(super) struct Carried<'a> {
    agent: Reference<'a>,
    reach: Reach,
    draft: bool,
}

#[derive(Hash, Serialize)]
pub(super) struct Table<'a> {
    lists_files: bool,
    rows: Vec<Row<'a>>,
    /// These modes need explaining.
    modes: Vec<&'static str>,
    pager: Vec<Step>,
    /// So many rows are left to the matrix, whose page with the first of them this is.
    rest: Option<(usize, String)>,
}

#[derive(Hash, Serialize)]
struct Row<'a> {
    to: Reference<'a>,
    reach: Reach,
    globs: &'a [String],
    draft: bool,
    /// The text that is delivered is in this language.
    language: Option<&'a Language>,
    tokens: Option<Tokens>,
}

/// The globs of a path-scoped rule, as the first tool that carries it has them.
pub fn globs(site: &Site, file: FileId) -> &[String] {
    let mut globs = site.view.carriers(file).map(|it| &*it.binding.paths);
    globs.find(|globs| !globs.is_empty()).unwrap_or_default()
}

/// How an item's table is cut into pages, and the number of rows that those have together.
pub fn paging(site: &Site, item: &Item) -> (Paging, usize) {
    match count(site, item) {
        rows if site.items.is_dense && rows > CARDS.size && !matches!(item, Item::Skill(..)) => {
            (SAMPLE, SAMPLE.size)
        }
        rows => (BINDINGS, rows),
    }
}

fn count(site: &Site, item: &Item) -> usize {
    match item {
        Item::File(id, _) => site.view.bindings_of(*id).count(),
        Item::Agent(agent) => site.view.bound_by(agent).count(),
        Item::Skill(..) | Item::Doc(_) => carrier_count(site, item).unwrap_or_default(),
    }
}

/// Gives `None` for what no agent can carry.
pub fn carrier_count(site: &Site, item: &Item) -> Option<usize> {
    match item {
        Item::File(id, _) => Some(match site.view.carriers(*id).count() {
            0 => site.view.carriers_by_override(*id).take(1).count(),
            count => count,
        }),
        Item::Skill(id, _) => Some(site.items.users_of(*id, &site.view).len()),
        Item::Agent(_) | Item::Doc(_) => None,
    }
}

/// The agents that bind a file or skill, and how.
fn agents<'a>(site: &'a Site, item: &Item) -> Vec<(&'a Agent, Reach)> {
    match item {
        Item::File(id, _) => {
            let all = site.view.bindings_of(*id);
            all.map(|it| (&**it.agent, Reach::of(it.binding))).collect()
        }
        Item::Skill(id, _) => {
            let all = site.items.users_of(*id, &site.view).iter();
            all.map(|it| (&**it, Reach::of_skill(it, *id))).collect()
        }
        Item::Agent(_) | Item::Doc(_) => Vec::new(),
    }
}

/// The agents whose models get a file or skill.
pub(super) fn reached<'a>(
    site: &'a Site,
    item: &Item,
) -> impl Iterator<Item = &'a Agent> + use<'a> {
    agents(site, item)
        .into_iter()
        .filter(|(_, reach)| reach.mode != "off")
        .map(|(agent, _)| agent)
}

/// How many of the files that `agent` gets are hidden from the audience.
pub fn restricted_files(site: &Site, agent: &Agent) -> usize {
    agent
        .delivered()
        .filter(|it| site.view.file(it.file).is_none())
        .count()
}

/// The first few agents that bind an item, starting with those that pay for it on every turn, and
/// the number of the others.
pub(super) fn first_agents<'a>(
    page: &PageContext<'a>,
    item: &Item,
    most: usize,
) -> (Vec<Carried<'a>>, usize) {
    let (mut all, most) = (
        agents(page.site, item),
        if page.site.items.is_dense {
            most / 2
        } else {
            most
        },
    );
    all.sort_by_key(|(_, reach)| MODES.iter().position(|mode| *mode == reach.mode));
    let first = all.iter().take(most).map(|&(agent, reach)| Carried {
        agent: page.agent_reference(agent),
        reach,
        draft: !agent.is_published(),
    });
    (first.collect(), all.len().saturating_sub(most))
}

pub(super) fn table<'a>(page: &PageContext<'a>, item: &'a Item, part: usize) -> Table<'a> {
    let (view, (paging, listed)) = (&page.site.view, paging(page.site, item));
    let rows: Vec<_> = match item {
        Item::File(id, file) => paging
            .part(view.bindings_of(*id), part)
            .map(|Carrier { agent, binding }| Row {
                draft: !agent.is_published(),
                ..row(page, page.agent_reference(agent), agent, binding, file)
            })
            .collect(),
        Item::Agent(agent) => paging
            .part(view.bound_by(agent), part)
            .map(|(binding, file)| row(page, page.file_reference(file), agent, binding, file))
            .collect(),
        Item::Skill(id, skill) => paging
            .part(page.site.items.users_of(*id, view), part)
            .map(|agent| Row {
                to: page.agent_reference(agent),
                reach: Reach::of_skill(agent, *id),
                globs: &[],
                draft: !agent.is_published(),
                language: Some(&skill.delivered(agent.language_for(page.language)).language),
                tokens: page.cost(agent).and_then(|cost| cost.of_skill(*id)),
            })
            .collect(),
        Item::Doc(_) => Vec::new(),
    };
    let is_used = |mode: &&str| {
        !matches!(item, Item::Skill(..)) && rows.iter().any(|row| row.reach.mode == *mode)
    };
    let (parts, rest) = (paging.parts(listed), count(page.site, item) - listed);
    let holds = |part: &MatrixPage| match item {
        Item::File(id, _) => part.files.contains(id),
        _ => part.agents.iter().any(|agent| agent.id == item.name()),
    };
    let matrix = || {
        Paging::path(
            "bindings",
            page.site
                .items
                .matrix_pages
                .iter()
                .position(holds)
                .unwrap_or_default(),
        )
    };
    Table {
        rest: (rest > 0).then(|| (rest, page.href(&matrix()))),
        lists_files: matches!(item, Item::Agent(_)),
        modes: MODES.into_iter().filter(is_used).collect(),
        rows,
        pager: pager::steps(page, &item.path(""), part, parts),
    }
}

fn row<'a>(
    page: &PageContext<'a>,
    to: Reference<'a>,
    agent: &'a Agent,
    binding: &'a Binding,
    file: &'a Document,
) -> Row<'a> {
    let is_delivered = binding.delivery.reaches_model();
    Row {
        to,
        reach: Reach::of(binding),
        globs: &binding.paths,
        draft: false,
        language: is_delivered.then(|| &file.delivered(agent.language_for(page.language)).language),
        tokens: page
            .cost(agent)
            .filter(|_| is_delivered)
            .and_then(|cost| cost.of_file(binding.file)),
    }
}

/// A later part of an item's table.
pub fn page(page: &PageContext<'_>, item: &Item, part: usize) -> Rendered {
    #[derive(Hash, Serialize)]
    struct MoreBindings<'a> {
        bindings: Table<'a>,
    }
    let bindings = table(page, item, part);
    let head = page.item_head(item);
    page.html("more-bindings.html", head, MoreBindings { bindings })
}
