//! Tests through the binary, a module for each feature.

// A test that cannot set itself up should panic.
#![allow(clippy::unwrap_used)]

mod support;

mod bundles;
