//! Runs the commands and the saved questions that test an agent's bundles.

mod comment;
mod process;
mod question;
mod run;
mod suite;
mod trial;

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io};

pub use comment::Comment;
use process::Interruption;
use rayon::prelude::*;
pub use run::{Outcome, Run};
pub use suite::Suite;
use tempfile::{NamedTempFile, TempDir};
pub use trial::Trial;

use crate::ask::{self, Conversation};
use crate::bundle::Bundle;
use crate::catalog::{Eval, EvalTrigger, Question};
use crate::parallel;
use crate::project::Project;
use crate::publish::{self, Artifact, Destination, Output, Part, Plan};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Bundles(#[from] publish::Error),
    #[error("cannot run an eval: {0}")]
    Shell(#[from] io::Error),
    /// The evals have been stopped, and their bundles deleted.
    #[error("interrupted")]
    Interrupted,
}

pub struct Runner<'a> {
    pub root: &'a Path,
    pub project: &'a Project,
    pub is_promotion: bool,
    /// So many evals run side by side.
    pub jobs: NonZeroUsize,
    /// It is told of each run before that starts, with its command or the hosts that it asks.
    pub announce: fn(&Run, &str),
}

struct Job<'a> {
    eval: &'a Eval,
    bundle: &'a Bundle,
    suite: &'a Suite<'a>,
    suite_at: usize,
    run: Run,
}

impl Runner<'_> {
    pub fn run(&self, suites: &[Suite<'_>]) -> Result<Vec<Run>, Error> {
        let mut jobs = Vec::new();
        for (suite_at, suite) in suites.iter().enumerate() {
            for &bundle in &suite.due {
                let own = bundle
                    .agent
                    .evals
                    .iter()
                    .filter(|it| it.line(&bundle.language).is_some());
                jobs.extend(own.map(|eval| Job {
                    eval,
                    bundle,
                    suite,
                    suite_at,
                    run: waiting(eval, bundle, suite),
                }));
            }
        }
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.get().min(jobs.len().max(1)))
            .build()
            .map_err(io::Error::other)?;
        let mut due = Vec::from_iter(
            jobs.iter_mut()
                .filter(|it| self.is_promotion || it.eval.when == EvalTrigger::Change),
        );
        self.run_commands(suites, &mut due, &threads)?;
        // Nothing is left to clean up by now, so Ctrl-C ends the questions at once.
        threads.install(|| {
            parallel::map(due, |job| {
                if let Some(question) = job.eval.question() {
                    job.timed(|job| self.ask(question, job));
                }
            })
        });
        Ok(jobs.into_iter().map(|it| it.run).collect())
    }

    /// The bundles are written to a temporary folder first, as a build would write them.
    fn run_commands(
        &self,
        suites: &[Suite<'_>],
        due: &mut [&mut Job<'_>],
        threads: &rayon::ThreadPool,
    ) -> Result<(), Error> {
        // It is dropped last, so no signal ends the process while the folder is there.
        let interruption = Interruption::watch()?;
        let out = TempDir::new()?;
        let folder = |suite_at: usize| out.path().join(suite_at.to_string());
        for (at, suite) in suites.iter().enumerate() {
            let (bundles, settings) = (suite.needed(), &self.project.catalog.settings);
            let plan = Plan {
                environment: None,
                artifacts: Artifact::of_bundles(&bundles, suite.environment, settings).collect(),
                counter: &self.project.counter,
            };
            Output::open(&Destination::new(&folder(at), self.root)?, &[Part::Bundles])?
                .publish(&plan, |_| {})?;
        }
        threads.install(|| {
            due.par_iter_mut().with_max_len(1).try_for_each(|job| {
                let bundles = folder(job.suite_at).join(Part::Bundles.folder());
                let line = job.eval.command();
                line.map_or(Ok(()), |line| {
                    job.timed(|job| self.execute(line, job, &bundles, &interruption))
                })
            })
        })
    }

    fn execute(
        &self,
        line: &str,
        job: &mut Job<'_>,
        bundles: &Path,
        interruption: &Interruption,
    ) -> Result<(), Error> {
        interruption.check()?;
        (self.announce)(&job.run, line);
        let (score, mut command) = (
            NamedTempFile::new_in(bundles.join(".."))?.into_temp_path(),
            process::shell(line),
        );
        command
            .current_dir(self.root)
            .env(
                "KATALOG_BUNDLE",
                bundles.join(job.bundle.path(Bundle::JSON)),
            )
            .env("KATALOG_BUNDLES", bundles)
            .env("KATALOG_AGENT", job.bundle.shipped_id())
            .env("KATALOG_LANG", job.bundle.language.as_str())
            .env("KATALOG_ENV", job.suite.environment.unwrap_or_default())
            .env("KATALOG_SCORE", &score);
        job.run.outcome = process::outcome(command, job.time(), self.jobs.get() > 1, interruption)?;
        let written = fs::read_to_string(&score).unwrap_or_default();
        job.run.score = written
            .trim()
            .parse()
            .ok()
            .filter(|it: &f64| it.is_finite());
        if job.run.score.is_none() && !written.trim().is_empty() {
            job.run.outcome = Outcome::Failed;
            job.run
                .reasons
                .push("its score is not a number such as 0.8".to_owned());
        }
        Ok(())
    }

    fn ask(&self, question: &Question, job: &mut Job<'_>) {
        let (catalog, language, time) = (&self.project.catalog, &job.bundle.language, job.time());
        let put = |team, bundle| {
            let mut conversation =
                Conversation::new(team, bundle, &catalog.settings, &question.variables)?;
            (self.announce)(
                &job.run,
                &format!(
                    "asking {}",
                    Vec::from_iter(conversation.hosts()).join(" and ")
                ),
            );
            question::put(question, &mut conversation, language, time)
        };
        let answer = put(&job.suite.team, job.bundle);
        let earlier = job.suite.earlier.as_ref().filter(|_| answer.is_ok());
        let before = earlier.and_then(|team| put(team, team.counterpart(job.bundle)?).ok()?);
        let run = &mut job.run;
        (run.question, run.answer_before) = (job.eval.line(language), before);
        match answer {
            Ok(answer) => {
                run.reasons = answer
                    .iter()
                    .flat_map(|it| {
                        question::faults(question, it, (&job.suite.team, job.bundle), catalog)
                    })
                    .collect();
                run.outcome = if run.reasons.is_empty() {
                    Outcome::Passed
                } else {
                    Outcome::Failed
                };
                run.answer = answer;
            }
            Err(error) => {
                run.outcome = match error {
                    ask::Error::Unreachable(..) => Outcome::NotRun,
                    ask::Error::Late(_) => Outcome::TimedOut,
                    _ => Outcome::Failed,
                };
                run.reasons.push(error.to_string());
            }
        }
    }
}

impl Job<'_> {
    fn time(&self) -> Duration {
        self.eval.timeout.map_or(ask::USUAL_TIME, |seconds| {
            Duration::from_secs(seconds as u64)
        })
    }

    fn timed<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let started = Instant::now();
        let result = work(self);
        self.run.seconds = started.elapsed().as_millis() as f64 / 1000.0;
        result
    }
}

fn waiting(eval: &Eval, bundle: &Bundle, suite: &Suite<'_>) -> Run {
    Run {
        agent: bundle.agent.id.clone(),
        language: bundle.language.clone(),
        environment: suite.environment.map(str::to_owned),
        name: eval.name.clone(),
        when: eval.when,
        outcome: Outcome::Waiting,
        seconds: 0.0,
        score: None,
        reasons: Vec::new(),
        question: None,
        answer: None,
        answer_before: None,
    }
}
