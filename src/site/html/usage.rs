//! What the agents really did: the calls of one agent, and the reads of one file or skill.

use serde::Serialize;

use crate::bundle::Spend;
use crate::catalog::{Agent, Delivery, View};
use crate::site::context::{PageContext, Reference};
use crate::site::item::Item;
use crate::usage::{Day, Readable, Reading, Traffic};

const DIGESTS_SHOWN: usize = 12;

#[derive(Hash, Serialize)]
pub struct AgentUsage<'a> {
    #[serde(flatten)]
    traffic: &'a Traffic,
    priced: u64,
    most_calls: u64,
    /// What katalog would have estimated for so many turns.
    estimate: Option<Spend>,
    /// Each has whether its environment still ships it.
    answered: Vec<(&'a crate::usage::Answered, bool)>,
}

/// One agent's reads of a text. Without a `reading`, the traces do not say.
#[derive(Hash, Serialize)]
pub struct ReadRow<'a> {
    agent: Reference<'a>,
    environment: Option<&'a str>,
    period: Option<(Day, Day)>,
    made_up: bool,
    reading: Option<Reading>,
}

pub fn of_agent<'a>(page: &PageContext<'a>, agent: &Agent) -> Vec<AgentUsage<'a>> {
    let own = page.site.view.settings().usage.of_agent(&agent.id).iter();
    own.map(|traffic| {
        let lenses = page.site.lenses.all.iter();
        let mut lenses = lenses.filter(|it| it.environment == traffic.environment);
        let lens = lenses.next().unwrap_or(page.lens);
        let is_shipped = |digest: &str| lens.bundles.has_digest(agent, digest);
        let digests = traffic.digests.iter().take(DIGESTS_SHOWN);
        AgentUsage {
            traffic,
            priced: traffic.sums.priced(),
            most_calls: traffic.most_calls(),
            estimate: Spend::of_traffic(traffic, lens.bundles.costs(agent)),
            answered: digests.map(|it| (it, is_shipped(&it.digest))).collect(),
        }
    })
    .collect()
}

pub fn reads<'a>(page: &PageContext<'a>, item: &Item) -> Vec<ReadRow<'a>> {
    let (view, mut rows) = (&page.site.view, Vec::new());
    let Some((kind, name)) = readable(view, item) else {
        return rows;
    };
    let readers = Vec::from_iter(carriers(view, item).filter(|(_, is_linked)| *is_linked));
    for agent in view.agents() {
        let own = view.settings().usage.of_agent(&agent.id);
        let is_reader = readers.iter().any(|(it, _)| it.id == agent.id);
        let row = |traffic: Option<&'a Traffic>| ReadRow {
            agent: page.agent_reference(agent),
            environment: traffic.and_then(|it| it.environment.as_deref()),
            period: traffic.map(|it| (it.from, it.to)),
            made_up: traffic.is_some_and(|it| it.made_up),
            reading: traffic.and_then(|it| it.reading(kind, name)),
        };
        let recorded = own
            .iter()
            .filter(|it| is_reader || it.reading(kind, name).is_some());
        rows.extend(
            recorded
                .map(Some)
                .chain((is_reader && own.is_empty()).then_some(None))
                .map(row),
        );
    }
    rows
}

/// Every agent that gets it has to look it up, was watched, and never did.
pub fn is_never_read(view: &View, item: &Item) -> bool {
    let Some((kind, name)) = readable(view, item) else {
        return false;
    };
    let has_never_read = |(agent, is_linked): (&Agent, bool)| {
        let own = view.settings().usage.of_agent(&agent.id).iter();
        is_linked
            && own
                .filter_map(|it| it.reading(kind, name))
                .map(|it| it.reads)
                .max()
                == Some(0)
    };
    let mut all = carriers(view, item).peekable();
    all.peek().is_some() && all.all(has_never_read)
}

fn readable<'i>(view: &View, item: &'i Item) -> Option<(Readable, &'i str)> {
    match item {
        _ if view.settings().usage.is_empty() => None,
        Item::File(_, file) => Some((Readable::File, &file.name)),
        Item::Skill(_, skill) => Some((Readable::Skill, &skill.name)),
        Item::Agent(_) | Item::Doc(_) => None,
    }
}

/// The published agents that get it, each with whether that is on demand.
fn carriers<'a>(view: &'a View, item: &Item) -> impl Iterator<Item = (&'a Agent, bool)> + use<'a> {
    let all: Vec<(&Agent, _)> = match item {
        Item::File(id, _) => view
            .carriers(*id)
            .map(|it| (&**it.agent, it.binding.delivery == Delivery::Linked))
            .collect(),
        Item::Skill(id, _) => view
            .agents()
            .filter(|it| it.skills.contains(id))
            .map(|it| (&**it, true))
            .collect(),
        Item::Agent(_) | Item::Doc(_) => Vec::new(),
    };
    all.into_iter().filter(|(agent, _)| agent.is_published())
}
