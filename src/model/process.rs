//! Whose heap a run is.

use super::Runtime;
use crate::base::wire::{Decode, Encode};

/// What the input says of the process, and of the thread where each has a heap of its own.
#[derive(Clone, Debug, Default, PartialEq, Encode, Decode)]
pub(crate) struct Process {
    /// The folder of its files, as far as it differs from its replicas'. Private.
    pub source: Option<String>,
    /// Its first file, where the folder and the host do not tell it from other runs. Private.
    pub file: Option<String>,
    /// The host, pod or container, where the load has several. Private.
    pub host: Option<String>,
    /// What the program calls itself. Private.
    pub name: Option<String>,
    /// The allocator or profiler that wrote the trace.
    pub tool: Option<String>,
    pub pid: Option<String>,
    /// The system's name for the thread. Private.
    pub thread_name: Option<String>,
    pub thread: Option<(ThreadKind, String)>,
}

/// What the runtime tells its heaps apart by.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub(crate) enum ThreadKind {
    Thread,
    Tid,
    Isolate,
    Runtime,
}

impl ThreadKind {
    pub fn word(self) -> &'static str {
        ["thread", "tid", "isolate", "runtime"][self as usize]
    }
}

impl Process {
    /// Tells a run from its neighbours: `web-1, pid 812, isolate 0x5f20`.
    pub fn label(&self, runtime: Runtime) -> Option<String> {
        let mut names = [self.name.clone(), self.thread_name.clone()];
        let thread = self.thread.as_ref().map(|(kind, id)| format!("{} {id}", kind.word()));
        let mut ids = [self.pid.as_ref().map(|pid| format!("pid {pid}")), thread];
        // As Chrome's own tools have it: `Renderer (pid 5), CrRendererMain (tid 7)`.
        for (name, id) in names.iter_mut().zip(&mut ids).filter(|_| runtime == Runtime::V8) {
            *id = id.take().map(|id| name.take().map_or(id.clone(), |it| format!("{it} ({id})")));
        }
        let places = [&self.source, &self.host, &self.tool];
        let parts: Vec<_> =
            places.into_iter().chain(&names).chain(&ids).flatten().cloned().collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// Where the run came from, when the load has several: `eu/pod-3`, `web-1`. Private.
    pub fn source_name(&self) -> Option<String> {
        let path = self.file.as_ref().or(self.source.as_ref());
        let places: Vec<_> = path.into_iter().chain(&self.host).cloned().collect();
        (!places.is_empty()).then(|| places.join(", "))
    }

    pub fn without_private(&self) -> Self {
        let Self { tool, pid, thread, .. } = self.clone();
        Self { tool, pid, thread, ..Self::default() }
    }
}
