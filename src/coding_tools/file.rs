//! One file of a coding tool, read.

use std::sync::Arc;

use super::SKILL_FILE;
use super::exported::{self, Record};
use super::front_matter::{self, Field, Syntax, ToolFrontMatter};
use crate::catalog::misplaced::{self, resembles_visibility};
use crate::catalog::{Access, Document, Format, Origin, Settings, Text, Visibility};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::Files;
use crate::language::Language;
use crate::name::{self, ProjectPath};
use crate::text::source::Source;

const LONGEST_FIRST_LINE: usize = 100;

#[derive(Debug)]
pub(super) struct File {
    pub text: Arc<Text>,
    pub format: Format,
    pub front_matter: ToolFrontMatter,
    pub access: Access,
    pub diagnostics: Vec<Diagnostic>,
    /// People wrote this much of it. It is `None` for a file that is all `katalog export`'s.
    pub handwritten: Option<Arc<Text>>,
}

impl File {
    pub fn new(source: Source, language: Language, folder: &Access) -> Self {
        let format = format_of(&source.path);
        let mut front_matter = match format {
            Format::Md => front_matter::read(&source.text),
            _ => ToolFrontMatter::default(),
        };
        let mut diagnostics = Vec::new();
        let mut access = access(&front_matter, &source, format, &mut diagnostics);
        access.owner = access.owner.or(folder.owner.clone());
        let access = access.shared_with(&folder.or_owned_by(&access));
        if let Some(fence) = front_matter.unclosed.clone() {
            let message = "this front matter is not closed, so its tool reads it as text";
            let unclosed = Diagnostic::new(Code::IgnoredSetting, message)
                .at(Location::span(&source, fence))
                .hint("end the settings with a line that holds only `---`");
            diagnostics.push(unclosed);
            front_matter.fields.clear();
        }
        let mut text = Text::new(language, Arc::new(source), front_matter.body_start);
        text.description = front_matter.text("description");
        let text = Arc::new(text);
        Self {
            handwritten: Some(text.clone()),
            text,
            format,
            front_matter,
            access,
            diagnostics,
        }
    }

    /// Sets apart what `record` says was exported, so that it is no second source.
    pub fn without_export(mut self, record: &Record) -> Self {
        let body = self.text.body();
        if record.files.contains_key(&**self.path()) {
            self.handwritten = None;
        } else if record.blocks.contains_key(&**self.path())
            && let Ok(Some(block)) = exported::block(body)
        {
            let rest = [&body[..block.start], &body[block.end..]].concat();
            self.handwritten =
                (!rest.trim().is_empty()).then(|| Arc::new(self.text.with_body(&rest)));
        }
        self
    }

    /// Where, why, and what mends it, if a tool passes over this file for its front matter.
    pub fn refusal(
        &self,
        tolerated: Syntax,
        required: &[&str],
    ) -> Option<(Location, String, String)> {
        if let Some(field) = self.front_matter.beyond(tolerated) {
            return Some((
                self.at(&field.key),
                "its front matter is not YAML".to_owned(),
                "put this value in quotes".to_owned(),
            ));
        }
        let key = required
            .iter()
            .find(|key| self.front_matter.text(key).is_none())?;
        Some((
            Location::file(self.path()),
            format!("it has no `{key}`"),
            "add one to its front matter".to_owned(),
        ))
    }

    /// What a tool lists for a skill or a command: its description, or else its first line.
    pub fn summary(&self) -> String {
        self.text
            .description()
            .map_or_else(|| self.first_line(), str::to_owned)
    }

    pub fn first_line(&self) -> String {
        first_line(self.text.body())
    }

    /// With symbolic links resolved.
    pub fn path(&self) -> &ProjectPath {
        self.text.path()
    }

    /// The place of `key`, or else the whole file.
    pub fn at(&self, key: &str) -> Location {
        match self.front_matter.field(key) {
            Some(field) => self.text.in_settings(&field.span),
            None => Location::file(self.path()),
        }
    }

    /// Its document, as seen from outside `folder`.
    pub fn document(&self, name: String, folder: &str) -> Document {
        let text = self
            .handwritten
            .as_ref()
            .unwrap_or(&self.text)
            .within(folder);
        Document {
            access: self.access.clone(),
            origin: Origin::CodingTool,
            ..Document::new(name, self.format, text)
        }
    }
}

/// What the tools list for a skill or a command that has no description.
pub fn first_line(body: &str) -> String {
    let line = body.lines().next().unwrap_or_default();
    line.trim_start_matches(['#', ' '])
        .chars()
        .take(LONGEST_FIRST_LINE)
        .collect()
}

/// Whether the file at `path`, or the skill that it is in, says that it is restricted.
pub fn restricts_itself(files: &Files, path: &ProjectPath, settings: &Settings) -> bool {
    let skills = path
        .folders()
        .map(|home| ProjectPath::from(SKILL_FILE).within(home));
    let mut sources = skills
        .chain([path.clone()])
        .filter_map(|it| files.source(&files.file(it)?).ok());
    sources.any(|it| {
        File::new(it, settings.source_language().clone(), Access::ORG)
            .access
            .is_restricted()
    })
}

pub fn format_of(path: &str) -> Format {
    match path.rsplit('.').next().unwrap_or_default() {
        "mdc" | "mdx" | "cursorrules" => Format::Md,
        extension => Format::from_extension(extension).unwrap_or(Format::Txt),
    }
}

/// No tool knows `visibility`, so whoever wrote it meant it for us. As ever, it fails closed.
fn access(
    front_matter: &ToolFrontMatter,
    source: &Source,
    format: Format,
    diagnostics: &mut Vec<Diagnostic>,
) -> Access {
    let mut in_doubt = |span, message: &str| {
        let unclear = Diagnostic::new(
            Code::IgnoredSetting,
            format!("{message}, so this counts as `private`"),
        )
        .at(Location::span(source, span))
        .hint("write `visibility:` at the start of a line, with `org`, `team` or `private`");
        diagnostics.push(unclear);
        Visibility::Private
    };
    let mut fields = front_matter.fields.iter();
    let visibility = match fields.rfind(|field| resembles_visibility(&field.key)) {
        Some(field) => match &*field.values.concat().to_lowercase() {
            "org" | "public" => Visibility::Org,
            "team" if field.key == "visibility" => Visibility::Team,
            "private" if field.key == "visibility" => Visibility::Private,
            _ => in_doubt(field.span.clone(), "katalog knows no such setting"),
        },
        None => match misplaced::restriction_in_settings(source, front_matter.settings.clone())
            .or_else(|| misplaced::restriction_in_body(source, front_matter.body_start, format))
            .or_else(|| Some(front_matter.field("grants")?.span.clone()))
        {
            Some(line) => in_doubt(line, "this line seems meant to restrict the file"),
            None => return Access::default(),
        },
    };
    let grants = front_matter
        .field("grants")
        .into_iter()
        .flat_map(Field::items);
    Access {
        is_draft: false,
        owner: front_matter.text("owner").map(|owner| owner.value),
        visibility,
        grants: grants.map(name::normalize).collect(),
        undetermined: false,
    }
}
