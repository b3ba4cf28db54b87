//! Model Context Protocol servers on standard input and output.
//!
//! `server` speaks the protocol, and is the only part of katalog that is async. What it serves is
//! a [`Service`], in plain types.

mod agent;
mod authoring;
mod reload;
mod server;
mod service;

pub use agent::AgentService;
pub use authoring::AuthoringService;
pub use reload::{BundleFile, BundleSource, ProjectAgent, Reload};
pub use server::serve;
pub use service::{Arguments, Prompt, PromptArgument, Resource, Service};
