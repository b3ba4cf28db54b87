//! Lists input files: the same ones in the same order on every machine.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{Entry, Files, InputFile, Kind, MOST_LINKS, unreadable};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name::ProjectPath;
use crate::text::numbers::grouped;

/// A folder that holds one of this name is output, and is never read as input.
pub const OUTPUT_MARKER: &str = ".katalog";
const DEEPEST: usize = 32;
/// The rules of the first count before those of the second.
const IGNORE_FILES: [&str; 2] = [".katalogignore", ".gitignore"];

/// Which files to list. Only the project's own ignore files count, not the user's or a parent's.
pub struct Walk {
    /// Whether to list a file, or to enter a folder.
    pub is_wanted: fn(&ProjectPath) -> bool,
    /// Whether to say so when the path cannot be listed.
    pub is_reported: fn(&ProjectPath) -> bool,
    /// Past this many files and folders, the walk fails.
    pub most: usize,
}

/// The files that everyone who has a repository has.
#[derive(Default)]
pub struct Shared {
    /// The files, sorted by path.
    pub found: Vec<InputFile>,
    /// Git ignores these files and folders.
    pub ignored: Vec<ProjectPath>,
    /// The folders that hold a `.git`. Each ends in `/`.
    pub repositories: Vec<String>,
}

/// Narrows a walk. It is told a path, and whether that is a folder.
pub type Among<'a> = &'a dyn Fn(&ProjectPath, bool) -> bool;

struct Walker<'a> {
    files: &'a Files,
    walk: &'a Walk,
    among: Among<'a>,
    /// For each kind of ignore file, the rules of the folders above, from the top down.
    rules: [Vec<Gitignore>; 2],
    /// The real paths of the folders above, to which no link may lead back.
    above: Vec<ProjectPath>,
    seen: usize,
    shared: Shared,
    /// `.katalogignore` takes these back in.
    included: Vec<ProjectPath>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Files {
    /// Gives the files sorted by path.
    pub fn walk(&self, walk: &Walk, diagnostics: &mut Vec<Diagnostic>) -> Vec<InputFile> {
        self.walk_among(walk, &|_, _| true, diagnostics)
    }

    /// The same for a few files, without the cost of listing all others.
    pub fn walk_among(
        &self,
        walk: &Walk,
        among: Among<'_>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<InputFile> {
        self.run(walk, among, diagnostics).0.found
    }

    /// Also leaves out what git ignores by rules from outside the project, unless it is committed.
    pub fn walk_shared(&self, walk: &Walk, diagnostics: &mut Vec<Diagnostic>) -> Shared {
        let (mut shared, included) = self.run(walk, &|_, _| true, diagnostics);
        let is_included = |path: &ProjectPath| {
            included
                .iter()
                .any(|it| it == path || path.starts_with(&*it.join("")))
        };
        for folder in [""]
            .into_iter()
            .chain(shared.repositories.iter().map(String::as_str))
        {
            let is_unshared = self.tree.unshared(&[&self.base, folder].concat());
            let unshared = shared.found.extract_if(.., |file| {
                file.path
                    .strip_prefix(folder)
                    .is_some_and(|inside| is_unshared(&inside.into()))
                    && !is_included(&file.path)
            });
            shared.ignored.extend(unshared.map(|file| file.path));
        }
        self.noted("", (&shared.found, &shared.repositories));
        shared
    }

    fn run(
        &self,
        walk: &Walk,
        among: Among<'_>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> (Shared, Vec<ProjectPath>) {
        let mut walker = Walker {
            files: self,
            walk,
            among,
            rules: Default::default(),
            above: Vec::new(),
            seen: 0,
            shared: Shared::default(),
            included: Vec::new(),
            diagnostics,
        };
        walker.enter(&ProjectPath::default(), ProjectPath::default());
        let Walker {
            mut shared,
            included,
            seen,
            ..
        } = walker;
        let (found, mut ignored_by_git) = (&mut shared.found, shared.ignored.clone());
        if seen > walk.most {
            let message = format!(
                "the project has over {} files and folders",
                grouped(walk.most)
            );
            diagnostics.push(
                Diagnostic::new(Code::Limit, message)
                    .hint("list those that are not input in `.katalogignore`"),
            );
            found.clear();
        }
        ignored_by_git.retain(|_| self.base.is_empty());
        if !ignored_by_git.is_empty() {
            self.tree.retain_committed(&mut ignored_by_git);
        }
        diagnostics.extend(ignored_by_git.iter().map(|path| {
            Diagnostic::new(Code::IgnoredFile, "this is committed, but `.gitignore` matches it, so it is not read")
                .at(Location::file(path))
                .hint("to have it read, take it out of `.gitignore`; to leave it out, list it in `.katalogignore`")
        }));
        found.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        self.noted(
            "",
            diagnostics
                .iter()
                .map(|it| (it.path(), it.code))
                .collect::<Vec<_>>(),
        );
        self.noted("", found);
        (shared, included)
    }

    /// Whether the file at the real path `path` lies in the output of a build.
    pub fn is_output(&self, path: &ProjectPath) -> bool {
        path.folders().any(|folder| {
            self.locate(&format!("{folder}{OUTPUT_MARKER}").into())
                .is_some()
        })
    }
}

