//! Reads the skills in a tool's folders.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::SKILL_FILE;
use super::file::File;
use super::front_matter::Syntax;
use super::loader::Loader;
use super::repository::{Repository, left_out};
use super::skill_rules::{invalid_description, invalid_name, restricted_part};
use crate::catalog::{Document, Format, Origin, Skill, SkillFile};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::InputFile;
use crate::name::ProjectPath;
use crate::order::Order;
use crate::parallel;

/// How one tool takes its skills.
#[derive(Clone, Copy)]
pub(super) struct Rules {
    /// Of two skills with one name, that in the earlier folder wins.
    pub folders: &'static [&'static str],
    /// Such folders count below the root too, for work there.
    pub is_nested: bool,
    pub depth: Depth,
    pub syntax: Syntax,
    /// It passes over a skill without these keys.
    pub required: &'static [&'static str],
    /// It passes over a skill whose description has more characters.
    pub longest_description: usize,
    /// It keeps both of two skills with one name.
    pub keeps_namesakes: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    /// A skill's folder lies right in that of the skills.
    Flat,
    /// Folders between them are groups.
    Grouped,
    /// A `SKILL.md` inside a skill is a skill too.
    Any,
}

impl Rules {
    pub const fn in_folders(folders: &'static [&'static str]) -> Self {
        Self {
            folders,
            is_nested: false,
            depth: Depth::Flat,
            syntax: Syntax::Broken,
            required: &[],
            longest_description: usize::MAX,
            keeps_namesakes: false,
        }
    }
}

/// A skill as one tool found it.
#[derive(Clone)]
pub(super) struct Found<'a> {
    pub skill: Arc<Skill>,
    pub file: Arc<File>,
    /// The path of the skill's `SKILL.md`, before links are resolved.
    pub path: &'a ProjectPath,
    /// It is for work in this folder, which is empty for the root.
    pub scope: &'a str,
    /// The folder of skills that holds this one.
    pub home: &'a str,
}

impl Found<'_> {
    /// Its `name`, or else that of its folder.
    pub fn stated_name(&self) -> String {
        self.file
            .front_matter
            .text("name")
            .map_or_else(|| self.skill.name.clone(), |it| it.value)
    }

    fn groups(&self) -> usize {
        self.path[self.home.len()..]
            .matches('/')
            .count()
            .saturating_sub(1)
    }
}

/// The skills that have been read, by the path of their `SKILL.md`. Several tools share a folder.
#[derive(Default)]
pub(super) struct Skills(pub HashMap<ProjectPath, Option<WithFile>>);

type WithFile = (Arc<Skill>, Arc<File>);

impl Skills {
    /// Those that the tool takes, sorted by name.
    pub fn of<'a>(&mut self, rules: Rules, loader: &mut Loader<'a>) -> Vec<Found<'a>> {
        let repository = loader.repository;
        let mains: Vec<_> = rules
            .folders
            .iter()
            .flat_map(|folder| mains(folder, rules, repository))
            .collect();
        let unread = mains
            .iter()
            .filter(|(.., main)| !self.0.contains_key(&main.path));
        let read = parallel::map(unread, |(.., main)| {
            let mut found = Vec::new();
            (
                (main.path.clone(), skill(main, repository, &mut found)),
                found,
            )
        });
        for ((path, skill), found) in read {
            self.0.insert(path, skill);
            loader.diagnostics.extend(found);
        }
        let (mut taken, mut paths, mut names) = (Vec::new(), HashSet::new(), HashMap::new());
        for (scope, home, main) in mains {
            let Some((skill, file)) = self.0[&main.path].clone() else {
                continue;
            };
            let found = Found {
                skill,
                file,
                path: &main.path,
                scope,
                home,
            };
            if let Some((place, why, hint)) = refusal(&found, rules) {
                loader.skip(place, &why, &hint);
            } else if paths.insert(found.file.path().clone()) {
                let first = names
                    .entry((scope, found.skill.name.clone()))
                    .or_insert(found.path);
                if *first != found.path && rules.keeps_namesakes {
                    let message = format!(
                        "{} lists this skill twice: it also finds `{first}`",
                        loader.tool.name()
                    );
                    loader.report(
                        Diagnostic::new(Code::LoadedTwice, message)
                            .about(*first)
                            .at(Location::file(found.path))
                            .hint("delete this one, or give it another name"),
                    );
                }
                taken.extend((*first == found.path || rules.keeps_namesakes).then_some(found));
            }
        }
        taken.sort_by_cached_key(|it| it.skill.name.to_lowercase());
        taken
    }
}

