//! Sets one key in front matter, in a `.meta.yaml` or in a manifest.

use serde_json::Value as Json;

use super::yaml_edit::{Yaml, scalar};
use crate::text::edit::Edit;
use crate::text::source::Source;
use crate::yaml::{self, Node, Value};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Setting {
    /// The key is taken out.
    Unset,
    Text(String),
    Flag(bool),
    Names(Vec<String>),
}

impl Setting {
    /// A text on one line, where a blank one is none.
    pub fn line(text: &str) -> Self {
        match Vec::from_iter(text.lines().map(str::trim)).join(" ").trim() {
            "" => Self::Unset,
            text => Self::Text(text.to_owned()),
        }
    }

    pub fn written(&self, is_toml: bool) -> String {
        // A hash stands in quotes, or other tools would read one of only digits as a number.
        let text = |text: &String| {
            if is_toml || text.bytes().all(|byte| byte.is_ascii_hexdigit()) {
                Json::from(&**text).to_string()
            } else {
                scalar(text)
            }
        };
        match self {
            Self::Unset => String::new(),
            Self::Text(own) => text(own),
            Self::Flag(flag) => flag.to_string(),
            Self::Names(names) => {
                format!("[{}]", Vec::from_iter(names.iter().map(text)).join(", "))
            }
        }
    }

    fn is(&self, node: &Node) -> bool {
        match (self, &node.value) {
            (Self::Text(text), _) => node.as_str() == Some(text),
            (Self::Flag(flag), _) => node.as_str() == Some(&flag.to_string()),
            (Self::Names(names), Value::List(items)) => items
                .iter()
                .map(Node::as_str)
                .eq(names.iter().map(|it| Some(&**it))),
            _ => false,
        }
    }
}

/// `settings`, which are YAML or TOML, with `key` set to `value`.
pub(super) fn with_setting(
    settings: &str,
    is_toml: bool,
    key: &str,
    value: &Setting,
) -> Option<String> {
    let source = Source::new("", settings.to_owned());
    let edit = if is_toml {
        in_toml(&source, key, value)
    } else {
        in_yaml(&source, key, value)
    };
    Some(edit?.preview(&source).text)
}

fn in_yaml(source: &Source, key: &str, value: &Setting) -> Option<Edit> {
    let (yaml, raw) = (
        Yaml::parse(source, 0..source.text.len())?,
        value.written(false),
    );
    let edit = match (yaml.get(key), value) {
        (None, Setting::Unset) => return Some(Edit::insert(0, "")),
        (Some(old), Setting::Unset) => return yaml.remove_key(old),
        (None, _) => yaml.add(&format!("{key}: {raw}"), &format!("{key}: {raw}")),
        (Some((_, old)), Setting::Names(names))
            if let Some(edit) = item_by_item(source, key, old, names) =>
        {
            edit
        }
        (Some(old), _) => yaml.replace(old, &raw),
    };
    yaml.verified(edit, key, |new| value.is(new))
}

/// Turns a list into `names` by taking out and adding items, which keeps its layout and comments.
fn item_by_item(source: &Source, key: &str, old: &Node, names: &[String]) -> Option<Edit> {
    let Value::List(items) = &old.value else {
        return None;
    };
    let is_kept = |item: &&Node| names.iter().any(|name| item.as_str() == Some(name));
    let kept = Vec::from_iter(items.iter().filter(is_kept).filter_map(Node::as_str));
    if !names.iter().zip(&kept).all(|(name, kept)| name == kept) {
        return None;
    }
    let mut now = source.clone();
    for name in names.get(kept.len()..)? {
        let yaml = Yaml::parse(&now, 0..now.text.len())?;
        now = yaml.append(&yaml.get(key)?.1, &scalar(name)).preview(&now);
    }
    // The last goes first, so that the places of the others hold.
    for gone in items.iter().rev().filter(|item| !is_kept(item)) {
        now = Yaml::parse(&now, 0..now.text.len())?
            .remove(&gone.span)?
            .preview(&now);
    }
    Some(Edit::between(source, 0..source.text.len(), &now.text))
}

fn in_toml(source: &Source, key: &str, value: &Setting) -> Option<Edit> {
    let (text, raw) = (&source.text, value.written(true));
    let root = yaml::parse_toml(source, 0..text.len()).ok()?;
    let old = root
        .entries()
        .iter()
        .find(|(own, _)| own.as_str() == Some(key));
    Some(match (old, value) {
        (None, Setting::Unset) => Edit::insert(0, ""),
        // Further down, it would fall into a table.
        (None, _) => Edit::insert(0, format!("{key} = {raw}\n")),
        (Some((key, old)), Setting::Unset) => {
            let rest = &text[old.span.end..];
            Edit::replace(
                key.span.start..old.span.end + rest.find('\n').map_or(rest.len(), |at| at + 1),
                "",
            )
        }
        (Some((_, old)), _) => Edit::replace(old.span.clone(), raw),
    })
}
