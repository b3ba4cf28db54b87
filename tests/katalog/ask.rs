//! `katalog ask` and saved questions, against a scripted model.

use serde_json::json;

use crate::model::Step::{Break, Call, Echo, Hang, Refuse, Say, Status};
use crate::model::{Model, Step};
use crate::support::{Project, Run, rows};

/// A model for each API, with the format of its body and the key of its conversation.
const MODELS: [(&str, &str, &str); 4] = [
    ("claude-sonnet-5", "anthropic", "messages"),
    ("gpt-5.5", "openai", "input"),
    ("house-70b", "openai-chat", "messages"),
    ("gemini-3.8-flash", "gemini", "contents"),
];

fn airline(model: &str, more: &str) -> Project {
    let desk = format!(
        "model: {model}\ninstructions: Help.\nsuffix: It is {{{{day}}}}.\nvariables: {{day: {{example: Monday}}}}\n\
         context: {{bags: link, rules: inject}}\ntools: t.yaml\nhandoffs: [fares]\n{more}"
    );
    let project = Project::with(&[
        (
            "katalog.yaml",
            "languages: [en, de]\nenvironments: {production: {releases: true}}",
        ),
        (
            "context/bags.md",
            "---\ndescription: How heavy a bag may be.\n---\nUp to 23 kg.",
        ),
        ("context/rules.md", "Be kind."),
        ("t.yaml", "name: find\ndescription: Finds a booking."),
        ("agents/desk.yaml", &desk),
        (
            "agents/fares.yaml",
            "model: claude-haiku-4-5\ninstructions: Sell.",
        ),
    ]);
    project.commit();
    project
}

fn read() -> Step {
    Call("read_context", json!({"name": "Bags"}))
}

#[test]
fn each_api_gets_the_shipped_body_and_the_answers_of_the_tools() {
    for (name, format, key) in MODELS {
        let project = airline(name, "");
        let model = Model::following(&[
            read(),
            Call("find", json!({"id": "ż1"})),
            Say("Bis 23 kg, Zoë."),
        ]);
        let run = model
            .run(&project, "ask desk Heavy? --tool find=BOOKED --format json")
            .exits(0);
        let answer = &run.json()["answers"][0];
        run.says(&format!("Asking `desk` at {}", &model.url[7..]))
            .says("Called find {\"id\":\"ż1\"}");
        assert_eq!(
            [&answer["text"], &answer["reads"], &answer["calls"]],
            [
                &json!("Bis 23 kg, Zoë."),
                &json!(["bags"]),
                &json!(["find"])
            ]
        );
        assert_eq!(
            rows(
                &json!([answer["usage"]]),
                &["input_tokens", "cached_tokens", "output_tokens"]
            ),
            ["3000 1200 150"]
        );
        assert_eq!(answer["usd"].is_null(), name == "house-70b");

        let requests = model.requests();
        let shipped = project
            .katalog(&format!("bundle desk --format {format} --set day=Monday"))
            .json();
        let mut sent = requests[0].1.clone();
        assert!(
            sent[key]
                .as_array_mut()
                .unwrap()
                .pop()
                .unwrap()
                .to_string()
                .contains("Heavy?")
        );
        sent.as_object_mut()
            .unwrap()
            .retain(|key, value| !key.starts_with("stream") && *value != json!([]));
        assert_eq!(sent, shipped, "{name}");
        let last = requests[2].1.to_string();
        assert!(
            last.contains("Up to 23 kg.") && last.contains("BOOKED"),
            "{last}"
        );
        assert_eq!(last.contains("SIGNED"), format != "openai-chat");
    }
}

#[test]
fn a_price_counts_the_cache_and_the_output() {
    let project = airline("own", "");
    project.write(
        "katalog.yaml",
        "models: {own: {price: {input: 10, cached: 1, output: 100}}}",
    );
    let run = Model::following(&[Say("Yes.\u{1b}[2J")]).run(&project, "ask desk May?");
    assert_eq!(run.stdout, "Yes.[2J\n");
    run.exits(0)
        .says("1,000 tokens in, 400 of them cached, and 50 out, for $0.0114");
}

