//! Makes skills of the tools' skills and commands.

use std::collections::{BTreeMap, HashMap};

use super::super::settings::Setting;
use super::source::{
    DRIFTED, Listing, NEVER_LOADED, NewContent, NewFile, POWERFUL, RESTRICTED, Remarks, Source,
    Tools, only_for,
};
use super::survey::{Names, Shelved, Survey, is_exported};
use crate::catalog::layout::{InputFolder, is_left_behind};
use crate::catalog::{Format, Skill};
use crate::coding_tools::front_matter::FOREIGN_KEYS;
use crate::coding_tools::{self, SKILL_FILE, USER_ONLY, front_matter, gemini_cli};
use crate::export::name_of;
use crate::files::{self, InputFile};
use crate::name::ProjectPath;
use crate::{load, yaml};

const TAKEN: &str = "a skill has its name already";

/// A text that only the user calls.
pub(super) struct Command {
    pub name: String,
    /// Its front matter, as YAML.
    pub settings: String,
    pub body: String,
    pub paths: Vec<ProjectPath>,
    pub tools: Tools,
}

pub(super) fn sources(
    survey: &Survey<'_>,
    names: &mut Names,
    remarks: &mut Remarks,
) -> Vec<Source> {
    let mut tools = HashMap::<_, Tools>::new();
    for (tool, agent) in survey.tool_agents() {
        for id in &agent.skills {
            tools
                .entry(survey.catalog.skill(*id).original.path())
                .or_default()
                .insert(tool);
        }
    }
    let mut by_name = BTreeMap::<_, Vec<&Skill>>::new();
    for skill in survey
        .catalog
        .skills
        .iter()
        .filter(|it| it.origin.is_named_by_path())
    {
        let main = skill.original.path();
        // One inside another is a part of that.
        if main.folders().rev().skip(1).all(|above| {
            survey.files.file(format!("{above}{SKILL_FILE}")).is_none()
                || above.ends_with("/skills/")
        }) {
            match obstacle(survey, skill) {
                Some(why) => remarks.leave(main, why),
                None => by_name.entry(name_of(&skill.name)).or_default().push(skill),
            }
        }
    }
    let mut sources = Vec::new();
    for (name, copies) in by_name {
        let paths = || copies.iter().map(|it| it.original.path());
        let tools = Tools::from_iter(
            paths()
                .filter_map(|path| tools.get(path))
                .flatten()
                .copied(),
        );
        let is_free = names.claim(InputFolder::Skills, &name);
        let why = match copies[1..]
            .iter()
            .find_map(|other| difference(survey, copies[0], other))
        {
            Some(pair) => {
                remarks.drifted.push(pair);
                DRIFTED
            }
            None if tools.is_empty() => NEVER_LOADED,
            None if !is_free => TAKEN,
            None => {
                sources.push(source(survey, name, &copies, tools));
                continue;
            }
        };
        paths().for_each(|path| remarks.leave(path, why));
    }
    sources
}

/// The files of `skill` that travel, each with its name there.
fn parts<'a>(
    survey: &Survey<'a>,
    skill: &Skill,
) -> impl Iterator<Item = (&'a str, &'a InputFile)> + use<'a> {
    let home = skill.original.path().folder();
    let (all, start) = (files::under(survey.shared, home).iter(), home.len());
    all.filter(|it| !is_left_behind(&it.path) && load::may_travel(&it.path))
        .map(move |it| (&it.path[start..], it))
}

