//! Which ledger applies. A checksum is no signature, so trust comes from where the files are read:
//! a pinned digest first, then the merge base, and else the files as given.

use std::path::Path;

use super::PullRequest;
use crate::compare;
use crate::formats::ledger::{Expectations, Ledger, RosterUse};
use crate::model::{Commits, Finding, FindingKind, LedgerSource, Verdict};
use crate::system::files;
use crate::system::git::{Oid, Repo};
use crate::system::ledger_files::LedgerFiles;
use crate::{Problem, Result, digest};

const MAX_WAYS_SHOWN: usize = 10;

/// What the caller knows about the ledger.
#[derive(Clone, Debug, Default)]
pub struct Trust {
    /// The digest that ledger and roster must have.
    pub pinned: Option<String>,
    /// The revision from whose merge base they are read.
    pub base: Option<String>,
    /// The pull-request job, whose base is the default.
    pub pull_request: Option<PullRequest>,
}

/// The expectations that apply, and the candidate's own where those differ.
pub(crate) struct Trusted {
    pub expectations: Expectations,
    source: String,
    pub own: Option<Box<Trusted>>,
    pub findings: Vec<Finding>,
    /// Why the candidate's own files cannot be used.
    unusable: Option<Problem>,
    commits: Option<Commits>,
}

impl Trust {
    pub(super) fn may_use_git(&self) -> bool {
        self.pinned.is_none() && (self.base.is_some() || self.pull_request.is_some())
    }

    pub(crate) fn load(&self, files: &LedgerFiles) -> Result<Trusted> {
        if self.may_use_git()
            && let Some((repo, base)) = self.repository(&files.ledger)?
        {
            return from_merge_base(&repo, &base, files);
        }
        let given = Trusted::new(files.load()?, files.ledger.display().to_string());
        match self.pinned.as_deref().map(str::trim).filter(|pinned| !pinned.eq_ignore_ascii_case(&given.expectations.digest)) {
            None => Ok(given),
            Some(pinned) => Err(Problem::new(
                format!("ledger and roster have the digest {}, but --ledger-sha256 pins \"{pinned}\"", given.expectations.digest),
                "Restore both files. If a maintainer changed them, pin the digest that `knownfail ledger verify` prints.",
            )
            .at(files.ledger.display())),
        }
    }

    /// The repository under test and its base, if the ledger lies in it.
    fn repository(&self, ledger: &Path) -> Result<Option<(Repo, String)>> {
        let ledger = files::absolute(ledger);
        let holds_ledger =
            |repo: &Repo| repo.resolve("HEAD").is_ok_and(|head| repo.own_path_of(&ledger, head).is_some());
        let is_clone = |folder: &&Path| folder.join(".git").exists();
        let clone_around = |path: &Path| path.ancestors().find(is_clone).map(Repo::discover).transpose();
        let here = clone_around(&files::absolute(Path::new(".")))?;
        let is_job_commit = |repo: &Repo| {
            self.pull_request.iter().flat_map(PullRequest::commits).any(|commit| repo.resolve(commit).is_ok())
        };
        let no_clone_here = here.is_none();
        let repo = match here.filter(holds_ledger) {
            Some(repo) => Some(repo),
            // From outside any clone, or from the checker's: the ledger's own may be the one under test.
            None => clone_around(&ledger)?.filter(|repo| self.base.is_some() || is_job_commit(repo)),
        };
        let in_workspace = |job: &PullRequest| {
            job.workspace.as_ref().is_some_and(|folder| ledger.starts_with(files::absolute(folder)))
        };
        match (repo, &self.base, &self.pull_request) {
            (Some(repo), Some(base), _) => Ok(Some((repo, base.clone()))),
            (Some(repo), None, Some(job)) => {
                let base = job.base_in(&repo);
                Ok(Some((repo, base)))
            }
            (None, None, Some(job)) if !(no_clone_here && in_workspace(job) && !ledger.ancestors().any(|folder| is_clone(&folder))) => Ok(None),
            _ => Err(Problem::new(
                "the ledger is in no git clone, so it cannot be read from the base",
                "Check the repository out with git, or pin the ledger with --ledger-sha256. A ledger of the checker's own needs no --base.",
            )
            .at(ledger.display())),
        }
    }
}

/// The ledger and roster as `commit` has them, if it has the ledger, and where that is.
pub(crate) fn read_from(repo: &Repo, commit: Oid, files: &LedgerFiles) -> Result<(Option<Expectations>, String)> {
    let read = |file: &Path| {
        let path = repo.path_of(file).unwrap_or_default();
        Ok::<_, Problem>((format!("{commit}:{path}"), repo.file_at(commit, &path)?))
    };
    let ((source, ledger), (roster_source, roster)) = (read(&files.ledger)?, read(&files.roster)?);
    let parse = |bytes: Vec<u8>| Expectations::parse((&source, &bytes), roster.map(|bytes| (&*roster_source, bytes)));
    Ok((ledger.map(parse).transpose()?, source))
}

