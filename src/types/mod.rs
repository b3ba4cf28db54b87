//! The agents of one environment as types, so that a type checker finds what a change has broken.

mod agents;
mod python;
mod shape;
mod typescript;

use agents::Types;

use crate::bundle::Bundle;
use crate::name::{apply, keywords};

#[apply(keywords)]
#[derive(clap::ValueEnum)]
pub enum Target {
    Python,
    Typescript,
}

/// `bundles` are all those that one environment ships.
pub fn source(bundles: &[&Bundle], target: Target) -> String {
    let types = Types::of(&Vec::from_iter(bundles.iter().map(|it| it.json())));
    match target {
        Target::Python => python::source(&types),
        Target::Typescript => typescript::source(&types),
    }
}
