//! The names of files and folders.

/// Each path without the folders at either end that all of them share.
pub(crate) fn differing_parts(paths: &[&str]) -> Vec<String> {
    let mut paths: Vec<Vec<_>> =
        paths.iter().map(|path| path.split(['/', '\\']).collect()).collect();
    for _ in 0..2 {
        while let Some(&last) = paths.first().and_then(|first| first.last())
            && paths.iter().all(|path| path.last() == Some(&last))
        {
            paths.iter_mut().for_each(|path| path.truncate(path.len() - 1));
        }
        paths.iter_mut().for_each(|path| path.reverse());
    }
    paths.iter().map(|path| path.join("/")).collect()
}

/// Empty for a bare name.
pub(crate) fn folder_of(path: &str) -> &str {
    path.rsplit_once(['/', '\\']).map_or("", |parts| parts.0)
}

/// The name without what rotation and packing add: `gc.log` for `gc.log.2.gz`.
pub(crate) fn before_rotation(name: &str) -> &str {
    let ends = [".log", ".txt", ".xml", ".out"].map(|it| name.find(it).map(|at| at + it.len()));
    let plain = || name.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix('.');
    ends.into_iter().flatten().min().map(|end| &name[..end]).or_else(plain).unwrap_or(name)
}
