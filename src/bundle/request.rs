//! A bundle as the body of a request to a provider, lacking only the user's message.

use serde::Serialize;
use serde_json::Value;

use super::{Bundle, Tool};
use crate::catalog::RequestFormat;
use crate::llm::Provider;

/// Anthropic requires a limit. Every Claude model takes this one, also without streaming.
const MAX_TOKENS: usize = 8192;

/// What has nothing in it is left out, as providers refuse an empty text or list of tools.
#[serde_with::skip_serializing_none]
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Request<'a> {
    Anthropic {
        model: Option<&'a str>,
        max_tokens: usize,

        system: Option<[CachedText; 1]>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tools: Vec<AnthropicTool>,
    },
    OpenAi {
        model: Option<&'a str>,

        instructions: Option<String>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tools: Vec<Function>,

        prompt_cache_key: Option<&'a str>,
    },
    OpenAiChat {
        model: Option<&'a str>,
        messages: Vec<SystemMessage>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        tools: Vec<ChatTool>,

        prompt_cache_key: Option<&'a str>,
    },
    /// Its model is part of the URL, and it caches unasked.
    #[serde(rename_all = "camelCase")]
    Gemini {
        system_instruction: Option<GeminiContent>,

        tools: Option<[GeminiTools; 1]>,
    },
}

/// Tools come before it in the cached prefix, so its mark covers them too.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename = "text")]
pub struct CachedText {
    text: String,
    cache_control: Ephemeral,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename = "ephemeral")]
struct Ephemeral {}

#[derive(Debug, Serialize)]
pub struct AnthropicTool {
    name: String,
    description: String,
    input_schema: Value,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename = "function")]
pub struct Function {
    #[serde(flatten)]
    function: StrictTool,
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename = "function")]
pub struct ChatTool {
    function: StrictTool,
}

#[derive(Debug, Serialize)]
struct StrictTool {
    #[serde(flatten)]
    tool: Tool,
    strict: bool,
}

#[derive(Debug, Serialize)]
#[serde(tag = "role", rename = "system")]
pub struct SystemMessage {
    content: String,
}

#[derive(Debug, Serialize)]
pub struct GeminiContent {
    parts: [GeminiPart; 1],
}

#[derive(Debug, Serialize)]
struct GeminiPart {
    text: String,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GeminiTools {
    function_declarations: Vec<GeminiFunction>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
struct GeminiFunction {
    name: String,
    description: String,
    parameters_json_schema: Value,
}

impl Bundle {
    /// It names the agent's model whoever provides that, as gateways take any model in any format.
    pub fn request(&self, format: RequestFormat) -> Request<'_> {
        let model = self.agent.api_model();
        let prompt = Some(self.prompt()).filter(|prompt| !prompt.is_empty());
        let tools = self.tools().into_iter();
        // Others that copy OpenAI's API may refuse a key that they don't know.
        let is_openai = self.agent.provider() == Some(Provider::OpenAi);
        let prompt_cache_key = is_openai.then(|| self.digest());
        match format {
            RequestFormat::Anthropic => Request::Anthropic {
                model,
                max_tokens: MAX_TOKENS,
                system: prompt.map(|text| {
                    [CachedText {
                        text,
                        cache_control: Ephemeral {},
                    }]
                }),
                tools: tools.map(AnthropicTool::from).collect(),
            },
            RequestFormat::OpenAi => Request::OpenAi {
                model,
                instructions: prompt,
                tools: (tools.map(StrictTool::from))
                    .map(|function| Function { function })
                    .collect(),
                prompt_cache_key,
            },
            RequestFormat::OpenAiChat => Request::OpenAiChat {
                model,
                messages: Vec::from_iter(prompt.map(|content| SystemMessage { content })),
                tools: (tools.map(StrictTool::from))
                    .map(|function| ChatTool { function })
                    .collect(),
                prompt_cache_key,
            },
            RequestFormat::Gemini => Request::Gemini {
                system_instruction: prompt.map(|text| GeminiContent {
                    parts: [GeminiPart { text }],
                }),
                tools: (tools.len() > 0).then(|| {
                    [GeminiTools {
                        function_declarations: tools.map(GeminiFunction::from).collect(),
                    }]
                }),
            },
        }
    }
}

impl From<Tool> for AnthropicTool {
    fn from(tool: Tool) -> Self {
        Self {
            name: tool.name,
            description: tool.description,
            input_schema: tool.parameters,
        }
    }
}

/// A strict schema requires every parameter. For an optional one, the model sends an empty text.
impl From<Tool> for StrictTool {
    fn from(mut tool: Tool) -> Self {
        let properties = tool.parameters["properties"].as_object().into_iter();
        let names = properties.flat_map(|properties| properties.keys().cloned());
        tool.parameters["required"] = names.collect();
        Self { tool, strict: true }
    }
}

impl From<Tool> for GeminiFunction {
    fn from(tool: Tool) -> Self {
        Self {
            name: tool.name,
            description: tool.description,
            parameters_json_schema: tool.parameters,
        }
    }
}
