//! What every template gets: `site`, `t` and `page`.

use std::collections::BTreeMap;

use serde::Serialize;
use tera::{Context, Value};

use super::Rendered;
use crate::catalog::Audience;
use crate::diagnostic::{Code, Diagnostic};
use crate::site::edition::Place;
use crate::site::item::{Item, Phrase, Section};

/// What a page says of itself.
#[derive(Serialize)]
pub struct Head<'a> {
    /// The entry of the navigation that it belongs to.
    pub section: &'a str,
    pub title: Phrase<'a>,
    pub description: Option<Phrase<'a>>,
    pub name: Option<&'a str>,
}

#[derive(Serialize)]
struct PageData<'a> {
    #[serde(flatten)]
    head: Head<'a>,
    path: &'a str,
    home: &'a str,
    root: String,
}

#[derive(Serialize)]
struct Chrome<'a> {
    site: SiteData<'a>,
    t: BTreeMap<String, &'a str>,
}

#[derive(Serialize)]
struct SiteData<'a> {
    title: &'a str,
    lang: &'a str,
    right_to_left: bool,
    base_url: Option<&'a str>,
    encoding: &'static str,
    audience: Option<String>,
    logo: &'a str,
    version: &'a str,
    languages: Vec<LanguageData<'a>>,
    sections: Vec<SectionData<'a>>,
}

#[derive(Serialize)]
struct LanguageData<'a> {
    code: &'a str,
    name: &'a str,
}

#[derive(Serialize)]
struct SectionData<'a> {
    key: &'a str,
    path: String,
    label: &'a str,
}

impl<'a> Place<'a> {
    pub(super) fn item_head(&self, item: &'a Item) -> Head<'a> {
        Head {
            section: item.section().as_str(),
            title: item.title(self.language),
            description: item.description(self.language),
            name: Some(item.name()),
        }
    }

    /// The head of a page of our own, from the strings `title-KEY` and `lead-KEY`.
    pub(super) fn own_head(&self, key: &'a str) -> Head<'a> {
        let phrase =
            |prefix: &str| Phrase::new(self.locale.text(&format!("{prefix}-{key}")), self.language);
        Head {
            section: key,
            title: phrase("title"),
            description: Some(phrase("lead")),
            name: None,
        }
    }

    pub(super) fn page(&self, template: &str, head: Head<'_>, data: &impl Serialize) -> Rendered {
        let mut context = self.context(data)?;
        let root = format!("{}../", self.home);
        context.insert(
            "page",
            &PageData {
                head,
                path: &self.path,
                home: &self.home,
                root,
            },
        );
        self.site
            .templates
            .render(template, &context)
            .map(String::into_bytes)
    }

    /// The fields of `data`, with `site` and `t`.
    pub(super) fn context(&self, data: &impl Serialize) -> Result<Context, Diagnostic> {
        let mut context = Context::from_serialize(data)
            .map_err(|error| Diagnostic::new(Code::BrokenTemplate, error.to_string()))?;
        let chrome = self
            .edition
            .chrome
            .get_or_init(|| Value::from_serializable(&self.chrome()));
        for key in ["site", "t"] {
            context.insert_value(
                key,
                chrome
                    .get_from_path(key)
                    .cloned()
                    .unwrap_or_else(Value::none),
            );
        }
        Ok(context)
    }

    fn chrome(&self) -> Chrome<'a> {
        let (site, locale) = (self.site, self.locale);
        let settings = site.view.settings();
        let entry = |key, stem| SectionData {
            key,
            path: format!("{stem}.html"),
            label: locale.text(&format!("nav-{key}")),
        };
        let mut sections: Vec<_> = site
            .inventory
            .sections()
            .map(|it| entry(it.as_str(), it.list()))
            .collect();
        let after_agents = 1 + usize::from(!site.inventory.section(Section::Agents).is_empty());
        sections.insert(after_agents, entry("bindings", "bindings"));
        // A coding tool's file has no translations.
        let mut documents = site.inventory.documents().filter_map(Item::document);
        if site.editions.len() > 1 && documents.any(|document| !document.foreign) {
            sections.push(entry("translations", "translations"));
        }
        sections.push(entry("health", "health"));
        let languages = site.editions.iter().map(|edition| LanguageData {
            code: edition.language.as_str(),
            name: edition.locale.text("language-name"),
        });
        let site = SiteData {
            title: &self.edition.title,
            lang: self.language.as_str(),
            right_to_left: locale.is_right_to_left,
            base_url: settings.base_url.as_deref(),
            encoding: settings.encoding.as_str(),
            audience: match site.view.audience() {
                Audience::Org => None,
                Audience::Team(team) => Some(locale.with("audience", &[("team", team)])),
            },
            logo: &site.theme.logo,
            version: &site.theme.version,
            languages: languages.collect(),
            sections,
        };
        Chrome {
            site,
            t: locale.texts(),
        }
    }
}
