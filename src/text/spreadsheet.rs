//! Writes CSV that a spreadsheet reads as it was meant.

use std::borrow::Cow;

/// Without it, Excel reads UTF-8 as the system's code page.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Users' text as a cell that a spreadsheet takes for neither a formula, nor a number or date.
/// `;` is quoted too, as it separates cells in much of Europe.
pub fn cell(text: &str) -> Cow<'_, str> {
    let is_evaluated = |part: &str| part.trim_start().starts_with(['=', '+', '-', '@']);
    let is_numeric = !text.contains(|c: char| c.is_alphabetic() && c != 'e' && c != 'E')
        && text.starts_with(|c: char| c.is_ascii_digit());
    if !is_evaluated(text) && !is_numeric && !text.contains([',', ';', '"', '\t', '\r', '\n']) {
        return text.into();
    }
    let parts = text.split(';').map(|part| {
        if is_evaluated(part) || is_numeric {
            format!("'{part}")
        } else {
            part.into()
        }
    });
    format!(
        "\"{}\"",
        parts.collect::<Vec<_>>().join(";").replace('"', "\"\"")
    )
    .into()
}
