//! What became of one eval.

use serde::Serialize;

use crate::ask::Answer;
use crate::catalog::EvalTrigger;
use crate::language::Language;
use crate::name::{apply, keywords};
use crate::text::diff::readable;

/// One eval on one bundle.
#[derive(Debug, Serialize)]
pub struct Run {
    pub agent: String,
    pub language: Language,
    pub environment: Option<String>,
    pub name: String,
    pub when: EvalTrigger,
    pub outcome: Outcome,
    pub seconds: f64,
    /// A command may give one besides its exit code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    /// Why a saved question has failed, or was not run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Answer>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer_before: Option<Answer>,
}

#[apply(keywords)]
pub enum Outcome {
    Passed,
    Failed,
    TimedOut,
    /// It runs only before a promotion.
    Waiting,
    /// It is a saved question, and the key or the address of its model is not set.
    NotRun,
}

impl Run {
    pub fn has_failed(&self) -> bool {
        matches!(self.outcome, Outcome::Failed | Outcome::TimedOut)
    }

    /// It has passed, or is not due yet.
    pub fn is_fine(&self) -> bool {
        matches!(self.outcome, Outcome::Passed | Outcome::Waiting)
    }

    pub fn label(&self) -> String {
        let place = self
            .environment
            .as_ref()
            .map(|name| format!(", {name}"))
            .unwrap_or_default();
        readable(&format!(
            "{} ({}{place}), {}",
            self.agent, self.language, self.name
        ))
    }
}
