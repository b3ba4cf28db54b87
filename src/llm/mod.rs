//! What is known of language models: windows, prices and tokenizers.

mod counter;
mod encoding;
mod estimate;
mod spelling;
mod table;
mod words;

use std::collections::BTreeMap;

pub use counter::Counter;
pub use encoding::Encoding;
pub use estimate::{Basis, Ratio, Tokens};
use serde::Serialize;
pub use spelling::without_provider;
pub use table::{ModelSettings, ModelTable, TokenizerSettings};

use crate::language::Language;
use crate::name::{apply, keywords};

#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    /// Of its row in the table.
    pub id: String,
    /// The name that the provider's API takes, with the release if one was typed.
    pub api_id: String,
    pub provider: Provider,
    pub tokenizer: Tokenizer,
    pub window: Option<usize>,
    /// The part of the window that works well.
    pub effective: Option<usize>,
    /// Shorter prompts are not cached.
    pub min_cache: Option<usize>,
    pub price: Option<Price>,
}

#[apply(keywords)]
#[derive(Default)]
pub enum Provider {
    Openai,
    Anthropic,
    Google,
    #[default]
    Other,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Tokenizer {
    Exact(Encoding),
    /// One that we do not have, and how it compares with o200k_base in the languages measured.
    Other(BTreeMap<Language, Ratio>),
}

/// US dollars per million tokens.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Price {
    pub input: f64,
    pub cached: Option<f64>,
    pub cache_write: Option<f64>,
    pub output: Option<f64>,
}
