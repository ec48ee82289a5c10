//! The only place that starts processes.
//!
//! A gate's command leads a process group of its own (a job object on Windows), so that a timeout or
//! Ctrl-C ends the workers that a runner started too. Being in another group, they do not get the
//! terminal's Ctrl-C: a handler notes it, and the wait ends the group. The group is also ended when
//! the command exits, so that nothing it left behind can touch a report or a held-out test.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use process_wrap::std::CommandWrap;

use crate::problem::IoContext;
use crate::{Problem, Result};

/// jest-junit otherwise drops a suite that cannot load.
const RUNNER_SETTING: (&str, &str) = ("JEST_JUNIT_REPORT_TEST_SUITE_ERRORS", "true");
/// Through these a command would reach the user's repository, or publish what it sees in the CI job.
const WITHHELD: [&str; 11] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GITHUB_STEP_SUMMARY",
    "GITHUB_OUTPUT",
    "GITHUB_ENV",
    "GITHUB_PATH",
    "GITHUB_STATE",
];

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// From now on, Ctrl-C and SIGTERM end the running command in place of this process.
pub fn catch_interrupts() {
    _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::SeqCst));
}

/// Fails once Ctrl-C has been pressed.
pub(crate) fn require_uninterrupted() -> Result<()> {
    match INTERRUPTED.load(Ordering::SeqCst) {
        true => Err(Problem::new("the run was interrupted", "Run it again.")),
        false => Ok(()),
    }
}

/// The seconds since `start`, to the millisecond.
pub(crate) fn seconds_since(start: Instant) -> f64 {
    (start.elapsed().as_secs_f64() * 1000.0).round() / 1000.0
}

/// A signal counts as a shell would count it.
fn code(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(-1)
}

/// Runs a program with its output on our standard error, or its standard output in `capture`.
pub(crate) fn run_attached(program: &OsString, arguments: &[OsString], capture: Option<File>) -> Result<i32> {
    let not_started = |cause: String| {
        Problem::new(format!("cannot start the command: {cause}"), "Check its name, and that it is installed.")
            .at(program.display())
    };
    // Windows does not find `npx.cmd` under the name `npx` by itself.
    let found = if cfg!(windows) {
        which::which(program).map_err(|error| not_started(error.to_string()))?.into()
    } else {
        program.clone()
    };
    let mut command = Command::new(found);
    command.args(arguments).env(RUNNER_SETTING.0, RUNNER_SETTING.1);
    command.stdout(capture.map_or_else(|| Stdio::from(std::io::stderr()), Stdio::from));
    command.status().map(code).map_err(|error| not_started(error.to_string()))
}

fn shell(script: &str) -> Command {
    #[cfg(windows)]
    {
        let mut command = Command::new("cmd");
        std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/D /S /C \"{script}\""));
        command
    }
    #[cfg(not(windows))]
    {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        command
    }
}

/// A shell command whose output goes to files.
pub(crate) struct Job<'a> {
    pub script: &'a str,
    pub folder: &'a Path,
    pub log: &'a Path,
    /// Where standard output goes, if not to the log.
    pub output: Option<&'a Path>,
    pub time_limit: Duration,
}

impl Job<'_> {
    /// The exit code, or `None` if the time ran out.
    pub fn run(&self) -> Result<Option<i32>> {
        require_uninterrupted()?;
        let open = |path: &Path| {
            path.parent().map_or(Ok(()), crate::store::create_folder)?;
            File::options().create(true).append(true).open(path).or_cannot("write it", path)
        };
        let mut command = shell(self.script);
        command.current_dir(self.folder).env("PWD", self.folder).env(RUNNER_SETTING.0, RUNNER_SETTING.1);
        command.stdin(Stdio::null()).stdout(open(self.output.unwrap_or(self.log))?).stderr(open(self.log)?);
        WITHHELD.iter().for_each(|name| _ = command.env_remove(name));
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        let mut child = command.spawn().or_cannot("start a shell in it", self.folder)?;
        let start = Instant::now();
        let status = loop {
            match child.try_wait() {
                Ok(None) if start.elapsed() < self.time_limit && require_uninterrupted().is_ok() => {
                    std::thread::sleep(
                        (start.elapsed() / 20).clamp(Duration::from_micros(500), Duration::from_millis(20)),
                    );
                }
                ended => break ended,
            }
        };
        _ = child.start_kill();
        _ = child.wait();
        require_uninterrupted()?;
        Ok(status.or_cannot("wait for the command in it", self.folder)?.map(code))
    }
}
