//! Follows every address on a site, as a browser would under a sub-path or from `file://`.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::percent_decode_str;
use regex::Regex;

use crate::support::{Project, Tree};

/// Each address that leads to no file or id, leaves the site's folder or loads from another host,
/// and each id that a page has twice.
pub fn faults(site: &Tree) -> Vec<String> {
    let attribute = Regex::new(r#"<(\w+)[^<>]*? (href|src)="([^"]*)""#).unwrap();
    let id = Regex::new(r#"<[^<>]*? id="([^"]*)""#).unwrap();
    // It is served at other addresses than its own.
    let pages = site
        .iter()
        .filter(|(path, _)| path.ends_with(".html") && *path != "404.html");
    let pages: BTreeMap<_, _> = pages
        .map(|(path, bytes)| (&**path, str::from_utf8(bytes).unwrap()))
        .collect();
    assert!(!pages.is_empty());

    let mut faults = Vec::new();
    let mut ids = BTreeSet::new();
    for (path, html) in &pages {
        let repeated = id
            .captures_iter(html)
            .filter(|found| !ids.insert(format!("{path}#{}", &found[1])));
        faults.extend(repeated.map(|found| format!("{path} repeats the id {}", &found[1])));
    }
    for (path, html) in &pages {
        for found in attribute.captures_iter(html) {
            let (whole, [tag, _, address]) = found.extract();
            let leads_somewhere = if address.starts_with("data:image/") {
                tag == "img"
            } else if ["https:", "http:", "mailto:"]
                .iter()
                .any(|scheme| address.starts_with(scheme))
            {
                tag == "a" || whole.contains("canonical") || whole.contains("alternate")
            } else {
                resolve(path, address)
                    .is_some_and(|target| site.contains_key(&target) || ids.contains(&target))
            };
            if !leads_somewhere {
                faults.push(format!("{path} → {address}"));
            }
        }
    }
    faults
}

fn resolve(page: &str, address: &str) -> Option<String> {
    let address = percent_decode_str(address.split('?').next()?).decode_utf8_lossy();
    if address.starts_with('#') {
        return Some(format!("{page}{address}"));
    }
    let mut parts: Vec<_> = page.split('/').collect();
    parts.pop();
    for part in address.split('/') {
        match part {
            "" => return None,
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

#[test]
fn the_example_has_no_broken_address() {
    let project = Project::example();
    project.run(&["build", "--audience", "sales"]).exits(0);
    assert_eq!(faults(&project.tree("dist/site")), [""; 0]);
}

#[test]
fn the_crawl_finds_what_is_broken() {
    let html = r##"<a href="gone.html"><a href="#no"><a href="/en/a.html"><script src="https://a.example/a.js">"##;
    assert_eq!(
        faults(&Tree::from([("en/a.html".into(), html.into())])).len(),
        4
    );
}

#[test]
fn names_of_our_own_pages_are_free_for_users() {
    let project = Project::with(&[
        ("context/index.md", "[a](data/search-0.md)"),
        ("context/data/search-0.md", "[b](../Łódź.md#größe)"),
        (
            "context/Łódź.md",
            "## Größe\n\n## Größe\n\n## k:main\n\ntext[^1] again[^1]\n\n[^1]: note",
        ),
        ("docs/bindings.md", "[c](../skills/s/SKILL.md)"),
        (
            "skills/s/SKILL.md",
            "---\nname: s\ndescription: Does it.\n---\n[d](a.md#gone) [e](a.txt#gone) [g](a.md#Größe)",
        ),
        ("skills/s/a.md", "## Größe\n\n[f](SKILL.md) [h](#gone)"),
        ("skills/s/a.txt", "text"),
        ("agents/index.yaml", "context: [index]\nskills: [s]\n"),
    ]);
    project.build();
    assert_eq!(project.problems(), [""; 0]);
    assert_eq!(faults(&project.tree("dist/site")), [""; 0]);
}

#[test]
fn a_large_project_is_paged_and_loses_nothing() {
    let project = Project::with(&[("katalog.yaml", "languages: [en]\n")]);
    for number in 0..230 {
        project.write(
            &format!("context/f{number:03}.md"),
            format!("Text {number}."),
        );
        let bound = if number == 0 {
            "'*'".into()
        } else {
            format!("f000, f{number:03}")
        };
        project.write(
            &format!("agents/a{number:03}.yaml"),
            format!("context: [{bound}]\n"),
        );
    }
    project.build();
    let site = project.tree("dist/site");
    assert_eq!(faults(&site), [""; 0]);

    let across = |stem: &str, marker: &str| {
        let parts = site
            .iter()
            .filter(|(path, _)| path.starts_with(stem) && path.ends_with(".html"));
        parts
            .map(|(_, html)| str::from_utf8(html).unwrap().matches(marker).count())
            .collect::<Vec<_>>()
    };
    assert_eq!(across("en/index", "<article"), [60, 60, 60, 50]);
    assert_eq!(across("en/context/f000", r#"<th scope="row">"#), [200, 30]);
    assert_eq!(across("en/agents/a000", r#"<th scope="row">"#), [200, 30]);
    let cells = across("en/bindings", "<td class=inject>");
    assert!(cells.len() > 1);
    assert_eq!(cells.iter().sum::<usize>(), 230 + 229 * 2);
    assert_eq!(across("en/context/f000.html", "<path "), [9]);
}
