//! The rows of a parameterised test.
//!
//! Runners number rows by position, so a row inserted above a known failure gives that failure the
//! name of its neighbour.

use foldhash::HashSet;

use super::expected::Expected;
use crate::model::Run;

/// The name of a row without its parameters.
pub(super) fn function(name: &str) -> Option<&str> {
    let bracketed = || name.ends_with(']').then(|| name.find('[')).flatten();
    let numbered = || {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let marked = stem.len() < name.len() && ["/", "#", "::case_"].iter().any(|mark| stem.ends_with(mark));
        marked.then_some(stem.len())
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

/// The places of the rows that open with `stem`, by number, if they count up from 0 or 1.
fn table<'a>(stem: &str, len: usize, name: impl Fn(usize) -> &'a str, first: usize) -> Option<Vec<usize>> {
    let number =
        |place: usize| name(place)[stem.len()..].split(|c: char| !c.is_ascii_digit()).next()?.parse::<usize>().ok();
    let members = (first..len).take_while(|&place| name(place).starts_with(stem));
    let mut rows: Vec<(usize, usize)> = members.filter_map(|place| Some((number(place)?, place))).collect();
    rows.sort_unstable();
    let start = rows.first().map(|row| row.0).filter(|start| *start <= 1)?;
    rows.iter().zip(start..).all(|(row, count)| row.0 == count).then(|| rows.into_iter().map(|row| row.1).collect())
}

/// Where a numbered table grew and an unexpected row fails, links the old rows with the new ones
/// in order, if each can keep its outcome and cause.
pub(super) fn follow_shifts(run: &Run, expected: &[Expected<'_>], ran: &[usize], partners: &mut [Option<usize>]) {
    if partners.iter().all(Option::is_some) {
        return;
    }
    let mut tried = HashSet::default();
    for place in (0..ran.len()).filter(|&place| run.slots[ran[place]].outcome.failed()) {
        let now = run.test(ran[place]);
        if partners[place].is_some_and(|partner| expected[partner].could_be(&now)) {
            continue;
        }
        let Some(stem) = stem(now.name).filter(|stem| tried.insert(*stem)) else { continue };
        let first = expected.partition_point(|one| one.test.name < stem);
        let Some(before) = table(stem, expected.len(), |place| expected[place].test.name, first) else { continue };
        let first = ran.partition_point(|&index| run.test(index).name < stem);
        let Some(after) = table(stem, ran.len(), |place| run.test(ran[place]).name, first) else { continue };
        let mut left = before.iter().peekable();
        let shifted: Vec<Option<usize>> = after
            .iter()
            .map(|&row| left.next_if(|&&was| expected[was].could_be(&run.test(ran[row]))).copied())
            .collect();
        if after.len() > before.len() && left.peek().is_none() {
            after.iter().zip(shifted).for_each(|(&row, partner)| partners[row] = partner);
        }
    }
}