#[test]
fn each_api_is_tried_again_or_given_up() {
    for (name, ..) in MODELS {
        let project = airline(name, "");
        let ask = |script: &[Step]| {
            let model = Model::following(script);
            (
                model.run(&project, "ask desk Heavy?"),
                model.requests().len(),
            )
        };
        let (run, requests) = ask(&[Status(429), Break, Say("Yes.")]);
        assert_eq!((&*run.stdout, requests), ("Well, no\nYes.\n", 3));
        run.exits(0).says("the text above does not count");
        for (step, code, words, expected) in [
            (Status(429), 2, "429 Too Many Requests: not ***", 4),
            (Status(400), 2, "400 Bad Request", 1),
            (Refuse, 1, "the model refused", 1),
            (read(), 2, "still called tools after 12 rounds", 12),
            (Call("find", json!({})), 2, "--tool find=ANSWER", 1),
        ] {
            let (run, requests) = ask(&[step]);
            run.exits(code).says(words);
            assert_eq!(requests, expected, "{name}: {words}");
        }
    }
}

#[test]
fn a_hand_off_takes_the_conversation_to_another_provider_without_the_thinking() {
    let model = Model::following(&[Call("transfer_to_fares", json!({})), Say("Ten euros.")]);
    let run = model
        .run(&airline("gpt-5.5", ""), "ask desk Price? --format json")
        .exits(0);
    assert_eq!(run.json()["answers"][0]["handoffs"], json!(["fares"]));
    let (path, body) = model.requests().pop().unwrap();
    assert_eq!(
        (&*path, &body["system"][0]["text"]),
        ("/v1/messages", &json!("Sell.\n"))
    );
    assert_eq!(
        rows(&body["messages"], &["role"]),
        ["user", "assistant", "user"]
    );
    assert!(!body.to_string().contains("SIGNED"));
}

#[test]
fn a_test_within_a_market_hands_off_within_that_market() {
    let project = airline("gpt-5.5", "");
    project.write("agents/desk-uk.yaml", "extends: desk\nvariant: uk");
    project.write("agents/desk-uk-b.yaml", "extends: desk-uk\nvariant: uk-b");
    project.write(
        "agents/fares-uk.yaml",
        "extends: fares\nvariant: uk\ninstructions: In pounds.",
    );
    let model = Model::following(&[Call("transfer_to_fares", json!({})), Say("Ten.")]);
    model.run(&project, "ask desk-uk-b Price?").exits(0);
    let (_, body) = model.requests().pop().unwrap();
    assert_eq!(body["system"][0]["text"], "In pounds.\n");
}

#[test]
fn nothing_is_sent_to_a_host_that_the_manifest_has_not_chosen() {
    let model = Model::following(&[Say("No.")]);
    for (name, unset) in [
        ("house-70b", "OPENAI_BASE_URL"),
        ("azure/gpt-5.5", "OPENAI_BASE_URL"),
        (
            "eu.anthropic.claude-haiku-4-5-20251001-v1:0",
            "ANTHROPIC_BASE_URL",
        ),
        // The agent that may take over needs this one.
        ("gpt-5.5", "ANTHROPIC_API_KEY"),
    ] {
        let project = airline(name, "");
        let mut command = model.command(&project, &["ask", "desk", "Heavy?"]);
        // Should the guard fail, the request ends at the mock.
        command
            .env_remove(unset)
            .env_remove("NO_PROXY")
            .env_remove("no_proxy")
            .env("ALL_PROXY", &model.url);
        Run::of(&mut command).exits(2).says(unset);
    }
    let project = airline("gpt-5.5", "");
    model
        .run(&project, "ask desk Heavy? --set dai=1")
        .exits(2)
        .says("did you mean `day`");
    project.write(
        "context/rules.md",
        "Use postgres://admin:Xk29vLq8wz@db.velodra.de/x",
    );
    model.run(&project, "ask desk Heavy?").exits(1);
    assert_eq!(model.requests().len(), 0);
}

#[test]
fn production_and_a_proposal_are_asked_beside_the_sources() {
    let (project, model) = (airline("gpt-5.5", ""), Model::following(&[Echo]));
    project.katalog("promote --all --to production").exits(0);
    project.write("context/rules.md", "Be brief.");
    project.propose("rules", "Be bold.", &[]).exits(0);
    let sides = |more: &str| {
        let answers = model
            .run(&project, &format!("ask desk Hi --format json {more}"))
            .exits(0)
            .json();
        let word = |text: &str| {
            ["kind", "brief", "bold"]
                .into_iter()
                .find(|it| text.contains(&format!("Be {it}")))
                .unwrap()
        };
        let all = answers["answers"].as_array().unwrap().iter();
        Vec::from_iter(all.map(|it| {
            format!(
                "{} {}",
                &it["side"].as_str().unwrap()[..4],
                word(it["text"].as_str().unwrap())
            )
        }))
    };
    assert_eq!(sides("--against production"), ["prod kind", "sour brief"]);
    assert_eq!(sides("--env production"), ["prod kind"]);
    assert_eq!(
        sides("--proposal rules --against HEAD"),
        ["HEAD kind", "prop bold"]
    );
}

