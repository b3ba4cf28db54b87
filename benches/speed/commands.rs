//! Times every command on projects of several shapes, each at two sizes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::measure::{Preview, Usage};
use crate::{Result, editor, input, median};

const SETTINGS: &str = "history: true\nedit_url: https://github.com/acme/context/edit/main/{path}\n\
    export: {agent: agent-0000, tools: [claude-code, codex, copilot, cursor]}\nenvironments: {production: {releases: true}}\n";

/// `OUT` stands for a folder that one run of all commands shares.
const COMMANDS: [&str; 14] = [
    "build --out OUT",
    "build --out OUT --env production --only site",
    "check",
    "tokens",
    "bundle agent-0000",
    "diff",
    "diff OUT/bundles",
    "log agent-0000",
    "translations status",
    "eval",
    "promote agent-0001 --to production",
    "export",
    "export --check",
    "codeowners",
];

const SERVED: [&str; 3] = [
    "mcp, one call",
    "serve --edit, a keystroke",
    "  in a file of all agents",
];

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Shape {
    /// Each agent has twenty files, and a handbook of a tenth as many pages has diagrams and wiki links
    Ordinary,
    /// Thirty agents each link all files
    Dense,
    /// Every file has a broken link, and every agent binds files that are gone
    Broken,
}

pub fn compare(shape: Shape, sizes: &[usize], runs: usize) -> Result<()> {
    let columns = sizes
        .iter()
        .map(|&files| measure(shape, files, runs))
        .collect::<Result<Vec<_>>>()?;
    println!("\n{shape:?}, with {sizes:?} files: seconds and MiB, and how much each grows");
    for (row, name) in COMMANDS.iter().chain(&SERVED).enumerate() {
        let usages = Vec::from_iter(columns.iter().map(|column| column[row]));
        let cells: String = usages
            .iter()
            .map(|(time, bytes)| format!("{:>9.3}{:>6}", time.as_secs_f64(), bytes >> 20))
            .collect();
        let (first, last) = (usages[0], usages[usages.len() - 1]);
        println!(
            "{name:<46}{cells}{:>7.1}×{:>6.1}×",
            last.0.div_duration_f64(first.0),
            last.1 as f64 / first.1.max(1) as f64
        );
    }
    Ok(())
}

fn measure(shape: Shape, files: usize, runs: usize) -> Result<Vec<(Duration, u64)>> {
    let folder = tempfile::tempdir()?;
    let project = folder.path().join("katalog");
    input::write(folder.path(), files)?;
    reshape(&project, shape, files)?;
    let katalog = |line: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_katalog"));
        command.current_dir(&project).args(line.split(' '));
        command
    };
    let mut usages = Vec::from_iter(COMMANDS.map(|_| Vec::new()));
    for run in 0..runs.max(1) {
        for (line, usages) in COMMANDS.iter().zip(&mut usages) {
            if *line == "diff" {
                let edited = project.join(format!("context/{}.md", input::name(0)));
                writeln!(
                    fs::File::options().append(true).open(edited)?,
                    "Edit number {run}."
                )?;
            }
            let command = &mut katalog(&line.replace("OUT", &format!("../out-{run}")));
            usages.push(Usage::ending(command, |status| {
                status.success() || shape == Shape::Broken
            })?);
        }
    }
    let medians = usages.iter().map(|all| {
        (
            median(all.iter().map(|it| it.time)),
            median(all.iter().map(|it| it.peak_bytes)),
        )
    });
    let mut served = vec![mcp_call(&mut katalog("mcp --authoring"))?];
    // A project with errors has no pages to edit on.
    if shape != Shape::Broken {
        let editor =
            Preview::start(katalog("serve --edit --port 0").env("XDG_STATE_HOME", folder.path()))?;
        served.extend([
            editor::keystroke(&editor, 19)?,
            editor::keystroke(&editor, 0)?,
        ]);
    }
    served.resize(SERVED.len(), Duration::ZERO);
    Ok(medians
        .chain(served.into_iter().map(|time| (time, 0)))
        .collect())
}

fn reshape(project: &Path, shape: Shape, files: usize) -> Result<()> {
    fs::write(project.join("katalog.yaml"), SETTINGS)?;
    fs::write(project.join("context/.meta.yaml"), "owner: knowledge\n")?;
    for number in 0..files / 10 {
        let diagram = if number % 10 == 0 {
            format!("```mermaid\nflowchart LR\nA[Step {number}] --> B{{Done?}}\nB --> A\n```")
        } else {
            String::new()
        };
        let folder = project.join(format!("docs/part-{}", number % 7));
        fs::create_dir_all(&folder)?;
        fs::write(
            folder.join(format!("page-{number}.md")),
            format!(
                "# Page {number}\n\n:::tip\nSee [[page-{}]].\n:::\n\n{diagram}\n",
                number / 2
            ),
        )?;
        let manifest = project.join(format!("agents/agent-{number:04}.yaml"));
        match shape {
            Shape::Ordinary => {}
            Shape::Dense if number >= 30 => fs::remove_file(manifest)?,
            Shape::Dense => fs::write(
                manifest,
                "model: gpt-5.4\nlanguages: [en, de, pl]\ncontext: {'**': link}\n",
            )?,
            Shape::Broken => fs::write(
                &manifest,
                fs::read_to_string(&manifest)?.replace("topic-", "gone-"),
            )?,
        }
    }
    for number in (0..files).filter(|_| shape == Shape::Broken) {
        let mut file = fs::File::options()
            .append(true)
            .open(project.join(format!("context/{}.md", input::name(number))))?;
        writeln!(
            file,
            "\n[a](gone-{number}.md) [b](/context/{}.md#gone-{number})",
            input::name(0)
        )?;
    }
    for line in [
        "init",
        "add .",
        "-c user.name=Bench -c user.email=bench@example.org -c gc.auto=0 commit -m Start",
        "repack -adq",
    ] {
        Usage::of(
            Command::new("git")
                .current_dir(project)
                .args(line.split(' ')),
        )?;
    }
    Ok(())
}

/// The median time of a call with nothing edited.
fn mcp_call(command: &mut Command) -> Result<Duration> {
    let mut server = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let (mut requests, answers) = server
        .stdin
        .take()
        .zip(server.stdout.take())
        .ok_or("no pipes")?;
    let mut answers = BufReader::new(answers).lines();
    let mut ask = |id: usize, method: &str, params: &str| -> Result<Duration> {
        let started = Instant::now();
        requests.write_all(
            format!(
                "{{\"jsonrpc\":\"2.0\",\"id\":{id},\"method\":\"{method}\",\"params\":{params}}}\n"
            )
            .as_bytes(),
        )?;
        answers.next().ok_or("the server has ended")??;
        Ok(started.elapsed())
    };
    ask(
        0,
        "initialize",
        r#"{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}"#,
    )?;
    let call = format!(
        r#"{{"name":"read_context","arguments":{{"name":"{}"}}}}"#,
        input::name(5)
    );
    let times = (1..10)
        .map(|id| ask(id, "tools/call", &call))
        .collect::<Result<Vec<_>>>()?;
    server.kill().and_then(|()| server.wait())?;
    Ok(median(times.into_iter()))
}
