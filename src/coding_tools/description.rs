//! What katalog knows of one tool. Reading and exporting both follow it.

use super::agents::{self, MarkdownAgent};
use super::loader::{Load, Loader};
use super::repository::Repository;
use super::skills::{self, Found};
use crate::catalog::Frame;

/// A folder, and the ending of the files that count in it.
pub type Shelf = (&'static str, &'static str);

/// Paths of folders end in `/`.
pub(super) struct Description {
    /// The files that speak for the folder that they are in. The usual one comes first.
    pub guides: &'static [&'static str],
    /// It keeps files in these folders at the top of a repository.
    pub folders: &'static [&'static str],
    /// It reads the rules in this folder whose names have this ending.
    pub rules: Option<Shelf>,
    /// Whether the repository has files that are meant for this tool above all.
    pub is_present: fn(&Repository<'_>) -> bool,
    pub load: fn(&mut Loader<'_>),
    /// What it sends before and after the body of a file.
    pub frame: fn(&Load) -> Frame,
    pub skills: skills::Rules,
    pub agents: agents::Rules,
    /// It takes subagents from these folders, its own first, by the ending of each file.
    pub subagents: &'static [Shelf],
    /// It takes commands from these folders.
    pub commands: &'static [Shelf],
    /// Adds what it tells its model of the skills, agents and commands that are there.
    pub list: fn(&mut Loader<'_>, &[Found<'_>], &[MarkdownAgent]),
    /// The Markdown in these folders is for people only.
    pub docs: &'static [&'static str],
}

/// A stand-in for a frame that nobody has seen the tool send.
pub(super) fn plain_frame(load: &Load) -> Frame {
    Frame::new(format!("# {}\n", load.file.path()), "\n\n")
}

/// A stand-in for a list that nobody has seen the tool send.
pub(super) fn plain_list(loader: &mut Loader<'_>, skills: &[Found<'_>], agents: &[MarkdownAgent]) {
    let skills = skills
        .iter()
        .filter(|it| !it.file.front_matter.is(USER_ONLY, true));
    let skills = skills.map(|it| (&it.file, it.scope, &it.skill.name));
    for (file, scope, name) in skills.chain(agents.iter().map(|it| (&it.file, "", &it.name))) {
        loader.list(file, scope, format!("- {name}: {}\n", file.summary()));
    }
}

/// With this key, only the user can start a skill, so the model is not told of it.
pub const USER_ONLY: &str = "disable-model-invocation";
