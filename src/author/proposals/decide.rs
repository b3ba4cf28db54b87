//! Applies or discards a proposal.

use std::sync::Arc;

use super::{file_of, find_proposal, is_called, require_body, rewrite};
use crate::author::saved::Edit;
use crate::author::yaml_edit::with_setting;
use crate::author::{Error, Workspace};
use crate::catalog::{Document, Proposal, Verdict};
use crate::project::{Agents, Project};
use crate::text::sha256;
use crate::yaml::front_matter::{self, FrontMatter};

impl Workspace {
    /// Refuses a text with which the project would not build. Gives the file as it was, and
    /// the project as it is afterwards.
    pub fn apply(
        &self,
        id: &str,
        revision: usize,
        force: bool,
    ) -> Result<(&Proposal, &Document, Project), Error> {
        let proposal = self.as_read(id, revision)?;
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
        let file = file_of(proposal, &self.catalog)?;
        let text = file.shown(&proposal.language);
        let edit = rewrite(text, proposal.body());
        let after = self.preview(
            [
                edit.overlay(&text.source),
                (proposal.source.path.clone(), None),
            ],
            Agents::All,
        );
        Error::unless_clean(&after.diagnostics)?;
        require_body(&after.catalog, file, text, proposal.body())?;

        // In this order, a crash in between leaves an outdated proposal and loses nothing.
        edit.save(&text.source, &self.writer)?;
        self.writer.remove(&proposal.source.path)?;
        Ok((proposal, file, after))
    }

    /// Writes `verdict` into the file of `proposal`, unless that was revised while the evals ran.
    pub fn record(&self, proposal: &Proposal, verdict: Verdict) -> Result<(), Error> {
        let source = &proposal.source;
        let checked = sha256(proposal.body());
        let edit = match front_matter::split(&source.text, |_| true) {
            FrontMatter::Closed { settings, .. } => with_setting(
                &source.text[settings.clone()],
                false,
                "verdict",
                verdict.into_str(),
            )
            .and_then(|new| with_setting(&new, false, "checked", &checked))
            .map(|new| Edit::between(source, settings, &new)),
            _ => None,
        };
        let entry = format!("verdict: {}", verdict.into_str());
        edit.ok_or_else(|| Error::cannot_edit(&source.path, &entry))?
            .save(source, &self.writer)
    }

    pub fn discard(&self, id: &str, revision: usize) -> Result<&Proposal, Error> {
        let proposal = self.as_read(id, revision)?;
        self.writer.remove(&proposal.source.path)?;
        Ok(proposal)
    }

    /// A decision holds for the text that was read, and for no other.
    fn as_read(&self, id: &str, revision: usize) -> Result<&Arc<Proposal>, Error> {
        let proposal = find_proposal(&self.catalog, &self.diagnostics, id)?;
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
        Ok(proposal)
    }
}
