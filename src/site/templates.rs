//! The Tera templates with their filters: those built in, and the project's own in their place.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use tera::{Context, ErrorKind, Kwargs, State, Tera, TeraResult, Value};

use super::locale::Locale;
use crate::catalog::View;
use crate::catalog::layout::InputFolder;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::llm::{Basis, Tokens};
use crate::text::source::Source;
use crate::{files, markdown, name};

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");
static EDITOR: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/editor/templates");

const USUAL_PAGE_BYTES: usize = 16 << 10;

/// The filters that write a value in the page's language. docs/themes.md describes each.
type Filter = fn(&Locale, &Value, &Kwargs) -> TeraResult<String>;
const FILTERS: [(&str, Filter); 6] = [
    ("number", |locale, value, _| {
        Ok(locale.amount(tokens(value)?))
    }),
    ("count", |locale, value, arguments| {
        let key = arguments.must_get::<&str>("key")?;
        let count = (!value.is_none()).then(|| tokens(value)).transpose()?;
        Ok(count.map(|it| locale.count(key, it)).unwrap_or_default())
    }),
    ("percent", |locale, value, arguments| {
        Ok(locale.percent(tokens(value)?.high, arguments.must_get::<usize>("of")?))
    }),
    ("dollars", |locale, value, _| {
        Ok(locale.dollars(value.as_f64().unwrap_or_default()))
    }),
    ("mark", |_, value, _| {
        Ok(tokens(value)?.basis.mark().to_owned())
    }),
    ("message", |locale, key, arguments| {
        let arguments = arguments
            .iter()
            .filter_map(|(name, value)| name.as_str().zip(value.as_str()));
        Ok(locale.with(key.as_str().unwrap_or_default(), arguments))
    }),
];

thread_local! {
    /// The locale of the page that this thread renders. Tera hands a filter nothing else that reaches
    /// into components, and a copy of the templates for each language would take over a megabyte.
    static LOCALE: RefCell<Option<Arc<Locale>>> = RefCell::default();
}

pub struct Templates {
    tera: Tera,
    /// The project's own templates, by name.
    own: BTreeMap<String, Source>,
}

impl Templates {
    /// Each built-in template is also there as `default/NAME`, for an override to extend.
    pub fn load(view: &View, is_editable: bool, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut own = BTreeMap::new();
        let all = view
            .overrides()
            .iter()
            .filter(|(path, _)| InputFolder::Templates.holds(path));
        for (path, bytes) in all.clone().filter(|(path, _)| path.extension() == "html") {
            match files::decode(path, bytes) {
                Ok(source) => _ = own.insert(path.below_top().to_owned(), source),
                Err(unread) => diagnostics.push(unread),
            }
        }
        diagnostics.extend(all.filter_map(|(path, _)| {
            Some(unused(path.below_top(), &own)?.at(Location::file(path)))
        }));
        let mut tera = Tera::new();
        tera.register_filter("marked", marked);
        tera.register_filter("in_url", |text: &str, _: Kwargs, _: &State<'_>| {
            percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC)
                .to_string()
        });
        tera.register_filter(
            "times",
            |text: &str, arguments: Kwargs, _: &State<'_>| -> TeraResult<String> {
                Ok(text.repeat(arguments.must_get::<u16>("n")?.into()))
            },
        );
        for (name, filter) in FILTERS {
            tera.register_filter(
                name,
                move |value: &Value, arguments: Kwargs, _: &State<'_>| {
                    LOCALE.with_borrow(|locale| {
                        filter(
                            locale.as_ref().expect("`render` sets it"),
                            value,
                            &arguments,
                        )
                    })
                },
            );
        }
        tera.set_fallback_prefixes(["default/"]).ok();
        let built_in = BUILT_IN.files().filter_map(|file| {
            Some((
                format!("default/{}", file.path().to_str()?),
                unindented(file.contents_utf8()?),
            ))
        });
        // Tera wants each template that another one includes, even where that never happens.
        let editor = EDITOR.files().filter_map(|file| {
            let text = file
                .contents_utf8()
                .filter(|_| is_editable)
                .unwrap_or_default();
            Some((
                format!("editor/{}", file.path().to_str()?),
                unindented(text),
            ))
        });
        own.retain(|_, _| !is_editable);
        let added = tera.add_raw_templates(
            built_in.chain(editor).chain(
                own.iter()
                    .map(|(name, source)| (name.clone(), source.text.clone())),
            ),
        );
        let templates = Self { tera, own };
        diagnostics.extend(added.err().map(|error| templates.diagnostic(&error)));
        templates
    }

    pub fn are_overridden(&self) -> bool {
        !self.own.is_empty()
    }

    pub fn render(
        &self,
        name: &str,
        context: &Context,
        locale: &Arc<Locale>,
    ) -> Result<Vec<u8>, Diagnostic> {
        LOCALE.set(Some(locale.clone()));
        let mut html = Vec::with_capacity(USUAL_PAGE_BYTES);
        let rendered = self.tera.render_to(name, context, &mut html);
        rendered
            .map(|()| html)
            .map_err(|error| self.diagnostic(&error))
    }

    fn diagnostic(&self, error: &tera::Error) -> Diagnostic {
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

/// The built-in templates are part of the program, which every cache key covers anyway.
impl Hash for Templates {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.own.hash(state);
    }
}

/// The built-in templates are indented for their readers, and pages need not carry that.
fn unindented(template: &str) -> String {
    let lines = template.lines().map(str::trim_start);
    lines
        .flat_map(|line| {
            [
                line,
                if line.ends_with("%}") || line.ends_with("#}") {
                    ""
                } else {
                    "\n"
                },
            ]
        })
        .collect()
}

/// Reports a file that neither replaces a built-in template nor serves one of the project's own.
fn unused(name: &str, own: &BTreeMap<String, Source>) -> Option<Diagnostic> {
    let serves = |source: &Source| {
        source.text.contains(name)
            || (source.path.below_top() == name && source.text.contains("endcomponent"))
    };
    let built_in = BUILT_IN.files().filter_map(|file| file.path().to_str());
    (BUILT_IN.get_file(name).is_none() && !own.values().any(serves) && !name.starts_with("README"))
        .then(|| {
            Diagnostic::new(Code::IgnoredFile, "no page uses this template")
                .hint(name::suggestion(name, built_in))
        })
}

/// Takes a whole number, or a count with its range.
fn tokens(value: &Value) -> TeraResult<Tokens> {
    let number = |value: &Value| Some(value.as_u64()? as usize);
    let ranged = || {
        let basis = serde::de::value::StrDeserializer::<serde::de::value::Error>::new(
            value.get_from_path("basis")?.as_str()?,
        );
        let (low, high) = (
            number(value.get_from_path("low")?)?,
            number(value.get_from_path("high")?)?,
        );
        Some(Tokens {
            counted: high,
            low,
            high,
            basis: Basis::deserialize(basis).ok()?,
        })
    };
    number(value)
        .map(Tokens::exact)
        .or_else(ranged)
        .ok_or_else(|| {
            tera::Error::message("this filter takes a whole number or a count of tokens")
        })
}

/// Escapes text, and shows its invisible characters. It is for content, not for attributes.
fn marked(text: &str, _: Kwargs, _: &State<'_>) -> Value {
    let mut html = String::with_capacity(text.len());
    markdown::push_text(&mut html, text);
    Value::safe_string(&html)
}
