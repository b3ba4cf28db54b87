//! Resolves the names and patterns of a manifest into bindings.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::modes::{Bound, Modes};
use crate::catalog::layout::InputFolder;
use crate::catalog::{
    Access, Agent, Binding, Catalog, Delivery, Document, FileId, FileIndex, Mode, SkillId, all_in,
};
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::name;
use crate::yaml::{Reader, Spanned};

/// A typo is compared only with this many names on either side of it, so that time stays linear.
const NEIGHBOURS: usize = 100;

pub(super) struct Resolver<'a> {
    catalog: &'a Catalog,
    names: FileIndex,
    /// For each name without its folders, the files that have it. It is made for the first typo.
    by_last_part: OnceLock<HashMap<&'a str, Vec<&'a Document>>>,
    /// Many agents write the same pattern.
    matches: Mutex<HashMap<String, Arc<[FileId]>>>,
}

impl<'a> Resolver<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            names: FileIndex::new(&catalog.files),
            by_last_part: OnceLock::new(),
            matches: Mutex::default(),
        }
    }

    /// A name as its file has it, or a pattern as it was typed.
    pub fn canonical<'n>(&'n self, raw: &'n str) -> &'n str {
        self.names
            .find(raw)
            .map_or(raw, |id| &self.catalog.file(id).name)
    }

    pub fn find(&self, raw: &str) -> Option<FileId> {
        self.names.find(raw)
    }

    /// The files of `opening` come first, as instructions. A name beats a pattern wherever it
    /// stands. Of two patterns, the first gives a file's place and the last its mode.
    pub fn bindings(
        &self,
        agent: &Agent,
        opening: &[Spanned<String>],
        context: &Modes,
        reader: &mut Reader<'_>,
    ) -> Vec<Binding> {
        let injected = opening
            .iter()
            .map(|name| (name.clone(), Some(Bound::Mode(Mode::Inject))));
        let entries: Vec<_> = injected.chain(context.0.iter().cloned()).collect();
        let named: HashSet<_> = entries
            .iter()
            .filter_map(|(name, _)| self.names.find(&name.value))
            .collect();
        let mut bindings = Vec::<Binding>::new();
        let mut places = HashMap::new();
        for (at, (raw, mode)) in entries.iter().enumerate() {
            let as_instructions = at < opening.len();
            let by_name = self.names.find(&raw.value);
            let files = match by_name {
                Some(id) => self.named(agent, id, raw, reader).into_iter().collect(),
                None if raw.value.contains('*') && !as_instructions => {
                    // A pattern that starts with `*` names no folder that could have moved.
                    let is_needed = agent.is_published()
                        && !raw.value.starts_with('*')
                        && !matches!(mode, Some(Bound::Mode(Mode::Off)));
                    self.matching(agent, raw, is_needed, reader)
                }
                None => {
                    reader.report(&raw.span, self.unknown_file(agent, &raw.value));
                    continue;
                }
            };
            for id in files
                .into_iter()
                .filter(|id| by_name.is_some() || !named.contains(id))
            {
                let binding = Binding {
                    as_instructions,
                    ..self.binding(agent, id, mode.as_ref(), raw)
                };
                let place = *places.entry(id).or_insert(bindings.len());
                match bindings.get_mut(place) {
                    None => bindings.push(binding),
                    Some(earlier) if by_name.is_none() => *earlier = binding,
                    Some(earlier) => {
                        let file = self.catalog.file(id);
                        let first = Location::span(reader.source, earlier.span.clone());
                        let message = format!("`{}` is bound twice", file.name);
                        let twice = Diagnostic::new(Code::DuplicateKey, message)
                            .also(first, "first bound here")
                            .about(file.original.path());
                        reader.report(&raw.span, twice.hint("keep one of the two"));
                    }
                }
            }
        }
        bindings
    }

    pub fn skills(
        &self,
        agent: &Agent,
        names: &[Spanned<String>],
        reader: &mut Reader<'_>,
    ) -> Vec<SkillId> {
        let skills = &self.catalog.skills;
        let mut ids = Vec::new();
        for raw in names {
            if raw.value.contains('*') {
                let mut matching = self.matching_skills(agent, raw, reader);
                matching.retain(|id| !ids.contains(id));
                ids.append(&mut matching);
                continue;
            }
            let folded = name::fold(raw.value.trim());
            let Some(at) = skills.iter().position(|it| name::fold(&it.name) == folded) else {
                reader.report(&raw.span, self.unknown_skill(agent, &raw.value));
                continue;
            };
            let skill = &skills[at];
            if !may_bind(agent, &skill.access) {
                let refused = not_granted(agent, &skill.name).about(skill.original.path());
                reader.report(&raw.span, refused);
            } else if skill.enabled && !ids.contains(&SkillId(at)) {
                ids.push(SkillId(at));
            }
        }
        ids
    }

    fn matching_skills(
        &self,
        agent: &Agent,
        pattern: &Spanned<String>,
        reader: &mut Reader<'_>,
    ) -> Vec<SkillId> {
        let raw = name::normalize(pattern.value.trim());
        let expression = name::pattern(&raw);
        let all = (0..).map(SkillId).zip(&self.catalog.skills);
        let matching = Vec::from_iter(all.filter(|(_, skill)| {
            (skill.origin.matches_wildcards() || !raw.starts_with('*'))
                && may_bind(agent, &skill.access)
                && expression
                    .as_ref()
                    .is_some_and(|it| it.is_match(&skill.name))
        }));
        if matching.is_empty() {
            let empty = Diagnostic::new(Code::EmptyPattern, format!("`{raw}` matches no skill"))
                .hint("`*` matches the project's own skills, and `company/*` those of a package");
            let is_needed = agent.is_published() && !raw.starts_with('*');
            reader.report(
                &pattern.span,
                empty.quoting(&raw).with_level(if is_needed {
                    Level::Error
                } else {
                    Level::Warning
                }),
            );
        }
        // A skill inside another comes with that one.
        let folders =
            HashSet::<_>::from_iter(matching.iter().map(|(_, it)| it.original.path().folder()));
        let outermost = matching.iter().filter(|(_, it)| {
            it.enabled
                && !it
                    .original
                    .path()
                    .folders()
                    .rev()
                    .skip(1)
                    .any(|above| folders.contains(above))
        });
        outermost.map(|(id, _)| *id).collect()
    }

    fn unknown_skill(&self, agent: &Agent, raw: &str) -> Diagnostic {
        let folded = name::fold(raw.trim());
        let mut allowed = (self.catalog.skills.iter()).filter(|it| may_bind(agent, &it.access));
        let meant = name::closest(&folded, allowed.clone().map(|skill| &*skill.name));
        let unknown = Diagnostic::new(Code::UnknownSkill, format!("there is no skill `{raw}`"));
        let unknown = unknown.quoting(raw).caused_by(&folded);
        match allowed.find(|skill| Some(&*skill.name) == meant) {
            Some(meant) => unknown
                .did_you_mean(&meant.name)
                .about(meant.original.path()),
            None => unknown.hint("a skill is a folder under `skills/` with a `SKILL.md`"),
        }
    }

    fn binding(
        &self,
        agent: &Agent,
        id: FileId,
        bound: Option<&Bound>,
        raw: &Spanned<String>,
    ) -> Binding {
        let file = self.catalog.file(id);
        let own = |mode| match mode {
            Mode::Link => (mode, file.scope.paths.clone(), file.scope.folder.clone()),
            _ => (mode, Vec::new(), None),
        };
        let (mode, mut paths, folder) = match bound {
            None => own(file.mode),
            Some(Bound::Mode(mode)) => own(*mode),
            Some(Bound::Paths { paths }) => (Mode::Link, paths.clone(), None),
            Some(Bound::Folder { folder }) => (Mode::Link, Vec::new(), Some(folder.clone())),
        };
        paths.extend(folder.as_deref().map(all_in));
        Binding {
            file: id,
            mode,
            delivery: Delivery::of(mode, file.enabled, agent.read_tool),
            as_instructions: false,
            paths,
            folder,
            envelope: None,
            span: raw.span.clone(),
        }
    }

    fn named(
        &self,
        agent: &Agent,
        id: FileId,
        raw: &Spanned<String>,
        reader: &mut Reader<'_>,
    ) -> Option<FileId> {
        let file = self.catalog.file(id);
        if may_bind(agent, &file.access) {
            return Some(id);
        }
        let refused = not_granted(agent, &file.name).about(file.original.path());
        reader.report(&raw.span, refused);
        None
    }

    fn matching(
        &self,
        agent: &Agent,
        pattern: &Spanned<String>,
        is_needed: bool,
        reader: &mut Reader<'_>,
    ) -> Vec<FileId> {
        let mut matches = self.matches.lock().unwrap_or_else(PoisonError::into_inner);
        let all = matches
            .entry(pattern.value.clone())
            .or_insert_with(|| self.search(&pattern.value))
            .clone();
        drop(matches);
        let allowed = all
            .iter()
            .filter(|id| may_bind(agent, &self.catalog.file(**id).access));
        let allowed: Vec<_> = allowed.copied().collect();
        if allowed.is_empty() {
            let empty = Diagnostic::new(Code::EmptyPattern, format!("`{}` matches no file", pattern.value))
                .hint("`*` stays within one folder and `**` goes deep; both skip what the owner may not see");
            let empty = empty.quoting(&pattern.value).caused_by(&pattern.value);
            let level = if is_needed {
                Level::Error
            } else {
                Level::Warning
            };
            reader.report(&pattern.span, empty.with_level(level));
        }
        allowed
    }

    fn search(&self, pattern: &str) -> Arc<[FileId]> {
        let pattern = name::normalize(pattern.trim()).replace('\\', "/");
        let Some(expression) = name::pattern(&pattern) else {
            return Arc::default();
        };
        let folder = InputFolder::Context.join("");
        let files = self.catalog.files_with_ids().filter(|(_, file)| {
            let path = file.original.path();
            let is_own = InputFolder::Context.holds(path);
            let with_extension = Some(path.below_top()).filter(|_| is_own && pattern.contains('.'));
            let whole_path = Some(&**path).filter(|_| pattern.contains(&*folder));
            let mut spellings = [Some(&*file.name), with_extension, whole_path]
                .into_iter()
                .flatten();
            (file.origin.matches_wildcards() || !pattern.starts_with('*'))
                && spellings.any(|spelling| expression.is_match(spelling))
        });
        files.map(|(id, _)| id).collect()
    }

    /// Where a whole folder is gone, all the names in it have that one cause.
    fn unknown_file(&self, agent: &Agent, raw: &str) -> Diagnostic {
        let files = &self.catalog.files;
        let place = |name: &str| files.partition_point(|file| *file.name < *name);
        let has_folder = |folder: &str| {
            files
                .get(place(folder))
                .is_some_and(|file| file.name.starts_with(folder))
        };
        let unknown = |name: &str| {
            let message = format!("there is no context file `{name}`");
            let unknown = Diagnostic::new(Code::UnknownFile, message);
            unknown.quoting(name).caused_by(name)
        };
        if has_folder(&format!("{}/", raw.trim_end_matches('/'))) {
            let folder = format!("{}/", raw.trim_end_matches('/'));
            let hint = format!("for all files in that folder, write `{folder}*`");
            return unknown(raw)
                .hint(hint)
                .about(files[place(&folder)].original.path());
        }
        let (folder, last_part) = raw.rsplit_once('/').unwrap_or(("", raw));
        let namesakes = self.by_last_part.get_or_init(|| {
            let mut all = HashMap::<_, Vec<_>>::new();
            for file in files {
                all.entry(file.name.rsplit('/').next().unwrap_or_default())
                    .or_default()
                    .push(&**file);
            }
            all
        });
        let is_allowed = |file: &&Document| may_bind(agent, &file.access);
        let namesakes = namesakes.get(last_part).into_iter().flatten();
        let moved = namesakes.copied().find(is_allowed);
        let is_folder_gone = !folder.is_empty() && !has_folder(&format!("{folder}/"));
        let near = &files
            [place(raw).saturating_sub(NEIGHBOURS)..(place(raw) + NEIGHBOURS).min(files.len())];
        let near = near.iter().map(|file| &**file).filter(is_allowed);
        let meant = moved.or_else(|| {
            let names = near.clone().map(|file| &*file.name);
            let stem = raw.split('.').next().unwrap_or_default();
            let meant = name::closest(raw, names.clone()).or_else(|| name::closest(stem, names))?;
            near.clone().find(|file| file.name == meant)
        });
        let mut unknown = unknown(raw);
        if is_folder_gone {
            unknown = unknown.caused_by(format!("{folder}/"));
            unknown.message += ", nor any other in its folder";
        }
        match meant {
            Some(meant) => unknown.did_you_mean(&meant.name).about(meant.original.path()),
            None => unknown.hint("a name is a path under `context/`, without language and extension; what `.gitignore` or `.katalogignore` lists is not read"),
        }
    }
}

/// Where access is undetermined there is an error already, and no need for a second.
fn may_bind(agent: &Agent, access: &Access) -> bool {
    access.undetermined || agent.access.undetermined || agent.may_see(access)
}

fn not_granted(agent: &Agent, name: &str) -> Diagnostic {
    let hint = match &agent.access.owner {
        Some(owner) => {
            format!("its owner can allow it with `visibility: team` and `grants: [{owner}]`")
        }
        None => "set `owner` to a team that may see it".to_owned(),
    };
    let message = format!("`{name}` is restricted, and this agent's owner may not see it");
    Diagnostic::new(Code::NotGranted, message).hint(hint)
}
