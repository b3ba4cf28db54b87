//! Reads for which paths a rule is, and says where a tool takes that otherwise than it was meant.

use super::file::File;
use super::front_matter::{self, Field};
use super::globs::{self, Dialect};
use super::loader::{Loader, When};
use crate::catalog::path_glob;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::markdown::regions::without_block_comments;

/// Each of these scopes a rule for some tool, or is a common typo for a key that does.
const SCOPE_KEYS: [&str; 7] = [
    "paths",
    "applyto",
    "globs",
    "path",
    "glob",
    "apply_to",
    "filematchpattern",
];

impl Loader<'_> {
    /// When a rule in `folder` is loaded that has `field` as its scope. It is `None` without any
    /// glob.
    pub fn scope(
        &mut self,
        rule: &File,
        field: Option<&Field>,
        folder: &str,
        dialect: Dialect,
    ) -> Option<When> {
        let (field, tool) = (field?, self.tool.name());
        let (mut raw, mut globs) = (Vec::new(), Vec::new());
        for glob in field.items() {
            let is_folder = || {
                dialect == Dialect::Plain && self.repository.has_any(&[&format!("{folder}{glob}/")])
            };
            let meaning = match path_glob(glob) {
                Err(error) => Err(format!(
                    "`{glob}` is no glob, and matches nothing: {}",
                    error.kind()
                )),
                Ok(_) if is_folder() => Err(format!(
                    "`{glob}` does not work in {tool}: it names a folder, and no file in it"
                )),
                Ok(_) => dialect
                    .translate(glob)
                    .map_err(|why| format!("`{glob}` does not work in {tool}: {why}")),
            };
            match meaning {
                Ok(meaning) => {
                    globs.extend(meaning.iter().filter_map(|it| dialect.scoped(folder, it)))
                }
                Err(message) => {
                    if dialect == Dialect::Plain && glob.starts_with('!') {
                        globs.splice(
                            ..0,
                            ["**", glob]
                                .iter()
                                .filter_map(|it| dialect.scoped(folder, it)),
                        );
                    }
                    let hint = "write globs such as `src/**/*.{ts,tsx}` or `**/*.py` for the files that it is for";
                    let empty = Diagnostic::new(Code::EmptyPattern, message)
                        .with_level(crate::diagnostic::Level::Warning)
                        .hint(hint)
                        .at(rule.at(&field.key));
                    if path_glob(glob).is_ok() {
                        self.report(empty)
                    } else {
                        self.diagnostics.push(empty)
                    }
                }
            }
            raw.push(globs::within(folder, glob));
        }
        (!raw.is_empty()).then_some(When::Paths { raw, globs })
    }

    /// Warns where a rule that the tool takes as unscoped was given a scope. `key` is the tool's
    /// own.
    pub fn check_unscoped(&mut self, rule: &File, key: &str) {
        let is_scope =
            |it: &&Field| !it.values.is_empty() && SCOPE_KEYS.contains(&&*it.key.to_lowercase());
        let tool = self.tool.name();
        if rule.front_matter.unclosed.is_some() {
            return;
        }
        let (why, place, hint) = if let Some(field) = rule.front_matter.fields.iter().find(is_scope)
        {
            match rule
                .front_matter
                .beyond(front_matter::Syntax::Yaml)
                .filter(|_| field.key == key)
            {
                Some(broken) => (
                    "its front matter is not YAML".to_owned(),
                    rule.at(&broken.key),
                    "put each glob and each text in quotes".to_owned(),
                ),
                None if field.key == key => return,
                None => (
                    format!("it does not know `{}`", field.key),
                    rule.at(&field.key),
                    format!("write `{key}`"),
                ),
            }
        } else {
            let rest = without_block_comments(rule.text.body());
            if !front_matter::read(rest.trim_start())
                .fields
                .iter()
                .any(|it| is_scope(&it))
            {
                return;
            }
            (
                "its front matter is not at the top".to_owned(),
                Location::line(&rule.text.source, 1),
                "make `---` the first line, and move what is above it into the text".to_owned(),
            )
        };
        let message = format!("{tool} does not scope this rule to its paths: {why}");
        self.report(
            Diagnostic::new(Code::IgnoredSetting, message)
                .at(place)
                .hint(hint),
        );
    }
}
