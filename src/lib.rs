//! katalog compiles context files and agent manifests into a catalogue site and prompt bundles.
//!
//! Every command takes the same way through the crate:
//!
//! 1. **Read.** `files` presents a tree of files: a folder on disk, a git revision, or either with
//!    edits laid over it. Nothing above it knows which.
//! 2. **Load.** `load` turns that tree into a `Catalog`, the immutable model of context files,
//!    agents, skills and the bindings between them. `coding_tools` adds the files of other tools.
//! 3. **Assemble.** `bundle` makes the prompt of each agent in each language, and works out its
//!    cost with the tokenizers and prices in `llm`.
//! 4. **Check.** `checks` looks at the catalogue and the bundles together.
//! 5. **Present.** `review` compares two states of a project, and `site` renders the pages that one
//!    audience may see. `publish` writes the result, `serve` and `mcp` answer from it, and `cli`
//!    prints it.
//!
//! `project` runs the first four steps. None of them stops at an error: each adds a `Diagnostic`
//! and carries on, so that one run reports everything.
//!
//! The crate is a program, and [`run`] is its whole API. `docs/architecture.md` has the layers and
//! the reasons for them.

mod ask;
mod author;
mod bundle;
mod catalog;
mod checks;
mod cli;
mod codeowners;
mod coding_tools;
mod deployment;
mod diagnostic;
mod error;
mod eval;
mod export;
mod files;
mod language;
mod llm;
mod load;
mod markdown;
mod mcp;
mod name;
mod order;
mod parallel;
mod project;
mod promotion;
mod publish;
mod release;
mod review;
mod schema;
mod serve;
mod site;
mod text;
mod traces;
mod types;
mod usage;
mod yaml;

pub use cli::run;

/// The fuzzer and the property tests reach the parsers through this. It may change at any time.
#[doc(hidden)]
pub mod internals {
    pub use crate::catalog::Audience;
    pub use crate::coding_tools::{front_matter as tool_front_matter, imports};
    pub use crate::diagnostic::{Code, Diagnostic, Kind, Location, render};
    pub use crate::files::Files;
    pub use crate::load::Manifest;
    pub use crate::markdown::{
        Diagrams, Dialect as MarkdownDialect, Host, Outline, PlainText, regions,
        render as render_markdown,
    };
    pub use crate::project::{Options, Project};
    pub use crate::serve::route;
    pub use crate::site::Edition;
    pub use crate::text::source::Source;
    pub use crate::yaml::{Reader, front_matter};
}
