//! `katalog log`.

use std::sync::Arc;

use super::console::{self, Format};
use super::folder::require_environment;
use super::revision;
use super::{Failure, Folder};
use crate::files::git::{Repository, short};
use crate::name;
use crate::project::Agents;
use crate::project::history::{Changed, Entry, History, Subject};
use crate::review::render;
use crate::text::diff::readable;
use crate::text::table::{Align, HEADING, Table};

const DIGEST_DIGITS: usize = 12;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// An agent, or a context file by its name or path
    #[arg(value_name = "AGENT|FILE")]
    subject: String,
    /// Follow what this environment shipped
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let (catalog, typed) = (folder.compile(Agents::None)?.catalog, &args.subject);
    require_environment(&catalog, args.env.as_deref())?;
    let repository = &Arc::new(
        Repository::open(&folder.root()?)
            .map_err(revision::failed)?
            .remembering(),
    );
    let known = (catalog
        .find_agent(typed)
        .map(|agent| Subject::Agent(agent.id.clone())))
    .or_else(|| {
        Some(Subject::File(
            catalog.file(catalog.find_file(typed)?).name.clone(),
        ))
    });
    // One that was deleted is known only to the history.
    let subjects = known.clone().map_or_else(
        || vec![Subject::Agent(typed.clone()), Subject::File(typed.clone())],
        |it| vec![it],
    );
    let mut entries = Vec::new();
    for subject in subjects {
        let history = History {
            repository,
            subject,
            environment: args.env.as_deref(),
        };
        entries.extend(history.entries().map_err(revision::failed)?);
    }
    let missing = revision::missing_history(repository);
    if entries.is_empty() && known.is_none() {
        let names = catalog
            .agents
            .iter()
            .map(|it| &*it.id)
            .chain(catalog.files.iter().map(|it| &*it.name));
        let hint = missing.unwrap_or_else(|| name::suggestion(typed, names));
        return Err(Failure::usage(
            format!("no agent or file was ever called `{typed}`"),
            hint,
        ));
    }
    match args.format {
        Format::Json => console::json(
            &serde_json::json!({"schema": 1, "complete": missing.is_none(), "commits": entries}),
        )?,
        Format::Human if entries.is_empty() => {
            console::status("Found", format!("no commit that shipped `{typed}`"))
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
    } in changes
    {
        let digest = digest
            .as_deref()
            .and_then(|digest| digest.get(..DIGEST_DIGITS))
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
    let about = readable(&format!("{}  {}", commit.author, commit.subject));
    format!(
        "{HEADING}{}  {}{HEADING:#}  {about}\n{table}",
        commit.date.replacen('T', " ", 1),
        short(&commit.hash)
    )
}
