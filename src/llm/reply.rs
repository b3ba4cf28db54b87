//! What a model has answered, and how each API takes that back as part of the conversation.

use serde::Serialize;
use serde_json::{Value, json};

use super::bill::Billed;
use super::provider::RequestFormat;

#[derive(Debug, Clone, Default)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<Call>,
    /// The reply as its API wrote it, with the signed thinking that the same model needs back.
    pub items: Vec<Value>,
    pub billed: Option<Billed>,
    pub end: End,
}

#[derive(Debug, Clone, Default)]
pub struct Call {
    /// Gemini may give none.
    pub id: Option<String>,
    pub name: String,
    pub arguments: Value,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum End {
    #[default]
    Done,
    /// The model, or the provider's filter, has declined.
    Refused,
    /// It has reached `max_tokens`.
    CutOff,
}

impl Reply {
    /// The reply, and then the `results` of its calls. For another agent's model, it is written
    /// anew from its text and its calls. `turn` makes up ids where there are none.
    pub fn history(
        &self,
        format: RequestFormat,
        is_own: bool,
        results: &[String],
        turn: usize,
    ) -> Vec<Value> {
        let id =
            |(at, call): (usize, &Call)| call.id.clone().unwrap_or(format!("call_{turn}_{at}"));
        let ids = Vec::from_iter(self.calls.iter().enumerate().map(id));
        let mut all = if is_own && !self.items.is_empty() {
            self.items.clone()
        } else {
            self.retold(format, &ids)
        };
        let answered = self.calls.iter().zip(ids).zip(results);
        let answers = answered.map(|((call, id), result)| match format {
            RequestFormat::Anthropic => {
                json!({"type": "tool_result", "tool_use_id": id, "content": result})
            }
            RequestFormat::Openai => {
                json!({"type": "function_call_output", "call_id": id, "output": result})
            }
            RequestFormat::OpenaiChat => {
                json!({"role": "tool", "tool_call_id": id, "content": result})
            }
            RequestFormat::Gemini => {
                let mut answer = json!({"name": call.name, "response": {"output": result}});
                if is_own && call.id.is_some() {
                    answer["id"] = id.into();
                }
                json!({"functionResponse": answer})
            }
        });
        let answers = Vec::from_iter(answers);
        match format {
            _ if answers.is_empty() => {}
            RequestFormat::Anthropic => all.push(json!({"role": "user", "content": answers})),
            RequestFormat::Gemini => all.push(json!({"role": "user", "parts": answers})),
            RequestFormat::Openai | RequestFormat::OpenaiChat => all.extend(answers),
        }
        all
    }

    fn retold(&self, format: RequestFormat, ids: &[String]) -> Vec<Value> {
        let text = Some(&self.text).filter(|it| !it.trim().is_empty());
        let calls = self.calls.iter().zip(ids).map(|(Call { name, arguments, .. }, id)| {
            let json = arguments.to_string();
            match format {
                RequestFormat::Anthropic => json!({"type": "tool_use", "id": id, "name": name, "input": arguments}),
                RequestFormat::Openai => json!({"type": "function_call", "call_id": id, "name": name, "arguments": json}),
                RequestFormat::OpenaiChat => {
                    json!({"id": id, "type": "function", "function": {"name": name, "arguments": json}})
                }
                // Google names this signature for a call that another model has made.
                RequestFormat::Gemini => json!({
                    "functionCall": {"name": name, "args": arguments},
                    "thoughtSignature": "skip_thought_signature_validator",
                }),
            }
        });
        let after = |first: Option<Value>| Vec::from_iter(first.into_iter().chain(calls.clone()));
        match format {
            _ if ids.is_empty() => Vec::from_iter(text.map(|it| format.message(false, it))),
            RequestFormat::Anthropic => {
                let content = after(text.map(|it| json!({"type": "text", "text": it})));
                vec![json!({"role": "assistant", "content": content})]
            }
            RequestFormat::Openai => after(text.map(|it| format.message(false, it))),
            RequestFormat::OpenaiChat => {
                vec![json!({"role": "assistant", "content": text, "tool_calls": after(None)})]
            }
            RequestFormat::Gemini => {
                vec![json!({"role": "model", "parts": after(text.map(|it| json!({"text": it})))})]
            }
        }
    }
}
