//! Times what follows a keystroke in the editor.

use std::time::{Duration, Instant};

use serde_json::json;

use crate::measure::{self, Preview};
use crate::{Result, input, median};

/// The median time from sending a text with one more word to its findings, its page and its impact.
pub fn keystroke(editor: &Preview, file: usize) -> Result<Duration> {
    let text =
        json!({"path": format!("context/{}.md", input::name(file)), "language": "en", "tab": 1});
    let saved =
        editor.edit(&json!({"action": "open", "page": "en/index.html", "text": text}))?["saved"]
            .take();
    let body = saved["form"]["body"]
        .as_str()
        .ok_or("the editor has not opened the text")?;
    measure::flush()?;
    let times = (1..10).map(|words| {
        let draft = json!({"base": saved["base"], "form": {"body": body.to_owned() + &" more".repeat(words)}});
        let started = Instant::now();
        let reply = editor.edit(&json!({"action": "check", "page": "en/index.html", "text": text, "draft": draft}))?;
        (reply["outcome"] == "checked").then(|| started.elapsed()).ok_or_else(|| reply.to_string().into())
    });
    Ok(median(times.collect::<Result<Vec<_>>>()?.into_iter()))
}
