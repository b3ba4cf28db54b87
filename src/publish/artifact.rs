//! The files that a build is due to write, and the way to make each.

use super::Part;
use crate::bundle::{Bundle, Index};
use crate::llm::RequestFormat;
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
    Prompt(&'a Bundle),
    Json(&'a Bundle),
    Request(&'a Bundle, RequestFormat),
    Index(&'a [&'a Bundle], Option<&'a str>, &'a [RequestFormat]),
}

impl<'a> Artifact<'a> {
    pub fn of_site(site: &'a Site) -> impl Iterator<Item = Self> {
        site.pages().into_iter().map(move |page| Self {
            path: Part::Site.path(page.path()),
            content: Content::Page(site, page),
        })
    }

    pub fn of_bundles(
        bundles: &'a [&'a Bundle],
        environment: Option<&'a str>,
        formats: &'a [RequestFormat],
    ) -> impl Iterator<Item = Self> {
        let files = bundles.iter().flat_map(move |bundle| {
            let requests = formats
                .iter()
                .map(|format| (format.into_str(), "json", Content::Request(bundle, *format)));
            let always = [
                ("prompt", "md", Content::Prompt(bundle)),
                ("bundle", "json", Content::Json(bundle)),
            ];
            always
                .into_iter()
                .chain(requests)
                .map(|(stem, extension, content)| Self {
                    path: Part::Bundles.path(&format!("{}/{stem}.{extension}", bundle.path())),
                    content,
                })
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
            Content::Prompt(bundle) => Some(bundle.prompt().into_bytes()),
            Content::Json(bundle) => {
                let json = bundle.json();
                (!is_known(Fingerprint::of(&json))).then(|| pretty_json(&json))
            }
            Content::Request(bundle, format) => Some(pretty_json(&bundle.request(*format))),
            Content::Index(bundles, environment, formats) => Some(pretty_json(&Index::new(
                bundles,
                environment.map(str::to_owned),
                formats,
            ))),
        })
    }
}
