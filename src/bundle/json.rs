//! `bundle.json` and `index.json`, and the digest that says whether to deploy.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Bundle, Entry, Restricted, Tool};
use crate::catalog::{Format, Mode};
use crate::language::Language;
use crate::llm::{Basis, Encoding, RequestFormat, Tokens, Vocabulary};
use crate::name::{apply, keywords};
use crate::text::sha256;

pub(super) const SCHEMA: u32 = 1;

/// All that a runtime needs to run one agent in one language. Ignore keys that you don't know.
#[derive(Debug, Clone, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(title = "katalog bundle")]
pub struct BundleJson<'a> {
    /// The version of this format.
    #[schemars(extend("const" = SCHEMA))]
    pub schema: u32,
    pub agent: Cow<'a, str>,
    pub language: Language,
    /// As the manifest writes it.
    pub model: Option<Cow<'a, str>>,
    /// The same model, as its provider's API takes it.
    pub api_model: Option<Cow<'a, str>>,
    /// A hash of the agent's own settings. Editing a context file leaves it alone.
    pub version: Cow<'a, str>,
    /// A hash of the whole bundle but for hashes and counts. If it is the same, nothing needs deploying.
    pub digest: Cow<'a, str>,
    /// The same bytes as `prompt.md`.
    pub prompt: String,
    /// Where the instructions and each injected file stand in `prompt`. A bundle of 0.1.0 lacks this.
    #[serde(default)]
    pub parts: Option<Vec<PromptPart<'a>>>,
    pub tools: Vec<Tool>,
    /// In prompt order.
    pub context: Vec<ContextJson<'a>>,
    pub skills: Vec<SkillJson<'a>>,
    /// The names of the collections that the agent searches.
    pub knowledge: Cow<'a, [String]>,
    pub tokens: TokensJson,
}

/// A stretch of the prompt, in bytes of UTF-8.
#[derive(Debug, Clone, Hash, Serialize, Deserialize, JsonSchema)]
pub struct PromptPart<'a> {
    pub kind: PromptPartKind,
    /// Of a file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Cow<'a, str>>,
    pub start: usize,
    pub end: usize,
}

#[apply(keywords)]
pub enum PromptPartKind {
    Instructions,
    /// The body of an injected file, without its tags.
    File,
}

#[derive(Debug, Clone, Hash, Serialize, Deserialize, JsonSchema)]
pub struct ContextJson<'a> {
    pub name: Cow<'a, str>,
    pub mode: Mode,
    pub format: Format,
    pub description: Option<Cow<'a, str>>,
    /// The language of the text, which is the source's where a translation is missing or stale.
    pub language: Language,
    /// Of the body.
    pub sha256: Cow<'a, str>,
    /// The exact count of the body in `tokens.encoding`.
    pub tokens: usize,
    /// The body of a file that is not in the prompt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content: Option<Cow<'a, str>>,
    /// The globs of another tool's path-scoped rule.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub paths: Cow<'a, [String]>,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct SkillJson<'a> {
    pub name: Cow<'a, str>,
    pub description: Option<Cow<'a, str>>,
    /// The body of `SKILL.md`.
    pub content: Cow<'a, str>,
    pub files: Vec<SkillFileJson<'a>>,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct SkillFileJson<'a> {
    /// In the skill's folder.
    pub path: Cow<'a, str>,
    pub content: Cow<'a, str>,
}

#[derive(Debug, Clone, Copy, Hash, Serialize, Deserialize, JsonSchema)]
pub struct TokensJson {
    pub encoding: Encoding,
    /// The exact count of `prompt` in `encoding`.
    pub prompt: usize,
    /// Of the tool definitions, as compact JSON.
    pub tools: usize,
    /// Of all linked files together.
    pub linked: usize,
    /// The prompt in the model's own tokens, where the model has another tokenizer.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub estimate: Option<Estimate>,
    /// Prompt, tools and what the provider adds, in the model's own tokens. Budgets are held against its top.
    pub turn: Estimate,
    /// How far `turn` and `estimate` can be trusted.
    pub basis: Basis,
}

#[derive(Debug, Clone, Copy, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Estimate {
    pub low: usize,
    pub high: usize,
}

