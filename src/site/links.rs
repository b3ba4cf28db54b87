//! Turns the paths in a body into addresses on the site. Only what is visible can be found.

use std::cell::RefCell;

use foldhash::HashMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode, utf8_percent_encode};
use xxhash_rust::xxh3::xxh3_64;

use super::edition::Place;
use super::item::{Item, skill_file_page};
use crate::catalog::Format;
use crate::markdown::{Highlighter, Host, Outline, Target};
use crate::name;

const PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.');

/// The surroundings of one body.
pub struct Links<'a> {
    place: &'a Place<'a>,
    /// The path in the project of the file that the body is from.
    source: &'a str,
    body: &'a str,
    /// Of the texts that keep no outline of their own, by path.
    outlines: RefCell<HashMap<String, Outline>>,
}

impl Host for Links<'_> {
    fn link(&self, path: &str, fragment: Option<&str>) -> Option<String> {
        let inventory = &self.place.site.inventory;
        let found = Target::candidates(self.source, path)
            .find_map(|path| Some((inventory.by_source(&path)?, path)));
        let Some((item, source)) = found else {
            return self
                .image(path)
                .filter(|address| !address.starts_with("data:"));
        };
        let beside_skill = match item {
            Item::Skill(_, skill) => skill
                .files
                .iter()
                .find(|file| file.source.path == source)
                .map(|file| (skill, file)),
            _ => None,
        };
        let page = beside_skill.map_or_else(
            || item.path(".html"),
            |(skill, file)| skill_file_page(skill, file),
        );
        let id = fragment.and_then(|fragment| match (beside_skill, item) {
            (Some((_, file)), _) => self.heading_in(&source, file.content(), fragment),
            (None, Item::Agent(_)) if source == self.source => {
                self.heading_in(&source, self.body, fragment)
            }
            (None, _) => self.heading(item, fragment).map(str::to_owned),
        });
        Some(
            match id.as_deref().map(|id| utf8_percent_encode(id, PATH)) {
                Some(id) if page == self.place.path => format!("#{id}"),
                Some(id) => format!("{}#{id}", self.place.href(&page)),
                None => self.place.href(&page),
            },
        )
    }

    fn image(&self, path: &str) -> Option<String> {
        let source = Target::resolve(self.source, path)?;
        let bytes = self.place.site.view.image(&source)?;
        Some(match image_path(&source) {
            Some(path) => format!("{}../{path}", self.place.home),
            None => format!("data:image/svg+xml,{}", percent_encode(bytes, PATH)),
        })
    }

    fn label(&self, key: &str) -> Option<&str> {
        self.place.locale.find(key)
    }

    fn highlighter(&self) -> &Highlighter {
        &self.place.site.highlighter
    }
}

impl<'a> Links<'a> {
    pub fn new(place: &'a Place<'a>, source: &'a str, body: &'a str) -> Self {
        Self {
            place,
            source,
            body,
            outlines: RefCell::default(),
        }
    }

    /// The id of a heading in a skill's file or an agent's instructions.
    fn heading_in(&self, source: &str, body: &str, fragment: &str) -> Option<String> {
        let is_markdown = source == self.source || Format::of_path(source) == Some(Format::Md);
        let outline = || {
            if is_markdown {
                Outline::of(body)
            } else {
                Outline::default()
            }
        };
        let mut outlines = self.outlines.borrow_mut();
        outlines
            .entry(source.to_owned())
            .or_insert_with(outline)
            .find(fragment)
            .map(str::to_owned)
    }

    /// The id on the reader's page of the heading that `fragment` names in any language.
    fn heading<'i>(&self, item: &'i Item, fragment: &str) -> Option<&'i str> {
        let shown = item
            .text(self.place.language)
            .filter(|_| item.format() == Format::Md)?
            .outline();
        shown.find(fragment).or_else(|| {
            item.document()?
                .texts()
                .find_map(|other| shown.find_translated(other.outline(), fragment))
        })
    }
}

/// Where an image is published. An SVG is not: opened by itself it could run a script as part of
/// the site, so it is embedded in the page that shows it.
pub fn image_path(source: &str) -> Option<String> {
    let (stem, extension) = source.rsplit('/').next()?.rsplit_once('.')?;
    let (hash, extension) = (
        xxh3_64(source.as_bytes()) >> 16,
        extension.to_ascii_lowercase(),
    );
    (extension != "svg").then(|| format!("images/{}-{hash:012x}.{extension}", name::slug(stem)))
}

/// Where the file at `path` is edited.
pub fn edit_url(place: &Place<'_>, path: &str) -> Option<String> {
    let pattern = place.site.view.settings().edit_url.as_ref()?;
    let url = pattern.replace("{path}", &utf8_percent_encode(path, PATH).to_string());
    (Target::of(&url) != Target::Refused).then_some(url)
}
