//! All that an export would leave on disk.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::reach::Reach;
use super::rewrite;
use crate::catalog::layout::InputFolder;
use crate::catalog::{Access, Agent, Catalog, CodingTool, Format, Package, resolved};
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::files::{Content, Files, InputFile};
use crate::name::ProjectPath;
use crate::order::IntoSet;
use crate::{coding_tools, load};

/// Its paths have all symbolic links resolved.
#[derive(Default)]
pub struct Plan {
    pub tools: BTreeSet<CodingTool>,
    /// The files that are katalog's alone, each with its source.
    pub(super) files: BTreeMap<ProjectPath, (ProjectPath, Content)>,
    /// Each block is a run of texts, each with its source.
    pub(super) blocks: BTreeMap<ProjectPath, Vec<(ProjectPath, String)>>,
    pub overlaps: Vec<Overlap>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Text that some tools get for the sake of others.
pub struct Overlap {
    pub tools: Vec<CodingTool>,
    pub what: &'static str,
    pub text: String,
}

/// A text on its way into a guide or a rule.
#[derive(Clone)]
pub(super) struct Piece {
    pub source: ProjectPath,
    /// A rule is named after it.
    pub slug: String,
    pub description: Option<String>,
    pub format: Format,
    pub body: String,
    pub reach: Reach,
    /// Its source names no tools.
    pub is_for_all: bool,
}

/// A plan in the making, with all that it is made from.
pub(super) struct Draft<'a> {
    pub plan: Plan,
    pub catalog: &'a Catalog,
    pub agent: &'a Agent,
    pub files: &'a Files,
    pub shared: OnceCell<Vec<InputFile>>,
}

impl Plan {
    /// Those of a project's `diagnostics` that stop this export, or that are about its texts.
    pub fn findings_among(&self, diagnostics: &[Diagnostic], catalog: &Catalog) -> Vec<Diagnostic> {
        // A package that is not there explains every name that is missing.
        if diagnostics
            .iter()
            .any(|it| it.code == Code::InvalidPackage && it.is_error())
        {
            return diagnostics
                .iter()
                .filter(|it| it.code == Code::InvalidPackage)
                .cloned()
                .collect();
        }
        let manifest = catalog
            .settings
            .export
            .as_ref()
            .and_then(|it| catalog.find_agent(&it.agent.value))
            .map(|it| &it.path);
        let relevant = diagnostics.iter().filter_map(|it| match it.code {
            // A typo in a pattern would take rules out of every tool.
            Code::EmptyPattern if it.level >= Level::Warning && it.path() == manifest => {
                Some(it.clone().with_level(Level::Error))
            }
            Code::BrokenLink if it.path().is_some_and(|path| self.has_source(path)) => {
                Some(it.clone())
            }
            Code::OutdatedExport => None,
            _ if it.path().is_some_and(|path| self.is_unconcerned_by(path)) => None,
            _ => it.is_error().then(|| it.clone()),
        });
        relevant.collect()
    }

    /// The source of the file that would be written at `path`.
    pub fn source_of(&self, path: &ProjectPath) -> Option<&ProjectPath> {
        self.files.get(path).map(|(source, _)| source)
    }

    fn has_source(&self, path: &ProjectPath) -> bool {
        let in_blocks = self.blocks.values().flatten().map(|(source, _)| source);
        self.files
            .values()
            .map(|(source, _)| source)
            .chain(in_blocks)
            .any(|source| source == path)
    }

    /// No coding tool gets a docs page, and a tool's own file is not ours to mend.
    fn is_unconcerned_by(&self, path: &ProjectPath) -> bool {
        let is_of_a_tool = coding_tools::is_input(path)
            && InputFolder::of(path).is_none()
            && path.top() != Package::FOLDER;
        (InputFolder::Docs.holds(path) || is_of_a_tool) && !self.has_source(path)
    }
}

impl Draft<'_> {
    pub fn add_file(
        &mut self,
        path: &ProjectPath,
        source: &ProjectPath,
        content: impl Into<Content>,
    ) {
        // Where one tool's folder is a link to another's, the first copy serves both.
        let entry = self.plan.files.entry(self.files.real_path(path));
        entry.or_insert((source.clone(), content.into()));
    }

    pub fn add_to_block(&mut self, path: &ProjectPath, source: &ProjectPath, text: String) {
        let block = self.plan.blocks.entry(self.files.real_path(path));
        block.or_default().push((source.clone(), text));
    }

    /// The exported tools among `named`, or all of them if it is empty.
    pub fn tools_among<'t>(
        &self,
        named: impl IntoIterator<Item = &'t CodingTool>,
    ) -> BTreeSet<CodingTool> {
        let named = named.into_iter().copied().into_set();
        if named.is_empty() {
            self.plan.tools.clone()
        } else {
            &named & &self.plan.tools
        }
    }

    /// The files that everyone who has the repository has. Few exports need this walk.
    pub fn shared(&self) -> &[InputFile] {
        self.shared
            .get_or_init(|| coding_tools::shared_files(self.files))
    }

    /// Whether everyone who has the repository may read the file at `path`.
    pub fn is_shared(&self, path: &ProjectPath) -> bool {
        load::is_open_to_all(self.files, self.catalog, self.shared(), path)
    }

    /// The text of `piece` as it has to be written in the file at `path`.
    pub fn text_at(&self, piece: &Piece, path: &ProjectPath, is_for_gemini: bool) -> String {
        let moved = rewrite::moved(
            self.catalog,
            &piece.body,
            piece.format,
            &piece.source,
            &self.files.real_path(path),
            None,
        );
        rewrite::without_imports(&moved, is_for_gemini, |raw| {
            path.resolve(raw)
                .is_some_and(|it| self.files.file(it).is_some())
        })
    }

    /// Whether text with this access may be exported. Where it may not, that is reported.
    pub fn is_open(&mut self, access: &Access, path: &ProjectPath) -> bool {
        if access.is_restricted() {
            let withheld = Diagnostic::new(
                Code::NotExported,
                "this is restricted, so its text is not exported",
            );
            let hint =
                "everyone who has the repository can read the tools' files: open it, or unbind it";
            self.report(withheld.at(Location::file(path)).hint(hint));
        }
        !access.is_restricted()
    }

    /// No tool fills in a variable of `agent`, so its default is written.
    pub fn filled(&mut self, agent: &Agent, text: &str) -> String {
        let Some(variables) = &agent.variables else {
            return text.to_owned();
        };
        resolved(text, |name| {
            let default = variables.get(name).and_then(|it| it.value.default.clone());
            if default.is_none() {
                let unfilled = Diagnostic::new(
                    Code::InvalidExport,
                    format!("no coding tool can fill in `{name}`"),
                );
                self.report(
                    unfilled
                        .at(Location::file(&agent.path))
                        .hint("give the variable a `default`"),
                );
            }
            default
        })
    }

    pub fn report(&mut self, found: Diagnostic) {
        self.plan.diagnostics.push(found);
    }
}
