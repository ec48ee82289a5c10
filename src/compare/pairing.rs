//! Pairs vanished tests with new ones, one to one, from the surest sign of a rename to the weakest.

use std::collections::{BTreeMap, VecDeque};
use std::hash::Hash;

use foldhash::HashMap;

use super::expected::Expected;
use super::matching::Link;
use super::{rows, similar};
use crate::cause;
use crate::model::{Outcome, Run, Test, root};
use crate::text::last_segment;

/// How many new tests of one key and cause are tried for a vanished one.
const REACH: usize = 64;
/// How many of the suites that a suite was split into are searched for similar titles.
const MAX_DESTINATIONS: usize = 16;

/// Takes the tests that it pairs out of `absent`.
pub(super) fn pair<'a>(
    run: &'a Run,
    base: &Run,
    absent: &mut Vec<Expected<'a>>,
    candidates: Vec<usize>,
) -> Vec<Link<'a>> {
    let mut pool = Pool { run, absent: std::mem::take(absent), candidates, links: Vec::new() };
    let is_test = |test: &Test<'_>| test.outcome != Outcome::Broken && !test.title.is_empty();
    pool.pair_by(|test| Some((test.suite, rows::function(test.name)?)));
    pool.pair_by(|test| Some((short_suite(test.suite), test.name)));
    pool.pair_by(|test| is_test(test).then_some(test.name));
    pool.pair_by(|test| is_test(test).then_some((test.suite, test.title)));
    pool.pair_by(|test| is_test(test).then_some(test.title));
    // A function that is still there with fewer rows has lost them, whatever else is new.
    let mut shrunk = HashMap::default();
    let mut lost_row = |one: &Expected<'a>| {
        rows::function(one.test.name).is_some_and(|function| {
            *shrunk.entry((one.test.suite, function)).or_insert_with(|| {
                let count = |of: &Run| {
                    let rows = of.tests_from(one.test.suite, function).map(|index| of.test(index));
                    rows.filter(|row| rows::function(row.name) == Some(function)).count()
                };
                (1..count(base)).contains(&count(run))
            })
        })
    };
    (*absent, pool.absent) = pool.absent.iter().partition(|one| lost_row(one));
    pool.pair_similar(|suite| vec![suite]);
    let destinations = pool.destinations();
    pool.pair_similar(|suite| destinations.get(suite).cloned().unwrap_or_default());
    absent.append(&mut pool.absent);
    pool.links
}

/// A file without its folder, or a class without its package.
fn short_suite(suite: &str) -> &str {
    if root::is_file(suite) { last_segment(suite) } else { suite.rsplit(['.', '/']).next().unwrap_or(suite) }
}

/// Sorts tests so that only those which could be the same are ever compared.
#[derive(PartialEq, Eq, Hash)]
enum Class {
    Pass,
    AnyFailure,
    Cause(String),
}

struct Pool<'a> {
    run: &'a Run,
    absent: Vec<Expected<'a>>,
    candidates: Vec<usize>,
    links: Vec<Link<'a>>,
}

fn is_same_sort(was: &Expected<'_>, now: &Test<'_>) -> bool {
    (was.test.outcome == Outcome::Broken) == (now.outcome == Outcome::Broken) && was.could_be(now)
}

