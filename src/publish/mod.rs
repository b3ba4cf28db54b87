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
mod survey;

pub use artifact::Artifact;
pub use error::Error;
use file_list::FileList;
pub use folder::Destination;
use folder::Folder;
use foldhash::HashSet;
use page_cache::PageCache;
use rayon::prelude::*;
use survey::Survey;

use crate::llm::Counter;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Site,
    Bundles,
}

/// An output folder that this process has claimed, with what it holds.
pub struct Output {
    folder: Folder,
    /// The other part is left alone.
    parts: Vec<Part>,
    before: FileList,
    page_cache: PageCache,
    survey: Survey,
}

pub struct Plan<'a> {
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

impl Output {
    pub fn open(destination: &Destination, parts: &[Part]) -> Result<Self, Error> {
        let folder = Folder::claim(destination)?;
        Ok(Self {
            parts: parts.to_vec(),
            before: folder.file_list()?,
            page_cache: folder.page_cache(),
            survey: Survey::of(&folder.path, parts, folder.sealed),
            folder,
        })
    }

    /// `progress` is told how many more artifacts are done.
    pub fn publish(
        self,
        plan: &Plan<'_>,
        progress: impl Fn(usize) + Sync,
    ) -> Result<Outcome, Error> {
        let environment = self.environment(plan)?;
        let Self {
            folder,
            parts,
            before,
            page_cache,
            survey,
        } = self;
        let paths = plan.artifacts.iter().map(|artifact| &*artifact.path);
        // The survey follows no link below a part's folder, so the way to what it found has none.
        let tops = Vec::from_iter(parts.iter().map(|part| part.path("")));
        let unseen = paths.clone().filter(|path| survey.file(path).is_none());
        let (due, links) = rayon::join(
            || HashSet::from_iter(paths.clone()),
            || folder.refuse_links(unseen.chain(tops.iter().map(String::as_str))),
        );

        let is_rebuilt = |path: &str| parts.iter().any(|part| part.holds(path));
        let listed = before.files.par_iter().map(String::as_str);
        let (obsolete, kept): (Vec<_>, Vec<_>) = listed
            .filter(|path| !due.contains(path))
            .partition(|path| is_rebuilt(path));
        links.and(folder.refuse_links(obsolete.iter().copied()))?;
        folder.refuse_strays(
            survey
                .paths()
                .filter(|path| !due.contains(path) && !before.holds(path)),
        )?;
        page_cache.reserve(plan.artifacts.len());
        let staging = staging::Staging::new(&folder, &survey, &before, &obsolete, &page_cache);
        // Artifacts differ so much in cost that, in larger shares, one thread would be left to
        // finish alone.
        let share = (plan.artifacts.len() / rayon::current_num_threads() / 16).clamp(1, 64);
        let shares = plan.artifacts.par_chunks(share).with_max_len(1);
        let staged = shares.map(|share| staging.stage(share).inspect(|_| progress(share.len())));
        let changed = staged.collect::<Result<Vec<_>, _>>()?.concat();

        folder.save_caches(plan.counter, &page_cache)?;
        let mut after = due;
        after.extend(kept);
        if !obsolete.is_empty() {
            let both = after.iter().chain(&obsolete).copied();
            folder.save_file_list(&FileList::new(environment.clone(), both))?;
            folder.remove(&obsolete)?;
        }
        // With nothing obsolete, the new list holds all of the old one.
        if !obsolete.is_empty()
            || after.len() != before.files.len()
            || environment != before.environment
        {
            folder.save_file_list(&FileList::new(environment, after))?;
        }
        staging.commit(&changed)?;
        folder.finish();
        let outcome = Outcome {
            written: changed.len(),
            unchanged: plan.artifacts.len() - changed.len(),
            removed: obsolete.len(),
        };
        // These hold two strings for each file, and nobody need wait while those are freed.
        rayon::spawn(|| drop((before, survey)));
        Ok(outcome)
    }

    /// What the bundles in the folder will have been built for.
    fn environment(&self, plan: &Plan<'_>) -> Result<Option<String>, Error> {
        let before = &self.before;
        if !self.parts.contains(&Part::Bundles) {
            return Ok(before.environment.clone());
        }
        let has_bundles = before.files.iter().any(|path| Part::Bundles.holds(path));
        if has_bundles && plan.environment != before.environment {
            return Err(Error::OtherEnvironment(before.environment.clone()));
        }
        Ok(plan.environment.clone())
    }
}
