//! One model, as its row in the table and the spelling of its name describe it.

use serde::Serialize;

use super::overhead::Overhead;
use super::tokenizer::Tokenizer;
use crate::name::{apply, keywords};

#[derive(Debug, Clone)]
pub struct Model {
    /// The name of the model's row in the table.
    pub id: String,
    /// The provider's API takes this name. It has the release, if one was typed.
    pub api_id: String,
    pub provider: Provider,
    /// The name that was typed is a cloud's or a gateway's, so requests do not go to the provider.
    pub is_hosted: bool,
    pub tokenizer: Tokenizer,
    pub overhead: Overhead,
    pub window: Option<usize>,
    /// The part of the window that works well.
    pub effective: Option<usize>,
    /// Shorter prompts are not cached.
    pub min_cache: Option<usize>,
    /// It caches a prompt only where the request marks its end.
    pub cache_breakpoint: bool,
    pub chat: ChatSupport,
    /// It takes `temperature`, `top_p` and `top_k`.
    pub takes_sampling: bool,
    pub price: Option<Price>,
    /// A request of more tokens than the first number costs the second times as much.
    pub tier: Option<(usize, f64)>,
    pub price_change: Option<PriceChange>,
    /// On this day the provider's own API stops serving it, or has stopped.
    pub shutdown: Option<String>,
    pub successor: Option<String>,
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

/// The request body of one provider's API.
#[apply(keywords)]
pub enum RequestFormat {
    /// Messages.
    Anthropic,
    /// Responses.
    Openai,
    /// Chat Completions.
    OpenaiChat,
    /// generateContent.
    Gemini,
}

/// What a model takes through Chat Completions.
#[apply(keywords)]
#[derive(Default)]
pub enum ChatSupport {
    #[default]
    Full,
    /// It takes tools only with `reasoning_effort: none`.
    ToolsWithoutReasoning,
    NoTools,
    /// It is served through Responses alone.
    Refused,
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

impl Provider {
    /// The formats of its own API, the newest first. Open models are mostly served through Chat
    /// Completions.
    pub fn formats(self) -> &'static [RequestFormat] {
        match self {
            Self::Anthropic => &[RequestFormat::Anthropic],
            Self::Openai => &[RequestFormat::Openai, RequestFormat::OpenaiChat],
            Self::Google => &[RequestFormat::Gemini],
            Self::Other => &[RequestFormat::OpenaiChat],
        }
    }
}

impl Model {
    /// A conversation is compacted at 80% of the window, unless its agent says otherwise.
    pub fn compaction(&self) -> Option<usize> {
        Some(self.window? * 80 / 100)
    }
    /// The APIs through which it may be called in a project that writes the request bodies
    /// `written`.
    pub fn apis(&self, written: &[RequestFormat]) -> Vec<RequestFormat> {
        let own = self.provider.formats().iter().copied();
        let chosen: Vec<_> = own.clone().filter(|own| written.contains(own)).collect();
        let takes_tools =
            |api: &_| *api != RequestFormat::OpenaiChat || self.chat == ChatSupport::Full;
        if chosen.is_empty() {
            own.filter(takes_tools).collect()
        } else {
            chosen
        }
    }
}
