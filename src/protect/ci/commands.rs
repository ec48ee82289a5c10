//! What a shell command depends on: the files that it runs, and the package scripts and make targets that it calls.

use crate::protect::path;

#[rustfmt::skip]
const INTERPRETERS: [&str; 15] = [
    "sh", "bash", "zsh", "python", "python3", "node", "tsx", "ts-node", "ruby", "perl", "php", "pwsh", "powershell",
    "source", ".",
];
/// These only start the command that follows them.
#[rustfmt::skip]
const STARTERS: [&str; 21] = [
    "exec", "env", "time", "timeout", "nice", "sudo", "xvfb-run", "cross-env", "npx", "uv", "poetry", "bundle", "run",
    "if", "then", "else", "do", "while", "!", "{", "call",
];
const SCRIPT_RUNNERS: [&str; 9] =
    ["npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all", "concurrently", "composer"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Command {
    /// Where it runs.
    pub folder: String,
    pub text: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Step {
    /// `cd`.
    Enter(String),
    /// A program or its config.
    File(String),
    /// The name or pattern of a script in `package.json` or `composer.json`.
    Script(String),
    /// With an empty target for the default one.
    Make { folder: String, target: String },
}

pub fn steps(command: &str) -> Vec<Step> {
    simple_commands(command).iter().flat_map(|words| steps_of(words)).collect()
}

/// The files of the repository that a command runs as programs, or takes as a config.
pub fn files_in(command: &str) -> Vec<String> {
    let file = |step| if let Step::File(file) = step { Some(file) } else { None };
    steps(command).into_iter().filter_map(file).collect()
}

/// The words of a command, with `-` as a letter.
pub fn words(command: &str) -> impl Iterator<Item = &str> {
    command.split(|c: char| !c.is_alphanumeric() && c != '-')
}

/// The words of each simple command, from its program on.
pub fn simple_commands(command: &str) -> Vec<Vec<String>> {
    let leads_up = |word: &String| {
        word.contains('=')
            || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
            || STARTERS.contains(&word.as_str())
    };
    let split =
        |simple: &str| shlex::split(simple).unwrap_or_else(|| simple.split_whitespace().map(String::from).collect());
    let joined = command.replace("\\\n", " ").replace("$(MAKE)", "make").replace(".\\", "./");
    let lines = joined.lines().filter(|line| !line.trim_start().starts_with('#'));
    let simple = lines.flat_map(|line| line.split([';', '&', '|', '(', ')']));
    simple.map(|simple| split(simple).into_iter().skip_while(leads_up).collect()).collect()
}

fn steps_of(words: &[String]) -> Vec<Step> {
    let Some((program, arguments)) = words.split_first() else { return Vec::new() };
    let name = path::name(program);
    let operands = || arguments.iter().filter(|word| !word.starts_with('-'));
    let mut steps: Vec<Step> = configs(arguments).into_iter().filter_map(file).collect();
    if name == "cd" {
        steps.extend(operands().next().cloned().map(Step::Enter));
    } else if name == "make" || name == "gmake" {
        steps.extend(make_targets(arguments));
    } else if SCRIPT_RUNNERS.contains(&name) || arguments.iter().any(|word| word == "--run") {
        let names = operands().flat_map(|word| word.split(' ')).map(|name| name.trim_start_matches("npm:"));
        steps.extend(names.map(|name| Step::Script(name.into())));
    } else if INTERPRETERS.contains(&name) {
        let mut own = arguments.iter().take_while(|word| !["-m", "-c", "--test"].contains(&word.as_str()));
        steps.extend(own.find(|word| !word.starts_with('-')).and_then(|script| file(script)));
    } else if program.contains('/') {
        steps.extend(file(program));
    }
    steps
}

fn configs(arguments: &[String]) -> Vec<&str> {
    let apart =
        arguments.windows(2).filter(|pair| ["-c", "--config"].contains(&pair[0].as_str())).map(|pair| pair[1].as_str());
    let joined = arguments.iter().filter_map(|word| word.strip_prefix("--config="));
    apart.chain(joined).filter(|file| file.contains('.')).collect()
}

/// A word as a file of the repository, unless it lies outside or is worked out by the shell.
fn file(word: &str) -> Option<Step> {
    let roots = ["$GITHUB_WORKSPACE/", "${GITHUB_WORKSPACE}/", "$CI_PROJECT_DIR/", "$PWD/"];
    let word = roots.iter().find_map(|root| word.strip_prefix(root)).unwrap_or(word);
    let is_plain = !word.starts_with(['/', '~']) && !word.contains(['{', '$', ' ', '\0']);
    if is_plain { Some(Step::File(word.into())) } else { None }
}

fn make_targets(arguments: &[String]) -> Vec<Step> {
    let mut steps = Vec::new();
    let mut folder = "";
    let mut targets = Vec::new();
    let mut words = arguments.iter().map(String::as_str);
    while let Some(word) = words.next() {
        match word {
            "-C" => folder = words.next().unwrap_or(""),
            "-f" => steps.extend(words.next().and_then(file)),
            _ if word.starts_with('-') || word.contains('=') || word.parse::<u32>().is_ok() => {}
            _ => targets.push(word),
        }
    }
    if targets.is_empty() {
        targets.push("");
    }
    steps.extend(targets.into_iter().map(|target| Step::Make { folder: folder.into(), target: target.into() }));
    steps
}
