//! Turns the linker's names for functions of C++ and Rust back into those of the source.

use crate::model::limits;
use cpp_demangle::{DemangleOptions, Symbol};
use std::fmt::{self, Write};

/// A short symbol can stand for a name of any length, so writing fails at the limit on names.
#[derive(Default)]
struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() > limits::NAME_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

/// Absent for a name that is not mangled.
pub(crate) fn demangled(name: &str) -> Option<String> {
    let restored = as_rust_symbol(name);
    let symbol = restored.as_deref().unwrap_or(name);
    // macOS adds an underscore.
    let symbol = symbol.strip_prefix('_').filter(|it| it.starts_with('_')).unwrap_or(symbol);
    if !(symbol.starts_with("_Z") || symbol.starts_with("_R")) || symbol.len() > limits::NAME_BYTES
    {
        return None;
    }
    let mut text = Bounded::default();
    let written = match rustc_demangle::try_demangle(symbol) {
        Ok(rust) => write!(text, "{rust:#}"),
        Err(_) => {
            let options = DemangleOptions::new().no_return_type();
            Symbol::new(symbol).ok()?.structured_demangle(&mut text, &options)
        }
    };
    (written.is_ok() || text.0.len() > limits::NAME_BYTES).then_some(text.0)
}

/// heaptrack takes Rust's older symbols for those of C++, which leaves their escapes and their hash.
fn as_rust_symbol(name: &str) -> Option<String> {
    let hash = name.get(name.len().checked_sub(19)?..)?.strip_prefix("::h")?;
    let parts = name.split("::").map(|part| format!("{}{part}", part.len()));
    let is_hash = hash.bytes().all(|digit| digit.is_ascii_hexdigit());
    is_hash.then(|| format!("_ZN{}E", parts.collect::<String>()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_read_as_in_the_source() {
        for (symbol, name) in [
            ("_ZN6render6Bitmap11AllocPixelsEj", "render::Bitmap::AllocPixels(unsigned int)"),
            ("__Z9RunFramesi", "RunFrames(int)"),
            ("_ZN4shop4cart3add17h0123456789abcdefE", "shop::cart::add"),
            ("_RNvNtCs1234_4shop4cart3add", "shop::cart::add"),
            (
                "alloc::raw_vec::RawVec$LT$T$GT$::grow::h0123456789abcdef",
                "alloc::raw_vec::RawVec<T>::grow",
            ),
        ] {
            assert_eq!(demangled(symbol).as_deref(), Some(name));
        }
        assert_eq!(["main", "_Z9", "_Read", "i"].map(demangled), [None, None, None, None]);
    }
}
