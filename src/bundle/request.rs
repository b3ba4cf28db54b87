//! A bundle as the body of a request to a provider, lacking only the user's message.

use serde_json::{Value, json};

use super::{Bundle, BundleJson};
use crate::catalog::{AgentOrigin, Settings};
use crate::llm::{Model, Parameter, Provider, RequestFormat, Tool, is_strict};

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

impl BundleJson<'_> {
    /// It names the agent's model whoever provides that, as gateways take any model in any format.
    pub fn request(&self, format: RequestFormat, model: Option<&Model>) -> Value {
        let provider = model.map(|model| model.provider).unwrap_or_default();
        let mut body = json!({});
        let mut set = |path: &str, value: Value| {
            // Providers refuse an empty text or list of tools, so what has nothing in it is left
            // out.
            if !value.is_null() {
                *path
                    .split('.')
                    .fold(&mut body, |inner, key| &mut inner[key]) = value;
            }
        };
        if format != RequestFormat::Gemini {
            set("model", json!(self.api_model));
        }
        // From GPT-5.6 on, an unmarked prompt is cached only together with the question after it.
        let has_breakpoint = model.is_some_and(|model| model.cache_breakpoint);
        let marked =
            |kind| self.blocks(kind, "prompt_cache_breakpoint", json!({"mode": "explicit"}));
        let prompt = Some(&self.prompt).filter(|prompt| !prompt.is_empty());
        match format {
            // Tools come before the system text in the cached prefix, so its mark covers them too.
            RequestFormat::Anthropic => {
                set("max_tokens", MAX_TOKENS.into());
                set(
                    "system",
                    json!(prompt.map(|_| self.blocks(
                        "text",
                        "cache_control",
                        json!({"type": "ephemeral"})
                    ))),
                );
            }
            RequestFormat::Openai if has_breakpoint => {
                set(
                    "input",
                    prompt
                        .iter()
                        .map(|_| json!({"role": "developer", "content": marked("input_text")}))
                        .collect(),
                );
            }
            RequestFormat::Openai => set("instructions", json!(prompt)),
            RequestFormat::OpenaiChat => {
                let content = |text| {
                    if has_breakpoint {
                        marked("text")
                    } else {
                        json!(text)
                    }
                };
                set(
                    "messages",
                    prompt
                        .iter()
                        .map(|text| json!({"role": "system", "content": content(text)}))
                        .collect(),
                );
            }
            // Its model is part of the URL, and it caches unasked.
            RequestFormat::Gemini => set(
                "systemInstruction",
                json!(prompt.map(|text| json!({"parts": [{"text": text}]}))),
            ),
        }
        let tools: Value = self
            .tools
            .iter()
            .map(|tool| definition(tool, format))
            .collect();
        match format {
            _ if self.tools.is_empty() => {}
            RequestFormat::Gemini => set("tools", json!([{"functionDeclarations": tools}])),
            _ => set("tools", tools),
        }
        // Others that copy OpenAI's API may refuse a key that they don't know.
        if provider == Provider::Openai && Provider::Openai.formats().contains(&format) {
            set("prompt_cache_key", json!(self.digest));
        }
        if format == RequestFormat::Anthropic
            && self
                .runtime
                .parameters
                .contains_key(&Parameter::ParallelToolCalls)
        {
            set("tool_choice.type", "auto".into());
        }
        for (parameter, value) in &self.runtime.parameters {
            if let Some(path) = parameter.path(format, provider) {
                set(path, parameter.spelled(value, format));
            }
        }
        for (path, value) in self
            .runtime
            .output_schema
            .iter()
            .flat_map(|schema| output(schema, format))
        {
            set(path, value);
        }
        set(
            "context_management",
            self.runtime
                .compact
                .and_then(|tokens| compaction(tokens, format))
                .into(),
        );
        body
    }

    /// The part of the prompt that can be cached, and the rest.
    pub fn cut_for_cache(&self) -> (&str, &str) {
        let cut = self
            .cache_end
            .and_then(|end| self.prompt.split_at_checked(end));
        cut.unwrap_or((&self.prompt, ""))
    }

    /// The prompt as blocks of text, with `mark` on the one that can be cached.
    fn blocks(&self, kind: &str, key: &str, mark: Value) -> Value {
        let (fixed, rest) = self.cut_for_cache();
        let blocks = [
            json!({"type": kind, "text": fixed, key: mark}),
            json!({"type": kind, "text": rest}),
        ];
        blocks
            .into_iter()
            .filter(|block| block["text"] != "")
            .collect()
    }
}

