//! A conversation with an agent, and with those that it hands off to.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use super::answer::Answer;
use super::error::Error;
use super::member::Member;
use crate::bundle::{Bundle, Team};
use crate::catalog::Settings;
use crate::llm::reply::{Call, Reply};
use crate::llm::{Piece, Tool};
use crate::order::IntoSet;

/// A model that calls tools without end must not run up a bill.
const MOST_ROUNDS: usize = 12;
pub const USUAL_TIME: Duration = Duration::from_secs(600);
const LONGEST_TIME: Duration = Duration::from_hours(24);

pub enum Event<'a> {
    Piece(Piece<'a>),
    Read(&'a str),
    /// The model has asked for a file or a skill that does not exist.
    Missed(&'a str),
    Called(&'a Call),
    HandedOff(&'a str),
}

/// The one who asks.
pub trait Asker {
    fn see(&mut self, _: Event<'_>) {}

    /// The result of a call of one of the agent's own tools.
    fn result_of(&mut self, call: &Call) -> Option<String>;
}

pub struct Conversation<'a> {
    team: &'a Team<'a>,
    /// The first agent, and then all that it can hand off to.
    members: Vec<Member<'a>>,
    active: usize,
    turns: Vec<Turn>,
}

enum Turn {
    Question(String),
    /// The member that has replied, and the results of the reply's calls.
    Reply(usize, Reply, Vec<String>),
}

impl<'a> Conversation<'a> {
    /// Sends nothing yet, and fails if any agent that may take over could not be asked.
    pub fn new(
        team: &'a Team<'a>,
        first: &'a Bundle,
        settings: &Settings,
        values: &BTreeMap<String, String>,
    ) -> Result<Self, Error> {
        let members = team.reached_from(first).into_iter();
        let members = members.map(|it| Member::new(it, settings, values));
        Ok(Self {
            team,
            members: members.collect::<Result<_, _>>()?,
            active: 0,
            turns: Vec::new(),
        })
    }

    /// Each host that may get a part of the conversation.
    pub fn hosts(&self) -> BTreeSet<&str> {
        self.members.iter().map(|it| &*it.endpoint.host).into_set()
    }

    /// Takes up an earlier turn, of which only the words are known. The agent `handed_to` has
    /// taken over in it.
    pub fn recall(&mut self, question: &str, answer: &str, handed_to: Option<&str>) {
        let target = handed_to.and_then(|id| {
            self.team
                .target(self.members[0].bundle, self.members[self.active].bundle, id)
        });
        self.active = self.place_of(target).unwrap_or(self.active);
        let reply = Reply {
            text: answer.to_owned(),
            ..Reply::default()
        };
        self.turns.extend([
            Turn::Question(question.to_owned()),
            Turn::Reply(self.active, reply, Vec::new()),
        ]);
    }

    fn place_of(&self, bundle: Option<&Bundle>) -> Option<usize> {
        self.members
            .iter()
            .position(|it| bundle.is_some_and(|own| std::ptr::eq(own, it.bundle)))
    }

    pub fn ask(
        &mut self,
        question: &str,
        time: Duration,
        asker: &mut dyn Asker,
    ) -> Result<Answer, Error> {
        let deadline = Instant::now() + time.min(LONGEST_TIME);
        let mut answer = Answer::by(self.members[self.active].bundle);
        self.turns.push(Turn::Question(question.to_owned()));
        for _ in 0..MOST_ROUNDS {
            let (at, member) = (self.active, &self.members[self.active]);
            let history = self
                .turns
                .iter()
                .enumerate()
                .flat_map(|(turn, it)| match it {
                    Turn::Question(text) => vec![member.format.message(true, text)],
                    Turn::Reply(by, reply, results) => {
                        reply.history(member.format, *by == at, results, turn)
                    }
                });
            let reply = member.reply(history, deadline, &mut |it| asker.see(Event::Piece(it)));
            let reply = reply.map_err(|it| {
                if Instant::now() < deadline {
                    it
                } else {
                    Error::Late(time)
                }
            })?;
            answer.add(&reply, member.bundle);
            let results = reply
                .calls
                .iter()
                .map(|call| self.result(at, call, &mut answer, asker));
            let results = results.collect::<Result<Vec<_>, _>>()?;
            let is_last = results.is_empty();
            self.turns.push(Turn::Reply(at, reply, results));
            if is_last {
                return Ok(answer);
            }
        }
        Err(Error::Endless(MOST_ROUNDS))
    }

    fn result(
        &mut self,
        by: usize,
        call: &Call,
        answer: &mut Answer,
        asker: &mut dyn Asker,
    ) -> Result<String, Error> {
        let Member { bundle, json, .. } = &self.members[by];
        if let Some(handoff) = json
            .handoff_tools
            .iter()
            .find(|it| it.tool.name == call.name)
        {
            let target = self
                .team
                .target(self.members[0].bundle, bundle, &handoff.agent);
            let at = self.place_of(target);
            // Of two hand-offs in one reply, the first counts.
            if self.active == by {
                self.active = at.ok_or_else(|| Error::Unanswered(call.name.clone()))?;
                asker.see(Event::HandedOff(&handoff.agent));
                answer.handoffs.push(handoff.agent.clone());
            }
            return Ok(
                serde_json::json!({"agent": self.members[self.active].json.agent}).to_string(),
            );
        }
        let argument = |key: &str| call.arguments[key].as_str().unwrap_or_default();
        match json.tools.iter().find(|it| it.name == call.name) {
            None => Ok("There is no such tool.".to_owned()),
            Some(tool) if tool.is_built_in() => {
                if let Some(name) = json.read_by(&tool.name, argument("name")) {
                    asker.see(Event::Read(name));
                    answer.reads.extend(
                        (!answer.reads.iter().any(|it| it == name)).then(|| name.to_owned()),
                    );
                } else if [Tool::READ_CONTEXT, Tool::READ_SKILL].contains(&&*tool.name) {
                    asker.see(Event::Missed(argument("name")));
                }
                Ok(json
                    .answer(&tool.name, |key| Ok(argument(key)))
                    .unwrap_or_else(|refusal| refusal))
            }
            Some(_) => {
                asker.see(Event::Called(call));
                answer.calls.push(call.name.clone());
                asker
                    .result_of(call)
                    .ok_or_else(|| Error::Unanswered(call.name.clone()))
            }
        }
    }
}
