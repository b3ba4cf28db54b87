//! Writes a pipeline for GitHub or GitLab.

use crate::catalog::{Agent, Settings};
use crate::error::Error;
use crate::files::{Change, git};
use crate::project::Project;
use crate::text::edit::Edit;

const ENVIRONMENTS: &str = "environments:\n  staging: {} # gets every change as it is merged\n  production: {releases: true} # gets only what was promoted\n";

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub enum Host {
    Github,
    Gitlab,
}

/// Gives the pipeline's path from the top of the repository, and whether the project got its
/// environments too.
pub fn add_pipeline(
    Project { files, catalog, .. }: &Project,
    host: Host,
) -> Result<(Change, &'static str, bool), Error> {
    let prefix = files.root().map(git::prefix).unwrap_or_default();
    let (path, template) = match host {
        Host::Github => (
            ".github/workflows/katalog.yml",
            include_str!("starter/github.yml"),
        ),
        Host::Gitlab => (".gitlab-ci.yml", include_str!("starter/gitlab.yml")),
    };
    let way = git::way_to_top(&prefix, path);
    if files.content_if_any(&way)?.is_some() {
        return Err(Error::refused(
            format!("`{path}` exists already"),
            "move it away, run this again, and merge the two",
        ));
    }
    let (named, mut change) = (catalog.environments(), Change::default());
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
    match catalog.manifests.get(Settings::FILE) {
        _ if is_ready => {}
        None if named.is_empty() && !files.has(&Settings::FILE.into()) => {
            change.write(files, &Settings::FILE.into(), ENVIRONMENTS.to_owned())?
        }
        Some(old) if named.is_empty() && is_block(&old.text) => {
            let gap = if old.text.is_empty() || old.text.ends_with('\n') {
                ""
            } else {
                "\n"
            };
            change.edit(
                files,
                old,
                vec![Edit::insert(old.text.len(), [gap, ENVIRONMENTS].concat())],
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
    let quoted = serde_json::Value::from(format!("./{prefix}"));
    change.write(
        files,
        &way,
        template.replacen("\".\"", &quoted.to_string(), 1),
    )?;
    Ok((change, path, !is_ready))
}
