//! `bundles/index.json`, which lists the bundles of one build.

use serde::{Deserialize, Serialize};

use super::json::SCHEMA;
use super::restricted::note;
use super::{Bundle, Restricted};
use crate::catalog::{Settings, Variant};
use crate::language::Language;
use crate::llm::RequestFormat;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Index {
    pub schema: u32,
    /// The environment, where the folder was built with `--env`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
    /// The request bodies beside every `bundle.json`. An index of 0.1.0 does not say.
    pub formats: Option<Vec<RequestFormat>>,
    pub bundles: Vec<IndexEntry>,
    /// Without this, `diff` shows only what the current project makes visible.
    pub restricted: Option<Restricted>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct IndexEntry {
    pub agent: String,
    pub language: Language,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<Variant>,
    /// The path of its `bundle.json`, from the folder of the index.
    pub path: String,
    pub version: String,
    pub digest: String,
    /// The exact count of its prompt.
    pub tokens: usize,
}

impl Index {
    pub const FILE: &str = "index.json";

    /// The caller works out each bundle's `digest`, since it may remember that.
    pub fn of(
        bundles: &[&Bundle],
        environment: Option<&str>,
        settings: &Settings,
        digest: impl Fn(&Bundle) -> String,
    ) -> Self {
        let mut formats = bundles
            .first()
            .map_or_else(|| settings.formats.clone(), |first| first.formats(settings));
        formats.retain(|format| {
            bundles
                .iter()
                .all(|it| it.formats(settings).contains(format))
        });
        Self {
            schema: SCHEMA,
            environment: environment.map(str::to_owned),
            formats: Some(formats),
            bundles: bundles
                .iter()
                .map(|bundle| IndexEntry::of(bundle, digest(bundle)))
                .collect(),
            restricted: Some(Restricted::of(bundles.iter().copied())),
        }
    }
}

impl IndexEntry {
    fn of(bundle: &Bundle, digest: String) -> Self {
        let released = bundle.frozen.as_ref().map(|it| &it.skeleton);
        Self {
            agent: bundle.shipped_id().to_owned(),
            language: bundle.language.clone(),
            variant: released.map_or_else(|| bundle.agent.variant.clone(), |it| it.key("variant")),
            path: bundle.path(Bundle::JSON),
            version: released
                .map_or(&*bundle.agent.version, |it| it.word("version"))
                .to_owned(),
            digest,
            tokens: bundle.prompt_tokens(),
        }
    }
}

impl Restricted {
    pub fn of<'a>(bundles: impl IntoIterator<Item = &'a Bundle>) -> Self {
        let mut all = Self::default();
        for bundle in bundles {
            if let Some(frozen) = &bundle.frozen {
                all.extend(&frozen.restricted);
                continue;
            }
            note(&mut all.agents, &bundle.agent.id, &bundle.agent.access);
            for entry in &bundle.entries {
                note(&mut all.files, &entry.file.name, &entry.file.access);
            }
            for (_, skill) in bundle.skills.iter().chain(&bundle.preloaded) {
                note(&mut all.skills, &skill.name, &skill.access);
            }
        }
        all
    }
}
