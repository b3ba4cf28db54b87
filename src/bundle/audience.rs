//! Bundles as one audience may see them: all their costs, and none of their restricted text.

use std::sync::Arc;

use super::prompt::Piece;
use super::{Bundle, Cost};
use crate::catalog::{Agent, Catalog, FileId, Proposal, View};
use crate::fingerprint::Fingerprint;
use crate::language::Language;
use crate::model::Tokens;
use crate::tokens::Counter;

/// Cheap to clone.
#[derive(Debug, Clone)]
pub struct AudienceBundles {
    view: View,
    catalog: Arc<Catalog>,
    /// Sorted by agent.
    bundles: Arc<[Bundle]>,
}

/// A stretch of a prompt.
#[derive(Debug, Clone, PartialEq)]
pub enum Shown {
    Instructions(String),
    /// Our own sentences and tags.
    Frame(String),
    /// A file's opening tag and its body.
    File(FileId, String),
    /// In place of the same for a restricted file.
    Withheld(Tokens),
}

/// What a proposal would do to one bundle.
#[derive(Debug, Clone)]
pub struct Impact {
    pub agent: Arc<Agent>,
    pub language: Language,
    pub before: Cost,
    pub after: Cost,
}

impl AudienceBundles {
    pub fn new(view: View, catalog: Arc<Catalog>, bundles: Arc<[Bundle]>) -> Self {
        Self {
            view,
            catalog,
            bundles,
        }
    }

    /// The cost in each of the agent's languages.
    pub fn costs(&self, agent: &Agent) -> impl Iterator<Item = (&Language, &Cost)> {
        self.of(agent)
            .iter()
            .map(|bundle| (&bundle.language, &bundle.cost))
    }

    /// `None` where the agent has no bundle in `language`.
    pub fn cost(&self, agent: &Agent, language: &Language) -> Option<&Cost> {
        self.bundle(agent, language).map(|bundle| &bundle.cost)
    }

    /// `None` where the agent has no bundle in `language`.
    pub fn prompt(&self, agent: &Agent, language: &Language) -> Option<Vec<Shown>> {
        let bundle = self.bundle(agent, language)?;
        let shown = bundle.pieces().into_iter().map(|piece| match piece {
            Piece::Instructions(text) => Shown::Instructions(text),
            Piece::Frame(text) => Shown::Frame(text),
            Piece::Preloaded(id, text) | Piece::Listed(id, text) => match self.view.skill(id) {
                Some(_) => Shown::Frame(text),
                None => Shown::Withheld(bundle.cost.of_preloaded(id).unwrap_or_default()),
            },
            Piece::Block(entry) => match self.view.file(entry.id) {
                Some(_) => Shown::File(entry.id, piece.text().into_owned()),
                None => Shown::Withheld(bundle.cost.of_file(entry.id).unwrap_or_default()),
            },
        });
        Some(shown.collect())
    }

    /// Of the agent's bundles in all its languages.
    pub fn fingerprint(&self, agent: &Agent) -> Fingerprint {
        Fingerprint::of_each(self.of(agent).iter().map(Bundle::fingerprint))
    }

    /// The bundles of visible, published agents that `proposal` would change.
    pub fn impact(&self, proposal: &Proposal, counter: &Counter) -> Vec<Impact> {
        let changed = self.catalog.with_proposal(proposal);
        let carriers = self
            .view
            .carriers(proposal.file)
            .map(|carrier| carrier.agent);
        carriers
            .filter(|agent| agent.is_published())
            .flat_map(|agent| self.of(agent))
            .filter_map(|before| {
                let after = Bundle::assemble(&changed, &before.agent, &before.language, counter);
                (after.digest() != before.digest()).then(|| Impact {
                    agent: after.agent,
                    language: after.language,
                    before: before.cost.clone(),
                    after: after.cost,
                })
            })
            .collect()
    }

    fn bundle(&self, agent: &Agent, language: &Language) -> Option<&Bundle> {
        self.of(agent)
            .iter()
            .find(|bundle| bundle.language == *language)
    }

    fn of(&self, agent: &Agent) -> &[Bundle] {
        let start = self
            .bundles
            .partition_point(|bundle| bundle.agent.id < agent.id);
        let rest = &self.bundles[start..];
        let own = rest.iter().take_while(|it| it.agent.id == agent.id);
        &rest[..own.count()]
    }
}