impl Bundle {
    /// The request bodies that a build writes beside its `bundle.json`.
    pub fn formats(&self, settings: &Settings) -> Vec<RequestFormat> {
        match &self.frozen {
            Some(frozen) => frozen.skeleton.requests.keys().copied().collect(),
            None => settings.formats.clone(),
        }
    }

    /// The request body for `json`, which is this bundle's own, with or without its variables
    /// filled.
    pub fn request(&self, json: &BundleJson<'_>, format: RequestFormat) -> Value {
        match self
            .frozen
            .as_ref()
            .and_then(|it| it.skeleton.requests.get(&format))
        {
            Some(released) => released.filled(json),
            None => json.request(format, self.agent.model.as_deref()),
        }
    }

    /// The request for the provider's counting endpoint, with a question of one token. There is
    /// none for a model that is called through a cloud or a gateway, as its maker is not meant
    /// to see the prompt.
    pub fn counted_request(&self) -> Option<CountedRequest> {
        const COUNTED: [&str; 8] = [
            "model",
            "system",
            "instructions",
            "input",
            "systemInstruction",
            "tools",
            "output_config",
            "text",
        ];
        let model = self
            .agent
            .model
            .as_ref()
            .filter(|model| !model.is_hosted && self.agent.origin == AgentOrigin::Manifest)?;
        let mut body = self
            .json()
            .with_samples()
            .request(model.provider.formats()[0], Some(model));
        body.as_object_mut()?
            .retain(|key, _| COUNTED.contains(&&**key));
        let question = json!({"role": "user", "content": "a"});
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

fn definition(tool: &Tool, format: RequestFormat) -> Value {
    let function = || {
        let Tool {
            name,
            description,
            parameters,
        } = tool.for_openai();
        json!({"name": name, "description": description, "parameters": parameters, "strict": is_strict(&parameters)})
    };
    match format {
        RequestFormat::Anthropic => {
            json!({"name": tool.name, "description": tool.description, "input_schema": tool.parameters})
        }
        RequestFormat::Openai => {
            let mut flat = json!({"type": "function"});
            function()
                .as_object()
                .into_iter()
                .flatten()
                .for_each(|(key, value)| flat[key] = value.clone());
            flat
        }
        RequestFormat::OpenaiChat => json!({"type": "function", "function": function()}),
        RequestFormat::Gemini => {
            json!({"name": tool.name, "description": tool.description, "parametersJsonSchema": tool.parameters})
        }
    }
}

fn output(schema: &Value, format: RequestFormat) -> Vec<(&'static str, Value)> {
    let strict = is_strict(schema);
    match format {
        RequestFormat::Anthropic => vec![(
            "output_config.format",
            json!({"type": "json_schema", "schema": schema}),
        )],
        RequestFormat::Openai => vec![(
            "text.format",
            json!({"type": "json_schema", "name": "answer", "schema": schema, "strict": strict}),
        )],
        RequestFormat::OpenaiChat => {
            let named = json!({"name": "answer", "schema": schema, "strict": strict});
            vec![(
                "response_format",
                json!({"type": "json_schema", "json_schema": named}),
            )]
        }
        RequestFormat::Gemini => vec![
            (
                "generationConfig.responseMimeType",
                "application/json".into(),
            ),
            ("generationConfig.responseJsonSchema", schema.clone()),
        ],
    }
}

/// Gives `None` for an API that cannot compact a conversation.
pub fn compaction(tokens: usize, format: RequestFormat) -> Option<Value> {
    let trigger = json!({"type": "input_tokens", "value": tokens});
    match format {
        RequestFormat::Anthropic => {
            Some(json!({"edits": [{"type": "compact_20260112", "trigger": trigger}]}))
        }
        RequestFormat::Openai => Some(json!([{"type": "compaction", "compact_threshold": tokens}])),
        RequestFormat::OpenaiChat | RequestFormat::Gemini => None,
    }
}
