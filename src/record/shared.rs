//! A recorder with a clock and a lock of its own.

use super::scopes::Scopes;
use super::{PhaseGuard, Recorder, SliceBegin, SliceGuard};
use crate::trace::Trace;
use std::fmt;
use std::io::{self, BufWriter, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub(super) type AnyRecorder = Recorder<Box<dyn Write + Send>>;

/// A handle on one recording, which threads can share and clone. It times events itself, by a
/// monotonic clock that starts when it is made.
///
/// Its guards borrow nothing, so a collector can keep the handle in a field and go on calling its
/// own `&mut self` methods.
///
/// ```
/// use gclens::record::SharedRecorder;
///
/// struct Heap {
///     recorder: SharedRecorder,
///     cells: Vec<Option<u64>>,
/// }
///
/// impl Heap {
///     fn collect(&mut self) {
///         let _pause = self.recorder.slice("heap is full");
///         self.sweep();
///         self.recorder.heap(16 * self.cells.len() as u64, None);
///     }
///
///     fn sweep(&mut self) {
///         let _phase = self.recorder.phase("sweep");
///         self.cells.retain(Option::is_some);
///     }
/// }
///
/// let mut heap = Heap { recorder: SharedRecorder::new("my collector"), cells: vec![None, Some(7)] };
/// heap.collect();
/// let report = heap.recorder.finish()?.report(&gclens::ReportOptions::new()).to_json();
/// assert_eq!(report["runs"][0]["pauses"]["count"], 1);
/// assert_eq!(report["runs"][0]["phases"][0]["name"], "sweep");
/// # std::io::Result::Ok(())
/// ```
#[derive(Clone)]
pub struct SharedRecorder(Option<Arc<Mutex<Option<Recording>>>>);

/// Taken away by `finish`.
pub(super) struct Recording {
    pub recorder: AnyRecorder,
    pub scopes: Scopes,
    started: Instant,
}

impl SharedRecorder {
    /// A recorder that only accumulates. The name labels its run.
    pub fn new(name: &str) -> Self {
        Self::of(Recorder::with_output(name, None))
    }

    /// A recorder that also writes the event stream to `writer`, through a buffer of its own.
    ///
    /// ```no_run
    /// # use gclens::record::SharedRecorder;
    /// let recorder = SharedRecorder::with_writer("my collector", std::fs::File::create("gc.jsonl")?);
    /// recorder.heap(5 << 20, Some(8 << 20));
    /// recorder.finish()?; // Now `gclens view gc.jsonl` opens the page.
    /// # std::io::Result::Ok(())
    /// ```
    pub fn with_writer(name: &str, writer: impl Write + Send + 'static) -> Self {
        Self::of(Recorder::with_output(name, Some(BufWriter::new(Box::new(writer)))))
    }

    /// A recorder that reads no clock, takes no lock and keeps nothing, so that the calls can stay
    /// in a collector that ships.
    ///
    /// ```
    /// # use gclens::record::SharedRecorder;
    /// let recorder = SharedRecorder::disabled();
    /// recorder.record(|_| unreachable!("nothing is computed for it"));
    /// ```
    pub const fn disabled() -> Self {
        Self(None)
    }

    fn of(recorder: AnyRecorder) -> Self {
        let recording = Recording { recorder, scopes: Scopes::default(), started: Instant::now() };
        Self(Some(Arc::new(Mutex::new(Some(recording)))))
    }

    /// Starts a pause, which lasts until the guard is dropped. It takes a reason or a
    /// [`SliceBegin`].
    ///
    /// A heap has one pause at a time: a slice inside another is a warning, and is left out.
    #[inline]
    pub fn slice<'a>(&self, begin: impl Into<SliceBegin<'a>>) -> SliceGuard {
        let scope =
            self.locked(|it, now| it.scopes.begin_slice(&mut it.recorder, now, begin.into()));
        SliceGuard::new(self, scope.flatten())
    }

    /// Starts a phase, which lasts until the guard is dropped. It lies inside the slice or phase
    /// that this thread began last, and is concurrent work if this thread has none open.
    ///
    /// So time the workers of a parallel pause as one phase, on the thread that began the slice.
    #[inline]
    pub fn phase(&self, name: &str) -> PhaseGuard {
        let scope = self.locked(|it, now| it.scopes.begin_phase(&mut it.recorder, now, name));
        PhaseGuard::new(self, scope.flatten())
    }

    /// A sample of occupancy, in bytes.
    #[inline]
    pub fn heap(&self, used: u64, committed: Option<u64>) {
        self.locked(|it, now| it.recorder.heap(now, used, committed));
    }

    /// Records any of the [`Recorder`]'s other events. They all get the present time, and no other
    /// thread's event comes between them.
    ///
    /// `events` runs under the lock, so it must not use this handle or drop one of its guards.
    ///
    /// ```
    /// # let recorder = gclens::record::SharedRecorder::new("my allocator");
    /// recorder.record(|events| {
    ///     events.tag("strings");
    ///     events.alloc(0x1000, 40, Some(48), &["parse", "main"]);
    /// });
    /// ```
    #[inline]
    pub fn record(&self, events: impl FnOnce(&mut Recorder<Box<dyn Write + Send>>)) {
        self.locked(|it, now| {
            it.recorder.default_time = Some(now);
            events(&mut it.recorder);
        });
    }

    /// Flushes the stream and gives what was recorded. From then on every clone of the handle is
    /// as if disabled, and a disabled recorder gives a trace without runs.
    ///
    /// # Errors
    ///
    /// Those of [`Recorder::finish`].
    pub fn finish(&self) -> io::Result<Trace> {
        let recording = self.0.as_deref().and_then(|shared| lock(shared).take());
        recording.map_or_else(|| Ok(Trace::default()), |it| it.recorder.finish())
    }

    /// The clock is read under the lock, so that times never go back from one event to the next.
    #[inline]
    pub(super) fn locked<T>(&self, act: impl FnOnce(&mut Recording, Duration) -> T) -> Option<T> {
        let mut recording = lock(self.0.as_deref()?);
        let recording = recording.as_mut()?;
        let now = recording.started.elapsed();
        Some(act(recording, now))
    }
}

/// A panic of the caller's comes between two events, and spoils nothing.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl fmt::Debug for SharedRecorder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("SharedRecorder").finish_non_exhaustive()
    }
}
