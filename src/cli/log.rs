//! `katalog log`.

use std::sync::Arc;

use super::console::{self, Format};
use super::{Failure, Folder};
use crate::files::git::{Commit, Repository, short};
use crate::name;
use crate::project::digests::{self, Shipment};
use crate::project::history::{Changed, Entry, History, Subject};
use crate::project::{Agents, revision};
use crate::review::render;
use crate::text::diff::readable;
use crate::text::table::{Align, HEADING, Table};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// An agent, a context file by its name or path, or twelve or more digits of a bundle's digest
    #[arg(value_name = "AGENT|FILE|DIGEST")]
    subject: String,
    /// Follow what this environment shipped
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let (project, raw) = (folder.compile(Agents::None)?, &args.subject);
    let (catalog, environment) = (&project.catalog, args.env.as_deref());
    project.require_environment(environment)?;
    let repository = &Arc::new(
        Repository::open(&folder.root()?)
            .map_err(revision::failed)?
            .remembering(),
    );
    let known = (catalog
        .find_agent(raw)
        .map(|agent| Subject::Agent(agent.id.clone())))
    .or_else(|| {
        Some(Subject::File(
            catalog.file(catalog.find_file(raw)?).name.clone(),
        ))
    });
    if known.is_none() && digests::is_digest(raw) {
        let shipments = digests::shipments(
            &folder.compile(Agents::All)?,
            repository,
            Subject::All,
            environment,
            raw,
        )?;
        return match args.format {
            _ if shipments.is_empty() => Err(digests::unknown(raw, None, repository).into()),
            Format::Json => console::json(&serde_json::json!({
                "schema": 1,
                "complete": revision::missing_history(repository).is_none(),
                "shipments": shipments,
            })),
            Format::Human => {
                console::styled(Vec::from_iter(shipments.iter().map(shipment)).join("\n"))
            }
        };
    }
    // One that was deleted is known only to the history.
    let subjects = known.clone().map_or_else(
        || vec![Subject::Agent(raw.clone()), Subject::File(raw.clone())],
        |it| vec![it],
    );
    let mut entries = Vec::new();
    for subject in subjects {
        entries.extend(
            History {
                repository,
                environment,
                counter: project.counter.clone(),
            }
            .entries(subject)?,
        );
    }
    let missing = revision::missing_history(repository);
    if entries.is_empty() && known.is_none() {
        let names = catalog
            .agents
            .iter()
            .map(|it| &*it.id)
            .chain(catalog.files.iter().map(|it| &*it.name));
        let hint = missing.unwrap_or_else(|| name::suggestion(raw, names));
        return Err(Failure::usage(
            format!("no agent or file was ever called `{raw}`"),
            hint,
        ));
    }
    match args.format {
        Format::Json => console::json(
            &serde_json::json!({"schema": 1, "complete": missing.is_none(), "commits": entries}),
        )?,
        Format::Human if entries.is_empty() => {
            console::status("Found", format!("no commit that shipped `{raw}`"))
        }
        Format::Human => {
            console::styled(entries.iter().map(in_words).collect::<Vec<_>>().join("\n"))?
        }
    }
    if let Some(hint) = missing {
        console::warning(
            "earlier commits are missing, so the oldest entry may stand for many",
            &hint,
        );
    }
    Ok(())
}

fn in_words(Entry { commit, changes }: &Entry) -> String {
    let mut table = Table::new([Align::Left; 4]);
    for Changed {
        agent,
        language,
        change,
        digest,
        reasons,
        ..
    } in changes
    {
        let digest = digest
            .as_deref()
            .and_then(|digest| digest.get(..digests::SHORT))
            .unwrap_or("–");
        let cause = if reasons.is_empty() {
            change.to_string()
        } else {
            render::reasons(reasons)
        };
        table.row([
            format!("  {}", agent.as_deref().unwrap_or("text")),
            language.to_string(),
            digest.to_owned(),
            cause,
        ]);
    }
    format!("{}\n{table}", headline(commit))
}

fn shipment(
    Shipment {
        agent,
        language,
        digest,
        environment,
        since,
        until,
    }: &Shipment,
) -> String {
    let place = environment
        .as_ref()
        .map(|name| format!(" in {name}"))
        .unwrap_or_default();
    let until = until
        .as_ref()
        .map_or("and still ships".to_owned(), |commit| {
            format!("until {}", headline(commit))
        });
    format!(
        "{HEADING}{agent} ({language}){place}{HEADING:#}  {}\n  from  {}\n  {until}\n",
        &digest[..digests::SHORT],
        headline(since)
    )
}

fn headline(commit: &Commit) -> String {
    let about = readable(&format!("{}  {}", commit.author, commit.subject));
    format!(
        "{HEADING}{}  {}{HEADING:#}  {about}",
        commit.date.replacen('T', " ", 1),
        short(&commit.hash)
    )
}
