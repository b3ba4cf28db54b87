//! What a provider bills for calls that have really been made.

use std::fmt;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::model::Model;
use crate::text::numbers::dollars;

/// The input includes what was read from the cache or written to it, and the output includes
/// reasoning.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Billed {
    pub input_tokens: u64,
    pub cached_tokens: u64,
    pub cache_write_tokens: u64,
    pub output_tokens: u64,
}

/// US dollars. They are held in billionths, so that a sum is the same in any order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "f64", into = "f64")]
pub struct Usd(u64);

impl Model {
    /// The price of one call.
    pub fn bill(&self, call: Billed) -> Option<Usd> {
        let price = self.price?;
        let tier = self.tier.filter(|it| call.input_tokens > it.0 as u64);
        let apart = call.cached_tokens.saturating_add(call.cache_write_tokens);
        let input = call.input_tokens.saturating_sub(apart) as f64 * price.input
            + call.cached_tokens as f64 * price.cached.unwrap_or(price.input)
            + call.cache_write_tokens as f64 * price.cache_write.unwrap_or(price.input);
        let output = call.output_tokens as f64 * price.output?;
        Some(((input * tier.map_or(1.0, |(_, times)| times) + output) / 1e6).into())
    }
}

impl AddAssign for Billed {
    fn add_assign(&mut self, other: Self) {
        for (own, more) in [
            (&mut self.input_tokens, other.input_tokens),
            (&mut self.cached_tokens, other.cached_tokens),
            (&mut self.cache_write_tokens, other.cache_write_tokens),
            (&mut self.output_tokens, other.output_tokens),
        ] {
            *own = own.saturating_add(more);
        }
    }
}

impl AddAssign for Usd {
    fn add_assign(&mut self, other: Self) {
        self.0 = self.0.saturating_add(other.0);
    }
}

impl From<f64> for Usd {
    fn from(amount: f64) -> Self {
        Self((amount * 1e9).round() as u64)
    }
}

impl From<Usd> for f64 {
    fn from(amount: Usd) -> Self {
        amount.0 as f64 / 1e9
    }
}

/// One conversation mostly costs less than a cent.
impl fmt::Display for Usd {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match f64::from(*self) {
            amount @ ..1.0 => write!(out, "${amount:.4}"),
            amount => out.write_str(&dollars(amount)),
        }
    }
}
