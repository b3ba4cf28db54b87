//! What a model takes, and so which requests its provider refuses.

use std::collections::BTreeMap;

use serde_json::Value;

use super::parameter::Parameter;
use super::provider::RequestFormat;
use crate::name::{apply, keywords};
use crate::text::numbers::grouped;

/// Anthropic requires a limit. Every Claude model takes this one, also without streaming.
pub const DEFAULT_MAX_TOKENS: u64 = 8192;

/// What the model table says that a model takes. Where it says nothing, anything goes.
#[derive(Debug, Clone, Default)]
pub struct Limits {
    pub min_output: Option<usize>,
    pub max_output: Option<usize>,
    pub efforts: Option<Vec<String>>,
    pub default_effort: Option<String>,
    pub sampling: Sampling,
    /// The least `thinking_budget` above 0.
    pub min_thinking: Option<usize>,
    /// It decides by itself how long to think, and takes no budget.
    pub is_adaptive: bool,
    pub always_thinks: bool,
    pub refuses_forced_tools: bool,
    pub refuses_compaction: bool,
    pub refused: Vec<Parameter>,
    pub chat: ChatSupport,
}

/// Whether a model takes `temperature`, `top_p` and `top_k`.
#[apply(keywords)]
#[derive(Default)]
pub enum Sampling {
    #[default]
    True,
    False,
    /// It takes them only with an effort of `none`.
    WithoutReasoning,
    /// It takes `temperature` or `top_p`, but not both.
    Either,
    /// It takes them, and samples as it would without.
    Ignored,
}

/// What a model takes through Chat Completions.
#[apply(keywords)]
#[derive(Default)]
pub enum ChatSupport {
    #[default]
    Full,
    /// It takes tools only with an effort of `none`.
    ToolsWithoutReasoning,
    NoTools,
    /// It is served through Responses alone.
    Refused,
}

/// The parameters of one request.
#[derive(Clone, Copy)]
pub struct Parameters<'a>(pub &'a BTreeMap<Parameter, Value>);

/// Why a parameter is refused. `what` follows the word "refuses".
pub struct Refused {
    pub what: String,
    pub hint: String,
}

impl Limits {
    /// Why the model refuses `parameter` as it stands among `all`, if it does.
    pub fn refusal(&self, parameter: Parameter, all: Parameters<'_>) -> Option<Refused> {
        use Parameter::*;
        let number = all.number(parameter).map(|it| it as usize);
        let (least, most) = (
            self.min_output.unwrap_or(1),
            self.max_output.unwrap_or(usize::MAX),
        );
        match parameter {
            _ if self.refused.contains(&parameter) => {
                refused(format!("`{parameter}`"), "remove it")
            }
            Temperature | TopP | TopK => self.sampling_refusal(parameter, all),
            MaxTokens if number? < least => {
                refused(format!("a `max_tokens` under {least}"), "raise it")
            }
            MaxTokens if number? > most => {
                refused(format!("a `max_tokens` over {}", grouped(most)), "lower it")
            }
            ReasoningEffort => match (self.efforts.as_deref()?, all.word(parameter)?) {
                ([], _) => refused("`reasoning_effort`", "remove it"),
                (efforts, effort) if efforts.iter().any(|it| it == effort) => None,
                (efforts, effort) => refused(
                    format!("the effort `{effort}`"),
                    format!("use one of `{}`", efforts.join("`, `")),
                ),
            },
            ThinkingBudget => match (all.number(parameter)?, self.min_thinking.unwrap_or(1)) {
                (0, _) if self.always_thinks => {
                    refused("to stop thinking", "remove `thinking_budget`")
                }
                (0, _) => None,
                _ if self.is_adaptive => refused(
                    "a `thinking_budget`, since its thinking is adaptive",
                    "set `reasoning_effort` instead",
                ),
                (budget, least) if (1..least as i64).contains(&budget) => refused(
                    format!("a `thinking_budget` under {}", grouped(least)),
                    "raise it",
                ),
                _ => None,
            },
            ToolChoice if self.refuses_forced_tools && all.word(parameter)? == "required" => {
                refused(
                    "`tool_choice: required`",
                    "ask for the tool in the instructions instead",
                )
            }
            _ => None,
        }
    }

