//! Reads one text with its settings, which are its front matter or its `.meta.yaml`.

use std::ops::Range;
use std::sync::Arc;

use uuid::Uuid;

use super::doubt;
use super::front_matter::{self, FrontMatter};
use super::values::{self, Names, resembles_visibility};
use super::walk::Found;
use crate::catalog::{Access, Format, Mode, Text, Visibility};
use crate::diagnostic::{self, Code, Diagnostic, Levels, Location};
use crate::language::Language;
use crate::source::Source;
use crate::yaml::{Node, Reader, Spanned, record};

record! {
    pub(super) struct DocumentSettings {
        title: String,
        description: Spanned<String>,
        owner: String,
        tags: Names,
        mode: Spanned<Mode>,
        enabled: Spanned<bool>,
        visibility: Spanned<Visibility>,
        grants: Spanned<Names>,
        checks: Levels,
        source_sha: Spanned<String>,
        id: Node,
    } else tolerate_unless_near_miss
}

pub(super) struct ReadText {
    pub text: Text,
    pub settings: DocumentSettings,
    /// What its own settings say.
    pub access: Access,
}

impl ReadText {
    /// A file that cannot be read gives an empty text, so that bindings to it add no further errors.
    pub fn read(
        file: &Found,
        sidecar: Option<&Found>,
        format: Format,
        language: Language,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut found = Vec::new();
        let mut read = |file: &Found| {
            Arc::new(super::read::source(file).unwrap_or_else(|diagnostic| {
                found.push(diagnostic);
                Source::new(&file.path, String::new())
            }))
        };
        let (source, sidecar) = (read(file), sidecar.map(read));
        Self::parse(source, sidecar, format, language, found, diagnostics)
    }

    /// `found` is what went wrong while the files were read.
    fn parse(
        source: Arc<Source>,
        sidecar: Option<Arc<Source>>,
        format: Format,
        language: Language,
        mut found: Vec<Diagnostic>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut is_unclear = !found.is_empty();

        let (range, body_start) = match (&sidecar, format) {
            (None, Format::Md) => split(&source, &mut found),
            _ => (
                0..sidecar.as_ref().map_or(0, |sidecar| sidecar.text.len()),
                0,
            ),
        };
        found.extend(doubt::in_body(
            &source,
            body_start,
            format,
            sidecar.is_some(),
            DocumentSettings::KEYS,
        ));
        is_unclear |= found
            .iter()
            .any(|found| found.code == Code::UnclearVisibility);

        let mut reader = Reader {
            source: sidecar.as_ref().unwrap_or(&source),
            diagnostics: &mut found,
        };
        let mut settings: DocumentSettings = reader.read(range.clone()).unwrap_or_default();
        if settings.visibility.is_none()
            && !diagnostic::has_errors(reader.diagnostics)
            && let Some(line) = doubt::in_other_words(&reader.source.text[range.clone()])
        {
            let unclear = doubt::unclear("this restricts nothing, so the text would be published")
                .hint("add `visibility: private`, or `visibility: org` if everyone may see it");
            reader.report(&(range.start + line.start..range.start + line.end), unclear);
            is_unclear = true;
        }
        let (owner, grants) = (settings.owner.take(), settings.grants.take());
        let mut access = values::access(owner, settings.visibility.clone(), grants, &mut reader);
        if is_unclear {
            access = Access::undetermined();
        } else if diagnostic::has_errors(reader.diagnostics) {
            access = values::access_of_broken(&reader.source.text[range]);
        }
        diagnostics.append(&mut found);

        let mut text = Text::new(language, source, body_start);
        text.sidecar = sidecar;
        text.title = settings.title.take().and_then(trimmed);
        text.description = settings
            .description
            .take()
            .and_then(|text| text.and_then(trimmed));
        text.pin = (settings.source_sha.take())
            .and_then(|pin| pin.and_then(|pin| trimmed(pin.to_lowercase())));
        Self {
            text,
            settings,
            access,
        }
    }

    /// The `id` of a context file. On other pages the key is another tool's.
    pub fn id(&self, diagnostics: &mut Vec<Diagnostic>) -> Option<Uuid> {
        let source = self.text.sidecar.as_ref().unwrap_or(&self.text.source);
        crate::yaml::FromYaml::from_yaml(
            self.settings.id.as_ref()?,
            &mut Reader {
                source,
                diagnostics,
            },
        )
    }
}

/// What `text` would be if its file held `source`, or else the errors in that.
pub fn reread(text: &Text, format: Format, source: Source) -> Result<Text, Vec<Diagnostic>> {
    let source = super::read::within_limits(source).map_err(|over| vec![over])?;
    let (sidecar, language) = (text.sidecar.clone(), text.language.clone());
    let mut found = Vec::new();
    let read = ReadText::parse(
        source.into(),
        sidecar,
        format,
        language,
        Vec::new(),
        &mut found,
    );
    match diagnostic::has_errors(&found) {
        true => Err(found),
        false => Ok(read.text),
    }
}

fn trimmed(text: String) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// The bytes of the front matter, and where the body starts.
fn split(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> (Range<usize>, usize) {
    let is_ours = |key: &str| DocumentSettings::KEYS.contains(&key) || resembles_visibility(key);
    match front_matter::split(&source.text, is_ours) {
        FrontMatter::Closed { settings, rest } => (settings, rest),
        FrontMatter::Absent => (0..0, 0),
        FrontMatter::Unclosed { fence } => {
            let unclosed =
                Diagnostic::new(Code::UnclearVisibility, "this front matter is not closed")
                    .at(Location::span(source, fence))
                    .hint("end the settings with a line that holds only `---`");
            diagnostics.push(unclosed);
            (0..0, source.text.len())
        }
    }
}

/// Other tools' keys are welcome, but a slip for one of ours would silently do nothing.
fn tolerate_unless_near_miss(reader: &mut Reader<'_>, key: &Node, value: &Node, known: &[&str]) {
    doubt::reject_nested(reader, value);
    let typed = key.as_str().unwrap_or_default();
    let folded = typed.to_lowercase();
    // Short keys have honest neighbours: `mode` has `model`, `id` has `uid`.
    let is_slip_for =
        |key: &&&str| folded == **key || (key.len() > 4 && strsim::osa_distance(&folded, key) == 1);
    let meant = match resembles_visibility(typed) {
        true => Some("visibility"),
        false => known.iter().find(is_slip_for).copied(),
    };
    let Some(meant) = meant else { return };
    let code = match meant {
        "visibility" | "grants" | "enabled" => Code::UnknownKey,
        _ => Code::IgnoredSetting,
    };
    let near_miss = Diagnostic::new(code, format!("unknown key `{typed}`"));
    reader.report(
        &key.span,
        near_miss.hint(format!("did you mean `{meant}`?")),
    );
}
