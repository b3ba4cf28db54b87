//! The fuzzer's properties, on its seeds and on every input that has ever broken one.

#[path = "../../fuzz/properties.rs"]
mod properties;

use std::path::Path;

use crate::support::tree;

fn replay(target: &str, property: fn(&str)) {
    let inputs = tree(
        &Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("fuzz/inputs")
            .join(target),
    );
    assert!(!inputs.is_empty());
    for (name, bytes) in inputs {
        println!("{name}");
        property(&String::from_utf8(bytes).unwrap());
    }
}

#[test]
fn front_matter() {
    replay("front_matter", properties::front_matter);
}

#[test]
fn markdown() {
    replay("markdown", properties::markdown);
}

#[test]
fn imports() {
    replay("imports", properties::imports);
}

#[test]
fn route() {
    replay("route", properties::route);
}
