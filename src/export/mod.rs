//! An agent as the files that each coding tool reads: what to write, and what that changes on disk.

mod changes;
mod guides;
mod imports;
mod layout;
mod plan;
mod planner;
mod reach;
pub mod rewrite;
mod rules;
mod skills;
mod subagents;

pub use changes::{change, drift};
pub use imports::imported;
pub use plan::Plan;
pub use reach::{Extent, Reach};
pub use skills::name_of;
