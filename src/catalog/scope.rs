//! The paths for which a coding tool loads a rule.

use globset::{Glob, GlobBuilder};

use super::{Binding, Delivery};

/// As in `.gitignore`, a glob without a `/` matches at any depth, and any other from the root.
pub fn path_glob(typed: &str) -> Result<Glob, globset::Error> {
    let start = match typed.trim_end_matches('/').contains('/') {
        true => "",
        false => "**/",
    };
    let end = if typed.ends_with('/') { "**" } else { "" };
    let glob = typed.trim_start_matches("./").trim_start_matches('/');
    GlobBuilder::new(&format!("{start}{glob}{end}"))
        .literal_separator(true)
        .backslash_escape(true)
        .build()
}

impl Binding {
    /// Whether work on `path` loads the file. The path is from the root, and a folder's ends in `/`.
    pub fn loads_for(&self, path: &str) -> bool {
        let globs = self.paths.iter().filter_map(|typed| path_glob(typed).ok());
        self.delivery == Delivery::Linked
            && globset::GlobSet::new(globs).is_ok_and(|globs| globs.is_match(path))
    }
}
