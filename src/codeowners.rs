//! Turns each file's `owner` into the review rules of GitHub and GitLab.

use std::collections::BTreeMap;

use crate::catalog::layout::{InputFolder, is_project_input};
use crate::catalog::{Catalog, Package, Settings};
use crate::coding_tools::exported::{self, BEGIN, END};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::{self, Change, Files, git};
use crate::name::{self, ProjectPath};
use crate::release;
use crate::text::line_end;

/// Each host reads the first of its places that exists.
const ON_GITHUB: [&str; 3] = [".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS"];
const ON_GITLAB: [&str; 3] = ["CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"];

/// A `CODEOWNERS` file as it should be.
pub struct CodeOwners {
    /// The path from the top of the repository.
    pub path: &'static str,
    pub rules: usize,
    /// Empty where the file is current.
    pub change: Change,
}

/// The file that the project's host reads.
struct Existing {
    path: &'static str,
    /// The same path from the project's folder.
    way: ProjectPath,
    /// The way from the top of the repository to the project.
    prefix: String,
    is_gitlab: bool,
    text: String,
}

impl CodeOwners {
    /// Only a marked block of the file is katalog's.
    pub fn of(catalog: &Catalog, files: &Files) -> Result<Self, Diagnostic> {
        let file = Existing::find(catalog, files)?;
        let (rules, text) = (rules(catalog, files, &file.prefix)?, &file.text);
        let end = line_end(text);
        let mut lines: Vec<_> = rules
            .iter()
            .map(|(pattern, reviewers)| format!("{pattern} {reviewers}"))
            .collect();
        let span = file.block()?;
        let rest = span.clone().map_or_else(
            || text.clone(),
            |span| [&text[..span.start], &text[span.end..]].concat(),
        );
        // Below another section's heading, the rules would be that section's, which may be
        // optional.
        if file.is_gitlab
            && !lines.is_empty()
            && rest
                .lines()
                .any(|line| line.trim_start_matches('^').starts_with('['))
        {
            lines.insert(0, "[katalog]".to_owned());
        }
        let mut new = rest;
        // The last rule that matches a path wins, so the block goes below the user's rules.
        if !lines.is_empty() {
            let gap = if new.is_empty() || new.ends_with('\n') {
                ""
            } else {
                end
            };
            let block = format!(
                "# {}{end}{}{end}# {END}{end}",
                file.opening(),
                lines.join(end)
            );
            match span.filter(|span| !has_rules(&text[span.end..])) {
                Some(span) => new.insert_str(span.start, &block),
                None => new.extend([gap, &block]),
            }
        }
        let mut change = Change::default();
        if new != *text {
            change.write(files, &file.way, new)?;
        }
        Ok(Self {
            path: file.path,
            rules: rules.len(),
            change,
        })
    }

    /// Whether the project has had its rules written, so that they can go out of date.
    pub fn is_in_use(files: &Files) -> bool {
        let places = ON_GITHUB.into_iter().chain(ON_GITLAB);
        files.root().is_some()
            && places
                .filter_map(|path| Existing::read(path, false, files).ok())
                .any(|file| file.block().is_ok_and(|it| it.is_some()))
    }
}

impl Existing {
    fn find(catalog: &Catalog, files: &Files) -> Result<Self, Diagnostic> {
        let exists = |path: &&'static str| {
            files
                .content_if_any(&Self::way(path, files).0)
                .is_ok_and(|it| it.is_some())
        };
        let is_gitlab = catalog.settings.forge().map_or_else(
            || [".gitlab-ci.yml", ".gitlab/CODEOWNERS"].iter().any(exists),
            |forge| forge.is_gitlab(),
        );
        let places = if is_gitlab { ON_GITLAB } else { ON_GITHUB };
        Self::read(
            places.into_iter().find(exists).unwrap_or("CODEOWNERS"),
            is_gitlab,
            files,
        )
    }

    fn read(path: &'static str, is_gitlab: bool, files: &Files) -> Result<Self, Diagnostic> {
        let (way, prefix) = Self::way(path, files);
        let bytes = files
            .content_if_any(&way)?
            .map(|it| it.bytes)
            .unwrap_or_default();
        files::decode(&way, &bytes)?;
        Ok(Self {
            path,
            way,
            prefix,
            is_gitlab,
            text: String::from_utf8_lossy(&bytes).into_owned(),
        })
    }

    fn way(path: &str, files: &Files) -> (ProjectPath, String) {
        let prefix = files.root().map(git::prefix).unwrap_or_default();
        (git::way_to_top(&prefix, path), prefix)
    }

    /// The first line of the block. Each project in a repository has a block of its own.
    fn opening(&self) -> String {
        let place = if self.prefix.is_empty() {
            String::new()
        } else {
            format!(" for {}", self.prefix)
        };
        format!("{BEGIN} (written by `katalog codeowners`{place}; edit `owner` in the files)")
    }

    /// The bytes of this project's block.
    fn block(&self) -> Result<Option<std::ops::Range<usize>>, Diagnostic> {
        let markers: Vec<_> = crate::text::source::lines(&self.text)
            .filter_map(|(span, line)| Some((span, exported::marker(line)?, line)))
            .collect();
        let mut own = None;
        for pair in markers.chunks(2) {
            let [(first, BEGIN, opening), (last, END, _)] = pair else {
                let stray =
                    Diagnostic::new(Code::InvalidExport, "a marker of katalog's has no partner");
                return Err(stray
                    .at(Location::file(&self.way))
                    .hint("delete katalog's block, and run `katalog codeowners`"));
            };
            // An older katalog named no folder in that line, so its block is known by its first
            // rule.
            let is_unnamed = !opening.contains("` for ")
                && self.text[first.end..].starts_with(&format!("/{}", self.prefix));
            if opening.contains(&self.opening()) || is_unnamed {
                own.get_or_insert(first.start..last.end);
            }
        }
        Ok(own)
    }
}

