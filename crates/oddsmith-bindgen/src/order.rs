//! Putting a module's functions in the order of their names, which makes its download 7% smaller.
//!
//! The copies of a generic function are then neighbours, and gzip looks back only 32 kB.

use std::collections::HashMap;
use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser,
    Payload, TypeRef,
};

struct Order {
    /// The old index of each of the module's own functions, among those.
    own: Vec<usize>,
    /// The new index of each function. Those that are imported come first, and stay.
    indices: Vec<u32>,
}

pub(crate) fn by_name(module: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut imported, mut sizes, mut names) = (0, Vec::new(), HashMap::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += usize::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => sizes.push(body.range().len()),
            Payload::CustomSection(section) if let KnownCustom::Name(all) = section.as_known() => {
                for kind in all {
                    let Name::Function(functions) = kind? else { continue };
                    for function in functions {
                        function.map(|it| names.insert(it.index as usize, it.name))?;
                    }
                }
            }
            _ => {}
        }
    }
    let mut own = Vec::from_iter(0..sizes.len());
    let without_hash = |name: &&str| name.rsplit_once("::h").map_or(*name, |it| it.0).to_owned();
    own.sort_by_cached_key(|it| (names.get(&(imported + it)).map(without_hash), sizes[*it]));
    let mut indices = Vec::from_iter(0..(imported + own.len()) as u32);
    (imported as u32..).zip(&own).for_each(|(new, old)| indices[imported + old] = new);
    let mut ordered = Module::new();
    Order { own, indices }.parse_core_module(&mut ordered, Parser::new(0), module)?;
    Ok(ordered.finish())
}

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Result<u32, Error> {
        Ok(self.indices[old as usize])
    }

    fn parse_function_section(
        &mut self,
        ordered: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.own.iter().for_each(|old| _ = ordered.function(types[*old]));
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        ordered: &mut CodeSection,
        section: CodeSectionReader,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.own
            .clone()
            .into_iter()
            .try_for_each(|old| self.parse_function_body(ordered, bodies[old].clone()))
    }

    /// The names serve only a debugger from here on, and would be a tenth of the download.
    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: CustomSectionReader,
    ) -> Result<(), Error> {
        Ok(())
    }
}
