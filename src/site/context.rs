//! The page that is being rendered, and the only ways to turn data into its bytes.
//!
//! A page's cache key is the hash of the data that it is rendered from. Slow steps, such as
//! Markdown, stand in that data as a [`Lazy`] value, which hashes as its input. So no list of what
//! each page depends on has to be kept in step with the renderers.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use serde::{Serialize, Serializer};
use tera::{Context, TeraResult};

use super::item::{Item, Phrase, Section};
use super::lens::{Groups, Lens};
use super::locale::Locale;
use super::nav::Nav;
use super::{LanguageSite, Site};
use crate::bundle::Cost;
use crate::catalog::{Agent, AgentOrigin, Audience, Document, Skill};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::{Language, Localized};
use crate::llm::{Encoding, Tokens};
use crate::order::IntoMap;
use crate::text::fingerprint::Fingerprint;

/// The bytes of a page, or `None` where the caller has them already.
pub type Rendered = Result<Option<Vec<u8>>, Diagnostic>;

/// Links are relative to this page, so the site works from any folder.
pub struct PageContext<'a> {
    pub site: &'a Site,
    pub language: &'a Language,
    pub locale: &'a Locale,
    pub lens: &'a Lens,
    /// The place of `lens` among the site's.
    pub lens_at: usize,
    /// The page's path within the language's folder.
    pub path: String,
    /// The way from here to the language's folder is empty, or ends in `/`.
    pub home: String,
    local: &'a LanguageSite,
    /// Whether the caller has the page that is made from data with this fingerprint.
    is_known: &'a dyn Fn(Fingerprint) -> bool,
}

/// A value that is worked out only when it is rendered. Its function can capture nothing, so the
/// input is all that it depends on.
pub struct Lazy<I, O>(pub I, pub fn(&I) -> O);

/// What a page says of itself.
pub struct Head<'a> {
    /// The page belongs to this entry of the navigation.
    pub section: &'a str,
    pub title: Phrase<'a>,
    pub description: Option<Phrase<'a>>,
    pub name: Option<&'a str>,
    /// Empty where the page holds for every environment, or the project's environments are alike.
    pub environments: Vec<Choice<'a>>,
}

/// One environment that a page is for, or that has a page of its own.
#[derive(Hash, Serialize)]
pub struct Choice<'a> {
    pub name: &'a str,
    pub href: String,
    pub current: bool,
}

/// A link to an item.
#[derive(Hash, Serialize)]
pub struct Reference<'a> {
    pub title: Phrase<'a>,
    pub name: &'a str,
    pub href: String,
}

/// Tera is slow to take a flattened struct, so this repeats the fields of [`Head`].
#[derive(Hash, Serialize)]
struct PageData<'a> {
    section: &'a str,
    title: Phrase<'a>,
    description: Option<Phrase<'a>>,
    name: Option<&'a str>,
    environments: Vec<Choice<'a>>,
    path: &'a str,
    home: &'a str,
    root: String,
}

#[derive(Hash, Serialize)]
struct Shared<'a> {
    site: SiteData<'a>,
    t: BTreeMap<String, &'a str>,
}

#[derive(Hash, Serialize)]
struct SiteData<'a> {
    title: &'a str,
    lang: &'a Language,
    right_to_left: bool,
    base_url: Option<&'a str>,
    encoding: Encoding,
    audience: Option<String>,
    logo: &'a str,
    version: &'a str,
    languages: Vec<LanguageData<'a>>,
    sections: Vec<SectionData<'a>>,
    /// The labels in this language, by tag and by team.
    tags: BTreeMap<&'a str, &'a str>,
    teams: BTreeMap<&'a str, &'a str>,
    editor: Option<EditorData<'a>>,
}

#[derive(Hash, Serialize)]
struct EditorData<'a> {
    /// The id and the title of each agent that can be given a file.
    agents: Vec<(&'a str, Phrase<'a>)>,
}

#[derive(Hash, Serialize)]
struct LanguageData<'a> {
    code: &'a Language,
    name: &'a str,
}