#[test]
fn a_conversation_is_saved_and_then_runs_as_an_eval() {
    let project = airline("gpt-5.5", "languages: [en, de] # both\n");
    let script = [
        read(),
        Say("23 kg."),
        Call("find", json!({})),
        Say("Gebucht."),
    ];
    let model = Model::following(&script);
    project.write(
        "typed.txt",
        "Wie schwer: \"groß\"?\n\nUnd meins?\n{status: ok}\n",
    );
    let mut command = model.command(&project, &["ask", "desk", "--lang", "de", "--save", "bag"]);
    Run::of(command.stdin(std::fs::File::open(project.path("typed.txt")).unwrap())).exits(0);
    assert!(
        project
            .read("agents/desk.yaml")
            .contains("# both\nevals:\n  - name: bag\n")
    );
    let again = Model::following(&script);
    let runs = again.run(&project, "eval --format json").exits(0).json();
    assert_eq!(rows(&runs["runs"], &["language", "outcome"]), ["de passed"]);
    assert_eq!(again.requests(), model.requests());

    let idle = Model::following(&[Say("Nein.")]);
    idle.run(&project, "eval")
        .exits(1)
        .says("`bags` was not read; `find` was not called");
    idle.run(&project, "ask desk Hi --save bag")
        .exits(2)
        .says("has an eval `bag` already");
    idle.run(&project, "ask desk Hi --save hi").exits(0);
    project
        .katalog("mv context/bags.md context/luggage.md")
        .exits(0);
    assert!(
        project
            .read("agents/desk.yaml")
            .contains("reads: [luggage]")
    );
    project.replace("agents/desk.yaml", "[luggage]", "[lugage]");
    assert!(
        project
            .problems()
            .concat()
            .contains("unknown-file agents/desk.yaml")
    );
}

const BAG: &str = "evals:\n  - {name: bag, ask: Heavy?, timeout: 1, expect: {contains: 23 KG, lacks: [20 kg], hands_off: null}}\n";

#[test]
fn an_answer_is_held_to_all_that_is_expected() {
    let project = airline("gpt-5.5", BAG);
    let eval = |script: &[Step]| Model::following(script).run(&project, "eval");
    eval(&[Say("**23\u{a0}kg**")]).exits(0);
    eval(&[Say("20 kg")])
        .exits(1)
        .says("lacks “23 KG”; the answer has “20 kg”");
    eval(&[Call("transfer_to_fares", json!({})), Say("23 kg")])
        .exits(1)
        .says("handed off to `fares`");
    eval(&[Hang]).exits(1).says("ran out of time");
}

#[test]
fn without_a_key_a_question_never_counts_as_passed() {
    let project = airline("gpt-5.5", BAG);
    let run = project
        .katalog("eval --format json")
        .exits(0)
        .says("OPENAI_API_KEY is not set");
    assert!(!run.stderr.contains("Passed"));
    assert_eq!(
        (&run.json()["passed"], &run.json()["runs"][0]["outcome"]),
        (&json!(false), &json!("not-run"))
    );
    assert!(
        project
            .katalog("eval --format markdown")
            .stdout
            .contains("1 of 1 run not run")
    );
    project.katalog("promote --all --to production").exits(0);
    assert_eq!(
        project.json("releases/production/desk/release.json")["evals"]["skipped"],
        json!(["bag"])
    );

    project.propose("rules", "Be bold.", &[]).exits(0);
    let before = project.sources();
    project.katalog("proposal check rules").exits(0);
    assert_eq!(project.sources(), before);
    project.replace("katalog.yaml", "true", "true, require_evals: true");
    project.write("context/rules.md", "Be brief.");
    project.commit();
    project
        .katalog("promote desk --to production")
        .exits(2)
        .says("was not run");
    Model::following(&[Say("23 kg")])
        .run(&project, "promote desk --to production")
        .exits(0);
}

