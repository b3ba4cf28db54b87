//! The coding tools whose files katalog reads.

use schemars::JsonSchema;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, JsonSchema, Hash)]
#[schemars(rename_all = "kebab-case")]
pub enum CodingTool {
    Codex,
    ClaudeCode,
    Copilot,
    Cursor,
    GeminiCli,
    Careti,
}

/// What an agent was read from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Origin {
    #[default]
    Manifest,
    /// All the files that the tool itself loads.
    Tool(CodingTool),
    /// One Markdown file in the tool's folder of agents.
    Markdown(CodingTool),
}

impl CodingTool {
    pub const ALL: [Self; 6] = [
        Self::Codex,
        Self::ClaudeCode,
        Self::Copilot,
        Self::Cursor,
        Self::GeminiCli,
        Self::Careti,
    ];

    /// Of its agent, and under `sources`.
    pub fn id(self) -> &'static str {
        match self {
            Self::Codex => "codex",
            Self::ClaudeCode => "claude-code",
            Self::Copilot => "copilot",
            Self::Cursor => "cursor",
            Self::GeminiCli => "gemini-cli",
            Self::Careti => "careti",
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

impl Origin {
    pub fn tool(self) -> Option<CodingTool> {
        match self {
            Self::Manifest => None,
            Self::Tool(tool) | Self::Markdown(tool) => Some(tool),
        }
    }

    /// A coding tool puts the name and description of every skill in its prompt.
    pub fn lists_skills(self) -> bool {
        matches!(self, Self::Tool(_))
    }
}
