//! JSON Schemas, made from the types that read and write the files.

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use crate::bundle::BundleJson;
use crate::catalog::Mode;
use crate::load::{Manifest, OTHER_WORDS_FOR_OFF, SettingsFile};

/// Of `katalog.yaml`.
pub fn settings() -> Schema {
    of_yaml::<SettingsFile>()
}

/// Of an agent's manifest.
pub fn agent() -> Schema {
    of_yaml::<Manifest>()
}

/// Of `bundle.json`.
pub fn bundle() -> Schema {
    let generator = draft().for_serialize().into_generator();
    generator.into_root_schema_for::<BundleJson<'_>>()
}

/// The one that every editor understands.
fn draft() -> SchemaSettings {
    SchemaSettings::draft07()
}

/// A type says what a value means. A file may spell it in more ways, and may be empty.
fn of_yaml<T: JsonSchema>() -> Schema {
    let mut schema = draft().into_generator().into_root_schema_for::<T>();
    RecursiveTransform(allow_scalar_spellings).transform(&mut schema);
    schema.insert("type".into(), json!(["object", "null"]));
    let definitions = schema.get_mut("definitions").and_then(Value::as_object_mut);
    for (name, definition) in definitions.into_iter().flatten() {
        allow_word_spellings(name, definition);
    }
    schema
}

/// `owner: 2024` is a text, `read_tool: off` a boolean and `budget: 4_000` a number, whatever
/// the editor's YAML parser makes of them. A key with nothing under it is an empty map.
fn allow_scalar_spellings(schema: &mut Schema) {
    if ["enum", "const"]
        .iter()
        .any(|key| schema.get(*key).is_some())
    {
        return;
    }
    let mut types = match schema.get("type") {
        Some(Value::Array(types)) => types.clone(),
        Some(only) => vec![only.clone()],
        None => return,
    };
    let (also, pattern) = match types.first().and_then(Value::as_str) {
        Some("string") => ("number", None),
        Some("object") => ("null", None),
        Some("integer") => ("string", Some("^[0-9][0-9_ ]*$".to_owned())),
        Some("boolean") => {
            let words = ["true", "false", "yes", "no", "on", "off"];
            ("string", Some(in_any_case(&words)))
        }
        _ => return,
    };
    if !types.contains(&also.into()) {
        types.push(also.into());
    }
    schema.insert("type".into(), types.into());
    // Names of Rust's number types mean nothing to a validator.
    schema.remove("format");
    if let Some(pattern) = pattern {
        schema.insert("pattern".into(), pattern.into());
    }
}

/// A choice of words takes any letter case, and YAML 1.1 reads `off` as `false`. The words
/// themselves stay in the schema, for an editor to offer.
fn allow_word_spellings(name: &str, definition: &mut Value) {
    let variants = definition["oneOf"].as_array().into_iter().flatten();
    let mut words: Vec<_> = (variants.chain([&*definition]))
        .flat_map(|variant| {
            let listed = variant["enum"].as_array().into_iter().flatten();
            listed.chain(variant.get("const"))
        })
        .filter_map(Value::as_str)
        .collect();
    if words.is_empty() {
        return;
    }
    if name == Mode::schema_name() {
        words.extend(OTHER_WORDS_FOR_OFF);
    }
    let any_case = json!({ "type": "string", "pattern": in_any_case(&words) });
    let off = words.contains(&"off").then(|| json!({ "const": false }));
    let spellings: Vec<_> = [definition.take(), any_case]
        .into_iter()
        .chain(off)
        .collect();
    *definition = json!({ "anyOf": spellings });
}

/// Patterns in a schema have no flag for this.
fn in_any_case(words: &[&str]) -> String {
    let either = |letter: char| {
        if letter.is_ascii_lowercase() {
            format!("[{}{letter}]", letter.to_ascii_uppercase())
        } else {
            letter.to_string()
        }
    };
    let spelled = |word: &&str| word.chars().map(either).collect::<String>();
    let words: Vec<_> = words.iter().map(spelled).collect();
    format!("^({})$", words.join("|"))
}
