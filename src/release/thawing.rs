//! Turns a release back into an agent and its bundles, so that pages and reports treat it like any
//! other.
//!
//! A part whose source is gone, switched off or hidden is left out, so nothing can show its text.

use std::sync::Arc;

use super::sources::Lookup;
use super::{Release, Released};
use crate::bundle::frozen::{FileSlot, Frozen, KeptText, SkillSlot, Written};
use crate::bundle::{Bundle, BundleJson, Entry, MessageJson, PromptPartKind, narrowed};
use crate::catalog::{
    Agent, AgentOrigin, Binding, Catalog, Delivery, Document, FileId, InlineTexts, Instruction,
    Mode, Runtime, SchemaFile, Skill, SkillFile, SkillId, Text, ToolFile,
};
use crate::diagnostic::Location;
use crate::language::{Language, Localized};
use crate::llm::{Counter, Model};
use crate::name::{self, ProjectPath};
use crate::order::{IntoMap, Order};
use crate::text::source::Source;
use crate::yaml::Spanned;

/// Stands for a file that is about to be taken out of a release.
const GONE: FileId = FileId(usize::MAX);

impl Release {
    /// The bundles that ship, under today's id of their `agent`, with what they cost today.
    pub fn thawed(
        &self,
        released: &Released,
        agent: &Agent,
        catalog: &Catalog,
        counter: &Counter,
    ) -> Vec<Bundle> {
        let thaw = Thaw {
            lookup: Lookup {
                release: self,
                agent,
                catalog,
            },
            unchecked: &[],
        };
        let mut agent = thaw.agent();
        for handoff in &mut agent.runtime.handoffs {
            handoff.value = released
                .agents
                .get(&handoff.value)
                .map_or(&handoff.value, |it| &it.source)
                .clone();
        }
        let bundles =
            thaw.bundles(agent)
                .into_iter()
                .zip(self.frozen())
                .map(|(bundle, (_, frozen))| {
                    let mut bundle = bundle.counted(&catalog.settings, counter);
                    bundle.frozen = Some(frozen);
                    bundle
                });
        bundles.collect()
    }

    /// The bundles under the ids that they ship with, to be assembled again. The files `replaced`
    /// are among them whatever has become of their sources.
    pub(super) fn thawed_as_shipped(
        &self,
        agent: &Agent,
        catalog: &Catalog,
        replaced: &[&str],
    ) -> Vec<Bundle> {
        let thaw = Thaw {
            lookup: Lookup {
                release: self,
                agent,
                catalog,
            },
            unchecked: replaced,
        };
        let agent = Agent {
            id: self.id().to_owned(),
            slug: name::portable(self.id()),
            ..thaw.agent()
        };
        thaw.bundles(agent)
    }
}

struct Thaw<'a> {
    lookup: Lookup<'a>,
    unchecked: &'a [&'a str],
}

