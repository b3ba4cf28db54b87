//! Makes a release: from the sources, or from an earlier one in which one file is replaced.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::Value;

use super::record::{Former, Record, SCHEMA, Sources, short_hash};
use super::{Release, Shelf};
use crate::bundle::frozen::{KeptTexts, Skeleton, TextOf};
use crate::bundle::{Api, Bundle, BundleJson, PromptPartKind, Restricted};
use crate::catalog::{Agent, Catalog, Document, FileId};
use crate::files::Files;
use crate::llm::{Counter, RequestFormat};
use crate::load;
use crate::name::ProjectPath;
use crate::order::{IntoMap, IntoSet, Order};

/// The files of one bundle.
pub(super) struct Finished<'a> {
    pub json: BundleJson<'a>,
    pub requests: Vec<(RequestFormat, Value)>,
}

/// A context file that a promotion ships anew.
#[derive(Debug, Clone, Copy)]
pub struct Replacement<'a> {
    /// Its name among the sources.
    pub name: &'a str,
    /// Without a file, it is taken out.
    pub file: Option<FileId>,
}

impl Release {
    /// `bundles` are those that the sources give for one agent, in all its languages.
    pub fn of(bundles: &[&Bundle], catalog: &Catalog, files: &Files, shelf: &Shelf) -> Self {
        let agent = &bundles[0].agent;
        let record = Record {
            agent: agent.id.clone(),
            sources: Sources::of(agent, catalog),
            restricted: Arc::new(Restricted::of(bundles.iter().copied())),
            translated_from: unpinned(bundles, catalog, |_| true),
            ..Record::default()
        };
        let finished = bundles.iter().map(|bundle| {
            let (json, requests) = bundle.files(&catalog.settings);
            Finished { json, requests }
        });
        let mut release =
            Self::freeze(agent.id.clone(), record, finished.collect(), catalog, shelf);
        release.look_up_attachments(files, catalog);
        release
    }

