//! What one tool loads, in its order.

use std::collections::HashMap;
use std::sync::Arc;

use super::file::File;
use super::globs;
use super::repository::Repository;
use crate::catalog::{CodingTool, Text, path_glob};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name::ProjectPath;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum When {
    Always,
    /// For work on a path that matches one of the globs.
    Paths(Vec<String>),
    /// When the model or the user asks for it.
    OnDemand,
    Never,
}

impl When {
    /// For a file that speaks for all of `folder`, which is empty for the root.
    pub fn in_folder(folder: &str) -> Self {
        match folder {
            "" => Self::Always,
            _ => Self::Paths(vec![globs::all_in(folder)]),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Never => 0,
            Self::OnDemand => 1,
            Self::Paths(_) => 2,
            Self::Always => 3,
        }
    }

    /// For a file that is loaded for both reasons.
    fn widen(&mut self, other: Self) {
        match (self, other) {
            (Self::Paths(own), Self::Paths(mut more)) => {
                more.retain(|glob| !own.contains(glob));
                own.append(&mut more);
            }
            (own, other) if other.rank() > own.rank() => *own = other,
            _ => {}
        }
    }
}

pub(super) struct Load {
    pub file: Arc<File>,
    pub when: When,
    pub abridged: Option<Arc<Text>>,
}

pub(super) struct Loader<'a> {
    pub tool: CodingTool,
    pub repository: &'a Repository<'a>,
    /// Each file once.
    pub loads: Vec<Load>,
    places: HashMap<ProjectPath, usize>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Loader<'a> {
    pub fn new(
        tool: CodingTool,
        repository: &'a Repository<'a>,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self {
            tool,
            repository,
            loads: Vec::new(),
            places: HashMap::new(),
            diagnostics,
        }
    }

    pub fn add(&mut self, file: &Arc<File>, when: When) -> &mut Load {
        let place = self.places.entry(file.path().to_owned());
        let place = *place.or_insert(self.loads.len());
        if place == self.loads.len() {
            self.loads.push(Load {
                file: file.clone(),
                when: When::Never,
                abridged: None,
            });
        }
        self.loads[place].when.widen(when);
        &mut self.loads[place]
    }

    /// Lists a file that looks as if it were loaded, and warns, unless it is after all.
    pub fn never(&mut self, file: &Arc<File>, why: &str, hint: &str) {
        if self.add(file, When::Never).when == When::Never {
            let message = format!("{} never loads this file: {why}", self.tool.name());
            let never = Diagnostic::new(Code::NeverLoaded, message);
            self.report(never.at(Location::file(file.path())).hint(hint));
        }
    }

    /// The globs under `key` of a rule in `folder`, as seen from the root.
    pub fn globs(&mut self, file: &File, key: &str, folder: &str) -> Vec<String> {
        let mut all = Vec::new();
        for typed in file
            .matter
            .field(key)
            .iter()
            .flat_map(|field| field.items())
        {
            if let Err(error) = path_glob(typed) {
                let message = format!(
                    "`{typed}` is no glob, and matches nothing: {}",
                    error.kind()
                );
                let invalid = Diagnostic::new(Code::EmptyPattern, message)
                    .hint("write globs such as `src/**/*.{ts,tsx}`, with commas between them");
                self.report(invalid.at(file.at(key)));
            }
            all.push(globs::within(folder, typed));
        }
        all
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }
}
