//! What holds on random projects, whatever is done to them. `KATALOG_SEEDS=100` tries more of them.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use crate::mcp_client::Client;
use crate::preview::Preview;
use crate::support::{Project, Tree, rows};
use crate::world::{ENVIRONMENTS, World, name_of};

static COUNTED_CODE: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
    regex::Regex::new(r"<code>([a-z-]+)</code> <strong>(\d+)").unwrap()
});

fn worlds() -> impl Iterator<Item = World> {
    (0..std::env::var("KATALOG_SEEDS").map_or(2, |seeds| seeds.parse().unwrap())).map(World::new)
}

/// How many places each code of an error has.
fn errors(project: &Project) -> BTreeMap<String, usize> {
    let mut places = BTreeMap::new();
    for found in project
        .findings()
        .iter()
        .filter(|it| it["level"] == "error")
    {
        *places.entry(found["code"].to_string()).or_default() +=
            1 + found["related"].as_array().unwrap().len();
    }
    places
}

fn texts(tree: Tree) -> impl Iterator<Item = (String, String)> {
    tree.into_iter()
        .map(|(path, bytes)| (path, String::from_utf8_lossy(&bytes).into_owned()))
}

#[test]
fn an_editing_command_changes_nothing_or_brings_no_error() {
    let mut changes = 0;
    for mut world in worlds() {
        for _ in 0..14 {
            if world.random.u8(..3) == 0 {
                world.edit_by_hand();
                world.project.commit();
            }
            let (line, tree, before) = (
                world.command(),
                world.project.sources(),
                errors(&world.project),
            );
            world.run(&format!("{line} --dry-run"));
            assert!(world.project.sources() == tree, "{:#?}", world.story);
            world.run(&line);
            if world.project.sources() != tree {
                // A package that takes a text back must stop the releases that hold it.
                let is_known = |(code, places): (&String, &usize)| {
                    before.get(code) >= Some(places)
                        || line == "pull" && code.contains("revoked-release")
                };
                assert!(
                    errors(&world.project).iter().all(is_known),
                    "{:#?}",
                    world.story
                );
                changes += 1;
            }
        }
    }
    assert!(changes > 8, "{changes}");
}

#[test]
fn moving_there_and_back_restores_every_byte_and_never_changes_production() {
    let mut moves = 0;
    for mut world in worlds() {
        let shipped = world.project.shipped("production").unwrap();
        for _ in 0..10 {
            let ((old, new), before) = (world.a_move(), world.project.sources());
            if world.run(&format!("mv {old} {new}")).code != Some(0) {
                continue;
            }
            assert!(
                world.project.shipped("production").unwrap() == shipped,
                "{:#?}",
                world.story
            );
            // The way back out of a restricted folder lifts a restriction.
            world.run(&format!("mv {new} {old} --force")).exits(0);
            assert!(world.project.sources() == before, "{:#?}", world.story);
            // Some moves stay, so that later ones meet releases that were renamed before.
            if world.random.bool() {
                world.run(&format!("mv {old} {new}")).exits(0);
            }
            moves += 1;
        }
    }
    assert!(moves > 8, "{moves}");
}

#[test]
fn a_proposal_shows_what_diff_says_once_it_is_applied() {
    let mut proposals = 0;
    for mut world in worlds() {
        for round in 0..6 {
            world.step();
            let file = world.file();
            if !world.mend() || !world.project.has(&file) {
                continue;
            }
            let language = ["en", "de"][usize::from(
                world.random.bool() && world.project.has(&file.replace(".md", ".de.md")),
            )];
            let id = world
                .project
                .propose(
                    &name_of(&file),
                    &format!("Text number {round}."),
                    &["--lang", language],
                )
                .exits(0)
                .stdout;
            world.project.commit();
            let shown = world
                .run(&format!("proposal show {id} --format json"))
                .json()["impact"]
                .take();
            world
                .run(&format!("proposal apply {id} --revision 1"))
                .exits(0);
            assert_eq!(
                shown,
                world.project.diff(&["--audience", "hr"]),
                "{:#?}",
                world.story
            );
            proposals += 1;
        }
    }
    assert!(proposals > 4, "{proposals}");
}

