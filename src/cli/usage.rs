//! `katalog usage`.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde_json::json;

use super::console::{self, Format};
use super::{Failure, Folder, Saving};
use crate::author;
use crate::order::Order;
use crate::project::{Agents, Options};
use crate::text::diff::readable;
use crate::text::numbers::{counted, grouped, listed};
use crate::text::table::{Align, Table};
use crate::traces::{Damage, LONGEST_LINE, Origin, Spans, Tally};
use crate::usage::{self, Sums};

/// The wrong file has thousands of damaged lines.
const MOST_REPORTED: usize = 10;
const FARTHEST: Duration = Duration::from_hours(365 * 24);

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Files of OTLP JSON lines, as a Collector's file exporter writes them, or `-` for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The agent of the spans that name none
    #[arg(long)]
    agent: Option<String>,
    /// The environment that the traces are from
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    saving: Saving,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let project = folder.compile_if_readable(Agents::All)?;
    project.require_environment(args.env.as_deref())?;
    let agent = args.agent.as_ref().map(|raw| project.require_agent(raw));
    let origin = Origin {
        catalog: &project.catalog,
        environment: project.environment(args.env.as_deref()),
        agent: agent.transpose()?.map(|it| &**it),
    };
    let (mut spans, mut damaged) = (Spans::default(), 0);
    for path in &args.files {
        damaged += read(path, &mut spans).map_err(|error| {
            Failure::usage(
                format!("cannot read `{}`: {error}", path.display()),
                "nothing was stored",
            )
        })?;
    }
    let latest = (SystemTime::now() + FARTHEST).duration_since(SystemTime::UNIX_EPOCH);
    let latest = latest.ok().and_then(|it| it.as_nanos().try_into().ok());
    if let future @ 1.. = spans.drop_after(latest.unwrap_or(u64::MAX)) {
        let message = format!(
            "left out for a date far in the future: {}",
            counted(future, "call")
        );
        console::warning(&message, "look at the clock of the machine that wrote them");
    }
    // Reading may take long, so the project is locked only now.
    let workspace = folder.edit(Options::for_errors(Agents::None))?;
    let (change, tally) = author::edit_ledger(&workspace.project().files, |ledger| {
        spans.add_to(ledger, origin)
    })?;
    warn_of_strangers(&tally);
    let Some((from, to)) = tally.period else {
        let hint =
            "katalog reads the spans of calls to a model, in OTLP's JSON with one export to a line";
        return Err(Failure::usage(
            "these traces hold no call of an agent of this project",
            hint,
        ));
    };
    match args.format {
        Format::Json if !args.saving.dry_run => {
            let mut all = json!(tally.found);
            let known = |names| json!(Some(names).filter(|_| tally.found.watched > 0));
            let Sums {
                reads,
                skills,
                missing,
                ..
            } = &tally.found;
            let more = json!({
                "schema": 1, "from": from, "to": to, "new_calls": tally.new_calls, "damaged_lines": damaged,
                "skipped_calls": tally.strangers.values().sum::<u64>(),
            });
            crate::text::merge(&mut all, &more);
            (all["reads"], all["skills"], all["missing"]) =
                (known(reads), known(skills), known(missing));
            if tally.found.priced() == 0 {
                all["usd"] = json!(null);
            }
            console::json(&all)?;
        }
        Format::Json => {}
        Format::Human => console::styled(table(&tally.found, format!("{from} to {to}")))?,
    }
    args.saving.save(workspace, change, || {
        let old = (tally.found.calls - tally.new_calls) as usize;
        let rest = if old > 0 {
            format!(", which had {} already", grouped(old))
        } else {
            String::new()
        };
        let new = counted(tally.new_calls as usize, "call");
        console::status("Added", format!("{new} to {}{rest}", usage::FILE));
    })
}