    fn sampling_refusal(&self, parameter: Parameter, all: Parameters<'_>) -> Option<Refused> {
        match self.sampling {
            Sampling::False => refused(format!("`{parameter}`"), "remove it"),
            Sampling::WithoutReasoning if self.reasons(all) => {
                let can_stop = self.efforts.iter().flatten().any(|it| it == "none");
                let hint = if can_stop {
                    "remove it, or set `reasoning_effort: none`"
                } else {
                    "remove it"
                };
                refused(format!("`{parameter}` while it reasons"), hint)
            }
            Sampling::Either if parameter == Parameter::TopP && all.has(Parameter::Temperature) => {
                refused("`top_p` together with `temperature`", "keep one of the two")
            }
            _ => None,
        }
    }

    /// What the model refuses of a request through Chat Completions.
    pub fn chat_refusal(&self, all: Parameters<'_>, has_tools: bool) -> Option<&'static str> {
        match self.chat {
            ChatSupport::Refused => Some("every request"),
            ChatSupport::NoTools if has_tools => Some("tools"),
            ChatSupport::ToolsWithoutReasoning if has_tools && self.reasons(all) => {
                Some("tools, unless `reasoning_effort` is `none`,")
            }
            _ => None,
        }
    }

    fn reasons(&self, all: Parameters<'_>) -> bool {
        all.word(Parameter::ReasoningEffort)
            .or(self.default_effort.as_deref())
            != Some("none")
    }
}

impl<'a> Parameters<'a> {
    /// Why `api` refuses `parameter` beside the others, whatever the model.
    pub fn conflict(self, parameter: Parameter, api: RequestFormat) -> Option<Refused> {
        use Parameter::*;
        use RequestFormat::{Anthropic, Gemini};
        let budget = self.number(ThinkingBudget).unwrap_or_default();
        let max_tokens = self.number(MaxTokens).unwrap_or(DEFAULT_MAX_TOKENS as i64);
        let beside_thinking = |what: &str| {
            refused(
                format!("{what} together with a `thinking_budget`"),
                "keep one of the two",
            )
        };
        match (api, parameter) {
            (Anthropic, ThinkingBudget) if budget >= max_tokens => refused(
                format!(
                    "a `thinking_budget` that is not below `max_tokens`, which is {}",
                    grouped(max_tokens as usize)
                ),
                "raise `max_tokens`",
            ),
            (Anthropic, Temperature) if budget > 0 && self.0[&parameter].as_f64() != Some(1.0) => {
                beside_thinking("`temperature`")
            }
            (Anthropic, TopP) if budget > 0 && self.0[&parameter].as_f64() < Some(0.95) => {
                beside_thinking("a `top_p` under 0.95")
            }
            (Anthropic, TopK) if budget > 0 => beside_thinking("`top_k`"),
            (Anthropic, ToolChoice) if budget > 0 && self.word(parameter)? == "required" => {
                beside_thinking("`tool_choice: required`")
            }
            (Anthropic, ParallelToolCalls) if self.word(ToolChoice)? == "none" => refused(
                "`parallel_tool_calls` together with `tool_choice: none`",
                "remove it",
            ),
            (Gemini, ReasoningEffort) if self.has(ThinkingBudget) => {
                beside_thinking("`reasoning_effort`")
            }
            _ => None,
        }
    }

    fn has(self, parameter: Parameter) -> bool {
        self.0.contains_key(&parameter)
    }

    fn number(self, parameter: Parameter) -> Option<i64> {
        let value = self.0.get(&parameter)?;
        value.as_i64().or(value.as_u64().map(|_| i64::MAX))
    }

    fn word(self, parameter: Parameter) -> Option<&'a str> {
        self.0.get(&parameter)?.as_str()
    }
}

fn refused(what: impl Into<String>, hint: impl Into<String>) -> Option<Refused> {
    Some(Refused {
        what: what.into(),
        hint: hint.into(),
    })
}
