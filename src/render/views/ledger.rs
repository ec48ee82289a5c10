//! The pages of the `ledger` commands, and of `init`.

use jiff::civil::Date;
use serde::Serialize;

use super::findings::{blocks, grouped};
use crate::compare::upkeep::Edit;
use crate::formats::ledger::{Entry, Expectations};
use crate::model::{Exit, Finding, FindingKind, LedgerSource, Verdict};
use crate::render::page::{Block, Item, Page, Tone};
use crate::text::counted;

/// What a command that writes has changed, or would.
#[derive(Debug, Serialize)]
pub struct EditSummary<'a> {
    /// The ledger's file.
    pub file: String,
    /// Whether nothing was written.
    pub dry_run: bool,
    /// Entries that are new, or replace one.
    pub added: &'a [Entry],
    /// How many of those replace one.
    pub replaced: usize,
    /// Entries that are gone.
    pub removed: &'a [Entry],
    /// How many entries `prune` moved to the newest rules for causes.
    pub migrated: usize,
    /// What `prune` saw.
    pub findings: &'a [Finding],
    /// Whether `prune` forgot the missing tests.
    pub dropped_missing: bool,
    /// How many entries the ledger has now.
    pub entries: usize,
    /// How many tests the roster has now, if it was written.
    pub roster: Option<usize>,
    /// How many of those are new to it.
    pub newly_guarded: usize,
    /// Files that were passed over.
    pub warnings: Vec<String>,
}

impl<'a> EditSummary<'a> {
    /// Describes an edit of `file`.
    pub fn new(edit: &'a Edit, file: String, dry_run: bool) -> Self {
        Self {
            file,
            dry_run,
            added: &edit.added,
            replaced: edit.replaced,
            removed: &edit.removed,
            migrated: edit.migrated,
            findings: &edit.findings,
            dropped_missing: edit.dropped_missing,
            entries: edit.ledger.entries().len(),
            roster: edit.roster.as_ref().map(|run| run.counts().ran()),
            newly_guarded: edit.newly_guarded,
            warnings: edit.warnings.clone(),
        }
    }
}

/// Entries in groups of one cause, the largest first.
fn by_cause(entries: &[Entry], label: &str, tone: Tone, describe: impl Fn(&Entry) -> String) -> Vec<Block> {
    let mut groups = grouped(entries.iter(), |entry| if entry.any_cause { None } else { Some(&entry.cause) });
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    let item = |mut group: Vec<&Entry>| {
        // The entries that hide the most stay in view when a long list is cut.
        group.sort_by_key(|entry| !entry.whole_suite);
        let members = group.iter().map(|entry| marked_name(entry) + &describe(entry)).collect();
        Block::Item(Item { members, ..cause_item(&group, label, tone) })
    };
    groups.into_iter().map(item).collect()
}

fn cause_item(group: &[&Entry], label: &str, tone: Tone) -> Item {
    let count = counted(group.len(), "entry");
    if group[0].any_cause {
        Item::new(label, tone, format!("{count} with any cause"))
    } else if group[0].cause.is_empty() {
        Item::new(label, tone, count)
    } else {
        let details = group[0].cause.iter().flat_map(|cause| cause.lines()).map(String::from).collect();
        Item { details, ..Item::new(label, tone, format!("{count} with this cause:")) }
    }
}

fn marked_name(entry: &Entry) -> String {
    let mut name = entry.name();
    if let Some(package) = &entry.package {
        name += &format!(" (in {package})");
    } else if let Some(nth) = entry.nth {
        name += &format!(" (no. {nth} of that name)");
    }
    if entry.whole_suite {
        name += " [hides a whole suite]";
    }
    if entry.flaky {
        name += " [flaky]";
    }
    name
}

