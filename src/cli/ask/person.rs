//! The person at the terminal, who sees the answer as it comes and stands in for the agent's tools.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};

use crate::ask::{Answer, Asker, Event};
use crate::catalog::Agent;
use crate::cli::console::{self, Format};
use crate::llm::Piece;
use crate::llm::reply::{Call, End};
use crate::order::IntoMap;
use crate::text::diff::readable;
use crate::text::numbers::{counted, grouped};

pub(super) struct Person {
    /// The answers of the tools that are known beforehand.
    saved: BTreeMap<String, String>,
    /// What was typed for a call, so that the other side gets the same.
    typed: BTreeMap<(String, String), String>,
    used: BTreeMap<String, String>,
    shows_text: bool,
    is_mid_line: bool,
}

impl Person {
    pub fn new(
        agent: &Agent,
        given: impl Iterator<Item = (String, String)>,
        format: Format,
    ) -> Self {
        Self {
            saved: agent.saved_results().into_iter().chain(given).into_map(),
            typed: BTreeMap::new(),
            used: BTreeMap::new(),
            shows_text: matches!(format, Format::Human),
            is_mid_line: false,
        }
    }

    /// Gives `None` at the end of the input.
    pub fn question(&mut self) -> io::Result<Option<String>> {
        loop {
            match line("> ")? {
                Some(text) if text.is_empty() => {}
                text => return Ok(text),
            }
        }
    }

    pub fn open(&mut self, side: Option<&str>) {
        side.into_iter()
            .for_each(|side| self.write(&format!("── {side}\n")));
    }

    pub fn close(&mut self, answer: Option<&Answer>) {
        self.end_line();
        let Some(answer) = answer else { return };
        if answer.end == End::CutOff {
            console::warning(
                "the answer was cut off",
                "raise `max_tokens` under `parameters`",
            );
        }
        let tokens = answer
            .usage
            .map_or("the server stated no tokens".to_owned(), |it| {
                let [input, cached, output] = [it.input_tokens, it.cached_tokens, it.output_tokens]
                    .map(|it| grouped(it as usize));
                format!("{input} tokens in, {cached} of them cached, and {output} out")
            });
        let price = answer
            .usd
            .map(|it| format!(", for {it}"))
            .unwrap_or_default();
        console::status(
            "Answered",
            format!(
                "in {}: {tokens}{price}",
                counted(answer.requests, "request")
            ),
        );
    }

    /// What each tool that was called has answered.
    pub fn into_results(self) -> BTreeMap<String, String> {
        self.used
    }

    /// A model's words must not steer the terminal.
    fn write(&mut self, text: &str) {
        if self.shows_text {
            self.is_mid_line = !text.ends_with('\n');
            // With the pipe closed, the answer is still to be finished and saved.
            let _ =
                console::data(text.replace(|it: char| it.is_control() && !"\n\t".contains(it), ""));
        }
    }

    fn end_line(&mut self) {
        if self.is_mid_line {
            self.write("\n");
        }
    }
}

impl Asker for Person {
    fn see(&mut self, event: Event<'_>) {
        let (verb, rest) = match event {
            Event::Piece(Piece::Text(text)) => return self.write(text),
            Event::Piece(Piece::Restart) => (
                "Lost",
                "the connection, so the text above does not count".to_owned(),
            ),
            Event::Read(name) => ("Read", name.to_owned()),
            Event::Missed(name) => ("Missed", format!("`{name}`, which it cannot read")),
            Event::Called(call) => ("Called", format!("{} {}", call.name, call.arguments)),
            Event::HandedOff(id) => ("Handed off", format!("to `{id}`")),
        };
        self.end_line();
        console::status(verb, readable(&rest));
    }

    fn result_of(&mut self, call: &Call) -> Option<String> {
        let key = (call.name.clone(), call.arguments.to_string());
        let known = self.saved.get(&call.name).or(self.typed.get(&key)).cloned();
        let result = known.or_else(|| line("What does the tool answer? ").ok()?)?;
        self.typed.insert(key, result.clone());
        self.used.insert(call.name.clone(), result.clone());
        Some(result)
    }
}

fn line(prompt: &str) -> io::Result<Option<String>> {
    if io::stdin().is_terminal() {
        eprint!("{prompt}");
    }
    let line = io::stdin().lines().next().transpose()?;
    Ok(line.map(|it| it.trim_start_matches('\u{feff}').trim().to_owned()))
}
