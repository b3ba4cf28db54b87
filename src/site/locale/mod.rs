//! Interface strings, from one Fluent file for each language.

mod format;
mod messages;

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use format::Digits;
use include_dir::{Dir, include_dir};
use unic_langid::{CharacterDirection, LanguageIdentifier};

use crate::catalog::View;
use crate::catalog::layout::InputFolder;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files;
use crate::language::Language;
use crate::llm::Tokens;
use crate::name::ProjectPath;
use crate::order::IntoMap;
use crate::text::fingerprint::Fingerprint;
use crate::text::source::Source;

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/locales");
static EDITOR: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/editor/locales");

pub struct Locale {
    bundle: FluentBundle<FluentResource>,
    /// The messages that take no argument, resolved once.
    texts: BTreeMap<String, String>,
    digits: Digits,
    pub is_right_to_left: bool,
    /// The fingerprint covers the language and its files.
    fingerprint: Fingerprint,
}

impl Locale {
    /// Later files win, message by message: English, then `de`, then `de-AT`, and for each of them
    /// the built-in file, then the project's.
    pub fn load(
        language: &Language,
        overrides: &BTreeMap<ProjectPath, Arc<[u8]>>,
        is_editable: bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let id: LanguageIdentifier = language.as_str().parse().unwrap_or_default();
        let is_right_to_left = id.character_direction() == CharacterDirection::RTL;
        // English comes second, for a language whose plural rules are not known.
        let mut bundle = FluentBundle::new_concurrent(vec![id, "en".parse().unwrap_or_default()]);
        bundle.set_use_isolating(false);
        let mut tags = vec!["en", language.primary(), language.as_str()];
        tags.dedup();
        let (mut keys, mut fingerprint) = (Vec::new(), Fingerprint::of(language));
        // The most specific tag whose file names the language.
        let mut named_by = None;
        for tag in tags {
            let path = InputFolder::Locales.join(&format!("{tag}.ftl"));
            let overriding = overrides
                .get(&path)
                .map(|bytes| files::decode(&path, bytes));
            let overriding =
                overriding.and_then(|read| read.map_err(|unread| diagnostics.push(unread)).ok());
            diagnostics.extend(overriding.iter().flat_map(|own| {
                messages::typos(own, built_in(&BUILT_IN, "en").unwrap_or_default())
            }));
            let folders = [&BUILT_IN]
                .into_iter()
                .chain(is_editable.then_some(&EDITOR));
            let built_in =
                folders.filter_map(|it| Some(Source::new(&path, built_in(it, tag)?.to_owned())));
            for source in built_in.chain(overriding) {
                fingerprint = Fingerprint::of((fingerprint, &source));
                let own: Vec<_> = messages::messages(&source.text)
                    .into_keys()
                    .map(str::to_owned)
                    .collect();
                if own.iter().any(|key| key == "language-name") {
                    named_by = Some(tag);
                }
                keys.extend(own);
                bundle.add_resource_overriding(parse(&source, diagnostics));
            }
        }
        let resolve = |key: String| {
            let mut errors = Vec::new();
            let text = bundle
                .format_pattern(bundle.get_message(&key)?.value()?, None, &mut errors)
                .into_owned();
            errors.is_empty().then_some((key, text))
        };
        let mut texts = keys.into_iter().filter_map(resolve).into_map();
        let name = texts.entry("language-name".into()).or_default();
        if named_by != Some(language.as_str()) {
            *name = if named_by == Some(language.primary()) {
                format!("{name} ({language})")
            } else {
                language.to_string()
            };
        }
        Self {
            bundle,
            texts,
            digits: Digits::new(language),
            is_right_to_left,
            fingerprint,
        }
    }

    pub fn find(&self, key: &str) -> Option<&str> {
        self.texts.get(key).map(String::as_str)
    }

    /// A message without arguments.
    pub fn text(&self, key: &str) -> &str {
        self.find(key).unwrap_or_default()
    }

