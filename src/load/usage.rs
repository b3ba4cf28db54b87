//! Reads `katalog.usage.json`.

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::Files;
use crate::files::schema_of;
use crate::usage::{FILE, Ledger, SCHEMA};

const LARGEST: u64 = 256 << 20;

pub fn ledger(files: &Files) -> Result<Ledger, Diagnostic> {
    let Some(file) = files.file(FILE) else {
        return Ok(Ledger::default());
    };
    let bytes = files.bytes_up_to(&file, LARGEST)?;
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let invalid =
        |message: String| Diagnostic::new(Code::InvalidValue, message).at(Location::file(FILE));
    let unreadable = |error: serde_json::Error| {
        invalid(format!("the usage cannot be read at line {}", error.line())).hint(
            "take one side of a conflict, then run `katalog usage` on the other side's traces",
        )
    };
    let schema = schema_of(json).map_err(unreadable)?;
    if schema != SCHEMA {
        let message =
            format!("this usage has the schema {schema}, which this katalog does not know");
        return Err(invalid(message).hint("upgrade katalog"));
    }
    let mut ledger: Ledger = serde_json::from_slice(json).map_err(unreadable)?;
    ledger.sort();
    Ok(ledger)
}