#[derive(Hash, Serialize)]
struct SectionData<'a> {
    key: &'a str,
    path: String,
    label: &'a str,
}

impl<'a> PageContext<'a> {
    pub(super) fn new(
        site: &'a Site,
        language: usize,
        lens_at: usize,
        path: String,
        is_known: &'a dyn Fn(Fingerprint) -> bool,
    ) -> Self {
        let local = &site.languages[language];
        let home = "../".repeat(path.matches('/').count());
        Self {
            site,
            language: &local.language,
            locale: &local.locale,
            lens: &site.lenses.all[lens_at],
            lens_at,
            path,
            home,
            local,
            is_known,
        }
    }

    /// Renders `template` with the fields of `data`, and with `page`, `site` and `t`.
    pub fn html(&self, template: &str, head: Head<'_>, data: impl Hash + Serialize) -> Rendered {
        let page = PageData {
            section: head.section,
            title: head.title,
            description: head.description,
            name: head.name,
            environments: head.environments,
            path: &self.path,
            home: &self.home,
            root: [&self.home, "../"].concat(),
        };
        self.unless_known(template, Some(page), &data)
    }

    /// Renders `template` without `page`.
    pub fn one(&self, template: &str, data: impl Hash + Serialize) -> Rendered {
        self.unless_known(template, None, &data)
    }

    /// Renders `template` without `page`, and without a look at any cache.
    pub fn render(&self, template: &str, data: &impl Serialize) -> Result<Vec<u8>, Diagnostic> {
        self.filled(template, None, Context::from_serialize(data))
    }

    fn unless_known(
        &self,
        template: &str,
        page: Option<PageData<'_>>,
        data: &(impl Hash + Serialize),
    ) -> Rendered {
        let shared = self.local.fingerprint.get_or_init(|| {
            Fingerprint::of((self.shared_data(), &self.site.templates, self.locale))
        });
        if (self.is_known)(Fingerprint::of((shared, template, &page, data))) {
            return Ok(None);
        }
        self.filled(template, page, Context::from_serialize(data))
            .map(Some)
    }

    fn filled(
        &self,
        template: &str,
        page: Option<PageData<'_>>,
        data: TeraResult<Context>,
    ) -> Result<Vec<u8>, Diagnostic> {
        let mut context =
            data.map_err(|error| Diagnostic::new(Code::BrokenTemplate, error.to_string()))?;
        if let Some(page) = page {
            context.insert("page", &page);
        }
        context.extend(self.shared().clone());
        self.site
            .templates
            .render(template, &context, &self.local.locale)
    }

    /// Makes a file that needs no template.
    pub fn file(&self, bytes: Lazy<impl Hash, Vec<u8>>) -> Rendered {
        Ok((!(self.is_known)(Fingerprint::of(&bytes))).then(|| bytes.get()))
    }

    /// The address from here of `path` in the language's folder.
    pub fn href(&self, path: &str) -> String {
        [&self.home, path].concat()
    }

