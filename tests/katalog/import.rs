//! `katalog import agenticos`.

use serde_json::{Value, json};

use crate::coding_tools::{bundle, column};
use crate::support::{Project, Run};

fn id(number: u8) -> String {
    format!("00000000-0000-4000-8000-{number:012}")
}

/// The answer for one file, with `changes` to its defaults.
fn file(number: u8, name: &str, changes: Value) -> Value {
    let mut file = json!({
        "id": id(number), "name": name, "description": null, "content": format!("Text {number}."),
        "format": "md", "mode": "inject", "enabled": true, "visibility": "org",
        "owner_user_id": null, "created_at": null,
    });
    file.as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    file
}

/// An agent that binds the files `numbers`, with `capability` after the id of its `context`.
fn saved(files: &[Value], numbers: &[u8], capability: &str) -> Project {
    let project = Project::empty();
    let ids: Vec<_> = numbers.iter().map(|&number| id(number)).collect();
    let agent = format!(
        "spec_version: 9\nname: Help Desk\ninstructions: \"Answer.\\n\\n  Be brief: 'very'.\"\n\
        skill_ids: []\ncontext_ids: [{}]\ncapabilities:\n- id: context\n  {capability}\n",
        ids.join(", ")
    );
    project.write("../export/agent.yaml", agent);
    project.write("../export/files.json", json!(files).to_string());
    project
}

fn import(project: &Project) -> Run {
    project.run(&["import", "agenticos", "../export"])
}

#[test]
fn keeps_order_modes_and_overrides() {
    let files = [
        file(1, "tone", json!({})),
        file(
            2,
            "prices",
            json!({"format": "csv", "mode": "link", "description": "All: \"net\"\n---\nand more"}),
        ),
        file(3, "now linked", json!({})),
        file(4, "now injected", json!({"mode": "link"})),
        file(5, "off", json!({})),
        file(6, "disabled", json!({"enabled": false})),
        file(7, "2024", json!({"content": "---\nmode: off\n---\nText."})),
    ];
    let (linked, injected, off) = (id(3), id(4), id(5));
    let overrides = format!(
        "config: {{file_settings: {{{linked}: {{mode: link}}, {injected}: {{}}, {off}: {{enabled: false}}}}}}"
    );
    let project = saved(&files, &[7, 6, 5, 4, 3, 2, 1], &overrides);
    import(&project)
        .exits(0)
        .says("7 context files and 1 agent (10 files written)\n");

    let bundle = bundle(&project, "help-desk");
    let context = &bundle["context"];
    assert_eq!(
        column(context, "name"),
        ["2024", "now injected", "now linked", "prices", "tone"]
    );
    assert_eq!(
        column(context, "mode"),
        ["inject", "inject", "link", "link", "inject"]
    );
    assert_eq!(context[3]["description"], files[1]["description"]);
    assert_eq!(context[3]["format"], "csv");
    let prompt = bundle["prompt"].as_str().unwrap();
    assert!(
        prompt.starts_with("Answer.\n\n  Be brief: 'very'.\n\n"),
        "{prompt}"
    );
    assert!(prompt.contains("---\nmode: off\n---\nText."));
    project.build();
    assert!(project.has(&format!("dist/site/api/v1/context/{}.json", id(1))));
}

#[test]
fn says_that_an_approval_is_not_carried_over() {
    let files = [file(1, "tone", json!({}))];
    let project = saved(&files, &[1], "approval: always");
    import(&project)
        .exits(0)
        .says("`approval` is not carried over");
    let project = saved(&files, &[1], "approval: default");
    import(&project)
        .exits(0)
        .says("1 context file and 1 agent (3 files written)\n");
}

#[test]
fn keeps_the_switches_of_the_capability() {
    let files = [
        file(1, "tone", json!({})),
        file(2, "faq", json!({"mode": "link"})),
    ];
    for (capability, expected) in [
        ("enabled: false", &[][..]),
        ("config: {expose_read_tool: false}", &["tone"]),
    ] {
        let project = saved(&files, &[1, 2], capability);
        import(&project).exits(0);
        assert_eq!(
            column(&bundle(&project, "help-desk")["context"], "name"),
            expected
        );
    }
}

