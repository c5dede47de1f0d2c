//! Takes the compiled engine apart: its functions, its data, and what each of those uses.

use std::error::Error;
use wasmparser::{
    DataKind, ElementItems, ExternalKind, KnownCustom, Name, Operator, Parser, Payload, TypeRef,
};

#[derive(Default)]
pub struct Function<'a> {
    /// With its generic arguments, as `engine.flags` asks.
    pub name: &'a str,
    /// Empty for an imported one.
    pub body: &'a [u8],
    pub calls: Vec<usize>,
    /// Where it ends in the file.
    pub end: usize,
}

/// One static or constant, since `engine.flags` keeps them apart.
pub struct Segment<'a> {
    pub symbol: &'a str,
    pub address: usize,
    pub bytes: &'a [u8],
    pub end: usize,
}

#[derive(Default)]
pub struct Module<'a> {
    pub functions: Vec<Function<'a>>,
    pub exported: Vec<usize>,
    /// Callable through a pointer.
    pub in_table: Vec<usize>,
    pub segments: Vec<Segment<'a>>,
    /// The sections before the code, without the count of segments.
    pub head: &'a [u8],
}

impl<'a> Module<'a> {
    pub fn read(wasm: &'a [u8]) -> Result<Self, Box<dyn Error>> {
        let mut module = Self::default();
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        let is_function = matches!(import?.ty, TypeRef::Func(_));
                        module.functions.extend(is_function.then(Function::default));
                    }
                }
                Payload::ExportSection(exports) => {
                    let exports = exports.into_iter().collect::<Result<Vec<_>, _>>()?;
                    let functions = exports.iter().filter(|it| it.kind == ExternalKind::Func);
                    module.exported.extend(functions.map(|it| it.index as usize));
                }
                Payload::StartSection { func, .. } => module.exported.push(func as usize),
                Payload::ElementSection(tables) => {
                    module.head = &wasm[..tables.range().end];
                    for table in tables {
                        let ElementItems::Functions(functions) = table?.items else {
                            return Err("the engine's table holds expressions".into());
                        };
                        for index in functions {
                            module.in_table.push(index? as usize);
                        }
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    let mut calls = Vec::new();
                    for operator in body.get_operators_reader()? {
                        if let Operator::Call { function_index }
                        | Operator::ReturnCall { function_index }
                        | Operator::RefFunc { function_index } = operator?
                        {
                            calls.push(function_index as usize);
                        }
                    }
                    let (end, body) = (body.range().end, &wasm[body.range()]);
                    module.functions.push(Function { name: "", body, calls, end });
                }
                Payload::DataSection(segments) => {
                    for segment in segments {
                        module.segments.push(Segment::read(segment?)?);
                    }
                }
                Payload::CustomSection(section) => {
                    if let KnownCustom::Name(lists) = section.as_known() {
                        lists.into_iter().try_for_each(|list| module.name(list?))?;
                    }
                }
                _ => {}
            }
        }
        Ok(module)
    }

    fn name(&mut self, list: Name<'a>) -> wasmparser::Result<()> {
        match list {
            Name::Function(names) => names
                .into_iter()
                .try_for_each(|it| it.map(|it| self.functions[it.index as usize].name = it.name)),
            Name::Data(names) => names
                .into_iter()
                .try_for_each(|it| it.map(|it| self.segments[it.index as usize].symbol = it.name)),
            _ => Ok(()),
        }
    }
}

impl<'a> Segment<'a> {
    pub fn is_constant(&self) -> bool {
        self.symbol.starts_with(".rodata")
    }

    fn read(segment: wasmparser::Data<'a>) -> Result<Self, Box<dyn Error>> {
        if let DataKind::Active { offset_expr, .. } = segment.kind
            && let Operator::I32Const { value } = offset_expr.get_operators_reader().read()?
        {
            let (address, end) = (value as usize, segment.range.end);
            return Ok(Self { symbol: "", address, bytes: segment.data, end });
        }
        Err("some of the engine's data has no fixed address".into())
    }
}
