//! Reads Agent Skills folders.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::Input;
use super::document_settings::ReadText;
use crate::catalog::layout::{InputFolder, is_personal};
use crate::catalog::{Access, Document, Format, Scope, Settings, Skill, SkillFile};
use crate::coding_tools::{SKILL_FILE, skill_rules};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::{self, Files, InputFile};
use crate::language::Language;
use crate::name::ProjectPath;
use crate::order::Order;
use crate::parallel;

/// Gives the skills sorted by name.
pub(super) fn read(
    input: &Input<'_>,
    settings: &Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Arc<Skill>> {
    let read = |folder: &Folder| {
        let mut found = Vec::new();
        let language = settings.source_language().clone();
        let inherited = input.folders.above(&folder.main.path);
        let main = ReadText::read(
            input.files,
            folder.main,
            None,
            Format::Md,
            language,
            &inherited.access,
            &mut found,
        );
        let mut access = main.access.clone();
        let mut translations = Vec::new();
        for (language, file) in &folder.translations {
            let mut read = ReadText::read(
                input.files,
                file,
                None,
                Format::Md,
                (*language).clone(),
                &inherited.access,
                &mut found,
            );
            // It is never published without its `SKILL.md`, so it need not repeat a restriction.
            if read.access.undetermined || read.text.visibility > main.text.visibility {
                access = Access::undetermined();
            } else {
                read.text.visibility = main.text.visibility;
            }
            translations.extend(
                super::translations::is_usable(&main, &read, &mut found)
                    .then(|| Arc::new(read.text)),
            );
        }
        let files = folder.read_files(input.files, &mut found);
        for unclear in files.iter().filter_map(|file| {
            skill_rules::restricted_part(
                &file.source,
                &main.access,
                &input.folders.above(&file.source.path).access,
            )
        }) {
            found.push(unclear);
            access = Access::undetermined();
        }
        if !access.undetermined {
            let stated = main.settings.name.as_ref();
            let place = stated.map_or(Location::file(&folder.main.path), |name| {
                main.text.in_settings(&name.span)
            });
            let name = stated.and_then(|name| name.as_str()).unwrap_or(folder.name);
            found.extend(
                skill_rules::invalid_name(name, folder.name).map(|invalid| invalid.at(place)),
            );
            found.extend(skill_rules::invalid_description(&main.text));
        }
        let (place, hint) = (
            "in a skill",
            "remove it: a model loads a skill when a task calls for it",
        );
        found.extend(
            main.settings
                .mode
                .iter()
                .map(|mode| main.ignored("mode", &mode.span, place, hint)),
        );
        let is_open = |path| {
            main.access
                .is_within(&input.folders.above(path).access.or_owned_by(&main.access))
        };
        let home = folder.main.path.folder();
        let hidden = files::under(&input.hidden, home)
            .iter()
            .filter(|it| may_travel(&it.path) && may_travel(&it.real));
        let hidden = hidden.map(|file| (&file.path[home.len()..], file));
        let assets = folder
            .files
            .iter()
            .copied()
            .chain(hidden)
            .filter(|(name, file)| {
                files.iter().all(|it| it.name != *name)
                    && is_open(&file.path)
                    && is_open(&file.real)
            });
        let skill = Skill {
            assets: assets.map(|(name, _)| name.to_owned()).collect(),
            files,
            document: Document {
                enabled: main.is_enabled(),
                scope: Scope {
                    coding_tools: main.scope.coding_tools.clone(),
                    ..Scope::default()
                },
                access,
                levels: main.settings.checks.unwrap_or_default(),
                translations,
                ..Document::new(folder.name.to_owned(), Format::Md, main.text)
            },
        };
        (skill, found)
    };
    let folders = skill_folders(input.under(InputFolder::Skills), settings);
    let (mut skills, found): (Vec<_>, Vec<_>) = parallel::map(&folders, read).into_iter().unzip();
    diagnostics.extend(found.into_iter().flatten());
    nest(&mut skills);
    skills.order_by(|a, b| a.name.cmp(&b.name));
    super::clashes::separate_slugs(&mut skills, |Skill { document: it, .. }| {
        (&it.name, &it.access, &mut it.slug)
    });
    skills.into_iter().map(Arc::new).collect()
}

/// Whether a file goes along with its skill. A sample such as `.env.example` holds no secret.
pub fn may_travel(path: &ProjectPath) -> bool {
    let is_sample = matches!(path.extension(), "example" | "sample" | "template");
    (is_sample || !is_personal(path))
        && !path.file_name().starts_with(".meta")
        && path.file_name() != ".DS_Store"
}

/// A skill inside another is a part of that one, and travels with it. It is a skill by itself too,
/// unless its name is taken.
fn nest(skills: &mut Vec<Skill>) {
    let places = HashMap::<_, _>::from_iter(
        skills
            .iter()
            .map(|it| it.original.path().folder().to_owned())
            .zip(0..),
    );
    let mut uses = HashMap::<_, usize>::new();
    skills
        .iter()
        .for_each(|it| *uses.entry(it.name.clone()).or_default() += 1);
    let mut is_kept = vec![true; skills.len()];
    for inner in 0..skills.len() {
        let (main, access) = (
            skills[inner].original.path().clone(),
            skills[inner].access.clone(),
        );
        let paths = Vec::from_iter(skills[inner].paths().map(|(_, path)| path));
        for (home, &outer) in main
            .folders()
            .rev()
            .skip(1)
            .filter_map(|it| places.get_key_value(it))
        {
            // A hidden file of the inner skill has been taken for one of the outer's.
            skills[outer]
                .assets
                .retain(|name| !name.starts_with(&main.folder()[home.len()..]));
            if skills[inner].enabled
                && !access.undetermined
                && skills[outer].access.is_within(&access)
            {
                skills[outer]
                    .assets
                    .extend(paths.iter().map(|path| path[home.len()..].to_owned()));
                is_kept[inner] = uses[&skills[inner].name] == 1;
            }
        }
    }
    let mut is_kept = is_kept.into_iter();
    skills.retain(|_| is_kept.next().unwrap_or(true));
}

pub(super) struct Folder<'a> {
    pub name: &'a str,
    pub main: &'a InputFile,
    translations: Vec<(&'a Language, &'a InputFile)>,
    /// The others, each with its path in the folder.
    files: Vec<(&'a str, &'a InputFile)>,
}

