//! Turns the benchmark's plain project into one that uses every feature, in one of several shapes.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::measure::Usage;
use crate::{Result, input};

const SETTINGS: &str = "history: true\nedit_url: https://github.com/acme/context/edit/main/{path}\n\
    export: {agent: agent-0000, tools: [claude-code, codex, copilot, cursor]}\nenvironments: {production: {releases: true}}\n";

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Shape {
    /// Each agent has twenty files, and a handbook of a tenth as many pages has diagrams and wiki links
    Ordinary,
    /// Thirty agents each link all files
    Dense,
    /// Thirty agents each have a tenth as many variables as there are files
    Variables,
    /// Every file has a broken link, and every agent binds files that are gone
    Broken,
}

pub fn reshape(project: &Path, shape: Shape, files: usize) -> Result<()> {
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
    }
    // These shapes keep their number of agents, so that ten times the files are ten times the input.
    let is_fixed = matches!(shape, Shape::Dense | Shape::Variables);
    let agents = if is_fixed { 30 } else { files / 10 };
    let manifest = |number: usize| project.join(format!("agents/agent-{number:04}.yaml"));
    (agents..files / 10).try_for_each(|number| fs::remove_file(manifest(number)))?;
    for number in files / 10..agents {
        fs::copy(manifest(number % (files / 10)), manifest(number))?;
    }
    for (number, manifest) in (0..agents).map(manifest).enumerate() {
        match shape {
            Shape::Ordinary => {}
            Shape::Dense => fs::write(
                manifest,
                "model: gpt-5.4\nlanguages: [en, de, pl]\ncontext: {'**': link}\n",
            )?,
            // The first agent is exported, and no coding tool fills a variable.
            Shape::Variables if number == 0 => {}
            Shape::Variables => {
                let names = Vec::from_iter((0..files / 10).map(|it| format!("v{it}")));
                let (declared, used) = (names.join(": {example: x}, "), names.join("}} {{"));
                let more = format!(
                    "variables: {{{declared}: {{example: x}}}}\nsuffix: Use {{{{{used}}}}}.\n"
                );
                fs::write(&manifest, fs::read_to_string(&manifest)? + &more)?
            }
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
    commit(project)?;
    if shape != Shape::Broken {
        let promote = ["promote", "--all", "--to", "production"];
        Usage::of(
            Command::new(env!("CARGO_BIN_EXE_katalog"))
                .current_dir(project)
                .args(promote),
        )?;
        commit(project)?;
    }
    add_neighbours(&project.join(".."), files)
}

/// Writes traces of the agents, a project that has all files as a package, and a repository of rules.
fn add_neighbours(folder: &Path, files: usize) -> Result<()> {
    let span = |number: usize| {
        let attributes = [
            ("gen_ai.operation.name", "chat"),
            ("gen_ai.request.model", "gpt-5.4"),
            ("gen_ai.prompt.name", "agent-0000"),
        ];
        let attributes =
            attributes.map(|(key, value)| json!({"key": key, "value": {"stringValue": value}}));
        let span = json!({
            "traceId": format!("{number:032x}"), "spanId": format!("{number:016x}"), "attributes": attributes,
            "startTimeUnixNano": "1796169600000000000", "endTimeUnixNano": "1796169601000000000",
        });
        json!({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]}).to_string() + "\n"
    };
    fs::write(
        folder.join("traces.jsonl"),
        String::from_iter((1..files * 30).map(span)),
    )?;
    fs::create_dir_all(folder.join("consumer"))?;
    fs::write(
        folder.join("consumer/katalog.yaml"),
        "packages: {company: {git: ../katalog}}\n",
    )?;
    fs::create_dir_all(folder.join("rules/.cursor/rules"))?;
    for number in 0..files / 10 {
        let rule = format!("---\nglobs: src/part-{number}/**\n---\nKeep part {number} simple.\n");
        fs::write(
            folder.join(format!("rules/.cursor/rules/rule-{number}.mdc")),
            rule,
        )?;
    }
    Ok(())
}

fn commit(project: &Path) -> Result<()> {
    let commit = "-c user.name=Bench -c user.email=bench@example.org -c gc.auto=0 commit -m Start";
    for line in ["init", "add .", commit, "repack -adq"] {
        Usage::of(
            Command::new("git")
                .current_dir(project)
                .args(line.split(' ')),
        )?;
    }
    Ok(())
}
