//! What a shell command depends on: the files that it runs, and the package scripts that it calls.

use crate::text::last_segment;

const INTERPRETERS: [&str; 12] =
    ["sh", "bash", "zsh", "python", "python3", "node", "tsx", "ruby", "perl", "pwsh", "source", "."];
/// These only start the command that follows them.
const STARTERS: [&str; 11] =
    ["exec", "env", "time", "timeout", "nice", "xvfb-run", "cross-env", "npx", "uv", "poetry", "run"];

/// The words of each simple command, from its program on.
fn simple_commands(command: &str) -> impl Iterator<Item = Vec<String>> {
    command.split([';', '&', '|', '\n', '(', ')']).map(|simple| {
        let words = shlex::split(simple).unwrap_or_else(|| simple.split_whitespace().map(String::from).collect());
        let leads_up = |word: &String| {
            word.contains('=')
                || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
                || STARTERS.contains(&word.as_str())
        };
        words.into_iter().skip_while(leads_up).collect()
    })
}

/// The files of the repository that a command runs as programs, or takes as a config.
pub(super) fn files_in(command: &str) -> Vec<String> {
    let mut files = Vec::new();
    for words in simple_commands(command) {
        let Some((program, arguments)) = words.split_first() else { continue };
        if INTERPRETERS.contains(&last_segment(program)) {
            let mut arguments =
                arguments.iter().take_while(|word| !["-m", "-c", "--test", "--run"].contains(&word.as_str()));
            files.extend(arguments.find(|word| !word.starts_with('-')).cloned());
        } else if program.contains('/') {
            files.push(program.clone());
        }
        let configs = arguments
            .windows(2)
            .filter(|pair| ["-c", "--config"].contains(&pair[0].as_str()))
            .map(|pair| pair[1].as_str());
        files.extend(
            configs
                .chain(arguments.iter().filter_map(|word| word.strip_prefix("--config=")))
                .filter(|file| file.contains('.'))
                .map(String::from),
        );
    }
    files.retain(|file| !file.starts_with(['/', '~']) && !file.contains(['{', '$', ' ']));
    files
}

/// The names or patterns of the `package.json` scripts that a command may call.
pub(super) fn package_scripts_in(command: &str) -> Vec<String> {
    let calls_scripts = |words: &Vec<String>| {
        let runners = ["npm", "pnpm", "yarn", "bun", "run-s", "run-p", "npm-run-all", "concurrently"];
        words.first().is_some_and(|program| runners.contains(&last_segment(program)))
            || words.iter().any(|word| word == "--run")
    };
    let words = simple_commands(command).filter(calls_scripts).flat_map(|words| words.into_iter().skip(1));
    words
        .flat_map(|word| word.split(' ').map(|name| name.trim_start_matches("npm:").to_owned()).collect::<Vec<_>>())
        .collect()
}

/// Whether a command names a program.
pub(super) fn uses(command: &str, program: &str) -> bool {
    command.split(|c: char| !c.is_alphanumeric() && c != '-').any(|word| word == program)
}
