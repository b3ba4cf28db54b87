//! One text with its body, title and description.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::layout::InputFolder;
use super::translation::short_hash;
use super::{Placement, Visibility};
use crate::diagnostic::Location;
use crate::language::Language;
use crate::llm::{Counter, Encoding, RawCount, Tokenizer};
use crate::markdown::{self, Clues, Dialect, Link, Local, Outline, Target};
use crate::name::ProjectPath;
use crate::text::fingerprint::{Fingerprint, Fingerprinted};
use crate::text::sha256;
use crate::text::source::Source;
use crate::text::source::lines;
use crate::yaml::Spanned;

/// One file on disk: a document in one language.
/// It serialises as its settings, which is how `diff` finds those that changed.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Text {
    #[serde(skip)]
    pub language: Language,
    #[serde(skip)]
    pub source: Arc<Source>,
    #[serde(skip)]
    pub body_span: Range<usize>,
    /// A file that is not Markdown has its settings in this `.meta.yaml`, so their spans point
    /// here.
    #[serde(skip)]
    pub sidecar: Option<Arc<Source>>,
    pub title: Option<String>,
    pub description: Option<Spanned<String>>,
    /// It states this or has it from its folder. A translation keeps it when its source is gone.
    #[serde(skip)]
    pub visibility: Visibility,
    #[serde(rename = "source_sha")]
    pub pin: Option<Spanned<String>>,
    #[serde(skip)]
    pub placement: Option<Box<Placement>>,
    /// This and the next two are worked out while the body is still in the processor's cache.
    #[serde(skip)]
    fingerprint: Fingerprint,
    #[serde(skip)]
    clues: Clues,
    #[serde(skip)]
    has_end_tags: bool,
    /// The body of a docs page that has comments, without them.
    #[serde(skip)]
    uncommented: Option<String>,
    #[serde(skip)]
    assembled: Option<Box<Assembled>>,
    #[serde(skip)]
    sha256: OnceLock<Box<str>>,
    #[serde(skip)]
    pins: OnceLock<Box<Pins>>,
    #[serde(skip)]
    outline: OnceLock<Box<Outline>>,
    #[serde(skip)]
    heading: OnceLock<Option<String>>,
    #[serde(skip)]
    tokens: [OnceLock<usize>; 2],
}

/// The body of a docs page with the files that it includes.
#[derive(Debug, Clone)]
struct Assembled {
    text: String,
    /// For each line of `text`, the line of the body that brought it.
    origins: Vec<usize>,
    parts: Vec<ProjectPath>,
}

/// Every bundle and page that has a translation asks whether it is stale.
#[derive(Debug, Clone, Default)]
struct Pins {
    source: OnceLock<String>,
    whole_file: OnceLock<String>,
}

impl Text {
    /// A text without settings, whose body is all of `source` from `start` on.
    pub fn new(language: Language, source: Arc<Source>, start: usize) -> Self {
        let body_span = source.body_from(start);
        let body = &source.text[body_span.clone()];
        Self {
            language,
            fingerprint: Fingerprint::of(body),
            uncommented: InputFolder::Docs
                .holds(&source.path)
                .then(|| markdown::without_comments(body))
                .flatten(),
            clues: Clues::of(body),
            has_end_tags: memchr::memmem::find(body.as_bytes(), b"</").is_some(),
            body_span,
            source,
            sidecar: None,
            title: None,
            description: None,
            visibility: Visibility::Org,
            pin: None,
            placement: None,
            assembled: None,
            sha256: OnceLock::new(),
            pins: OnceLock::new(),
            outline: OnceLock::new(),
            heading: OnceLock::new(),
            tokens: Default::default(),
        }
    }

    /// The same file with the same front matter, and another body.
    pub fn with_body(&self, body: &str) -> Self {
        let mut text = self.source.text[..self.body_span.start].to_owned();
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        let start = text.len();
        let source = Source::new(&self.source.path, format!("{text}{body}\n"));
        Self {
            sidecar: self.sidecar.clone(),
            title: self.title.clone(),
            description: self.description.clone(),
            visibility: self.visibility,
            pin: self.pin.clone(),
            placement: self.placement.clone(),
            ..Self::new(self.language.clone(), Arc::new(source), start)
        }
    }

    /// The same docs page, which is shown as `text` now that it includes the files `parts`.
    /// `origins` has the line of the body that each line came from.
    pub fn assembled(&self, text: &str, origins: Vec<usize>, parts: Vec<ProjectPath>) -> Self {
        let text = markdown::without_comments(text).unwrap_or_else(|| text.trim_end().to_owned());
        Self {
            fingerprint: Fingerprint::of(&text),
            clues: Clues::of(&text),
            assembled: Some(Box::new(Assembled {
                text,
                origins,
                parts,
            })),
            outline: OnceLock::new(),
            heading: OnceLock::new(),
            ..self.clone()
        }
    }

    /// The paths of the files that it includes.
    pub fn parts(&self) -> &[ProjectPath] {
        self.assembled.as_ref().map_or(&[], |it| &it.parts)
    }

    /// The same file as seen from outside `folder`.
    pub fn within(&self, folder: &str) -> Self {
        Self {
            source: self.source.within(folder),
            sidecar: self.sidecar.as_ref().map(|it| it.within(folder)),
            ..self.clone()
        }
    }

