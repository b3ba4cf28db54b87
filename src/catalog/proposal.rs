//! A change to one file that waits for a decision.

use std::ops::Range;
use std::sync::Arc;

use super::{Catalog, FileId};
use crate::language::Language;
use crate::source::Source;

#[derive(Debug, Clone)]
pub struct Proposal {
    /// What commands call it.
    pub id: String,
    pub file: FileId,
    /// Of the text that it replaces.
    pub language: Language,
    pub revision: usize,
    /// The SHA-256 of the body that it was written against.
    pub base: String,
    pub rationale: String,
    /// The runs that it rests on: ids or links.
    pub runs: Vec<String>,
    pub verdict: Option<Verdict>,
    /// Its file in `proposals/`.
    pub source: Arc<Source>,
    /// The bytes of `source` that are the new body.
    pub body_span: Range<usize>,
}

/// What came of running the evals on a proposal's text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    Failed,
    /// An eval that waits for promotion failed, so a check without those cannot overturn this.
    FailedPromotion,
}

impl Verdict {
    pub const ALL: [Self; 3] = [Self::Passed, Self::Failed, Self::FailedPromotion];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::FailedPromotion => "failed-promotion",
        }
    }

    pub fn passed(self) -> bool {
        self == Self::Passed
    }
}

impl Proposal {
    pub fn body(&self) -> &str {
        &self.source.text[self.body_span.clone()]
    }
}

impl Catalog {
    /// The catalogue as it would be with `proposal` applied.
    pub fn with_proposal(&self, proposal: &Proposal) -> Self {
        let mut catalog = self.clone();
        let file = Arc::make_mut(&mut catalog.files[proposal.file.0]);
        for text in std::iter::once(&mut file.original).chain(&mut file.translations) {
            if text.language == proposal.language {
                *text = Arc::new(text.with_body(proposal.body()));
            }
        }
        catalog
    }
}