#[test]
fn the_comment_opens_with_the_answers_unless_they_could_be_restricted() {
    let project = airline("gpt-5.5", &format!("owner: legal\n{BAG}"));
    let comment = |script: &[Step]| {
        Model::following(script)
            .run(&project, "diff --evals --format markdown")
            .stdout
    };
    project.write("context/rules.md", "Be brief.");
    let text = comment(&[Say("23 kg ``` @all"), Say("20 kg")]);
    let order = [
        "### Answers",
        "Before:\n\n```text\n20 kg",
        "After:\n\n````text\n23 kg",
        "### Changed texts",
        "### Evals: 1 run passed",
    ];
    assert!(order.map(|it| text.find(it).expect(&text)).is_sorted());

    let private = "---\nowner: legal\nvisibility: private\ndescription: On fees.\n---\n";
    project.write("context/fees.md", format!("{private}Be kind."));
    let text = comment(&[Say("23 kg"), Say("MARKER")]);
    assert!(text.contains("23 kg") && !text.contains("MARKER"), "{text}");
    project.replace(
        "agents/fares.yaml",
        "Sell.",
        "Sell.\nowner: legal\ncontext: {fees: link}",
    );
    let text = comment(&[Say("MARKER")]);
    assert!(
        text.contains("Left out") && !text.contains("MARKER"),
        "{text}"
    );
}

#[test]
fn a_command_can_give_a_score() {
    let file = if cfg!(windows) {
        "%KATALOG_SCORE%"
    } else {
        "$KATALOG_SCORE"
    };
    let project = airline(
        "gpt-5.5",
        &format!("evals: [{{name: s, run: 'echo 0.75 > \"{file}\"'}}]"),
    );
    assert_eq!(
        project.katalog("eval --format json").exits(0).json()["runs"][0]["score"],
        0.75
    );
    assert!(
        project
            .katalog("eval --format markdown")
            .stdout
            .contains("score 0.75")
    );
    project.replace("agents/desk.yaml", "0.75", "good");
    project.katalog("eval").exits(1).says("not a number");
}

#[test]
#[ignore = "needs a model's server at KATALOG_REAL_MODEL"]
fn a_real_model_answers_through_three_apis() {
    let url = std::env::var("KATALOG_REAL_MODEL").unwrap();
    for model in ["local", "gpt-4o", "claude-haiku-4-5"] {
        let manifest = format!(
            "model: {model}\ninstructions: You answer briefly.\nparameters: {{max_tokens: 24}}"
        );
        let project = Project::with(&[("agents/a.yaml", &manifest)]);
        let mut command =
            project.command(&["ask", "a", "What colour is grass?", "--format", "json"]);
        command
            .env("OPENAI_BASE_URL", format!("{url}/v1"))
            .env("ANTHROPIC_BASE_URL", &url);
        command
            .env("OPENAI_API_KEY", "none")
            .env("ANTHROPIC_API_KEY", "none");
        let answer = Run::of(&mut command).exits(0).json()["answers"][0].take();
        let count = |key: &str| answer["usage"][key].as_u64().unwrap();
        assert!(answer["text"].as_str().unwrap().len() > 2, "{answer}");
        assert!(
            count("input_tokens") > 10 && (1..=24).contains(&count("output_tokens")),
            "{answer}"
        );
    }
}

#[test]
fn a_saved_read_holds_through_a_move_a_release_and_injection_and_is_in_no_report() {
    let (project, script) = (airline("gpt-5.5", ""), [read(), Say("23 kg.")]);
    project.katalog("promote --all --to production").exits(0);
    project
        .katalog("mv context/bags.md context/luggage.md")
        .exits(0);
    project.commit();
    Model::following(&script)
        .run(&project, "ask desk Heavy? --env production --save bag")
        .exits(0);
    assert!(
        project
            .read("agents/desk.yaml")
            .contains("reads: [luggage]")
    );
    for format in ["markdown", "json"] {
        let report = project.run(&["diff", "--format", format]).stdout;
        assert!(
            report.contains("bag (question") && !report.contains("luggage"),
            "{report}"
        );
    }
    Model::following(&script)
        .run(&project, "eval --env production --released")
        .exits(0);
    project.katalog("bind luggage desk --mode inject").exits(0);
    let idle = Model::following(&[Say("23 kg.")]);
    idle.run(&project, "eval").exits(0);
    project.write("agents/uk.yaml", "extends: desk");
    idle.run(&project, "ask uk Hi --save hi")
        .exits(2)
        .says("would replace them");
}
