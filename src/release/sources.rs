//! Finds the source of each part of a release. It must exist, be enabled, and be visible to the
//! agent.

use std::collections::BTreeSet;

use super::{Release, Released, record_path};
use crate::bundle::Handoff;
use crate::bundle::frozen::{FileSlot, SkillSlot};
use crate::catalog::{Access, Agent, Audience, Catalog, Document, FileId, SkillFile, SkillId};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name::{ProjectPath, shell_word};
use crate::order::IntoSet;

/// Why a part may not ship any more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lack {
    Gone,
    TranslationGone,
    FileGone,
    SwitchedOff,
    Hidden,
    /// Its settings have an error.
    Unclear,
}

pub(super) struct Lookup<'a> {
    pub release: &'a Release,
    /// The release's agent, as its manifest has it today.
    pub agent: &'a Agent,
    pub catalog: &'a Catalog,
}

impl Lookup<'_> {
    pub fn file(&self, slot: &FileSlot) -> Result<FileId, Lack> {
        let id = self
            .catalog
            .file_named(self.release.record.sources.file(&slot.name))
            .ok_or(Lack::Gone)?;
        let file = self.catalog.file(id);
        self.may_ship(file)?;
        file.text_in(&slot.language)
            .map(|_| id)
            .ok_or(Lack::TranslationGone)
    }

    pub fn skill(&self, slot: &SkillSlot) -> Result<SkillId, Lack> {
        let id = self.skill_named(&slot.name)?;
        let skill = self.catalog.skill(id);
        if slot
            .translated_into
            .as_ref()
            .is_some_and(|language| skill.text_in(language).is_none())
        {
            return Err(Lack::TranslationGone);
        }
        let is_whole = slot
            .files
            .iter()
            .all(|held| skill.files.iter().any(|it| is_source_of(held, it)));
        is_whole.then_some(id).ok_or(Lack::FileGone)
    }

    /// An agent's page shows its tools, so their file must be at least as open as the agent.
    pub fn attachment(&self, path: &str) -> Result<(), Lack> {
        match self.release.attachments.get(path).ok_or(Lack::Gone)? {
            access if access.undetermined => Err(Lack::Unclear),
            access
                if self
                    .agent
                    .access
                    .is_within(&access.or_owned_by(&self.agent.access)) =>
            {
                Ok(())
            }
            _ => Err(Lack::Hidden),
        }
    }

    fn skill_named(&self, shipped: &str) -> Result<SkillId, Lack> {
        let id = self
            .catalog
            .skill_named(self.release.record.sources.skill(shipped))
            .ok_or(Lack::Gone)?;
        self.may_ship(self.catalog.skill(id)).map(|()| id)
    }

    fn may_ship(&self, document: &Document) -> Result<(), Lack> {
        let owner = Audience::from(self.agent.access.owner.clone());
        match &document.access {
            Access {
                undetermined: true, ..
            } => Err(Lack::Unclear),
            _ if !document.enabled => Err(Lack::SwitchedOff),
            access if !access.allows(&owner) => Err(Lack::Hidden),
            _ => Ok(()),
        }
    }
}