impl Thaw<'_> {
    /// What a bundle does not state, such as the budget or the turns of a month, is as it is today.
    fn agent(&self) -> Agent {
        let Lookup {
            release,
            agent,
            catalog,
        } = self.lookup;
        let mut frozen: Vec<_> = release.frozen().collect();
        frozen.order_by_key(|(language, _)| {
            catalog
                .settings
                .languages
                .iter()
                .position(|it| it == *language)
        });
        let Some((skeleton, Ok(json))) = frozen
            .first()
            .map(|(_, it)| (&it.skeleton, it.skeleton.outline()))
        else {
            return agent.clone();
        };
        let span = agent
            .model_name
            .as_ref()
            .map(|it| it.span.clone())
            .unwrap_or_default();
        let model = json
            .model
            .as_deref()
            .and_then(|raw| catalog.settings.models.find(raw));
        let has_linked = skeleton.context.iter().any(|slot| slot.mode == Mode::Link);
        let binding = |slot: &FileSlot| {
            Some(Binding {
                file: self.lookup.file(slot).ok()?,
                mode: slot.mode,
                delivery: Delivery::of(slot.mode, true, true),
                as_instructions: slot.role.is_some(),
                paths: slot.paths.clone(),
                folder: None,
                envelope: None,
                span: 0..0,
            })
        };
        let mut bindings = Vec::from_iter(skeleton.context.iter().filter_map(binding));
        let shipped = foldhash::HashSet::from_iter(bindings.iter().map(|it| it.file));
        let is_off = |it: &&Binding| it.mode == Mode::Off && !shipped.contains(&it.file);
        bindings.extend(agent.bindings.iter().filter(is_off).cloned());
        let variables = json
            .variables
            .iter()
            .map(|(name, it)| (name.clone(), unplaced(it.variable.clone())));
        Agent {
            origin: AgentOrigin::Manifest,
            access: narrowed(
                &agent.access,
                &release.record.restricted.agents,
                release.id(),
            ),
            inline: self.inline(&frozen),
            variant: json.variant.clone(),
            variables: Some(variables.into_map()).filter(|_| !json.variables.is_empty()),
            runtime: self.runtime(&json),
            model_name: json.model.as_ref().map(|raw| Spanned {
                value: raw.to_string(),
                span,
            }),
            model: model.zip(json.api_model.as_ref()).map(|(model, id)| {
                Arc::new(Model {
                    api_id: id.to_string(),
                    ..Model::clone(&model)
                })
            }),
            languages: frozen
                .iter()
                .map(|(language, _)| (*language).clone())
                .collect(),
            read_tool: agent.read_tool || has_linked,
            bindings,
            skills: skeleton
                .skills
                .iter()
                .filter_map(|slot| self.lookup.skill(slot).ok())
                .collect(),
            preloaded: Vec::new(),
            extras: Default::default(),
            knowledge: json.knowledge.to_vec(),
            version: json.version.to_string(),
            ..agent.clone()
        }
    }

    fn inline(&self, bundles: &[(&Language, Frozen)]) -> InlineTexts {
        let mut texts = InlineTexts::default();
        for (language, frozen) in bundles {
            let (mut follows, mut at) = (Vec::new(), 0);
            for part in frozen.parts() {
                match part {
                    Written::File(name) => {
                        let slot = frozen.skeleton.context.iter().find(|it| it.name == name);
                        follows.extend(
                            slot.filter(|it| it.role.is_some())
                                .map(|it| self.lookup.file(it).unwrap_or(GONE)),
                        );
                    }
                    Written::Text(PromptPartKind::Suffix, text) => {
                        texts.suffix.add(language, &text)
                    }
                    Written::Text(_, text) => {
                        if at == texts.instructions.len() {
                            texts.instructions.push(Instruction {
                                text: Localized::default(),
                                follows: follows.clone(),
                            });
                        }
                        texts.instructions[at].text.add(language, &text);
                        at += 1;
                    }
                }
            }
            let messages: Vec<MessageJson> = frozen.skeleton.key("messages");
            for (at, message) in messages.iter().enumerate() {
                if at == texts.messages.len() {
                    texts.messages.push((message.role, Localized::default()));
                }
                texts.messages[at].1.add(language, &message.source());
            }
        }
        texts
    }

    fn runtime(&self, json: &BundleJson<'_>) -> Runtime {
        let (sources, runtime) = (&self.lookup.release.record.sources, &json.runtime);
        let source = |path: &String| {
            self.lookup
                .attachment(path)
                .ok()
                .map(|()| Arc::new(Source::new(path, String::new())))
        };
        let tools: Vec<_> = json
            .tools
            .iter()
            .filter_map(|tool| Some((sources.tools.get(&tool.name)?, tool)))
            .collect();
        let tool_files = tools.chunk_by(|a, b| a.0 == b.0).filter_map(|tools| {
            let own = tools
                .iter()
                .map(|&(path, tool)| (tool.clone(), Location::file(path)));
            Some(unplaced(Arc::new(ToolFile {
                source: source(tools[0].0)?,
                tools: own.collect(),
                strict: Vec::new(),
            })))
        });
        let output_schema = sources
            .output_schema
            .as_ref()
            .and_then(source)
            .zip(runtime.output_schema.clone());
        Runtime {
            tool_files: tool_files.collect(),
            handoffs: runtime.handoffs.iter().cloned().map(unplaced).collect(),
            parameters: runtime
                .parameters
                .iter()
                .map(|(key, value)| (*key, unplaced(value.clone())))
                .into_map(),
            output_schema: output_schema
                .map(|(source, schema)| unplaced(Arc::new(SchemaFile { source, schema }))),
            compact: runtime.compact.map(unplaced),
            metadata: runtime.metadata.clone(),
        }
    }

    fn bundles(&self, agent: Agent) -> Vec<Bundle> {
        let agent = Arc::new(agent);
        let bundles = self
            .lookup
            .release
            .record
            .bundles
            .iter()
            .map(|(language, skeleton)| {
                let entries = skeleton.context.iter().filter_map(|slot| self.entry(slot));
                let skills = skeleton.skills.iter().filter_map(|slot| self.skill(slot));
                Bundle::new(&agent, language, entries.collect(), skills.collect())
                    .with_handoffs(skeleton.key("handoff_tools"))
            });
        bundles.collect()
    }

    fn entry(&self, slot: &FileSlot) -> Option<Entry> {
        let Lookup {
            release, catalog, ..
        } = self.lookup;
        let kept = &release.texts[&slot.text];
        let released = || {
            Document::new(
                slot.name.clone(),
                slot.format,
                text(kept, &slot.text.as_str().into(), &slot.language),
            )
        };
        let (id, file, text) = match self.lookup.file(slot) {
            Ok(id) => {
                let today = catalog.file(id);
                let access = narrowed(&today.access, &release.record.restricted.files, &slot.name);
                let is_unchanged = (&today.name, today.format, &today.access)
                    == (&slot.name, slot.format, &access);
                match today
                    .text_in(&slot.language)
                    .filter(|text| is_unchanged && is_same(kept, today, text))
                {
                    Some(text) => (id, today.clone(), Some(text.clone())),
                    None => (
                        id,
                        Arc::new(Document {
                            access,
                            origin: today.origin,
                            ..released()
                        }),
                        None,
                    ),
                }
            }
            Err(_)
                if self
                    .unchecked
                    .contains(&release.record.sources.file(&slot.name)) =>
            {
                (GONE, Arc::new(released()), None)
            }
            Err(_) => return None,
        };
        Some(Entry {
            id,
            text: text.unwrap_or_else(|| file.original.clone()),
            file,
            injected: slot.mode == Mode::Inject,
            as_instructions: slot.role.is_some(),
            paths: slot.paths.clone(),
            envelope: None,
        })
    }

    fn skill(&self, slot: &SkillSlot) -> Option<(SkillId, Arc<Skill>)> {
        let Lookup {
            release, catalog, ..
        } = self.lookup;
        let id = self.lookup.skill(slot).ok()?;
        let (today, kept) = (catalog.skill(id), &release.texts[&slot.text]);
        let in_language = |language| Arc::new(text(kept, &slot.text.as_str().into(), language));
        let files = slot.files.iter().map(|(name, path)| SkillFile {
            name: name.clone(),
            source: Arc::new(Source::new(path, release.texts[path].body.clone())),
        });
        let document = Document {
            name: slot.name.clone(),
            access: narrowed(&today.access, &release.record.restricted.skills, &slot.name),
            original: in_language(&today.original.language),
            translations: slot.translated_into.iter().map(in_language).collect(),
            ..today.document.clone()
        };
        Some((
            id,
            Arc::new(Skill {
                document,
                files: files.collect(),
                assets: Vec::new(),
            }),
        ))
    }
}

fn is_same(kept: &KeptText, document: &Document, text: &Text) -> bool {
    kept.sha256 == text.sha256() && kept.description.as_deref() == document.description(text)
}

fn text(kept: &KeptText, path: &ProjectPath, language: &Language) -> Text {
    let source = Source {
        path: path.clone(),
        text: kept.body.clone(),
    };
    let mut text = Text::new(language.clone(), Arc::new(source), 0);
    text.description = kept.description.clone().map(unplaced);
    text
}

/// A released value stands nowhere in today's manifest.
fn unplaced<T>(value: T) -> Spanned<T> {
    Spanned { value, span: 0..0 }
}
