//! Applies or discards a proposal.

use std::sync::Arc;

use super::{file_of, find_proposal, is_called, require_body, rewrite};
use crate::author::settings::Setting;
use crate::author::texts::with_settings;
use crate::catalog::{Proposal, Verdict};
use crate::error::Error;
use crate::files::Change;
use crate::load;
use crate::name::ProjectPath;
use crate::project::Project;
use crate::text::edit::Edit;
use crate::yaml::front_matter::{self, FrontMatter};

/// Gives the path of the text that it replaces, too.
pub fn apply<'a>(
    project: &'a Project,
    id: &str,
    revision: usize,
    force: bool,
) -> Result<(Change, &'a Proposal, &'a ProjectPath), Error> {
    let (change, proposal) = discard(project, id, revision)?;
    if !force
        && proposal
            .verdict
            .is_some_and(|verdict| verdict != Verdict::Passed)
    {
        return Err(Error::refused(
            format!("the evals failed for the text of `{}`", proposal.id),
            "revise it, or run `katalog proposal check` again; `--force` applies it all the same",
        ));
    }
    let file = file_of(proposal, &project.catalog)?;
    let text = file.shown(&proposal.language);
    let change = change.then(rewrite(
        &project.files,
        (file, text),
        proposal.body(),
        &proposal.translations,
    )?);
    require_body(
        &load::load(&project.files.with(&change)).0,
        file,
        text,
        proposal.body(),
    )?;
    Ok((change, proposal, text.path()))
}

/// Writes `verdict` into the file of `proposal`, unless that was revised while the evals ran.
pub fn record(project: &Project, proposal: &Proposal, verdict: Verdict) -> Result<Change, Error> {
    let (source, mut change) = (&proposal.source, Change::default());
    let FrontMatter::Closed { settings, .. } = front_matter::split(&source.text, |_| true) else {
        return Err(Error::cannot_edit(
            &source.path,
            &format!("verdict: {verdict}"),
        ));
    };
    let keys = [
        ("verdict", Setting::Text(verdict.to_string())),
        (
            "checked",
            Setting::Text(Proposal::hash_of(proposal.body(), &proposal.translations)),
        ),
    ];
    let new = with_settings(&source.path, &source.text[settings.clone()], false, &keys)?;
    change.edit(
        &project.files,
        source,
        vec![Edit::between(source, settings, &new)],
    )?;
    Ok(change)
}

/// A decision holds for the text that was read, and for no other.
pub fn discard<'a>(
    project: &'a Project,
    id: &str,
    revision: usize,
) -> Result<(Change, &'a Arc<Proposal>), Error> {
    let proposal = find_proposal(project, id)?;
    // Each new proposal for a file starts at revision 1, so the file's name does not say which.
    if !is_called(proposal, id) {
        return Err(Error::refused(
            format!("a decision names a proposal by its id, and `{id}` is a file"),
            format!("the proposal for it is `{}`", proposal.id),
        ));
    }
    if proposal.revision != revision {
        return Err(Error::refused(
            format!(
                "`{}` is at revision {}, not {revision}",
                proposal.id, proposal.revision
            ),
            format!(
                "read it with `katalog proposal show {}`, then decide again",
                proposal.id
            ),
        ));
    }
    let mut change = Change::default();
    change.remove(&project.files, &proposal.source.path)?;
    Ok((change, proposal))
}
