//! The parameters of a request, and how each API spells them.

use serde_json::{Value, json};

use super::provider::{Provider, RequestFormat};

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
    schemars::JsonSchema,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Parameter {
    MaxTokens,
    Temperature,
    TopP,
    TopK,
    Stop,
    Seed,
    FrequencyPenalty,
    PresencePenalty,
    ReasoningEffort,
    ThinkingBudget,
    Verbosity,
    ToolChoice,
    ParallelToolCalls,
    ServiceTier,
    Store,
    /// Keys that go into each request body as they are.
    Extra,
}

impl Parameter {
    /// What the providers call some of them.
    const ALIASES: [(&str, Self); 5] = [
        ("max_output_tokens", Self::MaxTokens),
        ("max_completion_tokens", Self::MaxTokens),
        ("stop_sequences", Self::Stop),
        ("effort", Self::ReasoningEffort),
        ("thinking_level", Self::ReasoningEffort),
    ];

    pub fn named(name: &str) -> Option<Self> {
        let own = <Self as strum::VariantArray>::VARIANTS
            .iter()
            .map(|&it| (it.into(), it));
        own.chain(Self::ALIASES)
            .find_map(|(known, it)| (known == name).then_some(it))
    }

    pub fn is_for_sampling(self) -> bool {
        matches!(self, Self::Temperature | Self::TopP | Self::TopK)
    }

    /// Where it stands in a body of `format`, with a dot between keys. Gives `None` if that API
    /// lacks it.
    pub fn path(self, format: RequestFormat, provider: Provider) -> Option<&'static str> {
        let [anthropic, responses, chat, gemini] = match self {
            // Those who copy Chat Completions have kept its older name.
            Self::MaxTokens
                if provider == Provider::Other && format == RequestFormat::OpenaiChat =>
            {
                ["max_tokens"; 4]
            }
            Self::MaxTokens => [
                "max_tokens",
                "max_output_tokens",
                "max_completion_tokens",
                "generationConfig.maxOutputTokens",
            ],
            Self::Temperature => [
                "temperature",
                "temperature",
                "temperature",
                "generationConfig.temperature",
            ],
            Self::TopP => ["top_p", "top_p", "top_p", "generationConfig.topP"],
            Self::TopK => ["top_k", "", "", "generationConfig.topK"],
            Self::Stop => [
                "stop_sequences",
                "",
                "stop",
                "generationConfig.stopSequences",
            ],
            Self::Seed => ["", "", "seed", "generationConfig.seed"],
            Self::FrequencyPenalty => [
                "",
                "",
                "frequency_penalty",
                "generationConfig.frequencyPenalty",
            ],
            Self::PresencePenalty => [
                "",
                "",
                "presence_penalty",
                "generationConfig.presencePenalty",
            ],
            Self::ReasoningEffort => [
                "output_config.effort",
                "reasoning.effort",
                "reasoning_effort",
                "generationConfig.thinkingConfig.thinkingLevel",
            ],
            Self::ThinkingBudget => [
                "thinking",
                "",
                "",
                "generationConfig.thinkingConfig.thinkingBudget",
            ],
            Self::Verbosity => ["", "text.verbosity", "verbosity", ""],
            Self::ToolChoice => [
                "tool_choice.type",
                "tool_choice",
                "tool_choice",
                "toolConfig.functionCallingConfig.mode",
            ],
            Self::ParallelToolCalls => [
                "tool_choice.disable_parallel_tool_use",
                "parallel_tool_calls",
                "parallel_tool_calls",
                "",
            ],
            Self::ServiceTier => [
                "service_tier",
                "service_tier",
                "service_tier",
                "serviceTier",
            ],
            Self::Store => ["", "store", "store", ""],
            Self::Extra => [""; 4],
        };
        let path = match format {
            RequestFormat::Anthropic => anthropic,
            RequestFormat::Openai => responses,
            RequestFormat::OpenaiChat => chat,
            RequestFormat::Gemini => gemini,
        };
        Some(path).filter(|path| !path.is_empty())
    }

    /// Whether the API of `format` has this value of it, for any model.
    pub fn has_value(self, value: &Value, format: RequestFormat) -> bool {
        use RequestFormat::{Anthropic, Gemini};
        let is_among = |words: &[&str]| words.iter().any(|word| value == word);
        match (self, format) {
            (Self::Temperature, Anthropic) => value.as_f64() <= Some(1.0),
            (Self::ReasoningEffort, Anthropic) => !is_among(&["none", "minimal"]),
            (Self::ReasoningEffort, Gemini) => !is_among(&["none", "max"]),
            (Self::ServiceTier, Anthropic) => is_among(&["auto", "standard_only"]),
            (Self::ServiceTier, Gemini) => is_among(&["flex", "standard", "priority"]),
            (Self::ThinkingBudget, Anthropic) => value != -1,
            (Self::MaxTokens, _) => value != 0,
            _ => true,
        }
    }

    /// `value` as a body of `format` writes it.
    pub fn spelled(self, value: &Value, format: RequestFormat) -> Value {
        use RequestFormat::{Anthropic, Gemini};
        let word = value.as_str().unwrap_or_default();
        match (self, format) {
            (Self::ToolChoice, Anthropic) => word.replace("required", "any").into(),
            (Self::ToolChoice | Self::ReasoningEffort, Gemini) => {
                word.replace("required", "any").to_uppercase().into()
            }
            (Self::ThinkingBudget, Anthropic) if value == 0 => json!({"type": "disabled"}),
            (Self::ThinkingBudget, Anthropic) => json!({"type": "enabled", "budget_tokens": value}),
            (Self::ParallelToolCalls, Anthropic) => (value == false).into(),
            _ => value.clone(),
        }
    }
}
