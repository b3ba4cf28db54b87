//! Records what the real coding tools send. `tests/conformance/run` starts it, without a network.

#[path = "../fixture.rs"]
mod fixture;
mod mock;
mod tools;

use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fixture::{Fixture, Recording, Sent, markers};
use serde_json::Value;
use tools::Tool;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// katalog counts this in place of the repository's own path.
const ROOT: &str = "/home/user/project";

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [katalog, installed, folders @ ..] = &arguments[..] else {
        return Err("start this with tests/conformance/run".into());
    };
    if fs::read_to_string("/proc/net/dev")?
        .lines()
        .filter(|line| line.contains(':'))
        .count()
        > 1
    {
        return Err("this must run where there is no network but loopback".into());
    }
    let scratch = tempfile::tempdir()?;
    let recorder = Recorder {
        installed: installed.canonicalize()?,
        scratch: scratch.path().canonicalize()?,
    };
    let katalog = katalog.canonicalize()?;
    recorder.prepare(|_| Ok(()))?;
    let empty: Vec<_> = Tool::ALL
        .into_iter()
        .map(|tool| Ok(tokens(&recorder.run(tool, None)?[0])))
        .collect::<Result<_>>()?;
    for folder in folders {
        recorder.prepare(|root| copy_markdown(folder, root))?;
        for (tool, empty) in Tool::ALL.into_iter().zip(&empty) {
            println!(
                "{} {}: {}",
                folder.display(),
                tool.id(),
                tokens(&recorder.run(tool, None)?[0]) - empty
            );
        }
    }
    let starts = std::env::var("KATALOG_FIXTURES").unwrap_or_default();
    let is_due = |it: &&Fixture| {
        folders.is_empty() && starts.split(',').any(|start| it.name.starts_with(start))
    };
    for fixture in Fixture::all().iter().filter(is_due) {
        println!("{}", fixture.name);
        let files = recorder.prepare(|root| Ok(fixture.write(root, &katalog)?))?;
        let tools = Tool::ALL.into_iter().zip(&empty).map(|(tool, empty)| {
            Ok((
                tool.id().to_owned(),
                recorder.record(tool, fixture, *empty)?,
            ))
        });
        let recording = Recording {
            files,
            tools: tools.collect::<Result<_>>()?,
        };
        fs::write(
            fixture.recording(),
            serde_json::to_string_pretty(&recording)? + "\n",
        )?;
    }
    Ok(())
}

struct Recorder {
    installed: PathBuf,
    scratch: PathBuf,
}

impl Recorder {
    fn root(&self) -> PathBuf {
        self.scratch.join("project")
    }

    /// Makes a new repository of what `fill` writes.
    fn prepare<T>(&self, fill: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
        let root = self.root();
        let _ = fs::remove_dir_all(&root);
        fs::create_dir(&root)?;
        let filled = fill(&root)?;
        for arguments in [
            &["init", "-q"][..],
            &["add", "-Af"],
            &[
                "-c",
                "user.name=Test",
                "-c",
                "user.email=test@example.org",
                "commit",
                "-q",
                "--allow-empty",
                "-m",
                "Start",
            ],
        ] {
            Command::new("git")
                .args(arguments)
                .current_dir(&root)
                .status()?;
        }
        Ok(filled)
    }

    fn record(&self, tool: Tool, fixture: &Fixture, empty: isize) -> Result<Sent> {
        let first = self.run(tool, None)?.swap_remove(0);
        let (start, mut paths) = (markers(&first), BTreeMap::new());
        for path in fixture.reads() {
            let mut later = markers(
                self.run(tool, Some(path))?
                    .last()
                    .map_or("", String::as_str),
            );
            later.retain(|marker, _| !start.contains_key(marker));
            paths.insert(path.to_owned(), later);
        }
        Ok(Sent {
            tokens: tokens(&first) - empty,
            start,
            paths,
        })
    }

    /// The text of each request.
    fn run(&self, tool: Tool, path: Option<&str>) -> Result<Vec<String>> {
        let (root, home) = (self.root(), self.scratch.join("home"));
        let _ = fs::remove_dir_all(&home);
        let mock = mock::Mock::start(path.and_then(|path| tool.read_call(&root.join(path))))?;
        let output = tool
            .command(&self.installed, &home, &root, path, &mock.url)?
            .output()?;
        let requests = mock.finish();
        if requests.is_empty() {
            return Err(format!("{} sent nothing: {output:?}", tool.id()).into());
        }
        let text = |request: &Value| {
            let all = strings(request)
                .join("\n")
                .replace(&*root.to_string_lossy(), ROOT);
            // Gemini CLI also lists the folder, whatever is in it.
            all.lines()
                .filter(|line| !line.contains("├──") && !line.contains("└──"))
                .collect::<Vec<_>>()
                .join("\n")
        };
        Ok(requests.iter().map(text).collect())
    }
}

/// All but the ids, which differ from run to run and reach no model.
fn strings(json: &Value) -> Vec<&str> {
    match json {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(keys) => keys
            .iter()
            .filter(|(key, _)| {
                !["id", "prompt_cache_key"].contains(&key.as_str()) && !key.contains("metadata")
            })
            .flat_map(|(_, value)| strings(value))
            .collect(),
        _ => Vec::new(),
    }
}

fn tokens(text: &str) -> isize {
    tiktoken_rs::o200k_base_singleton()
        .encode_ordinary(text)
        .len() as isize
}

/// Hooks and settings stay behind, since a tool would run them.
fn copy_markdown(from: &Path, to: &Path) -> Result<()> {
    for entry in ignore::WalkBuilder::new(from)
        .hidden(false)
        .build()
        .flatten()
    {
        if entry.path().is_file() && entry.path().extension().is_some_and(|it| it == "md") {
            let target = to.join(entry.path().strip_prefix(from)?);
            fs::create_dir_all(target.parent().unwrap_or(to))?;
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}
