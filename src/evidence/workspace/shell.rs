//! Runs one task's commands in a workspace: fills in their placeholders, and gives them their environment.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::contents::Contents;
use super::python::{self, Guard, Layer};
use super::slot::Slot;
use super::variables;
use crate::Result;
use crate::evidence::changeset::Changeset;
use crate::evidence::checker::HeldOut;
use crate::evidence::config::{Origin, TrustedConfig};
use crate::evidence::execution::{Execution, Outbox};
use crate::evidence::progress::Progress;
use crate::model::TestName;
use crate::plan::{self, Task};
use crate::reruns::Side;
use crate::system::clock::Stopwatch;
use crate::system::files;
use crate::system::git::Oid;
use crate::system::process::{Ending, Job, Variables};

/// What a workspace is to hold.
#[derive(Clone, Copy, PartialEq)]
pub struct Checkout<'a> {
    pub side: Side,
    pub commit: Oid,
    /// Files to write over the commit's, or with `None` to remove.
    pub edits: &'a [(String, Option<Vec<u8>>)],
}

/// One run of a gate's command.
pub struct Order<'a> {
    pub command: &'a str,
    /// What `{tests}` lists.
    pub tests: &'a [TestName],
    pub held_out: Option<&'a HeldOut>,
    pub time_limit: Duration,
    /// The folder for its log and report.
    pub evidence: PathBuf,
    /// What the user is told that it is; `None` for one of many.
    pub title: Option<String>,
}

/// A `setup` command in a subproject, and the gate that it is for if it is not shared.
#[derive(Clone, PartialEq, Eq)]
pub struct Setup {
    pub folder: String,
    pub command: String,
    pub gate: Option<String>,
}

pub struct Install {
    pub title: &'static str,
    pub command: String,
    /// The same for two installs that do the same.
    pub id: String,
}

pub struct Shell<'a, 't> {
    pub changeset: &'a Changeset,
    pub config: &'a TrustedConfig,
    pub progress: &'a dyn Progress,
    pub withheld: &'a [String],
    /// `{checker}`.
    pub checker: PathBuf,
    pub checkout: Checkout<'a>,
    pub task: &'t Task<'t>,
}

const MAKE_LAYER: &str = "environment";

impl Shell<'_, '_> {
    fn layer(&self, slot: &Slot) -> Option<Layer> {
        let is_needed = self.config.config.commands_of(self.task.gate).any(python::installs_packages);
        if is_needed { Some(Layer::of(slot, &self.task.folder)) } else { None }
    }

    pub fn installs(&self, slot: &Slot) -> Result<Vec<Install>> {
        let mut installs = Vec::new();
        if let Some(layer) = self.layer(slot) {
            let command = layer.command(slot)?;
            installs.push(Install { title: MAKE_LAYER, id: command.clone(), command });
        }
        let gate = self.task.gate;
        let is_apart = self.checkout.side == Side::Candidate && gate.candidate_install.is_some();
        let of_gate = if is_apart { &gate.candidate_install } else { &gate.install };
        for command in [&self.config.config.install, of_gate].into_iter().flatten() {
            // The packages of a monorepo share an install that runs at its root.
            let folder = if command.starts_with("cd {root}") { "" } else { &self.task.folder };
            let id = format!("{folder}: {}", self.script(command, slot, &[]));
            installs.push(Install { title: "install", command: command.clone(), id });
        }
        Ok(installs)
    }

    pub fn setups(&self) -> Vec<Setup> {
        let commands = [(&self.config.config.setup, None), (&self.task.gate.setup, Some(self.task.id.to_owned()))];
        let setup = |(command, gate): (&Option<String>, _)| {
            Some(Setup { folder: self.task.folder.clone(), command: command.clone()?, gate })
        };
        commands.into_iter().filter_map(setup).collect()
    }

    fn folder(&self, slot: &Slot) -> PathBuf {
        slot.checkout().join(&self.task.folder).components().collect()
    }

    fn script(&self, command: &str, slot: &Slot, more: &[(&str, String)]) -> String {
        let base =
            if self.checkout.side == Side::Base { self.checkout.commit } else { self.changeset.span.merge_bases[0] };
        let own = [
            ("dir", self.task.dir().to_owned()),
            ("base", base.to_string()),
            ("candidate", self.checkout.commit.to_string()),
            ("checker", self.checker.display().to_string()),
            ("root", slot.checkout().display().to_string()),
            ("cache", slot.cache().display().to_string()),
        ];
        let values: Vec<(&str, &str)> = own.iter().chain(more).map(|(name, value)| (*name, value.as_str())).collect();
        plan::expand(command, &values)
    }

