//! Pairs similar titles, the closest first, without comparing every one with every other.
//!
//! Small lists are compared in full. In large ones, each title is compared with the few that share
//! most of its rarest fragments, and those left over go round again.

use std::hash::BuildHasher;

use foldhash::HashMap;
use rapidfuzz::fuzz::RatioBatchComparator;

/// Twice the longest common subsequence of characters, over the sum of both lengths.
const MIN_RATIO: f64 = 0.7;
/// Longer titles are data, not prose: only this much of them is compared, and their lengths.
const MAX_CHARS: usize = 1024;
const MAX_FULL_COMPARISONS: usize = 40_000;
const SHORTLIST: usize = 16;
const MAX_INDEX_VISITS: usize = 1500;
const MAX_ROUNDS: usize = 6;

/// Pairs of places in `old` and `new`, each place at most once, that `allowed` accepts.
pub(super) fn pairs(old: &[&str], new: &[&str], allowed: impl Fn(usize, usize) -> bool) -> Vec<(usize, usize)> {
    if old.is_empty() || new.is_empty() {
        return Vec::new();
    }
    let new_chars: Vec<Vec<char>> = new.iter().map(|title| title.chars().take(MAX_CHARS).collect()).collect();
    let (mut old_free, mut new_free, mut pairs) = (vec![true; old.len()], vec![true; new.len()], Vec::new());
    for _ in 0..MAX_ROUNDS {
        let free = |flags: &[bool]| (0..flags.len()).filter(|&place| flags[place]).collect::<Vec<_>>();
        let (olds, news) = (free(&old_free), free(&new_free));
        let mut index = (olds.len() * news.len() > MAX_FULL_COMPARISONS).then(|| Index::new(new, &news));
        let mut close = Vec::new();
        for &was in &olds {
            let comparator = RatioBatchComparator::new(old[was].chars().take(MAX_CHARS));
            let shortlist = index.as_mut().map(|index| index.shortlist(old[was]));
            for &now in shortlist.as_ref().unwrap_or(&news) {
                let ratio = comparator.similarity(new_chars[now].iter().copied());
                let (a, b) = (old[was].len(), new[now].len());
                let lengths_allow = a.min(b) < MAX_CHARS || 2.0 * a.min(b) as f64 >= MIN_RATIO * (a + b) as f64;
                if ratio >= MIN_RATIO - 1e-9 && lengths_allow {
                    close.push((ratio, was, now));
                }
            }
        }
        close.sort_by(|a, b| b.0.total_cmp(&a.0));
        let before = pairs.len();
        for (_, was, now) in close {
            if old_free[was] && new_free[now] && allowed(was, now) {
                (old_free[was], new_free[now]) = (false, false);
                pairs.push((was, now));
            }
        }
        if index.is_none() || pairs.len() == before {
            break;
        }
    }
    pairs
}

/// The titles in which each fragment occurs.
struct Index {
    holders: HashMap<u64, Vec<u32>>,
    shared: Vec<u32>,
}

/// Short fragments find short titles; long ones tell apart titles made of the same few words.
fn fragments(title: &str) -> impl Iterator<Item = u64> {
    let bytes = &title.as_bytes()[..title.len().min(MAX_CHARS)];
    bytes.windows(3).chain(bytes.windows(10)).map(|bytes| foldhash::fast::FixedState::default().hash_one(bytes))
}

impl Index {
    fn new(titles: &[&str], places: &[usize]) -> Self {
        let mut holders: HashMap<u64, Vec<u32>> = HashMap::default();
        for &place in places {
            for fragment in fragments(titles[place]) {
                let list = holders.entry(fragment).or_default();
                list.extend((list.last() != Some(&(place as u32))).then_some(place as u32));
            }
        }
        Self { holders, shared: vec![0; titles.len()] }
    }

    fn shortlist(&mut self, title: &str) -> Vec<usize> {
        let mut lists: Vec<&Vec<u32>> = fragments(title).filter_map(|fragment| self.holders.get(&fragment)).collect();
        lists.sort_by_key(|list| list.len());
        let (mut seen, mut visits) = (Vec::new(), 0);
        for list in lists {
            // A rare fragment says more than a common one.
            let weight = (MAX_INDEX_VISITS / list.len()).max(1).ilog2() + 1;
            for &place in list.iter().take(MAX_INDEX_VISITS - visits) {
                seen.extend((self.shared[place as usize] == 0).then_some(place as usize));
                self.shared[place as usize] += weight;
                visits += 1;
            }
        }
        let mut ranked: Vec<_> =
            seen.into_iter().map(|place| (!std::mem::take(&mut self.shared[place]), place)).collect();
        if ranked.len() > SHORTLIST {
            ranked.select_nth_unstable(SHORTLIST);
            ranked.truncate(SHORTLIST);
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(_, place)| place).collect()
    }
}
