// Traces to try. Each is what the named runtime's own code printed under a test workload.

/**
 * @typedef {object} Sample
 * @property {string} id
 * @property {string} title
 * @property {string} about
 * @property {string[]} files in samples/
 * @property {string[]} [baseline] files to compare them with
 * @property {string} [view] parameters of the fragment to open it with
 */

/** @type {Sample[]} */
export const SAMPLES = [
  {
    id: "g1-leak",
    title: "Java, G1",
    about: "A leak that ends in full collections",
    files: ["jdk21-g1-leak.log.gz"],
  },
  {
    id: "zgc",
    title: "Java, ZGC",
    about: "Short pauses, long stalls",
    files: ["jdk11-zgc.log.gz"],
  },
  {
    id: "requests",
    title: "Slow requests",
    about: "Which of them GC stopped",
    files: ["shop-gc.log.gz", "shop-client.jtl.gz"],
    view: "slow=100",
  },
  { id: "fleet", title: "Twelve replicas", about: "Which one is bad", files: ["pods.tar.gz"] },
  {
    id: "jfr",
    title: "Java Flight Recorder",
    about: "The line that leaks, and what holds it",
    files: ["jdk21-leak.jfr.gz"],
  },
  { id: "dotnet", title: ".NET", about: "Who allocated in each spike", files: ["net8-sites.nettrace.gz"] },
  { id: "node", title: "Node.js", about: "Scavenges and a growing heap", files: ["node20-leak.log.gz"] },
  { id: "go", title: "Go", about: "A service at steady load", files: ["go1.26-steady.log.gz"] },
  {
    id: "pprof",
    title: "Go heap profiles",
    about: "What grew between two",
    files: ["go1.26-heap-1.pb.gz", "go1.26-heap-2.pb.gz"],
  },
  {
    id: "spidermonkey",
    title: "SpiderMonkey",
    about: "Slices, resets and phases",
    files: ["spidermonkey102.log.gz"],
  },
  {
    id: "comparison",
    title: "Before and after",
    about: "A larger young generation",
    files: ["young-256m.log.gz"],
    baseline: ["young-16m.log.gz"],
  },
  {
    id: "footprint",
    title: "Java in a container",
    about: "A healthy heap, yet at the limit",
    files: ["footprint-gc.log.gz", "footprint-nmt.txt.gz", "footprint-malloc-info.xml.gz"],
    // The resident size is the process's VmRSS just after the last snapshots.
    view: "limit=817889280&resident=811511808&section=footprint",
  },
  {
    id: "native",
    title: "Java native memory",
    about: "Direct buffers that leak",
    files: ["nmt-series.txt.gz"],
  },
  {
    id: "memory-file",
    title: "ZGC's heap file",
    about: "A memory map, and call sites",
    files: ["nmt-zgc-detail.txt.gz"],
  },
  {
    id: "free-lists",
    title: "OpenJ9 free lists",
    about: "A heap that fragments",
    files: ["openj9-free-lists.txt.gz"],
  },
  {
    id: "arenas",
    title: "ChakraCore arenas",
    about: "Three threads side by side",
    files: ["chakra-three-threads.txt.gz"],
    view: "run=3",
  },
  {
    id: "allocations",
    title: "MMgc allocations",
    about: "Packages, categories and stacks",
    files: ["mmgc.txt.gz"],
  },
  {
    id: "mark-sweep",
    title: "Your own collector",
    about: "Mark and sweep, from Rust",
    files: ["mark-sweep.jsonl.gz"],
  },
  {
    id: "printf",
    title: "Your own allocator",
    about: "Recorded with printf alone",
    files: ["printf-only.jsonl.gz"],
  },
];
