//! `katalog mcp`.

use std::path::PathBuf;

use super::folder::warn_of_unknown_team;
use super::{Failure, Folder, console};
use crate::bundle::BundleJson;
use crate::catalog::Audience;
use crate::language::Language;
use crate::mcp::{self, AgentService, AuthoringService, BundleFile, BundleSource, ProjectAgent};
use crate::project::{Agents, Options, Session};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    served: Served,
    /// The agent's language [default: its first]
    #[arg(long, value_name = "L", conflicts_with_all = ["bundle", "authoring"])]
    lang: Option<Language>,
    /// With --agent, serve what this environment ships
    #[arg(long, value_name = "NAME", conflicts_with_all = ["bundle", "authoring"])]
    env: Option<String>,
    /// With --authoring, also show what this team owns or was granted
    #[arg(long, value_name = "TEAM", conflicts_with_all = ["agent", "bundle"])]
    audience: Option<String>,
}

#[derive(Debug, clap::Args)]
#[group(required = true, multiple = false)]
struct Served {
    /// Serve this agent from the project's sources, as they are at each call
    #[arg(long)]
    agent: Option<String>,
    /// Serve a built bundle.json, with no sources
    #[arg(long, value_name = "FILE")]
    bundle: Option<PathBuf>,
    /// Let an assistant read the catalogue and propose changes; it cannot apply them
    #[arg(long)]
    authoring: bool,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    match (args.served.agent, args.served.bundle) {
        (Some(agent), _) => serve_agent(&agent, args.lang, args.env, &folder),
        (_, Some(file)) => serve_file(file),
        (None, None) => serve_authoring(args.audience.into(), &folder),
    }
}

fn serve_authoring(audience: Audience, folder: &Folder) -> Result<(), Failure> {
    let root = folder.root()?;
    // Fails where there is no project. Its diagnostics stay out of the log that the client keeps.
    warn_of_unknown_team(
        &folder
            .edit(Options::for_errors(Agents::None))?
            .project()
            .catalog,
        &audience,
    );
    console::status(
        "Serving",
        "the catalogue over MCP on standard input and output",
    );
    Ok(mcp::serve(Box::new(AuthoringService::new(
        &root, audience,
    )))?)
}

fn serve_agent(
    raw: &str,
    language: Option<Language>,
    environment: Option<String>,
    folder: &Folder,
) -> Result<(), Failure> {
    let session = Session::open(&folder.root()?, Options::of(Agents::Only(raw.to_owned())));
    let (project, name) = (session.project().clone(), environment.as_deref());
    let agent = project.require_agent(raw)?.clone();
    let (errors, mut found) = (
        project.errors_that_concern(&agent, name),
        project.diagnostics_in(name),
    );
    found.retain(|found| !found.is_error() || errors.contains(found));
    console::report(&found)?;
    let first = project
        .require_bundle(&agent, name, language)?
        .json()
        .into_owned();
    let language = first.language.clone();
    serve(
        first,
        ProjectAgent {
            session,
            agent: agent.id.clone(),
            language,
            environment,
            last_good: project,
        },
    )
}

fn serve_file(path: PathBuf) -> Result<(), Failure> {
    let hint = "name a file that `katalog build` wrote, such as dist/bundles/AGENT/en/bundle.json";
    let file = BundleFile::new(path);
    let first = file.read().map_err(|why| Failure::usage(why, hint))?;
    serve(first, file)
}

fn serve(first: BundleJson<'static>, source: impl BundleSource) -> Result<(), Failure> {
    let (agent, language) = (&first.agent, &first.language);
    let what = format!("`{agent}` in `{language}` over MCP on standard input and output");
    console::status("Serving", what);
    let service = AgentService::new(first, source, |news| console::message(news));
    Ok(mcp::serve(Box::new(service))?)
}
