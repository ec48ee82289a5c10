//! Runs a gate's tests again, on either side, within the gate's budget of time.

use std::cell::OnceCell;
use std::time::Duration;

use super::base;
use super::session::Session;
use crate::Result;
use crate::evidence::project::CommitFiles;
use crate::evidence::workspace::{Attempt, Order, Workspaces};
use crate::model::RerunCost;
use crate::model::TestName;
use crate::plan::{RunnerCall, Task};
use crate::reruns::{Experiments, Rerun, Scope, Side};
use crate::runners::Package;
use crate::system::clock::Stopwatch;
use crate::text::counted;

const LEAST_BUDGET: Duration = Duration::from_secs(600);
/// A slow suite must still be able to repeat itself a few times.
const PLAIN_RUNS_IN_BUDGET: f64 = 5.0;

pub struct GateReruns<'r, 'a> {
    session: &'r Session<'a>,
    workspaces: &'r mut Workspaces<'a>,
    task: &'r Task<'r>,
    /// The candidate's files. They are listed only when a doubt needs them.
    project: OnceCell<Option<CommitFiles<'a>>>,
    /// Whether the runner, told to run chosen tests, has failed to.
    ignores_selection: bool,
    known_suites: Vec<String>,
    budget: Duration,
    stopwatch: Stopwatch,
    count: usize,
}

impl<'r, 'a> GateReruns<'r, 'a> {
    pub fn new(
        session: &'r Session<'a>,
        workspaces: &'r mut Workspaces<'a>,
        task: &'r Task<'r>,
        plain_seconds: f64,
    ) -> Self {
        let by_default = LEAST_BUDGET.max(Duration::from_secs_f64(plain_seconds * PLAIN_RUNS_IN_BUDGET));
        Self {
            session,
            workspaces,
            task,
            project: OnceCell::new(),
            ignores_selection: false,
            known_suites: Vec::new(),
            budget: task.gate.rerun_timeout.map_or(by_default, |limit| limit.0),
            stopwatch: Stopwatch::start(),
            count: 0,
        }
    }

    pub fn line_up_with<'s>(&mut self, suites: impl Iterator<Item = &'s str>) {
        self.known_suites = suites.map(String::from).collect();
    }

    /// What the reruns cost, if there were any.
    pub fn finish(self) -> Option<RerunCost> {
        if self.count == 0 {
            return None;
        }
        let cost = RerunCost { runs: self.count, seconds: self.stopwatch.seconds() };
        let how = format!("{}, {:.1} s", counted(cost.runs, "run"), cost.seconds);
        self.session.progress.end(&format!("reruns of {}", self.task.label()), &how);
        Some(cost)
    }

    fn runner_call(&self) -> Option<RunnerCall<'_>> {
        let changeset = self.session.changeset;
        let project = self.project.get_or_init(|| CommitFiles::new(&changeset.repo, changeset.span.candidate).ok());
        RunnerCall::find(&self.task.gate.run, Package { project: project.as_ref()?, folder: &self.task.folder })
    }

    fn run(&mut self, side: Side, command: &str, tests: &[TestName]) -> Result<Rerun> {
        let time_left = self.budget.saturating_sub(self.stopwatch.elapsed());
        if time_left.is_zero() {
            return Ok(Rerun::OutOfTime);
        }
        self.count += 1;
        let what = if tests.is_empty() { "all tests".into() } else { counted(tests.len(), "test") };
        self.session.progress.update(&format!(
            "rerun {} of {}: {what} on the {}",
            self.count,
            self.task.label(),
            side.name()
        ));
        tracing::debug!("reruns: on the {}: {command}", side.name());
        let plain = self.session.order(self.task, "reruns");
        let order = Order {
            command,
            tests,
            time_limit: plain.time_limit.min(time_left),
            evidence: plain.evidence.join(format!("{}-{}", self.count, side.name())),
            title: None,
            held_out: None,
        };
        Ok(match self.workspaces.run(self.session.checkout(side), self.task, order)? {
            Attempt::Ran(execution) => execution.as_rerun(self.known_suites.iter().map(String::as_str).collect()),
            Attempt::Unprepared(_) => Rerun::Unreported,
        })
    }

    /// If the runner's filter misses the tests, the whole command takes over.
    fn run_chosen(&mut self, side: Side, tests: &[TestName]) -> Result<Rerun> {
        let narrowed = self.runner_call().and_then(|call| call.for_tests(tests));
        if let (Some(command), false) = (narrowed, self.ignores_selection) {
            match self.run(side, &command, tests)? {
                Rerun::Reported(run) if tests.iter().all(|test| test.ran_in(&run)) => return Ok(Rerun::Reported(run)),
                Rerun::OutOfTime => return Ok(Rerun::OutOfTime),
                Rerun::Reported(_) | Rerun::Unreported => self.ignores_selection = true,
            }
        }
        self.run(side, &self.task.gate.run, &[])
    }
}

impl Experiments for GateReruns<'_, '_> {
    fn can_select(&self) -> bool {
        self.task.gate.rerun.is_some() || self.runner_call().is_some()
    }

    fn rerun(&mut self, side: Side, scope: Scope<'_>) -> Result<Rerun> {
        match (scope, &self.task.gate.rerun) {
            (Scope::Tests(tests), Some(command)) => self.run(side, command, tests),
            (Scope::Tests(tests), None) => self.run_chosen(side, tests),
            (Scope::Whole, _) => {
                // The base is repeated only when it seems to fail where its cached run passed.
                if side == Side::Base {
                    base::cache_entry(self.session, self.task, self.session.checkout(side))?.discard();
                }
                self.run(side, &self.task.gate.run, &[])
            }
        }
    }
}
