//! Runs the commands that test an agent's bundles.

mod process;
mod suite;

use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use process::Interruption;
use rayon::prelude::*;
use serde::Serialize;
pub use suite::Suite;
use tempfile::TempDir;

use crate::bundle::Bundle;
use crate::catalog::{Eval, EvalTrigger};
use crate::language::Language;
use crate::name::{apply, keywords};
use crate::project::Project;
use crate::publish::{self, Artifact, Destination, Output, Part, Plan};
use crate::text::diff::readable;

/// One eval on one bundle.
#[derive(Debug, Serialize)]
pub struct Run {
    pub agent: String,
    pub language: Language,
    pub environment: Option<String>,
    pub name: String,
    pub when: EvalTrigger,
    pub outcome: Outcome,
    pub seconds: f64,
}

#[apply(keywords)]
pub enum Outcome {
    Passed,
    Failed,
    TimedOut,
    /// It runs only before a promotion.
    Waiting,
}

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
    /// It is told of each run before that starts.
    pub announce: fn(&Run, &Eval),
}

struct Job<'a> {
    eval: &'a Eval,
    bundle: &'a Bundle,
    environment: Option<&'a str>,
    /// The `bundles` folder that holds it.
    folder: PathBuf,
}

impl Runner<'_> {
    /// The bundles are written to a temporary folder first, as a build would write them.
    pub fn run(&self, suites: &[Suite<'_>]) -> Result<Vec<Run>, Error> {
        // It is dropped last, so no signal ends the process while the folder is there.
        let interruption = Interruption::watch()?;
        let (out, mut jobs) = (TempDir::new()?, Vec::new());
        for (at, suite) in suites.iter().enumerate() {
            let (bundles, folder) = (suite.needed(), out.path().join(at.to_string()));
            let artifacts =
                Artifact::of_bundles(&bundles, suite.environment, &self.project.catalog.settings)
                    .collect();
            let plan = Plan {
                environment: None,
                artifacts,
                counter: &self.project.counter,
            };
            Output::open(&Destination::new(&folder, self.root)?, &[Part::Bundles])?
                .publish(&plan, || {})?;
            let folder = folder.join(Part::Bundles.folder());
            for &bundle in &suite.due {
                jobs.extend(bundle.agent.evals.iter().map(|eval| Job {
                    eval,
                    bundle,
                    environment: suite.environment,
                    folder: folder.clone(),
                }));
            }
        }
        let threads = rayon::ThreadPoolBuilder::new()
            .num_threads(self.jobs.get().min(jobs.len().max(1)))
            .build()
            .map_err(io::Error::other)?;
        threads.install(|| {
            jobs.par_iter()
                .with_max_len(1)
                .map(|job| self.one(job, &interruption))
                .collect()
        })
    }

    fn one(
        &self,
        Job {
            eval,
            bundle,
            environment,
            folder,
        }: &Job<'_>,
        interruption: &Interruption,
    ) -> Result<Run, Error> {
        let mut run = Run {
            agent: bundle.agent.id.clone(),
            language: bundle.language.clone(),
            environment: environment.map(str::to_owned),
            name: eval.name.clone(),
            when: eval.when,
            outcome: Outcome::Waiting,
            seconds: 0.0,
        };
        if self.is_promotion || eval.when == EvalTrigger::Change {
            interruption.check()?;
            (self.announce)(&run, eval);
            let (started, mut command) = (Instant::now(), process::shell(&eval.run));
            command
                .current_dir(self.root)
                .env("KATALOG_BUNDLE", folder.join(bundle.path(Bundle::JSON)))
                .env("KATALOG_BUNDLES", folder)
                .env("KATALOG_AGENT", bundle.shipped_id())
                .env("KATALOG_LANG", run.language.as_str())
                .env("KATALOG_ENV", environment.unwrap_or_default());
            run.outcome =
                process::outcome(command, eval.timeout, self.jobs.get() > 1, interruption)?;
            run.seconds = started.elapsed().as_millis() as f64 / 1000.0;
        }
        Ok(run)
    }
}

impl Run {
    pub fn has_failed(&self) -> bool {
        matches!(self.outcome, Outcome::Failed | Outcome::TimedOut)
    }

    pub fn label(&self) -> String {
        let place = self
            .environment
            .as_ref()
            .map(|name| format!(", {name}"))
            .unwrap_or_default();
        readable(&format!(
            "{} ({}{place}), {}",
            self.agent, self.language, self.name
        ))
    }
}
