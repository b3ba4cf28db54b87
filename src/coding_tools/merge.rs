//! Puts what the tools load into the catalogue: each file once, and under a name that is free.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::agents::MarkdownAgent;
use super::file::File;
use super::globs;
use super::loader::{Load, When};
use super::skills::Skills;
use crate::catalog::Frame;
use crate::catalog::{
    Agent, AgentOrigin, Binding, Catalog, CodingTool, Delivery, Document, Envelope, Extras, FileId,
    Mode, Passage, PassageKind, Skill, SkillId,
};
use crate::language::Localized;
use crate::name::{self, ProjectPath, numbered};
use crate::order::{IntoMap, Order};

/// All that was read of one repository. Its paths start from `folder`.
#[derive(Default)]
pub(super) struct ToolFiles {
    pub folder: String,
    pub tools: Vec<ToolAgent>,
    pub agents: Vec<MarkdownAgent>,
    pub skills: Skills,
    pub docs: Vec<Arc<File>>,
}

pub(super) struct ToolAgent {
    pub tool: CodingTool,
    /// The first of the tool's files, if it has any.
    pub first: Option<ProjectPath>,
    pub frame: fn(&Load) -> Frame,
    pub loads: Vec<Load>,
    pub extras: Extras,
    pub skills: Vec<Arc<Skill>>,
}

/// The place in the catalogue of each file and skill, by its path.
struct Ids {
    files: HashMap<ProjectPath, FileId>,
    skills: HashMap<ProjectPath, SkillId>,
}

pub(super) fn merge(repositories: Vec<ToolFiles>, catalog: &mut Catalog) -> Vec<Agent> {
    for all in &repositories {
        let files = all
            .tools
            .iter()
            .flat_map(|tool| &tool.loads)
            .map(|load| &load.file);
        add_documents(
            &mut catalog.files,
            files.filter(|it| it.handwritten.is_some()),
            &all.folder,
        );
        add_documents(&mut catalog.docs, all.docs.iter(), &all.folder);
        let mut skills: Vec<_> = all.skills.0.iter().collect();
        skills.order_by_key(|(path, _)| *path);
        let skills = skills
            .into_iter()
            .flat_map(|(_, read)| read)
            .filter(|(_, file)| file.handwritten.is_some());
        add_skills(
            &mut catalog.skills,
            skills.map(|(skill, _)| skill.within(&all.folder)),
        );
    }
    let files = catalog.files_with_ids();
    let skills = catalog
        .skills
        .iter()
        .map(|skill| skill.original.path().clone());
    let ids = Ids {
        files: files
            .flat_map(|(id, file)| file.texts().map(move |text| (text.path().to_owned(), id)))
            .collect(),
        skills: skills.zip((0..).map(SkillId)).collect(),
    };
    // A page that a tool imports is no longer for people only.
    catalog
        .docs
        .retain(|page| !ids.files.contains_key(page.original.path()));
    repositories
        .into_iter()
        .flat_map(|all| all.into_agents(&ids, catalog))
        .collect()
}

impl ToolFiles {
    fn into_agents(self, ids: &Ids, catalog: &mut Catalog) -> Vec<Agent> {
        let folder = &*self.folder;
        let tools = self
            .tools
            .into_iter()
            .filter_map(|tool| tool.into_agent(folder, ids, catalog));
        let mut agents: Vec<_> = tools.collect();
        for MarkdownAgent {
            mut agent,
            file,
            preloaded,
            ..
        } in self
            .agents
            .into_iter()
            .filter(|it| it.file.handwritten.is_some())
        {
            agent.preloaded = ids.of_skills(&preloaded, folder);
            (agent.id, agent.path) = (
                folder.replace('/', "-") + &agent.id,
                agent.path.within(folder),
            );
            let earlier = catalog
                .manifests
                .insert(agent.path.clone(), file.text.source.within(folder));
            // Several tools may read one file.
            agents.extend(earlier.is_none().then_some(agent));
        }
        agents
    }
}

