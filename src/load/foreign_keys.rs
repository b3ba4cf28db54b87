//! Keys that are not katalog's. They are welcome, unless their author expects something of them.

use crate::catalog::layout::InputFolder;
use crate::catalog::misplaced::resembles_visibility;
use crate::coding_tools::{USER_ONLY, front_matter};
use crate::diagnostic::{Code, Diagnostic};
use crate::name::ProjectPath;
use crate::yaml::{Node, Reader};

const ON: [&str; 3] = ["true", "yes", "on"];
const OFF: [&str; 3] = ["false", "no", "off"];
const SWITCH_OFF: &str = "to keep it from agents, write `enabled: false`; to keep it off the site, `visibility: private`";
const ON_DEMAND: &str = "to have it read only when it is needed, write `mode: link`";

/// For an unknown key in front matter, or in the `.meta.yaml` of one file.
pub(super) fn in_file(reader: &mut Reader<'_>, key: &Node, value: &Node, known: &[&str]) {
    let raw = key.as_str().unwrap_or_default();
    let is_command = raw == USER_ONLY && InputFolder::Skills.holds(&reader.source.path);
    if is_command || marks_draft(&reader.source.path, key, value) {
        return;
    }
    let value = value.as_str().unwrap_or_default().to_lowercase();
    if let Some(meant) = meant_by(raw, &value, known) {
        let code = match meant {
            "visibility" | "grants" | "enabled" => Code::UnknownKey,
            _ => Code::IgnoredSetting,
        };
        let typo = Diagnostic::new(code, format!("unknown key `{raw}`"));
        reader.report(&key.span, typo.did_you_mean(meant));
    } else if let Some(hint) = counterpart(&raw.to_lowercase(), &value, has_globs(reader)) {
        let message = format!("`{raw}` is another tool's setting, which katalog does not follow");
        reader.report(
            &key.span,
            Diagnostic::new(Code::IgnoredSetting, message).hint(hint),
        );
    }
}

/// Whether the setting keeps the docs page at `path`, or a file that one includes, off the site, as it
/// does in other site generators.
pub(super) fn marks_draft(path: &ProjectPath, key: &Node, value: &Node) -> bool {
    let word = |node: &Node| node.as_str().unwrap_or_default().to_lowercase();
    InputFolder::of(path).is_none_or(|it| it == InputFolder::Docs)
        && match &*word(key) {
            "draft" => ON.contains(&&*word(value)),
            "publish" | "published" => OFF.contains(&&*word(value)),
            _ => false,
        }
}

/// For an unknown key in the `.meta.yaml` of a folder.
pub(super) fn in_folder(reader: &mut Reader<'_>, key: &Node, value: &Node, known: &[&str]) {
    let raw = key.as_str().unwrap_or_default();
    if !matches!(raw, "enabled" | "checks") && !marks_draft(&reader.source.path, key, value) {
        return in_file(reader, key, value, known);
    }
    let unknown = Diagnostic::new(Code::UnknownKey, format!("a folder cannot set `{raw}`"));
    reader.report(
        &key.span,
        unknown.hint("set it in each of the folder's files"),
    );
}

fn has_globs(reader: &Reader<'_>) -> bool {
    let globs = front_matter::read(&reader.source.text);
    globs.text("globs").is_some()
}

fn meant_by<'k>(raw: &str, value: &str, known: &[&'k str]) -> Option<&'k str> {
    let folded = raw.to_lowercase();
    let is_meant = |key: &&str| match (*key, strsim::osa_distance(&folded, key)) {
        ("name", _) | ("paths" | "folder", 1..) => false,
        (_, 0) => true,
        ("visibility", _) => resembles_visibility(raw),
        // Short keys have honest neighbours, such as `model`, `tabs` and `uid`.
        ("mode", 1) => matches!(value, "inject" | "link" | "off"),
        ("tags", 1) => folded == "tag",
        (key, distance) => distance == 1 && key.len() > 4,
    };
    known.iter().copied().find(is_meant)
}

/// How to say in katalog what another tool's setting says, if it would change what is delivered.
fn counterpart(key: &str, value: &str, has_globs: bool) -> Option<&'static str> {
    let (is_on, is_off) = (ON.contains(&value), OFF.contains(&value));
    match key {
        "disabled"
        | "disable"
        | "draft"
        | "archived"
        | "deprecated"
        | "hidden"
        | "unlisted"
        | "ignore"
        | "disable-model-invocation"
            if is_on =>
        {
            Some(SWITCH_OFF)
        }
        "published" | "publish" | "active" if is_off => Some(SWITCH_OFF),
        "status" if matches!(value, "draft" | "disabled" | "archived") => Some(SWITCH_OFF),
        "alwaysapply" if is_off && !has_globs => Some(ON_DEMAND),
        _ => None,
    }
}
