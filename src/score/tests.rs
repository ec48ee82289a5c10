use proptest::prelude::*;
use statrs::distribution::{Binomial, ContinuousCDF, Discrete, DiscreteCDF, Hypergeometric, Normal};

use super::statistics::{all_among, mcnemar, wilson};
use crate::testing::seeded;

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn mcnemar_is_the_two_sided_binomial_tail(better in 0..1500u64, worse in 0..1500u64, small: bool) {
        let (better, worse) = if small { (better % 12, worse % 12) } else { (better, worse) };
        let tail = Binomial::new(0.5, better + worse).unwrap().cdf(better.min(worse));
        prop_assert!((mcnemar(better as usize, worse as usize) - (2.0 * tail).min(1.0)).abs() < 1e-9);
    }

    #[test]
    fn both_estimators_are_hypergeometric(runs in 1..60u64, passed in 0..60u64, k in 0..60u64) {
        let (passed, k) = (passed % (runs + 1), 1 + k % runs);
        let draws = Hypergeometric::new(runs, passed, k).unwrap();
        let ours = |chosen: u64| all_among(chosen as usize, runs as usize, k as usize);
        prop_assert!((ours(passed) - draws.pmf(k)).abs() < 1e-9);
        prop_assert!((ours(runs - passed) - draws.pmf(0)).abs() < 1e-9);
    }

    /// At each end of a Wilson interval, the score test of what was seen has p = 0.05.
    #[test]
    fn the_wilson_interval_inverts_the_score_test(trials in 2..500usize, passed in 0..500usize) {
        let share = (1 + passed % (trials - 1)) as f64 / trials as f64;
        let (low, high) = wilson(share, trials);
        let tail = |end: f64| Normal::standard().cdf((share - end) / (end * (1.0 - end) / trials as f64).sqrt());
        prop_assert!((tail(low) - 0.975).abs() < 1e-7 && (tail(high) - 0.025).abs() < 1e-7);
    }
}