#[test]
fn the_log_is_the_changes_of_the_bundle_over_all_commits() {
    for mut world in worlds() {
        for _ in 0..10 {
            world.step();
            if world.random.bool() {
                world.mend();
            }
            world.project.commit();
        }
        let commits = world.project.git(&["rev-list", "--reverse", "HEAD"]);
        // An agent that was renamed has other ids at earlier commits.
        let agents = world.paths("agents/").into_iter().filter_map(|path| {
            ["a0", "a1", "a2"]
                .into_iter()
                .find(|id| path == format!("agents/{id}.yaml"))
        });
        for (agent, environment) in agents.zip(["--env production", "--env staging", ""]) {
            let (mut expected, mut last) = (Vec::new(), Value::Null);
            for commit in commits.lines() {
                let run = world.project.katalog(&format!(
                    "bundle {agent} --lang de --format json --at {commit} {environment}"
                ));
                let digest = match run.code {
                    Some(0) => run.json()["digest"].take(),
                    Some(2) => Value::Null,
                    _ => continue,
                };
                expected.extend(
                    (std::mem::replace(&mut last, digest.clone()) != digest)
                        .then(|| (json!(commit), digest)),
                );
            }
            let log = world
                .project
                .katalog(&format!("log {agent} --format json {environment}"))
                .exits(0)
                .json();
            let german = log["commits"]
                .as_array()
                .unwrap()
                .iter()
                .rev()
                .filter_map(|it| {
                    Some((
                        it["commit"].clone(),
                        it["changes"]
                            .as_array()?
                            .iter()
                            .find(|it| it["language"] == "de")?["digest"]
                            .clone(),
                    ))
                });
            assert_eq!(
                Vec::from_iter(german),
                expected,
                "{agent} {environment} {:#?}",
                world.story
            );
        }
    }
}

#[test]
fn the_site_agrees_with_the_commands_in_each_environment() {
    let mut sites = 0;
    for mut world in worlds() {
        for _ in 0..3 {
            (0..3).for_each(|_| world.step());
            if !world.mend() {
                continue;
            }
            let (project, story) = (&world.project, &world.story);
            project.katalog("build --only site --audience hr").exits(0);
            let agents = project.json("dist/site/api/v1/agents.json")["items"].take();
            for environment in ENVIRONMENTS {
                let bundles = texts(project.shipped(environment).unwrap())
                    .filter(|(path, _)| path.ends_with("bundle.json"));
                let bundles = Vec::from_iter(
                    bundles.map(|(_, text)| serde_json::from_str::<Value>(&text).unwrap()),
                );
                if !bundles.is_empty() {
                    assert_eq!(
                        matrix(project, environment),
                        bindings(project, &bundles, environment),
                        "{environment} {story:#?}"
                    );
                }
                for cost in project
                    .katalog(&format!("tokens --env {environment} --format json"))
                    .json()["agents"]
                    .as_array()
                    .unwrap()
                {
                    let own = agents
                        .as_array()
                        .unwrap()
                        .iter()
                        .find(|it| it["id"] == cost["agent"])
                        .unwrap();
                    let shown =
                        &own["shipped"][environment]["cost"][cost["language"].as_str().unwrap()];
                    let due = if environment == "production" {
                        &cost["released"]
                    } else {
                        cost
                    };
                    let [shown, due] = [
                        [
                            &shown["every_turn"]["high"],
                            &shown["price"],
                            &shown["month"],
                        ],
                        [
                            &due["turn"]["high"],
                            &due["usd_per_1000_turns"],
                            &due["usd_per_month"],
                        ],
                    ];
                    assert_eq!(shown, due, "{environment} {story:#?}");
                }
            }
            let health = project.read("dist/site/en/health.html");
            let shown = COUNTED_CODE
                .captures_iter(&health)
                .flat_map(|it| vec![it[1].to_owned(); it[2].parse().unwrap()]);
            let [mut shown, mut found] = [
                Vec::from_iter(shown),
                rows(&json!(project.findings()), &["code"]),
            ];
            shown.sort();
            found.sort();
            assert_eq!(shown, found, "{story:#?}");
            sites += 1;
        }
    }
    assert!(sites > 2, "{sites}");
}

/// Each cell of the site's matrix that is on, as its agent, file and mode.
fn matrix(project: &Project, environment: &str) -> BTreeSet<[String; 3]> {
    let csv = project.read(&format!("dist/site/bindings~in-{environment}.csv"));
    let rows = Vec::from_iter(csv.lines().map(|line| Vec::from_iter(line.split(','))));
    let cells = rows[1..]
        .iter()
        .flat_map(|row| (2..row.len()).map(|at| [rows[0][at], row[0], row[at]]));
    cells
        .filter(|[.., mode]| ["inject", "link"].contains(mode))
        .map(|cell| cell.map(str::to_owned))
        .collect()
}

