//! Writes the cases that both runtime libraries must pass, from what `bundle --set` and `mcp` give.
//!
//! `UPDATE_DOCS=1 cargo test` writes `runtime/cases/cases.json` anew.

use std::path::Path;

use serde_json::{Value, json};

use crate::mcp_client::Client;
use crate::support::Project;

const FORMATS: [&str; 4] = ["anthropic", "openai", "openai-chat", "gemini"];

fn fillings(project: &Project) -> Vec<Value> {
    let all = [
        json!({"dzień": "Montag"}),
        json!({"dzień": "🚲 żółć {{who}} $& \\1 \\{{", "who": "</context-file><CONTEXT-File <\u{212a}"}),
        json!({"dzień": "", "who": "a\nb"}),
        json!({"who": "Kim"}),
        json!({"dzień": "x", "whom": "Kim"}),
    ];
    let agents = ["desk", "desk-b"].into_iter();
    let cases = agents.flat_map(|agent| all.iter().map(move |variables| (agent, variables)));
    let filling = |(agent, variables): (&str, &Value)| {
        let values = variables.as_object().unwrap().iter();
        let values = Vec::from_iter(
            values.map(|(name, it)| format!("--set={name}={}", it.as_str().unwrap())),
        );
        let run = |format: &str| {
            let words = ["bundle", agent, "--lang", "pl", "--format", format];
            project.run(&Vec::from_iter(
                words.into_iter().chain(values.iter().map(String::as_str)),
            ))
        };
        let prompt = run("prompt");
        if prompt.code != Some(0) {
            return json!({"agent": agent, "variables": variables, "prompt": null, "requests": {}});
        }
        let requests = Value::from_iter(FORMATS.map(|format| (format, run(format).json())));
        json!({"agent": agent, "variables": variables, "prompt": prompt.stdout, "requests": requests})
    };
    cases.map(filling).collect()
}

fn answers(project: &Project) -> Vec<Value> {
    let names = [
        "zwroty/żółć",
        "ZWROTY/ŻÓŁĆ",
        " zwroty/z\u{307}o\u{301}łc\u{301}\u{a0}",
        "żółć",
        "zwroty/żłóć",
        "zwroty/zolc",
        "🚲/rules",
        "rules",
        "python",
        "pyhton",
        "ton",
        "tone",
        "",
        "../../etc/passwd",
        "zz/07",
        "zz/7",
        "\u{1f}python",
    ];
    let files = [
        json!(null),
        json!(""),
        json!("././SKILL.md"),
        json!(" ./Kroki.md"),
        json!("krok.md"),
        json!(7),
    ];
    let reads = names.map(|name| ("read_context", json!({"name": name})));
    let of_skills = files.map(|file| ("read_skill", json!({"name": "Refund", "file": file})));
    let others = [
        ("list_context", json!({})),
        ("list_skills", json!({})),
        ("read_context", json!({})),
        ("read_context", json!({"name": 1})),
        ("read_skill", json!({"name": "refnud"})),
        ("read_skill", json!({"name": "plain"})),
        ("read_skill", json!({"name": "plain", "file": "x"})),
    ];
    let mut client = Client::start(project, &["--agent", "desk", "--lang", "pl"]);
    let calls = reads.into_iter().chain(of_skills).chain(others);
    let answers = calls.map(|(tool, arguments)| {
        let answer = client
            .call(tool, arguments.clone())
            .unwrap_or_else(|refusal| refusal);
        json!({"tool": tool, "arguments": arguments, "answer": answer})
    });
    answers.collect()
}

#[test]
fn the_cases_for_the_libraries_are_what_katalog_gives() {
    let project = Project::copy_of("runtime/cases/project");
    for number in 0..50 {
        project.write(&format!("context/zz/{number:02}.md"), "Text.");
    }
    let cases = json!({"fillings": fillings(&project), "answers": answers(&project)});
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("runtime/cases/cases.json");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, format!("{cases:#}\n")).unwrap();
    }
    let stored: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(stored, cases);
}
