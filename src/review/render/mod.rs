//! A report for a terminal, or as a comment on a pull request.

mod costs;
mod human;
mod markdown;
mod reach;
mod reasons;
mod risks;
mod wording;

pub use human::{human, human_texts};
pub use markdown::{markdown, markdown_block, markdown_code, markdown_of_errors, marker};
pub use reasons::reasons;
