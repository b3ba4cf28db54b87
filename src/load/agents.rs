//! Reads `agents/` into agents with their bindings.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError};

use foldhash::HashSet;

use super::bases::{self, Bases, Line, Written};
use super::bindings::Resolver;
use super::manifest::{Environments, Instructions, Manifest};
use super::tools::Attachments;
use super::values::{self, ByLanguage, StatedAccess, Translatable};
use super::{Input, inline, package_agents, runtime, subagents};
use crate::catalog::layout::{InputFolder, is_litter, is_yaml, sidecar_owner};
use crate::catalog::{Access, Agent, Catalog, Package, Settings};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::InputFile;
use crate::language::Language;
use crate::name;
use crate::order::{IntoMap, Order};
use crate::parallel;
use crate::text::source::Source;
use crate::yaml::{FromYaml, Node, Reader, Spanned, Value};

/// What reading any manifest needs.
struct Agents<'a> {
    settings: &'a Settings,
    resolver: Resolver<'a>,
    attachments: Attachments<'a>,
}

pub(super) fn read(input: &Input<'_>, catalog: &mut Catalog, diagnostics: &mut Vec<Diagnostic>) {
    let agents = Agents {
        settings: &catalog.settings,
        resolver: Resolver::new(catalog),
        attachments: Attachments::new(input.files),
    };
    let is_sidecar = |file: &InputFile| {
        sidecar_owner(&file.path).is_some_and(|owner| input.files.file(owner).is_some())
    };
    let manifests = input
        .under(InputFolder::Agents)
        .iter()
        .filter(|file| is_yaml(&file.path) && !is_sidecar(file));
    let parsed = parallel::map(manifests, |file| {
        let source = input.files.source(file)?;
        Ok(parse(
            source,
            &input.folders.above(&file.path).access,
            |_| {},
        ))
    });
    let mut written = Vec::new();
    for manifest in parsed {
        match manifest {
            Ok(manifest) => written.push(manifest),
            Err(unread) => diagnostics.push(unread),
        }
    }
    let of_packages = of_packages(input, catalog);
    let bases = Bases::new(written.iter().chain(&of_packages));
    let read = parallel::map(&written, |own| {
        let mut found = own.diagnostics.clone();
        let mut reader = Reader {
            source: &own.source,
            diagnostics: &mut found,
        };
        (agents.read(own, &bases, &mut reader), found)
    });
    let wanted = HashSet::from_iter(
        read.iter()
            .flat_map(|(agent, _)| &agent.subagents)
            .map(|it| name::fold(it.value.trim())),
    );
    let subagents = of_packages
        .iter()
        .filter(|it| wanted.contains(&name::fold(&it.id)));
    let package_agents = Vec::from_iter(subagents.map(|own| {
        let mut found = own.diagnostics.clone();
        let agent = agents.read(
            own,
            &bases,
            &mut Reader {
                source: &own.source,
                diagnostics: &mut found,
            },
        );
        diagnostics.extend(found.into_iter().filter(Diagnostic::is_error));
        Arc::new(agent)
    }));
    let named = agents
        .attachments
        .named
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    // What is wrong with a base is told there, and not again for each agent that extends it.
    let all = read
        .iter()
        .flat_map(|(agent, found)| found.iter().filter(|it| !is_inherited(agent, it)));
    let told = HashSet::from_iter(all.map(|it| (it.code, it.message.clone())));
    for ((agent, mut found), Written { source, .. }) in read.into_iter().zip(written) {
        // A file of tools may stand beside the manifests.
        if !named.contains_key(&source.path) {
            found.retain(|it| {
                !is_inherited(&agent, it) || !told.contains(&(it.code, it.message.clone()))
            });
            diagnostics.append(&mut found);
            catalog
                .manifests
                .insert(source.path.clone(), Arc::new(source));
            catalog.agents.push(Arc::new(agent));
        }
    }
    catalog.agents.order_by(|a, b| a.id.cmp(&b.id));
    catalog.package_agents = package_agents;
    diagnostics.extend(bases::doubled_variants(catalog));
    runtime::attach(
        input,
        |path| named.get(path).unwrap_or(path).clone(),
        catalog,
        diagnostics,
    );
}

