//! Follows `@path` imports, within what everyone who has the repository may see.

use std::collections::HashSet;
use std::sync::Arc;

use super::file::File;
use super::imports::{self, Dialect, Import};
use super::loader::{Loader, When};
use super::repository::is_personal;
use crate::catalog::Format;
use crate::diagnostic::{Code, Diagnostic};
use crate::name::ProjectPath;

/// How a tool follows imports.
#[derive(Debug, Clone, Copy)]
pub(super) struct Imports {
    pub dialect: Dialect,
    pub most_hops: usize,
}

impl Loader<'_> {
    /// Adds the file at `path` for every conversation, if there is one.
    pub fn always(&mut self, path: &str, imports: Option<Imports>) {
        let repository = self.repository;
        if let Some(file) = repository
            .find(path)
            .and_then(|found| repository.open(found))
        {
            self.add_with_imports(&file, When::Always, imports);
        }
    }

    /// Adds every file `name` below the root, each for the paths in its folder.
    pub fn nested(&mut self, name: &str, imports: Option<Imports>) {
        for (folder, found) in self.repository.named(name) {
            if !folder.is_empty()
                && let Some(file) = self.repository.open(found)
            {
                self.add_with_imports(&file, When::in_folder(folder), imports);
            }
        }
    }

    /// Each import comes after its importer, and is loaded whenever that is.
    pub fn add_with_imports(&mut self, file: &Arc<File>, when: When, imports: Option<Imports>) {
        self.add(file, when.clone());
        if let Some(imports) = imports {
            let mut seen = HashSet::from([file.path().to_owned()]);
            let mut too_deep = Vec::new();
            self.follow(file, &when, imports, 1, &mut seen, &mut too_deep);
            // A shorter way may have led there since.
            for (_, diagnostic) in too_deep
                .into_iter()
                .filter(|(path, _)| !seen.contains(path))
            {
                self.report(diagnostic);
            }
        }
    }

    fn follow(
        &mut self,
        importer: &File,
        when: &When,
        rules: Imports,
        hop: usize,
        seen: &mut HashSet<ProjectPath>,
        too_deep: &mut Vec<(ProjectPath, Diagnostic)>,
    ) {
        for import in imports::find(importer.text.body(), rules.dialect) {
            let place = || importer.text.in_body(import.span.clone());
            match self.target(importer, &import, rules.dialect) {
                Ok(Some(file)) if hop > rules.most_hops => {
                    let (tool, most) = (self.tool.name(), rules.most_hops);
                    let message =
                        format!("{tool} follows imports {most} deep, and so not this one");
                    let limit = Diagnostic::new(Code::ToolLimit, message)
                        .hint("import it from a file further up the chain");
                    too_deep.push((file.path().to_owned(), limit.at(place())));
                }
                Ok(Some(file)) if seen.insert(file.path().to_owned()) => {
                    self.add(&file, when.clone());
                    self.follow(&file, when, rules, hop + 1, seen, too_deep);
                }
                Err(problem) if importer.format == Format::Md => self.report(problem.at(place())),
                _ => {}
            }
        }
    }

    /// `None` for a word that is no path, and for a file whose diagnostic is reported elsewhere.
    fn target(
        &self,
        importer: &File,
        import: &Import,
        dialect: Dialect,
    ) -> Result<Option<Arc<File>>, Diagnostic> {
        let repository = self.repository;
        let typed = import.bare_path();
        let left_out = |why| {
            let message =
                format!("`{typed}` {why}, so katalog leaves it out and does not count it");
            let left_out = Diagnostic::new(Code::PrivateImport, message);
            let path = imports::resolve(importer.path(), typed).filter(|_| why == "is restricted");
            Err(path.into_iter().fold(left_out, Diagnostic::about))
        };
        let Some(path) = imports::resolve(importer.path(), typed) else {
            return if import.looks_like_a_file() {
                left_out("is outside the repository")
            } else {
                Ok(None)
            };
        };
        let tried = if dialect == Dialect::Gemini {
            &import.path
        } else {
            typed
        };
        let broken = |hint: &str| {
            let message = format!("`@{tried}` leads to no file");
            Err(Diagnostic::new(Code::BrokenImport, message).hint(hint))
        };
        match repository.find(&path) {
            Some(_) if tried != typed => {
                broken("put a space after the path: Gemini CLI takes punctuation as part of it")
            }
            Some(_)
                if repository.is_withheld(&path) || repository.is_in_restricted_skill(&path) =>
            {
                left_out("is restricted")
            }
            Some(found) => match repository.open(found) {
                Some(file) if file.access.is_restricted() => left_out("is restricted"),
                file => Ok(file),
            },
            None if is_personal(&path) && import.looks_like_a_file() => left_out("is personal"),
            None if repository.files.file(&path).is_some() => {
                left_out("is ignored, or no part of the repository")
            }
            None if !import.looks_like_a_file() => Ok(None),
            None if repository.has(typed.trim_start_matches("./")) => {
                broken("an import starts from the folder of its own file, not from the root")
            }
            None => broken("correct the path, or put it in backticks if it is no import"),
        }
    }
}