impl Walker<'_> {
    fn enter(&mut self, folder: &ProjectPath, real: ProjectPath) {
        let entries = match self.files.list(&real) {
            Ok(entries) => entries,
            Err(kind) => return self.report(folder, unreadable(kind)),
        };
        let has = |name: &str| {
            entries
                .binary_search_by(|entry| (*entry.name).cmp(name))
                .is_ok()
        };
        if !folder.is_empty() && has(OUTPUT_MARKER) {
            return;
        }
        if !folder.is_empty() && has(".git") {
            self.shared.repositories.push(format!("{folder}/"));
        }
        let depths = self.rules.each_ref().map(Vec::len);
        for (kind, name) in IGNORE_FILES
            .into_iter()
            .enumerate()
            .filter(|(_, name)| has(name))
        {
            let rules = self.read_rules(folder, name);
            self.rules[kind].extend(rules);
        }
        self.above.push(real.clone());
        for entry in entries.iter() {
            if self.seen <= self.walk.most {
                self.visit(folder, &real, entry);
            }
        }
        self.above.pop();
        self.rules
            .iter_mut()
            .zip(depths)
            .for_each(|(rules, depth)| rules.truncate(depth));
    }

    fn visit(&mut self, folder: &ProjectPath, real_folder: &ProjectPath, entry: &Entry) {
        let path = folder.join(&entry.name);
        if !(self.walk.is_wanted)(&path) {
            return;
        }
        let real = if folder == real_folder {
            path.clone()
        } else {
            real_folder.join(&entry.name)
        };
        let resolved = match entry.kind {
            Kind::Link => self.files.resolve(&real, MOST_LINKS),
            kind => Ok(Some((kind, real))),
        };
        let is_folder = matches!(resolved, Ok(Some((Kind::Folder, _))));
        if !(self.among)(&path, is_folder) || self.is_ignored(&path, is_folder) {
            return;
        }
        self.seen += 1;
        let (code, message, hint) = match resolved {
            _ if entry.name.contains(|letter: char| {
                letter.is_control() || letter == char::REPLACEMENT_CHARACTER
            }) =>
            {
                (
                    Code::InvalidName,
                    "this name holds a control character, or bytes that are not UTF-8".to_owned(),
                    "rename it",
                )
            }
            _ if self.above.len() > DEEPEST => (
                Code::Limit,
                format!("folders are nested over {DEEPEST} deep"),
                "move this further up",
            ),
            Ok(Some((Kind::File, real))) => {
                let file = InputFile { path, real };
                // A link to a folder has no extension, so no reader would open it once it is
                // flattened.
                if file.path.extension().is_empty()
                    && (self.walk.is_reported)(&file.path)
                    && let Err(flattened) = self.files.bytes(&file)
                    && flattened.code == Code::UnsafeLink
                {
                    return self.diagnostics.push(flattened);
                }
                return self.shared.found.push(file);
            }
            Ok(Some((_, real))) if !self.above.contains(&real) => return self.enter(&path, real),
            Ok(None) => (
                Code::UnsafeLink,
                "this symbolic link leads out of the project".to_owned(),
                "copy the file into the project: a build reads nothing outside it",
            ),
            _ => (
                Code::UnsafeLink,
                "this symbolic link leads nowhere, or into a loop".to_owned(),
                "remove it, or point it at a file",
            ),
        };
        self.report(&path, Diagnostic::new(code, message).hint(hint));
    }

    fn is_ignored(&mut self, path: &ProjectPath, is_folder: bool) -> bool {
        let [own, of_git] = self.rules.each_ref().map(|rules| {
            let mut matches = rules
                .iter()
                .rev()
                .map(|rules| rules.matched(format!("/{path}"), is_folder));
            matches
                .find(|found| !found.is_none())
                .map(|found| found.is_ignore())
        });
        if own.is_none() && of_git == Some(true) && (self.walk.is_reported)(path) {
            self.shared.ignored.push(path.clone());
        }
        self.included
            .extend((own == Some(false)).then(|| path.clone()));
        own.or(of_git) == Some(true)
    }

    /// An ignore file that cannot be read is an error, as what it hides would be published.
    fn read_rules(&mut self, folder: &ProjectPath, name: &str) -> Option<Gitignore> {
        let file = self.files.file(folder.join(name))?;
        let bytes = self
            .files
            .bytes(&file)
            .map_err(|unread| self.diagnostics.push(unread))
            .ok()?;
        let mut rules = GitignoreBuilder::new(format!("/{folder}"));
        for line in String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{feff}')
            .lines()
        {
            // Git passes over a line that is no pattern, too.
            let _ = rules.add_line(None, &crate::name::normalize(line));
        }
        rules.build().ok()
    }

    fn report(&mut self, path: &ProjectPath, diagnostic: Diagnostic) {
        if path.is_empty() || (self.walk.is_reported)(path) {
            self.diagnostics.push(diagnostic.at(Location::file(path)));
        }
    }
}
