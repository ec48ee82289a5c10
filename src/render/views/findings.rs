//! Findings as items. Many with one cause become one group.

use foldhash::HashMap;

use crate::model::{Finding, FindingKind};
use crate::render::page::{Block, Item, Tone};
use crate::text::counted;

/// Fewer findings than this are each shown in full, since their unmasked values differ.
const MIN_GROUP: usize = 4;

/// Gathers the items that share a key, in the order in which the keys first appear.
pub(super) fn grouped<T, K: std::hash::Hash + Eq>(
    items: impl Iterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut places, mut groups) = (HashMap::default(), Vec::<Vec<T>>::new());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Vec::new());
        }
        groups[place].push(item);
    }
    groups
}

/// What the findings of one group have in common, beside their kind.
fn likeness(finding: &Finding) -> (Option<&str>, Option<&str>) {
    match finding.kind {
        FindingKind::NewFailure => (finding.cause.as_deref().or(finding.test.as_deref()), None),
        FindingKind::ChangedCause => (finding.cause.as_deref(), Some(&finding.expected)),
        FindingKind::Missing => (finding.suite.as_deref(), Some(&finding.observed)),
        FindingKind::Unmet => (None, Some(&finding.observed)),
        FindingKind::ProtectedChange if finding.blocking || finding.approved => {
            (finding.path.as_deref(), finding.key.as_deref())
        }
        _ => (None, None),
    }
}

/// Every finding but the known failures, which are only counted unless `all` is set.
pub(super) fn blocks(findings: &[Finding], all: bool) -> Vec<Block> {
    let shown = findings.iter().filter(|finding| all || finding.kind != FindingKind::Known);
    let groups =
        grouped(shown, |one| (one.kind, one.blocking, one.approved, one.on_base, &one.gate, &one.dir, likeness(one)));
    let items = groups.iter().flat_map(|group| match group.len() {
        count if count == 1 || (count < MIN_GROUP && group[0].kind != FindingKind::Missing) => {
            group.iter().map(|finding| single(finding)).collect()
        }
        _ => vec![several(group)],
    });
    items.map(Block::Item).collect()
}

fn label(finding: &Finding) -> (String, Tone) {
    let code = finding.kind.code();
    match finding.kind {
        _ if finding.blocking => (code.into(), Tone::Bad),
        _ if finding.approved => (format!("{code} (approved)"), Tone::Notice),
        FindingKind::ProtectedChange => ("allowed".into(), Tone::Good),
        FindingKind::Fixed => (code.into(), Tone::Good),
        kind if kind.blocks() => (format!("{code} (concern)"), Tone::Notice),
        _ => (code.into(), Tone::Notice),
    }
}

fn scope(finding: &Finding) -> String {
    match (&finding.gate, finding.dir.as_deref()) {
        (Some(_), Some("default")) if finding.suite == finding.gate => String::new(),
        (Some(gate), Some("default")) => format!("[{gate}] "),
        (Some(gate), Some(dir)) => format!("[{gate} in {dir}] "),
        _ => String::new(),
    }
}

fn name(finding: &Finding) -> String {
    let line = finding
        .line
        .filter(|_| finding.kind != FindingKind::ProtectedChange || finding.blocking)
        .map(|line| format!(":{line}"));
    let is_own_file = |place: &String| finding.file.as_ref().is_some_and(|file| file.ends_with(place.as_str()));
    let (place, rest) = match &finding.path {
        Some(path) => (Some(path), finding.key.as_ref()),
        None => (finding.suite.as_ref(), finding.test.as_ref()),
    };
    let mut name = place.cloned().unwrap_or_default();
    name.extend(line.clone().filter(|_| place.is_some_and(is_own_file)));
    name.extend(rest.map(|rest| format!(" > {rest}")));
    name.extend(
        finding
            .file
            .as_ref()
            .zip(line)
            .filter(|_| !place.is_some_and(is_own_file))
            .map(|(file, line)| format!("  ({file}{line})")),
    );
    name
}

/// A finding that needs no more than a line.
fn in_brief(finding: &Finding) -> String {
    match finding.kind {
        FindingKind::Fixed => name(finding),
        _ => format!("{}  ({})", name(finding), finding.observed.lines().next().unwrap_or("")),
    }
}

fn is_detailed(finding: &Finding) -> bool {
    finding.kind.blocks() && (finding.blocking || finding.approved || finding.kind != FindingKind::ProtectedChange)
}

fn details(finding: &Finding) -> Vec<String> {
    let mut lines: Vec<String> = finding.observed.lines().take(30).map(String::from).collect();
    lines.extend(format!("expectation: {}", finding.expected).lines().take(30).map(String::from));
    lines.extend(finding.on_base.then(|| "the base shows this failure too".into()));
    lines
}

fn single(finding: &Finding) -> Item {
    let (label, tone) = label(finding);
    match is_detailed(finding) {
        true => Item { details: details(finding), ..Item::new(label, tone, scope(finding) + &name(finding)) },
        false => Item::new(label, tone, scope(finding) + &in_brief(finding)),
    }
}

fn several(group: &[&Finding]) -> Item {
    let (first, count) = (group[0], group.len());
    let (label, tone) = label(first);
    let subject = match first.kind {
        FindingKind::NewFailure | FindingKind::ChangedCause if first.cause.is_some() => {
            format!("{count} failures with one cause")
        }
        FindingKind::Missing => format!("{} of {}", counted(count, "test"), first.suite.as_deref().unwrap_or("")),
        FindingKind::ProtectedChange => counted(count, "file"),
        FindingKind::Fixed | FindingKind::Expired | FindingKind::Known => counted(count, "entry"),
        FindingKind::NewFailure | FindingKind::Note => counted(count, "result"),
        _ => counted(count, "test"),
    };
    let item = Item::new(label, tone, scope(first) + &subject);
    match is_detailed(first) {
        true => Item { details: details(first), members: group.iter().map(|one| name(one)).collect(), ..item },
        false => Item { members: group.iter().map(|one| in_brief(one)).collect(), ..item },
    }
}