/// The folders that hold a `SKILL.md`.
fn skill_folders<'a>(found: &'a [InputFile], settings: &'a Settings) -> Vec<Folder<'a>> {
    let mut folders = BTreeMap::new();
    let mut others = Vec::new();
    for file in found {
        match file.path.rsplit_once('/') {
            Some((path, file_name))
                if file_name.eq_ignore_ascii_case(SKILL_FILE) && !folders.contains_key(path) =>
            {
                let name = path.rsplit('/').next().unwrap_or_default();
                folders.insert(
                    path,
                    Folder {
                        name,
                        main: file,
                        translations: Vec::new(),
                        files: Vec::new(),
                    },
                );
            }
            _ => others.push(file),
        }
    }
    for file in others
        .into_iter()
        .filter(|file| !is_personal(&file.path) && !is_personal(&file.real))
    {
        let mut parents = file
            .path
            .rmatch_indices('/')
            .map(|(at, _)| &file.path[..at]);
        let parent = parents.find(|parent| folders.contains_key(parent));
        if let Some((parent, folder)) =
            parent.and_then(|parent| Some((parent, folders.get_mut(parent)?)))
        {
            let name = &file.path[parent.len() + 1..];
            let translates =
                |language: &&Language| name.eq_ignore_ascii_case(&format!("SKILL.{language}.md"));
            match settings.languages[1..].iter().find(translates) {
                Some(language) => folder.translations.push((language, file)),
                None => folder.files.push((name, file)),
            }
        }
    }
    folders.into_values().collect()
}

impl Folder<'_> {
    /// A bundle is text, so pictures, fonts and the like stay behind.
    pub fn read_files(&self, files: &Files, diagnostics: &mut Vec<Diagnostic>) -> Vec<SkillFile> {
        let read = |&(name, file): &(&str, &InputFile)| match files.source(file) {
            Ok(source) => Some(SkillFile {
                name: name.to_owned(),
                source: Arc::new(source),
            }),
            Err(error) => {
                let is_text = Format::of_path(name).is_some();
                let is_asset = !is_text && matches!(error.code, Code::NotUtf8 | Code::Limit);
                diagnostics.extend((!is_asset).then_some(error));
                None
            }
        };
        self.files.iter().filter_map(read).collect()
    }
}