/// The manifests that were pulled, each under its package's name. One that cannot be read has been
/// edited by hand, which is reported with its package.
fn of_packages(input: &Input<'_>, catalog: &Catalog) -> Vec<Written> {
    let mut all = Vec::new();
    for package in catalog.settings.packages.keys() {
        let folder = format!("{}{}", Package::folder(package), InputFolder::Agents);
        let paths = input.files.all_under(&folder.into()).into_iter();
        let manifests =
            paths.filter(|path| is_yaml(path) && !is_litter(path) && sidecar_owner(path).is_none());
        for source in manifests.filter_map(|path| input.files.source(&input.files.file(path)?).ok())
        {
            let own = parse(source, Access::ORG, |node| {
                package_agents::adopt(node, package, &catalog.settings)
            });
            all.push(Written {
                id: format!("{package}/{}", own.id),
                ..own
            });
        }
    }
    all
}

fn is_inherited(agent: &Agent, found: &Diagnostic) -> bool {
    let position = found
        .location
        .as_ref()
        .filter(|it| it.path == agent.path)
        .and_then(|it| it.position.as_ref());
    position.is_some_and(|it| agent.inherits(&(it.range.start..it.range.end)))
}

fn parse(source: Source, folder: &Access, adjust: impl FnMut(&mut Node)) -> Written {
    let (whole, mut diagnostics) = (0..source.text.len(), Vec::new());
    let reader = &mut Reader {
        source: &source,
        diagnostics: &mut diagnostics,
    };
    let mut node = reader.read::<Node>(whole.clone());
    node.iter_mut().for_each(adjust);
    if node
        .as_ref()
        .is_some_and(|it| it.value == Value::Null || it.value == Value::Map(Vec::new()))
    {
        let empty = Diagnostic::new(
            Code::EmptyManifest,
            "this manifest is empty, so its agent would have no prompt",
        );
        let hint = "give it `instructions` or `context`, write `status: draft`, or delete it";
        reader
            .diagnostics
            .push(empty.at(Location::file(&source.path)).hint(hint));
    }
    let manifest = node
        .as_ref()
        .and_then(|node| Manifest::from_yaml(node, reader));
    let stated = StatedAccess {
        owner: manifest.as_ref().and_then(|it| it.owner.clone()),
        visibility: manifest.as_ref().and_then(|it| it.visibility.clone()),
        grants: manifest.as_ref().and_then(|it| it.grants.clone()),
    };
    let access = stated.resolve_known_keys(folder, whole, reader);
    Written {
        id: source.path.stem().to_owned(),
        source,
        node,
        manifest,
        access,
        diagnostics,
    }
}

