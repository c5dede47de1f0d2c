//! Reads DHAT's frames, and tells the allocator's from the program's.

use crate::base::scan::Scan;
use crate::model::allocations::Frame;

/// `0x1091C2: grow (sites.c:11)`, with a column after the line, or `(in /path/library)`, or neither.
pub(super) fn frame(text: &str) -> Frame {
    let address = Scan(text.as_bytes()).hex().filter(|_| text.starts_with("0x"));
    let (Some(address), Some((_, symbol))) = (address, text.split_once(": ")) else {
        return Frame::named(text);
    };
    let located = symbol.strip_suffix(')').and_then(|symbol| {
        if let Some((name, library)) = symbol.rsplit_once(" (in ") {
            return Some((name, Some(library), None));
        }
        let (name, place) = symbol.rsplit_once(" (")?;
        let (file, last) = without_number(place)?;
        let (file, line) = without_number(file).unwrap_or((file, last));
        Some((name, Some(file).filter(|&file| file != "???"), Some(line).filter(|&line| line > 0)))
    });
    let (name, file, line) = located.unwrap_or((symbol, None, None));
    let name = if name == "???" { Frame::at(address).name } else { name.to_owned() };
    Frame { name, address: Some(address), file: file.map(str::to_owned), line, ..Frame::default() }
}

fn without_number(place: &str) -> Option<(&str, u64)> {
    let (rest, number) = place.rsplit_once(':')?;
    Some((rest, number.parse().ok()?))
}

fn is_allocator(frame: &Frame) -> bool {
    const PREFIXES: [&str; 6] =
        ["operator new", "__rust_", "__rg_", "__rustc::", "<dhat::", "dhat::"];
    let is_valgrind = |file: &str| file.contains("vgpreload_") || file == "vg_replace_malloc.c";
    frame.file.as_deref().is_some_and(is_valgrind)
        || PREFIXES.iter().any(|prefix| frame.name.starts_with(prefix))
}

/// The containers of Rust and C++ allocate for their callers.
pub(in crate::import) fn is_library(frame: &Frame) -> bool {
    const NAMESPACES: [&str; 5] = ["alloc", "core", "std", "hashbrown", "__gnu_cxx"];
    // The first path in the name: that of a type before its trait, or of a function.
    let namespace = frame.name.split('(').next().and_then(|name| name.split_once("::"));
    let namespace = namespace.and_then(|(before, _)| before.rsplit([' ', '<', '&']).next());
    // Only the library has methods on a primitive type, as in `<[u8]>::to_vec`.
    let is_primitive = |namespace: &str| frame.name.starts_with('<') && namespace.ends_with('>');
    is_allocator(frame) || namespace.is_some_and(|it| NAMESPACES.contains(&it) || is_primitive(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_give_their_function_and_place() {
        for (text, expected) in [
            ("0x1091C2: grow (sites.c:11)", "grow (sites.c:11)"),
            ("0x10: f(int (*)(char)) (in /lib/a (old).so)", "f(int (*)(char)) (/lib/a (old).so)"),
            (r"0x10: app::main (C:\src\main.rs:34:49)", r"app::main (C:\src\main.rs:34)"),
            ("0xAB: ??? (???:0:0)", "0xab"),
            ("0xAB: ???", "0xab"),
            ("[root]", "[root]"),
        ] {
            assert_eq!(frame(text).to_string(), expected);
        }
    }

    #[test]
    fn a_function_that_only_takes_a_library_type_is_the_programs() {
        let names = [
            "<T as alloc::slice::ConvertVec>::to_vec",
            "<[u8]>::to_vec_in::<alloc::alloc::Global>",
            "void std::vector<int>::_M_realloc_insert(int&&)",
            "parse(std::string const&)",
            "<app::Index as core::clone::Clone>::clone",
        ];
        assert_eq!(
            names.map(|name| is_library(&Frame::named(name))),
            [true, true, true, false, false]
        );
    }
}
