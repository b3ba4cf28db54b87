//! The agents as each environment has them.
//!
//! Every page is seen through one lens. An item has a further page only for a lens through which it
//! looks different, so a project whose environments are alike has one page for each item.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::item::{Item, Section};
use super::matrix_pages::MatrixPage;
use crate::bundle::{AudienceBundles, Carried};
use crate::catalog::{Agent, FileId, SkillId, Text, View};
use crate::deployment::{Deployments, Environment};
use crate::name::{self, ProjectPath};
use crate::order::IntoSet;
use crate::parallel;
use crate::text::fingerprint::Fingerprint;

pub struct Lens {
    /// `None` stands for the manifests without their overrides, drafts included.
    pub environment: Option<String>,
    pub is_gated: bool,
    pub view: View,
    pub bundles: AudienceBundles,
    pub matrix_pages: Vec<MatrixPage>,
    /// What sets the paths of its pages apart.
    pub mark: String,
    users: OnceLock<Users>,
}

pub struct Lenses {
    /// Never empty. A reader starts with the first.
    pub all: Vec<Lens>,
    /// The environments that the settings or a visible agent name.
    pub environments: Vec<String>,
    /// The groups of each item that does not look the same through all lenses, by its slug.
    items: HashMap<Section, HashMap<String, Groups>>,
    pub matrix: Groups,
    alike: Groups,
}

/// For each lens, the first one that shows the same. An agent has `None` where it does not run.
pub type Groups = Vec<Option<usize>>;

/// The visible agents that have something in common.
#[derive(Default)]
pub struct Users {
    of_skill: HashMap<SkillId, Vec<Arc<Agent>>>,
    pub of_tool_file: HashMap<ProjectPath, Vec<Arc<Agent>>>,
    pub extending: HashMap<String, Vec<Arc<Agent>>>,
    pub handing_to: HashMap<String, Vec<Arc<Agent>>>,
}

impl Lenses {
    /// Readers start with the environment `wanted`, or else with the one that users get. Where the
    /// site `is_editable`, they start with the sources, since those are what an edit changes.
    pub fn new(
        view: &View,
        deployments: &Deployments,
        wanted: Option<&str>,
        is_editable: bool,
        is_export_outdated: bool,
    ) -> Self {
        let named = view
            .agents()
            .flat_map(|agent| &agent.environments)
            .chain(view.settings().environments.keys());
        let environments = Vec::from_iter(named.into_set().into_iter().cloned());
        let is_special = |agent: &Arc<Agent>| {
            !agent.overrides.is_empty() || environments.iter().any(|name| !agent.runs_in(name))
        };
        let do_differ =
            view.settings().released().next().is_some() || view.agents().any(is_special);
        let mut shown = Vec::from_iter(
            environments
                .iter()
                .filter(|_| do_differ)
                .map(|name| deployments.get(Some(name))),
        );
        shown.retain(|it| {
            it.name.as_deref() == wanted || it.deployments.iter().any(|it| it.live.is_some())
        });
        shown.push(deployments.get(None));
        let rank = |it: &&Environment| {
            let name = it.name.as_deref();
            (
                is_editable && name.is_some(),
                wanted.is_none() || name != wanted,
                it.distance_from_users(),
            )
        };
        let first = shown
            .iter()
            .enumerate()
            .min_by_key(|(_, it)| rank(it))
            .map_or(0, |(at, _)| at);
        shown[..=first].rotate_right(1);
        let all = parallel::map(shown, |environment| {
            Lens::new(view, environment, is_export_outdated)
        });
        let mut lenses = Self {
            alike: vec![Some(0); all.len()],
            matrix: vec![Some(0)],
            all,
            environments,
            items: HashMap::default(),
        };
        if lenses.all.len() > 1 {
            lenses.group(view);
        }
        lenses
    }

    /// Whether pages have to say which environment they are for.
    pub fn are_named(&self) -> bool {
        self.all.len() > 1
    }

    /// The lens of the manifests without their overrides, which every site has.
    pub fn sources(&self) -> &Lens {
        self.all
            .iter()
            .find(|it| it.environment.is_none())
            .unwrap_or(&self.all[0])
    }

    pub fn groups(&self, section: Section, slug: &str) -> &Groups {
        self.items
            .get(&section)
            .and_then(|all| all.get(slug))
            .unwrap_or(&self.alike)
    }

    /// The lenses for which `item` has a page. The first has the plain path.
    pub fn pages_of(&self, item: &Item) -> impl Iterator<Item = usize> {
        firsts(self.groups(item.section(), item.slug()))
    }

    /// What follows the stem in the path of the page that shows `groups` through the lens `at`.
    pub fn mark(&self, groups: &Groups, at: usize) -> &str {
        let own = groups[at].filter(|own| Some(*own) != firsts(groups).next());
        own.map_or("", |own| &self.all[own].mark)
    }

    /// The lens `at`, or for an agent that it lacks, the first that has it.
    pub fn showing(&self, agent: &Agent, at: usize) -> Option<(&Lens, &Arc<Agent>)> {
        self.all[at..=at]
            .iter()
            .chain(&self.all)
            .find_map(|lens| Some((lens, lens.view.agent(&agent.id)?)))
    }

