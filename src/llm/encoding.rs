//! OpenAI's encodings, whose vocabularies are built in.
use tiktoken_rs::CoreBPE;

use crate::name::{apply, keywords};

#[apply(keywords)]
#[derive(Default)]
pub enum Encoding {
    #[default]
    #[serde(rename = "o200k_base")]
    #[strum(serialize = "o200k_base")]
    O200kBase,
    #[serde(rename = "cl100k_base")]
    #[strum(serialize = "cl100k_base")]
    Cl100kBase,
}

impl Encoding {
    /// Starts loading the vocabulary, which takes as long as reading a large project.
    pub fn load_in_background(self) {
        std::thread::spawn(move || self.tokenizer());
    }

    pub(super) fn tokenizer(self) -> &'static CoreBPE {
        match self {
            Self::O200kBase => tiktoken_rs::o200k_base_singleton(),
            Self::Cl100kBase => tiktoken_rs::cl100k_base_singleton(),
        }
    }
}
