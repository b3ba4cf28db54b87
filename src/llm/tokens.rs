//! Counts that say how sure they are.

use std::fmt;
use std::iter::Sum;
use std::ops::Add;

use serde::{Deserialize, Serialize};

use crate::name::{apply, keywords};
use crate::text::numbers::grouped;

/// From surest to least sure. A sum is as sure as its least sure part.
#[apply(keywords)]
#[derive(Default)]
pub enum Basis {
    /// Counted with the model's own tokenizer.
    #[default]
    Exact,
    /// The provider counted this very request.
    Measured,
    /// Counted with a reconstruction of the tokenizer, or of how the provider writes tools.
    Reconstructed,
    /// Counted with a tokenizer that the model is only assumed to use.
    Assumed,
    /// A range. For a text, it is an o200k_base count times a range measured for the model and the
    /// language.
    Estimate,
    /// An o200k_base count that stands in for the model's, as no range is known.
    Uncalibrated,
}

impl Basis {
    /// What stands before a figure that follows from such a count.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Exact | Self::Measured | Self::Reconstructed => "",
            Self::Assumed | Self::Estimate | Self::Uncalibrated => "≈",
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, Hash)]
pub struct Tokens {
    /// The exact count in the encoding that was used.
    pub counted: usize,
    pub low: usize,
    /// What budgets are held against.
    pub high: usize,
    pub basis: Basis,
}

/// The range of a count, as `bundle.json` gives it.
#[derive(Debug, Clone, Copy, Default, Hash, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Estimate {
    pub low: usize,
    pub high: usize,
}

impl From<Tokens> for Estimate {
    fn from(Tokens { low, high, .. }: Tokens) -> Self {
        Self { low, high }
    }
}

impl Tokens {
    /// The range that holds both.
    pub fn spanning(self, other: Self) -> Self {
        let (low, high) = (self.low.min(other.low), self.high.max(other.high));
        let basis = self.basis.max(other.basis);
        let basis = if low == high {
            basis
        } else {
            basis.max(Basis::Estimate)
        };
        Self {
            low,
            high,
            basis,
            ..self
        }
    }
    pub fn exact(count: usize) -> Self {
        Self {
            counted: count,
            low: count,
            high: count,
            basis: Basis::Exact,
        }
    }
}

impl Add for Tokens {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            counted: self.counted + other.counted,
            low: self.low + other.low,
            high: self.high + other.high,
            basis: self.basis.max(other.basis),
        }
    }
}

impl Sum for Tokens {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), Add::add)
    }
}

/// `1,200`, `≈1,300–1,420` or `≈1,200 (uncalibrated)`.
impl fmt::Display for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let range = if self.low == self.high {
            grouped(self.low)
        } else {
            format!("{}–{}", grouped(self.low), grouped(self.high))
        };
        let note = if self.basis == Basis::Uncalibrated {
            " (uncalibrated)"
        } else {
            ""
        };
        f.pad(&format!("{}{range}{note}", self.basis.mark()))
    }
}
