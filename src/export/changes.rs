//! Holds a plan against the disk. Only what katalog wrote, and nobody has edited since, is replaced
//! or removed.

use std::collections::BTreeSet;

use super::plan::Plan;
use crate::catalog::Package;
use crate::catalog::layout::is_project_input;
use crate::coding_tools::exported::{self, BEGIN, Block, BlockText, END, Record, Written};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::{self, Change, Content, Files, Step, StoredJson};
use crate::name::ProjectPath;
use crate::order::IntoSet;
use crate::text::source::{Source, lines};
use crate::text::{line_end, pretty_json};

struct Due {
    path: ProjectPath,
    /// Without any, the file is removed.
    content: Option<Content>,
}

/// What makes the tools' files current. It fails with all that stands in the way.
pub fn change(plan: &Plan, files: &Files) -> Result<Change, Vec<Diagnostic>> {
    let old = Record::read(files).map_err(|found| vec![found])?;
    let mut new = Record {
        schema: Record::SCHEMA,
        tools: plan.tools.clone(),
        ..Record::default()
    };
    let mut results = Vec::new();
    for path in paths(plan.files.keys(), old.files.keys()) {
        let planned = plan.files.get(&path);
        new.files.extend(planned.map(|(source, it)| {
            (
                path.to_string(),
                Written {
                    source: source.to_string(),
                    sha256: files::hash(&it.bytes),
                },
            )
        }));
        results.push(file(
            &path,
            // A folder such as `docs/` may have a nested guide, and with it rules in a hidden folder.
            is_project_input(&path) && !path.folder().contains("/."),
            planned.map(|(_, content)| content),
            old.files.get(&*path),
            files,
        ));
    }
    for path in paths(plan.blocks.keys(), old.blocks.keys()) {
        let texts = plan.blocks.get(&path).map_or(&[][..], Vec::as_slice);
        let texts = Vec::from_iter(
            texts
                .iter()
                .map(|(source, text)| (source, without_markers(text))),
        );
        let entries = texts.iter().map(|(source, text)| BlockText {
            written: Written {
                source: source.to_string(),
                sha256: files::hash(text.as_bytes()),
            },
            lines: text.split('\n').count(),
        });
        new.blocks.extend(
            (!texts.is_empty()).then(|| (path.to_string(), Block::Texts(entries.collect()))),
        );
        results.push(block(&path, &texts, old.blocks.get(&*path), files));
    }
    let (mut changes, mut refused) = (Vec::new(), Vec::new());
    results.into_iter().for_each(|result| match result {
        Ok(change) => changes.extend(change),
        Err(found) => refused.push(found),
    });
    let is_needed = !new.tools.is_empty();
    // A record of version 1 is not rewritten just for its format.
    let is_as_good = old.schema == 1
        && changes.is_empty()
        && (&old.tools, &old.files) == (&new.tools, &new.files)
        && old.blocks.keys().eq(new.blocks.keys());
    if (is_needed && new != old && !is_as_good) || (!is_needed && old.schema != 0) {
        changes.push(Due {
            path: Record::FILE.into(),
            content: is_needed.then(|| Content {
                bytes: pretty_json(&new),
                is_executable: false,
            }),
        });
    }
    if refused.is_empty() {
        Change::of(
            files,
            changes.into_iter().map(|due| (due.path, due.content)),
        )
        .map_err(|unread| vec![unread])
    } else {
        Err(refused)
    }
}

/// The steps of `change` that make an export out of date. Windows has no executable bit, so an
/// export from there lacks it, and is current all the same.
pub fn drift(change: &Change) -> impl Iterator<Item = (&ProjectPath, &Step)> {
    change.steps().filter(|(_, step)| {
        step.before.as_ref().map(|it| &it.bytes) != step.after.as_ref().map(|it| &it.bytes)
    })
}

fn paths<'a>(
    planned: impl Iterator<Item = &'a ProjectPath>,
    recorded: impl Iterator<Item = &'a String>,
) -> BTreeSet<ProjectPath> {
    planned
        .cloned()
        .chain(recorded.map(ProjectPath::from))
        .into_set()
}

fn file(
    path: &ProjectPath,
    is_source: bool,
    planned: Option<&Content>,
    written: Option<&Written>,
    files: &Files,
) -> Result<Option<Due>, Diagnostic> {
    if is_source || [Package::FOLDER, ".git"].contains(&path.top()) {
        return Err(refusal(
            "a symbolic link leads the export to here, among its own sources",
            Location::file(path),
        )
        .hint("remove the link to this folder"));
    }
    let change = Some(Due {
        path: path.clone(),
        content: planned.cloned(),
    });
    let Some(now) = files.content_if_any(path)? else {
        return Ok(change.filter(|_| planned.is_some()));
    };
    let hash = files::hash(&now.bytes);
    match (planned.filter(|it| files::hash(&it.bytes) == hash), written) {
        (Some(same), _) => Ok(change.filter(|_| same.is_executable != now.is_executable)),
        (None, Some(written)) if written.sha256 == hash => Ok(change),
        (None, Some(written)) => Err(refusal(
            "this was exported, and has been edited by hand",
            Location::file(path),
        )
        .hint(format!(
            "make the change in {}, then delete this file and export again",
            editable(&written.source)
        ))),
        (None, None) => Err(refusal(
            "an export has to write this file, but katalog has not written the one that is here",
            Location::file(path),
        )
        .hint("rename or delete it")),
    }
}

