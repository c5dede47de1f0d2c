//! Reads several files on all cores. See `load::apart`.

use super::files::{self, Input};
use super::parts;
use super::progress::Progress;
use crate::load::Loader;
use crate::load::apart::{ReadApart, Turn};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;

/// A reader goes on with other files while a larger one is awaited.
const FILES_AHEAD: usize = 4;

/// Loads regular files for as long as each has the turn that it was read for. Says how many.
pub(super) fn read(inputs: &[Input<'_>], loader: &mut Loader, progress: &Progress) -> usize {
    if inputs.len() < 2 || !inputs[..2].iter().all(Input::can_be_read_apart) {
        return 0;
    }
    let readers = parts::reader_count();
    let Some(first) = loader.next_turn().filter(|_| readers > 1) else { return 0 };
    let is_over = AtomicBool::new(false);
    let advance = |bytes| {
        progress.advance(bytes);
        !is_over.load(Ordering::Relaxed)
    };
    thread::scope(|scope| {
        let start = |reader: usize| {
            let (sender, files) = mpsc::sync_channel(FILES_AHEAD);
            let own = inputs.iter().enumerate().skip(reader).step_by(readers);
            let mut own = own.take_while(|(_, input)| input.can_be_read_apart() && advance(0));
            let work = move || {
                own.all(|(at, input)| sender.send(parse(input, first.later(at), &advance)).is_ok())
            };
            // Without a thread the channel closes, and the caller reads the file.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
            files
        };
        let (files, mut count): (Vec<_>, _) = ((0..readers).map(start).collect(), 0);
        for (input, files) in inputs.iter().zip(files.iter().cycle()) {
            let has_turn = loader.next_turn() == Some(first.later(count));
            let Some(file) = has_turn.then(|| files.recv().ok()).flatten() else { break };
            if !file.is_some_and(|file| loader.adopt(file, input.is_in_folder)) {
                files::push(input, loader, &advance);
            }
            count += 1;
        }
        is_over.store(true, Ordering::Relaxed);
        count
    })
}

fn parse(input: &Input<'_>, turn: Turn, advance: &dyn Fn(u64) -> bool) -> Option<ReadApart> {
    let mut loader = Loader::apart(turn);
    files::push(input, &mut loader, advance);
    loader.finish_apart()
}
