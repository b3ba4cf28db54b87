//! Cuts the files × agents matrix into pages.
//!
//! A large matrix is nearly empty. So a page has a run of files and only the agents that bind them.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::catalog::{Agent, FileId, View};
use crate::order::IntoMap;

const MOST_COLUMNS: usize = 48;
const MOST_ROWS: usize = 100;
/// Without a least, files with many agents each would get a page apiece.
const LEAST_ROWS: usize = 20;

pub struct MatrixPage {
    pub files: Vec<FileId>,
    /// Sorted by id.
    pub agents: Vec<Arc<Agent>>,
}

type Columns<'a> = BTreeMap<&'a str, &'a Arc<Agent>>;

impl MatrixPage {
    /// Never empty.
    pub fn all(view: &View) -> Vec<Self> {
        let few_agents = view.agents().nth(MOST_COLUMNS).is_none();
        let always: Columns<'_> = view
            .agents()
            .filter(|_| few_agents)
            .map(|agent| (&*agent.id, agent))
            .into_map();
        let mut matrix_pages = Vec::new();
        let (mut files, mut columns) = (Vec::new(), always.clone());
        let is_bound = |file: &FileId| view.bindings_of(*file).next().is_some();
        let (bound, unbound): (Vec<_>, Vec<_>) =
            view.files().map(|(file, _)| file).partition(is_bound);
        for file in bound.into_iter().chain(unbound) {
            let agents = || {
                view.bindings_of(file)
                    .map(|carrier| (&*carrier.agent.id, carrier.agent))
            };
            let widens = || {
                columns.len() + agents().filter(|(id, _)| !columns.contains_key(id)).count()
                    > MOST_COLUMNS
            };
            if files.len() == MOST_ROWS
                || files.len() >= LEAST_ROWS
                    && widens()
                    && agents().any(|(id, _)| !columns.contains_key(id))
            {
                matrix_pages.extend(Self::side_by_side(view, &files, &columns));
                (files, columns) = (Vec::new(), always.clone());
            }
            files.push(file);
            columns.extend(agents());
        }
        matrix_pages.extend(Self::side_by_side(view, &files, &columns));
        matrix_pages
    }

    fn side_by_side(view: &View, files: &[FileId], columns: &Columns<'_>) -> Vec<Self> {
        let agents: Vec<_> = columns.values().copied().cloned().collect();
        if agents.len() <= MOST_COLUMNS {
            return vec![Self {
                files: files.to_vec(),
                agents,
            }];
        }
        // Each part leaves out the rows that only the other parts fill.
        let page = |(part, own): (usize, &[Arc<Agent>])| {
            let is_own = |id: &String| own.binary_search_by(|agent| agent.id.cmp(id)).is_ok();
            let belongs = |file: &FileId| {
                let mut bindings = view.bindings_of(*file).peekable();
                part == 0 && bindings.peek().is_none() || bindings.any(|it| is_own(&it.agent.id))
            };
            Self {
                files: files.iter().copied().filter(belongs).collect(),
                agents: own.to_vec(),
            }
        };
        agents.chunks(MOST_COLUMNS).enumerate().map(page).collect()
    }
}
