//! Applies or discards a proposal.

use sha2::{Digest, Sha256};

use super::{find_proposal, is_called, rewrite, waiting};
use crate::author::saved::Edit;
use crate::author::yaml_edit::with_setting;
use crate::author::{Error, Workspace};
use crate::catalog::{Proposal, Verdict};
use crate::compile::Compilation;
use crate::load::StoredProposal;
use crate::load::front_matter::{self, FrontMatter};
use crate::tokens::Counter;

impl Workspace {
    /// Refuses a text with which the project would not build. Gives the project as it is afterwards.
    pub fn apply(
        &self,
        id: &str,
        revision: usize,
        force: bool,
    ) -> Result<(Proposal, Compilation), Error> {
        let stored = self.as_read(id, revision)?;
        if !force && stored.verdict.is_some_and(|verdict| !verdict.passed()) {
            return Err(Error::refused(
                format!("the evals failed for the text of `{}`", stored.id),
                "revise it, or run `katalog proposal check` again; `--force` applies it all the same",
            ));
        }
        Error::unless_clean(&self.diagnostics)?;
        let proposal = waiting(&stored, &self.catalog)?;
        let file = self.catalog.file(proposal.file);
        let text = file.shown(&proposal.language);
        let edit = rewrite(file, text, proposal.body())?;
        let after = Compilation::with_proposal(&self.catalog, &proposal, Counter::default());
        Error::unless_clean(&after.diagnostics)?;

        // In this order, a crash in between leaves an outdated proposal and loses nothing.
        edit.save(&text.source, &self.files)?;
        self.files.remove(&stored.source.path)?;
        Ok((proposal, after))
    }

    /// Writes `verdict` into the file of `proposal`, unless that was revised while the evals ran.
    pub fn record(&self, proposal: &Proposal, verdict: Verdict) -> Result<(), Error> {
        let source = &proposal.source;
        let checked = hex::encode(Sha256::digest(proposal.body()));
        let edit = match front_matter::split(&source.text, |_| true) {
            FrontMatter::Closed { settings, .. } => with_setting(
                &source.text[settings.clone()],
                false,
                "verdict",
                verdict.as_str(),
            )
            .and_then(|new| with_setting(&new, false, "checked", &checked))
            .map(|new| Edit::between(source, settings, &new)),
            _ => None,
        };
        let entry = format!("verdict: {}", verdict.as_str());
        edit.ok_or_else(|| Error::cannot_edit(&source.path, &entry))?
            .save(source, &self.files)
    }

    pub fn discard(&self, id: &str, revision: usize) -> Result<StoredProposal, Error> {
        let stored = self.as_read(id, revision)?;
        self.files.remove(&stored.source.path)?;
        Ok(stored)
    }

    /// A decision holds for the text that was read, and for no other.
    fn as_read(&self, id: &str, revision: usize) -> Result<StoredProposal, Error> {
        let stored = find_proposal(&self.files.root, id)?;
        // Each new proposal for a file starts at revision 1, so the file's name does not say which.
        if !is_called(&stored, id) {
            return Err(Error::refused(
                format!("a decision names a proposal by its id, and `{id}` is a file"),
                format!("the proposal for it is `{}`", stored.id),
            ));
        }
        if stored.revision != revision {
            return Err(Error::refused(
                format!(
                    "`{}` is at revision {}, not {revision}",
                    stored.id, stored.revision
                ),
                format!(
                    "read it with `katalog proposal show {}`, then decide again",
                    stored.id
                ),
            ));
        }
        Ok(stored)
    }
}
