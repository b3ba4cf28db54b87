//! JSON Schemas as each API takes them.
//!
//! A rewrite here never changes which values a schema allows. What only a change of meaning could
//! mend is left for a check to report.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::provider::RequestFormat;
use crate::order::IntoMap;

/// The keys that hold schemas by name, a list of schemas, and one schema.
const NAMED: [&str; 4] = ["properties", "patternProperties", "$defs", "definitions"];
const LISTED: [&str; 4] = ["anyOf", "oneOf", "allOf", "prefixItems"];
const SINGLE: [&str; 4] = ["items", "additionalProperties", "contains", "not"];

/// The keywords that every API takes in a schema that it enforces.
const COMMON: [&str; 14] = [
    "type",
    "title",
    "description",
    "enum",
    "const",
    "anyOf",
    "$ref",
    "$defs",
    "definitions",
    "properties",
    "required",
    "additionalProperties",
    "items",
    "pattern",
];
/// OpenAI's strict mode takes these too.
const STRICT: [&str; 11] = [
    "format",
    "minLength",
    "maxLength",
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minItems",
    "maxItems",
    "$schema",
];
/// Anthropic takes these too in the schema of an answer.
const OF_ANTHROPIC: [&str; 6] = [
    "format", "minItems", "allOf", "default", "examples", "$schema",
];
/// Anthropic also has `uri`.
const FORMATS: [&str; 9] = [
    "date-time",
    "time",
    "date",
    "duration",
    "email",
    "hostname",
    "ipv4",
    "ipv6",
    "uuid",
];
/// zod writes this as the bound of every integer, since JavaScript has no greater one.
const SAFE_INTEGER: u64 = (1 << 53) - 1;

/// The schemas directly inside `schema`, each with the key that it stands under.
pub fn subschemas(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let named = NAMED.into_iter().flat_map(|key| schema[key].as_object());
    let listed = LISTED.into_iter().chain(["items"]).flat_map(move |key| {
        let all = schema[key].as_array().into_iter().flatten();
        all.map(move |inner| (key, inner))
    });
    let single = SINGLE
        .into_iter()
        .filter_map(|key| Some((key, schema.get(key)?)));
    (named.flatten().map(|(name, inner)| (&**name, inner)))
        .chain(listed)
        .chain(
            single.filter(|&(key, inner)| inner.is_object() || key == "items" && !inner.is_array()),
        )
}

/// The parameters of a tool, as the API of `format` takes them.
pub fn of_tool(schema: &Value, format: RequestFormat) -> Value {
    match format {
        RequestFormat::Anthropic => rewritten(schema, &[from_older_drafts]),
        RequestFormat::Openai | RequestFormat::OpenaiChat => for_openai(schema),
        RequestFormat::Gemini => schema.clone(),
    }
}

/// The schema of an answer, as the API of `format` takes it.
pub fn of_output(schema: &Value, format: RequestFormat) -> Value {
    match format {
        RequestFormat::Anthropic => with_any_of(&rewritten(
            schema,
            &[from_older_drafts, without_idle_bounds],
        )),
        RequestFormat::Openai | RequestFormat::OpenaiChat => for_openai(schema),
        RequestFormat::Gemini => rewritten(schema, &[with_lone_reference]),
    }
}

/// `schema` without the keys that only explain it.
pub fn without_annotations(schema: &Value) -> Value {
    rewritten(
        schema,
        &[|keys| {
            keys.retain(|key, _| {
                !matches!(&**key, "title" | "description" | "examples" | "$comment")
            })
        }],
    )
}

/// Whether OpenAI can hold a model to `schema`. Each object must require all its keys, and allow no
/// others.
pub fn is_strict(schema: &Value) -> bool {
    obstacle_to_strict(schema).is_none()
}

/// The first thing in `schema` that strict mode does not take.
pub fn obstacle_to_strict(schema: &Value) -> Option<String> {
    find(schema, &|schema| {
        let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
        let mut names = schema["properties"]
            .as_object()
            .into_iter()
            .flat_map(Map::keys);
        let optional = names.find(|name| !required.iter().any(|it| it == *name));
        let is_typed = ["type", "anyOf", "$ref"]
            .iter()
            .any(|key| schema.get(key).is_some());
        (unknown_keyword(schema, &STRICT))
            .or_else(|| unknown_format(schema, &[]))
            .or_else(|| open_object(schema))
            .or_else(|| optional.map(|name| format!("the optional property `{name}`")))
            .or_else(|| (!is_typed).then(|| "a value without a `type`".to_owned()))
    })
}

