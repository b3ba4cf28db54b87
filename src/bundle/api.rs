//! What one API is sent besides the texts: the settings, the tools and the schema of the answer.

use serde_json::{Value, json};

use super::json::{Api, BundleJson};
use crate::llm::{DEFAULT_MAX_TOKENS, Host, Parameter, Provider, RequestFormat, Target, schema};
use crate::order::IntoMap;
use crate::text::{merge, sha256};

const EARLIEST_ANTHROPIC_COMPACTION: usize = 50_000;

impl BundleJson<'_> {
    pub fn api(&self, format: RequestFormat, target: Target) -> Api {
        let tools = self
            .tools
            .iter()
            .chain(self.handoff_tools.iter().map(|it| &it.tool));
        let tools = Vec::from_iter(tools.map(|tool| tool.for_api(format)));
        let output_schema = self
            .runtime
            .output_schema
            .as_ref()
            .map(|it| schema::of_output(it, format));
        let settings = self.settings(format, target.provider, output_schema.as_ref());
        let is_openai = Provider::Openai.formats().contains(&format);
        // Others that copy OpenAI's API may refuse a key that they don't know.
        let takes_key = is_openai && target.provider == Provider::Openai;
        let is_claude_on_a_gateway =
            (target.provider, target.host) == (Provider::Anthropic, Some(Host::Openrouter));
        let is_compacted =
            format == RequestFormat::Anthropic && settings.get("context_management").is_some();
        let beta =
            is_compacted.then(|| ("anthropic-beta".to_owned(), "compact-2026-01-12".to_owned()));
        Api {
            format,
            headers: beta.into_map(),
            cache_key: takes_key.then(|| {
                let cached = (&tools, &output_schema, self.cut_for_cache().0);
                sha256(serde_json::to_vec(&cached).expect("texts and numbers serialise"))
            }),
            cache_mark: match format {
                // Tools come before the system text in the cached prefix, so its mark covers them.
                _ if format == RequestFormat::Anthropic
                    || is_claude_on_a_gateway && format == RequestFormat::OpenaiChat =>
                {
                    Some(json!({"cache_control": {"type": "ephemeral"}}))
                }
                // From GPT-5.6 on, an unmarked prompt is cached only together with the question.
                _ if is_openai && target.cache_breakpoint => {
                    Some(json!({"prompt_cache_breakpoint": {"mode": "explicit"}}))
                }
                _ => None,
            },
            settings,
            tools,
            output_schema,
        }
    }

    fn settings(&self, format: RequestFormat, provider: Provider, output: Option<&Value>) -> Value {
        let (parameters, mut settings) = (&self.runtime.parameters, json!({}));
        let mut set = |path: &str, value| {
            *path
                .split('.')
                .fold(&mut settings, |inner, key| &mut inner[key]) = value
        };
        // Providers refuse a choice among no tools.
        let has_tools = !self.tools.is_empty() || !self.handoff_tools.is_empty();
        let is_sent = |parameter: &Parameter| {
            has_tools
                || !matches!(
                    parameter,
                    Parameter::ToolChoice | Parameter::ParallelToolCalls
                )
        };
        if format == RequestFormat::Anthropic {
            set("max_tokens", DEFAULT_MAX_TOKENS.into());
            if has_tools && parameters.contains_key(&Parameter::ParallelToolCalls) {
                set("tool_choice.type", "auto".into());
            }
        }
        for (parameter, value) in parameters.iter().filter(|(it, _)| is_sent(it)) {
            if let Some(path) = parameter
                .path(format, provider)
                .filter(|_| parameter.has_value(value, format))
            {
                set(path, parameter.spelled(value, format));
            }
        }
        for (path, value) in output
            .into_iter()
            .flat_map(|schema| answer_in(schema, format))
        {
            set(path, value);
        }
        if let Some(compaction) = self
            .runtime
            .compact
            .and_then(|tokens| compaction(tokens, format))
        {
            set("context_management", compaction);
        }
        parameters
            .get(&Parameter::Extra)
            .into_iter()
            .for_each(|extra| merge(&mut settings, extra));
        settings
    }
}

fn answer_in(schema: &Value, format: RequestFormat) -> Vec<(&'static str, Value)> {
    let strict = schema::is_strict(schema);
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

/// Gives `None` for an API that cannot compact a conversation at this many tokens.
pub fn compaction(tokens: usize, format: RequestFormat) -> Option<Value> {
    let trigger = json!({"type": "input_tokens", "value": tokens});
    match format {
        RequestFormat::Anthropic => (tokens >= EARLIEST_ANTHROPIC_COMPACTION)
            .then(|| json!({"edits": [{"type": "compact_20260112", "trigger": trigger}]})),
        RequestFormat::Openai => Some(json!([{"type": "compaction", "compact_threshold": tokens}])),
        RequestFormat::OpenaiChat | RequestFormat::Gemini => None,
    }
}
