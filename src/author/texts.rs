//! What several operations need to know about the text that they edit.

use std::sync::Arc;

use super::yaml_edit::with_setting;
use crate::catalog::{Agent, Document, Format, Text};
use crate::diagnostic::{Diagnostic, Kind};
use crate::error::Error;
use crate::files::{Change, Files};
use crate::name;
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
    settings: &[(&str, String)],
) -> Result<(), Error> {
    let source = text.sidecar.as_ref().unwrap_or(&text.source);
    let edited = |old: &str, is_toml| {
        settings
            .iter()
            .try_fold(old.to_owned(), |old, (key, value)| {
                with_setting(&old, is_toml, key, value)
                    .ok_or_else(|| Error::cannot_edit(&source.path, &format!("{key}: \"{value}\"")))
            })
    };
    let within = |range: std::ops::Range<usize>| {
        let new = edited(
            &source.text[range.clone()],
            front_matter::is_toml(source, range.start),
        )?;
        Ok::<_, Error>(Edit::between(source, range, &new))
    };
    let edit = match front_matter::split_yaml_or_toml(text.front_matter(), |_| true) {
        _ if text.sidecar.is_some() => within(0..source.text.len())?,
        _ if Format::of_path(text.path()) != Some(Format::Md) => {
            return Ok(change.write(
                files,
                &format!("{}.meta.yaml", text.path()).into(),
                edited("", false)?,
            )?);
        }
        FrontMatter::Closed { settings, .. } => within(settings)?,
        _ => Edit::insert(0, format!("---\n{}---\n\n", edited("", false)?)),
    };
    Ok(change.edit(files, source, vec![edit])?)
}
