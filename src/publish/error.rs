//! Why a build was not written.

use std::io;
use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` is, or holds, input of the project")]
    Input(PathBuf),
    #[error("`{0}` holds files that katalog did not write")]
    NotOurs(PathBuf),
    #[error("`{0}` is in the way of a file of the build, and katalog did not write it")]
    InTheWay(PathBuf),
    #[error(
        "`{0}` looks like output of another build, and may show what is restricted or gone by now"
    )]
    Stray(PathBuf),
    #[error("`{0}` is a symbolic link, and katalog writes through none")]
    Link(PathBuf),
    #[error("another build is writing into `{0}`")]
    Busy(PathBuf),
    #[error("the list of the files that katalog wrote, `{0}`, is missing, damaged or edited")]
    DamagedList(PathBuf),
    #[error("`{0}` was written by a newer katalog")]
    NewerList(PathBuf),
    #[error("the bundles in the output folder were built for {}", .0.as_ref().map_or("all environments".to_owned(), |name| format!("`{name}`")))]
    OtherEnvironment(Option<String>),
    #[error("cannot write `{path}`: {source}")]
    Io { path: PathBuf, source: io::Error },
    #[error("{}", .0.message)]
    Render(Box<Diagnostic>),
}

impl Error {
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::Io {
            path: path.to_owned(),
            source,
        }
    }

    pub fn hint(&self) -> &str {
        match self {
            Self::Input(_) | Self::NotOurs(_) => {
                "name a folder that is new or empty, as in `--out katalog-dist`"
            }
            Self::InTheWay(_) => {
                "move it away; if it is meant to replace a page, override that page's template instead"
            }
            Self::Stray(_) => {
                "nothing was changed; there may be more like it, so move your own files out of the output folder, delete it, and build again"
            }
            Self::Link(_) => "remove the link, or name another folder with `--out`",
            Self::Busy(_) => "wait for it to end, or name another folder with `--out`",
            Self::DamagedList(_) => {
                "nothing was changed; move your own files out of the output folder, delete it, and build again"
            }
            Self::NewerList(_) => "upgrade katalog, or name another folder with `--out`",
            Self::OtherEnvironment(_) => "give each environment a folder of its own with `--out`",
            Self::Io { .. } => "check the free space and the permissions, then build again",
            Self::Render(diagnostic) => diagnostic.hint.as_deref().unwrap_or_default(),
        }
    }
}
