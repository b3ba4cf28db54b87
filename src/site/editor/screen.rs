//! Pieces of HTML for a page that is open, in its language.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::catalog::{Document, Text};
use crate::diagnostic::{Diagnostic, Level, render};
use crate::language::Language;
use crate::markdown::push_text;
use crate::order::IntoSet;
use crate::review::{Change, Report};
use crate::site::context::{PageContext, Reference};
use crate::site::html::diff::Diff;
use crate::site::html::environments::reason;
use crate::site::html::health::meaning;
use crate::site::html::impact::Impact;
use crate::site::item::Phrase;
use crate::site::prose;
use crate::text::diff::TextDiff;

pub struct Screen<'a>(pub(super) PageContext<'a>);

/// What has come of a request.
#[derive(Debug, Default)]
pub struct Notice {
    /// The key of the sentence that says it in the page's language.
    pub key: &'static str,
    /// These are in English, as the terminal would have them.
    pub details: Vec<String>,
    pub findings: Vec<Diagnostic>,
}

#[derive(Serialize)]
struct Finding<'a> {
    level: Level,
    meaning: &'a str,
    path: Option<&'a str>,
    message: &'a str,
    hint: Option<&'a str>,
}

type Reasons<'a> = BTreeSet<(Option<&'a str>, &'a str, Change)>;

impl Screen<'_> {
    /// A piece whose data needs nothing of the site.
    pub fn show(&self, template: &str, data: &impl Serialize) -> String {
        match self.0.render(&format!("editor/{template}.html"), data) {
            Ok(html) => String::from_utf8_lossy(&html).into_owned(),
            Err(broken) => {
                let mut html = String::new();
                push_text(&mut html, &render::plain(&broken));
                html
            }
        }
    }

    pub fn notice(&self, notice: &Notice) -> String {
        #[derive(Serialize)]
        struct Data<'a> {
            said: &'a str,
            details: &'a [String],
            findings: Vec<Finding<'a>>,
        }
        let (said, findings) = (
            self.0.locale.text(notice.key),
            self.findings(&notice.findings),
        );
        self.show(
            "notice",
            &Data {
                said,
                details: &notice.details,
                findings,
            },
        )
    }

    /// What a finding means, in the page's language.
    pub fn meaning(&self, found: &Diagnostic) -> &str {
        meaning(&self.0, found.code)
    }

    /// `text` of `document`, as its page would show it.
    pub fn prose(&self, document: &Document, text: &Text) -> String {
        let title = Phrase::document(document, &text.language).text;
        prose::of_text(&self.0, text, document.format, title)
            .get()
            .html
    }

    /// What an edit of a text does. `texts` has that as it is saved, and as it is typed.
    pub fn effect(
        &self,
        texts: [Option<&Text>; 2],
        findings: &[Diagnostic],
        report: &Report,
    ) -> String {
        #[derive(Serialize)]
        struct Data<'a> {
            tokens: [usize; 2],
            findings: Vec<Finding<'a>>,
            it: Impact<'a>,
        }
        let tokens = texts.map(|it| it.map_or(0, |text| self.0.site.tokens(text)));
        self.show(
            "effect",
            &Data {
                tokens,
                findings: self.findings(findings),
                it: Impact::of(&self.0, report),
            },
        )
    }

    /// The text that is on disk, and how the one in the editor differs from it.
    pub fn conflict(&self, theirs: &str, mine: &str, language: &Language) -> String {
        #[derive(Serialize)]
        struct Data<'a> {
            texts: [&'a str; 2],
            lang: &'a Language,
            diff: Diff<'a>,
        }
        let diff = TextDiff::new(theirs, mine);
        self.show(
            "conflict",
            &Data {
                texts: [theirs, mine],
                lang: language,
                diff: Diff::of(&diff, language),
            },
        )
    }

    /// The report on the files that are to be sent for review, with the fields of `more`.
    pub fn report(&self, report: &Report, errors: &[Diagnostic], more: &impl Serialize) -> String {
        #[derive(Serialize)]
        struct Data<'a, T> {
            report: &'a Report,
            it: Impact<'a>,
            reasons: Vec<(Reference<'a>, Reasons<'a>)>,
            findings: Vec<Finding<'a>>,
            #[serde(flatten)]
            more: T,
        }
        let reasons = report
            .agents
            .chunk_by(|a, b| a.agent == b.agent)
            .filter_map(|own| {
                let agent = self.0.site.view.agent(&own[0].agent)?;
                Some((
                    self.0.agent_reference(agent),
                    own.iter().flat_map(|it| &it.reasons).map(reason).into_set(),
                ))
            });
        self.show(
            "report",
            &Data {
                report,
                reasons: reasons.collect(),
                it: Impact::of(&self.0, report),
                findings: self.findings(errors),
                more,
            },
        )
    }

    fn findings<'f>(&'f self, all: &'f [Diagnostic]) -> Vec<Finding<'f>> {
        let finding = |it: &'f Diagnostic| Finding {
            level: it.level,
            meaning: self.meaning(it),
            path: it.path().map(|it| &**it),
            message: &it.message,
            hint: it.hint.as_deref(),
        };
        all.iter().map(finding).collect()
    }
}