    pub fn item_head(&self, item: &'a Item) -> Head<'a> {
        Head {
            section: item.section().into_str(),
            title: item.title(self.language),
            description: item.description(self.language),
            name: Some(item.name()),
            environments: match item {
                Item::Doc(_) => Vec::new(),
                _ => self.choices(
                    &item.path(""),
                    self.site.lenses.groups(item.section(), item.slug()),
                ),
            },
        }
    }

    /// The head of a page of our own, from the strings `title-KEY` and `lead-KEY`.
    pub fn own_head(&self, key: &'a str) -> Head<'a> {
        let phrase =
            |prefix: &str| Phrase::new(self.locale.text(&format!("{prefix}-{key}")), self.language);
        Head {
            section: key,
            title: phrase("title"),
            description: Some(phrase("lead")),
            name: None,
            environments: Vec::new(),
        }
    }

    /// The page at `stem` for each environment.
    pub fn choices(&self, stem: &str, groups: &Groups) -> Vec<Choice<'a>> {
        let lenses = &self.site.lenses;
        let shown = lenses
            .all
            .iter()
            .enumerate()
            .filter(|(at, _)| lenses.are_named() && groups[*at].is_some());
        let choice = |(at, lens)| Choice {
            name: self.name_of(lens),
            href: self.href(&format!("{stem}{}.html", lenses.mark(groups, at))),
            current: groups[at] == groups[self.lens_at],
        };
        shown.map(choice).collect()
    }

    pub fn name_of(&self, lens: &'a Lens) -> &'a str {
        lens.environment
            .as_deref()
            .unwrap_or(self.locale.text("the-sources"))
    }

    /// The path of this environment's matrix, without `.html`.
    pub fn matrix_stem(&self) -> String {
        let lenses = &self.site.lenses;
        format!("bindings{}", lenses.mark(&lenses.matrix, self.lens_at))
    }

    /// The path of an item's page for this environment, without `.html`.
    pub fn stem(&self, section: Section, slug: &str) -> String {
        [section.into_str(), "/", slug, self.mark(section, slug)].concat()
    }

    fn mark(&self, section: Section, slug: &str) -> &'a str {
        let lenses = &self.site.lenses;
        if self.lens_at == 0 {
            ""
        } else {
            lenses.mark(lenses.groups(section, slug), self.lens_at)
        }
    }

    pub fn reference(&self, item: &'a Item) -> Reference<'a> {
        self.link(
            item.section(),
            item.slug(),
            item.title(self.language),
            item.name(),
        )
    }

    pub fn agent_reference(&self, agent: &'a Agent) -> Reference<'a> {
        let title = Phrase::agent(agent, self.language);
        self.link(Section::Agents, &agent.slug, title, &agent.id)
    }

    pub fn file_reference(&self, file: &'a Document) -> Reference<'a> {
        let title = Phrase::document(file, self.language);
        self.link(Section::Context, &file.slug, title, &file.name)
    }

    pub fn skill_reference(&self, skill: &'a Skill) -> Reference<'a> {
        let title = Phrase::skill(skill, self.language);
        self.link(Section::Skills, &skill.slug, title, &skill.name)
    }

    fn link(
        &self,
        section: Section,
        slug: &str,
        title: Phrase<'a>,
        name: &'a str,
    ) -> Reference<'a> {
        let mark = self.mark(section, slug);
        let href = [&self.home, section.into_str(), "/", slug, mark, ".html"].concat();
        Reference { title, name, href }
    }

    /// The cost of the agent's bundle that this language's pages describe.
    pub fn cost(&self, agent: &Agent) -> Option<&'a Cost> {
        let elsewhere = || {
            self.site
                .lenses
                .showing(agent, self.lens_at)?
                .0
                .bundles
                .cost(agent, self.language)
        };
        self.lens
            .bundles
            .cost(agent, self.language)
            .or_else(elsewhere)
    }

    /// What a text counts, or what each of an agent's turns starts with. No model gets a docs page,
    /// so none is counted.
    pub fn tokens(&self, item: &Item) -> Option<Tokens> {
        match item {
            Item::Agent(agent) => Some(self.cost(agent).map(Cost::turn).unwrap_or_default()),
            Item::Doc(_) => None,
            _ => Some(Tokens::exact(self.site.tokens(item.text(self.language)?))),
        }
    }

    /// The items of a section in the order of their cards.
    pub fn sorted(&self, section: Section) -> &'a [Item] {
        self.local.sorted[section as usize].get_or_init(|| {
            let items = self.site.items.section(section).iter();
            let mut titled: Vec<_> = items
                .map(|item| (item.title(self.language).text, item))
                .collect();
            self.locale.sort(&mut titled, |(title, _)| title);
            titled.into_iter().map(|(_, item)| item.clone()).collect()
        })
    }

    /// Some context files in that order. Comparing their titles again would take longer.
    pub fn sorted_files(&self, files: &'a [Item]) -> Vec<&'a Item> {
        let ranks = self.local.ranks.get_or_init(|| {
            let all = self.sorted(Section::Context).iter();
            all.map(Item::carried).zip(0..).collect()
        });
        let mut files = Vec::from_iter(files);
        files.sort_by_cached_key(|it| ranks.get(&it.carried()));
        files
    }

    pub fn nav(&self) -> &'a Nav {
        self.local
            .nav
            .get_or_init(|| Nav::new(&self.site.view, self.language, self.locale))
    }

    /// What `labels` calls `key` in this language, or else `key` itself.
    pub fn label(&self, labels: &'a BTreeMap<String, Localized>, key: &'a str) -> &'a str {
        let label = labels.get(key).and_then(|it| it.pick(self.language));
        let is_readable = |own: &Language| {
            [self.language, self.site.view.settings().source_language()]
                .iter()
                .any(|it| it.primary() == own.primary())
        };
        label
            .filter(|(own, _)| is_readable(own))
            .map_or(key, |(_, label)| label)
    }

    fn shared(&self) -> &'a Context {
        let copies = &self.local.shared;
        copies[rayon::current_thread_index().unwrap_or_default() % copies.len()]
            .get_or_init(|| Context::from_serialize(&self.shared_data()).unwrap_or_default())
    }

