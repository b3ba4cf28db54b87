//! The only writer of the user's sources. An edit changes the bytes that it is about and no others.

mod agenticos;
mod bind;
mod error;
mod files;
mod init;
mod new;
mod pins;
mod proposals;
mod saved;
mod workspace;
mod yaml_edit;

pub use agenticos::{Imported, import as import_agenticos};
pub use bind::Bound;
pub use error::Error;
pub use init::{Started, init};
pub use new::{NewAgent, NewFile};
pub use pins::Selection;
pub use proposals::{Draft, Proposed, find_proposal, waiting};
pub use workspace::Workspace;
