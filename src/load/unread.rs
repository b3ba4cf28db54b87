//! Reports the files in a project's folders that katalog does not read, so that none is lost in silence.

use std::path::Path;

use foldhash::HashSet;

use super::file_name::{is_image, sidecar_owner};
use super::root::{PROJECT_FOLDERS, is_hidden};
use super::walk::Found;
use crate::catalog::{Catalog, Format};
use crate::diagnostic::{Code, Diagnostic, Level, Location};

/// The endings of files that people write pages or settings in.
const WRITTEN: [&str; 14] = [
    "adoc", "doc", "docx", "html", "ipynb", "json", "markdown", "md", "mdc", "mdx", "odt", "rst",
    "toml", "txt",
];

/// `reported` holds the findings so far: a file that has one already gets no second.
pub(super) fn files(
    found: &[Found],
    catalog: &Catalog,
    reported: &[Diagnostic],
) -> Vec<Diagnostic> {
    let known: HashSet<_> = (catalog.inputs().map(|input| &*input.source.path))
        .chain(
            catalog
                .images
                .keys()
                .chain(catalog.overrides.keys())
                .map(String::as_str),
        )
        .chain(reported.iter().filter_map(Diagnostic::path))
        .collect();
    let unread = found
        .iter()
        .map(|file| &*file.path)
        .filter(|path| !known.contains(path));
    unread
        .filter_map(|path| Some(finding(path)?.at(Location::file(path))))
        .collect()
}

fn finding(path: &str) -> Option<Diagnostic> {
    let (top, _) = path.split_once('/')?;
    let name = path.rsplit('/').next()?.to_lowercase();
    let extension = name.rsplit('.').next()?;
    let is_written = WRITTEN.contains(&extension);
    let (is_meant, message, mend) = match top {
        _ if name.starts_with("readme")
            || super::folders::FILE_NAMES.contains(&&*name) && path.ends_with(&name) =>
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
        "context" | "docs" if is_image(path) => (
            false,
            "no text shows this image, so it is not published",
            "show it in one",
        ),
        "context" => (
            true,
            "this file is in no format that katalog reads",
            "save it as md, txt, json, yaml or csv",
        ),
        "docs" => (
            is_written && extension != "json",
            "this file is not Markdown, so it makes no page",
            "save it as `.md`",
        ),
        // Code may lie beside the manifests.
        "agents" => (
            is_written || name.contains(".yaml.") || name.contains(".yml."),
            "this is no manifest, so it makes no agent",
            "write it as YAML that ends in `.yaml`",
        ),
        "skills" => (
            true,
            "this file belongs to no skill",
            "a skill is a folder with a `SKILL.md`: move it into one",
        ),
        "proposals" => (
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
pub(super) fn misnamed_folders(root: &Path) -> Vec<Diagnostic> {
    let entries = root
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.path().is_dir());
    let names: Vec<_> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    let missing = PROJECT_FOLDERS
        .iter()
        .filter(|due| !names.iter().any(|name| name == *due));
    let misnamed = missing
        .filter(|due| matches!(**due, "context" | "agents" | "skills"))
        .filter_map(|due| {
            let name = names.iter().find(|name| {
                !name.starts_with('.')
                    && *name != "content"
                    && strsim::osa_distance(&name.to_lowercase(), due) <= 1
            })?;
            let unread = Diagnostic::new(Code::IgnoredFile, format!("`{name}/` is not read"));
            Some(
                unread
                    .at(Location::file(name))
                    .hint(format!("rename it to `{due}/` if it is meant for katalog")),
            )
        });
    misnamed.collect()
}
