//! Reads a tool's settings. They may hold secrets, so the file itself never joins the catalogue.

use serde::de::DeserializeOwned;

use super::loader::Loader;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::text::source::Source;
use crate::yaml::{self, Node};

/// Gives the defaults for a file that is missing or cannot be read.
pub(super) fn json<T: DeserializeOwned + Default>(loader: &mut Loader<'_>, path: &str) -> T {
    let Some(source) = source(loader, path) else {
        return T::default();
    };
    parse_json(&source.text).unwrap_or_else(|error| {
        unreadable(
            loader,
            path,
            error.line(),
            "keep it JSON, with each comment on a line of its own that starts with `//`",
        );
        T::default()
    })
}

/// Comments are allowed. Each becomes an empty line, so that an error keeps its number.
pub(super) fn parse_json<T: DeserializeOwned>(text: &str) -> serde_json::Result<T> {
    let lines = text.lines().map(|line| {
        if line.trim_start().starts_with("//") {
            ""
        } else {
            line
        }
    });
    serde_json::from_str(&lines.collect::<Vec<_>>().join("\n"))
}

pub(super) fn toml(loader: &mut Loader<'_>, path: &str) -> Option<Node> {
    let source = source(loader, path)?;
    let line = |error: Diagnostic| {
        error
            .location
            .and_then(|it| it.line_and_column())
            .unwrap_or_default()
            .0
    };
    yaml::parse_toml(&source, 0..source.text.len())
        .map_err(|error| unreadable(loader, path, line(error), "keep it TOML"))
        .ok()
}

fn source(loader: &Loader<'_>, path: &str) -> Option<Source> {
    loader.repository.source(loader.repository.find(path)?).ok()
}

fn unreadable(loader: &mut Loader<'_>, path: &str, line: usize, hint: &str) {
    let message = format!(
        "line {line} cannot be read, so {}'s defaults are taken",
        loader.tool.name()
    );
    loader.report(
        Diagnostic::new(Code::IgnoredSetting, message)
            .at(Location::file(path))
            .hint(hint),
    );
}
