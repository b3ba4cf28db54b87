//! A text word for word, which a page holds itself or fetches from the text's own `.txt` file.

use serde::Serialize;

use crate::catalog::{Document, Text};
use crate::site::context::{Lazy, PageContext};
use crate::site::item::Section;
use crate::text::fingerprint::Fingerprinted;
use crate::text::invisible;

/// A shorter text costs less than a request for it would.
const LONGEST_REPEATED: usize = 2048;

/// It is the address of the file to fetch, if there is to be one.
#[derive(Hash, Serialize)]
pub struct Fetched<'a>(Lazy<Option<(Fingerprinted<'a>, String)>, Option<String>>);

impl<'a> Fetched<'a> {
    /// For `text`, which is a version of one of the texts of `document`.
    pub fn of(
        page: &PageContext<'_>,
        section: Section,
        document: &'a Document,
        text: &Text,
    ) -> Self {
        let published = document.shown(&text.language).published();
        let has_file = published.fingerprint == text.published().fingerprint
            && page.site.view.settings().languages.contains(&text.language);
        let (language, section) = (text.language.as_str(), section.into_str());
        let href = || {
            [
                &page.home,
                "../",
                language,
                "/",
                section,
                "/",
                &document.slug,
                ".txt",
            ]
            .concat()
        };
        let input = (has_file && published.len() > LONGEST_REPEATED).then(|| (published, href()));
        // Only a page can mark the characters that nobody sees.
        Self(Lazy(input, |it| {
            it.clone()
                .filter(|(text, _)| invisible::hidden(text).next().is_none())
                .map(|it| it.1)
        }))
    }
}
