//! All that an export would leave on disk.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::layout::{self, CLAUDE_BRIDGE, GEMINI_GUIDE, Layout, SHARED_GUIDE};
use super::rewrite::{self, quoted};
use super::skills;
use crate::catalog::{
    Access, Agent, Binding, Catalog, CodingTool, Delivery, Document, InlineKey, Origin, Text,
    resolved,
};
use crate::coding_tools::{codex, exported, portable_glob};
use crate::diagnostic::Level;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::{Content, Files, Kind};
use crate::language::Language;
use crate::name::ProjectPath;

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

struct Planner<'a> {
    plan: Plan,
    layout: Layout,
    catalog: &'a Catalog,
    agent: &'a Agent,
    files: &'a Files,
    /// The names of the skills so far.
    names: HashSet<String>,
    guide: Vec<(ProjectPath, String)>,
    pointers: Vec<String>,
    listed: String,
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
            _ => it.is_error().then(|| it.clone()),
        });
        relevant.collect()
    }

    fn has_source(&self, path: &ProjectPath) -> bool {
        let in_blocks = self.blocks.values().flatten().map(|(source, _)| source);
        self.files
            .values()
            .map(|(source, _)| source)
            .chain(in_blocks)
            .any(|source| source == path)
    }
    /// It is empty for a project that exports nothing.
    pub fn new(catalog: &Catalog, files: &Files) -> Self {
        let export = catalog
            .settings
            .export
            .as_ref()
            .filter(|it| !it.tools.is_empty());
        let Some((export, agent)) =
            export.and_then(|it| Some((it, catalog.find_agent(&it.agent.value)?)))
        else {
            return Self::default();
        };
        let mut planner = Planner {
            plan: Self {
                tools: export.tools.clone(),
                ..Self::default()
            },
            layout: Layout::new(&export.tools, files),
            catalog,
            agent,
            files,
            names: HashSet::new(),
            guide: Vec::new(),
            pointers: Vec::new(),
            listed: String::new(),
        };
        planner.add_all(catalog);
        planner.finish()
    }
}