#[test]
fn restricted_files_reach_their_agent_and_not_the_site() {
    let files = [
        file(
            1,
            "theirs",
            json!({"visibility": "team", "owner_user_id": "b", "format": "txt"}),
        ),
        file(
            2,
            "mine",
            json!({"visibility": "private", "owner_user_id": "a"}),
        ),
        file(3, "unclear", json!({"visibility": "group"})),
    ];
    let project = saved(&files, &[1, 2], "");
    import(&project)
        .exits(0)
        .says("now granted to `a`")
        .says("becomes `private`");
    project.build();
    assert_eq!(project.json("dist/site/api/v1/context.json")["total"], 0);
    assert_eq!(
        column(&bundle(&project, "help-desk")["context"], "name"),
        ["theirs", "mine"]
    );

    let project = saved(&files, &[2, 3], "");
    import(&project)
        .exits(1)
        .says("error[not-granted]")
        .says("--owner TEAM");
    let one_owner = [
        "import",
        "agenticos",
        "../export",
        "--owner",
        "support",
        "-C",
        "../new",
    ];
    project
        .run(&one_owner)
        .exits(0)
        .says("now all of `support` may see it");
}

#[test]
fn says_so_where_an_ignore_file_hides_what_was_imported() {
    let project = saved(&[file(1, "build/notes", json!({}))], &[], "");
    project.write(".gitignore", "build/");
    import(&project)
        .exits(0)
        .says("`build/notes` is written, but an ignore file hides it");
}

#[test]
fn gives_every_name_a_file_of_its_own_inside_the_project() {
    let names = [
        "../../up",
        "FAQ",
        "faq",
        "faq.de",
        "a*",
        "aux",
        ".hidden",
        "team/Größe 1.2",
    ];
    let files: Vec<_> = (1..)
        .zip(names)
        .map(|(n, name)| file(n, name, json!({})))
        .collect();
    let project = saved(&files, &[1, 2, 3, 4, 5, 6, 7, 8], "");
    import(&project).exits(0).says("\"faq.de\" is now `faq-de`");
    assert_eq!(
        column(&bundle(&project, "help-desk")["context"], "name"),
        [
            "up",
            "FAQ",
            "faq-2",
            "faq-de",
            "a",
            "file-aux",
            "hidden",
            "team/Größe 1.2"
        ]
    );
}

#[test]
fn reports_what_it_cannot_carry_over() {
    let files = [file(
        1,
        "query",
        json!({"format": "sql", "shared_groups": ["x"]}),
    )];
    let project = saved(&files, &[1, 2], "\n- id: web_search\nsubagents: [x]");
    let list = json!({"items": [{"id": id(2), "name": "unsaved"}], "total": 3});
    project.write("../export/list.json", format!("\u{feff}{list}\r\n"));
    (import(&project).exits(0))
        .says("the capability `web_search` is not")
        .says("`subagents` is not")
        .says("becomes `txt`")
        .says("is shared with")
        .says("`unsaved` is listed")
        .says("counts 3 files")
        .says("the agent goes without it")
        .says("with 7 warnings");
}

#[test]
fn overwrites_nothing_and_can_be_run_again() {
    let project = saved(
        &[file(1, "faq", json!({})), file(2, "tone", json!({}))],
        &[1, 2],
        "",
    );
    project.write("AGENTS.md", "Ours.");
    project.write("context/tone.md", "Ours.");
    let before = project.tree("");
    import(&project).exits(2).says("`context/tone.md`");
    assert_eq!(project.tree(""), before);

    project.remove("context/tone.md");
    import(&project).exits(0);
    import(&project).exits(0).says("0 files written");
    project.run(&["check"]).exits(0).says("(found: Codex)");
}

#[test]
fn bad_input_is_reported_in_one_run_and_writes_nothing() {
    let project = saved(&[json!({"detail": "Not found"})], &[], "enabled: perhaps");
    project.write("../export/cut.json", "{\n\"id\": ");
    (import(&project).exits(1))
        .says("agent.yaml:8:")
        .says("cut.json:2:")
        .says("this is no context file");
    assert!(project.tree("").is_empty());
    project
        .run(&["import", "agenticos", "gone.yaml"])
        .exits(2)
        .says("cannot read `gone.yaml`");
}