/// Gives the number of damaged lines.
fn read(path: &Path, spans: &mut Spans) -> io::Result<usize> {
    let mut damaged = 0;
    let skip = |line, damage| {
        // The parser's own message may quote the line, which holds what users wrote.
        let why = match damage {
            Damage::NotJson(error) if error.is_eof() => "it is cut off".to_owned(),
            Damage::NotJson(error) => {
                format!("it is not OTLP's JSON from column {} on", error.column())
            }
            Damage::NotOtlp => "it has no `resourceSpans`".to_owned(),
            Damage::TooLong => format!("it is over {} MiB", LONGEST_LINE >> 20),
        };
        damaged += 1;
        if damaged <= MOST_REPORTED {
            let hint = "each line must be one whole export, in UTF-8 and not compressed";
            console::warning(
                &format!("{}:{line} is skipped, as {why}", path.display()),
                hint,
            );
        }
    };
    if path == Path::new("-") {
        spans.read(&mut io::stdin().lock(), skip)?;
    } else {
        spans.read(
            &mut BufReader::with_capacity(1 << 18, File::open(path)?),
            skip,
        )?;
    }
    if damaged > MOST_REPORTED {
        console::status("Skipped", format!("{} in all", counted(damaged, "line")));
    }
    Ok(damaged)
}

fn warn_of_strangers(Tally { strangers, .. }: &Tally) {
    if let Some(&calls) = strangers.get(&None) {
        let message = format!(
            "the spans of {} name no agent",
            counted(calls as usize, "call")
        );
        console::warning(&message, "to count them, say whose they are with `--agent`");
    }
    let named = Vec::from_iter(
        strangers
            .keys()
            .flatten()
            .map(|it| format!("`{}`", readable(it))),
    );
    if !named.is_empty() {
        let message = format!(
            "the project has no agent {}, whose calls are left out",
            listed(named)
        );
        console::warning(
            &message,
            "set `gen_ai.prompt.name` on their spans to an agent's id, as the runtime libraries do",
        );
    }
}

fn table(sums: &Sums, period: String) -> Table {
    let mut table = Table::new([Align::Left, Align::Left]);
    table.row(["Period".to_owned(), period]);
    rows(sums)
        .into_iter()
        .for_each(|(label, text)| table.row([label.to_owned(), text]));
    let mut names = Vec::from_iter(sums.reads.iter().chain(&sums.skills));
    names.order_by_key(|(_, count)| std::cmp::Reverse(**count));
    let reads = match (sums.watched, &names[..]) {
        (0, []) => "not recorded in these traces".to_owned(),
        (_, []) => "none".to_owned(),
        _ => listed(
            names
                .iter()
                .map(|(name, count)| format!("{name} ({})", grouped(**count as usize))),
        ),
    };
    table.row(["Reads".to_owned(), reads]);
    if !sums.missing.is_empty() {
        table.row(["Missing".to_owned(), listed(sums.missing.keys())]);
    }
    table
}

/// The figures of `sums`, each with its label.
pub(super) fn rows(sums: &Sums) -> Vec<(&'static str, String)> {
    let number = |count: u64| grouped(count as usize);
    let conversations = counted(sums.conversations as usize, "conversation");
    let tokens = sums.cached_share().map(|share| {
        let (input, output) = (
            number(sums.tokens.input_tokens),
            number(sums.tokens.output_tokens),
        );
        format!(
            "{input} in, {:.0}% of them from the cache; {output} out",
            share * 100.0
        )
    });
    let cost = match sums.priced() {
        0 => "not known".to_owned(),
        all if all == sums.calls => sums.usd.to_string(),
        some => format!(
            "{} for the {} with tokens and a price",
            sums.usd,
            counted(some as usize, "call")
        ),
    };
    vec![
        (
            "Calls",
            format!("{} in {conversations}", number(sums.calls)),
        ),
        ("Tokens", tokens.unwrap_or("not recorded".to_owned())),
        ("Cost", cost),
    ]
}
