//! Bundles as one audience may see them: all their costs, and none of their restricted text.

use std::sync::Arc;

use super::prompt::Piece;
use super::{Bundle, Cost, Spend};
use crate::catalog::{Agent, View};
use crate::language::Language;
use crate::llm::Tokens;

/// Cheap to clone.
#[derive(Debug, Clone)]
pub struct AudienceBundles {
    view: View,
    /// Sorted by agent.
    bundles: Arc<[Bundle]>,
    /// This has the places of each agent's bundles.
    places: Arc<foldhash::HashMap<String, std::ops::Range<usize>>>,
}

/// A stretch of a prompt.
#[derive(Debug, Clone, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shown {
    Text(String),
    /// This stands in for a restricted file or skill.
    Withheld(Tokens),
}

impl AudienceBundles {
    pub fn new(view: View, bundles: Arc<[Bundle]>) -> Self {
        let mut places = foldhash::HashMap::default();
        for (at, bundle) in bundles.iter().enumerate() {
            places.entry(bundle.agent.id.clone()).or_insert(at..at).end = at + 1;
        }
        Self {
            view,
            bundles,
            places: Arc::new(places),
        }
    }

    /// The cost in each of the agent's languages.
    pub fn costs(&self, agent: &Agent) -> impl Iterator<Item = (&Language, &Cost)> {
        self.of(agent)
            .iter()
            .map(|bundle| (&bundle.language, &bundle.cost))
    }

    pub fn per_month(&self, agent: &Agent) -> Option<Spend> {
        Spend::total(self.costs(agent).filter_map(|(_, cost)| cost.per_month()))
    }

    /// `None` where the agent has no bundle in `language`.
    pub fn cost(&self, agent: &Agent, language: &Language) -> Option<&Cost> {
        self.bundle(agent, language).map(|bundle| &bundle.cost)
    }

    /// `None` where the agent has no bundle in `language`.
    pub fn prompt(&self, agent: &Agent, language: &Language) -> Option<Vec<Shown>> {
        let bundle = self.bundle(agent, language)?;
        let shown = bundle.pieces().into_iter().map(|piece| match piece {
            Piece::Instructions(text) | Piece::Suffix(text) | Piece::Frame(text) => {
                Shown::Text(text)
            }
            Piece::Passage(it) if self.view.sees(&it.access) => Shown::Text(it.text.clone()),
            Piece::Passage(_) => Shown::Withheld(Tokens::default()),
            Piece::Preloaded(id, text) => match self.view.skill(id) {
                Some(_) => Shown::Text(text),
                None => Shown::Withheld(bundle.cost.of_preloaded(id).unwrap_or_default()),
            },
            Piece::Block(entry)
            | Piece::Opening(entry)
            | Piece::Sent(entry, _)
            | Piece::Repeated(entry, _) => match self.view.file(entry.id) {
                Some(_) => Shown::Text(piece.stretches().concat()),
                None => Shown::Withheld(bundle.cost.of_file(entry.id).unwrap_or_default()),
            },
        });
        Some(shown.collect())
    }

    fn bundle(&self, agent: &Agent, language: &Language) -> Option<&Bundle> {
        self.of(agent)
            .iter()
            .find(|bundle| bundle.language == *language)
    }

    fn of(&self, agent: &Agent) -> &[Bundle] {
        &self.bundles[self.places.get(&agent.id).cloned().unwrap_or_default()]
    }
}
