//! Mermaid diagrams that a page can show only as code.

use rayon::prelude::*;

use crate::catalog::Catalog;
use crate::diagnostic::{Code, Diagnostic};

pub(super) fn undrawn(catalog: &Catalog) -> Vec<Diagnostic> {
    let texts = Vec::from_iter(catalog.markdown_texts().map(|(text, _)| text));
    let texts = texts.into_par_iter().filter(|text| {
        memchr::memmem::find(text.published().text.as_bytes(), b"mermaid").is_some()
    });
    let found = texts.flat_map_iter(|text| {
        text.outline()
            .diagrams
            .iter()
            .filter_map(move |(line, source)| {
                let why = catalog.diagrams.draw(source).err()?;
                let message = format!(
                    "this diagram is shown as code: {}",
                    why.lines().next().unwrap_or_default()
                );
                let hint = "mend or split it; if it is only a template, fence it as `text`";
                Some(
                    Diagnostic::new(Code::BrokenDiagram, message)
                        .at(text.in_line(*line, "mermaid"))
                        .hint(hint),
                )
            })
    });
    found.collect()
}