    fn variables(&self, contents: &Contents) -> Variables {
        let slot = &contents.slot;
        let mut variables = variables::for_workspace(slot, &self.changeset.repo.working_folders(), self.withheld);
        if contents.tracked_paths().any(|path| path.ends_with("pnpm-lock.yaml")) {
            let (name, value) = variables::OLDER_PNPM_SETTING;
            variables.set(name, value);
        }
        if let Some(layer) = self.layer(slot) {
            layer.activate(&mut variables);
        }
        variables
    }

    /// Adds the guard that keeps Python to the checkout's own code.
    fn guarded(&self, script: String, variables: &mut Variables, contents: &Contents) -> Result<String> {
        let changed = self.changeset.changes.iter().map(|change| change.path.as_str());
        let paths: BTreeSet<&str> = contents.tracked_paths().chain(changed).collect();
        let copies = [self.changeset.repo.working_folders(), contents.slot.other_checkouts()].concat();
        let checker = if self.config.origin == Origin::Checker { Some(self.config.folder()) } else { None };
        Ok(match Guard::write(&contents.slot, &paths, &copies, checker)? {
            Some(guard) => guard.apply(&script, variables),
            None => script,
        })
    }

    /// Runs an `install` or a `setup`.
    pub fn run_step(&self, step: &str, command: &str, contents: &Contents, log: &Path) -> Result<Ending> {
        let slot = &contents.slot;
        let mut variables = self.variables(contents);
        let mut script = self.script(command, slot, &[]);
        // An installer's own imports must not be redirected to a project that it also depends on.
        if step == "setup" && !python::installs_packages(command) {
            script = self.guarded(script, &mut variables, contents)?;
        }
        let time_limit = self.config.config.setup_time_limit();
        let job =
            Job { script: &script, folder: &self.folder(slot), variables: &variables, log, output: None, time_limit };
        let title = match self.task.folder.as_str() {
            "" => format!("{step} on the {}", self.checkout.side.name()),
            folder => format!("{step} in {folder} on the {}", self.checkout.side.name()),
        };
        Ok(self.timed(&job, Some(&title), slot)?.0)
    }

    pub fn execute(&self, contents: &Contents, order: Order<'_>) -> Result<Execution> {
        let slot = &contents.slot;
        let gate = self.task.gate;
        let folder = self.folder(slot);
        let chosen_by_runner: Vec<PathBuf> = gate.report_files.iter().map(|files| folder.join(files)).collect();
        let outbox = Outbox::open(slot.folder.join("outbox"), gate.kind(), &chosen_by_runner, order.tests)?;
        let mut variables = self.variables(contents);
        let script =
            self.guarded(self.script(order.command, slot, &outbox.placeholders()), &mut variables, contents)?;
        let output = outbox.place_for_output(order.command);
        let log = order.evidence.join("log");
        let time_limit = order.time_limit;
        let job = Job {
            script: &script,
            folder: &folder,
            variables: &variables,
            log: &log,
            output: output.as_deref(),
            time_limit,
        };

        if let Some(held_out) = order.held_out {
            held_out.copy_into(&folder)?;
        }
        let ended = self.timed(&job, order.title.as_deref(), slot);
        if let Some(held_out) = order.held_out {
            held_out.remove_from(&folder)?;
        }
        let (ending, seconds) = ended?;
        let execution = Execution { ending, seconds, root: files::as_root(&folder), evidence: order.evidence };
        outbox.move_reports_to(&execution.report())?;
        Ok(execution)
    }

    /// A command that a full disk stopped has shown nothing about the change, however it ended.
    fn timed(&self, job: &Job<'_>, title: Option<&str>, slot: &Slot) -> Result<(Ending, f64)> {
        files::create_folder(&slot.cache())?;
        if let Some(title) = title {
            self.progress.begin(title);
        }
        let stopwatch = Stopwatch::start();
        let ended = job.run();
        if let Some(title) = title {
            let how = match ended {
                Ok(Ending::Exited(_)) => "ran",
                Ok(Ending::TimedOut) => "timed out",
                Err(_) => "stopped",
            };
            self.progress.end(title, &format!("{how}, {:.1} s", stopwatch.seconds()));
        }
        for folder in [job.folder, job.log, &files::temporary_files()] {
            files::require_room(folder)?;
        }
        Ok((ended?, stopwatch.seconds()))
    }
}
