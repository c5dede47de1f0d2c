//! `v8-heapprofile`: V8's sampling heap profile (`HeapProfiler.SamplingHeapProfile` in the DevTools
//! protocol), as `node --heap-prof` and DevTools save it.
//!
//! ```text
//! {"head":{"callFrame":{"functionName":"(root)"},"selfSize":0,"children":[
//!   {"callFrame":{"functionName":"step","url":"app.js","lineNumber":11},"selfSize":7900848}]}}
//! ```
//!
//! Sizes are estimates of what is still live. There are no counts of objects, no total and no peak.

use crate::base::scan;
use crate::import::{Format, Importer, Input, importers};
use crate::input::Line;
use crate::input::json::{JsonWalker, Step, Visit, Visitor};
use crate::model::allocations::{
    Accuracy, Allocations, Figures, Frame, FrameId, Site, StackId, StackTable, TOO_MANY_SITES,
};
use crate::model::{Diagnostics, Run, Runtime, Source, Topic, limits};
use serde::Deserialize;

pub(crate) const FORMAT: Format = Format {
    id: "v8-heapprofile",
    runtime: Runtime::V8,
    title: "Sampling heap profile",
    recording: "node --heap-prof app.js",
    input: Input::Lines { is_document: true, markers: &["\"selfSize\""], detect: |_| true },
    importers: importers::<HeapProfiles>,
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct CallFrame {
    function_name: String,
    url: String,
    /// From 0; negative when unknown.
    line_number: Option<i64>,
}

fn frame(json: &str) -> Frame {
    let Ok(call) = serde_json::from_str::<CallFrame>(json) else {
        return Frame::named("(unknown)");
    };
    let name = if call.function_name.is_empty() { "(anonymous)" } else { &call.function_name };
    Frame {
        line: call.line_number.and_then(|line| u64::try_from(line).ok()).map(|line| line + 1),
        file: Some(call.url).filter(|url| !url.is_empty()),
        ..Frame::named(name)
    }
}

/// A node's frame may follow its children, so stacks are made once the tree has been read.
#[derive(Clone)]
struct Node {
    parent: Option<usize>,
    frame: Option<FrameId>,
    self_bytes: u64,
}

#[derive(Clone, Default)]
struct Tree {
    origin: Source,
    stacks: StackTable,
    /// Each after its parent.
    nodes: Vec<Node>,
}

#[derive(Clone, Default)]
struct Trees {
    list: Vec<Tree>,
    /// The nodes of the last tree that are being read, and the length of the path to each.
    open: Vec<(usize, usize)>,
    /// The innermost open node's size, until what follows shows that no digits were cut off.
    unconfirmed_bytes: Option<u64>,
    unread_size: Option<Source>,
    node_count: usize,
    line: Source,
}

impl Trees {
    fn enter_node(&mut self, path: &[Step]) -> Visit {
        self.node_count += 1;
        let parent = self.open.last().map(|&(node, _)| node);
        if parent.is_none() {
            self.list.push(Tree { origin: self.line, ..Tree::default() });
        }
        if let Some(tree) = self.list.last_mut() {
            self.open.push((tree.nodes.len(), path.len()));
            tree.nodes.push(Node { parent, frame: None, self_bytes: 0 });
        }
        Visit::Enter
    }

    fn innermost(&mut self) -> Option<(&mut Node, &mut StackTable)> {
        let Tree { nodes, stacks, .. } = self.list.last_mut()?;
        Some((nodes.get_mut(self.open.last()?.0)?, stacks))
    }

    fn confirm_size(&mut self) {
        if let Some(bytes) = self.unconfirmed_bytes.take()
            && let Some((node, _)) = self.innermost()
        {
            node.self_bytes = bytes;
        }
    }
}

impl Visitor for Trees {
    fn begin(&mut self, path: &[Step], first: u8) -> Visit {
        self.confirm_size();
        let Some(&(_, depth)) = self.open.last() else {
            // The protocol's answer wraps the profile in a result.
            return match (path.last(), first) {
                (Some(key), b'{') if key.is("head") => self.enter_node(path),
                (Some(key), b'{') if key.is("result") || key.is("profile") => Visit::Enter,
                (None, b'{') => Visit::Enter,
                _ => Visit::Skip,
            };
        };
        match (&path[depth..], first) {
            ([key], _) if key.is("callFrame") || key.is("selfSize") => Visit::Take,
            ([key], b'[') if key.is("children") => Visit::Enter,
            ([_, Step::Index(_)], b'{') => self.enter_node(path),
            _ => Visit::Skip,
        }
    }

    fn take(&mut self, path: &[Step], json: &[u8], source: Source) {
        if path.last().is_some_and(|key| key.is("selfSize")) {
            let size = scan::text(json).parse().ok().filter(|size| (0.0..1e18).contains(size));
            self.unconfirmed_bytes = size.map(|size: f64| size.round() as u64);
            self.unread_size = self.unread_size.or(size.is_none().then_some(source));
        } else if let Some((node, stacks)) = self.innermost() {
            node.frame = Some(stacks.frame(json, frame));
        }
    }

    fn leave(&mut self, path: &[Step]) {
        self.confirm_size();
        self.open.pop_if(|&mut (_, depth)| depth == path.len());
    }
}

#[derive(Clone, Default)]
struct HeapProfiles {
    walker: JsonWalker,
    trees: Trees,
}

impl Importer for HeapProfiles {
    type Piece = Run;

    fn line(&mut self, line: &Line<'_>, diag: &mut Diagnostics) -> bool {
        let was_inside = self.walker.is_inside_document();
        self.trees.line = line.source;
        if let Err(limit) = self.walker.push(line, &mut self.trees) {
            diag.refuse(line.source, limit);
        } else if self.trees.node_count > limits::ALLOCATION_SITES {
            diag.refuse(line.source, TOO_MANY_SITES);
        }
        was_inside || line.text.trim_ascii_start().starts_with(b"{")
    }

    fn finish(self, diag: &mut Diagnostics) -> Vec<Run> {
        let Trees { list, open, unread_size, line, .. } = self.trees;
        if list.is_empty() {
            diag.refuse(line, "the start of its heap profile is missing");
        } else if self.walker.is_inside_document() {
            diag.warn(line, "the profile is cut off");
        }
        unread_size.into_iter().for_each(|source| diag.warn(source, "a selfSize is no size"));
        let mut runs: Vec<_> = list.into_iter().map(|tree| tree.into_run(diag)).collect();
        if let Some(cut) = runs.last_mut().filter(|_| !open.is_empty()) {
            cut.note(Topic::Allocations, "The call tree is cut off, so some sites are missing.");
        }
        runs
    }
}

impl Tree {
    fn into_run(mut self, diag: &mut Diagnostics) -> Run {
        let (mut node_stacks, mut sites) = (Vec::new(), Vec::new());
        for Node { parent, frame, self_bytes } in self.nodes {
            // The root stands for no function.
            let stack = parent.map_or(StackId::EMPTY, |parent| {
                let frame = frame.unwrap_or_else(|| self.stacks.frame(b"(unknown)", Frame::named));
                self.stacks.call(node_stacks[parent], frame)
            });
            node_stacks.push(stack);
            if self_bytes > 0 {
                let figures = Figures { live_bytes: Some(self_bytes), ..Figures::default() };
                sites.push(Site { stack, figures, ..Site::default() });
            }
        }
        if let Some(why) = self.stacks.refusal() {
            diag.refuse(self.origin, why);
        }
        let mut run = FORMAT.new_run(self.origin, diag);
        let note = "Sizes are estimated from samples of the objects still live. \
                    A smaller --heap-prof-interval takes more samples.";
        run.note(Topic::Allocations, note);
        let live_bytes = Figures::sum(&sites).live_bytes.or(Some(0));
        run.allocations = Some(Allocations {
            figures: Figures { live_bytes, ..Figures::default() },
            accuracy: Some(Accuracy::Sampled),
            stacks: self.stacks.finish(),
            sites,
            ..Allocations::default()
        });
        run
    }
}
