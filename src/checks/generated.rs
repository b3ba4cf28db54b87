//! Files that katalog has written from the sources, and that have fallen behind them.

use super::Subject;
use crate::catalog::{Catalog, Package};
use crate::codeowners::CodeOwners;
use crate::coding_tools::exported::Record;
use crate::diagnostic::{Code, Diagnostic, Fix, Location};
use crate::export::{self, Plan};
use crate::files::{Files, StoredJson, git};
use crate::load::packages::Lock;
use crate::name::{ProjectPath, shell_word};
use crate::order::Order;
use crate::text::numbers::counted;

pub fn is_export_outdated(catalog: &Catalog, files: &Files) -> bool {
    of_export(catalog, files)
        .iter()
        .any(|it| it.code == Code::OutdatedExport)
}

/// What keeps the coding tools from getting all that the sources give. A project that has never
/// exported has nothing out of date.
pub(super) fn of_export(catalog: &Catalog, files: &Files) -> Vec<Diagnostic> {
    if files.file(Record::FILE).is_none() {
        return Vec::new();
    }
    let plan = Plan::new(catalog, files);
    let outdated = |message: &str| Diagnostic::new(Code::OutdatedExport, message).fix(Fix::Export);
    let mut found = match export::change(&plan, files) {
        Ok(change) => Vec::from_iter(export::drift(&change).next().map(|_| {
            outdated(
                "the export is out of date, so the coding tools do not get what its sources give",
            )
            .at(Location::file(Record::FILE))
            .hint("run `katalog export`")
        })),
        Err(refusals) => Vec::from_iter(refusals.into_iter().map(|why| Diagnostic {
            location: why.location,
            hint: why.hint,
            ..outdated(&why.message)
        })),
    };
    found.extend(
        plan.diagnostics
            .into_iter()
            .filter(|it| it.code == Code::BrokenImport),
    );
    found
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

/// What `export` or `pull` has written, and a commit would leave out. All is well on this machine
/// then, and nothing is in a clone.
pub fn ignored_by_git(files: &Files) -> Vec<Diagnostic> {
    let (record, lock) = (
        Record::read(files).unwrap_or_default(),
        Lock::read(files).unwrap_or_default(),
    );
    let exported = record
        .files
        .keys()
        .chain(record.blocks.keys())
        .map(ProjectPath::from);
    let pulled = lock.packages.iter().flat_map(|(name, it)| {
        it.files
            .keys()
            .map(move |path| ProjectPath::from(path).within(&Package::folder(name)))
    });
    let mut written = Vec::from_iter(exported.chain(pulled));
    let Some(root) = files
        .root()
        .filter(|root| !written.is_empty() && git::top(root).is_some())
    else {
        return Vec::new();
    };
    written.extend(
        [Record::FILE, Lock::FILE]
            .into_iter()
            .filter(|it| files.file(*it).is_some())
            .map(ProjectPath::from),
    );
    let mut ignored =
        git::left_out(root, Lock::FILE, &Vec::from_iter(&written)).unwrap_or_default();
    ignored.order();
    let by_top = ignored.chunk_by(|a, b| a.top() == b.top()).map(|same| {
        let others = (same.len() > 1).then(|| {
            format!(
                " and {} in `{}/`",
                counted(same.len() - 1, "more file"),
                same[0].top()
            )
        });
        let message = format!(
            "git ignores this{}, which katalog has written, so a clone will lack that",
            others.unwrap_or_default()
        );
        let hint = format!(
            "`git check-ignore -v {}` names the rule: narrow it, or commit with `git add -f`",
            shell_word(&same[0])
        );
        Diagnostic::new(Code::IgnoredFile, message)
            .at(Location::file(&same[0]))
            .hint(hint)
    });
    by_top.collect()
}
