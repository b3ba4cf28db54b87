//! A report for a terminal, or as a comment on a pull request.

mod human;
mod markdown;
mod wording;

pub use human::human;
pub use markdown::{markdown, markdown_of_errors};
