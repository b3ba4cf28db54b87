//! Counts that say how sure they are.

use std::collections::BTreeMap;
use std::fmt;
use std::iter::Sum;
use std::ops::Add;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Tokenizer;
use crate::language::Language;
use crate::llm::Encoding;
use crate::name::{apply, keywords};
use crate::text::numbers::grouped;

/// A model's tokens for each o200k_base token: one number, or the fewest and the most.
#[derive(Debug, Clone, Copy, PartialEq, JsonSchema)]
#[schemars(with = "crate::yaml::List<f64>")]
pub struct Ratio {
    pub low: f64,
    pub high: f64,
}

/// From surest to least sure. A sum is as sure as its least sure part.
#[apply(keywords)]
#[derive(Default)]
pub enum Basis {
    /// Counted with the model's own tokenizer.
    #[default]
    Exact,
    /// An o200k_base count, times a range measured for the model and the language.
    Estimate,
    /// An o200k_base count that stands in for the model's, as no range is known.
    Uncalibrated,
}

impl Basis {
    /// What stands before a figure that follows from such a count.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Exact => "",
            Self::Estimate | Self::Uncalibrated => "≈",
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

impl Tokenizer {
    /// That of a model which the table does not have.
    pub const UNKNOWN: Self = Self::Other(BTreeMap::new());

    /// The encoding to count in.
    pub fn encoding(&self) -> Encoding {
        match self {
            Self::Exact(encoding) => *encoding,
            Self::Other(_) => Encoding::O200kBase,
        }
    }

    /// What `counted` tokens of text in `language` come to for this tokenizer.
    pub fn tokens(&self, counted: usize, language: &Language) -> Tokens {
        let unscaled = |basis| Tokens {
            basis,
            ..Tokens::exact(counted)
        };
        let Self::Other(ratios) = self else {
            return unscaled(Basis::Exact);
        };
        let ratio = ratios.get(language).or_else(|| {
            let primary = language.primary().parse().ok()?;
            ratios.get(&primary)
        });
        // In thousandths, so that 100 × 1.09 is 109 and not a hair over.
        let thousandths = |ratio: f64| counted * (ratio * 1000.0).round() as usize;
        ratio.map_or(unscaled(Basis::Uncalibrated), |ratio| Tokens {
            counted,
            low: thousandths(ratio.low) / 1000,
            high: thousandths(ratio.high).div_ceil(1000),
            basis: Basis::Estimate,
        })
    }
}

impl Tokens {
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
        f.pad(&match self.basis {
            Basis::Exact => range,
            Basis::Estimate => format!("≈{range}"),
            Basis::Uncalibrated => format!("≈{range} (uncalibrated)"),
        })
    }
}