    /// All that stands above the body.
    pub fn front_matter(&self) -> &str {
        &self.source.text[..self.body_span.start]
    }

    pub fn path(&self) -> &ProjectPath {
        &self.source.path
    }

    pub fn body(&self) -> &str {
        &self.source.text[self.body_span.clone()]
    }

    /// Whether the body holds `</`.
    pub fn has_end_tags(&self) -> bool {
        self.has_end_tags
    }

    pub fn has_comments(&self) -> bool {
        self.uncommented.is_some()
    }

    /// The body without a docs page's comments. Its lines keep their numbers.
    pub fn uncommented(&self) -> &str {
        self.uncommented.as_deref().unwrap_or(self.body())
    }

    /// The body as the site may publish it.
    pub fn published(&self) -> Fingerprinted<'_> {
        let own = self.assembled.as_ref().map(|it| &it.text);
        let Some(text) = own.or(self.uncommented.as_ref()) else {
            return Fingerprinted::new(&self.source.text, self.body_span.clone(), self.fingerprint);
        };
        let text = if self.has_comments() {
            text.trim_start()
        } else {
            text
        };
        Fingerprinted::new(text, 0..text.len(), self.fingerprint)
    }

    pub fn description(&self) -> Option<&str> {
        self.description.as_ref().map(|text| &*text.value)
    }

    /// Of the body, in hex.
    pub fn sha256(&self) -> &str {
        self.sha256.get_or_init(|| sha256(self.body()).into())
    }

    /// It changes with the text that a page or a model gets.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// What a translation of it, as it is now, pins. Other settings are left out of that, so that a
    /// new tag makes nothing stale.
    pub(super) fn source_sha(&self) -> &str {
        let hash = || short_hash(&[self.description().unwrap_or_default(), "\0", self.sha256()]);
        self.pins.get_or_init(Box::default).source.get_or_init(hash)
    }

    pub(super) fn whole_file_sha(&self) -> &str {
        let hash = || short_hash(&[&self.source.text]);
        self.pins
            .get_or_init(Box::default)
            .whole_file
            .get_or_init(hash)
    }

    /// The count of the body, which many bundles and pages ask for.
    pub fn tokens(&self, encoding: Encoding, counter: &Counter) -> usize {
        *self.tokens[encoding as usize].get_or_init(|| counter.count(encoding, self.body()))
    }

    pub fn counts(&self, tokenizer: &Tokenizer, counter: &Counter) -> RawCount {
        tokenizer.with_own(
            self.tokens(tokenizer.encoding(), counter),
            &[self.body()],
            counter,
        )
    }

    /// Of the body, read as Markdown.
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| {
            Box::new(match &self.assembled {
                Some(it) => Outline::of(&it.text, self.dialect()).renumbered(&it.origins),
                None => Outline::of(self.uncommented(), self.dialect()),
            })
        })
    }

    /// The top-level heading that the body starts with, read as Markdown.
    pub fn heading(&self) -> Option<&str> {
        self.heading
            .get_or_init(|| markdown::opening_heading(self.published().text(), self.dialect()))
            .as_deref()
    }

    pub fn dialect(&self) -> Dialect {
        if InputFolder::Docs.holds(self.path()) {
            Dialect::Page
        } else {
            Dialect::Prompt
        }
    }

    /// Gives `None`, without parsing, for a body that cannot have what is `wanted`.
    pub fn outline_if(&self, wanted: fn(Clues) -> bool) -> Option<&Outline> {
        wanted(self.clues).then(|| self.outline())
    }

    pub fn outline_if_linking(&self) -> Option<&Outline> {
        self.outline_if(|may_have| may_have.local_links)
    }

    /// The links and images that point into the project.
    pub fn local_links(&self) -> impl Iterator<Item = (&Link, Local)> {
        let links = self.outline_if_linking().map(|outline| &outline.links);
        links
            .into_iter()
            .flatten()
            .filter_map(|link| match Target::of(&link.url) {
                Target::Local(local) => Some((link, local)),
                Target::External | Target::Refused => None,
            })
    }

    /// The file, and its `.meta.yaml`.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        std::iter::once(&*self.source).chain(self.sidecar.as_deref())
    }

    /// The bytes `span` of the body.
    pub fn in_body(&self, span: Range<usize>) -> Location {
        let start = self.body_span.start;
        Location::span(&self.source, start + span.start..start + span.end)
    }

    /// The place of the last `words` in a line of the body, which counts from 1, or else of that
    /// whole line.
    pub fn in_line(&self, line: usize, words: &str) -> Location {
        let (span, text) = lines(self.body())
            .nth(line.saturating_sub(1))
            .unwrap_or_default();
        let found = text
            .rfind(words)
            .map(|at| span.start + at..span.start + at + words.len());
        self.in_body(found.unwrap_or(span.start..span.start + text.trim_end().len()))
    }

    /// The bytes `span` of the file that holds the settings.
    pub fn in_settings(&self, span: &Range<usize>) -> Location {
        Location::span(self.sidecar.as_ref().unwrap_or(&self.source), span.clone())
    }
}
