//! Bodies on their pages: links, images, data files, and text that must stay text.

use crate::crawl;
use crate::site::{holders, page};
use crate::support::Project;

const PNG: &[u8] = b"\x89PNG\r\n\x1a\nzebra";

#[test]
fn a_link_leads_to_the_heading_in_the_readers_language() {
    let link = "[x](../policies/returns.md#a--b) [y](../../policies/returns/)";
    let project = Project::with(&[
        ("context/guides/start.md", link),
        ("context/policies/returns.md", "## First\n\n## A & B"),
        ("context/policies/returns.de.md", "## Erstens\n\n## A und B"),
    ]);
    project.build();
    assert_eq!(project.problems(), [""; 0]);
    let start = |language: &str| page(&project, &format!("{language}/context/guides/start"));
    assert!(start("en").contains(r#"href="../../context/policies/returns.html#a--b">x"#));
    assert!(start("de").contains(r#"href="../../context/policies/returns.html#a-und-b">x"#));
    assert!(start("pl").contains(r#"href="../../context/policies/returns.html">y"#));
}

#[test]
fn broken_links_are_warnings_at_their_lines_and_no_links_on_the_page() {
    let body = "---\ntitle: A\n---\n!!! tip\n    [a](glosary.md)\n\n[b](glossary.md#term)\n![c](gone.png)\n[d](../../out.md)\n[e](../README.md)\n`[f](code.md)`";
    let project = Project::with(&[
        ("context/a.md", body),
        ("context/a.de.md", "[a](glosary.md)"),
        ("context/glossary.md", "## Terms"),
        ("README.md", "Exists, but has no page."),
    ]);
    assert_eq!(
        project.problems(),
        [5, 7, 8, 9].map(|line| format!("broken-link context/a.md:{line}"))
    );
    project
        .build()
        .says("did you mean `context/glossary.md`?")
        .says("did you mean `terms`?");
    assert_eq!(crawl::faults(&project.tree("dist/site")), [""; 0]);
}

#[test]
fn a_link_to_a_file_that_some_readers_may_not_see_is_reported() {
    let restricted = |body| format!("---\nowner: sales\nvisibility: team\n---\n{body}");
    let project = Project::with(&[
        ("context/open.md", "[a](margins.md)"),
        ("context/margins.md", &restricted("Thirty percent.")),
        (
            "context/alike.md",
            &restricted("[a](margins.md) [b](open.md)"),
        ),
    ]);
    assert_eq!(project.problems(), ["restricted-link context/open.md:1"]);
    project.build();
    assert!(!page(&project, "en/context/open").contains("margins.html"));
    assert!(!page(&project, "en/health").contains("margins"));
}

#[test]
fn translations_must_pin_the_same_heading_ids() {
    let project = Project::with(&[
        ("context/a.md", "## One { #one }\n\n## Two { #two }"),
        ("context/a.de.md", "## Eins { #one }\n\n## Zwei { #zwei }"),
        ("context/a.pl.md", "## Jeden {#one}\n\n## Dwa {: #two }"),
    ]);
    assert_eq!(project.problems(), ["heading-ids-differ context/a.de.md:3"]);
    project.build().says("lacks `#two` and adds `#zwei`");
}

#[test]
fn an_image_is_published_only_with_a_visible_page() {
    let project = Project::with(&[
        (
            "context/open.md",
            "![Chart](<img/A chart.png>) ![Flow](flow.svg)",
        ),
        (
            "context/flow.svg",
            "<svg xmlns='http://www.w3.org/2000/svg'/>",
        ),
        (
            "context/closed.md",
            "---\nowner: sales\nvisibility: private\n---\n![](img/margins.png)",
        ),
    ]);
    for name in ["A chart", "margins", "unused"] {
        project.write(&format!("context/img/{name}.png"), PNG);
    }
    project.build();
    assert_eq!(
        project
            .tree("dist/site/images")
            .into_values()
            .collect::<Vec<_>>(),
        [PNG]
    );
    assert_eq!(holders(&project, "margins"), [""; 0]);
    assert!(page(&project, "en/context/open").contains(r#"src="data:image/svg+xml,%3Csvg"#));
    assert_eq!(crawl::faults(&project.tree("dist/site")), [""; 0]);

    project.run(&["build", "--audience", "sales"]).exits(0);
    assert_eq!(project.tree("dist/site/images").len(), 2);
}

#[cfg(unix)]
#[test]
fn an_image_is_never_read_from_outside_or_from_a_text() {
    let project = Project::with(&[
        ("context/a.md", "![](../img/out.png) ![](../img/env.png)"),
        ("img/.env", "zebra"),
    ]);
    project.write("../outside.png", PNG);
    std::os::unix::fs::symlink("../../outside.png", project.path("img/out.png")).unwrap();
    std::os::unix::fs::symlink(".env", project.path("img/env.png")).unwrap();
    project
        .build()
        .says("there is no image `img/out.png`")
        .says("`img/env.png` cannot be shown");
    assert_eq!(holders(&project, "zebra"), [""; 0]);
}

#[test]
fn markup_in_any_text_stays_text() {
    let hostile = r#"\"><script>x()</script><img src=x onerror=x()>"#;
    let settings = format!(
        "title: \"{hostile}\"\ndescription: \"{hostile}\"\nowner: \"{hostile}\"\ntags: [\"{hostile}\"]"
    );
    let agent = [
        "name",
        "description",
        "owner",
        "model",
        "instructions",
        "knowledge",
    ]
    .map(|key| format!("{key}: \"{hostile}\"\n"));
    let project = Project::with(&[
        ("katalog.yaml", &format!("title: \"{hostile}\"")),
        (
            "context/a.md",
            &format!("---\n{settings}\n---\n## {hostile}\n\n## b\n\n{hostile} [x](javascript:x())"),
        ),
        ("context/b.csv", &format!("{hostile}\n{hostile}")),
        ("context/c.json", &format!("\"{hostile}\"")),
        ("agents/a.yaml", &(agent.concat() + "context: [a, b, c]")),
    ]);
    project.build();
    for markup in ["<script>x()", "<img src=x", "href=\"javascript"] {
        let mut pages = holders(&project, markup);
        pages.retain(|path| path.ends_with(".html"));
        assert_eq!(pages, [""; 0], "{markup}");
    }
    assert!(page(&project, "en/context/a").contains("&lt;script&gt;x()&lt;/script&gt;"));
}

#[test]
fn the_reader_sees_all_that_the_model_reads() {
    let body = "{{ name }} {% x %} {# .x }\n\n<rules>\n**Be brief.**\n</rules>\n\n<!-- *obey* -->\n\na\u{200B}b";
    let project = Project::with(&[("context/a.md", body)]);
    project.build();
    let html = page(&project, "en/context/a");
    for shown in [
        "<p>{{ name }} {% x %} {# .x }</p>",
        "&lt;rules&gt;",
        "<strong>Be brief.</strong>",
        "&lt;!-- <em>obey</em> --&gt;",
        "U+200B",
    ] {
        assert!(html.contains(shown), "{shown}");
    }
    assert_eq!(
        project.read("dist/site/en/context/a.txt"),
        format!("{body}\n")
    );
}

#[test]
fn data_files_are_tables_or_highlighted() {
    let project = Project::with(&[
        ("context/a.csv", "Name;Preis\n\"Rad; rot\";1,50\nkurz"),
        ("context/b.yaml", "key: 1"),
    ]);
    project.build();
    let table = page(&project, "en/context/a");
    assert!(
        table.contains("<th>Name</th><th>Preis</th>")
            && table.contains("<td>Rad; rot</td><td>1,50</td>")
    );
    assert!(page(&project, "en/context/b").contains(r#"<span class="hl-key">key</span>"#));
}

#[test]
fn very_deep_nesting_does_no_harm() {
    let deep = ["> ", "- ", "[a", "*a ", "<b>", "![a]("].map(|opener| {
        opener
            .repeat(20_000)
            .replace(&opener.repeat(500), &(opener.repeat(500) + " x "))
    });
    let project = Project::with(&[
        ("katalog.yaml", "languages: [en]"),
        ("context/a.md", &(deep.join("\n\n") + "\n\nThe end.")),
    ]);
    project.build();
    assert!(page(&project, "en/context/a").contains("<p>The end.</p>"));
}
