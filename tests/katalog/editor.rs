//! What `serve --edit` writes, and whom it refuses. `tests/browser` has its pages.

use serde_json::{Value, json};

use crate::model::{KEY, Model, Step};
use crate::preview::Preview;
use crate::support::Project;

const EDIT: &str = "/__katalog/edit";
const SECRET: &str = "---\nowner: hr\nvisibility: private\n---\nZebrafish. See [it](open.md).\n";

struct Editor {
    preview: Preview,
    model: Model,
}

impl Editor {
    fn start(project: &Project, script: &[Step]) -> Self {
        let model = Model::following(script);
        let mut command = model.command(project, &["serve", "--edit", "--port", "0"]);
        command.env("XDG_STATE_HOME", project.path("../state"));
        Self {
            preview: Preview::of(&mut command),
            model,
        }
    }

    #[track_caller]
    fn ask(&self, action: &str, mut fields: Value) -> Value {
        let Preview { address, token, .. } = &self.preview;
        (fields["action"], fields["page"]) = (action.into(), "en/index.html".into());
        let headers =
            format!("Host: {address}\r\nOrigin: http://{address}\r\nX-Katalog-Token: {token}");
        let reply = self
            .preview
            .connect()
            .send_with("POST", EDIT, &headers, &fields.to_string());
        assert_eq!(reply.status, 200, "{}", reply.body);
        assert!(!reply.body.contains(KEY));
        reply.json()
    }

    /// The fields of a request about the text at `path`, with `form` laid over what is saved.
    fn edit(&self, path: &str, language: &str, mut form: Value) -> Value {
        let text = json!({"path": path, "language": language, "tab": 1});
        let saved = self.ask("open", json!({"text": text}))["saved"].take();
        if form["body"].is_null() {
            form["body"] = saved["form"]["body"].as_str().unwrap_or_default().into();
        }
        let talk =
            json!({"agent": "a", "language": "en", "variables": {}, "tools": {}, "turns": []});
        json!({
            "text": text, "draft": {"base": saved["base"].as_str().unwrap_or_default(), "form": form},
            "talk": talk, "question": "Why?", "wish": "Shorter.", "with_translations": false, "agent": "a",
        })
    }

    #[track_caller]
    fn refuses(&self, action: &str, fields: Value, words: &str) {
        let reply = self.ask(action, fields);
        let html = reply["html"].as_str().unwrap_or_default();
        assert!(
            reply["outcome"] == "refused" && html.contains(words),
            "{action}: {reply}"
        );
        assert!(!html.to_lowercase().contains("zebrafish"), "{html}");
    }
}

fn shop() -> Project {
    Project::with(&[
        ("context/open.md", "Open.\n"),
        ("context/zebrafish.md", SECRET),
        ("context/hr/.meta.yaml", "owner: hr\nvisibility: private\n"),
        ("agents/a.yaml", "model: gpt-5.4\ncontext: [open]\n"),
        (
            "agents/pay.yaml",
            "model: gpt-5.4\nowner: hr\ncontext: [open, zebrafish]\n",
        ),
        (
            "agents/zebrafish-desk.yaml",
            "owner: hr\nvisibility: private\ncontext: [open]\n",
        ),
    ])
}

#[test]
fn a_request_needs_the_token_and_the_origin() {
    let project = shop();
    let Editor { preview, .. } = Editor::start(&project, &[Step::Echo]);
    let (host, token) = (&preview.address, &preview.token);
    let body = json!({"action": "new-file", "page": "en/index.html", "name": "new"}).to_string();
    let status = |headers: String| {
        preview
            .connect()
            .send_with("POST", EDIT, &headers, &body)
            .status
    };
    for headers in [
        format!("Host: {host}\r\nOrigin: http://{host}"),
        format!(
            "Host: {host}\r\nOrigin: http://{host}\r\nX-Katalog-Token: {}",
            &token[1..]
        ),
        format!("Host: {host}\r\nX-Katalog-Token: {token}"),
        format!("Host: {host}\r\nOrigin: http://127.0.0.1:9\r\nX-Katalog-Token: {token}"),
        format!("Host: other.example\r\nOrigin: http://other.example\r\nX-Katalog-Token: {token}"),
    ] {
        assert_eq!(status(headers.clone()), 403, "{headers}");
    }
    assert!(!project.has("context/new.md"));
    assert_eq!(
        status(format!(
            "Host: {host}\r\nOrigin: http://{host}\r\nX-Katalog-Token: {token}"
        )),
        200
    );
    assert!(project.has("context/new.md"));
    let page = preview.get("/en/edit/context/open~en.html");
    assert!(page.headers.contains("frame-ancestors 'none'") && !page.body.contains(token));
    assert_eq!(
        preview.get("/en/edit/context/zebrafish~en.html").status,
        302
    );
}

