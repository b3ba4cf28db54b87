//! Data goes to standard output, and messages to standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};

use super::failure::Failure;
use crate::catalog::Catalog;
use crate::diagnostic::{self, Code, Diagnostic, Level, render};
use crate::text::numbers::counted;

const GOOD: Style = AnsiColor::Green.on_default().bold();
const BAD: Style = AnsiColor::Red.on_default().bold();
const WARNING: Style = AnsiColor::Yellow.on_default().bold();
const HINT: Style = AnsiColor::Cyan.on_default().bold();

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum Format {
    /// For a terminal
    #[default]
    Human,
    /// Everything, for programs
    Json,
}

#[derive(Debug, Clone, Copy, Default, clap::ValueEnum)]
pub(super) enum ReportFormat {
    /// For a terminal
    #[default]
    Human,
    /// A comment for a pull request
    Markdown,
    /// For a pipeline
    Json,
}

pub(super) fn data(bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    Ok(stdout
        .write_all(bytes.as_ref())
        .and_then(|()| stdout.flush())?)
}

/// Data with colours, which are dropped as those of a message are.
pub(super) fn styled(text: impl Display) -> Result<(), Failure> {
    Ok(write!(anstream::stdout(), "{text}")?)
}

pub(super) fn json(value: &impl serde::Serialize) -> Result<(), Failure> {
    data(crate::text::pretty_json(value))
}

/// Colours are dropped where there is no terminal, or `NO_COLOR` is set.
pub(super) fn message(text: impl Display) {
    // Standard error has no buffer, so the stretches between colours are joined first.
    let mut line = AutoStream::new(Vec::new(), AutoStream::choice(&io::stderr()));
    // With standard error gone, there is nobody left to tell.
    let _ =
        writeln!(line, "{text}").and_then(|()| anstream::stderr().write_all(&line.into_inner()));
}

/// A line such as "Built 3 files", with its first word stressed.
pub(super) fn status(verb: &str, rest: impl Display) {
    message(format_args!("{GOOD}{verb}{GOOD:#} {rest}"));
}

pub(super) fn error(text: &str, hint: &str) {
    message(format_args!("{BAD}error{BAD:#}: {text}"));
    if !hint.is_empty() {
        message(format_args!("{HINT}hint{HINT:#}: {hint}"));
    }
}

pub(super) fn warning(text: &str, hint: &str) {
    message(format_args!("{WARNING}warning{WARNING:#}: {text}"));
    message(format_args!("{HINT}hint{HINT:#}: {hint}"));
}

pub(super) fn diagnostics(diagnostics: &[Diagnostic]) {
    let _ = write!(anstream::stderr(), "{}", render::human(diagnostics));
}

/// Prints the diagnostics, and fails if one is an error.
pub(super) fn report(found: &[Diagnostic]) -> Result<(), Failure> {
    diagnostics(found);
    if !diagnostic::has_errors(found) {
        return Ok(());
    }
    Err(failed(found))
}

/// Prints the errors alone, and fails if there is one.
pub(super) fn errors(found: &[Diagnostic]) -> Result<(), Failure> {
    report(&diagnostic::errors(found))
}

/// Ends the report of `found`. A source that could not be read counts as an I/O failure.
pub(super) fn failed(found: &[Diagnostic]) -> Failure {
    message(format_args!("{BAD}Failed{BAD:#}{}", tally(found)));
    let is_unreadable = found
        .iter()
        .any(|found| found.is_error() && found.code == Code::Unreadable);
    Failure::Reported(if is_unreadable { 2 } else { 1 })
}

pub(super) fn exit(failure: Failure) -> ExitCode {
    match failure {
        Failure::ClosedPipe => ExitCode::SUCCESS,
        Failure::Reported(status) => status.into(),
        Failure::Invalid(found) => {
            diagnostics(&found);
            exit(failed(&found))
        }
        Failure::WouldBreak { errors, hint } => {
            diagnostics(&errors);
            error(
                "nothing was written, as the project would then have the errors above",
                hint,
            );
            ExitCode::from(1)
        }
        Failure::Usage { message, hint } => {
            error(&message, &hint);
            ExitCode::from(2)
        }
    }
}

/// " with 1 error and 2 warnings", or nothing.
pub(super) fn tally(diagnostics: &[Diagnostic]) -> String {
    let counts = [Level::Error, Level::Warning]
        .into_iter()
        .filter_map(|level| {
            let count = diagnostics
                .iter()
                .filter(|found| found.level == level)
                .count();
            (count > 0).then(|| counted(count, &level.to_string()))
        });
    match counts.collect::<Vec<_>>().join(" and ") {
        none if none.is_empty() => none,
        counts => format!(" with {counts}"),
    }
}

/// "15 files, 6 agents, 3 skills".
pub(super) fn contents(catalog: &Catalog) -> String {
    let mut parts = vec![
        counted(catalog.files.len(), "file"),
        counted(catalog.agents.len(), "agent"),
    ];
    if !catalog.skills.is_empty() {
        parts.push(counted(catalog.skills.len(), "skill"));
    }
    if !catalog.docs.is_empty() {
        parts.push(counted(catalog.docs.len(), "docs page"));
    }
    let tools: Vec<_> = catalog
        .coding_tools()
        .into_iter()
        .map(|tool| tool.name())
        .collect();
    if tools.is_empty() {
        parts.join(", ")
    } else {
        format!("{} (found: {})", parts.join(", "), tools.join(", "))
    }
}
