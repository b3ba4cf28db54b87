//! The files that a build is due to write, and the way to make each.

use super::{PageCache, Part};
use crate::bundle::{Bundle, Index};
use crate::catalog::Settings;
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
    Json(&'a Bundle, &'a Settings),
    Request(&'a Bundle, RequestFormat),
    Index(&'a [&'a Bundle], Option<&'a str>, &'a Settings),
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
        settings: &'a Settings,
    ) -> impl Iterator<Item = Self> {
        let files = bundles.iter().flat_map(move |&bundle| {
            let file = move |name: &str, content| Self {
                path: Part::Bundles.path(&bundle.path(name)),
                content,
            };
            let requests = bundle
                .formats(settings)
                .into_iter()
                .map(move |it| file(&it.file_name(), Content::Request(bundle, it)));
            requests.chain([
                file(Bundle::PROMPT, Content::Prompt(bundle)),
                file(Bundle::JSON, Content::Json(bundle, settings)),
            ])
        });
        files.chain([Self {
            path: Part::Bundles.path(Index::FILE),
            content: Content::Index(bundles, environment, settings),
        }])
    }

    /// A file that is slow to make first asks `is_known` about the fingerprint of all that it is
    /// made from.
    pub(super) fn render_unless(
        &self,
        is_known: &dyn Fn(Fingerprint) -> bool,
        cache: &PageCache,
    ) -> Rendered {
        Ok(match &self.content {
            Content::Page(site, page) => site.render_unless(page, is_known)?,
            Content::Prompt(bundle) => {
                (!is_known(bundle.fingerprint())).then(|| bundle.prompt().into_bytes())
            }
            Content::Json(bundle, settings) => {
                let fingerprint = Fingerprint::of((bundle.fingerprint(), bundle.formats(settings)));
                (!is_known(fingerprint)).then(|| pretty_json(&bundle.files(settings).0))
            }
            Content::Request(bundle, format) => (!is_known(bundle.fingerprint()))
                .then(|| pretty_json(&bundle.request(&bundle.json(), *format))),
            Content::Index(bundles, environment, settings) => {
                let digest = |bundle: &Bundle| cache.digest(bundle);
                Some(pretty_json(&Index::of(
                    bundles,
                    *environment,
                    settings,
                    digest,
                )))
            }
        })
    }
}
