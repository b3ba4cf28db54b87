//! Gives each call and each read to an agent of the project, and sums them up.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::spans::{Id, Labels, Place, Spans, hash};
use crate::bundle::Bundle;
use crate::catalog::{Agent, Catalog, FileId, FileIndex};
use crate::deployment::{Deployment, Environment};
use crate::language::Language;
use crate::llm::{Billed, Model};
use crate::name;
use crate::text::credentials;
use crate::usage::{Day, Ledger, Mark, Readable, Sums};

/// Where the traces are from.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub catalog: &'a Catalog,
    pub environment: &'a Environment,
    /// The agent of the spans that name none.
    pub agent: Option<&'a Agent>,
}

#[derive(Default)]
pub struct Tally {
    /// All that the traces say of the project's agents.
    pub found: Sums,
    /// So many of those calls were not in the ledger yet.
    pub new_calls: u64,
    pub period: Option<(Day, Day)>,
    /// The calls that are left out, by the name that their spans give, if any.
    pub strangers: BTreeMap<Option<String>, u64>,
}

/// The bundle that a span is of, as far as that is known.
#[derive(Clone)]
struct Owner<'a> {
    agent: &'a Agent,
    digest: Option<&'a str>,
    language: Option<&'a Language>,
}

struct Clerk<'a> {
    origin: Origin<'a>,
    spans: &'a Spans,
    ledger: &'a mut Ledger,
    owners: HashMap<Labels, Option<Owner<'a>>>,
    first_days: BTreeMap<&'a str, Day>,
    tally: Tally,
}

impl Spans {
    pub fn add_to(mut self, ledger: &mut Ledger, origin: Origin<'_>) -> Tally {
        self.settle();
        // Real figures must not be mixed into an example's.
        if ledger.made_up {
            *ledger = Ledger::default();
        }
        let mut clerk = Clerk {
            origin,
            spans: &self,
            ledger,
            owners: HashMap::default(),
            first_days: BTreeMap::new(),
            tally: Tally::default(),
        };
        clerk.enter_calls();
        clerk.enter_reads();
        clerk.note_offers();
        clerk.ledger.compact();
        clerk.tally
    }
}

impl<'a> Clerk<'a> {
    fn enter_calls(&mut self) {
        let (spans, mut conversations) = (self.spans, HashSet::default());
        let mut models = HashMap::default();
        for call in &spans.calls {
            let (labels, conversation) = spans.whose(call.place.key);
            let Some(owner) = self.owner(labels) else {
                let name = self.text(labels.prompt).or(self.text(labels.agent));
                *self
                    .tally
                    .strangers
                    .entry(name.map(str::to_owned))
                    .or_default() += 1;
                continue;
            };
            let tokens = call.tokens.map(|counts| {
                let [
                    input_tokens,
                    cached_tokens,
                    cache_write_tokens,
                    output_tokens,
                ] = counts.map(u64::from);
                Billed {
                    input_tokens,
                    cached_tokens,
                    cache_write_tokens,
                    output_tokens,
                }
            });
            let model = models
                .entry((call.model, &owner.agent.id))
                .or_insert_with(|| self.model(call.model, owner.agent));
            let usd = model
                .as_ref()
                .zip(tokens)
                .and_then(|(it, tokens)| it.bill(tokens));
            let sums = Sums {
                calls: 1,
                unmetered: tokens.is_none().into(),
                unpriced: (tokens.is_some() && usd.is_none()).into(),
                tokens: tokens.unwrap_or_default(),
                usd: usd.unwrap_or_default(),
                ..Sums::default()
            };
            self.tally.new_calls +=
                u64::from(self.enter(&owner, call.place, call.place.key, &sums));

            // Without an id of its own, each trace is taken for one conversation.
            let id = if conversation == 0 {
                call.place.trace
            } else {
                conversation
            };
            let id = hash(Some(&owner.agent.id), id);
            if conversations.insert(id) {
                let watched = spans.watched.contains(&call.place.program).into();
                self.enter(
                    &owner,
                    call.place,
                    id,
                    &Sums {
                        conversations: 1,
                        watched,
                        ..Sums::default()
                    },
                );
            }
        }
    }

    fn enter_reads(&mut self) {
        let (spans, catalog) = (self.spans, self.origin.catalog);
        let (files, mut turns) = (FileIndex::new(&catalog.files), HashMap::<_, u64>::default());
        for read in &spans.reads {
            let owner = self.owner(spans.whose(read.place.key).0);
            let Some((owner, raw)) = owner.zip(self.text(read.name)) else {
                continue;
            };
            let known = match read.kind {
                Readable::File => {
                    let file = self
                        .shipped_as(raw, owner.agent)
                        .or_else(|| files.find(raw));
                    file.map(|id| &catalog.file(id).name)
                }
                Readable::Skill => catalog.find_skill(raw.trim()).map(|it| &it.name),
            };
            // What the agent once had was read, even if it is deleted by now.
            let offered = self
                .ledger
                .offered
                .get(&owner.agent.id)
                .and_then(|it| it.get(&read.kind));
            let known = known.or_else(|| Some(offered?.get_key_value(raw)?.0));
            let mut sums = Sums::default();
            match known {
                Some(name) => sums.reads_of_mut(read.kind).insert(name.clone(), 1),
                None if read.kind == Readable::File && is_name(raw) => {
                    sums.missing.insert(raw.to_owned(), 1)
                }
                None => continue,
            };
            // The id is the same whichever span of the trace an export shows the read in.
            let id = hash(Some(raw), read.place.trace);
            let turn = *turns.entry(id).and_modify(|it| *it += 1).or_default();
            self.enter(&owner, read.place, id.wrapping_add(turn), &sums);
        }
    }

