//! Compiles context files and agent manifests into a catalogue site and prompt bundles.
//!
//! `docs/architecture.md` shows how the modules stack.

pub mod bundle;
pub mod catalog;
pub mod credentials;
pub mod diagnostic;
pub mod language;
pub mod load;
pub mod model;
pub mod name;
pub mod numbers;
pub mod source;
pub mod tokens;
pub mod yaml;
