//! Resolves the instructions, the suffix, the messages and the pins that stand in a manifest.

use super::manifest::{InstructionItem, Instructions, Manifest, MessageSettings};
use super::values::{ByLanguage, Translatable};
use crate::catalog::{FileId, InlineKey, InlineTexts, Instruction, Role, Settings};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::{Language, Localized};
use crate::yaml::{Reader, Spanned};

struct Texts<'a, 'r> {
    /// The agent's languages.
    languages: &'a [Language],
    settings: &'a Settings,
    reader: &'a mut Reader<'r>,
    is_translated: bool,
}

/// `file` finds a file of the instructions by its name.
pub(super) fn read(
    manifest: &Manifest,
    languages: &[Language],
    settings: &Settings,
    file: impl Fn(&str) -> Option<FileId>,
    reader: &mut Reader<'_>,
) -> InlineTexts {
    let mut own = Texts {
        languages,
        settings,
        reader,
        is_translated: false,
    };
    let suffix = manifest.suffix.clone();
    let mut texts = InlineTexts {
        instructions: own.instructions(manifest, file),
        suffix: suffix
            .map(|it| own.localized(InlineKey::Suffix, it))
            .unwrap_or_default(),
        messages: own.messages(manifest),
        is_translated: own.is_translated,
        ..InlineTexts::default()
    };
    for (language, pin) in manifest.source_sha.iter().flat_map(|pins| &pins.0) {
        if texts.translations().any(|it| *it == language.value) {
            texts.pins.insert(
                language.value.clone(),
                pin.with(pin.value.trim().to_lowercase()),
            );
        } else {
            let message = format!(
                "nothing in this manifest is translated into `{}`",
                language.value
            );
            reader.report(
                &language.span,
                Diagnostic::new(Code::IgnoredSetting, message).hint("remove this pin"),
            );
        }
    }
    texts
}

impl Texts<'_, '_> {
    fn instructions(
        &mut self,
        manifest: &Manifest,
        file: impl Fn(&str) -> Option<FileId>,
    ) -> Vec<Instruction> {
        let (mut all, mut follows) = (Vec::new(), Vec::new());
        let mut add = |text, follows: &[FileId]| {
            let text = self.localized(InlineKey::Instructions, text);
            let has_words = text.iter().next().is_some();
            all.extend(has_words.then(|| Instruction {
                text,
                follows: follows.to_vec(),
            }));
        };
        match manifest.instructions.clone() {
            None => {}
            Some(Spanned {
                value: Instructions::Text(value),
                span,
            }) => add(Spanned { value, span }, &[]),
            Some(Spanned {
                value: Instructions::List(items),
                ..
            }) => {
                for item in items {
                    match item {
                        InstructionItem::File(name) => follows.extend(file(&name.value)),
                        InstructionItem::Text(it) => {
                            it.text.into_iter().for_each(|text| add(text, &follows))
                        }
                    }
                }
            }
        }
        all
    }

    /// Providers refuse an empty message, and some refuse any other order than turn about.
    fn messages(&mut self, manifest: &Manifest) -> Vec<(Role, Localized)> {
        let written = manifest.messages.iter().flat_map(|it| &it.value.0);
        let (mut all, mut last) = (Vec::new(), None);
        for (message, due) in written.zip([Role::User, Role::Assistant].into_iter().cycle()) {
            let MessageSettings { role, text } = message.value.clone();
            let text = text.map(|it| self.localized(InlineKey::Messages, message.with(it)));
            match role.zip(text.filter(|it| it.iter().next().is_some())) {
                Some((role, text)) if role == due => all.push((role, text)),
                Some(_) => return self.misordered(message),
                None => {
                    let incomplete = Diagnostic::new(
                        Code::InvalidValue,
                        "a message needs a `role` and a `text`",
                    );
                    self.reader.report(
                        &message.span,
                        incomplete.hint("write it as `{role: user, text: \"Hello\"}`"),
                    );
                }
            }
            last = Some((message, due));
        }
        match last {
            Some((message, Role::User)) => self.misordered(message),
            _ => all,
        }
    }

    fn misordered(&mut self, message: &Spanned<MessageSettings>) -> Vec<(Role, Localized)> {
        let misordered = Diagnostic::new(
            Code::InvalidValue,
            "each message of the user needs one answer of the assistant",
        );
        let hint = "start with `role: user`, take turns, and end with `role: assistant`";
        self.reader.report(&message.span, misordered.hint(hint));
        Vec::new()
    }

    fn localized(&mut self, key: InlineKey, written: Spanned<Translatable>) -> Localized {
        // A plain text is meant for every language.
        let is_by_language = matches!(written.value, ByLanguage::Each(_));
        self.is_translated |= is_by_language;
        let texts = written.value.resolve(&self.settings.languages, self.reader);
        let is_missing = |language: &&Language| {
            texts
                .iter()
                .all(|(has, _)| has != *language && has.as_str() != language.primary())
        };
        let missing = Vec::from_iter(
            self.languages
                .iter()
                .filter(is_missing)
                .map(Language::as_str),
        );
        if let Some((fallback, _)) = texts.iter().next()
            && is_by_language
            && !missing.is_empty()
        {
            let message = format!("`{key}` has no text in `{}`", missing.join("`, `"));
            let hint = format!("add it; until then, the one in `{fallback}` stands in");
            self.reader.report(
                &written.span,
                Diagnostic::new(Code::MissingInstructions, message).hint(hint),
            );
        }
        texts
    }
}