    /// All of those for a template, in which `-` cannot be part of a name.
    pub fn texts(&self) -> BTreeMap<String, &str> {
        self.texts
            .iter()
            .map(|(key, text)| (key.replace('-', "_"), &**text))
            .into_map()
    }

    pub fn with<'a>(
        &self,
        key: &str,
        arguments: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> String {
        self.format(key, &arguments.into_iter().collect())
    }

    /// A message that picks its plural form by `$count` and shows `$number`.
    pub fn count(&self, key: &str, count: Tokens) -> String {
        let mut arguments = FluentArgs::with_capacity(2);
        arguments.set("count", count.high);
        arguments.set("number", self.amount(count));
        self.format(key, &arguments)
    }

    fn format(&self, key: &str, arguments: &FluentArgs<'_>) -> String {
        let pattern = self
            .bundle
            .get_message(key)
            .and_then(|message| message.value());
        pattern
            .map_or(key.into(), |pattern| {
                self.bundle
                    .format_pattern(pattern, Some(arguments), &mut Vec::new())
            })
            .into_owned()
    }
}

impl Hash for Locale {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fingerprint.hash(state);
    }
}

fn built_in(folder: &'static Dir<'_>, tag: &str) -> Option<&'static str> {
    folder.get_file(format!("{tag}.ftl"))?.contents_utf8()
}

/// Reports the files in `locales/` that none of the project's languages reads.
pub fn unread(view: &View) -> impl Iterator<Item = Diagnostic> {
    let languages = view.settings().languages.iter();
    let tags = languages
        .flat_map(|language| [language.as_str(), language.primary()])
        .chain(["en"]);
    let is_read = move |name: &str| {
        name.starts_with("README")
            || tags
                .clone()
                .any(|tag| name.strip_suffix(".ftl") == Some(tag))
    };
    let files = view
        .overrides()
        .keys()
        .filter(move |path| InputFolder::Locales.holds(path) && !is_read(path.below_top()));
    files.map(|path| {
        Diagnostic::new(
            Code::IgnoredFile,
            "no language of this project reads this file",
        )
        .at(Location::file(path))
        .hint("name it after one of the `languages` in katalog.yaml, as in `de.ftl`")
    })
}

fn parse(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> FluentResource {
    FluentResource::try_new(source.text.clone()).unwrap_or_else(|(rest, errors)| {
        diagnostics.extend(errors.into_iter().map(|error| {
            Diagnostic::new(
                Code::BrokenTemplate,
                format!("this is not valid Fluent: {error}"),
            )
            .at(Location::span(source, error.pos))
            .hint("a message reads `key = text`; write a literal brace as `{ \"{\" }`")
        }));
        rest
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_language_has_every_message_with_known_variables() {
        for (folder, file) in [&BUILT_IN, &EDITOR]
            .iter()
            .flat_map(|it| it.files().map(move |file| (*it, file)))
        {
            let english = built_in(folder, "en").unwrap();
            let source = Source::new("built-in", file.contents_utf8().unwrap().to_owned());
            let keys = |text| Vec::from_iter(messages::messages(text).into_keys());
            assert_eq!(
                keys(&source.text),
                keys(english),
                "{}",
                file.path().display()
            );
            assert_eq!(messages::typos(&source, english), []);
        }
    }

    #[test]
    fn polish_has_three_plural_forms() {
        let polish = Locale::load(
            &"pl".parse().unwrap(),
            &BTreeMap::new(),
            false,
            &mut Vec::new(),
        );
        let counts = [1, 2, 5, 12, 22, 25_000]
            .map(|count| polish.count("count-context", Tokens::exact(count)));
        assert_eq!(
            counts,
            [
                "1 plik",
                "2 pliki",
                "5 plików",
                "12 plików",
                "22 pliki",
                "25\u{a0}000 plików"
            ]
        );
    }
}
