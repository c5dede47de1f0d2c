//! Sizes as people type them.

use crate::base::scan::Scan;

/// No process runs in less, so a smaller number has lost its unit.
const LEAST_BYTES: u64 = 1 << 20;
/// The page keeps sizes in its address as exact doubles.
const MOST_BYTES: u64 = 512 << 40;

/// Bytes, or a number with a unit as Java, Docker, Kubernetes or `/proc` write it: `512m`, `2Gi`,
/// `1.5 GiB`, `792492 kB`. Every unit is binary.
pub(crate) fn parse_size(text: &str) -> Result<u64, String> {
    let text = text.trim();
    match bytes_of(text) {
        None => Err(format!("\"{text}\" is not a size such as 2GiB or 512m")),
        Some(..LEAST_BYTES) => Err(format!("\"{text}\" is below 1 MiB; give a unit, as in 512m")),
        Some(bytes @ ..=MOST_BYTES) => Ok(bytes),
        Some(_) => Err(format!("\"{text}\" is above 512 TiB")),
    }
}

fn bytes_of(text: &str) -> Option<u64> {
    // `1,024m` is a thousand to some and one to others.
    if text.contains(',') {
        return None;
    }
    let lower_case = text.to_ascii_lowercase();
    let mut scan = Scan(lower_case.as_bytes());
    let number = scan.decimal()?;
    scan.spaces();
    let shift = match scan.0.strip_suffix(b"b").unwrap_or(scan.0) {
        b"" => 0,
        b"k" | b"ki" => 10,
        b"m" | b"mi" => 20,
        b"g" | b"gi" => 30,
        b"t" | b"ti" => 40,
        _ => return None,
    };
    number.times(1 << shift)?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_is_read() {
        for text in ["1536m", "1536Mi", "1.5GiB", " 1.5 gb ", "1572864 kB", "1610612736"] {
            assert_eq!(parse_size(text), Ok(1536 << 20), "{text}");
        }
    }

    #[test]
    fn a_doubtful_size_is_refused_and_quoted() {
        for text in ["", "lots", "-1g", "2g!", "1,024m", "512", "0g", "600t", "99999999999t"] {
            assert!(parse_size(text).unwrap_err().starts_with(&format!("\"{text}\" is ")));
        }
    }
}
