//! Imports go one way, as the table in `docs/architecture.md` says.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use regex::Regex;

#[test]
fn a_module_imports_only_from_the_rows_below_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let table = manual.split("\n## ").nth(1).unwrap().lines();
    let cells = table.filter_map(|line| line.strip_prefix("| `")?.split('|').next());
    let rows: HashMap<_, _> = (cells.enumerate())
        .flat_map(|(row, cell)| cell.split('`').step_by(2).map(move |name| (name, row)))
        .collect();

    let import = Regex::new(r"\bcrate::(\w+|\{[^;]*\})").unwrap();
    let top_level = Regex::new(r"(?:^|[{,]\s*)(\w+)").unwrap();
    let mut checked = 0;
    for entry in ignore::Walk::new(root.join("src")) {
        let path = entry.unwrap().into_path();
        if path.extension().is_none_or(|extension| extension != "rs") {
            continue;
        }
        let top = path.strip_prefix(root.join("src")).unwrap().iter().next();
        let module = top.unwrap().to_str().unwrap().trim_end_matches(".rs");
        for found in import.captures_iter(&fs::read_to_string(&path).unwrap()) {
            for name in top_level.captures_iter(&found[1]) {
                let (name, path) = (&name[1], path.display());
                assert!(
                    name == module || rows[name] > rows[module],
                    "{path} imports {name}"
                );
                checked += 1;
            }
        }
    }
    assert!(checked > 100);
}
