//! Edits a project. Each operation gives a [`Change`](crate::files::Change), and only a
//! [`Workspace`] writes one.
//!
//! An edit changes the bytes that it is about and no others.

mod agenticos;
mod bind;
mod counts;
mod fixes;
mod form;
mod formatters;
mod init;
mod journal;
mod moving;
mod new;
mod pins;
mod pipeline;
mod proposals;
mod pull;
mod questions;
mod settings;
mod texts;
mod tools;
mod usage;
mod workspace;
mod writer;
mod yaml_edit;

pub use agenticos::import as import_agenticos;
pub use bind::{Bound, bind, set_read_tool, swap};
pub use counts::record_count;
pub use fixes::fix;
pub use form::{Form, Pin, fill};
pub use init::{Started, init};
pub use moving::{remove, rename};
pub use new::{NewAgent, NewFile, add_agent, add_file};
pub use pins::{Selection, accept};
pub use pipeline::{Host, add_pipeline};
pub use proposals::{Draft, apply, discard, file_of, find_proposal, propose, record};
pub use pull::{Aim, Pulled, behind, pull, unbound};
pub use questions::save_question;
pub use tools::{Imported, Listing, import as import_tools};
pub use usage::edit_ledger;
pub use workspace::Workspace;
