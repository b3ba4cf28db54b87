//! Lists the commands by what a person is doing. clap has no headings for subcommands.

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Start", &["init", "import"]),
    (
        "Write",
        &["new", "bind", "mv", "rm", "translations", "proposal"],
    ),
    (
        "Look and test",
        &["serve", "check", "diff", "ask", "eval", "tokens", "count"],
    ),
    (
        "Ship",
        &[
            "build", "bundle", "types", "mcp", "promote", "withdraw", "log", "usage",
        ],
    ),
    ("Share with repositories", &["pull", "export", "codeowners"]),
    ("Set up your tools", &["completions", "schema"]),
];

pub(super) fn grouped(command: Command) -> Command {
    let (heading, literal) = (
        *command.get_styles().get_header(),
        *command.get_styles().get_literal(),
    );
    let width = command
        .get_subcommands()
        .map(|it| it.get_name().len())
        .max()
        .unwrap_or_default();
    let line = |name: &&str| {
        let about = command
            .find_subcommand(name)
            .and_then(Command::get_about)
            .map(ToString::to_string)
            .unwrap_or_default();
        format!("  {literal}{name:width$}{literal:#}  {about}\n")
    };
    let groups = String::from_iter(GROUPS.map(|(title, names)| {
        format!(
            "{heading}{title}:{heading:#}\n{}\n",
            String::from_iter(names.iter().map(line))
        )
    }));
    command.help_template(format!("{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{groups}{heading}Options:{heading:#}\n{{options}}"))
}