    fn shared_data(&self) -> Shared<'a> {
        let (site, locale) = (self.site, self.locale);
        let settings = site.view.settings();
        let entry = |key, stem| SectionData {
            key,
            path: format!("{stem}.html"),
            label: locale.text(&format!("nav-{key}")),
        };
        let has = |section| !site.items.section(section).is_empty();
        let front = self
            .nav()
            .page_from(0)
            .map_or("docs".into(), |page| format!("docs/{}", page.slug));
        let sections = [
            ("context", "index", has(Section::Context)),
            ("agents", "agents", has(Section::Agents)),
            (
                "bindings",
                "bindings",
                has(Section::Context) && has(Section::Agents),
            ),
            ("skills", "skills", has(Section::Skills)),
            ("docs", &front, has(Section::Docs)),
            (
                "translations",
                "translations",
                site.languages.len() > 1 && site.items.translated().next().is_some(),
            ),
            (
                "environments",
                "environments",
                settings.released().next().is_some(),
            ),
            (
                "changes",
                "changes",
                site.history
                    .as_ref()
                    .is_some_and(|it| !it.entries.is_empty()),
            ),
            ("health", "health", !site.diagnostics.is_empty()),
        ];
        let sections = sections
            .into_iter()
            .filter(|it| it.2)
            .map(|(key, stem, _)| entry(key, stem))
            .collect();
        let [tags, teams] = [&settings.labels.tags, &settings.labels.teams].map(|labels| {
            labels
                .keys()
                .map(|key| (&**key, self.label(labels, key)))
                .into_map()
        });
        let languages = site.languages.iter().map(|local| LanguageData {
            code: &local.language,
            name: local.locale.text("language-name"),
        });
        let site = SiteData {
            title: &self.local.title,
            lang: self.language,
            right_to_left: locale.is_right_to_left,
            base_url: settings.base_url.as_deref(),
            encoding: settings.encoding,
            audience: match site.view.audience() {
                Audience::Org => None,
                Audience::Team(team) => Some(locale.with("audience", [("team", &**team)])),
            },
            logo: &site.theme.logo,
            version: &site.theme.version,
            languages: languages.collect(),
            sections,
            tags,
            teams,
            editor: site.is_editable.then(|| {
                let agents = site
                    .view
                    .agents()
                    .filter(|it| it.origin == AgentOrigin::Manifest);
                let mut agents =
                    Vec::from_iter(agents.map(|it| (&*it.id, Phrase::agent(it, self.language))));
                locale.sort(&mut agents, |(_, title)| &title.text);
                EditorData { agents }
            }),
        };
        Shared {
            site,
            t: locale.texts(),
        }
    }
}

impl<I, O> Lazy<I, O> {
    pub fn get(&self) -> O {
        self.1(&self.0)
    }
}

impl<I: Hash, O> Hash for Lazy<I, O> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl<I, O: Serialize> Serialize for Lazy<I, O> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.get().serialize(serializer)
    }
}
