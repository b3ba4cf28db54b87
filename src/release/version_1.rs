//! Reads a release in version 1 of the format, which is a folder of whole bundles with their
//! hashes.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use strum::VariantArray;

use super::Release;
use super::freezing::Finished;
use super::reader::{Reader, invalid};
use super::record::{Record, Sources};
use crate::bundle::{Bundle, BundleJson, Restricted};
use crate::catalog::Catalog;
use crate::diagnostic::Diagnostic;
use crate::llm::RequestFormat;
use crate::order::IntoSet;
use crate::text::{pretty_json, sha256};

#[derive(Deserialize)]
struct OldRecord {
    agent: String,
    restricted: Arc<Restricted>,
    /// The SHA-256 of each of its files, by the path from here.
    files: BTreeMap<String, String>,
}

/// Gives the release as version 2 stores it.
pub(super) fn read(
    reader: &Reader<'_>,
    slug: &str,
    catalog: &Catalog,
) -> Result<Release, Diagnostic> {
    let folder = reader.folder.join(slug);
    let record: OldRecord = reader.json(&folder.join(Record::FILE), 1)?;
    let json = |inside: &str| {
        let path = folder.join(inside);
        let value: Value = serde_json::from_str(&reader.source(&path)?).unwrap_or_default();
        // The file is held against its hash as katalog writes it, so a formatter does no harm.
        match record.files.get(inside) {
            Some(hash) if sha256(pretty_json(&value)) == *hash => Ok(value),
            Some(_) => Err(invalid(&path, "was edited by hand")),
            None => Err(invalid(&path, "was added by hand")),
        }
    };
    let listed = record
        .files
        .keys()
        .filter_map(|path| Some(path.split_once('/')?.0.to_owned()));
    let mut bundles = Vec::new();
    for language in listed.chain(reader.languages(slug)).into_set() {
        let inside = format!("{language}/{}", Bundle::JSON);
        let bundle = serde_json::from_value::<BundleJson>(json(&inside)?).ok();
        let bundle = bundle.filter(|it| {
            it.agent == record.agent
                && it.language.as_str() == language
                && crate::name::portable(&it.agent) == slug
        });
        let formats = RequestFormat::VARIANTS
            .iter()
            .map(|&format| (format, format!("{language}/{format}.json")));
        let requests = formats
            .filter(|(_, path)| record.files.contains_key(path))
            .map(|(format, path)| Ok((format, json(&path)?)));
        bundles.push(Finished {
            json: bundle.ok_or_else(|| {
                invalid(&folder.join(&inside), "is for another agent or language")
            })?,
            requests: requests.collect::<Result<_, Diagnostic>>()?,
        });
    }
    // The format does not say where tools come from, so they are found only while their agent still
    // has them.
    let mut sources = catalog
        .agent(&record.agent)
        .map(|agent| Sources::of(agent, catalog))
        .unwrap_or_default();
    sources.tools.retain(|name, _| {
        bundles
            .iter()
            .flat_map(|it| &it.json.tools)
            .any(|tool| tool.name == *name)
    });
    sources.output_schema.take_if(|_| {
        bundles
            .iter()
            .all(|it| it.json.runtime.output_schema.is_none())
    });
    let record = Record {
        agent: record.agent,
        restricted: record.restricted,
        sources,
        ..Record::default()
    };
    Ok(Release::freeze(
        record.agent.clone(),
        record,
        bundles,
        catalog,
        &reader.shelf,
    ))
}
