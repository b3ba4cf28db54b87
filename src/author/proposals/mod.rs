//! Writes proposals, and carries out decisions on them.

mod decide;
mod propose;

use std::path::Path;

pub use propose::{Draft, Proposed};

use super::Error;
use super::saved::Edit;
use crate::catalog::{Catalog, Document, FileIndex, Proposal, Text};
use crate::load::{self, Outdated, StoredProposal};
use crate::name;

/// The proposal whose id or path is `typed`, or else the only one for the file of that name.
pub fn find_proposal(root: &Path, typed: &str) -> Result<StoredProposal, Error> {
    let all = load::stored_proposals(root);
    let is_for_file =
        |stored: &&StoredProposal| name::fold(&stored.file.value) == name::fold(typed);
    let for_file: Vec<_> = all.iter().filter(is_for_file).collect();
    match (
        all.iter().find(|stored| is_called(stored, typed)),
        &for_file[..],
    ) {
        (Some(stored), _) | (None, &[stored]) => Ok(stored.clone()),
        (None, [_, _, ..]) => Err(Error::refused(
            format!("several proposals are for `{typed}`"),
            name::suggestion("", for_file.iter().map(|stored| &*stored.id)),
        )),
        (None, [])
            if root
                .join(format!("{}/{typed}.md", StoredProposal::FOLDER))
                .is_file() =>
        {
            Err(Error::refused(
                format!("the proposal `{typed}` cannot be read"),
                "`katalog check` says why; mend its file, or delete it",
            ))
        }
        (None, []) => Err(Error::refused(
            format!("no proposal `{typed}` is waiting"),
            name::suggestion(typed, all.iter().map(|stored| &*stored.id)),
        )),
    }
}

/// Fails for a proposal that can no longer be applied.
pub fn waiting(stored: &StoredProposal, catalog: &Catalog) -> Result<Proposal, Error> {
    let name = &stored.file.value;
    stored
        .resolve(catalog, &FileIndex::new(&catalog.files))
        .map_err(|outdated| match outdated {
            Outdated::Gone => Error::refused(
                format!(
                    "there is no file `{name}` in `{}` any more",
                    stored.language
                ),
                "discard the proposal",
            ),
            Outdated::Edited(_) => Error::refused(
                format!("`{name}` was edited after this proposal was written"),
                "propose the change again on top of the new text, or discard it",
            ),
        })
}

fn is_called(stored: &StoredProposal, typed: &str) -> bool {
    stored.id == typed || stored.source.path == typed.replace('\\', "/")
}

/// The edit that gives `text` a new body, if the file then reads as just that, with its old settings.
fn rewrite(file: &Document, text: &Text, body: &str) -> Result<Edit, Error> {
    let whole = &text.source.text;
    let head = &whole[..text.body_span.start];
    let line_end = if head.is_empty() || head.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    let edit = Edit::replace(head.len()..whole.len(), format!("{line_end}{body}\n"));
    let reread =
        load::reread(text, file.format, edit.preview(&text.source)).map_err(Error::Invalid)?;
    match reread.body() == body {
        true => Ok(edit),
        false => Err(sets_front_matter()),
    }
}

fn sets_front_matter() -> Error {
    Error::refused(
        "the new text has front matter of its own",
        "leave it out: a proposal changes the text, and the file keeps its settings",
    )
}
