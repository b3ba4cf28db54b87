//! Keeps what providers have counted.

use std::path::Path;

use super::Error;
use super::workspace::lock;
use super::writer::Writer;
use crate::files::Files;
use crate::llm::counts::{self, Count};
use crate::{load, text};

/// Adds `count` to the file as it is now. `is_current` tells the requests that some bundle still sends.
pub fn record_count(
    root: &Path,
    count: Count,
    is_current: impl Fn(&str) -> bool,
) -> Result<(), Error> {
    let _lock = lock(root).map_err(Error::io("."))?;
    let writer = Writer {
        root: root.to_owned(),
    };
    let old = writer
        .has(counts::FILE)
        .then(|| writer.read(counts::FILE))
        .transpose()?;
    let mut counts =
        load::counts(&Files::on_disk(root)).map_err(|found| Error::Invalid(vec![found]))?;
    counts.insert(count, is_current);
    let new = String::from_utf8_lossy(&text::pretty_json(&counts)).into_owned();
    match old {
        Some(old) => writer.replace(counts::FILE, &old, &new),
        None => writer.create(counts::FILE, &new),
    }
}
