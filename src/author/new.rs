//! Adds a context file or an agent.

use super::yaml_edit::scalar;
use crate::catalog::layout::InputFolder;
use crate::catalog::{Catalog, Format};
use crate::error::Error;
use crate::files::Change;
use crate::load;
use crate::name::{self, ProjectPath};
use crate::project::Project;

#[derive(Debug)]
pub struct NewFile {
    /// With an extension for anything but Markdown.
    pub name: String,
    pub description: Option<String>,
    pub owner: Option<String>,
}

#[derive(Debug)]
pub struct NewAgent {
    pub id: String,
    pub description: Option<String>,
    pub owner: Option<String>,
    pub model: Option<String>,
}

/// Gives its path too.
pub fn add_file(project: &Project, new: &NewFile) -> Result<(Change, String), Error> {
    let mut raw = portable(&new.name, "context/")?;
    if project
        .catalog
        .settings
        .excludes(&InputFolder::Context.join(&raw))
    {
        raw = format!("{}/{raw}", InputFolder::OWN_PART);
    }
    let with_format = raw
        .rsplit_once('.')
        .and_then(|(name, extension)| Some((name, Format::from_extension(extension)?)));
    let (name, format) = with_format.unwrap_or((&raw, Format::Md));
    let path = format!("context/{name}.{}", format.into_str());
    if let Some(rival) = project
        .catalog
        .files
        .iter()
        .find(|file| name::fold(&file.name) == name::fold(name))
    {
        return Err(taken(rival.original.path()));
    }
    if let Some((source, tag)) = name.rsplit_once('.')
        && project
            .catalog
            .settings
            .languages
            .iter()
            .any(|known| known.as_str().eq_ignore_ascii_case(tag))
    {
        return Err(Error::refused(
            format!("`{path}` would be a translation of `{source}`"),
            format!(
                "save the translated text there, then run `katalog translations accept \"{path}\"`"
            ),
        ));
    }

    let title = title(name);
    let settings = [
        setting("title", Some(&title), ""),
        setting(
            "description",
            new.description.as_deref(),
            "when to read it: a model picks a linked file by this",
        ),
        setting(
            "owner",
            new.owner.as_deref(),
            "the team that answers for it",
        ),
    ]
    .concat();
    let files = match format {
        Format::Md => vec![(path.clone(), format!("---\n{settings}---\n\n# {title}\n"))],
        _ => vec![
            (path.clone(), String::new()),
            (format!("{path}.meta.yaml"), settings),
        ],
    };
    Ok((
        add(project, files, |catalog| catalog.find_file(name).is_some())?,
        path,
    ))
}

/// Gives the path of its manifest.
pub fn add_agent(project: &Project, new: &NewAgent) -> Result<(Change, String), Error> {
    let raw = portable(&new.id, "agents/")?;
    let id = raw.trim_end_matches(".yaml").trim_end_matches(".yml");
    if id.contains('/') {
        return Err(invalid_name(&new.id, "an agent's id has no `/`"));
    }
    if let Some(rival) = project
        .catalog
        .agents
        .iter()
        .find(|agent| name::slug(&agent.id) == name::slug(id))
    {
        return Err(taken(&rival.path));
    }
    let manifest = [
        setting("name", Some(&title(id)), ""),
        setting(
            "description",
            new.description.as_deref(),
            "what it does, for the site",
        ),
        setting(
            "owner",
            new.owner.as_deref(),
            "the team that answers for it",
        ),
        setting(
            "model",
            new.model.as_deref(),
            "such as gpt-5.6-terra, for its window and its prices",
        ),
        "status: draft # it gets no bundle until you remove this line\n".to_owned(),
        "instructions: |\n  You are a helpful assistant.\n".to_owned(),
        "context: # in prompt order, each as `name: inject` or `name: link`\n".to_owned(),
    ];
    let path = format!(
        "{}{id}.yaml",
        project.catalog.settings.home(InputFolder::Agents)
    );
    let files = vec![(path.clone(), manifest.concat())];
    Ok((
        add(project, files, |catalog| catalog.find_agent(id).is_some())?,
        path,
    ))
}

/// Creates `files`, provided that they would be read.
fn add(
    project: &Project,
    files: Vec<(String, String)>,
    is_read: impl Fn(&Catalog) -> bool,
) -> Result<Change, Error> {
    let files = Vec::from_iter(
        files
            .into_iter()
            .map(|(path, text)| (ProjectPath::from(path), Some(text))),
    );
    if let Some((path, _)) = files.iter().find(|(path, _)| project.files.has(path)) {
        return Err(taken(path));
    }
    let change = Change::of(&project.files, files)?;
    if !is_read(&load::load(&project.files.with(&change)).0) {
        let hint = "choose another, or take it out of `.gitignore` and `.katalogignore`";
        return Err(Error::refused(
            "katalog would not read a file of this name",
            hint,
        ));
    }
    Ok(change)
}

/// `raw` without `folder` in front, if it is a path that every system can check out.
pub(super) fn portable(raw: &str, folder: &str) -> Result<String, Error> {
    let name = name::normalize(raw.trim()).replace('\\', "/");
    let name = name.strip_prefix(folder).unwrap_or(&name);
    let is_odd =
        |part: &str| part.is_empty() || part.starts_with(['.', ' ']) || part.ends_with(['.', ' ']);
    if name.split('/').any(is_odd) {
        Err(invalid_name(
            raw,
            "no part of a name is empty, or starts or ends with a dot or a space",
        ))
    } else if name.contains(|letter: char| letter.is_control() || "<>:\"|?*".contains(letter)) {
        Err(invalid_name(
            raw,
            "leave out `< > : \" | ? *`, which Windows does not take",
        ))
    } else if name
        .split('/')
        .any(|part| name::is_windows_device(&name::fold(part)))
    {
        Err(invalid_name(raw, "Windows keeps this name for a device"))
    } else {
        Ok(name.to_owned())
    }
}

fn invalid_name(raw: &str, hint: &str) -> Error {
    Error::refused(format!("{raw:?} cannot be a name"), hint)
}

fn taken(path: &str) -> Error {
    Error::refused(
        format!("`{path}` exists already"),
        "edit it, or choose another name",
    )
}

/// `Gift cards` for `policies/gift-cards`.
fn title(name: &str) -> String {
    let words = name
        .rsplit('/')
        .next()
        .unwrap_or(name)
        .replace(['-', '_'], " ");
    let mut letters = words.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// Without a value, a comment says what belongs there.
fn setting(key: &str, value: Option<&str>, comment: &str) -> String {
    match value {
        Some(value) => format!("{key}: {}\n", scalar(value)),
        None => format!("{key}: # {comment}\n"),
    }
}
