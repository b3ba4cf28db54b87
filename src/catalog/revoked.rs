//! What a server may go on giving out while the project has an error.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Access, Agent, Audience, Binding, Catalog, Document, Skill, SkillId, Status};
use crate::name;

impl Catalog {
    /// The catalogue, which had no error, without all that `now` has switched off, restricted or
    /// deleted. `now` has errors, so it is trusted only to take away, and never to add.
    pub fn without_revoked(&self, now: &Self) -> Self {
        let mut kept = self.clone();
        revoke_documents(&mut kept.files, &now.files);
        revoke_documents(&mut kept.docs, &now.docs);
        let skills: HashMap<_, _> = now
            .skills
            .iter()
            .map(|it| (it.original.path(), &**it))
            .collect();
        for skill in &mut kept.skills {
            let current = skills.get(skill.original.path()).copied();
            revoke_skill(Arc::make_mut(skill), current);
        }
        let agents = self.agents.iter().filter_map(|agent| {
            let current = now.agents.iter().find(|it| it.id == agent.id)?;
            let mut revoked = kept.revoke_bindings(agent, current, now);
            for (name, overridden) in &mut revoked.overrides {
                *overridden = Arc::new(kept.revoke_bindings(
                    overridden,
                    current.in_environment(Some(name)),
                    now,
                ));
            }
            Some(Arc::new(revoked))
        });
        kept.agents = agents.collect();
        kept.proposals
            .retain(|own| now.proposals.iter().any(|it| it.id == own.id));
        kept.images.retain(|path, _| now.images.contains_key(path));
        for (path, image) in &mut kept.images {
            image.access = image.access.shared_with(&now.images[path].access);
            image
                .shown_in
                .retain(|text| now.images[path].shown_in.contains(text));
        }
        kept
    }

    fn revoke_bindings(&self, before: &Agent, current: &Agent, now: &Self) -> Agent {
        let mut agent = before.clone();
        agent.access = before.access.shared_with(&current.access);
        let owners =
            [before, current].map(|it| it.access.owner.clone().or(before.access.owner.clone()));
        let may_see = |access: &Access| {
            owners
                .iter()
                .all(|owner| access.allows(&Audience::from(owner.clone())))
        };
        // What a manifest with a typo means is unknown, so all that its edited lines name is taken
        // away.
        let [old, new] =
            [self, now].map(|it| it.manifests.get(&before.path).map_or("", |it| &it.text));
        let [old_lines, new_lines] = [old, new].map(|text| text.lines().collect::<HashSet<_>>());
        let edited = old_lines
            .symmetric_difference(&new_lines)
            .filter(|_| current.is_ambiguous);
        let edited: Vec<_> = edited.map(|line| name::fold(line)).collect();
        let is_edited = |name: &str| {
            let name = name::fold(name);
            edited
                .iter()
                .any(|line| line.contains(&name) || line.contains('*'))
        };
        let delivered: foldhash::HashSet<_> = current
            .delivered()
            .map(|it| &now.file(it.file).name)
            .collect();
        agent.bindings.retain(|Binding { file, delivery, .. }| {
            let file = self.file(*file);
            let is_bound =
                (current.is_unreadable || delivered.contains(&file.name)) && !is_edited(&file.name);
            may_see(&file.access) && (!delivery.reaches_model() || (file.enabled && is_bound))
        });
        let is_kept = |id: &SkillId| {
            let skill = self.skill(*id);
            let is_named = current
                .all_skills()
                .any(|id| now.skill(id).name == skill.name);
            may_see(&skill.access)
                && skill.enabled
                && (current.is_unreadable || is_named)
                && !is_edited(&skill.name)
        };
        agent
            .extras
            .passages
            .retain(|it| current.extras.passages.contains(it));
        agent.skills.retain(is_kept);
        agent.preloaded.retain(is_kept);
        if !current.is_unreadable {
            agent
                .languages
                .retain(|language| current.languages.contains(language));
        }
        if !current.is_published() || is_edited("status:") || agent.languages.is_empty() {
            (agent.status, agent.languages) = (Status::Draft, before.languages.clone());
        }
        agent
    }
}

/// A deleted document is closed to everyone, since ids are places in the list.
fn revoke_documents(documents: &mut [Arc<Document>], now: &[Arc<Document>]) {
    for document in documents {
        let current = now
            .binary_search_by(|it| it.name.cmp(&document.name))
            .map(|at| &now[at]);
        let document = Arc::make_mut(document);
        match current {
            Ok(current) if current.original.path() == document.original.path() => {
                revoke_document(document, current)
            }
            _ => document.access = Access::undetermined(),
        }
    }
}

fn revoke_document(document: &mut Document, current: &Document) {
    document.access = document.access.shared_with(&current.access);
    document.enabled &= current.enabled;
    document
        .translations
        .retain(|text| current.text_in(&text.language).is_some());
}

fn revoke_skill(skill: &mut Skill, current: Option<&Skill>) {
    let Some(current) = current else {
        skill.document.access = Access::undetermined();
        return;
    };
    revoke_document(&mut skill.document, current);
    skill
        .files
        .retain(|file| current.files.iter().any(|it| it.name == file.name));
}