#[test]
fn a_built_site_and_a_plain_preview_hold_none_of_it() {
    let project = shop();
    project.build();
    for (path, bytes) in project.tree("dist/site") {
        let text = String::from_utf8_lossy(&bytes);
        assert!(
            ["__katalog", "data-action", "data-opens", "edit/"]
                .iter()
                .all(|it| !text.contains(it)),
            "{path}"
        );
    }
    let preview = Preview::start(&project);
    for target in [
        "/en/edit/review.html",
        "/en/edit/context/open~en.html",
        "/__katalog/editor/api.js",
    ] {
        assert_eq!(preview.get(target).status, 404, "{target}");
    }
    assert_eq!(
        preview
            .connect()
            .send("POST", EDIT, &preview.address)
            .status,
        405
    );
}

#[test]
fn the_projects_own_scripts_cannot_press_the_buttons() {
    let project = shop();
    project.write("themes/default/own.js", "theirs();");
    project.write("themes/default/own.css", ".theirs {}");
    project.write("themes/default/own.html", "<script>theirs()</script>");
    project.write("templates/first-paint.html", "<script>theirs()</script>");
    let Editor { preview, .. } = Editor::start(&project, &[Step::Echo]);
    let has_theirs = |target| preview.get(target).body.contains("theirs");
    assert_eq!(
        ["/en/index.html", "/assets/site.js", "/assets/site.css"].map(has_theirs),
        [false, false, true]
    );
    assert!(preview.get("/assets/own.html").headers.contains("sandbox"));
}

#[test]
fn what_the_audience_may_not_see_is_neither_read_nor_written_nor_sent() {
    let project = shop();
    let (before, editor) = (project.sources(), Editor::start(&project, &[Step::Echo]));
    for action in ["open", "check", "save", "ask", "improve", "translate"] {
        editor.refuses(
            action,
            editor.edit("context/zebrafish.md", "en", json!({"body": "Mine."})),
            "restricted",
        );
    }
    for path in [
        "context/zebrafish.md",
        "agents/zebrafish-desk.yaml",
        "katalog.yaml",
        "context",
        "../x.md",
    ] {
        editor.refuses("delete", json!({"path": path}), "restricted");
        editor.refuses("rename", json!({"path": path, "name": "x"}), "restricted");
    }
    editor.refuses(
        "bind",
        json!({"file": "zebrafish", "agent": "pay", "mode": "off"}),
        "restricted",
    );
    editor.refuses(
        "bind",
        json!({"file": "open", "agent": "zebrafish-desk", "mode": "off"}),
        "restricted",
    );
    editor.refuses(
        "read-tool",
        json!({"agent": "zebrafish-desk", "on": false}),
        "restricted",
    );
    editor.refuses(
        "swap",
        json!({"agent": "pay", "file": "open", "other": "zebrafish"}),
        "restricted",
    );
    editor.refuses(
        "rename",
        json!({"path": "context/open.md", "name": "x"}),
        "may not see here",
    );
    editor.refuses(
        "delete",
        json!({"path": "context/open.md"}),
        "may not see here",
    );
    editor.refuses("new-file", json!({"name": "hr/x"}), "may not see here");
    editor.refuses("new-file", json!({"name": "zebrafish"}), "taken");
    let mut asked = editor.edit("context/open.md", "en", json!({"body": "New."}));
    let checked = editor.ask("check", asked.clone())["html"].to_string();
    assert!(
        checked.contains("1 restricted agent") && !checked.contains("zebrafish"),
        "{checked}"
    );
    asked["talk"]["agent"] = "pay".into();
    editor.refuses("ask", asked, "--audience");
    assert_eq!(
        (project.sources(), editor.model.requests()),
        (before, vec![])
    );
}

#[test]
fn a_text_with_an_error_is_neither_saved_nor_sent_to_a_model() {
    let project = shop();
    let (before, editor) = (project.sources(), Editor::start(&project, &[Step::Echo]));
    let body = format!("\n\nŻółw 🐢 AKIA{}.", "QYLPMN5HGT3RFX2Z");
    let fields = editor.edit("context/open.md", "en", json!({"body": body}));
    assert_eq!(editor.ask("check", fields.clone())["marks"][0]["from"], 14);
    for action in ["save", "ask", "improve"] {
        editor.refuses(action, fields.clone(), "a password or a key");
    }
    let fields = editor.edit(
        "context/open.md",
        "en",
        json!({"body": "---\ntitle: Mine\n---\nText."}),
    );
    editor.refuses("save", fields, "would be read as settings");
    assert_eq!(
        (project.sources(), editor.model.requests()),
        (before, vec![])
    );
}

