//! What each page is made from, so that a build can skip those whose input is as it was.
//!
//! A page shows some items, and of each item its neighbours: the agents of a file, the files of an
//! agent, the headings that a text links to. A page that shows more must have no fingerprint, and is
//! then rendered by every build. The test `edits` holds the two against each other.

use std::sync::OnceLock;

use super::html::list;
use super::html::pager::CARDS;
use super::item::{Item, Section};
use super::page::{Content, Local};
use super::{Page, Site};
use crate::catalog::{Agent, FileId, SkillId, Text, View};
use crate::fingerprint::Fingerprint;
use crate::markdown::{self, Outline, Target};

/// Fingerprints that many pages share, each made on first use.
#[derive(Default)]
pub struct Inputs {
    frame: OnceLock<Fingerprint>,
    /// By the item's section and name.
    items: OnceLock<foldhash::HashMap<(Section, String), Memo>>,
}

#[derive(Default)]
struct Memo {
    alone: OnceLock<Fingerprint>,
    with_neighbours: OnceLock<Fingerprint>,
}

impl Site {
    /// While this stays the same, so do the bytes of `page`. `None` for one that may show anything.
    pub fn fingerprint(&self, page: &Page) -> Option<Fingerprint> {
        let shown = match &page.content {
            Content::ApiFile(id, file) => self.with_neighbours(&Item::File(*id, file.clone())),
            Content::Local(edition, local) => self.local(*edition, local)?,
            _ => return None,
        };
        Some(Fingerprint::of((self.frame(), shown)))
    }

    fn local(&self, edition: usize, page: &Local) -> Option<Fingerprint> {
        let place = || self.editions[edition].at(self, String::new());
        let cards = |section, part| {
            let items = CARDS.part(place().sorted(section), part);
            Fingerprint::of_each(items.map(|item| self.with_neighbours(item)))
        };
        let texts = self.inventory.text_files();
        Some(match page {
            Local::Item(item) => {
                Fingerprint::of((self.with_neighbours(item), self.linked_from(item)))
            }
            Local::PlainText(item @ Item::Agent(_)) | Local::MoreBindings(item, _) => {
                self.with_neighbours(item)
            }
            Local::PlainText(item) => self.alone(item),
            Local::SkillFile(skill, file) => {
                let file = &skill.files[*file];
                Fingerprint::of((
                    &file.source,
                    self.linked_from_body(&file.source.path, file.content()),
                ))
            }
            Local::List(Section::Context, 0) => return None,
            Local::List(section, part) => Fingerprint::of((
                cards(*section, *part),
                list::choice_values(&place(), *section),
            )),
            Local::ListCards(section, part) => cards(*section, *part),
            Local::Matrix(part) => {
                let tile = &self.inventory.tiles[*part];
                let files = tile.files.iter().filter_map(|id| file(&self.view, *id));
                let items = files.chain(tile.agents.iter().cloned().map(Item::Agent));
                let shown = Fingerprint::of_each(items.map(|item| self.with_neighbours(&item)));
                Fingerprint::of((shown, self.inventory.tiles.len()))
            }
            Local::SearchTexts(part) => {
                Fingerprint::of_each(texts[*part].iter().map(|item| self.alone(item)))
            }
            Local::SearchSegment(part) => {
                let items = self.inventory.segment(*part).map(|(_, item)| item);
                Fingerprint::of_each(items.map(|item| self.alone(item)))
            }
            Local::ListFacts(_)
            | Local::Translations(_)
            | Local::Health(_)
            | Local::Proposals(_) => return None,
        })
    }

    /// What any page may depend on: the settings, the look, and which pages there are to link to.
    fn frame(&self) -> Fingerprint {
        *self.inputs.frame.get_or_init(|| {
            let view = &self.view;
            let pages = self
                .inventory
                .all()
                .map(|item| (item.path(""), item.source_paths()));
            Fingerprint::of((
                (
                    view.settings_fingerprint(),
                    view.audience(),
                    view.overrides(),
                ),
                Fingerprint::of_each(view.images()),
                Fingerprint::of_each(pages),
            ))
        })
    }

