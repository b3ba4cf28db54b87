//! Holds what each gated environment ships against today's sources.

use std::collections::{BTreeMap, BTreeSet};

use super::{Subject, models};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name::shell_word;
use crate::parallel;
use crate::release::{self, record_path};
use crate::text::numbers::listed;

pub(super) fn revoked(
    Subject {
        catalog, releases, ..
    }: Subject<'_>,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (environment, released) in releases {
        found.extend(parallel::flat_map(released.agents.values(), |release| {
            release::revoked(release, released, catalog)
        }));
        let broken = released.broken_handoffs().filter(|_| released.is_whole);
        for (release, target, language) in broken {
            let agent = &release.source;
            let message = format!(
                "the release of `{agent}` hands off to `{target}`, which `{environment}` does \
                 not ship in `{language}`"
            );
            let command = format!("katalog promote {} --to {environment}", shell_word(agent));
            found.push(
                Diagnostic::new(Code::RevokedRelease, message)
                    .at(Location::file(record_path(environment, release.id())))
                    .hint(format!(
                        "promote that agent, or run `{command}` without the hand-off"
                    ))
                    .only_in(environment),
            );
        }
    }
    found
}

pub(super) fn mixed_versions(
    Subject {
        catalog,
        deployments,
        ..
    }: Subject<'_>,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for environment in deployments.named().filter(|it| it.is_gated) {
        let name = environment.name.as_deref().unwrap_or_default();
        let mut holders = BTreeMap::<_, BTreeMap<_, BTreeSet<_>>>::new();
        for bundle in environment.live() {
            let files = bundle
                .entries
                .iter()
                .map(|entry| (&**catalog.file(entry.id), true, &entry.text));
            let skills = bundle.skills.iter().map(|(id, skill)| {
                (
                    &catalog.skill(*id).document,
                    false,
                    skill.delivered(&bundle.language),
                )
            });
            for (source, is_file, text) in files.chain(skills) {
                let versions = holders
                    .entry((
                        source.original.path(),
                        &source.name,
                        is_file,
                        &text.language,
                    ))
                    .or_default();
                versions
                    .entry(text.sha256())
                    .or_default()
                    .insert((&bundle.agent.id, &bundle.agent.path));
            }
        }
        holders.retain(|_, versions| versions.len() > 1);
        let mut told = BTreeSet::new();
        for ((path, text, is_file, _), versions) in holders
            .into_iter()
            .filter(|((path, ..), _)| told.insert(*path))
        {
            let groups = versions
                .values()
                .map(|agents| listed(agents.iter().map(|(id, _)| format!("`{id}`"))));
            let message = format!(
                "`{name}` ships {} versions of `{text}`: one to {}",
                versions.len(),
                Vec::from_iter(groups).join(", and one to ")
            );
            let hint = if is_file {
                format!(
                    "run `katalog promote --file {} --to {name}`",
                    shell_word(text)
                )
            } else {
                "promote those agents together".to_owned()
            };
            let mixed = Diagnostic::new(Code::MixedVersions, message)
                .at(Location::file(path))
                .hint(hint)
                .only_in(name);
            found.push(
                versions
                    .values()
                    .flatten()
                    .fold(mixed, |mixed, (_, manifest)| mixed.about(*manifest)),
            );
        }
    }
    found
}

/// Mending a manifest changes nothing for a release, so the warning stays until the promotion.
pub(super) fn retired_models(
    Subject {
        catalog,
        deployments,
        ..
    }: Subject<'_>,
) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for environment in deployments.named().filter(|it| it.is_gated) {
        let name = environment.name.as_deref().unwrap_or_default();
        for own in environment.agents() {
            let (source, live) = (&own[0].agent, own.iter().find_map(|it| it.live.as_ref()));
            let live = live.filter(|it| it.agent.raw_model() != source.raw_model());
            found.extend(
                live.and_then(|it| models::retired(catalog, it.agent.model.as_ref()?))
                    .map(|retired| {
                        let message = format!(
                            "the release of `{}` in `{name}` still runs on its old model: {}",
                            source.id, retired.message
                        );
                        Diagnostic::new(Code::RetiredModel, message)
                            .at(Location::file(&source.path))
                            .hint(format!(
                                "run `katalog promote {} --to {name}`",
                                shell_word(&source.id)
                            ))
                            .only_in(name)
                    }),
            );
        }
    }
    found
}