#[test]
fn a_save_changes_only_what_was_edited() {
    let cases = [
        (
            "a.md",
            "\u{feff}One\r\nTwo\nThree\r\nFour",
            json!({"body": "1\nTwo\nThree\n4\n\n"}),
            "\u{feff}1\r\nTwo\nThree\r\n4",
        ),
        (
            "b.md",
            "Text.\n",
            json!({"title": "No: 1", "body": "New."}),
            "---\ntitle: \"No: 1\"\n---\n\nNew.\n",
        ),
        (
            "c.md",
            "---\ndescription: >-\n  Long\n  text.\n# Why.\ntags:\n  - old # Gone.\n  - kept # Stays.\ntitle: T\n---\nText.\n",
            json!({"description": "Short.", "tags": ["kept", "new"], "title": ""}),
            "---\ndescription: Short.\n# Why.\ntags:\n  - kept # Stays.\n  - new\n---\nText.\n",
        ),
        (
            "d.md",
            "+++\ntitle = \"T\" # Stays.\ntags = [\"a\"]\n+++\nText.\n",
            json!({"title": "a \"b\"", "tags": []}),
            "+++\ntitle = \"a \\\"b\\\"\" # Stays.\n+++\nText.\n",
        ),
        (
            "e.md",
            "---\ntitle: T\n---",
            json!({"body": "First.", "owner": "x\nrun: y"}),
            "---\ntitle: T\nowner: \"x run: y\"\n---\nFirst.\n",
        ),
        (
            "f.csv",
            "a,b\n1,2\n",
            json!({"body": "a,b\n1,3", "title": "Table"}),
            "a,b\n1,3\n",
        ),
    ];
    let project = Project::with(&[]);
    cases
        .iter()
        .for_each(|(name, old, ..)| project.write(&format!("context/{name}"), old));
    let editor = Editor::start(&project, &[Step::Echo]);
    for (name, _, form, new) in cases {
        let path = format!("context/{name}");
        let reply = editor.ask("save", editor.edit(&path, "en", form));
        assert_eq!(
            (&*project.read(&path), &reply["outcome"]),
            (new, &"saved".into()),
            "{reply}"
        );
    }
    assert_eq!(project.read("context/f.csv.meta.yaml"), "title: Table\n");
}

#[test]
fn translations_follow_a_new_visibility_and_only_a_read_original_is_accepted() {
    let project = Project::with(&[
        ("context/a.md", "One.\n"),
        ("context/a.de.md", "Eins.\n"),
        (
            "skills/s/SKILL.md",
            "---\nname: s\ndescription: How to count to two.\n---\nCount.\n",
        ),
    ]);
    let editor = Editor::start(&project, &[Step::Echo]);
    let mut fields = editor.edit("context/a.md", "de", json!({}));
    fields["accept"] = "000000000000".into();
    editor.refuses("save", fields, "has changed again");
    editor.ask(
        "save",
        editor.edit("skills/s/SKILL.md", "de", json!({"body": "Zähle."})),
    );
    assert_eq!(project.read("skills/s/SKILL.de.md"), "Zähle.\n");
    assert_eq!(
        editor.ask(
            "rename",
            json!({"path": "skills/s/SKILL.md", "name": "count"})
        )["href"],
        "skills/count.html"
    );
    let reply = editor.ask(
        "save",
        editor.edit(
            "context/a.md",
            "en",
            json!({"owner": "hr", "visibility": "private"}),
        ),
    );
    assert_eq!(reply["href"], "index.html");
    assert_eq!(
        project.read("context/a.de.md"),
        "---\nvisibility: private\n---\n\nEins.\n"
    );
}

