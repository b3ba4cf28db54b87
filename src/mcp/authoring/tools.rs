//! What an assistant is told that it can do.

use serde_json::json;

use crate::llm::Tool;

pub(super) const LIST_AGENTS: &str = "list_agents";
pub(super) const READ_AGENT: &str = "read_agent";
pub(super) const LIST_PROPOSALS: &str = "list_proposals";
pub(super) const READ_PROPOSAL: &str = "read_proposal";
pub(super) const PROPOSE_CHANGE: &str = "propose_change";

pub(super) const INSTRUCTIONS: &str = "Serves an organisation's catalogue of context files: short \
    texts that many agents share. To improve one, read it with `read_context`, then hand in the \
    whole new text with `propose_change`. A person decides on each proposal; nothing here changes \
    a file or an agent.";

pub(super) fn all() -> Vec<Tool> {
    let text = Tool::text;
    let name = text("The file's name, as `list_context` gives it.");
    let language = text("A language tag such as `de`, for a translation. Default: the source.");
    let cursor = text("A long list ends with `next_cursor`. Give that here to get the rest.");
    vec![
        Tool::new(
            Tool::LIST_CONTEXT,
            "Lists the context files, with what each is about and the agents that carry it.",
            json!({ "query": text("Lists only the files that hold all of these words."), "cursor": cursor }),
            &[],
        ),
        Tool::new(
            Tool::READ_CONTEXT,
            "Gives the whole text of a context file, without its settings.",
            json!({ "name": name, "language": language }),
            &["name"],
        ),
        Tool::new(
            LIST_AGENTS,
            "Lists the agents.",
            json!({ "cursor": cursor }),
            &[],
        ),
        Tool::new(
            READ_AGENT,
            "Gives an agent's instructions, the context files that it carries, and any recorded \
             usage: its calls, its cost, how often it read each file, and which files it missed.",
            json!({ "name": text("The agent's id.") }),
            &["name"],
        ),
        Tool::new(
            LIST_PROPOSALS,
            "Lists the proposals that wait for a decision.",
            json!({ "cursor": cursor }),
            &[],
        ),
        Tool::new(
            READ_PROPOSAL,
            "Gives the text that a waiting proposal would put into its file.",
            json!({ "id": text("As `list_proposals` gives it.") }),
            &["id"],
        ),
        Tool::new(
            PROPOSE_CHANGE,
            "Proposes a new text for a context file, and tells which agents it would change. If \
             a proposal waits for the same text, read it, keep what is good in it, and set `replaces`.",
            json!({
                "name": name,
                "text": text("The whole new text, not a diff, and without front matter."),
                "rationale": text("What is wrong with the text as it is, for the person who decides."),
                "runs": {
                    "type": "array",
                    "items": { "type": "string" },
                    "description": "Ids of, or links to, the runs that show the need.",
                },
                "language": language,
                "replaces": {
                    "type": "integer",
                    "description": "The revision of the waiting proposal that this one replaces.",
                },
            }),
            &["name", "text", "rationale"],
        ),
    ]
}
