//! The repository as it is before an import.

use std::collections::HashSet;

use super::source::Tools;
use crate::catalog::layout::{InputFolder, is_litter};
use crate::catalog::{Agent, Catalog, CodingTool, Format};
use crate::coding_tools::exported::{self, Record};
use crate::coding_tools::{self, Shelf, front_matter};
use crate::diagnostic::Diagnostic;
use crate::files::{self, Files, InputFile};
use crate::load;
use crate::name::{self, ProjectPath};
use crate::text::source::Source;

pub(super) struct Survey<'a> {
    pub files: &'a Files,
    /// It holds what each of `tools` loads.
    pub catalog: &'a Catalog,
    /// What reading them has found.
    pub found: &'a [Diagnostic],
    pub tools: &'a Tools,
    /// The files that everyone who has the repository has.
    pub shared: &'a [InputFile],
    pub record: &'a Record,
}

/// The names that the project's sources have, in one letter case.
pub(super) struct Names(HashSet<(InputFolder, String)>);

impl<'a> Survey<'a> {
    pub fn tool_agents(&self) -> impl Iterator<Item = (CodingTool, &'a Agent)> {
        let agents = self.catalog.agents.iter().filter(|it| it.origin.is_tool());
        agents.filter_map(|it| Some((it.origin.tool()?, &**it)))
    }

    /// The text at `path`, if it has any and everyone may read it.
    pub fn open(&self, path: &ProjectPath) -> Option<Source> {
        let file = self.files.file(path)?;
        let is_open = load::is_open_to_all(self.files, self.catalog, self.shared, path);
        self.files.source(&file).ok().filter(|_| is_open)
    }

    /// The files that people have written in the folders that `shelves_of` gives, each with its name
    /// there and the tools that read it.
    pub fn shelved(&self, shelves_of: fn(CodingTool) -> &'static [Shelf]) -> Vec<Shelved<'a>> {
        let mut all = Vec::<Shelved<'_>>::new();
        for &tool in self.tools {
            for (at, (home, ending)) in shelves_of(tool).iter().enumerate() {
                let extension = ending.rsplit('.').next().unwrap_or_default();
                let own = files::under(self.shared, home).iter().filter(|it| {
                    it.path.extension() == extension
                        && !is_litter(&it.path)
                        && it.path.stem() != "README"
                        && !self.record.files.contains_key(&*it.real)
                });
                for file in own {
                    let place = all
                        .iter()
                        .position(|it| it.file.real == file.real)
                        .unwrap_or_else(|| {
                            let name = &file.path[home.len()..];
                            let name = name
                                .strip_suffix(ending)
                                .unwrap_or(&name[..name.len() - extension.len() - 1]);
                            all.push(Shelved {
                                file,
                                name,
                                tools: Tools::new(),
                                owners: Tools::new(),
                            });
                            all.len() - 1
                        });
                    all[place].tools.insert(tool);
                    all[place].owners.extend((at == 0).then_some(tool));
                }
            }
        }
        all
    }

    /// The text of `shelved`, or why it has to stay.
    pub fn readable(&self, shelved: &Shelved<'_>) -> Result<Source, &'static str> {
        let source = self
            .open(&shelved.file.path)
            .ok_or("it is restricted, personal or no text")?;
        if !coding_tools::is_input(&shelved.file.real) {
            return Err("it is a link to a file outside the tools' folders");
        }
        if front_matter::read(&source.text).unclosed.is_some() {
            return Err("its front matter is not closed");
        }
        Ok(source)
    }

    /// The symbolic links that lead right to the file at `real`, from where a tool looks.
    pub fn links_to(&self, real: &ProjectPath) -> Vec<ProjectPath> {
        let links = self
            .shared
            .iter()
            .filter(|it| it.real == *real && it.path != *real);
        let own = links.map(|it| {
            self.files
                .real_path(&it.path.folder().trim_end_matches('/').into())
                .join(it.path.file_name())
        });
        own.filter(|it| it != real && coding_tools::is_input(it))
            .collect()
    }

    pub fn names(&self) -> Names {
        let catalog = self.catalog;
        let files = catalog
            .files
            .iter()
            .filter(|it| it.origin.is_ours())
            .map(|it| (InputFolder::Context, name::fold(&it.name)));
        let skills = catalog
            .skills
            .iter()
            .filter(|it| !it.origin.is_named_by_path())
            .map(|it| (InputFolder::Skills, crate::export::name_of(&it.name)));
        let manifests = catalog
            .manifests
            .keys()
            .filter(|it| InputFolder::Agents.holds(it))
            .map(|it| name::fold(it.stem()));
        let agents = manifests
            .chain(self.tools.iter().map(ToString::to_string))
            .map(|id| (InputFolder::Agents, id));
        Names(files.chain(skills).chain(agents).collect())
    }

    /// A free name for a context file, and its path.
    pub fn new_text(&self, wanted: &str, names: &mut Names) -> (String, ProjectPath) {
        let home = self.catalog.settings.home(InputFolder::Context);
        let path = |name: &str| InputFolder::Context.join(&format!("{name}.{}", Format::Md));
        // A dot would make a translation of it, and some tools take `claude.md` for a guide.
        let mut wanted = [
            ProjectPath::from(home).below_top(),
            &name::slug(&wanted.replace('.', "-")),
        ]
        .concat();
        if coding_tools::is_guide(&path(&wanted)) {
            wanted += "-text";
        }
        let name = name::numbered(&wanted, |it| {
            !self.files.has(&path(it)) && names.claim(InputFolder::Context, it)
        });
        (name.clone(), path(&name))
    }
}

/// A subagent or a command.
pub(super) struct Shelved<'a> {
    pub file: &'a InputFile,
    /// Its path in its tool's folder, without the ending.
    pub name: &'a str,
    pub tools: Tools,
    /// The tools in whose own folder it is.
    pub owners: Tools,
}

impl Names {
    pub fn has(&self, folder: InputFolder, name: &str) -> bool {
        self.0.contains(&(folder, name::fold(name)))
    }

    pub fn claim(&mut self, folder: InputFolder, name: &str) -> bool {
        self.0.insert((folder, name::fold(name)))
    }
}

/// Whether some project has exported `body`, or a part of it.
pub(super) fn is_exported(body: &str) -> bool {
    body.starts_with(exported::NOTICE) || exported::block(body) != Ok(None)
}
