//! What a span says, in OpenTelemetry's conventions, OpenInference or Vercel's older form.

use std::borrow::Cow;

use serde_json::Value;

use super::otlp::Attribute;
use crate::llm::{Billed, Tool};
use crate::usage::Readable;

type Text<'a> = Option<Cow<'a, str>>;

#[derive(Default)]
pub struct Facts<'a> {
    pub is_call: bool,
    pub model: Text<'a>,
    pub response: Text<'a>,
    pub tokens: Option<Billed>,
    pub prompt: Text<'a>,
    pub agent: Text<'a>,
    pub digest: Text<'a>,
    pub language: Text<'a>,
    pub conversation: Text<'a>,
    pub reads: Vec<(Evidence, Readable, String)>,
    /// It shows that its program records reads.
    pub is_watched: bool,
}

/// One read may show in each of these. The surest comes last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Evidence {
    Reply,
    ToolSpan,
    Mark,
}

impl<'a> Facts<'a> {
    pub fn of(attributes: &[Attribute<'a>]) -> Self {
        let mut facts = Self::default();
        let (mut tool, mut arguments) = (None, None);
        for it in attributes {
            let mut count = |field: fn(&mut Billed) -> &mut u64| {
                if let Some(number) = it.number() {
                    *field(facts.tokens.get_or_insert_default()) = number;
                }
            };
            match &*it.key {
                "gen_ai.usage.input_tokens"
                | "gen_ai.usage.prompt_tokens"
                | "llm.token_count.prompt"
                | "ai.usage.inputTokens"
                | "ai.usage.promptTokens" => count(|it| &mut it.input_tokens),
                "gen_ai.usage.output_tokens"
                | "gen_ai.usage.completion_tokens"
                | "llm.token_count.completion"
                | "ai.usage.outputTokens"
                | "ai.usage.completionTokens" => count(|it| &mut it.output_tokens),
                "gen_ai.usage.cache_read.input_tokens"
                | "llm.token_count.prompt_details.cache_read"
                | "ai.usage.inputTokenDetails.cacheReadTokens" => count(|it| &mut it.cached_tokens),
                "gen_ai.usage.cache_write.input_tokens"
                | "gen_ai.usage.cache_creation.input_tokens"
                | "llm.token_count.prompt_details.cache_write"
                | "ai.usage.inputTokenDetails.cacheWriteTokens" => {
                    count(|it| &mut it.cache_write_tokens)
                }
                "gen_ai.operation.name" | "openinference.span.kind" | "ai.operationId" => {
                    facts.is_call |= it.text().is_some_and(|kind| is_call(&kind));
                }
                "gen_ai.request.model" | "llm.model_name" | "ai.model.id" => {
                    facts.model = facts.model.or_else(|| it.text());
                }
                "gen_ai.response.model" => facts.model = it.text().or(facts.model),
                "gen_ai.response.id" | "ai.response.id" => facts.response = it.text(),
                "gen_ai.prompt.name" => facts.prompt = it.text(),
                "gen_ai.prompt.version" => facts.digest = it.text(),
                "gen_ai.agent.name" | "agent.name" | "ai.telemetry.functionId" => {
                    facts.agent = it.text()
                }
                "gen_ai.conversation.id" | "session.id" => facts.conversation = it.text(),
                // katalog's libraries write this, and they mark each read.
                "katalog.language" => (facts.language, facts.is_watched) = (it.text(), true),
                "katalog.context.name" | "katalog.context.missing" => {
                    facts.marked(Readable::File, it)
                }
                "katalog.skill.name" | "gen_ai.skill.name" => facts.marked(Readable::Skill, it),
                "gen_ai.tool.name" | "tool.name" | "ai.toolCall.name" => tool = it.text(),
                "gen_ai.tool.call.arguments" | "input.value" | "ai.toolCall.args" => {
                    arguments = Some(it)
                }
                "gen_ai.output.messages" | "ai.response.toolCalls" => facts.replied(it),
                key if key.starts_with("llm.output_messages.") => {
                    facts.replied_in_parts(it, attributes)
                }
                _ => {}
            }
        }
        // Vercel's parents repeat the replies of their calls.
        if !facts.is_call {
            facts
                .reads
                .retain(|(evidence, ..)| *evidence != Evidence::Reply);
        }
        if let Some((kind, arguments)) = tool.as_deref().and_then(readable).zip(arguments) {
            // Some frameworks write a lone argument without its name.
            let bare = || {
                Some(
                    arguments
                        .text()
                        .filter(|it| it != "__REDACTED__")?
                        .into_owned(),
                )
            };
            let name = arguments.data().map_or_else(bare, |it| name_in(kind, &it));
            facts.read(Evidence::ToolSpan, kind, name);
        }
        facts
    }

    fn marked(&mut self, kind: Readable, name: &Attribute<'_>) {
        self.read(Evidence::Mark, kind, name.text().map(Cow::into_owned));
    }

    fn replied(&mut self, reply: &Attribute<'_>) {
        // Without content, Pydantic AI still writes the outline of a reply.
        let keys = ["content", "arguments", "input", "args"];
        self.is_watched |= keys.iter().any(|key| {
            let quoted = |quote: &str| reply.raw().contains(&format!("\"{key}{quote}"));
            quoted("\\\"") || quoted("\"")
        });
        let has_read = [Tool::READ_CONTEXT, Tool::READ_SKILL]
            .iter()
            .any(|it| reply.raw().contains(it));
        let Some(Value::Array(items)) = has_read.then(|| reply.data()).flatten() else {
            return;
        };
        let parts = items.iter().flat_map(|it| {
            it["parts"]
                .as_array()
                .map_or(std::slice::from_ref(it), Vec::as_slice)
        });
        for call in parts {
            if let Some(kind) = call["name"]
                .as_str()
                .or(call["toolName"].as_str())
                .and_then(readable)
            {
                let arguments = ["arguments", "input", "args"]
                    .iter()
                    .find_map(|key| call.get(key));
                self.read(
                    Evidence::Reply,
                    kind,
                    arguments.and_then(|it| name_in(kind, it)),
                );
            }
        }
    }

    /// OpenInference spreads a reply over many attributes.
    fn replied_in_parts(&mut self, part: &Attribute<'_>, all: &[Attribute<'_>]) {
        let Some(call) = part.key.strip_suffix("function.arguments") else {
            self.is_watched |=
                part.key.ends_with(".content") && !part.raw().contains("__REDACTED__");
            return;
        };
        let tool = all
            .iter()
            .find(|it| it.key.strip_suffix("function.name") == Some(call));
        if let Some(kind) = tool.and_then(|it| readable(&it.text()?)) {
            self.read(
                Evidence::Reply,
                kind,
                part.data().and_then(|it| name_in(kind, &it)),
            );
        }
    }

