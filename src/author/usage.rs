//! Writes `katalog.usage.json`.

use crate::error::Error;
use crate::files::{Change, Content, Files};
use crate::load;
use crate::release::Renamed;
use crate::text::pretty_json;
use crate::usage::{FILE, Ledger, Readable};

/// Has `edit` change the ledger as it is now. The file is touched only if that makes a difference.
pub fn edit_ledger<T>(
    files: &Files,
    edit: impl FnOnce(&mut Ledger) -> T,
) -> Result<(Change, T), Error> {
    let mut ledger = load::ledger(files)?;
    let before = pretty_json(&ledger);
    let result = edit(&mut ledger);
    let bytes = Some(pretty_json(&ledger)).filter(|it| *it != before);
    let content = bytes.map(|bytes| {
        (
            FILE.into(),
            Some(Content {
                bytes,
                is_executable: false,
            }),
        )
    });
    Ok((Change::of(files, content)?, result))
}

/// What is renamed keeps its past. Its old name would otherwise look like a file that is missing.
pub(super) fn following(files: &Files, renamed: &Renamed) -> Result<Change, Error> {
    let texts = [
        (Readable::File, &renamed.files),
        (Readable::Skill, &renamed.skills),
    ];
    Ok(edit_ledger(files, |ledger| ledger.rename(&renamed.agents, texts))?.0)
}
