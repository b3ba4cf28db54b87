//! What a page asks of the editor, and what it is answered. `editor/assets/api.js` is the other end.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ask::Answer;
use crate::author::Form;
use crate::catalog::Mode;
use crate::diagnostic::Level;
use crate::language::Language;

#[derive(Deserialize)]
pub struct Request {
    /// The path of the page that asks, which gives the language and the links of the answer.
    pub page: String,
    #[serde(flatten)]
    pub action: Action,
}

/// An item is named by the path of its main file, a file by its name, and an agent by its id.
#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "kebab-case")]
pub enum Action {
    Open {
        text: Slot,
    },
    Check {
        text: Slot,
        draft: Draft,
    },
    /// `accept` is the pin that the page has shown.
    Save {
        text: Slot,
        draft: Draft,
        accept: Option<String>,
    },
    /// Lists the edits that are not saved.
    Drafts,
    Forget {
        text: Slot,
    },
    Bind {
        file: String,
        agent: String,
        mode: Option<Mode>,
    },
    Swap {
        agent: String,
        file: String,
        other: String,
    },
    ReadTool {
        agent: String,
        on: bool,
    },
    NewFile {
        name: String,
        agent: Option<String>,
    },
    Rename {
        path: String,
        name: String,
    },
    Delete {
        path: String,
    },
    Ask {
        text: Slot,
        draft: Draft,
        talk: Talk,
        question: String,
    },
    KeepQuestion {
        talk: Talk,
        name: String,
        contains: String,
    },
    Improve {
        text: Slot,
        draft: Draft,
        talk: Talk,
        wish: String,
        with_translations: bool,
        replaces: Option<usize>,
    },
    Translate {
        text: Slot,
        agent: String,
    },
    Decide {
        id: String,
        revision: usize,
        decision: Decision,
    },
    /// Without `paths`, it is about the files that the editor has changed.
    Report {
        paths: Option<Vec<String>>,
    },
    /// `seen` is the hash of the files that the report was about.
    Send {
        paths: Vec<String>,
        seen: String,
        sentence: String,
    },
}

/// One text, as one tab of the browser has it open.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Slot {
    pub path: String,
    pub language: Language,
    pub tab: u64,
}

/// An edit that is not saved yet.
#[derive(Clone, Serialize, Deserialize)]
pub struct Draft {
    /// The version of the form that it started from.
    pub base: String,
    /// It has only the fields that were changed.
    pub form: Form,
    /// The assistant has written it.
    #[serde(default)]
    pub is_drafted: bool,
}

/// A conversation so far. The page keeps it, so that the server need not.
#[derive(Deserialize)]
pub struct Talk {
    pub agent: String,
    pub language: Language,
    pub variables: BTreeMap<String, String>,
    pub tools: BTreeMap<String, String>,
    pub turns: Vec<Turn>,
}

#[derive(Serialize, Deserialize)]
pub struct Turn {
    pub question: String,
    /// With the edit.
    pub answer: Answer,
    pub before: Option<Answer>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Check,
    Apply,
    Discard,
}

/// Each `html` is ready to be put into the page.
#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "kebab-case")]
pub enum Outcome {
    Refused {
        html: String,
    },
    /// The project has changed. The page loads `href`, or else itself, and then shows `html`.
    Done {
        html: String,
        href: Option<String>,
    },
    Shown {
        html: String,
    },
    Opened {
        saved: Saved,
        draft: Option<Draft>,
    },
    Saved {
        saved: Saved,
        html: String,
    },
    Checked {
        prose: String,
        html: String,
        marks: Vec<Mark>,
    },
    /// The text on disk is no longer the one that the draft started from.
    Conflict {
        saved: Saved,
        html: String,
    },
    Answered {
        html: String,
        turn: Turn,
    },
    Translated {
        form: Form,
    },
}

#[derive(Serialize)]
pub struct Saved {
    pub base: String,
    pub form: Form,
}

/// A finding at its place in the text.
#[derive(Serialize)]
pub struct Mark {
    /// These count UTF-16 units, as a browser does.
    pub from: usize,
    pub to: usize,
    pub level: Level,
    pub message: String,
    /// What would mend it, in place of the marked text.
    pub fix: Option<String>,
}

impl From<Form> for Saved {
    fn from(form: Form) -> Self {
        Self {
            base: form.version(),
            form,
        }
    }
}
