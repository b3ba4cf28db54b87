//! Keeps what providers have counted.

use crate::error::Error;
use crate::files::{Change, Content, Files};
use crate::llm::counts::{self, Count};
use crate::{load, text};

/// Adds `count` to the file as it is now. `is_current` tells the requests that some bundle still
/// sends.
pub fn record_count(
    files: &Files,
    count: Count,
    is_current: impl Fn(&str) -> bool,
) -> Result<Change, Error> {
    let mut counts = load::counts(files)?;
    counts.insert(count, is_current);
    Ok(Change::of(
        files,
        [(
            counts::FILE.into(),
            Some(Content {
                bytes: text::pretty_json(&counts),
                is_executable: false,
            }),
        )],
    )?)
}
