//! The editor: a thin layer that turns a page's request into a change, a report or a question.

mod agents;
mod asking;
mod desk;
mod proposals;
mod protocol;
mod sending;
mod store;
mod texts;
mod token;

use include_dir::{Dir, include_dir};

pub(super) use desk::Editor;
use desk::{Desk, Refusal};
use protocol::{Action, Outcome, Request};
pub use token::Token;

static ASSETS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/editor/assets");

pub(super) fn file(name: &str) -> Option<&'static [u8]> {
    ASSETS.get_file(name).map(|it| it.contents())
}

impl Editor {
    /// Gives `None` where there is no site in whose words it could answer.
    pub(super) fn answer(&self, Request { page, action }: Request) -> Option<Outcome> {
        let preview = self.current.get();
        let desk = Desk::new(self, &preview, &page)?;
        Some(
            act(&desk, action).unwrap_or_else(|refusal| Outcome::Refused {
                html: desk.explain(refusal),
            }),
        )
    }
}

fn act(desk: &Desk<'_>, action: Action) -> Result<Outcome, Refusal> {
    match action {
        Action::Open { text } => texts::open(desk, &text),
        Action::Check { text, draft } => texts::check(desk, &text, &draft),
        Action::Save {
            text,
            draft,
            accept,
        } => texts::save(desk, &text, &draft, accept.as_deref()),
        Action::Drafts => Ok(texts::drafts(desk)),
        Action::Forget { text } => Ok(texts::forget(desk, &text)),
        Action::Bind { file, agent, mode } => agents::bind(desk, &file, &agent, mode),
        Action::Swap { agent, file, other } => agents::swap(desk, &agent, [&file, &other]),
        Action::ReadTool { agent, on } => agents::set_read_tool(desk, &agent, on),
        Action::NewFile { name, agent } => agents::add_file(desk, name, agent.as_deref()),
        Action::Rename { path, name } => agents::rename(desk, &path, &name),
        Action::Delete { path } => agents::delete(desk, &path),
        Action::Ask {
            text,
            draft,
            talk,
            question,
        } => asking::ask(desk, &text, &draft, &talk, question),
        Action::KeepQuestion {
            talk,
            name,
            contains,
        } => asking::keep(desk, talk, &name, &contains),
        Action::Improve {
            text,
            draft,
            talk,
            wish,
            with_translations,
            replaces,
        } => proposals::improve(
            desk,
            (&text, &draft),
            &talk,
            &wish,
            with_translations,
            replaces,
        ),
        Action::Translate { text, agent } => proposals::translate(desk, &text, &agent),
        Action::Decide {
            id,
            revision,
            decision,
        } => proposals::decide(desk, &id, revision, decision),
        Action::Report { paths } => sending::report(desk, paths),
        Action::Send {
            paths,
            seen,
            sentence,
        } => sending::send(desk, paths, &seen, &sentence),
    }
}
