//! The outputs that this build script has made so far, so that one `Build` can't replace another's.

use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use pdp11_cpp::internal::FileIdentity;

use crate::Set;

static CLAIMED: LazyLock<Mutex<Set<FileIdentity>>> = LazyLock::new(Mutex::default);

/// While this exists, builds on other threads wait to write.
pub(crate) struct Claims(MutexGuard<'static, Set<FileIdentity>>);

impl Claims {
    pub fn lock() -> Self {
        Self(CLAIMED.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn contains(&self, path: &Path) -> bool {
        !self.0.is_empty() && FileIdentity::of_path(path).is_some_and(|file| self.0.contains(&file))
    }

    pub fn add(&mut self, path: &Path) {
        self.0.extend(FileIdentity::of_path(path));
    }
}
