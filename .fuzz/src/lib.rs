//! What the targets share.

use gclens::{Loader, ReportOptions, Trace};
use libfuzzer_sys::Corpus;
use std::hint::black_box;

/// Around the edges of the integer types and of the limits, in bytes, kilobytes and seconds.
const EXTREMES: [&str; 16] = [
    "0",
    "1",
    "-1",
    "4000000",
    "2147483647",
    "4294967295",
    "4600000000",
    "999999999999",
    "1125899906842623",
    "8999999999999999",
    "999999999999999999",
    "1152921504606846976",
    "9223372036854775807",
    "18446744073709551615",
    "1e308",
    "1e-308",
];

/// Makes the JSON and the text for the whole trace, and for some ranges of its first run.
pub fn report_on(trace: &Trace) {
    let render = |options: ReportOptions| {
        let report = trace.report(&options);
        black_box(report.to_string());
        report.to_json()
    };
    let time = &render(ReportOptions::new())["runs"][0]["time"];
    let Some((start, end)) = time["start_ms"].as_f64().zip(time["end_ms"].as_f64()) else { return };
    let middle = start.midpoint(end);
    for (from, to) in [(Some(middle), None), (None, Some(middle)), (Some(end), Some(end + 1.0))] {
        render(ReportOptions::new().range_ms(from, to));
    }
}

/// Makes one number extreme, or every number that follows the same text, so that sums overflow too.
/// Changing bytes at random seldom gets there.
pub fn with_extreme_numbers(text: &[u8], seed: u32) -> Option<Vec<u8>> {
    let [choice, context_bytes, place @ ..] = seed.to_le_bytes();
    let pieces: Vec<_> = text.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
    let numbers: Vec<_> = (1..pieces.len()).filter(|&at| pieces[at][0].is_ascii_digit()).collect();
    let chosen = numbers[usize::from(u16::from_le_bytes(place)).checked_rem(numbers.len())?];
    let context = pieces[chosen - 1].rchunks(1 + usize::from(context_bytes % 8)).next()?;
    let is_alike = |at: usize| context_bytes >= 128 && pieces[at - 1].ends_with(context);

    let mut changed = pieces.clone();
    for at in numbers.into_iter().filter(|&at| at == chosen || is_alike(at)) {
        changed[at] = EXTREMES[usize::from(choice) % EXTREMES.len()].as_bytes();
    }
    Some(changed.concat())
}

/// Puts a mutation in the fuzzer's buffer and gives its length. Absent when it does not fit.
pub fn store(mutation: &[u8], buffer: &mut [u8]) -> Option<usize> {
    buffer.get_mut(..mutation.len())?.copy_from_slice(mutation);
    Some(mutation.len())
}

/// Inputs that have lost their format's `magic` are not kept, so the fuzzer stays with one parser.
pub fn read_whole_and_in_pieces(magic: &[u8], bytes: &[u8]) -> Corpus {
    if !bytes.starts_with(magic) {
        return Corpus::Reject;
    }
    let [whole, cut] = [usize::MAX, 509].map(|piece_bytes| {
        let mut loader = Loader::new();
        loader.begin_file("file");
        bytes.chunks(piece_bytes).for_each(|piece| _ = loader.push(piece));
        loader.finish().map_err(|error| error.to_string())
    });
    whole.iter().for_each(report_on);
    let [whole, cut] =
        [whole, cut].map(|load| load.map(|trace| trace.report(&ReportOptions::new()).to_json()));
    assert_eq!(whole, cut);
    Corpus::Keep
}
