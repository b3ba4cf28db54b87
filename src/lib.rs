//! Compiles context files and agent manifests into a catalogue site and prompt bundles.

pub mod markdown;
