//! Makes context files of the guides and the rules.

use std::collections::{BTreeMap, HashMap};

use super::super::settings::Setting;
use super::relocation::{self, Moves, home, is_guide_or_rule};
use super::skills::Command;
use super::source::{
    Listing, NEVER_LOADED, NewContent, NewFile, RESTRICTED, Remarks, Source, Tools, markdown,
    only_for,
};
use super::survey::{Names, Survey, is_exported};
use crate::catalog::layout::{InputFolder, is_personal};
use crate::catalog::{Binding, CodingTool, Document, Format, Mode, all_in};
use crate::coding_tools::front_matter::FOREIGN_KEYS;
use crate::coding_tools::imports::{self, Dialect};
use crate::coding_tools::{self, codex, cursor, front_matter};
use crate::diagnostic::Code;
use crate::export::{Extent, Reach};
use crate::load;
use crate::name::ProjectPath;
use crate::order::IntoSet;

const SCOPE_KEYS: [&str; 5] = ["alwaysApply", "applyTo", "description", "globs", "paths"];

/// One file, and how each tool loads it.
struct Loaded<'a> {
    file: &'a Document,
    reaches: Vec<Reach>,
}

/// The files that have one text.
struct Copies<'a> {
    files: Vec<&'a Document>,
    reaches: Vec<Reach>,
}

/// Gives the sources, and the rules that only the user calls.
pub(super) fn sources(
    survey: &Survey<'_>,
    names: &mut Names,
    remarks: &mut Remarks,
) -> (Vec<Source>, Vec<Command>) {
    let (own, others): (Vec<_>, Vec<_>) = loaded(survey)
        .into_iter()
        .partition(|it| is_guide_or_rule(it.path()));
    let (mut all, mut commands) = (Vec::new(), Vec::new());
    for copies in copies(survey, own, remarks) {
        let text = &copies.files[0].original;
        match &copies.reaches[..] {
            [] => copies
                .paths()
                .for_each(|path| remarks.leave(path, NEVER_LOADED)),
            [
                Reach {
                    extent: Extent::OnDemand,
                    tools,
                },
            ] if copies.description().is_none() => commands.push(Command {
                name: stem(text.path()).to_owned(),
                settings: String::new(),
                body: text.body().to_owned(),
                paths: copies.paths().cloned().collect(),
                tools: tools.clone(),
            }),
            _ => all.push(copies),
        }
    }
    let texts = Vec::from_iter(
        all.iter()
            .map(|it| (it.files[0].original.path(), it.files[0].original.body()))
            .filter(|(_, body)| body.split_whitespace().any(|it| !it.starts_with('@'))),
    );
    for pair in coding_tools::near_copies(&texts) {
        remarks
            .drifted
            .push(<[_; 2]>::from(pair).map(|at| (texts[at].0.clone(), texts[at].1.to_owned())));
    }
    // Cursor cuts a long guide, and no rule. A text that names its tools stays a rule.
    let always = all
        .iter()
        .filter(|it| it.reaches[0].extent == Extent::ALWAYS);
    let size: usize = always.map(|it| it.files[0].original.body().len()).sum();
    let is_crowded = survey.tools.contains(&CodingTool::Cursor) && size > cursor::LARGEST_GUIDE / 2;
    let mut sources = Vec::from_iter(all.iter().map(|it| it.source(survey, names, is_crowded)));
    for other in others
        .iter()
        .filter(|it| it.reaches.iter().any(|it| it.extent != Extent::OnDemand))
    {
        let (links, is_imported) = (
            survey.links_to(other.path()),
            sources.iter().any(|it| it.imports.contains(other.path())),
        );
        if links.is_empty() && !is_imported {
            remarks.leave(
                other.path(),
                "a tool loads it for its settings, or for a file that stays",
            );
        } else {
            sources.extend(other.importer(survey, &all, links, names));
        }
    }
    (sources, commands)
}

