//! Every place at which one file of the project names another.

use std::ops::Range;

use super::layout::{InputFolder, is_partial};
use super::{Agent, Catalog, FileIndex, Format, NavEntry, Settings};
use crate::markdown::{self, Address, Dialect};
use crate::name::{self, ProjectPath};
use crate::order::Order;
use crate::parallel;
use crate::text::source::Source;

#[derive(Debug, Clone)]
pub struct Reference<'a> {
    pub source: &'a Source,
    /// The bytes of `source` that name the target. A YAML scalar's quotes are among them.
    pub span: Range<usize>,
    /// The path of a file, or of a folder. For a document, it is that of the original.
    pub target: ProjectPath,
    pub form: Form,
}

#[derive(Debug, Clone)]
pub enum Form {
    /// A context file's name in a manifest.
    Binding,
    /// A pattern in a manifest. Its target is the folder in front of its first `*`.
    Pattern,
    Skill,
    Handoff,
    /// The agent that a manifest extends.
    Base,
    /// The path of a file of tools, or of a schema.
    Attachment,
    /// The agent that `katalog.yaml` exports.
    Export,
    Nav,
    /// The file that a proposal is for.
    Proposal,
    /// A link or an image in Markdown.
    Link(Address),
}

impl Catalog {
    /// Sorted by place. A package's are left out, as only its own project can change them.
    pub fn references(&self) -> Vec<Reference<'_>> {
        let names = FileIndex::new(&self.files);
        let mut all = Vec::from_iter(
            self.agents_and_overrides()
                .flat_map(|agent| self.of_manifest(agent, &names)),
        );
        all.extend(self.of_settings());
        all.extend(self.proposals.iter().filter_map(|it| {
            let target = self
                .file(names.find(&it.file_name)?)
                .original
                .path()
                .clone();
            Some(Reference {
                source: &it.source,
                span: it.file_span.clone(),
                target,
                form: Form::Proposal,
            })
        }));
        all.extend(self.of_markdown());
        all.order_by_key(|it| (&it.source.path, it.span.start));
        all.dedup_by_key(|it| (&it.source.path, it.span.start));
        all
    }

    fn of_manifest<'a>(&'a self, agent: &Agent, names: &FileIndex) -> Vec<Reference<'a>> {
        let files = agent
            .written_files
            .iter()
            .chain(&agent.expected_reads)
            .filter_map(|written| match names.find(&written.value) {
                Some(id) => Some((
                    &written.span,
                    self.file(id).original.path().clone(),
                    Form::Binding,
                )),
                None => {
                    let folder = written.value.trim().split_once('*')?.0.rsplit_once('/')?.0;
                    Some((
                        &written.span,
                        InputFolder::Context.join(&name::normalize(
                            folder.strip_prefix("context/").unwrap_or(folder),
                        )),
                        Form::Pattern,
                    ))
                }
            });
        let skills = agent
            .written_skills
            .iter()
            .chain(&agent.expected_reads)
            .filter_map(|written| {
                let skill = self.find_skill(written.value.trim())?;
                Some((&written.span, skill.original.path().clone(), Form::Skill))
            });
        let handoffs = agent
            .runtime
            .handoffs
            .iter()
            .chain(&agent.expected_agents)
            .chain(&agent.subagents)
            .filter_map(|it| Some((&it.span, self.agent(&it.value)?.path.clone(), Form::Handoff)));
        let attachments = Vec::from_iter(agent.runtime.sources());
        let attachments = attachments
            .iter()
            .map(|it| (&it.span, it.value.path.clone(), Form::Attachment));
        let base = agent
            .base
            .iter()
            .filter_map(|it| Some((&it.span, self.agent(&it.value)?.path.clone(), Form::Base)));
        let own = files.chain(skills).chain(handoffs).chain(attachments);
        let all = own.filter(|(span, ..)| !agent.inherits(span)).chain(base);
        all.filter_map(|(span, target, form)| {
            Some(Reference {
                source: self.manifests.get(&agent.path)?,
                span: span.clone(),
                target,
                form,
            })
        })
        .collect()
    }

    fn of_settings(&self) -> Vec<Reference<'_>> {
        let exported = self.settings.export.iter().filter_map(|it| {
            Some((
                &it.agent.span,
                self.find_agent(&it.agent.value)?.path.clone(),
                Form::Export,
            ))
        });
        let listed = self.settings.nav_places().into_iter().map(|(_, written)| {
            let name = NavEntry::name_of(&written.value);
            let page = self
                .doc_named(&name)
                .map(|at| self.docs[at].original.path().clone());
            (
                &written.span,
                page.unwrap_or_else(|| InputFolder::Docs.join(&name)),
                Form::Nav,
            )
        });
        let reference = |(span, target, form): (&Range<usize>, _, _)| {
            let file = if matches!(form, Form::Nav) {
                self.settings.nav_file()
            } else {
                Settings::FILE
            };
            Some(Reference {
                source: self.manifests.get(file)?,
                span: span.clone(),
                target,
                form,
            })
        };
        exported.chain(listed).filter_map(reference).collect()
    }

    fn of_markdown(&self) -> Vec<Reference<'_>> {
        let documents = self
            .documents_and_skills()
            .filter(|it| it.origin.is_ours() && it.format == Format::Md);
        let texts = documents
            .flat_map(|it| it.texts())
            .map(|text| (&*text.source, text.body_span.clone(), text.dialect()));
        let beside_skills = self
            .skills
            .iter()
            .filter(|it| it.origin.is_ours())
            .flat_map(|it| &it.files)
            .filter(|it| Format::of_path(&it.name) == Some(Format::Md));
        let beside_skills =
            beside_skills.map(|it| (&*it.source, it.source.body_from(0), Dialect::Prompt));
        // The links of a snippet start from each page that includes it, so no path is theirs.
        let partials = self
            .docs_parts
            .values()
            .map(|(source, _)| &**source)
            .filter(|it| {
                self.settings.mkdocs.is_none()
                    && is_partial(&it.path, &self.settings)
                    && Format::of_path(&it.path) == Some(Format::Md)
            });
        let partials = partials.map(|it| (it, it.body_from(0), Dialect::Page));
        let bodies = texts.chain(beside_skills).chain(partials);
        parallel::flat_map(bodies, |(source, span, dialect)| {
            self.links_in(source, span, dialect)
        })
    }

    /// The links and images in the Markdown at `span` of `source`.
    pub fn links_in<'a>(
        &self,
        source: &'a Source,
        span: Range<usize>,
        dialect: Dialect,
    ) -> Vec<Reference<'a>> {
        let body = &source.text[span.clone()];
        let addresses =
            markdown::may_link_locally(body).then(|| markdown::addresses(body, dialect));
        let addresses = addresses
            .into_iter()
            .flatten()
            .filter(|it| !it.target.path.is_empty());
        let reference = |address: Address| {
            let (own, to) = (address.path_span(body), &address.target);
            let literal = || source.path.resolve(&to.path).filter(|_| !to.is_wiki);
            let target = self
                .target_of(&source.path, to, address.is_image)
                .or_else(literal)?;
            Some(Reference {
                source,
                span: span.start + own.start..span.start + own.end,
                target,
                form: Form::Link(address),
            })
        };
        addresses.filter_map(reference).collect()
    }
}
