//! The JSON files that katalog writes into a project, and reads again.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::Files;
use crate::diagnostic::{Code, Diagnostic, Location};

/// The version of the format of `json`, which can be told even where the rest is of a newer one.
pub fn schema_of(json: &[u8]) -> serde_json::Result<u32> {
    #[derive(Deserialize)]
    struct Versioned {
        schema: u32,
    }
    serde_json::from_slice(json).map(|Versioned { schema }| schema)
}

pub trait StoredJson: Default + DeserializeOwned {
    const FILE: &str;
    /// The version of the format that katalog writes.
    const SCHEMA: u32;
    /// The oldest version that it still reads.
    const OLDEST: u32 = Self::SCHEMA;
    /// A file that cannot be used is reported with this code.
    const CODE: Code;
    /// What to do about a damaged file.
    const HINT: &str;

    fn schema(&self) -> u32;

    /// It is empty where there is no such file.
    fn read(files: &Files) -> Result<Self, Diagnostic> {
        let Some(file) = files.file(Self::FILE) else {
            return Ok(Self::default());
        };
        let source = files.source(&file)?;
        let stored: Self = serde_json::from_str(&source.text).map_err(|error| {
            Diagnostic::new(Self::CODE, format!("this cannot be read: {error}"))
                .at(Location::line(&source, error.line()))
                .hint(Self::HINT)
        })?;
        if !(Self::OLDEST..=Self::SCHEMA).contains(&stored.schema()) {
            let newer = Diagnostic::new(Self::CODE, "this was written by a newer katalog");
            return Err(newer.at(Location::file(Self::FILE)).hint("update katalog"));
        }
        Ok(stored)
    }
}
