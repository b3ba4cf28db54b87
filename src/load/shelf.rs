//! Sorts the files of `context/` or `docs/` by the document that each belongs to, by path alone.

use std::collections::BTreeMap;

use super::documents::Kind;
use super::file_name::{FileName, is_image, sidecar_owner};
use super::walk::Found;
use crate::catalog::Format;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::language::Language;

/// One language of one document.
pub(super) struct Member<'a> {
    pub file: &'a Found,
    pub sidecar: Option<&'a Found>,
    pub name: FileName<'a>,
}

/// The members of each document by its name, in the order of the languages.
pub(super) fn group<'a>(
    found: &'a [Found],
    kind: Kind,
    languages: &'a [Language],
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeMap<&'a str, Vec<Member<'a>>> {
    let mut sidecars = BTreeMap::new();
    let mut members = Vec::new();
    for file in found {
        if let Some(owner) = sidecar_owner(&file.path) {
            if let Some(first) = sidecars.insert(owner, file) {
                diagnostics.push(clash(first, file, "are settings for the same file"));
            }
        } else if let Some(name) = FileName::parse(&file.path, languages) {
            if kind == Kind::Context || name.format == Format::Md {
                members.push((file, name));
            }
        } else if kind == Kind::Context && file.path.ends_with(".meta") {
            diagnostics.push(stray_sidecar("", file));
        } else if kind == Kind::Context && !is_image(&file.path) {
            let ignored = Diagnostic::new(
                Code::IgnoredFile,
                "this file is in no format that katalog reads",
            )
            .hint("save it as md, txt, json, yaml or csv, or list it in `.katalogignore`");
            diagnostics.push(ignored.at(Location::file(&file.path)));
        }
    }

    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for (file, name) in members {
        let mut sidecar = None;
        if name.format != Format::Md {
            sidecar = sidecars.remove(&*file.path);
            diagnostics.extend(sidecar.is_none().then(|| ignored_sidecar(file)).flatten());
        }
        groups.entry(name.name).or_default().push(Member {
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

    drop_unconfigured_translations(&mut groups, diagnostics);
    for members in groups.values_mut() {
        let rank = |member: &Member| {
            let language = member.name.language;
            language
                .and_then(|own| languages.iter().position(|known| known == own))
                .unwrap_or(0)
        };
        members.sort_by_key(rank);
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
fn drop_unconfigured_translations(
    groups: &mut BTreeMap<&str, Vec<Member<'_>>>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let names: std::collections::HashSet<_> =
        groups.keys().map(|name| name.to_lowercase()).collect();
    groups.retain(|_, members| {
        members.retain(|member| {
            let translation = member.name.as_unconfigured_translation();
            let Some((_, language)) =
                translation.filter(|(name, _)| names.contains(&name.to_lowercase()))
            else {
                return true;
            };
            let message = format!("left out, as `{language}` is not a language of this project");
            let note = Diagnostic::new(Code::UnconfiguredLanguage, message).hint(format!(
                "add `{language}` to `languages` in katalog.yaml to use it"
            ));
            diagnostics.push(note.at(Location::file(&member.file.path)));
            false
        });
        !members.is_empty()
    });
}

fn clash(first: &Found, second: &Found, why: &str) -> Diagnostic {
    super::clashes::clash(&first.path, &second.path, why)
}

fn stray_sidecar(owner: &str, sidecar: &Found) -> Diagnostic {
    let is_markdown = Format::of_path(owner) == Some(Format::Md);
    let hint = match is_markdown {
        true => "a Markdown file takes its settings as front matter: move them there",
        false => "name it after the whole name of its file, as in `products.csv.meta.yaml`",
    };
    Diagnostic::new(Code::StraySettings, "these settings belong to no file")
        .at(Location::file(&sidecar.path))
        .hint(hint)
}

/// An ignore rule that hides only the settings would make a restricted file public.
fn ignored_sidecar(file: &Found) -> Option<Diagnostic> {
    let suffix = [".meta.yaml", ".meta.yml"].into_iter().find(|suffix| {
        let mut sidecar = file.disk.clone().into_os_string();
        sidecar.push(suffix);
        std::path::Path::new(&sidecar).exists()
    })?;
    let message = format!("its settings in `{}{suffix}` are not read", file.path);
    let unclear = Diagnostic::new(Code::UnclearVisibility, message)
        .hint("take them out of `.gitignore` and `.katalogignore`, or ignore this file too");
    Some(unclear.at(Location::file(&file.path)))
}
