//! Themes, and a project's own templates.

use crate::site::{assert_says, page};
use crate::support::Project;

fn project(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.write("context/a.md", "Text.");
    project
}

#[test]
fn the_second_theme_differs_in_css_alone() {
    let version = regex::Regex::new(r"\?v=\w+").unwrap();
    let [default, slate] = ["default", "slate"].map(|theme| {
        let project = project(&[("katalog.yaml", &format!("theme: {theme}"))]);
        project.build();
        project.tree("dist/site")
    });
    let text = |bytes: &[u8]| {
        version
            .replace_all(str::from_utf8(bytes).unwrap(), "")
            .into_owned()
    };
    let differing: Vec<_> = default
        .keys()
        .filter(|path| text(&default[*path]) != text(&slate[*path]))
        .collect();
    assert_eq!(differing, ["404.html", "assets/site.css"]);
}

#[test]
fn a_project_brings_its_logo_and_colours() {
    let project = project(&[
        ("katalog.yaml", "theme: slate"),
        ("themes/slate/logo.png", "logo"),
        (
            "themes/slate/brand.css",
            "\u{feff}:root { --accent: teal; }\r\n",
        ),
    ]);
    project.build();
    assert!(
        project
            .read("dist/site/assets/site.css")
            .ends_with("\n:root { --accent: teal; }\n\n")
    );
    assert_eq!(project.read("dist/site/assets/logo.png"), "logo");
    assert!(page(&project, "en/index").contains(r#"<img src="../assets/logo.png""#));
}

#[test]
fn an_unknown_theme_is_an_error() {
    project(&[("katalog.yaml", "theme: slat")])
        .run(&["check"])
        .exits(1)
        .says("did you mean `slate`?");
}

#[test]
fn a_template_replaces_or_extends_the_built_in_one() {
    let project = project(&[
        (
            "templates/card.html",
            "<article>Card {{ card.to.name }}</article>",
        ),
        (
            "templates/base.html",
            r#"{% extends "default/base.html" %}{% block footer %}Imprint{% endblock footer %}"#,
        ),
    ]);
    project.build();
    assert_says(&project, "en/index", &["Card a", "Imprint"]);
    assert_says(&project, "de/context/a", &["Text.", "Imprint"]);
}

#[test]
fn a_template_loops_over_a_map_in_the_same_order_in_each_build() {
    let project = project(&[
        (
            "katalog.yaml",
            "labels:\n  tags: {h: H, g: G, f: F, e: E, d: D, c: C, b: B, a: A}",
        ),
        (
            "templates/card.html",
            "{% for tag, label in site.tags %}{{ label }}{% endfor %}",
        ),
    ]);
    project.build();
    assert_says(&project, "en/index", &["ABCDEFGH"]);
}

#[test]
fn a_broken_template_is_a_diagnostic_and_changes_nothing() {
    let project = project(&[]);
    project.build();
    let before = project.tree("dist");
    for (template, place) in [
        ("<p>\n{% if %}", ":2"),
        ("<p>\n\n{{ page.titel.text }}", ":3"),
        ("{% extends \"gone.html\" %}", ""),
    ] {
        project.write("templates/file.html", template);
        assert_eq!(
            project.problems(),
            [format!("broken-template templates/file.html{place}")]
        );
        project.run(&["build"]).exits(1);
    }
    assert_eq!(project.tree("dist"), before);
}
