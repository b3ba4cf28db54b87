//! Markdown as teams write it: GFM plus the MkDocs blocks, as pure functions of text.
//!
//! One rule shapes the output: a model reads every character of a body, so a reader must be able to
//! as well. Raw HTML, comments, unused definitions and invisible characters are all shown.

mod anchors;
mod blocks;
mod callout;
mod code;
mod escape;
mod highlight;
mod inlines;
mod mkdocs;
mod outline;
mod plain;
pub mod regions;
mod render;
mod tags;
mod target;
mod tree;

pub use anchors::Heading;
pub use escape::push_text;
pub use highlight::Highlighter;
pub use outline::{Link, Outline, may_link_locally};
pub use plain::plain_text;
pub use render::{Host, Rendered, render};
pub use target::Target;

#[cfg(test)]
mod tests;
