//! The tera templates: those built in, and the project's own in their place.

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};
use tera::{Context, ErrorKind, Kwargs, State, Tera, Value};

use crate::catalog::View;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::markdown;
use crate::source::Source;

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

pub struct Templates {
    tera: Tera,
    /// The project's own, by name.
    own: BTreeMap<String, Source>,
}

impl Templates {
    /// Each built-in template is also there as `default/NAME`, for an override to extend.
    pub fn load(view: &View, faults: &mut Vec<Diagnostic>) -> Self {
        let own = view.overrides().iter().filter_map(|(path, bytes)| {
            let name = path
                .strip_prefix("templates/")
                .filter(|name| name.ends_with(".html"))?;
            Some((name.to_owned(), source(path, bytes, faults)))
        });
        let mut templates = Self {
            tera: Tera::new(),
            own: own.collect(),
        };
        templates.tera.register_filter("marked", marked);
        templates.tera.set_fallback_prefixes(["default/"]).ok();
        let built_in = BUILT_IN.files().filter_map(|file| {
            Some((
                format!("default/{}", file.path().to_str()?),
                file.contents_utf8()?,
            ))
        });
        let own = templates
            .own
            .iter()
            .map(|(name, source)| (name.clone(), &*source.text));
        if let Err(error) = templates.tera.add_raw_templates(built_in.chain(own)) {
            faults.push(templates.fault(&error));
        }
        templates
    }

    pub fn are_overridden(&self) -> bool {
        !self.own.is_empty()
    }

    pub fn render(&self, name: &str, context: &Context) -> Result<String, Diagnostic> {
        self.tera
            .render(name, context)
            .map_err(|error| self.fault(&error))
    }

    fn fault(&self, error: &tera::Error) -> Diagnostic {
        let hint = "mend the template, or delete it to use the built-in one";
        if let ErrorKind::SyntaxError(report) | ErrorKind::RenderingError(report) = error.kind()
            && let Some(source) = self.own.get(report.filename())
        {
            let place = Location::span(source, report.span().range.clone());
            return Diagnostic::new(Code::BrokenTemplate, report.message())
                .at(place)
                .hint(hint);
        }
        // The other errors name their template only in their text.
        let message = error.to_string();
        let named = self
            .own
            .iter()
            .find(|(name, _)| message.contains(*name))
            .or(self.own.first_key_value());
        let place = Location::file(named.map_or("templates", |(_, source)| &source.path));
        Diagnostic::new(Code::BrokenTemplate, message.trim_start_matches("error: "))
            .at(place)
            .hint(hint)
    }
}

/// Escapes text, and shows its invisible characters. For content, not for attributes.
fn marked(text: &str, _: Kwargs, _: &State<'_>) -> Value {
    let mut html = String::with_capacity(text.len());
    markdown::push_text(&mut html, text);
    Value::safe_string(&html)
}

/// A template, style sheet, script or locale as text, however its editor saved it.
pub fn source(path: &str, bytes: &[u8], faults: &mut Vec<Diagnostic>) -> Source {
    let text = str::from_utf8(bytes)
        .ok()
        .filter(|text| !text.contains('\0'))
        .unwrap_or_else(|| {
            let fault = Diagnostic::new(Code::NotUtf8, "this file is not UTF-8 text");
            faults.push(fault.at(Location::file(path)).hint("save it as UTF-8"));
            ""
        });
    Source::new(path, text.to_owned())
}
