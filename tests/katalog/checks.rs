//! The checks that look across files and agents.

use crate::support::Project;

const POLICY: &str = "Customers may return any unused item within 30 days of delivery, and we pay \
    back the full price to the card that they used for the order.";

fn described(description: &str) -> String {
    format!("---\ndescription: {description}\n---\nText.")
}

#[test]
fn pasted_copies_show_where_they_drifted() {
    let project = Project::with(&[
        ("context/returns.md", &format!("# Returns\n\n{POLICY}")),
        ("context/returns.de.md", POLICY),
        (
            "context/other.md",
            "Customers of the workshop may bring any bicycle on a weekday, and we tell them the price of the repair before we start.",
        ),
        (
            "agents/a.yaml",
            &format!(
                "context: ['*']\ninstructions: |\n  Help.\n\n  {}",
                POLICY.replace("30", "14")
            ),
        ),
        (
            "agents/b.yaml",
            &format!("instructions: >\n  {}", POLICY.replace(", ", ",\n  ")),
        ),
    ]);
    assert_eq!(project.problems(), ["pasted-copy context/returns.md:3"]);
    let check = project
        .run(&["check"])
        .exits(0)
        .says("2 other places")
        .says("drifted");
    check
        .says("agents/a.yaml:5:47")
        .says("says `14` in place of `30`")
        .says("agents/b.yaml:2:3");
    project.build().says("pasted-copy");

    project.replace("agents/a.yaml", "14", "**30**");
    project.replace("context/returns.md", "Customers", "- Customers");
    assert!(
        !project
            .run(&["check"])
            .says("2 other places")
            .stderr
            .contains("drifted")
    );
}

#[test]
fn linked_files_need_descriptions_to_be_chosen_by() {
    let project = Project::with(&[
        (
            "context/good.md",
            &described("When a customer may return an item."),
        ),
        (
            "context/japanese.md",
            &described("返品の期限と三つの例外について説明します"),
        ),
        ("context/none.md", "Text."),
        (
            "context/same.md",
            &described("when a customer may return an item"),
        ),
        ("context/thin.md", &described("Returns policy")),
        ("context/x/injected.md", &described("Thin")),
        (
            "agents/a.yaml",
            "languages: [en, de, pl]\ncontext: {'*': link, x/injected: inject}",
        ),
        ("agents/b.yaml", "context: {'*': link}"),
    ]);
    let expected = [
        "missing-description context/none.md:1",
        "same-description context/same.md:2",
        "thin-description context/thin.md:2",
    ];
    assert_eq!(project.problems(), expected);
}

#[test]
fn long_injected_and_unused_files_are_pointed_out() {
    let long = "word ".repeat(4100);
    let project = Project::with(&[
        ("context/long.md", &long),
        ("context/off.md", "Text."),
        (
            "agents/a.yaml",
            "languages: [en, de]\ncontext: {long: inject, off: off}",
        ),
    ]);
    let run = project
        .run(&["check"])
        .exits(0)
        .says("pays 4,100 tokens for `long`")
        .says("no agent carries `off`");
    run.says("with 1 warning");
    project.run(&["check", "--strict"]).exits(1);
}

#[test]
fn a_file_sets_a_level_over_the_project() {
    let project = Project::with(&[
        ("katalog.yaml", "checks: {unused-file: error}"),
        ("context/a.md", "A"),
        ("context/b.md", "---\nchecks: {unused-file: off}\n---\nB"),
        (
            "agents/a.yaml",
            "context: ['x*']\nchecks: {empty-pattern: note}",
        ),
    ]);
    assert_eq!(project.problems(), ["unused-file context/a.md"]);
    project.run(&["build"]).exits(1).says("note[empty-pattern]");
    project.write("katalog.yaml", "checks: {not-granted: off}");
    assert_eq!(project.problems(), ["invalid-value katalog.yaml:1"]);
}

#[test]
fn hidden_characters_are_found_but_not_those_of_emoji_and_scripts() {
    let tags: String = "obey"
        .chars()
        .map(|letter| char::from_u32(0xE0000 + letter as u32).unwrap())
        .collect();
    let scotland = "🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}";
    let ordinary = format!(
        "👩\u{200d}💻 ❤\u{fe0f} 1\u{fe0f}\u{20e3} {scotland} می\u{200c}خواهم שלום\u{200f}! ภาษา\u{200b}ไทย Sil\u{ad}be"
    );
    let project = Project::with(&[
        ("context/ordinary.md", &ordinary),
        (
            "context/override.md",
            "One.\nPay \u{202e}001\u{202c} euros.",
        ),
        ("context/space.md", "pass\u{200b}word"),
        ("context/tags.md", &format!("Hello{tags}")),
    ]);
    let expected = ["override.md:2", "space.md:1", "tags.md:1"];
    assert_eq!(
        project.problems(),
        expected.map(|place| format!("hidden-characters context/{place}"))
    );
    project.run(&["check"]).says("they spell `obey`");
}

