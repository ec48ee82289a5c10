mod growth;
mod manifests;
mod paths;

use super::Rules;
use crate::formats::config::Config;
use crate::model::{Change, Finding, Mode, Version};

/// In these tests a version's id is its content.
fn file(content: &str) -> Option<Version> {
    Some(Version { id: content.into(), mode: Mode::File })
}

fn content(version: &Version) -> crate::Result<Vec<u8>> {
    Ok(version.id.clone().into_bytes())
}

fn rules(config: &str) -> Rules {
    Rules::new(&Config::parse("config", config.as_bytes()).unwrap(), &[]).unwrap()
}

fn findings_by(rules: &Rules, path: &str, old: Option<Version>, new: Option<Version>) -> Vec<Finding> {
    rules.findings(&[Change { path: path.into(), old, new }], &content).unwrap()
}

fn findings(path: &str, old: Option<Version>, new: Option<Version>) -> Vec<Finding> {
    static BUILT_IN: std::sync::LazyLock<Rules> = std::sync::LazyLock::new(|| rules(""));
    findings_by(&BUILT_IN, path, old, new)
}

fn blocks(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.is_blocking())
}

/// Each edit replaces the first match of some text. `$` stands for the end of the file.
#[track_caller]
fn assert_edits(path: &str, original: &str, should_block: bool, edits: &[(&str, &str)]) {
    let is_wrong = |(from, to): &&(&str, &str)| {
        let edited = if *from == "$" { format!("{original}{to}") } else { original.replacen(from, to, 1) };
        assert_ne!(edited, original, "{from} is not in {path}");
        blocks(&findings(path, file(original), file(&edited))) != should_block
    };
    let wrong: Vec<_> = edits.iter().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "in {path}, blocking should be {should_block} for {wrong:#?}");
}