    fn remembered(
        &self,
        item: &Item,
        slot: fn(&Memo) -> &OnceLock<Fingerprint>,
        make: impl Fn() -> Fingerprint,
    ) -> Fingerprint {
        let key = |item: &Item| (item.section(), item.name().to_owned());
        let all = || {
            self.inventory
                .all()
                .map(|item| (key(item), Memo::default()))
                .collect()
        };
        let memo = self.inputs.items.get_or_init(all).get(&key(item));
        memo.map_or_else(&make, |memo| *slot(memo).get_or_init(&make))
    }

    fn alone(&self, item: &Item) -> Fingerprint {
        self.remembered(
            item,
            |memo| &memo.alone,
            || match item {
                Item::File(_, document) | Item::Doc(document) => {
                    Fingerprint::of_each(document.texts().flat_map(|text| text.sources()))
                }
                Item::Skill(_, skill) => Fingerprint::of(&skill.text.source),
                Item::Agent(agent) => of_agent(agent),
            },
        )
    }

    fn with_neighbours(&self, item: &Item) -> Fingerprint {
        let (view, bundles) = (&self.view, &self.bundles);
        let agent = |agent| self.alone(&Item::Agent(std::sync::Arc::clone(agent)));
        self.remembered(
            item,
            |memo| &memo.with_neighbours,
            || {
                let neighbours = match item {
                    Item::File(id, _) => {
                        Fingerprint::of_each(view.bindings_of(*id).map(|carrier| {
                            let shares = bundles
                                .costs(carrier.agent)
                                .map(|(_, cost)| cost.of_file(*id));
                            (agent(carrier.agent), Fingerprint::of_each(shares))
                        }))
                    }
                    Item::Skill(id, _) => {
                        Fingerprint::of_each(self.inventory.users_of(*id, view).iter().map(agent))
                    }
                    Item::Agent(agent) => {
                        let files = agent
                            .bindings
                            .iter()
                            .map(|binding| file(view, binding.file));
                        let skills = agent.all_skills().map(|id| skill(view, id));
                        let carried = files
                            .chain(skills)
                            .map(|item| item.map(|item| self.alone(&item)));
                        Fingerprint::of((Fingerprint::of_each(carried), bundles.fingerprint(agent)))
                    }
                    Item::Doc(_) => return self.alone(item),
                };
                Fingerprint::of((self.alone(item), neighbours))
            },
        )
    }

    /// The items whose headings the texts of `item` link to.
    fn linked_from(&self, item: &Item) -> Fingerprint {
        let of_text = |text: &Text| match markdown::may_link_locally(text.body()) {
            true => Some(self.linked(text.path(), text.outline())),
            false => None,
        };
        match item {
            Item::File(_, document) | Item::Doc(document) => {
                Fingerprint::of_each(document.texts().map(|text| of_text(text)))
            }
            Item::Skill(_, skill) => Fingerprint::of(of_text(&skill.text)),
            Item::Agent(agent) => {
                let bodies = agent.instructions.iter();
                Fingerprint::of_each(
                    bodies.map(|(_, body)| self.linked_from_body(&agent.path, body)),
                )
            }
        }
    }

    fn linked_from_body(&self, source: &str, body: &str) -> Option<Fingerprint> {
        markdown::may_link_locally(body).then(|| self.linked(source, &Outline::of(body)))
    }

    fn linked(&self, source: &str, outline: &Outline) -> Fingerprint {
        let targets = outline
            .links
            .iter()
            .filter_map(|link| match Target::of(&link.url) {
                Target::Local {
                    path,
                    fragment: Some(_),
                } => Target::candidates(source, &path)
                    .find_map(|path| self.inventory.by_source(&path)),
                _ => None,
            });
        Fingerprint::of_each(targets.map(|item| self.alone(item)))
    }
}

fn of_agent(agent: &Agent) -> Fingerprint {
    let bindings = agent
        .bindings
        .iter()
        .map(|it| (it.file, it.mode, it.delivery, &it.paths));
    let skills = (&agent.skills, &agent.preloaded);
    Fingerprint::of((
        &agent.version,
        agent.origin,
        skills,
        Fingerprint::of_each(bindings),
    ))
}

fn file(view: &View, id: FileId) -> Option<Item> {
    Some(Item::File(id, view.file(id)?.clone()))
}

fn skill(view: &View, id: SkillId) -> Option<Item> {
    Some(Item::Skill(id, view.skill(id)?.clone()))
}
