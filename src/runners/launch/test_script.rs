//! Turns a package's `test` script into gates, and loses none of its steps.
//!
//! Each call of a known runner becomes a gate with a report, and the steps that prepare it become its `setup`. Each
//! other check becomes a gate that its exit code decides.

use super::javascript::{Dropped, NodePackage, without};
use super::package::{Package, Recipe};
use super::script_steps::{self, Purpose, Step, is_assignment};
use super::shell::SimpleCommand;

/// These only start the next word, as a gate's command does itself.
const STARTERS: [&str; 8] = ["cross-env", "env", "npx", "bunx", "npm", "pnpm", "yarn", "exec"];
const CLEANERS: &str = "rm rimraf del del-cli";

/// How a runner is started from a script.
pub struct Call<'a> {
    pub is_runner: fn(&SimpleCommand) -> bool,
    /// The word after which `ours` go.
    pub program: &'a str,
    pub ours: &'a str,
    pub dropped: &'a [Dropped],
}

pub struct TestScript<'a> {
    node: NodePackage<'a>,
    /// Empty if the script cannot be taken apart.
    steps: Vec<Step>,
}

impl<'a> TestScript<'a> {
    pub fn of(package: &Package<'a>) -> Self {
        let node = NodePackage::new(package);
        Self { steps: script_steps::of_test_script(&node).unwrap_or_default(), node }
    }

    /// Whether it is there, and tests this package and not others.
    fn does_own_work(&self) -> bool {
        let is_real = self.node.script("test").is_some_and(|script| !script.contains("no test specified"));
        is_real && !self.steps.iter().any(|step| step.purpose() == Purpose::Delegation)
    }

    /// One for each call of the runner.
    pub fn recipes(&self, call: &Call<'_>) -> Vec<Recipe> {
        let places = (0..self.steps.len()).filter(|&place| (call.is_runner)(&self.steps[place].command));
        places.map(|place| self.recipe_at(place, self.with_report(&self.steps[place], call))).collect()
    }

    /// As [`TestScript::recipes`]. With no script, a runner that is installed and that nothing else starts gets one.
    pub fn recipes_or_default(&self, call: &Call<'_>) -> Vec<Recipe> {
        let is_covered_above = self.node.package.ancestors().any(|above| Self::of(&above).does_own_work());
        let is_unstarted = self.node.script("test").is_none() && !self.node.is_workspace_root() && !is_covered_above;
        if is_unstarted && self.node.depends_on(call.program) {
            return vec![self.recipe_at(0, self.node.exec(&format!("{} {}", call.program, call.ours)))];
        }
        self.recipes(call)
    }

    /// The gates for what neither a runner's gate nor a linter's does.
    pub fn other_recipes(
        &self,
        is_runner: &dyn Fn(&SimpleCommand) -> bool,
        has_gate: &dyn Fn(&SimpleCommand) -> bool,
    ) -> Vec<Recipe> {
        let runs_tests = |step: &Step| is_runner(&step.command) || step.purpose() == Purpose::Delegation;
        let Some(last_run) = self.steps.iter().rposition(runs_tests) else {
            return if self.does_own_work() {
                vec![self.recipe_at(0, self.node.run_script("test"))]
            } else {
                Vec::new()
            };
        };
        let mut recipes = Vec::new();
        // It reads what the runner left, so it cannot be a gate by itself.
        if self.steps.iter().any(|step| step.purpose() == Purpose::Nothing && step.text.contains("check-coverage")) {
            recipes.push(self.recipe_at(0, self.node.run_script("test")));
        }
        for (place, step) in self.steps.iter().enumerate() {
            let is_left = match step.purpose() {
                Purpose::Check => !is_runner(&step.command) && !has_gate(&step.command),
                Purpose::Preparation => place > last_run && !step.starts_any(CLEANERS),
                Purpose::Delegation | Purpose::Nothing => false,
            };
            if is_left {
                recipes.push(self.recipe_at(place, self.as_command(step)));
            }
        }
        recipes
    }

    /// `run`, after what prepares the step at `place`.
    fn recipe_at(&self, place: usize, run: String) -> Recipe {
        let mut setup = self.workspace_preparations();
        setup.extend(self.preparations_before(place));
        Recipe { setup: if setup.is_empty() { None } else { Some(setup.join(" && ")) }, ..self.node.recipe(run) }
    }

    fn preparations_before(&self, place: usize) -> Vec<String> {
        let earlier = self.steps[..place].iter().filter(|step| step.purpose() == Purpose::Preparation);
        let alone = |step: &Step| {
            if step.context.is_empty() { self.as_command(step) } else { format!("({})", self.as_command(step)) }
        };
        earlier.map(alone).collect()
    }

    /// What the root of a workspace does before it runs its members' tests.
    fn workspace_preparations(&self) -> Vec<String> {
        let package = self.node.package;
        let Some(above) = package.ancestors().find(|above| NodePackage::new(above).is_workspace_root()) else {
            return Vec::new();
        };
        let root = Self::of(&above);
        let Some(place) = root.steps.iter().position(|step| step.purpose() == Purpose::Delegation) else {
            return Vec::new();
        };
        let mut commands = root.preparations_before(place);
        let turbo: serde_json::Value = serde_json::from_str(&above.text("turbo.json")).unwrap_or_default();
        if ["tasks", "pipeline"].iter().any(|table| turbo[table]["test"]["dependsOn"].to_string().contains("build")) {
            commands.push(root.node.exec("turbo run build"));
        }
        commands.iter().map(|command| format!("({})", package.command_in(&above, command))).collect()
    }

    fn as_command(&self, step: &Step) -> String {
        let program = step.written_words().into_iter().find(|word| !is_assignment(word)).unwrap_or("");
        let starts_script = ["npm", "pnpm", "yarn", "bun", "node"].contains(&program) && !step.text.contains('|');
        let command = if starts_script { step.text.clone() } else { self.node.exec_in_shell(&step.text) };
        format!("{}{command}", step.context)
    }

    /// The step's command with `call.ours` in it. Its variables, wrappers and arguments stay.
    fn with_report(&self, step: &Step, call: &Call<'_>) -> String {
        let mut words = step.written_words();
        let arguments = words.split_off(step.command.place_of(call.program).unwrap_or(0) + 1);
        let starter =
            words.split_off(words.iter().position(|word| ["node", "tsx"].contains(word)).unwrap_or(words.len() - 1));
        let (variables, mut wrapper): (Vec<&str>, Vec<&str>) = words.into_iter().partition(|word| is_assignment(word));
        wrapper.retain(|word| !STARTERS.contains(word));
        let started = match wrapper.first() {
            Some(tool) if self.node.has_tool(tool) => self.node.exec(&[wrapper, starter].concat().join(" ")),
            _ if starter[0] == "node" => [wrapper, starter].concat().join(" "),
            _ => format!("{} {}", wrapper.join(" "), self.node.exec(&starter.join(" "))).trim_start().to_owned(),
        };
        let parts = [variables.join(" "), started, call.ours.into(), without(&arguments, call.dropped)];
        step.context.clone() + &parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
    }
}