/// `bundles/index.json`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Index {
    pub schema: u32,
    /// Where the folder was built with `--env`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
    /// The request bodies beside each `bundle.json`. An index of 0.1.0 does not say.
    pub formats: Option<Vec<RequestFormat>>,
    pub bundles: Vec<IndexEntry>,
    /// Without it, `diff` shows only what the current project makes visible.
    pub restricted: Option<Restricted>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct IndexEntry {
    pub agent: String,
    pub language: Language,
    /// Of its `bundle.json`, from the folder of the index.
    pub path: String,
    pub version: String,
    pub digest: String,
    /// The exact count of its prompt.
    pub tokens: usize,
}

impl From<Tokens> for Estimate {
    fn from(Tokens { low, high, .. }: Tokens) -> Self {
        Self { low, high }
    }
}

impl Index {
    pub fn new(
        bundles: &[&Bundle],
        environment: Option<String>,
        formats: &[RequestFormat],
    ) -> Self {
        let entries = bundles.iter().map(|bundle| IndexEntry {
            agent: bundle.agent.id.clone(),
            language: bundle.language.clone(),
            path: format!("{}/bundle.json", bundle.path()),
            version: bundle.agent.version.clone(),
            digest: bundle.digest().to_owned(),
            tokens: bundle.cost.prompt().counted,
        });
        Self {
            schema: SCHEMA,
            environment,
            formats: Some(formats.to_vec()),
            bundles: entries.collect(),
            restricted: Some(Restricted::of(bundles)),
        }
    }
}

impl Bundle {
    pub fn json(&self) -> BundleJson<'_> {
        let cost = &self.cost;
        let model = cost.model.as_ref().filter(|model| {
            !matches!(model.tokenizer.vocabulary, Some(Vocabulary::Openai(_)))
                || model.tokenizer.is_assumed
        });
        let mut context: Vec<_> = self.entries.iter().map(Entry::json).collect();
        for (json, tokens) in context.iter_mut().zip(self.entry_tokens()) {
            json.tokens = tokens.counted;
        }
        let (prompt, parts) = self.prompt_with_parts();
        BundleJson {
            schema: SCHEMA,
            agent: (&self.agent.id).into(),
            language: self.language.clone(),
            model: self.agent.typed_model().map(Cow::from),
            api_model: self.agent.api_model().map(Cow::from),
            version: (&self.agent.version).into(),
            digest: self.digest().into(),
            prompt,
            parts: Some(parts),
            tools: self.tools(),
            context,
            skills: self.skills_json(),
            knowledge: (&self.agent.knowledge).into(),
            tokens: TokensJson {
                encoding: cost.encoding,
                prompt: cost.prompt().counted,
                tools: cost.tools().counted,
                linked: cost.linked().counted,
                estimate: model.map(|_| cost.prompt().into()),
                turn: cost.turn().into(),
                basis: cost.turn().basis,
            },
        }
    }

    pub fn digest(&self) -> &str {
        self.digest.get_or_init(|| {
            // A body goes in as its hash, which is made once for all the agents that share it.
            let context: Vec<_> = (self.entries.iter())
                .map(|entry| ContextJson {
                    content: None,
                    ..entry.json()
                })
                .collect();
            let pieces = self.pieces();
            let wording: Vec<_> = pieces.iter().map(|piece| piece.own_text()).collect();
            let agent = (
                &self.agent.id,
                &self.language,
                self.agent.typed_model(),
                self.agent.api_model(),
                &self.agent.knowledge,
            );
            let all = (
                SCHEMA,
                agent,
                wording,
                self.tools(),
                context,
                self.skills_json(),
            );
            let json = serde_json::to_vec(&all).expect("texts and numbers serialise");
            sha256(json)
        })
    }

    fn skills_json(&self) -> Vec<SkillJson<'_>> {
        let skills = self.skills.iter().map(|(_, skill)| SkillJson {
            name: (&skill.name).into(),
            description: skill.text.description().map(Cow::from),
            content: skill.text.body().into(),
            files: (skill.files.iter())
                .map(|file| SkillFileJson {
                    path: (&file.name).into(),
                    content: file.content().into(),
                })
                .collect(),
        });
        skills.collect()
    }
}

impl Entry {
    /// Without its count.
    fn json(&self) -> ContextJson<'_> {
        ContextJson {
            name: (&self.file.name).into(),
            mode: if self.injected {
                Mode::Inject
            } else {
                Mode::Link
            },
            format: self.file.format,
            description: self.file.description(&self.text).map(Cow::from),
            language: self.text.language.clone(),
            sha256: self.text.sha256().into(),
            tokens: 0,
            content: (!self.injected).then(|| self.text.body().into()),
            paths: (&self.paths).into(),
        }
    }
}
