//! Keeps Prettier away from packages and exports, where any edit would count as one made by hand.

use crate::catalog::Package;
use crate::coding_tools::exported::{BEGIN, END, Record};
use crate::error::Error;
use crate::files::{Change, Files, StoredJson, git};
use crate::load::packages::Lock;
use crate::text::line_end;

const FILE: &str = ".prettierignore";

/// Brings the project's block in `.prettierignore` up to date, if `change` has pulled or exported.
/// `files` has that change.
pub(super) fn skip_generated(change: &Change, files: &Files) -> Result<Change, Error> {
    if !change
        .steps()
        .any(|(path, _)| [Lock::FILE, Record::FILE].contains(&&**path))
    {
        return Ok(Change::default());
    }
    let (prefix, record) = (
        files.root().map(git::prefix).unwrap_or_default(),
        Record::read(files).unwrap_or_default(),
    );
    let packages = files
        .file(Lock::FILE)
        .map(|_| format!("{}/", Package::FOLDER));
    let paths = packages
        .iter()
        .chain(record.blocks.keys())
        .chain(record.files.keys());
    let mut lines = Vec::from_iter(
        paths.map(|path| format!("/{prefix}{path}").replace(['[', ']', '*', '\\'], "?")),
    );

    let path = git::way_to_top(&prefix, FILE);
    let old = files
        .content_if_any(&path)?
        .map(|it| String::from_utf8_lossy(&it.bytes).into_owned())
        .unwrap_or_default();
    let (opening, closing) = (
        format!("# {BEGIN} (what katalog writes in /{prefix})"),
        format!("# {END}"),
    );
    if !lines.is_empty() {
        lines = [vec![opening.clone()], lines, vec![closing.clone()]].concat();
    }
    let mut all = Vec::from_iter(old.lines().map(str::to_owned));
    let start = all
        .iter()
        .position(|line| *line == opening)
        .unwrap_or(all.len());
    let end = all[start..]
        .iter()
        .position(|line| *line == closing)
        .map_or(start, |at| start + at + 1);
    all.splice(start..end, lines);
    let new = String::from_iter(all.iter().flat_map(|line| [line, line_end(&old)]));
    Ok(Change::of(
        files,
        [(path, Some(new).filter(|it| !it.is_empty()))],
    )?)
}