impl ToolAgent {
    fn into_agent(mut self, folder: &str, ids: &Ids, catalog: &Catalog) -> Option<Agent> {
        let within =
            |globs: &[String]| Vec::from_iter(globs.iter().map(|glob| globs::within(folder, glob)));
        let (mut bindings, mut exported) = (Vec::new(), Vec::new());
        for load in &self.loads {
            let (mode, paths, globs) = match &load.when {
                When::Always => (Mode::Inject, Vec::new(), Vec::new()),
                When::Paths { raw, globs } => (Mode::Link, within(raw), within(globs)),
                When::OnDemand => (Mode::Link, Vec::new(), Vec::new()),
                When::Never => (Mode::Off, Vec::new(), Vec::new()),
            };
            let (frame, text) = (
                (self.frame)(load),
                load.abridged.as_ref().unwrap_or(&load.file.text),
            );
            let Some(handwritten) = &load.file.handwritten else {
                let text = [&frame.before, text.body(), &frame.after].concat();
                self.extras
                    .exported_offers
                    .extend((load.when == When::OnDemand).then(|| text.clone()));
                let kinds = [PassageKind::Exported]
                    .into_iter()
                    .chain(std::iter::repeat_n(PassageKind::Repeated, load.repeats));
                let kinds = kinds.filter(|_| mode == Mode::Inject || !globs.is_empty());
                exported.extend(kinds.map(|kind| Passage {
                    kind,
                    text: text.clone(),
                    access: load.file.access.clone(),
                    is_exported: true,
                    globs: globs.clone(),
                }));
                continue;
            };
            let id = ids.files[&load.file.path().within(folder)];
            let file = catalog.file(id);
            // The project's own text is one for all its carriers, so that a proposal changes it for
            // all.
            let is_other = !Arc::ptr_eq(text, handwritten) && !file.origin.is_ours();
            let envelope = Envelope {
                text: is_other.then(|| Arc::new(text.within(folder))),
                frame,
                repeats: load.repeats,
                has_export: !Arc::ptr_eq(handwritten, &load.file.text),
                globs,
            };
            bindings.push(Binding {
                as_instructions: false,
                file: id,
                mode,
                delivery: Delivery::of(mode, file.enabled, true),
                paths,
                folder: None,
                envelope: Some(Arc::new(envelope)),
                span: 0..0,
            });
        }
        self.extras.passages.splice(..0, exported);
        self.extras
            .passages
            .iter_mut()
            .for_each(|it| it.globs = within(&it.globs));
        let (tool, language) = (self.tool, catalog.settings.source_language());
        let name = match folder.trim_end_matches('/') {
            "" => tool.name().to_owned(),
            repository => format!("{} · {repository}", tool.name()),
        };
        Some(Agent {
            id: format!("{}{tool}", folder.replace('/', "-")),
            origin: AgentOrigin::Tool(tool),
            path: self.first?.within(folder),
            name: Localized::single(language.clone(), &name),
            languages: vec![language.clone()],
            read_tool: true,
            bindings,
            skills: ids.of_skills(&self.skills, folder),
            extras: self.extras,
            ..Agent::default()
        })
    }
}

impl Ids {
    fn of_skills(&self, skills: &[Arc<Skill>], folder: &str) -> Vec<SkillId> {
        skills
            .iter()
            .map(|skill| self.skills[&skill.original.path().within(folder)])
            .collect()
    }
}

/// Adds `agents` to the project's own, which keep their ids.
pub fn add_agents(agents: Vec<Agent>, catalog: &mut Catalog) {
    let own = catalog.agents.iter();
    let mut slugs: HashSet<_> = own.map(|agent| agent.slug.to_lowercase()).collect();
    for mut agent in agents {
        let tool = agent.origin.tool().map_or("", |tool| tool.into_str());
        let mut is_free = |id: &str| slugs.insert(name::portable(id).to_lowercase());
        if !is_free(&agent.id) {
            agent.id = numbered(&format!("{}-{tool}", agent.id), is_free);
        }
        agent.slug = name::portable(&agent.id);
        let context = agent.bindings.iter();
        let context =
            context.map(|binding| (catalog.file(binding.file).name.clone(), Some(binding.mode)));
        let skills = agent.skills.iter().chain(&agent.preloaded);
        let skills = skills.map(|&id| catalog.skill(id).name.clone());
        agent.record_settings([], context.collect(), skills.collect());
        catalog.agents.push(Arc::new(agent));
    }
    catalog.agents.order_by(|a, b| a.id.cmp(&b.id));
}

fn add_documents<'a>(
    documents: &mut Vec<Arc<Document>>,
    files: impl Iterator<Item = &'a Arc<File>>,
    folder: &str,
) {
    let mut new = files
        .map(|file| (file.path().within(folder), file))
        .into_map();
    for text in documents.iter().flat_map(|document| document.texts()) {
        new.remove(text.path());
    }
    let mut names: HashSet<_> = documents.iter().map(|own| own.name.clone()).collect();
    let mut slugs: HashSet<_> = documents.iter().map(|own| own.slug.clone()).collect();
    for (path, file) in new {
        let mut document = file.document(
            numbered(&path, |name| names.insert(name.to_owned())),
            folder,
        );
        document.slug = numbered(&document.slug, |slug| slugs.insert(slug.to_owned()));
        documents.push(Arc::new(document));
    }
    documents.order_by(|a, b| a.name.cmp(&b.name));
}

/// Two skills may share a name, as no agent has both.
fn add_skills(skills: &mut Vec<Arc<Skill>>, new: impl Iterator<Item = Skill>) {
    let mut paths: HashSet<_> = skills
        .iter()
        .map(|own| own.original.path().to_owned())
        .collect();
    let mut slugs: HashSet<_> = skills.iter().map(|own| own.slug.clone()).collect();
    for mut skill in new.filter(|skill| paths.insert(skill.original.path().to_owned())) {
        skill.document.slug = numbered(&skill.slug, |slug| slugs.insert(slug.to_owned()));
        skills.push(Arc::new(skill));
    }
    skills.order_by(|a, b| a.name.cmp(&b.name));
}
