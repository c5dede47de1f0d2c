//! Which functions and data hold the address of which others, by the linker's relocations.
//!
//! The linker drops what these do not reach, so they are complete.

use crate::module::Module;
use std::error::Error;
use wasmparser::{KnownCustom, Linking, Parser, Payload, RelocationType, SymbolInfo};

#[derive(Clone, Copy)]
pub enum Item {
    Function(usize),
    Segment(usize),
}

/// Each holder and its target, in a module as the linker wrote it.
pub fn read(module: &Module<'_>, linked: &[u8]) -> Result<Vec<(Item, Item)>, Box<dyn Error>> {
    let (mut code, mut data, mut symbols) = (0, 0, Vec::new());
    let mut relocations = Vec::new();
    for payload in Parser::new(0).parse_all(linked) {
        match payload? {
            Payload::CodeSectionStart { range, .. } => code = range.start,
            Payload::DataSection(segments) => data = segments.range().start,
            Payload::CustomSection(section) => match (section.as_known(), section.name()) {
                (KnownCustom::Linking(lists), _) => {
                    for list in lists {
                        if let Linking::SymbolTable(table) = list? {
                            symbols = table.into_iter().collect::<Result<_, _>>()?;
                        }
                    }
                }
                (KnownCustom::Reloc(list), name @ ("reloc.CODE" | "reloc.DATA")) => {
                    relocations.push((name == "reloc.CODE", list.entries()));
                }
                _ => {}
            },
            _ => {}
        }
    }
    if relocations.len() != 2 {
        return Err("the engine was linked without its relocations".into());
    }
    let mut pointers = Vec::new();
    for (is_in_code, entries) in relocations {
        for entry in entries {
            let entry = entry?;
            let target = match (entry.ty, symbols.get(entry.index as usize)) {
                (RelocationType::TypeIndexLeb | RelocationType::FunctionIndexLeb, _) => continue,
                (_, Some(SymbolInfo::Func { index, .. })) => Item::Function(*index as usize),
                (_, Some(SymbolInfo::Data { symbol: Some(it), .. })) => {
                    Item::Segment(it.index as usize)
                }
                _ => continue,
            };
            let at = entry.offset as usize + if is_in_code { code } else { data };
            let holder = match is_in_code {
                true => Item::Function(module.functions.partition_point(|it| it.end <= at)),
                false => Item::Segment(module.segments.partition_point(|it| it.end <= at)),
            };
            pointers.push((holder, target));
        }
    }
    Ok(pointers)
}
