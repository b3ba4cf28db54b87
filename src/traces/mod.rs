//! Reads OpenTelemetry's traces, and adds what they say of the agents to the ledger.

mod dialects;
mod once;
mod otlp;
mod spans;
mod tally;

pub use spans::{Damage, LONGEST_LINE, Spans};
pub use tally::{Origin, Tally};
