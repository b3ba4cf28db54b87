//! Times every command on projects of several shapes, each at two sizes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::measure::{Preview, Usage};
use crate::shapes::{self, Shape};
use crate::{Result, editor, input, median};

/// `OUT` stands for a folder that one run of all commands shares. The file that all agents share is
/// edited before `diff`, so that they are all behind their releases from then on.
const COMMANDS: [&str; 25] = [
    "build --out OUT",
    "check",
    "check --fix --dry-run",
    "tokens",
    "bundle agent-0000",
    "types --target python",
    "ask agent-0000 Hello?",
    "usage ../traces.jsonl --dry-run",
    "mv context/team-00 context/moved --dry-run",
    "rm docs/part-1/page-1.md --dry-run",
    "diff",
    "diff OUT/bundles",
    "diff env:production",
    "build --out OUT-production --env production",
    "log agent-0000",
    "translations status",
    "eval",
    "promote agent-0001 --to production --allow-dirty --allow-stale --dry-run",
    "promote --file team-00/topic-00000 --to production --allow-dirty --allow-stale --dry-run",
    "withdraw agent-0001 --from production --dry-run",
    "export",
    "export --check",
    "codeowners",
    "-C ../consumer pull",
    "-C ../rules import tools --dry-run",
];

const SERVED: [&str; 3] = [
    "mcp, one call",
    "serve --edit, a keystroke",
    "  in a file of all agents",
];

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
            "{name:<46.45}{cells}{:>7.1}×{:>6.1}×",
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
    shapes::reshape(&project, shape, files)?;
    let model = model()?;
    let katalog = |line: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_katalog"));
        command.current_dir(&project).args(line.split(' '));
        command.envs([
            ("OPENAI_BASE_URL", &*model),
            ("OPENAI_API_KEY", "none"),
            ("NO_PROXY", "*"),
        ]);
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
        let state = folder.path().join("state");
        let editor = Preview::start(katalog("serve --edit --port 0").env("XDG_STATE_HOME", state))?;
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

/// The address of a model on loopback that answers at once.
fn model() -> Result<String> {
    const ANSWER: &str =
        "data: {\"type\": \"response.completed\", \"response\": {\"output\": []}}\n\n";
    let server = tiny_http::Server::http("127.0.0.1:0").map_err(|it| it.to_string())?;
    let address = format!("http://{}", server.server_addr());
    std::thread::spawn(move || {
        server
            .incoming_requests()
            .try_for_each(|it| it.respond(tiny_http::Response::from_string(ANSWER)))
    });
    Ok(address)
}
