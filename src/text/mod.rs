//! What can be said of a text, or done with it, without knowing anything of a project.

pub mod credentials;
pub mod csv;
pub mod diff;
pub mod edit;
pub mod fingerprint;
pub mod invisible;
pub mod numbers;
pub mod runs;
pub mod scan;
pub mod source;
pub mod spreadsheet;
pub mod table;

use std::ops::Range;

use sha2::{Digest, Sha256};

/// The SHA-256 of `bytes` in hex, as stored files and bundles give it.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Whether `text` is a day written as `2027-01-14`. Such days sort as texts.
pub fn is_day(text: &str) -> bool {
    let number = |range| {
        text.get(range)
            .and_then(|digits: &str| digits.parse::<u16>().ok())
    };
    text.replace(|it: char| it.is_ascii_digit(), "0") == "0000-00-00"
        && matches!((number(5..7), number(8..10)), (Some(1..=12), Some(1..=31)))
}

/// Indented JSON with a final line end, as it stands in files and on standard output.
pub fn pretty_json(value: &impl serde::Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec_pretty(value).expect("our own types have texts for keys");
    bytes.push(b'\n');
    bytes
}

/// `edits` are in order. One that overlaps an earlier one is dropped.
pub fn replaced(
    text: &str,
    edits: impl Iterator<Item = (Range<usize>, impl AsRef<str>)>,
) -> String {
    let (mut new, mut copied) = (String::new(), 0);
    for (span, replacement) in edits {
        if span.start >= copied {
            new.extend([&text[copied..span.start], replacement.as_ref()]);
            copied = span.end;
        }
    }
    new + &text[copied..]
}

/// What is added to a user's file ends its lines as that file does.
pub fn line_end(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}

/// Lays `later` over `json`, key by key at any depth.
pub fn merge(json: &mut serde_json::Value, later: &serde_json::Value) {
    match (json.as_object_mut(), later.as_object()) {
        (Some(keys), Some(later)) => {
            for (key, value) in later {
                merge(keys.entry(key).or_insert(serde_json::Value::Null), value);
            }
        }
        _ => *json = later.clone(),
    }
}