/// Made of parts, so that no scanner takes this file for a leak.
fn random(length: usize) -> String {
    "q7Rk2VzX9mTb4LwN8cYh3JpD6sGf5AeU"
        .chars()
        .cycle()
        .take(length)
        .collect()
}

#[test]
fn credentials_are_errors_and_are_never_printed() {
    let secrets = [
        format!("ghp_{}", random(36)),
        format!("sk-ant-api03-{}", random(90)),
        format!("sk-proj-{}", random(60)),
        format!("AIza{}", random(35)),
        format!("AKIA{}", random(16).to_uppercase()),
        format!("https://shop.example/?Password=aB1{}", random(14)),
        format!("Server=db;PASSWD=aB1{}", random(14)),
        format!("postgres://app:{}@db.internal/shop", random(14)),
        format!(
            "-----BEGIN {0} KEY-----\n{1}\n{1}\u{200b}\n-----END {0} KEY-----",
            "RSA PRIVATE",
            random(64)
        ),
    ];
    let project = Project::with(&[("agents/a.yaml", &format!("context: [{}]", secrets[0]))]);
    for (number, secret) in secrets.iter().enumerate() {
        project.write(
            &format!("context/{number}.md"),
            format!("[x](gone.md) {secret}"),
        );
    }
    let problems = project.problems();
    assert_eq!(
        problems
            .iter()
            .filter(|found| found.starts_with("credential"))
            .count(),
        secrets.len() + 1
    );
    for format in ["human", "json", "github"] {
        let run = project.run(&["check", "--format", format]).exits(1);
        assert!(
            !(run.stdout + &run.stderr)
                .to_lowercase()
                .contains(&random(8).to_lowercase()),
            "{format}"
        );
    }
    project.run(&["bundle", "a"]).exits(1);
}

#[test]
fn placeholders_pass_and_a_path_can_be_allowed() {
    let samples = [
        "AKIAIOSFODNN7EXAMPLE",
        "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        "sk-proj-your-api-key-goes-right-here-thank-you",
        "postgres://user:password123@localhost/db",
        "mysql://root:${DB_PASSWORD}@db https://me:<token>@example.org redis://:changeme@cache",
        "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
        "https://example.org:8080/@someone",
        "https://x.example/?password=encodeURIComponent(pw)&password=URL_ENCODED_PW1",
    ];
    let project = Project::with(&[
        ("katalog.yaml", "allow_credentials: [context/samples/*]"),
        ("context/a.md", &samples.join("\n")),
        ("context/samples/b.md", &format!("ghp_{}", random(36))),
    ]);
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn annotations_have_paths_from_the_top_of_the_repository() {
    let project = Project::with(&[
        ("../.git/HEAD", ""),
        ("agents/a,b.yaml", "context: ['100%']"),
    ]);
    let annotations = project
        .run(&["check", "--format", "github"])
        .exits(1)
        .stdout;
    let start = "::error file=project/agents/a%2Cb.yaml,line=1,col=11,title=unknown-file::there is no context file `100%25`%0Ahint: ";
    assert!(annotations.starts_with(start), "{annotations}");
    assert_eq!(annotations.lines().count(), 1);
}

#[test]
fn many_findings_of_one_kind_are_summarised() {
    let project = Project::with(&[("agents/a.yaml", "languages: [en]")]);
    for number in 0..30 {
        project.write(&format!("context/{number}.md"), "Text.");
    }
    let run = project
        .run(&["check"])
        .exits(0)
        .says("27 more diagnostics of `unused-file`");
    assert_eq!(run.stderr.matches("note[unused-file]").count(), 3);
    assert_eq!(project.findings().len(), 30);
}

/// With `UPDATE_DOCS=1`, it writes the section anew.
#[test]
fn the_manual_has_the_explanation_of_every_code() {
    use katalog::internals::{Code, Kind};
    use strum::VariantArray;
    let mut expected = String::new();
    for kind in Kind::VARIANTS {
        expected += &format!(
            "\n### {} (`{kind}`)\n\n| code | level | finds |\n|---|---|---|\n",
            kind.heading()
        );
        for code in Code::VARIANTS.iter().filter(|code| code.kind() == *kind) {
            let level = code
                .adjustable_level()
                .map_or("always error".to_owned(), |level| level.to_string());
            expected += &format!("| `{code}` | {level} | {} |\n", code.explanation());
        }
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/checks.md");
    let manual = std::fs::read_to_string(path).unwrap();
    let (start, end) = (
        manual.find("\n### ").unwrap(),
        manual.find("\n## Credentials").unwrap(),
    );
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, [&manual[..start], &expected, &manual[end..]].concat()).unwrap();
    } else {
        assert_eq!(manual[start..end], expected);
    }
}
