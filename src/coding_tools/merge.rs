//! Puts what the tools load into the catalogue: each file once, and under a name that is free.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::agents::MarkdownAgent;
use super::file::File;
use super::loader::{Load, When};
use crate::catalog::{
    Agent, AgentOrigin, Binding, Catalog, CodingTool, Delivery, Document, FileId, Mode, Skill,
    SkillId,
};
use crate::language::Localized;
use crate::name::{self, numbered};

/// All that was read.
#[derive(Default)]
pub(super) struct ToolFiles {
    pub tools: Vec<ToolAgent>,
    pub agents: Vec<MarkdownAgent>,
    pub docs: Vec<Arc<File>>,
}

pub(super) struct ToolAgent {
    pub tool: CodingTool,
    pub loads: Vec<Load>,
    pub skills: Vec<Arc<Skill>>,
}

impl ToolFiles {
    pub fn merge_into(self, catalog: &mut Catalog) -> Vec<Agent> {
        let loads = self.tools.iter().flat_map(|tool| &tool.loads);
        add_documents(&mut catalog.files, loads.map(|load| &load.file));
        add_documents(&mut catalog.docs, self.docs.iter());
        add_skills(
            &mut catalog.skills,
            self.tools.iter().flat_map(|tool| &tool.skills),
        );

        let files = catalog.files_with_ids();
        let files: HashMap<_, _> = files
            .flat_map(|(id, file)| file.texts().map(move |text| (text.path().to_owned(), id)))
            .collect();
        // A page that a tool imports is no longer for people only.
        catalog
            .docs
            .retain(|page| !files.contains_key(page.original.path()));
        let skills = catalog.skills.iter().map(|skill| skill.text.path());
        let skills: HashMap<_, _> = skills.zip((0..).map(SkillId)).collect();
        let skill_ids =
            |own: &[Arc<Skill>]| own.iter().map(|skill| skills[skill.text.path()]).collect();

        let mut agents = Vec::new();
        for ToolAgent {
            tool,
            loads,
            skills,
        } in self.tools
        {
            let texts = loads.iter().map(|load| &load.file.text);
            let first = texts.chain(skills.iter().map(|skill| &skill.text)).next();
            let Some(path) = first.map(|text| text.path().to_owned()) else {
                continue;
            };
            let language = catalog.settings.source_language();
            let bind = |load: Load| binding(files[load.file.path()], load, catalog);
            agents.push(Agent {
                id: tool.to_string(),
                origin: AgentOrigin::Tool(tool),
                path,
                name: Localized::single(language.clone(), tool.name()),
                languages: vec![language.clone()],
                read_tool: true,
                bindings: loads.into_iter().map(bind).collect(),
                skills: skill_ids(&skills),
                ..Agent::default()
            });
        }
        for MarkdownAgent {
            mut agent,
            file,
            preloaded,
        } in self.agents
        {
            agent.preloaded = skill_ids(&preloaded);
            let earlier = catalog
                .manifests
                .insert(agent.path.clone(), file.text.source.clone());
            // One file may be linked into the folders of several tools.
            agents.extend(earlier.is_none().then_some(agent));
        }
        agents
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
    catalog.agents.sort_by(|a, b| a.id.cmp(&b.id));
}

fn binding(id: FileId, load: Load, catalog: &Catalog) -> Binding {
    let (mode, paths) = match load.when {
        When::Always => (Mode::Inject, Vec::new()),
        When::Paths(globs) => (Mode::Link, globs),
        When::OnDemand => (Mode::Link, Vec::new()),
        When::Never => (Mode::Off, Vec::new()),
    };
    let file = catalog.file(id);
    Binding {
        as_instructions: false,
        file: id,
        mode,
        delivery: Delivery::of(mode, file.enabled, true),
        paths,
        // The project's own text is one for all its carriers, so that a proposal changes it for all.
        abridged: load.abridged.filter(|_| !file.origin.is_ours()),
        span: 0..0,
    }
}

fn add_documents<'a>(
    documents: &mut Vec<Arc<Document>>,
    files: impl Iterator<Item = &'a Arc<File>>,
) {
    let mut new: BTreeMap<_, _> = files.map(|file| (file.path(), file)).collect();
    for text in documents.iter().flat_map(|document| document.texts()) {
        new.remove(text.path());
    }
    let mut names: HashSet<_> = documents.iter().map(|own| own.name.clone()).collect();
    let mut slugs: HashSet<_> = documents.iter().map(|own| own.slug.clone()).collect();
    for (path, file) in new {
        let mut document = file.document(numbered(path, |name| names.insert(name.to_owned())));
        document.slug = numbered(&document.slug, |slug| slugs.insert(slug.to_owned()));
        documents.push(Arc::new(document));
    }
    documents.sort_by(|a, b| a.name.cmp(&b.name));
}

/// Two skills may share a name, as no agent has both.
fn add_skills<'a>(skills: &mut Vec<Arc<Skill>>, new: impl Iterator<Item = &'a Arc<Skill>>) {
    let mut paths: HashSet<_> = skills
        .iter()
        .map(|own| own.text.path().to_owned())
        .collect();
    let mut slugs: HashSet<_> = skills.iter().map(|own| own.slug.clone()).collect();
    for skill in new.filter(|skill| paths.insert(skill.text.path().to_owned())) {
        skills.push(Arc::new(Skill {
            slug: numbered(&skill.slug, |slug| slugs.insert(slug.to_owned())),
            ..Skill::clone(skill)
        }));
    }
    skills.sort_by(|a, b| a.name.cmp(&b.name));
}
