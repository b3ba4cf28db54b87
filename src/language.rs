//! Language tags, and values that differ by language.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use tinystr::{TinyAsciiStr, tinystr};

/// ISO 639-1. Only these make `notes.fr.md` look like a translation; `notes.v2.md` never does.
const TWO_LETTER_CODES: &str = "aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca \
    ce ch co cr cs cu cv cy da de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu \
    gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko \
    kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl \
    nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn \
    so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo \
    xh yi yo za zh zu";

/// A BCP 47 tag in its usual spelling, such as `de` or `pt-BR`. It is safe as a folder name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
#[derive(schemars::JsonSchema)]
pub struct Language(#[schemars(with = "String")] TinyAsciiStr<12>);

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a language tag such as `de` or `pt-BR`")]
pub struct InvalidLanguage(String);

impl Language {
    pub fn english() -> Self {
        Self(tinystr!(12, "en"))
    }

    /// The languages of a project that names none.
    pub fn defaults() -> Vec<Self> {
        [tinystr!(12, "en"), tinystr!(12, "de"), tinystr!(12, "pl")]
            .map(Self)
            .into()
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// `de` for `de-AT`.
    pub fn primary(&self) -> &str {
        let end = self.0.bytes().position(|byte| byte == b'-');
        &self.0[..end.unwrap_or(self.0.len())]
    }

    pub fn is_well_known(&self) -> bool {
        TWO_LETTER_CODES
            .split(' ')
            .any(|code| code == self.primary())
    }
}

impl FromStr for Language {
    type Err = InvalidLanguage;

    fn from_str(tag: &str) -> Result<Self, Self::Err> {
        tag.parse::<unic_langid::LanguageIdentifier>()
            .ok()
            .filter(|id| id.language.as_str().len() <= 3 && id.variants().len() == 0)
            .and_then(|id| id.to_string().parse().ok())
            .map(Self)
            .ok_or_else(|| InvalidLanguage(tag.to_owned()))
    }
}

impl TryFrom<String> for Language {
    type Error = InvalidLanguage;

    fn try_from(tag: String) -> Result<Self, Self::Error> {
        tag.parse()
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// A text in one or more languages. The first stands in for those that are missing.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Localized(Vec<(Language, String)>);

impl Localized {
    pub fn new(texts: Vec<(Language, String)>) -> Self {
        Self(texts)
    }

    pub fn single(language: Language, text: impl Into<String>) -> Self {
        Self(vec![(language, text.into())])
    }

    /// A text that `language` would get anyway is listed only once.
    pub fn add(&mut self, language: &Language, text: &str) {
        if self.get(language) != Some(text) {
            self.0.push((language.clone(), text.to_owned()));
        }
    }

    /// The text for a reader of `language`, with the language that it is written in.
    pub fn pick(&self, language: &Language) -> Option<(&Language, &str)> {
        self.iter()
            .find(|(written, _)| *written == language)
            .or_else(|| {
                self.iter()
                    .find(|(written, _)| written.as_str() == language.primary())
            })
            .or_else(|| self.iter().next())
    }

    pub fn get(&self, language: &Language) -> Option<&str> {
        self.pick(language).map(|(_, text)| text)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Language, &str)> {
        self.0.iter().map(|(language, text)| (language, &**text))
    }
}
