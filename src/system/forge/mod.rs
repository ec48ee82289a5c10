//! The reviews of a pull request, from GitHub or GitLab. This is knownfail's only use of the network.

mod api;
mod github;
mod gitlab;

pub use api::Forge;

use crate::system::environment;
use crate::{Problem, Result};

/// The forge of the CI job that this process runs in.
pub fn of_this_job() -> Result<Box<dyn Forge>> {
    if environment::variable("GITHUB_REPOSITORY").is_some() {
        Ok(Box::new(github::GitHub::of_this_job()?))
    } else if environment::variable("CI_API_V4_URL").is_some() {
        Ok(Box::new(gitlab::GitLab::of_this_job()?))
    } else {
        Err(Problem::new("this is no GitHub or GitLab job.", "Use --approved here."))
    }
}

/// The variables that hold a forge's token, and any other that holds a copy of it.
pub fn token_variables() -> Vec<String> {
    let names = github::TOKEN_VARIABLES.iter().chain(&gitlab::TOKEN_VARIABLES);
    let tokens: Vec<String> = names.filter_map(|name| environment::variable(name)).collect();
    let holders = environment::variables().filter(|(_, value)| tokens.iter().any(|token| value.contains(token)));
    holders.map(|(name, _)| name).collect()
}
