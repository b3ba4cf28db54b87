//! Manuals that were written for MkDocs, Docusaurus and Starlight, and what docs pages include.

use crate::handbook::tree;
use crate::support::Project;

const PRIVATE: &str = "---\nowner: hr\nvisibility: private\n---\n";

/// A sample manual, which must build without a warning.
fn built(generator: &str) -> Project {
    let project = Project::copy_of(&format!("tests/manuals/{generator}"));
    assert_eq!(project.problems(), [""; 0]);
    project.build();
    project
}

#[track_caller]
fn shows(project: &Project, page: &str, expected: &[&str]) {
    let html = project.read(&format!("dist/site/{page}.html"));
    for part in expected {
        assert!(html.contains(part), "{part}\nis not in\n{html}");
    }
}

#[track_caller]
fn never_shows(project: &Project, word: &str) {
    for (path, bytes) in project.tree("dist/site") {
        assert!(
            !String::from_utf8_lossy(&bytes)
                .to_lowercase()
                .contains(word),
            "{path}"
        );
    }
}

#[test]
fn a_manual_for_mkdocs_builds_as_it_lies() {
    let project = built("mkdocs");
    assert!(!project.has("dist/site/pl"));
    assert_eq!(
        tree(&project, "de/index.html"),
        [
            "Werkstatthandbuch",
            "Anleitungen",
            "Einrichten",
            "Teileliste",
            "Reference"
        ]
    );
    shows(
        &project,
        "en/docs/index",
        &[
            "· Workshop manual</title>",
            "docs/guides/setup.html",
            "teal",
        ],
    );
    shows(
        &project,
        "de/docs/index",
        &["setup.html#gr%C3%B6%C3%9Fe", "navy"],
    );
    shows(
        &project,
        "en/docs/guides/parts",
        &[">Parts list</h1>", "<dt>Hub</dt>", "✗ no"],
    );
    shows(
        &project,
        "en/docs/guides/setup",
        &[
            "<strong>gloves</strong>",
            "reference.html#formulas",
            "force * arm",
            "index.html#contact",
        ],
    );
    for markup in ["full_turn", "-8&lt;", "-8<"] {
        never_shows(&project, markup);
    }
}

