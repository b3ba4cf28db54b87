//! What the site's pages say, and to whom.

use sha2::{Digest, Sha256};

use crate::support::Project;

/// The HTML of `dist/site/PATH.html`.
#[track_caller]
pub fn page(project: &Project, path: &str) -> String {
    project.read(&format!("dist/site/{path}.html"))
}

/// The words of a page, without its markup.
#[track_caller]
pub fn words(project: &Project, path: &str) -> String {
    let html = page(project, path);
    let texts = html
        .split('<')
        .filter_map(|part| Some(part.split_once('>')?.1));
    texts
        .flat_map(str::split_ascii_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
pub fn assert_says(project: &Project, path: &str, phrases: &[&str]) {
    let words = words(project, path);
    for phrase in phrases {
        assert!(
            words.contains(phrase),
            "{path} does not say {phrase:?}:\n{words}"
        );
    }
}

/// The files of the site that have `text` in their path or content.
pub fn holders(project: &Project, text: &str) -> Vec<String> {
    let mut site = project.tree("dist/site");
    site.retain(|path, bytes| path.contains(text) || String::from_utf8_lossy(bytes).contains(text));
    site.into_keys().collect()
}

pub fn shop() -> Project {
    Project::with(&[
        (
            "katalog.yaml",
            "edit_url: https://git.example.org/edit/{path}\nmodels:\n  m: {tokenizer: o200k_base, window: 1000, effective: 600, price: {input: 10}}\n",
        ),
        (
            "context/Return Policy.md",
            "---\ntitle: Returns\ndescription: When a customer may return an item.\nowner: support\n---\nOne two three four.",
        ),
        ("context/Return Policy.de.md", "Eins."),
        (
            "agents/a.yaml",
            "name: Desk\nmodel: m\ninstructions: Be brief.\ncontext: {Return Policy: inject}\nknowledge: [tickets]",
        ),
        (
            "agents/b.yaml",
            "model: m\ncontext: {Return Policy: inject}",
        ),
        ("agents/c.yaml", "context: {Return Policy: link}"),
        ("agents/d.yaml", "context: {Return Policy: off}"),
    ])
}

#[test]
fn a_file_page_says_who_gets_the_file_and_what_that_costs() {
    let project = shop();
    project.build();
    let path = "en/context/return-policy";
    let table = "Desk a inject en 5 b inject en 5 c link en 5 d off – –";
    assert_says(
        &project,
        path,
        &[
            table,
            "Tokens for one turn of each 10",
            "uncached $0.10",
            "Tokens · de 3",
        ],
    );
    let html = page(&project, path);
    assert!(html.contains("https://git.example.org/edit/context/Return%20Policy.md"));
    assert!(
        html.contains(">katalog bind 'Return Policy' AGENT</pre>"),
        "{html}"
    );
    assert_says(
        &project,
        "en/index",
        &[
            "Return Policy md Returns When a customer may return an item. One two three four. Desk inject",
            "5 tokens · support",
        ],
    );
}

#[test]
fn an_agent_page_has_the_prompt_and_the_count_of_its_bundle() {
    let project = shop();
    project.build();
    let bundle = project.json("dist/bundles/a/en/bundle.json");
    let prompt = bundle["prompt"]
        .as_str()
        .unwrap()
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    assert!(page(&project, "en/agents/a").contains(&format!(">{prompt}</pre>")));
    let every_turn = format!("Tokens every turn {}", bundle["tokens"]["prompt"]);
    assert_says(
        &project,
        "en/agents/a",
        &[
            &every_turn,
            "Plenty of room",
            "Effective limit: 600",
            "Compaction: 800",
            "tickets",
        ],
    );
    assert_says(&project, "de/agents/a", &["kein deutsches Paket"]);
}

#[test]
fn estimates_are_marked_and_no_figure_is_invented() {
    let project = shop();
    project.replace("agents/a.yaml", "model: m", "model: gemini-3.8-flash");
    project.replace("agents/b.yaml", "model: m", "model: homegrown");
    project.build();
    assert_says(
        &project,
        "en/agents/a",
        &[
            "What it costs estimate",
            "Tokens every turn ≈",
            "1,000 turns ≈$",
        ],
    );
    assert_says(
        &project,
        "en/agents/b",
        &["uncalibrated", "No price is known"],
    );
    assert!(!words(&project, "en/agents/b").contains("Context window"));
    for path in ["en/agents", "en/bindings", "en/context/return-policy"] {
        assert_says(&project, path, &["≈"]);
    }
    assert!(!words(&project, "en/context/return-policy").contains('$'));
}

#[test]
fn a_long_prompt_is_cut_on_its_page_and_whole_beside_it() {
    let project = Project::with(&[
        ("katalog.yaml", "languages: [en]"),
        ("agents/a.yaml", "context: [long]"),
    ]);
    project.write("context/long.txt", "word ".repeat(40_000));
    project.build();
    assert!(page(&project, "en/agents/a").len() < 100_000);
    assert_eq!(
        project.read("dist/site/en/agents/a.txt"),
        project.read("dist/bundles/a/en/prompt.md")
    );
}

fn propose(project: &Project, name: &str, before: &str, after: &str) {
    let base = hex::encode(Sha256::digest(before));
    let settings = format!(
        "schema: 1\nfile: {name}\nlanguage: en\nrevision: 2\nbase: \"{base}\"\nrationale: Customers asked.\nruns: [run-7]"
    );
    project.write(
        &format!("proposals/{name}.md"),
        format!("---\n{settings}\n---\n{after}"),
    );
}

#[test]
fn nothing_restricted_is_anywhere_on_the_site() {
    let project = shop();
    let closed = "owner: sales\nvisibility: team";
    project.write("context/zebra.md", format!("---\ntitle: zebra\ndescription: zebra\ntags: [zebra]\n{closed}\n---\nzebra [x](gone.md)"));
    project.write("context/zebra.de.md", "---\nvisibility: team\n---\nzebra");
    project.write("docs/zebra.md", format!("---\n{closed}\n---\nzebra"));
    project.write(
        "skills/zebra/SKILL.md",
        format!("---\nname: zebra\ndescription: zebra\n{closed}\n---\nzebra"),
    );
    project.write("skills/zebra/zebra.txt", "zebra");
    project.write(
        "agents/zebra.yaml",
        format!("{closed}\ncontext: [Return Policy]"),
    );
    project.write(
        "agents/seller.yaml",
        "owner: sales\ncontext: [zebra, Return Policy]\nskills: [zebra]",
    );
    propose(&project, "zebra", "zebra [x](gone.md)", "zebra zebra");
    project.build();
    assert_eq!(holders(&project, "zebra"), [""; 0]);
    let tokens = &project.json("dist/bundles/seller/en/bundle.json")["context"][0]["tokens"];
    assert_says(
        &project,
        "en/agents/seller",
        &[
            &format!("1 restricted file, {tokens} tokens"),
            "1 restricted skill",
        ],
    );

    project.run(&["build", "--audience", "sales"]).exits(0);
    assert_says(
        &project,
        "en/index",
        &["1 proposal waits", "zebra", "Edition for the team sales"],
    );
    project.build();
    assert_eq!(holders(&project, "zebra"), [""; 0]);
}

#[test]
fn a_proposal_stands_above_the_cards_with_its_diff_and_impact() {
    let project = shop();
    propose(&project, "Return Policy", "One two three four.", "One two.");
    project.build();
    let shown = [
        "revision 2 · changes 3 agents",
        "Customers asked.",
        "run-7",
        "- One two three four. + One two.",
        "5 → 3",
    ];
    assert_says(&project, "en/index", &shown);
    let html = page(&project, "en/index");
    assert!(html.find("Customers asked.") < html.find("<article"));
}

#[test]
fn many_proposals_get_pages_of_their_own() {
    let project = Project::with(&[]);
    for number in 1..=9 {
        project.write(&format!("context/f{number}.md"), "Old.");
        propose(
            &project,
            &format!("f{number}"),
            "Old.",
            &format!("New {number}."),
        );
    }
    project.build();
    assert_says(
        &project,
        "pl/index",
        &["9 propozycji czeka", "Wszystkie propozycje"],
    );
    assert_says(&project, "en/proposals~2", &["+ New 9."]);
}

#[test]
fn the_health_page_lists_findings_with_their_places() {
    let project = shop();
    project.write("context/a.md", "[x](gone.md)");
    project.build();
    assert_says(
        &project,
        "en/health",
        &[
            "broken-link warning A link or an image leads nowhere. there is no file context/gone.md context/a.md:1:5 [x](gone.md) → write its path",
        ],
    );
}

#[test]
fn an_edit_changes_few_files() {
    let project = Project::with(&[]);
    for number in 0..150 {
        project.write(&format!("context/f{number}.md"), format!("Text {number}."));
    }
    project.build();
    let before = project.tree("dist/site");
    project.write("context/f7.md", "Another, longer text.");
    project.build();
    let changed = project
        .tree("dist/site")
        .into_iter()
        .filter(|(path, bytes)| before[path] != *bytes)
        .count();
    assert!((1..=35).contains(&changed), "{changed} of {}", before.len());
}
