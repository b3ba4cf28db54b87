//! `bundle.json`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::prompt::{Marks, PromptPart, PromptPartKind};
use super::{Bundle, Entry, Handoff};
use crate::catalog::{AgentOrigin, Format, Mode, Role, Variable, Variant};
use crate::language::Language;
use crate::llm::{
    Basis, Encoding, Estimate, Host, Parameter, Provider, RequestFormat, Tool, Vocabulary,
};
use crate::order::IntoMap;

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
    /// The same model, as its host or its provider's API takes it.
    pub api_model: Option<Cow<'a, str>>,
    /// Who makes the model.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provider: Option<Provider>,
    /// The cloud or gateway whose id the model has. Requests go there, and not to its provider.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host: Option<Host>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<Variant>,
    /// A hash of the agent's own settings. Editing a context file leaves it alone.
    pub version: Cow<'a, str>,
    /// A hash of the whole bundle but for hashes and counts. If it is the same, nothing needs
    /// deploying.
    pub digest: Cow<'a, str>,
    /// The same bytes as `prompt.md`.
    pub prompt: String,
    /// Where the instructions and each injected file stand in `prompt`. A bundle of 0.1.0 lacks
    /// this.
    #[serde(default)]
    pub parts: Option<Vec<PromptPart<'a>>>,
    /// From this byte on, `prompt` may differ from turn to turn. A request marks the cache here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cache_end: Option<usize>,
    /// What a runtime fills in, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub variables: BTreeMap<String, VariableJson>,
    /// Where `prompt` has braces that its source wrote as `\{{`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub escapes: Vec<usize>,
    /// Example turns, which come before the user's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub messages: Vec<MessageJson>,
    pub tools: Vec<Tool>,
    /// A tool for each of `handoffs`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub handoff_tools: Vec<Handoff>,
    #[serde(flatten)]
    pub runtime: RuntimeJson,
    /// In prompt order.
    pub context: Vec<ContextJson<'a>>,
    pub skills: Vec<SkillJson<'a>>,
    /// The names of the collections that the agent searches.
    pub knowledge: Cow<'a, [String]>,
    pub tokens: TokensJson,
    /// The bundle as the API of its model takes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub api: Option<Api>,
    /// The SHA-256 of each file beside this one, by its name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
}

/// A bundle as one API takes it. All of this follows from the bundle's other keys.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Api {
    pub format: RequestFormat,
    /// The keys of a request body, apart from the model, the texts, the tools and the cache key.
    #[schemars(with = "serde_json::Map<String, Value>")]
    pub settings: Value,
    /// The HTTP headers that those settings need.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    /// The value of `prompt_cache_key`, which is a hash of what is cached.
    pub cache_key: Option<String>,
    /// The keys that mark the block of text at whose end the cache ends.
    pub cache_mark: Option<Value>,
    /// All tools, with those for hand-offs.
    pub tools: Vec<Tool>,
    pub output_schema: Option<Value>,
}

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct MessageJson {
    pub role: Role,
    pub text: String,
    /// Where the placeholders of each variable stand in `text`, in bytes of UTF-8.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub places: BTreeMap<String, Vec<Range<usize>>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub escapes: Vec<usize>,
}

#[derive(Debug, Clone, Hash, Serialize, Deserialize, JsonSchema)]
pub struct VariableJson {
    #[serde(flatten)]
    pub variable: Variable,
    /// Where its placeholders stand in `prompt`, in bytes of UTF-8.
    pub places: Vec<Range<usize>>,
}

/// Each of these is left out where the agent does not have it.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct RuntimeJson {
    /// The ids of the agents that it may hand a conversation to.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub handoffs: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<Parameter, Value>,
    /// A JSON Schema for its answers.
    pub output_schema: Option<Value>,
    /// The conversation is compacted at this many tokens.
    pub compact: Option<usize>,
    pub metadata: Option<Value>,
}

#[derive(Debug, Clone, Hash, Serialize, Deserialize, JsonSchema)]
pub struct ContextJson<'a> {
    pub name: Cow<'a, str>,
    pub mode: Mode,
    /// It is `instructions` for a file that opens the prompt.
    #[serde(default, rename = "as", skip_serializing_if = "Option::is_none")]
    pub role: Option<PromptPartKind>,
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
    /// The body as its source has it, which the prompt alone does not always tell.
    #[serde(skip)]
    pub source: Option<&'a str>,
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
    /// The language of `content`, where that is a translation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub translated_into: Option<Language>,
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
    /// Prompt, tools and what the provider adds, in the model's own tokens. Budgets are held
    /// against its top.
    pub turn: Estimate,
    /// The end of the prompt that is not cached, in the model's own tokens.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub varying: Option<Estimate>,
    /// How far `turn` and `estimate` can be trusted.
    pub basis: Basis,
}

