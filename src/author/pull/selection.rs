//! Chooses what a package gives: all that is asked for, and that the whole organisation may see.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::plain;
use crate::catalog::layout::{InputFolder, is_project_input};
use crate::catalog::{Agent, Audience, Catalog, Format, Package, PackageSource, Settings, View};
use crate::coding_tools::imports::{self, Dialect};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::error::Error;
use crate::files::remote::Fetched;
use crate::files::{Content, Files};
use crate::name::{self, ProjectPath};
use crate::order::IntoSet;
use crate::text::source::Source;
use crate::yaml::Spanned;
use crate::{checks, coding_tools, export, load};

pub(super) type Contents = BTreeMap<ProjectPath, Content>;

pub(super) struct Selected {
    pub contents: Contents,
    /// The settings of the package's own project.
    pub settings: Arc<Settings>,
    /// What the copy lacks.
    pub findings: Vec<Diagnostic>,
}

/// The patterns of `include`, each with whether it has matched.
struct Wanted<'a>(Vec<(&'a str, Option<regex::Regex>, bool)>);

/// `is_named` tells the agents that the project needs, whatever `include` says.
pub(super) fn select(
    name: &str,
    source: &PackageSource,
    fetched: &Fetched,
    is_named: impl Fn(&Agent) -> bool,
) -> Result<Selected, Error> {
    let refused = |why: String, hint| Error::refused(format!("cannot pull `{name}`: {why}"), hint);
    let (folder, top) = (
        Package::folder(name),
        ProjectPath::from(&source.path).join(""),
    );
    let mut wanted = Wanted(
        source
            .include
            .iter()
            .map(|raw| (&**raw, name::pattern(raw), false))
            .collect(),
    );
    let mut files = fetched.files.within(&top);
    let is_project = load::is_project(&files);
    if !is_project {
        let skills = plain::as_project(&files, &fetched.blank(), name, |name, path| {
            wanted.has(name, path)
        })?;
        let hint =
            "if the project or the skills are in a folder of that repository, name it as `path`";
        files = skills.ok_or_else(|| {
            refused(
                "it holds no katalog project, and no `SKILL.md`".to_owned(),
                hint,
            )
        })?;
    }
    let (catalog, mut found) = load::load_as(&files, |settings| {
        settings.sources.clear();
        settings.packages.clear();
    });
    let paths = shared_paths(&catalog, |name, path| {
        match catalog.agent(name).filter(|it| it.path == *path) {
            Some(agent) => wanted.has(name, path) && !source.include.is_empty() || is_named(agent),
            None => !is_project || wanted.has(name, path),
        }
    });
    if let Some((pattern, ..)) = wanted.0.iter().find(|(.., is_used)| !is_used) {
        return Err(refused(
            format!("`{pattern}` matches nothing there that the whole organisation may see"),
            "`include` takes names as `context` does, such as `engineering/**`",
        ));
    }
    // An error in what stays behind matters only if it leaves unclear who may see something.
    let is_apart = |path: &ProjectPath| {
        matches!(
            InputFolder::of(path),
            Some(InputFolder::Agents | InputFolder::Docs | InputFolder::Proposals)
        )
    };
    found.retain(|it| !it.path().is_some_and(is_apart) && it.code != Code::UnknownAgent);
    found.extend(
        checks::of_texts(&catalog)
            .into_iter()
            .filter(|it| it.path().is_some_and(|path| paths.contains(path))),
    );
    checks::set_levels(&catalog, &mut found);
    let mut contents = imported(&catalog, &files, &paths);
    for path in paths {
        if path.contains(['\\', ':']) {
            return Err(refused(
                format!("`{path}` is no name on every system"),
                "have it renamed, or leave it out with `include`",
            ));
        }
        contents.extend(
            files
                .content_if_any(&path)
                .map_err(|it| found.push(it))
                .ok()
                .flatten()
                .map(|content| (path, content)),
        );
    }
    Error::unless_clean(&Vec::from_iter(
        found.into_iter().map(|it| it.within(&folder)),
    ))?;
    let submodules = fetched
        .submodules()
        .map_err(|error| refused(error.to_string(), ""))?;
    let submodules = submodules
        .iter()
        .filter_map(|path| path.strip_prefix(&*top))
        .map(ProjectPath::from);
    let findings = submodules
        .filter(|path| !is_project || is_project_input(path) && !is_apart(path))
        .map(|path| {
            Diagnostic::new(
                Code::IgnoredFile,
                format!(
                    "`{path}` of `{name}` is a git submodule, whose files a pull does not fetch"
                ),
            )
            .at(Location::file(Settings::FILE))
            .hint("add that repository as a package of its own")
        });
    Ok(Selected {
        contents,
        settings: catalog.settings,
        findings: findings.collect(),
    })
}

