//! The site as a handbook: its tree, pages from other generators, diagrams, labels and skills in
//! other languages.

use crate::support::Project;

/// The texts of the links in the element that starts with `opening`.
fn links(html: &str, opening: &str) -> Vec<String> {
    let inside = html
        .split(opening)
        .nth(1)
        .unwrap_or_default()
        .split("</nav>")
        .next()
        .unwrap();
    let texts = inside.split("</a>").filter(|part| part.contains("<a "));
    texts
        .map(|part| part.rsplit('>').next().unwrap().to_owned())
        .collect()
}

pub fn tree(project: &Project, page: &str) -> Vec<String> {
    let mut titles = links(
        &project.read(&format!("dist/site/{page}")),
        r#"class="tree""#,
    );
    titles.pop();
    titles
}

const MANUAL: [(&str, &str); 5] = [
    ("docs/index.md", "# Welcome\n\nStart here."),
    ("docs/02-in-depth/10-late.md", "# Late"),
    (
        "docs/02-in-depth/9-early.mdx",
        "import A from './a';\n\n# Early",
    ),
    ("docs/02-in-depth/9-early.de.mdx", "# Früh"),
    (
        "docs/secret/plan.md",
        "---\nvisibility: private\nowner: board\n---\n# Plan",
    ),
];

