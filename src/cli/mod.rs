//! The command line: one file for each command, and the only mapping to exit codes.

mod check;
mod check_paths;
mod diff;
mod gate;
mod init;
mod ledger;
mod manuals;
mod options;
mod output;
mod progress;
mod records;
#[cfg(test)]
mod schemas;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::model::{Exit, Verdict};
use crate::{Problem, Result};
use output::{Format, Output};

const EXIT_CODES: &str = "Exit codes:
  0  checked, and nothing blocks
  1  checked, and something blocks
  2  nothing to check (only `gate`)
  3  could not judge

Example:
  knownfail ledger init base.json --reason \"no credentials in CI\"
  knownfail check result.json -- npx jest --json --outputFile=result.json";

/// Did this change make anything worse? Judges test reports against a ledger of known failures.
#[derive(Debug, Parser)]
#[command(name = "knownfail", bin_name = "knownfail", version, after_help = EXIT_CODES, max_term_width = 110)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// The format of standard output
    #[arg(long, global = true, value_enum, default_value_t, help_heading = "Output")]
    format: Format,
    /// List everything in text output, known failures too
    #[arg(long, global = true, help_heading = "Output")]
    all: bool,
}

// Only the chosen command's options are built, which shortens every start.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    /// Judge a run against the ledger
    Check(check::Arguments),
    /// Compare two runs, with no ledger
    Diff(diff::Arguments),
    /// Start, tighten, loosen and inspect a ledger of known failures
    Ledger(ledger::Arguments),
    /// Block a change to tests, their harness or the ledger, unless it is approved
    CheckPaths(check_paths::Arguments),
    /// Accept or send back a commit: protected paths, and every gate of the config in a fresh checkout
    Gate(gate::Arguments),
    /// Show how often each gate passed, failed or was skipped
    Stats(records::StatsArguments),
    /// Score repeated runs of a fixed set of cases. It never blocks
    Score(records::ScoreArguments),
    /// Write a starting knownfail.toml from what a repository holds
    Init(init::Arguments),
    /// Print a shell's completion script
    Completions(manuals::CompletionsArguments),
    /// Print the man page, or write one for each command
    Man(manuals::ManArguments),
}

impl Command {
    fn run(self, output: &Output) -> Result<Exit> {
        match self {
            Self::Check(arguments) => Ok(arguments.run(output)),
            Self::Diff(arguments) => arguments.run(output),
            Self::Ledger(arguments) => arguments.run(output),
            Self::CheckPaths(arguments) => arguments.run(output),
            Self::Gate(arguments) => Ok(arguments.run(output)),
            Self::Stats(arguments) => arguments.run(output),
            Self::Score(arguments) => arguments.run(output),
            Self::Init(arguments) => arguments.run(output),
            Self::Completions(arguments) => Ok(arguments.run()),
            Self::Man(arguments) => arguments.run(),
        }
    }
}

/// Runs the program. `arguments` begin with its name.
pub fn run(arguments: Vec<OsString>) -> ExitCode {
    // A bug in this program is one more reason not to judge, and scripts expect that as exit 3.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(Exit::Unjudged as i32);
    }));
    let exit = match Arguments::try_parse_from(&arguments) {
        Ok(Arguments { command, format, all }) => {
            let output = Output::new(format, all);
            command.run(&output).unwrap_or_else(|problem| output.verdict(problem.into()))
        }
        Err(error) => usage(&error, &arguments),
    };
    ExitCode::from(exit as u8)
}

/// clap's own exit code for bad usage is 2, which would read as a skip.
fn usage(error: &clap::Error, arguments: &[OsString]) -> Exit {
    let own: Vec<_> =
        arguments.iter().take_while(|argument| *argument != "--").map(|argument| argument.to_string_lossy()).collect();
    let asks_for = |format: &str| {
        own.windows(2).any(|pair| pair[0] == "--format" && pair[1] == format)
            || own.contains(&format!("--format={format}").into())
    };
    let format = [("json", Format::Json), ("markdown", Format::Markdown)].into_iter().find(|(name, _)| asks_for(name));
    match format.filter(|_| error.use_stderr()) {
        Some((_, format)) => {
            let text = error.render().to_string();
            let cause = text.split("\n\n").next().unwrap_or("").trim_start_matches("error: ");
            Output::new(format, false).verdict(Verdict::from(Problem::new(cause, "Run the command with --help.")))
        }
        None if error.use_stderr() => {
            let lines: Vec<String> = error.render().to_string().lines().map(crate::render::safe_line).collect();
            _ = writeln!(std::io::stderr(), "{}", lines.join("\n"));
            Exit::Unjudged
        }
        None => {
            _ = error.print();
            Exit::Passed
        }
    }
}
