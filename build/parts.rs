//! Cuts the compiled engine into parts, so that a visitor downloads only what a trace needs.
//!
//! A part is a list of pieces of one module, which `www/engine/parts.js` joins. `engine.wasm` has a
//! stub for each function of the others, which writes that part's number to address 0 and traps. No
//! function changes its index and no data its address, so there is one compilation and one glue
//! script, and a module with more parts can go on with the memory of one with fewer.

use crate::graph::Graph;
use crate::module::{Function, Module, Segment};
use rustc_demangle::demangle;
use std::error::Error;

struct Part {
    name: &'static str,
    /// Those that are always fetched with it, as in `www/engine/parts.js`.
    needs: &'static [&'static str],
    /// It holds the functions whose names contain one of these, and what they use. Both sides of a
    /// `&` must be there, and `^` is a name's start. The last part that fits wins.
    /// `tests/browser/loading.test.js` notices a wrong cut.
    paths: &'static str,
}

const PARTS: [Part; 9] = [
    Part { name: "link", needs: &[], paths: "share::format::open" },
    Part {
        name: "analysis",
        needs: &[],
        paths: "::run_report_beside, ]::findings::, analysis::cycles::, analysis::mmu::, \
                analysis::phases::, analysis::rates::, analysis::requests::, \
                report::arenas::ArenaSection>::of, report::cycles::CycleReport, \
                report::footprint::, report::requests::",
    },
    // With all that the end of a load runs, so that a large log is never read twice.
    Part {
        name: "log",
        needs: &["analysis"],
        paths: "]::input::, load::unpack::, sniff::FileLoader, load::demux::, load::assemble::, \
                import::hotspot::, import::importer::, import::join::, import::part::, \
                import::requests::, encoding_rs::variant::, ::prefixes, ::files_so_far, \
                ::copy_events, ^session_push, ^session_partial, append_part, ^partjob_, \
                sniff::fingerprint::, ]::fleet::, chart::fleet::",
    },
    // A running worker takes it up, before the calls that `www/engine/engine.js` lists.
    Part {
        name: "share",
        needs: &[],
        paths: "format::read_json, ]::compare::, chart::compare::, ]::fleet:: & ::de::, \
                ]::render::, report::Report, share::link::, share::picture::, share::ticket::, \
                share::reduce::Original, share::write::, ::markdown, ^session_saved_page, \
                zlib_rs::deflate",
    },
    Part {
        name: "memory",
        needs: &[],
        paths: "chart::allocations::, chart::arenas::, chart::footprint::, chart::free_lists::, \
                chart::native::, ::measure_growth, findings::footprint::, rustc_demangle, \
                model::allocations:: & ::de::, model::arenas:: & ::de::, \
                model::suspects:: & ::de::, NativeDetail & ::de::, AllocationReport & ::de::, \
                SuspectReport & ::de::, report::arenas::ArenaLists, report::arenas::tables::, \
                report::free_lists::PoolReport, free_lists::SnapshotReport, PoolReading, \
                report::native::growth::, report::native::SnapshotReport, ::flame_focus, \
                ::thread_table, ::waste_table, ::heat_map_table, readings::merged, \
                AllocationReport>::with_figures, Session>::arena_threads",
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
        needs: &["link", "analysis", "log", "share", "memory", "formats", "binary"],
        paths: "query::job::Job, web::package::, ^job_",
    },
];
/// A smaller function stays with its callers. Such ones look at a file's first bytes or at an empty
/// section, or stand for several that the compiler found to be equal.
const LEAST_BYTES: usize = 1000;
/// These move at any size, since they would keep much code or data with their callers.
const GATES: &str = "^job_, ^partjob_, ^filejob_, ^session_, importer::importers::, \
                     Session>::next_turn, ::encode_files, ::decode_files, Fingerprint>::push, \
                     tree::checksum, tree::find";
/// These are asked whether a line or a file is theirs, and so come with the first reader.
const DETECTORS: &str = "logcat::message::, spidermonkey::text::Opening, import:: & ::detect, \
                         import:: & ::FORMAT::";
/// A link has a runtime's words, and must understand them.
const INTERPRETERS: &str = "::meaning::, ::interpret";
/// The tables of legacy encodings. Files are UTF-8 or UTF-16.
const UNUSED_DATA: &str = "11encoding_rs4data";
/// The places of pieces. The head is the sections before the code, and data may have many pieces.
const HEAD: usize = 0;
const CONSTANTS: usize = 1;
const VARIABLES: usize = 2;
const FIRST_FUNCTION: usize = 3;
const MAGIC: &[u8] = b"\0asm\x01\0\0\0";

/// Its name and its bytes.
type File = (String, Vec<u8>);

