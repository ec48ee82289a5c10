//! A scratch folder, and shell commands that run in it with `knownfail` on the path.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

/// The starts of the names of variables by which the machine that runs these tests would change their results.
const AMBIENT_VARIABLES: [&str; 15] = [
    "GITHUB_",
    "GH_",
    "GITLAB_",
    "CI",
    "JENKINS_",
    "TF_BUILD",
    "BUILDKITE",
    "BITBUCKET_",
    "CODEBUILD_",
    "TEAMCITY_",
    "CHANGE_TARGET",
    "GIT_",
    "CLICOLOR",
    "NO_COLOR",
    "XDG_",
];

pub struct World {
    folder: tempfile::TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl World {
    /// An empty folder. `$DATA` leads to `testdata`, and `$HOME` is out of the way.
    pub fn new() -> Self {
        let world = Self { folder: tempfile::tempdir().unwrap() };
        fs::create_dir(world.path("")).unwrap();
        world
    }

    /// A folder with a ledger of the example's two credential failures.
    pub fn with_ledger() -> Self {
        let world = Self::new();
        world.ok(
            "knownfail ledger init $DATA/jest/base.json --root /ci/base/shop --runner-exit 1 --reason 'no credentials'",
        );
        world
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("work").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, script: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_knownfail")).parent().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(self.path("")).stdin(Stdio::null());
        for (name, _) in std::env::vars() {
            if AMBIENT_VARIABLES.iter().any(|start| name.starts_with(start)) {
                command.env_remove(name);
            }
        }
        command.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
        command.env("HOME", self.folder.path()).env("DATA", format!("{PROJECT}/testdata")).env("PROJECT", PROJECT);
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "test").env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
        }
        // Before the time of any saved report, which would otherwise be too old for the commit.
        command.env("GIT_COMMITTER_DATE", "1970-01-02T00:00:00Z").env("GIT_CONFIG_NOSYSTEM", "1");
        command
    }

    pub fn run(&self, script: &str) -> Ran {
        let done = self.command(script).output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran { code: done.status.code().unwrap_or(-1), out: text(&done.stdout), err: text(&done.stderr) }
    }

    /// Runs commands that must all succeed, and gives what they printed.
    #[track_caller]
    pub fn ok(&self, script: &str) -> String {
        self.run(&format!("set -e\n{script}")).exits(0).out.trim().to_owned()
    }

    /// Makes `folder` a repository whose branch `main` holds what is in it.
    pub fn commit_main(&self, folder: &str) {
        self.ok(&format!("cd {folder}; git init -q -b main; git add -A; git commit -qm base"));
    }

    /// Starts the branch `work` afresh from `main`, and commits what `script` changes.
    #[track_caller]
    pub fn branch(&self, folder: &str, script: &str) {
        self.ok(&format!("cd {folder}; git checkout -qf -B work main; git clean -qfd\n{script}\ngit add -A; git commit -qm change --allow-empty"));
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "\n{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.out.contains(text) || self.err.contains(text), "no {text:?} in\n{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.out.contains(text) && !self.err.contains(text), "{text:?} in\n{}\n{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        let value: Value = serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error} in {self:?}"));
        assert_eq!((&value["schema"], &value["exit_code"]), (&1.into(), &self.code.into()));
        value
    }

    #[track_caller]
    pub fn field(&self, name: &str) -> String {
        self.json()[name].as_str().unwrap_or_else(|| panic!("no {name} in {self:?}")).to_owned()
    }

    /// The names of the findings of one kind.
    pub fn named(&self, kind: &str) -> Vec<String> {
        let json = self.json();
        let findings = json["findings"].as_array().unwrap().iter().filter(|finding| finding["kind"] == kind);
        findings
            .map(|finding| ["path", "test", "suite"].iter().find_map(|key| finding[key].as_str()).unwrap().to_owned())
            .collect()
    }
}

/// A command that replaces text in a file, as `sed -i` does where it exists.
pub fn replace(file: &str, from: &str, to: &str) -> String {
    format!("sed 's#{from}#{to}#' {file} > edited; cat edited > {file}; rm edited")
}

/// JUnit XML of the suite `s`. A test fails if it has a message.
pub fn report<T: AsRef<str>>(tests: impl IntoIterator<Item = (T, T)>) -> String {
    let case = |(name, message): (T, T)| {
        let [name, message] = [name, message].map(|text| quick_xml::escape::escape(text.as_ref()).into_owned());
        let failure = if message.is_empty() { String::new() } else { format!("<failure>{message}</failure>") };
        format!("<testcase classname='s' name='{name}'>{failure}</testcase>")
    };
    format!(
        "<testsuite>{}<testcase classname='s' name='anchor'/></testsuite>",
        tests.into_iter().map(case).collect::<String>()
    )
}
