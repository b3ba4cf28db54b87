//! Imports go one way: down the table in `docs/architecture.md`, and in no circle within a module.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex::Regex;

use crate::support::tree;

type Module = Vec<String>;

/// Every path that a file names from `crate` or `super`, or re-exports from a child.
#[derive(Default)]
struct Imports {
    used: Vec<Module>,
    exported: Vec<Module>,
}

/// `a::{b, c::{d}}` gives `a::b` and `a::c::d`.
fn flattened(tree: &str) -> Vec<String> {
    let Some((start, rest)) = tree.split_once('{') else {
        return vec![tree.split(" as ").next().unwrap().trim().to_owned()];
    };
    let mut depth = 0;
    let items = rest.trim_end().strip_suffix('}').unwrap().split(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        depth == 0 && letter == ','
    });
    items
        .flat_map(flattened)
        .filter(|item| !item.is_empty())
        .map(|item| format!("{}{item}", start.trim()))
        .collect()
}

fn imports() -> BTreeMap<Module, Imports> {
    let path = Regex::new(r"(?m)^\s*(pub(?:\(\w+\))? )?use ([^;]+);|\b((?:crate|super)(?:::\w+)+)")
        .unwrap();
    let mut all = BTreeMap::new();
    for (file, bytes) in tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        let Some(name) = file
            .strip_suffix(".rs")
            .filter(|name| !["lib", "main"].contains(name))
        else {
            continue;
        };
        let own: Module = name
            .trim_end_matches("/mod")
            .split('/')
            .map(str::to_owned)
            .collect();
        let text = String::from_utf8(bytes).unwrap();
        let mut imports = Imports::default();
        for found in path.captures_iter(text.split("#[cfg(test)]").next().unwrap()) {
            for named in flattened(found.get(2).or(found.get(3)).unwrap().as_str()) {
                let mut target = own.clone();
                for part in named.split("::") {
                    match part {
                        "crate" => target.clear(),
                        "super" => drop(target.pop()),
                        _ => target.push(part.to_owned()),
                    }
                }
                match named.split("::").next().unwrap() {
                    "crate" | "super" => imports.used.push(target),
                    _ => imports.exported.push(target),
                }
            }
        }
        all.insert(own, imports);
    }
    all
}

/// The file that defines `item`, also where a parent passes it on.
fn home<'a>(item: &[String], all: &'a BTreeMap<Module, Imports>) -> &'a Module {
    let (module, imports) = (1..=item.len())
        .rev()
        .find_map(|end| all.get_key_value(&item[..end]))
        .unwrap();
    let is_child = |path: &&Module| all.contains_key(&path[..=module.len()]);
    let passed_on = imports
        .exported
        .iter()
        .filter(is_child)
        .find(|path| path.last() == item.get(module.len()));
    passed_on.map_or(module, |path| home(path, all))
}

#[test]
fn a_module_imports_only_from_the_rows_below_it() {
    let table = include_str!("../../docs/architecture.md")
        .split("\n## ")
        .nth(1)
        .unwrap()
        .lines();
    let cells = table.filter_map(|line| line.strip_prefix("| `")?.split('|').next());
    let rows: BTreeMap<_, _> = (cells.enumerate())
        .flat_map(|(row, cell)| cell.split('`').step_by(2).map(move |name| (name, row)))
        .collect();
    let all = imports();
    assert!(
        all.values()
            .map(|imports| imports.used.len())
            .sum::<usize>()
            > 1000
    );
    for (file, imports) in &all {
        for item in imports.used.iter().filter(|item| item[0] != file[0]) {
            assert!(
                rows[&*item[0]] > rows[&*file[0]],
                "{file:?} imports {item:?}"
            );
        }
    }
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let all = imports();
    // A parent that declares its children makes no circle with them.
    let needs = |(file, imports): (&Module, &Imports)| -> BTreeSet<&Module> {
        imports
            .used
            .iter()
            .map(|item| home(item, &all))
            .filter(|home| !home.starts_with(file))
            .collect()
    };
    let mut left: BTreeMap<_, _> = all.iter().map(|entry| (entry.0, needs(entry))).collect();
    // What imports nothing that is left, or is imported by nothing that is, is in no circle.
    while let Some(free) = left.keys().copied().find(|file| {
        left[file].iter().all(|needed| !left.contains_key(needed))
            || left.values().all(|needs| !needs.contains(file))
    }) {
        left.remove(free);
    }
    assert!(left.is_empty(), "{:?}", left.keys());
}

#[test]
fn each_decision_names_a_test_that_exists() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let read = |path: std::path::PathBuf| std::fs::read_to_string(path).unwrap_or_default();
    let tests = std::fs::read_dir(root.join("tests/katalog")).unwrap();
    let tests = String::from_iter(tests.map(|entry| read(entry.unwrap().path())));
    let page = read(root.join("docs/architecture.md"));
    let (_, decisions) = page.split_once("## Decisions").unwrap();
    let (decisions, _) = decisions.split_once("\n## ").unwrap();
    let name = regex::Regex::new(r"`(\w+(?:_\w+){3,})`").unwrap();
    for decision in decisions.split("\n**").skip(1) {
        assert!(name.is_match(decision), "no test for {decision}");
        for found in name.captures_iter(decision) {
            assert!(
                tests.contains(&format!("fn {}(", &found[1])),
                "{}",
                &found[1]
            );
        }
    }
}
