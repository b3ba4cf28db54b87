//! `release.json` and `environment.json`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::bundle::Restricted;
use crate::bundle::frozen::Skeleton;
use crate::language::Language;
use crate::order::IntoSet;
use crate::text::sha256;

pub(super) const SCHEMA: u32 = 2;
/// A hash here guards against typos and not against an attacker, who could rewrite it too.
const HASH_DIGITS: usize = 16;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub schema: u32,
    pub agent: String,
    /// The commit whose sources were promoted.
    pub commit: Option<String>,
    /// The sources had edits that the commit lacks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uncommitted: bool,
    pub evals: Evals,
    /// A hash of the overrides that went into its bundles, if any did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overrides: Option<String>,
    /// What a rollback has taken out, which `promote --all` must not bring back.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub rolled_back: BTreeSet<String>,
    pub sources: Sources,
    /// Who could see its parts when it was promoted.
    pub restricted: Arc<Restricted>,
    /// The version of each text, by the path of its source.
    pub texts: BTreeMap<String, String>,
    /// For each translation without a pin, the version of the original that it shipped with.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub translated_from: BTreeMap<String, String>,
    pub bundles: BTreeMap<Language, Arc<Skeleton>>,
}

/// The names of an agent's evals, by what became of them at its promotion.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Evals {
    pub passed: Vec<String>,
    pub skipped: Vec<String>,
}

/// Where the parts of a release come from. A file or skill that has kept its name needs no entry.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Sources {
    /// Today's name of a context file, by the name under which it ships.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub skills: BTreeMap<String, String>,
    /// The path of each tool's file, by the tool's name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub tools: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_schema: Option<String>,
    #[serde(skip_serializing_if = "Former::is_empty")]
    pub former: Former,
}

/// The names under which earlier releases shipped what has been renamed since. A rollback finds its
/// sources by them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Former {
    pub ids: BTreeSet<String>,
    pub files: BTreeMap<String, String>,
    pub skills: BTreeMap<String, String>,
}

impl Former {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// `environment.json`. A record that it does not list, or lists otherwise, was not written by a
/// whole promotion.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Roster {
    pub schema: u32,
    pub agents: BTreeMap<String, Listed>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub withdrawn: BTreeSet<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Listed {
    pub source: String,
    pub checksum: String,
}

impl Roster {
    pub const FILE: &str = "environment.json";
}

impl Record {
    pub const FILE: &str = "release.json";

    /// The checksum is of the values, so a formatter does not change it. `sources` is left out, as
    /// `mv` edits that.
    pub fn checksum(&self) -> String {
        let fixed = Self {
            sources: Sources::default(),
            ..self.clone()
        };
        short_hash(serde_json::to_vec(&fixed).unwrap_or_default())
    }
}

impl Sources {
    pub fn file<'a>(&'a self, shipped: &'a str) -> &'a str {
        self.files.get(shipped).map_or(shipped, |name| name)
    }

    pub fn skill<'a>(&'a self, shipped: &'a str) -> &'a str {
        self.skills.get(shipped).map_or(shipped, |name| name)
    }

    /// The paths of the files of tools, and of the schema.
    pub fn attachments(&self) -> BTreeSet<&String> {
        self.tools.values().chain(&self.output_schema).into_set()
    }
}

pub(super) fn short_hash(bytes: impl AsRef<[u8]>) -> String {
    sha256(bytes)[..HASH_DIGITS].to_owned()
}
