//! The site in each language.

use crate::site::{assert_says, page, words};
use crate::support::Project;

#[test]
fn missing_and_stale_translations_are_announced() {
    let project = Project::with(&[
        ("context/a.md", "---\ntitle: Hours\n---\nUntil six."),
        (
            "context/a.de.md",
            "---\nsource_sha: \"000000000000\"\n---\nBis fünf.",
        ),
    ]);
    project.build();
    assert_says(
        &project,
        "de/context/a",
        &[
            "Das Original wurde seit dieser Übersetzung geändert",
            "Text Bis fünf.",
            "Modell Until six.",
        ],
    );
    assert_says(&project, "pl/context/a", &["jeszcze nie przetłumaczono"]);
    assert_says(
        &project,
        "en/translations",
        &["Hours a original stale missing"],
    );
    let polish = page(&project, "pl/context/a");
    for markup in [
        r#"<html lang="pl">"#,
        r#"<h1 lang="en">"#,
        r#"class="prose" lang="en""#,
    ] {
        assert!(polish.contains(markup), "{markup}");
    }
}

#[test]
fn numbers_and_order_follow_the_language() {
    let project = Project::with(&[("katalog.yaml", "languages: [en, de, pl, sv]")]);
    for (name, title) in [
        ("a", "Zebra"),
        ("b", "Äpfel"),
        ("c", "Łódź"),
        ("d", "Lublin"),
    ] {
        project.write(
            &format!("context/{name}.md"),
            format!("---\ntitle: {title}\n---\n{}", "word ".repeat(12_345)),
        );
    }
    project.build();
    let order = |language: &str| {
        let words = words(&project, &format!("{language}/index"));
        let mut titles = ["Zebra", "Äpfel", "Łódź", "Lublin"];
        titles.sort_by_cached_key(|title| words.find(title));
        titles.join(" ")
    };
    assert_eq!(order("de"), "Äpfel Łódź Lublin Zebra");
    assert_eq!(order("pl"), "Äpfel Lublin Łódź Zebra");
    assert_eq!(order("sv"), "Łódź Lublin Zebra Äpfel");
    assert_says(&project, "en/index", &["12,345 tokens", "4 files"]);
    assert_says(&project, "de/index", &["12.345 Token", "4 Dateien"]);
    assert_says(&project, "pl/index", &["12\u{a0}345 tokenów", "4 pliki"]);
}

#[test]
fn a_file_adds_a_language_or_rewords_one() {
    let french = "\u{feff}language-name = Français\r\ntitle-context = Fichiers <de> contexte\r\ncount-context =\r\n    { $count ->\r\n        [one] { $number } fichier\r\n       *[other] { $number } fichiers\r\n    }";
    let project = Project::with(&[
        ("katalog.yaml", "languages: [en, de-AT, fr, ar]"),
        ("context/a.md", "Text."),
        ("locales/fr.ftl", french),
        ("locales/de.ftl", "nav-translations = Fassungen\n"),
    ]);
    project.build();
    assert_says(
        &project,
        "fr/index",
        &["Fichiers &lt;de&gt; contexte", "1 fichier ", "Translations"],
    );
    assert_says(&project, "de-AT/index", &["Fassungen", "Kontextdateien"]);
    assert_says(&project, "index", &["English Deutsch (de-AT) Français ar"]);
    assert!(page(&project, "ar/index").contains(r#"dir="rtl""#));

    project.write("locales/fr.ftl", "search = Chercher\ncopy = { oups\n");
    project
        .run(&["build"])
        .exits(1)
        .says("broken-template")
        .says("locales/fr.ftl:");
}

#[test]
fn hreflang_and_the_sitemap_need_a_base_url() {
    let project = Project::with(&[("context/a.md", "Text.")]);
    project.build();
    assert!(
        !project.has("dist/site/sitemap.xml")
            && !page(&project, "en/context/a").contains("alternate")
    );

    project.write("katalog.yaml", "base_url: https://example.org/r&d");
    project.build();
    let address = "https://example.org/r&amp;d/pl/context/a.html";
    assert!(page(&project, "en/context/a").contains(&format!(r#"hreflang="pl" href="{address}""#)));
    assert!(
        project
            .read("dist/site/sitemap.xml")
            .contains(&format!("<loc>{address}</loc>"))
    );
}

#[test]
fn a_slip_in_a_variable_is_an_error() {
    let project = Project::with(&[
        ("katalog.yaml", "languages: [de, de-AT]"),
        ("context/a.md", "A."),
        ("locales/de-AT.ftl", "dollars = $ { $nmber }"),
    ]);
    assert_eq!(project.problems(), ["broken-template locales/de-AT.ftl:1"]);
    project
        .run(&["build"])
        .exits(1)
        .says("did you mean `$number`?");
}
