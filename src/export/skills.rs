//! Writes skills and commands, and linked files as skills: that is what every tool loads on demand.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::layout;
use super::plan::{Draft, Overlap, Piece};
use super::rewrite::{self, quoted};
use crate::catalog::CodingTool::{self, Codex, Cursor, GeminiCli};
use crate::catalog::layout::is_litter;
use crate::catalog::{Format, Skill, Text};
use crate::coding_tools::skill_rules::LONGEST_NAME;
use crate::coding_tools::{self, SKILL_FILE, USER_ONLY, codex, exported, front_matter, gemini_cli};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name::{self, ProjectPath};
use crate::order::Order;
use crate::text::numbers::grouped;
use crate::{files, yaml};

/// The keys of a skill that mean nothing to a tool, or are written anew.
const OWN_KEYS: [&str; 13] = [
    "checks",
    "coding_tools",
    "description",
    "enabled",
    "grants",
    "id",
    "mode",
    "name",
    "owner",
    "source_sha",
    "tags",
    "title",
    "visibility",
];

#[derive(Default)]
pub(super) struct Skills {
    /// The source of each name that is taken.
    sources: HashMap<String, ProjectPath>,
    /// The entries that Cursor finds in two folders.
    doubled: String,
}

/// What a `SKILL.md` is written from.
struct Main<'a> {
    name: &'a str,
    description: &'a str,
    /// The other lines of its front matter.
    settings: &'a str,
    source: &'a ProjectPath,
}

impl Skills {
    pub fn add(&mut self, draft: &mut Draft<'_>, skill: &Skill) {
        let (original, text) = (&skill.original, skill.delivered(&draft.agent.languages[0]));
        let mut tools = draft.tools_among(&skill.scope.coding_tools);
        if tools.is_empty() || !draft.is_open(&skill.access, original.path()) {
            return;
        }
        let name = name_of(&skill.name);
        match self.sources.insert(name.clone(), original.path().clone()) {
            Some(same) if same == *original.path() => return,
            Some(other) => {
                let clash = Diagnostic::new(
                    Code::InvalidExport,
                    format!("the tools would know both this skill and `{other}` as `{name}`"),
                );
                return draft.report(
                    clash
                        .at(Location::file(original.path()))
                        .about(other)
                        .hint("rename one of them, or take one out of `skills`"),
                );
            }
            None => {}
        }
        let carried = carried(draft, skill);
        report_left_out(draft, skill, &carried);
        let front_matter = front_matter::read(&original.source.text);
        let settings = yaml::parse(&original.source, front_matter.settings.clone())
            .map(|it| it.to_json())
            .unwrap_or_default();
        let others = settings
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(key, _)| !OWN_KEYS.contains(&key.as_str()));
        let main = Main {
            name: &name,
            description: skill.description(text).unwrap_or(&name),
            settings: &String::from_iter(others.map(|(key, value)| format!("{key}: {value}\n"))),
            source: text.path(),
        };
        let is_command = front_matter.is(USER_ONLY, true);
        // Gemini CLI would offer any skill to its model. A command of its own has no files.
        if is_command && skill.paths().count() == 1 && tools.remove(&GeminiCli) {
            add_gemini_command(draft, &main, text);
        }
        for home in self.homes(draft, &tools, &main) {
            let folder = format!("{home}{name}/");
            add_files(draft, skill, &carried, &folder);
            let path = ProjectPath::from(SKILL_FILE).within(&folder);
            let body = rewrite::moved(
                draft.catalog,
                text.body(),
                Format::Md,
                text.path(),
                &path,
                Some(text.path().folder()),
            );
            main.write(draft, &path, home, &tools, &body);
            if is_command && tools.contains(&Codex) {
                let policy = "policy:\n  allow_implicit_invocation: false\n".to_owned();
                draft.add_file(
                    &ProjectPath::from(codex::POLICY).within(&folder),
                    text.path(),
                    policy,
                );
            }
        }
    }

    /// A linked file gives way to a skill of the same name.
    pub fn add_file(&mut self, draft: &mut Draft<'_>, piece: &Piece) {
        let name = name::numbered(&shortened(&words(&piece.slug), "-999".len()), |it| {
            !self.sources.contains_key(it)
        });
        self.sources.insert(name.clone(), piece.source.clone());
        let main = Main {
            name: &name,
            description: piece.description.as_deref().unwrap_or(&name),
            settings: "",
            source: &piece.source,
        };
        for home in self.homes(draft, &piece.reach.tools, &main) {
            let path = ProjectPath::from(format!("{home}{name}/{SKILL_FILE}"));
            let body = rewrite::moved(
                draft.catalog,
                &piece.body,
                piece.format,
                &piece.source,
                &path,
                None,
            );
            main.write(draft, &path, home, &piece.reach.tools, &body);
        }
    }

    pub fn finish(self, draft: &mut Draft<'_>) {
        draft
            .plan
            .overlaps
            .extend((!self.doubled.is_empty()).then(|| Overlap {
                tools: vec![Cursor],
                what: "a second list of the skills, should it not merge their two folders",
                text: self.doubled,
            }));
    }

    fn homes(
        &mut self,
        draft: &Draft<'_>,
        tools: &BTreeSet<CodingTool>,
        main: &Main<'_>,
    ) -> Vec<&'static str> {
        let homes = layout::cover(draft, tools, |tool| {
            // Every tool but Claude Code takes the shared folder, so it is the first choice.
            let mut folders = coding_tools::skill_folders(tool).to_vec();
            folders.order_by_key(|folder| !folder.starts_with(".agents/"));
            folders
        });
        if tools.contains(&Cursor)
            && homes
                .iter()
                .filter(|it| coding_tools::skill_folders(Cursor).contains(it))
                .count()
                > 1
        {
            self.doubled += &format!("- {}: {}\n", main.name, main.description);
        }
        homes
    }
}

