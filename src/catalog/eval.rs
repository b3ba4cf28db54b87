//! The tests of an agent: commands, and saved questions.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Value, json};

use crate::language::Language;
use crate::name::{apply, keywords};
use crate::text::sha256;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Eval {
    pub name: String,
    #[serde(flatten)]
    pub test: Test,
    pub when: EvalTrigger,
    /// In seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Test {
    Command { run: String },
    Question(Box<Question>),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Question {
    /// What the user says, turn by turn.
    pub ask: Vec<Words>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub variables: BTreeMap<String, String>,
    /// What each of the agent's own tools answers.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tools: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<Expectation>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Expectation {
    pub contains: Vec<Words>,
    pub lacks: Vec<Words>,
    /// Files and skills that have to be among those that are read.
    pub reads: Vec<String>,
    /// Just these of the agent's own tools are called.
    pub calls: Option<Vec<String>>,
    /// Who gives the answer: `Some(None)` is the agent itself.
    pub hands_off: Option<Option<String>>,
}

/// Unlike a prompt's text, these never stand in for those of another language.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Words {
    Any(String),
    Each(BTreeMap<Language, String>),
}

#[apply(keywords)]
#[derive(Default)]
pub enum EvalTrigger {
    /// Whenever one of the agent's bundles changes.
    #[default]
    Change,
    /// Before the agent goes to its next environment.
    Promotion,
}

impl Eval {
    /// The eval as a report may show it. A question may name and quote a restricted file, so a
    /// hash stands for it.
    pub(super) fn setting(&self) -> Value {
        let Some(question) = self.question() else {
            return json!(self);
        };
        let hash = sha256(json!((question, self.when, self.timeout)).to_string());
        json!(format!("{} (question {})", self.name, &hash[..8]))
    }

    pub fn command(&self) -> Option<&str> {
        match &self.test {
            Test::Command { run } => Some(run),
            Test::Question(_) => None,
        }
    }

    pub fn question(&self) -> Option<&Question> {
        match &self.test {
            Test::Command { .. } => None,
            Test::Question(question) => Some(question),
        }
    }

    /// Its command or its questions, for the bundle in `language`. It does not test a bundle for
    /// which it has none.
    pub fn line(&self, language: &Language) -> Option<String> {
        match &self.test {
            Test::Command { run } => Some(run.clone()),
            Test::Question(question) => Some(question.turns(language)?.join(" / ")),
        }
    }
}

impl Question {
    pub fn turns(&self, language: &Language) -> Option<Vec<&str>> {
        self.ask.iter().map(|it| it.get(language)).collect()
    }
}

impl Words {
    pub fn get(&self, language: &Language) -> Option<&str> {
        match self {
            Self::Any(text) => Some(text),
            Self::Each(all) => {
                let primary = || {
                    all.iter()
                        .find(|(own, _)| own.as_str() == language.primary())
                };
                all.get(language)
                    .or_else(|| Some(primary()?.1))
                    .map(String::as_str)
            }
        }
    }
}
