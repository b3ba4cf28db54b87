//! `katalog serve`.

use std::path::PathBuf;

use super::folder::warn_of_unknown_team;
use super::{Failure, Folder, console};
use crate::catalog::Audience;
use crate::serve::{Server, Token};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The project's folder
    folder: Option<PathBuf>,
    /// The port; 0 for any [default: the first free one from 4000]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Open the site in a browser
    #[arg(long)]
    open: bool,
    /// Let the browser edit the project, ask its agents and send changes for review
    #[arg(long)]
    edit: bool,
    /// Also show what this team owns or was granted
    #[arg(long, value_name = "TEAM")]
    audience: Option<String>,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let root = folder.at(args.folder).root()?;
    let audience = Audience::from(args.audience);
    let server = Server::bind(root, audience.clone(), args.port).map_err(|error| {
        Failure::usage(
            format!("cannot listen: {error}"),
            "name another port with `--port`, or 0 for any",
        )
    })?;
    let token = args.edit.then(Token::new).transpose()?;
    let fragment = token.as_ref().map(Token::fragment).unwrap_or_default();
    let mut url = Some(format!("http://{}/{fragment}", server.address()?));
    server.run(token, |project| {
        if console::report(&project.diagnostics).is_ok() {
            let verb = if url.is_some() { "Serving" } else { "Reloaded" };
            console::status(
                verb,
                console::contents(&project.catalog) + &console::tally(&project.diagnostics),
            );
        }
        if let Some(url) = url.take() {
            warn_of_unknown_team(&project.catalog, &audience);
            // The preview is of use even if nobody reads this.
            let _ = console::data(format!("{url}\n"));
            if args.open
                && let Err(error) = open::that_detached(&url)
            {
                console::error(
                    &format!("cannot open a browser: {error}"),
                    "open the address above yourself",
                );
            }
        }
    })?;
    Ok(())
}