    fn group(&mut self, view: &View) {
        let prints = parallel::map(&self.all, Lens::fingerprints);
        let files = view
            .files()
            .map(|(id, it)| (Section::Context, &it.slug, Carried::File(id)));
        for (section, slug, carried) in files.chain(
            view.skills()
                .map(|(id, it)| (Section::Skills, &it.slug, Carried::Skill(id))),
        ) {
            let groups = grouped(prints.iter().map(|(_, parts)| Some(parts.get(&carried))));
            self.items
                .entry(section)
                .or_default()
                .extend((groups != self.alike).then(|| (slug.clone(), groups)));
        }
        for agent in view.agents() {
            let groups = grouped(prints.iter().map(|(agents, _)| agents.get(&*agent.id)));
            self.items
                .entry(Section::Agents)
                .or_default()
                .extend((groups != self.alike).then(|| (agent.slug.clone(), groups)));
        }
        self.matrix = grouped(prints.iter().map(|(agents, _)| Some(agents)));
    }
}

impl Lens {
    fn new(view: &View, environment: &Environment, is_export_outdated: bool) -> Self {
        let bundles = environment.deployments.iter().filter_map(|it| {
            if environment.name.is_some() {
                it.live.as_ref()
            } else {
                it.source.as_ref()
            }
        });
        let mut agents = Vec::from_iter(bundles.clone().map(|it| &it.agent));
        agents.dedup_by_key(|it| &it.id);
        let view = if environment.name.is_some() {
            view.with_agents(agents.into_iter())
        } else {
            view.clone()
        };
        Self {
            mark: environment
                .name
                .as_deref()
                .map_or("~sources".to_owned(), |name| {
                    format!("~in-{}", name::portable(name))
                }),
            environment: environment.name.clone(),
            is_gated: environment.is_gated,
            bundles: AudienceBundles::new(view.clone(), bundles, is_export_outdated),
            matrix_pages: MatrixPage::all(&view),
            users: OnceLock::new(),
            view,
        }
    }

    /// The version of `today`, a text of the file `id`, that this environment ships.
    pub fn shipped<'a>(&'a self, id: FileId, today: &'a Text) -> &'a Text {
        let carriers = self.view.carriers(id).take_while(|_| self.is_gated);
        let mut released = carriers.filter_map(|it| {
            self.bundles
                .released_text(it.agent, &today.language, Carried::File(id))?
        });
        released
            .find(|it| it.language == today.language)
            .unwrap_or(today)
    }

    pub fn users_of(&self, skill: SkillId) -> &[Arc<Agent>] {
        self.users().of_skill.get(&skill).map_or(&[], Vec::as_slice)
    }

    pub fn users(&self) -> &Users {
        self.users.get_or_init(|| {
            let mut users = Users::default();
            for agent in self.view.agents() {
                for skill in agent.all_skills() {
                    users.of_skill.entry(skill).or_default().push(agent.clone());
                }
                for file in &agent.runtime.tool_files {
                    users
                        .of_tool_file
                        .entry(file.value.source.path.clone())
                        .or_default()
                        .push(agent.clone());
                }
                if let Some(base) = &agent.base {
                    users
                        .extending
                        .entry(base.value.clone())
                        .or_default()
                        .push(agent.clone());
                }
                for target in &agent.runtime.handoffs {
                    users
                        .handing_to
                        .entry(target.value.clone())
                        .or_default()
                        .push(agent.clone());
                }
            }
            users
        })
    }

    /// What each agent's page depends on in this environment, and the same for each file and skill.
    fn fingerprints(&self) -> (HashMap<&str, Fingerprint>, HashMap<Carried, Fingerprint>) {
        let mut parts = HashMap::default();
        let mut add = |carried, own: Fingerprint| {
            _ = parts
                .entry(carried)
                .and_modify(|all| *all = Fingerprint::of((*all, own)))
                .or_insert(own)
        };
        let agents = self.view.agents().map(|agent| {
            let bindings = agent
                .bindings
                .iter()
                .map(|it| (it.file, it.delivery, it.as_instructions));
            bindings.clone().for_each(|binding| {
                add(
                    Carried::File(binding.0),
                    Fingerprint::of((&agent.id, binding)),
                )
            });
            let settings = (
                agent.budget.as_ref().map(|it| it.value),
                &agent.turns_per_month,
                Fingerprint::of_each(bindings),
            );
            (
                &*agent.id,
                Fingerprint::of((self.bundles.fingerprints(agent, &mut add), settings)),
            )
        });
        (agents.collect(), parts)
    }
}

/// The lenses that stand for their groups.
pub fn firsts(groups: &Groups) -> impl Iterator<Item = usize> {
    groups
        .iter()
        .enumerate()
        .filter(|(at, first)| **first == Some(*at))
        .map(|(at, _)| at)
}

fn grouped<T: PartialEq>(prints: impl Iterator<Item = Option<T>>) -> Groups {
    let prints = Vec::from_iter(prints);
    prints
        .iter()
        .map(|own| prints.iter().position(|it| own.is_some() && it == own))
        .collect()
}
