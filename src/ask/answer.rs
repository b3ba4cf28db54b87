//! What an agent has made of a question.

use serde::{Deserialize, Serialize};

use crate::bundle::Bundle;
use crate::catalog::Expectation;
use crate::llm::reply::{End, Reply};
use crate::llm::{Billed, Usd};
use crate::order::IntoSet;

/// Only what a conversation needs in order to go on is read back.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Answer {
    /// Of the bundle that got the question.
    pub digest: String,
    /// The last reply's text.
    pub text: String,
    #[serde(skip_deserializing)]
    pub end: End,
    /// The files and skills that were read.
    pub reads: Vec<String>,
    /// The names of the agents' own tools that were called.
    pub calls: Vec<String>,
    pub handoffs: Vec<String>,
    pub requests: usize,
    /// It is unknown if the server has left out the tokens of any request.
    #[serde(skip_deserializing)]
    pub usage: Option<Billed>,
    #[serde(skip_deserializing)]
    pub usd: Option<Usd>,
}

impl Answer {
    pub(super) fn by(bundle: &Bundle) -> Self {
        Self {
            digest: bundle.digest().to_owned(),
            text: String::new(),
            end: End::Done,
            reads: Vec::new(),
            calls: Vec::new(),
            handoffs: Vec::new(),
            requests: 0,
            usage: Some(Billed::default()),
            usd: Some(Usd::default()),
        }
    }

    pub(super) fn add(&mut self, reply: &Reply, by: &Bundle) {
        (self.text, self.end) = (reply.text.clone(), reply.end);
        self.requests += 1;
        let usd = by
            .agent
            .model
            .as_ref()
            .zip(reply.billed)
            .and_then(|(it, billed)| it.bill(billed));
        (self.usage, self.usd) = (sum(self.usage, reply.billed), sum(self.usd, usd));
    }

    /// What a saved question expects, so that the agent has to do again what it did in `answers`.
    pub fn expectation<'a>(answers: impl Iterator<Item = &'a Self> + Clone) -> Expectation {
        let distinct = |part: fn(&Self) -> &Vec<String>| {
            Vec::from_iter(answers.clone().flat_map(part).cloned().into_set())
        };
        Expectation {
            reads: distinct(|it| &it.reads),
            calls: Some(distinct(|it| &it.calls)),
            hands_off: Some(answers.clone().flat_map(|it| &it.handoffs).last().cloned()),
            ..Expectation::default()
        }
    }

    /// This answer and the `next` one of its conversation, as one.
    pub fn then(mut self, next: Self) -> Self {
        self.reads.extend(next.reads);
        self.calls.extend(next.calls);
        self.handoffs.extend(next.handoffs);
        Self {
            text: next.text,
            end: next.end,
            requests: self.requests + next.requests,
            usage: sum(self.usage, next.usage),
            usd: sum(self.usd, next.usd),
            ..self
        }
    }
}

fn sum<T: std::ops::AddAssign>(all: Option<T>, more: Option<T>) -> Option<T> {
    let mut all = all?;
    all += more?;
    Some(all)
}
