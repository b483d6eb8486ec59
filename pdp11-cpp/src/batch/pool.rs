//! Spreads work over threads.

use std::num::NonZeroUsize;
use std::sync::Mutex;

/// How many threads to use for so many items. The default is one for each core.
pub(super) fn size(wanted: Option<NonZeroUsize>, items: usize) -> usize {
    match wanted {
        _ if items < 2 => 1,
        Some(threads) => threads.get(),
        None => std::thread::available_parallelism().map_or(1, usize::from),
    }
}

/// Maps `work` over `items` on up to `threads` threads, this one among them, and keeps the order.
pub fn map<T: Send, R: Send>(
    items: Vec<T>,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let others = threads.min(items.len()).saturating_sub(1);
    if others == 0 {
        return items.into_iter().map(work).collect();
    }
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().expect("taking an item can't panic").next();
    let drain = || -> Vec<_> {
        std::iter::from_fn(next)
            .map(|(index, item)| (index, work(item)))
            .collect()
    };
    let mut results = std::thread::scope(|scope| {
        // Threads that the system refuses leave more to the rest.
        let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, drain).ok();
        let others: Vec<_> = (0..others).map_while(spawn).collect();
        let mut results = drain();
        for thread in others {
            results.extend(
                thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            );
        }
        results
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