/// What keeps `release` from shipping in the environment of `released`, going by the sources in
/// `catalog`.
pub fn revoked(release: &Release, released: &Released, catalog: &Catalog) -> Vec<Diagnostic> {
    let (id, environment) = (&release.source, &released.environment);
    let revoked = |message: String, hint: String| {
        Diagnostic::new(Code::RevokedRelease, message)
            .at(Location::file(record_path(environment, release.id())))
            .hint(hint)
            .only_in(environment)
    };
    let withdraw = format!(
        "`katalog withdraw {} --from {environment}`",
        shell_word(release.id())
    );
    let agent = match catalog.agent(id) {
        None => {
            let hint = format!(
                "if you renamed it, run `katalog mv` with its old and its new path; to take it out, run {withdraw}"
            );
            return vec![revoked(
                format!("`{environment}` ships `{id}`, whose manifest is gone"),
                hint,
            )];
        }
        Some(agent) if agent.is_unreadable || agent.access.undetermined => {
            return vec![
                revoked(
                    format!("`{environment}` ships `{id}`, whose manifest cannot be read"),
                    "mend it".into(),
                )
                .about(&agent.path),
            ];
        }
        Some(agent) if !agent.is_published() || !agent.runs_in(environment) => {
            let message = format!(
                "`{environment}` ships `{id}`, which is now a draft or has left that environment"
            );
            return vec![
                revoked(
                    message,
                    format!("undo that in {}, or run {withdraw}", agent.path),
                )
                .about(&agent.path),
            ];
        }
        Some(agent) => agent,
    };
    let (lookup, sources) = (
        Lookup {
            release,
            agent,
            catalog,
        },
        &release.record.sources,
    );
    let promote = format!("`katalog promote {} --to {environment}`", shell_word(id));
    let mut lacks = BTreeSet::new();
    for skeleton in release.record.bundles.values() {
        for slot in &skeleton.context {
            let name = sources.file(&slot.name);
            lacks.extend(lookup.file(slot).err().map(|lack| {
                (
                    name,
                    lack,
                    format!(
                        "`katalog promote --file {} --to {environment}`",
                        shell_word(name)
                    ),
                )
            }));
        }
        lacks.extend(skeleton.skills.iter().filter_map(|slot| {
            Some((
                sources.skill(&slot.name),
                lookup.skill(slot).err()?,
                promote.clone(),
            ))
        }));
    }
    for skeleton in release.record.bundles.values() {
        let handoffs: Vec<Handoff> = skeleton.key("handoff_tools");
        let described = handoffs.iter().filter(|it| it.described);
        let targets =
            described.filter_map(|it| catalog.agent(&released.agents.get(&it.agent)?.source));
        let hidden = targets.filter(|it| !it.access.undetermined && !agent.may_see(&it.access));
        lacks.extend(hidden.map(|it| (&*it.id, Lack::Hidden, promote.clone())));
    }
    lacks.extend(sources.skills.iter().filter_map(|(shipped, name)| {
        Some((&**name, lookup.skill_named(shipped).err()?, promote.clone()))
    }));
    lacks.extend(
        sources
            .attachments()
            .into_iter()
            .filter_map(|path| Some((&**path, lookup.attachment(path).err()?, promote.clone()))),
    );
    let diagnostic = |(name, lack, command): (&str, Lack, String)| {
        let (why, hint) = match lack {
            Lack::Gone => (
                "which is gone",
                format!(
                    "if you renamed it, run `katalog mv` with its old and its new path; to ship without it, run {command}"
                ),
            ),
            Lack::TranslationGone => (
                "in a translation that is gone",
                format!("bring it back, or run {command}"),
            ),
            Lack::FileGone => (
                "with a file that is gone",
                format!("bring it back, or run {command}"),
            ),
            Lack::SwitchedOff => (
                "which has been switched off",
                format!("to ship without it, run {command}"),
            ),
            Lack::Hidden => (
                "which it may no longer see",
                format!("to ship without it, run {command}"),
            ),
            Lack::Unclear => ("whose settings have an error", "mend that first".to_owned()),
        };
        revoked(
            format!("the release of `{id}` in `{environment}` holds `{name}`, {why}"),
            hint,
        )
        .about(&agent.path)
        .caused_by(format!("{name} {why} {command}"))
    };
    lacks.into_iter().map(diagnostic).collect()
}

impl Release {
    /// The paths of those of its sources that still exist.
    pub fn source_paths(&self, catalog: &Catalog) -> BTreeSet<ProjectPath> {
        let sources = &self.record.sources;
        let skill = |shipped: &str| {
            catalog
                .skill_named(sources.skill(shipped))
                .map(|id| catalog.skill(id))
        };
        let mut paths = catalog
            .agent(&self.source)
            .map(|it| it.path.clone())
            .into_set();
        paths.extend(sources.attachments().into_iter().map(ProjectPath::from));
        paths.extend(
            sources
                .skills
                .keys()
                .filter_map(|name| Some(skill(name)?.original.path().clone())),
        );
        for skeleton in self.record.bundles.values() {
            for (slot, file) in skeleton.context.iter().filter_map(|slot| {
                Some((
                    slot,
                    catalog.file(catalog.file_named(sources.file(&slot.name))?),
                ))
            }) {
                paths.extend(
                    [&file.original, file.shown(&slot.language)].map(|text| text.path().clone()),
                );
            }
            for (slot, skill) in skeleton
                .skills
                .iter()
                .filter_map(|slot| Some((slot, skill(&slot.name)?)))
            {
                let texts = slot
                    .translated_into
                    .iter()
                    .map(|language| skill.shown(language))
                    .chain([&skill.original]);
                let files = skill
                    .files
                    .iter()
                    .filter(|file| slot.files.iter().any(|held| is_source_of(held, file)));
                paths.extend(
                    texts
                        .map(|it| it.path())
                        .chain(files.map(|it| &it.source.path))
                        .cloned(),
                );
            }
        }
        paths
    }
}

/// A skill's file that `mv` has renamed ships under its old name, and is stored under its new path.
fn is_source_of((name, stored): &(String, String), file: &SkillFile) -> bool {
    *name == file.name || **stored == *file.source.path
}
