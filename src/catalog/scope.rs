//! The paths for which a coding tool loads a rule.

use globset::{Glob, GlobBuilder, GlobSet};

use serde::Serialize;

use super::CodingTool;
use super::agent::{Agent, Binding, Delivery, Mode};

/// For which work a file says that it is, and for which coding tools. What is empty sets no limit.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Scope {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub paths: Vec<String>,
    /// It ends in `/`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub folder: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub coding_tools: Vec<CodingTool>,
}

/// The glob for everything in `folder`, which ends in `/`.
pub fn all_in(folder: &str) -> String {
    format!("{}**", globset::escape(folder))
}

/// As in `.gitignore`, a glob without a `/` matches at any depth, and any other from the root.
pub fn path_glob(raw: &str) -> Result<Glob, globset::Error> {
    let start = if raw.trim_end_matches('/').contains('/') {
        ""
    } else {
        "**/"
    };
    let end = if raw.ends_with('/') { "**" } else { "" };
    let glob = raw.trim_start_matches("./").trim_start_matches('/');
    GlobBuilder::new(&format!("{start}{glob}{end}"))
        .literal_separator(true)
        .backslash_escape(true)
        .build()
}

impl Agent {
    /// The same agent once it works on `path`, and so has loaded the rules for that.
    pub fn at_work_on(&self, path: &str) -> Self {
        let loaded = self
            .bindings
            .iter()
            .filter(|binding| binding.loads_for(path));
        let injected = loaded.map(|binding| Binding {
            mode: Mode::Inject,
            delivery: Delivery::Injected,
            ..binding.clone()
        });
        let mut extras = self.extras.clone();
        for passage in extras
            .passages
            .iter_mut()
            .filter(|it| matches(&it.globs, path))
        {
            passage.globs.clear();
        }
        // The rules stay linked too, or the tools that a turn starts with would drop out of the
        // count.
        Self {
            bindings: self.bindings.iter().cloned().chain(injected).collect(),
            extras,
            ..self.clone()
        }
    }
}

impl Binding {
    /// Whether work on `path` loads the file. The path is from the root, and a folder's ends in
    /// `/`.
    pub fn loads_for(&self, path: &str) -> bool {
        let globs = self.envelope.as_ref().map_or(&self.paths, |it| &it.globs);
        self.delivery == Delivery::Linked && matches(globs, path)
    }
}

/// The last glob that matches decides, and one that starts with `!` decides against.
fn matches(globs: &[String], path: &str) -> bool {
    let matches = |raw: &&String| {
        let glob = path_glob(raw.trim_start_matches('!'));
        glob.and_then(|glob| GlobSet::new([glob]))
            .is_ok_and(|glob| glob.is_match(path))
    };
    globs
        .iter()
        .rfind(matches)
        .is_some_and(|raw| !raw.starts_with('!'))
}
