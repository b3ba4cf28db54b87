//! The result of a comparison. As JSON, it is what `diff --format json` prints.

use serde::Serialize;

use crate::bundle::Spend;
use crate::catalog::{Eval, InlineKey, Mode};
use crate::diagnostic::{Code, Level};
use crate::language::Language;
use crate::llm::Tokens;
use crate::name::{apply, keywords};
use crate::release::Evals;
use crate::text::diff::TextDiff;

/// It holds no restricted text, and no name of a restricted file or skill.
#[derive(Debug, Serialize)]
pub struct Report {
    pub schema: u32,
    /// Where only the bundles of one environment were compared.
    pub environment: Option<String>,
    /// With any, the base did not build, and was compared as far as it could be read.
    pub base_errors: usize,
    /// Every bundle whose digest differs, also those of restricted agents.
    pub agents: Vec<BundleChange>,
    /// The bundles of agents that have overrides, once for each environment in which they differ.
    pub overridden: Vec<BundleChange>,
    /// The bundles that the audience may see cost this much more a month, or less.
    pub usd_per_month: Option<Spend>,
    pub files: Vec<FileChange>,
    /// How many more files changed.
    pub restricted_files: usize,
    /// How many restricted agents have a changed bundle or setting.
    pub restricted_agents: usize,
    /// How many files, skills and agents the audience may see now, and might not before.
    pub disclosed: usize,
    pub breaks: Vec<Break>,
    pub guards: Vec<LoweredGuard>,
    /// The keys of `katalog.yaml` that changed.
    pub project_settings: Vec<String>,
    pub settings: Vec<AgentSettings>,
    pub budgets: Vec<BudgetCrossing>,
    pub stale_translations: Vec<StaleTranslation>,
    pub uneven: Vec<UnevenEdit>,
    /// What each environment gets, in a project with releases or overrides.
    pub rollout: Vec<Rollout>,
    /// What ships in these changes on merge.
    pub environments: Vec<String>,
    pub owners: Vec<String>,
}

/// A text in an agent's manifest was edited in some of its languages only.
#[derive(Debug, Serialize)]
pub struct UnevenEdit {
    pub agent: String,
    pub key: InlineKey,
    pub changed: Vec<Language>,
    pub unchanged: Vec<Language>,
}

/// What a change does in one environment.
#[derive(Debug, Serialize)]
pub struct Rollout {
    pub environment: String,
    pub has_releases: bool,
    pub on_merge: Vec<Shipment>,
    /// The released texts that change on merge.
    pub files: Vec<FileChange>,
    pub promotions: Vec<Promotion>,
    /// The change reaches these agents here only once they are promoted.
    pub waiting: Vec<String>,
    /// So many more agents change here on merge.
    pub restricted_agents: usize,
    pub restricted_files: usize,
}

/// What the record of a new release says.
#[derive(Debug, Serialize)]
pub struct Promotion {
    pub agent: String,
    /// The commit whose sources were promoted.
    pub commit: Option<String>,
    pub uncommitted: bool,
    /// An earlier release is restored. Its evals ran when that was first promoted.
    pub is_rollback: bool,
    pub evals: Evals,
}

#[derive(Debug, Serialize)]
pub struct Shipment {
    pub agent: String,
    pub language: Language,
    pub change: Change,
    pub reasons: Vec<Reason>,
}

#[apply(keywords)]
pub enum Change {
    Added,
    Modified,
    Removed,
}

#[derive(Debug, Serialize)]
pub struct BundleChange {
    pub agent: String,
    pub language: Language,
    pub change: Change,
    /// The audience may not see this agent.
    pub restricted: bool,
    /// Of its `bundle.json`, from the `bundles` folder.
    pub path: String,
    pub digest_before: Option<String>,
    pub digest_after: Option<String>,
    /// The exact count of the prompt.
    pub tokens_before: Option<usize>,
    pub tokens_after: Option<usize>,
    /// Prompt and tools, in the model's own tokens.
    pub turn_before: Option<Tokens>,
    pub turn_after: Option<Tokens>,
    /// What can be read on demand is not known of a built bundle.
    pub on_demand_before: Option<Tokens>,
    pub on_demand_after: Option<Tokens>,
    pub price_before: Option<Spend>,
    pub price_after: Option<Spend>,
    /// The monthly figures are known for an agent with `turns_per_month`.
    pub month_before: Option<Spend>,
    pub month_after: Option<Spend>,
    /// Empty unless it is modified.
    pub reasons: Vec<Reason>,
    pub environments: Vec<String>,
    pub owners: Vec<String>,
    /// Empty for a bundle that is removed.
    pub evals: Vec<Eval>,
}

/// Why a bundle differs.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(tag = "cause", rename_all = "kebab-case")]
pub enum Reason {
    Model {
        before: Option<String>,
        after: Option<String>,
    },
    Instructions,
    Edited {
        file: String,
        mode: Mode,
    },
    Description {
        file: String,
    },
    Bound {
        file: String,
        mode: Mode,
    },
    Unbound {
        file: String,
    },
    Deleted {
        file: String,
    },
    Renamed {
        file: String,
        before: String,
    },
    Mode {
        file: String,
        before: Mode,
        after: Mode,
    },
    /// The text comes in another language, as when its translation has gone stale.
    Language {
        file: String,
        before: Language,
        after: Language,
    },
    /// Its format, or the paths that load it.
    Attributes {
        file: String,
    },
    Order,
    Tool {
        tool: String,
        change: Change,
    },
    /// A key of `bundle.json`, or `suffix`.
    Setting {
        key: String,
        /// The values before and after, of a setting that is short and names nothing restricted.
        #[serde(skip_serializing_if = "Option::is_none")]
        values: Option<(String, String)>,
    },
    Skill {
        skill: String,
        change: Change,
    },
    Knowledge,
    /// Any of the above, of a file or a skill that the audience may not see.
    Restricted,
    /// The old release holds something whose source is gone, switched off or hidden from its agent.
    Revoked,
    /// None of the above: the sentences and tools that katalog adds, or a preloaded skill.
    Other,
}

