//! The files, pages, skills and agents of one side, by their names.

use super::Kind;
use crate::catalog::{Access, Catalog, Document};
use crate::diagnostic::Levels;
use crate::name::ProjectPath;

/// An agent is of the kind `Instructions`.
pub(super) type Items<'a> = foldhash::HashMap<(Kind, &'a str), Item<'a>>;

pub(super) struct Item<'a> {
    pub path: &'a ProjectPath,
    pub access: &'a Access,
    pub levels: &'a Levels,
    pub document: Option<&'a Document>,
}

pub(super) fn of(catalog: &Catalog) -> Items<'_> {
    let mut items = Items::default();
    let mut add = |key, path, access, levels, document| {
        items.insert(
            key,
            Item {
                path,
                access,
                levels,
                document,
            },
        )
    };
    for (kind, it) in documents(catalog) {
        add(
            (kind, &*it.name),
            it.original.path(),
            &it.access,
            &it.levels,
            Some(it),
        );
    }
    for it in &catalog.skills {
        let key = (Kind::Skill, &*it.name);
        add(key, it.original.path(), &it.access, &it.levels, None);
    }
    for (path, it) in &catalog.attachments {
        add(
            (Kind::Attachment, path),
            path,
            &it.access,
            &catalog.settings.levels,
            None,
        );
    }
    for it in &catalog.agents {
        let key = (Kind::Instructions, &*it.id);
        add(key, &it.path, &it.access, &it.levels, None);
    }
    items
}

pub(super) fn documents(catalog: &Catalog) -> impl Iterator<Item = (Kind, &Document)> {
    let files = catalog.files.iter().map(|file| (Kind::Context, &**file));
    files.chain(catalog.docs.iter().map(|doc| (Kind::Doc, &**doc)))
}
