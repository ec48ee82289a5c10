//! The command line: one file for each command, and the only mapping to exit codes.

mod check;
mod check_paths;
mod diff;
mod explain;
mod gate;
mod hook;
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
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::model::Exit;
use crate::system::terminal::{self, Stream};
use crate::{Problem, Result};
use output::{Format, Output};

const EXIT_CODES: &str = "Exit codes:
  0  checked, and nothing blocks
  1  checked, and something blocks
  2  nothing to check (only `gate`)
  3  could not judge

Example:
  knownfail gate
  knownfail check result.json -- npx jest --json --outputFile=result.json";

/// Did this change make anything worse? A gate for test suites that are never fully green.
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
    /// Say on standard error why each base, ledger, root, rename and rerun was chosen
    #[arg(long, global = true, help_heading = "Output")]
    explain: bool,
}

// Only the chosen command's options are built, which shortens every start.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
enum Command {
    /// Run the tests on a change and on its base, and say which failures are the change's. It needs no set-up
    Gate(gate::Arguments),
    /// Judge a run against the ledger
    Check(check::Arguments),
    /// Compare two runs, with no ledger
    Diff(diff::Arguments),
    /// Start, tighten, loosen and inspect a ledger of known failures
    Ledger(ledger::Arguments),
    /// Block a change to tests, their harness or the ledger, unless it is approved
    CheckPaths(check_paths::Arguments),
    /// Answer a coding agent's stop hook with the verdict on the working folder
    Hook(hook::Arguments),
    /// Show how often each gate passed, failed or was skipped
    Stats(records::StatsArguments),
    /// Score repeated runs of a fixed set of cases. It never blocks
    Score(records::ScoreArguments),
    /// Write a starting knownfail.toml from what a repository holds, or install an agent's hook
    Init(init::Arguments),
    /// Print a shell's completion script
    Completions(manuals::CompletionsArguments),
    /// Print the man page, or write one for each command
    Man(manuals::ManArguments),
}

impl Command {
    fn run(self, output: &Output) -> Result<Exit> {
        match self {
            Self::Check(arguments) => Ok(output.verdict(arguments.run())),
            Self::Diff(arguments) => Ok(output.verdict(arguments.run())),
            Self::Ledger(arguments) => arguments.run(output),
            Self::CheckPaths(arguments) => Ok(output.verdict(arguments.run())),
            Self::Gate(arguments) => Ok(output.verdict(arguments.run())),
            Self::Hook(arguments) => Ok(arguments.run()),
            Self::Stats(arguments) => arguments.run(output),
            Self::Score(arguments) => arguments.run(output),
            Self::Init(arguments) => arguments.run(output),
            Self::Completions(arguments) => Ok(arguments.run(Arguments::command())),
            Self::Man(arguments) => arguments.run(Arguments::command()),
        }
    }
}

/// Runs the program. `arguments` begin with its name.
pub fn run(arguments: Vec<OsString>) -> ExitCode {
    // A bug in this program is one more reason not to judge, and scripts expect that as exit 3.
    terminal::exit_on_panic(Exit::Unjudged as i32);
    let exit = match Arguments::try_parse_from(&arguments) {
        Ok(Arguments { command, format, all, explain }) => {
            if explain {
                explain::start();
            }
            let output = Output::new(format, all);
            command.run(&output).unwrap_or_else(|problem| output.problem(problem))
        }
        // `--help` and `--version`.
        Err(error) if !error.use_stderr() => {
            _ = error.print();
            Exit::Passed
        }
        Err(error) => refuse(&error.render().to_string(), &arguments),
    };
    ExitCode::from(exit as u8)
}

/// clap's own exit code for bad usage is 2, which would read as a skip.
fn refuse(message: &str, arguments: &[OsString]) -> Exit {
    let format = format_asked_for(arguments);
    if format == Format::Text {
        for line in message.lines() {
            Stream::Error.print(&(crate::render::safe_line(line) + "\n"));
        }
        return Exit::Unjudged;
    }
    let cause = message.split("\n\n").next().unwrap_or("").trim_start_matches("error: ");
    Output::new(format, false).problem(Problem::new(cause, "Run the command with --help."))
}

/// A script that asked for JSON gets JSON, even when the rest of its arguments do not parse.
fn format_asked_for(arguments: &[OsString]) -> Format {
    let own = arguments.iter().take_while(|argument| *argument != "--").map(|argument| argument.to_string_lossy());
    let words: Vec<String> = own.flat_map(|word| word.splitn(2, '=').map(String::from).collect::<Vec<_>>()).collect();
    let value = words.windows(2).find(|pair| pair[0] == "--format").map_or("", |pair| &pair[1]);
    clap::ValueEnum::from_str(value, false).unwrap_or_default()
}
