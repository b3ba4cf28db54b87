//! The files that a build is due to write, and the way to make each.

use crate::bundle::{Bundle, Index};
use crate::catalog::RequestFormat;
use crate::diagnostic::Diagnostic;
use crate::fingerprint::Fingerprint;
use crate::site::{Page, Site};

use super::Part;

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
                .map(|format| (format.as_str(), "json", Content::Request(bundle, *format)));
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

    pub(super) fn render(&self) -> Result<Vec<u8>, Diagnostic> {
        Ok(match &self.content {
            Content::Page(site, page) => site.render(page)?,
            Content::Prompt(bundle) => bundle.prompt().into_bytes(),
            Content::Json(bundle) => pretty_json(&bundle.json()),
            Content::Request(bundle, format) => pretty_json(&bundle.request(*format)),
            Content::Index(bundles, environment, formats) => pretty_json(&Index::new(
                bundles,
                environment.map(str::to_owned),
                formats,
            )),
        })
    }

    /// Of all that it is made from, where that is less than the whole project.
    pub(super) fn input(&self) -> Option<Fingerprint> {
        match &self.content {
            Content::Page(site, page) => site.fingerprint(page),
            Content::Prompt(bundle) | Content::Json(bundle) | Content::Request(bundle, _) => {
                Some(bundle.fingerprint())
            }
            Content::Index(..) => None,
        }
    }
}

/// Indented, and with a line end, as JSON stands in files and on standard output.
pub fn pretty_json(value: &impl serde::Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec_pretty(value).expect("our own types have texts for keys");
    bytes.push(b'\n');
    bytes
}
