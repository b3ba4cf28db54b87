//! The immutable model of a project: files, agents, bindings, and the view for an audience.

mod access;
mod agent;
mod coding_tool;
mod document;
mod envelope;
mod eval;
mod forge;
mod inline;
mod input_folder;
pub mod layout;
mod links;
pub mod misplaced;
mod placement;
mod proposal;
mod references;
mod repository;
mod revoked;
mod runtime;
mod scope;
mod settings;
mod skill;
mod text;
mod translation;
mod variables;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

pub use access::{Access, Audience, Visibility};
pub use agent::{Agent, Binding, Delivery, Mode, Status, Variant};
pub use coding_tool::{AgentOrigin, CodingTool, Origin};
pub use document::{Document, Format};
pub use envelope::{Envelope, Extras, Frame, Passage, PassageKind};
pub use eval::{Eval, EvalTrigger, Expectation, Question, Test, Words};
pub use forge::Forge;
pub use inline::{InlineKey, InlineTexts, Instruction, Role, as_one_text};
pub use links::Links;
pub use placement::Placement;
pub use proposal::{CarriedTranslation, Outdated, Proposal, Verdict};
pub use references::{Form, Reference};
pub use repository::{Package, Repository};
pub use runtime::{Attachment, Runtime, SchemaFile, ToolFile};
pub use scope::{Scope, all_in, path_glob};
pub use settings::{
    Export, Gate, Labels, MkDocs, NavEntry, NavTarget, PackageSource, Settings, TranslationLayout,
};
pub use skill::{Skill, SkillFile};
pub use text::Text;
pub use translation::TranslationStatus;
pub use variables::{Mark, Variable, marks, placeholders, resolved};
pub use view::{Carrier, View};

use crate::diagnostic::{Levels, Location};
use crate::markdown::Diagrams;
use crate::name::{self, ProjectPath};
use crate::order::IntoSet;
use crate::text::source::Source;

/// A place in [`Catalog::files`]. It gives nothing away, so it may stand for a restricted file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub usize);

/// A place in [`Catalog::skills`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SkillId(pub usize);

#[derive(Debug, Clone, Default)]
pub struct Catalog {
    pub settings: Arc<Settings>,
    /// Context files, sorted by name.
    pub files: Vec<Arc<Document>>,
    /// Sorted by id.
    pub agents: Vec<Arc<Agent>>,
    /// The agents of packages that a manifest names as subagents. They have no bundle and no page.
    pub package_agents: Vec<Arc<Agent>>,
    /// Sorted by name.
    pub skills: Vec<Arc<Skill>>,
    /// Pages for people only, sorted by name.
    pub docs: Vec<Arc<Document>>,
    /// The other files that docs pages are made from, by path: those that they include, and the
    /// settings of their folders.
    pub docs_parts: BTreeMap<ProjectPath, (Arc<Source>, Access)>,
    /// By the path of a folder of docs pages, which ends in `/`.
    pub categories: BTreeMap<ProjectPath, Placement>,
    /// All proposals by path, the outdated ones among them.
    pub proposals: Vec<Arc<Proposal>>,
    /// `katalog.yaml` and the agents' manifests, by path. They name restricted files, so they are
    /// kept apart from what a [`View`] hands out.
    pub manifests: BTreeMap<ProjectPath, Arc<Source>>,
    /// The files of tools and the schemas that manifests name, by path.
    pub attachments: BTreeMap<ProjectPath, Attachment>,
    /// The repositories by folder, so the project's own comes first.
    pub repositories: Vec<Repository>,
    /// Each folder's `.meta.yaml`, with who may see that folder.
    pub folder_settings: Vec<(Arc<Source>, Access)>,
    /// The images that texts refer to, by path.
    pub images: BTreeMap<ProjectPath, Image>,
    pub links: Arc<Links>,
    pub diagrams: Arc<Diagrams>,
    /// The other paths that texts link to and that exist.
    pub linked_paths: BTreeSet<ProjectPath>,
    /// The files in the project's own `templates/`, `themes/` and `locales/`, by path.
    pub overrides: BTreeMap<ProjectPath, Arc<[u8]>>,
}

#[derive(Debug, Clone)]
pub struct Image {
    pub bytes: Arc<[u8]>,
    /// That of its folder, or of the skill that it is in.
    pub access: Access,
    /// Of each text that refers to it. The image is only for those who see one of them.
    pub shown_in: Vec<Access>,
}

