//! Turns an exported agent into a manifest.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::context::{File, UNKNOWN_OWNER};
use super::export::Export;
use super::{Planned, loss};
use crate::catalog::{Mode, Visibility};
use crate::diagnostic::Diagnostic;
use crate::name;
use crate::yaml::{self, Reader};

#[derive(Serialize)]
struct Manifest<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<String>,
    visibility: Visibility,
    #[serde(skip_serializing_if = "Option::is_none")]
    instructions: Option<&'a str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    parameters: &'a BTreeMap<crate::llm::Parameter, serde_json::Value>,
    read_tool: bool,
    context: Vec<Entry>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Entry {
    /// In the file's own mode.
    Name(String),
    Override(BTreeMap<String, Mode>),
}

/// Grants the agent's owner the `team` files that it binds. `ids` are those that are taken.
pub(super) fn convert(
    export: &Export,
    owner: Option<&str>,
    files: &mut [File],
    ids: &mut HashSet<String>,
    mut reader: Reader<'_>,
) -> Planned {
    let mut bound = Vec::new();
    for id in &export.context_ids {
        match files.iter().position(|file| file.settings.id == id.value) {
            Some(at) if bound.iter().any(|(other, _)| *other == at) => {}
            Some(at) => bound.push((at, &id.span)),
            None => {
                let hint = format!(
                    "save `GET /api/v1/context/{}` too, unless the file was deleted",
                    id.value
                );
                let message = "this file was not saved, so the agent goes without it";
                reader.report(&id.span, loss(message, &hint));
            }
        }
    }
    // An export names no owner, but an agent binds only what its owner may see.
    let owner = owner.map(str::to_owned).or_else(|| {
        let owner_of = |visibility| {
            let mut settings = bound.iter().map(|(at, _)| &files[*at].settings);
            settings
                .find(|file| file.visibility == visibility)?
                .owner
                .clone()
        };
        owner_of(Visibility::Private).or_else(|| owner_of(Visibility::Team))
    });
    // Instructions may be as confidential as any file, so an export that is silent opens nothing.
    let visibility = export.visibility.unwrap_or(Visibility::Private);
    let owner = owner.or((visibility != Visibility::Org).then(|| UNKNOWN_OWNER.to_owned()));
    let context = bound.into_iter().map(|(at, span)| {
        let file = &mut files[at];
        if let Some(change) = owner.as_deref().and_then(|owner| admit(owner, file)) {
            reader.report(span, change);
        }
        entry(export, file)
    });
    let manifest = Manifest {
        context: context.collect(),
        name: export.name.as_deref(),
        description: export.description.as_deref(),
        owner,
        visibility,
        instructions: export.instructions.as_deref(),
        parameters: &export.parameters,
        read_tool: (export.context.as_ref()).is_none_or(|context| !context.hides_read_tool),
    };
    let stem = reader.source.path.stem();
    let wanted = name::slug(&manifest.name.unwrap_or(stem).replace(['/', '.'], "-"));
    let id = name::numbered(&wanted, |id| ids.insert(id.to_owned()));
    Planned {
        path: format!("agents/{id}.yaml"),
        text: yaml::to_string(&manifest),
    }
}

fn entry(export: &Export, file: &File) -> Entry {
    let mode = export.context.as_ref().map_or(Some(Mode::Off), |context| {
        let mut overrides = context.overrides.iter();
        overrides
            .find(|(id, _)| *id == file.settings.id)
            .map(|(_, mode)| *mode)
    });
    match mode {
        None => Entry::Name(file.name.clone()),
        Some(mode) => Entry::Override([(file.name.clone(), mode)].into()),
    }
}

/// Lets `owner` bind `file` where a grant can do that, and says what came of it.
fn admit(owner: &str, file: &mut File) -> Option<Diagnostic> {
    let (name, settings) = (&file.name, &mut file.settings);
    let mut teams = settings.owner.iter().chain(&settings.grants);
    let hint =
        "to give all files and agents one owner, import into an empty folder with `--owner TEAM`";
    match settings.visibility {
        Visibility::Org => None,
        _ if teams.any(|team| team == owner) => None,
        Visibility::Team => {
            settings.grants.push(owner.to_owned());
            Some(loss(
                format!("`{name}` is now granted to `{owner}`, who owns this agent"),
                hint,
            ))
        }
        Visibility::Private => {
            let message = format!(
                "`{name}` is private to another owner than this agent's, and so cannot be bound as it is"
            );
            Some(loss(message, hint))
        }
    }
}
