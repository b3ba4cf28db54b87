//! Who serves a model, and in which format it takes a request.

use serde_json::{Value, json};

use crate::name::{apply, keywords};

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

/// A cloud or a gateway that serves a maker's model under an id of its own.
#[apply(keywords)]
pub enum Host {
    Azure,
    Bedrock,
    Openrouter,
    Vertex,
    /// Another gateway, or an editor.
    Other,
}

impl RequestFormat {
    pub fn file_name(self) -> String {
        format!("{self}.json")
    }

    /// A message of the user or of the model, which is only text.
    pub fn message(self, is_of_user: bool, text: &str) -> Value {
        match (self, is_of_user) {
            (Self::Gemini, true) => json!({"role": "user", "parts": [{"text": text}]}),
            (Self::Gemini, false) => json!({"role": "model", "parts": [{"text": text}]}),
            (_, true) => json!({"role": "user", "content": text}),
            (_, false) => json!({"role": "assistant", "content": text}),
        }
    }

    /// Adds `messages` to the conversation in `body`.
    pub fn append(self, body: &mut Value, messages: impl IntoIterator<Item = Value>) {
        let key = match self {
            Self::Anthropic | Self::OpenaiChat => "messages",
            Self::Openai => "input",
            Self::Gemini => "contents",
        };
        match &mut body[key] {
            Value::Array(earlier) => earlier.extend(messages),
            none => *none = messages.into_iter().collect(),
        }
    }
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

/// All that a request body depends on of its model. One that the table lacks has it from its name.
#[derive(Debug, Clone, Copy, Default, Hash)]
pub struct Target {
    pub provider: Provider,
    pub host: Option<Host>,
    pub cache_breakpoint: bool,
}

impl Target {
    /// The formats that its host takes, or else its provider.
    pub fn formats(self) -> &'static [RequestFormat] {
        match self.host {
            Some(Host::Openrouter) => &[RequestFormat::OpenaiChat],
            _ => self.provider.formats(),
        }
    }
}
