//! `katalog.counts.json`: what providers answered when `katalog count` asked them.

use serde::{Deserialize, Serialize};

use super::tokens::{Basis, Tokens};
use crate::language::Language;

pub const FILE: &str = "katalog.counts.json";
pub const SCHEMA: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Counts {
    pub schema: u32,
    /// The counts, sorted by agent, language and model.
    pub counts: Vec<Count>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Count {
    pub agent: String,
    pub language: Language,
    pub model: String,
    /// The SHA-256 of the body that was sent.
    pub request: String,
    pub tokens: u32,
    /// katalog's own lowest and highest figure for the same request, from which an edit is
    /// reckoned.
    pub estimate: [u32; 2],
}

impl Default for Counts {
    fn default() -> Self {
        Self {
            schema: SCHEMA,
            counts: Vec::new(),
        }
    }
}

impl Counts {
    pub fn of(&self, model: &str) -> impl DoubleEndedIterator<Item = &Count> + Clone {
        self.counts.iter().filter(move |count| count.model == model)
    }

    /// Adds `count` in place of the earlier ones for its agent, language and model, but for those
    /// whose request is still sent.
    pub fn insert(&mut self, count: Count, is_current: impl Fn(&str) -> bool) {
        let key = |it: &Count| (it.agent.clone(), it.language.clone(), it.model.clone());
        self.counts.retain(|old| {
            key(old) != key(&count) || (old.request != count.request && is_current(&old.request))
        });
        self.counts.push(count);
        self.counts.sort_by_cached_key(key);
    }
}

impl Count {
    /// The provider's figure for the very request that katalog puts at `estimate`.
    pub fn measured(&self, estimate: Tokens) -> Tokens {
        Tokens {
            counted: estimate.counted,
            basis: Basis::Measured,
            ..Tokens::exact(self.tokens as usize)
        }
    }

    /// The provider's figure, moved by as much as `estimate` has moved since.
    pub fn calibrated(&self, estimate: Tokens) -> Tokens {
        let (tokens, [low, high]) = (f64::from(self.tokens), self.estimate.map(f64::from));
        // Where no ratio is known, the count itself gives one.
        let ratio = if estimate.basis == Basis::Uncalibrated {
            tokens / high.max(1.0)
        } else {
            1.0
        };
        let [a, b] = [estimate.low as f64 - low, estimate.high as f64 - high]
            .map(|change| (tokens + change * ratio).round() as usize);
        Tokens {
            counted: estimate.counted,
            low: a.min(b),
            high: a.max(b),
            basis: Basis::Estimate,
        }
    }
}
