//! Reads `agents/` into agents with their bindings.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError};

use rayon::prelude::*;

use super::bindings::Resolver;
use super::manifest::{Environments, EvalSettings, Instructions, Manifest};
use super::tools::Attachments;
use super::values::{self, ByLanguage, StatedAccess, Translatable};
use super::{Input, inline, runtime};
use crate::catalog::layout::{InputFolder, is_yaml, sidecar_owner};
use crate::catalog::{Access, Agent, Catalog, Eval, Settings};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::InputFile;
use crate::language::Language;
use crate::name;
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
    let read = |file: &InputFile| {
        let (source, mut diagnostics) = (input.files.source(file)?, Vec::new());
        let mut reader = Reader {
            source: &source,
            diagnostics: &mut diagnostics,
        };
        let agent = agents.read(&input.folders.above(&file.path).access, &mut reader);
        Ok((agent, source, diagnostics))
    };
    let is_sidecar = |file: &InputFile| {
        sidecar_owner(&file.path).is_some_and(|owner| input.files.file(owner).is_some())
    };
    let manifests = input
        .under(InputFolder::Agents)
        .par_iter()
        .filter(|file| is_yaml(&file.path) && !is_sidecar(file));
    let results: Vec<_> = manifests.map(read).collect();
    let named = agents
        .attachments
        .named
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    for result in results {
        match result {
            // A file of tools may stand beside the manifests.
            Ok((_, source, _)) if named.contains_key(&source.path) => {}
            Ok((agent, source, mut found)) => {
                diagnostics.append(&mut found);
                catalog
                    .manifests
                    .insert(source.path.clone(), Arc::new(source));
                catalog.agents.push(Arc::new(agent));
            }
            Err(diagnostic) => diagnostics.push(diagnostic),
        }
    }
    catalog.agents.sort_by(|a, b| a.id.cmp(&b.id));
    runtime::attach(
        input,
        |path| named.get(path).unwrap_or(path).clone(),
        catalog,
        diagnostics,
    );
}

impl Agents<'_> {
    fn read(&self, folder: &Access, reader: &mut Reader<'_>) -> Agent {
        let whole = 0..reader.source.text.len();
        let node = reader.read::<Node>(whole.clone());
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
                .push(empty.at(Location::file(&reader.source.path)).hint(hint));
        }
        let manifest = node
            .as_ref()
            .and_then(|node| Manifest::from_yaml(node, reader));
        let is_unreadable = manifest.is_none();
        let manifest = manifest.unwrap_or_default();
        let stated = StatedAccess {
            owner: manifest.owner.clone(),
            visibility: manifest.visibility.clone(),
            grants: manifest.grants.clone(),
        };
        let access = stated.resolve_known_keys(folder, whole, reader);
        let written = node.as_ref().map_or(&[][..], Node::entries);
        let mut agent = self.resolve(manifest.clone(), written, &access, reader);
        agent.is_unreadable = is_unreadable;
        agent.is_ambiguous = is_unreadable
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
            let variants = changes.map(|(name, changes)| {
                let changed =
                    manifest.overridden(changes, |name| self.resolver.canonical(name).to_owned());
                let variant = Agent {
                    is_ambiguous: agent.is_ambiguous,
                    ..self.resolve(changed, written, &access, reader)
                };
                (name::normalize(name.trim()), Arc::new(variant))
            });
            agent.variants = variants.collect();
        }
        agent
    }

    fn resolve(
        &self,
        manifest: Manifest,
        written: &[(Node, Node)],
        access: &Access,
        reader: &mut Reader<'_>,
    ) -> Agent {
        let (settings, path) = (self.settings, &reader.source.path);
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
        let inline = inline::read(&manifest, &languages, settings, reader);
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
            id: path.stem().to_owned(),
            slug: name::portable(path.stem()),
            path: path.clone(),
            name,
            description,
            inline,
            runtime,
            variables: manifest
                .variables
                .map(|written| runtime::variables(&written, reader)),
            access: access.clone(),
            model,
            model_name,
            languages,
            read_tool: manifest.read_tool.unwrap_or(true),
            knowledge: manifest.knowledge.unwrap_or_default().0,
            budget: manifest.budget,
            turns_per_month: turns_per_month.unwrap_or_default(),
            status: manifest.status.unwrap_or_default(),
            environments: environments.map(|names| names.value).unwrap_or_default(),
            evals: evals
                .filter_map(|settings| eval(settings, reader))
                .collect(),
            levels: manifest.checks.unwrap_or_default(),
            ..Agent::default()
        };
        let opening = self.instruction_files(manifest.instructions, reader);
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
        let opening = (!opening.is_empty())
            .then(|| ("instruction_files", opening.iter().map(canonical).collect()));
        let written = written.iter().filter_map(|(key, value)| {
            let key = Manifest::KEYS
                .iter()
                .find(|known| key.as_str() == Some(known))?;
            Some((*key, value.to_json()))
        });
        let context = context.0.iter().map(|(name, mode)| (canonical(name), mode));
        let skills = skills.iter().map(|skill| name::fold(&skill.value));
        agent.record_settings(written.chain(opening), context.collect(), skills.collect());
        agent
    }

    fn instruction_files(
        &self,
        written: Option<Spanned<Instructions>>,
        reader: &mut Reader<'_>,
    ) -> Vec<Spanned<String>> {
        let Some(Spanned { value, span }) = written else {
            return Vec::new();
        };
        match value {
            Instructions::Files(names) => return names,
            Instructions::Text(Translatable::Plain(text))
                if text.contains(['/', '.']) && self.resolver.is_file(&text) =>
            {
                let literal = Diagnostic::new(
                    Code::IgnoredSetting,
                    "the model gets this name as its instructions, and not the file's text",
                );
                reader.report(
                    &span,
                    literal.hint("for the file, put its name in `[` and `]`"),
                );
            }
            Instructions::Text(_) => {}
        }
        Vec::new()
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
            languages.iter().cloned().zip((0..).map(share)).collect()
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
                .collect()
        }
    }
}

fn eval(settings: Spanned<EvalSettings>, reader: &mut Reader<'_>) -> Option<Eval> {
    let EvalSettings {
        name,
        run,
        when,
        timeout,
    } = settings.value;
    let Some((name, run)) = name.zip(run) else {
        let incomplete = Diagnostic::new(Code::InvalidValue, "an eval needs a `name` and a `run`")
            .hint("write it as `{name: returns, run: \"./test.sh\"}`");
        reader.report(&settings.span, incomplete);
        return None;
    };
    let when = when.unwrap_or_default();
    Some(Eval {
        name,
        run,
        when,
        timeout,
    })
}
