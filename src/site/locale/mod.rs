//! Interface strings, from one Fluent file for each language.

mod format;
mod variables;

use std::collections::BTreeMap;
use std::sync::Arc;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use format::Digits;
use include_dir::{Dir, include_dir};
use unic_langid::{CharacterDirection, LanguageIdentifier};

use super::templates::source;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::language::Language;
use crate::source::Source;

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/locales");

pub struct Locale {
    bundle: FluentBundle<FluentResource>,
    /// The messages that take no argument, resolved once.
    texts: BTreeMap<String, String>,
    digits: Digits,
    pub is_right_to_left: bool,
}

impl Locale {
    /// Later files win, message by message: English, then `de`, then `de-AT`, and for each of them
    /// the built-in file, then the project's.
    pub fn load(
        language: &Language,
        overrides: &BTreeMap<String, Arc<[u8]>>,
        faults: &mut Vec<Diagnostic>,
    ) -> Self {
        let id: LanguageIdentifier = language.as_str().parse().unwrap_or_default();
        let is_right_to_left = id.character_direction() == CharacterDirection::RTL;
        // English comes second, for a language whose plural rules are not known.
        let mut bundle = FluentBundle::new_concurrent(vec![id, "en".parse().unwrap_or_default()]);
        bundle.set_use_isolating(false);
        let mut tags = vec!["en", language.primary(), language.as_str()];
        tags.dedup();
        let mut keys = Vec::new();
        // The most specific tag whose file names the language.
        let mut named_by = None;
        for tag in tags {
            let path = format!("locales/{tag}.ftl");
            let built_in = BUILT_IN
                .get_file(format!("{tag}.ftl"))
                .map(|file| file.contents());
            let built_in = built_in.map(|bytes| source(&path, bytes, faults));
            let overriding = overrides
                .get(&path)
                .map(|bytes| source(&path, bytes, faults));
            faults.extend(overriding.iter().flat_map(variables::unknown));
            for source in built_in.into_iter().chain(overriding) {
                let own: Vec<_> = message_keys(&source.text).collect();
                if own.iter().any(|key| key == "language-name") {
                    named_by = Some(tag);
                }
                keys.extend(own);
                bundle.add_resource_overriding(parse(&source, faults));
            }
        }
        let resolve = |key: String| {
            let mut errors = Vec::new();
            let text = bundle
                .format_pattern(bundle.get_message(&key)?.value()?, None, &mut errors)
                .into_owned();
            errors.is_empty().then_some((key, text))
        };
        let mut texts: BTreeMap<_, _> = keys.into_iter().filter_map(resolve).collect();
        let name = texts.entry("language-name".into()).or_default();
        if named_by != Some(language.as_str()) {
            *name = match named_by == Some(language.primary()) {
                true => format!("{name} ({language})"),
                false => language.to_string(),
            };
        }
        Self {
            bundle,
            texts,
            digits: Digits::new(language),
            is_right_to_left,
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
            .collect()
    }

    pub fn with(&self, key: &str, arguments: &[(&str, &str)]) -> String {
        self.format(key, &arguments.iter().copied().collect())
    }

    /// A message that picks its plural form by `$count` and shows `$number`.
    pub fn count(&self, key: &str, count: usize) -> String {
        self.count_as(key, count, &self.number(count))
    }

    fn count_as(&self, key: &str, count: usize, number: &str) -> String {
        let mut arguments = FluentArgs::with_capacity(2);
        arguments.set("count", count);
        arguments.set("number", number);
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

fn message_keys(fluent: &str) -> impl Iterator<Item = String> {
    fluent.lines().filter_map(message_key).map(str::to_owned)
}

/// Of a line that starts a message.
fn message_key(line: &str) -> Option<&str> {
    let (key, _) = line.split_once('=')?;
    key.starts_with(|c: char| c.is_ascii_alphabetic())
        .then(|| key.trim_end())
}

fn parse(source: &Source, faults: &mut Vec<Diagnostic>) -> FluentResource {
    FluentResource::try_new(source.text.clone()).unwrap_or_else(|(rest, errors)| {
        faults.extend(errors.into_iter().map(|error| {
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
        let keys = |file: &include_dir::File<'_>| {
            message_keys(file.contents_utf8().unwrap()).collect::<Vec<_>>()
        };
        let english = keys(BUILT_IN.get_file("en.ftl").unwrap());
        for file in BUILT_IN.files() {
            assert_eq!(keys(file), english, "{}", file.path().display());
            let source = source("built-in", file.contents(), &mut Vec::new());
            assert_eq!(variables::unknown(&source), []);
        }
    }

    #[test]
    fn polish_has_three_plural_forms() {
        let polish = Locale::load(&"pl".parse().unwrap(), &BTreeMap::new(), &mut Vec::new());
        let counts = [1, 2, 5, 12, 22, 25_000].map(|count| polish.count("count-context", count));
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