impl Agents<'_> {
    fn read<'w>(&self, own: &'w Written, bases: &Bases<'w>, reader: &mut Reader<'_>) -> Agent {
        let line = bases.of(own, reader);
        let is_unreadable = own.manifest.is_none() || line.is_none();
        let line = line.unwrap_or_default();
        let has_duplicate = |it: &Written| {
            it.diagnostics
                .iter()
                .any(|it| it.code == Code::DuplicateKey)
        };
        let (manifest, stale) = self.merged(own, &line);
        let plain = Agent {
            id: own.id.clone(),
            slug: name::portable(&own.id),
            path: own.source.path.clone(),
            base: manifest
                .extends
                .as_ref()
                .zip(line.0.first())
                .map(|(raw, base)| raw.with(base.id.clone())),
            variant: (!is_unreadable)
                .then(|| line.variant(&manifest, reader))
                .flatten(),
            // Its page would show what it has from its base to readers who may not see that.
            access: if is_unreadable && manifest.extends.is_some() {
                Access::undetermined()
            } else {
                line.access_of(own, reader)
            },
            is_unreadable,
            ..Agent::default()
        };
        let mut agent = self.resolve(
            plain.clone(),
            manifest.clone(),
            (own, &line, &stale),
            reader,
        );
        agent.is_ambiguous = is_unreadable
            || line.0.iter().copied().any(has_duplicate)
            || reader
                .diagnostics
                .iter()
                .any(|it| it.code == Code::DuplicateKey);
        if let Some(Environments::Overrides(overrides)) =
            manifest.environments.as_ref().map(|it| &it.value)
        {
            let changes = overrides
                .0
                .iter()
                .filter_map(|(name, changes)| Some((name, changes.clone()?)));
            let overridden = changes.map(|(name, changes)| {
                let changed =
                    manifest.overridden(changes, |name| self.resolver.canonical(name).to_owned());
                let plain = Agent {
                    is_ambiguous: agent.is_ambiguous,
                    ..plain.clone()
                };
                let there = self.resolve(plain, changed, (own, &line, &stale), reader);
                (name::normalize(name.trim()), Arc::new(there))
            });
            agent.overrides = overridden.into_map();
        }
        agent
    }

    /// The manifest `own` with all that it has from its bases, and the languages in which a base's
    /// texts are stale.
    fn merged(&self, own: &Written, line: &Line<'_>) -> (Manifest, Vec<Language>) {
        let (manifest, mut stale) = (own.manifest.clone().unwrap_or_default(), Vec::new());
        let Some(span) = manifest.extends.as_ref().map(|it| it.span.clone()) else {
            return (manifest, stale);
        };
        let canonical = |name: &str| self.resolver.canonical(name).to_owned();
        let inherited = line
            .0
            .iter()
            .rev()
            .fold(Manifest::default(), |above, base| {
                let mut manifest = base.manifest_at(&span).extending(&above, canonical);
                // The pins stay with the base, so what they call stale must not be passed on.
                let mut quiet = Reader {
                    source: &base.source,
                    diagnostics: &mut Vec::new(),
                };
                let texts = inline::read(&manifest, &[], self.settings, |_| None, &mut quiet);
                let pinned = texts.pins.keys();
                stale.extend(pinned.filter(|it| texts.is_stale(it)).cloned());
                manifest.retain_translations(|language| !texts.is_stale(language));
                manifest
            });
        (manifest.extending(&inherited, canonical), stale)
    }

    /// Adds all that `manifest` says to `plain`.
    fn resolve(
        &self,
        plain: Agent,
        manifest: Manifest,
        (own, line, stale): (&Written, &Line<'_>, &[Language]),
        reader: &mut Reader<'_>,
    ) -> Agent {
        let settings = self.settings;
        let mut languages = Vec::new();
        for language in manifest.languages.clone().unwrap_or_default().0 {
            let language = values::configured(language, &settings.languages, reader);
            languages.extend(language.filter(|language| !languages.contains(language)));
        }
        if languages.is_empty() {
            languages.push(settings.source_language().clone());
        }
        let environments = manifest
            .environments
            .as_ref()
            .map(|it| it.with(it.value.names()));
        if let Some(empty) = environments.as_ref().filter(|names| names.value.is_empty()) {
            let unclear = Diagnostic::new(Code::InvalidValue, "`environments` is empty")
                .hint("for all environments, remove the key; for none, set `status: draft`");
            reader.report(&empty.span, unclear);
        }
        let model_name = manifest
            .model
            .as_ref()
            .map(|it| it.with(it.value.trim().to_owned()))
            .filter(|it| !it.value.is_empty());
        let model = model_name
            .as_ref()
            .and_then(|name| settings.models.find(&name.value));
        let file = |name: &str| self.resolver.find(name);
        // A base is told of its stale translation, which is not missing.
        let expected = Vec::from_iter(languages.iter().filter(|it| !stale.contains(it)).cloned());
        let inline = inline::read(&manifest, &expected, settings, file, reader);
        let opening = manifest.instruction_files();
        self.warn_of_file_name(&manifest, reader);
        let runtime = runtime::read(&manifest, model.as_deref(), &self.attachments, reader);
        let [name, description] = [manifest.name, manifest.description].map(|text| {
            text.map(|text| text.resolve(&settings.languages, reader))
                .unwrap_or_default()
        });
        let turns_per_month = manifest
            .turns_per_month
            .map(|turns| turns_by_language(turns, &languages, reader));
        let evals = manifest.evals.unwrap_or_default().0.into_iter();
        let mut agent = Agent {
            name,
            description,
            inline,
            runtime,
            variables: manifest
                .variables
                .map(|written| runtime::variables(&written, reader)),
            model,
            model_name,
            languages,
            subagents: manifest.subagents.unwrap_or_default().0,
            coding_tools: subagents::settings(manifest.coding_tools.unwrap_or_default(), reader),
            read_tool: manifest.read_tool.unwrap_or(true),
            knowledge: manifest.knowledge.unwrap_or_default().0,
            budget: manifest.budget,
            turns_per_month: turns_per_month.unwrap_or_default(),
            status: manifest.status.unwrap_or_default(),
            environments: environments.map(|names| names.value).unwrap_or_default(),

            levels: manifest.checks.unwrap_or_default(),
            ..plain
        };
        evals.for_each(|it| super::evals::add(&mut agent, it, &settings.languages, reader));
        let context = manifest.context.unwrap_or_default().0;
        let skills = manifest.skills.unwrap_or_default().0;
        agent.bindings = self.resolver.bindings(&agent, &opening, &context, reader);
        agent.skills = self.resolver.skills(&agent, &skills, reader);

        agent.written_files = opening
            .iter()
            .chain(context.0.iter().map(|(name, _)| name))
            .cloned()
            .collect();
        agent.written_skills = skills.clone();

        let canonical = |name: &Spanned<String>| self.resolver.canonical(&name.value).to_owned();
        let places = Vec::from_iter(agent.inline.instructions.iter().map(|it| it.follows.len()));
        let placed = (!opening.is_empty() && !places.is_empty())
            .then(|| ("instruction_places", places.into()));
        let opening = (!opening.is_empty())
            .then(|| ("instruction_files", opening.iter().map(canonical).collect()));
        let written = own.entries().filter_map(|(key, value)| {
            let key = Manifest::KEYS
                .iter()
                .find(|known| key.as_str() == Some(known))?;
            Some((*key, value.to_json()))
        });
        let context = context.0.iter().map(|(name, mode)| (canonical(name), mode));
        let skills = skills.iter().map(|skill| name::fold(&skill.value));
        let bases = line.0.iter().map(|it| it.node.as_ref().map(Node::to_json));
        let bases =
            (!line.0.is_empty()).then(|| ("bases", serde_json::json!(Vec::from_iter(bases))));
        let written = written.chain(opening).chain(bases).chain(placed);
        agent.record_settings(written, context.collect(), skills.collect());
        agent
    }

    fn warn_of_file_name(&self, manifest: &Manifest, reader: &mut Reader<'_>) {
        if let Some(Spanned {
            value: Instructions::Text(Translatable::Plain(text)),
            span,
        }) = &manifest.instructions
            && text.contains(['/', '.'])
            && self.resolver.find(text).is_some()
        {
            let literal = Diagnostic::new(
                Code::IgnoredSetting,
                "the model gets this name as its instructions, and not the file's text",
            );
            reader.report(
                span,
                literal.hint("for the file, put its name in `[` and `]`"),
            );
        }
    }
}

fn turns_by_language(
    turns: ByLanguage<usize>,
    languages: &[Language],
    reader: &mut Reader<'_>,
) -> BTreeMap<Language, usize> {
    match turns {
        ByLanguage::Plain(all) => {
            let share = |at| all / languages.len() + usize::from(at < all % languages.len());
            languages.iter().cloned().zip((0..).map(share)).into_map()
        }
        ByLanguage::Each(turns) => {
            for (language, _) in turns
                .0
                .iter()
                .filter(|(it, _)| !languages.contains(&it.value))
            {
                let message = format!("this agent has no bundle in `{}`", language.value);
                let hint = "add the language to its `languages`, or remove these turns";
                reader.report(
                    &language.span,
                    Diagnostic::new(Code::UnknownLanguage, message).hint(hint),
                );
            }
            turns
                .0
                .into_iter()
                .map(|(language, turns)| (language.value, turns))
                .into_map()
        }
    }
}