impl Image {
    /// Whether the readers of a text with the access `text` may all see it.
    pub fn is_open_to(&self, text: &Access) -> bool {
        text.is_within(&self.access.or_owned_by(text))
    }
}

/// One input file, with the rules of the thing that it belongs to.
#[derive(Debug, Clone, Copy)]
pub struct Input<'a> {
    pub source: &'a Source,
    pub access: &'a Access,
    pub levels: &'a Levels,
}

impl Catalog {
    /// The context files, and then the docs pages.
    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> + Clone {
        self.files.iter().chain(&self.docs)
    }

    /// The same, and then the `SKILL.md` of each skill.
    pub fn documents_and_skills(&self) -> impl Iterator<Item = &Document> + Clone {
        self.documents()
            .map(|it| &**it)
            .chain(self.skills.iter().map(|it| &it.document))
    }

    /// The context file, docs page or skill whose original is at `path`.
    pub fn document_at(&self, path: &str) -> Option<&Document> {
        self.documents_and_skills()
            .find(|it| **it.original.path() == *path)
    }

    /// The catalogue with `document` in place of the one that has its path.
    pub fn with_document(&self, document: &Document) -> Self {
        let (mut catalog, path) = (self.clone(), document.original.path());
        let documents = catalog.files.iter_mut().chain(&mut catalog.docs);
        for own in documents.filter(|it| it.original.path() == path) {
            *own = Arc::new(document.clone());
        }
        for own in catalog
            .skills
            .iter_mut()
            .filter(|it| it.original.path() == path)
        {
            Arc::make_mut(own).document = document.clone();
        }
        catalog
    }

    /// Whether `agent` gets the document whose original is at `path`, in any environment.
    pub fn carries(&self, agent: &Arc<Agent>, path: &ProjectPath) -> bool {
        agent.with_overrides().any(|it| {
            it.delivered()
                .any(|it| self.file(it.file).original.path() == path)
                || it
                    .all_skills()
                    .any(|id| self.skill(id).original.path() == path)
        })
    }

    pub fn file(&self, id: FileId) -> &Arc<Document> {
        &self.files[id.0]
    }

    pub fn skill(&self, id: SkillId) -> &Arc<Skill> {
        &self.skills[id.0]
    }

    pub fn files_with_ids(&self) -> impl Iterator<Item = (FileId, &Arc<Document>)> {
        (0..).map(FileId).zip(&self.files)
    }

    /// Takes a name as a manifest may write it: with its extension, or in another letter case.
    pub fn find_file(&self, raw: &str) -> Option<FileId> {
        self.file_named(raw)
            .or_else(|| FileIndex::new(&self.files).find(raw))
    }

    /// The context file that has exactly this name.
    pub fn file_named(&self, name: &str) -> Option<FileId> {
        self.files
            .binary_search_by(|file| (*file.name).cmp(name))
            .ok()
            .map(FileId)
    }

    /// The place among `docs` of the page that has exactly this name.
    pub fn doc_named(&self, name: &str) -> Option<usize> {
        self.docs.binary_search_by(|doc| (*doc.name).cmp(name)).ok()
    }

    pub fn skill_named(&self, name: &str) -> Option<SkillId> {
        self.skills
            .binary_search_by(|skill| (*skill.name).cmp(name))
            .ok()
            .map(SkillId)
    }

    pub fn agent(&self, id: &str) -> Option<&Arc<Agent>> {
        let at = self.agents.binary_search_by(|agent| (*agent.id).cmp(id));
        Some(&self.agents[at.ok()?])
    }

    /// The agent, and then each that it extends.
    pub fn with_bases<'a>(&'a self, agent: &'a Arc<Agent>) -> impl Iterator<Item = &'a Arc<Agent>> {
        std::iter::successors(Some(agent), |it| self.agent(&it.base.as_ref()?.value))
    }

    pub fn find_skill(&self, raw: &str) -> Option<&Arc<Skill>> {
        let raw = name::fold(raw);
        self.skills.iter().find(|it| name::fold(&it.name) == raw)
    }

    pub fn find_agent(&self, raw: &str) -> Option<&Arc<Agent>> {
        let raw = name::fold(raw);
        self.agents
            .iter()
            .find(|agent| name::fold(&agent.id) == raw)
    }

    /// The manifest of the project or of a package that `raw` names under `subagents`.
    pub fn find_subagent(&self, raw: &str) -> Option<&Arc<Agent>> {
        let raw = name::fold(raw.trim());
        let mut all = self.agents.iter().chain(&self.package_agents);
        all.find(|it| it.origin == AgentOrigin::Manifest && name::fold(&it.id) == raw)
    }

