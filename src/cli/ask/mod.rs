//! `katalog ask`.

mod person;

use std::collections::BTreeMap;

use person::Person;
use serde::Serialize;

use super::bundle::assignment;
use super::console::{self, Format};
use super::{Failure, Folder, Saving};
use crate::ask::{self, Answer, Conversation};
use crate::author;
use crate::bundle::{Bundle, Team};
use crate::catalog::{Agent, Question, Words};
use crate::language::Language;
use crate::llm::reply::End;
use crate::name;
use crate::order::{IntoMap, IntoSet};
use crate::project::state::Finder;
use crate::project::{Agents, Options, Project};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The agent's id
    agent: String,
    /// Without one, each line of standard input is a question of one conversation
    question: Option<String>,
    /// The language [default: the agent's first]
    #[arg(long, value_name = "L")]
    lang: Option<Language>,
    /// Ask the bundle that this environment ships
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// Fill a variable; the others take their defaults, or else their examples
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// What one of the agent's own tools answers
    #[arg(long, value_name = "NAME=ANSWER", value_parser = assignment)]
    tool: Vec<(String, String)>,
    /// Also ask the bundle of this environment or git revision
    #[arg(long, value_name = "BASE")]
    against: Option<String>,
    /// Ask the agent as it would be with this proposal
    #[arg(long, value_name = "ID")]
    proposal: Option<String>,
    /// Save the conversation among the agent's evals, under this name
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize)]
struct Given<'a> {
    side: &'a str,
    question: String,
    #[serde(flatten)]
    answer: Answer,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let now = folder.compile_with(Options::for_errors(Agents::All))?;
    let proposal = args
        .proposal
        .as_ref()
        .map(|id| author::find_proposal(&now, id))
        .transpose()?;
    proposal
        .map(|it| author::file_of(it, &now.catalog))
        .transpose()?;
    let proposed = proposal.map(|it| now.with_proposal(it));
    let finder = Finder {
        now: &now,
        environment: args.env.as_deref(),
        is_against_now: false,
    };
    let base = args
        .against
        .as_ref()
        .map(|raw| finder.find(raw))
        .transpose()?;
    let environment = args
        .env
        .as_deref()
        .or_else(|| base.as_ref()?.environment.as_deref());
    now.require_environment(environment)?;

    let is_shipped = args.env.is_some() && proposed.is_none();
    let asked = proposed.as_ref().unwrap_or(&now);
    let team = asked.team(environment, is_shipped)?;
    let agent = now.require_agent(&args.agent)?;
    let bundle = team.bundle(&agent.id, args.lang.as_ref()).ok_or_else(|| {
        let missing = now
            .require_bundle(agent, environment, args.lang.clone())
            .err();
        missing.map_or(
            Failure::usage("it has no such bundle", "leave out `--lang`"),
            Failure::from,
        )
    })?;
    let is_as_now = |it: &&Bundle| {
        now.environment(environment)
            .sources()
            .any(|own| own.digest() == it.digest())
    };
    if proposed.is_some() && team.reached_from(bundle).iter().all(is_as_now) {
        let message = format!(
            "the proposal does not change `{}` in `{}`",
            agent.id, bundle.language
        );
        console::warning(&message, "`katalog proposal show` lists whom it reaches");
    }
    let own_side = match &proposal {
        Some(it) => format!("proposal {}", it.id),
        None => args.env.clone().unwrap_or("sources".to_owned()),
    };
    let earlier = base
        .as_ref()
        .map(|it| it.team(&now, environment, true))
        .transpose()?;
    let mut sides = vec![(&*own_side, &team, bundle)];
    if let Some((label, team)) = args.against.as_deref().zip(earlier.as_ref()) {
        let message = || {
            format!(
                "`{label}` has no bundle of `{}` in `{}`",
                agent.id, bundle.language
            )
        };
        let other = team
            .counterpart(bundle)
            .ok_or_else(|| Failure::usage(message(), "leave out `--against`"))?;
        sides.insert(0, (label, team, other));
    }
    require_known(&args, &sides)?;
    let mut question = Question {
        variables: args.set.iter().cloned().into_map(),
        ..Question::default()
    };
    if let Some(name) = &args.save {
        // A refusal must come before the conversation is paid for.
        let ask = vec![Words::Any("?".to_owned())];
        author::save_question(
            &now,
            &agent.id,
            name,
            &Question {
                ask,
                ..Question::default()
            },
        )?;
    }

    let mut person = Person::new(agent, args.tool.iter().cloned(), args.format);
    let given = converse(&args, &sides, &now, &question.variables, &mut person)?;
    if let Format::Json = args.format {
        console::json(&serde_json::json!({"schema": 1, "answers": given}))?;
    }
    if given.iter().any(|it| it.answer.end == End::Refused) {
        console::error("the model refused to answer", "");
        return Err(Failure::Reported(1));
    }
    question.tools = person.into_results();
    let own = given.into_iter().skip(sides.len() - 1).step_by(sides.len());
    let own = own.map(|mut it| {
        for name in &mut it.answer.reads {
            *name = team.name_today(bundle, name, &asked.catalog).to_owned();
        }
        it
    });
    args.save.map_or(Ok(()), |name| {
        save(&folder, (agent, &bundle.language), &name, question, own)
    })
}

