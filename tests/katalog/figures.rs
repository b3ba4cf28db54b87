//! The site shows the figures that the commands print.

use serde_json::Value;

use crate::support::{Project, rows};

/// A count as an English page writes it.
fn written(count: &Value) -> String {
    let grouped = |key: &str| match count[key].as_u64().unwrap() {
        number @ 1000.. => format!("{},{:03}", number / 1000, number % 1000),
        number => number.to_string(),
    };
    match count["basis"].as_str().unwrap() {
        "exact" | "reconstructed" => grouped("high"),
        _ if count["low"] == count["high"] => format!("≈{}", grouped("high")),
        _ => format!("≈{}–{}", grouped("low"), grouped("high")),
    }
}

#[test]
fn an_agents_page_and_the_api_agree_with_tokens() {
    let project = Project::example();
    project.build();
    let api = project.json("dist/site/api/v1/agents.json");
    let report = project
        .run(&["tokens", "--lang", "en", "--format", "json"])
        .json();
    let mut compared = 0;
    for agent in api["items"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|agent| agent["cost"]["en"].is_object())
    {
        let (id, cost) = (agent["id"].as_str().unwrap(), &agent["cost"]["en"]);
        let printed = report["agents"]
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["agent"] == id)
            .unwrap();
        let parts = printed["on_demand"].as_array().unwrap().iter();
        assert_eq!(
            cost["on_demand"]["high"],
            parts
                .map(|part| part["high"].as_u64().unwrap())
                .sum::<u64>()
        );
        assert_eq!(cost["price"], printed["usd_per_1000_turns"]);
        let page = project.read(&format!("dist/site/en/agents/{id}.html"));
        assert!(
            page.contains(&format!(
                "Tokens every turn</dt><dd>{}<",
                written(&printed["turn"])
            )),
            "{id}"
        );
        assert!(
            page.contains(&format!(
                "Tokens on demand</dt><dd>{}<",
                written(&cost["on_demand"])
            )),
            "{id}"
        );
        compared += 1;
    }
    assert!(compared >= 4);
}

#[test]
fn a_proposal_on_the_site_agrees_with_proposal_show_and_counts_the_files_of_skills() {
    let project = Project::with(&[
        (
            "context/a.md",
            "---\ndescription: When to return an item.\n---\nWithin 30 days.",
        ),
        ("context/a.de.md", "Innerhalb von dreißig Tagen."),
        (
            "skills/s/SKILL.md",
            "---\ndescription: Does it.\n---\nSteps.",
        ),
        ("skills/s/more.md", &"word ".repeat(100)),
        (
            "agents/a.yaml",
            "languages: [en, de]\ncontext: {a: link}\nskills: [s]",
        ),
    ]);
    project.run(&["translations", "accept", "a"]).exits(0);
    project.propose("a", "Within 1000 days.", &[]).exits(0);
    project.build();
    let impact = &project
        .run(&["proposal", "show", "a", "--format", "json"])
        .json()["impact"];
    let home = project.read("dist/site/en/index.html");
    assert_eq!(rows(&impact["agents"], &["language"]), ["de", "en"]);
    for bundle in impact["agents"].as_array().unwrap() {
        assert!(bundle["on_demand_before"]["high"].as_u64() > Some(100));
        let [before, after] =
            ["on_demand_before", "on_demand_after"].map(|key| written(&bundle[key]));
        assert!(home.contains(&format!("{before} → <strong>{after}</strong>")));
        assert!(
            project
                .read("dist/site/en/agents/a.html")
                .contains(&format!(">{before}<"))
        );
    }
    assert_eq!(rows(&impact["stale_translations"], &["language"]), ["de"]);
    assert!(
        home.contains("makes these translations stale: DE.") && home.contains("gets the EN text")
    );
    assert!(home.contains("<ins>+ Within <mark>1000</mark> days.</ins>"));
}

#[test]
fn the_page_of_translations_agrees_with_their_status() {
    let project = Project::example();
    project.write(
        "katalog.yaml",
        project.read("katalog.yaml") + "\nsources: [codex]\n",
    );
    project.write("AGENTS.md", "Be brief.");
    project.replace("context/glossary.md", "\n\n", "\n\nNew.\n\n");
    project.run(&["build", "--audience", "sales"]).exits(0);
    let printed = rows(
        &project
            .run(&["translations", "status", "--format", "json"])
            .json()["translations"],
        &["state"],
    );
    let page = project.read("dist/site/en/translations.html");
    for state in ["stale", "missing", "current"] {
        let shown = page
            .matches(&format!("<td><span class=\"badge {state}\">"))
            .count();
        assert!(shown > 0);
        assert_eq!(
            shown,
            printed.iter().filter(|own| *own == state).count(),
            "{state}"
        );
    }
    assert!(!page.contains("AGENTS"));
}
