//! The repositories in a folder, and the packages that they have.

use super::Catalog;

#[derive(Debug, Clone, Default)]
pub struct Repository {
    /// It ends in `/`, and is empty for the folder itself.
    pub folder: String,
    pub packages: Vec<Package>,
}

/// One pulled package.
#[derive(Debug, Clone, Hash, serde::Serialize)]
pub struct Package {
    pub name: String,
    /// No credential is in it.
    pub git: String,
    pub rev: Option<String>,
    pub commit: String,
}

impl Package {
    pub const FOLDER: &str = "katalog-packages";

    /// The folder of the package `name`, with a `/` at its end.
    pub fn folder(name: &str) -> String {
        format!("{}/{name}/", Self::FOLDER)
    }
}

impl Repository {
    /// It is empty for the folder itself.
    pub fn name(&self) -> &str {
        self.folder.trim_end_matches('/')
    }
}

impl Catalog {
    /// The innermost repository that holds `path`.
    pub fn repository_of(&self, path: &str) -> Option<&Repository> {
        self.repositories
            .iter()
            .rfind(|it| path.starts_with(&it.folder))
    }

    /// The package that the file at `path` was pulled with.
    pub fn package_of(&self, path: &str) -> Option<&Package> {
        let mut packages = self.repositories.first()?.packages.iter();
        packages.find(|it| path.starts_with(&Package::folder(&it.name)))
    }
}
