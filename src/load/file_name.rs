//! What a file's path says of it: its name, its language and its format.

use crate::catalog::Format;
use crate::language::Language;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct FileName<'a> {
    /// The path without its top folder, language and extension.
    pub name: &'a str,
    /// Only the last dotted part, and only a configured language.
    pub language: Option<&'a Language>,
    pub format: Format,
}

impl<'a> FileName<'a> {
    /// `None` for a file in no format of ours.
    pub fn parse(path: &'a str, languages: &'a [Language]) -> Option<Self> {
        let (_, inside) = path.split_once('/')?;
        let (stem, extension) = split_last_part(inside)?;
        let format = Format::from_extension(extension)?;
        let translated = split_last_part(stem).and_then(|(name, tag)| {
            let tag = tag.replace('_', "-");
            let language = languages
                .iter()
                .find(|known| known.as_str().eq_ignore_ascii_case(&tag))?;
            Some((name, Some(language)))
        });
        let (name, language) = translated.unwrap_or((stem, None));
        Some(Self {
            name,
            language,
            format,
        })
    }

    /// For `x.fr`, where French is not configured: `x`, and French.
    pub fn as_unconfigured_translation(&self) -> Option<(&'a str, Language)> {
        let (name, tag) = split_last_part(self.name).filter(|_| self.language.is_none())?;
        let language = tag.parse().ok().filter(Language::is_well_known)?;
        Some((name, language))
    }
}

/// The path of the file that a `.meta.yaml` belongs to.
pub(super) fn sidecar_owner(path: &str) -> Option<&str> {
    let (stem, _) = split_last_part(path).filter(|_| super::root::is_yaml(path))?;
    let (owner, meta) = split_last_part(stem)?;
    meta.eq_ignore_ascii_case("meta").then_some(owner)
}

pub(super) fn is_image(path: &str) -> bool {
    let guess = mime_guess::from_path(path).first();
    guess.is_some_and(|mime| mime.type_() == mime_guess::mime::IMAGE)
}

fn split_last_part(path: &str) -> Option<(&str, &str)> {
    path.rsplit_once('.')
        .filter(|(_, part)| !part.contains('/'))
}
