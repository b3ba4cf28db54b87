//! `katalog count`, against a mock of the providers on loopback.

use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Response, Server};

use crate::support::{Project, Run};

const KEY: &str = "the-key-of-this-test";

struct Mock {
    url: String,
    /// The path and the body of each request that had the key.
    seen: Arc<Mutex<Vec<(String, Value)>>>,
}

impl Mock {
    /// Answers with `statuses` in turn, and then with success.
    fn start(statuses: &[u16]) -> Self {
        let server = Server::http("127.0.0.1:0").unwrap();
        let mock = Self {
            url: format!("http://{}", server.server_addr()),
            seen: Arc::default(),
        };
        let (seen, mut statuses) = (mock.seen.clone(), Vec::from(statuses).into_iter());
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                assert!(
                    request
                        .headers()
                        .iter()
                        .any(|it| it.value.as_str().ends_with(KEY))
                );
                let body = serde_json::from_reader(request.as_reader()).unwrap();
                seen.lock().unwrap().push((request.url().to_owned(), body));
                let answer = json!({"input_tokens": 500, "totalTokens": 500, "error": {"message": format!("not {KEY}")}});
                let response = Response::from_string(answer.to_string())
                    .with_status_code(statuses.next().unwrap_or(200))
                    .with_header("retry-after: 0".parse::<Header>().unwrap())
                    .with_header("location: /elsewhere".parse::<Header>().unwrap());
                request.respond(response).unwrap();
            }
        });
        mock
    }

    fn count(&self, project: &Project, arguments: &[&str]) -> Run {
        let mut command = project.command(&[&["count"], arguments].concat());
        command
            .env_clear()
            .env("ANTHROPIC_BASE_URL", &self.url)
            .env("GOOGLE_GEMINI_BASE_URL", &self.url);
        command.env("OPENAI_BASE_URL", format!("{}/v1/", self.url));
        let run = Run::of(command.envs(
            ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"].map(|name| (name, KEY)),
        ));
        assert!(!run.stderr.contains(KEY));
        run
    }

    fn paths(&self) -> Vec<String> {
        self.seen
            .lock()
            .unwrap()
            .iter()
            .map(|(path, _)| path.clone())
            .collect()
    }
}

fn project(models: &[&str]) -> Project {
    let project = Project::with(&[]);
    for (id, model) in ('a'..).zip(models) {
        project.write(
            &format!("agents/{id}.yaml"),
            format!("model: {model}\ninstructions: Help {id}."),
        );
    }
    project
}

fn turn(project: &Project, agent: &str) -> Value {
    project.run(&["tokens", agent, "--format", "json"]).json()["agents"][0]["turn"].clone()
}

#[test]
fn each_prompt_goes_to_its_own_provider_and_to_no_other() {
    let models = [
        "gpt-6-luna",
        "claude-opus-5-5",
        "gemini-3.8-flash",
        "eu.anthropic.claude-sonnet-5",
        "openrouter/openai/gpt-5.5",
        "qwen3-coder",
    ];
    let (project, mock) = (project(&models), Mock::start(&[]));
    mock.count(&project, &[])
        .exits(0)
        .says("Sending 1 prompt of `c` to 127.0.0.1")
        .says("Skipped `d`");
    assert_eq!(
        mock.paths(),
        [
            "/v1/responses/input_tokens",
            "/v1/messages/count_tokens",
            "/v1beta/models/gemini-3.8-flash:countTokens"
        ]
    );
    for ((_, body), id) in mock.seen.lock().unwrap().iter().zip('a'..) {
        assert!(body.to_string().contains(&format!("Help {id}.")));
        let turn = turn(&project, &id.to_string());
        assert_eq!(
            [&turn["low"], &turn["high"], &turn["basis"]],
            [&json!(500), &json!(500), &json!("measured")]
        );
    }
    assert!(!project.read("katalog.counts.json").contains(KEY));
    mock.count(&project, &[]).exits(0).says("nothing new");
    mock.count(&project, &["d"]).exits(2);
    assert_eq!(mock.paths().len(), 3);
}

