//! What one tool loads, in its order.

use std::collections::HashMap;
use std::sync::Arc;

use super::file::File;
use super::repository::Repository;
use crate::catalog::{CodingTool, Extras, Passage, PassageKind, Text, all_in};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name::ProjectPath;

/// Tools send absolute paths. No output may depend on where the repository is, so this stands in.
pub const ROOT: &str = "/home/user/project";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum When {
    Always,
    Paths {
        /// The globs as the rule has them, from the root.
        raw: Vec<String>,
        /// The same globs in katalog's dialect.
        globs: Vec<String>,
    },
    /// When the model or the user asks for it.
    OnDemand,
    Never,
}

impl When {
    /// For a file that speaks for all of `folder`, which is empty for the root.
    pub fn in_folder(folder: &str) -> Self {
        let globs = vec![all_in(folder)];
        match folder {
            "" => Self::Always,
            _ => Self::Paths {
                raw: globs.clone(),
                globs,
            },
        }
    }

    /// Whether one conversation is sure to get what is loaded for either reason, if it gets both at
    /// all.
    pub fn meets(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Always, Self::Always | Self::Paths { .. })
            | (Self::Paths { .. }, Self::Always) => true,
            (Self::Paths { raw, .. }, Self::Paths { raw: others, .. }) => {
                raw.iter().any(|it| others.contains(it))
            }
            _ => false,
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Never => 0,
            Self::OnDemand => 1,
            Self::Paths { .. } => 2,
            Self::Always => 3,
        }
    }

    /// For a file that is loaded for both reasons.
    fn widen(&mut self, other: Self) {
        match (self, other) {
            (
                Self::Paths { raw, globs },
                Self::Paths {
                    raw: more_raw,
                    globs: more,
                },
            ) => {
                for (own, mut more) in [(raw, more_raw), (globs, more)] {
                    more.retain(|glob| !own.contains(glob));
                    own.append(&mut more);
                }
            }
            (own, other) if other.rank() > own.rank() => *own = other,
            _ => {}
        }
    }
}

pub(super) struct Load {
    pub file: Arc<File>,
    pub when: When,
    /// What the tool leaves of the text, where it cuts it or drops its comments.
    pub abridged: Option<Arc<Text>>,
    pub role: Role,
    /// It is sent so many more times.
    pub repeats: usize,
    /// The tool writes this in place of the imports that it does not follow.
    pub complaints: String,
}

/// Why a file was first loaded. A tool frames each kind in its own way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Guide,
    Rule,
    Import,
}

pub(super) struct Loader<'a> {
    pub tool: CodingTool,
    pub repository: &'a Repository<'a>,
    /// Each file once.
    pub loads: Vec<Load>,
    pub extras: Extras,
    places: HashMap<ProjectPath, usize>,
    pub diagnostics: &'a mut Vec<Diagnostic>,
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
            extras: Extras::default(),
            places: HashMap::new(),
            diagnostics,
        }
    }

    pub fn add(&mut self, file: &Arc<File>, when: When, role: Role) -> &mut Load {
        let place = self.places.entry(file.path().to_owned());
        let place = *place.or_insert(self.loads.len());
        if place == self.loads.len() {
            self.loads.push(Load {
                file: file.clone(),
                when: When::Never,
                abridged: None,
                role,
                repeats: 0,
                complaints: String::new(),
            });
        }
        self.loads[place].when.widen(when);
        &mut self.loads[place]
    }

    pub fn when(&self, path: &str) -> &When {
        self.places
            .get(path)
            .map_or(&When::Never, |&at| &self.loads[at].when)
    }

    /// Lists a file that looks as if it were loaded, and warns, unless it is after all.
    pub fn never(&mut self, file: &Arc<File>, why: &str, hint: &str) {
        if self.add(file, When::Never, Role::Rule).when == When::Never {
            self.skip(Location::file(file.path()), why, hint);
        }
    }

    pub fn skip(&mut self, place: Location, why: &str, hint: &str) {
        let message = format!("{} never loads this file: {why}", self.tool.name());
        self.report(
            Diagnostic::new(Code::NeverLoaded, message)
                .at(place)
                .hint(hint),
        );
    }

    /// Adds an entry about `file` to what is sent once the work is in `folder`.
    pub fn list(&mut self, file: &File, folder: &str, text: String) {
        self.extras.passages.push(Passage {
            kind: PassageKind::Listed,
            text,
            access: file.access.clone(),
            is_exported: file.handwritten.is_none(),
            globs: Vec::from_iter((!folder.is_empty()).then(|| all_in(folder))),
        });
    }

    /// For what holds only for this tool.
    pub fn report(&mut self, mut diagnostic: Diagnostic) {
        diagnostic.details.tool = Some(self.tool.into_str());
        self.diagnostics.push(diagnostic);
    }
}
