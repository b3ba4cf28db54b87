//! Has a model answer, and puts its reply together from the events that each API streams.

use std::collections::BTreeMap;
use std::io::{self, BufRead};
use std::time::Instant;

use serde_json::{Value, json};

use super::bill::Billed;
use super::endpoint::{Endpoint, Refusal, Setback, in_path};
use super::provider::RequestFormat;
use super::reply::{Call, End, Reply};

pub enum Piece<'a> {
    Text(&'a str),
    /// The stream has broken off, so the text so far does not count.
    Restart,
}

#[derive(Default)]
struct Stream {
    reply: Reply,
    /// The blocks or the calls that come in pieces, by their index, each with its arguments so far.
    open: BTreeMap<u64, (Value, String)>,
    is_whole: bool,
}

impl Endpoint {
    /// `request` is a format, the model's id, and the headers that `body` needs.
    pub fn reply(
        &self,
        (format, model, headers): (RequestFormat, &str, &[(String, String)]),
        mut body: Value,
        deadline: Instant,
        show: &mut dyn FnMut(Piece<'_>),
    ) -> Result<Reply, Refusal> {
        let path = match format {
            RequestFormat::Anthropic => "v1/messages".to_owned(),
            RequestFormat::Openai => "responses".to_owned(),
            RequestFormat::OpenaiChat => {
                body["stream_options"] = json!({"include_usage": true});
                "chat/completions".to_owned()
            }
            RequestFormat::Gemini => format!(
                "v1beta/models/{}:streamGenerateContent?alt=sse",
                in_path(model)
            ),
        };
        if format != RequestFormat::Gemini {
            body["stream"] = true.into();
        }
        self.post(&path, headers, &body, deadline, |events| {
            let mut stream = Stream::default();
            let read = stream.read(format, events, show);
            if read.is_err() && !stream.reply.text.is_empty() {
                show(Piece::Restart);
            }
            read.map(|()| stream.finish(format))
        })
    }
}

impl Stream {
    fn read(
        &mut self,
        format: RequestFormat,
        events: &mut dyn BufRead,
        show: &mut dyn FnMut(Piece<'_>),
    ) -> Result<(), Setback> {
        for line in events.lines() {
            let line = line?;
            let Some(event) = line
                .strip_prefix("data:")
                .and_then(|it| serde_json::from_str(it).ok())
            else {
                continue;
            };
            if let Some(setback) = error_in(&event) {
                return Err(setback);
            }
            let shown = self.reply.text.len();
            match format {
                RequestFormat::Anthropic => self.of_messages(&event),
                RequestFormat::Openai => self.of_responses(&event),
                RequestFormat::OpenaiChat => self.of_chat(&event),
                RequestFormat::Gemini => self.of_gemini(&event),
            }
            if self.reply.text.len() > shown {
                show(Piece::Text(&self.reply.text[shown..]));
            }
        }
        let early = || io::Error::other("the stream ended before the answer did").into();
        self.is_whole.then_some(()).ok_or_else(early)
    }

    fn of_messages(&mut self, event: &Value) {
        let (index, delta) = (event["index"].as_u64().unwrap_or_default(), &event["delta"]);
        match word(&event["type"]) {
            "content_block_start" if event["content_block"].is_object() => {
                self.open
                    .insert(index, (event["content_block"].clone(), String::new()));
            }
            "content_block_delta" if let Some((block, arguments)) = self.open.get_mut(&index) => {
                self.reply.text += word(&delta["text"]);
                *arguments += word(&delta["partial_json"]);
                for key in ["text", "thinking", "signature", "content"] {
                    if let Some(more) = delta[key].as_str() {
                        block[key] = [word(&block[key]), more].concat().into();
                    }
                }
            }
            "message_delta" => self.ended(word(&delta["stop_reason"])),
            _ => {}
        }
        // The first event has the input, and the last has the output and may repeat the input.
        if let Some(usage) = event.get("usage").or(event["message"].get("usage")) {
            let billed = self.reply.billed.get_or_insert_default();
            let cached = billed
                .cached_tokens
                .saturating_add(billed.cache_write_tokens);
            let fresh = usage["input_tokens"]
                .as_u64()
                .unwrap_or(billed.input_tokens.saturating_sub(cached));
            billed.cached_tokens = billed
                .cached_tokens
                .max(count(&usage["cache_read_input_tokens"]));
            billed.cache_write_tokens = billed
                .cache_write_tokens
                .max(count(&usage["cache_creation_input_tokens"]));
            billed.input_tokens = fresh
                .saturating_add(billed.cached_tokens)
                .saturating_add(billed.cache_write_tokens);
            billed.output_tokens = count(&usage["output_tokens"]);
        }
    }

    fn of_responses(&mut self, event: &Value) {
        let response = &event["response"];
        match word(&event["type"]) {
            "response.output_text.delta" => self.reply.text += word(&event["delta"]),
            "response.refusal.delta" => self.refused(word(&event["delta"])),
            "response.completed" | "response.incomplete" => {
                self.ended(word(&response["incomplete_details"]["reason"]));
                self.reply.items = response["output"].as_array().cloned().unwrap_or_default();
                self.billed_by_openai(&response["usage"], "input", "output");
            }
            _ => {}
        }
    }

    fn of_chat(&mut self, event: &Value) {
        let choice = &event["choices"][0];
        self.reply.text += word(&choice["delta"]["content"]);
        if let Some(refusal) = choice["delta"]["refusal"]
            .as_str()
            .filter(|it| !it.is_empty())
        {
            self.refused(refusal);
        }
        for (at, piece) in (0..).zip(
            choice["delta"]["tool_calls"]
                .as_array()
                .into_iter()
                .flatten(),
        ) {
            let index = piece["index"].as_u64().unwrap_or(at);
            let (_, arguments) = self
                .open
                .entry(index)
                .or_insert((piece.clone(), String::new()));
            *arguments += word(&piece["function"]["arguments"]);
        }
        if let Some(reason) = choice["finish_reason"].as_str() {
            self.ended(reason);
        }
        self.billed_by_openai(&event["usage"], "prompt", "completion");
    }

    fn of_gemini(&mut self, event: &Value) {
        let (candidate, usage) = (&event["candidates"][0], &event["usageMetadata"]);
        for part in candidate["content"]["parts"]
            .as_array()
            .into_iter()
            .flatten()
        {
            if part["thought"] != true {
                self.reply.text += word(&part["text"]);
            }
            if part["text"] != "" || part.get("thoughtSignature").is_some() {
                self.reply.items.push(part.clone());
            }
        }
        if let Some(reason) = candidate["finishReason"].as_str() {
            self.ended(reason);
        } else if event["promptFeedback"].get("blockReason").is_some() {
            self.ended("refusal");
        }
        if let Some(input_tokens) = usage["promptTokenCount"].as_u64() {
            self.reply.billed = Some(Billed {
                input_tokens,
                cached_tokens: count(&usage["cachedContentTokenCount"]),
                cache_write_tokens: 0,
                output_tokens: count(&usage["candidatesTokenCount"])
                    .saturating_add(count(&usage["thoughtsTokenCount"])),
            });
        }
    }

    /// OpenAI's two APIs differ only in their words for `input` and `output`.
    fn billed_by_openai(&mut self, usage: &Value, input: &str, output: &str) {
        let details = &usage[format!("{input}_tokens_details")];
        if let Some(input_tokens) = usage[format!("{input}_tokens")].as_u64() {
            self.reply.billed = Some(Billed {
                input_tokens,
                cached_tokens: count(&details["cached_tokens"]),
                cache_write_tokens: count(&details["cache_write_tokens"]),
                output_tokens: count(&usage[format!("{output}_tokens")]),
            });
        }
    }

    fn refused(&mut self, words: &str) {
        self.reply.text += words;
        self.reply.end = End::Refused;
    }

    fn ended(&mut self, reason: &str) {
        self.is_whole = true;
        self.reply.end = match reason {
            "max_tokens"
            | "max_output_tokens"
            | "length"
            | "MAX_TOKENS"
            | "model_context_window_exceeded" => End::CutOff,
            "refusal" | "content_filter" | "SAFETY" | "RECITATION" | "BLOCKLIST"
            | "PROHIBITED_CONTENT" | "SPII" => End::Refused,
            _ => self.reply.end,
        };
    }

    fn finish(self, format: RequestFormat) -> Reply {
        let mut reply = self.reply;
        let parsed = |json: &str| {
            serde_json::from_str(json)
                .ok()
                .filter(Value::is_object)
                .unwrap_or(json!({}))
        };
        let call = |id: &Value, name: &Value, arguments| Call {
            id: id.as_str().filter(|it| !it.is_empty()).map(str::to_owned),
            name: word(name).to_owned(),
            arguments,
        };
        match format {
            RequestFormat::Anthropic => {
                let mut blocks = Vec::new();
                for (mut block, arguments) in self.open.into_values() {
                    if block["type"] == "tool_use" {
                        block["input"] = parsed(&arguments);
                        reply.calls.push(call(
                            &block["id"],
                            &block["name"],
                            block["input"].clone(),
                        ));
                    }
                    blocks.extend((block["text"] != "").then_some(block));
                }
                reply.items.extend(
                    (!blocks.is_empty()).then(|| json!({"role": "assistant", "content": blocks})),
                );
            }
            RequestFormat::Openai => {
                let calls = reply
                    .items
                    .iter()
                    .filter(|it| it["type"] == "function_call");
                reply.calls = calls
                    .map(|it| call(&it["call_id"], &it["name"], parsed(word(&it["arguments"]))))
                    .collect();
            }
            RequestFormat::OpenaiChat => {
                let calls = self.open.values();
                reply.calls = calls
                    .map(|(it, arguments)| {
                        call(&it["id"], &it["function"]["name"], parsed(arguments))
                    })
                    .collect();
            }
            RequestFormat::Gemini => {
                let calls = reply.items.iter().filter_map(|it| it.get("functionCall"));
                reply.calls = calls
                    .map(|it| call(&it["id"], &it["name"], parsed(&it["args"].to_string())))
                    .collect();
                reply.items = Vec::from_iter(
                    (!reply.items.is_empty())
                        .then(|| json!({"role": "model", "parts": reply.items})),
                );
            }
        }
        // A call that was cut off has no arguments to go by.
        if reply.end != End::Done {
            reply.calls.clear();
            reply.items.clear();
        }
        reply
    }
}

/// A provider may still fail after it has answered with 200.
fn error_in(event: &Value) -> Option<Setback> {
    let own = Some(event).filter(|it| it["type"] == "error");
    let error = [&event["error"], &event["response"]["error"]]
        .into_iter()
        .find(|it| it.is_object())
        .or(own)?;
    let message = word(&error["message"]).to_owned();
    Some(
        if error["type"] == "invalid_request_error" || error["code"] == "invalid_prompt" {
            Setback::Refused(Refusal {
                message,
                is_lasting: false,
            })
        } else {
            Setback::Passing(message, None)
        },
    )
}

fn word(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn count(value: &Value) -> u64 {
    value.as_u64().unwrap_or_default()
}