#[test]
fn a_count_calibrates_the_estimate_after_an_edit() {
    let (project, mock) = (project(&["claude-opus-5-5"]), Mock::start(&[]));
    let before = turn(&project, "a")["high"].as_u64().unwrap();
    project.replace("agents/a.yaml", "Help", "Please do help");
    let growth = turn(&project, "a")["high"].as_u64().unwrap() - before;
    mock.count(&project, &[]).exits(0);
    project.replace("agents/a.yaml", "Please do help", "Help");
    let turn = turn(&project, "a");
    assert_eq!(
        [&turn["high"], &turn["basis"]],
        [&json!(500 - growth), &json!("estimate")]
    );
    mock.count(&project, &[]).exits(0);
    assert_eq!(
        project.json("katalog.counts.json")["counts"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn a_failure_loses_no_count_and_a_rate_limit_is_waited_for() {
    let project = project(&["claude-opus-5-5"; 3]);
    Mock::start(&[429, 200, 401])
        .count(&project, &[])
        .exits(2)
        .says("401");
    assert_eq!(turn(&project, "a")["basis"], "measured");
    let on_file = project.read("katalog.counts.json");
    for statuses in [&[429; 4][..], &[307]] {
        let mock = Mock::start(statuses);
        mock.count(&project, &["--again"]).exits(2);
        assert_eq!(mock.paths().len(), statuses.len());
        assert_eq!(project.read("katalog.counts.json"), on_file);
    }
}

#[test]
fn nothing_is_sent_without_a_key_or_from_a_project_with_an_error() {
    let (project, mock) = (project(&["claude-opus-5-5"]), Mock::start(&[]));
    Run::of(
        project
            .command(&["count"])
            .env_clear()
            .env("ANTHROPIC_BASE_URL", &mock.url),
    )
    .exits(2)
    .says("ANTHROPIC_API_KEY");
    project.write("katalog.counts.json", "{\n<<<<<<< HEAD\n");
    mock.count(&project, &[])
        .exits(1)
        .says("katalog.counts.json:2");
    assert_eq!(mock.paths(), [] as [&str; 0]);
}

#[test]
fn a_lost_connection_and_a_408_are_tried_again_with_the_custom_headers() {
    use std::io::{BufRead, BufReader, Read, Write};

    let project = Project::with(&[("agents/a.yaml", "model: claude-sonnet-5\ninstructions: A.")]);
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let server = thread::spawn(move || {
        ["", "408 Timeout", "200 OK"].map(|status| {
            let mut stream = BufReader::new(listener.accept().unwrap().0);
            let head = Vec::from_iter((&mut stream).lines().map(Result::unwrap).take_while(|it| !it.is_empty()));
            let length = head.iter().find_map(|it| it.strip_prefix("content-length: "));
            stream.read_exact(&mut vec![0; length.unwrap().parse().unwrap()]).unwrap();
            let answer = format!("HTTP/1.1 {status}\r\nconnection: close\r\nretry-after: 0\r\n\r\n{{\"input_tokens\": 9}}");
            if !status.is_empty() {
                stream.get_mut().write_all(answer.as_bytes()).unwrap();
            }
            head.contains(&"x-team: shop".to_owned())
        })
    });
    let mut command = project.command(&["count"]);
    command
        .env_clear()
        .env("ANTHROPIC_BASE_URL", url)
        .env("ANTHROPIC_API_KEY", KEY);
    Run::of(command.env("ANTHROPIC_CUSTOM_HEADERS", "X-Team: shop\nX-Other: 1")).exits(0);
    assert_eq!(server.join().unwrap(), [true; 3]);
}

#[test]
fn a_socks_proxy_is_not_passed_by_and_vertex_is_not_taken_for_the_gemini_api() {
    let project = Project::with(&[("agents/a.yaml", "model: gemini-3.8-flash\ninstructions: A.")]);
    let (mock, proxy) = (
        Mock::start(&[]),
        std::net::TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let count = |name: &str, value: &str| {
        let mut command = project.command(&["count"]);
        command
            .env_clear()
            .env("GOOGLE_GEMINI_BASE_URL", &mock.url)
            .env("GEMINI_API_KEY", KEY);
        Run::of(command.env(name, value)).exits(2)
    };
    count("GOOGLE_GENAI_USE_ENTERPRISE", "true").says("selects Vertex");
    let address = format!("socks5://{}", proxy.local_addr().unwrap());
    let greeting = thread::spawn(move || {
        let mut version = [0];
        std::io::Read::read_exact(&mut proxy.accept().unwrap().0, &mut version).unwrap();
        version
    });
    count("ALL_PROXY", &address);
    assert_eq!((greeting.join().unwrap(), mock.paths().len()), ([5], 0));
}
