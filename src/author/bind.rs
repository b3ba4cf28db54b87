//! Binds a file to an agent, in the style that the manifest is written in.

use super::texts;
use super::yaml_edit::{Yaml, scalar};
use crate::catalog::{Document, FileIndex, Mode};
use crate::diagnostic::Kind;
use crate::error::Error;
use crate::files::Change;
use crate::project::Project;
use crate::text::edit::Edit;
use crate::text::source::Source;
use crate::yaml::{Node, Value};

const KEY: &str = "context";

#[derive(Debug)]
pub struct Bound {
    pub file: String,
    pub agent: String,
    pub mode: Mode,
    /// Otherwise it was bound like this already.
    pub is_new: bool,
    /// The environments whose overrides give the file another mode.
    pub overridden: Vec<(String, Mode)>,
}

/// Without a `mode`, a binding that is on stays as it is, and any other takes the file's own.
pub fn bind(
    project: &Project,
    file: &str,
    agent: &str,
    mode: Option<Mode>,
) -> Result<(Change, Bound), Error> {
    let (catalog, id, agent) = (
        &project.catalog,
        project.require_file(file)?,
        texts::agent(project, agent)?,
    );
    let file = catalog.file(id);
    texts::require_readable(project, &[&file.original])?;
    Error::unless_clean(
        project
            .diagnostics
            .iter()
            .filter(|found| found.path() == Some(&agent.path) && found.kind == Kind::Input),
    )?;
    if !agent.may_see(&file.access) {
        return Err(Error::refused(
            format!(
                "`{}` is restricted, and the owner of `{}` may not see it",
                file.name, agent.id
            ),
            format!(
                "its owner can allow it with `visibility: team` and `grants` in {}",
                file.original.path()
            ),
        ));
    }
    let current = agent
        .bindings
        .iter()
        .find(|binding| binding.file == id)
        .map(|binding| binding.mode);
    let wanted = mode
        .or(current.filter(|mode| *mode != Mode::Off))
        .unwrap_or(file.mode);
    let (mut change, is_new) = (Change::default(), current != Some(wanted));
    if is_new {
        let names = FileIndex::new(&catalog.files);
        let is_it = |name: &str| names.find(name) == Some(id);
        let edit = catalog
            .manifests
            .get(&agent.path)
            .and_then(|source| Some((source, edit(source, file, wanted, is_it)?)));
        let (source, edit) = edit.ok_or_else(|| {
            Error::cannot_edit(&agent.path, &format!("{}: {wanted}", scalar(&file.name)))
        })?;
        change.edit(&project.files, source, vec![edit])?;
    }
    let overridden = agent.overrides.iter().filter_map(|(environment, there)| {
        let own = there.bindings.iter().find(|it| it.file == id)?;
        let is_shared = agent.bindings.iter().any(|it| it.span == own.span);
        (!is_shared && own.mode != wanted).then(|| (environment.clone(), own.mode))
    });
    Ok((
        change,
        Bound {
            overridden: overridden.collect(),
            file: file.name.clone(),
            agent: agent.id.clone(),
            mode: wanted,
            is_new,
        },
    ))
}

/// One name or pattern under `context`.
#[derive(Clone, Copy)]
enum Item<'a> {
    Bare(&'a Node),
    WithMode(&'a (Node, Node)),
}

impl<'a> Item<'a> {
    fn all(context: &'a Node) -> Vec<Self> {
        match &context.value {
            Value::Null => Vec::new(),
            Value::Scalar(_) => vec![Self::Bare(context)],
            Value::List(items) => items.iter().flat_map(Self::all).collect(),
            Value::Map(entries) => entries.iter().map(Self::WithMode).collect(),
        }
    }

    /// The name and the mode.
    fn texts(self) -> (&'a str, Option<&'a str>) {
        match self {
            Self::Bare(name) => (name.as_str().unwrap_or_default(), None),
            Self::WithMode((name, mode)) => (name.as_str().unwrap_or_default(), mode.as_str()),
        }
    }
}

fn edit(
    source: &Source,
    file: &Document,
    mode: Mode,
    is_it: impl Fn(&str) -> bool,
) -> Option<Edit> {
    let yaml = Yaml::parse(source, 0..source.text.len())?;
    let context = yaml.get(KEY);
    let items = context.map_or(Vec::new(), |(_, context)| Item::all(context));
    let mut expected: Vec<_> = items.iter().map(|item| item.texts()).collect();
    let word = mode.into_str();

    let edit = match (context, expected.iter().position(|(name, _)| is_it(name))) {
        (Some((_, context)), Some(at)) => {
            expected[at].1 = Some(word);
            change(&yaml, context, items[at], word)
        }
        _ => {
            // A list of bare names stays one, where the file's own mode will do.
            let is_bare = |item: &Item| matches!(item, Item::Bare(_));
            let needs_mode = mode != file.mode || items.is_empty() || !items.iter().all(is_bare);
            expected.push((&file.name, needs_mode.then_some(word)));
            add(
                &yaml,
                context,
                &scalar(&file.name),
                needs_mode.then_some(word),
            )
        }
    };
    yaml.verified(edit, KEY, |context| {
        Item::all(context)
            .into_iter()
            .map(Item::texts)
            .eq(expected.iter().copied())
    })
}

fn change(yaml: &Yaml, context: &Node, item: Item, mode: &str) -> Edit {
    match item {
        Item::WithMode(entry) => yaml.set(entry, mode),
        Item::Bare(name) => {
            let entry = format!("{}: {mode}", yaml.written(name));
            let in_block_list = matches!(context.value, Value::List(_)) && !yaml.is_flow(context);
            let text = if in_block_list {
                entry
            } else {
                format!("{{{entry}}}")
            };
            Edit::replace(name.span.clone(), text)
        }
    }
}

fn add(yaml: &Yaml, context: Option<&(Node, Node)>, name: &str, mode: Option<&str>) -> Edit {
    let (entry, flow_item) = match mode {
        Some(mode) => (format!("{name}: {mode}"), format!("{{{name}: {mode}}}")),
        None => (name.to_owned(), name.to_owned()),
    };
    let Some(context @ (_, value)) = context else {
        return yaml.add(
            &format!("{KEY}:\n  {entry}"),
            &format!("{KEY}: {flow_item}"),
        );
    };
    match value.value {
        Value::Null => yaml.nest(context, &entry),
        Value::Scalar(_) => yaml.set(context, &format!("[{}, {flow_item}]", yaml.written(value))),
        Value::List(_) if yaml.is_flow(value) => yaml.append(value, &flow_item),
        Value::List(_) | Value::Map(_) => yaml.append(value, &entry),
    }
}