impl<'a> Pool<'a> {
    fn pair_by<K: Hash + Eq + Copy>(&mut self, key: impl Fn(&Test<'a>) -> Option<K>) {
        let mut queues: HashMap<K, HashMap<Class, VecDeque<usize>>> =
            self.absent.iter().filter_map(|one| Some((key(&one.test)?, HashMap::default()))).collect();
        for (place, &now) in self.candidates.iter().enumerate() {
            let now = self.run.test(now);
            let Some(classes) = key(&now).and_then(|key| queues.get_mut(&key)) else { continue };
            let class = if now.outcome.passed() { Class::Pass } else { Class::AnyFailure };
            let cause = now.faults().first().map(|fault| Class::Cause(cause::fingerprint(&fault.cause)));
            [class].into_iter().chain(cause).for_each(|class| classes.entry(class).or_default().push_back(place));
        }
        let (mut taken, mut pairs) = (vec![false; self.candidates.len()], Vec::new());
        for (place, was) in self.absent.iter().enumerate() {
            let Some(classes) = key(&was.test).and_then(|key| queues.get_mut(&key)) else { continue };
            let causes = was
                .entry
                .iter()
                .flat_map(|(_, entry)| &entry.cause)
                .map(|cause| Class::Cause(cause::fingerprint(cause)));
            let partner = causes.chain([Class::Pass, Class::AnyFailure]).find_map(|class| {
                let queue = classes.get_mut(&class)?;
                while queue.pop_front_if(|front| taken[*front]).is_some() {}
                let fits = |other: &usize| !taken[*other] && is_same_sort(was, &self.run.test(self.candidates[*other]));
                let at = queue.iter().take(if class == Class::AnyFailure { 4 } else { REACH }).position(fits)?;
                queue.remove(at)
            });
            if let Some(partner) = partner {
                taken[partner] = true;
                pairs.push((place, partner));
            }
        }
        self.link(&pairs);
    }

    /// For each suite that lost tests to others, those suites, the main one first.
    fn destinations(&self) -> HashMap<&'a str, Vec<&'a str>> {
        let mut moves: BTreeMap<(&str, &str), usize> = BTreeMap::new();
        for link in &self.links {
            *moves.entry((link.was.test.suite, self.run.test(link.now).suite)).or_default() += 1;
        }
        let mut moves: Vec<_> = moves.into_iter().filter(|((from, to), _)| from != to).collect();
        moves.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let mut destinations: HashMap<&str, Vec<&str>> = HashMap::default();
        for ((from, to), _) in moves {
            let suites = destinations.entry(from).or_default();
            suites.extend((suites.len() < MAX_DESTINATIONS).then_some(to));
        }
        destinations
    }

    /// Pairs by similar titles, looking for each test in the suites that `homes` gives for its own.
    fn pair_similar(&mut self, homes: impl Fn(&'a str) -> Vec<&'a str>) {
        let mut seekers: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (place, one) in self.absent.iter().enumerate() {
            homes(one.test.suite).into_iter().for_each(|home| seekers.entry(home).or_default().push(place));
        }
        let (mut found, mut pairs) = (vec![false; self.absent.len()], Vec::new());
        for (home, mut places) in seekers {
            places.retain(|&place| !found[place]);
            let tests = self.run.tests_of(home);
            let bound = |index: usize| self.candidates.partition_point(|&now| now < index);
            let first = bound(tests.start);
            let new: Vec<Test<'_>> =
                self.candidates[first..bound(tests.end)].iter().map(|&now| self.run.test(now)).collect();
            let old_titles: Vec<&str> = places.iter().map(|&place| self.absent[place].test.title).collect();
            let new_titles: Vec<&str> = new.iter().map(|test| test.title).collect();
            for (was, now) in
                similar::pairs(&old_titles, &new_titles, |was, now| is_same_sort(&self.absent[places[was]], &new[now]))
            {
                found[places[was]] = true;
                pairs.push((places[was], first + now));
            }
        }
        self.link(&pairs);
    }

    /// Turns pairs of places in `absent` and `candidates` into links.
    fn link(&mut self, pairs: &[(usize, usize)]) {
        fn remove<T>(items: &mut Vec<T>, places: impl Iterator<Item = usize>) {
            let mut stays = vec![true; items.len()];
            places.for_each(|place| stays[place] = false);
            let mut stays = stays.into_iter();
            items.retain(|_| stays.next() == Some(true));
        }
        self.links.extend(pairs.iter().map(|&(was, now)| Link { was: self.absent[was], now: self.candidates[now] }));
        remove(&mut self.absent, pairs.iter().map(|pair| pair.0));
        remove(&mut self.candidates, pairs.iter().map(|pair| pair.1));
    }
}
