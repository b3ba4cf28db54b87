//! The HTML pages. Each module gathers the facts for one template, and leaves words and markup to
//! it.

pub mod agent;
pub mod bindings;
mod builder;
mod card;
pub mod changes;
mod cost;
pub mod diff;
pub mod doc;
pub mod editing;
pub mod environments;
pub mod file;
pub mod folder;
pub mod health;
pub mod impact;
pub mod landing;
pub mod list;
pub mod matrix;
mod overrides;
pub mod pager;
pub mod prompt;
pub mod proposals;
mod repositories;
mod runtime;
pub mod skill;
pub mod text;
pub mod translations;
pub mod usage;
mod verbatim;
