//! A bundle as the body of a request to a provider, lacking only the user's message.

use serde_json::{Value, json};

use super::json::Api;
use super::{Bundle, BundleJson};
use crate::catalog::{AgentOrigin, Role, Settings};
use crate::llm::{Provider, RequestFormat, Target, Tool};
use crate::order::IntoMap;
use crate::text::{merge, pretty_json, sha256};

pub struct CountedRequest {
    pub provider: Provider,
    pub model: String,
    pub body: Value,
}

impl CountedRequest {
    pub fn hash(&self) -> String {
        sha256(self.body.to_string())
    }
}

impl BundleJson<'_> {
    /// It names the agent's model whoever provides that, as gateways take any model in any format.
    pub fn request(&self, format: RequestFormat, target: Target) -> Value {
        let api = self.api(format, target);
        let mut body = json!({});
        // Providers refuse an empty text or list of tools, so what has nothing in it is left out.
        let mut set = |key: &str, value: Value| {
            if !value.is_null() {
                body[key] = value;
            }
        };
        let prompt = Some(&self.prompt).filter(|prompt| !prompt.is_empty());
        let marked =
            |kind| Some(self.blocks(kind, api.cache_mark.as_ref()?)).filter(|_| prompt.is_some());
        let examples = self
            .messages
            .iter()
            .map(|it| format.message(it.role == Role::User, &it.text));
        let if_any = |items: Vec<Value>| json!(Some(items).filter(|it| !it.is_empty()));
        if format != RequestFormat::Gemini {
            set("model", json!(self.api_model));
        }
        match format {
            RequestFormat::Anthropic => {
                set("max_tokens", api.settings["max_tokens"].clone());
                set("system", json!(marked("text")));
                set("messages", if_any(examples.collect()));
            }
            RequestFormat::Openai if api.cache_mark.is_some() => {
                let opening =
                    marked("input_text").map(|it| json!({"role": "developer", "content": it}));
                set("input", opening.into_iter().chain(examples).collect());
            }
            RequestFormat::Openai => {
                set("instructions", json!(prompt));
                set("input", if_any(examples.collect()));
            }
            RequestFormat::OpenaiChat => {
                let content = marked("text").or_else(|| Some(json!(prompt?)));
                let opening = content.map(|it| json!({"role": "system", "content": it}));
                set("messages", opening.into_iter().chain(examples).collect());
            }
            // Its model is part of the URL, and it caches unasked.
            RequestFormat::Gemini => {
                set(
                    "systemInstruction",
                    json!(prompt.map(|text| json!({"parts": [{"text": text}]}))),
                );
                set("contents", if_any(examples.collect()));
            }
        }
        let tools = if_any(
            api.tools
                .iter()
                .map(|tool| definition(tool, format))
                .collect(),
        );
        match format {
            RequestFormat::Gemini if !tools.is_null() => {
                set("tools", json!([{"functionDeclarations": tools}]))
            }
            _ => set("tools", tools),
        }
        let Api {
            cache_key,
            settings,
            ..
        } = api;
        set("prompt_cache_key", json!(cache_key));
        merge(&mut body, &settings);
        body
    }

    /// Notes the hash of each file that a build writes beside this one, so that a runtime can tell
    /// whether they are all of one build.
    pub fn seal<'v>(&mut self, requests: impl Iterator<Item = (RequestFormat, &'v Value)>) {
        let hashes = requests.map(|(format, body)| (format.file_name(), sha256(pretty_json(body))));
        self.files = hashes
            .chain([(Bundle::PROMPT.to_owned(), sha256(&self.prompt))])
            .into_map();
    }

    /// The part of the prompt that can be cached, and the rest.
    pub fn cut_for_cache(&self) -> (&str, &str) {
        let cut = self
            .cache_end
            .and_then(|end| self.prompt.split_at_checked(end));
        cut.unwrap_or((&self.prompt, ""))
    }

    /// The prompt as blocks of text, with `mark` on the one that can be cached.
    fn blocks(&self, kind: &str, mark: &Value) -> Value {
        let (fixed, rest) = self.cut_for_cache();
        let mut blocks = [fixed, rest].map(|text| json!({"type": kind, "text": text}));
        merge(&mut blocks[0], mark);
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
            None => json.request(format, self.agent.target()),
        }
    }

    /// Its `bundle.json` as a build writes it, with the request bodies beside that.
    pub fn files(&self, settings: &Settings) -> (BundleJson<'_>, Vec<(RequestFormat, Value)>) {
        let mut json = self.json();
        let formats = self.formats(settings).into_iter();
        let requests = Vec::from_iter(formats.map(|it| (it, self.request(&json, it))));
        if self.frozen.is_none() {
            json.seal(requests.iter().map(|(format, body)| (*format, body)));
        }
        (json, requests)
    }

    /// The request for the provider's counting endpoint, with a question of one token. There is
    /// none for a model that is called through a cloud or a gateway, as its maker is not meant
    /// to see the prompt.
    pub fn counted_request(&self) -> Option<CountedRequest> {
        const COUNTED: [&str; 10] = [
            "messages",
            "contents",
            "model",
            "system",
            "instructions",
            "input",
            "systemInstruction",
            "tools",
            "output_config",
            "text",
        ];
        let model =
            self.agent.model.as_ref().filter(|model| {
                model.host.is_none() && self.agent.origin == AgentOrigin::Manifest
            })?;
        let format = model.provider.formats()[0];
        let mut body = self.json().with_samples().request(format, model.target());
        body.as_object_mut()?
            .retain(|key, _| COUNTED.contains(&&**key));
        if model.provider == Provider::Google {
            body["model"] = format!("models/{}", model.api_id).into();
        }
        format.append(&mut body, [format.message(true, "a")]);
        match model.provider {
            Provider::Google => body = json!({"generateContentRequest": body}),
            Provider::Other => return None,
            Provider::Anthropic | Provider::Openai => {}
        }
        Some(CountedRequest {
            provider: model.provider,
            model: model.api_id.clone(),
            body,
        })
    }
}

fn definition(
    Tool {
        name,
        description,
        parameters,
        strict,
    }: &Tool,
    format: RequestFormat,
) -> Value {
    let function = || json!({"name": name, "description": description, "parameters": parameters, "strict": strict});
    match format {
        RequestFormat::Anthropic => {
            json!({"name": name, "description": description, "input_schema": parameters})
        }
        RequestFormat::Openai => {
            let mut flat = json!({"type": "function"});
            merge(&mut flat, &function());
            flat
        }
        RequestFormat::OpenaiChat => json!({"type": "function", "function": function()}),
        RequestFormat::Gemini => {
            json!({"name": name, "description": description, "parametersJsonSchema": parameters})
        }
    }
}
