// Generated from src/import. See docs/development.md.

export const FORMATS = [
  {
    "recording": "printf(\"{\\\"gclens\\\": 1, \\\"name\\\": \\\"my allocator\\\"}\\n\");",
    "runtime": "Custom",
    "title": "Event stream of your own collector or allocator"
  },
  {
    "recording": "java '-Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags' ...",
    "runtime": "HotSpot",
    "title": "GC log, JDK 9 and later"
  },
  {
    "recording": "java -Xloggc:gc.log -XX:+PrintGCDetails -XX:+PrintGCDateStamps -XX:+PrintGCApplicationStoppedTime",
    "runtime": "HotSpot",
    "title": "GC log, JDK 8 and older"
  },
  {
    "recording": "java -XX:NativeMemoryTracking=detail ...; jcmd PID VM.native_memory detail >> nmt.txt",
    "runtime": "HotSpot",
    "title": "Native Memory Tracking report"
  },
  {
    "recording": "java -XX:StartFlightRecording=filename=app.jfr -jar app.jar",
    "runtime": "HotSpot",
    "title": "Flight Recorder file"
  },
  {
    "recording": "java -Xverbosegclog:gc.xml",
    "runtime": "OpenJ9",
    "title": "Verbose GC log"
  },
  {
    "recording": "-Xtgc:freeListSummary,file=free-lists.txt",
    "runtime": "OpenJ9",
    "title": "Free list summary"
  },
  {
    "recording": "node --trace-gc app.js > gc.log",
    "runtime": "V8",
    "title": "GC log of Node, Deno or Chrome"
  },
  {
    "recording": "node --trace-event-categories v8,disabled-by-default-v8.gc app.js",
    "runtime": "V8",
    "title": "Trace events of Chrome, DevTools or Node"
  },
  {
    "recording": "node --trace-zone-stats app.js > zones.jsonl",
    "runtime": "V8",
    "title": "Zone statistics"
  },
  {
    "recording": "node --heap-prof app.js",
    "runtime": "V8",
    "title": "Sampling heap profile"
  },
  {
    "recording": "MOZ_GCTIMER=gc.log js app.js",
    "runtime": "SpiderMonkey",
    "title": "GC timer log"
  },
  {
    "recording": "Save each garbage-collection-statistics notification as one line",
    "runtime": "SpiderMonkey",
    "title": "GC statistics as JSON"
  },
  {
    "recording": "JS_GC_PROFILE=0 JS_GC_PROFILE_NURSERY=0 js app.js 2> gc.log",
    "runtime": "SpiderMonkey",
    "title": "GC profile tables"
  },
  {
    "recording": "MOZ_PROFILER_STARTUP=1 MOZ_PROFILER_SHUTDOWN=profile.json firefox",
    "runtime": "SpiderMonkey",
    "title": "Firefox Profiler recording"
  },
  {
    "recording": "GODEBUG=gctrace=1 ./program 2> gc.log",
    "runtime": "Go",
    "title": "GC trace"
  },
  {
    "recording": "curl -o app.trace 'http://localhost:6060/debug/pprof/trace?seconds=15'",
    "runtime": "Go",
    "title": "execution trace"
  },
  {
    "recording": "curl -o heap.pb.gz 'http://localhost:6060/debug/pprof/heap?gc=1'",
    "runtime": "Go",
    "title": "pprof heap profile"
  },
  {
    "recording": "dotnet-trace collect -p PID --profile gc-verbose",
    "runtime": ".NET",
    "title": "EventPipe trace (nettrace)"
  },
  {
    "recording": "adb logcat -v threadtime -v year > gc.log",
    "runtime": "Android",
    "title": "logcat"
  },
  {
    "recording": "ch -TraceMemory:All script.js > memory.txt",
    "runtime": "ChakraCore",
    "title": "Memory profile"
  },
  {
    "recording": "MMGC_PROFILE=1 avmshell -memstats program.abc > profile.txt",
    "runtime": "MMgc",
    "title": "MMgc memory profile"
  },
  {
    "recording": "malloc_info(0, stderr);",
    "runtime": "Native",
    "title": "glibc malloc_info()"
  },
  {
    "recording": "MALLOC_CONF=stats_print:true,stats_print_opts:J ./program 2> jemalloc.json",
    "runtime": "Native",
    "title": "jemalloc statistics"
  },
  {
    "recording": "valgrind --tool=dhat --dhat-out-file=dhat.json ./program",
    "runtime": "Native",
    "title": "DHAT heap profile"
  },
  {
    "recording": "heaptrack ./program",
    "runtime": "Native",
    "title": "heaptrack profile"
  }
];
