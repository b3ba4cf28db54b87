//! YAML in and out. No other module names the YAML library.
//!
//! Reading goes through a tree with spans, not through serde: serde stops at the first error,
//! and would turn `012345678901` or `2024` into numbers before the text could be kept.

mod containers;
mod decode;
pub mod front_matter;
mod record;
mod scalars;
mod toml;
mod tree;

pub use containers::{Entries, List, Spanned};
pub use decode::{FromYaml, Reader};
pub(crate) use record::{choice, record};
pub use toml::parse_toml;
pub use tree::{Node, Value, parse, syntax_error};

/// `value` as a YAML document.
pub fn to_string(value: &impl serde::Serialize) -> String {
    serde_saphyr::to_string(value).expect("our own types are plain maps, lists and scalars")
}
