//! Reads `releases/`, and refuses what is not as `katalog promote` wrote it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::{FOLDER, RECORD, Record, Release, Releases, SCHEMA, Stored, folder, revoked};
use crate::bundle::BundleJson;
use crate::catalog::{Agent, Catalog};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::{self, Files};
use crate::name::{self, ProjectPath};
use crate::text::sha256;

/// A bundle holds all the files of its agent.
const LARGEST_BUNDLE: u64 = 512 << 20;

/// Reads the releases of `agents`. Where those are all of them, releases that no agent owns are reported.
pub fn read(
    files: &Files,
    catalog: &Catalog,
    agents: &[Arc<Agent>],
    diagnostics: &mut Vec<Diagnostic>,
) -> Releases {
    let mut releases = BTreeMap::new();
    for environment in catalog.settings.released() {
        let running = agents
            .par_iter()
            .filter(|it| it.is_published() && it.runs_in(environment));
        let read: Vec<_> = running
            .map(|agent| (agent, read_one(files, environment, &agent.id)))
            .collect();
        if agents.len() == catalog.agents.len() {
            let slugs = foldhash::HashSet::from_iter(read.iter().map(|(agent, _)| &*agent.slug));
            let unused = files.names_in(&format!("{FOLDER}/{environment}"), |slug| {
                !slugs.contains(slug) && !slug.contains('.')
            });
            diagnostics.extend(unused.iter().map(|slug| {
                let message = format!("this release is not shipped, as its agent is gone, is a draft or has left `{environment}`");
                let unused = Diagnostic::new(Code::UnusedRelease, message).hint("delete its folder, or bring the agent back");
                unused.at(Location::file(folder(environment, slug).join(RECORD)))
            }));
        }
        for (agent, release) in read {
            match release {
                Ok(Some(release)) => {
                    diagnostics.extend(revoked(&release, agent, environment, catalog));
                    releases.insert((environment.clone(), agent.id.clone()), release);
                }
                Ok(None) => {}
                Err(invalid) => diagnostics.push(invalid.about(&agent.path)),
            }
        }
    }
    let releases = Releases(releases);
    if agents.len() == catalog.agents.len()
        && !diagnostics.iter().any(|it| it.code == Code::InvalidRelease)
    {
        diagnostics.extend(broken_handoffs(&releases, catalog));
    }
    releases
}

fn broken_handoffs<'a>(
    releases: &'a Releases,
    catalog: &'a Catalog,
) -> impl Iterator<Item = Diagnostic> + 'a {
    releases.0.iter().filter_map(|((environment, id), release)| {
let (target, language) = release.broken_handoff(|id| releases.of(environment, id))?;
let agent = catalog.agent(id)?;
let message = format!("the release of `{id}` hands off to `{target}`, which `{environment}` does not ship in `{language}`");
let hint = format!("run `katalog promote {} --to {environment}`, or bring that agent back", name::shell_word(id));
Some(Diagnostic::new(Code::RevokedRelease, message).at(Location::file(folder(environment, &agent.slug).join(RECORD))).about(&agent.path).quoting(target).hint(hint))
})
}

/// Gives `None` for an agent that was never promoted.
pub fn read_one(
    files: &Files,
    environment: &str,
    agent: &str,
) -> Result<Option<Release>, Diagnostic> {
    let folder = folder(environment, &name::portable(agent));
    let invalid = |path: &ProjectPath, what: &str| {
        let hint = format!(
            "restore it with git, or run `katalog promote {} --to {environment}`",
            name::shell_word(agent)
        );
        Diagnostic::new(
            Code::InvalidRelease,
            format!("this file of a release {what}"),
        )
        .at(Location::file(path))
        .hint(hint)
    };
    // Reading it as text undoes a checkout's CRLF, so the bytes are those that were promoted.
    let text = |path: &ProjectPath| {
        let file = files
            .file(path)
            .ok_or_else(|| invalid(path, "is missing"))?;
        files::decode(path, &files.bytes_up_to(&file, LARGEST_BUNDLE)?).map(|source| source.text)
    };
    let path = folder.join(RECORD);
    let languages = files.names_in(&folder, |name| !name.contains('.'));
    let bundle_in = |language: &String| files.file(folder.join(language).join(Stored::JSON));
    if files.file(&path).is_none() && !languages.iter().any(|it| bundle_in(it).is_some()) {
        return Ok(None);
    }
    let record: Record = serde_json::from_str(&text(&path)?)
        .map_err(|error| invalid(&path, &format!("cannot be read: {error}")))?;
    if record.schema != SCHEMA {
        return Err(invalid(&path, "was written by a newer katalog"));
    }
    let is_listed = |language: &&String| {
        record
            .files
            .contains_key(&format!("{language}/{}", Stored::JSON))
    };
    if let Some(added) = languages
        .iter()
        .filter(|it| !is_listed(it))
        .find_map(bundle_in)
    {
        return Err(invalid(&added.path, "was added by hand"));
    }
    let mut by_language = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (inside, hash) in &record.files {
        let path = folder.join(inside);
        let text = Some(text(&path)?).filter(|text| sha256(text) == *hash);
        let (language, name) = inside.split_once('/').unwrap_or_default();
        by_language.entry(language).or_default().insert(
            name.to_owned(),
            text.ok_or_else(|| invalid(&path, "was edited by hand"))?,
        );
    }
    let bundles = by_language.into_iter().map(|(language, files)| {
        let path = folder.join(language).join(Stored::JSON);
        let json = BundleJson::parse(files.get(Stored::JSON).map_or("", |text| text));
        let json = json.map_err(|error| invalid(&path, &format!("cannot be read: {error}")))?;
        if json.agent != agent || json.language.as_str() != language {
            return Err(invalid(&path, "is for another agent or language"));
        }
        let folder = format!("{}/{language}", folder.file_name());
        Ok(Arc::new(Stored {
            folder,
            json,
            files,
            restricted: record.restricted.clone(),
        }))
    });
    let bundles = bundles.collect::<Result<_, _>>()?;
    Ok(Some(Release { record, bundles }))
}
