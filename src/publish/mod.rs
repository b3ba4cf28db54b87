//! Writes a build into its output folder, and nothing anywhere else.
//!
//! Changed files are first written to a staging folder, so a failure leaves the last output as it
//! was. Then the file list is widened to old and new, what is no longer due is removed, the staged
//! files are renamed into place, and the list is narrowed. A run that is killed at any point leaves
//! only whole files, all of them on the list.

mod artifact;
mod error;
mod file_list;
mod folder;
mod page_cache;
mod staging;

pub use artifact::Artifact;
pub use error::Error;
use file_list::FileList;
pub use folder::Destination;
use folder::Folder;
use foldhash::HashSet;
use rayon::prelude::*;

use crate::llm::Counter;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Site,
    Bundles,
}

pub struct Plan<'a> {
    /// The other part is left alone.
    pub parts: Vec<Part>,
    pub environment: Option<String>,
    pub artifacts: Vec<Artifact<'a>>,
    /// What it has counted is kept for the next build.
    pub counter: &'a Counter,
}

#[derive(Debug, Clone, Copy)]
pub struct Outcome {
    pub written: usize,
    pub unchanged: usize,
    pub removed: usize,
}

impl Part {
    pub const ALL: [Self; 2] = [Self::Site, Self::Bundles];

    pub fn folder(self) -> &'static str {
        match self {
            Self::Site => "site",
            Self::Bundles => "bundles",
        }
    }

    fn path(self, inside: &str) -> String {
        [self.folder(), "/", inside].concat()
    }

    fn holds(self, path: &str) -> bool {
        path.split_once('/')
            .is_some_and(|(top, _)| top == self.folder())
    }
}

/// `progress` is called once for each artifact.
pub fn publish(
    destination: &Destination,
    plan: &Plan<'_>,
    progress: impl Fn() + Sync,
) -> Result<Outcome, Error> {
    let folder = Folder::claim(destination)?;
    let before = folder.file_list()?;
    let environment = environment(&before, plan)?;

    let due: HashSet<_> = plan
        .artifacts
        .iter()
        .map(|artifact| &*artifact.path)
        .collect();
    let is_rebuilt = |path: &str| plan.parts.iter().any(|part| part.holds(path));
    let (obsolete, kept): (Vec<_>, Vec<_>) = (before.files.iter().map(String::as_str))
        .partition(|path| is_rebuilt(path) && !due.contains(path));
    let (strays, (links, page_cache)) = rayon::join(
        || folder.refuse_strays(&plan.parts, |path| due.contains(path) || before.holds(path)),
        || {
            (
                folder.refuse_links(due.iter().chain(&obsolete).copied()),
                folder.page_cache(),
            )
        },
    );
    links.and(strays)?;
    let staging = staging::Staging::new(&folder, &before, &obsolete, &page_cache);
    let staged = plan.artifacts.par_iter().map(|artifact| {
        let is_changed = staging.stage(artifact)?;
        progress();
        Ok(is_changed.then_some(&*artifact.path))
    });
    let changed: Vec<_> = staged
        .filter_map(Result::transpose)
        .collect::<Result<_, Error>>()?;

    folder.save_caches(plan.counter, &page_cache)?;
    let mut after = due;
    after.extend(kept);
    if !obsolete.is_empty() {
        let both = after.iter().chain(&obsolete).copied();
        folder.save_file_list(&FileList::new(environment.clone(), both))?;
        folder.remove(&obsolete)?;
    }
    if !before.is_same(environment.as_deref(), &after) {
        folder.save_file_list(&FileList::new(environment, after.into_iter()))?;
    }
    staging.commit(&changed)?;
    folder.finish();
    Ok(Outcome {
        written: changed.len(),
        unchanged: plan.artifacts.len() - changed.len(),
        removed: obsolete.len(),
    })
}

/// What the bundles in the folder will have been built for.
fn environment(before: &FileList, plan: &Plan<'_>) -> Result<Option<String>, Error> {
    if !plan.parts.contains(&Part::Bundles) {
        return Ok(before.environment.clone());
    }
    let has_bundles = before.files.iter().any(|path| Part::Bundles.holds(path));
    if has_bundles && plan.environment != before.environment {
        return Err(Error::OtherEnvironment(before.environment.clone()));
    }
    Ok(plan.environment.clone())
}
