//! Context files as people name, save and type them.

use serde_json::Value;

use crate::support::Project;

/// A project whose one agent injects every file, in three languages.
fn carrying(files: &[(&str, &str)]) -> Project {
    let project = Project::with(files);
    project.write("agents/a.yaml", "languages: [en, de, pl]\ncontext: ['**']");
    project
}

fn bundle(project: &Project, language: &str) -> Value {
    project
        .run(&["bundle", "a", "--lang", language, "--format", "json"])
        .exits(0)
        .json()
}

fn column(bundle: &Value, key: &str) -> Vec<String> {
    let files = bundle["context"].as_array().unwrap().iter();
    files
        .map(|file| file[key].as_str().unwrap_or("-").to_owned())
        .collect()
}

fn bodies(bundle: &Value) -> Vec<&str> {
    let blocks = bundle["prompt"].as_str().unwrap().split("\">\n").skip(1);
    blocks
        .map(|block| block.split("\n</context-file>").next().unwrap())
        .collect()
}

#[test]
fn the_name_gives_the_format_and_a_sidecar_the_settings() {
    let project = carrying(&[
        ("context/a.markdown", "A"),
        ("context/b.text", "B"),
        ("context/c.json", "{}"),
        ("context/d.yml", "---\ntitle: data\n---\nx: 1"),
        ("context/e.CSV", "a,b"),
        ("context/e.CSV.meta.yaml", "description: A table."),
        ("context/.DS_Store", "\0"),
        ("context/a.markdown~", "A backup."),
    ]);
    let json = bundle(&project, "en");
    assert_eq!(
        column(&json, "format"),
        ["md", "txt", "json", "yaml", "csv"]
    );
    assert_eq!(
        column(&json, "description"),
        ["-", "-", "-", "-", "A table."]
    );
    assert_eq!(bodies(&json)[3], "---\ntitle: data\n---\nx: 1");
    project.write("context/f.docx", "PK");
    assert_eq!(project.problems(), ["ignored-file context/f.docx"]);
}

#[test]
fn names_stay_as_typed_and_urls_are_plain() {
    let project = carrying(&[
        ("context/Łódź.md", "A"),
        ("context/Gro\u{308}ße.md", "B"),
        ("context/Return Policy.md", "C"),
        ("context/notes-17.1.md", "D"),
        ("context/notes-17.2.md", "E"),
    ]);
    let names = ["Größe", "Return Policy", "notes-17.1", "notes-17.2", "Łódź"];
    assert_eq!(column(&bundle(&project, "en"), "name"), names);
    project.build();
    for slug in [
        "groesse",
        "return-policy",
        "notes-17.1",
        "notes-17.2",
        "lodz",
    ] {
        assert!(
            project.has(&format!("dist/site/en/context/{slug}.html")),
            "{slug}"
        );
    }
}

