//! Reads where docs pages and their folders stand in the navigation: `sidebar_position` and
//! `_category_.json` of Docusaurus, and `sidebar` of Starlight.

use std::sync::Arc;

use super::Input;
use crate::catalog::layout::InputFolder;
use crate::catalog::{Catalog, Placement};
use crate::diagnostic::{Diagnostic, Level};
use crate::yaml::{self, Node};

/// The settings are another tool's, so a value of another type is passed over.
pub(super) fn of_page(front_matter: &Node) -> Option<Box<Placement>> {
    let (own, sidebar) = (
        |key| front_matter.get(key),
        |key| front_matter.get("sidebar")?.get(key),
    );
    let placement = Placement {
        position: number(own("sidebar_position").or(sidebar("order"))),
        leads_folder: sidebar("order").is_some(),
        label: text(own("sidebar_label").or(sidebar("label"))),
        is_hidden: text(sidebar("hidden")).is_some_and(|it| it == "true"),
        slug: text(own("slug").or(own("id"))),
    };
    (placement != Placement::default()).then(|| Box::new(placement))
}

pub(super) fn read_categories(
    input: &Input<'_>,
    catalog: &mut Catalog,
    diagnostics: &mut Vec<Diagnostic>,
) {
    for file in input
        .under(InputFolder::Docs)
        .iter()
        .filter(|it| it.path.stem() == "_category_" && it.path == it.real)
    {
        let read = input
            .files
            .source(file)
            .and_then(|source| Ok((yaml::parse(&source, 0..source.text.len())?, source)));
        match read {
            Ok((node, source)) => {
                let placement = Placement {
                    position: number(node.get("position")),
                    label: text(node.get("label")),
                    ..Placement::default()
                };
                let access = input.folders.above(&file.path).access.clone();
                catalog
                    .categories
                    .insert(file.path.folder().into(), placement);
                catalog
                    .docs_parts
                    .insert(file.path.clone(), (Arc::new(source), access));
            }
            Err(unread) => diagnostics.push(unread.with_level(Level::Warning)),
        }
    }
}

fn text(node: Option<&Node>) -> Option<String> {
    Some(node?.as_str()?.trim().to_owned()).filter(|it| !it.is_empty())
}

fn number(node: Option<&Node>) -> Option<f64> {
    node?.as_str()?.parse().ok()
}
