//! Writes a pipeline for GitHub or GitLab.

use std::path::Path;

use super::Error;
use super::writer::Writer;
use crate::catalog::{Agent, Settings};
use crate::files::git;
use crate::text::line_end;

const ENVIRONMENTS: &str = "environments:\n  staging: {} # gets every change as it is merged\n  production: {releases: true} # gets only what was promoted\n";

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Host {
    Github,
    Gitlab,
}

/// Gives the pipeline's path from the top of the repository, and whether the project got its environments too.
pub fn add_pipeline(folder: &Path, host: Host) -> Result<(&'static str, bool), Error> {
    let own = Writer::in_new(folder)?;
    let top = Writer {
        root: git::top(&own.root).unwrap_or(&own.root).to_owned(),
    };
    let (path, template) = match host {
        Host::Github => (
            ".github/workflows/katalog.yml",
            include_str!("starter/github.yml"),
        ),
        Host::Gitlab => (".gitlab-ci.yml", include_str!("starter/gitlab.yml")),
    };
    if top.has(path) {
        return Err(Error::refused(
            format!("`{path}` exists already"),
            "move it away, run this again, and merge the two",
        ));
    }
    let catalog = own.project().catalog;
    let (named, settings) = (
        catalog.environments(),
        own.has(Settings::FILE)
            .then(|| own.read(Settings::FILE))
            .transpose()?,
    );
    let is_ready =
        named.iter().any(|name| *name == "staging") && catalog.settings.has_releases("production");
    let is_shipped = |agent: &Agent| agent.runs_in("staging") || agent.runs_in("production");
    if let Some(agent) = catalog
        .agents
        .first()
        .filter(|_| !catalog.agents.iter().any(|it| is_shipped(it)))
    {
        let hint = format!("name one of them under `environments` in {}", agent.path);
        return Err(Error::refused(
            "no agent runs in `staging` or `production`, so the pipeline would ship nothing",
            hint,
        ));
    }
    // Where environments are in use, turning releases on would change what production ships.
    let is_block =
        |text: &str| !text.contains("environments") && !text.trim_start().starts_with('{');
    match settings {
        _ if is_ready => {}
        None if named.is_empty() => own.create(Settings::FILE, ENVIRONMENTS)?,
        Some(old) if named.is_empty() && is_block(&old) => {
            let end = line_end(&old);
            let gap = if old.is_empty() || old.ends_with('\n') {
                ""
            } else {
                end
            };
            own.replace(
                Settings::FILE,
                &old,
                &[&old, gap, &ENVIRONMENTS.replace('\n', end)].concat(),
            )?;
        }
        _ => {
            let lacking = if catalog.settings.has_releases("production") {
                "an environment `staging`"
            } else {
                "an environment `production` with releases"
            };
            let hint = "write `environments: {staging: {}, production: {releases: true}}` in katalog.yaml, and use these names in the manifests";
            return Err(Error::refused(
                format!("the pipeline needs {lacking}"),
                hint,
            ));
        }
    }
    let quoted = serde_json::Value::from(format!("./{}", git::prefix(&own.root)));
    top.create(path, &template.replacen("\".\"", &quoted.to_string(), 1))?;
    Ok((path, !is_ready))
}