impl Planner<'_> {
    fn add_all(&mut self, catalog: &Catalog) {
        let (agent, language) = (self.agent, &self.agent.languages[0]);
        for skill in agent.skills.iter().map(|id| catalog.skill(*id)) {
            if !self.is_open(&skill.access, skill.original.path()) {
                continue;
            }
            let name = skills::free_name(
                skill.name.rsplit('/').next().unwrap_or_default(),
                &mut self.names,
            );
            self.listed += &format!(
                "- {name}: {}\n",
                skill.original.description().unwrap_or_default()
            );
            for home in self.layout.skill_folders.clone() {
                match skills::of_skill(
                    catalog,
                    skill,
                    skill.delivered(language),
                    &name,
                    home,
                    self.plan.tools.contains(&CodingTool::Codex),
                    self.files,
                ) {
                    Ok(copies) => copies.into_iter().for_each(|copy| self.add_file(copy)),
                    Err(unread) => self.plan.diagnostics.push(unread),
                }
            }
        }
        let inline = [InlineKey::Instructions, InlineKey::Suffix]
            .map(|key| agent.inline.joined_for(key, language));
        let is_open =
            inline.iter().all(Option::is_none) || self.is_open(&agent.access, &agent.path);
        let [instructions, suffix] =
            inline.map(|it| Some((agent.path.clone(), self.filled(&it.filter(|_| is_open)?.1))));
        self.guide.extend(instructions);
        // A tool reads files by itself, so `read_tool` makes no difference.
        for binding in agent.bindings.iter().filter(|it| it.delivery.is_on()) {
            let file = catalog.file(binding.file);
            if self.is_open(&file.access, file.original.path()) {
                self.add(binding, file, file.delivered(language));
            }
        }
        if !self.pointers.is_empty() {
            let text = format!(
                "{}\n\n{}",
                pointer_heading(language),
                self.pointers.join("\n")
            );
            let tools = self
                .plan
                .tools
                .iter()
                .filter(|tool| !self.layout.without_globs.contains(tool));
            self.plan.overlaps.push(Overlap {
                tools: tools.copied().collect(),
                what: "the lines that point tools without globs to the rules",
                text: text.clone(),
            });
            self.guide.push((agent.path.clone(), text));
        }
        self.guide.extend(suffix);
    }

    fn add(&mut self, binding: &Binding, file: &Document, text: &Text) {
        let guide = self.files.real_path(&self.layout.guide.into());
        if *text.path() == guide {
            return;
        }
        if file.origin == Origin::CodingTool {
            let twice = Diagnostic::new(
                Code::LoadedTwice,
                "a tool that reads this file by itself now gets its text twice",
            );
            self.plan.diagnostics.push(
                twice
                    .at(Location::file(text.path()))
                    .hint("move it into `context/`"),
            );
        }
        if binding.delivery == Delivery::Injected {
            let body = if binding.as_instructions {
                self.filled(text.body())
            } else {
                text.body().to_owned()
            };
            self.guide.push((
                text.path().clone(),
                rewrite::moved(self.catalog, &body, file.format, text.path(), &guide, None),
            ));
        } else if binding.paths.is_empty() {
            let name = skills::free_name(&file.name, &mut self.names);
            self.listed += &format!("- {name}: {}\n", file.description(text).unwrap_or_default());
            for home in self.layout.skill_folders.clone() {
                self.add_file(skills::of_file(self.catalog, file, text, &name, home));
            }
        } else {
            self.add_rule(&binding.paths, file, text);
        }
    }

    fn add_rule(&mut self, paths: &[String], file: &Document, text: &Text) {
        let is_folder = |glob: &str| {
            matches!(self.files.locate(&glob.into()), Some((Kind::Folder, _)))
                && !glob.ends_with('/')
        };
        let globs: Vec<_> = paths
            .iter()
            .map(|glob| {
                if is_folder(glob) {
                    format!("{glob}/**/*")
                } else {
                    portable_glob(glob)
                }
            })
            .collect();
        for home in self.layout.rule_folders.clone() {
            let (ending, scope) = match home {
                ".cursor/rules/" => (
                    ".mdc",
                    format!("globs: {}\nalwaysApply: false\n", globs.join(", ")),
                ),
                ".github/instructions/" => (
                    ".instructions.md",
                    format!("applyTo: {}\n", quoted(&globs.join(","))),
                ),
                _ => (
                    ".md",
                    globs.iter().fold("paths:\n".to_owned(), |list, glob| {
                        format!("{list}  - {}\n", quoted(glob))
                    }),
                ),
            };
            let path = ProjectPath::from(format!("{home}katalog/{}{ending}", file.slug));
            let body = self.without_imports(
                &rewrite::moved(
                    self.catalog,
                    text.body(),
                    file.format,
                    text.path(),
                    &path,
                    None,
                ),
                &path,
                false,
            );
            self.add_file((
                path,
                text.path().clone(),
                format!(
                    "---\n{scope}---\n{}\n\n{body}\n",
                    exported::notice(text.path())
                )
                .into(),
            ));
        }
        if !self.layout.without_globs.is_empty() {
            self.pointers
                .push(format!("- `{}`: `{}`", globs.join("`, `"), text.path()));
        }
    }

    fn finish(mut self) -> Plan {
        let (manifest, has_codex) = (
            &self.agent.path,
            self.plan.tools.contains(&CodingTool::Codex),
        );
        if self.layout.skill_folders.len() > 1
            && self.plan.tools.contains(&CodingTool::Cursor)
            && !self.listed.is_empty()
        {
            self.plan.overlaps.push(Overlap {
                tools: vec![CodingTool::Cursor],
                what: "a second list of the skills, should it not merge their two folders",
                text: self.listed.clone(),
            });
        }
        self.guide.retain(|(_, text)| !text.trim().is_empty());
        if self.guide.is_empty() {
            return self.plan;
        }
        let (guide, is_for_gemini) = (
            ProjectPath::from(self.layout.guide),
            self.plan.tools.contains(&CodingTool::GeminiCli),
        );
        let texts = Vec::from_iter(self.guide.iter().map(|(source, text)| {
            (
                source.clone(),
                self.without_imports(&rewrite::with_fence_closed(text), &guide, is_for_gemini),
            )
        }));
        let size = layout::handwritten(self.files, &guide).len()
            + texts
                .iter()
                .map(|(_, text)| text.len() + "\n\n".len())
                .sum::<usize>();
        self.plan.blocks.insert(self.files.real_path(&guide), texts);
        let mut add_block = |path: &str, text| {
            self.plan.blocks.insert(
                self.files.real_path(&path.into()),
                vec![(manifest.clone(), text)],
            )
        };
        if self.layout.has_gemini_bridge {
            add_block(GEMINI_GUIDE, format!("@{SHARED_GUIDE}"));
        }
        // The markers take some room too, and nested guides count against the same limit.
        let size = size + 256;
        if has_codex
            && size > codex::MOST_BYTES
            && !layout::handwritten(self.files, codex::SETTINGS).contains(codex::MOST_BYTES_KEY)
        {
            add_block(
                codex::SETTINGS,
                format!(
                    "{} = {}",
                    codex::MOST_BYTES_KEY,
                    size.next_multiple_of(codex::MOST_BYTES) + codex::MOST_BYTES
                ),
            );
            let raised = Diagnostic::new(
                Code::ToolLimit,
                format!(
                    "Codex reads all of this only in a project that its user trusts, as `{}` has to raise its limit",
                    codex::SETTINGS
                ),
            );
            self.plan.diagnostics.push(
                raised
                    .at(Location::file(&guide))
                    .hint("link what only some tasks need"),
            );
        }
        if has_codex && self.files.file("AGENTS.override.md").is_some() {
            let hidden = Diagnostic::new(
                Code::NotExported,
                "this hides `AGENTS.md` from Codex, and so all that is exported into it",
            );
            self.plan.diagnostics.push(
                hidden
                    .at(Location::file("AGENTS.override.md"))
                    .hint("move its text into `AGENTS.md`"),
            );
        }
        if self.layout.has_claude_bridge {
            let path = ProjectPath::from(CLAUDE_BRIDGE);
            let text = format!(
                "{}\n\n@{}\n",
                exported::notice(manifest),
                path.way_to(SHARED_GUIDE)
            );
            self.add_file((path, manifest.clone(), text.into()));
        }
        self.plan
    }

    fn add_file(&mut self, (path, source, content): skills::Copy) {
        // Where one tool's folder is a link to another's, the first copy serves both.
        self.plan
            .files
            .entry(self.files.real_path(&path))
            .or_insert((source, content));
    }

    fn without_imports(&self, text: &str, path: &ProjectPath, is_for_gemini: bool) -> String {
        rewrite::without_imports(text, is_for_gemini, |raw| {
            path.resolve(raw)
                .is_some_and(|it| self.files.file(it).is_some())
        })
    }

    fn is_open(&mut self, access: &Access, path: &ProjectPath) -> bool {
        let withheld = Diagnostic::new(
            Code::NotExported,
            "this is restricted, so its text is not exported",
        );
        let hint =
            "everyone who has the repository can read the tools' files: open it, or unbind it";
        self.plan.diagnostics.extend(
            access
                .is_restricted()
                .then(|| withheld.at(Location::file(path)).hint(hint)),
        );
        !access.is_restricted()
    }

    /// No tool fills in a variable, so its default is written.
    fn filled(&mut self, text: &str) -> String {
        let Some(variables) = &self.agent.variables else {
            return text.to_owned();
        };
        resolved(text, |name| {
            let default = variables.get(name).and_then(|it| it.value.default.clone());
            let unfilled = Diagnostic::new(
                Code::InvalidExport,
                format!("no coding tool can fill in `{name}`"),
            );
            self.plan.diagnostics.extend(default.is_none().then(|| {
                unfilled
                    .at(Location::file(&self.agent.path))
                    .hint("give the variable a `default`")
            }));
            default
        })
    }
}

fn pointer_heading(language: &Language) -> &'static str {
    match language.primary() {
        "de" => {
            "Bevor du an Dateien arbeitest, auf die eines dieser Muster passt, lies die Regel dahinter, sofern du sie noch nicht kennst:"
        }
        "pl" => {
            "Zanim zajmiesz się plikami pasującymi do jednego z tych wzorców, przeczytaj podaną obok regułę, jeśli jeszcze jej nie znasz:"
        }
        _ => {
            "Before you work on files that match one of these patterns, read the rule beside it, unless you have it already:"
        }
    }
}
