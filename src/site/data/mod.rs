//! The files of the site that are for programs.

pub mod api;
pub mod facets;
pub mod indexes;
pub mod search;
pub mod spreadsheet;
mod word_index;

use serde::Serialize;

/// A script that leaves `value` on its own element, for `loadData`: `fetch` fails on `file://`.
pub fn script(value: &impl Serialize) -> Vec<u8> {
    json_after(b"document.currentScript.data=".into(), value)
}

fn json_after(mut bytes: Vec<u8>, value: &impl Serialize) -> Vec<u8> {
    serde_json::to_writer(&mut bytes, value)
        .expect("these types have string keys, and memory takes any write");
    bytes.push(b'\n');
    bytes
}