/// The first thing in the schema of an answer that Anthropic refuses.
pub fn obstacle_at_anthropic(schema: &Value) -> Option<String> {
    let own = |schema: &Value| {
        (unknown_keyword(schema, &OF_ANTHROPIC))
            .or_else(|| unknown_format(schema, &["uri"]))
            .or_else(|| open_object(schema))
            .or_else(|| {
                (schema["minItems"].as_u64() > Some(1)).then(|| "a `minItems` over 1".to_owned())
            })
    };
    find(schema, &own).or_else(|| is_recursive(schema).then(|| "recursion".to_owned()))
}

fn find(schema: &Value, found: &dyn Fn(&Value) -> Option<String>) -> Option<String> {
    found(schema).or_else(|| subschemas(schema).find_map(|(_, inner)| find(inner, found)))
}

fn unknown_keyword(schema: &Value, further: &[&str]) -> Option<String> {
    let is_known = |key: &&String| COMMON.iter().chain(further).any(|it| it == key);
    let mut keys = schema.as_object()?.keys();
    keys.find(|key| !is_known(key))
        .map(|key| format!("`{key}`"))
}

fn unknown_format(schema: &Value, further: &[&str]) -> Option<String> {
    let format = schema["format"].as_str()?;
    (!FORMATS.contains(&format) && !further.contains(&format))
        .then(|| format!("`format: {format}`"))
}

fn open_object(schema: &Value) -> Option<String> {
    let is_object = schema.get("properties").is_some() || has_type(&schema["type"], "object");
    (is_object && schema["additionalProperties"] != false)
        .then(|| "an object without `additionalProperties: false`".to_owned())
}

/// The schema that a `$ref` in `root` leads to.
pub fn target<'a>(schema: &Value, root: &'a Value) -> Option<&'a Value> {
    root.pointer(schema["$ref"].as_str()?.strip_prefix('#')?)
}

fn is_recursive(root: &Value) -> bool {
    fn references<'a>(schema: &'a Value, found: &mut BTreeSet<&'a str>) {
        found.extend(schema["$ref"].as_str());
        subschemas(schema).for_each(|(_, inner)| references(inner, found));
    }
    let inside = |reference: &str| {
        let mut found = BTreeSet::new();
        let schema = reference
            .strip_prefix('#')
            .and_then(|path| root.pointer(path));
        schema.into_iter().for_each(|it| references(it, &mut found));
        found
    };
    let mut open = inside("#")
        .into_iter()
        .map(|it| (it, inside(it)))
        .into_map();
    // Only the references in a loop are left once those that lead to no open one are struck out.
    while let Some((&end, _)) = open
        .iter()
        .find(|(_, next)| next.iter().all(|it| !open.contains_key(it)))
    {
        open.remove(end);
    }
    !open.is_empty()
}

/// Where the full rewrite is not strict, only what OpenAI refuses in any mode is mended.
fn for_openai(schema: &Value) -> Value {
    let valid = rewritten(schema, &[from_older_drafts, with_all_parts]);
    let strict = rewritten(&with_any_of(&valid), &[with_lone_reference]);
    if is_strict(&strict) { strict } else { valid }
}

type Keys = Map<String, Value>;

fn rewritten(schema: &Value, steps: &[fn(&mut Keys)]) -> Value {
    let mut schema = schema.clone();
    steps.iter().for_each(|step| rewrite(&mut schema, step));
    schema
}

fn rewrite(schema: &mut Value, step: &dyn Fn(&mut Keys)) {
    let Value::Object(keys) = schema else { return };
    step(keys);
    for (key, value) in keys {
        match value {
            Value::Object(all) if NAMED.contains(&&**key) => {
                all.values_mut().for_each(|it| rewrite(it, step))
            }
            Value::Array(all) if LISTED.contains(&&**key) => {
                all.iter_mut().for_each(|it| rewrite(it, step))
            }
            _ if SINGLE.contains(&&**key) => rewrite(value, step),
            _ => {}
        }
    }
}

