//! Reads one text with its settings, which are its front matter or its `.meta.yaml`.

use std::ops::Range;
use std::sync::Arc;

use uuid::Uuid;

use super::values::{self, Names, StatedAccess};
use super::{foreign_keys, modes, placement};
use crate::catalog::layout::InputFolder;
use crate::catalog::{Access, CodingTool, Format, Mode, Scope, Text, Visibility, misplaced};
use crate::diagnostic::{self, Code, Diagnostic, Level, Levels, Location};
use crate::files::{Files, InputFile};
use crate::language::Language;
use crate::text::source::Source;
use crate::yaml::front_matter::{self, FrontMatter};
use crate::yaml::{FromYaml, List, Node, Reader, Spanned, record};

record! {
    pub(super) struct DocumentSettings {
        title: String,
        description: Spanned<String>,
        owner: Spanned<String>,
        tags: Names,
        mode: Spanned<Mode>,
        paths: Node,
        folder: Node,
        coding_tools: List<CodingTool>,
        enabled: Spanned<bool>,
        visibility: Spanned<Visibility>,
        grants: Spanned<Names>,
        checks: Levels,
        source_sha: Spanned<String>,
        id: Node,
        name: Node,
    } else foreign_keys::in_file
}

impl DocumentSettings {
    /// A rule that was moved here from a coding tool keeps the globs that it has under that tool's
    /// key. Only a context file has paths: in a page or a skill, these keys are another program's.
    fn take_scope(&mut self, all: Option<&Node>, reader: &mut Reader<'_>) -> Scope {
        let mut scope = Scope::default();
        if InputFolder::Context.holds(&reader.source.path) {
            let value = |key| {
                all?.entries()
                    .iter()
                    .find(|(own, _)| own.as_str() == Some(key))
                    .map(|(_, value)| value)
            };
            let is_always = value("alwaysApply").and_then(Node::as_str) == Some("true");
            let of_tools = value("globs")
                .or(value("applyTo"))
                .filter(|it| !is_always && it.as_str() != Some(""));
            let paths = self
                .paths
                .as_ref()
                .or(of_tools)
                .and_then(|it| List::from_yaml(it, reader));
            let folder = self
                .folder
                .as_ref()
                .and_then(|it| Spanned::from_yaml(it, reader));
            scope = modes::scope(paths, folder, reader).unwrap_or_default();
        }
        Scope {
            coding_tools: self.coding_tools.take().unwrap_or_default().0,
            ..scope
        }
    }
}

pub(super) struct ReadText {
    pub text: Text,
    pub settings: DocumentSettings,
    pub scope: Scope,
    /// What its own settings and its folders say.
    pub access: Access,
    /// Its settings have an error, and one of them may be `enabled: false`.
    may_be_off: bool,
}

