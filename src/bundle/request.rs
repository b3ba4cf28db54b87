//! A bundle as the body of a request to a provider, lacking only the user's message.

use serde_json::{Value, json};

use super::{Bundle, Tool};
use crate::catalog::RequestFormat;
use crate::llm::Provider;

/// Anthropic requires a limit. Every Claude model takes this one, also without streaming.
const MAX_TOKENS: usize = 8192;

impl Bundle {
    /// It names the agent's model whoever provides that, as gateways take any model in any format.
    pub fn request(&self, format: RequestFormat) -> Value {
        let model = self.agent.api_model();
        let prompt = Some(self.prompt()).filter(|prompt| !prompt.is_empty());
        let tools = self
            .tools()
            .into_iter()
            .map(|tool| definition(tool, format));
        let tools = Some(Vec::from_iter(tools)).filter(|tools| !tools.is_empty());
        // Others that copy OpenAI's API may refuse a key that they don't know.
        let cache_key = (self.agent.provider() == Some(Provider::Openai)).then(|| self.digest());
        let mut body = match format {
            // Tools come before the system text in the cached prefix, so its mark covers them too.
            RequestFormat::Anthropic => json!({
                "model": model,
                "max_tokens": MAX_TOKENS,
                "system": prompt.map(|text| json!([{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}])),
                "tools": tools,
            }),
            RequestFormat::Openai => json!({
                "model": model,
                "instructions": prompt,
                "tools": tools,
                "prompt_cache_key": cache_key,
            }),
            RequestFormat::OpenaiChat => json!({
                "model": model,
                "messages": Vec::from_iter(prompt.map(|text| json!({"role": "system", "content": text}))),
                "tools": tools,
                "prompt_cache_key": cache_key,
            }),
            // Its model is part of the URL, and it caches unasked.
            RequestFormat::Gemini => json!({
                "systemInstruction": prompt.map(|text| json!({"parts": [{"text": text}]})),
                "tools": tools.map(|tools| json!([{"functionDeclarations": tools}])),
            }),
        };
        // Providers refuse an empty text or list of tools, so what has nothing in it is left out.
        if let Value::Object(keys) = &mut body {
            keys.retain(|_, value| !value.is_null());
        }
        body
    }
}

fn definition(tool: Tool, format: RequestFormat) -> Value {
    let (name, description, mut schema) = (tool.name, tool.description, tool.parameters);
    if matches!(format, RequestFormat::Openai | RequestFormat::OpenaiChat) {
        // A strict schema requires every parameter. For an optional one, the model sends an empty text.
        let properties = schema["properties"].as_object().into_iter().flatten();
        schema["required"] = properties.map(|(name, _)| name.clone()).collect();
    }
    match format {
        RequestFormat::Anthropic => {
            json!({"name": name, "description": description, "input_schema": schema})
        }
        RequestFormat::Openai => {
            json!({"type": "function", "name": name, "description": description, "parameters": schema, "strict": true})
        }
        RequestFormat::OpenaiChat => {
            json!({"type": "function", "function": {"name": name, "description": description, "parameters": schema, "strict": true}})
        }
        RequestFormat::Gemini => {
            json!({"name": name, "description": description, "parametersJsonSchema": schema})
        }
    }
}
