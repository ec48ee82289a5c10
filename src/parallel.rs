//! Spreads a large job over the cores. A small one stays on the calling thread, which is faster.

use std::thread;

/// Below this many tests or files, starting a thread costs more than it saves.
pub(crate) const MIN_SIZE: usize = 10_000;
const MAX_THREADS: usize = 8;

/// The results of `work` on consecutive parts of `items`, in order. `size` measures the whole job.
pub(crate) fn map_parts<T: Send, R: Send>(items: &mut [T], size: usize, work: impl Fn(&mut [T]) -> R + Sync) -> Vec<R> {
    if size < MIN_SIZE || items.is_empty() {
        return vec![work(items)];
    }
    let threads = thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS);
    let (own, rest) = items.split_at_mut(items.len().div_ceil(threads));
    thread::scope(|scope| {
        let others: Vec<_> = rest.chunks_mut(own.len()).map(|part| scope.spawn(|| work(part))).collect();
        [work(own)].into_iter().chain(others.into_iter().map(finish)).collect()
    })
}

/// Runs `first` on another thread while this one runs `second`.
pub(crate) fn both<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    thread::scope(|scope| {
        let (first, second) = (scope.spawn(first), second());
        (finish(first), second)
    })
}

/// Frees a large value on a thread that the program does not wait for. That is a tenth of a large `check`.
pub(crate) fn discard<T: Send + 'static>(value: T, size: usize) {
    if size >= MIN_SIZE {
        thread::spawn(move || drop(value));
    }
}

fn finish<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
