//! A bundle as the body of a request to a provider, lacking only the user's message.

use serde_json::{Value, json};

use super::{Bundle, Tool};
use crate::catalog::AgentOrigin;
use crate::llm::{Provider, RequestFormat};

/// Anthropic requires a limit. Every Claude model takes this one, also without streaming.
const MAX_TOKENS: usize = 8192;

pub struct CountedRequest {
    pub provider: Provider,
    pub model: String,
    pub body: Value,
}

impl CountedRequest {
    pub fn hash(&self) -> String {
        crate::text::sha256(self.body.to_string())
    }
}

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
        // From GPT-5.6 on, an unmarked prompt is cached only together with the question after it.
        let has_breakpoint = self
            .agent
            .model
            .as_ref()
            .is_some_and(|model| model.cache_breakpoint);
        let marked = |kind, text| json!([{"type": kind, "text": text, "prompt_cache_breakpoint": {"mode": "explicit"}}]);
        let mut body = match format {
            // Tools come before the system text in the cached prefix, so its mark covers them too.
            RequestFormat::Anthropic => json!({
                "model": model,
                "max_tokens": MAX_TOKENS,
                "system": prompt.map(|text| json!([{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}])),
                "tools": tools,
            }),
            RequestFormat::Openai if has_breakpoint => json!({
                "model": model,
                "input": Vec::from_iter(prompt.map(|text| json!({"role": "developer", "content": marked("input_text", text)}))),
                "tools": tools,
                "prompt_cache_key": cache_key,
            }),
            RequestFormat::Openai => json!({
                "model": model,
                "instructions": prompt,
                "tools": tools,
                "prompt_cache_key": cache_key,
            }),
            RequestFormat::OpenaiChat => json!({
                "model": model,
                "messages": Vec::from_iter(prompt.map(|text| json!({"role": "system", "content": if has_breakpoint { marked("text", text) } else { text.into() }}))),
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

    /// The request for the provider's counting endpoint, with a question of one token. There is none for a
    /// model that is called through a cloud or a gateway, as its maker is not meant to see the prompt.
    pub fn counted_request(&self) -> Option<CountedRequest> {
        let model = self
            .agent
            .model
            .as_ref()
            .filter(|model| !model.is_hosted && self.agent.origin == AgentOrigin::Manifest)?;
        let Value::Object(mut body) = self.request(model.provider.formats()[0]) else {
            return None;
        };
        body.retain(|key, _| {
            [
                "model",
                "system",
                "instructions",
                "input",
                "systemInstruction",
                "tools",
            ]
            .contains(&&**key)
        });
        let question = json!({"role": "user", "content": "a"});
        let mut body = Value::Object(body);
        match model.provider {
            Provider::Anthropic => body["messages"] = json!([question]),
            Provider::Openai => {
                body["input"] = body["input"]
                    .as_array()
                    .into_iter()
                    .flatten()
                    .cloned()
                    .chain([question])
                    .collect()
            }
            Provider::Google => {
                body["model"] = format!("models/{}", model.api_id).into();
                body["contents"] = json!([{"role": "user", "parts": [{"text": "a"}]}]);
                body = json!({"generateContentRequest": body});
            }
            Provider::Other => return None,
        }
        Some(CountedRequest {
            provider: model.provider,
            model: model.api_id.clone(),
            body,
        })
    }
}

fn definition(tool: Tool, format: RequestFormat) -> Value {
    let is_openai = matches!(format, RequestFormat::Openai | RequestFormat::OpenaiChat);
    let tool = if is_openai { tool.strict() } else { tool };
    let (name, description, schema) = (tool.name, tool.description, tool.parameters);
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
