//! The rows of a parameterised test.
//!
//! Runners number rows by position, so a row inserted above a known failure gives that failure the
//! name of its neighbour.

use foldhash::HashSet;

use super::expected::Expectation;
use crate::model::Run;

/// The name of a row without its parameters.
pub(super) fn function(name: &str) -> Option<&str> {
    let bracketed = || if name.ends_with(']') { name.find('[') } else { None };
    let numbered = || {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let marked = stem.len() < name.len() && ["/", "#", "::case_"].iter().any(|mark| stem.ends_with(mark));
        if marked { Some(stem.len()) } else { None }
    };
    name.find(" with data set ").or_else(bracketed).or_else(numbered).filter(|end| *end > 0).map(|end| &name[..end])
}

/// What comes before the row's number: the first one among its parameters, or else the last in its name.
fn stem(name: &str) -> Option<&str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let start = match name.find('[') {
        Some(bracket) => bracket + name[bracket..].find(is_digit)?,
        None => name[..=name.rfind(is_digit)?].trim_end_matches(is_digit).len(),
    };
    Some(&name[..start])
}

/// How many rows a function has.
pub(super) fn count(run: &Run, suite: &str, of: &str) -> usize {
    run.tests_from(suite, of).filter(|&index| function(run.test(index).name) == Some(of)).count()
}

/// The places among the sorted `names` of the rows that open with `stem`, by number, if they count up from 0 or 1.
fn table(stem: &str, names: &[&str]) -> Option<Vec<usize>> {
    let number = |name: &str| name[stem.len()..].split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok();
    let first = names.partition_point(|name| *name < stem);
    let members = (first..names.len()).take_while(|&place| names[place].starts_with(stem));
    let mut rows: Vec<(usize, usize)> = members.filter_map(|place| Some((number(names[place])?, place))).collect();
    rows.sort_unstable();
    let (numbers, places): (Vec<usize>, Vec<usize>) = rows.into_iter().unzip();
    let start = *numbers.first()?;
    if start <= 1 && numbers.into_iter().eq(start..start + places.len()) { Some(places) } else { None }
}

/// Where a numbered table grew and an unexpected row fails, links the old rows with the new ones
/// in order, if each can keep its outcome and cause.
pub(super) fn follow_shifts(run: &Run, expected: &[Expectation<'_>], ran: &[usize], partners: &mut [Option<usize>]) {
    if partners.iter().all(Option::is_some) {
        return;
    }
    let old_names: Vec<&str> = expected.iter().map(|one| one.test.name).collect();
    let new_names: Vec<&str> = ran.iter().map(|&index| run.test(index).name).collect();
    let mut tried = HashSet::default();
    for place in (0..ran.len()).filter(|&place| run.outcome(ran[place]).failed()) {
        let could_be = |was: usize, row: usize| expected[was].could_be(&run.test(ran[row]));
        if partners[place].is_some_and(|partner| could_be(partner, place)) {
            continue;
        }
        let Some(stem) = stem(new_names[place]).filter(|stem| tried.insert(*stem)) else { continue };
        let (Some(before), Some(after)) = (table(stem, &old_names), table(stem, &new_names)) else { continue };
        let mut left = before.iter().copied().peekable();
        let shifted: Vec<Option<usize>> = after.iter().map(|&row| left.next_if(|&was| could_be(was, row))).collect();
        if after.len() > before.len() && left.peek().is_none() {
            tracing::debug!("The rows of {stem} are taken to have shifted: the table grew, and each keeps its outcome");
            for (row, partner) in after.into_iter().zip(shifted) {
                partners[row] = partner;
            }
        }
    }
}