#[test]
fn a_manual_for_docusaurus_builds_as_it_lies() {
    let project = built("docusaurus");
    assert_eq!(
        tree(&project, "de/index.html"),
        ["Start", "Reference", "How-to guides", "Set up", "Teile"]
    );
    shows(
        &project,
        "en/docs/welcome",
        &[
            ">Workshop manual</h1>",
            r#"02-guides/setup.html">setup"#,
            r#"reference.html">formulas"#,
        ],
    );
    shows(
        &project,
        "en/docs/02-guides/setup",
        &["<strong>gloves</strong>", r#"data-sync="system""#],
    );
    shows(
        &project,
        "de/docs/02-guides/parts",
        &[r#"setup.html">Ständer"#],
    );
    assert!(!project.has("dist/site/en/docs/02-guides/_safety.html"));
    let search = project.read("dist/site/en/data/search-0.js");
    assert!(
        search.contains("green") && !search.contains("useeffect"),
        "{search}"
    );
}

#[test]
fn a_manual_for_starlight_builds_as_it_lies() {
    let project = built("starlight");
    assert_eq!(
        tree(&project, "de/index.html"),
        ["Workshop manual", "Guides", "Setting up", "Teile"]
    );
    shows(
        &project,
        "en/docs/index",
        &[
            r#"<h2 id="next-steps">"#,
            r#"parts.html"><strong>Parts"#,
            r#"help">Ask for help"#,
            "teal",
        ],
    );
}

#[test]
fn moving_a_page_keeps_a_manual_as_its_generator_reads_it() {
    let project = built("mkdocs");
    project
        .katalog("mv docs/guides/setup.en.md docs/guides/start.en.md")
        .exits(0);
    assert!(project.read("mkdocs.yml").contains("- guides/start.md"));
    assert!(
        project
            .read("docs/index.de.md")
            .contains("(guides/start.md#groe)")
    );

    let project = built("docusaurus");
    project
        .katalog("mv docs/02-guides/parts.md docs/02-guides/spares.md")
        .exits(0);
    project.katalog("mv docs/02-guides docs/how").exits(0);
    assert!(project.has("i18n/de/docusaurus-plugin-content-docs/current/how/spares.md"));
    assert_eq!(project.problems(), [""; 0]);
}

#[test]
fn katalogs_own_settings_come_before_those_of_mkdocs() {
    let project = Project::copy_of("tests/manuals/mkdocs");
    project.replace("mkdocs.yml", "- reference.md", "- gone.md");
    assert_eq!(project.problems(), ["broken-link mkdocs.yml:36"]);
    project.write(
        "katalog.yaml",
        "languages: [en, de, pl]\nnav: [reference.md]",
    );
    project.build();
    assert_eq!(tree(&project, "pl/index.html"), ["Reference"]);

    project.write("mkdocs.yml", "nav: [");
    project.build().says("invalid-yaml");
    project.write("katalog.yaml", "");
    project
        .katalog("build --only bundles")
        .exits(1)
        .says("invalid-yaml");
}

#[test]
fn a_page_includes_only_what_all_its_readers_may_see() {
    let closed = [
        ("context/pay.md", &*format!("{PRIVATE}Quokka")),
        ("docs/_part.md", &format!("{PRIVATE}Quokka")),
        ("docs/_part.de.md", &format!("{PRIVATE}Quokka")),
        ("docs/draft.md", "---\ndraft: true\n---\nQuokka"),
        ("docs/hr/table.csv", "Quokka"),
        ("notes/own.md", &format!("{PRIVATE}Quokka")),
        ("agents/a.yaml", "# Quokka\ninstructions: Help."),
        ("context/odd.xyz", "Quokka"),
        ("releases/notes.txt", "Quokka"),
        ("other/hr.txt", "Quokka"),
        ("ignored.txt", "Quokka"),
        ("prod.env", "Quokka"),
        (".hidden/a.txt", "Quokka"),
        ("../outside.txt", "Quokka"),
    ];
    let project = Project::with(&closed);
    project.write("docs/hr/.meta.yaml", "owner: hr\nvisibility: private");
    project.write(".gitignore", "ignored.txt");
    project.write("other/katalog.yaml", "");
    project.write(
        "docs/a.md",
        String::from_iter(closed.map(|(path, _)| format!("--8<-- \"{path}\"\n\n"))),
    );
    let problems = project.problems();
    assert_eq!(
        problems
            .iter()
            .filter(|it| it.contains("-link docs/a.md"))
            .count(),
        closed.len(),
        "{problems:?}"
    );
    project.build();
    never_shows(&project, "quokka");

    project.write("docs/a.md", format!("{PRIVATE}--8<-- \"context/pay.md\""));
    project.katalog("build --audience hr").exits(0);
    shows(&project, "en/docs/a", &["<p>Quokka</p>"]);
}

#[test]
fn includes_nest_follow_the_language_and_end() {
    let project = Project::with(&[
        (
            "docs/a.md",
            "<!-- --8<-- \"gone.md\" -->\n\n--8<--\ndocs/_one.md\n; gone.md\ncode.txt:2:3\n--8<--\n\n;--8<-- \"as typed\"\n\n[x](gone.md)",
        ),
        ("docs/a.de.md", "import One from './_one.md';\n\n<One />"),
        (
            "docs/_one.md",
            "\u{feff}One <!-- Quokka -->\r\n\r\n[//]: # (Quokka)\r\n\r\n--8<-- \"_one.md\"\r\n",
        ),
        ("docs/_one.de.md", "---\ntitle: Quokka\n---\nEins"),
        ("code.txt", "Quokka\nsecond\nthird\nQuokka"),
    ]);
    assert_eq!(
        project.problems(),
        ["broken-link docs/a.md:4", "broken-link docs/a.md:11"]
    );
    project.build().says("includes itself");
    shows(
        &project,
        "en/docs/a",
        &["<p>One</p>", "second\nthird", "as typed"],
    );
    shows(&project, "de/docs/a", &["<p>Eins</p>"]);
    never_shows(&project, "quokka");

    project.replace("code.txt", "second", "changed");
    project.build();
    shows(&project, "en/docs/a", &["changed\nthird"]);
}

#[test]
fn each_unknown_thing_gets_one_note() {
    let page =
        "<Chart data={[1]} />\n\n<Chart to=\"b.md\">B</Chart>\n\n::: app.Class\n\n$\\frac{a$";
    let project = Project::with(&[
        ("docs/a.md", page),
        ("docs/b.md", page),
        ("context/c.md", "<Rules>x</Rules>"),
    ]);
    let notes = project
        .findings()
        .into_iter()
        .filter(|it| it["code"] == "unknown-markup");
    assert_eq!(
        Vec::from_iter(notes.map(|it| format!("{} {}", it["level"], it["line"]))),
        [r#""note" 1"#, r#""note" 5"#, r#""note" 7"#]
    );
    project.katalog("mv docs/b.md docs/d.md").exits(0);
    assert!(project.read("docs/a.md").contains("to=\"d.md\""));
}

#[test]
fn only_what_a_model_gets_has_its_tokens_on_its_card() {
    let project = Project::with(&[
        ("katalog.yaml", "languages: [en]"),
        ("context/a.md", "One two"),
        ("docs/b.md", "One two"),
        (
            "templates/card.html",
            "<p>[{{ card.tokens | count(key='count-tokens') }}]</p>",
        ),
    ]);
    project.build();
    assert!(
        project
            .read("dist/site/en/index.html")
            .contains("[2 tokens]")
    );
    assert!(project.read("dist/site/en/docs.html").contains("<p>[]</p>"));
}

#[test]
fn a_backtick_that_opens_no_span_hides_no_unknown_tag() {
    let pages = [
        ("\\`<Chart />\\`", 1),
        ("`one\ntwo` <Chart /> `three\nfour`", 1),
        ("``a ` b`` <Chart /> `c`", 1),
        ("`<Chart />` and ``<Chart />``", 0),
    ];
    for (page, notes) in pages {
        let findings = Project::with(&[("docs/a.md", page)]).findings();
        let unknown = findings.iter().filter(|it| it["code"] == "unknown-markup");
        assert_eq!(unknown.count(), notes, "{page}");
    }
}

#[test]
fn diagrams_are_drawn_in_any_language_or_get_a_warning() {
    let fan = Vec::from_iter((0..30).map(|it| format!("a{it}"))).join(" & ");
    let drawn = format!(
        "flowchart LR\nPrüfung --> Rückgabe --> Zażółć\nA[Frist prüfen; dann erstatten]\n{fan} --> hub"
    );
    let sources = [
        &drawn,
        "sankey-beta\na,b,1\nb,a,1",
        "block-beta\ncolumns 0\na b",
        "radar-beta\naxis a, b, c\ncurve x{1,2,3}\nticks 1000000",
    ];
    let project = Project::with(&[]);
    for (at, source) in sources.iter().enumerate() {
        project.write(
            &format!("docs/{at}.md"),
            format!("```mermaid\n{source}\n```"),
        );
    }
    assert_eq!(
        project.problems(),
        [1, 2, 3].map(|at| format!("broken-diagram docs/{at}.md:1"))
    );
    assert!(!project.build().stderr.contains("panicked"));
    shows(
        &project,
        "en/docs/0",
        &["data:image/svg+xml", "R%C3%BCckgabe", "fen; dann erstatten"],
    );
}

#[test]
fn includes_and_the_links_of_partials_follow_a_move() {
    let project = Project::with(&[
        (
            "docs/a.mdx",
            "import Warn from './_warn.mdx';\n\n<Warn />\n\n<Warn />\n\n--8<-- \"prices.md:1:1\"\n\n[p](prices/)",
        ),
        ("docs/_warn.mdx", "See [the prices](prices.md)."),
        ("docs/_warn.de.mdx", "Vorsicht."),
        ("docs/prices.en.md", "Ten euros."),
    ]);
    for line in [
        "mv docs/prices.en.md docs/sales/list.en.md",
        "mv docs/_warn.mdx docs/parts/_care.mdx",
        "mv docs/a.mdx docs/how/a.mdx",
    ] {
        project.katalog(line).exits(0);
        assert_eq!(project.problems(), [""; 0], "{line}");
    }
    assert_eq!(
        project.read("docs/how/a.mdx"),
        "import Warn from '../parts/_care.mdx';\n\n<Warn />\n\n<Warn />\n\n--8<-- \"sales/list.md:1:1\"\n\n[p](../sales/list/)"
    );
    assert_eq!(
        project.read("docs/parts/_care.mdx"),
        "See [the prices](../sales/list.md)."
    );
    assert!(project.has("docs/parts/_care.de.mdx"));
}

#[test]
fn a_move_does_not_let_a_page_include_what_it_could_not() {
    let project = Project::with(&[
        ("docs/a.md", "--8<-- \"hr/_pay.md\""),
        ("docs/hr/.meta.yaml", "owner: hr\nvisibility: private"),
        ("docs/hr/_pay.md", "zz"),
    ]);
    project
        .katalog("mv docs/hr/_pay.md docs/_pay.md")
        .exits(2)
        .says("more people could see");
}

#[test]
fn the_translation_of_an_included_file_is_restricted_as_that_is() {
    let project = Project::with(&[
        (
            "docs/a.md",
            "--8<-- \"includes/a.de.md\"\n\n--8<-- \"includes/draft.md\"",
        ),
        ("includes/a.md", &format!("{PRIVATE}zzen")),
        ("includes/a.de.md", "zzde"),
        ("includes/draft.md", "---\ndraft: true\n---\nzzdraft"),
    ]);
    assert!(
        project
            .problems()
            .contains(&"missing-visibility includes/a.de.md".to_owned())
    );
    project.write("includes/a.de.md", format!("{PRIVATE}zzde"));
    project.build();
    ["zzde", "zzdraft"]
        .into_iter()
        .for_each(|it| never_shows(&project, it));
}

#[test]
fn what_mkdocs_excludes_makes_no_page_and_can_be_included() {
    let project = Project::with(&[
        (
            "mkdocs.yml",
            "exclude_docs: |\n  drafts/  # not yet\n  /part.md\ndraft_docs: next.md",
        ),
        ("docs/index.md", "--8<-- \"part.md\""),
        ("docs/part.md", "Included."),
        ("docs/drafts/a.md", "zzone"),
        ("docs/more/next.md", "zztwo"),
    ]);
    project.build();
    shows(&project, "en/docs/index", &["Included."]);
    assert!(!project.has("dist/site/en/docs/part.html"));
    ["zzone", "zztwo"]
        .into_iter()
        .for_each(|it| never_shows(&project, it));
}
