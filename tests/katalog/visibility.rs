//! Restricted things are nowhere on another audience's site, and doubt is an error.

use crate::support::Project;

const MARKER: &str = "zebrafish";

fn restricted(settings: &str) -> Project {
    let front = format!(
        "---\ntitle: {MARKER}\ndescription: All on the {MARKER} and its price.\ntags: [{MARKER}]\n{settings}\n---\n"
    );
    let project = Project::with(&[
        ("context/open.md", "Open."),
        (
            "agents/seller.yaml",
            "owner: sales\nlanguages: [en, de]\ncontext: ['**']\nskills: [zebrafish-skill]",
        ),
        ("agents/helper.yaml", "owner: support\ncontext: ['**']"),
        (
            "context/zebrafish/pic.svg",
            "<svg><title>zebrafish</title></svg>",
        ),
    ]);
    project.write(
        "context/zebrafish/terms.md",
        format!("{front}# The {MARKER}\u{200b}\n\n![x](pic.svg) [y](gone.md)"),
    );
    project.write(
        "context/zebrafish/terms.de.md",
        format!("---\nsource_sha: '0'\n{settings}\n---\nDer {MARKER}."),
    );
    project.write(
        "context/zebrafish/terms.fr.md",
        format!("---\n{settings}\n---\nLe {MARKER}."),
    );
    project.write("context/zebrafish.csv", MARKER);
    project.write("context/zebrafish.csv.meta.yaml", settings);
    project.write(
        "skills/zebrafish-skill/SKILL.md",
        format!("{front}{MARKER}"),
    );
    project.write("docs/zebrafish.md", format!("{front}{MARKER}"));
    project.write(
        "agents/zebrafish.yaml",
        format!("{settings}\ninstructions: {MARKER}\ncontext: [open]"),
    );
    project
}

fn pages_with_marker(project: &Project) -> Vec<String> {
    let site = project.tree("dist/site");
    assert!(site.contains_key("en/index.html"));
    let marked = site.into_iter().filter(|(path, bytes)| {
        path.contains(MARKER)
            || String::from_utf8_lossy(bytes)
                .to_lowercase()
                .contains(MARKER)
    });
    marked.map(|(path, _)| path).collect()
}

#[test]
fn a_marker_is_on_the_site_of_the_owner_and_the_granted_only() {
    for (settings, finance_sees) in [
        ("owner: sales\nvisibility: team\ngrants: [Finance]", true),
        ("owner: sales\nvisibility: private", false),
    ] {
        let project = restricted(settings);
        // In one folder, so that each build must also remove what the one before showed.
        for (audience, sees) in [
            ("sales", true),
            ("", false),
            ("finance", finance_sees),
            ("support", false),
        ] {
            let arguments = ["build", "--audience", audience];
            project
                .run(&arguments[..if audience.is_empty() { 1 } else { 3 }])
                .exits(0);
            let marked = pages_with_marker(&project);
            assert_eq!(!marked.is_empty(), sees, "{audience}: {marked:?}");
        }
        assert!(
            project
                .read("dist/site/en/agents/seller.html")
                .contains("2 restricted files")
        );
        assert!(
            project
                .read("dist/bundles/seller/en/prompt.md")
                .contains(MARKER)
        );
        assert!(
            !project
                .read("dist/bundles/helper/en/bundle.json")
                .contains(MARKER)
        );
    }
}

#[test]
fn an_agent_binds_only_what_its_owner_may_see() {
    let project = Project::with(&[
        (
            "context/a.md",
            "---\nowner: sales\nvisibility: team\ngrants: finance, legal\n---\nA",
        ),
        (
            "skills/s/SKILL.md",
            "---\ndescription: D\nowner: sales\nvisibility: private\n---\nS",
        ),
        ("agents/granted.yaml", "owner: legal\ncontext: [a]"),
        (
            "agents/other.yaml",
            "owner: support\ncontext: [a]\nskills: [s]",
        ),
        ("agents/ownerless.yaml", "context: [a]"),
    ]);
    let expected = ["other.yaml:2", "other.yaml:3", "ownerless.yaml:1"];
    assert_eq!(
        project.problems(),
        expected.map(|place| format!("not-granted agents/{place}"))
    );
}