/// The same for built bundles, under the names that their sources have today.
fn bindings(project: &Project, bundles: &[Value], environment: &str) -> BTreeSet<[String; 3]> {
    let cells = bundles.iter().flat_map(|bundle| {
        let id = bundle["agent"].as_str().unwrap();
        let [roster, record] = ["environment.json", &format!("{id}/release.json")].map(|path| {
            if environment == "production" {
                project.json(&format!("releases/production/{path}"))
            } else {
                Value::Null
            }
        });
        bundle["context"]
            .as_array()
            .unwrap()
            .iter()
            .map(move |file| {
                let name = file["name"].as_str().unwrap();
                [
                    roster["agents"][id]["source"].as_str().unwrap_or(id),
                    record["sources"]["files"][name].as_str().unwrap_or(name),
                    file["mode"].as_str().unwrap(),
                ]
                .map(str::to_owned)
            })
    });
    cells.collect()
}

#[test]
fn production_changes_only_with_its_releases_and_nothing_hidden_gets_out() {
    let (mut builds, mut refusals) = (0, 0);
    for mut world in worlds() {
        let mut last = (
            world.project.tree("releases"),
            world.project.shipped("production").ok(),
        );
        for round in 0..16 {
            world.step();
            if round % 4 == 3 {
                world.mend();
            }
            // A comment may quote what its own change deletes, so that is committed first.
            world.project.commit();
            let (project, story) = (&world.project, &world.story);
            let (releases, shipped) =
                (project.tree("releases"), project.shipped("production").ok());
            if releases != last.0 || last.1.is_none() {
                last = (releases, shipped.clone());
            }
            assert!(shipped.is_none() || shipped == last.1, "{story:#?}");
            *(if shipped.is_some() {
                &mut builds
            } else {
                &mut refusals
            }) += 1;

            let require_none = |markers: &BTreeSet<String>, (place, text): (String, String)| {
                assert_eq!(
                    markers.iter().find(|marker| text.contains(*marker)),
                    None,
                    "{place} {story:#?}"
                );
            };
            let (for_agents, for_all) = (
                world.markers_hidden_from("shop"),
                world.markers_hidden_from(""),
            );
            texts(shipped.unwrap_or_default()).for_each(|it| require_none(&for_agents, it));
            for sides in ["production", "production staging", "staging production"] {
                require_none(
                    &for_all,
                    (
                        sides.to_owned(),
                        project
                            .katalog(&format!("diff --format markdown {sides}"))
                            .stdout,
                    ),
                );
            }
            if round % 4 == 3 && project.katalog("build --only site").code == Some(0) {
                texts(project.tree("dist/site")).for_each(|it| require_none(&for_all, it));
            }
        }
    }
    assert!(builds > 10 && refusals > 0, "{builds} {refusals}");
}

#[test]
fn servers_that_stay_up_give_out_nothing_that_was_hidden_meanwhile() {
    for mut world in worlds() {
        let preview = Preview::start(&world.project);
        let [mut authoring, mut agent] = [
            &["--authoring"][..],
            &["--agent", "a1", "--env", "production"],
        ]
        .map(|it| Client::start(&world.project, it));
        world.project.katalog("build --only site").exits(0);
        let pages = Vec::from_iter(
            world
                .project
                .tree("dist/site/en")
                .into_keys()
                .filter(|path| {
                    ["agents/", "context/", "data/search"]
                        .iter()
                        .any(|it| path.starts_with(it))
                }),
        );
        for _ in 0..8 {
            world.step();
            let (for_agent, for_all) = (
                world.markers_hidden_from("shop"),
                world.markers_hidden_from(""),
            );
            let mut answers = vec![(
                &for_all,
                format!("{:?}", authoring.call("list_context", json!({}))),
            )];
            answers.push((
                &for_agent,
                agent
                    .request("prompts/get", json!({"name": "a1"}))
                    .to_string(),
            ));
            for name in world.paths("context/").iter().map(|path| name_of(path)) {
                answers.push((
                    &for_all,
                    format!(
                        "{:?}",
                        authoring.call("read_context", json!({"name": name}))
                    ),
                ));
                answers.push((
                    &for_agent,
                    agent
                        .request(
                            "tools/call",
                            json!({"name": "read_context", "arguments": {"name": name}}),
                        )
                        .to_string(),
                ));
            }
            for (markers, answer) in answers {
                assert!(
                    markers.iter().all(|marker| !answer.contains(marker)),
                    "{answer} {:#?}",
                    world.story
                );
            }
            for page in &pages {
                preview.wait_for(&format!("/en/{page}"), |reply| {
                    for_all.iter().all(|marker| !reply.body.contains(marker))
                });
            }
        }
    }
}
