//! Sorts an agent's texts into guides, rules, skills and subagents.

use std::cell::OnceCell;

use super::plan::{Draft, Piece, Plan};
use super::reach::{Extent, Reach};
use super::skills::Skills;
use super::{guides, imports, layout, rules, subagents};
use crate::catalog::{Agent, Catalog, Format, InlineKey, Origin};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::Files;

impl Plan {
    /// It is empty for a project that exports nothing.
    pub fn new(catalog: &Catalog, files: &Files) -> Self {
        let export = catalog
            .settings
            .export
            .as_ref()
            .filter(|it| !it.tools.is_empty());
        let Some((export, agent)) =
            export.and_then(|it| Some((it, catalog.find_agent(&it.agent.value)?)))
        else {
            return Self::default();
        };
        let plan = Self {
            tools: export.tools.clone(),
            ..Self::default()
        };
        let draft = &mut Draft {
            plan,
            catalog,
            agent,
            files,
            shared: OnceCell::new(),
        };
        let named = agent
            .subagents
            .iter()
            .filter_map(|id| catalog.find_subagent(&id.value));
        let helpers = Vec::from_iter(named.filter(|it| draft.is_open(&it.access, &it.path)));

        let mut skills = Skills::default();
        for id in [agent].iter().chain(&helpers).flat_map(|it| &it.skills) {
            skills.add(draft, catalog.skill(*id));
        }
        let (own, suffix) = pieces(draft, agent);
        let mut for_guides = Vec::new();
        let mut pointers = rules::Pointers::default();
        for piece in imports::followed(draft, own.clone()) {
            match &piece.reach.extent {
                Extent::Folder(_) => for_guides.push(piece),
                Extent::Paths(globs) => rules::add_scoped(draft, &piece, globs, &mut pointers),
                Extent::OnDemand => skills.add_file(draft, &piece),
            }
        }
        for_guides.extend(pointers.finish(draft).into_iter().chain(suffix));
        guides::add(draft, for_guides);
        skills.finish(draft);

        // A subagent gets what is always loaded from its tool.
        let is_loaded = |piece: &Piece| {
            own.iter().any(|it| {
                it.source == piece.source && it.is_for_all && it.reach.extent == Extent::ALWAYS
            })
        };
        let mut written = subagents::Subagents::default();
        for helper in helpers {
            let (mut own, suffix) = pieces(draft, helper);
            own.retain(|it| !is_loaded(it));
            own.extend(suffix);
            written.add(draft, helper, &own);
        }
        std::mem::take(&mut draft.plan)
    }
}

/// The texts of `agent` in its first language, and its suffix.
fn pieces(draft: &mut Draft<'_>, agent: &Agent) -> (Vec<Piece>, Option<Piece>) {
    let language = &agent.languages[0];
    let inline = [InlineKey::Instructions, InlineKey::Suffix]
        .map(|key| agent.inline.joined_for(key, language));
    let is_open = inline.iter().all(Option::is_none) || draft.is_open(&agent.access, &agent.path);
    let [instructions, suffix] = inline.map(|it| {
        Some(Piece {
            source: agent.path.clone(),
            slug: agent.slug.clone(),
            description: None,
            format: Format::Txt,
            body: draft.filled(agent, &it.filter(|_| is_open)?.1),
            reach: Reach {
                extent: Extent::ALWAYS,
                tools: draft.plan.tools.clone(),
            },
            is_for_all: true,
        })
    });
    let mut pieces = Vec::from_iter(instructions);
    for binding in agent.bindings.iter().filter(|it| it.delivery.is_on()) {
        let file = draft.catalog.file(binding.file);
        let (text, tools) = (
            file.delivered(language),
            draft.tools_among(&file.scope.coding_tools),
        );
        if tools.is_empty() || !draft.is_open(&file.access, file.original.path()) {
            continue;
        }
        if file.origin == Origin::CodingTool {
            if *text.path() == draft.files.real_path(&layout::guide(draft).into()) {
                continue;
            }
            let twice = Diagnostic::new(
                Code::LoadedTwice,
                "a tool that reads this file by itself now gets its text twice",
            );
            draft.report(
                twice
                    .at(Location::file(text.path()))
                    .hint("move it into `context/`"),
            );
        }
        let extent = Extent::of(binding);
        let title = text
            .title
            .as_deref()
            .or(Some(&file.name))
            .filter(|_| extent == Extent::OnDemand);
        pieces.push(Piece {
            source: text.path().clone(),
            slug: file.slug.clone(),
            description: file.description(text).or(title).map(str::to_owned),
            format: file.format,
            body: if binding.as_instructions {
                draft.filled(agent, text.body())
            } else {
                text.body().to_owned()
            },
            reach: Reach { extent, tools },
            is_for_all: file.scope.coding_tools.is_empty(),
        });
    }
    (pieces, suffix)
}
