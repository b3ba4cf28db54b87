//! The only writer of the user's sources. An edit changes the bytes that it is about and no others.

mod agenticos;
mod bind;
mod codeowners;
mod counts;
mod error;
mod exports;
mod init;
mod new;
mod pins;
mod pipeline;
mod proposals;
mod pull;
mod releases;
mod saved;
mod workspace;
mod writer;
mod yaml_edit;

pub use agenticos::import as import_agenticos;
pub use bind::Bound;
pub use counts::record_count;
pub use error::Error;
pub use exports::write_export;
pub use init::init;
pub use new::{NewAgent, NewFile};
pub use pins::Selection;
pub use pipeline::{Host, add_pipeline};
pub use proposals::{Draft, Proposed, file_of, find_proposal};
pub use pull::{Pulled, pull};
pub use releases::write_releases;
pub use workspace::Workspace;