#[apply(keywords)]
pub enum Kind {
    Context,
    Instructions,
    Suffix,
    Messages,
    /// A file of tools, or a schema.
    Attachment,
    Skill,
    Doc,
}

#[derive(Debug, Serialize)]
pub struct FileChange {
    pub kind: Kind,
    /// Of the context file, the agent, the skill or the page.
    pub name: String,
    /// Absent for a skill.
    pub language: Option<Language>,
    /// A `bundles` folder does not keep the paths of files that are gone, so there it is the name.
    pub path: String,
    /// The path that it had, where it was renamed.
    pub renamed_from: Option<String>,
    pub change: Change,
    pub owners: Vec<String>,
    /// Where finished bundles are compared, the agents that get this very edit.
    pub agents: Vec<String>,
    pub settings: Vec<SettingChange>,
    /// Some of its lines stand, or may stand, in a restricted text on the other side.
    pub text_withheld: bool,
    #[serde(flatten)]
    pub text: TextDiff,
}

/// A change after which a program that runs `agent` fails until it is changed too.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Break {
    pub agent: String,
    #[serde(flatten)]
    pub what: Broken,
    /// It is absent where the change is not one environment's own.
    pub environment: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "change", content = "name", rename_all = "kebab-case")]
pub enum Broken {
    AgentRemoved,
    LanguageRemoved(Language),
    VariantRemoved(String),
    VariableRemoved(String),
    VariableRequired(String),
    ToolAdded(String),
    /// The libraries refuse a function for a tool that no agent has.
    ToolRemoved(String),
    ToolParameters(String),
    /// Its callers have to give the variables of that agent, and answer its tools.
    HandoffAdded(Option<String>),
    OutputSchema,
}

/// A change after which katalog lets through what it stopped before.
#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct LoweredGuard {
    /// `None` where the audience may not see the file.
    pub path: Option<String>,
    #[serde(flatten)]
    pub guard: Guard,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "guard", rename_all = "kebab-case")]
pub enum Guard {
    Check {
        code: Code,
        before: Level,
        after: Level,
    },
    /// A new entry under `allow_credentials`. It is `None` where it may name something restricted.
    Credentials {
        pattern: Option<String>,
    },
    /// It is still restricted, but not as narrowly.
    Access,
    /// A translation that the source has left behind counts as current again.
    PinnedAgain,
    PinRemoved,
    /// The name is `None` for a restricted agent.
    EvalRemoved {
        eval: Option<String>,
    },
    /// The environment has no releases any more, and gets every edit.
    GateOpened {
        environment: String,
    },
    /// The environment no longer has `require_evals`.
    EvalsOptional {
        environment: String,
    },
    /// An agent was promoted without running its evals.
    EvalsSkipped,
    /// An agent was promoted from sources that no commit has.
    Uncommitted,
}

/// What changed in a manifest without being part of a bundle.
#[derive(Debug, Serialize)]
pub struct AgentSettings {
    pub agent: String,
    pub owners: Vec<String>,
    pub settings: Vec<SettingChange>,
    /// Those that its bundles enter or leave.
    pub environments: Vec<String>,
    /// Those that waited for a promotion, if this is one.
    pub evals: Vec<Eval>,
}

/// An empty text stands for a setting that is not set.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct SettingChange {
    pub key: String,
    pub before: String,
    pub after: String,
}

#[derive(Debug, Serialize)]
pub struct BudgetCrossing {
    /// The environment whose overrides make it cross.
    pub environment: Option<String>,
    pub agent: String,
    pub language: Language,
    pub restricted: bool,
    /// Otherwise it is within its budget again.
    pub over: bool,
    pub budget: Option<usize>,
    pub turn: Tokens,
}

#[derive(Debug, Serialize)]
pub struct StaleTranslation {
    pub name: String,
    pub language: Language,
    pub path: String,
}

impl Report {
    pub const SCHEMA: u32 = 1;
}

impl Change {
    pub fn of<A, B>(before: &Option<A>, after: &Option<B>) -> Self {
        match (before, after) {
            (None, _) => Self::Added,
            (_, None) => Self::Removed,
            _ => Self::Modified,
        }
    }
}

impl BundleChange {
    /// Gives `None` where a side that exists has no cost per month.
    pub fn monthly_change(&self) -> Option<Spend> {
        match self.change {
            Change::Added => self.month_after,
            Change::Modified => Some(self.month_after?.minus(self.month_before?)),
            Change::Removed => Some(self.month_before?.times(-1.0)),
        }
    }
}

impl Kind {
    /// The texts of a manifest belong to its agent, which is of the kind `Instructions`.
    pub fn of_item(self) -> Self {
        match self {
            Self::Suffix | Self::Messages => Self::Instructions,
            other => other,
        }
    }
}

impl From<InlineKey> for Kind {
    fn from(key: InlineKey) -> Self {
        match key {
            InlineKey::Instructions => Self::Instructions,
            InlineKey::Suffix => Self::Suffix,
            InlineKey::Messages => Self::Messages,
        }
    }
}
