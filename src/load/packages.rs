//! Reads `katalog.lock` and the packages that it lists, and refuses what is not as it was pulled.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::texts_alone;
use crate::catalog::layout::is_left_behind;
use crate::catalog::{
    Catalog, Document, Origin, Package, PackageSource, Repository, Settings, TranslationLayout,
};
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::files::{self, Files, InputFile, StoredJson, Walk};
use crate::language::Language;
use crate::name;
use crate::order::Order;

/// `katalog.lock`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Lock {
    pub schema: u32,
    pub packages: BTreeMap<String, Locked>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Locked {
    #[serde(flatten)]
    pub source: PackageSource,
    pub commit: String,
    /// Its files are read under these two settings of their own project.
    pub languages: Vec<Language>,
    pub translation_layout: Option<TranslationLayout>,
    /// The hash of each file, by its path in the package.
    pub files: BTreeMap<String, String>,
}

/// Lists all the files of a package.
pub const FILES: Walk = Walk {
    is_wanted: |path| !is_left_behind(path) && path.file_name() != ".DS_Store",
    is_reported: |_| true,
    most: 200_000,
};

impl StoredJson for Lock {
    const FILE: &str = "katalog.lock";
    const SCHEMA: u32 = 1;
    const CODE: Code = Code::InvalidPackage;
    const HINT: &str = "run `katalog pull`, which writes it anew";

    fn schema(&self) -> u32 {
        self.schema
    }
}

impl Lock {
    fn listed(&self) -> Vec<Package> {
        let package = |(name, it): (&String, &Locked)| Package {
            name: name.clone(),
            git: crate::text::credentials::mask(&it.source.git).into_owned(),
            rev: it.source.rev.clone(),
            commit: it.commit.clone(),
        };
        self.packages.iter().map(package).collect()
    }
}

/// Of a repository inside the folder, only the versions of its packages are shown.
pub(super) fn of_repository(
    files: &Files,
    folder: String,
    diagnostics: &mut Vec<Diagnostic>,
) -> Repository {
    let (own, mut found) = (files.within(&folder), Vec::new());
    if own.file(Settings::FILE).is_some() {
        let mut catalog = super::settings::read(
            &super::Input::new(&own, &Vec::from_iter(own.file(Settings::FILE))),
            &mut found,
        );
        read(&own, &mut catalog, &mut found);
    }
    // Its errors may name what is restricted there, so they are only counted.
    diagnostics.extend(found.iter().find(|it| it.is_error()).map(|first| {
        let message = "this repository has an error in its settings or its packages";
        let hint = format!(
            "run `katalog -C {} check`",
            name::shell_word(folder.trim_end_matches('/'))
        );
        Diagnostic::new(first.code, message)
            .at(Location::file([&folder, Settings::FILE].concat()))
            .hint(hint)
            .with_level(Level::Warning)
    }));
    Repository {
        packages: Lock::read(&files.within(&folder))
            .unwrap_or_default()
            .listed(),
        folder,
    }
}

/// Adds the files and skills of each package, under its name.
pub(super) fn read(files: &Files, catalog: &mut Catalog, diagnostics: &mut Vec<Diagnostic>) {
    let settings = catalog.settings.clone();
    let lock = Lock::read(files).map_err(|found| diagnostics.push(found));
    catalog.repositories.push(Repository {
        folder: String::new(),
        packages: lock.iter().flat_map(Lock::listed).collect(),
    });
    let Ok(lock) = lock else { return };
    for name in lock
        .packages
        .keys()
        .filter(|name| !settings.packages.contains_key(*name))
    {
        let left = Diagnostic::new(
            Code::IgnoredFile,
            format!("the package `{name}` is no longer in katalog.yaml"),
        );
        diagnostics.push(
            left.at(Location::file(Lock::FILE))
                .hint("run `katalog pull` to remove it"),
        );
    }
    for (name, source) in &settings.packages {
        let (locked, hint) = (
            lock.packages.get(name),
            format!("run `katalog pull {name}`"),
        );
        if locked.is_none_or(|it| it.source != source.value) {
            let message = format!("`{name}` has not been pulled with these settings");
            diagnostics.push(
                invalid(
                    &message,
                    catalog.in_manifest(&Settings::FILE.into(), &source.span),
                )
                .hint(&hint),
            );
        }
        let Some(locked) = locked.filter(|it| !it.languages.is_empty()) else {
            continue;
        };
        let (folder, mut found) = (Package::folder(name), Vec::new());
        let files = files.within(&folder);
        found.extend(edits(&files, locked).into_iter().map(|it| it.hint(format!("make the change in the package's own repository; `katalog pull --locked {name}` restores the copy"))));
        let own = Settings {
            languages: locked.languages.clone(),
            translation_layout: locked.translation_layout,
            ..Settings::default()
        };
        let package = if locked.files.is_empty() {
            Catalog::default()
        } else {
            texts_alone(&files, Some(own), &mut found)
        };
        // Nobody here can act on its warnings.
        diagnostics.extend(
            found
                .into_iter()
                .filter(Diagnostic::is_error)
                .map(|it| it.within(&folder)),
        );
        add(name, &package, catalog);
    }
}

/// How the files of a package differ from those that were pulled.
pub fn edits(files: &Files, locked: &Locked) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let listed = files.walk(&FILES, &mut found);
    found.retain(|it| it.code == Code::UnsafeLink);
    for file in &listed {
        let what = match locked.files.get(&*file.path) {
            None => "was added by hand",
            Some(hash) if hash_of(files, file).as_ref() != Some(hash) => "was edited by hand",
            Some(_) => continue,
        };
        found.push(invalid(
            &format!("this file of a package {what}"),
            Location::file(&file.path),
        ));
    }
    let missing = locked
        .files
        .keys()
        .filter(|path| listed.binary_search_by(|it| (*it.path).cmp(path)).is_err());
    found.extend(missing.map(|path| {
        invalid(
            "this file of a package is missing, or is ignored",
            Location::file(path),
        )
    }));
    found
}

fn hash_of(files: &Files, file: &InputFile) -> Option<String> {
    files
        .bytes_up_to(file, u64::MAX)
        .ok()
        .map(|bytes| files::hash(&bytes))
}

fn add(package: &str, own: &Catalog, catalog: &mut Catalog) {
    let (folder, slug) = (Package::folder(package), name::slug(package));

    for file in &own.files {
        let name = format!("{package}/{}", file.name);
        let translations = file
            .translations
            .iter()
            .filter(|it| catalog.settings.languages.contains(&it.language));
        let plain = Document::new(name, file.format, file.original.within(&folder));
        catalog.files.push(Arc::new(Document {
            mode: file.mode,
            scope: file.scope.clone(),
            enabled: file.enabled,
            access: file.access.clone(),
            tags: file.tags.clone(),
            levels: file.levels.clone(),
            slug: format!("{slug}/{}", file.slug),
            origin: Origin::Package,
            translations: translations
                .map(|it| Arc::new(it.within(&folder)))
                .collect(),
            ..plain
        }));
    }
    catalog.skills.extend(own.skills.iter().map(|skill| {
        let mut skill = skill.within(&folder);
        skill.document = Document {
            name: format!("{package}/{}", skill.name),
            slug: format!("{slug}/{}", skill.slug),

            origin: Origin::Package,
            ..skill.document
        };
        Arc::new(skill)
    }));
    catalog.files.order_by(|a, b| a.name.cmp(&b.name));
    catalog.skills.order_by(|a, b| a.name.cmp(&b.name));
}

fn invalid(message: &str, place: Location) -> Diagnostic {
    Diagnostic::new(Code::InvalidPackage, message).at(place)
}
