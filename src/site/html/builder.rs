//! An agent's files, with the controls that change how it gets them.

use serde::Serialize;

use super::bindings::Reach;
use crate::catalog::{Agent, Binding, Document, Mode};
use crate::llm::Tokens;
use crate::site::context::{PageContext, Reference};
use crate::site::item::Item;

#[derive(Hash, Serialize)]
pub struct Builder<'a> {
    entries: Vec<Entry<'a>>,
    read_tool: bool,
    /// The files that it could be given.
    others: Vec<Reference<'a>>,
}

/// The files of one name or pattern in the manifest, which move together.
#[derive(Hash, Serialize)]
struct Entry<'a> {
    rows: Vec<Row<'a>>,
    /// Each of these two names a file of the entry that it can change places with.
    above: Option<&'a str>,
    below: Option<&'a str>,
}

#[derive(Hash, Serialize)]
struct Row<'a> {
    to: Reference<'a>,
    mode: Mode,
    reach: Reach,
    /// Instructions have no mode, and the globs of a rule would be lost with a new one.
    is_fixed: bool,
    tokens: Option<Tokens>,
}

impl<'a> Builder<'a> {
    /// Only the page of the sources has one, since an edit changes no other at once.
    pub fn of(page: &PageContext<'a>, item: &Item, agent: &'a Agent) -> Option<Self> {
        if !page.site.is_editable || !item.is_ours() || page.lens.environment.is_some() {
            return None;
        }
        let (view, cost) = (&page.site.view, page.cost(agent));
        let bound = Vec::from_iter(view.bound_by(agent));
        let groups = Vec::from_iter(bound.chunk_by(|(a, _), (b, _)| a.span == b.span));
        let movable = |at: usize| {
            let (binding, file) = groups.get(at)?[0];
            (!binding.as_instructions && !agent.inherits(&binding.span)).then_some(&*file.name)
        };
        let row = |&(binding, file): &(&Binding, &'a Document)| Row {
            to: page.file_reference(file),
            mode: binding.mode,
            reach: Reach::of(binding),
            is_fixed: binding.as_instructions || !binding.paths.is_empty(),
            tokens: cost.and_then(|it| it.of_file(binding.file)),
        };
        let entries = groups.iter().enumerate().map(|(at, group)| Entry {
            rows: group.iter().map(row).collect(),
            above: movable(at).and(at.checked_sub(1).and_then(movable)),
            below: movable(at).and(movable(at + 1)),
        });
        let own = foldhash::HashSet::from_iter(agent.bindings.iter().map(|it| it.file));
        let others = view
            .files()
            .filter(|(id, file)| !own.contains(id) && agent.may_see(&file.access));
        Some(Self {
            entries: entries.collect(),
            read_tool: agent.read_tool,
            others: others.map(|(_, file)| page.file_reference(file)).collect(),
        })
    }
}