impl Main<'_> {
    fn write(
        &self,
        draft: &mut Draft<'_>,
        path: &ProjectPath,
        home: &str,
        tools: &BTreeSet<CodingTool>,
        body: &str,
    ) {
        let Self {
            name,
            settings,
            source,
            ..
        } = self;
        let is_no_text = name.starts_with(|it: char| it.is_ascii_digit())
            || ["true", "false", "null"].contains(name);
        let name = if is_no_text {
            quoted(name)
        } else {
            (*name).to_owned()
        };
        let (description, notice) = (
            quoted(self.description_in(draft, home, tools)),
            exported::notice(source),
        );
        draft.add_file(
            path,
            source,
            format!(
                "---\nname: {name}\ndescription: {description}\n{settings}---\n{notice}\n\n{body}\n"
            ),
        );
    }

    /// Where a tool would pass over the whole skill for its description, that loses its last
    /// sentences.
    fn description_in(
        &self,
        draft: &mut Draft<'_>,
        home: &str,
        tools: &BTreeSet<CodingTool>,
    ) -> &str {
        let readers = tools
            .iter()
            .filter(|tool| coding_tools::skill_folders(**tool).contains(&home));
        let strictest = readers
            .map(|tool| (coding_tools::longest_description(*tool), *tool))
            .min();
        let Some((most, tool, (end, _))) = strictest.and_then(|(most, tool)| {
            Some((most, tool, self.description.char_indices().nth(most)?))
        }) else {
            return self.description;
        };
        let message = format!(
            "{} takes a description of at most {} characters, so the export drops the end of this one",
            tool.name(),
            grouped(most)
        );
        draft.report(
            Diagnostic::new(Code::ToolLimit, message)
                .at(Location::file(self.source))
                .hint("shorten it"),
        );
        let fitting = &self.description[..end];
        &fitting[..fitting
            .rfind(". ")
            .map(|at| at + 1)
            .or(fitting.rfind(' '))
            .unwrap_or(end)]
    }
}

/// The files of `skill`, without those that someone keeps out of git. Their copies would get in.
/// Those of a package are all committed in its own repository.
fn carried<'s>(draft: &Draft<'_>, skill: &'s Skill) -> Vec<(&'s str, ProjectPath)> {
    let is_shared = |path: &ProjectPath| files::is_among(draft.shared(), path);
    let mut paths = Vec::from_iter(skill.paths());
    let main = skill.original.path();
    if paths.len() > 1 && draft.catalog.package_of(main).is_none() && is_shared(main) {
        paths.retain(|(_, path)| is_shared(path));
    }
    paths
}

