//! Turns the paths in a body into addresses on the site. Only what is visible can be found.

use std::collections::BTreeMap;

use foldhash::HashMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode, utf8_percent_encode};
use xxhash_rust::xxh3::xxh3_64;

use super::context::PageContext;
use super::item::{Item, skill_file_page};
use crate::catalog::Format;
use crate::markdown::{Dialect, Local, Outline, Target};
use crate::name::{self, ProjectPath};

const PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'_')
    .remove(b'.');

/// Where the links and images of one body lead from one page. What leads nowhere is left out.
#[derive(Default, Hash)]
pub struct Addresses {
    /// Both are keyed by the address as it was typed.
    pub links: BTreeMap<String, String>,
    pub images: BTreeMap<String, String>,
}

struct Resolver<'a> {
    page: &'a PageContext<'a>,
    /// The body is from this file.
    source: &'a ProjectPath,
    outline: &'a Outline,
    /// The files beside a `SKILL.md` keep no outline of their own.
    outlines: HashMap<ProjectPath, Outline>,
}

impl Addresses {
    /// `outline` is that of a body from the file `source`.
    pub fn of(page: &PageContext<'_>, source: &ProjectPath, outline: &Outline) -> Self {
        let mut resolver = Resolver {
            page,
            source,
            outline,
            outlines: HashMap::default(),
        };
        let mut all = Self::default();
        for link in &outline.links {
            let Target::Local(to) = Target::of(&link.url) else {
                continue;
            };
            let (addresses, address) = if link.is_image {
                (&mut all.images, resolver.image(&to))
            } else {
                (&mut all.links, resolver.link(&to))
            };
            addresses.extend(address.map(|address| (link.url.clone(), address)));
        }
        all
    }
}

impl Resolver<'_> {
    fn link(&mut self, to: &Local) -> Option<String> {
        let items = &self.page.site.items;
        let found = self
            .page
            .site
            .view
            .target_of(self.source, to, false)
            .and_then(|path| Some((items.by_source(&path)?, path)));
        let Some((item, source)) = found else {
            return self
                .image(to)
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
        let path = beside_skill.map_or_else(
            || item.path(".html"),
            |(skill, file)| skill_file_page(skill, file),
        );
        let id = to
            .fragment
            .as_deref()
            .and_then(|fragment| match (beside_skill, item) {
                (Some(_), _) | (None, Item::Agent(_)) if source == *self.source => {
                    self.outline.find(fragment)
                }
                (Some((_, file)), _) if Format::of_path(&source) == Some(Format::Md) => self
                    .outlines
                    .entry(source)
                    .or_insert_with(|| Outline::of(file.content(), Dialect::Prompt))
                    .find(fragment),
                (Some(_), _) => None,
                (None, _) => heading(self.page, item, to),
            });
        Some(match id.map(|id| utf8_percent_encode(id, PATH)) {
            Some(id) if path == self.page.path => format!("#{id}"),
            Some(id) => format!("{}#{id}", self.page.href(&path)),
            None => self.page.href(&path),
        })
    }

    fn image(&self, to: &Local) -> Option<String> {
        let view = &self.page.site.view;
        let (bytes, source) =
            view.image_in(view.target_of(self.source, to, true)?, self.page.language)?;
        Some(match image_path(&source) {
            Some(path) => format!("{}../{path}", self.page.home),
            None => format!("data:image/svg+xml,{}", percent_encode(bytes, PATH)),
        })
    }
}

/// The id on the reader's page of the heading that `to` names in any language.
fn heading<'i>(page: &PageContext<'_>, item: &'i Item, to: &Local) -> Option<&'i str> {
    let shown = item
        .text(page.language)
        .filter(|_| item.format() == Format::Md)?
        .outline();
    shown.target_of(to).or_else(|| {
        item.document()?.texts().find_map(|other| {
            shown.find_translated(other.outline(), other.outline().target_of(to)?)
        })
    })
}

/// Where an image is published. An SVG is not: opened by itself it could run a script as part of
/// the site, so it is embedded in the page that shows it.
pub fn image_path(source: &ProjectPath) -> Option<String> {
    let (hash, extension) = (
        xxh3_64(source.as_bytes()) >> 16,
        source.extension().to_ascii_lowercase(),
    );
    (extension != "svg").then(|| {
        format!(
            "images/{}-{hash:012x}.{extension}",
            name::slug(source.stem())
        )
    })
}

/// Where the file at `path` is edited.
pub fn edit_url(page: &PageContext<'_>, path: &str) -> Option<String> {
    let view = &page.site.view;
    let pattern = view.settings().edit_url.as_ref()?;
    // A package and a repository inside the folder are edited somewhere else.
    let is_here = view.package_of(path).is_none()
        && view
            .repository_of(path)
            .is_none_or(|it| it.folder.is_empty());
    let url = pattern.replace("{path}", &utf8_percent_encode(path, PATH).to_string());
    (is_here && Target::of(&url) != Target::Refused).then_some(url)
}
