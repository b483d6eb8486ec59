//! Shares the cores with the rest of a build, through Cargo's or make's jobserver.

use std::num::NonZeroUsize;
use std::sync::{LazyLock, Mutex, mpsc};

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
    pub fn map<T: Send, R: Send>(self, items: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
        let threads = match (self.limit, &*SERVER) {
            _ if items.len() < 2 => 1,
            (Some(limit), _) => limit.get(),
            (None, Server::Withheld) => 1,
            (None, _) => std::thread::available_parallelism().map_or(1, usize::from),
        };
        let threads = threads.min(items.len());
        let (Server::Shared(client), 2..) = (&*SERVER, threads) else {
            return parallel_map(items, threads, work);
        };
        // A thread works only while it holds a token. The process was started with one, `None`, so
        // the work ends even if the server never gives another.
        let (give, take) = mpsc::channel();
        _ = give.send(None);
        let granted = give.clone();
        let helper = client.clone().into_helper_thread(move |token| {
            _ = token.map(|token| granted.send(Some(token)));
        });
        if let Ok(helper) = &helper {
            (1..threads).for_each(|_| helper.request_token());
        }
        let take = Mutex::new(take);
        parallel_map(items, threads, |item| {
            let token = take.lock().expect("waiting can't panic").recv();
            let _held = Held(token.expect("a sender is alive"), &give);
            work(item)
        })
    }
}

/// A token that goes back to the other threads however its work ends.
struct Held<'g>(Token, &'g mpsc::Sender<Token>);

type Token = Option<jobserver::Acquired>;

impl Drop for Held<'_> {
    fn drop(&mut self) {
        _ = self.1.send(self.0.take());
    }
}
