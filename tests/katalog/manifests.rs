//! Bindings, and what is said about mistakes in manifests and settings.

use crate::support::Project;

const DESCRIBED: &str = "---\ndescription: All that there is to say on NAME.\n---\nText.";

fn library() -> Project {
    let project = Project::with(&[]);
    for name in [
        "glossary",
        "policies/b",
        "policies/a",
        "policies/old/c",
        "tone",
    ] {
        project.write(
            &format!("context/{name}.md"),
            DESCRIBED.replace("NAME", name),
        );
    }
    project
}

/// Each delivered file as `name:mode`.
fn delivered(project: &Project, manifest: &str) -> String {
    project.write("agents/a.yaml", manifest);
    let json = project
        .run(&["bundle", "a", "--format", "json"])
        .exits(0)
        .json();
    let files = json["context"].as_array().unwrap().iter();
    let files = files.map(|file| format!("{}:{}", file["name"], file["mode"]).replace('"', ""));
    files.collect::<Vec<_>>().join(" ")
}

#[test]
fn patterns_are_sorted_and_names_beat_them() {
    let project = library();
    for (context, expected) in [
        (
            "{tone: inject, policies/*: link}",
            "tone:inject policies/a:link policies/b:link",
        ),
        (
            "{policies/**: link}",
            "policies/a:link policies/b:link policies/old/c:link",
        ),
        ("{policies/a: off, policies/*: link}", "policies/b:link"),
        (
            "{policies/*: link, tone: link, policies/a: inject}",
            "policies/b:link tone:link policies/a:inject",
        ),
        ("{'*': link, 'g*': inject}", "glossary:inject tone:link"),
        ("{'**/c.md': link}", "policies/old/c:link"),
    ] {
        assert_eq!(
            delivered(&project, &format!("context: {context}")),
            expected,
            "{context}"
        );
    }
}

#[test]
fn usual_spellings_are_understood() {
    let project = library();
    project.replace("context/tone.md", "description", "mode: LINK\ndescription");
    for (manifest, expected) in [
        (
            "context:\n  Glossary.md: Inject\n  context/tone.md: LINK",
            "glossary:inject tone:link",
        ),
        (
            "context: {glossary: off, tone: disabled, policies/a: false}",
            "",
        ),
        ("context:\nskills:\nmodel:", ""),
        ("context: [tone, glossary]", "tone:link glossary:inject"),
        (
            "context:\n- tone: inject\n- glossary",
            "tone:inject glossary:inject",
        ),
        ("context:\n  tone:", "tone:link"),
        ("context: glossary", "glossary:inject"),
        (
            "---\ncontext: {tone: &mode link, glossary: *mode}\n---\n",
            "tone:link glossary:link",
        ),
    ] {
        assert_eq!(delivered(&project, manifest), expected, "{manifest}");
    }
}

#[test]
fn one_run_reports_every_mistake_once_and_in_order() {
    let project = library();
    project.write(
        "katalog.yaml",
        "langauges: [en]\nchecks: {unused-file: off}",
    );
    project.write(
        "agents/a.yaml",
        "languages: [en, de, fr]\ninstructions: {en: Help.}\nmodle: gpt-4o\nbudget: many\n\
         context:\n  glosary: inject\n  tone: lnik\n  faq/*: link\nskills: [refunds]\nbudget: 1\n",
    );
    project.write("agents/b.yaml", "context:\n  *: link\n");
    insta::assert_snapshot!(project.run(&["build"]).exits(1).stderr);
    assert!(!project.has("dist"));
}

#[test]
fn a_file_bound_under_two_spellings_is_an_error() {
    let project = library();
    project.write("agents/a.yaml", "context:\n  tone: inject\n  Tone.md: link");
    assert_eq!(project.problems(), ["duplicate-key agents/a.yaml:3"]);
}

#[test]
fn yaml_slips_get_a_hint_that_fits() {
    for (manifest, hint) in [
        ("context:\n\ttone: inject", "ordinary spaces"),
        ("description: Answers: all of them", "in quotes"),
        ("instructions: {{ name }}", "in quotes"),
        ("name: A\n---\nname: B", "one document"),
        ("environments: []", "status: draft"),
        ("context: [policies]", "write `policies/*`"),
        ("context: [a]", "did you mean `policies/a`?"),
    ] {
        let project = library();
        project.write("agents/a.yaml", manifest);
        project.run(&["check"]).exits(1).says(hint);
    }
}

#[test]
fn columns_count_characters() {
    let project = Project::with(&[("agents/a.yaml", "name: żółć\ncontext: {żółć: lnik}")]);
    let finding = &project.findings()[0];
    assert_eq!(
        (&finding["line"], &finding["column"]),
        (&2.into(), &17.into())
    );
}

#[test]
fn a_script_is_no_address() {
    let project = Project::with(&[("katalog.yaml", "edit_url: javascript:alert(1)//{path}")]);
    assert_eq!(project.problems(), ["invalid-value katalog.yaml:1"]);
}

#[test]
fn the_example_builds_with_one_line() {
    let project = Project::example();
    assert_eq!(project.build().says("Built ").stderr.lines().count(), 1);
    assert_eq!(
        project.findings(),
        [(); 0].map(|()| serde_json::Value::Null)
    );
}

#[test]
fn what_would_be_lost_without_a_word_is_a_warning() {
    let project = Project::with(&[
        (
            "agents/a.yaml",
            "model: gpt-5.5 #cheap\nname: A b # c\ninstructions: Answer ticket #1 first\n",
        ),
        ("agents/b.yaml.txt", "name: B"),
        ("agents/README.md", "About."),
        ("skills/s/SKILL.md", "Steps."),
    ]);
    assert_eq!(
        project.problems(),
        [
            "ignored-setting agents/a.yaml:3",
            "ignored-file agents/b.yaml.txt",
            "missing-description skills/s/SKILL.md"
        ]
    );
}

#[test]
fn yaml_pasted_from_a_page_gets_a_hint_that_names_the_cause() {
    for (text, cause) in [
        ("name:\u{a0}A\nmodel: gpt-4o", "no-break space"),
        ("```yaml\nname: A\n```", "Markdown fence"),
    ] {
        Project::with(&[("agents/a.yaml", text)])
            .run(&["check"])
            .exits(1)
            .says(cause);
    }
}
