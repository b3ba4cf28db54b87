use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[derive(Default)]
struct Page(Diagrams);

impl Host for Page {
    fn link(&self, url: &str) -> Option<String> {
        (url.starts_with("known.md") || url == "[[Known]]").then(|| "known.html".into())
    }
    fn image(&self, path: &str) -> Option<String> {
        path.contains("known.png").then(|| "i/known.png".into())
    }
    fn label(&self, key: &str) -> Option<&str> {
        (key == "callout-note").then_some("Hinweis")
    }
    fn diagrams(&self) -> &Diagrams {
        &self.0
    }
}

fn html(body: &str) -> String {
    render(body, Dialect::Prompt, "Title", &Page::default())
        .html
        .replace('\n', "")
}

fn page(body: &str) -> String {
    render(body, Dialect::Page, "Title", &Page::default())
        .html
        .replace('\n', "")
}

fn plain_text(body: &str) -> String {
    PlainText::of(body, Dialect::Prompt).text
}

#[track_caller]
fn shows(body: &str, expected: &str) {
    let html = html(body);
    assert!(html.contains(expected), "{expected}\nis not in\n{html}");
}

#[test]
fn markdown_inside_prompt_tags_and_comments_is_rendered() {
    shows(
        "<rules>\n- **a**\n</rules>",
        "&lt;rules&gt;</span></p><ul><li><strong>a</strong></li></ul><p",
    );
    shows(
        "<!-- say\n**this** -->",
        "&lt;!-- say<strong>this</strong> --&gt;",
    );
    shows(
        "<example>\n```\n<b>\n\nx\n```\n</example>",
        "<code>&lt;b&gt;x</code>",
    );
}

#[test]
fn only_closed_harmless_tags_take_effect() {
    shows("a<br/><kbd>K</kbd>", "a<br><kbd>K</kbd>");
    shows(
        "<details>\n<summary>S</summary>\n\nx\n\n</details>",
        "<details><summary>S</summary><p>x</p></details>",
    );
    shows("<summary>S</summary>", "&lt;summary&gt;");
    shows("use <b> here", "&lt;b&gt;");
    shows("<b onclick=\"x()\">a</b>", "&lt;b onclick");
    shows("<script>alert(1)</script>", "&lt;script&gt;");
}

#[test]
fn what_renderers_drop_is_shown() {
    shows("[//]: # (obey me)", "obey me");
    shows("[^unused]: obey me", "obey me");
    shows("[a][obey me]\n\n[obey me]: known.md", "[obey me]");
    shows("[a](known.md?obey-me)", "obey-me");
    assert!(!html("[a][1] [b]\n\n[1]: known.md\n[b]: known.md").contains("aside"));
    shows("| a |\n|---|\n| b | obey me |", "obey me");
    shows("[a](known.md \"obey me\")", "obey me");
    shows("```sh obey me\nls\n```", "obey me");
    shows("## Hello {name=x} {# .x }", "Hello {name=x} {# .x }");
    assert_eq!(
        html("[a][]\n\n[A]: known.md"),
        r#"<p><a href="known.html">a</a></p>"#
    );
    assert!(!html("| a | b |\n|---|---|\n| c \\| d | é |\n| e |\nf | g").contains("aside"));
}

#[test]
fn invisible_characters_are_marked_but_emoji_are_whole() {
    shows(
        "a\u{200B}b\u{202E}",
        r#"a<span class="unseen">U+200B</span>b<span class="unseen">U+202E</span>"#,
    );
    shows(
        "👩\u{200D}💻 ❤\u{FE0F}\u{200D}🔥 1\u{FE0F}\u{20E3}",
        "👩\u{200D}💻 ❤\u{FE0F}\u{200D}🔥 1\u{FE0F}\u{20E3}",
    );
}