    /// The same release with some files as the sources have it now. Gives `None` if today's katalog
    /// would not assemble the rest as it was released.
    pub fn with_files(
        &self,
        replacements: &[Replacement<'_>],
        agent: &Agent,
        catalog: &Catalog,
        counter: &Counter,
        shelf: &Shelf,
    ) -> Option<Self> {
        let as_released = self.thawed_as_shipped(
            agent,
            catalog,
            &Vec::from_iter(replacements.iter().map(|it| it.name)),
        );
        let digests = as_released.iter().map(Bundle::digest).into_set();
        if digests != self.digests() {
            return None;
        }
        let sources = &self.record.sources;
        let replacement = |shipped: &str| {
            replacements
                .iter()
                .find(|it| it.name == sources.file(shipped))
        };
        let is_new = |name: &str| replacements.iter().any(|it| it.name == name);
        let bundles = as_released.iter().map(|old| {
            let entries = old.entries.iter().filter_map(|entry| {
                let Some(replacement) = replacement(&entry.file.name) else {
                    return Some(entry.clone());
                };
                let (id, file) = replacement.file.map(|id| (id, catalog.file(id)))?;
                Some(crate::bundle::Entry {
                    id,
                    file: file.clone(),
                    text: file.delivered(&old.language).clone(),
                    ..entry.clone()
                })
            });
            Bundle::new(
                &old.agent,
                &old.language,
                entries.collect(),
                old.skills.clone(),
            )
            .with_handoffs(old.handoffs.clone())
            .counted(&catalog.settings, counter)
        });
        let bundles: Vec<_> = bundles.collect();
        if bundles
            .iter()
            .map(Bundle::digest)
            .eq(as_released.iter().map(Bundle::digest))
        {
            let restricted = Restricted::of(&bundles).files;
            if restricted == self.record.restricted.files {
                return Some(self.clone());
            }
        }
        let finished = bundles
            .iter()
            .zip(self.frozen())
            .map(|(bundle, (_, frozen))| {
                let (mut json, old) = (bundle.json(), frozen.json());
                let shape =
                    |it: &BundleJson<'_>| <[&str; 2]>::from(it.cut_for_cache()).map(str::is_empty);
                let is_alike = json.tools == old.tools && shape(&json) == shape(&old);
                if let Some((api, old)) = json.api.as_mut().zip(old.api).filter(|_| is_alike) {
                    *api = Api {
                        cache_key: api.cache_key.take().filter(|_| old.cache_key.is_some()),
                        ..old
                    };
                }
                let requests = frozen.skeleton.requests.iter().map(|(&format, released)| {
                    (
                        format,
                        if is_alike {
                            released.filled(&json)
                        } else {
                            bundle.request(&json, format)
                        },
                    )
                });
                let requests = Vec::from_iter(requests);
                json.seal(requests.iter().map(|(format, body)| (*format, body)));
                Finished { json, requests }
            });
        let mut record = self.record.clone();
        let restricted = Arc::make_mut(&mut record.restricted);
        restricted
            .files
            .retain(|shipped, _| replacement(shipped).is_none());
        restricted.files.extend(
            Restricted::of(&bundles)
                .files
                .into_iter()
                .filter(|(name, _)| is_new(name)),
        );
        record
            .sources
            .files
            .retain(|shipped, _| replacement(shipped).is_none());
        record
            .translated_from
            .extend(unpinned(&Vec::from_iter(&bundles), catalog, |file| {
                is_new(&file.name)
            }));
        let mut release = Self::freeze(
            self.source.clone(),
            record,
            finished.collect(),
            catalog,
            shelf,
        );
        let facts = release.facts();
        release
            .record
            .rolled_back
            .retain(|fact| !facts.contains(fact));
        Some(Self {
            attachments: self.attachments.clone(),
            ..release
        })
    }

    /// Fills in the texts and the bundles of `record`.
    pub(super) fn freeze(
        source: String,
        mut record: Record,
        mut bundles: Vec<Finished<'_>>,
        catalog: &Catalog,
        shelf: &Shelf,
    ) -> Self {
        // A text that languages share is named after the first of them.
        let languages = &catalog.settings.languages;
        bundles.order_by_key(|it| languages.iter().position(|own| *own == it.json.language));
        let (mut texts, mut of_manifest) = (KeptTexts::new(), BTreeMap::new());
        record.texts.clear();
        let mut keep = |of: TextOf<'_>, description: Option<&str>, body: &str| {
            let (version, kept) = shelf.keep(description, body);
            let mut wanted = path_of(of, &source, &record.sources, catalog);
            // Instructions that are not translated are one text for all languages.
            if let TextOf::Manifest(..) = of {
                wanted = of_manifest.entry(version.clone()).or_insert(wanted).clone();
            }
            let is_free = |path: &str| record.texts.get(path).is_none_or(|own| *own == version);
            let path = crate::name::numbered(&wanted, is_free);
            record.texts.insert(path.clone(), version);
            texts.insert(path.clone(), kept.clone());
            (path, kept)
        };
        let skeletons = bundles.into_iter().map(|Finished { json, requests }| {
            (
                json.language.clone(),
                Arc::new(Skeleton::of(&json, requests.into_iter(), &mut keep)),
            )
        });
        record.bundles = skeletons.into_map();
        record
            .translated_from
            .retain(|path, _| texts.contains_key(path));
        record.schema = SCHEMA;
        Self {
            source,
            record,
            texts: Arc::new(texts),
            attachments: BTreeMap::new(),
        }
    }

    /// A hash of each thing that a promotion can change: a text, a binding or a setting.
    pub fn facts(&self) -> BTreeSet<String> {
        let mut facts = self.record.texts.values().cloned().into_set();
        for skeleton in self.record.bundles.values() {
            let is_derived = |key: &str| {
                matches!(
                    key,
                    "digest"
                        | "version"
                        | "tokens"
                        | "cache_end"
                        | "variables"
                        | "escapes"
                        | "api"
                        | "files"
                )
            };
            let settings = skeleton
                .bundle
                .iter()
                .filter(|(key, _)| !is_derived(key))
                .map(|(key, value)| format!("{key} {value}"));
            let bindings = skeleton
                .context
                .iter()
                .map(|file| format!("{} {}", file.name, file.mode));
            facts.extend(settings.chain(bindings).map(short_hash));
        }
        facts.extend(self.digests().into_iter().map(short_hash));
        facts
    }

