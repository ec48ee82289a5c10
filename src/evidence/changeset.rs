//! The change under test: a repository, its base and its candidate, pinned to commits.

use std::path::{Path, PathBuf};

use super::protected::Diff;
use crate::model::Change;
use crate::system::ci::{Job, Occasion};
use crate::system::git::{Oid, Repo, Span};
use crate::{Problem, Result};

/// What is to be judged.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Candidate {
    Revision(String),
    /// `HEAD`, which must be what the working folder holds.
    Head,
    /// The working folder, with its untracked files.
    WorkingFolder,
    /// The working folder. In a CI job, untracked files alone are taken for the job's own, and `HEAD` is judged.
    AsItStands,
}

#[derive(Clone, Debug)]
pub struct ChangeRequest {
    /// A folder in the repository under test.
    pub repo: PathBuf,
    /// Without one, the CI job's base is taken, and else the default branch.
    pub base: Option<String>,
    pub candidate: Candidate,
}

pub struct Changeset {
    pub repo: Repo,
    pub span: Span,
    pub changes: Vec<Change>,
}

impl Changeset {
    pub fn open(request: &ChangeRequest) -> Result<Self> {
        let mut repo = Repo::discover(&request.repo)?;
        let candidate = pin_candidate(&mut repo, &request.candidate)?;
        let span = span_to(&repo, request.base.as_deref(), candidate)?;
        Ok(Self { changes: repo.changes(&span)?, repo, span })
    }

    pub fn diff(&self) -> Diff<'_> {
        Diff { repo: &self.repo, span: &self.span, changes: &self.changes }
    }

    /// The path of `file` in the repository under test, if the candidate could have written it.
    pub fn holds(&self, file: &Path) -> Option<String> {
        self.repo.own_path_of(file, self.repo.resolve("HEAD").unwrap_or(self.span.candidate))
    }
}

fn pin_candidate(repo: &mut Repo, candidate: &Candidate) -> Result<Oid> {
    let uncommitted = match candidate {
        Candidate::Revision(revision) => return repo.resolve(revision),
        Candidate::WorkingFolder => return repo.commit_working_folder(),
        Candidate::AsItStands if Job::current().is_none() => return repo.commit_working_folder(),
        Candidate::Head | Candidate::AsItStands => repo.first_uncommitted()?,
    };
    match uncommitted {
        None => repo.resolve("HEAD"),
        Some(_) if *candidate == Candidate::AsItStands => repo.commit_working_folder(),
        Some(path) => Err(Problem::new(
            format!("there are uncommitted changes, such as to {path}"),
            "Pass --uncommitted to judge them too, or --candidate HEAD to judge the commit as it is.",
        )),
    }
}

/// The span from the `given` base, or else from the one that the job or the repository implies.
pub fn span_to(repo: &Repo, given: Option<&str>, candidate: Oid) -> Result<Span> {
    let job = Job::current();
    let (base, why) = match (given, &job) {
        (Some(base), _) => (base.to_owned(), "--base names it".to_owned()),
        (None, Some(job)) => (base_of_job(repo, job)?, format!("this runs in {}", job.system)),
        (None, None) => (default_branch(repo)?, "it is the default branch".to_owned()),
    };
    let span = repo.span(repo.resolve(&base)?, candidate)?;
    tracing::debug!("base: {base} ({}), since {why}; the merge base is {}", span.base, span.merge_bases[0]);
    if let Some(job) = job.filter(|job| given.is_none() || is_of_job(repo, job)) {
        require_the_pull_request(repo, &job, &span, given.is_some())?;
    }
    Ok(span)
}

/// Whether this clone is of the repository that the job runs for.
pub fn is_of_job(repo: &Repo, job: &Job) -> bool {
    job.commits().iter().any(|commit| repo.resolve(commit).is_ok())
}

fn base_of_job(repo: &Repo, job: &Job) -> Result<String> {
    match &job.occasion {
        Occasion::PullRequest { base, head } => Ok(base_of_merge(repo, job, head.as_deref()).unwrap_or(base.clone())),
        Occasion::DefaultBranch => Ok("HEAD".into()),
        Occasion::Other { default_branch: Some(branch) } => Ok(branch.clone()),
        // In a job that cloned, a local branch may be the author's own, whatever its name.
        Occasion::Other { default_branch: None } if repo.has_remote() => {
            repo.remote_default_branch().ok_or_else(no_base)
        }
        Occasion::Other { default_branch: None } => default_branch(repo),
    }
}

/// GitHub tests a merge of its own making. Its first parent is the true base; the event's can lag behind.
fn base_of_merge(repo: &Repo, job: &Job, head: Option<&str>) -> Option<String> {
    let merge = repo.resolve("HEAD").ok()?;
    let [base, merged] = repo.parents(merge)[..] else { return None };
    let is_forges_own = job.commit == Some(merge.to_string()) && head == Some(&merged.to_string());
    if is_forges_own { Some(base.to_string()) } else { None }
}

/// Of the local and the remote default branch, the one that the work left last.
fn default_branch(repo: &Repo) -> Result<String> {
    let Some(remote) = repo.remote_default_branch() else { return repo.local_default_branch().ok_or_else(no_base) };
    let Some(local) = repo.local_default_branch() else { return Ok(remote) };
    let [head, local_tip, remote_tip] = [repo.resolve("HEAD")?, repo.resolve(&local)?, repo.resolve(&remote)?];
    let is_ahead = local_tip != remote_tip && repo.builds_on(local_tip, remote_tip);
    Ok(if is_ahead && head != local_tip { local } else { remote })
}

fn no_base() -> Problem {
    Problem::new(
        "there is no base: nothing names one, and the clone has no default branch",
        "Name it with --base REV. In CI, fetch the default branch first, such as with `git fetch origin main:refs/remotes/origin/main`.",
    )
}

/// Some jobs check out the base by default. Comparing that with itself would pass any pull request.
fn require_the_pull_request(repo: &Repo, job: &Job, span: &Span, is_base_given: bool) -> Result<()> {
    let Occasion::PullRequest { head, .. } = &job.occasion else { return Ok(()) };
    let is_checked_out = repo.resolve("HEAD") == Ok(span.candidate);
    let holds = |head: &String| repo.resolve(head).is_ok_and(|head| repo.builds_on(span.candidate, head));
    let lacks_head = is_checked_out && !is_base_given && head.as_ref().is_some_and(|head| !holds(head));
    if span.base != span.candidate && !lacks_head {
        return Ok(());
    }
    Err(Problem::new(
        format!("this job is for a pull request, but the candidate {} holds none of its changes", span.candidate),
        "Check out the pull request's head or merge commit. `pull_request_target` checks out the base by default.",
    ))
}
