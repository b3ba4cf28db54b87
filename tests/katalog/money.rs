//! What agents, owners, files and edits cost a month.

use serde_json::Value;

use crate::support::Project;

/// A token costs a thousandth of a dollar on `dear`, and half of that on `cheap`.
const SETTINGS: &str = "languages: [en, de]
models:
  dear: {tokenizer: o200k_base, price: {input: 1000, cached: 100, cache_write: 1250}}
  cheap: {tokenizer: o200k_base, price: {input: 500}}
  tiered: {tokenizer: o200k_base, price: {input: 1000}, tier: {over: 5, times: 2}}
";

fn project() -> Project {
    let manifest = |owner, turns| {
        format!(
            "owner: {owner}\nmodel: dear\nlanguages: [en, de]\nturns_per_month: {turns}\ncontext: [x]"
        )
    };
    Project::with(&[
        ("katalog.yaml", SETTINGS),
        ("context/x.md", "one two three four"),
        ("agents/a.yaml", &manifest("'=sales'", "200000")),
        ("agents/b.yaml", &manifest("hr", "{en: 10}")),
    ])
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    assert!(
        (value.as_f64().unwrap() - expected).abs() < 2e-3 * expected.abs(),
        "{value} is not {expected}"
    );
}

#[test]
fn agents_owners_and_files_have_a_cost_per_month() {
    let project = project();
    let report = project.run(&["tokens", "--format", "json"]).json();
    let turn = |at: usize| report["agents"][at]["turn"]["high"].as_f64().unwrap();
    let sales = (turn(0) + turn(1)) * 100.0;
    assert_near(&report["owners"][0]["usd_per_month"]["uncached"], sales);
    assert_near(
        &report["owners"][0]["usd_per_month"]["cached"],
        sales * (0.1 * 0.999 + 1.25 * 0.001),
    );
    // Ten turns a month never find the cache, and pay for writing it each time.
    assert_near(
        &report["owners"][1]["usd_per_month"]["cached"],
        turn(2) * 0.0125,
    );
    assert_eq!(report["agents"][3]["usd_per_month"], Value::Null);
    assert_near(
        &report["files"][0]["usd_per_month"]["uncached"],
        4.0 * 200.01,
    );

    let cheaper = project
        .run(&["tokens", "a", "--model", "cheap", "--format", "json"])
        .json();
    assert_near(&cheaper["usd_saved_per_month"]["uncached"], sales / 2.0);
    let tiered = project
        .run(&["tokens", "a", "--model", "tiered", "--format", "json"])
        .json();
    assert_near(&tiered["usd_saved_per_month"]["uncached"], -sales);

    project.build();
    assert!(
        project
            .read("dist/site/en/context/x.html")
            .contains("$800.04")
    );
    let dollars = format!("${},{:03}.00", sales as usize / 1000, sales as usize % 1000);
    for page in ["agents.html", "agents/a.html"] {
        assert!(
            project
                .read(&format!("dist/site/en/{page}"))
                .contains(&dollars),
            "{page}"
        );
    }
}

#[test]
fn the_comment_says_what_an_edit_costs_a_month() {
    let project = project();
    project.commit();
    project.write("context/x.md", "one two three four five");
    assert_near(&project.diff(&[])["usd_per_month"]["uncached"], 200.01);
    let comment = project.run(&["diff", "--format", "markdown"]).stdout;
    assert!(
        comment.contains("In all: +$200.01") && comment.contains("`a`: +$200.00"),
        "{comment}"
    );
}

#[test]
fn the_csv_has_a_row_for_each_bundle_and_no_formula() {
    let csv = project().run(&["tokens", "--format", "csv"]).stdout;
    let rows: Vec<_> = csv.lines().collect();
    assert_eq!(rows.len(), 5);
    assert!(
        rows[1].starts_with("a,en,\"'=sales\",published,dear,"),
        "{csv}"
    );
    assert!(
        rows.iter()
            .all(|row| row.matches(',').count() == rows[0].matches(',').count())
    );
}

#[test]
fn a_regional_id_and_an_announced_price_are_known() {
    let project = Project::with(&[("agents/a.yaml", "instructions: Help.")]);
    let cost = |model| {
        project
            .run(&["tokens", "a", "--model", model, "--format", "json"])
            .json()["agents"][0]
            .clone()
    };
    let price = |model| {
        cost(model)["usd_per_1000_turns"]["uncached"]
            .as_f64()
            .unwrap()
    };
    assert_near(
        &price("eu.anthropic.claude-sonnet-5").into(),
        1.1 * price("global.anthropic.claude-sonnet-5"),
    );
    assert_near(
        &cost("gemini-3.8-flash")["announced"]["usd_per_1000_turns"]["uncached"],
        2.0 * price("gemini-3.8-flash"),
    );
}