/// Whether `text` has a rule outside katalog's blocks.
fn has_rules(text: &str) -> bool {
    let mut in_block = false;
    text.lines().any(|line| {
        in_block = exported::marker(line).map_or(in_block, |marker| marker == BEGIN);
        !in_block && !line.trim().is_empty() && !line.trim_start().starts_with('#')
    })
}

/// Each pattern with its reviewers. A folder's rule sorts above those of its files, which so win.
fn rules(
    catalog: &Catalog,
    files: &Files,
    prefix: &str,
) -> Result<BTreeMap<String, String>, Diagnostic> {
    let mut rules = BTreeMap::new();
    let is_gated = catalog.settings.released().next().is_some();
    for input in catalog
        .inputs()
        .filter(|it| !InputFolder::Proposals.holds(&it.source.path))
    {
        let (path, Some(owner)) = (&input.source.path, &input.access.owner) else {
            continue;
        };
        let is_of_folder = path.stem() == ".meta" && path.top() != Package::FOLDER;
        if !is_project_input(path) && !is_of_folder {
            continue;
        }
        let reviewers = reviewers(owner, &catalog.settings)
            .map_err(|unknown| unknown.at(Location::file(path)))?;
        let own = if is_of_folder && !path.folder().is_empty() {
            path.folder()
        } else {
            path
        };
        // A change to a text behind a symbolic link is a change to the link's target.
        let target = Some(files.real_path(path)).filter(|real| real != path && !is_of_folder);
        if let Some(target) = target {
            rules
                .entry(escaped(&format!("/{prefix}{target}")))
                .or_insert_with(|| reviewers.clone());
        }
        let ships = matches!(
            InputFolder::of(path),
            Some(InputFolder::Agents | InputFolder::Context | InputFolder::Skills)
        );
        if is_gated && ships && !path.contains(".meta.") {
            rules.insert(
                format!(
                    "{}*/{}*",
                    escaped(&format!("/{prefix}{}/", release::FOLDER)),
                    escaped(path)
                ),
                reviewers.clone(),
            );
        }
        rules.insert(escaped(&format!("/{prefix}{own}")), reviewers);
    }
    for agent in catalog.agents.iter().filter(|_| is_gated) {
        if let Some(owner) = &agent.access.owner {
            let record = format!(
                "{}*/{}/{}",
                escaped(&format!("/{prefix}{}/", release::FOLDER)),
                escaped(&agent.slug),
                release::Record::FILE
            );
            rules.insert(record, reviewers(owner, &catalog.settings)?);
        }
    }
    Ok(rules)
}

fn reviewers(owner: &str, settings: &Settings) -> Result<String, Diagnostic> {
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
    let is_valid = |name: &String| {
        name.contains('@') && !name.contains(|it: char| it.is_whitespace() || it == '#')
    };
    if !names.is_empty() && names.iter().all(is_valid) {
        return Ok(names.join(" "));
    }
    let under_reviewers = "under `reviewers` in katalog.yaml, write";
    let hint = match stated {
        Some(_) => {
            format!("{under_reviewers} each as `@user`, `@organisation/team` or an e-mail address")
        }
        None => format!("set `edit_url`, or {under_reviewers} `{owner}: \"@organisation/team\"`"),
    };
    Err(Diagnostic::new(
        Code::InvalidExport,
        format!("it is not known who reviews for `{owner}`"),
    )
    .hint(hint))
}

/// Neither host lets a bracket be escaped, so any one character stands for it.
fn escaped(path: &str) -> String {
    path.replace(['[', ']', '\\', '*', '#'], "?")
        .replace(' ', "\\ ")
}
