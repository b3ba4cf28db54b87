//! A model that keeps each request, asks once for a file if it is told to, and otherwise says "Done".

use std::sync::Arc;
use std::thread::JoinHandle;

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

/// The name of a tool, and its arguments.
pub type Call = (&'static str, Value);

pub struct Mock {
    pub url: String,
    server: Arc<Server>,
    thread: JoinHandle<Vec<Value>>,
}

impl Mock {
    pub fn start(mut call: Option<Call>) -> crate::Result<Self> {
        let server = Arc::new(Server::http("127.0.0.1:0").map_err(|error| error.to_string())?);
        let listening = server.clone();
        let thread = std::thread::spawn(move || {
            let mut turns = Vec::new();
            for mut request in listening.incoming_requests() {
                let (path, body) = (
                    request.url().to_owned(),
                    serde_json::from_reader::<_, Value>(request.as_reader()).unwrap_or_default(),
                );
                // A request without tools is a side job, such as finding a title.
                let is_turn = path.contains("/responses")
                    || body["tools"].as_array().is_some_and(|it| !it.is_empty());
                let events = events(&path, call.take_if(|_| is_turn));
                turns.extend((is_turn && !events.is_empty()).then_some(body));
                let stream: String = events
                    .iter()
                    .map(|it| match it["type"].as_str() {
                        Some(name) => format!("event: {name}\ndata: {it}\n\n"),
                        None => format!("data: {it}\n\n"),
                    })
                    .collect();
                let kind = "Content-Type: text/event-stream"
                    .parse::<Header>()
                    .expect("it is a header");
                let status = if events.is_empty() { 404 } else { 200 };
                let _ = request.respond(
                    Response::from_string(stream)
                        .with_header(kind)
                        .with_status_code(status),
                );
            }
            turns
        });
        Ok(Self {
            url: format!("http://{}", server.server_addr()),
            server,
            thread,
        })
    }

    pub fn finish(self) -> Vec<Value> {
        self.server.unblock();
        self.thread.join().unwrap_or_default()
    }
}

fn events(path: &str, call: Option<Call>) -> Vec<Value> {
    match path
        .split('?')
        .next()
        .unwrap_or_default()
        .rsplit(['/', ':'])
        .next()
    {
        Some("messages") => anthropic(call),
        Some("responses") => {
            let item = json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done"}]});
            vec![
                json!({"type": "response.output_item.done", "item": item}),
                json!({"type": "response.completed", "response": {"id": "r"}}),
            ]
        }
        Some("completions") => {
            let (delta, reason) = call.map_or((json!({"role": "assistant", "content": "Done"}), "stop"), |(name, arguments)| {
                let call = json!({"index": 0, "id": "c", "type": "function", "function": {"name": name, "arguments": arguments.to_string()}});
                (json!({"role": "assistant", "tool_calls": [call]}), "tool_calls")
            });
            vec![
                json!({"id": "r", "object": "chat.completion.chunk", "created": 0, "model": "mock", "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]}),
            ]
        }
        Some("streamGenerateContent") => {
            let part = call.map_or(
                json!({"text": "Done"}),
                |(name, args)| json!({"functionCall": {"name": name, "args": args}}),
            );
            vec![
                json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}),
            ]
        }
        _ => Vec::new(),
    }
}

fn anthropic(call: Option<Call>) -> Vec<Value> {
    let (block, delta, reason) = match call {
        Some((name, input)) => (
            json!({"type": "tool_use", "id": "c", "name": name, "input": {}}),
            json!({"type": "input_json_delta", "partial_json": input.to_string()}),
            "tool_use",
        ),
        None => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": "Done"}),
            "end_turn",
        ),
    };
    let usage = json!({"input_tokens": 0, "output_tokens": 0});
    vec![
        json!({"type": "message_start", "message": {"id": "r", "type": "message", "role": "assistant", "model": "mock", "content": [], "usage": usage}}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage}),
        json!({"type": "message_stop"}),
    ]
}
