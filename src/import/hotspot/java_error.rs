//! What a Java program prints when it runs out of memory, on any JVM.

use crate::base::scan::{self, Scan};
use crate::import::meaning::{OUT_OF_MEMORY, Vocabulary, cause, flag, look_up};
use crate::model::{EventFlags, Run, Setting};

/// The message of the `OutOfMemoryError` that a line of the program's output reports.
pub(crate) fn out_of_memory_cause(line: &[u8]) -> Option<String> {
    const ERROR: &str = "java.lang.OutOfMemoryError";
    const MESSAGE_BYTES: usize = 160;
    let (before, after) = scan::split_once(line, ERROR)?;
    match after.strip_prefix(b": ") {
        Some(message) => Some(without_numbers(&message[..message.len().min(MESSAGE_BYTES)])),
        // A class histogram lists the bare name after two spaces.
        None => (after.is_empty() && !before.ends_with(b"  ")).then(|| ERROR.to_owned()),
    }
}

/// `Cannot reserve 8 bytes of direct buffer memory (allocated: 9, limit: 16)` tells a flag that the
/// log does not list.
pub(crate) fn keep_direct_limit(line: &[u8], run: &mut Run) -> Option<()> {
    const FLAG: &str = "MaxDirectMemorySize";
    let mut scan = Scan(line);
    scan.until("direct buffer memory (")?;
    scan.until("limit: ")?;
    let setting = Setting::new(FLAG, &scan.integer()?.to_string(), false);
    run.metadata.option(&[FLAG]).is_none().then(|| run.metadata.settings.push(setting))
}

/// Numbers differ from error to error. Each becomes `N`, and an aside that holds any is cut off.
fn without_numbers(message: &[u8]) -> String {
    let has_digit = |text: &str| text.contains(|letter: char| letter.is_ascii_digit());
    let message = scan::text(message);
    let message = match message.split_once(" (") {
        Some((before, aside)) if has_digit(aside) => before,
        _ => &message,
    };
    let words = message.split_whitespace().map(|word| if has_digit(word) { "N" } else { word });
    words.collect::<Vec<_>>().join(" ")
}

/// `Metaspace (class) allocation failed for size 459`, logged just before the JVM throws.
pub(crate) fn metaspace_failure(message: &[u8]) -> Option<String> {
    let mut scan = Scan(message);
    scan.expect("Metaspace (")?;
    let part = ["class", "data"].into_iter().find(|part| scan.eat(part))?;
    scan.eat(") allocation failed").then(|| format!("Metaspace ({part}) allocation failed"))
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
