//! Logs that speak of collections and are no GC log, with where the real one is.

use crate::base::scan;

/// How far into a file they are looked for.
pub(in crate::load) const LINES: u64 = 1000;

const ADVICE: [(&[&str], &str); 4] = [
    (
        &["heap profile: "],
        "it is the text form of a heap profile; from Go, fetch it without ?debug=1",
    ),
    (
        &["JvmGcMonitorService", "[monitor.jvm"],
        "it is the server log of Elasticsearch or OpenSearch, which only sums collections up; \
         the GC log is logs/gc.log, beside it",
    ),
    (
        &["JvmPauseMonitor", "Detected pause in JVM or host machine"],
        "it is the log of Hadoop's pause monitor, which only estimates pauses; the GC log is the \
         file that -Xloggc or -Xlog:gc names in the daemon's options, such as HADOOP_OPTS",
    ),
    (
        &[
            "A fatal error has been detected by the Java Runtime",
            "insufficient memory for the Java Runtime",
            "GC Heap History (",
        ],
        "it is a JVM's crash report (hs_err), which times no pauses; the GC log is the file that \
         -Xloggc or -Xlog:gc names in its `Command Line`",
    ),
];

pub(in crate::load) fn advice(line: &[u8]) -> Option<&'static str> {
    let is_shown = |signs: &[&str]| signs.iter().any(|sign| scan::contains(line, sign));
    ADVICE.iter().find(|(signs, _)| is_shown(signs)).map(|&(_, advice)| advice)
}
