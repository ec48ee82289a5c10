//! Source that comes to know about its tests, by one of the `signs`.
//!
//! Only what is new counts, so a sign that moves to another file, or is laid out anew, passes.

use foldhash::HashMap;

use super::signs::{Sighting, may_gain_sign, sightings};
use crate::Result;
use crate::protect::edit::Edit;
use crate::protect::objection::{Gravity, Objection};
use crate::protect::rules::Rules;
use crate::protect::trees::{Side, Trees};

pub fn objections(sources: &[&Edit<'_>], rules: &Rules, trees: &dyn Trees) -> Result<Vec<Objection>> {
    let mut has_sign = false;
    for edit in sources.iter().filter(|edit| may_gain_sign(edit)) {
        has_sign |= !sightings(edit.new.as_ref(), Side::Candidate, rules, trees)?.is_empty();
    }
    if has_sign { gained_signs(sources, rules, trees) } else { Ok(Vec::new()) }
}

fn gained_signs(sources: &[&Edit<'_>], rules: &Rules, trees: &dyn Trees) -> Result<Vec<Objection>> {
    let mut found = Vec::new();
    let mut gains: HashMap<String, isize> = HashMap::default();
    for edit in sources {
        let old = sightings(edit.old.as_ref(), Side::Base, rules, trees)?;
        let new = sightings(edit.new.as_ref(), Side::Candidate, rules, trees)?;
        let mut own_gains: HashMap<String, isize> = HashMap::default();
        for (sightings, step) in [(&old, -1), (&new, 1)] {
            for sighting in sightings {
                *gains.entry(sighting.sign.clone()).or_default() += step;
                *own_gains.entry(sighting.sign.clone()).or_default() += step;
            }
        }
        found.push((edit, own_gains, new));
    }
    let mut objections = Vec::new();
    for (edit, own_gains, new) in found {
        let is_gained = |sighting: &&Sighting| gains[&sighting.sign] > 0 && own_gains[&sighting.sign] > 0;
        objections.extend(on_new_lines(edit, &new.iter().filter(is_gained).collect::<Vec<_>>()));
    }
    Ok(objections)
}

/// Points at the sightings on added lines, or at all if none is.
fn on_new_lines(edit: &Edit<'_>, gained: &[&Sighting]) -> Vec<Objection> {
    let (Some(new), [_, ..]) = (&edit.new, gained) else { return Vec::new() };
    let added: foldhash::HashSet<u32> = edit.added_lines().into_iter().map(|(number, _)| number).collect();
    let any_is_added = gained.iter().any(|sighting| added.contains(&sighting.line));
    let lines: Vec<&str> = new.text.lines().collect();
    let object = |sighting: &&Sighting| {
        let code = lines.get(sighting.line as usize - 1).unwrap_or(&"");
        Objection::new(Gravity::Weakening, new.path, "", sighting.what).at(sighting.line).showing("", code)
    };
    gained.iter().filter(|sighting| !any_is_added || added.contains(&sighting.line)).map(object).collect()
}
