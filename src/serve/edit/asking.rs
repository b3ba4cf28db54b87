//! Asks an agent with an unsaved edit, beside the one that users get, and saves the question.

use std::collections::BTreeMap;

use serde::Serialize;

use super::desk::{Desk, Refusal, said};
use super::protocol::{Draft, Outcome, Slot, Talk, Turn};
use super::texts;
use crate::ask::{Answer, Asker, Conversation, USUAL_TIME};
use crate::author;
use crate::bundle::{Bundle, Team};
use crate::catalog::Question;
use crate::deployment::Environment;
use crate::llm::reply::Call;
use crate::order::IntoMap;
use crate::project::{Agents, Options, Project, own_paths};

#[derive(Serialize)]
struct Shown<'a> {
    question: &'a str,
    lang: &'a str,
    /// It is absent where the edit is compared with the saved text.
    environment: Option<&'a str>,
    /// The side before the edit, and then the one with it.
    sides: [Side<'a>; 2],
}

#[derive(Serialize)]
struct Side<'a> {
    answer: Option<&'a Answer>,
    /// The HTML that says why there is none.
    failure: Option<String>,
}

struct Results<'a>(&'a BTreeMap<String, String>);

impl Asker for Results<'_> {
    fn result_of(&mut self, call: &Call) -> Option<String> {
        self.0.get(&call.name).cloned()
    }
}

pub fn ask(
    desk: &Desk<'_>,
    slot: &Slot,
    draft: &Draft,
    talk: &Talk,
    question: String,
) -> Result<Outcome, Refusal> {
    let now = desk.project;
    let agent = desk.agent(now, &talk.agent)?;
    let language = agent.language_near(&talk.language);
    let edited = now.with_change(
        &texts::change(desk, now, slot, draft, None)?,
        Options::for_errors(Agents::All),
    );
    let is_live = |it: &&Environment| it.of(&agent.id).iter().any(|it| it.live.is_some());
    let live = now
        .deployments
        .named()
        .filter(is_live)
        .min_by_key(|it| it.distance_from_users());
    let environment = live.and_then(|it| it.name.as_deref());
    let side = |project, is_before| {
        let team = Project::team(project, environment, is_before)
            .map_err(|it| desk.refusal(it, project))?;
        let bundle = team
            .bundle(&agent.id, Some(language))
            .ok_or(said("not-there"))?;
        require_visible(desk, project, &team, bundle)?;
        Ok::<_, Refusal>((team, bundle))
    };
    let put = |(team, bundle): (Team<'_>, &Bundle), recalled: fn(&Turn) -> Option<&Answer>| {
        let mut conversation =
            Conversation::new(&team, bundle, &now.catalog.settings, &talk.variables)?;
        for (turn, answer) in talk.turns.iter().filter_map(|it| Some((it, recalled(it)?))) {
            conversation.recall(
                &turn.question,
                &answer.text,
                answer.handoffs.last().map(String::as_str),
            );
        }
        Ok::<_, Refusal>(conversation.ask(&question, USUAL_TIME, &mut Results(&talk.tools))?)
    };
    // An edit that cannot be asked must not cost the other answer.
    let (with_edit, as_it_is) = (side(&edited, false)?, side(now, true));
    let (before, answer) = std::thread::scope(|scope| {
        let before = scope.spawn(|| put(as_it_is?, |it| it.before.as_ref()));
        let answer = put(with_edit, |it| Some(&it.answer));
        (before.join().unwrap_or(Err(said("no-answer"))), answer)
    });
    let (answer, (before, failure)) = (
        answer?,
        match before {
            Ok(before) => (Some(before), None),
            Err(refusal) => (None, Some(desk.explain(refusal))),
        },
    );
    let sides = [
        Side {
            answer: before.as_ref(),
            failure,
        },
        Side {
            answer: Some(&answer),
            failure: None,
        },
    ];
    let html = desk.screen.show(
        "turn",
        &Shown {
            question: &question,
            lang: language.as_str(),
            environment,
            sides,
        },
    );
    Ok(Outcome::Answered {
        html,
        turn: Turn {
            question,
            answer,
            before,
        },
    })
}

/// Saves the conversation among the agent's evals. Each line of `contains` must be in the answer.
pub fn keep(desk: &Desk<'_>, talk: Talk, name: &str, contains: &str) -> Result<Outcome, Refusal> {
    let workspace = desk.workspace()?;
    let agent = desk.agent(workspace.project(), &talk.agent)?;
    let words = |text: &str| agent.words(agent.language_near(&talk.language), text.to_owned());
    let mut expect = Answer::expectation(talk.turns.iter().map(|it| &it.answer));
    expect.contains = contains
        .lines()
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .map(words)
        .collect();
    let is_called = |name: &String| expect.calls.iter().flatten().any(|it| it == name);
    let question = Question {
        ask: talk.turns.iter().map(|it| words(&it.question)).collect(),
        tools: talk
            .tools
            .into_iter()
            .filter(|(name, _)| is_called(name))
            .into_map(),
        variables: talk.variables,
        expect: Some(expect),
    };
    let change = desk.told(author::save_question(
        workspace.project(),
        &agent.id,
        name.trim(),
        &question,
    ))?;
    desk.commit(workspace, change)?;
    Ok(Outcome::Shown {
        html: desk.screen.notice(&said("question-kept")),
    })
}

/// A model may repeat all that it was told, so the audience has to be allowed to see all of that.
pub fn require_visible(
    desk: &Desk<'_>,
    project: &Project,
    team: &Team<'_>,
    first: &Bundle,
) -> Result<(), Refusal> {
    let (hidden, catalog) = (desk.hidden_paths(&project.catalog), &*project.catalog);
    let is_hidden = |bundle: &&Bundle| {
        let own = own_paths(catalog, [&bundle.agent]);
        let released = bundle.documents(catalog).map(|it| it.original.path());
        own.into_iter()
            .chain(released)
            .any(|path| hidden.contains(path))
    };
    if team.reached_from(first).iter().any(is_hidden) {
        return Err(said("asks-restricted"));
    }
    Ok(())
}
