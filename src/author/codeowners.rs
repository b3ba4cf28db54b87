//! Turns each file's `owner` into the review rules of GitHub and GitLab.

use std::collections::BTreeMap;

use super::writer::Writer;
use super::{Error, Workspace};
use crate::catalog::Settings;
use crate::coding_tools::exported::{self, BEGIN, END};
use crate::files::git;
use crate::name;
use crate::text::line_end;

/// The hosts take the first of these that exists.
const PLACES: [&str; 4] = [
    ".github/CODEOWNERS",
    "CODEOWNERS",
    "docs/CODEOWNERS",
    ".gitlab/CODEOWNERS",
];

/// A `CODEOWNERS` file as it is, and as it should be.
pub struct CodeOwners {
    writer: Writer,
    /// This starts from the top of the repository.
    pub path: &'static str,
    pub rules: usize,
    old: Option<String>,
    new: String,
}

impl CodeOwners {
    pub fn is_current(&self) -> bool {
        self.old.as_deref().unwrap_or_default() == self.new
    }

    pub fn save(&self) -> Result<(), Error> {
        match &self.old {
            Some(old) => self.writer.replace(self.path, old, &self.new),
            None => self.writer.create(self.path, &self.new),
        }
    }
}

impl Workspace {
    /// Only a marked block of the file is katalog's.
    pub fn code_owners(&self) -> Result<CodeOwners, Error> {
        // A file that cannot be read would lose its rule.
        if !self.is_readable {
            Error::unless_clean(&self.diagnostics)?;
        }
        let root = &self.writer.root;
        let writer = Writer {
            root: git::top(root).unwrap_or(root).to_owned(),
        };
        let prefix = git::prefix(root);
        let mut rules = BTreeMap::new();
        for input in self.catalog.inputs().filter(|it| {
            crate::catalog::layout::is_project_input(&it.source.path)
                || it.source.path.stem() == ".meta"
        }) {
            if let Some(owner) = &input.access.owner {
                let path = escaped(&format!("/{prefix}{}", input.source.path));
                rules.insert(path, reviewers(owner, &self.catalog.settings)?);
            }
        }
        let path = PLACES
            .into_iter()
            .find(|path| writer.has(path))
            .unwrap_or("CODEOWNERS");
        let old = writer.has(path).then(|| writer.read(path)).transpose()?;
        let text = old.as_deref().unwrap_or_default();
        let end = line_end(text);
        let lines: String = rules
            .iter()
            .map(|(path, reviewers)| format!("{path} {reviewers}{end}"))
            .collect();
        let block = if rules.is_empty() {
            lines
        } else {
            format!(
                "# {BEGIN} (written by `katalog codeowners`; edit `owner` in the files){end}{lines}# {END}{end}"
            )
        };
        let span = exported::block(text).map_err(|_| {
            Error::refused(
                format!("a marker in `{path}` has no partner"),
                "delete katalog's block, and run this again",
            )
        })?;
        // The last rule that matches a path wins, so a new block goes below the others.
        let new = match span {
            Some(span) => [&text[..span.start], &block, &text[span.end..]].concat(),
            None if text.is_empty() || text.ends_with('\n') || block.is_empty() => {
                [text, &block].concat()
            }
            None => [text, end, &block].concat(),
        };
        Ok(CodeOwners {
            writer,
            path,
            rules: rules.len(),
            old,
            new,
        })
    }
}

fn reviewers(owner: &str, settings: &Settings) -> Result<String, Error> {
    let stated = settings
        .reviewers
        .iter()
        .find(|(team, _)| name::fold(team) == name::fold(owner));
    let names = match (stated, settings.forge()) {
        (Some((_, names)), _) => names.clone(),
        (None, Some(forge)) if !owner.contains('@') => {
            vec![format!("@{}/{}", forge.owner(), name::slug(owner))]
        }
        (None, _) => vec![owner.to_owned()],
    };
    if names.is_empty()
        || !names.iter().all(|name| {
            name.contains('@') && !name.contains(|it: char| it.is_whitespace() || it == '#')
        })
    {
        let hint = match stated {
    Some(_) => "under `reviewers` in katalog.yaml, write each as `@user`, `@organisation/team` or an e-mail address".to_owned(),
    None => format!("set `edit_url` in katalog.yaml, or write there `reviewers: {{{owner}: \"@organisation/team\"}}`"),
};
        return Err(Error::refused(
            format!("it is not known who reviews for `{owner}`"),
            hint,
        ));
    }
    Ok(names.join(" "))
}

/// Neither host lets a bracket be escaped, so any one character stands for it.
fn escaped(path: &str) -> String {
    path.replace(['[', ']', '\\', '*', '#'], "?")
        .replace(' ', "\\ ")
}