/// Each is a label, with a team and the bundle that gets the question.
type Sides<'a> = [(&'a str, &'a Team<'a>, &'a Bundle)];

/// A misspelt name would be ignored, and the answer taken for one to something else.
fn require_known(args: &Args, sides: &Sides<'_>) -> Result<(), Failure> {
    let agents = Vec::from_iter(
        sides
            .iter()
            .flat_map(|(_, team, first)| team.reached_from(first))
            .map(|it| it.json()),
    );
    let variables = agents
        .iter()
        .flat_map(|it| it.variables.keys())
        .map(String::as_str)
        .into_set();
    let tools = agents
        .iter()
        .flat_map(|it| &it.tools)
        .filter(|it| !it.is_built_in())
        .map(|it| &*it.name)
        .into_set();
    for (what, given, known) in [
        ("variable", &args.set, variables),
        ("tool", &args.tool, tools),
    ] {
        if let Some((raw, _)) = given.iter().find(|(raw, _)| !known.contains(&**raw)) {
            return Err(Failure::usage(
                format!("this agent has no {what} `{raw}`"),
                name::suggestion(raw, known),
            ));
        }
    }
    Ok(())
}

fn converse<'a>(
    args: &Args,
    sides: &'a Sides<'a>,
    project: &Project,
    values: &BTreeMap<String, String>,
    person: &mut Person,
) -> Result<Vec<Given<'a>>, Failure> {
    let start =
        |&(_, team, first)| Conversation::new(team, first, &project.catalog.settings, values);
    let mut conversations = sides
        .iter()
        .map(start)
        .collect::<Result<Vec<_>, _>>()
        .map_err(failure)?;
    let hosts = conversations
        .iter()
        .flat_map(Conversation::hosts)
        .into_set();
    let (id, hosts) = (&sides[0].2.agent.id, Vec::from_iter(hosts).join(" and "));
    console::status("Asking", format!("`{id}` at {hosts}"));
    let mut given = Vec::new();
    while let Some(question) = match &args.question {
        Some(only) => given.is_empty().then(|| only.clone()),
        None => person.question()?,
    } {
        for (&(side, ..), conversation) in sides.iter().zip(&mut conversations) {
            person.open(Some(side).filter(|_| sides.len() > 1));
            let answer = conversation.ask(&question, ask::USUAL_TIME, person);
            person.close(answer.as_ref().ok());
            given.push(Given {
                side,
                question: question.clone(),
                answer: answer.map_err(failure)?,
            });
        }
    }
    if given.is_empty() {
        return Err(Failure::usage(
            "there was no question",
            "give it after the agent's id",
        ));
    }
    Ok(given)
}

fn failure(error: ask::Error) -> Failure {
    let hint = match &error {
        ask::Error::NoModel(_) => "set `model` in its manifest".to_owned(),
        ask::Error::Unreachable(..) => {
            "set it; katalog reads keys and addresses only from the environment".to_owned()
        }
        ask::Error::Unfilled(..) => "give each as `--set NAME=VALUE`".to_owned(),
        ask::Error::Unanswered(tool) => format!("pass `--tool {tool}=ANSWER`"),
        ask::Error::Endless(_) => {
            "look at what it has called: a tool's answer or the prompt may send it round".to_owned()
        }
        ask::Error::Refused { .. } | ask::Error::Late(_) | ask::Error::Unfinished => String::new(),
    };
    Failure::usage(error, hint)
}

/// What the agent has done this time is what the saved question expects.
fn save<'a>(
    folder: &Folder,
    (agent, language): (&Agent, &Language),
    name: &str,
    mut question: Question,
    given: impl Iterator<Item = Given<'a>>,
) -> Result<(), Failure> {
    let (texts, answers): (Vec<_>, Vec<_>) = given.map(|it| (it.question, it.answer)).unzip();
    question
        .ask
        .extend(texts.into_iter().map(|text| agent.words(language, text)));
    question.expect = Some(Answer::expectation(answers.iter()));
    let workspace = folder.edit(Options::for_errors(Agents::None))?;
    let change = author::save_question(workspace.project(), &agent.id, name, &question)?;
    Saving { dry_run: false }.save(workspace, change, || {
        console::status(
            "Saved",
            format!(
                "`{name}` in {}; list under `contains` what the answer must say",
                agent.path
            ),
        );
    })
}