pub fn split(wasm: &[u8], linked: &[u8]) -> Result<Vec<File>, Box<dyn Error>> {
    let module = Module::read(wasm)?;
    let (is_first, contents) = contents(&module, &Graph::of(&module, linked)?);
    let count = module.functions.len();
    let imports = module.functions.iter().take_while(|it| it.body.is_empty()).count();
    let place = |index: usize| FIRST_FUNCTION + index - imports;
    let pieces = |holds: &[bool]| -> Vec<u8> {
        let mut held: Vec<_> = (imports..count).filter(|&index| holds[index]).collect();
        // Like functions side by side compress better.
        held.sort_by_cached_key(|&index| demangle(module.functions[index].name).to_string());
        let bodies = held.into_iter().flat_map(|it| piece(place(it), module.functions[it].body));
        let is_held = |at: usize| holds[count + at] && module.segments[at].is_constant();
        bodies.chain(data(CONSTANTS, &module.segments, is_held)).collect()
    };
    let mut first = piece(HEAD, module.head);
    let is_variable = |it: &Segment<'_>| !it.is_constant() && it.bytes.iter().any(|&byte| byte > 0);
    first.extend(data(VARIABLES, &module.segments, |at| is_variable(&module.segments[at])));
    for index in (imports..count).filter(|&index| !is_first[index]) {
        let number = contents.iter().position(|holds| holds[index]).map_or(0, |at| at as u8 + 1);
        first.extend(piece(place(index), &stub(number)));
    }
    first.extend(pieces(&is_first));
    let others = PARTS.iter().zip(&contents);
    let others = others.map(|(part, holds)| file(&format!("engine.{}", part.name), &pieces(holds)));
    Ok(others.chain([file("engine", &first)]).collect())
}

/// For each node, whether `engine.wasm` holds it, and the same for each other part.
fn contents(module: &Module<'_>, graph: &Graph) -> (Vec<bool>, Vec<Vec<bool>>) {
    let functions = module.functions.iter().map(owner);
    let owners: Vec<_> = functions.chain(module.segments.iter().map(|_| None)).collect();
    let with_first = |count| graph.reached(&graph.roots, |index| owners[index] < Some(count));
    let (is_first, mut contents) = (with_first(0), Vec::<Vec<bool>>::new());
    for (at, part) in PARTS.iter().enumerate() {
        let needed = PARTS.iter().zip(&contents).filter(|it| part.needs.contains(&it.0.name));
        let present: Vec<_> = needed.map(|it| it.1).chain([&is_first]).collect();
        let (before, after) = (with_first(at), with_first(at + 1));
        let is_new = |index: usize| after[index] && !before[index];
        let new: Vec<_> = (0..owners.len()).filter(|&index| is_new(index)).collect();
        // It repeats the helpers and the data that it shares with a part which it does not need.
        let is_helper = |it: usize| owners[it].is_none() && !present.iter().any(|holds| holds[it]);
        contents.push(graph.reached(&new, |index| is_new(index) || is_helper(index)));
    }
    (is_first, contents)
}

/// The index of its part.
fn owner(function: &Function<'_>) -> Option<usize> {
    let name = format!("^{}", demangle(function.name));
    let has_all = |path: &str| path.split(" & ").all(|words| name.contains(words));
    let fits = |paths: &str| paths.split(", ").any(has_all);
    let is_small = function.body.len() < LEAST_BYTES && !fits(GATES);
    let named = |part: &Part| if fits(DETECTORS) { part.name == "log" } else { fits(part.paths) };
    PARTS.iter().rposition(|part| !is_small && !fits(INTERPRETERS) && named(part))
}

/// No locals; `i32.const 0`, `i32.const`, `i32.store8`, `unreachable`, `end`.
fn stub(part: u8) -> [u8; 10] {
    [0x00, 0x41, 0x00, 0x41, part, 0x3a, 0x00, 0x00, 0x00, 0x0b]
}

fn piece(place: usize, bytes: &[u8]) -> Vec<u8> {
    [leb128(place), sized(bytes)].concat()
}

/// The pieces are the custom section of an empty module, since hosts compress WebAssembly.
fn file(name: &str, pieces: &[u8]) -> File {
    let section = [&[0], pieces].concat();
    (format!("{name}.wasm"), [MAGIC, &[0], &leb128_padded(section.len()), &section].concat())
}

/// A piece for each row of neighbours that are held.
fn data(place: usize, segments: &[Segment<'_>], is_held: impl Fn(usize) -> bool) -> Vec<u8> {
    let mut all: Vec<_> = segments
        .iter()
        .enumerate()
        .map(|(at, it)| (it, is_held(at) && !it.symbol.contains(UNUSED_DATA)))
        .collect();
    all.sort_by_key(|it| it.0.address);
    let as_one = |row: &[(&Segment<'_>, bool)]| {
        let (start, mut image) = (row[0].0.address, Vec::new());
        for (segment, _) in row {
            image.resize(segment.address - start, 0);
            image.extend(segment.bytes);
        }
        // Active; `i32.const`, `end`.
        piece(place, &[&[0, 0x41], &leb128_padded(start)[..], &[0x0b], &sized(&image)].concat())
    };
    all.split(|it| !it.1).filter(|row| !row.is_empty()).flat_map(as_one).collect()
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
