//! Changes how an agent gets its files, in the style that the manifest is written in.

use super::settings::Setting;
use super::texts;
use super::yaml_edit::{Yaml, scalar};
use crate::catalog::{Document, FileId, FileIndex, Mode};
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

/// Swaps the entries under `context` that bind the files `one` and `other`.
pub fn swap(project: &Project, agent: &str, [one, other]: [FileId; 2]) -> Result<Change, Error> {
    let agent = texts::agent(project, agent)?;
    let swapped = |source: &Source| {
        let yaml = Yaml::parse(source, 0..source.text.len())?;
        let (_, context) = yaml.get(KEY)?;
        let items = Item::all(context);
        let place = |file| {
            let binding = agent.bindings.iter().find(|it| it.file == file)?;
            items
                .iter()
                .position(|item| item.nodes().0.span == binding.span)
        };
        let (one, other) = (place(one)?, place(other)?);
        let mut expected = Vec::from_iter(items.iter().map(|item| item.texts()));
        expected.swap(one, other);
        let [first, second] = [one.min(other), one.max(other)].map(|at| {
            let (name, last) = items[at].nodes();
            let own = yaml.extent(name, last, !yaml.is_flow(context));
            // In `[a, {b: link}]`, the braces move with their entry.
            let is_braced = matches!(context.value, Value::List(_))
                && source.text[..own.start].ends_with('{')
                && source.text[own.end..].starts_with('}');
            own.start - usize::from(is_braced)..own.end + usize::from(is_braced)
        });
        let parts =
            [second.clone(), first.end..second.start, first.clone()].map(|it| source.text.get(it));
        let edit = Edit::replace(
            first.start..second.end,
            String::from_iter(parts.into_iter().flatten()),
        );
        yaml.verified(
            Some(edit).filter(|_| first.end <= second.start)?,
            KEY,
            |context| {
                Item::all(context)
                    .into_iter()
                    .map(Item::texts)
                    .eq(expected.iter().copied())
            },
        )
    };
    let source = project.catalog.manifests.get(&agent.path);
    let (source, edit) = source
        .and_then(|it| Some((it, swapped(it)?)))
        .ok_or_else(|| {
            let message = format!(
                "`{}` is written in a way that katalog cannot reorder safely",
                agent.path
            );
            Error::refused(message, "give each file a line of its own under `context`")
        })?;
    let mut change = Change::default();
    change.edit(&project.files, source, vec![edit])?;
    Ok(change)
}

/// Gives an agent the tool that reads its linked files, or takes it away.
pub fn set_read_tool(project: &Project, agent: &str, is_on: bool) -> Result<Change, Error> {
    let (agent, mut change) = (texts::agent(project, agent)?, Change::default());
    // The default needs no line, unless a base says otherwise.
    let value = if is_on && agent.base.is_none() {
        Setting::Unset
    } else {
        Setting::Flag(is_on)
    };
    if let Some(source) = project.catalog.manifests.get(&agent.path) {
        let new = texts::with_settings(&agent.path, &source.text, false, &[("read_tool", value)])?;
        change.edit(
            &project.files,
            source,
            Edit::by_line(source, 0..source.text.len(), &new),
        )?;
    }
    Ok(change)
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

    /// The nodes with which it starts and ends.
    fn nodes(self) -> (&'a Node, &'a Node) {
        match self {
            Self::Bare(name) => (name, name),
            Self::WithMode((name, mode)) => (name, mode),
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
        Item::WithMode(entry) => yaml.replace(entry, mode),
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