fn block(
    path: &ProjectPath,
    texts: &[(&ProjectPath, String)],
    written: Option<&Block>,
    files: &Files,
) -> Result<Option<Due>, Diagnostic> {
    let planned = (!texts.is_empty()).then(|| marked(path, texts.iter().map(|(_, text)| &**text)));
    let saved = files
        .file(path)
        .map(|_| files.content(path))
        .transpose()?
        .unwrap_or_else(|| String::new().into());
    let source = files::decode(path, &saved.bytes)?;
    let whole = String::from_utf8_lossy(&saved.bytes);
    let (bom, old) = whole.split_at(whole.len() - whole.trim_start_matches('\u{feff}').len());
    let at = |offset: usize| Location::line(&source, old[..offset].matches('\n').count() + 1);
    let span = exported::block(old).map_err(|stray| {
        refusal("this marker has no partner", at(stray.start)).hint(format!(
            "leave one line with `{BEGIN}` and one with `{END}` below it, or delete the whole block"
        ))
    })?;
    if let Some(span) = &span {
        let now = Source::new(path, format!("{}\n", old[span.clone()].trim_end())).text;
        if Some(&now) == planned.as_ref() {
            return Ok(None);
        }
        if written.is_none_or(|it| !is_intact(path, it, &now)) {
            let edited = texts
                .iter()
                .find(|(_, text)| !now.contains(&format!("\n\n{text}\n\n")))
                .or(texts.first());
            let source = edited.map_or("the agent's files".to_owned(), |(source, _)| {
                editable(source)
            });
            let message = if written.is_some() {
                "this block was exported, and has been edited by hand"
            } else {
                "`katalog.export.json` has no record of this block, so it may hold edits by hand"
            };
            return Err(refusal(message, at(span.start)).hint(format!("make the change in {source} or outside the block, then delete the block and export again")));
        }
    }
    let end = line_end(old);
    let new = match (span, planned.map(|text| text.replace('\n', end))) {
        (None, None) => return Ok(None),
        (Some(span), Some(block)) => [&old[..span.start], &block, &old[span.end..]].concat(),
        (Some(span), None) => {
            let before = old[..span.start]
                .strip_suffix(end)
                .filter(|it| it.ends_with(end));
            [before.unwrap_or(&old[..span.start]), &old[span.end..]].concat()
        }
        // In TOML, a key below a table would belong to that table.
        (None, Some(block)) if is_toml(path) || old.is_empty() => block + old,
        (None, Some(block)) => {
            [old, if old.ends_with('\n') { "" } else { end }, end, &block].concat()
        }
    };
    let content = (!new.is_empty()).then(|| Content {
        bytes: [bom, &new].concat().into_bytes(),
        ..saved
    });
    Ok(Some(Due {
        path: path.clone(),
        content,
    }))
}

/// Where people edit `source`. The copy of a package is no such place.
fn editable(source: &str) -> String {
    let in_package = source
        .strip_prefix(Package::FOLDER)
        .and_then(|it| it.strip_prefix('/')?.split_once('/'));
    match in_package {
        Some((name, path)) => format!("`{path}` of the package `{name}`, in its own repository"),
        None => format!("`{source}`"),
    }
}

/// Whether the block `now` holds just what was written.
fn is_intact(path: &ProjectPath, written: &Block, now: &str) -> bool {
    let entries = match written {
        Block::Whole(whole) => return whole.sha256 == files::hash(now.as_bytes()),
        Block::Texts(entries) => entries,
    };
    let mut lines = now.split('\n').skip(if is_toml(path) { 1 } else { 2 });
    let texts = Vec::from_iter(entries.iter().map(|entry| {
        let text = Vec::from_iter(lines.by_ref().take(entry.lines)).join("\n");
        lines.next();
        text
    }));
    entries
        .iter()
        .zip(&texts)
        .all(|(entry, text)| entry.written.sha256 == files::hash(text.as_bytes()))
        && marked(path, texts.iter().map(String::as_str)) == now
}

/// A text that shows the markers must not end the block.
fn without_markers(text: &str) -> String {
    let indented =
        lines(text).flat_map(|(_, line)| [exported::marker(line).map_or("", |_| " "), line]);
    indented.collect()
}

fn marked<'a>(path: &ProjectPath, texts: impl Iterator<Item = &'a str>) -> String {
    let body = Vec::from_iter(texts).join("\n\n");
    let begin = format!("{BEGIN} (written by `katalog export`; edit its sources)");
    if is_toml(path) {
        format!("# {begin}\n{body}\n# {END}\n")
    } else {
        format!("<!-- {begin} -->\n\n{body}\n\n<!-- {END} -->\n")
    }
}

fn is_toml(path: &ProjectPath) -> bool {
    path.extension() == "toml"
}

fn refusal(message: &str, place: Location) -> Diagnostic {
    Diagnostic::new(Code::InvalidExport, message).at(place)
}
