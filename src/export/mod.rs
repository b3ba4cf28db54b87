//! An agent as the files that each coding tool reads: what to write, and what that changes on disk.

mod changes;
mod layout;
mod plan;
mod rewrite;
mod skills;

pub use changes::change;
pub use plan::Plan;
