//! The folders that hold a project's sources.

use strum::VariantArray;

use crate::name::{ProjectPath, apply, keywords};

/// The folders at the top of a project that katalog reads.
#[apply(keywords)]
pub enum InputFolder {
    Agents,
    Context,
    Docs,
    Locales,
    Proposals,
    Skills,
    Templates,
    Themes,
}

impl InputFolder {
    /// In a folder that `exclude` names, this subfolder is still read.
    pub const OWN_PART: &str = "katalog";

    /// The folder that `path` is, or lies in.
    pub fn of(path: &ProjectPath) -> Option<Self> {
        Self::VARIANTS
            .iter()
            .copied()
            .find(|folder| folder.holds(path))
    }

    pub fn holds(self, path: &ProjectPath) -> bool {
        path.top() == self.into_str()
    }

    pub fn join(self, inside: &str) -> ProjectPath {
        ProjectPath::from(self.into_str()).join(inside)
    }
}