impl EditSummary<'_> {
    fn findings_of(&self, kind: FindingKind) -> Vec<Finding> {
        self.findings.iter().filter(|finding| finding.kind == kind).cloned().collect()
    }

    fn headline(&self) -> String {
        let dropped = if self.dropped_missing { self.findings_of(FindingKind::Missing).len() } else { 0 };
        let changes = [
            (self.added.len().saturating_sub(self.replaced), "added"),
            (self.replaced, "replaced"),
            (self.removed.len(), "removed"),
            (self.findings_of(FindingKind::Renamed).len(), "renamed"),
            (self.migrated, "moved to the new rules for causes"),
            (dropped, "no longer expected to run"),
        ];
        let made = changes.iter().filter(|(count, _)| *count > 0);
        let mut parts: Vec<String> = made.map(|(count, what)| format!("{count} {what}")).collect();
        parts.push(format!("{} in all", counted(self.entries, "entry")));
        if let Some(tests) = self.roster {
            parts.push(format!("{} in the roster ({} new)", counted(tests, "test"), self.newly_guarded));
        }
        let verb = if self.dry_run { "DRY RUN, nothing written to" } else { "WROTE" };
        format!("{verb} {}: {}", self.file, parts.join(", "))
    }

    fn missing_tests(&self) -> Option<Block> {
        let missing = self.findings_of(FindingKind::Missing);
        let (label, fate) = if self.dropped_missing {
            ("dropped", "did not run, and no longer must")
        } else {
            ("kept", "did not run, and still must (--drop-missing forgets them)")
        };
        let item = Item::new(label, Tone::Notice, format!("{} {fate}", counted(missing.len(), "test")));
        let members = missing.iter().map(|finding| finding.subject.to_string()).collect();
        if !missing.is_empty() { Some(Block::Item(Item { members, ..item })) } else { None }
    }
}

/// What `init`, `add`, `import`, `remove` or `prune` changed.
pub fn edit(summary: &EditSummary<'_>) -> Page {
    let mut page = Page::new(Exit::Passed, summary.headline());
    page.body.extend(by_cause(summary.added, "recorded", Tone::Notice, |_| String::new()));
    page.body.extend(by_cause(summary.removed, "removed", Tone::Good, |_| String::new()));
    page.body.extend(blocks(&summary.findings_of(FindingKind::Renamed), false));
    page.body.extend(summary.missing_tests());
    let is_failure = |finding: &&Finding| matches!(finding.kind, FindingKind::NewFailure | FindingKind::ChangedCause);
    let failing = summary.findings.iter().filter(is_failure).count();
    if failing > 0 {
        let sentence = format!("Pruning adopts no failure: {failing} in this run will still block.");
        page.summary.push(Block::Sentence(sentence));
    }
    page.warn(&summary.warnings);
    page
}

/// The debt that a ledger holds.
pub fn list(expectations: &Expectations, source: &LedgerSource, today: Date) -> Page {
    let entries = expectations.ledger.entries();
    let count = |applies: &dyn Fn(&Entry) -> bool| entries.iter().filter(|entry| applies(entry)).count();
    let headline = format!(
        "{}: {} for a whole suite, {} flaky, {} with any cause, {} expired ({})",
        counted(entries.len(), "entry"),
        count(&|entry| entry.whole_suite),
        count(&|entry| entry.flaky),
        count(&|entry| entry.any_cause),
        count(&|entry| entry.is_expired(today)),
        source.source,
    );
    let body = by_cause(entries, "known", Tone::Notice, |entry| terms(entry, today));
    Page { body, ..Page::new(Exit::Passed, headline) }
}

fn terms(entry: &Entry, today: Date) -> String {
    let age = entry.added.until(today).map_or(0, |span| span.get_days().max(0)) as usize;
    let mut facts = vec![entry.reason.clone()];
    if let Some(owner) = &entry.owner {
        facts.push(format!("owner {owner}"));
    }
    facts.push(format!("{} old", counted(age, "day")));
    if let Some(last) = entry.expires {
        facts.push(if entry.is_expired(today) { format!("EXPIRED after {last}") } else { format!("until {last}") });
    }
    format!("  ({})", facts.join("; "))
}

/// The answer of `ledger verify`: the expired entries, and the digest to pin.
pub fn verify(verdict: &Verdict, entries: usize) -> Page {
    let (source, digest) = verdict.ledger.as_ref().map_or(("", ""), |ledger| (&ledger.source, &ledger.sha256));
    let headline = match verdict.findings.len() {
        0 => format!("PASSED: {source} is intact, with {}", counted(entries, "entry")),
        expired => format!("FAILED: {source} is intact, but {expired} of {} expired", counted(entries, "entry")),
    };
    let mut page = Page { body: blocks(&verdict.findings, false), ..Page::new(verdict.exit(), headline) };
    page.summary.push(Block::Listing("Pin this ledger and roster with".into(), format!("--ledger-sha256 {digest}")));
    page
}
