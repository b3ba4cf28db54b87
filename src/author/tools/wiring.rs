//! Writes the manifest that lists the new sources, and the `export` that names it.

use strum::VariantArray;

use super::super::settings::Setting;
use super::super::yaml_edit::Yaml;
use super::source::{Listing, Source, Tools, ids};
use super::survey::Survey;
use crate::catalog::Settings;
use crate::catalog::layout::InputFolder;
use crate::error::Error;
use crate::files::Change;
use crate::name::ProjectPath;
use crate::text::edit::Edit;
use crate::text::source;
use crate::yaml::Value;

/// `id` is that of the exported agent, whose manifest need not be there yet.
pub(super) fn change(survey: &Survey<'_>, id: &str, sources: &[Source]) -> Result<Change, Error> {
    let (catalog, mut change) = (survey.catalog, Change::default());
    let names = |listing| {
        Vec::from_iter(
            sources
                .iter()
                .filter(|it| it.listing == listing)
                .flat_map(|it| &it.names)
                .map(|it| Setting::line(it).written(false)),
        )
    };
    let lists = Listing::VARIANTS
        .iter()
        .map(|it| (it.into_str(), names(*it)))
        .filter(|(_, names)| !names.is_empty());
    let mut manifests = catalog
        .manifests
        .iter()
        .filter(|(path, _)| InputFolder::Agents.holds(path));
    match manifests.find(|(path, _)| path.stem().eq_ignore_ascii_case(id)) {
        Some((_, manifest)) => {
            let mut now = (**manifest).clone();
            for (key, names) in lists {
                now = with_names(now, key, &names).ok_or_else(|| {
                    Error::cannot_edit(&manifest.path, &format!("{key}: [{}]", names.join(", ")))
                })?;
            }
            change.edit(
                survey.files,
                manifest,
                vec![Edit::between(manifest, 0..manifest.text.len(), &now.text)],
            )?;
        }
        None => {
            let path = format!("{}{id}.yaml", catalog.settings.home(InputFolder::Agents));
            let lists = String::from_iter(lists.map(|(key, names)| block(key, &names) + "\n"));
            change.write(
                survey.files,
                &path.into(),
                format!("description: What the coding tools get in this repository.\n{lists}"),
            )?;
        }
    }
    let exported = catalog.settings.export.as_ref().map(|it| &it.tools);
    let tools = Tools::from_iter(
        exported
            .unwrap_or(survey.tools)
            .iter()
            .chain(sources.iter().flat_map(|it| &it.tools))
            .copied(),
    );
    if let Some(settings) = catalog
        .manifests
        .get(&ProjectPath::from(Settings::FILE))
        .filter(|_| exported != Some(&tools))
    {
        let value = format!(
            "{{agent: {}, tools: {}}}",
            Setting::line(id).written(false),
            ids(&tools)
        );
        let entry = format!("export: {value}");
        let edit = Yaml::parse(settings, 0..settings.text.len()).and_then(|yaml| {
            let edit = yaml
                .get("export")
                .map_or_else(|| yaml.add(&entry, &entry), |old| yaml.replace(old, &value));
            yaml.verified(edit, "export", |new| new.entries().len() == 2)
        });
        change.edit(
            survey.files,
            settings,
            vec![edit.ok_or_else(|| Error::cannot_edit(Settings::FILE, &entry))?],
        )?;
    }
    Ok(change)
}

fn block(key: &str, names: &[String]) -> String {
    names.iter().fold(format!("{key}:"), |list, name| {
        format!("{list}\n  - {name}")
    })
}

/// `manifest` with `names` at the end of the list or the map `key`.
fn with_names(mut manifest: source::Source, key: &str, names: &[String]) -> Option<source::Source> {
    for (at, name) in names.iter().enumerate() {
        let yaml = Yaml::parse(&manifest, 0..manifest.text.len())?;
        let rest = names[at..].join(", ");
        let (edit, is_done) = match yaml.get(key) {
            None => (
                yaml.add(&block(key, &names[at..]), &format!("{key}: [{rest}]")),
                true,
            ),
            Some(old @ (_, value)) => match value.value {
                Value::Null => (yaml.replace(old, &format!("[{rest}]")), true),
                Value::Scalar(_) => (
                    yaml.replace(old, &format!("[{}, {rest}]", yaml.written(value))),
                    true,
                ),
                Value::List(_) => (yaml.append(value, name), false),
                Value::Map(_) => (yaml.append(value, &format!("{name}: ~")), false),
            },
        };
        manifest = yaml.verified(edit, key, |_| true)?.preview(&manifest);
        if is_done {
            break;
        }
    }
    Some(manifest)
}
