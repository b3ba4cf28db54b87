//! Values that hold other values.

use std::borrow::Cow;
use std::ops::Range;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::{FromYaml, Node, Reader, Value};

/// A value and the bytes that it was read from.
#[derive(Debug, Clone, JsonSchema, serde::Serialize)]
#[serde(transparent)]
#[schemars(inline, description = "")]
pub struct Spanned<T> {
    pub value: T,
    #[serde(skip)]
    pub span: Range<usize>,
}

/// A list, or the one value that was typed in its place.
#[derive(Debug, Clone)]
pub struct List<T>(pub Vec<T>);

/// A map in the order written.
#[derive(Debug, Clone)]
pub struct Entries<K, V>(pub Vec<(K, V)>);

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K, V> Default for Entries<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: FromYaml> FromYaml for Spanned<T> {
    const MAY_BE_EMPTY: bool = T::MAY_BE_EMPTY;

    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let value = T::from_yaml(node, reader)?;
        let span = node.span.clone();
        Some(Self { value, span })
    }
}

impl<T: FromYaml> FromYaml for Option<T> {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        match node.value {
            Value::Null => Some(None),
            _ => T::from_yaml(node, reader).map(Some),
        }
    }
}

impl<T: FromYaml> FromYaml for List<T> {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let items = match &node.value {
            Value::Null => &[],
            Value::List(items) => &items[..],
            _ => std::slice::from_ref(node),
        };
        let items = items.iter().filter_map(|item| T::from_yaml(item, reader));
        Some(Self(items.collect()))
    }
}

impl<K: FromYaml, V: FromYaml> FromYaml for Entries<K, V> {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let entries = reader.entries(node)?.into_iter();
        let entries = entries
            .filter_map(|(key, value)| K::from_yaml(key, reader).zip(V::from_yaml(value, reader)));
        Some(Self(entries.collect()))
    }
}

impl<T: JsonSchema> JsonSchema for List<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("ListOf{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let item = generator.subschema_for::<T>();
        json_schema!({ "anyOf": [{ "type": "array", "items": item }, item] })
    }
}

impl<K, V: JsonSchema> JsonSchema for Entries<K, V> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("MapOf{}", V::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "object", "additionalProperties": generator.subschema_for::<V>() })
    }
}

impl<T> Spanned<T> {
    /// Another value at the same place.
    pub fn with<U>(&self, value: U) -> Spanned<U> {
        let span = self.span.clone();
        Spanned { value, span }
    }
    pub fn and_then<U>(self, convert: impl FnOnce(T) -> Option<U>) -> Option<Spanned<U>> {
        let span = self.span;
        convert(self.value).map(|value| Spanned { value, span })
    }
}

/// For a value that is decoded later, or not at all.
impl FromYaml for Node {
    fn from_yaml(node: &Node, _: &mut Reader<'_>) -> Option<Self> {
        Some(node.clone())
    }
}

impl JsonSchema for Node {
    fn schema_name() -> Cow<'static, str> {
        "Any".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        true.into()
    }
}
