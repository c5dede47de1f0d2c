//! What ends a slice or a phase on every way out of a block.

use super::scopes::ScopeId;
use super::{SharedRecorder, SliceEnd};

/// A pause that is under way. Dropping it ends the pause, its open phases and its cycle.
///
/// ```
/// use gclens::record::{SharedRecorder, SliceBegin, SliceEnd};
///
/// let recorder = SharedRecorder::new("my collector");
/// for steps_left in (0..3).rev() {
///     let pause = recorder.slice(SliceBegin::new().reason("timer").zones(1, 4));
///     pause.end(SliceEnd::new().more(steps_left > 0));
/// }
/// let report = recorder.finish()?.report(&gclens::ReportOptions::new()).to_json();
/// assert_eq!(report["runs"][0]["cycles"][0]["slices"], 3);
/// # std::io::Result::Ok(())
/// ```
#[derive(Debug)]
#[must_use = "the pause ends when this is dropped; bind it, as in `let _pause = ...`"]
pub struct SliceGuard(Guard);

/// A phase that is under way. Dropping it ends the phase, and those inside it.
///
/// ```
/// let recorder = gclens::record::SharedRecorder::new("my collector");
/// std::thread::scope(|threads| {
///     threads.spawn(|| {
///         let _sweep = recorder.phase("sweep");
///         let _finalize = recorder.phase("finalize");
///     });
/// });
/// let report = recorder.finish()?.report(&gclens::ReportOptions::new());
/// assert!(report.to_json()["runs"][0]["phases"].to_string().contains("Concurrent > sweep > finalize"));
/// # std::io::Result::Ok(())
/// ```
#[derive(Debug)]
#[must_use = "the phase ends when this is dropped; bind it, as in `let _phase = ...`"]
pub struct PhaseGuard {
    _guard: Guard,
}

impl SliceGuard {
    #[inline]
    pub(super) fn new(recorder: &SharedRecorder, scope: Option<ScopeId>) -> Self {
        Self(Guard::new(recorder, scope))
    }

    /// Ends the pause now, and says more about it, such as that its cycle goes on.
    #[inline]
    pub fn end(mut self, end: SliceEnd<'_>) {
        if self.0.0.is_some() {
            self.0.end(end);
        }
    }
}

impl PhaseGuard {
    #[inline]
    pub(super) fn new(recorder: &SharedRecorder, scope: Option<ScopeId>) -> Self {
        Self { _guard: Guard::new(recorder, scope) }
    }
}

/// Empty when nothing began, and once it has ended.
#[derive(Debug)]
struct Guard(Option<(SharedRecorder, ScopeId)>);

impl Guard {
    #[inline]
    fn new(recorder: &SharedRecorder, scope: Option<ScopeId>) -> Self {
        Self(scope.map(|scope| (recorder.clone(), scope)))
    }

    fn end(&mut self, end: SliceEnd<'_>) {
        if let Some((shared, scope)) = self.0.take() {
            shared.locked(|it, now| it.scopes.end(&mut it.recorder, now, scope, &end));
        }
    }
}

impl Drop for Guard {
    #[inline]
    fn drop(&mut self) {
        if self.0.is_some() {
            self.end(SliceEnd::new());
        }
    }
}
