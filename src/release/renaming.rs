//! Keeps a release tied to its sources when those are renamed. Nothing that ships changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::freezing::source_path;
use super::{Release, Released};
use crate::bundle::frozen::TextOf;
use crate::catalog::Catalog;
use crate::files::Files;
use crate::order::{IntoMap, IntoSet};

/// Each map has new names by old ones.
#[derive(Debug, Default)]
pub struct Renamed {
    pub agents: BTreeMap<String, String>,
    pub files: BTreeMap<String, String>,
    pub skills: BTreeMap<String, String>,
    pub paths: BTreeMap<String, String>,
}

impl Renamed {
    /// The new path of a stored text. That of a manifest's text has more after the manifest's own.
    fn text(&self, path: &str) -> Option<String> {
        let of_manifest = || {
            let (manifest, part) = path.rsplit_once('~')?;
            Some(format!("{}~{part}", self.paths.get(manifest)?))
        };
        self.paths.get(path).cloned().or_else(of_manifest)
    }
}

impl Released {
    /// Gives `None` where no release holds anything that was renamed.
    pub fn following(&self, renamed: &Renamed) -> Option<Self> {
        let mut followed = self.clone();
        followed
            .agents
            .values_mut()
            .for_each(|release| Arc::make_mut(release).follow(renamed));
        let today = |id: &String| renamed.agents.get(id).unwrap_or(id).clone();
        followed.withdrawn = self.withdrawn.iter().map(today).into_set();
        followed.newest = rekeyed(&self.newest, |path| renamed.text(path));
        let is_same = |(a, b): (&Arc<Release>, &Arc<Release>)| {
            (&a.source, &a.record) == (&b.source, &b.record)
        };
        (!self
            .agents
            .values()
            .zip(followed.agents.values())
            .all(is_same)
            || followed.withdrawn != self.withdrawn)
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
        self.move_texts(|path| renamed.text(path));
    }

    /// A text is stored under the path of its source, by which `CODEOWNERS` knows its owner.
    fn move_texts(&mut self, new_path: impl Fn(&str) -> Option<String>) {
        let is_free = |new: &String| !self.texts.contains_key(new) || new_path(new).is_some();
        let moved = (self.texts.keys())
            .filter_map(|path| Some((path.clone(), new_path(path).filter(is_free)?)))
            .into_map();
        let texts = rekeyed(&self.texts, |path| moved.get(path).cloned());
        // Two versions of one text cannot share its path.
        if moved.is_empty() || texts.len() < self.texts.len() {
            return;
        }
        let record = &mut self.record;
        self.texts = Arc::new(texts);
        record.texts = rekeyed(&record.texts, |path| moved.get(path).cloned());
        record.translated_from = rekeyed(&record.translated_from, |path| moved.get(path).cloned());
        for skeleton in record.bundles.values_mut() {
            Arc::make_mut(skeleton).move_texts(&moved);
        }
    }

    /// Stores the texts of an old release where their sources are today.
    fn follow_sources(&mut self, catalog: &Catalog) {
        let path = |text| source_path(text, &self.source, &self.record.sources, catalog);
        let mut today = BTreeMap::new();
        for skeleton in self.record.bundles.values() {
            let files = skeleton.context.iter();
            today.extend(files.map(|it| (&it.text, path(TextOf::File(&it.name, &it.language)))));
            for skill in &skeleton.skills {
                let main = TextOf::Skill(&skill.name, skill.translated_into.as_ref());
                today.insert(&skill.text, path(main));
                let files = skill.files.iter();
                today.extend(
                    files.map(|(name, text)| (text, path(TextOf::SkillFile(&skill.name, name)))),
                );
            }
        }
        let mut paths = today
            .into_iter()
            .filter_map(|(old, new)| Some((old.clone(), new?.to_string())))
            .into_map();
        let manifests = self.texts.keys().filter(|it| !paths.contains_key(*it));
        let manifests = Vec::from_iter(manifests.filter_map(|it| {
            Some((
                it.rsplit_once('~')?.0.to_owned(),
                catalog.agent(&self.source)?.path.to_string(),
            ))
        }));
        paths.extend(manifests);
        paths.retain(|old, new| old != new);
        let renamed = Renamed {
            paths,
            ..Renamed::default()
        };
        self.move_texts(|path| renamed.text(path));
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
    pub fn catch_up_with(&mut self, current: &Self, now: &Files, catalog: &Catalog) {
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
        self.follow_sources(catalog);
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

fn rekeyed<T: Clone>(
    map: &BTreeMap<String, T>,
    new_key: impl Fn(&str) -> Option<String>,
) -> BTreeMap<String, T> {
    let entry = |(key, value): (&String, &T)| (new_key(key).unwrap_or(key.clone()), value.clone());
    map.iter().map(entry).into_map()
}
