//! What a Java program prints when it runs out of memory, on any JVM.

use crate::base::scan::{self, Scan};
use crate::import::meaning::{OUT_OF_MEMORY, Vocabulary, cause, flag, look_up};
use crate::model::{EventFlags, Run};

/// The message of the `OutOfMemoryError` that a line of the program's output reports.
pub(crate) fn out_of_memory_cause(line: &[u8]) -> Option<String> {
    const ERROR: &str = "java.lang.OutOfMemoryError";
    const MESSAGE_BYTES: usize = 80;
    let (before, after) = scan::split_once(line, ERROR)?;
    match after.strip_prefix(b": ") {
        Some(message) => {
            // What follows a digit differs from error to error.
            let words = Scan(&message[..message.len().min(MESSAGE_BYTES)])
                .take_while(|byte| !byte.is_ascii_digit());
            Some(scan::text(words.trim_ascii()).into_owned())
        }
        // A class histogram lists the bare name after two spaces.
        None => (after.is_empty() && !before.ends_with(b"  ")).then(|| ERROR.to_owned()),
    }
}

pub(crate) fn flag_what_ran_out(run: &mut Run) {
    const MESSAGES: &Vocabulary<EventFlags> = &[
        (&["*metaspace*", "*class space*", "*permgen*"], EventFlags::METADATA),
        (&["*direct buffer*"], EventFlags::DIRECT_BUFFERS),
        (&["*native thread*"], EventFlags::THREADS),
    ];
    flag(run, |class| {
        if class.kind == OUT_OF_MEMORY {
            look_up(cause(class), MESSAGES)
        } else {
            EventFlags::empty()
        }
    });
}
