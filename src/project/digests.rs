//! Finds when and where the bundle with some digest has shipped.

use std::sync::Arc;

use serde::Serialize;

use super::history::{History, Subject};
use super::{Project, revision};
use crate::error::Error;
use crate::files::git::{Commit, Repository};
use crate::language::Language;
use crate::order::Order;

/// So many digits of a digest are enough to name it.
pub const SHORT: usize = 12;

/// One stretch of time in which an environment shipped a bundle.
#[derive(Debug, Serialize)]
pub struct Shipment {
    pub agent: String,
    pub language: Language,
    pub digest: String,
    /// `None` stands for a build without `--env`.
    pub environment: Option<String>,
    pub since: Commit,
    /// The commit that replaced it, unless it still ships.
    pub until: Option<Commit>,
}

pub fn is_digest(raw: &str) -> bool {
    raw.len() >= SHORT && raw.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Looks in `environment`, or else in all that `now` has. Gated ones come first, and in each the
/// newest shipment.
pub fn shipments(
    now: &Project,
    repository: &Arc<Repository>,
    subject: Subject,
    environment: Option<&str>,
    digest: &str,
) -> Result<Vec<Shipment>, Error> {
    let digest = digest.to_ascii_lowercase();
    let is_it = |own: &Option<String>| own.as_ref().is_some_and(|it| it.starts_with(&digest));
    // Following one agent is far quicker than following all.
    let mut current = now
        .deployments
        .all()
        .flat_map(|it| &it.deployments)
        .flat_map(|it| it.source.iter().chain(&it.live));
    let subject = current
        .find(|it| it.digest().starts_with(&digest))
        .map_or(subject, |it| Subject::Agent(it.agent.id.clone()));
    let mut places = Vec::from_iter(
        now.deployments
            .all()
            .filter(|it| environment.is_none() || it.name.as_deref() == environment),
    );
    places.order_by_key(|it| (!it.is_gated, it.name.is_none()));
    let mut all = Vec::new();
    for environment in places.into_iter().map(|it| it.name.as_deref()) {
        // A build without `--env` is of interest only for what no environment has shipped.
        if environment.is_none() && !all.is_empty() {
            break;
        }
        let mut until = None;
        for entry in (History {
            repository,
            environment,
            counter: now.counter.clone(),
        })
        .entries(subject.clone())?
        {
            if let Some(new) = entry.changes.iter().find(|it| is_it(&it.digest)) {
                all.push(Shipment {
                    agent: new.agent.clone().unwrap_or_default(),
                    language: new.language.clone(),
                    digest: new.digest.clone().unwrap_or_default(),
                    environment: environment.map(str::to_owned),
                    since: entry.commit.clone(),
                    until: until.take(),
                });
            } else if entry.changes.iter().any(|it| is_it(&it.digest_before)) {
                until = Some(entry.commit);
            }
        }
    }
    Ok(all)
}

/// `agent` is the only one whose history was searched.
pub fn unknown(digest: &str, agent: Option<&str>, repository: &Repository) -> Error {
    let whose = agent.map(|id| format!(" of `{id}`")).unwrap_or_default();
    let hint = "it may come from edits that were never committed, from another branch, or from an older katalog in an environment without releases";
    Error::refused(
        format!("no commit of this branch has shipped a bundle{whose} with the digest `{digest}`"),
        revision::missing_history(repository).unwrap_or(hint.to_owned()),
    )
}
