//! What several operations need to know about the text that they edit.

use std::sync::Arc;

use super::settings::{Setting, with_setting};
use crate::catalog::{Agent, Document, Format, Text};
use crate::diagnostic::{Diagnostic, Kind};
use crate::error::Error;
use crate::files::{Change, Files};
use crate::name::{self, ProjectPath};
use crate::project::Project;
use crate::text::edit::Edit;
use crate::yaml::front_matter::{self, FrontMatter};

/// An agent that has a manifest.
pub(super) fn agent<'a>(project: &'a Project, raw: &str) -> Result<&'a Arc<Agent>, Error> {
    let agent = project.require_agent(raw)?;
    let Some(tool) = agent.origin.tool() else {
        return Ok(agent);
    };
    Err(Error::refused(
        format!(
            "`{}` has no manifest: it is read from the files of {}",
            agent.id,
            tool.name()
        ),
        "edit those files",
    ))
}

/// Fails with the errors that leave the settings of `texts` unclear.
pub(super) fn require_readable(project: &Project, texts: &[&Text]) -> Result<(), Error> {
    let is_theirs = |found: &&Diagnostic| {
        texts
            .iter()
            .flat_map(|text| text.sources())
            .any(|source| found.path() == Some(&source.path))
    };
    Error::unless_clean(
        project
            .diagnostics
            .iter()
            .filter(|found| found.kind == Kind::Input)
            .filter(is_theirs),
    )
}

/// The text of `document` whose path, or that of its settings, is `raw`. The top folder and the
/// extension may be left out.
pub(super) fn text_at<'a>(document: &'a Document, raw: &str) -> Option<&'a Arc<Text>> {
    let raw = name::fold(raw.trim()).replace('\\', "/");
    let raw = raw.trim_start_matches("./");
    let is_meant = |path: &str| {
        let inside = path.split_once('/').map_or(path, |(_, inside)| inside);
        let stem = inside.rsplit_once('.').map_or(inside, |(stem, _)| stem);
        [path, inside, stem].contains(&raw)
    };
    document.texts().find(|text| {
        text.sources()
            .any(|source| is_meant(&name::fold(&source.path)))
    })
}

/// Sets keys in the front matter or the `.meta.yaml` of `text`, which is made if it is missing.
pub(super) fn set(
    change: &mut Change,
    files: &Files,
    text: &Text,
    settings: &[(&str, Setting)],
) -> Result<(), Error> {
    rewrite(change, files, text, text.body(), settings)
}

/// Does the same, and gives `text` a new body. The lines that stay keep their bytes.
pub(super) fn rewrite(
    change: &mut Change,
    files: &Files,
    text: &Text,
    body: &str,
    settings: &[(&str, Setting)],
) -> Result<(), Error> {
    let mut edits = body_edits(text, body);
    let source = text.sidecar.as_ref().unwrap_or(&text.source);
    let within = |range: std::ops::Range<usize>| {
        let is_toml = front_matter::is_toml(source, range.start);
        let new = with_settings(&source.path, &source.text[range.clone()], is_toml, settings)?;
        Ok::<_, Error>(Edit::by_line(source, range, &new))
    };
    let fresh = || with_settings(&source.path, "", false, settings);
    match front_matter::split_yaml_or_toml(text.front_matter(), |_| true) {
        _ if settings.is_empty() => {}
        _ if text.sidecar.is_some() => change.edit(files, source, within(0..source.text.len())?)?,
        FrontMatter::Closed { settings, .. } => edits.extend(within(settings)?),
        _ if fresh()?.is_empty() => {}
        _ if Format::of_path(text.path()) != Some(Format::Md) => {
            change.write(files, &sidecar_of(text.path()), fresh()?)?
        }
        _ => edits.insert(0, Edit::insert(0, format!("---\n{}---\n\n", fresh()?))),
    }
    Ok(change.edit(files, &text.source, edits)?)
}

/// Writes a text that does not exist yet.
pub(super) fn create(
    change: &mut Change,
    files: &Files,
    path: &ProjectPath,
    body: &str,
    settings: &[(&str, Setting)],
) -> Result<(), Error> {
    let settings = with_settings(path, "", false, settings)?;
    let mut head = String::new();
    match Format::of_path(path) {
        _ if settings.is_empty() => {}
        Some(Format::Md) => head = format!("---\n{settings}---\n\n"),
        _ => change.write(files, &sidecar_of(path), settings)?,
    }
    Ok(change.write(files, path, format!("{head}{body}\n"))?)
}

pub(super) fn with_settings(
    path: &str,
    old: &str,
    is_toml: bool,
    settings: &[(&str, Setting)],
) -> Result<String, Error> {
    settings
        .iter()
        .try_fold(old.to_owned(), |old, (key, value)| {
            with_setting(&old, is_toml, key, value).ok_or_else(|| {
                Error::cannot_edit(path, &format!("{key}: {}", value.written(false)))
            })
        })
}

fn sidecar_of(path: &ProjectPath) -> ProjectPath {
    format!("{path}.meta.yaml").into()
}

fn body_edits(text: &Text, body: &str) -> Vec<Edit> {
    if !text.body().is_empty() || body.is_empty() {
        return Edit::by_line(&text.source, text.body_span.clone(), body);
    }
    let whole = &text.source.text;
    let line_end = if whole.is_empty() || whole.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    vec![Edit::insert(whole.len(), format!("{line_end}{body}\n"))]
}
