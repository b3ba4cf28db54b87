//! The files that a build is due to write, and the way to make each.

use rayon::prelude::*;

use super::Part;
use crate::catalog::Catalog;
use crate::llm::RequestFormat;
use crate::release::{self, Shipped, Stored};
use crate::site::{Page, Rendered, Site};
use crate::text::fingerprint::Fingerprint;
use crate::text::pretty_json;

pub struct Artifact<'a> {
    /// From the output folder, with `/`.
    pub path: String,
    content: Content<'a>,
}

enum Content<'a> {
    Page(&'a Site, Page),
    Prompt(Shipped<'a>),
    Json(Shipped<'a>),
    Request(Shipped<'a>, RequestFormat, &'a Catalog),
    Index(&'a [Shipped<'a>], Option<&'a str>, &'a [RequestFormat]),
}

impl<'a> Artifact<'a> {
    pub fn of_site(site: &'a Site) -> impl ParallelIterator<Item = Self> {
        site.pages().into_par_iter().map(move |page| Self {
            path: Part::Site.path(page.path()),
            content: Content::Page(site, page),
        })
    }

    pub fn of_bundles(
        bundles: &'a [Shipped<'a>],
        environment: Option<&'a str>,
        catalog: &'a Catalog,
    ) -> impl Iterator<Item = Self> {
        let formats = &catalog.settings.formats;
        let files = bundles.iter().flat_map(move |&bundle| {
            let file = move |name: &str, content| Self {
                path: Part::Bundles.path(&bundle.path(name)),
                content,
            };
            let requests = formats
                .iter()
                .map(move |&it| file(&format!("{it}.json"), Content::Request(bundle, it, catalog)));
            requests.chain([
                file("prompt.md", Content::Prompt(bundle)),
                file(Stored::JSON, Content::Json(bundle)),
            ])
        });
        files.chain([Self {
            path: Part::Bundles.path("index.json"),
            content: Content::Index(bundles, environment, formats),
        }])
    }

    /// A file that is slow to make first asks `is_known` about the fingerprint of all that it is made from.
    pub(super) fn render_unless(&self, is_known: &dyn Fn(Fingerprint) -> bool) -> Rendered {
        Ok(match &self.content {
            Content::Page(site, page) => site.render_unless(page, is_known)?,
            Content::Prompt(bundle) => {
                (!is_known(bundle.fingerprint())).then(|| bundle.prompt().into_bytes())
            }
            Content::Json(bundle) if let Some(text) = bundle.stored(Stored::JSON) => {
                Some(text.into())
            }
            Content::Json(bundle) => {
                (!is_known(bundle.fingerprint())).then(|| pretty_json(&bundle.json()))
            }
            Content::Request(bundle, format, catalog) => Some(bundle.request(*format, catalog)),
            Content::Index(bundles, environment, formats) => {
                Some(pretty_json(&release::index(bundles, *environment, formats)))
            }
        })
    }
}
