//! Compiles context files and agent manifests into a catalogue site and prompt bundles.
//!
//! `docs/architecture.md` shows how the modules stack.

pub mod author;
pub mod bundle;
pub mod catalog;
pub mod checks;
pub mod cli;
pub mod compile;
pub mod credentials;
pub mod diagnostic;
pub mod fingerprint;
pub mod git;
pub mod invisible;
pub mod language;
pub mod load;
pub mod markdown;
pub mod mcp;
pub mod model;
pub mod name;
pub mod numbers;
pub mod publish;
pub mod review;
pub mod scan;
pub mod schema;
pub mod serve;
pub mod site;
pub mod source;
pub mod table;
pub mod tokens;
pub mod yaml;