    /// The environments that the settings or some agent name.
    pub fn environments(&self) -> BTreeSet<&String> {
        let named = self.agents.iter().flat_map(|agent| &agent.environments);
        named.chain(self.settings.environments.keys()).into_set()
    }

    /// Every agent, and then again for each environment that it has overrides for.
    pub fn agents_and_overrides(&self) -> impl Iterator<Item = &Arc<Agent>> + Clone {
        self.agents.iter().flat_map(Agent::with_overrides)
    }

    /// The coding tools whose files were read.
    pub fn coding_tools(&self) -> BTreeSet<CodingTool> {
        let agents = self.agents.iter();
        agents.filter_map(|agent| agent.origin.tool()).into_set()
    }

    /// The bytes `span` of the manifest at `path`.
    pub fn in_manifest(&self, path: &ProjectPath, span: &Range<usize>) -> Location {
        match self.manifests.get(path) {
            Some(source) => Location::span(source, span.clone()),
            None => Location::file(path),
        }
    }

    /// The place of `words` in the manifest at `path`. YAML folds and indents a text, so they are
    /// searched for.
    pub fn quoted_in_manifest(&self, path: &ProjectPath, words: &str) -> Location {
        let at = self
            .manifests
            .get(path)
            .and_then(|source| source.text.find(words));
        self.in_manifest(path, &at.map_or(0..0, |at| at..at + words.len()))
    }

    /// Every text that has a page and is Markdown, with who may see it.
    pub fn markdown_texts(&self) -> impl Iterator<Item = (&Text, &Access)> {
        let documents = self
            .documents_and_skills()
            .filter(|document| document.format == Format::Md);
        documents.flat_map(|document| document.texts().map(|text| (&**text, &document.access)))
    }

    /// Every text file that the catalogue was made from.
    pub fn inputs(&self) -> impl Iterator<Item = Input<'_>> {
        let input = |source, access, levels| Input {
            source,
            access,
            levels,
        };
        let documents = self.documents_and_skills().flat_map(move |document| {
            let sources = document.texts().flat_map(|text| text.sources());
            sources.map(move |source| input(source, &document.access, &document.levels))
        });
        let skills = self.skills.iter().flat_map(move |skill| {
            skill
                .files
                .iter()
                .map(move |file| input(&file.source, &skill.access, &skill.levels))
        });
        let agents = self.agents.iter().filter_map(move |agent| {
            let source = self.manifests.get(&agent.path)?;
            Some(input(source, &agent.access, &agent.levels))
        });
        let proposals = self.waiting_proposals().map(move |(file, proposal)| {
            let file = self.file(file);
            input(&proposal.source, &file.access, &file.levels)
        });
        let paths = self.settings.mkdocs.iter().map(|it| &*it.path);
        let settings = paths
            .chain([Settings::FILE])
            .filter_map(|it| self.manifests.get(it));
        let settings =
            settings.map(move |source| input(source, Access::ORG, &self.settings.levels));
        let folders = self.folder_settings.iter().chain(self.docs_parts.values());
        documents
            .chain(
                folders.map(move |(source, access)| input(source, access, &self.settings.levels)),
            )
            .chain(
                self.attachments
                    .values()
                    .map(move |it| input(&it.source, &it.access, &self.settings.levels)),
            )
            .chain(skills)
            .chain(agents)
            .chain(proposals)
            .chain(settings)
    }
}

/// Finds files by any of the spellings that people give their names.
pub struct FileIndex(foldhash::HashMap<String, FileId>);

impl FileIndex {
    pub fn new(files: &[Arc<Document>]) -> Self {
        let files = (0..).map(FileId).zip(files);
        let with_extension = files.clone().flat_map(|(id, file)| {
            let extensions = file.format.extensions().iter();
            extensions.map(move |extension| (format!("{}.{extension}", name::fold(&file.name)), id))
        });
        // Bare names come last, so that they win.
        let bare = files.map(|(id, file)| (name::fold(&file.name), id));
        Self(with_extension.chain(bare).collect())
    }

    pub fn find(&self, raw: &str) -> Option<FileId> {
        let raw = name::fold(raw.trim()).replace('\\', "/");
        let raw = raw.trim_start_matches("./");
        let in_context = || {
            self.0
                .get(raw.strip_prefix(&*layout::InputFolder::Context.join(""))?)
        };
        self.0.get(raw).or_else(in_context).copied()
    }
}
