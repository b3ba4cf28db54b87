//! Times katalog beside Hugo on the same pages, or else every command. `docs/performance.md` gives the method.

mod commands;
mod editor;
mod input;
mod measure;
mod shapes;

use std::error::Error;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use clap::Parser;
use measure::{Preview, Usage};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Parser)]
struct Options {
    /// Context files, each in three languages; there is an agent for every ten
    #[arg(long, default_values_t = [1000, 10_000])]
    files: Vec<usize>,
    /// Time the projects in DIR/katalog and DIR/hugo instead; two files are edited and restored
    #[arg(long, value_name = "DIR")]
    input: Option<PathBuf>,
    /// Time every command on projects of these shapes instead
    #[arg(long, value_enum, value_delimiter = ',')]
    shapes: Vec<shapes::Shape>,
    /// The median of this many runs is reported
    #[arg(long, default_value_t = 3)]
    runs: usize,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    if !options.shapes.is_empty() {
        return options
            .shapes
            .iter()
            .try_for_each(|&shape| commands::compare(shape, &options.files, options.runs));
    }
    let hugo = Command::new("hugo").arg("version").output();
    let hugo =
        hugo.map_err(|error| format!("cannot run `hugo`, which must be on the PATH: {error}"))?;
    println!("{}", String::from_utf8_lossy(&hugo.stdout).trim());
    if let Some(input) = &options.input {
        return compare(input, options.runs);
    }
    for files in options.files {
        let folder = tempfile::tempdir()?;
        let bytes = input::write(folder.path(), files)?;
        println!("\n{files} files in 3 languages, {} MB", bytes / 1_000_000);
        compare(folder.path(), options.runs)?;
    }
    Ok(())
}

/// A source that is edited, and restored when this is dropped.
struct Edited {
    path: PathBuf,
    original: Vec<u8>,
}

impl Edited {
    fn new(project: &Path, number: usize) -> io::Result<Self> {
        let path = project.join("context").join(input::name(number) + ".md");
        let original = fs::read(&path)?;
        Ok(Self { path, original })
    }

    fn append(&self, line: &str) -> io::Result<()> {
        let mut file = fs::File::options().append(true).open(&self.path)?;
        file.write_all(format!("\n{line}\n").as_bytes())
    }
}

impl Drop for Edited {
    fn drop(&mut self) {
        if let Err(error) = fs::write(&self.path, &self.original) {
            eprintln!("cannot restore {}: {error}", self.path.display());
        }
    }
}

fn compare(input: &Path, runs: usize) -> Result<()> {
    let project = input.join("katalog");
    let (shared, ordinary) = (Edited::new(&project, 0)?, Edited::new(&project, 19)?);
    let katalog = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_katalog"));
        command.arg("-C").arg(&project).args(arguments);
        command
    };

    // The two take turns, so that a busy spell on the machine hits both. Outputs are deleted only
    // at the end, since a file system is slow for a while after many deletions.
    let outputs = tempfile::tempdir()?;
    let [mut hugo, mut cold, mut warm, mut worst, mut bundle] = [const { Vec::new() }; 5];
    for run in 0..runs.max(1) {
        let out = |tool| outputs.path().join(format!("{tool}-{run}"));
        let mut command = Command::new("hugo");
        command
            .arg("--quiet")
            .arg("--source")
            .arg(input.join("hugo"));
        hugo.push(Usage::of(command.arg("--destination").arg(out("hugo")))?);
        let build = || Usage::of(katalog(&["build", "--out"]).arg(out("katalog")));
        cold.push(build()?);
        ordinary.append(&format!("Edit number {run}."))?;
        warm.push(build()?);
        shared.append(&format!("Edit number {run}."))?;
        worst.push(build()?);
        bundle.push(Usage::of(&mut katalog(&["bundle", "agent-0000"]))?);
    }
    let preview = Preview::start(&mut katalog(&["serve", "--port", "0"]))?;
    let mut reload = Vec::new();
    for run in 0..runs.max(1) {
        let marker = format!("Preview number {run}.");
        let page = format!("/en/context/{}.html", input::name(0));
        reload.push(preview.time_until_served(&page, &marker, || shared.append(&marker))?);
    }
    drop(preview);

    let time = |usages: &[Usage]| median(usages.iter().map(|usage| usage.time));
    let memory = |usages: &[Usage]| {
        median(usages.iter().map(|usage| usage.peak_bytes)) as f64 / f64::from(1 << 20)
    };
    let row = |what: &str, taken: Duration| {
        println!(
            "{what:<28}{:>9.3} s  {:>6.3}×",
            taken.as_secs_f64(),
            taken.div_duration_f64(time(&hugo))
        );
    };
    row("Hugo, full build", time(&hugo));
    row("cold build", time(&cold));
    row("build after one edit", time(&warm));
    row("  to a file of all agents", time(&worst));
    row("preview after one edit", median(reload.into_iter()));
    row("one bundle", time(&bundle));
    for (what, usages) in [("Hugo, peak memory", &hugo), ("peak memory", &cold)] {
        println!(
            "{what:<28}{:>9.0} MiB{:>6.3}×",
            memory(usages),
            memory(usages) / memory(&hugo)
        );
    }
    Ok(())
}

fn median<T: Ord + Copy>(values: impl Iterator<Item = T>) -> T {
    let mut values: Vec<_> = values.collect();
    values.sort();
    values[values.len() / 2]
}
