//! Follows `@path` imports, within what everyone who has the repository may see.

use std::collections::HashSet;
use std::sync::Arc;

use super::file::File;
use super::imports::{self, Dialect, Import};
use super::loader::{Loader, ROOT, Role, When};
use crate::catalog::Format;
use crate::catalog::layout::is_personal;
use crate::diagnostic::{Code, Diagnostic, Level};
use crate::markdown::regions;
use crate::name::ProjectPath;

/// How a tool follows imports.
#[derive(Debug, Clone, Copy)]
pub(super) struct Imports {
    pub dialect: Dialect,
    pub most_hops: usize,
}

/// The imports of one guide or rule, as far as they have been followed.
struct Chain<'a> {
    rules: Imports,
    when: &'a When,
    seen: HashSet<ProjectPath>,
    /// The imports that lead from the guide to the file at hand.
    above: Vec<ProjectPath>,
    too_deep: Vec<(ProjectPath, Diagnostic)>,
}

impl Loader<'_> {
    /// Adds what `file` imports, each after its importer.
    pub fn follow(&mut self, file: &Arc<File>, when: &When, rules: Imports) {
        let seen = HashSet::from([file.path().to_owned()]);
        let mut chain = Chain {
            rules,
            when,
            seen,
            above: Vec::new(),
            too_deep: Vec::new(),
        };
        self.follow_in(file, &mut chain);
        // A shorter way may have led there since.
        let too_deep = chain
            .too_deep
            .into_iter()
            .filter(|(path, _)| !chain.seen.contains(path));
        too_deep.for_each(|(_, diagnostic)| self.report(diagnostic));
    }

    fn follow_in(&mut self, importer: &Arc<File>, chain: &mut Chain<'_>) {
        let (dialect, tool) = (chain.rules.dialect, self.tool.name());
        chain.above.push(importer.path().clone());
        for import in imports::find(importer.text.body(), dialect) {
            let place = || importer.text.in_body(import.span.clone());
            let target = self.target(importer, &import, dialect);
            if dialect == Dialect::Copilot
                && let Ok(Some(file)) = &target
                && chain.seen.contains(file.path())
            {
                let skipped = format!(
                    "<imported_custom_instruction source=\"{ROOT}/{}\" skipped=\"already-loaded\" />\n",
                    file.path()
                );
                self.add(importer, When::Never, Role::Import).complaints += &skipped;
            }
            match target {
                Ok(Some(file)) if chain.above.contains(file.path()) => {}
                Ok(Some(file)) if chain.above.len() > chain.rules.most_hops => {
                    let message = format!(
                        "{tool} follows imports {} deep, and so not this one",
                        chain.rules.most_hops
                    );
                    let limit = Diagnostic::new(Code::ToolLimit, message)
                        .hint("import it from a file further up the chain");
                    chain
                        .too_deep
                        .push((file.path().to_owned(), limit.at(place())));
                }
                Ok(Some(file)) => {
                    let is_new = chain.seen.insert(file.path().to_owned());
                    // Claude Code sends a file once in all, and Copilot once for each guide.
                    let is_sent =
                        dialect == Dialect::Gemini || (dialect == Dialect::Copilot && is_new);
                    let earlier = self.when(file.path()).clone();
                    let is_repeat = is_sent && earlier == *chain.when;
                    self.add(&file, chain.when.clone(), Role::Import).repeats +=
                        usize::from(is_repeat);
                    if is_sent && chain.above.len() == 1 && earlier.meets(chain.when) {
                        self.report(self.repeated(importer, &file).at(place()));
                    }
                    if is_new {
                        self.follow_in(&file, chain);
                    }
                }
                unfollowed => {
                    if dialect == Dialect::Gemini && !self.is_there(importer, &import.path) {
                        let path = &import.path;
                        let complaint = format!(
                            "<!-- Import failed: ENOENT: no such file or directory, access '{ROOT}/{path}' -->\n"
                        );
                        self.add(importer, When::Never, Role::Import).complaints += &complaint;
                    }
                    self.diagnostics.extend(
                        unfollowed
                            .err()
                            .filter(|_| importer.format == Format::Md)
                            .map(|it| it.at(place())),
                    );
                }
            }
        }
        chain.above.pop();
    }

    fn is_there(&self, importer: &File, raw: &str) -> bool {
        imports::resolve(importer.path(), raw)
            .is_none_or(|path| self.repository.files.file(path).is_some())
    }

    fn repeated(&self, importer: &File, file: &File) -> Diagnostic {
        let message = format!(
            "{} has loaded `{}` already, and sends it again for this import",
            self.tool.name(),
            file.path()
        );
        let hint = match importer.path().strip_suffix("CLAUDE.md") {
            Some(folder) if self.tool == crate::catalog::CodingTool::Copilot => bridge_hint(
                folder.trim_end_matches(".claude/"),
                file.path(),
                "move the import",
            ),
            _ => "remove the import".to_owned(),
        };
        Diagnostic::new(Code::LoadedTwice, message)
            .about(file.path())
            .hint(hint)
    }

    /// Warns of each import of an existing file in `importer` that has not brought that file in.
    pub fn check_unfollowed(&mut self, importer: &File, why: &str, hint: &str) {
        let body = importer.text.body();
        let meant = imports::find(body, Dialect::Copilot);
        let prose = if meant.is_empty() {
            Vec::new()
        } else {
            regions::prose(body)
        };
        for import in meant
            .iter()
            .filter(|it| prose.iter().any(|stretch| stretch.contains(&it.span.start)))
        {
            let place = importer.text.in_body(import.span.clone());
            let is_told = |it: &Diagnostic| {
                it.location.as_deref().is_some_and(|at| {
                    at.path == place.path && at.line_and_column() == place.line_and_column()
                }) && it.details.tool == Some(self.tool.into_str())
            };
            let found = imports::resolve(importer.path(), import.bare_path())
                .and_then(|path| self.repository.find(&path));
            let file = found
                .filter(|it| !self.repository.is_withheld(&it.path))
                .and_then(|it| self.repository.open(it));
            if file.is_some_and(|it| {
                *self.when(it.path()) == When::Never
                    && !it.access.is_restricted()
                    && !self.repository.is_in_restricted_skill(it.path())
            }) && !self.diagnostics.iter().any(is_told)
            {
                let message = format!(
                    "{} does not load `{}`: {why}",
                    self.tool.name(),
                    import.bare_path()
                );
                self.report(
                    Diagnostic::new(Code::BrokenImport, message)
                        .at(place)
                        .hint(hint),
                );
            }
        }
    }

    /// The same for every file that is loaded, by a tool that does follow imports.
    pub fn check_imports(&mut self, is_followed_in: fn(&super::loader::Load) -> bool) {
        let loaded = self.loads.iter().filter(|it| {
            it.when != When::Never && it.file.format == Format::Md && is_followed_in(it)
        });
        for file in Vec::from_iter(loaded.map(|it| it.file.clone())) {
            self.check_unfollowed(
                &file,
                "it takes the signs around the path as part of it",
                "put the import on a line of its own",
            );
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
        let raw = import.bare_path();
        let left_out = |why| {
            let message = format!("`{raw}` {why}, so katalog leaves it out and does not count it");
            let left_out = Diagnostic::new(Code::PrivateImport, message);
            let path = imports::resolve(importer.path(), raw).filter(|_| why == "is restricted");
            Err(path.into_iter().fold(left_out, Diagnostic::about))
        };
        let Some(path) = imports::resolve(importer.path(), raw) else {
            return if import.looks_like_a_file() {
                left_out("is outside the repository")
            } else {
                Ok(None)
            };
        };
        let broken = |hint: &str| {
            Err(
                Diagnostic::new(Code::BrokenImport, format!("`@{raw}` leads to no file"))
                    .hint(hint),
            )
        };
        match repository.find(&path) {
            Some(_) if import.tried(dialect) != raw => Ok(None),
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
            None if !import.looks_like_a_file() && dialect == Dialect::Gemini => {
                let message = format!(
                    "Gemini CLI takes `@{raw}` for an import, and sends an error in its place"
                );
                Err(Diagnostic::new(Code::BrokenImport, message)
                    .hint("put it in backticks")
                    .with_level(Level::Note))
            }
            None if !import.looks_like_a_file() => Ok(None),
            None if repository.has(raw.trim_start_matches("./")) => {
                broken("an import starts from the folder of its own file, not from the root")
            }
            None => broken("correct the path, or put it in backticks if it is no import"),
        }
    }
}

/// Only Claude Code follows an import in one of its rules, so no other tool gets `target` twice.
pub(super) fn bridge_hint(folder: &str, target: &str, start: &str) -> String {
    let rule = ProjectPath::from(format!("{folder}.claude/rules/imports.md"));
    format!(
        "{start} to `{rule}`, as the line `@{}`: only Claude Code follows it there",
        rule.way_to(target)
    )
}
