//! JSON Schemas as the types that Python and TypeScript have in common.

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use crate::llm::{Tool, schema};

/// A `$ref` that leads to no object has no name, so it is followed only this far.
const DEEPEST: usize = 32;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Shape {
    Any,
    Null,
    Boolean,
    Integer,
    Number,
    Text,
    Literal(Value),
    List(Box<Self>),
    Map(Box<Self>),
    AnyOf(Vec<Self>),
    /// A record, by its name.
    Record(String),
    /// A function that takes the fields of the record with this name.
    Function(String),
}

pub(super) struct Field {
    pub name: String,
    pub shape: Shape,
    pub is_required: bool,
}

#[derive(Default)]
pub(super) struct Records {
    pub all: Vec<(String, Vec<Field>)>,
    /// The names of the records that hold a function's arguments.
    pub of_functions: Vec<String>,
    taken: HashSet<String>,
    /// Many agents share a schema, which is declared once.
    known: HashMap<String, Shape>,
}

/// One schema that is being turned into records.
struct Walk<'a> {
    root: &'a Value,
    named: Vec<(&'a Value, String)>,
}

impl Shape {
    pub fn any_of(choices: impl Iterator<Item = Self>) -> Self {
        let mut all = Vec::new();
        for choice in choices {
            all.extend((!all.contains(&choice)).then_some(choice));
        }
        match &all[..] {
            [] => Self::Any,
            [only] => only.clone(),
            _ => Self::AnyOf(all),
        }
    }
}

impl Records {
    /// A name for a type that is made of `words`, and that no other has.
    pub fn claim(&mut self, words: &str) -> String {
        let ascii = deunicode::deunicode(words);
        let words = ascii
            .split(|it: char| !it.is_ascii_alphanumeric())
            .filter(|it| !it.is_empty());
        let mut name = String::from_iter(words.map(|word| word[..1].to_uppercase() + &word[1..]));
        if name.starts_with(char::is_numeric) {
            name.insert(0, '_');
        }
        crate::name::numbered(&name, |it| self.taken.insert(it.to_owned())).replace('-', "_")
    }

    pub fn add(&mut self, words: &str, fields: Vec<Field>) -> String {
        let name = self.claim(words);
        self.all.push((name.clone(), fields));
        name
    }

    pub fn function(&mut self, tool: &Tool) -> Shape {
        let key = format!("{} {}", tool.name, tool.parameters);
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let mut walk = Walk {
            root: &tool.parameters,
            named: Vec::new(),
        };
        let name = self.record(&format!("{} arguments", tool.name), walk.root, &mut walk, 0);
        self.of_functions.push(name.clone());
        self.known
            .entry(key)
            .or_insert(Shape::Function(name))
            .clone()
    }

    pub fn of_schema(&mut self, words: &str, root: &Value) -> Shape {
        let key = format!("{words} {root}");
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        let shape = self.shape(
            words,
            root,
            &mut Walk {
                root,
                named: Vec::new(),
            },
            0,
        );
        self.known.entry(key).or_insert(shape).clone()
    }

    fn shape<'a>(
        &mut self,
        words: &str,
        schema: &'a Value,
        walk: &mut Walk<'a>,
        depth: usize,
    ) -> Shape {
        if depth > DEEPEST {
            return Shape::Any;
        }
        if let Some(target) = schema::target(schema, walk.root) {
            return self.shape(words, target, walk, depth + 1);
        }
        let listed = schema["enum"].as_array().map(Vec::as_slice);
        if let Some(values) = listed.or(schema.get("const").map(std::slice::from_ref)) {
            return Shape::any_of(values.iter().map(|value| match value {
                Value::Null => Shape::Null,
                Value::Array(_) | Value::Object(_) => Shape::Any,
                _ if value.is_f64() => Shape::Number,
                _ => Shape::Literal(value.clone()),
            }));
        }
        if let Some(choices) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
            return Shape::any_of(
                choices
                    .iter()
                    .map(|it| self.shape(words, it, walk, depth + 1)),
            );
        }
        let kinds = schema["type"]
            .as_array()
            .map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
        Shape::any_of(kinds.iter().map(|kind| {
            match kind.as_str().unwrap_or_default() {
                "null" => Shape::Null,
                "boolean" => Shape::Boolean,
                "integer" => Shape::Integer,
                "number" => Shape::Number,
                "string" => Shape::Text,
                "array" => Shape::List(self.shape(words, &schema["items"], walk, depth + 1).into()),
                "object"
                    if schema["properties"]
                        .as_object()
                        .is_some_and(|it| !it.is_empty()) =>
                {
                    Shape::Record(self.record(words, schema, walk, depth))
                }
                "object" => Shape::Map(
                    self.shape(words, &schema["additionalProperties"], walk, depth + 1)
                        .into(),
                ),
                _ => Shape::Any,
            }
        }))
    }

    fn record<'a>(
        &mut self,
        words: &str,
        schema: &'a Value,
        walk: &mut Walk<'a>,
        depth: usize,
    ) -> String {
        if let Some((_, name)) = walk.named.iter().find(|(known, _)| *known == schema) {
            return name.clone();
        }
        let name = self.claim(words);
        walk.named.push((schema, name.clone()));
        let properties = schema["properties"].as_object().into_iter().flatten();
        let fields = Vec::from_iter(properties.map(|(key, inner)| {
            Field {
                name: key.clone(),
                shape: self.shape(&format!("{name} {key}"), inner, walk, depth + 1),
                is_required: schema["required"]
                    .as_array()
                    .is_some_and(|all| all.iter().any(|it| it == key)),
            }
        }));
        self.all.push((name.clone(), fields));
        name
    }
}

/// A text as a literal of both languages, which one of JSON is.
pub(super) fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
