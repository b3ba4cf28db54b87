//! The `evals` of a manifest.

use schemars::JsonSchema;

use super::values::{self, ByLanguage, Translatable};
use crate::catalog::{Agent, Eval, EvalTrigger, Expectation, Question, Test, Words};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::Language;
use crate::order::IntoMap;
use crate::yaml::{Entries, FromYaml, List, Node, Reader, Spanned, record};

record! {
    /// A command that tests the agent's bundle, or a question for its model.
    #[schemars(deny_unknown_fields, extend("required" = ["name"], "oneOf" = [{"required": ["run"]}, {"required": ["ask"]}]))]
    pub struct EvalSettings {
        name: String,
        /// A shell command.
        run: String,
        /// A question, or a list of them for one conversation. A map of languages tests only those.
        ask: List<Translatable>,
        /// The values of the agent's variables. Default: their defaults, or else their examples.
        variables: Entries<String, String>,
        /// What each of the agent's own tools answers.
        tools: Entries<String, Node>,
        expect: Expect,
        when: EvalTrigger,
        /// In seconds. Default: 600.
        timeout: usize,
    } else Reader::reject_key
}

record! {
    /// What has to hold of the answer.
    #[schemars(deny_unknown_fields)]
    pub struct ExpectSettings {
        /// Words that the last answer has, in any letter case.
        contains: List<Translatable>,
        lacks: List<Translatable>,
        /// Linked files and skills that the model reads.
        reads: List<Spanned<String>>,
        /// All of the agent's own tools that the model calls.
        calls: List<String>,
        /// The agent that takes over. With `null`, none does.
        hands_off: Spanned<String>,
    } else Reader::reject_key
}

#[derive(Debug, Clone, JsonSchema)]
#[schemars(with = "ExpectSettings", inline)]
pub struct Expect {
    settings: ExpectSettings,
    /// A record takes `hands_off: null` for no key at all.
    has_hands_off: bool,
}

impl FromYaml for Expect {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        Some(Self {
            settings: ExpectSettings::from_yaml(node, reader)?,
            has_hands_off: node
                .entries()
                .iter()
                .any(|(key, _)| key.as_str() == Some("hands_off")),
        })
    }
}

/// Adds the eval to `agent`. `languages` are the project's.
pub(super) fn add(
    agent: &mut Agent,
    written: Spanned<EvalSettings>,
    languages: &[Language],
    reader: &mut Reader<'_>,
) {
    let EvalSettings {
        name,
        run,
        ask,
        variables,
        tools,
        expect,
        when,
        timeout,
    } = written.value;
    let is_for_question = variables.is_some() || tools.is_some() || expect.is_some();
    let mut words = |all: Option<List<Translatable>>| {
        Vec::from_iter(all.unwrap_or_default().0.into_iter().map(|it| {
            match it {
                ByLanguage::Plain(text) => Words::Any(text),
                ByLanguage::Each(each) => Words::Each(
                    (each.0.into_iter())
                        .filter_map(|(tag, text)| {
                            values::configured(tag, languages, reader).zip(Some(text))
                        })
                        .into_map(),
                ),
            }
        }))
    };
    let ask = words(ask);
    let expect = expect.map(
        |Expect {
             settings,
             has_hands_off,
         }| {
            let reads = settings.reads.unwrap_or_default().0;
            agent.expected_reads.extend(reads.iter().cloned());
            agent.expected_agents.extend(settings.hands_off.clone());
            Expectation {
                contains: words(settings.contains),
                lacks: words(settings.lacks),
                reads: reads.into_iter().map(|it| it.value).collect(),
                calls: settings.calls.map(|it| it.0),
                hands_off: has_hands_off.then(|| settings.hands_off.map(|it| it.value)),
            }
        },
    );
    let result = |(tool, node): (String, Node)| match node.to_json() {
        serde_json::Value::String(text) => (tool, text),
        data => (tool, data.to_string()),
    };
    let test = match run {
        Some(run) if ask.is_empty() && !is_for_question => Some(Test::Command { run }),
        None if !ask.is_empty() => Some(Test::Question(Box::new(Question {
            ask,
            variables: variables.unwrap_or_default().0.into_map(),
            tools: tools
                .unwrap_or_default()
                .0
                .into_iter()
                .map(result)
                .into_map(),
            expect,
        }))),
        _ => None,
    };
    let Some((name, test)) = name.zip(test) else {
        let message = "an eval needs a `name`, and either a `run` or an `ask` with its `expect`";
        let hint = "write it as `{name: returns, run: \"./test.sh\"}` or `{name: returns, ask: \"May I?\", expect: {contains: \"yes\"}}`";
        return reader.report(
            &written.span,
            Diagnostic::new(Code::InvalidValue, message).hint(hint),
        );
    };
    agent.evals.push(Eval {
        name,
        test,
        when: when.unwrap_or_default(),
        timeout,
    });
}
