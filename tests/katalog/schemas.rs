//! `katalog schema`. `tests/interop` holds the schemas against a validator.

use std::fs;
use std::path::Path;

use crate::support::Project;

#[test]
fn the_published_schemas_are_current() {
    for file in ["settings", "agent", "bundle"] {
        let path = format!("docs/schemas/{file}.schema.json");
        let published = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(&path));
        let printed = Project::empty().run(&["schema", file]).exits(0).stdout;
        assert!(
            published.unwrap() == printed,
            "run `cargo run -- schema {file} > {path}`"
        );
    }
}

#[test]
fn the_bundle_schema_names_every_key_of_a_bundle() {
    let project = Project::example();
    project.replace(
        "agents/support.yaml",
        "\ntools:",
        "\noutput_schema: schemas/return-decision.json\ntools:",
    );
    project.write(
        "agents/b.yaml",
        "extends: support\nvariant: b\nmodel: azure/gpt-5.4\n\
         messages: [{role: user, text: Hi}, {role: assistant, text: Hello}]\nsuffix: 'Keep \\{{this}}.'",
    );
    let schema = project.run(&["schema", "bundle"]).json();
    let bundle = project.run(&["bundle", "b", "--format", "json"]).json();
    let keys =
        |value: &serde_json::Value| Vec::from_iter(value.as_object().unwrap().keys().cloned());
    assert_eq!(keys(&schema["properties"]), keys(&bundle));
}
