//! Findings as items. Many with one cause become one group.

use foldhash::HashSet;
use indexmap::IndexMap;

use crate::model::{Finding, FindingKind, Location, Standing};
use crate::render::page::{Block, Item, Tone};
use crate::text::{counted, shorten};

/// Fewer findings than this are each shown in full.
const MIN_GROUP: usize = 4;
const MAX_DETAIL_LINES: usize = 30;
/// How much of its own message a member of a group shows.
const MAX_OWN_BYTES: usize = 160;

/// Gathers the items that share a key, in the order in which the keys first appear.
pub(super) fn grouped<T, K: std::hash::Hash + Eq>(
    items: impl Iterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut groups: IndexMap<K, Vec<T>, foldhash::fast::RandomState> = IndexMap::default();
    for item in items {
        groups.entry(key(&item)).or_default().push(item);
    }
    groups.into_values().collect()
}

/// What the findings of one group have in common, beside their kind.
fn common_ground(finding: &Finding) -> (Option<&str>, Option<&str>) {
    let (whole, part) = finding.subject.parts();
    match finding.kind {
        FindingKind::NewFailure | FindingKind::Inherited | FindingKind::Drifted => {
            (finding.cause().or(Some(part)), None)
        }
        FindingKind::ChangedCause => (finding.cause(), Some(&finding.expected)),
        FindingKind::Missing => (Some(whole), Some(&finding.observed)),
        FindingKind::Unmet => (None, Some(&finding.observed)),
        FindingKind::ProtectedChange if finding.standing != Standing::Listed => (Some(whole), Some(part)),
        _ => (None, None),
    }
}

/// Every finding but the known failures, which are only counted unless `all` is set.
pub(super) fn blocks(findings: &[Finding], all: bool) -> Vec<Block> {
    let shown = findings.iter().filter(|finding| all || finding.kind != FindingKind::Known);
    let groups = grouped(shown, |one| (one.kind, one.standing, &one.gate, common_ground(one)));
    let mut items = Vec::new();
    for group in groups {
        let least = if group[0].kind == FindingKind::Missing { 2 } else { MIN_GROUP };
        if group.len() >= least {
            items.push(several(&group));
        } else {
            items.extend(group.into_iter().map(single));
        }
    }
    items.into_iter().map(Block::Item).collect()
}

fn label(finding: &Finding) -> (String, Tone) {
    let code = finding.kind.code();
    match (finding.standing, finding.kind) {
        (Standing::Blocking, _) => (code.into(), Tone::Bad),
        (Standing::Approved, _) => (format!("{code} (approved)"), Tone::Notice),
        (Standing::Concern, _) => (format!("{code} (concern)"), Tone::Notice),
        (Standing::Listed, FindingKind::ProtectedChange) => ("allowed".into(), Tone::Good),
        (Standing::Listed, FindingKind::Fixed) => (code.into(), Tone::Good),
        (Standing::Listed, _) => (code.into(), Tone::Notice),
    }
}

fn scope(finding: &Finding) -> String {
    match &finding.gate {
        None => String::new(),
        Some(gate) if gate.dir != "default" => format!("[{} in {}] ", gate.id, gate.dir),
        Some(gate) if finding.subject.parts().0 == gate.id => String::new(),
        Some(gate) => format!("[{}] ", gate.id),
    }
}

/// The subject, with the line beside its own file, or with another file after it.
fn name(finding: &Finding) -> String {
    let is_allowed_change = finding.kind == FindingKind::ProtectedChange && !finding.is_blocking();
    let Some(Location { file, line: Some(line) }) = &finding.location else { return finding.subject.to_string() };
    let (whole, part) = finding.subject.parts();
    if is_allowed_change {
        finding.subject.to_string()
    } else if file.ends_with(whole) {
        crate::model::full_name(&format!("{whole}:{line}"), part)
    } else {
        format!("{}  ({file}:{line})", finding.subject)
    }
}

/// A finding that needs no more than a line.
fn in_brief(finding: &Finding) -> String {
    match finding.kind {
        FindingKind::Fixed => name(finding),
        _ => format!("{}  ({})", name(finding), finding.observed.lines().next().unwrap_or("")),
    }
}

fn is_detailed(finding: &Finding) -> bool {
    finding.kind == FindingKind::Drifted || (finding.kind.blocks() && finding.standing != Standing::Listed)
}

fn first_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines().take(MAX_DETAIL_LINES).map(String::from)
}

/// What the findings, which are of one kind, all show. Where their values differ, that is their masked cause.
fn details(group: &[&Finding]) -> Vec<String> {
    let first = group[0];
    let shown = if have_own_values(group) { first.cause().unwrap_or("") } else { &first.observed };
    let mut lines: Vec<String> = first_lines(shown).collect();
    if first.kind != FindingKind::Drifted || group.len() == 1 {
        lines.extend(first_lines(&format!("expectation: {}", first.expected)));
    }
    if first.kind == FindingKind::Inherited {
        lines.push("the base shows this failure too".into());
    }
    let lost_tests: usize = group.iter().map(|finding| finding.lost_tests()).sum();
    if lost_tests > 0 {
        lines.push(format!("{} could not run because of it", counted(lost_tests, "test")));
    }
    lines
}

fn have_own_values(group: &[&Finding]) -> bool {
    group.iter().any(|finding| finding.observed != group[0].observed)
}

fn single(finding: &Finding) -> Item {
    let (label, tone) = label(finding);
    if is_detailed(finding) {
        Item { details: details(&[finding]), ..Item::new(label, tone, scope(finding) + &name(finding)) }
    } else {
        Item::new(label, tone, scope(finding) + &in_brief(finding))
    }
}

fn several(group: &[&Finding]) -> Item {
    let (label, tone) = label(group[0]);
    let item = Item::new(label, tone, scope(group[0]) + &heading(group));
    if is_detailed(group[0]) {
        Item { details: details(group), members: members(group), ..item }
    } else {
        Item { members: group.iter().map(|finding| in_brief(finding)).collect(), ..item }
    }
}

fn heading(group: &[&Finding]) -> String {
    let (first, count) = (group[0], group.len());
    match first.kind {
        FindingKind::NewFailure | FindingKind::ChangedCause | FindingKind::Inherited if first.cause().is_some() => {
            format!("{count} failures with one cause")
        }
        FindingKind::Drifted => format!("{count} known failures with other values"),
        FindingKind::Missing => format!("{} of {}", counted(count, "test"), first.subject.parts().0),
        FindingKind::ProtectedChange => counted(count, "file"),
        FindingKind::Fixed | FindingKind::Expired | FindingKind::Known => counted(count, "entry"),
        FindingKind::NewFailure | FindingKind::Note => counted(count, "result"),
        _ => counted(count, "test"),
    }
}

/// Each member's name, with the lines of its message that the others do not all share.
fn members(group: &[&Finding]) -> Vec<String> {
    let mut shared: HashSet<&str> = group[0].observed.lines().collect();
    for finding in group {
        shared = finding.observed.lines().filter(|line| shared.contains(line)).collect();
    }
    let member = |finding: &&Finding| {
        let own: Vec<&str> = finding.observed.lines().filter(|line| !shared.contains(line)).collect();
        let mut values = shorten(&own.join("; "), MAX_OWN_BYTES).into_owned();
        if finding.kind == FindingKind::Drifted {
            values = format!("{values}; {}", shorten(finding.expected.lines().last().unwrap_or(""), MAX_OWN_BYTES));
        }
        if own.is_empty() { name(finding) } else { format!("{}  ({values})", name(finding)) }
    };
    group.iter().map(member).collect()
}
