//! `katalog translations`.

use crate::support::Project;

/// Each as `language state source`, without those that are missing.
fn states(project: &Project) -> Vec<String> {
    let report = project
        .run(&["translations", "status", "--format", "json"])
        .exits(0)
        .json();
    let rows = report["translations"].as_array().unwrap().iter();
    rows.filter(|row| row["state"] != "missing")
        .map(|row| {
            ["language", "state", "source"]
                .map(|key| row[key].as_str().unwrap())
                .join(" ")
        })
        .collect()
}

#[test]
fn a_pin_changes_no_other_byte() {
    for (before, after) in [
        ("Eins.", "---\nsource_sha: PIN\n---\n\nEins."),
        (
            "---\n\nEine Linie.\n",
            "---\nsource_sha: PIN\n---\n\n---\n\nEine Linie.\n",
        ),
        ("---\n---\nEins.", "---\nsource_sha: PIN\n---\nEins."),
        (
            "---\nsource_sha: 012 # alt\ntitle: Ä\n---\nEins.",
            "---\nsource_sha: PIN # alt\ntitle: Ä\n---\nEins.",
        ),
        (
            "---\nsource_sha:\n---\nEins.",
            "---\nsource_sha: PIN\n---\nEins.",
        ),
        (
            "---\ndescription: >\n  Lang.\n---\nEins.",
            "---\ndescription: >\n  Lang.\nsource_sha: PIN\n---\nEins.",
        ),
        (
            "\u{feff}---\r\ntitle: Ä\r\n---\r\nEins.\r\n",
            "\u{feff}---\r\ntitle: Ä\r\nsource_sha: PIN\r\n---\r\nEins.\r\n",
        ),
        (
            "\u{feff}Eins.\r\n",
            "\u{feff}---\r\nsource_sha: PIN\r\n---\r\n\r\nEins.\r\n",
        ),
    ] {
        let project = Project::with(&[("context/x.md", "One."), ("context/x.de.md", before)]);
        project
            .run(&["translations", "accept", "context/x.de.md"])
            .exits(0);
        let pinned = project.read("context/x.de.md");
        let pin = &pinned[pinned.find('"').unwrap()..][..14];
        assert_eq!(pinned, after.replace("PIN", pin));
        assert_eq!(states(&project), ["de current context/x.md"]);
    }
}

#[test]
fn unpinned_covers_data_files_and_docs_and_leaves_stale_ones_stale() {
    let project = Project::with(&[
        ("context/a.csv", "a,b"),
        ("context/a.de.csv", "ä,b"),
        ("context/a.pl.csv", "ą,b"),
        ("context/a.pl.csv.meta.yaml", "title: Ą"),
        ("context/b.md", "B."),
        ("context/b.de.md", "---\nsource_sha: abc\n---\nB."),
        ("docs/c.md", "C."),
        ("docs/c.de.md", "C."),
    ]);
    project
        .run(&["translations", "accept", "--unpinned"])
        .exits(0);
    assert_eq!(project.read("context/a.de.csv"), "ä,b");
    assert_eq!(
        states(&project),
        [
            "de current context/a.csv",
            "pl current context/a.csv",
            "de stale context/b.md",
            "de current docs/c.md"
        ]
    );
    let status = project
        .run(&["translations", "status"])
        .says("1 stale, 0 unpinned, 2 missing, 3 current");
    assert_eq!(
        status.stdout,
        "stale     de  context/b.de.md\nmissing   pl  context/b.md\nmissing   pl  docs/c.md\n"
    );
}

#[test]
fn a_name_stands_for_all_its_translations_or_for_one_language() {
    let project = Project::with(&[
        ("context/x.md", "X."),
        ("context/x.de.md", "X."),
        ("context/x.pl.md", "X."),
    ]);
    project.run(&["translations", "accept", "x"]).exits(0);
    project.write("context/x.md", "Y.");
    project
        .run(&["translations", "accept", "x", "--lang", "pl"])
        .exits(0);
    assert_eq!(
        states(&project),
        ["de stale context/x.md", "pl current context/x.md"]
    );
}

#[test]
fn a_mistake_pins_nothing() {
    let project = Project::with(&[
        ("context/alone.md", "Alone."),
        ("context/bad.md", "---\ndescription: [\n---\nBad."),
        ("context/bad.de.md", "Schlecht."),
        ("context/x.md", "X."),
        ("context/x.de.md", "X."),
    ]);
    let before = project.tree("");
    let accept = |rest: &[&str]| project.run(&[&["translations", "accept"], rest].concat());
    accept(&[]).exits(2);
    accept(&["x", "nothing"]).exits(2).says("no file `nothing`");
    accept(&["x", "alone"]).exits(2).says("no translation");
    accept(&["x", "--lang", "fr"])
        .exits(2)
        .says("not a language");
    accept(&["x", "bad"]).exits(1).says("invalid YAML");
    assert_eq!(project.tree(""), before);
}

#[test]
fn a_decomposed_file_name_is_found_on_disk() {
    let project = Project::with(&[
        ("context/gro\u{308}ße.md", "Size."),
        ("context/gro\u{308}ße.de.md", "Größe."),
    ]);
    project.run(&["translations", "accept", "größe"]).exits(0);
    assert_eq!(states(&project), ["de current context/größe.md"]);
}

#[test]
fn the_example_is_pinned() {
    assert!(
        states(&Project::example())
            .iter()
            .all(|row| row.contains(" current "))
    );
}
