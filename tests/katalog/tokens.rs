//! `katalog tokens`.

use serde_json::{Value, json};

use crate::support::Project;

const MANIFEST: &str = "\
model: gpt-4o
languages: [en, de]
instructions: {en: Be brief., de: Fasse dich kurz.}
context: {tone: inject, returns: link}
budget: 4000
";

fn project() -> Project {
    let project = Project::with(&[
        ("agents/support.yaml", MANIFEST),
        ("context/tone.de.md", "お誕生日おめでとう"),
        (
            "context/returns.md",
            "---\ndescription: Read this for the deadlines of a return.\n---\n30 days.",
        ),
    ]);
    project.write("context/tone.md", "kind ".repeat(2000));
    project
}

fn report(project: &Project, arguments: &[&str]) -> Value {
    let arguments = [&["tokens", "--format", "json"], arguments].concat();
    project.run(&arguments).exits(0).json()
}

fn column(rows: &Value, key: &str) -> Value {
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row[key].clone()).collect()
}

#[test]
fn files_are_counted_in_each_language_and_in_the_models_encoding() {
    let project = project();
    // The Japanese counts are those of OpenAI's cookbook.
    let all = report(&project, &[]);
    assert_eq!(column(&all["files"], "language"), json!(["en", "en", "de"]));
    assert_eq!(column(&all["files"], "tokens"), json!([3, 2000, 8]));

    let older = report(&project, &["--model", "gpt-4", "--lang", "de"]);
    assert_eq!(older["encoding"], "cl100k_base");
    assert_eq!(column(&older["files"], "tokens"), json!([3, 9]));
    assert_eq!(column(&older["agents"], "model"), json!(["gpt-4"]));
}

#[test]
fn the_parts_add_up_to_the_bundle() {
    let project = project();
    let cost = &report(&project, &["support", "--lang", "en"])["agents"][0];
    let kinds = json!(["instructions", "file", "framing", "tools", "provider"]);
    assert_eq!(column(&cost["every_turn"], "kind"), kinds);
    assert_eq!(column(&cost["on_demand"], "name"), json!(["returns"]));

    let bundle = project
        .run(&["bundle", "support", "--format", "json"])
        .json();
    let shipped = ["prompt", "tools"].map(|key| bundle["tokens"][key].as_u64().unwrap());
    let parts = cost["every_turn"].as_array().unwrap().iter();
    let sum: u64 = parts.map(|part| part["tokens"].as_u64().unwrap()).sum();
    assert_eq!(sum, shipped.iter().sum::<u64>());
    assert_eq!(cost["turn"]["tokens"], sum);
}

#[test]
fn caching_costs_one_write_and_then_hits_unless_the_prompt_is_too_short() {
    let costs = report(&project(), &["support", "--model", "claude-sonnet-4-5"]);
    let (long, short) = (&costs["agents"][0], &costs["agents"][1]);
    let millions = long["turn"]["high"].as_f64().unwrap() / 1e6;
    for (key, per_million) in [("uncached", 1000.0 * 3.0), ("cached", 3.75 + 999.0 * 0.3)] {
        let price = long["usd_per_1000_turns"][key].as_f64().unwrap();
        assert!((price - millions * per_million).abs() < 1e-9, "{key}");
    }
    let short = &short["usd_per_1000_turns"];
    assert_eq!(short["cached"], short["uncached"]);
}

#[test]
fn the_gauge_turns_yellow_and_then_red() {
    let project = project();
    let windows = "models: {wide: {window: 8000}, narrow: {window: 4000}, tiny: {window: 2000}}";
    project.write("katalog.yaml", windows);
    for (model, zone) in [("wide", "green"), ("narrow", "yellow"), ("tiny", "red")] {
        let gauge = &report(&project, &["support", "--model", model])["agents"][0]["gauge"];
        assert_eq!(gauge["zone"], zone);
        let [used, window, room] =
            ["used", "window", "room"].map(|key| gauge[key].as_u64().unwrap());
        assert_eq!(room, (window * 8 / 10).saturating_sub(used));
    }
}

#[test]
fn the_tables_are_readable() {
    let project = project();
    let date = report(&project, &[])["prices_date"].clone();
    let shown = |arguments: &[&str]| {
        let printed = project.run(arguments).exits(0).stdout;
        printed.replace(date.as_str().unwrap(), "DATE")
    };
    insta::assert_snapshot!("overview", shown(&["tokens"]));
    let estimated = ["tokens", "support", "--model", "claude-opus-4-7"];
    insta::assert_snapshot!("breakdown", shown(&estimated));
}

#[test]
fn an_agent_over_its_budget_is_still_broken_down() {
    let project = project();
    project.replace("agents/support.yaml", "4000", "1000");
    let run = project.run(&["tokens", "support"]).exits(1);
    assert!(run.says("over-budget").stdout.contains(" over\n"));

    project.replace("agents/support.yaml", "tone:", "tune:");
    assert_eq!(project.run(&["tokens", "support"]).exits(1).stdout, "");
}

#[test]
fn slips_get_a_hint() {
    let project = project();
    let run = |arguments: &[&str]| project.run(&[&["tokens"], arguments].concat());
    run(&["suport"]).exits(2).says("did you mean `support`?");
    run(&["--lang", "fr"]).exits(2).says("`en`, `de`, `pl`");
    run(&["support", "--lang", "pl"])
        .exits(2)
        .says("its languages are en, de");
    run(&["--model", "gtp-4o"])
        .exits(0)
        .says("did you mean `gpt-4o`?");
}
