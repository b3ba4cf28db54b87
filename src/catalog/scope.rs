//! The paths for which a coding tool loads a rule.

use globset::{Glob, GlobBuilder, GlobSet};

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
    /// The last glob that matches decides, and one that starts with `!` decides against.
    pub fn loads_for(&self, path: &str) -> bool {
        let matches = |typed: &&String| {
            let glob = path_glob(typed.trim_start_matches('!'));
            glob.and_then(|glob| GlobSet::new([glob]))
                .is_ok_and(|glob| glob.is_match(path))
        };
        let last = self.paths.iter().rfind(matches);
        self.delivery == Delivery::Linked && last.is_some_and(|typed| !typed.starts_with('!'))
    }
}