/// Guides come before rules, as they do for the tools.
fn loaded<'a>(survey: &Survey<'a>) -> Vec<Loaded<'a>> {
    let mut all = BTreeMap::new();
    for (tool, agent) in survey.tool_agents() {
        for binding in &agent.bindings {
            let file = &**survey.catalog.file(binding.file);
            let path = file.original.path();
            let order = (
                home(path),
                coding_tools::home_of_rule(path).is_some(),
                path.file_name() != "AGENTS.md",
                path,
            );
            let loaded = all.entry(order).or_insert(Loaded {
                file,
                reaches: Vec::new(),
            });
            let extents = extents(survey, tool, binding, path).into_iter();
            loaded.reaches.extend(extents.map(|extent| Reach {
                extent,
                tools: Tools::from([tool]),
            }));
        }
    }
    all.into_values().collect()
}

fn extents(
    survey: &Survey<'_>,
    tool: CodingTool,
    binding: &Binding,
    path: &ProjectPath,
) -> Vec<Extent> {
    let globs = binding.envelope.as_ref().map_or(&[][..], |it| &it.globs);
    let folder_of = |glob: &String| {
        let folder = glob
            .strip_suffix("**")?
            .replace("[[]", "[")
            .replace("[]]", "]");
        let is_nested = coding_tools::home_of_rule(path).is_none_or(|home| home == folder);
        (is_nested && folder.ends_with('/') && all_in(&folder) == *glob)
            .then_some(Extent::Folder(folder))
    };
    match binding.mode {
        // A `CLAUDE.md` at the top hides every nested `AGENTS.md`, which nobody means it to.
        Mode::Off if tool == CodingTool::ClaudeCode && is_hidden_from_afar(survey, path) => {
            vec![Extent::Folder(home(path).to_owned())]
        }
        Mode::Off => Vec::new(),
        // Careti loads every nested guide from the start, and will do so again.
        Mode::Inject if tool == CodingTool::Careti => vec![Extent::Folder(home(path).to_owned())],
        Mode::Inject => vec![Extent::ALWAYS],
        Mode::Link if binding.paths.is_empty() => vec![Extent::OnDemand],
        Mode::Link if let Some(folders) = globs.iter().map(folder_of).collect() => folders,
        Mode::Link if tool == CodingTool::ClaudeCode => {
            vec![Extent::Paths(as_meant(survey, globs, &binding.paths))]
        }
        Mode::Link => vec![Extent::Paths(globs.to_vec())],
    }
}

fn is_hidden_from_afar(survey: &Survey<'_>, path: &ProjectPath) -> bool {
    let has_own_guide = ["CLAUDE.md", ".claude/CLAUDE.md"].iter().any(|name| {
        survey
            .files
            .has(&ProjectPath::from(*name).within(home(path)))
    });
    path.file_name() == "AGENTS.md"
        && !has_own_guide
        && survey
            .found
            .iter()
            .any(|it| it.code == Code::NeverLoaded && it.path() == Some(path))
}

/// To Claude Code, each glob matches both files and folders. Most are plainly meant for one of them.
fn as_meant(survey: &Survey<'_>, globs: &[String], written: &[String]) -> Vec<String> {
    let is_meant = |glob: &&String| match glob.strip_suffix("/**") {
        Some(stem)
            if written
                .iter()
                .any(|it| it.ends_with("/**") && glob.ends_with(it.as_str()))
                || stem.is_empty() =>
        {
            true
        }
        Some(stem) => {
            let is_file_name = stem
                .rsplit('/')
                .next()
                .is_some_and(|name| name.trim_start_matches('.').contains('.'));
            !(is_file_name
                || stem.ends_with("**/*")
                || survey.files.file(stem.trim_start_matches("**/")).is_some())
        }
        None => written
            .iter()
            .all(|it| ![format!("{glob}/**"), format!("{glob}/")].contains(it)),
    };
    globs.iter().filter(is_meant).cloned().collect()
}

