//! Tests through the binary, a module for each feature.

// A test that cannot set itself up should panic.
#![allow(clippy::unwrap_used)]

mod mcp_client;
mod preview;
mod support;
mod world;

mod architecture;
mod ask;
mod authoring;
mod bind;
mod broken_text;
mod budgets;
mod bundles;
mod checks;
mod coding_tools;
mod coding_tools_flaws;
mod coding_tools_privacy;
mod coding_tools_projects;
#[cfg(unix)]
mod conformance;
mod count;
mod crawl;
mod diff;
mod diff_bases;
mod diff_digests;
mod diff_safety;
mod diff_settings;
mod editor;
mod edits;
mod environments;
#[cfg(unix)]
mod evals;
mod export;
mod export_kinds;
mod extending;
mod faults;
mod figures;
mod fixes;
mod fuzzed;
mod guards;
#[cfg(unix)]
mod guides;
mod handbook;
mod history;
mod import;
mod import_tools;
mod leaks;
mod limits;
mod loading;
mod losses;
mod manifests;
mod manual;
mod manuals;
mod markdown;
mod mcp;
mod mcp_authoring;
mod mcp_lists;
mod model;
mod models;
mod money;
mod moving;
mod near_misses;
mod output;
mod package_updates;
mod packages;
mod pins;
mod private_text;
mod promotions;
mod properties;
mod proposal_checks;
mod proposals;
mod refusals;
mod released;
mod releases;
mod repositories;
mod requests;
mod revoking;
mod runtime_cases;
mod schemas;
mod serve;
mod site;
mod site_data;
mod site_languages;
mod site_themes;
mod tokenizers;
mod tokens;
mod unread;
mod usage;
mod visibility;
mod whole_agent;
