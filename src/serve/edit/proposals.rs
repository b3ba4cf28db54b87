//! Has the assistant write a proposal or a translation, and carries out decisions on proposals.

use std::fmt::Write;
use std::num::NonZeroUsize;

use super::desk::{Desk, Refusal, explained, said};
use super::protocol::{Decision, Draft, Outcome, Slot, Talk};
use super::{asking, texts};
use crate::ask::Assistant;
use crate::author::{self, Form};
use crate::bundle::Team;
use crate::catalog::{Document, Proposal, Verdict};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::eval::{self, Run, Runner, Trial};
use crate::project::{Project, Unsaved};
use crate::site::editor::Notice;
use crate::usage::Readable;

pub fn improve(
    desk: &Desk<'_>,
    (slot, draft): (&Slot, &Draft),
    talk: &Talk,
    wish: &str,
    with_translations: bool,
    replaces: Option<usize>,
) -> Result<Outcome, Refusal> {
    let project = desk.project;
    let (document, change) = (
        texts::document(desk, project, slot)?,
        texts::change(desk, project, slot, draft, None)?,
    );
    let text = document.text_in(&slot.language).ok_or(said("gone"))?;
    // Each refusal comes before anything is paid for.
    let waiting = project
        .catalog
        .proposals
        .iter()
        .find(|it| it.file_name == document.name && it.language == slot.language);
    if waiting.is_some_and(|it| it.file.is_ok() && Some(it.revision) != replaces) {
        return Err(said("older-revision"));
    }
    let Unsaved {
        project: edited, ..
    } = project.with_unsaved(&change, document, text.path(), &desk.editor.audience);
    let assistant = assistant(desk, &edited, document, &talk.agent)?;
    let new = assistant.improve(
        &draft.form.trimmed_body(),
        wish,
        &usage(desk, document),
        &transcript(talk),
    )?;
    if new == text.body() {
        return Err(said("nothing-to-improve"));
    }
    let due = document
        .translations
        .iter()
        .filter(|_| with_translations && text.language == document.original.language);
    let translations = due.map(|old| {
        Ok((
            old.language.clone(),
            assistant.translate(&new, &old.language, old.body())?,
        ))
    });
    let proposal = author::Draft {
        file: document.name.clone(),
        language: Some(slot.language.clone()),
        translations: translations.collect::<Result<_, Refusal>>()?,
        text: new,
        rationale: wish.to_owned(),
        runs: Vec::new(),
        base: Some(text.sha256().to_owned()),
        replaces: waiting.map(|it| it.revision),
    };
    let workspace = desk.workspace()?;
    let (change, _) = desk.told(author::propose(
        workspace.project(),
        &proposal,
        Some(&desk.editor.audience),
    ))?;
    desk.commit(workspace, change)?;
    Ok(desk.done("proposed", Vec::new(), |_| None))
}

/// Gives a draft for the editor, and writes nothing.
pub fn translate(desk: &Desk<'_>, slot: &Slot, agent: &str) -> Result<Outcome, Refusal> {
    let document = texts::document(desk, desk.project, slot)?;
    let assistant = assistant(desk, desk.project, document, agent)?;
    let [original, old] =
        [&document.original.language, &slot.language].map(|it| Form::of(document, it));
    let line = |original: Option<String>, old: Option<String>| {
        let new = original
            .filter(|it| !it.is_empty())
            .map(|it| assistant.translate(&it, &slot.language, &old.unwrap_or_default()));
        Ok::<_, Refusal>(
            new.transpose()?
                .and_then(|it| it.lines().next().map(str::to_owned)),
        )
    };
    let form = Form {
        body: assistant.translate(&original.body, &slot.language, &old.body)?,
        title: line(original.title, old.title)?,
        description: line(original.description, old.description)?,
        ..Form::default()
    };
    Ok(Outcome::Translated { form })
}

pub fn decide(
    desk: &Desk<'_>,
    id: &str,
    revision: usize,
    decision: Decision,
) -> Result<Outcome, Refusal> {
    let workspace = desk.workspace()?;
    let project = workspace.project();
    let proposal = project
        .view(&desk.editor.audience)
        .proposals()
        .find(|it| it.id == id)
        .cloned();
    let proposal = proposal
        .filter(|it| it.revision == revision)
        .ok_or(said("older-revision"))?;
    let (change, key) = match decision {
        Decision::Check => {
            // Evals take long, and other editors must not wait for them.
            let project = project.clone();
            drop(workspace);
            return check(desk, &project, &proposal);
        }
        Decision::Apply if proposal.verdict.is_some_and(|it| it != Verdict::Passed) => {
            return Err(said("failed-before"));
        }
        Decision::Apply => (
            desk.told(author::apply(project, id, revision, false))?.0,
            "applied",
        ),
        Decision::Discard => (
            desk.told(author::discard(project, id, revision))?.0,
            "discarded",
        ),
    };
    Ok(desk.done(key, desk.commit(workspace, change)?, |_| None))
}

