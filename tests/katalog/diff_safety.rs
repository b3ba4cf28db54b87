//! What `katalog diff` withholds, and how users' text stays text in it.

use crate::support::{Project, rows};

const BASES: [&str; 2] = ["HEAD", "../old/bundles"];
const RESTRICTED: &str = "---\nowner: sales\nvisibility: team\n---\n";

fn saved(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.write("agents/quotes.yaml", "owner: sales\ncontext: [\"*\"]\n");
    project.commit();
    project
        .run(&["build", "--only", "bundles", "--out", "../old"])
        .exits(0);
    project
}

fn all_formats(project: &Project, arguments: &[&str]) -> String {
    let run = |format| {
        project
            .run(&[&["diff", "--format", format], arguments].concat())
            .exits(0)
            .stdout
    };
    ["human", "markdown", "json"].map(run).concat()
}

fn comment(project: &Project) -> String {
    project
        .run(&["diff", "--format", "markdown"])
        .exits(0)
        .stdout
}

#[test]
fn a_file_that_is_restricted_on_either_side_is_withheld() {
    let restricted = format!("{RESTRICTED}SECRET");
    let project = saved(&[
        ("context/SECRET-edited.md", &restricted),
        ("context/SECRET-edited.de.md", &restricted),
        ("context/SECRET-deleted.md", &restricted),
        ("context/SECRET-opened.md", &restricted),
        ("context/SECRET-closed.md", "Open."),
    ]);
    project
        .run(&["translations", "accept", "--unpinned"])
        .exits(0);
    project.write("context/SECRET-edited.md", format!("{restricted} too"));
    project.remove("context/SECRET-deleted.md");
    project.write("context/SECRET-opened.md", "Cleaned up.");
    project.write("context/SECRET-closed.md", &restricted);
    project.write("context/SECRET-added.md", &restricted);
    for base in BASES {
        let output = all_formats(&project, &[base]);
        assert!(!output.contains("SECRET"), "{output}");
        assert!(
            output.contains("`quotes`") && output.contains("restricted files"),
            "{output}"
        );
        assert!(!all_formats(&project, &[base, "--audience", "support"]).contains("SECRET"));
        let shown = project.diff(&[base, "--audience", "Sales"]);
        assert!(shown["restricted_files"] == 0 && shown.to_string().contains("+SECRET too"));
    }
}

#[test]
fn a_side_that_cannot_say_who_saw_a_deleted_file_withholds_it() {
    let project = saved(&[("context/SECRET.csv", "SECRET")]);
    project.write("context/SECRET.meta.yaml", "visibility: private");
    project.commit();
    project.replace("../old/bundles/index.json", "\"restricted\"", "\"unknown\"");
    project.remove("context/SECRET.csv");
    project.remove("context/SECRET.meta.yaml");
    for base in BASES {
        assert!(!all_formats(&project, &[base]).contains("SECRET"));
    }
}

#[test]
fn a_restricted_agent_is_in_the_json_alone_and_without_its_text() {
    let manifest = "owner: hr\nvisibility: private\ninstructions: SECRET\ndescription: SECRET\n";
    let project = saved(&[
        ("agents/layoffs.yaml", manifest),
        ("agents/gone.yaml", manifest),
    ]);
    project.write(
        "agents/layoffs.yaml",
        manifest.replace("SECRET", "SECRET too"),
    );
    project.remove("agents/gone.yaml");
    for base in BASES {
        assert!(!all_formats(&project, &[base]).contains("SECRET"));
        let agents = rows(
            &project.diff(&[base])["agents"],
            &["agent", "change", "restricted"],
        );
        assert_eq!(agents, ["gone removed true", "layoffs modified true"]);
        let comment = project.run(&["diff", base, "--format", "markdown"]).stdout;
        assert!(comment.contains("2 restricted agents"));
        assert!(!comment.contains("layoffs") && !comment.contains("gone"));
    }
}

