//! Runs the commands that test an agent's bundles.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde::Serialize;
use tempfile::TempDir;
use wait_timeout::ChildExt;

use crate::bundle::Bundle;
use crate::catalog::{Eval, EvalTrigger};
use crate::language::Language;
use crate::name::{apply, keywords};
use crate::project::Project;
use crate::publish::{self, Artifact, Destination, Output, Part, Plan};
use crate::release::{Shipped, Stored};
use crate::text::diff::readable;

const USUAL_SECONDS: usize = 600;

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

pub struct Runner<'a> {
    pub root: &'a Path,
    pub project: &'a Project,
    pub environment: Option<&'a str>,
    pub is_promotion: bool,
    /// It is told of each run before that starts.
    pub announce: fn(&Run, &Eval),
}

impl Runner<'_> {
    /// The bundles are written to a temporary folder first, as a build would write them.
    pub fn run(&self, bundles: &[&Bundle]) -> Result<Vec<Run>, publish::Error> {
        let bundles: Vec<_> = bundles
            .iter()
            .copied()
            .filter(|it| !it.agent.evals.is_empty())
            .collect();
        let shipped: Vec<_> = bundles.iter().copied().map(Shipped::Made).collect();
        let out = TempDir::new().map_err(publish::Error::io(&std::env::temp_dir()))?;
        let plan = Plan {
            environment: None,
            artifacts: Artifact::of_bundles(&shipped, self.environment, &self.project.catalog)
                .collect(),
            counter: &self.project.counter,
        };
        Output::open(&Destination::new(out.path(), self.root)?, &[Part::Bundles])?
            .publish(&plan, || {})?;
        let mut runs = Vec::new();
        for bundle in bundles {
            let json = out
                .path()
                .join(Part::Bundles.folder())
                .join(Shipped::Made(bundle).path(Stored::JSON));
            for eval in &bundle.agent.evals {
                let mut run = Run {
                    agent: bundle.agent.id.clone(),
                    language: bundle.language.clone(),
                    environment: self.environment.map(str::to_owned),
                    name: eval.name.clone(),
                    when: eval.when,
                    outcome: Outcome::Waiting,
                    seconds: 0.0,
                };
                if self.is_promotion || eval.when == EvalTrigger::Change {
                    (self.announce)(&run, eval);
                    let started = Instant::now();
                    run.outcome = self
                        .outcome(eval, &run, &json)
                        .map_err(publish::Error::io(Path::new("the shell")))?;
                    run.seconds = started.elapsed().as_millis() as f64 / 1000.0;
                }
                runs.push(run);
            }
        }
        Ok(runs)
    }

    fn outcome(&self, eval: &Eval, run: &Run, json: &Path) -> io::Result<Outcome> {
        let mut child = shell(&eval.run)
            .current_dir(self.root)
            .stdin(Stdio::null())
            // Standard output is for the report, which an eval's words must not get into.
            .stdout(io::stderr())
            .env("KATALOG_BUNDLE", json)
            .env("KATALOG_AGENT", &run.agent)
            .env("KATALOG_LANG", run.language.as_str())
            .env("KATALOG_ENV", self.environment.unwrap_or_default())
            .spawn()?;
        let limit = Duration::from_secs(eval.timeout.unwrap_or(USUAL_SECONDS) as u64);
        Ok(match child.wait_timeout(limit)? {
            Some(status) if status.success() => Outcome::Passed,
            Some(_) => Outcome::Failed,
            None => {
                // What the shell has started would otherwise run on, and spend money.
                let config = kill_tree::Config {
                    signal: "SIGKILL".to_owned(),
                    ..Default::default()
                };
                kill_tree::blocking::kill_tree_with_config(child.id(), &config)
                    .map_or_else(|_| child.kill(), |_| Ok(()))?;
                child.wait()?;
                Outcome::TimedOut
            }
        })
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

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(line);
    command
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    // `cmd` does not read the quoting that other programs take.
    command.args(["/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}
