//! Reads what a project has for counting: its tokenizer files, and the counts that providers gave.

use std::sync::Arc;

use crate::catalog::Catalog;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::Files;
use crate::llm::counts::{self, Counts};
use crate::llm::{TokenizerFile, TokenizerSettings};
use crate::yaml::Reader;

/// The largest `tokenizer.json` in common use has 35 MB.
const LARGEST_TOKENIZER: u64 = 64 << 20;

pub(super) fn file(
    files: &Files,
    settings: &TokenizerSettings,
    reader: &mut Reader<'_>,
) -> Option<Arc<TokenizerFile>> {
    let raw = settings.file.as_ref()?;
    let file = files
        .named(&raw.value)
        .map_err(|missing| reader.report(&raw.span, missing))
        .ok()?;
    let bytes = files
        .bytes_up_to(&file, LARGEST_TOKENIZER)
        .map_err(|unread| reader.diagnostics.push(unread))
        .ok()?;
    Some(TokenizerFile::new(file.path, bytes, settings.split.clone()))
}

/// Parsing takes time, so a command asks only for the files that it counts with.
pub fn damaged_tokenizers(catalog: &Catalog, is_needed: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
    let files = catalog
        .settings
        .models
        .files()
        .filter(|(name, _)| is_needed(name));
    let damaged = files.filter_map(|(name, file)| {
        let message = format!("the tokenizer `{name}` cannot be read: {}", file.error()?);
        let hint =
            "download it again from the model's maker; if git keeps it in LFS, run `git lfs pull`";
        Some(
            Diagnostic::new(Code::InvalidTokenizer, message)
                .at(Location::file(&file.path))
                .hint(hint),
        )
    });
    damaged.collect()
}

pub fn counts(files: &Files) -> Result<Counts, Diagnostic> {
    let Some(file) = files.file(counts::FILE) else {
        return Ok(Counts::default());
    };
    let source = files.source(&file)?;
    let invalid = |message: String| Diagnostic::new(Code::InvalidValue, message);
    let counts: Counts = serde_json::from_str(&source.text).map_err(|error| {
        invalid(format!("the counts cannot be read: {error}"))
            .at(Location::line(&source, error.line()))
            .hint("take one side of a conflict or delete the file, then run `katalog count`")
    })?;
    if counts.schema != counts::SCHEMA {
        let newer = invalid(format!(
            "these counts have the schema {}, which this katalog does not know",
            counts.schema
        ));
        return Err(newer
            .at(Location::file(counts::FILE))
            .hint("upgrade katalog"));
    }
    Ok(counts)
}
