//! Cuts the compiled engine into parts, so that a visitor downloads only what a trace needs.
//!
//! A part is a list of pieces of one module, which `www/engine/parts.js` joins. `engine.wasm` has a
//! stub for each function of the others, which writes that part's number to address 0 and traps. No
//! function changes its index, so there is one compilation and one glue script.

use crate::module::{Function, Module};
use std::error::Error;

struct Part {
    name: &'static str,
    /// Those that are always fetched with it, as in `www/engine/parts.js`.
    needs: &'static [&'static str],
    /// It holds the functions whose names contain one of these, and what they call. Both sides of a
    /// `&` must be there, and `^` is a name's start. The last part that fits wins.
    /// `tests/browser/loading.test.js` notices a wrong cut.
    paths: &'static str,
}

const PARTS: [Part; 8] = [
    Part { name: "link", needs: &[], paths: "share::format::open" },
    Part {
        name: "analysis",
        needs: &[],
        paths: "::run_report_beside, ]::findings::, analysis::cycles::, analysis::mmu::, \
                analysis::phases::, analysis::rates::, analysis::requests::, \
                report::arenas::ArenaSection>::of, report::cycles::CycleReport, \
                report::footprint::, report::requests::",
    },
    // With all that can be asked of a log once it is open, so that a large one is never read twice.
    Part {
        name: "log",
        needs: &["analysis"],
        paths: "]::input::, load::unpack::, sniff::FileLoader, load::demux::, load::assemble::, \
                import::hotspot::, import::importer::, import::join::, import::part::, \
                import::requests::, encoding_rs::variant::, ::read_json, ::prefixes, \
                ::files_so_far, ::copy_events, ^session_push, ^session_partial, append_part, \
                ^partjob_, ]::compare::, ]::fleet::, ]::render::, report::Report, share::link::, \
                share::picture::, share::reduce::Original, share::ticket::, ::markdown, \
                share::write::, ^session_saved_page, zlib_rs::deflate",
    },
    Part {
        name: "memory",
        needs: &[],
        paths: "chart::allocations::, chart::arenas::, chart::free_lists::, chart::native::, \
                model::allocations:: & ::de::, ::measure_growth, model::arenas:: & ::de::, \
                findings::footprint::, AllocationReport & ::de::, SuspectReport & ::de::, \
                report::arenas::ArenaLists, report::arenas::tables::, \
                report::free_lists::PoolReport, report::native::growth::, \
                report::native::SnapshotReport, rustc_demangle::",
    },
    Part {
        name: "formats",
        needs: &["analysis", "log", "memory"],
        paths: "]::accumulate::, import::android::, import::chakra::, import::events::, \
                import::go::, import::hotspot::nmt::, import::mmgc::, import::native::, \
                import::openj9::, import::spidermonkey::, import::v8::",
    },
    Part {
        name: "binary",
        needs: &["analysis", "log", "memory", "formats"],
        paths: "import::dotnet::nettrace::, import::go::pprof::, import::go::trace::, \
                import::hotspot::jfr::, import::native::heaptrack::, cpp_demangle, ruzstd",
    },
    // What passes whole files between workers.
    Part {
        name: "files",
        needs: &["analysis", "log"],
        paths: "::encode_files, ::decode_files, adopt_file, ^filejob_, ::next_turn",
    },
    // What only the npm package calls.
    Part {
        name: "package",
        needs: &["link", "analysis", "log", "memory", "formats", "binary"],
        paths: "query::job::Job, web::package::, ^job_",
    },
];
/// A smaller function stays with its callers. Such ones look at a file's first bytes or at an empty
/// section, or stand for several that the compiler found to be equal.
const LEAST_BYTES: usize = 1000;
/// JavaScript or a pointer calls these, so they have no callers to stay with.
const ENTRIES: &str = "^job_, ^partjob_, ^filejob_, ^session_, ::FileImporters>::, ::PartParser>::, \
                       importer::importers::, ::Sink>::, ::Container>::, jfr::jvm::, cpp_demangle";
const LEAST_ENTRY_BYTES: usize = 100;
/// These are small, but would keep much code with their callers.
const GATES: &str = "Session>::next_turn, ::encode_files, ::decode_files";
/// These are asked whether a line or a file is theirs, and so come with the first reader.
const DETECTORS: &str = "logcat::message::, spidermonkey::text::Opening, import:: & ::detect, \
                         import:: & ::FORMAT::";
/// A link has a runtime's words, and must understand them.
const INTERPRETERS: &str = "::meaning::, ::interpret";
/// The tables of legacy encodings. Files are UTF-8 or UTF-16.
const UNUSED_DATA: &str = "11encoding_rs4data";
const MAGIC: &[u8] = b"\0asm\x01\0\0\0";

/// Its name and its bytes.
type File = (String, Vec<u8>);

