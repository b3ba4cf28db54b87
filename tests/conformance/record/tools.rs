//! Starts each tool with an empty home, no telemetry, and the mock as its model.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::mock::Call;

const KEY: &str = "not-a-key";

#[derive(Clone, Copy)]
pub enum Tool {
    ClaudeCode,
    Codex,
    Copilot,
    GeminiCli,
}

impl Tool {
    pub const ALL: [Self; 4] = [
        Self::ClaudeCode,
        Self::Codex,
        Self::Copilot,
        Self::GeminiCli,
    ];

    pub fn id(self) -> &'static str {
        ["claude-code", "codex", "copilot", "gemini-cli"][self as usize]
    }

    /// Reading a file loads nothing in Codex, which is started in that file's folder instead.
    pub fn read_call(self, file: &Path) -> Option<Call> {
        match self {
            Self::ClaudeCode => Some(("Read", json!({"file_path": file}))),
            Self::Codex => None,
            Self::Copilot => Some(("view", json!({"path": file}))),
            Self::GeminiCli => Some(("read_file", json!({"file_path": file}))),
        }
    }

    pub fn command(
        self,
        installed: &Path,
        home: &Path,
        root: &Path,
        path: Option<&str>,
        url: &str,
    ) -> crate::Result<Command> {
        let package = |path: &str| {
            installed.join("node_modules").join(path.replace(
                "ARCH",
                if cfg!(target_arch = "aarch64") {
                    "arm64"
                } else {
                    "x64"
                },
            ))
        };
        let write = |path: &str, text: String| {
            fs::create_dir_all(home.join(path).parent().unwrap_or(home))?;
            fs::write(home.join(path), text)
        };
        fs::create_dir_all(home)?;
        let mut command = Command::new("timeout");
        command
            .arg("120")
            .current_dir(root)
            .stdin(Stdio::null())
            .env_clear();
        command
            .env("HOME", home)
            .env("PATH", std::env::var_os("PATH").unwrap_or_default())
            .env("DO_NOT_TRACK", "1");
        match self {
            Self::ClaudeCode => {
                command
                    .arg(package("@anthropic-ai/claude-code-linux-ARCH/claude"))
                    .args(["-p", "Hello"]);
                command.envs([("ANTHROPIC_BASE_URL", url), ("ANTHROPIC_API_KEY", KEY)]);
                command.envs(
                    [
                        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
                        "DISABLE_AUTOUPDATER",
                        "DISABLE_ERROR_REPORTING",
                        "DISABLE_TELEMETRY",
                    ]
                    .map(|name| (name, "1")),
                );
            }
            Self::Codex => {
                let settings = [
                    "model_provider = 'mock'",
                    "check_for_update_on_startup = false",
                    "analytics.enabled = false",
                    "feedback.enabled = false",
                    "otel.metrics_exporter = 'none'",
                    &format!(
                        "model_providers.mock = {{ name = 'mock', base_url = '{url}/v1', env_key = 'KEY', wire_api = 'responses' }}"
                    ),
                    &format!("projects.'{}'.trust_level = 'trusted'", root.display()),
                ];
                write(".codex/config.toml", settings.join("\n"))?;
                command
                    .arg("node")
                    .arg(package("@openai/codex/bin/codex.js"))
                    .args(["exec", "Hello"])
                    .env("KEY", KEY);
                command.current_dir(
                    root.join(
                        path.and_then(|it| it.rsplit_once('/'))
                            .unwrap_or_default()
                            .0,
                    ),
                );
            }
            Self::Copilot => {
                write(
                    ".copilot/config.json",
                    json!({"trustedFolders": [root]}).to_string(),
                )?;
                command
                    .arg(package("@github/copilot-linux-ARCH/copilot"))
                    .args(["-p", "Hello"])
                    .env("COPILOT_CACHE_HOME", installed.join("cache"));
                // It refuses to start where the files do not fit, so the model has a large window.
                command.envs([
                    ("COPILOT_OFFLINE", "true"),
                    ("COPILOT_AUTO_UPDATE", "false"),
                    ("COPILOT_MODEL", "gpt-5.5"),
                    ("COPILOT_PROVIDER_API_KEY", KEY),
                    ("COPILOT_PROVIDER_BASE_URL", &format!("{url}/v1")),
                ]);
            }
            Self::GeminiCli => {
                let settings = json!({
                    "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
                    "privacy": {"usageStatisticsEnabled": false},
                    "security": {"auth": {"selectedType": "gemini-api-key"}},
                    "telemetry": {"enabled": false},
                });
                write(".gemini/settings.json", settings.to_string())?;
                command
                    .arg("node")
                    .arg(package("@google/gemini-cli/bundle/gemini.js"))
                    .args(["-m", "gemini-2.5-pro", "-p", "Hello"]);
                command.envs([
                    ("GOOGLE_GEMINI_BASE_URL", url),
                    ("GEMINI_API_KEY", KEY),
                    ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
                    ("GEMINI_CLI_NO_RELAUNCH", "true"),
                ]);
            }
        }
        Ok(command)
    }
}