fn copies<'a>(
    survey: &Survey<'_>,
    loaded: Vec<Loaded<'a>>,
    remarks: &mut Remarks,
) -> Vec<Copies<'a>> {
    let (mut all, mut places) = (Vec::<Copies<'_>>::new(), HashMap::new());
    let anywhere = InputFolder::Context.join("text");
    for loaded in loaded {
        if let Some(why) = loaded.obstacle(survey) {
            remarks.leave(loaded.path(), why);
            continue;
        }
        let body = relocation::reimported(
            survey.files,
            loaded.file.original.body(),
            loaded.path(),
            &anywhere,
        );
        let text =
            relocation::relinked(survey.files, &body, loaded.path(), &anywhere, &Moves::new());
        // A file that only imports others leaves no text, and is no copy of another such file.
        let key = (text.is_empty().then(|| loaded.path().clone()), text);
        let place = *places.entry(key).or_insert(all.len());
        if place == all.len() {
            all.push(Copies {
                files: Vec::new(),
                reaches: Vec::new(),
            });
        }
        all[place].files.push(loaded.file);
        all[place].reaches.extend(loaded.reaches);
    }
    for copies in &mut all {
        let each = std::mem::take(&mut copies.reaches);
        copies.reaches = Reach::merged(each.iter().cloned());
        let is_kept = |own: &Reach| copies.reaches.iter().any(|it| it.extent == own.extent);
        if copies.files.len() > 1 && !each.iter().all(is_kept) {
            remarks
                .widened
                .push(copies.files[0].original.path().clone());
        }
    }
    all
}

impl Loaded<'_> {
    fn path(&self) -> &ProjectPath {
        self.file.original.path()
    }

    /// Why an export could not give the tools what this file gives them.
    fn obstacle(&self, survey: &Survey<'_>) -> Option<&'static str> {
        let (text, path) = (&self.file.original, self.path());
        let has_flawed_glob = |it: &Reach| matches!(&it.extent, Extent::Paths(globs) if globs.iter().any(|it| load::glob_flaw(it).is_some()));
        let is_private = |import: &imports::Import| match imports::resolve(path, import.bare_path())
        {
            Some(target) if survey.files.file(&target).is_some() => survey.open(&target).is_none(),
            target => import.looks_like_a_file() && target.is_none_or(|it| is_personal(&it)),
        };
        let front_matter = front_matter::read(&text.source.text);
        let obstacles = [
            (self.file.access.is_restricted(), RESTRICTED),
            (is_exported(text.body()), "another project has exported it"),
            (self.file.format != Format::Md, "it is not Markdown"),
            (text.body().is_empty(), "it has no text"),
            (
                path.file_name() == codex::OVERRIDE,
                "it is Codex's way to hide `AGENTS.md`",
            ),
            (
                front_matter.unclosed.is_some(),
                "its front matter is not closed",
            ),
            (
                front_matter.field("excludeAgent").is_some(),
                "katalog has no `excludeAgent`",
            ),
            (
                self.reaches.iter().any(has_flawed_glob),
                "its globs have a `!`, which each tool reads in its own way",
            ),
            (
                imports::of_files(survey.files, path, text.body(), Dialect::Claude)
                    .iter()
                    .any(is_private),
                "it imports a file that is personal, ignored or restricted",
            ),
        ];
        obstacles
            .into_iter()
            .find_map(|(holds, why)| holds.then_some(why))
    }

    /// This file is no tool's own, and stays. It gets a source that imports it, unless one of `texts`
    /// does so for all who load it now.
    fn importer(
        &self,
        survey: &Survey<'_>,
        texts: &[Copies<'_>],
        links: Vec<ProjectPath>,
        names: &mut Names,
    ) -> Option<Source> {
        let importers = texts
            .iter()
            .filter(|it| it.imports(survey, &[Dialect::Claude]).contains(self.path()));
        let served = Vec::from_iter(importers.flat_map(|it| &it.reaches));
        let is_served = |own: &Reach| {
            served
                .iter()
                .any(|it| it.extent.covers(&own.extent) && it.tools.is_superset(&own.tools))
        };
        let reaches = Reach::merged(self.reaches.iter().filter(|it| !is_served(it)).cloned());
        if reaches.is_empty() && links.is_empty() {
            return None;
        }
        let mut source = Source {
            imports: vec![self.path().clone()],
            ..empty_source(links, &reaches)
        };
        for reach in &reaches {
            let (name, path) = survey.new_text(self.path().stem(), names);
            let body = imports::of(&path, self.path());
            let content = NewContent::Text(markdown(
                &settings(reach, reach.tools != *survey.tools),
                &body,
            ));
            source.names.push(name);
            source.files.push(NewFile {
                path,
                from: Vec::new(),
                content,
            });
        }
        Some(source)
    }
}

impl Copies<'_> {
    fn paths(&self) -> impl Iterator<Item = &ProjectPath> {
        self.files.iter().map(|it| it.original.path())
    }

    fn description(&self) -> Option<&str> {
        self.files.iter().find_map(|it| it.original.description())
    }

    fn imports(&self, survey: &Survey<'_>, dialects: &[Dialect]) -> Vec<ProjectPath> {
        let each = self.files.iter().map(|it| {
            relocation::imported(
                survey.files,
                it.original.body(),
                it.original.path(),
                dialects,
            )
        });
        each.flatten().collect()
    }

    fn source(&self, survey: &Survey<'_>, names: &mut Names, is_crowded: bool) -> Source {
        let text = &self.files[0].original;
        let originals = self
            .paths()
            .flat_map(|path| survey.links_to(path).into_iter().chain([path.clone()]));
        let mut source = Source {
            copies: self.files.len(),
            imports: self.imports(
                survey,
                &[Dialect::Claude, Dialect::Copilot, Dialect::Gemini],
            ),
            ..empty_source(originals.collect(), &self.reaches)
        };
        let front_matter = front_matter::read(text.front_matter());
        let others = front_matter.as_yaml(
            text.front_matter(),
            &[&SCOPE_KEYS[..], &FOREIGN_KEYS].concat(),
        );
        let description = self
            .description()
            .map(|it| format!("description: {}\n", Setting::line(it).written(false)));
        for reach in &self.reaches {
            let mut wanted = wanted_name(text.path(), &reach.extent);
            if let Some(tool) = reach
                .tools
                .first()
                .filter(|_| names.has(InputFolder::Context, &wanted))
            {
                wanted = format!("{wanted}-{tool}");
            }
            let (name, path) = survey.new_text(&wanted, names);
            let body = relocation::reimported(survey.files, text.body(), text.path(), &path);
            if body.trim().is_empty() {
                continue;
            }
            let stays_a_rule = is_crowded
                && reach.extent == Extent::ALWAYS
                && !coding_tools::is_guide(text.path());
            let settings = [
                description.as_deref().unwrap_or_default(),
                &settings(reach, stays_a_rule || reach.tools != *survey.tools),
                &others,
            ]
            .concat();
            source.names.push(name);
            source.files.push(NewFile {
                path,
                from: self.paths().cloned().collect(),
                content: NewContent::Markdown { settings, body },
            });
        }
        source
    }
}

