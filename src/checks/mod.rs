//! What only a tool that sees all files and agents can find. Every command runs this one list.

mod advice;
mod budgets;
mod copies;
mod damage;
mod descriptions;
mod diagrams;
mod environments;
mod generated;
mod handoffs;
mod heading_ids;
mod links;
mod markup;
mod models;
mod placeholders;
mod questions;
mod releases;
mod requests;
mod rule_sets;
mod schemas;
mod text;
mod translations;
mod usage;
mod variables;

use std::collections::HashMap;
use std::sync::Arc;

pub use generated::{ignored_by_git, is_export_outdated};
pub use requests::{refused, unsupported};

use crate::bundle::Bundle;
use crate::catalog::{Agent, Catalog, Document, Package};
use crate::deployment::Deployments;
use crate::diagnostic::{Code, Diagnostic, Kind, Level};
use crate::files::Files;
use crate::llm::Counter;
use crate::load;
use crate::parallel;
use crate::release::Releases;

/// What the checks look at.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub catalog: &'a Catalog,
    pub deployments: &'a Deployments,
    pub releases: &'a Releases,
    pub files: &'a Files,
    pub counter: &'a Counter,
}

/// Which findings a command has a use for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Findings {
    #[default]
    All,
    /// A check that can find neither an error nor one of these need not run.
    ErrorsAnd(&'static [Code]),
}