/// Draft 2020-12 spells tuples and exclusive bounds anew.
fn from_older_drafts(keys: &mut Keys) {
    if keys
        .get("$schema")
        .is_some_and(|it| !it.to_string().contains("2020-12"))
    {
        keys.shift_remove("$schema");
    }
    if keys.get("items").is_some_and(Value::is_array) {
        rename(keys, "items", "prefixItems");
        rename(keys, "additionalItems", "items");
    }
    for (exclusive, bound) in [
        ("exclusiveMinimum", "minimum"),
        ("exclusiveMaximum", "maximum"),
    ] {
        if keys.get(exclusive).is_some_and(Value::is_boolean)
            && keys.shift_remove(exclusive) == Some(true.into())
        {
            rename(keys, bound, exclusive);
        }
    }
}

/// OpenAI refuses an object without `properties`, and an array without `items`.
fn with_all_parts(keys: &mut Keys) {
    for (kind, part) in [("object", "properties"), ("array", "items")] {
        if keys.get("type").is_some_and(|it| has_type(it, kind)) {
            keys.entry(part).or_insert(json!({}));
        }
    }
}

/// A choice of one allows the same values as its `$ref`, and may have other keys beside it.
fn with_lone_reference(keys: &mut Keys) {
    let parts = keys.get("allOf").and_then(Value::as_array);
    if parts.is_some_and(|it| it.len() == 1) && !keys.contains_key("anyOf") {
        rename(keys, "allOf", "anyOf");
    }
    if keys.len() > 1
        && !keys.contains_key("anyOf")
        && let Some(reference) = keys.shift_remove("$ref")
    {
        keys.insert("anyOf".to_owned(), json!([{"$ref": reference}]));
    }
}

fn without_idle_bounds(keys: &mut Keys) {
    keys.retain(|key, value| match &**key {
        "minimum" | "maximum" => value
            .as_i64()
            .is_none_or(|it| it.unsigned_abs() < SAFE_INTEGER),
        "minLength" => *value != 0,
        _ => true,
    });
}

/// `oneOf` means the same as `anyOf` where no value fits two of its choices.
fn with_any_of(root: &Value) -> Value {
    let mut schema = root.clone();
    rewrite(&mut schema, &|keys| {
        let Some(choices) = keys.get("oneOf").and_then(Value::as_array) else {
            return;
        };
        let choices = Vec::from_iter(choices.iter().map(|it| target(it, root).unwrap_or(it)));
        let is_apart =
            |(at, own): (usize, &&Value)| choices[..at].iter().all(|it| are_apart(own, it));
        if !keys.contains_key("anyOf") && choices.iter().enumerate().all(is_apart) {
            rename(keys, "oneOf", "anyOf");
            // Pydantic's `discriminator` only repeats which key tells the choices apart.
            keys.shift_remove("discriminator");
        }
    });
    schema
}

/// Whether no value fits both, as their types, their constants or those of a required key show.
fn are_apart(a: &Value, b: &Value) -> bool {
    fn values(schema: &Value) -> Option<&[Value]> {
        let listed = || schema["enum"].as_array().map(Vec::as_slice);
        schema
            .get("const")
            .map(std::slice::from_ref)
            .or_else(listed)
    }
    let kinds = [a, b].map(|it| {
        it["type"]
            .as_str()
            .map(|kind| kind.replace("integer", "number"))
    });
    let mut required = a["required"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(Value::as_str);
    matches!(&kinds, [Some(a), Some(b)] if a != b)
        || values(a)
            .zip(values(b))
            .is_some_and(|(a, b)| a.iter().all(|it| !b.contains(it)))
        || a["type"] == "object"
            && required.any(|key| are_apart(&a["properties"][key], &b["properties"][key]))
}

fn has_type(written: &Value, kind: &str) -> bool {
    written == kind
        || written
            .as_array()
            .is_some_and(|all| all.iter().any(|it| it == kind))
}

fn rename(keys: &mut Keys, old: &str, new: &str) {
    if let Some(value) = keys.shift_remove(old) {
        keys.insert(new.to_owned(), value);
    }
}