/// The texts that the context files among `paths` import at any depth, as an export would take them.
fn imported(catalog: &Catalog, files: &Files, paths: &BTreeSet<ProjectPath>) -> Contents {
    let shared = LazyCell::new(|| coding_tools::shared_files(files));
    let is_shared = |path: &ProjectPath| load::is_open_to_all(files, catalog, &shared, path);
    let texts = catalog
        .files
        .iter()
        .filter(|it| it.format == Format::Md)
        .flat_map(|it| it.texts());
    let chosen = texts.filter(|it| paths.contains(it.path()));
    let bodies = chosen.map(|it| Arc::new(Source::new(it.path(), it.body().to_owned())));
    let mut contents = Contents::new();
    imports::walk(files, bodies, &[Dialect::Claude], |source, import| {
        let importer = (&source.path, &*source.text);
        let text = export::imported(catalog, files, importer, import, is_shared)?;
        let is_portable = !text.path.contains(['\\', ':']) && !text.path.within("/").contains("/.");
        if !is_portable || paths.contains(&text.path) {
            return None;
        }
        contents.insert(text.path.clone(), format!("{}\n", text.body).into());
        (text.format == Format::Md).then(|| Source::new(text.path, text.body))
    });
    contents
}

impl Wanted<'_> {
    fn has(&mut self, name: &str, path: &ProjectPath) -> bool {
        let spellings = [
            name,
            path,
            path.below_top(),
            path.folder().trim_end_matches('/'),
        ];
        let matching = self.0.iter_mut().filter(|(_, pattern, _)| {
            pattern
                .as_ref()
                .is_some_and(|it| spellings.iter().any(|own| it.is_match(own)))
        });
        matching.map(|(.., is_used)| *is_used = true).count() > 0 || self.0.is_empty()
    }
}

fn shared_paths(
    catalog: &Catalog,
    mut is_wanted: impl FnMut(&str, &ProjectPath) -> bool,
) -> BTreeSet<ProjectPath> {
    let view = View::new(Arc::new(catalog.clone()), Audience::Org);
    let documents = view
        .files()
        .map(|(_, it)| &**it)
        .chain(view.skills().map(|(_, it)| &it.document));
    let open = Vec::from_iter(documents.map(|it| (&*it.name, it.original.path())));
    let mut paths = open
        .iter()
        .filter(|(name, path)| is_wanted(name, path))
        .map(|(_, path)| (*path).clone())
        .into_set();
    let open = open.into_iter().map(|(_, path)| path).into_set();
    // An agent that is asked for brings what it needs. Any other comes if all of that does.
    let mut others = Vec::new();
    for agent in &catalog.agents {
        let Some(Needs { texts, files }) =
            needs(catalog, agent).filter(|it| it.texts.iter().all(|path| open.contains(path)))
        else {
            continue;
        };
        if is_wanted(&agent.id, &agent.path) {
            paths.extend(texts.into_iter().chain(files));
        } else if !texts.is_empty() {
            others.push((texts, files));
        }
    }
    others.retain(|(texts, _)| texts.iter().all(|it| paths.contains(it)));
    paths.extend(others.into_iter().flat_map(|(_, files)| files));
    let chosen = paths.clone();
    for text in view
        .files()
        .filter(|(_, it)| chosen.contains(it.original.path()))
        .flat_map(|(_, it)| it.texts())
    {
        paths.extend(text.sources().map(|source| source.path.clone()));
        let shown = text
            .local_links()
            .filter_map(|(_, to)| text.path().resolve(&to.path));
        paths.extend(shown.filter(|path| is_project_input(path) && view.image(path).is_some()));
    }
    for (_, skill) in view
        .skills()
        .filter(|(_, it)| chosen.contains(it.original.path()))
    {
        paths.extend(
            skill
                .paths()
                .map(|(_, path)| path)
                .chain(skill.texts().map(|text| text.path().clone())),
        );
    }
    let folders = paths
        .iter()
        .flat_map(|path| path.folders().chain([""]))
        .map(str::to_owned)
        .into_set();
    let settings = catalog
        .folder_settings
        .iter()
        .map(|(source, _)| source.path.clone());
    paths.extend(settings.filter(|path| folders.contains(path.folder())));
    paths
}

