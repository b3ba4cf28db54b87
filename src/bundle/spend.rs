//! Money: what the start of a number of turns costs on one model.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::iter::Sum;

use serde::Serialize;

use crate::llm::{Estimate, Model, Price, Tokens};

const PRICED_TURNS: f64 = 1000.0;
const MINUTES_A_MONTH: f64 = 30.0 * 24.0 * 60.0;

/// US dollars, at the top of an estimate's range.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Spend {
    pub uncached: f64,
    /// It equals `uncached` for a prompt that is too short to be cached, and is absent where the
    /// model has no cached price.
    pub cached: Option<f64>,
}

/// What each turn of one bundle is billed for.
#[derive(Debug, Clone, Copy)]
pub struct Usage<'a> {
    pub model: &'a Model,
    pub turn: Tokens,
    /// The part of the turn that is the same every time, and so can be cached.
    pub fixed: Tokens,
}

impl<'a> Usage<'a> {
    /// `varying` is the end of the turn that cannot be cached.
    pub fn new(model: &'a Model, turn: Tokens, varying: Estimate) -> Self {
        let (low, high) = (
            turn.low.saturating_sub(varying.low),
            turn.high.saturating_sub(varying.high),
        );
        Self {
            model,
            turn,
            fixed: Tokens { low, high, ..turn },
        }
    }
    /// The cache is written once, and hit by every later turn.
    pub fn per_1000_turns(self) -> Option<Spend> {
        Some(self.spend(self.model.price?, PRICED_TURNS, 1.0))
    }

    /// The same at the price that the provider has announced.
    pub fn announced(self) -> Option<Spend> {
        Some(self.spend(self.model.price_change.as_ref()?.price, PRICED_TURNS, 1.0))
    }

    /// Turns are taken to come at random times, so a rarely used agent mostly finds its cache gone.
    pub fn per_month(self, turns: usize) -> Option<Spend> {
        let turns = turns as f64;
        let turns_in_a_life = turns * self.model.cache_minutes as f64 / MINUTES_A_MONTH;
        let missed = (-turns_in_a_life).exp().max(1.0 / PRICED_TURNS);
        Some(self.spend(self.model.price?, turns, turns * missed))
    }

    pub fn is_cacheable(self) -> bool {
        self.model
            .min_cache
            .is_none_or(|least| self.fixed.low >= least)
    }

    fn spend(self, price: Price, turns: f64, writes: f64) -> Spend {
        let tier = self.model.tier.filter(|&(over, _)| self.turn.high > over);
        let millions = |tokens: usize| tokens as f64 / 1e6 * tier.map_or(1.0, |(_, times)| times);
        let uncached = millions(self.turn.high) * price.input * turns;
        let cached = |hit: f64| {
            let fixed = price.cache_write.unwrap_or(price.input) * writes + hit * (turns - writes);
            let rest =
                millions(self.turn.high.saturating_sub(self.fixed.high)) * price.input * turns;
            millions(self.fixed.high) * fixed + rest
        };
        let cached = price.cached.map(|hit| {
            if self.is_cacheable() {
                cached(hit)
            } else {
                uncached
            }
        });
        Spend { uncached, cached }
    }
}

impl Spend {
    pub fn times(self, factor: f64) -> Self {
        Self {
            uncached: self.uncached * factor,
            cached: self.cached.map(|cached| cached * factor),
        }
    }

    pub fn minus(self, other: Self) -> Self {
        [self, other.times(-1.0)].into_iter().sum()
    }

    /// The sum of `all`, or nothing if there are none.
    pub fn total(all: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut all = all.into_iter().peekable();
        all.peek().is_some().then(|| all.sum())
    }
}

/// The sum for each key.
pub fn totals<K: Ord>(all: impl Iterator<Item = (K, Spend)>) -> BTreeMap<K, Spend> {
    let mut totals = BTreeMap::<K, Spend>::new();
    for (key, spend) in all {
        totals
            .entry(key)
            .and_modify(|sum| *sum = [*sum, spend].into_iter().sum())
            .or_insert(spend);
    }
    totals
}

/// A model without a cached price adds its uncached one.
impl Sum for Spend {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let (mut uncached, mut cached, mut has_cache) = (0.0, 0.0, false);
        for spend in all {
            uncached += spend.uncached;
            cached += spend.cached.unwrap_or(spend.uncached);
            has_cache |= spend.cached.is_some();
        }
        Self {
            uncached,
            cached: has_cache.then_some(cached),
        }
    }
}

impl Hash for Spend {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.uncached.to_bits(), self.cached.map(f64::to_bits)).hash(state);
    }
}
