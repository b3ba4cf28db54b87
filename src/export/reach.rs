//! Which tools get a text, and when.

use std::collections::BTreeSet;

use crate::catalog::{Binding, CodingTool, Delivery};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Extent {
    /// For all work in this folder, which ends in `/`. The empty one stands for always.
    Folder(String),
    Paths(Vec<String>),
    OnDemand,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reach {
    pub extent: Extent,
    pub tools: BTreeSet<CodingTool>,
}

impl Extent {
    pub const ALWAYS: Self = Self::Folder(String::new());

    /// A tool reads files by itself, so `read_tool` makes no difference.
    pub fn of(binding: &Binding) -> Self {
        match &binding.folder {
            _ if binding.delivery == Delivery::Injected => Self::ALWAYS,
            Some(folder) => Self::Folder(folder.clone()),
            None if binding.paths.is_empty() => Self::OnDemand,
            None => Self::Paths(binding.paths.clone()),
        }
    }

    /// Whether a text is loaded for this reason whenever it would be for `other`.
    pub fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Folder(outer), Self::Folder(inner)) => inner.starts_with(outer),
            (Self::Folder(outer), Self::Paths(globs)) => {
                globs.iter().all(|it| it.starts_with(outer))
            }
            (Self::Paths(all), Self::Paths(some)) => some.iter().all(|it| all.contains(it)),
            (_, Self::OnDemand) => [Self::ALWAYS, Self::OnDemand].contains(self),
            _ => false,
        }
    }
}

impl Reach {
    /// The fewest reaches that hold all of `reaches` of one text. Tools read each other's files, so
    /// two that overlap would bring the text twice. The wider one then serves the tools of both.
    pub fn merged(reaches: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut all = Vec::<Self>::new();
        for mut new in reaches {
            all.retain(|old| {
                match (&mut new.extent, &old.extent) {
                    (Extent::Paths(globs), Extent::Paths(earlier)) => {
                        globs.retain(|it| !earlier.contains(it));
                        globs.splice(..0, earlier.iter().cloned());
                    }
                    (own, wider) if wider.covers(own) => *own = wider.clone(),
                    (own, narrower) if own.covers(narrower) => {}
                    _ => return true,
                }
                new.tools.extend(&old.tools);
                false
            });
            all.push(new);
        }
        all
    }
}