    /// The names of the sources of its context files, once for each language.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        self.record
            .bundles
            .values()
            .flat_map(|it| &it.context)
            .map(|slot| self.record.sources.file(&slot.name))
    }

    /// The paths of the translations without a pin that are as `earlier` shipped them, though their
    /// originals are not.
    pub fn left_behind_since(&self, earlier: &Self, catalog: &Catalog) -> Vec<String> {
        let (now, then) = (&self.record, &earlier.record);
        let has_moved_on = |path: &String, original: &String| match then.translated_from.get(path) {
            Some(version) => version != original,
            // A record of version 1 does not say, but it may hold the original itself.
            None => catalog
                .documents_and_skills()
                .find(|it| it.translations.iter().any(|text| **text.path() == **path))
                .is_some_and(|it| {
                    let [old, new] =
                        [then, now].map(|record| record.texts.get(&**it.original.path()));
                    old.is_some() && old != new
                }),
        };
        let unedited = now
            .translated_from
            .iter()
            .filter(|(path, _)| now.texts.get(*path) == then.texts.get(*path));
        unedited
            .filter(|(path, original)| has_moved_on(path, original))
            .map(|(path, _)| path.clone())
            .collect()
    }

    /// Whether it ships the same digests in the same request bodies, from the same sources.
    pub fn ships_the_same(&self, other: &Self) -> bool {
        let requests = |it: &Self| {
            let skeletons = it.record.bundles.values();
            Vec::from_iter(skeletons.map(|it| (it.requests.clone(), it.bundle.get("api").cloned())))
        };
        let sources = |it: &Self| Sources {
            former: Former::default(),
            ..it.record.sources.clone()
        };
        self.digests() == other.digests()
            && requests(self) == requests(other)
            && sources(self) == sources(other)
            && self.record.restricted == other.record.restricted
    }

    pub(super) fn look_up_attachments(&mut self, files: &Files, catalog: &Catalog) {
        let paths = self.record.sources.attachments().into_iter();
        self.attachments = paths
            .filter_map(|path| Some((path.clone(), load::access_to(files, catalog, &path.into())?)))
            .into_map();
    }
}

impl Sources {
    pub(super) fn of(agent: &Agent, catalog: &Catalog) -> Self {
        let runtime = &agent.runtime;
        let tools = runtime.tool_files.iter().flat_map(|file| {
            file.value
                .tools
                .iter()
                .map(|(tool, _)| (tool.name.clone(), file.value.source.path.to_string()))
        });
        // A preloaded skill is part of the prompt's words, so only its entry here tells of it.
        let preloaded = agent.preloaded.iter().map(|&id| &catalog.skill(id).name);
        Self {
            files: BTreeMap::new(),
            skills: preloaded
                .map(|name| (name.clone(), name.clone()))
                .into_map(),
            tools: tools.into_map(),
            output_schema: runtime
                .output_schema
                .as_ref()
                .map(|it| it.value.source.path.to_string()),
            former: Former::default(),
        }
    }
}

/// The path of each translation without a pin, with the version of its original.
fn unpinned(
    bundles: &[&Bundle],
    catalog: &Catalog,
    is_wanted: impl Fn(&Document) -> bool,
) -> BTreeMap<String, String> {
    let documents = bundles.iter().flat_map(|bundle| {
        bundle
            .documents(catalog)
            .map(|document| (document, document.delivered(&bundle.language)))
    });
    documents
        .filter(|(document, text)| {
            is_wanted(document) && text.pin.is_none() && text.language != document.original.language
        })
        .map(|(document, text)| (text.path().to_string(), document.source_sha()))
        .into_map()
}

/// The path of a text's source, unless that is gone.
pub(super) fn source_path<'c>(
    text: TextOf<'_>,
    agent: &str,
    sources: &Sources,
    catalog: &'c Catalog,
) -> Option<&'c ProjectPath> {
    let skill = |name: &str| {
        catalog
            .skill_named(sources.skill(name))
            .map(|id| catalog.skill(id))
    };
    match text {
        TextOf::File(name, language) => catalog
            .file_named(sources.file(name))
            .and_then(|id| catalog.file(id).text_in(language))
            .map(|it| it.path()),
        TextOf::Skill(name, None) => skill(name).map(|it| it.original.path()),
        TextOf::Skill(name, Some(language)) => skill(name)
            .and_then(|it| it.text_in(language))
            .map(|it| it.path()),
        TextOf::SkillFile(name, file) => skill(name)
            .and_then(|it| it.files.iter().find(|it| it.name == file))
            .map(|it| &it.source.path),
        TextOf::Manifest(..) => catalog.agent(agent).map(|it| &it.path),
    }
}

/// The path under which a text is stored. Where its source is gone, that is the one that it would have.
fn path_of(text: TextOf<'_>, agent: &str, sources: &Sources, catalog: &Catalog) -> String {
    match (text, source_path(text, agent, sources, catalog)) {
        (TextOf::Manifest(kind, language), known) => {
            let manifest =
                known.map_or_else(|| format!("agents/{agent}.yaml"), ToString::to_string);
            let part = if kind == PromptPartKind::Suffix {
                "suffix"
            } else {
                "instructions"
            };
            format!("{manifest}~{part}.{language}")
        }
        (_, Some(path)) => path.to_string(),
        (TextOf::File(name, language), None) => format!("context/{name}.{language}"),
        (TextOf::Skill(name, _), None) => format!("skills/{name}/SKILL.md"),
        (TextOf::SkillFile(name, file), None) => format!("skills/{name}/{file}"),
    }
}
