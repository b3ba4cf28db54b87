//! What the agents did in production, as sums.

mod day;
mod ledger;
mod sums;
mod traffic;

pub use day::Day;
pub use ledger::{FILE, Ledger, Mark, SCHEMA};
pub use sums::{Readable, Sums};
pub use traffic::{Answered, Reading, Traffic, Usage};