/// What has to travel with an agent.
#[derive(Default)]
struct Needs {
    /// Its context files and skills.
    texts: Vec<ProjectPath>,
    /// Its manifest, those of its bases and subagents, and its tools and schemas.
    files: Vec<ProjectPath>,
}

/// Gives `None` for an agent that has to stay behind, as it is or names something restricted or
/// something of another package.
fn needs(catalog: &Catalog, agent: &Arc<Agent>) -> Option<Needs> {
    let (mut needs, mut due) = (Needs::default(), vec![agent]);
    while let Some(agent) = due.pop() {
        if needs.files.contains(&agent.path) {
            continue;
        }
        if agent.access.is_restricted() || agent.access.undetermined || agent.is_ambiguous {
            return None;
        }
        needs.files.push(agent.path.clone());
        for raw in agent.base.iter().chain(&agent.subagents) {
            due.push(catalog.find_agent(raw.value.trim())?);
        }
        for agent in agent.with_overrides() {
            let is_name = |raw: &&Spanned<String>| !raw.value.contains('*');
            for raw in agent.written_files.iter().filter(is_name) {
                needs.texts.push(
                    catalog
                        .file(catalog.find_file(&raw.value)?)
                        .original
                        .path()
                        .clone(),
                );
            }
            for raw in agent.written_skills.iter().filter(is_name) {
                needs.texts.push(
                    catalog
                        .find_skill(raw.value.trim())?
                        .original
                        .path()
                        .clone(),
                );
            }
            // A pattern names no restricted file, and in the copy it matches none.
            let files = agent.bindings.iter().map(|it| &**catalog.file(it.file));
            let matched = files.chain(agent.skills.iter().map(|id| &catalog.skill(*id).document));
            needs.texts.extend(
                matched
                    .filter(|it| !it.access.is_restricted())
                    .map(|it| it.original.path().clone()),
            );
        }
        let is_open = |raw: &Spanned<String>| {
            let agents = catalog.find_agent(&raw.value).map(|it| &it.access);
            let files = catalog
                .find_file(&raw.value)
                .map(|id| &catalog.file(id).access);
            agents
                .into_iter()
                .chain(files)
                .chain(catalog.find_skill(&raw.value).map(|it| &it.access))
                .all(|it| !it.is_restricted())
        };
        if !agent
            .runtime
            .handoffs
            .iter()
            .chain(&agent.expected_agents)
            .chain(&agent.expected_reads)
            .all(is_open)
        {
            return None;
        }
        for source in agent.runtime.sources() {
            let path = &source.value.path;
            catalog
                .attachments
                .get(path)
                .filter(|it| !it.access.is_restricted())?;
            needs.files.push(path.clone());
        }
    }
    Some(needs)
}