impl ReadText {
    /// A file that cannot be read gives an empty text, so that bindings to it add no further
    /// errors.
    pub fn read(
        files: &Files,
        file: &InputFile,
        sidecar: Option<&InputFile>,
        format: Format,
        language: Language,
        folder: &Access,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut is_whole = true;
        let mut read = |file: &InputFile, source: Result<_, _>| {
            Arc::new(source.unwrap_or_else(|diagnostic| {
                diagnostics.push(diagnostic);
                is_whole = false;
                Source::new(&file.path, String::new())
            }))
        };
        let source = read(file, files.source(file));
        let sidecar = sidecar.map(|file| read(file, values::settings_source(files, file)));
        let folder = if is_whole {
            folder
        } else {
            &Access::undetermined()
        };

        let mut found = Vec::new();
        let (range, body_start) = match (&sidecar, format) {
            (None, Format::Md) => split(&source, &mut found),
            _ => (
                0..sidecar.as_ref().map_or(0, |sidecar| sidecar.text.len()),
                0,
            ),
        };
        let mut reader = Reader {
            source: sidecar.as_ref().unwrap_or(&source),
            diagnostics: &mut found,
        };
        let node = reader
            .diagnostics
            .is_empty()
            .then(|| front_matter::parse(reader.source, range.clone()));
        let node = node.and_then(|node| {
            node.map_err(|invalid| reader.diagnostics.push(invalid))
                .ok()
        });
        let is_draft = node
            .iter()
            .flat_map(Node::entries)
            .any(|(key, value)| foreign_keys::marks_draft(&source.path, key, value));
        let placement = node.as_ref().and_then(placement::of_page);
        let settings = node
            .as_ref()
            .and_then(|node| DocumentSettings::from_yaml(node, &mut reader));
        let mut settings = settings.unwrap_or_default();
        let scope = settings.take_scope(node.as_ref(), &mut reader);
        let may_be_off = diagnostic::has_errors(reader.diagnostics)
            && settings.enabled.is_none()
            && reader.source.text[range.clone()].contains("nable");
        let stated = StatedAccess {
            owner: settings.owner.clone(),
            visibility: settings.visibility.clone(),
            grants: settings.grants.clone(),
        };
        let suspect = node.as_ref().and_then(misplaced::restricting_key);
        let mut access = stated.resolve(folder, suspect, range, &mut reader);
        if settings.visibility.is_none()
            && access.visibility != Visibility::Private
            && let Some(span) = misplaced::restriction_in_body(&source, body_start, format)
        {
            let message = "this looks like a setting, but would be published as text";
            let hint = match format {
                Format::Md => "move the settings to the very top of the file, between two `---` lines; if this is meant as text, write `visibility: org` there".to_owned(),
                _ => format!("settings for a file `x.csv` go into `x.csv.meta.yaml`; if this is data, write `visibility: org` into `{}.meta.yaml`", source.path),
            };
            found.push(
                Diagnostic::new(Code::UnclearVisibility, message)
                    .at(Location::span(&source, span))
                    .hint(hint),
            );
            access = Access::undetermined();
        } else if format != Format::Yaml {
            found.extend(misplaced_settings(&source, body_start, &settings));
        }
        diagnostics.append(&mut found);
        access.is_draft = is_draft;

        let mut text = Text::new(language, source, body_start);
        text.sidecar = sidecar;
        text.placement = placement;
        text.visibility = access.visibility;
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
            scope,
            access,
            may_be_off,
        }
    }

    pub fn is_enabled(&self) -> bool {
        !self.may_be_off
            && self
                .settings
                .enabled
                .as_ref()
                .is_none_or(|enabled| enabled.value)
    }

    /// The `id` of a context file. One that is nothing like a UUID is another tool's.
    pub fn id(&self, diagnostics: &mut Vec<Diagnostic>) -> Option<Uuid> {
        const FEWEST_DIGITS: usize = 24;
        let node = self.settings.id.as_ref()?;
        let raw = node.as_str().unwrap_or_default();
        let id = raw.parse().ok();
        if id.is_none() {
            let digits = raw.bytes().filter(u8::is_ascii_hexdigit).count();
            let is_mistyped = digits >= FEWEST_DIGITS && raw.len() - digits <= "----x".len();
            let diagnostic = if is_mistyped {
                Diagnostic::new(Code::InvalidValue, "this is nearly a UUID, but not quite")
                    .hint("correct it, or remove `id` to have one made from the name")
            } else {
                Diagnostic::new(
                    Code::IgnoredSetting,
                    "this `id` is no UUID, so the API gives the file one made from its name",
                )
                .with_level(Level::Note)
            };
            diagnostics.push(diagnostic.at(self.text.in_settings(&node.span)));
        }
        id
    }

    /// A warning that the setting `key` at `span` does nothing `place`.
    pub fn ignored(&self, key: &str, span: &Range<usize>, place: &str, hint: &str) -> Diagnostic {
        Diagnostic::new(
            Code::IgnoredSetting,
            format!("`{key}` does nothing {place}"),
        )
        .at(self.text.in_settings(span))
        .hint(hint)
    }
}

fn trimmed(text: String) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn is_ours(key: &str) -> bool {
    (!matches!(key, "name" | "paths" | "folder") && DocumentSettings::KEYS.contains(&key))
        || misplaced::resembles_visibility(key)
}

/// The bytes of the front matter, and where the body starts. Unclosed front matter leaves no body.
fn split(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> (Range<usize>, usize) {
    match front_matter::split_yaml_or_toml(&source.text, is_ours) {
        FrontMatter::Closed { settings, rest } => (settings, rest),
        FrontMatter::Absent => (0..0, 0),
        FrontMatter::Unclosed { fence } => {
            let hint = format!(
                "end the settings with a line that holds only `{}`",
                source.text[fence.clone()].trim()
            );
            let unclosed =
                Diagnostic::new(Code::UnclearVisibility, "this front matter is not closed");
            diagnostics.push(
                unclosed
                    .at(Location::span(source, fence.clone()))
                    .hint(hint),
            );
            (fence.end..source.text.len(), source.text.len())
        }
    }
}

/// Front matter below a comment would reach the model as text, and switch nothing off.
fn misplaced_settings(
    source: &Source,
    body_start: usize,
    stated: &DocumentSettings,
) -> Option<Diagnostic> {
    let key = misplaced::blocks(&source.text, body_start).find_map(|block| {
        let settings = front_matter::parse(source, block.settings).ok()?;
        let (key, _) = settings
            .entries()
            .iter()
            .find(|(key, value)| match key.as_str() {
                Some(key) if block.leads_the_text && body_start == 0 => is_ours(key),
                Some("enabled") => stated.enabled.is_none() && value.as_str() == Some("false"),
                Some("mode") => {
                    stated.mode.is_none() && matches!(value.as_str(), Some("link" | "off"))
                }
                _ => false,
            })?;
        Some(key.span.clone())
    })?;
    let message = "these settings are not at the top of the file, so they count as text";
    let hint = "move them to the very top, or into the `.meta.yaml` of a file that is not Markdown; if they are meant as text, write `checks: {misplaced-settings: off}` there";
    Some(
        Diagnostic::new(Code::MisplacedSettings, message)
            .at(Location::span(source, key))
            .hint(hint),
    )
}