#[test]
fn doubt_about_visibility_is_an_error() {
    let private = "---\nowner: sales\nvisibility: private\n---\nText.";
    let cases: &[&[(&str, &str)]] = &[
        &[(
            "context/a.md",
            "---\nvisibility: private\ntitle: [open\n---\nText.",
        )],
        &[("context/a.md", "---\nvisibility: private\nText.")],
        &[("context/a.md", "---\ntitle: A\n\nText.")],
        &[(
            "context/a.md",
            "---\nlayout: x\nvisibility: private\n--\nText.",
        )],
        &[("context/a.md", "---\nvisibilty: private\n---\nText.")],
        &[("context/a.md", "---\nVisibility: private\n---\nText.")],
        &[("context/a.md", "---\nvisibility:private\n---\nText.")],
        &[("context/a.md", "---\nvisibility:\n---\nText.")],
        &[("context/a.md", "---\nvisibility: secret\n---\nText.")],
        &[(
            "context/a.md",
            "---\nvisibility: private\nvisibility: org\n---\nText.",
        )],
        &[("context/a.md", "---\ngrants: [sales]\n---\nText.")],
        &[(
            "context/a.md",
            "---\ntitle: A\n  visibility: private\n---\nText.",
        )],
        &[(
            "context/a.md",
            "---\ndescription: |\n  A\n---\nvisibility: private\n---\nText.",
        )],
        &[(
            "context/a.md",
            "---\nmeta:\n  visibility: private\n---\nText.",
        )],
        &[("context/a.md", "visibility: private\n---\nText.")],
        &[(
            "context/a.md",
            "+++\n[extra]\nvisibility = \"private\"\n+++\nText.",
        )],
        &[(
            "context/a.md",
            "# Title\n\n---\nvisibility: private\n---\nText.",
        )],
        &[("context/a.txt", private)],
        &[
            ("context/a.txt", private),
            ("context/a.txt.meta.yaml", "title: A"),
        ],
        &[("context/a.md", "Text."), ("context/a.de.md", private)],
        &[
            ("context/a.md", private),
            ("context/a.de.md", "---\nvisibility: org\n---\nText."),
        ],
        &[
            ("context/a.md", "Text."),
            ("context/a.md.meta.yaml", "visibility: private"),
        ],
        &[
            ("context/a.csv", "a"),
            ("context/a.meta.yaml", "visibility: private"),
        ],
        &[
            ("context/a.csv", "a"),
            ("context/a.csv.meta.yaml", "visibility private"),
        ],
        &[
            ("context/a.csv", "a"),
            ("context/a.csv.meta.yaml", "visibility: private"),
            (".gitignore", "*.meta.yaml"),
        ],
        &[("agents/a.yaml", "visibilty: private")],
        &[("skills/a/SKILL.md", "---\nvisibility: privat\n---\nText.")],
        &[("docs/a.md", "---\nvisibility: private\nText.")],
    ];
    for files in cases {
        let project = Project::with(files);
        assert_eq!(project.run(&["build"]).code, Some(1), "{files:?}");
        assert!(!project.has("dist"));
    }
}

#[test]
fn a_file_in_one_language_stands_beside_restricted_ones() {
    let project = Project::with(&[
        (
            "context/secret.md",
            "---\nowner: sales\nvisibility: private\n---\nText.",
        ),
        ("context/a.pl.md", "Tekst."),
    ]);
    assert_eq!(project.problems(), [""; 0]);
}

#[cfg(unix)]
#[test]
fn a_link_does_not_open_a_restricted_file() {
    let project = Project::with(&[
        ("context/a.csv", "a"),
        ("context/a.csv.meta.yaml", "visibility: private"),
    ]);
    std::os::unix::fs::symlink("a.csv", project.path("context/b.csv")).unwrap();
    assert_eq!(project.problems(), ["unclear-visibility context/b.csv"]);
}
