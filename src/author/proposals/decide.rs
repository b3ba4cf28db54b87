//! Applies or discards a proposal.

use super::{find_proposal, is_called, rewrite, waiting};
use crate::author::{Error, Workspace};
use crate::catalog::Proposal;
use crate::compile::Compilation;
use crate::load::StoredProposal;
use crate::tokens::Counter;

impl Workspace {
    /// Refuses a text with which the project would not build. Gives the project as it is afterwards.
    pub fn apply(&self, id: &str, revision: usize) -> Result<(Proposal, Compilation), Error> {
        let stored = self.as_read(id, revision)?;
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
