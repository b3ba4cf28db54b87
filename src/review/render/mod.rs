//! A report for a terminal, or as a comment on a pull request.

mod human;
mod markdown;
mod reasons;
mod wording;

pub use human::human;
pub use markdown::{markdown, markdown_code, markdown_of_errors};
pub use reasons::reasons;
