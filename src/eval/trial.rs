//! Tests a proposal with the evals of the agents that it reaches.

use super::run::{Outcome, Run};
use super::suite::Suite;
use crate::catalog::{EvalTrigger, Proposal, Verdict};
use crate::diagnostic::Kind;
use crate::error::Error;
use crate::project::Project;
use crate::review::Side;

pub struct Trial<'a> {
    now: &'a Project,
    proposal: &'a Proposal,
    /// The project with the proposal applied.
    pub after: Project,
}

impl<'a> Trial<'a> {
    /// Fails with the errors that the project would have.
    pub fn new(now: &'a Project, proposal: &'a Proposal) -> Result<Self, Error> {
        let after = now.with_proposal(proposal);
        Error::unless_clean(
            after
                .diagnostics
                .iter()
                .filter(|it| it.kind != Kind::Release),
        )?;
        Ok(Self {
            now,
            proposal,
            after,
        })
    }

    /// The bundles that the proposal changes.
    pub fn suites(&self) -> Vec<Suite<'_>> {
        let known = Side::Sources(self.now.snapshot())
            .digests(None)
            .into_iter()
            .collect();
        let mut suites = Suite::of_sources(&self.after, None);
        for suite in &mut suites {
            suite.due.retain(|it| it.agent.is_published());
            suite.keep_changed(&known);
        }
        suites
    }

    /// Whether nothing has failed, but some eval could not be run.
    pub fn is_open(runs: &[Run]) -> bool {
        !runs.iter().any(Run::has_failed) && runs.iter().any(|run| run.outcome == Outcome::NotRun)
    }

    /// What is to be recorded, unless `runs` say too little for that.
    pub fn verdict(&self, runs: &[Run]) -> Option<Verdict> {
        let waiting = runs
            .iter()
            .filter(|run| run.outcome == Outcome::Waiting)
            .count();
        let known = self.proposal.verdict;
        let is_overruled = known == Some(Verdict::FailedPromotion) && waiting > 0;
        let verdict = match runs
            .iter()
            .filter(|run| run.has_failed())
            .map(|run| run.when)
            .max()
        {
            None => Verdict::Passed,
            Some(EvalTrigger::Change) => Verdict::Failed,
            Some(EvalTrigger::Promotion) => Verdict::FailedPromotion,
        };
        ((waiting < runs.len() || known.is_some()) && !is_overruled && !Self::is_open(runs))
            .then_some(verdict)
    }
}