fn check(desk: &Desk<'_>, project: &Project, proposal: &Proposal) -> Result<Outcome, Refusal> {
    let trial = desk.told(Trial::new(project, proposal))?;
    let runner = Runner {
        root: &desk.editor.root,
        project: &trial.after,
        is_promotion: false,
        jobs: NonZeroUsize::MIN,
        announce: |_, _| {},
    };
    let suites = trial.suites();
    let runs = match runner.run(&suites) {
        Ok(runs) => runs,
        // The signal was meant for the server, and the evals have cleaned up by now.
        Err(eval::Error::Interrupted) => std::process::exit(130),
        Err(error) => return Err(explained("refused", error)),
    };
    if let Some(verdict) = trial.verdict(&runs) {
        let workspace = desk.workspace()?;
        let change = desk.told(author::record(workspace.project(), proposal, verdict))?;
        desk.commit(workspace, change)?;
    }
    let key = match () {
        () if runs.iter().any(Run::has_failed) => "check-failed",
        () if Trial::is_open(&runs) => "check-open",
        () if runs.iter().any(|it| it.outcome == eval::Outcome::Passed) => "check-passed",
        () => "check-empty",
    };
    let failed = runs
        .iter()
        .filter(|it| !it.is_fine() && desk.agent(project, &it.agent).is_ok());
    let explained = failed.map(|run| {
        let team = suites
            .iter()
            .find(|it| it.environment == run.environment.as_deref())
            .map(|it| &it.team);
        let is_visible = |team| {
            Some(
                asking::require_visible(
                    desk,
                    &trial.after,
                    team,
                    Team::bundle(team, &run.agent, Some(&run.language))?,
                )
                .is_ok(),
            )
        };
        let answer = run
            .answer
            .iter()
            .map(|it| format!("it answered: {}", it.text.trim()));
        let why = run
            .reasons
            .iter()
            .cloned()
            .chain(answer)
            .filter(|_| team.and_then(is_visible) == Some(true));
        Vec::from_iter([run.label()].into_iter().chain(why)).join("; ")
    });
    let html = desk.explain(Notice {
        details: explained.collect(),
        ..said(key)
    });
    Ok(Outcome::Done { html, href: None })
}

/// The model of `agent`, if that may be sent `document` as `project` has it.
fn assistant<'p>(
    desk: &Desk<'_>,
    project: &'p Project,
    document: &Document,
    agent: &str,
) -> Result<Assistant<'p>, Refusal> {
    let agent = desk.agent(project, agent)?;
    if !agent.may_see(&document.access) {
        return Err(said("not-granted"));
    }
    // A credential must not leave the machine.
    let is_in_it = |it: &&Diagnostic| document.texts().any(|text| it.path() == Some(text.path()));
    Error::unless_clean(project.diagnostics.iter().filter(is_in_it))
        .map_err(|it| desk.refusal(it, project))?;
    Ok(Assistant::of(agent, &project.catalog, &project.counter))
}

/// How often each visible agent has had `document` in its prompt, or has looked it up.
fn usage(desk: &Desk<'_>, document: &Document) -> String {
    let (view, mut text) = (desk.project.view(&desk.editor.audience), String::new());
    let carriers = view
        .find_file(&document.name)
        .into_iter()
        .flat_map(|(id, _)| view.carriers(id));
    for carrier in carriers {
        for traffic in view.settings().usage.of_agent(&carrier.agent.id) {
            let (id, calls, from, to) = (
                &carrier.agent.id,
                traffic.sums.calls,
                traffic.from,
                traffic.to,
            );
            let _ = write!(
                text,
                "From {from} to {to}, `{id}` made {calls} calls with this file {}",
                carrier.binding.delivery
            );
            let _ = match traffic.reading(Readable::File, &document.name) {
                Some(it) => writeln!(
                    text,
                    ", and read it {} times in {} conversations.",
                    it.reads, it.conversations
                ),
                None => writeln!(text, "."),
            };
        }
    }
    text
}

fn transcript(talk: &Talk) -> String {
    let turns = talk.turns.iter().map(|it| {
        format!(
            "User: {}\nAgent, having read {:?}: {}",
            it.question, it.answer.reads, it.answer.text
        )
    });
    Vec::from_iter(turns).join("\n")
}
