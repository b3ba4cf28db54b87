//! What katalog does not understand in a docs page. One note stands for all uses of one thing.

use crate::catalog::Catalog;
use crate::diagnostic::{Code, Diagnostic};
use crate::markdown;
use crate::parallel;

pub(super) fn unknown(catalog: &Catalog) -> Vec<Diagnostic> {
    parallel::flat_map(catalog.docs.iter().flat_map(|it| it.texts()), |text| {
        let may_have_any = markdown::may_have_unknown(text.published().text());
        let marks = if may_have_any {
            &text.outline().unknown[..]
        } else {
            &[]
        };
        let mut seen = foldhash::HashSet::default();
        let marks = marks.iter().filter(move |(_, mark)| seen.insert(mark));
        marks.map(|(line, mark)| {
            let (message, hint) = match &**mark {
                "$" => (
                    "this formula cannot be set, so its page shows the source".to_owned(),
                    "mend it, or write `\\$` for a dollar sign",
                ),
                _ if mark.starts_with('<') => (
                    format!("katalog does not know `{mark}`, and shows only its text and its link"),
                    "if the page needs more, write that in Markdown",
                ),
                _ => (
                    format!("nothing closes this `{mark}`, so the line is shown as text"),
                    "close the block; if a plugin is meant to fill it, write its content here",
                ),
            };
            let place = text.in_line(*line, mark.trim_end_matches('>'));
            Diagnostic::new(Code::UnknownMarkup, message)
                .at(place)
                .hint(hint)
                .caused_by(mark)
        })
    })
}
