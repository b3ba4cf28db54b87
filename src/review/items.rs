//! The files, pages, skills and agents of one side, by their names.

use super::Kind;
use crate::catalog::{Access, Catalog, Document};
use crate::diagnostic::Levels;
use crate::name::ProjectPath;

/// An agent is of the kind `Instructions`.
pub(super) type Items<'a> = foldhash::HashMap<(Kind, &'a str), Item<'a>>;

pub(super) struct Item<'a> {
    pub path: &'a ProjectPath,
    /// The body of its original, or its whole manifest.
    pub text: &'a str,
    pub access: &'a Access,
    pub levels: &'a Levels,
    pub document: Option<&'a Document>,
}

pub(super) fn of(catalog: &Catalog) -> Items<'_> {
    let documents = documents(catalog).map(|(kind, it)| {
        (
            (kind, &*it.name),
            Item {
                path: it.original.path(),
                text: it.original.body(),
                access: &it.access,
                levels: &it.levels,
                document: Some(it),
            },
        )
    });
    let attachments = catalog.attachments.iter().map(|(path, it)| {
        (
            (Kind::Attachment, &**path),
            Item {
                path,
                text: &it.source.text,
                access: &it.access,
                levels: &catalog.settings.levels,
                document: None,
            },
        )
    });
    let agents = catalog.agents.iter().map(|it| {
        let text = catalog
            .manifests
            .get(&it.path)
            .map_or("", |source| &source.text);
        (
            (Kind::Instructions, &*it.id),
            Item {
                path: &it.path,
                text,
                access: &it.access,
                levels: &it.levels,
                document: None,
            },
        )
    });
    documents.chain(attachments).chain(agents).collect()
}

pub(super) fn documents(catalog: &Catalog) -> impl Iterator<Item = (Kind, &Document)> {
    let files = catalog.files.iter().map(|file| (Kind::Context, &**file));
    let skills = catalog
        .skills
        .iter()
        .map(|skill| (Kind::Skill, &skill.document));
    files
        .chain(catalog.docs.iter().map(|doc| (Kind::Doc, &**doc)))
        .chain(skills)
}
