//! The runs as part of a comment on a pull request.

use foldhash::HashSet;

use super::run::{Outcome, Run};
use super::suite::Suite;
use crate::ask::Answer;
use crate::bundle::{Bundle, Team};
use crate::catalog::{Audience, Catalog, View};
use crate::order::Order;
use crate::project::Project;
use crate::review::render::{markdown_block, markdown_code};
use crate::text::numbers::counted;

/// GitHub's limit for a comment has to hold the diff as well.
const MOST_ROWS: usize = 40;
const LONGEST_ANSWERS: usize = 16_000;
const LONGEST_ANSWER: usize = 1_200;

pub struct Comment<'a> {
    runs: &'a [Run],
    suites: &'a [Suite<'a>],
    view: View,
    /// A text has become restricted, or may have. A bundle that is older than the sources could
    /// hold its lines under any name.
    has_new_secret: bool,
}

impl<'a> Comment<'a> {
    /// `base` is the project before the change, if that is known.
    pub fn new(
        runs: &'a [Run],
        suites: &'a [Suite<'a>],
        now: &Project,
        base: Option<&Project>,
        audience: &Audience,
    ) -> Self {
        let hidden = |catalog: &Catalog| {
            let documents = catalog
                .documents_and_skills()
                .filter(|it| !it.access.allows(audience));
            HashSet::from_iter(
                documents
                    .flat_map(|it| it.texts())
                    .map(|it| it.sha256().to_owned()),
            )
        };
        let known = base.map(|it| hidden(&it.catalog)).unwrap_or_default();
        Self {
            runs,
            suites,
            view: now.view(audience),
            has_new_secret: !hidden(&now.catalog).is_subset(&known),
        }
    }

    /// The answers to the saved questions, with those before the change.
    pub fn answers(&self) -> String {
        let (mut text, mut left_out) = (String::new(), 0);
        for run in self.shown().into_iter().filter(|it| it.answer.is_some()) {
            match self.answer(run) {
                Some(own) if text.len() + own.len() <= LONGEST_ANSWERS => text += &own,
                _ => left_out += 1,
            }
        }
        if left_out > 0 {
            let answers = counted(left_out, "answer");
            text += &format!(
                "\nLeft out for restricted text or for length: {answers}. `katalog eval` shows all.\n"
            );
        }
        if text.is_empty() {
            text
        } else {
            format!("\n### Answers\n{text}")
        }
    }

    pub fn verdicts(&self) -> String {
        let count = |is_it: fn(&Run) -> bool| self.runs.iter().filter(|it| is_it(it)).count();
        let (all, failed) = (
            count(|it| it.outcome != Outcome::Waiting),
            count(Run::has_failed),
        );
        let mut text = match (all, failed, count(|it| it.outcome == Outcome::NotRun)) {
            (0, ..) => return "\n### Evals: none to run\n".to_owned(),
            (_, 0, 0) => format!("\n### Evals: {} passed\n\n", counted(all, "run")),
            (_, 0, skipped) => format!(
                "\n### Evals: {skipped} of {} not run, for lack of a key\n\n",
                counted(all, "run")
            ),
            _ => format!(
                "\n### Evals: {failed} of {} failed\n\n",
                counted(all, "run")
            ),
        };
        let shown = self.shown();
        for run in shown.iter().take(MOST_ROWS) {
            let score = run
                .score
                .map(|it| format!(", score {it}"))
                .unwrap_or_default();
            text += &format!(
                "- {}: {}{score}\n",
                outcome(run),
                markdown_code(&run.label())
            );
        }
        if let others @ 1.. = all - shown.len().min(MOST_ROWS) {
            text += &format!(
                "- {} that `katalog eval` lists\n",
                counted(others, "other run")
            );
        }
        text
    }

    /// The runs of the agents that the audience may see, the failed ones first.
    fn shown(&self) -> Vec<&Run> {
        let is_shown =
            |run: &&Run| run.outcome != Outcome::Waiting && self.view.agent(&run.agent).is_some();
        let mut shown = Vec::from_iter(self.runs.iter().filter(is_shown));
        shown.order_by_key(|run| !run.has_failed());
        shown
    }

    fn answer(&self, run: &Run) -> Option<String> {
        let suite = self
            .suites
            .iter()
            .find(|it| it.environment == run.environment.as_deref())?;
        let bundle = suite
            .due
            .iter()
            .find(|it| it.agent.id == run.agent && it.language == run.language)?;
        self.is_open(&suite.team, bundle, bundle.frozen.is_some())
            .then_some(())?;
        let mut text = format!(
            "\n{}, {}: {}\n",
            markdown_code(&run.label()),
            outcome(run),
            markdown_code(run.question.as_deref()?)
        );
        text.extend(
            run.reasons
                .iter()
                .map(|it| format!("- {}\n", markdown_code(it))),
        );
        let is_open = |team: &Team<'_>| {
            team.counterpart(bundle)
                .is_some_and(|it| self.is_open(team, it, true))
        };
        let block = |label: &str, it: &Answer| {
            format!("\n{label}:\n{}", markdown_block(&it.text, LONGEST_ANSWER))
        };
        let after = run.answer.as_ref()?;
        text += &match &run.answer_before {
            None => block("Answer", after),
            Some(before) if before.text == after.text => block("Before and after", after),
            Some(before) if suite.earlier.as_ref().is_some_and(is_open) => {
                block("Before", before) + &block("After", after)
            }
            Some(_) => block(
                "After (the answer before could hold restricted text)",
                after,
            ),
        };
        Some(text)
    }

    /// A model may quote all that it was given, and all that it could read.
    fn is_open<'t>(&self, team: &Team<'t>, first: &'t Bundle, is_older: bool) -> bool {
        let is_open = |bundle: &&Bundle| {
            let skills = bundle.skills.iter().map(|(_, it)| &it.access);
            let mut all = bundle
                .entries
                .iter()
                .map(|it| &it.file.access)
                .chain(skills)
                .chain([&bundle.agent.access]);
            let is_seen = |id: &str| self.view.agent(id).is_some();
            all.all(|it| self.view.sees(it))
                && is_seen(&bundle.agent.id)
                && bundle.handoffs.iter().all(|it| is_seen(&it.agent))
        };
        !(is_older && self.has_new_secret) && team.reached_from(first).iter().all(is_open)
    }
}

fn outcome(run: &Run) -> String {
    let word = run.outcome.to_string().replace("not-run", "not run");
    if run.has_failed() {
        format!("**{word}**")
    } else {
        word
    }
}
