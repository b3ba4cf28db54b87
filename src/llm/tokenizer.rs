//! How the tokens of one model are counted, or else estimated.

use std::collections::BTreeMap;

use schemars::JsonSchema;

use super::counter::Counter;
use super::encoding::Encoding;
use super::tokens::{Basis, Tokens};
use super::vocabulary::Vocabulary;
use crate::language::Language;

/// The default is that of a model of which nothing is known.
#[derive(Debug, Clone, Default)]
pub struct Tokenizer {
    pub name: String,
    pub vocabulary: Option<Vocabulary>,
    /// Without a vocabulary, this says how it compares with o200k_base in the languages measured.
    pub ranges: BTreeMap<Language, Ratio>,
    /// Nobody has shown that the model uses this tokenizer.
    pub is_assumed: bool,
}

/// A model's tokens for each o200k_base token: one number, or the fewest and the most.
#[derive(Debug, Clone, Copy, PartialEq, JsonSchema)]
#[schemars(with = "crate::yaml::List<f64>")]
pub struct Ratio {
    pub low: f64,
    pub high: f64,
}

/// What was counted in a text, before any ratio turns it into [`Tokens`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct RawCount {
    /// The count in the tokenizer's [encoding](Tokenizer::encoding).
    pub common: usize,
    /// The count in the tokenizer's own vocabulary. Without one, it equals `common`.
    pub own: usize,
}

impl RawCount {
    pub const fn both(count: usize) -> Self {
        Self {
            common: count,
            own: count,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            common: self.common + other.common,
            own: self.own + other.own,
        }
    }

    /// Neither count falls below zero.
    pub fn minus(self, other: Self) -> Self {
        Self {
            common: self.common.saturating_sub(other.common),
            own: self.own.saturating_sub(other.own),
        }
    }
}

impl From<Encoding> for Tokenizer {
    fn from(encoding: Encoding) -> Self {
        Self {
            name: encoding.to_string(),
            vocabulary: Some(Vocabulary::Openai(encoding)),
            ..Self::default()
        }
    }
}

impl Tokenizer {
    /// Every count is also given in one of OpenAI's encodings, by which models can be compared.
    pub fn encoding(&self) -> Encoding {
        match self.vocabulary {
            Some(Vocabulary::Openai(encoding)) => encoding,
            _ => Encoding::O200kBase,
        }
    }

    /// Measures `text`, which is in `language`.
    pub fn measure(&self, text: &str, language: &Language, counter: &Counter) -> Tokens {
        self.tokens(self.count(&[text], counter), language)
    }

    /// Counts `texts` as one text.
    pub fn count(&self, texts: &[&str], counter: &Counter) -> RawCount {
        let counted = counter.count_joined(&Vocabulary::Openai(self.encoding()), texts);
        self.with_own(counted, texts, counter)
    }

    /// The same, where `counted` is known.
    pub fn with_own(&self, counted: usize, texts: &[&str], counter: &Counter) -> RawCount {
        match &self.vocabulary {
            None | Some(Vocabulary::Openai(_)) => RawCount::both(counted),
            Some(own) => RawCount {
                common: counted,
                own: counter.count_joined(own, texts),
            },
        }
    }

    pub fn tokens(
        &self,
        RawCount {
            common: counted,
            own,
        }: RawCount,
        language: &Language,
    ) -> Tokens {
        let ratio = || {
            self.ranges
                .get(language)
                .or_else(|| self.ranges.get(&language.primary().parse().ok()?))
        };
        // In thousandths, so that 100 × 1.09 is 109 and not a hair over.
        let thousandths = |ratio: f64| own * (ratio * 1000.0).round() as usize;
        let (low, high, basis) = match self.vocabulary {
            Some(_) if self.is_assumed => (own, own, Basis::Assumed),
            Some(Vocabulary::Claude(_)) => (own, own, Basis::Reconstructed),
            Some(_) => (own, own, Basis::Exact),
            None => ratio().map_or((own, own, Basis::Uncalibrated), |Ratio { low, high }| {
                (
                    thousandths(*low) / 1000,
                    thousandths(*high).div_ceil(1000),
                    Basis::Estimate,
                )
            }),
        };
        Tokens {
            counted,
            low,
            high,
            basis,
        }
    }
}
