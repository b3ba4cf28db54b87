//! Reports the files in a project's folders that katalog does not read, so that none is lost in
//! silence.

use foldhash::HashSet;

use super::is_hidden;
use crate::catalog::layout::InputFolder::{self, Agents, Context, Docs, Proposals, Skills};
use crate::catalog::layout::{is_image, is_personal, sidecar_owner};
use crate::catalog::{Catalog, Format};
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::files::{Files, InputFile, Kind};
use crate::name::ProjectPath;

/// The endings of files that people write pages or settings in.
const WRITTEN: [&str; 14] = [
    "adoc", "doc", "docx", "html", "ipynb", "json", "markdown", "md", "mdc", "mdx", "odt", "rst",
    "toml", "txt",
];

/// `reported` holds the diagnostics so far: a file that has one already gets no second.
pub(super) fn files(
    found: &[InputFile],
    catalog: &Catalog,
    reported: &[Diagnostic],
) -> Vec<Diagnostic> {
    let in_skills = Vec::from_iter(
        catalog
            .skills
            .iter()
            .flat_map(|it| it.paths())
            .map(|(_, path)| path),
    );
    let known: HashSet<_> = (catalog.inputs().map(|input| &input.source.path))
        .chain(
            catalog
                .proposals
                .iter()
                .map(|proposal| &proposal.source.path),
        )
        .chain(catalog.images.keys().chain(catalog.overrides.keys()))
        .chain(&in_skills)
        .chain(reported.iter().filter_map(Diagnostic::path))
        .collect();
    let unread = found
        .iter()
        .map(|file| &file.path)
        .filter(|path| !known.contains(path));
    unread
        .filter_map(|path| Some(diagnostic(path)?.at(Location::file(path))))
        .collect()
}

fn diagnostic(path: &ProjectPath) -> Option<Diagnostic> {
    let name = path.file_name().to_lowercase();
    let extension = &*path.extension().to_lowercase();
    let is_written = WRITTEN.contains(&extension);
    let (is_meant, message, mend) = match InputFolder::of(path)? {
        _ if name.starts_with("readme")
            || super::folders::FILE_NAMES.contains(&path.file_name()) =>
        {
            return None;
        }
        // The settings of a translation that is left out go with it.
        _ if sidecar_owner(path).is_some() && !is_hidden(path) => return None,
        _ if name.starts_with(".meta") => {
            let stray = Diagnostic::new(
                Code::StraySettings,
                "settings are not read from a file of this name",
            );
            return Some(stray.hint("the settings of a folder go into `.meta.yaml`"));
        }
        _ if is_hidden(path) && Format::of_path(path).is_none() => return None,
        _ if is_hidden(path) => (
            false,
            "this file is hidden, so it is not read",
            "take the dot off the name",
        ),
        Context | Docs if is_image(path) => (
            false,
            "no text shows this image, so it is not published",
            "show it in one",
        ),
        Context => (
            true,
            "this file is in no format that katalog reads",
            "save it as md, txt, json, yaml or csv",
        ),
        // A page that is left out is a draft of a translation.
        Docs if Format::of_path(path) == Some(Format::Md) => return None,
        Docs => (
            is_written && extension != "json",
            "this file is not Markdown, so it makes no page",
            "save it as `.md`",
        ),
        Skills if is_personal(path) => return None,
        // Code may lie beside the manifests.
        Agents => (
            is_written || name.contains(".yaml.") || name.contains(".yml."),
            "this is no manifest, so it makes no agent",
            "write it as YAML that ends in `.yaml`",
        ),
        Skills => (
            true,
            "this file belongs to no skill",
            "a skill is a folder with a `SKILL.md`: move it into one",
        ),
        Proposals => (
            true,
            "this file is no proposal",
            "write one with `katalog proposal new`",
        ),
        _ => return None,
    };
    let unread = Diagnostic::new(Code::IgnoredFile, message)
        .hint(format!("{mend}, or list it in `.katalogignore`"));
    Some(unread.with_level(if is_meant {
        Level::Warning
    } else {
        Level::Note
    }))
}

/// Reports a folder such as `Context/` or `skill/`, where the one that it resembles is missing.
pub(super) fn misnamed_folders(files: &Files) -> Vec<Diagnostic> {
    let is_folder = |name: &str| matches!(files.locate(&name.into()), Some((Kind::Folder, _)));
    let missing = [Context, Agents, Skills]
        .map(|folder| folder.into_str())
        .into_iter()
        .filter(|due| !is_folder(due));
    let misnamed = missing.filter_map(|due| {
        let resembles = |name: &str| {
            !name.starts_with('.')
                && name != "content"
                && strsim::osa_distance(&name.to_lowercase(), due) <= 1
        };
        let name = files
            .names_in("", resembles)
            .into_iter()
            .find(|name| is_folder(name))?;
        let unread = Diagnostic::new(Code::IgnoredFile, format!("`{name}/` is not read"));
        Some(
            unread
                .at(Location::file(name))
                .hint(format!("rename it to `{due}/` if it is meant for katalog")),
        )
    });
    misnamed.collect()
}
