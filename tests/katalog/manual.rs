//! The manual's tables that are made from the code. With `UPDATE_DOCS=1`, these tests write them anew.

use std::path::Path;

use regex::Regex;
use serde_json::Value;

use crate::support::Project;

/// Holds the table under `heading` to `rows`, each a name and its description. A name keeps the
/// link that the page gives it, and a row without a description is a group's title.
#[track_caller]
fn require_table(page: &str, heading: &str, rows: Vec<(String, String)>) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("docs")
        .join(page);
    let page = std::fs::read_to_string(&path).unwrap();
    let (before, rest) = page.split_once(&format!("{heading}\n|---|---|\n")).unwrap();
    let lines = rest.split_inclusive('\n');
    let table = String::from_iter(lines.take_while(|line| line.starts_with('|')));
    let row = |(name, description): (String, String)| {
        if description.is_empty() {
            return format!("| **{name}** | |\n");
        }
        let mut cells = table.lines().filter_map(|line| line.split(' ').nth(1));
        let linked = cells.find(|cell| cell.starts_with(&format!("[`{name}`](")));
        let cell = linked.map_or(format!("`{name}`"), str::to_owned);
        format!("| {cell} | {description} |\n")
    };
    let expected = String::from_iter(rows.into_iter().map(row));
    if std::env::var_os("UPDATE_DOCS").is_some() {
        let after = &rest[table.len()..];
        let page = format!("{before}{heading}\n|---|---|\n{expected}{after}");
        std::fs::write(path, page).unwrap();
    } else {
        assert_eq!(table, expected, "run this test with UPDATE_DOCS=1");
    }
}

fn keys(schema: &str, pointer: &str) -> Vec<(String, String)> {
    let schema = Project::empty().run(&["schema", schema]).json();
    let row = |(key, about): (&String, &Value)| {
        let description = about["description"].as_str();
        let description = description.unwrap_or_else(|| panic!("`{key}` has no doc comment"));
        (key.clone(), description.replace('\n', " "))
    };
    let keys = schema.pointer(pointer).unwrap().as_object().unwrap();
    keys.iter().map(row).collect()
}

#[test]
fn the_table_of_commands_is_that_of_the_help() {
    let help = Project::empty().run(&["--help"]).exits(0).stdout;
    let (commands, _) = help.split_once("Options:").unwrap();
    let line = Regex::new(r"(?m)^(.+):$|^  (\S+) +(.+)$").unwrap();
    let rows = line.captures_iter(commands).map(|it| match it.get(1) {
        Some(group) => (group.as_str().to_owned(), String::new()),
        None => (it[2].to_owned(), format!("{}.", &it[3])),
    });
    require_table("commands.md", "| command | what it does |", rows.collect());
}

#[test]
fn the_tables_of_keys_are_those_of_the_schemas() {
    let settings = keys("settings", "/properties");
    require_table("input.md", "| key of `katalog.yaml` | meaning |", settings);
    let manifest = keys("agent", "/properties");
    require_table("agents.md", "| key of a manifest | meaning |", manifest);
    let model = keys("settings", "/definitions/ModelSettings/properties");
    require_table("models.md", "| key of a model | meaning |", model);
}