    /// Tells whether the ledger lacked it.
    fn enter(&mut self, owner: &Owner<'a>, place: Place, id: u64, sums: &Sums) -> bool {
        let (day, environment) = (Day::of(place.end), self.origin.environment.name.as_deref());
        let (first, last) = self.tally.period.unwrap_or((day, day));
        self.tally.period = Some((first.min(day), last.max(day)));
        self.tally.found += sums;
        let [a, b, c, d, e, ..] = id.to_le_bytes();
        let mark: Mark = [a, b, c, d, e];
        if self
            .ledger
            .has_elsewhere((day, &owner.agent.id, environment), mark)
        {
            return false;
        }
        let entry = self.ledger.entry(day, &owner.agent.id, environment);
        let is_new = entry.counted.insert(mark, place.end);
        if is_new {
            *entry.sums(owner.digest, owner.language) += sums;
            let first = self.first_days.entry(&owner.agent.id).or_insert(day);
            *first = day.min(*first);
        }
        is_new
    }

    fn note_offers(&mut self) {
        for (&id, &day) in &self.first_days {
            let offered = self.ledger.offered.entry(id.to_owned()).or_default();
            // What was there from the start is taken to be there in older traces too.
            let start = offered.values().flat_map(BTreeMap::values).min().copied();
            for since in offered
                .values_mut()
                .flat_map(BTreeMap::values_mut)
                .filter(|it| Some(**it) == start)
            {
                *since = day.min(*since);
            }
            let own = self.origin.environment.of(id).iter();
            for bundle in own.filter_map(Deployment::live_or_source) {
                for (kind, name) in bundle.readables(self.origin.catalog) {
                    offered
                        .entry(kind)
                        .or_default()
                        .entry(name.to_owned())
                        .or_insert(day);
                }
            }
        }
    }

    fn owner(&mut self, labels: Labels) -> Option<Owner<'a>> {
        if let Some(known) = self.owners.get(&labels) {
            return known.clone();
        }
        let prompt = self
            .text(labels.prompt)
            .map(|it| it.split_once('/').unwrap_or((it, "")));
        let mut names = prompt
            .map(|it| it.0)
            .into_iter()
            .chain(self.text(labels.agent))
            .peekable();
        let agent = match names.peek() {
            Some(_) => names.find_map(|raw| self.agent(raw)),
            None => self.origin.agent,
        };
        let tag = self.text(labels.language).or(prompt.map(|it| it.1));
        let is_digest =
            |it: &&str| it.len() == 64 && it.bytes().all(|byte| byte.is_ascii_hexdigit());
        let owner = agent.map(|agent| Owner {
            agent,
            digest: self.text(labels.digest).filter(is_digest),
            language: self
                .origin
                .catalog
                .settings
                .languages
                .iter()
                .find(|it| Some(it.as_str()) == tag),
        });
        self.owners.entry(labels).or_insert(owner).clone()
    }

    /// A framework may spell `bike-advisor` as `bike_advisor`, and a release keeps its old id.
    fn agent(&self, raw: &str) -> Option<&'a Agent> {
        let letters = |id: &str| name::fold(id).replace(|it: char| !it.is_alphanumeric(), "");
        let Origin {
            catalog,
            environment,
            ..
        } = self.origin;
        let shipped = environment
            .deployments
            .iter()
            .filter_map(|it| Some((it.live.as_ref()?.shipped_id(), &*it.agent)));
        let mut all = shipped.chain(catalog.agents.iter().map(|it| (&*it.id, &**it)));
        let exact = all.clone().find(|(id, _)| *id == raw);
        Some(
            exact
                .or_else(|| all.find(|(id, _)| letters(id) == letters(raw)))?
                .1,
        )
    }

    /// A release calls a file by the name that it had when it was promoted.
    fn shipped_as(&self, raw: &str, agent: &Agent) -> Option<FileId> {
        let live = self
            .origin
            .environment
            .of(&agent.id)
            .iter()
            .filter_map(|it| it.live.as_deref());
        Some(
            live.flat_map(Bundle::linked)
                .find(|it| it.file.name == raw)?
                .id,
        )
    }

    /// A span seldom says at which host its model is, so the agent's own spelling sets the price.
    fn model(&self, name: Id, agent: &Agent) -> Option<Arc<Model>> {
        let own = self
            .origin
            .environment
            .of(&agent.id)
            .first()
            .map_or(agent, |it| &it.agent)
            .model
            .clone();
        let Some(raw) = self.text(name) else {
            return own;
        };
        let found = self.origin.catalog.settings.models.find(raw)?;
        Some(own.filter(|it| it.id == found.id).unwrap_or(found))
    }

    fn text(&self, id: Id) -> Option<&'a str> {
        self.spans.texts[id].as_deref()
    }
}

/// A model may ask for anything, and only what looks like a file's name is stored.
fn is_name(raw: &str) -> bool {
    raw.len() <= 100
        && raw
            .chars()
            .all(|it| it.is_alphanumeric() || "_./-".contains(it))
        && credentials::find(raw).is_empty()
}
