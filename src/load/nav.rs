//! Reads `nav` in `katalog.yaml`, which has the form of MkDocs.

use std::borrow::Cow;
use std::collections::BTreeSet;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use crate::catalog::{Catalog, NavEntry, NavTarget, Settings};
use crate::diagnostic::{Code, Diagnostic};
use crate::markdown::Target;
use crate::name;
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
    let known: BTreeSet<_> = names.chain(folders).collect();
    let (mut entries, mut found) = (Vec::from_iter(&catalog.settings.nav), Vec::new());
    while let Some(entry) = entries.pop() {
        match &entry.target {
            NavTarget::Group(inner) => entries.extend(inner),
            NavTarget::Place(raw) if Target::of(&raw.value) == Target::External => {}
            NavTarget::Place(raw) if known.contains(&*NavEntry::name_of(&raw.value)) => {}
            NavTarget::Place(raw) => {
                let open = catalog
                    .docs
                    .iter()
                    .filter(|doc| !doc.access.is_restricted())
                    .map(|doc| &*doc.name);
                let hint = name::closest(&NavEntry::name_of(&raw.value), open).map_or(
                    "write its path from `docs/`, without a language".into(),
                    |meant| format!("did you mean `{meant}.md`?"),
                );
                let unknown = Diagnostic::new(
                    Code::BrokenLink,
                    format!("there is no docs page `{}`", raw.value),
                )
                .quoting(&raw.value);
                found.push(
                    unknown
                        .at(catalog.in_manifest(&Settings::FILE.into(), &raw.span))
                        .hint(hint),
                );
            }
        }
    }
    found
}
