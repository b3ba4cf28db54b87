//! Keeps a release tied to its sources when those are renamed. Nothing that ships changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Release, Released};
use crate::files::Files;

/// Each map has new names by old ones.
#[derive(Debug, Default)]
pub struct Renamed {
    pub agents: BTreeMap<String, String>,
    pub files: BTreeMap<String, String>,
    pub skills: BTreeMap<String, String>,
    pub paths: BTreeMap<String, String>,
}

impl Released {
    /// Gives `None` where no release holds anything that was renamed.
    pub fn following(&self, renamed: &Renamed) -> Option<Self> {
        let mut followed = self.clone();
        followed
            .agents
            .values_mut()
            .for_each(|release| Arc::make_mut(release).follow(renamed));
        let is_same = |(a, b): (&Arc<Release>, &Arc<Release>)| {
            (&a.source, &a.record.sources) == (&b.source, &b.record.sources)
        };
        (!self
            .agents
            .values()
            .zip(followed.agents.values())
            .all(is_same))
        .then_some(followed)
    }
}

impl Release {
    fn follow(&mut self, renamed: &Renamed) {
        let (files, skills) = self.shipped_names();
        let sources = &mut self.record.sources;
        let follow = |name: &mut String, new: &BTreeMap<String, String>| {
            *name = new.get(name).unwrap_or(name).clone()
        };
        follow(&mut self.source, &renamed.agents);
        for (shipped, own, former, new) in [
            (
                files,
                &mut sources.files,
                &mut sources.former.files,
                &renamed.files,
            ),
            (
                skills,
                &mut sources.skills,
                &mut sources.former.skills,
                &renamed.skills,
            ),
        ] {
            shipped
                .iter()
                .for_each(|name| _ = own.entry(name.clone()).or_insert_with(|| name.clone()));
            own.values_mut()
                .chain(former.values_mut())
                .for_each(|name| follow(name, new));
            own.retain(|name, source| name != source || !shipped.contains(name));
        }
        sources
            .tools
            .values_mut()
            .chain(&mut sources.output_schema)
            .for_each(|path| follow(path, &renamed.paths));
    }

    /// Takes over what `earlier`, whose place it takes, knows of names that have changed.
    pub(super) fn succeed(&mut self, earlier: &Self) {
        let (known, id) = (&earlier.record.sources, self.record.agent.clone());
        let former = &mut self.record.sources.former;
        former.ids.extend(
            known
                .former
                .ids
                .iter()
                .chain([&earlier.record.agent])
                .filter(|it| **it != id)
                .cloned(),
        );
        former.files.extend(
            known
                .former
                .files
                .clone()
                .into_iter()
                .chain(known.files.clone()),
        );
        former.skills.extend(
            known
                .former
                .skills
                .clone()
                .into_iter()
                .chain(known.skills.clone())
                .filter(|(name, source)| name != source),
        );
    }

    /// Points an old release at the sources that `current`, the same agent's release of today,
    /// knows of.
    pub fn catch_up_with(&mut self, current: &Self, now: &Files) {
        let (files, skills) = self.shipped_names();
        let (sources, known) = (&mut self.record.sources, &current.record.sources);
        let files = (
            files,
            &mut sources.files,
            &sources.former.files,
            [&known.files, &known.former.files],
        );
        let skills = (
            skills,
            &mut sources.skills,
            &sources.former.skills,
            [&known.skills, &known.former.skills],
        );
        for (shipped, own, former, known) in [files, skills] {
            // A name that was already a former one then has been given to something else.
            for name in shipped
                .into_iter()
                .filter(|name| !former.contains_key(name))
            {
                own.extend(
                    known
                        .iter()
                        .find_map(|it| it.get(&name))
                        .map(|source| (name.clone(), source.clone())),
                );
            }
        }
        let tools = sources
            .tools
            .iter_mut()
            .map(|(name, path)| (path, known.tools.get(name)));
        for (path, today) in tools.chain(
            sources
                .output_schema
                .iter_mut()
                .map(|path| (path, known.output_schema.as_ref())),
        ) {
            *path = today
                .filter(|_| now.file(&*path).is_none())
                .unwrap_or(path)
                .clone();
        }
    }

    /// The names under which its files and its skills ship.
    fn shipped_names(&self) -> (Vec<String>, Vec<String>) {
        let bundles = self.record.bundles.values();
        let files = bundles
            .clone()
            .flat_map(|it| &it.context)
            .map(|it| it.name.clone());
        (
            files.collect(),
            bundles
                .flat_map(|it| &it.skills)
                .map(|it| it.name.clone())
                .collect(),
        )
    }
}
