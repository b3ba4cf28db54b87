//! Puts a saved question to an agent, and holds the answer to what is expected.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::ask::{self, Answer, Asker, Conversation};
use crate::bundle::{Bundle, Team};
use crate::catalog::{Catalog, Expectation, Question, Words};
use crate::language::Language;
use crate::llm::reply::{Call, End};
use crate::name;
use crate::order::IntoSet;

struct Saved<'a>(&'a BTreeMap<String, String>);

impl Asker for Saved<'_> {
    fn result_of(&mut self, call: &Call) -> Option<String> {
        self.0.get(&call.name).cloned()
    }
}

/// `time` is for each turn of the user.
pub(super) fn put(
    question: &Question,
    to: &mut Conversation<'_>,
    language: &Language,
    time: Duration,
) -> Result<Option<Answer>, ask::Error> {
    let turns = question.turns(language).into_iter().flatten();
    let answers = turns.map(|text| to.ask(text, time, &mut Saved(&question.tools)));
    Ok(answers
        .collect::<Result<Vec<_>, _>>()?
        .into_iter()
        .reduce(Answer::then))
}

/// Each way in which `answer` falls short.
pub(super) fn faults<'a>(
    question: &Question,
    answer: &Answer,
    (team, bundle): (&Team<'a>, &'a Bundle),
    catalog: &Catalog,
) -> Vec<String> {
    let language = &bundle.language;
    let mut found = Vec::from_iter(match answer.end {
        End::Done => None,
        End::Refused => Some("the model refused to answer".to_owned()),
        End::CutOff => Some("the answer was cut off at `max_tokens`".to_owned()),
    });
    let Some(Expectation {
        contains,
        lacks,
        reads,
        calls,
        hands_off,
    }) = &question.expect
    else {
        return found;
    };
    let text = plain(&answer.text);
    let own = |all: &[Words], is_there: bool| {
        let wrong = all
            .iter()
            .filter_map(|it| it.get(language))
            .filter(|it| text.contains(&plain(it)) != is_there);
        Vec::from_iter(wrong.map(str::to_owned))
    };
    found.extend(
        own(contains, true)
            .iter()
            .map(|it| format!("the answer lacks “{it}”")),
    );
    found.extend(
        own(lacks, false)
            .iter()
            .map(|it| format!("the answer has “{it}”")),
    );
    // The model has seen a file that is in its prompt.
    let injected = bundle.injected().map(|it| &*catalog.file(it.id).name);
    let read = answer
        .reads
        .iter()
        .map(|it| team.name_today(bundle, it, catalog));
    let seen = Vec::from_iter(read.chain(injected).map(name::fold));
    for raw in reads {
        let name = catalog
            .find_file(raw)
            .map_or(raw, |id| &catalog.file(id).name);
        if !seen.contains(&name::fold(name)) {
            found.push(format!("`{name}` was not read"));
        }
    }
    if let Some(calls) = calls {
        let (expected, made) = (calls.into_set(), (&answer.calls).into_set());
        found.extend(
            expected
                .difference(&made)
                .map(|it| format!("`{it}` was not called")),
        );
        found.extend(
            made.difference(&expected)
                .map(|it| format!("`{it}` was called")),
        );
    }
    match (hands_off, answer.handoffs.first()) {
        (Some(Some(id)), _) if !answer.handoffs.contains(id) => {
            found.push(format!("it was not handed off to `{id}`"))
        }
        (Some(None), Some(id)) => found.push(format!("it was handed off to `{id}`")),
        _ => {}
    }
    found
}

/// A model may write `**23 kg**` with a space that does not break, where a person types `23 kg`.
fn plain(text: &str) -> String {
    let text = name::normalize(text)
        .to_lowercase()
        .replace(['*', '`'], "")
        .replace('’', "'");
    Vec::from_iter(text.split_whitespace()).join(" ")
}
