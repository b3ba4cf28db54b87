//! What marks a text as written by `katalog export`: its record, and its block in a shared file.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::catalog::CodingTool;
use crate::diagnostic::Code;
use crate::files::StoredJson;
use crate::text::source::lines;

pub const BEGIN: &str = "katalog:begin";
pub const END: &str = "katalog:end";
/// The body of each Markdown file that is katalog's alone starts with this.
pub const NOTICE: &str = "<!-- katalog export:";

/// `katalog.export.json`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub schema: u32,
    pub tools: BTreeSet<CodingTool>,
    /// The files that are katalog's alone, by path.
    pub files: BTreeMap<String, Written>,
    /// In these, only the marked block is.
    pub blocks: BTreeMap<String, Block>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Block {
    /// Each text has an entry of its own, so that git can merge the edits of two.
    Texts(Vec<BlockText>),
    /// Version 1 has one hash of the whole block.
    Whole(Written),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct BlockText {
    #[serde(flatten)]
    pub written: Written,
    pub lines: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Written {
    /// To change it, this file is edited.
    pub source: String,
    pub sha256: String,
}

impl StoredJson for Record {
    const FILE: &str = "katalog.export.json";
    const SCHEMA: u32 = 2;
    const OLDEST: u32 = 1;
    const CODE: Code = Code::InvalidExport;
    const HINT: &str = "restore it with git, from either side of a merge, and run `katalog export`";

    fn schema(&self) -> u32 {
        self.schema
    }
}

/// It stands below the front matter: above it, it would turn a rule for some paths into one for
/// all.
pub fn notice(source: &str) -> String {
    format!(
        "{NOTICE} edit {} -->",
        source.replace("--", "-\u{2010}").replace('@', "\u{ff20}")
    )
}

/// `body` without the line of the notice.
pub fn without_notice(body: &str) -> &str {
    let rest = body
        .strip_prefix(NOTICE)
        .and_then(|it| it.split_once("-->\n"));
    rest.map_or(body, |(_, rest)| rest)
}

/// The notice as a comment in TOML.
pub fn notice_in_toml(source: &str) -> String {
    format!("# katalog export: edit {source}")
}

/// The bytes of the marked block with its two lines. It fails with a marker that has no partner.
pub fn block(text: &str) -> Result<Option<Range<usize>>, Range<usize>> {
    let mut markers = lines(text).filter_map(|(span, line)| Some((span, marker(line)?)));
    match [markers.next(), markers.next(), markers.next()] {
        [None, ..] => Ok(None),
        [Some((first, BEGIN)), Some((last, END)), None] => Ok(Some(first.start..last.end)),
        [Some((stray, _)), None, _] | [_, Some((stray, _)), None] | [.., Some((stray, _))] => {
            Err(stray)
        }
    }
}

/// The marker that `line` is, as a comment in Markdown or in TOML.
pub fn marker(line: &str) -> Option<&'static str> {
    let comment = line.strip_prefix("<!-- ").or(line.strip_prefix("# "))?;
    [BEGIN, END]
        .into_iter()
        .find(|marker| comment.starts_with(marker))
}
