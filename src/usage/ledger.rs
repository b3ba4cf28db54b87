//! `katalog.usage.json`.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::day::Day;
use super::sums::{Readable, Sums};
use crate::language::Language;
use crate::order::{IntoMap, Order};

pub const FILE: &str = "katalog.usage.json";
pub const SCHEMA: u32 = 1;
/// They take a megabyte of the file.
const MOST_MARKS: usize = 100_000;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Ledger {
    pub schema: u32,
    /// The figures are an example, and every place that shows them says so.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub made_up: bool,
    /// For each agent, the first day on which it had each linked file and skill. One that was
    /// bound later than the traces end has not gone unread.
    #[serde(default)]
    pub offered: BTreeMap<String, BTreeMap<Readable, BTreeMap<String, Day>>>,
    /// Sorted by day, agent and environment.
    pub days: Vec<Entry>,
}

/// One agent on one day in one environment.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub day: Day,
    pub agent: String,
    pub environment: Option<String>,
    pub bundles: Vec<Row>,
    #[serde(default)]
    pub counted: Counted,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Row {
    pub digest: Option<String>,
    pub language: Option<Language>,
    #[serde(flatten)]
    pub sums: Sums,
}

/// Tells what an entry holds already, so that no export adds it again.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Counted {
    /// All is counted that ended in these spans of time, which are in Unix milliseconds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    closed: Vec<(u64, u64)>,
    /// The span of time that `marks` are from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    open: Option<(u64, u64)>,
    #[serde(default, with = "marks", skip_serializing_if = "BTreeSet::is_empty")]
    marks: BTreeSet<Mark>,
}

/// The start of a hash of the ids of one call, read or conversation.
pub type Mark = [u8; 5];

impl Default for Ledger {
    fn default() -> Self {
        Self {
            schema: SCHEMA,
            made_up: false,
            offered: BTreeMap::new(),
            days: Vec::new(),
        }
    }
}

impl Ledger {
    pub fn entry(&mut self, day: Day, agent: &str, environment: Option<&str>) -> &mut Entry {
        let key = (day, agent, environment);
        let at = self
            .days
            .binary_search_by(|it| it.key().cmp(&key))
            .unwrap_or_else(|at| {
                let entry = Entry {
                    day,
                    agent: agent.to_owned(),
                    environment: environment.map(str::to_owned),
                    bundles: Vec::new(),
                    counted: Counted::default(),
                };
                self.days.insert(at, entry);
                at
            });
        &mut self.days[at]
    }

    /// Whether the same traces were read for another environment.
    pub fn has_elsewhere(&self, key: (Day, &str, Option<&str>), mark: Mark) -> bool {
        let (day, agent, _) = key;
        let first = self
            .days
            .partition_point(|it| it.key() < (day, agent, None));
        self.days[first..]
            .iter()
            .take_while(|it| it.day == day && it.agent == agent)
            .any(|it| it.key() != key && it.counted.marks.contains(&mark))
    }

    pub fn sort(&mut self) {
        self.days.order_by(|a, b| a.key().cmp(&b.key()));
    }

    /// Keeps the marks of the newest days. An older day keeps only the times that they were from.
    pub fn compact(&mut self) {
        let mut room = MOST_MARKS;
        for counted in self.days.iter_mut().rev().map(|it| &mut it.counted) {
            match room.checked_sub(counted.marks.len()) {
                Some(rest) => room = rest,
                None => {
                    counted.closed.extend(counted.open.take());
                    counted.marks.clear();
                }
            }
        }
    }

    /// Each map is from old names to new ones.
    pub fn rename(
        &mut self,
        agents: &BTreeMap<String, String>,
        texts: [(Readable, &BTreeMap<String, String>); 2],
    ) {
        fn follow<T>(all: &mut BTreeMap<String, T>, names: &BTreeMap<String, String>) {
            let renamed = |(old, value)| (names.get(&old).cloned().unwrap_or(old), value);
            *all = std::mem::take(all).into_iter().map(renamed).into_map();
        }
        follow(&mut self.offered, agents);
        for entry in &mut self.days {
            entry.agent = agents.get(&entry.agent).unwrap_or(&entry.agent).clone();
        }
        for (kind, names) in texts {
            let offered = self.offered.values_mut().filter_map(|it| it.get_mut(&kind));
            offered.for_each(|it| follow(it, names));
            let rows = self.days.iter_mut().flat_map(|it| &mut it.bundles);
            rows.for_each(|it| follow(it.sums.reads_of_mut(kind), names));
        }
        self.sort();
    }
}

impl Entry {
    fn key(&self) -> (Day, &str, Option<&str>) {
        (self.day, &self.agent, self.environment.as_deref())
    }

    pub fn sums(&mut self, digest: Option<&str>, language: Option<&Language>) -> &mut Sums {
        let is_it = |it: &Row| it.digest.as_deref() == digest && it.language.as_ref() == language;
        let at = self.bundles.iter().position(is_it).unwrap_or_else(|| {
            self.bundles.push(Row {
                digest: digest.map(str::to_owned),
                language: language.cloned(),
                sums: Sums::default(),
            });
            self.bundles.len() - 1
        });
        &mut self.bundles[at].sums
    }
}

impl Counted {
    /// Notes what has ended at `unix_nanoseconds`, and tells whether that is new.
    pub fn insert(&mut self, mark: Mark, unix_nanoseconds: u64) -> bool {
        let time = unix_nanoseconds / 1_000_000;
        let is_closed = self
            .closed
            .iter()
            .any(|&(from, to)| (from..=to).contains(&time));
        let is_new = !is_closed && self.marks.insert(mark);
        if is_new {
            let (from, to) = self.open.unwrap_or((time, time));
            self.open = Some((from.min(time), to.max(time)));
        }
        is_new
    }
}

/// All marks stand in one string of hex digits, which keeps them to a line of a diff.
mod marks {
    use std::collections::BTreeSet;

    use serde::{Deserialize, Deserializer, Serializer, de};

    use crate::order::IntoSet;

    type Marks = BTreeSet<[u8; 5]>;

    pub fn serialize<S: Serializer>(marks: &Marks, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&hex::encode(Vec::from_iter(
            marks.iter().flatten().copied(),
        )))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Marks, D::Error> {
        let bytes = hex::decode(String::deserialize(from)?).map_err(de::Error::custom)?;
        Ok(bytes.as_chunks().0.iter().copied().into_set())
    }
}
