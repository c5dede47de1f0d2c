//! Cuts the compiled engine into parts, so that a visitor downloads only what a trace needs.
//!
//! The first part is a whole module in which the later parts' functions only trap. Each later part
//! is a list of splices that puts its functions back, which `www/engine/parts.js` applies. No
//! function changes its index, so there is one compilation and one glue script.

use std::error::Error;
use wasmparser::{
    ElementItems, ExternalKind, KnownCustom, Name, Operator, Parser, Payload, TypeRef,
};

/// Each later part, with the starts of the names of the functions through which it is entered. It
/// holds those, and all that only they call. A name that the compiler has inlined away makes an
/// earlier part larger, which `tests/browser/loading.test.js` notices.
const PARTS: [(&str, &[&str]); 4] = [
    (
        "analysis",
        &[
            "gclens::dataset::Dataset::run_report_beside",
            "gclens::findings::",
            "gclens::share::link::",
            "gclens::share::picture::",
            "gclens::share::reduce::Original::",
            "gclens::share::ticket::",
            "gclens::share::write::",
        ],
    ),
    (
        "text",
        &[
            "<gclens::import::importer::Files<",
            "gclens::accumulate::",
            "gclens::fleet::of_trace::",
            "gclens::load::excerpt::",
            "gclens::load::follow::",
            "partjob_",
            "session_append_part",
        ],
    ),
    (
        "binary",
        &[
            "<I as gclens::import::importer::Importer>::",
            "<gclens::import::hotspot::jfr::Recording as gclens::import::importer::Importer>::",
            "<gclens::import::native::heaptrack::Heaptrack as gclens::import::importer::Importer>::finish",
            "gclens::import::native::heaptrack::Heaptrack::other_line",
            "gclens::import::dotnet::nettrace::blocks::",
            "gclens::import::go::trace::Batches::",
            "gclens::import::hotspot::jfr::Jvms::",
            "ruzstd::",
            "cpp_demangle::",
            "<cpp_demangle::",
        ],
    ),
    ("package", &["job_"]),
];
/// No locals, `unreachable`, `end`.
const TRAP: [u8; 3] = [0x00, 0x00, 0x0b];

#[derive(Default)]
struct Function<'a> {
    name: &'a str,
    body: &'a [u8],
    calls: Vec<u32>,
}

#[derive(Default)]
struct Module<'a> {
    /// The imported ones first, without bodies.
    functions: Vec<Function<'a>>,
    imports: usize,
    /// Exported, or callable through a pointer.
    roots: Vec<u32>,
    /// Up to the size of the code section.
    before_code: &'a [u8],
    /// Up to the names.
    after_code: &'a [u8],
}

/// Its name and its bytes.
type File = (String, Vec<u8>);

pub fn split(wasm: &[u8]) -> Result<Vec<File>, Box<dyn Error>> {
    let module = Module::read(wasm)?;
    let mut earlier = module.pieces(0);
    let mut files = vec![("engine.wasm".to_owned(), earlier.concat())];
    for (count, (name, _)) in (1..).zip(PARTS) {
        let later = module.pieces(count);
        files.push((format!("engine.{name}.bin"), splices(&earlier, &later)));
        earlier = later;
    }
    Ok(files)
}

impl<'a> Module<'a> {
    fn read(wasm: &'a [u8]) -> Result<Self, Box<dyn Error>> {
        let (mut module, mut section_end, mut code_end) = (Self::default(), 0, 0);
        for payload in Parser::new(0).parse_all(wasm) {
            let payload = payload?;
            let previous_end = section_end;
            section_end = payload.as_section().map_or(section_end, |(_, range)| range.end);
            match payload {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        module.imports += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                    module.functions.resize_with(module.imports, Function::default);
                }
                Payload::ExportSection(exports) => {
                    let exports = exports.into_iter().collect::<Result<Vec<_>, _>>()?;
                    let functions = exports.iter().filter(|it| it.kind == ExternalKind::Func);
                    module.roots.extend(functions.map(|it| it.index));
                }
                Payload::StartSection { func, .. } => module.roots.push(func),
                Payload::ElementSection(tables) => {
                    for table in tables {
                        let ElementItems::Functions(functions) = table?.items else {
                            return Err("the engine's table holds expressions".into());
                        };
                        module.roots.extend(functions.into_iter().collect::<Result<Vec<_>, _>>()?);
                    }
                }
                Payload::CodeSectionStart { range, .. } => {
                    (module.before_code, code_end) = (&wasm[..=previous_end], range.end);
                }
                Payload::CodeSectionEntry(body) => {
                    let mut function =
                        Function { body: &wasm[body.range()], ..Function::default() };
                    for operator in body.get_operators_reader()? {
                        if let Operator::Call { function_index }
                        | Operator::ReturnCall { function_index }
                        | Operator::RefFunc { function_index } = operator?
                        {
                            function.calls.push(function_index);
                        }
                    }
                    module.functions.push(function);
                }
                Payload::DataSection(_) => module.after_code = &wasm[code_end..section_end],
                Payload::CustomSection(section) => {
                    let KnownCustom::Name(names) = section.as_known() else { continue };
                    for names in names {
                        let Name::Function(names) = names? else { continue };
                        for naming in names {
                            let naming = naming?;
                            module.functions[naming.index as usize].name = naming.name;
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(module)
    }

    /// The module with the first `count` later parts, in as many pieces for any count.
    fn pieces(&self, count: usize) -> Vec<Vec<u8>> {
        let is_cut =
            |name: &str| PARTS[count..].iter().flat_map(|it| it.1).any(|it| name.starts_with(it));
        let (mut is_kept, mut pending) = (vec![false; self.functions.len()], self.roots.clone());
        while let Some(index) = pending.pop() {
            let function = &self.functions[index as usize];
            if !is_cut(function.name) && !std::mem::replace(&mut is_kept[index as usize], true) {
                pending.extend(&function.calls);
            }
        }
        let own = self.functions.iter().zip(is_kept).skip(self.imports);
        let bodies = own.map(|(function, is_kept)| if is_kept { function.body } else { &TRAP });
        let mut code = vec![leb128(self.functions.len() - self.imports)];
        code.extend(bodies.map(|body| [&leb128(body.len()), body].concat()));
        let size = leb128(code.iter().map(Vec::len).sum());
        [vec![self.before_code.to_vec(), size], code, vec![self.after_code.to_vec()]].concat()
    }
}

/// For each piece that differs: how many bytes to keep, to drop and to add, and then those.
fn splices(earlier: &[Vec<u8>], later: &[Vec<u8>]) -> Vec<u8> {
    let (mut out, mut kept) = (Vec::new(), 0);
    for (old, new) in earlier.iter().zip(later) {
        if old == new {
            kept += old.len();
            continue;
        }
        let lengths = [std::mem::take(&mut kept), old.len(), new.len()];
        out.extend(lengths.into_iter().flat_map(|it| (it as u32).to_le_bytes()));
        out.extend(new);
    }
    out
}

fn leb128(value: usize) -> Vec<u8> {
    match value {
        0..0x80 => vec![value as u8],
        _ => [vec![value as u8 | 0x80], leb128(value >> 7)].concat(),
    }
}
