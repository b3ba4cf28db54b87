//! `katalog usage`, and what shows its figures. `tests/interop` has traces of real instrumentors.

use proptest::prelude::*;
use serde_json::{Value, json};

use crate::support::{Project, Run, rows, seeded};

/// The start of 2027-01-01, in nanoseconds.
const NEW_YEAR: u64 = 1_798_761_600_000_000_000;
const DAY: u64 = 86_400_000_000_000;

/// `ids` are those of the trace, the span and its parent.
fn span(ids: [u64; 3], attributes: Value) -> Value {
    let attributes = attributes
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| match value {
            Value::Number(number) => json!({"key": key, "value": {"intValue": number.to_string()}}),
            text => json!({"key": key, "value": {"stringValue": text}}),
        });
    let start = NEW_YEAR + ids[0] % 10 * DAY + ids[0] * 1_000_000_000 + ids[1] * 1000;
    json!({
        "traceId": format!("{:032x}", ids[0]), "spanId": format!("{:016x}", ids[1]), "parentSpanId": format!("{:016x}", ids[2]),
        "startTimeUnixNano": start.to_string(), "endTimeUnixNano": start + 5000, "attributes": Vec::from_iter(attributes),
    })
}

fn line(scope: &str, spans: &[Value]) -> String {
    json!({"resourceSpans": [{"scopeSpans": [{"scope": {"name": scope}, "spans": spans}]}]})
        .to_string()
        + "\n"
}

fn chat(more: Value) -> Value {
    let mut all = json!({
        "gen_ai.operation.name": "chat", "gen_ai.request.model": "gpt-5.5", "gen_ai.usage.input_tokens": 3000,
        "gen_ai.usage.cache_read.input_tokens": 400, "gen_ai.usage.output_tokens": 50, "gen_ai.input.messages": "SECRET",
    });
    all.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    all
}

/// Two calls of the agent `front-desk` around its reads, children first, as the libraries mark them.
fn conversation(trace: u64, reads: &[&str]) -> String {
    let mut spans = vec![
        span([trace, 2, 1], chat(json!({}))),
        span([trace, 3, 1], chat(json!({}))),
    ];
    spans.extend(
        (4..)
            .zip(reads)
            .map(|(id, name)| span([trace, id, 1], json!({"katalog.context.name": name}))),
    );
    let marks = json!({
        "gen_ai.prompt.name": "front-desk", "gen_ai.prompt.version": "ab".repeat(32), "katalog.language": "en",
        "gen_ai.conversation.id": format!("SECRET{trace}"),
    });
    line("a", &spans) + &line("a", &[span([trace, 1, 0], marks)])
}

fn airline() -> Project {
    let about = |what: &str| {
        format!(
            "---\ndescription: All that there is to know about {what} on a flight.\n---\nOn {what}."
        )
    };
    let desk = format!(
        "model: gpt-5.5\nowner: legal\ncontext: {{bags: link, pets: link, rules: inject}}\ninstructions: {}",
        "Help. ".repeat(900)
    );
    Project::with(&[
        (
            "katalog.yaml",
            "environments: {production: {releases: true}}\nmodels: {gpt-5.5: {price: {input: 10, cached: 1, output: 100}}}",
        ),
        (".gitignore", "dist\n*.jsonl"),
        ("context/bags.md", &about("bags")),
        ("context/pets.md", &about("pets")),
        ("context/rules.md", "Be kind."),
        ("agents/front-desk.yaml", &desk),
    ])
}

fn usage(project: &Project, traces: &str, more: &str) -> Run {
    project.write("t.jsonl", traces);
    project.katalog(format!("usage t.jsonl --format json {more}").trim())
}

