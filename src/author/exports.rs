//! Writes what `katalog export` has planned.

use std::path::Path;

use super::Error;
use super::workspace::lock;
use super::writer::Writer;
use crate::export::{self, Plan};
use crate::files::Files;

/// Gives how many files were written, and how many removed. If one cannot be, none is.
pub fn write_export(root: &Path, plan: &Plan) -> Result<[usize; 2], Error> {
    let _lock = lock(root).map_err(Error::io("."))?;
    let changes = export::changes(plan, &Files::on_disk(root)).map_err(Error::Invalid)?;
    let edits: Vec<_> = changes
        .into_iter()
        .map(|it| (it.path, it.content))
        .collect();
    Writer {
        root: root.to_owned(),
    }
    .apply(&edits)?;
    let written = edits
        .iter()
        .filter(|(_, content)| content.is_some())
        .count();
    Ok([written, edits.len() - written])
}