#[test]
fn folders_make_the_tree_and_the_index_is_the_front_page() {
    let project = Project::with(&MANUAL);
    project.build();
    assert_eq!(
        tree(&project, "en/index.html"),
        ["Welcome", "In depth", "Early", "Late"]
    );
    let (front, early) = (
        project.read("dist/site/en/index.html"),
        project.read("dist/site/de/docs/02-in-depth/9-early.html"),
    );
    assert!(front.contains("Start here."));
    assert_eq!(
        links(&front, r#"class="sections""#),
        ["Docs", "Translations", "Health"]
    );
    assert_eq!(links(&early, r#"class="crumbs""#), ["In depth"]);
    assert!(
        early.contains(r#"rel="prev" href="../../docs/index.html""#)
            && early.contains(r#"rel="next" href="../../docs/02-in-depth/10-late.html""#)
    );
}

#[test]
fn nav_orders_and_names_the_pages_but_never_a_restricted_one() {
    let project = Project::with(&MANUAL);
    project.write(
        "katalog.yaml",
        "labels: {sections: {Guides: {de: Anleitungen}}}\nnav:\n- Guides:\n  - 02-in-depth/10-late.md\n  - Soon: 02-in-depth/9-early.mdx\n- Takeover: [secret/plan.md]\n- Home: index.md\n- Chat: https://example.org/\n- indx.md\n",
    );
    project.build().says("did you mean `index.md`?");
    assert_eq!(
        tree(&project, "en/docs/index.html"),
        ["Guides", "Late", "Soon", "Home", "Chat"]
    );
    assert_eq!(
        tree(&project, "de/docs/index.html"),
        ["Anleitungen", "Late", "Früh", "Home", "Chat"]
    );
    assert!(
        project
            .tree("dist/site")
            .values()
            .all(|bytes| !String::from_utf8_lossy(bytes).contains("Takeover"))
    );
}

#[test]
fn a_large_handbook_shows_only_the_tree_around_the_page() {
    let project = Project::with(&[("katalog.yaml", "languages: [en]")]);
    (0..400).for_each(|number| {
        project.write(
            &format!("docs/part-{}/page-{number}.md", number % 4),
            "Text.",
        )
    });
    project.build();
    let titles = tree(&project, "en/docs/part-1/page-201.html");
    assert_eq!(titles.len(), 4 + 21 + 2);
    assert!(titles.contains(&"… and 40 more".to_owned()), "{titles:?}");

    (0..41).for_each(|number| project.write(&format!("docs/short/page-{number}.md"), "Text."));
    project.build();
    assert_eq!(tree(&project, "en/docs/short/page-0.html").len(), 5 + 41);
}

#[test]
fn context_files_are_browsed_by_folder() {
    let project = Project::with(&[
        ("context/a/b/c.md", "C"),
        (
            "context/hr/pay.md",
            "---\nvisibility: private\nowner: hr\n---\nPay",
        ),
    ]);
    project.build();
    assert!(
        project
            .read("dist/site/en/folders.html")
            .contains(r#"href="folders/a.html""#)
    );
    assert!(
        project
            .read("dist/site/en/folders/a/b.html")
            .contains("../../context/a/b/c.html")
    );
    assert_eq!(
        links(
            &project.read("dist/site/en/context/a/b/c.html"),
            r#"class="crumbs""#
        ),
        ["All folders", "a", "b"]
    );
    assert!(!project.has("dist/site/en/folders/hr.html"));
}

#[test]
fn links_lead_where_other_generators_take_them() {
    let links = "[1](/guide/b) [2](/de/guide/b/) [3](/docs/guide/b.html) [4](guide/b.md) [[B]] [[guide/b#Two words|5]] ![[form.png]] ![](/img/logo.png)";
    let project = Project::with(&[
        ("katalog.yaml", "translation_layout: folders"),
        ("docs/en/a.md", links),
        ("docs/de/a.md", links),
        ("docs/en/guide/b.md", "## Two words"),
        ("docs/en/form.png", "English"),
        ("docs/en/form.pl.png", "Polish"),
        ("docs/de/form.png", "German"),
        ("static/img/logo.png", "Logo"),
    ]);
    assert_eq!(project.problems(), [""; 0]);
    project.build();
    for (language, image) in [("en", "English"), ("de", "German"), ("pl", "Polish")] {
        let html = project.read(&format!("dist/site/{language}/docs/a.html"));
        let prose = html
            .split(r#"class="prose""#)
            .nth(1)
            .unwrap()
            .split("</div>")
            .next()
            .unwrap();
        assert_eq!(
            prose.matches(r#"href="../docs/guide/b.html"#).count(),
            6,
            "{prose}"
        );
        let shown = prose
            .split(r#"src="../../"#)
            .skip(1)
            .map(|rest| project.read(&format!("dist/site/{}", rest.split('"').next().unwrap())));
        assert_eq!(Vec::from_iter(shown), [image, "Logo"]);
    }
}

#[test]
fn one_missing_folder_is_one_finding() {
    let project = Project::with(&[("docs/wiki.md", "[[Nowhere]]")]);
    (0..30).for_each(|n| {
        project.write(
            &format!("docs/p{n}.md"),
            format!("[a](/old/{n}/x) ![](/old/img/{n}.png)"),
        )
    });
    assert_eq!(
        project.problems(),
        ["broken-link docs/p0.md:1", "broken-link docs/wiki.md:1"]
    );
}

#[test]
fn a_diagram_is_an_image_with_its_source_or_else_code_with_a_warning() {
    let fenced = |source: &str| format!("```mermaid\n{source}\n```\n");
    let huge = String::from_iter((0..300).map(|n| format!("a{n} --> a{}\n", n + 1)));
    let project = Project::with(&[
        (
            "docs/good.md",
            &fenced(
                "flowchart LR\nA[\"<script>alert(1)</script>\"] --> B\nclick A \"javascript:alert(1)\"",
            ),
        ),
        (
            "docs/gantt.md",
            &fenced("gantt\ndateFormat YYYY-MM-DD\nTask :a, 2027-01-01, 3d"),
        ),
        (
            "docs/random.md",
            &[
                "gitGraph\ncommit\nbranch x\ncommit\ncheckout main\nmerge x",
                "block-beta\na space\nblock\nb\nend",
                "stateDiagram-v2\nA --> [*]",
            ]
            .map(fenced)
            .concat(),
        ),
        ("docs/bad.md", &fenced("flowchart LR\nA --> [")),
        (
            "docs/wide.md",
            &fenced("block-beta\ncolumns 99999999\na space:99999999 b"),
        ),
        ("docs/huge.md", &fenced(&format!("flowchart LR\n{huge}"))),
    ]);
    assert_eq!(
        project.problems(),
        [
            "broken-diagram docs/bad.md:1",
            "broken-diagram docs/huge.md:1",
            "broken-diagram docs/wide.md:1"
        ]
    );
    project.build();
    let good = project.read("dist/site/en/docs/good.html");
    assert!(
        good.contains(r#"src="data:image/svg+xml,"#)
            && good.contains("--&gt; B")
            && !good.contains("<script>alert")
    );
    assert!(
        !project
            .read("dist/site/en/docs/bad.html")
            .contains("data:image")
    );
    crate::support::Run::of(
        project
            .command(&["build", "--out", "other"])
            .env("TZ", "Asia/Tokyo"),
    )
    .exits(0);
    assert!(project.tree("other/site") == project.tree("dist/site"));
}

#[test]
fn a_skill_is_translated_on_the_site_and_in_bundles() {
    let project = Project::with(&[
        ("agents/a.yaml", "languages: [en, de]\nskills: [refund]"),
        (
            "skills/refund/SKILL.md",
            "---\ndescription: Pays back.\n---\nRefund.",
        ),
        (
            "skills/refund/SKILL.de.md",
            "---\ndescription: Zahlt zurück.\n---\nErstatten.",
        ),
    ]);
    project.run(&["translations", "accept", "refund"]).exits(0);
    project.build();
    let skill = |language| {
        project.json(&format!("dist/bundles/a/{language}/bundle.json"))["skills"].clone()
    };
    assert_eq!(
        crate::support::rows(&skill("de"), &["description", "content", "files"]),
        ["Zahlt zurück. Erstatten. []"]
    );
    assert_eq!(skill("en")[0]["content"], "Refund.");
    assert!(
        project
            .read("dist/site/de/skills/refund.html")
            .contains("Erstatten.")
    );
    assert_eq!(
        project.diff(&["dist/bundles"])["files"],
        serde_json::json!([])
    );

    project.replace("skills/refund/SKILL.md", "Refund.", "Refund in full.");
    project.build().says("stale-translation");
    assert_eq!(skill("de")[0]["content"], "Refund in full.");
}

#[test]
fn pages_speak_the_readers_language_and_make_no_false_claim() {
    let project = Project::with(&[
        (
            "katalog.yaml",
            "labels: {tags: {prices: {de: Preise}}, teams: {legal: {de: Recht}}}",
        ),
        (
            "context/tone.md",
            "---\nowner: legal\ntags: [prices]\n---\nBe kind. [x](gone.md)",
        ),
        ("context/tone.de.md", "Sei nett."),
        (
            "context/pay.md",
            "---\nowner: hr\nvisibility: private\n---\nPay.",
        ),
        (
            "agents/a.yaml",
            "owner: hr\nstatus: draft\nlanguages: [en]\ncontext: [tone, pay]",
        ),
    ]);
    project.build();
    let [german, polish] =
        ["de", "pl"].map(|it| project.read(&format!("dist/site/{it}/context/tone.html")));
    assert!(
        german.contains("<dd>Recht</dd>")
            && german.contains("<dd>Preise</dd>")
            && polish.contains("<dd>legal</dd>")
    );
    assert!(
        german.contains(r#"<pre class="exact" lang="en">Be kind."#)
            && german.contains("die Fassung EN")
    );
    assert!(
        project
            .read("dist/site/pl/health.html")
            .contains("prowadzi donikąd")
    );
    assert!(
        project
            .read("dist/site/en/index.html")
            .contains("inject · draft")
    );
    assert!(
        project
            .read("dist/site/bindings.csv")
            .ends_with("a (draft)\r\ntone,9,inject\r\n(restricted files),,1\r\n"),
        "{}",
        project.read("dist/site/bindings.csv")
    );
}

#[test]
fn katalogs_own_manual_builds_without_a_warning() {
    let (project, checkout) = (
        Project::empty(),
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")),
    );
    let out = project.path("manual");
    let run = |arguments: &[&str]| {
        crate::support::Run::of(project.command(arguments).current_dir(checkout)).exits(0)
    };
    run(&["check", "--strict"]);
    run(&["build", "--out", out.to_str().unwrap()]);
    let listed = tree_of(&project.read("manual/site/en/index.html"));
    let pages = crate::support::tree(&checkout.join("docs"))
        .into_keys()
        .filter(|path| path.ends_with(".md"));
    assert_eq!(
        Vec::from_iter(pages.filter(|page| !listed.contains(&page.replace(".md", ".html")))),
        [""; 0]
    );
}

fn tree_of(html: &str) -> String {
    html.split(r#"class="tree""#)
        .nth(1)
        .unwrap()
        .split("</nav>")
        .next()
        .unwrap()
        .to_owned()
}

#[test]
fn an_image_is_as_restricted_as_its_original() {
    let project = Project::with(&[
        ("katalog.yaml", "translation_layout: folders"),
        ("context/hr/.meta.yaml", "owner: hr\nvisibility: private"),
        ("context/hr/chart.png", "Secret"),
        ("context/de/hr/chart.png", "Geheim"),
        ("context/a.md", "![](hr/chart.png) ![](de/hr/chart.png)"),
    ]);
    project.build().says("restricted-link");
    assert!(!project.has("dist/site/images"));
}

#[test]
fn a_link_may_leave_out_numbers_and_name_a_pinned_heading_by_its_words() {
    let project = Project::with(&[
        ("docs/02-api/01-intro.md", "## Two words {#two}"),
        ("docs/a.md", "[a](/api/intro) [[intro#Two words]]"),
    ]);
    project.build();
    let page = project.read("dist/site/en/docs/a.html");
    assert!(
        page.contains("01-intro.html\">a</a>") && page.contains("01-intro.html#two"),
        "{page}"
    );
}

#[test]
fn one_column_of_decimal_commas_stays_one() {
    for (csv, cells) in [
        ("12,50\n3,20", 2),
        ("Preis, netto\n12,50\n3,20", 3),
        ("size,count\n12,50\n3,20", 6),
    ] {
        let project = Project::with(&[("context/p.csv", csv)]);
        project.build();
        let page = project.read("dist/site/en/context/p.html");
        assert_eq!(
            page.matches("</td>").count() + page.matches("</th>").count(),
            cells,
            "{csv}"
        );
    }
}

#[test]
fn with_very_many_bindings_pages_leave_their_tables_to_the_matrix() {
    let project = Project::with(&[("katalog.yaml", "languages: [en]")]);
    for number in 0..230 {
        project.write(&format!("context/f{number}.md"), "Text.");
        project.write(&format!("agents/a{number}.yaml"), "context: {'*': off}");
    }
    project.run(&["build", "--only", "site"]).exits(0);
    let page = project.read("dist/site/en/agents/a99.html");
    assert_eq!(page.matches("../context/").count(), 5);
    let matrix = page
        .split("\"../bindings~")
        .nth(1)
        .unwrap()
        .split('"')
        .next()
        .unwrap();
    assert!(
        project
            .read(&format!("dist/site/en/bindings~{matrix}"))
            .contains("agents/a99.html")
    );
}

#[test]
fn folders_are_kept_apart_and_list_their_files_by_title() {
    let project = Project::with(&[
        ("context/C#/a.md", "# Zebra"),
        ("context/C#/b.md", "# Ant"),
        ("context/C++/c.md", "# Bee"),
    ]);
    project.build();
    let sharp = project.read("dist/site/en/folders/c.html");
    assert!(sharp.split("Zebra").next().unwrap().contains("Ant") && !sharp.contains("Bee"));
    assert_eq!(
        links(
            &project.read("dist/site/en/context/c/c.html"),
            r#"class="crumbs""#
        ),
        ["All folders", "C++"]
    );
}

#[test]
fn an_agents_page_has_all_its_tools_and_the_turns_of_its_month() {
    let project = Project::with(&[
        (
            "context/a.md",
            "---\ndescription: All about refunds.\n---\nText.",
        ),
        (
            "tools.yaml",
            "- {name: find, description: Finds., parameters: {type: object, properties: {ids: {type: array, items: {type: integer}}, mode: {enum: [a, b]}}, required: [ids]}}",
        ),
        (
            "agents/a.yaml",
            "model: GPT-4.1\nlanguages: [en]\nturns_per_month: 12345\ncontext: {a: link}\ntools: [tools.yaml]\nhandoffs: [b, quokka]",
        ),
        ("agents/b.yaml", "model: gpt-4.1\ninstructions: Help."),
        (
            "agents/quokka.yaml",
            "owner: hr\nvisibility: private\ninstructions: Help.",
        ),
    ]);
    project.build();
    let page = project.read("dist/site/en/agents/a.html");
    for part in [
        "ids: integer[]",
        "list_context",
        "read_context",
        "name: string",
        "transfer_to_b",
        "12,345",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("quokka"));
    let list = project.read("dist/site/en/agents.html").to_lowercase();
    assert_eq!(list.matches(r#"<option value="gpt-4.1""#).count(), 1);
}
