//! Gives the search a second core, where there is one.

/// With fewer stops, a thread saves less than a millisecond or two.
const MANY_STOPS: usize = 50_000;

/// Runs `aside` on a thread of its own if there are that many stops, and otherwise first.
pub(crate) fn side_by_side<A: Send, B>(
    stops: usize,
    aside: impl Fn() -> A + Sync,
    here: impl FnOnce() -> B,
) -> (A, B) {
    if cfg!(target_family = "wasm") || stops < MANY_STOPS {
        return (aside(), here());
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, &aside);
        let own = here();
        match thread.map(|thread| thread.join()) {
            Ok(Ok(other)) => (other, own),
            Ok(Err(panic)) => std::panic::resume_unwind(panic),
            Err(_) => (aside(), own),
        }
    })
}