    fn read(&mut self, evidence: Evidence, kind: Readable, name: Option<String>) {
        if let Some(read) = name.map(|name| (evidence, kind, name)) {
            self.is_watched = true;
            self.reads
                .extend((!self.reads.contains(&read)).then_some(read));
        }
    }
}

fn is_call(kind: &str) -> bool {
    matches!(
        kind,
        "chat" | "generate_content" | "text_completion" | "LLM"
    ) || kind.ends_with("doGenerate")
        || kind.ends_with("doStream")
}

fn readable(tool: &str) -> Option<Readable> {
    match tool {
        Tool::READ_CONTEXT => Some(Readable::File),
        Tool::READ_SKILL => Some(Readable::Skill),
        _ => None,
    }
}

/// A look into one of a skill's files is not another read of the skill.
fn name_in(kind: Readable, arguments: &Value) -> Option<String> {
    if let Some(json) = arguments.as_str() {
        return serde_json::from_str(json).map_or(Some(json.to_owned()), |it| name_in(kind, &it));
    }
    let file = arguments["file"]
        .as_str()
        .filter(|it| !["", "SKILL.md"].contains(it));
    let name = arguments["name"]
        .as_str()
        .filter(|_| kind == Readable::File || file.is_none());
    name.map(str::to_owned)
}
