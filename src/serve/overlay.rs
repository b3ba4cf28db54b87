//! What the preview adds to each page: the script that reloads it, and the errors if there are any.

use super::route::{BUILD_ID, EDITOR_FILES};
use crate::markdown::push_text;

pub(super) const BLANK_PAGE: &str = r#"<!doctype html><html lang="en"><head><meta charset="utf-8"><title>katalog: errors</title><link rel="icon" href="data:,"></head><body></body></html>"#;

pub(super) fn add(page: &mut Vec<u8>, build_id: u128, errors: &[String]) {
    let script = include_str!("reload.js");
    let mut html =
        format!(r#"<script data-build="{build_id}" data-poll="{BUILD_ID}">{script}</script>"#);
    if !errors.is_empty() {
        let mut listed = String::new();
        push_text(&mut listed, &errors.join("\n\n"));
        html.push_str(&include_str!("overlay.html").replace("{errors}", &listed));
    }
    let end = memchr::memmem::rfind(page, b"</body>").unwrap_or(page.len());
    page.splice(end..end, html.into_bytes());
}

/// The script comes before any other, so that it gets the token before the front page moves on.
pub(super) fn add_editor(page: &mut Vec<u8>) {
    const HEAD: &[u8] = b"<head>";
    let start = memchr::memmem::find(page, HEAD).map_or(0, |at| at + HEAD.len());
    page.splice(
        start..start,
        format!(r#"<script src="{EDITOR_FILES}token.js"></script>"#).into_bytes(),
    );
    let end = memchr::memmem::find(page, b"</head>").unwrap_or(start);
    let rest = format!(
        r#"<link rel="stylesheet" href="{EDITOR_FILES}editor.css"><script type="module" src="{EDITOR_FILES}start.js"></script>"#
    );
    page.splice(end..end, rest.into_bytes());
}
