//! `utter systems`

use std::io::Write;

use anyhow::Result;
use serde_json::json;
use utter_shared::neural::RECIPES;
use utter_shared::system::{RULES, shipped_pack};
use utter_shared::template;

use crate::output;
use crate::systems::MODELS;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  utter systems --json")]
pub struct Args {
    /// Print JSON lines
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let rules = "Says any facts in plain English, with no training and no templates";
        let mut entries = vec![("rules", RULES, rules.to_owned())];
        for &(name, _) in template::SHIPPED {
            entries.extend(shipped_pack(name).map(|p| ("pack", name, p.summary().to_owned())));
        }
        entries.extend(MODELS.iter().map(|m| ("model", m.name, m.summary.into())));
        for &(name, source) in RECIPES {
            let summary = source.lines().next().unwrap_or_default();
            entries.push(("recipe", name, summary.trim_start_matches("# ").into()));
        }
        let mut out = output::stdout();
        for (kind, name, summary) in entries {
            if self.json {
                let entry = json!({"name": name, "kind": kind, "summary": summary});
                output::json_line(&mut out, &entry)?;
            } else {
                writeln!(out, "{name:<18}{kind:<8}{summary}")?;
            }
        }
        Ok(out.flush()?)
    }
}
