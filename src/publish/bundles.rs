//! The files under `bundles/`.

use super::{Artifact, Part};
use crate::bundle::{Bundle, Index};
use crate::catalog::RequestFormat;

pub fn bundle_files<'a>(
    bundles: &'a [&'a Bundle],
    environment: Option<&'a str>,
    formats: &'a [RequestFormat],
) -> Vec<Artifact<'a>> {
    let mut artifacts = Vec::new();
    for bundle in bundles {
        let path = |file: &str| format!("{}/{file}", bundle.path());
        artifacts.push(Artifact::new(Part::Bundles, &path("prompt.md"), || {
            Ok(bundle.prompt().into_bytes())
        }));
        artifacts.push(Artifact::new(Part::Bundles, &path("bundle.json"), || {
            Ok(pretty_json(&bundle.json()))
        }));
        for format in formats {
            let path = path(&format!("{}.json", format.as_str()));
            artifacts.push(Artifact::new(Part::Bundles, &path, || {
                Ok(pretty_json(&bundle.request(*format)))
            }));
        }
    }
    let index = move || {
        Ok(pretty_json(&Index::new(
            bundles,
            environment.map(str::to_owned),
        )))
    };
    artifacts.push(Artifact::new(Part::Bundles, "index.json", index));
    artifacts
}

/// Indented, and with a line end, as JSON stands in files and on standard output.
pub fn pretty_json(value: &impl serde::Serialize) -> Vec<u8> {
    let mut bytes = serde_json::to_vec_pretty(value).expect("our own types have texts for keys");
    bytes.push(b'\n');
    bytes
}
