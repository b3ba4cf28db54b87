//! What stops a promotion.

use std::collections::BTreeSet;

use super::{Planner, Promotion, Source};
use crate::bundle::Bundle;
use crate::catalog::{Catalog, Settings, TranslationStatus, Variant};
use crate::error::Error;
use crate::files::{Change, Files, git};
use crate::load;
use crate::name::{ProjectPath, shell_word};
use crate::order::IntoSet;
use crate::project::{Project, own_paths, paths_of, revision};
use crate::release::{self, Release};
use crate::text::numbers::listed;

impl Planner<'_> {
    /// No agent may drop out of the environment, and no conversation may be handed to one that is
    /// not there.
    pub fn require_whole(self, promotion: &Promotion) -> Result<(), Error> {
        let to = &self.request.to;
        let mut released = promotion.laid_over(self.released);
        let missing = Vec::from_iter(
            self.candidates()
                .filter(|it| !self.released.is_in_use && released.of(&it.id).is_none())
                .map(|it| &it.id),
        );
        if !missing.is_empty() && !promotion.due.is_empty() {
            return Err(Error::refused(
                format!(
                    "this is the first promotion to `{to}`, which would then no longer ship {}",
                    listed(missing.iter().map(|id| format!("`{id}`")))
                ),
                format!(
                    "run `katalog promote --all --to {to}`, or leave agents out with `--without AGENT`, which takes patterns too"
                ),
            ));
        }
        let (mut ids, mut first) = (
            promotion.due.iter().map(|it| it.source.clone()).into_set(),
            None,
        );
        let was_broken = self
            .released
            .broken_handoffs()
            .map(|(release, target, language)| (&*release.source, target, language))
            .into_set();
        loop {
            let is_ours = |&(release, target, language): &(&Release, &str, &_)| {
                ids.contains(&release.source)
                    || !was_broken.contains(&(&*release.source, target, language))
            };
            let broken = Vec::from_iter(released.broken_handoffs().filter(is_ours));
            let Some((release, target, language)) = broken.first() else {
                break;
            };
            first.get_or_insert(format!(
                "`{}` hands off to `{target}`, which has no release in `{to}` for `{language}`",
                release.source
            ));
            // The agent that is promoted lacks its target, or has left behind one that hands off to
            // it.
            let partners = broken
                .iter()
                .flat_map(|(release, target, _)| [&*release.source, target])
                .filter_map(|id| self.project.find_agent(id));
            let more =
                Vec::from_iter(partners.filter(|it| self.ships(it) && ids.insert(it.id.clone())));
            if more.is_empty() {
                break;
            }
            more.into_iter()
                .for_each(|agent| released.insert(self.release_of(agent)));
        }
        first.map_or(Ok(()), |message| {
            Err(Error::refused(message, self.with(&ids)))
        })
    }

    /// A runtime finds a variant by the id of its base, and would get the base if that is renamed
    /// in one of the two releases alone.
    pub fn require_families(self, promotion: &Promotion) -> Result<(), Error> {
        let released = promotion.laid_over(self.released);
        let mut ids = promotion.due.iter().map(|it| it.source.clone()).into_set();
        let mut first = None;
        for release in released.agents.values() {
            let stated = release.record.bundles.values().next();
            let stated = stated.and_then(|it| it.key::<Option<Variant>>("variant"));
            let agent = self.project.catalog.agent(&release.source);
            let base = agent.and_then(|it| released.of(&it.variant.as_ref()?.of));
            if let Some((Variant { of, name, .. }, base)) = stated.zip(base)
                && !released.agents.contains_key(&of)
                && (ids.contains(&release.source) || ids.contains(&base.source))
            {
                ids.extend([release.source.clone(), base.source.clone()]);
                first.get_or_insert(format!(
                    "`{}` would ship as the variant `{name}` of `{of}`, and that agent as `{}`",
                    release.source,
                    base.id()
                ));
            }
        }
        first.map_or(Ok(()), |message| {
            Err(Error::refused(message, self.with(&ids)))
        })
    }

    /// The hint to make this promotion for all of `ids`.
    fn with(self, ids: &BTreeSet<String>) -> String {
        let how = match &self.request.source {
            Source::Environment(from) => format!(" --from {from}"),
            Source::Revision(when) => format!(" --at {}", shell_word(when)),
            Source::Sources | Source::Files(_) => String::new(),
        };
        let ids = Vec::from_iter(ids.iter().map(|id| shell_word(id))).join(" ");
        format!("run `katalog promote {ids}{how} --to {}`", self.request.to)
    }

    /// Writes the commit of the sources into each record. It refuses what that commit does not
    /// give.
    pub fn note_commit(self, due: &mut [Release]) -> Result<(), Error> {
        let Some(root) =
            self.project.files.root().filter(|root| {
                git::top(root).is_some() && self.is_from_sources() && !due.is_empty()
            })
        else {
            return Ok(());
        };
        let repository = revision::open(root)?;
        let commit = repository.commit("HEAD").map_err(revision::failed)?;
        let mut dirty = git::uncommitted(root).map_err(revision::failed)?;
        dirty.retain(|path| path.top() != release::FOLDER);
        let committed = commit
            .as_ref()
            .filter(|_| !dirty.is_empty())
            .map(|commit| load::load(&Files::at_commit(&repository, commit)).0)
            .unwrap_or_default();
        let mut all = BTreeSet::new();
        for release in due {
            let own = if dirty.is_empty() {
                Vec::new()
            } else {
                self.uncommitted(&release.source, &committed, &dirty)
            };
            let was_uncommitted = release.record.uncommitted;
            (release.record.commit, release.record.uncommitted) =
                (commit.clone(), was_uncommitted || !own.is_empty());
            all.extend(own);
        }
        if all.is_empty() || self.request.allow_dirty {
            return Ok(());
        }
        let message = format!(
            "this would ship edits that are not committed: {}",
            listed(all.iter().map(|path| format!("`{path}`")))
        );
        Err(Error::refused(
            message,
            "commit them first, so that the release can name its commit, or pass `--allow-dirty`",
        ))
    }

    /// Those of the `dirty` paths that make a difference to what is promoted for the agent `id`.
    fn uncommitted<'d>(
        self,
        id: &str,
        committed: &Catalog,
        dirty: &'d BTreeSet<ProjectPath>,
    ) -> Vec<&'d ProjectPath> {
        let (now, to) = (&*self.project.catalog, Some(&*self.request.to));
        let agents = [now, committed]
            .map(|catalog| catalog.agent(id).map(|it| (catalog, it.in_environment(to))));
        let mut own = foldhash::HashSet::default();
        if let Source::Files(names) = &self.request.source {
            for catalog in [now, committed] {
                own.extend(
                    names
                        .iter()
                        .filter_map(|name| catalog.find_file(name))
                        .flat_map(|id| paths_of(catalog.file(id))),
                );
            }
            // The record says that the evals of its commit have passed.
            if let [Some((_, now)), Some((_, then))] = agents
                && now.evals != then.evals
            {
                own.insert(&now.path);
            }
        } else {
            agents
                .iter()
                .flatten()
                .for_each(|(catalog, agent)| own.extend(own_paths(catalog, [*agent])));
        }
        let real = Vec::from_iter(own.iter().map(|path| self.project.files.real_path(path)));
        // A shared setting counts only if it changes a bundle. Turning releases on does not.
        let shipped = agents.map(|side| {
            side.map(|(catalog, agent)| {
                let digests = agent.languages.iter().map(|it| {
                    Bundle::assemble(catalog, agent, it, &self.project.counter)
                        .digest()
                        .to_owned()
                });
                (Vec::from_iter(digests), &catalog.settings.formats)
            })
        });
        let has_changed =
            matches!(self.request.source, Source::Sources) && shipped[0] != shipped[1];
        let is_shared = |path: &ProjectPath| &**path == Settings::FILE || path.stem() == ".meta";
        dirty
            .iter()
            .filter(|path| {
                own.contains(path) || real.contains(path) || has_changed && is_shared(path)
            })
            .collect()
    }

    /// A clone must get all of a release.
    pub fn require_committable(self, change: &Change) -> Result<(), Error> {
        let Some(root) = self
            .project
            .files
            .root()
            .filter(|root| git::top(root).is_some() && !change.is_empty())
        else {
            return Ok(());
        };
        let written = Vec::from_iter(
            change
                .steps()
                .filter(|(_, step)| step.after.is_some())
                .map(|(path, _)| path),
        );
        let left_out =
            git::left_out(root, &self.released.folder(), &written).map_err(revision::failed)?;
        left_out.first().map_or(Ok(()), |path| {
            let hint = "take it out of `.gitignore`, or add `!/releases/**` to that; in a sparse checkout, add `releases` with `git sparse-checkout add`";
            Err(Error::refused(format!("git would leave `{path}` out of a commit, so a clone could not ship the release"), hint))
        })
    }

    /// An agent must not fall back on another language, or go on stating an old rule in its own,
    /// without a word.
    pub fn require_translated(self, due: &[Release], after: &Project) -> Result<(), Error> {
        let to = Some(&*self.request.to);
        let mut behind = BTreeSet::new();
        for release in due
            .iter()
            .filter(|_| self.is_from_sources() && !self.request.allow_stale)
        {
            let [old, new] = [self.project, after].map(|it| {
                Vec::from_iter(
                    it.environment(to)
                        .of(&release.source)
                        .iter()
                        .filter_map(|it| it.live.as_deref()),
                )
            });
            for bundle in &new {
                let earlier = old.iter().find(|it| it.language == bundle.language);
                behind.extend(stale_texts(&after.catalog, bundle, earlier.copied()));
            }
            behind.extend(self.stale_instructions(&release.source, &old, &new));
            behind.extend(
                self.released
                    .of(&release.source)
                    .into_iter()
                    .flat_map(|current| release.left_behind_since(current, &after.catalog)),
            );
        }
        if behind.is_empty() {
            return Ok(());
        }
        Err(Error::refused(
            format!(
                "these translations have fallen behind their originals: {}",
                listed(behind.iter().map(|path| format!("`{path}`")))
            ),
            "bring them up to date and run `katalog translations accept` on them, or pass `--allow-stale`",
        ))
    }

    /// The manifest of the agent `id`, if a translation in it is stale, or has no pin and stayed as
    /// it was while its original changed.
    fn stale_instructions(self, id: &str, old: &[&Bundle], new: &[&Bundle]) -> Option<String> {
        let agent = self
            .project
            .catalog
            .agent(id)?
            .in_environment(Some(&self.request.to));
        let has_changed = |bundle: &Bundle| {
            let texts = |it: &'_ Bundle| {
                Vec::from_iter(
                    it.agent
                        .inline
                        .all_delivered(&it.language)
                        .map(|(_, text)| text.to_owned()),
                )
            };
            old.iter()
                .find(|it| it.language == bundle.language)
                .map(|earlier| texts(earlier) != texts(bundle))
        };
        let is_original_edited = new.iter().any(|it| {
            agent.status_in(&it.language) == Some(TranslationStatus::Original)
                && has_changed(it) == Some(true)
        });
        let is_behind = |bundle: &&Bundle| match agent.status_in(&bundle.language) {
            Some(TranslationStatus::Stale) => has_changed(bundle) != Some(false),
            Some(TranslationStatus::Unpinned) => {
                is_original_edited && has_changed(bundle) == Some(false)
            }
            _ => false,
        };
        new.iter().any(is_behind).then(|| agent.path.to_string())
    }

    pub fn require_evals(self, due: &[Release]) -> Result<(), Error> {
        let (catalog, to) = (&self.project.catalog, &self.request.to);
        if due.is_empty()
            || matches!(self.request.source, Source::Revision(_))
            || !catalog.settings.environments[to].require_evals
        {
            return Ok(());
        }
        if self.request.skip_evals {
            return Err(Error::refused(
                format!("`{to}` has `require_evals: true`"),
                "leave out `--skip-evals`; a rollback with `--at` needs no evals",
            ));
        }
        let untested = due
            .iter()
            .filter_map(|it| catalog.agent(&it.source))
            .filter(|it| it.in_environment(Some(to)).evals.is_empty());
        match Vec::from_iter(untested.map(|it| format!("`{}`", it.id)))[..] {
            [] => Ok(()),
            ref ids => Err(Error::refused(
                format!(
                    "`{to}` has `require_evals: true`, and there is no eval for {}",
                    listed(ids)
                ),
                "add one under `evals` in the manifest",
            )),
        }
    }

    fn is_from_sources(self) -> bool {
        matches!(self.request.source, Source::Sources | Source::Files(_))
    }
}

/// The paths of the stale translations in whose place `bundle` gets an original that `earlier` did
/// not have.
fn stale_texts(catalog: &Catalog, bundle: &Bundle, earlier: Option<&Bundle>) -> Vec<String> {
    let texts = |it: &'_ Bundle| {
        let skills = it
            .skills
            .iter()
            .map(|(_, skill)| skill.delivered(&it.language));
        Vec::from_iter(
            it.entries
                .iter()
                .map(|entry| &entry.text)
                .chain(skills)
                .map(|text| text.sha256().to_owned()),
        )
    };
    let known = earlier.map(texts).unwrap_or_default();
    let new = bundle
        .documents(catalog)
        .zip(texts(bundle))
        .filter(|(_, hash)| !known.contains(hash));
    let shown = new.map(|(document, _)| (document, document.shown(&bundle.language)));
    shown
        .filter(|(document, text)| document.is_stale(text))
        .map(|(_, text)| text.path().to_string())
        .collect()
}