#[test]
fn files_change_places_in_any_style_of_manifest() {
    let styles = [
        ("context: [a, {b: link}, c]", "context: [{b: link}, a, c]"),
        (
            "context: {a: inject, b: off}",
            "context: {b: off, a: inject}",
        ),
        (
            "context:\r\n- a # One.\r\n# Two.\r\n- b: link",
            "context:\r\n# Two.\r\n- b: link\r\n- a # One.",
        ),
        (
            "context:\n  a:\n  \"b*\": {paths: [x]}\n",
            "context:\n  \"b*\": {paths: [x]}\n  a:\n",
        ),
    ];
    let project = Project::with(&[
        ("context/a.md", "A."),
        ("context/b.md", "B."),
        ("context/c.md", "C."),
    ]);
    let editor = Editor::start(&project, &[Step::Echo]);
    for (old, new) in styles {
        project.write("agents/x.yaml", old);
        let reply = editor.ask("swap", json!({"agent": "x", "file": "b", "other": "a"}));
        assert_eq!(project.read("agents/x.yaml"), new, "{reply}");
    }
}

#[test]
fn a_saved_question_cannot_become_a_command() {
    let project = shop();
    let editor = Editor::start(&project, &[Step::Say("Because.")]);
    let (words, mut fields) = (
        "x\"}\n  - {name: y, run: touch z}\n# ",
        editor.edit("context/open.md", "en", json!({})),
    );
    fields["question"] = words.into();
    fields["talk"]["turns"] = json!([editor.ask("ask", fields.clone())["turn"]]);
    editor.ask("ask", fields.clone());
    assert_eq!(
        editor.model.requests()[3].1["input"][1]["content"],
        "Because."
    );
    (fields["name"], fields["contains"]) = ("n, run: touch z".into(), words.into());
    assert_eq!(editor.ask("keep-question", fields)["outcome"], "shown");
    editor
        .model
        .run(&project, "eval a")
        .exits(1)
        .says("1 of 1 eval run failed");
    assert!(!project.has("z"));
}

#[test]
fn a_keystroke_has_the_effect_that_the_saved_text_has() {
    let project = Project::example();
    project.commit();
    let editor = Editor::start(&project, &[Step::Echo]);
    for (path, language) in [
        ("context/glossary.md", "en"),
        ("context/policies/returns.md", "de"),
        ("context/prompts/support.md", "en"),
        ("skills/register-return/SKILL.md", "en"),
    ] {
        let body = format!("A {{{{ gap }}}} and [a link](gone.md).\u{200b} {path}");
        let fast = editor.ask("check", editor.edit(path, language, json!({"body": body})));
        editor.ask("save", editor.edit(path, language, json!({"body": body})));
        let report = project.diff(&[]);
        let shown = |it: &&Value| it["restricted"] == false;
        for bundle in report["agents"].as_array().unwrap().iter().filter(shown) {
            assert!(
                fast["html"].as_str().unwrap().contains(&format!(
                    "agents/{}.html",
                    bundle["agent"].as_str().unwrap()
                )),
                "{path}"
            );
        }
        // A saved text has the findings of a whole load.
        let slow = editor.edit(path, language, json!({"body": body}));
        assert!(!fast["marks"].as_array().unwrap().is_empty());
        assert_eq!(fast["marks"], editor.ask("check", slow)["marks"], "{path}");
        project.commit();
    }
}

