//! The estimators and tests behind `score`.

/// The 97.5th percentile of the standard normal distribution.
const Z: f64 = 1.959_963_984_540_054;

/// The chance that `k` runs, drawn without replacement from `runs`, are all among `chosen` of them.
pub fn all_among(chosen: usize, runs: usize, k: usize) -> f64 {
    (0..k).map(|drawn| chosen.saturating_sub(drawn) as f64 / (runs - drawn) as f64).product()
}

/// The Wilson 95% interval of a share that was seen in `trials` trials.
pub fn wilson(share: f64, trials: usize) -> (f64, f64) {
    let trials = trials as f64;
    let centre = share + Z * Z / (2.0 * trials);
    let margin = Z * (share * (1.0 - share) / trials + Z * Z / (4.0 * trials * trials)).sqrt();
    let scale = 1.0 + Z * Z / trials;
    (((centre - margin) / scale).max(0.0), ((centre + margin) / scale).min(1.0))
}

/// The exact two-sided McNemar p: the chance of a split at least this uneven from a fair coin.
pub fn mcnemar(better: usize, worse: usize) -> f64 {
    let changed = (better + worse) as f64;
    // In logarithms, since 2^-n is zero as a float for a thousand cases or so.
    let (mut log_term, mut tail) = (-changed * std::f64::consts::LN_2, 0.0);
    for heads in 0..=better.min(worse) {
        tail += log_term.exp();
        log_term += ((changed - heads as f64) / (heads as f64 + 1.0)).ln();
    }
    (2.0 * tail).min(1.0)
}
