//! Markdown as teams write it: GFM, with what MkDocs, Docusaurus, Starlight and Obsidian add, as
//! pure functions of text.
//!
//! One rule shapes the output: a model reads every character of a body, so a reader must be able to
//! as well. Raw HTML, comments, unused definitions and invisible characters are all shown.

mod addresses;
mod anchors;
mod blocks;
mod callout;
mod code;
mod comments;
mod containers;
mod diagram;
mod elements;
mod escape;
mod fences;
mod formula;
mod highlight;
pub mod includes;
mod inlines;
mod lines;
mod marks;
mod mdx;
mod nodes;
mod outline;
mod pages;
mod plain;
pub mod regions;
mod render;
mod sanitiser;
mod tag;
mod tags;
mod target;
mod tree;
mod wiki;

pub use addresses::{Address, addresses};
pub use anchors::Heading;
pub use diagram::Diagrams;
pub use escape::push_text;
pub use highlight::push_code;
pub use outline::{Clues, Link, Outline, may_have_unknown, may_link_locally, opening_heading};
pub use plain::PlainText;
pub use render::{Host, Rendered, render};
pub use target::{Local, Target};
pub use tree::without_comments;

/// Whom a body is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Dialect {
    /// A model reads it, so its page hides nothing.
    Prompt,
    /// It is a docs page, which has formulas and HTML, and drops the markup that it cannot show.
    Page,
}

#[cfg(test)]
mod tests;
