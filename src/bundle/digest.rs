//! The digest that says whether to deploy, and the fingerprint that says whether to write.

use super::json::{RuntimeJson, SCHEMA};
use super::prompt::Piece;
use super::{Bundle, ContextJson};
use crate::order::IntoMap;
use crate::text::fingerprint::Fingerprint;
use crate::text::sha256;

impl Bundle {
    pub fn digest(&self) -> &str {
        if let Some(frozen) = &self.frozen {
            return frozen.skeleton.word("digest");
        }
        // A body goes in as its hash, which is made once for all the agents that share it.
        self.digest.get_or_init(|| {
            let entries = self.entries.iter().map(|entry| ContextJson {
                sha256: entry.text.sha256().into(),
                ..entry.settings_json()
            });
            sha256(self.content(&Vec::from_iter(entries)))
        })
    }

    /// It changes with any byte of [`Self::json`], which is the digest's content, a version and
    /// counts.
    pub fn fingerprint(&self) -> Fingerprint {
        if let Some(frozen) = &self.frozen {
            return frozen.fingerprint();
        }
        *self.fingerprint.get_or_init(|| {
            // The digest does not say which of a coding tool's files are the repeated ones.
            let entries = self.entries.iter().map(|it| {
                let envelope = it.envelope.as_ref().map(|it| (&it.frame, it.repeats));
                (it.settings_json(), it.text.fingerprint(), envelope)
            });
            Fingerprint::of((
                self.content(&[]),
                Fingerprint::of_each(entries),
                Fingerprint::of_each(self.entry_tokens()),
                self.tokens_json(true),
                (&self.agent.version, self.agent.target()),
            ))
        })
    }

    /// All that a model gets, as JSON, with `entries` for its files.
    fn content(&self, entries: &[ContextJson<'_>]) -> Vec<u8> {
        let pieces = self.pieces();
        let agent = (
            &self.agent.id,
            &self.language,
            self.agent.raw_model(),
            self.agent.api_model(),
            &self.agent.knowledge,
        );
        let all = (
            SCHEMA,
            agent,
            Vec::from_iter(pieces.iter().map(Piece::own_text)),
            Vec::from_iter(self.tools()),
            entries,
            self.skills_json(),
        );
        let mut json = serde_json::to_vec(&all).expect("texts and numbers serialise");
        // An agent without any of these keeps the digest that 0.1.0 gave it.
        let variables = self.agent.declared_variables().into_map();
        let runtime = self.runtime_json();
        let has_suffix = pieces.iter().any(|it| matches!(it, Piece::Suffix(..)));
        if has_suffix || !variables.is_empty() || runtime != RuntimeJson::default() {
            json.extend(serde_json::json!((variables, runtime)).to_string().bytes());
        }
        let later = (self.messages(), &self.handoffs, &self.agent.variant);
        if !later.0.is_empty() || !later.1.is_empty() || later.2.is_some() {
            json.extend(serde_json::json!(later).to_string().bytes());
        }
        json
    }
}