#[test]
fn each_dialect_gives_one_call_and_one_read() {
    let read = r#"{"name": "bags"}"#;
    let reply = json!([{"parts": [{"type": "tool_call", "name": "read_context", "arguments": {"name": "bags"}}]}]).to_string();
    let inference = json!({
        "openinference.span.kind": "LLM", "llm.model_name": "gpt-5.5-2026-04-23", "llm.token_count.prompt": 3000,
        "llm.token_count.prompt_details.cache_read": 400, "llm.token_count.completion": 50,
    });
    let vercel = |operation| {
        json!({
            "ai.response.toolCalls": json!([{"toolName": "read_context", "input": read}]).to_string(),
            "ai.operationId": operation, "ai.model.id": "gpt-5.5", "ai.usage.inputTokens": 3000, "ai.usage.outputTokens": 50,
            "ai.usage.inputTokenDetails.cacheReadTokens": 400, "ai.telemetry.functionId": "front-desk",
        })
    };
    let tool = span(
        [1, 9, 1],
        json!({"gen_ai.tool.name": "read_context", "gen_ai.tool.call.arguments": read}),
    );
    let root = span([1, 1, 0], json!({"gen_ai.agent.name": "front_desk"}));
    let of_id = || chat(json!({"gen_ai.response.id": "r"}));
    for traces in [
        // The read shows in the reply and in the tool's span, and the SDK traces itself.
        line(
            "a",
            &[
                span([1, 3, 2], chat(json!({}))),
                span([1, 2, 1], chat(json!({"gen_ai.output.messages": reply}))),
                tool.clone(),
                root.clone(),
            ],
        ),
        // A second instrumentor makes a trace of its own.
        line("b", &[span([2, 1, 0], of_id())])
            + &line("a", &[span([1, 2, 1], of_id()), tool.clone(), root.clone()]),
        line("b", &[span([1, 3, 0], inference.clone())])
            + &line("a", &[span([1, 2, 1], chat(json!({}))), tool, root]),
        line(
            "a",
            &[
                span([1, 2, 1], inference),
                span(
                    [1, 3, 1],
                    json!({"tool.name": "read_context", "input.value": read}),
                ),
                span([1, 1, 0], json!({"agent.name": "Front desk"})),
            ],
        ),
        line(
            "a",
            &[
                span([1, 2, 1], vercel("ai.generateText.doGenerate")),
                span(
                    [1, 3, 1],
                    json!({"ai.toolCall.name": "read_context", "ai.toolCall.args": read}),
                ),
                span([1, 1, 0], vercel("ai.generateText")),
            ],
        ),
    ] {
        let run = usage(&airline(), &traces, "").exits(0);
        let keys = [
            "calls",
            "input_tokens",
            "cached_tokens",
            "output_tokens",
            "usd",
            "skipped_calls",
        ];
        assert_eq!(
            rows(&json!([run.json()]), &keys),
            ["1 3000 400 50 0.0314 0"],
            "{traces}"
        );
        assert_eq!(run.json()["reads"], json!({"bags": 1}));
    }
}

