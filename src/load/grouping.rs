//! Sorts the files of `context/` or `docs/` by the document that each belongs to, by path alone.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::Input;
use super::file_name::FileName;
use crate::catalog::layout::{InputFolder, is_partial, sidecar_owner};
use crate::catalog::{Format, Settings};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::{Files, InputFile};
use crate::language::Language;
use crate::order::Order;

/// One language of one document.
pub(super) struct Member<'a> {
    pub file: &'a InputFile,
    pub sidecar: Option<&'a InputFile>,
    pub name: FileName<'a>,
}

/// The files of one document.
#[derive(Default)]
pub(super) struct Group<'a> {
    /// In the order of the project's languages.
    pub members: Vec<Member<'a>>,
    /// Its translations into other languages, which are left out.
    pub unconfigured: Vec<(Language, Member<'a>)>,
}

/// By the name of the document.
pub(super) fn group<'a>(
    input: &'a Input<'_>,
    folder: InputFolder,
    settings: &'a Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeMap<&'a str, Group<'a>> {
    let languages = &settings.languages;
    let mut sidecars = BTreeMap::new();
    let mut members = Vec::new();
    let files = match folder {
        InputFolder::Docs => {
            Vec::from_iter(input.docs().filter(|it| !is_partial(&it.path, settings)))
        }
        _ => Vec::from_iter(input.under(folder)),
    };
    for file in files {
        if let Some(owner) = sidecar_owner(&file.path) {
            if let Some(first) = sidecars.insert(owner, file) {
                diagnostics.push(clash(first, file, "are settings for the same file"));
            }
        } else if let Some(name) = FileName::parse(&file.path, settings)
            && match folder {
                // A model would read an MDX file's imports and components as they are.
                InputFolder::Context => !file.path.extension().eq_ignore_ascii_case("mdx"),
                _ => name.format == Format::Md,
            }
        {
            members.push((file, name));
        } else if folder == InputFolder::Context && file.path.ends_with(".meta") {
            diagnostics.push(stray_sidecar("", file));
        }
    }

    let mut groups = BTreeMap::<_, Group>::new();
    for (file, name) in members {
        let mut sidecar = None;
        if name.format != Format::Md {
            sidecar = sidecars.remove(&*file.path);
            diagnostics.extend(
                sidecar
                    .is_none()
                    .then(|| ignored_sidecar(input.files, file))
                    .flatten(),
            );
        }
        groups.entry(name.name).or_default().members.push(Member {
            file,
            sidecar,
            name,
        });
    }
    diagnostics.extend(
        sidecars
            .into_iter()
            .map(|(owner, file)| stray_sidecar(owner, file)),
    );

    set_aside_unconfigured_translations(&mut groups, settings);
    for Group { members, .. } in groups.values_mut() {
        let rank = |member: &Member| {
            let language = member.name.language;
            language
                .and_then(|own| languages.iter().position(|known| known == own))
                .unwrap_or(0)
        };
        members.order_by_key(rank);
        let mut kept: Vec<Member> = Vec::new();
        for member in members.drain(..) {
            let is_rival = |other: &&Member| {
                rank(other) == rank(&member) || other.name.format != member.name.format
            };
            match kept.iter().find(is_rival) {
                Some(rival) => {
                    diagnostics.push(clash(rival.file, member.file, "have the same name"))
                }
                None => kept.push(member),
            }
        }
        *members = kept;
    }
    groups
}

/// As a file of its own, `x.fr.md` would not have the restrictions of `x.md`.
fn set_aside_unconfigured_translations<'a>(
    groups: &mut BTreeMap<&'a str, Group<'a>>,
    settings: &Settings,
) {
    let names: HashMap<_, _> = groups
        .keys()
        .map(|name| (name.to_lowercase(), *name))
        .collect();
    let mut translations = Vec::new();
    for group in groups.values_mut() {
        for member in std::mem::take(&mut group.members) {
            let translation = member.name.as_unconfigured_translation(settings);
            match translation
                .and_then(|(name, language)| Some((*names.get(&name.to_lowercase())?, language)))
            {
                Some((source, language)) => translations.push((source, (language, member))),
                None => group.members.push(member),
            }
        }
    }
    for (source, translation) in translations {
        groups
            .entry(source)
            .or_default()
            .unconfigured
            .push(translation);
    }
    groups.retain(|_, group| !group.members.is_empty());
}

fn clash(first: &InputFile, second: &InputFile, why: &str) -> Diagnostic {
    super::clashes::clash(&first.path, &second.path, why)
}

fn stray_sidecar(owner: &str, sidecar: &InputFile) -> Diagnostic {
    let is_markdown = Format::of_path(owner) == Some(Format::Md);
    let hint = if is_markdown {
        "a Markdown file takes its settings as front matter: move them there"
    } else {
        "name it after the whole name of its file, as in `products.csv.meta.yaml`"
    };
    Diagnostic::new(Code::StraySettings, "these settings belong to no file")
        .at(Location::file(&sidecar.path))
        .hint(hint)
}

/// An ignore rule that hides only the settings would make a restricted file public.
fn ignored_sidecar(files: &Files, file: &InputFile) -> Option<Diagnostic> {
    let mut suffixes = [".meta.yaml", ".meta.yml"].into_iter();
    let suffix = suffixes.find(|suffix| files.file(format!("{}{suffix}", file.path)).is_some())?;
    let message = format!("its settings in `{}{suffix}` are not read", file.path);
    let unclear = Diagnostic::new(Code::UnclearVisibility, message)
        .hint("take them out of `.gitignore` and `.katalogignore`, or ignore this file too");
    Some(unclear.at(Location::file(&file.path)))
}
