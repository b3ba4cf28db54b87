//! The tokenizers that katalog can run.

use std::sync::Arc;

use super::claude::Generation;
use super::encoding::Encoding;
use super::tokenizer_file::TokenizerFile;
use super::words::Edges;

#[derive(Debug, Clone)]
pub enum Vocabulary {
    Openai(Encoding),
    Claude(Generation),
    File(Arc<TokenizerFile>),
}

impl Vocabulary {
    pub const BUILT_IN: [(&str, Self); 5] = [
        (
            Encoding::O200kBase.into_str(),
            Self::Openai(Encoding::O200kBase),
        ),
        (
            Encoding::Cl100kBase.into_str(),
            Self::Openai(Encoding::Cl100kBase),
        ),
        ("claude", Self::Claude(Generation::Current)),
        ("claude-4.7", Self::Claude(Generation::Opus47)),
        ("claude-legacy", Self::Claude(Generation::Legacy)),
    ];

    pub(super) fn count(&self, text: &str, edges: Edges) -> usize {
        match self {
            Self::Openai(encoding) => encoding.count(text),
            Self::Claude(generation) => generation.count(text, edges),
            Self::File(file) => file.count(text),
        }
    }

    /// Two stretches with the same text and the same seed have the same count.
    pub(super) fn seed(&self, edges: Edges) -> u64 {
        match self {
            Self::Openai(encoding) => *encoding as u64,
            Self::Claude(it) => {
                it.seed() << 2 | u64::from(edges.starts) << 1 | u64::from(edges.ends)
            }
            Self::File(file) => file.hash,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::llm::Counter;
    use crate::text::runs::{LONGEST_RUN, overlong_run};

    const TEXT: &str = "( |  |\n|\n|\r|\t|\u{a0}|\u{85}|\u{301}|\u{5b4}|\u{fe0f}|/|'s|'|’|[a-c]|[A-C]|ß|語|[0-9]|½|[.<>#-]|the|'LL|'ſ|ʰ|\\p{M}|\\p{L}|\\s|ǅ|ing|aaaa|====|\\PC|😀){0,20}";

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000,
            rng_seed: RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn stretches_add_up_to_the_whole(a in TEXT, b in TEXT, c in TEXT) {
            let text = format!("{a}{b}{c}");
            for (_, vocabulary) in Vocabulary::BUILT_IN {
                let whole = match vocabulary {
                    Vocabulary::Openai(Encoding::O200kBase) => tiktoken_rs::o200k_base_singleton().count_ordinary(&text),
                    Vocabulary::Openai(Encoding::Cl100kBase) => tiktoken_rs::cl100k_base_singleton().count_ordinary(&text),
                    _ => vocabulary.count(&text, Edges { starts: true, ends: true }),
                };
                prop_assert_eq!(Counter::default().count_joined(&vocabulary, &[&a, &b, &c]), whole);
            }
        }
    }

    #[test]
    fn one_encoding_never_takes_the_count_of_the_other() {
        let counter = Counter::default();
        let encodings = [
            (Encoding::O200kBase, tiktoken_rs::o200k_base_singleton()),
            (Encoding::Cl100kBase, tiktoken_rs::cl100k_base_singleton()),
        ];
        for (first, last) in
            ('@'..='z').flat_map(|first| ('@'..='z').map(move |last| (first, last)))
        {
            for text in [format!("{first}{last}"), format!("{first}ountin{last}")] {
                for (encoding, peer) in encodings {
                    assert_eq!(
                        counter.count(encoding, &text),
                        peer.count_ordinary(&text),
                        "{text}"
                    );
                }
            }
        }
    }

    #[test]
    fn the_longest_allowed_runs_are_counted_exactly() {
        for filler in ["a", " ", "=", "/\n"] {
            let text = filler.repeat(LONGEST_RUN / filler.len() - 1) + "x";
            assert_eq!(overlong_run(&text), None);
            assert!(Counter::default().count(Encoding::O200kBase, &text) < text.len() * 3 / 4);
            assert!(overlong_run(&filler.repeat(LONGEST_RUN + 2)).is_some());
        }
    }
}
