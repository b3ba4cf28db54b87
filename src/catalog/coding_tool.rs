//! The coding tools whose files katalog reads.

use crate::llm::{ModelTable, Tokenizer};
use crate::name::{apply, keywords};

#[apply(keywords)]
pub enum CodingTool {
    Codex,
    ClaudeCode,
    Copilot,
    Cursor,
    GeminiCli,
    Careti,
}

/// Where a context file or a page comes from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Origin {
    /// It lies in `context/` or `docs/`.
    #[default]
    Project,
    /// A coding tool loads it, and it is named by its path in the repository.
    CodingTool,
    /// It was pulled from another project, and is changed only there.
    Package,
}

impl Origin {
    /// Whether it is expected in every language of the project.
    pub fn is_translated(self) -> bool {
        self == Self::Project
    }

    /// Whether katalog may change it, and hold it to its format and to being used.
    pub fn is_ours(self) -> bool {
        self == Self::Project
    }

    /// Whether a pattern that starts with `*` finds it. Adding `sources` or a package must not
    /// change a prompt.
    pub fn matches_wildcards(self) -> bool {
        self == Self::Project
    }

    /// Whether its name is its whole path, with the extension.
    pub fn is_named_by_path(self) -> bool {
        self == Self::CodingTool
    }
}

/// What an agent was read from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum AgentOrigin {
    #[default]
    Manifest,
    /// All the files that the tool itself loads.
    Tool(CodingTool),
    /// One Markdown file in the tool's folder of agents.
    Markdown(CodingTool),
}

impl CodingTool {
    /// The others run the models of several makers, so their counts are uncalibrated.
    pub fn tokenizer(self, models: &ModelTable) -> Tokenizer {
        let name = match self {
            Self::ClaudeCode => "claude",
            Self::Codex => "o200k_base",
            Self::GeminiCli => "gemini",
            Self::Copilot | Self::Cursor | Self::Careti => return Tokenizer::default(),
        };
        // The user picks the model, and may pick one that counts otherwise.
        Tokenizer {
            is_assumed: true,
            ..models.tokenizer(name)
        }
    }
    pub fn name(self) -> &'static str {
        match self {
            Self::Codex => "Codex",
            Self::ClaudeCode => "Claude Code",
            Self::Copilot => "Copilot",
            Self::Cursor => "Cursor",
            Self::GeminiCli => "Gemini CLI",
            Self::Careti => "Careti",
        }
    }
}

impl AgentOrigin {
    pub fn tool(self) -> Option<CodingTool> {
        match self {
            Self::Manifest => None,
            Self::Tool(tool) | Self::Markdown(tool) => Some(tool),
        }
    }

    /// Its prompt is laid out as the coding tool sends it, without katalog's tags.
    pub fn is_tool(self) -> bool {
        matches!(self, Self::Tool(_))
    }
}
