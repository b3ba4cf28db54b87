//! Writes proposals, and carries out decisions on them.

mod decide;
mod propose;

use std::sync::Arc;

pub use decide::{apply, discard, record};
pub use propose::{Draft, propose};

use super::settings::Setting;
use super::texts;
use crate::catalog::layout::InputFolder;
use crate::catalog::{CarriedTranslation, Catalog, Document, Outdated, Proposal, Text};
use crate::error::Error;
use crate::files::{Change, Files};
use crate::name;
use crate::project::Project;

/// The proposal whose id or path is `raw`, or else the only one for the file of that name.
pub fn find_proposal<'a>(
    Project {
        catalog,
        diagnostics,
        ..
    }: &'a Project,
    raw: &str,
) -> Result<&'a Arc<Proposal>, Error> {
    let all = &catalog.proposals;
    let for_file: Vec<_> = all
        .iter()
        .filter(|it| name::fold(&it.file_name) == name::fold(raw))
        .collect();
    let path = InputFolder::Proposals.join(&format!("{raw}.md"));
    match (all.iter().find(|it| is_called(it, raw)), &for_file[..]) {
        (Some(proposal), _) | (None, &[proposal]) => Ok(proposal),
        (None, [_, _, ..]) => Err(Error::refused(
            format!("several proposals are for `{raw}`"),
            name::suggestion("", for_file.iter().map(|it| &*it.id)),
        )),
        (None, []) if diagnostics.iter().any(|found| found.path() == Some(&path)) => {
            Err(Error::refused(
                format!("the proposal `{raw}` cannot be read"),
                "`katalog check` says why; mend its file, or delete it",
            ))
        }
        (None, []) => Err(Error::refused(
            format!("no proposal `{raw}` is waiting"),
            name::suggestion(raw, all.iter().map(|it| &*it.id)),
        )),
    }
}

/// The file that `proposal` is for, unless it can no longer be applied.
pub fn file_of<'a>(proposal: &Proposal, catalog: &'a Catalog) -> Result<&'a Arc<Document>, Error> {
    proposal
        .file
        .map(|id| catalog.file(id))
        .map_err(|outdated| {
            let hint = match outdated {
                Outdated::Gone => "discard the proposal",
                Outdated::Edited => {
                    "propose the change again on top of the new text, or discard it"
                }
            };
            Error::refused(proposal.why_outdated(outdated), hint)
        })
}

fn is_called(proposal: &Proposal, raw: &str) -> bool {
    proposal.id == raw || *proposal.source.path == raw.replace('\\', "/")
}

/// Gives `text` of `file` a new body, and does the same for its `translations`. Those lose their
/// pins, since nobody has said yet that they are right.
fn rewrite(
    files: &Files,
    (file, text): (&Document, &Text),
    body: &str,
    translations: &[CarriedTranslation],
) -> Result<Change, Error> {
    let mut change = Change::default();
    texts::rewrite(&mut change, files, text, body, &[])?;
    for new in translations {
        let unpinned = [("source_sha", Setting::Unset)];
        texts::rewrite(
            &mut change,
            files,
            file.shown(&new.language),
            &new.text,
            &unpinned,
        )?;
    }
    Ok(change)
}

/// Fails unless `file` has just `body` in the catalogue `after`, with none of it taken for
/// settings.
fn require_body(after: &Catalog, file: &Document, text: &Text, body: &str) -> Result<(), Error> {
    let reread = after
        .find_file(&file.name)
        .and_then(|id| after.file(id).text_in(&text.language));
    reread
        .filter(|reread| reread.body() == body)
        .map(drop)
        .ok_or_else(sets_front_matter)
}

fn sets_front_matter() -> Error {
    Error::refused(
        "the new text has front matter of its own",
        "leave it out: a proposal changes the text, and the file keeps its settings",
    )
}