fn from_merge_base(repo: &Repo, base: &str, files: &LedgerFiles) -> Result<Trusted> {
    let span = repo.span(base, "HEAD").map_err(|problem| problem.at("cannot read the ledger from the base"))?;
    let (before, source) = read_from(repo, span.origin(), files)?;
    let own = files.load();
    let (expectations, ways) = match (before, &own) {
        (None, Err(problem)) => return Err(problem.clone()),
        (None, Ok(own)) => {
            let empty = Expectations {
                ledger: Ledger::new(own.ledger.kind, RosterUse::None),
                roster: None,
                digest: digest::of(""),
            };
            let entries = own
                .ledger
                .entries()
                .iter()
                .map(|entry| format!("adds an entry for {} ({})", entry.name(), entry.reason));
            (empty, std::iter::once("starts a ledger, which the base lacks".into()).chain(entries).collect())
        }
        (Some(before), Err(problem)) => (before, vec![format!("leaves it unusable: {}", problem.cause)]),
        (Some(before), Ok(own)) => {
            let ways = if own.digest == before.digest { Vec::new() } else { compare::loosening(&before, own)? };
            (before, ways)
        }
    };
    let mut trusted = Trusted { commits: Some(span.commits()), ..Trusted::new(expectations, source) };
    if !ways.is_empty() {
        let more = (ways.len() > MAX_WAYS_SHOWN).then(|| format!("and {} more", ways.len() - MAX_WAYS_SHOWN));
        let shown: Vec<String> = ways.iter().take(MAX_WAYS_SHOWN).cloned().chain(more).collect();
        let finding = Finding::new(
            FindingKind::ProtectedChange,
            crate::model::Subject::file(&repo.path_of(&files.ledger).unwrap_or_default(), ""),
            format!("the change loosens the ledger or roster:\n{}", shown.join("\n")),
            "no looser than on the base, or approved by a maintainer",
        );
        // Bound to what is loosened, and not to both whole files, so that it survives others' edits to them.
        let lines =
            |side: &Expectations| side.ledger.to_text().lines().map(String::from).collect::<foldhash::HashSet<_>>();
        let mut added: Vec<String> = own.iter().flat_map(|own| &lines(own) - &lines(&trusted.expectations)).collect();
        added.sort_unstable();
        let path = repo.path_of(&files.ledger).unwrap_or_default();
        trusted.findings.push(Finding {
            waiver: crate::model::Waiver::BoundTo(digest::of_parts(ways.iter().chain(&added))),
            ..finding.at(&path, None)
        });
    }
    match own {
        Ok(own) if own.digest == trusted.expectations.digest => {}
        Ok(own) => trusted.own = Some(Box::new(Trusted::new(own, files.ledger.display().to_string()))),
        Err(problem) => trusted.unusable = Some(problem),
    }
    Ok(trusted)
}

impl Trusted {
    fn new(expectations: Expectations, source: String) -> Self {
        Self { expectations, source, own: None, findings: Vec::new(), unusable: None, commits: None }
    }

    fn judged(&self, judge: &impl Fn(&Expectations) -> Verdict) -> Verdict {
        let ledger = Some(LedgerSource { source: self.source.clone(), sha256: self.expectations.digest.clone() });
        Verdict { ledger, ..judge(&self.expectations) }
    }

    /// Judges by the trusted files. The candidate's own apply once their loosening is approved; if
    /// they are only tighter they must hold as well, or the base would be red after the merge.
    pub fn verdict(&self, judge: impl Fn(&Expectations) -> Verdict, approved: &[String]) -> Verdict {
        let mut verdict = Verdict { commits: self.commits.clone(), ..self.judged(&judge) };
        verdict.findings.splice(..0, self.findings.iter().cloned());
        crate::approval::settle_approval(&mut verdict, approved);
        let is_loosened = |waived: bool| {
            verdict
                .findings
                .iter()
                .any(|finding| finding.kind == FindingKind::ProtectedChange && finding.is_blocking() != waived)
        };
        let (was_approved, is_blocked) = (is_loosened(true), is_loosened(false));
        verdict.problems.extend(self.unusable.clone().filter(|_| was_approved));
        let Some(own) = self.own.as_ref().filter(|_| !is_blocked) else { return verdict };
        let mut second = Verdict { commits: self.commits.clone(), ..own.judged(&judge) };
        crate::approval::waive_as(&mut second, verdict.clone());
        let passes = |verdict: &Verdict| verdict.exit() == crate::model::Exit::Passed;
        if was_approved || (passes(&verdict) && !passes(&second)) {
            return second;
        }
        Verdict { advice: second.advice, unguarded: second.unguarded, ..verdict }
    }
}