#[test]
fn what_is_not_recorded_is_not_taken_for_nothing() {
    let (project, bare) = (
        airline(),
        line(
            "a",
            &[span(
                [1, 1, 0],
                json!({"gen_ai.operation.name": "chat", "gen_ai.output.messages": r#"[{"parts": [{"type": "text"}]}]"#}),
            )],
        ),
    );
    usage(&project, &bare, "").exits(2).says("`--agent`");
    assert!(!project.has("katalog.usage.json"));
    let found = usage(&project, &bare, "--agent front-desk").exits(0).json();
    assert_eq!(
        [&found["unmetered"], &found["usd"], &found["reads"]],
        [&json!(1), &Value::Null, &Value::Null]
    );
    project.build();
    let page = project.read("dist/site/en/context/pets.html");
    assert!(page.contains("not recorded") && !page.contains("never read"));
}

#[test]
fn a_damaged_line_is_reported_without_its_text_and_only_sums_are_stored() {
    let whole = conversation(1, &["bags", "fees", "mail SECRET@example.org"]);
    let traces = format!(
        "\u{feff}{}{{\"resourceSpans\": \"SECRET\"}}\n\n[]\n{}",
        whole.replace('\n', "\r\n"),
        &whole[..99]
    );
    let project = airline();
    let run = usage(&project, &traces, "")
        .exits(0)
        .says("t.jsonl:3 is skipped")
        .says("t.jsonl:6 is skipped, as it is cut off");
    assert_eq!(
        [&run.json()["calls"], &run.json()["missing"]],
        [&json!(2), &json!({"fees": 1})]
    );
    assert!(!(run.stderr + &project.read("katalog.usage.json")).contains("SECRET"));
    project.write("katalog.usage.json", "{\n<<<<<<<");
    assert_eq!(project.problems(), ["invalid-value katalog.usage.json"]);
    usage(&project, &whole, "").exits(1);
}

fn figures(project: &Project) -> Value {
    project
        .katalog("tokens front-desk --format json")
        .exits(0)
        .json()["usage"][0]
        .clone()
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn overlapping_exports_sum_up_as_one(parts in prop::collection::vec((1..20u64, 1..9u64), 2..5)) {
        let export = |&(first, count): &(u64, u64)| String::from_iter((first..first + count).map(|it| conversation(it, &["bags"][..it as usize % 2])));
        let (apart, together) = (airline(), airline());
        parts.iter().for_each(|it| drop(usage(&apart, &export(it), "").exits(0)));
        usage(&together, &String::from_iter(parts.iter().map(export)), "").exits(0);
        prop_assert_eq!(figures(&apart), figures(&together));
        let stored = apart.read("katalog.usage.json");
        prop_assert_eq!(&usage(&apart, &export(&parts[0]), "").json()["new_calls"], 0);
        prop_assert_eq!(apart.read("katalog.usage.json"), stored);
    }
}

#[test]
fn a_day_that_has_lost_its_marks_is_still_not_counted_twice() {
    let project = airline();
    usage(&project, &conversation(1, &[]), "").exits(0);
    let mut ledger = project.json("katalog.usage.json");
    let mut newer = ledger["days"][0].clone();
    newer["day"] = "2027-01-20".into();
    newer["counted"]["marks"] =
        String::from_iter((0..100_000).map(|it| format!("{it:010x}"))).into();
    ledger["days"].as_array_mut().unwrap().push(newer);
    project.write("katalog.usage.json", ledger.to_string());
    for (trace, new) in [(1, 0), (1, 0), (11, 2)] {
        assert_eq!(
            usage(&project, &conversation(trace, &[]), "").json()["new_calls"],
            new
        );
        assert!(project.json("katalog.usage.json")["days"][0]["counted"]["marks"].is_null());
    }
}

fn busy(conversations: u64) -> Project {
    let project = airline();
    project.commit();
    project.katalog("promote --all --to production").exits(0);
    project.commit();
    let traces = (1..=conversations)
        .map(|it| conversation(it, &["bags", "fees"][..1 + usize::from(it % 10 == 0)]));
    usage(&project, &String::from_iter(traces), "--env production").exits(0);
    project
}

#[test]
fn advice_has_its_price_and_needs_enough_data() {
    let notes = |project: &Project| {
        let all = project.findings().into_iter();
        Vec::from_iter(all.filter(|it| it["message"].as_str().unwrap().contains("2027-01-01 to")))
    };
    assert_eq!(notes(&busy(4)), [(); 0].map(|()| Value::Null));
    let project = busy(5000);
    let found = json!(notes(&project));
    let mut codes = rows(&found, &["code"]);
    codes.sort();
    assert_eq!(
        codes,
        [
            "cache-missed",
            "never-read-file",
            "often-read-file",
            "unshipped-digest",
            "wanted-file"
        ]
    );
    project
        .katalog("check --strict")
        .exits(0)
        .says("injecting it would save about $")
        .says("katalog bind bags front-desk --mode inject");
    let before = project.sources();
    project.katalog("check --fix").exits(0);
    assert_eq!(project.sources(), before);

    // A file that was bound after the traces end has had no chance.
    project.write(
        "context/food.md",
        "---\ndescription: What there is to eat on a flight.\n---\nRolls.",
    );
    project.katalog("bind food front-desk --mode link").exits(0);
    project
        .katalog("bind bags front-desk --mode inject")
        .exits(0);
    assert_eq!(notes(&project).len(), 4);
}

#[test]
fn the_pages_tokens_and_the_report_show_the_same_traffic_also_after_a_move() {
    let project = busy(20);
    project
        .katalog("mv context/bags.md context/luggage.md")
        .exits(0);
    project
        .katalog("mv agents/front-desk.yaml agents/desk.yaml")
        .exits(0);
    usage(&project, &conversation(21, &["bags"]), "--env production").exits(0);
    let shown = project.katalog("tokens desk").exits(0).stdout;
    for words in [
        "production, 2027-01-01 to 2027-01-10",
        "42 in 21 conversations",
        "$1.32",
        "luggage: 21 times in 21",
        "pets: 0 times",
    ] {
        assert!(shown.contains(words), "{words}: {shown}");
    }
    project.build();
    let page = |path: &str| project.read(&format!("dist/site/en/{path}.html"));
    assert!(page("agents/desk").contains("$1.32") && page("agents/desk").contains("abababababab"));
    assert!(
        page("context/pets").contains("never read")
            && !page("context/luggage").contains("never read")
    );
    assert!(page("index").contains("name=\"unread\""));

    project.git(&["add", "agents", "context", "releases"]);
    project.git(&["commit", "-m", "Move"]);
    project.write("context/rules.md", "Be kind. ".repeat(100));
    assert!(project.diff(&[])["usd_per_month"]["uncached"].as_f64() > Some(0.1));
}

#[test]
fn the_usage_of_what_is_restricted_is_on_no_page() {
    let site = |project: &Project| {
        project.build();
        String::from_iter(
            project
                .tree("dist/site")
                .values()
                .map(|it| String::from_utf8_lossy(it).into_owned()),
        )
    };
    let project = busy(200);
    assert!(site(&project).contains("pets") && !site(&project).contains("fees"));
    project.replace(
        "context/pets.md",
        "---\ndesc",
        "---\nowner: legal\nvisibility: private\ndesc",
    );
    assert!(!site(&project).contains("pets"));
    project.replace(
        "agents/front-desk.yaml",
        "owner",
        "visibility: private\nowner",
    );
    let text = site(&project);
    assert!(
        ["front-desk", "ababab", "2027-01-1", "fees"]
            .iter()
            .all(|it| !text.contains(it))
    );
}

#[test]
fn a_wrong_clock_a_deleted_file_and_an_example_do_not_bend_the_figures() {
    let project = airline();
    usage(&project, &conversation(1, &[]), "").exits(0);
    project.katalog("rm context/pets.md").exits(0);
    let traces = conversation(2, &["pets"]) + &conversation(3_000_000_000, &[]);
    let found = usage(&project, &traces, "")
        .says("far in the future: 2 calls")
        .json();
    assert_eq!(
        [&found["reads"], &found["missing"]],
        [&json!({"pets": 1}), &json!({})]
    );
    project.replace(
        "katalog.usage.json",
        "\"schema\": 1",
        "\"schema\": 1, \"made_up\": true",
    );
    assert!(project.katalog("tokens").stdout.contains("made up"));
    usage(&project, &conversation(3, &[]), "").exits(0);
    assert_eq!(
        rows(&json!([figures(&project)]), &["calls", "made_up"]),
        ["2 false"]
    );
}

#[test]
fn traces_that_are_read_again_for_another_environment_count_once() {
    let (project, traces) = (airline(), conversation(1, &["bags"]));
    usage(&project, &traces, "--env production").exits(0);
    let once = project.read("katalog.usage.json");
    usage(&project, &traces, "").exits(0);
    assert_eq!(project.read("katalog.usage.json"), once);
}

#[test]
fn a_credential_that_a_model_took_for_a_files_name_is_not_stored() {
    let token = ["ghp", "_Zq83LmT0vXw4RbN7yKc2HdJ9sPfA6gEuV1oi"].concat();
    let project = airline();
    usage(&project, &conversation(1, &[&token, "wifi"]), "").exits(0);
    let stored = project.read("katalog.usage.json");
    assert!(
        stored.contains("wifi") && !stored.contains(&token),
        "{stored}"
    );
}
