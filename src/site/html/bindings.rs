//! Bindings as pages show them: the agents of a file or skill, and the files of an agent.

use serde::Serialize;

use super::pager::{self, BINDINGS, CARDS, Paging, SAMPLE, Step};
use crate::bundle;
use crate::catalog::Text;
use crate::catalog::{Agent, Binding, Carrier, Delivery, Document, FileId, SkillId};
use crate::language::Language;
use crate::llm::Tokens;
use crate::order::Order;
use crate::site::Site;
use crate::site::context::{PageContext, Reference, Rendered};
use crate::site::item::Item;
use crate::site::lens::Lens;
use crate::site::matrix_pages::MatrixPage;

/// The kinds of delivery that pages tell apart, from the dearest to the cheapest.
pub const MODES: [&str; 4] = ["inject", "paths", "link", "off"];

/// How a file or skill reaches a model.
#[derive(Clone, Copy, Hash, Serialize)]
pub struct Reach {
    /// One of [`MODES`].
    pub mode: &'static str,
    /// The key of the string that names the mode.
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
    /// The modes that need explaining.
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
pub fn globs(lens: &Lens, file: FileId) -> &[String] {
    let mut globs = lens.view.carriers(file).map(|it| &*it.binding.paths);
    globs.find(|globs| !globs.is_empty()).unwrap_or_default()
}

/// How an item's table is cut into pages, and the number of rows that those have together.
pub fn paging(site: &Site, lens: &Lens, item: &Item) -> (Paging, usize) {
    match count(lens, item) {
        rows if site.items.is_dense && rows > CARDS.size && !matches!(item, Item::Skill(..)) => {
            (SAMPLE, SAMPLE.size)
        }
        rows => (BINDINGS, rows),
    }
}

fn count(lens: &Lens, item: &Item) -> usize {
    match item {
        Item::File(id, _) => lens.view.bindings_of(*id).count(),
        Item::Agent(agent) => lens.view.bound_by(agent).count(),
        Item::Skill(..) | Item::Doc(_) => carrier_count(lens, item).unwrap_or_default(),
    }
}

/// Gives `None` for what no agent can carry.
pub fn carrier_count(lens: &Lens, item: &Item) -> Option<usize> {
    Some(match item.carried()? {
        bundle::Carried::File(id) => lens.view.carriers(id).count(),
        bundle::Carried::Skill(id) => lens.users_of(id).len(),
    })
}

/// Whether no agent gets it, in any environment.
pub fn is_unused(site: &Site, item: &Item) -> bool {
    site.lenses
        .all
        .iter()
        .all(|lens| carrier_count(lens, item) == Some(0))
}

/// The agents that bind a file or skill, and how.
fn agents<'a>(lens: &'a Lens, item: &Item) -> Vec<(&'a Agent, Reach)> {
    match item {
        Item::File(id, _) => {
            let all = lens.view.bindings_of(*id);
            all.map(|it| (&**it.agent, Reach::of(it.binding))).collect()
        }
        Item::Skill(id, _) => {
            let all = lens.users_of(*id).iter();
            all.map(|it| (&**it, Reach::of_skill(it, *id))).collect()
        }
        Item::Agent(_) | Item::Doc(_) => Vec::new(),
    }
}

/// The agents whose models get a file or skill.
pub(super) fn reached<'a>(
    lens: &'a Lens,
    item: &Item,
) -> impl Iterator<Item = &'a Agent> + use<'a> {
    agents(lens, item)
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
        agents(page.lens, item),
        if page.site.items.is_dense {
            most / 2
        } else {
            most
        },
    );
    all.order_by_key(|(_, reach)| MODES.iter().position(|mode| *mode == reach.mode));
    let first = all.iter().take(most).map(|&(agent, reach)| Carried {
        agent: page.agent_reference(agent),
        reach,
        draft: !agent.is_published(),
    });
    (first.collect(), all.len().saturating_sub(most))
}

pub(super) fn table<'a>(page: &PageContext<'a>, item: &'a Item, part: usize) -> Table<'a> {
    let (view, (paging, listed)) = (&page.lens.view, paging(page.site, page.lens, item));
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
            .part(page.lens.users_of(*id), part)
            .map(|agent| Row {
                to: page.agent_reference(agent),
                reach: Reach::of_skill(agent, *id),
                globs: &[],
                draft: !agent.is_published(),
                language: text_for(page, agent, bundle::Carried::Skill(*id), skill)
                    .map(|it| &it.language),
                tokens: page.cost(agent).and_then(|cost| cost.of_skill(*id)),
            })
            .collect(),
        Item::Doc(_) => Vec::new(),
    };
    let is_used = |mode: &&str| {
        !matches!(item, Item::Skill(..)) && rows.iter().any(|row| row.reach.mode == *mode)
    };
    let (parts, rest) = (paging.parts(listed), count(page.lens, item) - listed);
    let holds = |part: &MatrixPage| match item {
        Item::File(id, _) => part.files.contains(id),
        _ => part.agents.iter().any(|agent| agent.id == item.name()),
    };
    let matrix = || {
        Paging::path(
            &page.matrix_stem(),
            page.lens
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
        pager: pager::steps(page, &page.stem(item.section(), item.slug()), part, parts),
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
        language: Some(binding.file)
            .filter(|_| is_delivered)
            .and_then(|id| Some(&text_for(page, agent, bundle::Carried::File(id), file)?.language)),
        tokens: page
            .cost(agent)
            .filter(|_| is_delivered)
            .and_then(|cost| cost.of_file(binding.file)),
    }
}

/// The text of `document` that `agent` gets here, unless that is a released one which the audience
/// may not see.
pub(super) fn text_for<'a>(
    page: &PageContext<'a>,
    agent: &Agent,
    carried: bundle::Carried,
    document: &'a Document,
) -> Option<&'a Text> {
    let released = page
        .lens
        .is_gated
        .then(|| {
            page.lens
                .bundles
                .released_text(agent, page.language, carried)
        })
        .flatten();
    released.unwrap_or_else(|| Some(document.delivered(agent.language_for(page.language))))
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
