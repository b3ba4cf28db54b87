//! Budgets and the limits of a model.

use crate::support::Project;

/// An agent that injects files of 100, 1,000 and 500 tokens. `manifest` starts on line 1.
fn project(settings: &str, manifest: &str) -> Project {
    let manifest = format!("{manifest}\ninstructions: Help.\ncontext: [small, large, medium]\n");
    let project = Project::with(&[("katalog.yaml", settings), ("agents/a.yaml", &manifest)]);
    for (name, tokens) in [("small", 100), ("large", 1000), ("medium", 500)] {
        let about = format!("Read this whenever a customer asks about a {name} order.");
        let body = format!("{name} ").repeat(tokens);
        let text = format!("---\ndescription: {about}\n---\n{body}");
        project.write(&format!("context/{name}.md"), text);
    }
    project
}

fn turn(project: &Project, key: &str) -> u64 {
    let report = project.run(&["tokens", "a", "--format", "json"]).json();
    report["agents"][0]["turn"][key].as_u64().unwrap()
}

#[test]
fn a_budget_may_be_met_but_not_passed() {
    let exact = turn(&project("", ""), "high");
    project("", &format!("budget: {exact}")).build();
    let over = project("", &format!("budget: {}", exact - 1));
    assert_eq!(over.problems(), ["over-budget agents/a.yaml:1"]);
    over.run(&["build"]).exits(1);
    assert!(!over.has("dist/bundles"));
    assert_eq!(over.run(&["bundle", "a"]).exits(1).stdout, "");
}

#[test]
fn the_advice_names_the_fewest_files_and_works() {
    let project = project("", "budget: 600");
    (project.run(&["check"]).exits(1))
        .says("the largest injected: `large` (1,000), `medium` (500), `small` (100)")
        .says("to fit, switch `large`, `medium` to `link`");
    project.replace("agents/a.yaml", "large,", "{large: link},");
    project.run(&["check"]).exits(1);
    project.replace("agents/a.yaml", "medium]", "{medium: link}]");
    project.run(&["check"]).exits(0);
}

#[test]
fn the_advice_says_when_linking_is_not_enough() {
    let check = |manifest| project("", manifest).run(&["check"]).exits(1);
    check("budget: 10").says("no switch to `link` makes it fit");
    check("budget: 1000\nread_tool: false").says("and turn `read_tool` on");
}

#[test]
fn the_projects_budget_is_for_agents_without_their_own() {
    let check = |manifest| project("budget: 1000", manifest).run(&["check"]);
    check("")
        .exits(1)
        .says("over the project's budget of 1,000");
    check("budget: 2000").exits(0);
}

#[test]
fn a_budget_is_held_against_the_top_of_an_estimate() {
    let model = "model: gemini-3.8-flash";
    let top = turn(&project("", model), "high");
    let project = project("", &format!("budget: {}\n{model}", top - 1));
    assert!(turn(&project, "low") < top - 1);
    project.run(&["check"]).exits(1).says("with ≈");
}

#[test]
fn the_window_is_an_error_and_the_effective_limit_a_warning() {
    let on = |limits| project(&format!("models: {{own: {limits}}}"), "model: own");
    let small = on("{window: 1500}");
    assert_eq!(small.problems(), ["over-window agents/a.yaml:1"]);
    small.run(&["build"]).exits(1);

    let tight = on("{window: 4000, effective: 1500}");
    assert_eq!(tight.problems(), ["over-effective-limit agents/a.yaml:1"]);
    tight.build();
    let prompt = tight.read("dist/bundles/a/en/prompt.md");
    assert!(prompt.contains(&"large ".repeat(999)), "nothing is cut");
}

#[test]
fn a_draft_over_its_budget_stops_no_build() {
    let project = project("", "budget: 600\nstatus: draft");
    project.build().says("warning[over-budget]");
}