impl Bundle {
    pub fn json(&self) -> BundleJson<'_> {
        if let Some(frozen) = &self.frozen {
            return frozen.json();
        }
        let (mut json, target) = (self.described(), self.agent.target());
        if self.agent.origin == AgentOrigin::Manifest {
            json.api = Some(json.api(target.formats()[0], target));
        }
        json
    }

    /// The JSON that today's katalog makes of its parts, without the keys that only follow from
    /// those. That of a release lacks what has been revoked.
    pub fn described(&self) -> BundleJson<'_> {
        let mut context: Vec<_> = self.entries.iter().map(Entry::json).collect();
        for (json, tokens) in context.iter_mut().zip(self.entry_tokens()) {
            json.tokens = tokens.counted;
        }
        let layout = self.layout();
        let variables = self.agent.declared_variables().map(|(name, variable)| {
            let places = layout.marks.places.get(name).cloned();
            (
                name.to_owned(),
                VariableJson {
                    variable: variable.clone(),
                    places: places.unwrap_or_default(),
                },
            )
        });
        BundleJson {
            schema: SCHEMA,
            agent: (&self.agent.id).into(),
            language: self.language.clone(),
            model: self.agent.raw_model().map(Cow::from),
            api_model: self.agent.api_model().map(Cow::from),
            provider: self.agent.raw_model().map(|_| self.agent.target().provider),
            host: self.agent.target().host,
            variant: self.agent.variant.clone(),
            version: (&self.agent.version).into(),
            digest: self.digest().into(),
            variables: variables.into_map(),
            escapes: layout.marks.escapes,
            messages: self.messages(),
            handoff_tools: self.handoffs.clone(),
            prompt: layout.prompt,
            parts: Some(layout.parts),
            cache_end: layout.cache_end,
            runtime: self.runtime_json(),
            tools: self.tools().cloned().collect(),
            context,
            skills: self.skills_json(),
            knowledge: (&self.agent.knowledge).into(),
            tokens: self
                .tokens_json(layout.cache_end.is_some() || !self.agent.inline.messages.is_empty()),
            api: None,
            files: BTreeMap::new(),
        }
    }

    pub(super) fn tokens_json(&self, is_varying: bool) -> TokensJson {
        let cost = &self.cost;
        let model = cost.model.as_ref().filter(|model| {
            !matches!(model.tokenizer.vocabulary, Some(Vocabulary::Openai(_)))
                || model.tokenizer.is_assumed
        });
        TokensJson {
            encoding: cost.encoding,
            prompt: cost.prompt().counted,
            tools: cost.tools().counted,
            linked: cost.linked().counted,
            estimate: model.map(|_| cost.prompt().into()),
            turn: cost.turn().into(),
            varying: is_varying.then(|| cost.varying.into()),
            basis: cost.turn().basis,
        }
    }

    pub(super) fn messages(&self) -> Vec<MessageJson> {
        let inline = &self.agent.inline;
        let messages = inline.messages.iter().filter_map(|(role, texts)| {
            let (mut text, mut marks) = (String::new(), Marks::default());
            self.write(
                inline.delivered(texts, &self.language)?.1,
                &mut text,
                &mut marks,
            );
            Some(MessageJson {
                role: *role,
                text,
                places: marks.places,
                escapes: marks.escapes,
            })
        });
        messages.collect()
    }

    pub(super) fn runtime_json(&self) -> RuntimeJson {
        let runtime = &self.agent.runtime;
        RuntimeJson {
            handoffs: runtime.handoffs.iter().map(|id| id.value.clone()).collect(),
            parameters: runtime.parameter_values(),
            output_schema: runtime
                .output_schema
                .as_ref()
                .map(|it| it.value.schema.clone()),
            compact: runtime.compact.as_ref().map(|it| it.value),
            metadata: runtime.metadata.clone(),
        }
    }

    pub(super) fn skills_json(&self) -> Vec<SkillJson<'_>> {
        let skills = self.skills.iter().map(|(_, skill)| SkillJson {
            name: (&skill.name).into(),
            description: skill
                .description(skill.delivered(&self.language))
                .map(Cow::from),
            content: skill.delivered(&self.language).body().into(),
            translated_into: Some(skill.delivered(&self.language).language.clone())
                .filter(|it| *it != skill.original.language),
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
            sha256: self.text.sha256().into(),
            content: (!self.injected).then(|| self.text.body().into()),
            source: Some(self.text.body()),
            ..self.settings_json()
        }
    }

    /// Without anything that follows from its body.
    pub(super) fn settings_json(&self) -> ContextJson<'_> {
        ContextJson {
            name: (&self.file.name).into(),
            mode: if self.injected {
                Mode::Inject
            } else {
                Mode::Link
            },
            role: self.as_instructions.then_some(PromptPartKind::Instructions),
            format: self.file.format,
            description: self.file.description(&self.text).map(Cow::from),
            language: self.text.language.clone(),
            sha256: "".into(),
            tokens: 0,
            content: None,
            source: None,
            paths: (&self.paths).into(),
        }
    }
}
