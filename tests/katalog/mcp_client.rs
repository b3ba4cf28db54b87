//! Speaks MCP to the binary. A line on standard output that is not the protocol fails the test.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::{Project, Run};

pub struct Client {
    /// It ends by itself when its standard input is dropped.
    server: Child,
    answers: BufReader<ChildStdout>,
    requests: u64,
}

impl Client {
    /// Runs `katalog mcp` with `arguments`, and shakes hands.
    pub fn start(project: &Project, arguments: &[&str]) -> Self {
        let mut server = (project.command(&[&["mcp"], arguments].concat()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut client = Self {
            answers: BufReader::new(server.stdout.take().unwrap()),
            server,
            requests: 0,
        };
        let hello = json!({
            "protocolVersion": "2025-11-25",
            "capabilities": {},
            "clientInfo": {"name": "test", "version": "1"},
        });
        client.request("initialize", hello);
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    /// The whole answer, with its `result` or its `error`.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.requests += 1;
        let id = self.requests;
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        let answer = std::iter::repeat_with(|| self.next_message())
            .find(|it| it.get("method").is_none())
            .unwrap();
        assert_eq!(answer["id"], id);
        answer
    }

    pub fn next_message(&mut self) -> Value {
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// The text of a tool's answer, or of its refusal.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let answer = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        let text = answer["result"]["content"][0]["text"].as_str();
        let text = text.unwrap_or_else(|| panic!("{answer}")).to_owned();
        if answer["result"]["isError"] == true {
            Err(text)
        } else {
            Ok(text)
        }
    }

    /// Closes the connection, and returns what the server said on standard error.
    pub fn finish(mut self) -> String {
        let run = Run::from(self.server.wait_with_output().unwrap());
        assert!(
            self.answers
                .by_ref()
                .lines()
                .all(|line| line.unwrap().contains("list_changed"))
        );
        run.exits(0).stderr
    }

    fn send(&mut self, message: Value) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{message}").unwrap();
    }
}
