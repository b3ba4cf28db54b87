//! Reads `nav` in `katalog.yaml`, which has the form of MkDocs.

use std::borrow::Cow;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::catalog::{Catalog, NavEntry, NavTarget};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::Localized;
use crate::markdown::Target;
use crate::name;
use crate::order::IntoSet;
use crate::yaml::{FromYaml, List, Node, Reader, Spanned, Value};

impl FromYaml for NavEntry {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let (title, value) = match node.entries() {
            [] => (None, node),
            [(title, value)] => (Some(String::from_yaml(title, reader)?), value),
            _ => {
                return reader.invalid(
                    node,
                    "an entry of `nav` has one title",
                    "start each entry with `- `",
                );
            }
        };
        let target = match value.value {
            Value::List(_) => NavTarget::Group(List::from_yaml(value, reader)?.0),
            _ => NavTarget::Place(Spanned::from_yaml(value, reader)?),
        };
        Some(Self { title, target })
    }
}

impl JsonSchema for NavEntry {
    fn schema_name() -> Cow<'static, str> {
        "NavEntry".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let target = json_schema!({ "anyOf": [{ "type": "string" }, { "type": "array", "items": generator.subschema_for::<Self>() }] });
        json_schema!({ "anyOf": [{ "type": "string" }, { "type": "object", "maxProperties": 1, "additionalProperties": target }] })
    }
}

pub(super) fn unknown_pages(catalog: &Catalog) -> Vec<Diagnostic> {
    let names = catalog.docs.iter().map(|doc| &*doc.name);
    let folders = names
        .clone()
        .flat_map(|name| name.match_indices('/').map(|(at, _)| &name[..at]));
    let known = names.chain(folders).into_set();
    let places = catalog
        .settings
        .nav_places()
        .into_iter()
        .map(|(_, raw)| raw);
    let unknown = places.filter(|raw| {
        Target::of(&raw.value) != Target::External
            && !known.contains(&*NavEntry::name_of(&raw.value))
    });
    let diagnostic = |raw: &Spanned<String>| {
        let open = catalog
            .docs
            .iter()
            .filter(|doc| !doc.access.is_restricted());
        let hint = name::closest(&NavEntry::name_of(&raw.value), open.map(|doc| &*doc.name))
            .map_or(
                "write its path from `docs/`, without a language".into(),
                |meant| format!("did you mean `{meant}.md`?"),
            );
        Diagnostic::new(
            Code::BrokenLink,
            format!("there is no docs page `{}`", raw.value),
        )
        .quoting(&raw.value)
        .at(catalog.in_manifest(&catalog.settings.nav_file().into(), &raw.span))
        .hint(hint)
    };
    unknown.map(diagnostic).collect()
}

/// Gives each page its title in `nav`, with the translations of that.
pub(super) fn name_pages(catalog: &mut Catalog) {
    let settings = catalog.settings.clone();
    for (title, raw) in settings.nav_places() {
        if let Some((title, at)) = title.zip(catalog.doc_named(&NavEntry::name_of(&raw.value))) {
            let mut titles = Localized::single(settings.source_language().clone(), title);
            let labels = settings
                .labels
                .sections
                .get(title)
                .into_iter()
                .flat_map(Localized::iter);
            labels.for_each(|(language, label)| titles.add(language, label));
            Arc::make_mut(&mut catalog.docs[at]).nav_title = titles;
        }
    }
}