/// Copies all but the `SKILL.md` into `folder`.
fn add_files(draft: &mut Draft<'_>, skill: &Skill, carried: &[(&str, ProjectPath)], folder: &str) {
    let main = skill.original.path();
    for &(inside, ref source) in carried.iter().filter(|(_, source)| source != main) {
        let path = ProjectPath::from(inside).within(folder);
        let markdown = skill
            .files
            .iter()
            .find(|file| file.name == inside && Format::of_path(inside) == Some(Format::Md));
        let moved = markdown.map(|file| {
            rewrite::moved(
                draft.catalog,
                &file.source.text,
                Format::Md,
                source,
                &path,
                Some(main.folder()),
            )
        });
        match moved.map_or_else(
            || draft.files.content_if_any(source),
            |text| Ok(Some(text.into())),
        ) {
            Ok(content) => content
                .into_iter()
                .for_each(|it| draft.add_file(&path, source, it)),
            Err(unread) => draft.report(unread),
        }
    }
}

fn report_left_out(draft: &mut Draft<'_>, skill: &Skill, carried: &[(&str, ProjectPath)]) {
    let carried = carried.iter().map(|(_, path)| path);
    let carried = HashSet::<_>::from_iter(carried.chain(skill.texts().map(|it| it.path())));
    let folder = skill.original.path().folder().trim_end_matches('/').into();
    let is_generated = |path: &ProjectPath| {
        path.split('/')
            .any(|part| ["__pycache__", "node_modules", ".venv"].contains(&part))
    };
    let is_linked_folder =
        |path: &ProjectPath| carried.iter().any(|it| it.starts_with(&*path.join("")));
    let mut left = draft.files.all_under(&folder);
    left.retain(|it| {
        !carried.contains(it) && !is_litter(it) && !is_generated(it) && !is_linked_folder(it)
    });
    if let Some(first) = left.first() {
        let missing = Diagnostic::new(
            Code::NotExported,
            format!(
                "the skill is exported without `{}`",
                Vec::from_iter(left.iter().map(|it| &it[folder.len() + 1..])).join("`, `")
            ),
        );
        draft.report(missing.at(Location::file(first)).hint("a file that is ignored, personal or restricted stays out: rename it, or move it out of the skill"));
    }
}

fn add_gemini_command(draft: &mut Draft<'_>, main: &Main<'_>, text: &Text) {
    let ((home, ending), (theirs, usual)) = (gemini_cli::COMMANDS, gemini_cli::ARGUMENTS);
    let path = ProjectPath::from(format!("{home}{}{ending}", main.name));
    let prompt = rewrite::moved(
        draft.catalog,
        text.body(),
        Format::Md,
        text.path(),
        &ProjectPath::default(),
        None,
    );
    let prompt = rewrite::toml(&(prompt.replace(usual, theirs) + "\n").into());
    let notice = exported::notice_in_toml(text.path());
    draft.add_file(
        &path,
        text.path(),
        format!(
            "{notice}\ndescription = {}\nprompt = {prompt}\n",
            quoted(main.description)
        ),
    );
}

/// The name by which the tools know the skill or the agent `name` of the project or of a package.
pub fn name_of(name: &str) -> String {
    shortened(&words(name.rsplit('/').next().unwrap_or_default()), 0)
}

fn words(name: &str) -> String {
    let slug = name::slug(name);
    Vec::from_iter(
        slug.split(|it: char| !it.is_ascii_alphanumeric())
            .filter(|it| !it.is_empty()),
    )
    .join("-")
}

/// The end of a long name tells it from its neighbours. It leaves `room` for a number.
fn shortened(words: &str, room: usize) -> String {
    match words[words.len().saturating_sub(LONGEST_NAME - room)..].trim_start_matches('-') {
        "" => "skill".to_owned(),
        end => end.to_owned(),
    }
}
