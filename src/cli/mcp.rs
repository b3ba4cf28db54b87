//! `katalog mcp`.

use std::path::PathBuf;

use super::project::{published_bundle, warn_of_unknown_team};
use super::{Failure, Project, console};
use crate::author::Workspace;
use crate::bundle::BundleJson;
use crate::catalog::Audience;
use crate::language::Language;
use crate::mcp::{self, AgentService, AuthoringService, BundleFile, BundleSource, ProjectAgent};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    #[command(flatten)]
    served: Served,
    /// The agent's language [default: its first]
    #[arg(long, value_name = "L", conflicts_with_all = ["bundle", "authoring"])]
    lang: Option<Language>,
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

pub(super) fn run(args: Args, project: Project) -> Result<(), Failure> {
    match (args.served.agent, args.served.bundle) {
        (Some(agent), _) => serve_agent(&agent, args.lang, &project),
        (_, Some(file)) => serve_file(file),
        (None, None) => serve_authoring(args.audience.into(), &project),
    }
}

fn serve_authoring(audience: Audience, project: &Project) -> Result<(), Failure> {
    let root = project.root()?;
    // Fails where there is no project. Its findings stay out of the log that the client keeps.
    warn_of_unknown_team(Workspace::open(&root)?.catalog(), &audience);
    console::status(
        "Serving",
        "the catalogue over MCP on standard input and output",
    );
    Ok(mcp::serve(AuthoringService::new(root, audience))?)
}

fn serve_agent(typed: &str, language: Option<Language>, project: &Project) -> Result<(), Failure> {
    let (compiled, agent) = project.compile_agent(typed)?;
    let bundle = published_bundle(&compiled, &agent, language)?;
    let source = ProjectAgent {
        root: project.root()?,
        agent: agent.id.clone(),
        language: bundle.language.clone(),
        counter: compiled.counter.successor(),
        sound: compiled.catalog.clone(),
    };
    let first = bundle.json().into_owned();
    // The server runs for long, and needs no more of the project than this.
    drop(compiled);
    serve(first, source)
}

fn serve_file(path: PathBuf) -> Result<(), Failure> {
    let hint = "name a file that `katalog build` wrote, such as dist/bundles/AGENT/en/bundle.json";
    let file = BundleFile(path);
    let first = file.read().map_err(|why| Failure::usage(why, hint))?;
    serve(first, file)
}

fn serve(first: BundleJson<'static>, source: impl BundleSource) -> Result<(), Failure> {
    let (agent, language) = (&first.agent, &first.language);
    let what = format!("`{agent}` in `{language}` over MCP on standard input and output");
    console::status("Serving", what);
    let service = AgentService::new(first, source, |news| console::message(news));
    Ok(mcp::serve(service)?)
}
