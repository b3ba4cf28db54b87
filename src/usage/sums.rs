//! The figures of any number of calls.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::llm::{Billed, Usd};

#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Sums {
    pub calls: u64,
    /// The traces state no tokens for so many of the calls, which is not a cost of zero.
    pub unmetered: u64,
    /// So many have tokens, but a model without a price.
    pub unpriced: u64,
    #[serde(flatten)]
    pub tokens: Billed,
    pub usd: Usd,
    pub conversations: u64,
    /// The traces of so many of the conversations would show a read.
    pub watched: u64,
    /// How often each context file was read.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub reads: BTreeMap<String, u64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub skills: BTreeMap<String, u64>,
    /// How often the model asked for each file that does not exist.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub missing: BTreeMap<String, u64>,
}

/// What a model can read through a tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Readable {
    File,
    Skill,
}

impl Sums {
    pub fn reads_of(&self, kind: Readable) -> &BTreeMap<String, u64> {
        match kind {
            Readable::File => &self.reads,
            Readable::Skill => &self.skills,
        }
    }

    pub fn reads_of_mut(&mut self, kind: Readable) -> &mut BTreeMap<String, u64> {
        match kind {
            Readable::File => &mut self.reads,
            Readable::Skill => &mut self.skills,
        }
    }

    pub fn metered(&self) -> u64 {
        self.calls.saturating_sub(self.unmetered)
    }

    /// The calls that `usd` is for.
    pub fn priced(&self) -> u64 {
        self.metered().saturating_sub(self.unpriced)
    }

    pub fn usd_per_call(&self) -> Option<f64> {
        (self.priced() > 0).then(|| f64::from(self.usd) / self.priced() as f64)
    }

    /// The part of the input that was read from the cache.
    pub fn cached_share(&self) -> Option<f64> {
        let Billed {
            input_tokens,
            cached_tokens,
            ..
        } = self.tokens;
        (input_tokens > 0).then(|| cached_tokens as f64 / input_tokens as f64)
    }
}

impl AddAssign<&Self> for Sums {
    fn add_assign(&mut self, other: &Self) {
        let add = |own: &mut u64, more: u64| *own = own.saturating_add(more);
        add(&mut self.calls, other.calls);
        add(&mut self.unmetered, other.unmetered);
        add(&mut self.unpriced, other.unpriced);
        add(&mut self.conversations, other.conversations);
        add(&mut self.watched, other.watched);
        self.tokens += other.tokens;
        self.usd += other.usd;
        for (own, more) in [
            (&mut self.reads, &other.reads),
            (&mut self.skills, &other.skills),
            (&mut self.missing, &other.missing),
        ] {
            for (name, count) in more {
                add(own.entry(name.clone()).or_default(), *count);
            }
        }
    }
}
