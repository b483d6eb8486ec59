//! Spreads work over threads.

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::sync::Mutex;

/// How many threads to use for so many items. The default is one for each core.
pub(crate) fn size(wanted: Option<NonZeroUsize>, items: usize) -> usize {
    match wanted {
        _ if items < 2 => 1,
        Some(threads) => threads.get(),
        None => std::thread::available_parallelism().map_or(1, usize::from),
    }
}

/// Maps `work` over `items` on up to `threads` threads, this one among them, and keeps the order.
///
/// Each thread begins with a stretch of its own, since neighbouring files share a directory and the
/// kernel lets only one thread at a time change that. Then it helps the others from their far ends.
pub fn map<T: Send, R: Send>(
    items: Vec<T>,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let (count, threads) = (items.len(), threads.min(items.len()));
    if threads < 2 {
        return items.into_iter().map(work).collect();
    }
    let mut items = items.into_iter().enumerate();
    let stretch = |_| {
        Mutex::new(VecDeque::from_iter(
            items.by_ref().take(count.div_ceil(threads)),
        ))
    };
    let stretches = Vec::from_iter((0..threads).map(stretch));
    let lock = |index: usize| {
        stretches[index % threads]
            .lock()
            .expect("taking an item can't panic")
    };
    let drain = |own: usize| -> Vec<_> {
        let first = std::iter::from_fn(|| lock(own).pop_front());
        let then =
            (1..threads).flat_map(|step| std::iter::from_fn(move || lock(own + step).pop_back()));
        first
            .chain(then)
            .map(|(index, item)| (index, work(item)))
            .collect()
    };
    let mut results = std::thread::scope(|scope| {
        // Threads that the system refuses leave more to the rest.
        let spawn = |own| {
            std::thread::Builder::new()
                .spawn_scoped(scope, move || drain(own))
                .ok()
        };
        let others: Vec<_> = (1..threads).map_while(spawn).collect();
        let mut results = drain(0);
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
