//! Reads `agents/` into agents with their bindings.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::Input;
use super::bindings::Resolver;
use super::manifest::{EvalSettings, Manifest};
use super::values::{self, ByLanguage, StatedAccess, Translatable};
use crate::catalog::layout::{InputFolder, is_yaml};
use crate::catalog::{Access, Agent, Catalog, Eval, Settings};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::InputFile;
use crate::language::{Language, Localized};
use crate::name;
use crate::text::source::Source;
use crate::yaml::{FromYaml, Node, Reader, Spanned, Value};

pub(super) fn read(input: &Input<'_>, catalog: &mut Catalog, diagnostics: &mut Vec<Diagnostic>) {
    let resolver = Resolver::new(catalog);
    let read = |file: &InputFile| {
        let source = input.files.source(file)?;
        let mut diagnostics = Vec::new();
        let mut reader = Reader {
            source: &source,
            diagnostics: &mut diagnostics,
        };
        let agent = agent(
            &catalog.settings,
            &input.folders.above(&file.path).access,
            &resolver,
            &mut reader,
        );
        Ok((agent, source, diagnostics))
    };
    let results: Vec<_> = input
        .under(InputFolder::Agents)
        .par_iter()
        .filter(|file| is_yaml(&file.path))
        .map(read)
        .collect();

    for result in results {
        match result {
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
}

fn agent(
    settings: &Settings,
    folder: &Access,
    resolver: &Resolver<'_>,
    reader: &mut Reader<'_>,
) -> Agent {
    let Source { path, text } = reader.source;
    let id = path.stem();
    let node = reader.read::<Node>(0..text.len());
    if node
        .as_ref()
        .is_some_and(|node| node.value == Value::Null || node.value == Value::Map(Vec::new()))
    {
        let empty = Diagnostic::new(
            Code::EmptyManifest,
            "this manifest is empty, so its agent would have no prompt",
        );
        reader.diagnostics.push(
            empty
                .at(Location::file(path))
                .hint("give it `instructions` or `context`, write `status: draft`, or delete it"),
        );
    }
    let manifest = node
        .as_ref()
        .and_then(|node| Manifest::from_yaml(node, reader));
    let is_readable = manifest.is_some();
    let manifest = manifest.unwrap_or_default();
    let stated = StatedAccess {
        owner: manifest.owner,
        visibility: manifest.visibility,
        grants: manifest.grants,
    };
    let access = stated.resolve_known_keys(folder, 0..text.len(), reader);
    let mut languages = Vec::new();
    for language in manifest.languages.unwrap_or_default().0 {
        let language = values::configured(language, &settings.languages, reader);
        languages.extend(language.filter(|language| !languages.contains(language)));
    }
    if languages.is_empty() {
        languages.push(settings.source_language().clone());
    }
    if let Some(empty) = manifest
        .environments
        .as_ref()
        .filter(|names| names.value.0.is_empty())
    {
        let unclear = Diagnostic::new(Code::InvalidValue, "`environments` is empty")
            .hint("for all environments, remove the key; for none, set `status: draft`");
        reader.report(&empty.span, unclear);
    }
    let mut localized = |text: Option<Translatable>| {
        text.map(|text| text.resolve(&settings.languages, reader))
            .unwrap_or_default()
    };
    let (name, description) = (localized(manifest.name), localized(manifest.description));
    let model_name = manifest.model.and_then(|model| {
        model.and_then(|name| Some(name.trim().to_owned()).filter(|name| !name.is_empty()))
    });

    let turns_per_month = manifest
        .turns_per_month
        .map(|turns| turns_by_language(turns, &languages, reader));
    let mut agent = Agent {
        turns_per_month: turns_per_month.unwrap_or_default(),
        id: id.to_owned(),
        slug: name::portable(id),
        path: path.clone(),
        name,
        description,
        instructions: (manifest
            .instructions
            .map(|text| instructions(text, &languages, settings, reader)))
        .unwrap_or_default(),
        access,
        model: model_name
            .as_ref()
            .and_then(|name| settings.models.find(&name.value)),
        model_name,
        languages,
        read_tool: manifest.read_tool.unwrap_or(true),
        knowledge: manifest.knowledge.unwrap_or_default().0,
        budget: manifest.budget,
        status: manifest.status.unwrap_or_default(),
        environments: manifest
            .environments
            .map(|names| names.value.0)
            .unwrap_or_default(),
        evals: (manifest.evals.unwrap_or_default().0.into_iter())
            .filter_map(|settings| eval(settings, reader))
            .collect(),
        is_unreadable: !is_readable,
        levels: manifest.checks.unwrap_or_default(),
        ..Agent::default()
    };
    let (context, skills) = (
        manifest.context.unwrap_or_default().0,
        manifest.skills.unwrap_or_default().0,
    );
    agent.bindings = resolver.bindings(&agent, &context, reader);
    agent.skills = resolver.skills(&agent, &skills, reader);

    let context = context
        .0
        .iter()
        .map(|(name, mode)| (resolver.canonical(&name.value), *mode));
    let skills = skills.iter().map(|skill| name::fold(&skill.value));
    let written = node
        .iter()
        .flat_map(Node::entries)
        .filter_map(|(key, value)| {
            let key = Manifest::KEYS
                .iter()
                .find(|known| key.as_str() == Some(known))?;
            Some((*key, value.to_json()))
        });
    agent.has_slip = !is_readable
        || reader
            .diagnostics
            .iter()
            .any(|it| it.code == Code::DuplicateKey);
    agent.record_settings(written, context.collect(), skills.collect());
    agent
}

fn instructions(
    written: Spanned<Translatable>,
    languages: &[Language],
    settings: &Settings,
    reader: &mut Reader<'_>,
) -> Localized {
    // A plain text is meant for every language.
    let is_by_language = matches!(written.value, Translatable::Each(_));
    let instructions = written.value.resolve(&settings.languages, reader);
    let missing = languages.iter().filter(|language| {
        instructions
            .iter()
            .all(|(has, _)| has != *language && has.as_str() != language.primary())
    });
    let missing: Vec<_> = missing.map(Language::as_str).collect();
    if let Some((fallback, _)) = instructions.iter().next()
        && is_by_language
        && !missing.is_empty()
    {
        let message = format!("there are no instructions in `{}`", missing.join("`, `"));
        let hint = format!("add them; until then, those in `{fallback}` stand in");
        reader.report(
            &written.span,
            Diagnostic::new(Code::MissingInstructions, message).hint(hint),
        );
    }
    instructions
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
            let has_bundle = |(language, turns): (Spanned<Language>, _)| {
                if !languages.contains(&language.value) {
                    let message = format!("this agent has no bundle in `{}`", language.value);
                    let hint = "add the language to its `languages`, or remove these turns";
                    reader.report(
                        &language.span,
                        Diagnostic::new(Code::UnknownLanguage, message).hint(hint),
                    );
                }
                (language.value, turns)
            };
            turns.0.into_iter().map(has_bundle).collect()
        }
    }
}

fn eval(settings: Spanned<EvalSettings>, reader: &mut Reader<'_>) -> Option<Eval> {
    let EvalSettings { name, run, when } = settings.value;
    let Some((name, run)) = name.zip(run) else {
        let incomplete = Diagnostic::new(Code::InvalidValue, "an eval needs a `name` and a `run`")
            .hint("write it as `{name: returns, run: \"./test.sh\"}`");
        reader.report(&settings.span, incomplete);
        return None;
    };
    let when = when.unwrap_or_default();
    Some(Eval { name, run, when })
}