pub fn split(wasm: &[u8]) -> Result<Vec<File>, Box<dyn Error>> {
    let module = Module::read(wasm)?;
    let (is_first, contents) = contents(&module);
    let imports = module.functions.iter().take_while(|it| it.body.is_empty()).count();
    let place = |index: usize| 2 + index - imports;
    let bodies = |holds: &[bool]| -> Vec<u8> {
        let mut held: Vec<_> = (imports..holds.len()).filter(|&index| holds[index]).collect();
        // Like functions side by side compress better.
        held.sort_by_key(|&index| module.functions[index].name);
        held.into_iter().flat_map(|it| piece(place(it), module.functions[it].body)).collect()
    };
    let mut first = [piece(0, module.head), piece(1, &data_section(&module))].concat();
    for index in (imports..is_first.len()).filter(|&index| !is_first[index]) {
        let number = contents.iter().position(|holds| holds[index]).map_or(0, |at| at as u8 + 1);
        first.extend(piece(place(index), &stub(number)));
    }
    first.extend(bodies(&is_first));
    let others = PARTS.iter().zip(&contents);
    let others = others.map(|(part, holds)| file(&format!("engine.{}", part.name), &bodies(holds)));
    Ok(others.chain([file("engine", &first)]).collect())
}

/// For each function, whether `engine.wasm` holds it, and the same for each other part.
fn contents(module: &Module<'_>) -> (Vec<bool>, Vec<Vec<bool>>) {
    let owners: Vec<_> = module.functions.iter().map(owner).collect();
    let with_first = |count| module.reached(&module.roots, |index| owners[index] < Some(count));
    let (is_first, mut contents) = (with_first(0), Vec::<Vec<bool>>::new());
    for (at, part) in PARTS.iter().enumerate() {
        let needed = PARTS.iter().zip(&contents).filter(|it| part.needs.contains(&it.0.name));
        let present: Vec<_> = needed.map(|it| it.1).chain([&is_first]).collect();
        let (before, after) = (with_first(at), with_first(at + 1));
        let is_new = |index: usize| after[index] && !before[index];
        let new: Vec<_> = (0..owners.len()).filter(|&index| is_new(index)).collect();
        // It repeats the helpers that it shares with a part which it does not need.
        let is_helper = |it: usize| owners[it].is_none() && !present.iter().any(|holds| holds[it]);
        contents.push(module.reached(&new, |index| is_new(index) || is_helper(index)));
    }
    (is_first, contents)
}

/// The index of its part.
fn owner(function: &Function<'_>) -> Option<usize> {
    let name = format!("^{}", function.name);
    let has_all = |path: &str| path.split(" & ").all(|words| name.contains(words));
    let fits = |paths: &str| paths.split(", ").any(has_all);
    let least_bytes = if fits(ENTRIES) { LEAST_ENTRY_BYTES } else { LEAST_BYTES };
    let is_small = function.body.len() < least_bytes && !fits(GATES);
    let named = |part: &Part| if fits(DETECTORS) { part.name == "log" } else { fits(part.paths) };
    PARTS.iter().rposition(|part| !is_small && !fits(INTERPRETERS) && named(part))
}

/// No locals; `i32.const 0`, `i32.const`, `i32.store8`, `unreachable`, `end`.
fn stub(part: u8) -> [u8; 10] {
    [0x00, 0x41, 0x00, 0x41, part, 0x3a, 0x00, 0x00, 0x00, 0x0b]
}

/// Place 0 is for the sections before the code, 1 for those after it, and the rest for functions.
fn piece(place: usize, bytes: &[u8]) -> Vec<u8> {
    [leb128(place), sized(bytes)].concat()
}

/// The pieces are the custom section of an empty module, since hosts compress WebAssembly.
fn file(name: &str, pieces: &[u8]) -> File {
    let section = [&[0], pieces].concat();
    (format!("{name}.wasm"), [MAGIC, &[0], &leb128_padded(section.len()), &section].concat())
}

/// As one segment.
fn data_section(module: &Module<'_>) -> Vec<u8> {
    let start = module.segments.iter().map(|it| it.address).min().unwrap_or(0);
    let mut image = Vec::new();
    for segment in module.segments.iter().filter(|it| !it.symbol.contains(UNUSED_DATA)) {
        let range = segment.address - start..segment.address - start + segment.bytes.len();
        image.resize(image.len().max(range.end), 0);
        image[range].copy_from_slice(segment.bytes);
    }
    let at_start = [&[0x41], &leb128_padded(start)[..], &[0x0b]].concat();
    [vec![11], sized(&[vec![1, 0], at_start, sized(&image)].concat())].concat()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&leb128(bytes.len()), bytes].concat()
}

fn leb128(value: usize) -> Vec<u8> {
    match value {
        0..0x80 => vec![value as u8],
        _ => [vec![value as u8 | 0x80], leb128(value >> 7)].concat(),
    }
}

fn leb128_padded(value: usize) -> [u8; 5] {
    std::array::from_fn(|at| (value >> (7 * at)) as u8 & 0x7f | if at < 4 { 0x80 } else { 0 })
}
