//! Reads one file, within the limits.

use std::fs::File;
use std::io::{self, Read};

use super::walk::Found;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::numbers::grouped;
use crate::source::Source;
use crate::tokens::{LONGEST_RUN, overlong_run};

const LARGEST_FILE: u64 = 8 << 20;

pub(super) fn bytes(file: &Found) -> Result<Vec<u8>, Diagnostic> {
    let read = || {
        let opened = File::open(&file.disk)?;
        let size = opened.metadata()?.len();
        if size > LARGEST_FILE {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(size as usize);
        opened.take(LARGEST_FILE).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    };
    read()
        .map_err(|error| unreadable(&error))
        .and_then(|bytes| bytes.ok_or_else(too_large))
        .map_err(|diagnostic| diagnostic.at(Location::file(&file.path)))
}

pub(super) fn source(file: &Found) -> Result<Source, Diagnostic> {
    let not_utf8 = |location| {
        Diagnostic::new(Code::NotUtf8, format!("`{}` is not UTF-8 text", file.path))
            .at(location)
            .hint("save it as UTF-8")
    };
    let text = String::from_utf8(bytes(file)?).map_err(|error| {
        let source = Source::new(
            &file.path,
            String::from_utf8_lossy(error.as_bytes()).into_owned(),
        );
        match source.text.find(char::REPLACEMENT_CHARACTER) {
            Some(at) if !source.text.contains('\0') => {
                not_utf8(Location::span(&source, at..at + 3))
            }
            _ => not_utf8(Location::file(&file.path)),
        }
    })?;
    // UTF-16 without a BOM can be valid UTF-8, with every other byte a NUL.
    if text.contains('\0') {
        return Err(not_utf8(Location::file(&file.path)));
    }
    within_limits(Source::new(&file.path, text))
}

/// Also for a text that is about to be saved, so that katalog writes nothing that it would not read.
pub fn within_limits(source: Source) -> Result<Source, Diagnostic> {
    if source.text.len() as u64 > LARGEST_FILE {
        return Err(too_large().at(Location::file(source.path)));
    }
    match overlong_run(&source.text) {
        None => Ok(source),
        Some(run) => {
            let limit = grouped(LONGEST_RUN);
            let message =
                format!("over {limit} bytes of letters, spaces or signs run on without a break");
            Err(Diagnostic::new(Code::Limit, message)
                .at(Location::span(&source, run))
                .hint("no tokenizer can count this: remove it, or break it up"))
        }
    }
}

pub(super) fn unreadable(error: &io::Error) -> Diagnostic {
    let hint = match error.kind() {
        io::ErrorKind::NotFound => "it vanished while the project was read: run the command again",
        _ => "check its permissions, or list it in `.katalogignore`",
    };
    Diagnostic::new(Code::Unreadable, format!("cannot read this: {error}")).hint(hint)
}

fn too_large() -> Diagnostic {
    Diagnostic::new(
        Code::Limit,
        format!("the file is over {} MiB", LARGEST_FILE >> 20),
    )
    .hint(
        "no prompt holds this much: make it a knowledge collection, or list it in `.katalogignore`",
    )
}
