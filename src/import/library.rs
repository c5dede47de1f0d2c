//! Tells the frames of allocators and standard libraries from the program's own.

use super::native::dhat;
use crate::accumulate::allocations::is_mmgc_allocator;
use crate::model::allocations::Frame;
use crate::model::{Run, Runtime};

const JAVA: [&str; 7] = ["java.", "javax.", "jdk.", "sun.", "com.sun.", "kotlin.", "scala."];
/// How the JVM gets native memory for itself.
const HOTSPOT: [&str; 12] = [
    "AllocateHeap",
    "ReallocateHeap",
    "os::malloc",
    "os::realloc",
    "os::strdup",
    "ChunkPool::allocate",
    "Chunk::operator new",
    "Arena::",
    "CHeapObj",
    "ResourceObj::operator new",
    "AnyObj::operator new",
    "GrowableArrayCHeapAllocator::",
];
const DOTNET: [&str; 3] = ["System.", "Microsoft.", "Internal."];
/// A module's path need not have a dot, so the standard packages go by their names.
const GO: &str = "archive bufio bytes compress container context crypto database encoding errors fmt \
                  hash html image internal io log maps math mime net os path reflect regexp runtime \
                  slices sort strconv strings sync syscall testing text time unicode unique vendor";

pub(super) fn mark(run: &mut Run) {
    let sites = run.allocations.iter_mut().flat_map(|profile| &mut profile.stacks.frames);
    for frame in sites.chain(run.suspects.iter_mut().flat_map(|suspect| &mut suspect.frames)) {
        frame.is_allocator = is_library(frame, run.runtime);
    }
    let native = run.native.iter_mut().filter_map(|snapshot| snapshot.detail.as_mut());
    for frame in native.flat_map(|detail| &mut detail.stacks.frames) {
        frame.is_allocator = HOTSPOT.iter().any(|start| frame.name.starts_with(start));
    }
}

pub(super) fn is_java(name: &str) -> bool {
    JAVA.iter().any(|start| name.starts_with(start))
}

fn is_library(frame: &Frame, runtime: Runtime) -> bool {
    match runtime {
        Runtime::HotSpot => is_java(&frame.name),
        Runtime::DotNet => {
            !frame.has_symbol() || DOTNET.iter().any(|it| frame.name.starts_with(it))
        }
        Runtime::Go => {
            let package = frame.name.split(['.', '/']).next();
            GO.split(' ').any(|standard| Some(standard) == package)
        }
        Runtime::Mmgc | Runtime::Custom => is_mmgc_allocator(frame),
        Runtime::Native => dhat::frames::is_library(frame) || wraps_malloc(&frame.name),
        _ => false,
    }
}

/// `xmalloc`, `g_realloc` or `Perl_safesysmalloc`.
fn wraps_malloc(name: &str) -> bool {
    let function = name.split('(').next().unwrap_or(name);
    ["malloc", "calloc", "realloc", "strdup"].iter().any(|end| function.ends_with(end))
}
