//! `gclens view --follow`: keeps what some logs are given, for the page to ask for.

mod spool;
mod tail;
#[cfg(test)]
mod tests;

use super::{complain, files};
use crate::base::paths::before_rotation;
use spool::Spool;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tail::Tail;

/// File systems that notify of changes are not all that logs lie on, and a look costs little.
const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

pub(super) struct Followed {
    spool: Mutex<Spool>,
    grew: Condvar,
    /// The logs from this number on are of requests.
    pub first_of_requests: usize,
}

impl Followed {
    /// Reads what the files hold now, and goes on watching them until the process ends.
    pub fn start(traces: &[PathBuf], requests: &[PathBuf]) -> io::Result<Arc<Self>> {
        let (traces, requests) = (logs_among(traces), logs_among(requests));
        let followed = Arc::new(Self::new(traces.len())?);
        let (mut tails, mut pipes) = (Vec::new(), Vec::new());
        for (log, paths) in traces.into_iter().chain(requests).enumerate() {
            let (name, shared) = (files::name_of(&paths[0]), Arc::clone(&followed));
            if paths[0].is_file() {
                tails.push(Tail::new(log, paths));
                continue;
            }
            let pipe: Box<dyn Read + Send> = match paths[0].to_str() {
                Some("-") => Box::new(io::stdin()),
                _ => files::open(&paths[0])
                    .map_err(|error| io::Error::other(format!("{name}: {error}")))?,
            };
            pipes.push(std::thread::spawn(move || {
                shared.drain(pipe, log, &name).unwrap_or_else(give_up)
            }));
        }
        tails.iter_mut().try_for_each(|tail| tail.look(&followed))?;
        let shared = Arc::clone(&followed);
        std::thread::spawn(move || {
            while !tails.is_empty() {
                std::thread::sleep(BETWEEN_LOOKS);
                tails.iter_mut().try_for_each(|tail| tail.look(&shared)).unwrap_or_else(give_up);
            }
            pipes.into_iter().for_each(|pipe| drop(pipe.join()));
            shared.spool().has_ended = true;
            shared.grew.notify_all();
        });
        Ok(followed)
    }

    fn new(first_of_requests: usize) -> io::Result<Self> {
        Ok(Self { spool: Mutex::new(Spool::new()?), grew: Condvar::new(), first_of_requests })
    }

    pub fn spool(&self) -> MutexGuard<'_, Spool> {
        self.spool.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The spool, once it has gone past `version` or `patience` has run out.
    pub fn after(&self, version: u64, patience: Duration) -> MutexGuard<'_, Spool> {
        let waited =
            self.grew.wait_timeout_while(self.spool(), patience, |it| it.version() == version);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// Adds to `piece`, or else to a new one, and says to which.
    fn append(
        &self,
        piece: Option<usize>,
        log: usize,
        name: &str,
        bytes: &[u8],
    ) -> io::Result<usize> {
        let mut spool = self.spool();
        let piece = piece.unwrap_or_else(|| spool.begin(log, name));
        spool.append(piece, bytes)?;
        self.grew.notify_all();
        Ok(piece)
    }

    fn drain(&self, mut pipe: Box<dyn Read + Send>, log: usize, name: &str) -> io::Result<()> {
        let (mut buffer, mut piece) = (vec![0; 1 << 16], None);
        while let count @ 1.. = pipe.read(&mut buffer)? {
            piece = Some(self.append(piece, log, name, &buffer[..count])?);
        }
        complain(&format!("{name} has ended"));
        Ok(())
    }
}

/// A page that stays up on old figures would look like a healthy program.
fn give_up(error: io::Error) {
    complain(&format!("cannot follow any further: {error}"));
    std::process::exit(2);
}

/// The files of each log: those of one folder whose names differ only by rotation's suffix.
fn logs_among(paths: &[PathBuf]) -> Vec<Vec<PathBuf>> {
    let log_of = |path: &Path| path.with_file_name(before_rotation(&tail::file_name(path)));
    let mut files = files::files_below(paths);
    files.sort_by_cached_key(|path| log_of(path));
    files.chunk_by(|a, b| log_of(a) == log_of(b)).map(<[_]>::to_vec).collect()
}
