//! The last month of the ledger, as every page, table and check shows it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::day::Day;
use super::ledger::{Entry, Ledger};
use super::sums::{Readable, Sums};
use crate::language::Language;
use crate::order::{IntoMap, Order};

const MONTH: i16 = 30;

#[derive(Debug, Default)]
pub struct Usage {
    by_agent: BTreeMap<String, Vec<Traffic>>,
}

/// One agent in one environment. A build has no clock, so its period ends with the newest day on
/// file.
#[derive(Debug, Clone, Hash, Serialize)]
pub struct Traffic {
    pub environment: Option<String>,
    pub from: Day,
    pub to: Day,
    pub made_up: bool,
    /// It names no file, as whoever may see the agent need not see those.
    #[serde(flatten)]
    pub sums: Sums,
    /// The calls of each day of the period.
    pub days: Vec<(Day, u64)>,
    /// The one that has answered last comes first.
    pub digests: Vec<Answered>,
    #[serde(skip)]
    readings: BTreeMap<Readable, BTreeMap<String, Reading>>,
    #[serde(skip)]
    pub missing: BTreeMap<String, u64>,
    #[serde(skip)]
    languages: BTreeMap<Option<Language>, u64>,
}

#[derive(Debug, Clone, Hash, Serialize)]
pub struct Answered {
    pub digest: String,
    pub language: Option<Language>,
    pub calls: u64,
    pub last: Day,
}

/// How often one file or skill was read.
#[derive(Debug, Clone, Copy, Default, PartialEq, Hash, Serialize)]
pub struct Reading {
    pub reads: u64,
    /// The conversations in which it was on offer, and whose traces would show a read.
    pub conversations: u64,
}

impl Answered {
    /// As many digits of the digest as `katalog log` needs.
    pub fn short(&self) -> &str {
        self.digest.get(..12).unwrap_or(&self.digest)
    }
}

impl Usage {
    pub fn of(ledger: &Ledger) -> Self {
        let Some(newest) = ledger.days.last() else {
            return Self::default();
        };
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        for entry in ledger
            .days
            .iter()
            .filter(|it| it.day > newest.day.plus(-MONTH))
        {
            let key = (&entry.agent, &entry.environment);
            entries.entry(key).or_default().push(entry);
        }
        let mut by_agent = BTreeMap::<_, Vec<_>>::new();
        for ((agent, _), own) in entries {
            by_agent
                .entry(agent.clone())
                .or_default()
                .push(Traffic::of(&own, ledger));
        }
        Self { by_agent }
    }

    /// There is one for each environment that has any.
    pub fn of_agent(&self, id: &str) -> &[Traffic] {
        self.by_agent.get(id).map_or(&[], Vec::as_slice)
    }

    /// Those in all environments, for an agent with so many `languages`.
    pub fn calls_per_month(
        &self,
        id: &str,
        language: &Language,
        languages: usize,
    ) -> Option<usize> {
        let all = self.by_agent.get(id)?.iter();
        Some(
            all.map(|it| it.per_month(it.calls_in(language, languages)))
                .sum::<f64>()
                .round() as usize,
        )
    }

    pub fn is_empty(&self) -> bool {
        self.by_agent.is_empty()
    }
}

impl Traffic {
    /// `entries` are sorted by day, and there is at least one.
    fn of(entries: &[&Entry], ledger: &Ledger) -> Self {
        let (first, last) = (entries[0], entries[entries.len() - 1]);
        let mut days = first
            .day
            .through(last.day)
            .map(|it| (it, Sums::default()))
            .into_map();
        let (mut sums, mut languages) = (Sums::default(), BTreeMap::<_, u64>::new());
        let mut digests = BTreeMap::new();
        for (day, row) in entries
            .iter()
            .flat_map(|it| it.bundles.iter().map(|row| (it.day, row)))
        {
            sums += &row.sums;
            *days.entry(day).or_default() += &row.sums;
            let calls = languages.entry(row.language.clone()).or_default();
            *calls = calls.saturating_add(row.sums.calls);
            if let Some(digest) = row.digest.as_ref().filter(|_| row.sums.calls > 0) {
                let own = digests.entry(digest).or_insert_with(|| Answered {
                    digest: digest.clone(),
                    language: row.language.clone(),
                    calls: 0,
                    last: day,
                });
                (own.calls, own.last) = (own.calls.saturating_add(row.sums.calls), day);
            }
        }
        let mut readings = BTreeMap::<_, BTreeMap<_, Reading>>::new();
        for (&kind, offered) in ledger.offered.get(&first.agent).into_iter().flatten() {
            for (name, since) in offered {
                let watched = days.range(since..).map(|(_, it)| it.watched);
                let reading = Reading {
                    reads: sums.reads_of(kind).get(name).copied().unwrap_or_default(),
                    conversations: watched.fold(0, u64::saturating_add),
                };
                if reading != Reading::default() {
                    readings
                        .entry(kind)
                        .or_default()
                        .insert(name.clone(), reading);
                }
            }
        }
        let mut digests = Vec::from_iter(digests.into_values());
        digests.order_by_key(|it| std::cmp::Reverse((it.last, it.calls)));
        sums.reads.clear();
        sums.skills.clear();
        Self {
            environment: first.environment.clone(),
            from: first.day,
            to: last.day,
            made_up: ledger.made_up,
            missing: std::mem::take(&mut sums.missing),
            sums,
            days: days.into_iter().map(|(day, it)| (day, it.calls)).collect(),
            digests,
            readings,
            languages,
        }
    }

    /// Gives `None` where the traces do not say, which is not the same as no read.
    pub fn reading(&self, kind: Readable, name: &str) -> Option<Reading> {
        self.readings.get(&kind)?.get(name).copied()
    }

    /// Calls of no known language are shared evenly by the agent's `languages`.
    pub fn calls_in(&self, language: &Language, languages: usize) -> f64 {
        let of = |key| self.languages.get(&key).copied().unwrap_or_default() as f64;
        of(Some(language.clone())) + of(None) / languages as f64
    }

    /// The calls of the busiest day, by which a chart is scaled. It is at least 1.
    pub fn most_calls(&self) -> u64 {
        self.days.iter().map(|(_, calls)| *calls).fold(1, u64::max)
    }

    /// What `amount`, which is for this period, comes to in 30 days.
    pub fn per_month(&self, amount: f64) -> f64 {
        amount * f64::from(MONTH) / self.days.len() as f64
    }
}