#[test]
fn a_branch_has_only_the_chosen_files_and_none_of_the_unpushed_commits() {
    let project = shop();
    project.commit();
    let editor = Editor::start(&project, &[Step::Echo]);
    editor.refuses("report", json!({}), "needs a remote");
    let url = "https://someone:secret@gitlab.example.org/acme/context.git";
    for line in [
        "init --quiet --bare ../remote",
        "config user.name Test",
        "config user.email test@example.org",
        &format!("config url.../remote.insteadOf {url}"),
        &format!("remote add origin {url}"),
        "push --quiet --set-upstream origin HEAD:main",
    ] {
        project.git(&Vec::from_iter(line.split(' ')));
    }
    project.write("context/unpushed.md", "Later.");
    project.commit();
    project.write("context/zebrafish.md", SECRET.replace("See", "Read"));
    editor.ask("new-file", json!({"name": "gifts", "agent": "a"}));
    let report = |paths: Value| {
        editor.ask("report", json!({"paths": paths}))["html"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert!(report(json!(["agents/a.yaml"])).contains("would have errors"));
    let html = report(Value::Null);
    assert!(
        !html.contains("zebrafish") && !html.contains("unpushed"),
        "{html}"
    );
    let seen = &html.split("name=\"seen\" value=\"").nth(1).unwrap()[..64];
    let paths = ["agents/a.yaml", "context/gifts.md", "context/zebrafish.md"];
    editor.refuses(
        "send",
        json!({"paths": paths, "seen": "0", "sentence": "Add gifts"}),
        "Read the report again",
    );
    let sent = editor
        .ask(
            "send",
            json!({"paths": paths, "seen": seen, "sentence": "--Add gifts"}),
        )
        .to_string();
    assert!(
        sent.contains("gitlab.example.org")
            && sent.contains("merge_requests")
            && !sent.contains("secret"),
        "{sent}"
    );
    let log = project.git(&[
        "--git-dir",
        "../remote",
        "log",
        "--all",
        "--not",
        "main",
        "--name-only",
        "--format=%s",
    ]);
    assert_eq!(log, "--Add gifts\n\nagents/a.yaml\ncontext/gifts.md\n");
}

#[test]
fn a_proposal_carries_translations_which_stay_unpinned() {
    let project = Project::with(&[
        ("context/a.md", "One.\n"),
        ("context/a.de.md", "Eins.\n"),
        ("agents/x.yaml", "languages: [de]\ncontext: [a]"),
    ]);
    project.katalog("translations accept a").exits(0);
    project.write("../de", "  Zwei:\n\n- \"drei\"\n");
    project
        .propose("a", "Two.", &["--translation", "pl=../de"])
        .exits(2)
        .says("no translation into `pl`");
    let id = project
        .propose("a", "Two.", &["--translation", "de=../de"])
        .exits(0)
        .stdout;
    assert!(
        project
            .read(&format!("proposals/{id}.md"))
            .contains("schema: 2")
    );
    let german = project.read("context/a.de.md");
    project.replace("context/a.de.md", "Eins", "Uno");
    project
        .katalog(&format!("proposal apply {id} --revision 1"))
        .exits(2)
        .says("was edited");
    project.write("context/a.de.md", german);
    project
        .katalog(&format!("proposal apply {id} --revision 1"))
        .exits(0);
    assert_eq!(
        project.read("context/a.de.md"),
        "---\n---\n\n  Zwei:\n\n- \"drei\"\n"
    );
    assert!(project.katalog("bundle x").stdout.contains("Zwei"));
}

#[test]
fn an_edit_that_builds_on_a_sent_one_takes_that_along_but_nothing_restricted() {
    let project = Project::example();
    project.commit();
    for line in [
        "init --quiet --bare ../remote",
        "config user.name Test",
        "config user.email test@example.org",
        "remote add origin ../remote",
    ] {
        project.git(&Vec::from_iter(line.split(' ')));
    }
    let editor = Editor::start(&project, &[Step::Echo]);
    let send = || {
        let html = editor.ask("report", json!({}))["html"]
            .as_str()
            .unwrap()
            .to_owned();
        let value = |it: &str| it.rsplit("value=\"").next().unwrap().to_owned();
        let ticked = Vec::from_iter(html.split("\" checked").map(value));
        let seen = &html.split("name=\"seen\" value=\"").nth(1).expect(&html)[..64];
        assert_eq!(
            editor.ask(
                "send",
                json!({"paths": ticked, "seen": seen, "sentence": "Go"})
            )["outcome"],
            "shown"
        );
    };
    editor.ask(
        "check",
        editor.edit("context/glossary.md", "en", json!({"body": "Unsaved."})),
    );
    editor.ask(
        "check",
        editor.edit("context/company.md", "en", json!({"body": "Stranded."})),
    );
    editor.ask(
        "rename",
        json!({"path": "context/glossary.md", "name": "words"}),
    );
    send();
    project.write("agents/new.yaml", "context: [words]");
    editor.ask(
        "bind",
        json!({"file": "words", "agent": "new", "mode": "link"}),
    );
    send();
    let text = json!({"path": "context/words.md", "language": "en", "tab": 2});
    assert_eq!(
        editor.ask("open", json!({"text": text}))["draft"]["form"]["body"],
        "Unsaved."
    );
    project.remove("context/company.md");
    editor
        .preview
        .wait_for("/en/edit/context/company~en.html", |it| it.status == 302);
    assert!(
        editor.ask("drafts", json!({}))["html"]
            .to_string()
            .contains("Stranded.")
    );

    editor.ask(
        "save",
        editor.edit("context/words.md", "en", json!({"owner": "hr"})),
    );
    project.write("context/words.md", SECRET);
    editor
        .preview
        .wait_for("/en/context/words.html", |it| it.status == 404);
    let shown = [
        editor.ask("report", json!({})),
        editor.ask("drafts", json!({})),
    ];
    assert!(
        shown
            .iter()
            .all(|it| !it.to_string().contains("context/words.md")),
        "{shown:?}"
    );
}