struct Check {
    run: fn(Subject<'_>) -> Vec<Diagnostic>,
    /// The codes of a check that by default only warns.
    warns_of: &'static [Code],
}

const fn fails(run: fn(Subject<'_>) -> Vec<Diagnostic>) -> Check {
    Check { run, warns_of: &[] }
}

const fn warns(run: fn(Subject<'_>) -> Vec<Diagnostic>, warns_of: &'static [Code]) -> Check {
    Check { run, warns_of }
}

const CHECKS: &[Check] = &[
    warns(|it| copies::pasted_copies(it.catalog), &[Code::PastedCopy]),
    fails(|it| of_texts(it.catalog)),
    fails(|it| environments::of_agents(it.catalog, of_agent)),
    fails(|it| environments::of_bundles(it, of_bundles)),
    fails(|it| environments::of_agents(it.catalog, questions::of_agent)),
    fails(damaged_tokenizers),
    fails(releases::revoked),
    warns(releases::mixed_versions, &[Code::MixedVersions]),
    warns(releases::retired_models, &[Code::RetiredModel]),
    warns(|it| usage::empty_files(it.catalog), &[Code::EmptyText]),
    warns(
        |it| usage::unreachable_files(it.catalog),
        &[Code::UnreachableFile],
    ),
    warns(|it| usage::unused_files(it.catalog), &[Code::UnusedFile]),
    warns(
        |it| usage::long_injected_files(it.deployments),
        &[Code::LongInjectedFile],
    ),
    warns(
        |it| translations::stale_and_unpinned(it.catalog),
        &[Code::StaleTranslation, Code::UnpinnedTranslations],
    ),
    warns(
        |it| links::links(it.catalog, |_| true),
        &[Code::BrokenLink, Code::RestrictedLink],
    ),
    warns(|it| diagrams::undrawn(it.catalog), &[Code::BrokenDiagram]),
    warns(|it| markup::unknown(it.catalog), &[Code::UnknownMarkup]),
    warns(
        |it| heading_ids::differing(it.catalog),
        &[Code::HeadingIdsDiffer],
    ),
    warns(
        |it| descriptions::of_linked_files(it.catalog, |_| true),
        &[
            Code::MissingDescription,
            Code::ThinDescription,
            Code::SameDescription,
        ],
    ),
    warns(
        |it| placeholders::unfilled(it.catalog, |_| true),
        &[Code::UnfilledPlaceholder],
    ),
    warns(
        advice::from_usage,
        &[
            Code::OftenReadFile,
            Code::NeverReadFile,
            Code::WantedFile,
            Code::CacheMissed,
            Code::UnshippedDigest,
        ],
    ),
    warns(
        |it| generated::of_export(it.catalog, it.files),
        &[Code::OutdatedExport, Code::BrokenImport],
    ),
    warns(|it| ignored_by_git(it.files), &[Code::IgnoredFile]),
    warns(generated::outdated_code_owners, &[Code::OutdatedCodeowners]),
];

pub fn run(subject: Subject<'_>, findings: Findings) -> Vec<Diagnostic> {
    let levels = subject
        .catalog
        .inputs()
        .flat_map(|input| input.levels)
        .chain(&subject.catalog.settings.levels);
    let raised: foldhash::HashSet<_> = levels
        .filter(|(_, level)| **level == Level::Error)
        .map(|(code, _)| code)
        .collect();
    let is_due = |check: &&Check| match findings {
        Findings::All => true,
        Findings::ErrorsAnd(wanted) => {
            check.warns_of.is_empty()
                || check
                    .warns_of
                    .iter()
                    .any(|code| raised.contains(code) || wanted.contains(code))
        }
    };
    parallel::flat_map(CHECKS.iter().filter(is_due), |check| (check.run)(subject))
}

/// The checks that an edit of `document` can fail, but for pasted copies, which take all texts.
/// The deployments of `subject` need only be those of the agents that carry it.
pub fn of_document(subject: Subject<'_>, document: &Document) -> Vec<Diagnostic> {
    let (catalog, path) = (subject.catalog, document.original.path());
    let only = |all: &[Arc<Document>]| {
        Vec::from_iter(all.iter().filter(|it| it.original.path() == path).cloned())
    };
    let alone = Catalog {
        settings: catalog.settings.clone(),
        diagrams: catalog.diagrams.clone(),
        files: only(&catalog.files),
        docs: only(&catalog.docs),
        skills: catalog
            .skills
            .iter()
            .filter(|it| it.original.path() == path)
            .cloned()
            .collect(),
        ..Catalog::default()
    };
    let is_it = |it: &Document| it.original.path() == path;
    let checks: [&(dyn Fn() -> Vec<Diagnostic> + Sync); 10] = [
        &|| of_texts(&alone),
        &|| usage::empty_files(&alone),
        &|| diagrams::undrawn(&alone),
        &|| heading_ids::differing(&alone),
        &|| links::links(catalog, is_it),
        &|| placeholders::unfilled(catalog, is_it),
        &|| descriptions::of_linked_files(catalog, is_it),
        &|| environments::of_agents(catalog, variables::of_agent),
        &|| environments::of_bundles(subject, of_bundles),
        &|| usage::long_injected_files(subject.deployments),
    ];
    parallel::flat_map(checks, |check| check())
}

/// What is wrong with each text by itself, wherever it is used.
pub fn of_texts(catalog: &Catalog) -> Vec<Diagnostic> {
    let (mut found, damaged) = rayon::join(
        || text::credentials_and_hidden_characters(catalog),
        || damage::damaged_texts(catalog),
    );
    found.extend(damaged);
    found
}

fn of_agent(catalog: &Catalog, agent: &Agent) -> Vec<Diagnostic> {
    let mut found = Vec::from_iter(models::of_agent(catalog, agent));
    found.extend(variables::of_agent(catalog, agent));
    found.extend(handoffs::of_agent(catalog, agent));
    found.extend(requests::of_agent(catalog, agent));
    found.extend(translations::untranslated_instructions(catalog, agent));
    found
}

/// `bundles` are those of one agent.
fn of_bundles(
    Subject {
        catalog, counter, ..
    }: Subject<'_>,
    bundles: &[&Bundle],
) -> Vec<Diagnostic> {
    let mut found = Vec::from_iter(budgets::check(catalog, bundles, counter));
    found.extend(variables::early(catalog, bundles));
    found.extend(
        bundles
            .iter()
            .flat_map(|it| rule_sets::too_large_for_any_path(it)),
    );
    found
}

/// Parsing a tokenizer takes time, so only those are checked that something was counted with.
fn damaged_tokenizers(
    Subject {
        catalog,
        deployments,
        ..
    }: Subject<'_>,
) -> Vec<Diagnostic> {
    load::damaged_tokenizers(catalog, |name| {
        deployments
            .distinct_sources()
            .any(|(_, bundle)| bundle.cost.tokenizer == name)
    })
}

/// Gives each diagnostic the level that its file, or else the project, sets.
pub fn set_levels(catalog: &Catalog, diagnostics: &mut [Diagnostic]) {
    let inputs = catalog.inputs().filter(|input| !input.levels.is_empty());
    let by_path: HashMap<_, _> = inputs
        .map(|input| (&input.source.path, input.levels))
        .collect();
    for diagnostic in diagnostics.iter_mut() {
        let own = diagnostic
            .path()
            .and_then(|path| by_path.get(path).copied());
        let mut levels = own.into_iter().chain([&catalog.settings.levels]);
        if let Some(level) = levels.find_map(|levels| levels.get(&diagnostic.code)) {
            diagnostic.level = *level;
        }
        if is_advice_for_a_package(diagnostic) {
            diagnostic.level = diagnostic.level.min(Level::Note);
            diagnostic.hint = Some(String::from(match diagnostic.kind {
                Kind::Reference => {
                    "its target is not in the package as it was pulled: widen `include`, or tell the package's owners"
                }
                _ => "only the package's own project can mend this",
            }));
        }
    }
}

fn is_advice_for_a_package(found: &Diagnostic) -> bool {
    matches!(found.kind, Kind::Reference | Kind::Text)
        && found.code.default_level() < Level::Error
        && found.location.is_some()
        && found
            .locations()
            .all(|place| place.path.top() == Package::FOLDER)
}
