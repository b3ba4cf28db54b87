//! `katalog build`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::folder::warn_of_unknown_team;
use super::{Failure, Folder, console};
use crate::deployment::{Environment, Standing};
use crate::diagnostic;
use crate::name::shell_word;
use crate::project::{Options, Project};
use crate::publish::{Artifact, Destination, Outcome, Output, Part, Plan};
use crate::site::Edition;
use crate::text::numbers::{counted, grouped};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The project's folder
    folder: Option<PathBuf>,
    /// Where site/ and bundles/ go [default: dist in the project]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also show on the site what this team owns or was granted
    #[arg(long, value_name = "TEAM")]
    audience: Option<String>,
    /// Write the bundles that this environment ships
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// Write one part, and leave the other alone
    #[arg(long, value_enum, value_name = "PART")]
    only: Option<Only>,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Only {
    Site,
    Bundles,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    // On one of the pool's threads, no step waits to be handed over, and no further heap is kept.
    rayon::scope(|_| build(args, folder))
}

fn build(args: Args, folder: Folder) -> Result<(), Failure> {
    let started = Instant::now();
    let folder = folder.at(args.folder);
    let root = folder.root()?;
    let out = args.out.unwrap_or_else(|| folder.shown(&root).join("dist"));
    let destination = Destination::new(&out, &root)?;
    let mut parts = match args.only {
        Some(Only::Site) => vec![Part::Site],
        Some(Only::Bundles) => vec![Part::Bundles],
        None => Part::ALL.to_vec(),
    };

    let reading = progress("{spinner} Reading and checking");
    // An earlier build is looked over while the project is read. A new folder is made only for a
    // project that builds.
    let (project, mut earlier) = rayon::join(
        || {
            folder.compile_with(Options {
                counter: destination.counter().into(),
                ..Options::default()
            })
        },
        || {
            let open = || Output::open(&destination, &parts);
            destination.has_earlier_build().then(open)
        },
    );
    let mut project = project?;
    let (audience, environment) = (args.audience.into(), args.env.as_deref());
    let site = parts
        .contains(&Part::Site)
        .then(|| {
            project.site(Edition {
                environment,
                ..Edition::of(&audience)
            })
        })
        .flatten();
    reading.finish_and_clear();
    let mut found = environment.map_or_else(
        || project.diagnostics.clone(),
        |_| project.diagnostics_in(environment),
    );
    if project.environment(environment).is_gated
        && parts.contains(&Part::Bundles)
        && project.errors_that_stop(environment).is_empty()
    {
        if site.is_none() && parts.contains(&Part::Site) {
            parts.retain(|part| *part != Part::Site);
            earlier = None;
            console::warning(
                "the site is left as it was, since the project has errors",
                "`katalog check` lists them",
            );
        } else if diagnostic::has_errors(&found) {
            console::warning(
                "the project has errors, but none in what the releases hold",
                "`katalog check` lists them",
            );
        }
        found.retain(|it| !it.is_error());
    } else if parts.contains(&Part::Site) && site.is_none() {
        found = project.diagnostics.clone();
    }
    console::report(&found)?;
    warn_of_unknown_team(&project.catalog, &audience);
    project.require_environment(environment)?;
    if parts.contains(&Part::Bundles) {
        require_releases(&project, project.environment(environment))?;
    }
    // Bundles alone are built to be deployed.
    if let (Some(Only::Bundles), None) = (args.only, environment)
        && let Some(gated) = project.catalog.settings.released().next()
    {
        console::warning(
            &format!(
                "these bundles have the sources as they are, and not what `{gated}` has released"
            ),
            &format!("to deploy there, pass `--env {}`", shell_word(gated)),
        );
    }

    let bundles = project.environment(environment).live();
    let (mut artifacts, mut made) = (Vec::new(), Vec::new());
    if parts.contains(&Part::Bundles) {
        let settings = &project.catalog.settings;
        artifacts.extend(Artifact::of_bundles(&bundles, environment, settings));
        made.push(counted(bundles.len(), "bundle"));
    }
    if let Some(site) = &site {
        // The many pages go in last, though at the front, so that the list is not doubled for the bundles.
        artifacts.splice(..0, Artifact::of_site(site));
        let pages = artifacts.iter().filter(|page| page.path.ends_with(".html"));
        made.insert(0, counted(pages.count(), "page"));
    }
    let plan = Plan {
        environment: args.env.clone(),
        artifacts,
        counter: &project.counter,
    };
    let writing = progress("{spinner} Writing {bar:30} {human_pos} of {human_len}");
    writing.set_length(plan.artifacts.len() as u64);
    let outcome = earlier
        .unwrap_or_else(|| Output::open(&destination, &parts))
        .and_then(|output| output.publish(&plan, |done| writing.inc(done as u64)));
    writing.finish_and_clear();

    let summary = format!(
        "{} from {} into {} in {:.2} s ({}){}",
        made.join(" and "),
        console::contents(&project.catalog),
        out.display(),
        started.elapsed().as_secs_f64(),
        changes(outcome?),
        console::tally(&found),
    );
    console::status("Built", summary);
    // The system takes the memory back at once, which freeing it piece by piece would only delay.
    std::mem::forget(plan);
    std::mem::forget((site, project));
    Ok(())
}

/// A checkout that lacks the releases must not pass for an environment without agents.
fn require_releases(project: &Project, environment: &Environment) -> Result<(), Failure> {
    let Some((name, released)) = environment
        .name
        .as_ref()
        .and_then(|name| project.releases.get_key_value(name))
    else {
        return Ok(());
    };
    if !released.is_in_use {
        let hint = format!(
            "run `katalog promote --all --to {name}`; if that was done, `.gitignore` or a sparse checkout keeps {} out of this clone",
            released.folder()
        );
        return Err(Failure::usage(
            format!("`{name}` has no releases here, so it would ship nothing"),
            hint,
        ));
    }
    for id in environment
        .agents()
        .map(|own| &own[0].agent.id)
        .filter(|id| environment.standing(id) == Some(Standing::Unreleased))
    {
        console::warning(
            &format!("`{id}` has no release in `{name}`, and is left out"),
            &format!("run `katalog promote {} --to {name}`", shell_word(id)),
        );
    }
    Ok(())
}

/// It draws only on a terminal.
fn progress(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr()).with_style(style);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

fn changes(outcome: Outcome) -> String {
    let counts = [
        (outcome.written, "written"),
        (outcome.unchanged, "unchanged"),
        (outcome.removed, "removed"),
    ];
    let counts = counts.iter().filter(|(count, _)| *count > 0);
    counts
        .map(|(count, what)| format!("{} {what}", grouped(*count)))
        .collect::<Vec<_>>()
        .join(", ")
}