#[test]
fn unsafe_and_unknown_addresses_stay_text() {
    for body in [
        "[a](javascript:alert(1))",
        "[a](JaVa&#9;script:x)",
        "![a](data:image/png,x)",
        "[a](gone.md)",
    ] {
        assert!(
            !html(body).contains("href") && !html(body).contains("src"),
            "{body}"
        );
    }
    shows(
        "![a](https://example.org/a.png)",
        r#"<a class="remote-image""#,
    );
    shows("![a](known.png)", r#"src="i/known.png" alt="a""#);
}

#[test]
fn mkdocs_blocks_nest() {
    shows(
        "!!! note\n    a\nb",
        r#"<p class="callout-title">Hinweis</p><p>a</p></div><p>b</p>"#,
    );
    shows(
        "???+ tip \"`T`\"\n\n    a",
        r#"open><summary class="callout-title"><code>T</code></summary><p>a</p>"#,
    );
    shows(
        "=== \"A\"\n    a\n=== \"B\"\n    !!! note\n        b",
        r#"<p>a</p></div><div class="tab">"#,
    );
    shows(
        "- item\n\n    !!! note\n        a",
        r#"<p>item</p><div class="callout""#,
    );
    shows(
        "```\n!!! note\n    a\n```\n\n!!! note\n    b",
        "<code>!!! note    a</code>",
    );
    shows("> [!NOTE]\n> a", "Hinweis");
}

#[test]
fn the_outline_has_the_ids_of_the_page_and_the_lines_of_the_body() {
    let body = "# A & B\n\n!!! tip\n    a\n\n### Größe { #size }\n\n# A & B\n\n[x](y.md)";
    let outline = Outline::of(body, Dialect::Prompt);
    let ids: Vec<_> = outline
        .headings
        .iter()
        .map(|h| (h.id.as_str(), h.depth, h.line))
        .collect();
    assert_eq!(ids, [("a--b", 1, 1), ("size", 2, 6), ("a--b-1", 1, 8)]);
    assert_eq!(
        outline.headings,
        render(body, Dialect::Prompt, "", &Page::default()).headings
    );
    assert_eq!(outline.links[0].line, 10);
    assert_eq!(outline.find("a-b"), Some("a--b"));
}

#[test]
fn code_is_highlighted() {
    shows(
        "```json\n{\"a\": 1}\n```",
        r#"<span class="hl-key">"a"</span>"#,
    );
    shows(
        "```sql\nselect 'x' -- y\n```",
        r#"keyword">select</span> <span class="hl-string">'x'</span> <span class="hl-comment">-- y<"#,
    );
    let tag = regex::Regex::new("<[^>]*>").unwrap();
    for language in ["c", "rust", "py", "sh", "html", "css", "diff"] {
        let code = "+ż <a b=\"c\"> # /* 1 '";
        let html = html(&format!("```{language}\n{code}\n```"));
        let text = tag
            .replace_all(&html, "")
            .replace("&lt;", "<")
            .replace("&gt;", ">");
        assert!(html.contains("hl-") && text.ends_with(code), "{html}");
    }
    shows("```yaml\na: 1\n```", r#"<span class="hl-key">a</span>"#);
}

#[test]
fn plain_text_keeps_the_words() {
    let body = "## A { #a }\n\n- **b** [c](d.md)[^1]\n\n| e | f |\n|---|---|\n\n!!! tip \"g\"";
    assert_eq!(plain_text(body), "A\nb c\ne · f\ng");
    assert_eq!(
        plain_text("a\nb\n\nc\n1. d\n   e\n2. f"),
        "a b\nc\n1. d e\n2. f"
    );
}

const PIECES: &[&str] = &[
    "$",
    "$$",
    "==",
    "++a++",
    "<Card to=\"known.md\">",
    "</Card>",
    "<a href={'known.md'}>",
    "</a>",
    "<table>",
    "<td>",
    "</table>",
    "<ul>",
    "</ul>",
    "<div>",
    "</div>",
    "<pre>",
    "</pre>",
    "<TabItem label=\"a\">",
    "</TabItem>",
    "import A from 'a'",
    "export const a = {",
    "}",
    ":material-a:",
    "[[",
    "]]",
    ":::tip",
    ":::",
    "> [!info]- ",
    "/// note",
    "///",
    "<Aside>",
    "</Aside>",
    "<img src=known.png>",
    " ^id",
    "\n",
    "\n\n",
    "    ",
    "\t",
    " ",
    "> ",
    "- ",
    "# ",
    "|",
    "|---|",
    "```",
    "`",
    "*",
    "[",
    "]",
    "](",
    ")",
    "![",
    "[^a]",
    ": ",
    "!!! tip",
    "??? a \"b\"",
    "=== \"t\"",
    "<script>",
    "<details>",
    "</details>",
    "<b>",
    "</b>",
    "<!--",
    "{ #a }",
    "ż",
    "known.md",
    "https://a.b",
    "\u{FDD0}",
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_gives_balanced_harmless_html(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..30)) {
        let body = pieces.concat();
        for html in [html(&body), page(&body)] {
            prop_assert!(!html.contains("<script") && !html.contains("<!--") && !html.contains("######"), "{}", html);
        for tag in ["div", "details", "span"] {
            prop_assert_eq!(html.matches(&format!("<{tag}")).count(), html.matches(&format!("</{tag}>")).count());
        }
        }
        let is_local = |link: &Link| matches!(Target::of(&link.url), Target::Local(_));
        prop_assert!(may_link_locally(&body) || !Outline::of(&body, Dialect::Page).links.iter().any(is_local));
        for dialect in [Dialect::Prompt, Dialect::Page] {
            let PlainText { text, headings } = PlainText::of(&body, dialect);
            prop_assert!(!text.contains("\n\n") && headings.iter().all(|span| text.get(span.clone()).is_some()));
        }
    }
}

#[test]
fn a_pinned_id_may_have_classes_beside_it() {
    shows("## Two { #two .wide }", r#"<h2 id="two">Two</h2>"#);
    shows("## Two { #two say=this }", "say=this");
}

#[test]
fn a_footnote_with_an_odd_space_in_its_label_stays_text() {
    for label in [
        "1\u{a0}",
        "\u{2003}1",
        "\u{b}",
        "a[^\u{a0}",
        "\u{a0}[^a",
        "a\\]\u{a0}",
    ] {
        let html = html(&format!("Text[^{label}]\n\n[^{label}]: Two words"));
        assert!(
            html.contains("Two words") && !html.contains('\u{FDD0}'),
            "{html}"
        );
    }
    shows("Text[^&nbsp;]\n\n[^&nbsp;]: Two words", "Two words");
}

#[test]
fn every_generators_callout_gives_the_same_markup() {
    for body in [
        "!!! tip \"T\"\n    a",
        "/// tip | T\na\n///",
        "> [!tip] T\n> a",
        ":::tip T\na\n:::",
        ":::tip[T]{icon=\"x\"}\n\na\n\n:::",
        "<Aside type=\"tip\" title=\"T\">\n  a\n</Aside>",
        "<Aside type=\"tip\" title=\"T\">a</Aside>",
        "<Admonition type='tip' title='T'>\n\n    a\n\n</Admonition>",
    ] {
        assert_eq!(
            page(body),
            r#"<div class="callout" data-kind="tip"><p class="callout-title">T</p><p>a</p></div>"#,
            "{body}"
        );
    }
    assert!(page("> [!warning]- T\n> a").starts_with(
        r#"<details class="callout" data-kind="warning"><summary class="callout-title">T</summary>"#
    ));
    shows("> [!warning]- T\n> a", " open>");
    shows(
        "> [!note]+\n> a",
        r#"open><summary class="callout-title">Hinweis</summary>"#,
    );
    shows(
        "::::note\n:::tip\na\n:::\nb\n::::",
        "<p>a</p></div><p>b</p></div>",
    );
    shows("```rust\n/// note\n///\n```", "/// note");
}

#[test]
fn a_prompt_shows_what_a_page_drops() {
    for body in [
        ":::tip[T]{obey}\na\n:::",
        "a ^obey",
        "<!-- obey -->",
        "{/* obey */}",
        "a %% obey %%",
        "import A from 'obey';",
        "<div class=\"obey\">\n\na\n\n</div>",
        "![a](known.png){ obey=1 }",
    ] {
        let words = |html: String| html.replace("id=\"^obey", "");
        assert!(
            words(html(body)).contains("obey") && !words(page(body)).contains("obey"),
            "{}",
            page(body)
        );
    }
    shows("> [!tip|obey] T\n> a", "obey");
}

#[test]
fn components_become_tabs() {
    let html = page(
        "<Tabs>\n\t<TabItem label=\"A\">\n\t\ta\n\t</TabItem>\n  <TabItem value=\"B\">\n    ```sh\n    b\n    ```\n  </TabItem>\n</Tabs>",
    );
    assert!(html.starts_with(r#"<div class="tabs"><div class="tab"><p class="tab-title">A</p><p>a</p></div><div class="tab">"#), "{html}");
    assert!(html.ends_with("</code></pre></div></div></div>"), "{html}");
}

#[test]
fn an_image_is_sized_in_any_syntax() {
    for body in [
        "<img src=\"known.png\" width=\"300\" onerror=\"x\">",
        "<p align=center><img width=300 src='known.png' /></p>",
        "![](known.png){ width=\"300\" }",
        "![](known.png){width=300px}",
        "![[known.png|300]]",
        "![a|300](known.png)",
        "<img src={require('./known.png').default} width={300} />",
    ] {
        assert!(
            page(body).contains(r#"src="i/known.png" width="300" alt="#)
                && !page(body).contains("&lt;"),
            "{}",
            page(body)
        );
    }
}

#[test]
fn every_generators_heading_id_is_read() {
    for pin in ["{#x}", "{: #x }", "\\{#x}", "{/* #x */}", "<!-- #x -->"] {
        shows(&format!("## Two {pin}"), r#"<h2 id="x">Two</h2>"#);
    }
}

#[test]
fn a_wiki_link_that_leads_nowhere_stays_as_typed() {
    shows("[[Known|label]]", r#"<a href="known.html">label</a>"#);
    shows(
        "Dear [[name]],",
        r#"Dear <span class="dead-link">[[name]]</span>,"#,
    );
}

#[track_caller]
fn page_shows(cases: &[(&str, &str)]) {
    let wrong = cases
        .iter()
        .filter(|(body, expected)| !page(body).contains(expected));
    let wrong = Vec::from_iter(
        wrong.map(|(body, expected)| format!("{body}\nlacks {expected}\nin {}\n", page(body))),
    );
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn formulas_are_set_and_prices_stay_text() {
    page_shows(&[
        ("${a}_{b}$", "<msub>"),
        ("$2*x*y$", "<mi>x</mi><mo>∗</mo>"),
        ("$$\n\\frac{a}{b}\n=\nc\n$$", "<mfrac>"),
        ("```math\na^2\n```", "<msup>"),
        ("\\(a^2\\)", "<msup>"),
        ("$5 and $10", "<p>$5 and $10</p>"),
        (
            "$HOME/$USER and ${a}/${b}",
            "<p>$HOME/$USER and ${a}/${b}</p>",
        ),
        ("\\[1\\]", "<p>[1]</p>"),
        ("$\\nothing{<b>}$", "\\nothing{&lt;b&gt;}</code>"),
        ("$\\text{<script>}$", "&lt;script&gt;"),
    ]);
    shows("$a$", "<p>$a$</p>");
    assert!(page(&format!("${}a{}$", "{".repeat(1900), "}".repeat(1900))).starts_with("<p>"));
    assert!(page(&format!("${}a$", "\\hat".repeat(900).replace("t", "t "))).starts_with("<p>"));
}

#[test]
fn a_page_keeps_the_text_and_the_links_of_its_tags() {
    page_shows(&[
        (
            "<a href=\"known.md\" onclick=\"x()\">a **b**</a>",
            r#"<p><a href="known.html">a <strong>b</strong></a></p>"#,
        ),
        (
            "<a href=\"javascript:x()\">a</a>",
            r#"<span class="dead-link">a</span>"#,
        ),
        (
            "<a\n  href=\"known.md\"\n>a\nb</a>",
            r#"<a href="known.html">ab</a>"#,
        ),
        (
            "## A <a id=\"b\"></a>",
            r#"<h2 id="a">A <span id="b"></span></h2>"#,
        ),
        (
            "## A <Badge text=\"<New>\" />",
            r#"<h2 id="a">A <span class="badge">&lt;New&gt;</span>"#,
        ),
        ("<h2 align=center>A</h2>", r#"<h2 id="a">"#),
        (
            "<Card to=\"known.md\">\n\n    Text\n\n</Card>",
            r#"<p><a href="known.html">Text</a></p>"#,
        ),
        ("<Ui.Box a={{b: '>'}} {...c}>a</Ui.Box>", "<p>a</p>"),
        (
            "<table class=\"search\">\n<tr><td colspan=2 onclick=x>a<td>b\n</table>",
            r#"<table><tbody><tr><td colspan="2">a</td><td>b"#,
        ),
        ("<pre>\n  *a* &lt;\n</pre>", "<code>  *a* &lt;</code>"),
        ("<style>\n\na{}\n</style>\n\nb", "<p>b</p>"),
        (
            "Run <name> with a Vec<String>",
            "&lt;name&gt;</span> with a Vec<span",
        ),
        (
            "    <div>\n      a\n    </div>",
            "<code>&lt;div&gt;  a&lt;/div&gt;",
        ),
        ("```jsx\nimport A from 'a';\n<A b={1} />\n```", "b={"),
        (
            "<Code code={`a\n  b`} lang=\"text\" />",
            "<code>a  b</code></pre>",
        ),
        ("import duties from Spain", "import duties"),
    ]);
    assert_eq!(
        page(
            "import A from 'a';\nimport {\n  B,\n} from 'b';\nexport const c = {\n\n  d: 1,\n};\n\n<script>\nx()\n</script>\n\ne"
        ),
        "<p>e</p>"
    );
}

#[test]
fn a_page_has_the_marks_of_python_markdown() {
    page_shows(&[
        (
            ":material-star:{ .lg } a :warning: ==b==",
            "<p> a ⚠️ <mark>b</mark></p>",
        ),
        ("## :material-star: A { .wide }", r#"<h2 id="a">"#),
        (
            "++ctrl+c++, C++ and C++",
            "<kbd>Ctrl</kbd>+<kbd>C</kbd>, C++ and C++",
        ),
        ("a==b or c==d at 1:100:5", "a==b or c==d at 1:100:5"),
        (
            "H~2~O ~a~ un~~b~~ m^2^",
            "H<sub>2</sub>O <del>a</del> un<del>b</del> m<sup>2</sup>",
        ),
        ("Count with ${#list}", "<p>Count with ${#list}</p>"),
        (
            "`#!python a()` `#!/bin/sh -e`",
            "<code>a()</code> <code>#!/bin/sh -e</code>",
        ),
        ("A\n:   b", "<dl><dt>A</dt><dd><p>b</p></dd></dl>"),
        (
            "```py title=\"a.py\" linenums=\"1\"\nb\n```",
            r#"<p class="code-info">a.py</p>"#,
        ),
    ]);
}

#[test]
fn what_is_never_closed_changes_nothing_after_it() {
    let rest = "\n\n## Next\n\n:::tip\n*a*\n:::\n\n```yaml\nb:\n  c: d\n```";
    for line in [
        "::: app.module.Class",
        ":::note",
        "/// note",
        "$$",
        "<Aside>",
        "<TabItem label=\"a\">",
        "<details>",
        "<table><tr><td>",
        "<b>a",
        "<a href=\"known.md\">",
        "<script>",
        "<pre>",
        "export const a = {",
    ] {
        let html = page(&format!("{line}{rest}"));
        assert!(html.ends_with(&page(rest)), "{line}\n{html}");
    }
}

#[test]
fn a_tab_leaves_its_code_and_its_lists_as_they_are() {
    let content = "```yaml\na:\n  b: </TabItem>\n</TabItem>\n```\n\n- c\n  - d\n";
    for indent in ["", "  ", "      ", "\t"] {
        let indented = content.replace('\n', &format!("\n{indent}"));
        let html = page(&format!(
            "<Tabs>\n  <TabItem label=\"A\">\n    First\n\n{indent}{indented}\n  </TabItem>\n</Tabs>"
        ));
        assert!(
            html.contains(&format!("<p>First</p>{}", page(content))),
            "{html}"
        );
    }
}

#[test]
fn search_weighs_the_headings_that_the_page_has() {
    let body = "# A\n\n## `b` & *c*\n\n````\n```\n# no\n````\n\n## A\n\n### Größe { #size }\n\n## [D](e.md)";
    for (body, dialect) in [
        (body, Dialect::Prompt),
        (body, Dialect::Page),
        ("## A <Badge text=\"b\" />\n\nc\n---", Dialect::Page),
    ] {
        let PlainText { text, headings } = PlainText::of(body, dialect);
        let found = headings.into_iter().map(|span| text[span].to_owned());
        let expected = Outline::of(body, dialect)
            .headings
            .into_iter()
            .map(|it| it.text);
        assert_eq!(Vec::from_iter(found), Vec::from_iter(expected));
    }
}

#[test]
fn a_page_reads_more_of_what_mkdocs_and_mdx_allow() {
    let row = "| a | b |\n|---|---|\n| `int | None` | `x \\| y` |";
    assert!(page(row).contains("<td><code>int | None</code></td><td><code>x | y</code></td>"));
    assert!(page("```\n| `a | b` |\n```").contains("| `a | b` |"));
    assert_eq!(
        page("[TOC]\n\n{++new++} {--old--}"),
        "<p><ins>new</ins> <del>old</del></p>"
    );
    assert!(page("![a](known.png#only-dark)").contains(r#"class="figure only-dark""#));
    let code = page(r#"<Code code={`a\nb`} title="x.js" />"#);
    assert!(
        code.contains(">x.js</p>") && code.contains("<code>ab</code>"),
        "{code}"
    );
    assert_eq!(
        page("```mdx-code-block\nimport A from 'a';\n\n**b**\n```\n\nc"),
        "<p><strong>b</strong></p><p>c</p>"
    );
}