#[test]
fn a_credential_that_is_removed_is_not_shown_again() {
    let token = ["ghp_", "Zk3Vq8Lm2Xw9Rt5Yb7Nc1Hd4Jf6Gs0PaQeUi"].concat();
    let project = saved(&[]);
    project.write("context/keys.md", format!("Use {token}."));
    project.commit();
    project.write("context/keys.md", "Ask\u{200b} for a \u{1b}[8mkey.");
    let output = all_formats(&project, &[]);
    assert!(!output.contains(&token[8..]) && output.contains("****"));
    assert!(output.contains("Ask<U+200B> for a <U+001B>[8mkey."));
}

#[test]
fn users_text_stays_text_in_the_comment() {
    let project = saved(&[("context/a.md", "Old.")]);
    let text = "```\n</details>\n````\n@everyone <img src=x> [link](https://example.org)";
    project.write(
        "context/a.md",
        format!(
            "---\nowner: \"@team` <b>|\\n# x\"\n---\n{}",
            text.repeat(10)
        ),
    );
    project.write("context/`@all` _b_.md", "New.");
    project.write(
        "agents/quotes.yaml",
        "model: \"a|b` @c\"\ncontext: [\"*\"]\nevals: [{name: \"<i>\", run: \"a | b `c`\\n@d\"}]",
    );

    let comment = comment(&project);
    let mut options = comrak::Options::default();
    options.extension.table = true;
    let arena = comrak::Arena::new();
    let mut in_code = String::new();
    for node in comrak::parse_document(&arena, &comment, &options).descendants() {
        use comrak::nodes::NodeValue::{Code, CodeBlock, Emph, HtmlBlock, HtmlInline, Link, Text};
        match &node.data().value {
            Text(text) => assert!(!text.contains(['@', '`', '<']), "{text}"),
            HtmlBlock(html) => assert!(!html.literal.contains(['@', '`']), "{}", html.literal),
            HtmlInline(_) | Link(_) | Emph(_) => panic!("markup in {comment}"),
            Code(code) => in_code += &code.literal,
            CodeBlock(code) => in_code += &code.literal,
            _ => {}
        }
    }
    for text in ["a|b` @c", "a | b `c` @d", "`@all` _b_", "+````\n+@everyone"] {
        assert!(in_code.contains(text), "no {text:?} in {comment}");
    }
}

#[test]
fn a_huge_change_gives_a_comment_that_github_takes() {
    let project = saved(&[]);
    for number in 0..400 {
        project.write(
            &format!("context/f/{number}.md"),
            "Zażółć gęślą jaźń.\n".repeat(100),
        );
        let manifest = format!("owner: team-{number}\nevals: [{{name: test, run: ./test.sh}}]");
        project.write(
            &format!("agents/agent-with-a-long-name-{number}.yaml"),
            manifest,
        );
    }
    let comment = comment(&project);
    assert!(
        (40_000..65_536).contains(&comment.len()),
        "{}",
        comment.len()
    );
    assert!(comment.contains("400 bundles of 400 agents") && comment.contains("more, which"));
    assert_eq!(
        comment.matches("```diff\n").count(),
        comment.matches("\n```\n").count()
    );
}

#[test]
fn the_saved_question_of_a_restricted_agent_is_in_no_format() {
    let project = Project::with(&[]);
    let agent = |access: &str, question: &str, place: &str| {
        format!(
            "{access}\ninstructions: Work in {place}.\nenvironments: [{place}]\n\
             evals: [{{name: a, ask: {question}, when: promotion, expect: {{contains: [x]}}}}]"
        )
    };
    for place in ["staging", "production"] {
        let private = "owner: hr\nvisibility: private";
        project.write("agents/hr.yaml", agent(private, "SECRET", place));
        project.write("agents/shop.yaml", agent("", "Open today", place));
        if place == "staging" {
            project.commit();
        }
    }
    let report = all_formats(&project, &[]);
    assert!(
        report.contains("Open today") && !report.contains("SECRET"),
        "{report}"
    );
}