/// Each `SKILL.md` in a folder of skills, with its scope and that folder.
fn mains<'a>(
    folder: &str,
    rules: Rules,
    repository: &'a Repository<'a>,
) -> Vec<(&'a str, &'a str, &'a InputFile)> {
    let mut mains = repository.in_any_folder(|path| {
        Some(
            &path[..path
                .find(folder)
                .filter(|_| path.file_name() == SKILL_FILE)?],
        )
    });
    mains.retain(|(scope, _)| rules.is_nested || scope.is_empty());
    mains.order_by_key(|(_, main)| main.path.folder());
    if rules.depth != Depth::Any {
        // A `SKILL.md` inside a skill is one of that skill's files.
        mains.dedup_by(|(_, inner), (_, outer)| {
            inner.path.starts_with(outer.path.folder()) && !outer.path.folder().ends_with(folder)
        });
    }
    let mains = mains
        .into_iter()
        .map(|(scope, main)| (scope, &main.path[..scope.len() + folder.len()], main));
    mains
        .filter(|(_, home, main)| main.path.folder() != *home)
        .collect()
}

/// Where, why, and what mends it, if the tool passes over the skill.
fn refusal(found: &Found<'_>, rules: Rules) -> Option<(Location, String, String)> {
    let file = &found.file;
    if rules.depth == Depth::Flat && found.groups() > 0 {
        let hint = format!("move its folder to `{}{}`", found.home, found.skill.name);
        return Some((
            Location::file(found.path),
            "it looks for skills only one folder deep".to_owned(),
            hint,
        ));
    }
    let is_long = file.summary().chars().count() > rules.longest_description;
    file.refusal(rules.syntax, rules.required)
        .or(is_long.then(|| {
            (
                file.at("description"),
                "its description is too long".to_owned(),
                format!(
                    "keep it to {} characters",
                    crate::text::numbers::grouped(rules.longest_description)
                ),
            )
        }))
}

fn skill(
    main: &InputFile,
    repository: &Repository<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<(Arc<Skill>, Arc<File>)> {
    let (file, home) = (repository.open(main)?, main.path.folder());
    let name = home.trim_end_matches('/').rsplit('/').next()?;
    let stated = file.front_matter.text("name");
    let invalid = invalid_name(stated.as_ref().map_or(name, |stated| &stated.value), name);
    diagnostics.extend(invalid.map(|invalid| invalid.at(file.at("name"))));
    diagnostics.extend(invalid_description(&file.text));

    let others = repository
        .under(home, "")
        .filter(|found| found.path != main.path);
    let read = |found| {
        let source = repository.source(found)?;
        restricted_part(
            &source,
            &file.access,
            &repository.folder_access(&source.path),
        )
        .map_or(Ok(source), Err)
    };
    let files = others.filter_map(|found| match read(found) {
        Ok(source) => Some(SkillFile {
            name: found.path[home.len()..].to_owned(),
            source: Arc::new(source),
        }),
        Err(diagnostic) => {
            // Pictures and fonts are at home in a skill; a bundle just cannot carry them.
            let is_text = Format::of_path(&found.path).is_some();
            let is_binary = !is_text && matches!(diagnostic.code, Code::NotUtf8 | Code::Limit);
            diagnostics.extend((!is_binary).then(|| left_out(diagnostic)));
            None
        }
    });
    let skill = Skill {
        document: Document {
            access: file.access.clone(),
            origin: Origin::CodingTool,
            ..Document::new(name.to_owned(), Format::Md, (*file.text).clone())
        },
        files: files.collect(),
        assets: Vec::new(),
    };
    Some((Arc::new(skill), file))
}
