//! Files that katalog has written from the sources, and that have fallen behind them.

use super::Subject;
use crate::catalog::Catalog;
use crate::codeowners::CodeOwners;
use crate::coding_tools::exported::Record;
use crate::diagnostic::{Code, Diagnostic, Fix, Location};
use crate::export::{self, Plan};
use crate::files::{Files, StoredJson};

/// A project that has never exported has nothing out of date.
pub fn is_export_outdated(catalog: &Catalog, files: &Files) -> bool {
    files.file(Record::FILE).is_some()
        && !export::change(&Plan::new(catalog, files), files).is_ok_and(|change| change.is_empty())
}

pub(super) fn outdated_export(Subject { catalog, files, .. }: Subject<'_>) -> Vec<Diagnostic> {
    let outdated = Diagnostic::new(
        Code::OutdatedExport,
        "the export is out of date, so the coding tools do not get what its sources give",
    )
    .at(Location::file(Record::FILE))
    .hint("run `katalog export`")
    .fix(Fix::Export);
    Vec::from_iter(is_export_outdated(catalog, files).then_some(outdated))
}

pub(super) fn outdated_code_owners(Subject { catalog, files, .. }: Subject<'_>) -> Vec<Diagnostic> {
    let found = CodeOwners::is_in_use(files).then(|| match CodeOwners::of(catalog, files) {
        Ok(due) => due.change.steps().next().map(|(path, _)| {
            Diagnostic::new(
                Code::OutdatedCodeowners,
                "`CODEOWNERS` is out of date, or a later rule overrides katalog's",
            )
            .at(Location::file(path))
            .hint("run `katalog codeowners`")
            .fix(Fix::Codeowners)
        }),
        Err(why) => Some(Diagnostic {
            location: why.location,
            hint: why.hint,
            ..Diagnostic::new(Code::OutdatedCodeowners, why.message)
        }),
    });
    found.into_iter().flatten().collect()
}
