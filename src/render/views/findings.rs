//! Findings as items. Many with one cause become one group.

use foldhash::HashMap;

use crate::model::{Finding, FindingKind, Location, Standing};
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
    let (whole, part) = finding.subject.parts();
    match finding.kind {
        FindingKind::NewFailure | FindingKind::Inherited => (finding.cause().or(Some(part)), None),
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
    let groups = grouped(shown, |one| (one.kind, one.standing, &one.gate, likeness(one)));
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
    finding.kind.blocks() && finding.standing != Standing::Listed
}

fn details(finding: &Finding) -> Vec<String> {
    let mut lines: Vec<String> = finding.observed.lines().take(30).map(String::from).collect();
    lines.extend(format!("expectation: {}", finding.expected).lines().take(30).map(String::from));
    lines.extend((finding.kind == FindingKind::Inherited).then(|| "the base shows this failure too".into()));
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
        FindingKind::NewFailure | FindingKind::ChangedCause | FindingKind::Inherited if first.cause().is_some() => {
            format!("{count} failures with one cause")
        }
        FindingKind::Missing => format!("{} of {}", counted(count, "test"), first.subject.parts().0),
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
