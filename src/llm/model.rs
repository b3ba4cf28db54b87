//! One model, as its row in the table and the spelling of its name describe it.

use serde::Serialize;

use super::limits::Limits;
use super::overhead::Overhead;
use super::provider::{Host, Provider, Target};
use super::tokenizer::Tokenizer;

#[derive(Debug, Clone)]
pub struct Model {
    /// The name of the model's row in the table.
    pub id: String,
    /// Its host takes this name, or else its provider. It has the release, if one was typed.
    pub api_id: String,
    pub provider: Provider,
    /// The name that was typed is a cloud's or a gateway's, so requests do not go to the provider.
    pub host: Option<Host>,
    pub tokenizer: Tokenizer,
    pub overhead: Overhead,
    pub window: Option<usize>,
    /// The part of the window that works well.
    pub effective: Option<usize>,
    /// Shorter prompts are not cached.
    pub min_cache: Option<usize>,
    /// It caches a prompt only where the request marks its end.
    pub cache_breakpoint: bool,
    /// A cached prompt is lost when it is left idle for this long.
    pub cache_minutes: usize,
    pub limits: Limits,
    pub price: Option<Price>,
    /// A request of more tokens than the first number costs the second times as much.
    pub tier: Option<(usize, f64)>,
    pub price_change: Option<PriceChange>,
    /// On this day the provider's own API stops serving it, or has stopped.
    pub shutdown: Option<String>,
    pub successor: Option<String>,
}

/// US dollars per million tokens.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Price {
    pub input: f64,
    pub cached: Option<f64>,
    pub cache_write: Option<f64>,
    pub output: Option<f64>,
}

/// A price that the provider has announced for after the table's date.
#[derive(Debug, Clone)]
pub struct PriceChange {
    pub from: String,
    pub price: Price,
}

impl Model {
    /// A conversation is compacted at 80% of the window, unless its agent says otherwise.
    pub fn compaction(&self) -> Option<usize> {
        Some(self.window? * 80 / 100)
    }

    pub fn target(&self) -> Target {
        Target {
            provider: self.provider,
            host: self.host,
            cache_breakpoint: self.cache_breakpoint,
        }
    }
}
