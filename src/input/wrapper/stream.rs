//! Tells who wrote a line from the words of its prefix: all but stamps, levels and threads.

use crate::base::scan::{self, Scan};

const NAME_BYTES: usize = 256;

/// The words of `prefix` that may name a writer. A process id counts as one: `java[812]`.
pub(super) fn words(prefix: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_separator = |byte: &u8| b" \t|:,;=[]<>\"".contains(byte);
    let mut previous: &[u8] = &[];
    prefix.split_inclusive(is_separator).filter_map(move |part| {
        let word =
            part.split_last().filter(|(last, _)| is_separator(last)).map_or(part, |cut| cut.1);
        let is_process_id = matches!(
            (std::mem::replace(&mut previous, part), part),
            ([.., b'a'..=b'z', b'['], [b'0'..=b'9', .., b']'])
        );
        (is_process_id || is_name(word)).then_some(word)
    })
}

/// All the words of `prefix` that may name a writer.
pub(crate) fn writer(prefix: &[u8]) -> Vec<u8> {
    words(prefix).collect::<Vec<_>>().join(&b' ')
}

/// Whether the prefix is kubectl's `[pod/NAME/CONTAINER]` or Compose's `NAME |`, whose first word is
/// a writer's name however many writers there are.
pub(super) fn starts_with_name(prefix: &[u8]) -> bool {
    let mut scan = Scan(prefix);
    let is_name = is_name(scan.take_while(|byte| byte != b' '));
    prefix.starts_with(b"[pod/") || is_name && scan.spaces() > 0 && scan.eat("|")
}

pub(super) fn append(name: &mut Vec<u8>, word: &[u8]) {
    if name.len() + word.len() < NAME_BYTES {
        name.extend((!name.is_empty()).then_some(b' '));
        name.extend_from_slice(word);
    }
}

fn is_name(word: &[u8]) -> bool {
    let is_number = matches!(word, [b'0'..=b'9' | b'+', ..]);
    let names_something = |letters: &[u8]| match letters.len() {
        0 => false,
        // A unit, or the T and the Z of a stamp.
        1 | 2 if is_number => false,
        _ => !is_log_word(letters),
    };
    word.split(|byte| !byte.is_ascii_alphabetic()).any(names_something)
        && !word.starts_with(b"(")
        && !scan::contains(word, "hread")
}

fn is_log_word(letters: &[u8]) -> bool {
    const WORDS: &[&str] = &[
        "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec", "mon",
        "tue", "wed", "thu", "fri", "sat", "sun", "am", "pm", "utc", "gmt", "trace", "debug",
        "info", "notice", "status", "warn", "warning", "error", "severe", "fatal", "stdout",
        "stderr", "out", "err", "level",
    ];
    // Levels, and containerd's tags, as one letter.
    matches!(letters, [b'D' | b'I' | b'W' | b'E' | b'F' | b'P'])
        || WORDS.iter().any(|word| letters.eq_ignore_ascii_case(word.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_what_stays_the_same_for_one_writer() {
        for (prefix, name) in [
            ("Mar 04 10:00:00 web-1 java[812]: ", "web-1 java 812"),
            ("[pod/web-7d4/app] 2026-03-04T10:00:00.01Z ", "pod/web-7d4/app"),
            ("INFO   | jvm 1    | 2026/03/04 10:00:00 | ", "jvm"),
            ("04-Mar-2026 10:00:00,123 ERROR [stderr] (Thread-4) +12ms ", ""),
        ] {
            assert_eq!(writer(prefix.as_bytes()), name.as_bytes());
        }
    }
}
