//! A change to one file that waits for a decision.

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use super::{Catalog, FileId};
use crate::language::Language;
use crate::name::{apply, keywords};
use crate::text::sha256;
use crate::text::source::Source;

/// It serialises as `proposal list` prints it.
#[derive(Debug, Clone, Serialize)]
pub struct Proposal {
    /// The id is its path under `proposals/`, without `.md`.
    pub id: String,
    pub revision: usize,
    #[serde(rename = "file")]
    pub file_name: String,
    /// Where that name stands in `source`.
    #[serde(skip)]
    pub file_span: Range<usize>,
    /// It replaces the text in this language.
    pub language: Language,
    #[serde(skip)]
    pub file: Result<FileId, Outdated>,
    /// It is `None` unless the evals were run on this very text.
    pub verdict: Option<Verdict>,
    pub rationale: String,
    /// The ids of, or links to, the runs that the proposal rests on.
    pub runs: Vec<String>,
    /// It was written against the body with this SHA-256.
    pub base: String,
    /// The translations that change with the text.
    #[serde(serialize_with = "languages_of")]
    pub translations: Vec<CarriedTranslation>,
    #[serde(skip)]
    pub source: Arc<Source>,
    #[serde(skip)]
    pub body_span: Range<usize>,
}

/// A new text for one translation of the file that a proposal is for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct CarriedTranslation {
    pub language: Language,
    /// It was written against the translation's body with this SHA-256.
    pub base: String,
    pub text: String,
}

fn languages_of<S: serde::Serializer>(
    all: &[CarriedTranslation],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(all.iter().map(|it| &it.language))
}

/// Why a proposal can no longer be applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outdated {
    Gone,
    Edited,
}

/// What came of running the evals on a proposal's text.
#[apply(keywords)]
pub enum Verdict {
    Passed,
    Failed,
    /// An eval that waits for promotion failed, so a check without those cannot overturn this.
    FailedPromotion,
}

impl Proposal {
    /// The newest version of the file format, which only a proposal with translations needs.
    pub const SCHEMA: usize = 2;

    /// What a verdict on `body` and `translations` names as the text that it is about.
    pub fn hash_of(body: &str, translations: &[CarriedTranslation]) -> String {
        let texts = [body]
            .into_iter()
            .chain(translations.iter().map(|it| &*it.text));
        sha256(Vec::from_iter(texts).join("\0"))
    }

    pub fn body(&self) -> &str {
        &self.source.text[self.body_span.clone()]
    }

    pub fn why_outdated(&self, outdated: Outdated) -> String {
        let (name, language) = (&self.file_name, &self.language);
        match outdated {
            Outdated::Gone => format!("there is no file `{name}` in `{language}` any more"),
            Outdated::Edited => format!("`{name}` was edited after this proposal was written"),
        }
    }
}

impl Catalog {
    /// The proposals that can be applied. The text of any other may be that of a file that was
    /// restricted, and there is no telling any more.
    pub fn waiting_proposals(&self) -> impl Iterator<Item = (FileId, &Arc<Proposal>)> {
        self.proposals
            .iter()
            .filter_map(|proposal| Some((proposal.file.ok()?, proposal)))
    }

    /// The catalogue as it would be with `proposal` applied.
    pub fn with_proposal(&self, proposal: &Proposal) -> Self {
        let mut catalog = self.clone();
        catalog.proposals.retain(|other| other.id != proposal.id);
        if let Ok(id) = proposal.file {
            let file = Arc::make_mut(&mut catalog.files[id.0]);
            let texts = std::iter::once(&mut file.original).chain(&mut file.translations);
            for text in texts {
                if text.language == proposal.language {
                    *text = Arc::new(text.with_body(proposal.body()));
                } else if let Some(new) = proposal
                    .translations
                    .iter()
                    .find(|it| it.language == text.language)
                {
                    *text = Arc::new(text.with_body(&new.text));
                    Arc::make_mut(text).pin = None;
                }
            }
        }
        catalog
    }
}
