//! A running `katalog serve`, and a plain client for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::Project;

/// Only so that a broken preview fails the test and does not hang it.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Preview {
    process: Child,
    pub address: String,
    /// It is empty unless the preview edits.
    pub token: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    /// In lower case.
    pub headers: String,
    pub body: String,
}

impl Preview {
    pub fn start(project: &Project) -> Self {
        Self::with(project, &["serve", "--port", "0"])
    }

    pub fn with(project: &Project, arguments: &[&str]) -> Self {
        Self::of(&mut project.command(arguments))
    }

    pub fn of(command: &mut Command) -> Self {
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut url = String::new();
        BufReader::new(process.stdout.take().unwrap())
            .read_line(&mut url)
            .unwrap();
        let (url, token) = url.trim().split_once("#token=").unwrap_or((&url, ""));
        let address = url
            .trim()
            .trim_start_matches("http://")
            .trim_end_matches('/')
            .to_owned();
        Self {
            process,
            address,
            token: token.to_owned(),
        }
    }

    pub fn connect(&self) -> Connection {
        let stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Connection(BufReader::new(stream))
    }

    pub fn get(&self, target: &str) -> Reply {
        self.connect().send("GET", target, &self.address)
    }

    #[track_caller]
    pub fn wait_for(&self, target: &str, holds: impl Fn(&Reply) -> bool) -> Reply {
        let started = Instant::now();
        loop {
            let reply = self.get(target);
            if holds(&reply) {
                return reply;
            }
            assert!(started.elapsed() < PATIENCE, "{target} stayed at {reply:?}");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// It stays open between requests, as a browser's does.
pub struct Connection(BufReader<TcpStream>);

impl Connection {
    pub fn send(&mut self, method: &str, target: &str, host: &str) -> Reply {
        self.send_with(
            method,
            target,
            &format!("Host: {host}\r\nOrigin: https://other.example"),
            "",
        )
    }

    pub fn send_with(&mut self, method: &str, target: &str, headers: &str, body: &str) -> Reply {
        let length = body.len();
        let request = format!(
            "{method} {target} HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        self.0.get_mut().write_all(request.as_bytes()).unwrap();
        let lines = self.0.by_ref().lines().map(Result::unwrap);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let headers = head.join("\n").to_lowercase();
        let length = headers
            .lines()
            .find_map(|line| line.strip_prefix("content-length: "))
            .unwrap();
        let mut body = vec![
            0;
            if method == "HEAD" {
                0
            } else {
                length.parse().unwrap()
            }
        ];
        self.0.read_exact(&mut body).unwrap();
        Reply {
            status: head[0].split(' ').nth(1).unwrap().parse().unwrap(),
            body: String::from_utf8(body).unwrap(),
            headers,
        }
    }
}

impl Reply {
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.body).unwrap()
    }

    /// The body without the script that reloads it.
    pub fn as_built(&self) -> String {
        match self.body.split_once("<script data-build=") {
            Some((before, rest)) => before.to_owned() + rest.split_once("</script>").unwrap().1,
            None => self.body.clone(),
        }
    }
}
