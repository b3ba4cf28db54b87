//! What the preview adds to each page: the script that reloads it, and the errors if there are any.

use super::route::BUILD_ID;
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
