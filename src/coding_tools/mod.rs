//! Reads the files of coding tools into the catalogue, by each tool's own rules.
//!
//! Each tool has one [`Description`]. Its files are another program's property, so most of what is
//! wrong with one is a warning, and the rest still builds.

mod agents;
pub mod careti;
mod claude_code;
pub mod codex;
mod copilot;
pub mod cursor;
mod description;
pub mod exported;
mod file;
mod follow;
pub mod front_matter;
pub mod gemini_cli;
mod globs;
pub mod imports;
mod loader;
mod mentions;
mod merge;
mod near_misses;
mod read;
mod repositories;
mod repository;
mod rules;
mod settings;
pub mod skill_rules;
mod skills;
mod tools;
mod twice;

pub use description::{Shelf, USER_ONLY};
pub use file::{first_line, format_of, restricts_itself};
pub use globs::{portable as portable_glob, split as split_globs};
pub use merge::add_agents;
pub use read::{read, shared_files, tools_in};
pub use repository::{Surroundings, restrictions};
pub use tools::{
    command_folders, grants_power, home_of_rule, is_guide, is_input, longest_description,
    rule_folders, skill_folders, subagent_folders,
};
pub use twice::near_copies;

pub const SKILL_FILE: &str = "SKILL.md";