fn empty_source(originals: Vec<ProjectPath>, reaches: &[Reach]) -> Source {
    let tools = reaches.iter().flat_map(|it| &it.tools).copied().into_set();
    Source {
        listing: Listing::Context,
        names: Vec::new(),
        tools,
        originals,
        copies: 1,
        imports: Vec::new(),
        files: Vec::new(),
    }
}

fn settings(reach: &Reach, names_tools: bool) -> String {
    let scope = match &reach.extent {
        Extent::Folder(folder) if folder.is_empty() => String::new(),
        Extent::Folder(folder) => format!(
            "folder: {}\n",
            Setting::line(folder.trim_end_matches('/')).written(false)
        ),
        Extent::Paths(globs) => {
            let is_implied = |glob: &String| globs.contains(&format!("**/{glob}"));
            format!(
                "paths: {}\n",
                Setting::Names(globs.iter().filter(|it| !is_implied(it)).cloned().collect())
                    .written(false)
            )
        }
        Extent::OnDemand => "mode: link\n".to_owned(),
    };
    if names_tools {
        scope + &only_for(&reach.tools)
    } else {
        scope
    }
}

fn stem(path: &ProjectPath) -> &str {
    path.stem().trim_end_matches(".instructions")
}

fn wanted_name(path: &ProjectPath, extent: &Extent) -> String {
    let folder = match extent {
        Extent::Folder(folder) => folder.replace('/', "-"),
        _ => String::new(),
    };
    let name = match &*path.file_name().to_lowercase() {
        _ if !coding_tools::is_guide(path) => stem(path),
        "claude.md" => "claude-guide",
        "gemini.md" => "gemini-guide",
        "copilot-instructions.md" => "copilot-guide",
        ".cursorrules" => "cursor-guide",
        _ => "guide",
    };
    folder + name
}
