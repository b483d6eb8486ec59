//! Shares the cores with the rest of a build, through Cargo's or make's jobserver.

use std::io;
use std::num::NonZeroUsize;
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError};

use jobserver::{Client, FromEnvErrorKind};
use pdp11_cpp::internal::parallel_map;

enum Server {
    /// There is none, so every core is ours.
    Absent,
    /// There is one, but make has not shared it with this command.
    Withheld,
    Shared(Client),
}

static SERVER: LazyLock<Server> = LazyLock::new(|| {
    // SAFETY: the descriptors are checked to be open pipes and are then duplicated, not owned, and
    // this runs once.
    #[allow(unsafe_code)]
    let found = unsafe { Client::from_env_ext(true) };
    match found.client {
        Ok(client) => Server::Shared(client),
        Err(error) => match error.kind() {
            FromEnvErrorKind::NoEnvVar | FromEnvErrorKind::NoJobserver => Server::Absent,
            _ => Server::Withheld,
        },
    }
});

/// How much may run at once.
#[derive(Clone, Copy)]
pub(crate) struct Jobs {
    limit: Option<NonZeroUsize>,
}

impl Jobs {
    /// Call this before opening any pipe, which could be mistaken for the jobserver's.
    pub fn new(limit: Option<NonZeroUsize>) -> Self {
        LazyLock::force(&SERVER);
        Self { limit }
    }

    /// Maps `work` over `items` in parallel, and keeps the order.
    pub fn map<T: Sync, R: Send>(self, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
        self.map_starting((0..items.len()).collect(), |index| work(&items[index]))
    }

    /// Gives `work(0)`, `work(1)` and so on, which it starts in this order.
    pub fn map_starting<R: Send>(
        self,
        order: Vec<usize>,
        work: impl Fn(usize) -> R + Sync,
    ) -> Vec<R> {
        let slots = Vec::from_iter(order.iter().map(|_| Mutex::new(None)));
        self.for_each(order, &|index| {
            let result = work(index);
            *lock(&slots[index]) = Some(result);
        });
        slots.iter().filter_map(|slot| lock(slot).take()).collect()
    }

    /// This is not generic, since every user of the crate waits for it to compile.
    fn for_each(self, order: Vec<usize>, work: &(dyn Fn(usize) + Sync)) {
        let threads = match (self.limit, &*SERVER) {
            _ if order.len() < 2 => 1,
            (Some(limit), _) => limit.get(),
            (None, Server::Withheld) => 1,
            (None, _) => std::thread::available_parallelism().map_or(1, usize::from),
        };
        let threads = threads.min(order.len());
        let (tokens, mut helper) = (Arc::new(Tokens::default()), None);
        if let (Server::Shared(client), 2..) = (&*SERVER, threads) {
            // The process was started with one token, so the work ends even if it gets no other.
            tokens.give(None);
            let granted = tokens.clone();
            let receive = move |token: io::Result<_>| _ = token.map(|it| granted.give(Some(it)));
            helper = client.clone().into_helper_thread(receive).ok();
        } else {
            (0..threads).for_each(|_| tokens.give(None));
        }
        if let Some(helper) = &helper {
            (1..threads).for_each(|_| helper.request_token());
        }
        parallel_map(order, threads, |index| {
            let _held = tokens.take();
            work(index);
        });
    }
}

/// The right to run one job. `None` is one that the jobserver didn't give.
type Token = Option<jobserver::Acquired>;

/// The tokens that no thread is using.
#[derive(Default)]
struct Tokens {
    idle: Mutex<Vec<Token>>,
    arrival: Condvar,
}

impl Tokens {
    fn give(&self, token: Token) {
        lock(&self.idle).push(token);
        self.arrival.notify_one();
    }

    fn take(&self) -> Held<'_> {
        let idle = self
            .arrival
            .wait_while(lock(&self.idle), |idle| idle.is_empty());
        Held(
            idle.unwrap_or_else(PoisonError::into_inner).pop().flatten(),
            self,
        )
    }
}

/// A token that goes back to the other threads however its work ends.
struct Held<'t>(Token, &'t Tokens);

impl Drop for Held<'_> {
    fn drop(&mut self) {
        self.1.give(self.0.take());
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
