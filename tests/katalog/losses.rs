//! Inputs that would publish what was meant to stay private, or lose what was meant to ship.

use serde_json::json;

use crate::support::Project;

const MARKER: &str = "Quokkaword";

#[track_caller]
fn assert_unpublished(project: &Project, folder: &str) {
    let files = project.tree(folder);
    assert!(!files.is_empty());
    for (path, bytes) in files {
        let text = String::from_utf8_lossy(&bytes).to_lowercase();
        assert!(!text.contains(&MARKER.to_lowercase()), "{path}");
    }
}

#[test]
fn the_settings_beside_a_tool_or_a_schema_hold() {
    for (key, path, text) in [
        ("tools", "tools/t.yaml", "name: t"),
        ("tools", "agents/t.yaml", "name: t"),
        ("output_schema", "schemas/s.json", r#"{"type": "object"}"#),
    ] {
        let manifest = format!("owner: hr\n{key}: {path}\n");
        let project = Project::with(&[("agents/a.yaml", &manifest), (path, text)]);
        project.write(&format!("{path}.meta.yaml"), "visibility: private\n");
        assert_eq!(project.problems(), ["not-granted agents/a.yaml:2"]);
        project.write("agents/a.yaml", manifest + "visibility: private\n");
        assert_eq!(project.problems(), [""; 0]);
    }
}

#[test]
fn a_comment_in_a_docs_page_is_published_nowhere() {
    let page = format!(
        "<!-- {MARKER} -->\n# Leave {{/* #leave */}}\n\nAsk {{/* {MARKER} */}}first. %% {MARKER} %% [Gone](gone.md)\n\n\
         <!--\n{MARKER}\n\n```\n{MARKER}\n```\n-->\n\n!!! note\n    Inside. <!-- {MARKER} > x -->\n\n    ```html\n    <!-- fenced -->\n    ```\n\n\
         `<!-- spanned -->`\n\n%%\n{MARKER}\n"
    );
    let project = Project::with(&[("docs/leave.md", &page)]);
    project.build();
    assert_unpublished(&project, "dist/site");
    let (html, text) = (
        project.read("dist/site/en/docs/leave.html"),
        project.read("dist/site/en/docs/leave.txt"),
    );
    assert!(html.contains(r#"id="leave""#) && html.contains("Ask first."));
    assert!(text.contains("<!-- fenced -->") && text.contains("`<!-- spanned -->`"));
    assert_eq!(project.problems(), ["broken-link docs/leave.md:4"]);
}

#[test]
fn a_draft_is_published_to_nobody() {
    let draft = |setting| format!("---\nowner: hr\n{setting}\n---\n# {MARKER}\n");
    let project = Project::with(&[
        ("docs/a.md", &draft("draft: true")),
        ("docs/b.md", &draft("publish: false")),
        ("docs/c.md", "---\nowner: hr\ndraft: false\n---\n# Open"),
        ("docs/c.de.md", &draft("draft: yes")),
    ]);
    assert_eq!(project.problems(), [""; 0]);
    project.run(&["build", "--audience", "hr"]).exits(0);
    assert_unpublished(&project, "dist/site");
    assert!(project.has("dist/site/de/docs/c.html"));
}

#[test]
fn a_personal_file_in_a_skill_goes_nowhere() {
    let company = Project::with(&[
        (
            "skills/pr/SKILL.md",
            "---\ndescription: Opens a pull request\n---\nDo it.",
        ),
        ("skills/pr/notes.local.md", MARKER),
        ("agents/a.yaml", "skills: [pr]"),
    ]);
    company.commit();
    assert_eq!(company.problems(), [""; 0]);
    company.build();
    assert_unpublished(&company, "dist");

    let settings = json!({"packages": {"company": {"git": company.root()}}});
    let team = Project::with(&[("katalog.yaml", &settings.to_string())]);
    team.run(&["pull"]).exits(0);
    assert_unpublished(&team, "katalog-packages");
}

#[test]
fn empty_settings_are_an_error() {
    for (settings, text) in [
        ("context/hr/.meta.yaml", ""),
        ("context/hr/pay.csv.meta.yaml", "\n"),
    ] {
        let project = Project::with(&[("context/hr/pay.csv", "a,b"), (settings, text)]);
        assert_eq!(
            project.problems(),
            [format!("unclear-visibility {settings}")]
        );
    }
}

#[test]
fn the_health_page_does_not_name_a_deleted_page() {
    let project = Project::with(&[
        ("katalog.yaml", &format!("nav: [a.md, {MARKER}.md]")),
        ("docs/a.md", "# A"),
    ]);
    project.build().says(MARKER);
    assert!(
        project
            .read("dist/site/en/health.html")
            .contains("broken-link")
    );
    assert_unpublished(&project, "dist/site");
}

#[test]
fn an_imported_agent_is_no_more_open_than_its_export_says() {
    let project = Project::empty();
    project.write(
        "../a.yaml",
        format!("spec_version: 9\nname: A\ninstructions: {MARKER}\n"),
    );
    project.write(
        "../b.yaml",
        "spec_version: 9\nname: B\nvisibility: org\ninstructions: Hi.\n",
    );
    project
        .run(&["import", "agenticos", "../a.yaml", "../b.yaml"])
        .exits(0);
    project.build();
    assert_unpublished(&project, "dist/site");
    assert!(project.has("dist/site/en/agents/b.html"));
}

#[test]
fn a_tool_in_yaml_keeps_its_booleans_and_numbers() {
    let tool = "name: t\nparameters:\n  type: object\n  additionalProperties: False\n  properties:\n    n: {minimum: .5, maximum: +2., enum: [0x1F, -3, 007, 1.2.3, TRUE, .inf]}\n";
    let project = Project::with(&[("agents/a.yaml", "tools: t.yaml"), ("t.yaml", tool)]);
    let bundle = project
        .run(&["bundle", "a", "--format", "json"])
        .exits(0)
        .json();
    let schema = &bundle["tools"][0]["parameters"];
    assert_eq!(schema["additionalProperties"], false);
    assert_eq!(
        schema["properties"]["n"],
        json!({"minimum": 0.5, "maximum": 2.0, "enum": [31, -3, "007", "1.2.3", true, ".inf"]})
    );
    project.replace("t.yaml", "False", "no");
    assert_eq!(project.problems(), ["invalid-schema t.yaml:4"]);
}

#[test]
fn a_pattern_that_loses_its_files_stops_the_build() {
    let project = Project::with(&[
        ("context/rules/a.md", "A."),
        ("agents/a.yaml", "context: [policies/*]"),
    ]);
    project
        .run(&["build"])
        .exits(1)
        .says("error[empty-pattern]");
    project.write(
        "agents/a.yaml",
        "context: {rules/*: inject, policies/*: off}",
    );
    project.build().says("warning[empty-pattern]");
}

#[test]
fn the_marks_of_a_template_that_nothing_fills_are_found() {
    let declared = "instructions: Hi {{name}}.\nvariables: {name: }\ncontext: [f]";
    for (manifest, file, place) in [
        (
            "name: A\ninstructions: Hi {{name}}.",
            "",
            Some("agents/a.yaml:2"),
        ),
        (
            "instructions: [f]",
            "One.\nHi {{ name }}.",
            Some("context/f.md:2"),
        ),
        (declared, "Greet {{name}}.", Some("context/f.md:1")),
        (
            "suffix: '{% if vip %}Bow.{% endif %}'",
            "",
            Some("agents/a.yaml:1"),
        ),
        (
            "instructions: [f]",
            "---\nname: p\n---\nsystem:\nHelp.\n\nuser:\nHi",
            Some("context/f.md:4"),
        ),
        (
            declared,
            "Write {{other}} or `{% if %}`.\n```\nsystem:\n```",
            None,
        ),
        (
            "instructions: Use `{{name}}` and ${{ github.ref }}.",
            "",
            None,
        ),
    ] {
        let project = Project::with(&[
            ("agents/a.yaml", manifest),
            ("context/f.md", &format!("{file}\nEnd.")),
        ]);
        let expected = place.map(|place| format!("unfilled-placeholder {place}"));
        assert_eq!(project.problems(), expected.as_slice(), "{manifest}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_that_a_clone_has_flattened_is_an_error() {
    let origin = Project::with(&[
        ("context/all/a.md", "Text."),
        ("context/short.md", "all/a.md"),
    ]);
    std::os::unix::fs::symlink("all/a.md", origin.path("context/b.md")).unwrap();
    std::os::unix::fs::symlink("all", origin.path("context/more")).unwrap();
    origin.commit();
    let clone = Project::empty();
    clone.git(&[
        "-c",
        "core.symlinks=false",
        "clone",
        "--quiet",
        origin.root().to_str().unwrap(),
        ".",
    ]);
    assert_eq!(
        clone.problems(),
        ["unsafe-link context/b.md", "unsafe-link context/more"]
    );
}

#[test]
fn a_gantt_chart_without_an_end_is_a_warning() {
    let chart = "```mermaid\ngantt\ndateFormat YYYY-MM-DD\nexcludes weekends\nWork :a, 2027-01-04, 20270301d\n```";
    let project = Project::with(&[("docs/plan.md", chart)]);
    project.build().says("warning[broken-diagram]");
}
