//! The parts of a line of OTLP JSON that katalog looks at. Most of a line is text that it skips.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Line<'a> {
    #[serde(borrow, alias = "resourceLogs")]
    pub resource_spans: Option<Vec<Resource<'a>>>,
    /// A Collector may write its metrics to the same file.
    pub resource_metrics: Option<serde::de::IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Resource<'a> {
    #[serde(borrow, default)]
    pub resource: Described<'a>,
    #[serde(borrow, default, alias = "scopeLogs")]
    pub scope_spans: Vec<Scope<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Described<'a> {
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    #[serde(borrow)]
    pub attributes: Vec<Attribute<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Scope<'a> {
    #[serde(borrow)]
    pub scope: Described<'a>,
    #[serde(borrow)]
    pub spans: Vec<Span<'a>>,
    /// Each has the ids of the span that it belongs to.
    #[serde(borrow)]
    pub log_records: Vec<Span<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Span<'a> {
    #[serde(borrow)]
    pub trace_id: Cow<'a, str>,
    #[serde(borrow)]
    pub span_id: Cow<'a, str>,
    #[serde(borrow)]
    pub parent_span_id: Option<Cow<'a, str>>,
    #[serde(borrow)]
    pub start_time_unix_nano: Option<&'a RawValue>,
    #[serde(borrow)]
    pub end_time_unix_nano: Option<&'a RawValue>,
    #[serde(borrow)]
    pub attributes: Vec<Attribute<'a>>,
}

#[derive(Deserialize)]
pub struct Attribute<'a> {
    #[serde(borrow)]
    pub key: Cow<'a, str>,
    #[serde(borrow)]
    pub value: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Scalar<'a> {
    #[serde(borrow)]
    string_value: Cow<'a, str>,
    #[serde(borrow, alias = "doubleValue")]
    int_value: Option<&'a RawValue>,
}

impl<'a> Attribute<'a> {
    /// Its value as it is written.
    pub fn raw(&self) -> &'a str {
        self.value.map_or("{}", RawValue::get)
    }

    pub fn text(&self) -> Option<Cow<'a, str>> {
        let text = serde_json::from_str::<Scalar<'a>>(self.raw())
            .ok()?
            .string_value;
        (!text.is_empty()).then_some(text)
    }

    pub fn number(&self) -> Option<u64> {
        let scalar = serde_json::from_str::<Scalar<'a>>(self.raw()).ok()?;
        number(scalar.int_value).or_else(|| scalar.string_value.parse().ok())
    }

    /// Spans hold data as JSON in a string, and log records as OTLP's own lists and maps.
    pub fn data(&self) -> Option<Value> {
        match plain(serde_json::from_str(self.raw()).ok()?) {
            Value::String(json) => serde_json::from_str(&json).ok(),
            other => Some(other),
        }
    }
}

/// OTLP writes an integer as a string, but takes a number too.
pub fn number(raw: Option<&RawValue>) -> Option<u64> {
    let digits = raw?.get().trim_matches('"');
    digits.trim_end_matches(".0").parse().ok()
}

fn plain(mut value: Value) -> Value {
    let mut items = |kind: &str| match value.get_mut(kind)?.get_mut("values")?.take() {
        Value::Array(all) => Some(all.into_iter().filter(Value::is_object)),
        _ => None,
    };
    if let Some(all) = items("arrayValue") {
        return all.map(plain).collect();
    }
    if let Some(all) = items("kvlistValue") {
        let pair =
            |mut it: Value| Some((it["key"].as_str()?.to_owned(), plain(it["value"].take())));
        return all.filter_map(pair).collect();
    }
    value
        .get_mut("stringValue")
        .map(Value::take)
        .unwrap_or_default()
}
