//! How each coding agent calls a stop hook, and is answered. An agent is one row of [`AGENTS`].

use std::path::PathBuf;

use serde_json::{Value, json};

use crate::text;

/// Long enough for an install and two runs. The agents' own defaults go down to 30 seconds.
const TIME_LIMIT_SECONDS: u64 = 1800;

pub struct Agent {
    pub name: &'static str,
    /// The project's file of hooks.
    pub settings: &'static str,
    /// Whether that file must say `"version": 1`.
    pub(super) is_versioned: bool,
    pub(super) event: &'static str,
    /// The item, in the event's list, that runs a command.
    pub(super) entry: fn(&str) -> Value,
    /// The standard output that keeps it working, for a reason.
    block: fn(&str) -> Value,
}

pub const AGENTS: [Agent; 5] = [
    Agent {
        name: "claude",
        settings: ".claude/settings.json",
        is_versioned: false,
        event: "Stop",
        entry: |command| json!({ "hooks": [{ "type": "command", "command": command, "timeout": TIME_LIMIT_SECONDS }] }),
        block: |reason| json!({ "decision": "block", "reason": reason }),
    },
    Agent {
        name: "codex",
        settings: ".codex/hooks.json",
        is_versioned: false,
        event: "Stop",
        entry: |command| json!({ "hooks": [{ "type": "command", "command": command, "timeout": TIME_LIMIT_SECONDS }] }),
        block: |reason| json!({ "decision": "block", "reason": reason }),
    },
    Agent {
        name: "copilot",
        settings: ".github/hooks/knownfail.json",
        is_versioned: true,
        event: "agentStop",
        entry: |command| json!({ "type": "command", "bash": command, "powershell": command, "timeoutSec": TIME_LIMIT_SECONDS }),
        block: |reason| json!({ "decision": "block", "reason": reason }),
    },
    Agent {
        name: "cursor",
        settings: ".cursor/hooks.json",
        is_versioned: true,
        event: "stop",
        entry: |command| json!({ "command": command, "timeout": TIME_LIMIT_SECONDS }),
        block: |reason| json!({ "followup_message": reason }),
    },
    Agent {
        name: "gemini",
        settings: ".gemini/settings.json",
        is_versioned: false,
        event: "AfterAgent",
        entry: |command| json!({ "hooks": [{ "type": "command", "command": command, "timeout": 1000 * TIME_LIMIT_SECONDS }] }),
        block: |reason| json!({ "decision": "deny", "reason": reason }),
    },
];

impl Agent {
    /// The hook's standard output. With no reason, the agent may stop.
    pub fn answer(&self, reason: Option<&str>) -> Value {
        reason.map_or(json!({}), self.block)
    }
}

/// What an agent says when it is about to stop. Every part may be absent.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Event {
    pub folder: Option<PathBuf>,
    pub conversation: String,
    /// Whether it went on working because a stop hook made it.
    pub was_blocked: bool,
    /// Whether the user stopped it, or it failed. It is then not to be sent back to work.
    pub was_cut_short: bool,
}

impl Event {
    pub fn parse(bytes: &[u8]) -> Self {
        let event: Value = serde_json::from_str(&text::decode(bytes)).unwrap_or_default();
        let first_text = |pointers: &[&str]| pointers.iter().find_map(|pointer| event.pointer(pointer)?.as_str());
        Self {
            folder: first_text(&["/cwd", "/workspace_roots/0"]).map(PathBuf::from),
            conversation: first_text(&["/conversation_id", "/session_id", "/sessionId"]).unwrap_or("").into(),
            was_blocked: event["stop_hook_active"] == true || event["loop_count"].as_u64() > Some(0),
            was_cut_short: matches!(event["status"].as_str(), Some("aborted" | "error")),
        }
    }
}