#[test]
fn a_clash_names_both_files() {
    let mut pairs = vec![
        ("context/a.md", "context/a.txt"),
        ("context/a.md", "context/a.en.md"),
        ("context/a.md", "context/a.de.txt"),
        ("agents/a.yaml", "agents/a.yml"),
    ];
    if cfg!(target_os = "linux") {
        pairs.push(("context/MetaData.md", "context/metadata.md"));
    }
    for (first, second) in pairs {
        let run = Project::with(&[(first, ""), (second, "")]).run(&["check"]);
        run.exits(1)
            .says("error[name-clash]")
            .says(first)
            .says(second);
    }
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let clean = "---\ndescription: Terms.\n---\nOne.\n\nTwo.\n";
    let expected = bundle(&carrying(&[("context/a.md", clean)]), "en");
    for saved in [
        format!("\u{feff}{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.trim_end().to_owned(),
        format!("\n\n{clean}  \n\n"),
        clean.replace("---\n", "--- \n"),
    ] {
        let project = carrying(&[("context/a.md", &saved)]);
        project.write(
            "agents/a.yaml",
            "\u{feff}languages: [en, de, pl]\r\ncontext: ['**']\r\n",
        );
        assert_eq!(bundle(&project, "en"), expected, "{saved:?}");
    }
}

#[test]
fn a_rule_at_the_top_is_text() {
    let texts = [
        "---\nJust a rule.",
        "---\n# A heading\n---\nMore.",
        "---\n\nNote: prose, with a colon.\n\n---\nMore.",
        "---\nNote: prose.\n---\nMore.",
        "---\n- a\n- b\n---",
        "",
    ];
    let project = carrying(&[("context/x.md", "---\n---\nAfter empty front matter.")]);
    for (number, text) in texts.iter().enumerate() {
        project.write(&format!("context/{number}.md"), text);
    }
    assert_eq!(
        bodies(&bundle(&project, "en")),
        [&texts[..], &["After empty front matter."]].concat()
    );
}

#[test]
fn other_encodings_are_refused_by_name() {
    let utf16: Vec<_> = "Text".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let project = carrying(&[]);
    project.write("context/bare.md", &utf16);
    project.write("context/bom.md", [&[0xFF, 0xFE], &utf16[..]].concat());
    project.write("context/cp1250.md", b"One.\n\xA3\xF3d\x9F");
    let expected = [
        "not-utf8 context/bare.md",
        "not-utf8 context/bom.md",
        "not-utf8 context/cp1250.md:2",
    ];
    assert_eq!(project.problems(), expected);
    project.run(&["build"]).exits(1).says("save it as UTF-8");
}

#[test]
fn scalars_are_the_text_that_was_typed() {
    let project = carrying(&[
        (
            "context/a.md",
            "---\ntitle: 2024\ndescription: 1.10\ntags: policy\nlayout: wide\n---\nA",
        ),
        ("context/a.de.md", "---\nsource_sha: 012345678901\n---\nB"),
    ]);
    project.build().says("source_sha: 012345678901");
    let item = &project.json("dist/site/api/v1/context.json")["items"][0];
    assert_eq!(
        (&item["title"], &item["description"]),
        (&"2024".into(), &"1.10".into())
    );
    assert_eq!(item["tags"], serde_json::json!(["policy"]));
    assert_eq!(item["translations"]["de"]["stale"], true);
}

#[test]
fn missing_and_stale_translations_fall_back_to_the_source() {
    // `sha256sum` of the source file below, with LF line ends, starts with these digits.
    let whole_file = "---\nsource_sha: 11ad44c19a3e\n---\nDeutsch.";
    let project = carrying(&[
        ("context/a.md", "---\r\ntitle: A\r\n---\r\nEnglish.\r\n"),
        ("context/a.de.md", whole_file),
        ("context/only.de.md", "Nur deutsch."),
    ]);
    assert_eq!(
        bodies(&bundle(&project, "de")),
        ["Deutsch.", "Nur deutsch."]
    );
    assert_eq!(column(&bundle(&project, "pl"), "language"), ["en", "de"]);
    assert_eq!(project.problems(), [""; 0]);

    project.replace("context/a.md", "English", "Changed");
    assert_eq!(
        bodies(&bundle(&project, "de")),
        ["Changed.", "Nur deutsch."]
    );
    assert_eq!(project.problems(), ["stale-translation context/a.de.md:2"]);
}

#[test]
fn unpinned_translations_make_one_note() {
    let project = carrying(&[
        ("context/a.md", "A"),
        ("context/a.de.md", "B"),
        ("context/a.PL.md", "C"),
    ]);
    let findings = project.findings();
    assert_eq!(findings.len(), 1);
    assert!(
        findings[0]["message"]
            .as_str()
            .unwrap()
            .starts_with("2 translations")
    );
}

#[test]
fn a_translation_into_another_language_is_left_out() {
    let project = carrying(&[
        ("context/a.md", "A"),
        ("context/a.fr.md", "B"),
        ("context/a.v2.md", "C"),
    ]);
    assert_eq!(column(&bundle(&project, "en"), "name"), ["a", "a.v2"]);
    project.build().says("note[unconfigured-language]");
}

#[test]
fn only_the_projects_own_ignore_files_count() {
    let project = carrying(&[
        ("../.gitignore", "a.md"),
        (".gitignore", "b.md"),
        (".katalogignore", "context/drafts/"),
        ("context/a.md", "A"),
        ("context/b.md", "B"),
        ("context/drafts/c.md", "C"),
    ]);
    assert_eq!(column(&bundle(&project, "en"), "name"), ["a"]);
}

#[test]
fn the_project_is_found_from_below_by_option_and_without_settings() {
    let project = carrying(&[("context/deep/a.md", "A")]);
    let from = |folder, arguments| {
        crate::support::Run::of(project.command(arguments).current_dir(project.path(folder)))
    };
    let prompt = from("context/deep", &["bundle", "a"]).exits(0).stdout;
    project.remove("katalog.yaml");
    assert_eq!(
        from("..", &["bundle", "a", "-C", "project"])
            .exits(0)
            .stdout,
        prompt
    );
    from("..", &["check", "missing"])
        .exits(2)
        .says("cannot open the folder `missing`");
    Project::empty()
        .run(&["build"])
        .exits(1)
        .says("katalog init");
}

#[cfg(unix)]
#[test]
fn links_work_within_the_project_only() {
    let project = carrying(&[("shared/a.md", "Inside."), ("../secret.md", "Outside.")]);
    let link = |target, path| std::os::unix::fs::symlink(target, project.path(path)).unwrap();
    project.write("context/b.md", "B");
    link("../shared/a.md", "context/a.md");
    link("../shared", "context/folder");
    assert_eq!(bodies(&bundle(&project, "en")), ["Inside.", "B", "Inside."]);

    link("../../secret.md", "context/out.md");
    link("../..", "context/up");
    link(".", "context/loop");
    link("self.md", "context/self.md");
    let expected =
        ["loop", "out.md", "self.md", "up"].map(|name| format!("unsafe-link context/{name}"));
    assert_eq!(project.problems(), expected);
    assert!(!project.run(&["build"]).exits(1).stderr.contains("Outside"));
    assert!(!project.has("dist"));
}

#[test]
fn questions_and_answers_between_rules_are_text() {
    let text = "---\nQ: How long?\nA: 30 days\n---\nQ: Cost?\nA: Free";
    let project = Project::with(&[
        ("context/faq.md", text),
        ("agents/a.yaml", "context: [faq]"),
    ]);
    assert!(project.run(&["bundle", "a"]).exits(0).stdout.contains(text));
    project.write("context/faq.md", "---\nAuthor: A\nDate: 2024\n---\nText");
    assert!(
        !project
            .run(&["bundle", "a"])
            .exits(0)
            .stdout
            .contains("Author")
    );
}
