//! Mermaid diagrams that a page can show only as code.

use crate::catalog::Catalog;
use crate::diagnostic::{Code, Diagnostic};
use crate::parallel;

pub(super) fn undrawn(catalog: &Catalog) -> Vec<Diagnostic> {
    parallel::flat_map(catalog.markdown_texts(), |(text, _)| {
        let outline = text.outline_if(|may_have| may_have.diagrams);
        let diagrams = outline.into_iter().flat_map(|it| &it.diagrams);
        diagrams.filter_map(move |(line, source)| {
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
    })
}
