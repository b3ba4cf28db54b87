//! A model on loopback that follows a script, in the streams of all four APIs.

use std::collections::VecDeque;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use crate::support::{Project, Run};

pub const KEY: &str = "the-key-of-this-test";

#[derive(Clone)]
pub enum Step {
    Say(&'static str),
    Call(&'static str, Value),
    /// Says all of the request back.
    Echo,
    Status(u16),
    /// The stream ends after the first words.
    Break,
    Refuse,
    Hang,
}

pub struct Model {
    pub url: String,
    seen: Arc<Mutex<Vec<(String, Value)>>>,
}

impl Model {
    /// The last step is repeated without end.
    pub fn following(script: &[Step]) -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        let model = Self {
            url: format!("http://{}", server.server_addr()),
            seen: Arc::default(),
        };
        let (seen, mut script) = (model.seen.clone(), VecDeque::from(script.to_vec()));
        thread::spawn(move || {
            let mut hanging = Vec::new();
            for mut request in server.incoming_requests() {
                let body: Value = serde_json::from_reader(request.as_reader()).unwrap();
                let path = request.url().to_owned();
                seen.lock().unwrap().push((path.clone(), body.clone()));
                let step = if script.len() > 1 {
                    script.pop_front().unwrap()
                } else {
                    script[0].clone()
                };
                let response = match step {
                    Step::Hang => {
                        hanging.push(request);
                        continue;
                    }
                    Step::Status(code) => Response::from_string(
                        json!({"error": {"message": format!("not {KEY}")}}).to_string(),
                    )
                    .with_status_code(code),
                    _ => Response::from_string(stream(&path, &step, &body)),
                };
                request
                    .respond(response.with_header("retry-after: 0".parse::<Header>().unwrap()))
                    .unwrap();
            }
        });
        model
    }

    pub fn command(&self, project: &Project, arguments: &[&str]) -> Command {
        let mut command = project.command(arguments);
        for name in ["ANTHROPIC", "OPENAI", "GOOGLE_GEMINI"] {
            command.env(format!("{name}_BASE_URL"), &self.url);
        }
        command.envs(["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"].map(|it| (it, KEY)));
        command.env("NO_PROXY", "*").env("no_proxy", "*");
        command
    }

    pub fn run(&self, project: &Project, line: &str) -> Run {
        let run = Run::of(&mut self.command(project, &Vec::from_iter(line.split(' '))));
        assert!(!run.stderr.contains(KEY) && !run.stdout.contains(KEY));
        run
    }

    pub fn requests(&self) -> Vec<(String, Value)> {
        self.seen.lock().unwrap().clone()
    }
}

/// Each reply is billed as 1,000 tokens in, 400 of them cached, and 50 out.
fn stream(path: &str, step: &Step, body: &Value) -> String {
    let (text, call) = match step {
        Step::Say(text) => (text.to_string(), None),
        Step::Echo => (body.to_string(), None),
        Step::Call(name, arguments) => (String::new(), Some((*name, arguments))),
        _ => ("Well, no".to_owned(), None),
    };
    let halves = |text: &str| {
        let (first, second) = text.split_at(text.floor_char_boundary(text.len() / 2));
        [first.to_owned(), second.to_owned()]
    };
    let (words, pieces) = (
        halves(&text),
        halves(&call.map(|it| it.1.to_string()).unwrap_or_default()),
    );
    let is_refused = matches!(step, Step::Refuse);
    let mut events = Vec::new();
    if path.ends_with("/messages") {
        let delta =
            |index, delta| json!({"type": "content_block_delta", "index": index, "delta": delta});
        let start = |index, block| json!({"type": "content_block_start", "index": index, "content_block": block});
        events.push(json!({"type": "message_start", "message": {"usage": {"input_tokens": 600, "cache_read_input_tokens": 400, "output_tokens": 1}}}));
        events.push(start(0, json!({"type": "thinking", "thinking": ""})));
        events.push(delta(
            0,
            json!({"type": "signature_delta", "signature": "SIGNED"}),
        ));
        events.push(start(1, json!({"type": "text", "text": ""})));
        events.extend(words.map(|it| delta(1, json!({"type": "text_delta", "text": it}))));
        if let Some((name, _)) = call {
            events.push(start(
                2,
                json!({"type": "tool_use", "id": "c1", "name": name, "input": {}}),
            ));
            events.extend(
                pieces.map(|it| delta(2, json!({"type": "input_json_delta", "partial_json": it}))),
            );
        }
        let reason = if is_refused { "refusal" } else { "end_turn" };
        events.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 50}}));
    } else if path.ends_with("/responses") {
        let kind = if is_refused {
            "response.refusal.delta"
        } else {
            "response.output_text.delta"
        };
        events.extend(words.map(|it| json!({"type": kind, "delta": it})));
        let item = match call {
            Some((name, arguments)) => {
                json!({"type": "function_call", "call_id": "c1", "name": name, "arguments": arguments.to_string()})
            }
            None => {
                json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]})
            }
        };
        let usage = json!({"input_tokens": 1000, "input_tokens_details": {"cached_tokens": 400}, "output_tokens": 50});
        let output = json!([{"type": "reasoning", "encrypted_content": "SIGNED"}, item]);
        events.push(json!({"type": "response.completed", "response": {"output": output, "error": null, "usage": usage}}));
    } else if path.ends_with("/completions") {
        let delta = |delta| json!({"choices": [{"delta": delta}]});
        events.extend(
            words.map(|it| delta(json!({if is_refused { "refusal" } else { "content" }: it}))),
        );
        if let Some((name, _)) = call {
            events.push(delta(json!({"tool_calls": [{"index": 0, "id": "c1", "function": {"name": name, "arguments": pieces[0]}}]})));
            events.push(delta(
                json!({"tool_calls": [{"index": 0, "function": {"arguments": pieces[1]}}]}),
            ));
        }
        let usage = json!({"prompt_tokens": 1000, "prompt_tokens_details": {"cached_tokens": 400}, "completion_tokens": 50});
        events.push(json!({"choices": [{"delta": {}, "finish_reason": "stop"}], "usage": usage}));
    } else {
        let part = |part| json!({"candidates": [{"content": {"role": "model", "parts": [part]}}]});
        events.extend(words.map(|it| part(json!({"text": it}))));
        events.extend(call.map(|(name, args)| {
            part(
                json!({"functionCall": {"name": name, "args": args}, "thoughtSignature": "SIGNED"}),
            )
        }));
        let usage = json!({"promptTokenCount": 1000, "cachedContentTokenCount": 400, "candidatesTokenCount": 20, "thoughtsTokenCount": 30});
        events.push(json!({"candidates": [{"finishReason": if is_refused { "SAFETY" } else { "STOP" }}], "usageMetadata": usage}));
    }
    if matches!(step, Step::Break) {
        events.pop();
    }
    events
        .iter()
        .map(|it| format!("data: {it}\r\n\r\n"))
        .collect()
}