fn obstacle(survey: &Survey<'_>, skill: &Skill) -> Option<&'static str> {
    let (text, mut homes) = (
        &skill.original,
        survey
            .tools
            .iter()
            .flat_map(|tool| coding_tools::skill_folders(*tool)),
    );
    let has_settings = files::under(survey.shared, text.path().folder())
        .iter()
        .any(|it| it.path.file_name().starts_with(".meta"));
    let folder = text.path().folder();
    let would_move = [".agents", ".claude"]
        .iter()
        .all(|it| folder != format!("{it}/skills/{}/", name_of(&skill.name)));
    let has_local_files = || {
        let all = survey.files.all_under(&folder.trim_end_matches('/').into());
        let is_local = |path: &ProjectPath| parts(survey, skill).all(|(_, it)| it.path != *path);
        let is_litter = |path: &ProjectPath| {
            path.split('/')
                .any(|it| it == ".DS_Store" || is_left_behind(&it.into()))
        };
        all.iter().any(|it| !is_litter(it) && is_local(it))
    };
    let obstacles = [
        (skill.access.is_restricted() || has_settings, RESTRICTED),
        (is_exported(text.body()), "another project has exported it"),
        (
            !homes.any(|home| text.path().starts_with(home)),
            "it lies outside the tools' folders of skills at the top",
        ),
        (
            parts(survey, skill).any(|(_, it)| it.path != it.real),
            "it holds a symbolic link",
        ),
        (
            would_move && has_local_files(),
            "its folder holds personal or ignored files, which the export would leave behind",
        ),
        (
            would_move && text.body().contains(folder),
            "its text names its own folder, and the export would use another",
        ),
        (
            front_matter::read(&text.source.text)
                .field("hooks")
                .is_some(),
            POWERFUL,
        ),
    ];
    obstacles
        .into_iter()
        .find_map(|(holds, why)| holds.then_some(why))
}

/// The first file in which two skills differ, as each has it.
fn difference(
    survey: &Survey<'_>,
    first: &Skill,
    second: &Skill,
) -> Option<[(ProjectPath, String); 2]> {
    let mut names = parts(survey, first)
        .chain(parts(survey, second))
        .map(|(name, _)| name);
    names.find_map(|name| {
        let paths =
            [first, second].map(|it| ProjectPath::from(name).within(it.original.path().folder()));
        let contents = paths
            .each_ref()
            .map(|path| survey.files.content_if_any(path).ok().flatten());
        let [ours, theirs] = contents.map(|it| {
            it.map(|it| {
                files::decode(&paths[0], &it.bytes)
                    .map_or_else(|_| files::hash(&it.bytes), |it| it.text)
            })
        });
        let [first, second] = paths;
        (ours != theirs).then(|| {
            [
                (first, ours.unwrap_or_default()),
                (second, theirs.unwrap_or_default()),
            ]
        })
    })
}

fn source(survey: &Survey<'_>, name: String, copies: &[&Skill], tools: Tools) -> Source {
    let (skill, home) = (copies[0], home_of(survey, &name));
    let files = parts(survey, skill).map(|(inside, file)| {
        let markdown = skill
            .files
            .iter()
            .find(|it| it.name == inside && Format::of_path(inside) == Some(Format::Md));
        let content = match markdown {
            _ if inside == SKILL_FILE => {
                let text = &skill.original;
                let settings =
                    front_matter::read(&text.source.text).as_yaml(&text.source.text, &FOREIGN_KEYS);
                main(survey, settings, text.body(), &tools)
            }
            Some(_) => NewContent::Links,
            None => NewContent::Copy,
        };
        let others = copies[1..]
            .iter()
            .map(|it| ProjectPath::from(inside).within(it.original.path().folder()));
        NewFile {
            path: ProjectPath::from(inside).within(&home),
            from: [file.path.clone()].into_iter().chain(others).collect(),
            content,
        }
    });
    let files = Vec::from_iter(files);
    let originals = files.iter().flat_map(|it| it.from.clone()).collect();
    Source {
        listing: Listing::Skills,
        names: vec![name],
        tools,
        originals,
        copies: copies.len(),
        imports: Vec::new(),
        files,
    }
}

fn home_of(survey: &Survey<'_>, name: &str) -> String {
    format!(
        "{}{name}/",
        survey.catalog.settings.home(InputFolder::Skills)
    )
}

/// A skill without a description gets its first line, which is what the tools list for it.
fn main(survey: &Survey<'_>, mut settings: String, body: &str, tools: &Tools) -> NewContent {
    if !settings
        .lines()
        .any(|line| line.starts_with("description:"))
    {
        settings += &format!(
            "description: {}\n",
            Setting::line(&coding_tools::first_line(body)).written(false)
        );
    }
    if tools != survey.tools {
        settings += &only_for(tools);
    }
    NewContent::Markdown {
        settings,
        body: body.to_owned(),
    }
}

/// Makes a skill of each of the tools' commands, and of each of `rules`.
pub(super) fn of_commands(
    survey: &Survey<'_>,
    rules: Vec<Command>,
    names: &mut Names,
    remarks: &mut Remarks,
) -> Vec<Source> {
    let shelved = survey.shelved(coding_tools::command_folders);
    let commands = shelved.iter().filter_map(|it| {
        command(survey, it)
            .map_err(|why| remarks.leave(&it.file.path, why))
            .ok()
    });
    let mut by_name = BTreeMap::<_, Vec<Command>>::new();
    for command in Vec::from_iter(commands).into_iter().chain(rules) {
        by_name
            .entry(name_of(&command.name.replace('/', "-")))
            .or_default()
            .push(command);
    }
    let mut sources = Vec::new();
    for (name, copies) in by_name {
        let (first, paths) = (
            &copies[0],
            Vec::from_iter(copies.iter().flat_map(|it| it.paths.clone())),
        );
        let other = copies.iter().find(|it| it.body != first.body);
        if other.is_some() || !names.claim(InputFolder::Skills, &name) {
            remarks.drifted.extend(
                other.map(|other| [first, other].map(|it| (it.paths[0].clone(), it.body.clone()))),
            );
            paths
                .iter()
                .for_each(|path| remarks.leave(path, other.map_or(TAKEN, |_| DRIFTED)));
            continue;
        }
        let tools = Tools::from_iter(copies.iter().flat_map(|it| &it.tools).copied());
        let settings = copies
            .iter()
            .map(|it| &*it.settings)
            .max_by_key(|it| it.len())
            .unwrap_or_default();
        let content = main(
            survey,
            format!(
                "name: {}\n{settings}{USER_ONLY}: true\n",
                Setting::line(&name).written(false)
            ),
            &first.body,
            &tools,
        );
        let originals = paths
            .iter()
            .flat_map(|path| survey.links_to(path))
            .chain(paths.clone())
            .collect();
        let files = vec![NewFile {
            path: ProjectPath::from(SKILL_FILE).within(&home_of(survey, &name)),
            from: paths,
            content,
        }];
        sources.push(Source {
            listing: Listing::Skills,
            names: vec![name],
            tools,
            originals,
            copies: copies.len(),
            imports: Vec::new(),
            files,
        });
    }
    sources
}

fn command(survey: &Survey<'_>, shelved: &Shelved<'_>) -> Result<Command, &'static str> {
    let source = survey.readable(shelved)?;
    let (settings, body) = if shelved.file.path.extension() == "toml" {
        let keys = yaml::parse_toml(&source, 0..source.text.len())
            .map_err(|_| "it is not TOML")?
            .to_json();
        let (theirs, usual) = gemini_cli::ARGUMENTS;
        let description = keys["description"]
            .as_str()
            .map(|it| format!("description: {}\n", Setting::line(it).written(false)));
        (
            description.unwrap_or_default(),
            keys["prompt"]
                .as_str()
                .ok_or("it has no `prompt`")?
                .trim()
                .replace(theirs, usual),
        )
    } else {
        let front_matter = front_matter::read(&source.text);
        if front_matter.field("hooks").is_some() {
            return Err(POWERFUL);
        }
        let dropped = [&FOREIGN_KEYS[..], &["name", USER_ONLY]].concat();
        (
            front_matter.as_yaml(&source.text, &dropped),
            source.text[source.body_from(front_matter.body_start)].to_owned(),
        )
    };
    Ok(Command {
        name: shelved.name.to_owned(),
        settings,
        body,
        paths: vec![shelved.file.real.clone()],
        tools: shelved.tools.clone(),
    })
}
