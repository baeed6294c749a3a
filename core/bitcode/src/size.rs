//! Refuses a module that could not be printed or walked.
//!
//! Bitcode names a type, a constant or a string by its id, where text spells it out. So a few records
//! can stand for a text that doubles with each, or for a constant that nests without end.

use irpad_ir::attributes::{AttrList, AttrSet, Payload};
use irpad_ir::metadata::Metadata;
use irpad_ir::{
    Body, Const, ConstKind, Feature, IdMap, Inst, MAX_NESTING, Module, Name, Op, Type, TypeKind,
    Value,
};

use crate::fault::{Fault, Outcome};

/// The text of real bitcode is seldom more than twenty times as long.
const MAX_GROWTH: f64 = 500.0;
const ALWAYS_ALLOWED: f64 = 16e6;
/// What a part takes besides its own parts, such as `i32, `.
const PART: f64 = 4.0;

pub fn check(module: &Module, file_length: usize) -> Outcome {
    if Lengths::of(module)?.total() > ALWAYS_ALLOWED + MAX_GROWTH * file_length as f64 {
        return Err(Fault::past_limit(format!("its text is over {MAX_GROWTH} times as long")));
    }
    Ok(())
}

pub fn too_deep() -> Fault {
    Fault::past_limit(format!("a constant contains itself, or nests more than {MAX_NESTING} deep"))
}

/// Roughly how many bytes each is spelled with. Floats cannot overflow.
struct Lengths<'m> {
    module: &'m Module,
    types: IdMap<Type, f64>,
    /// With their types.
    constants: IdMap<Const, f64>,
}

impl<'m> Lengths<'m> {
    /// Both tables have parts before what they are part of.
    fn of(module: &'m Module) -> Outcome<Self> {
        let mut lengths = Self { module, types: IdMap::default(), constants: IdMap::default() };
        for ty in module.types.all() {
            let name = match module.types[ty] {
                TypeKind::Named(id) => module.types.struct_label(id).name(),
                TypeKind::Target { name, .. } => Some(name),
                _ => None,
            };
            let parts: f64 = module.types.parts(ty).map(|part| lengths.types[part]).sum();
            lengths.types[ty] = PART + parts + lengths.name(name);
        }
        let mut depths = IdMap::<Const, u32>::default();
        for constant in module.constants.ids() {
            let operands = module.constants[constant].kind.operands();
            depths[constant] = operands.iter().map(|&it| depths[it] + 1).max().unwrap_or(0);
            if depths[constant] > MAX_NESTING {
                return Err(too_deep());
            }
            let parts: f64 = operands.iter().map(|&it| lengths.constants[it]).sum();
            lengths.constants[constant] = lengths.constant(constant, parts);
        }
        Ok(lengths)
    }

    fn constant(&self, constant: Const, parts: f64) -> f64 {
        let (module, ty) = (self.module, self.module.constants[constant].ty);
        let own = match &module.constants[constant].kind {
            ConstKind::Int(int) if int.to_i64().is_none() => f64::from(int.width() / 3),
            ConstKind::Bytes(bytes) => bytes.len() as f64,
            ConstKind::Global(id) => self.name(module.global(*id).name()),
            ConstKind::InlineAsm(asm) => {
                self.name(Some(asm.text)) + self.name(Some(asm.constraints))
            }
            ConstKind::Metadata(metadata) => self.metadata(*metadata),
            ConstKind::Expr(expression) => self.op(expression.op),
            ConstKind::Splat(_) if !module.dialect().has(Feature::Splat) => {
                parts * f64::from(module.types.lanes(ty).unwrap_or(1))
            }
            _ => 0.0,
        };
        PART + self.types[ty] + own + parts
    }

    fn total(&self) -> f64 {
        let (module, mut total) = (self.module, 0.0);
        let bodies =
            module.types.named_structs().filter_map(|(_, id)| module.types.struct_body(id));
        total += bodies.map(|body| self.types[body]).sum::<f64>();
        for global in module.globals().map(|id| module.global(id)) {
            total += self.types[global.value_type] + self.name(global.section);
            total += global.constants().map(|it| self.constants[it]).sum::<f64>();
            total += global.as_function().map_or(0.0, |it| self.attributes(it.attributes));
        }
        for (_, body) in module.bodies() {
            total += body.inst_ids().map(|inst| self.inst(body, inst)).sum::<f64>();
        }
        let fields = module.metadata.nodes().flat_map(|id| module.metadata[id].values());
        total + fields.map(|field| self.metadata(field)).sum::<f64>()
    }

    fn inst(&self, body: &Body, inst: Inst) -> f64 {
        let operand = |&value: &Value| match value {
            Value::Const(constant) => self.constants[constant],
            _ => self.types[self.module.type_of(body, value)] + self.name(body.name(value)),
        };
        let operands: f64 = body.operands(inst).iter().map(operand).sum();
        self.op(body.op(inst)) + self.types[body.ty(inst)] + operands
    }

    fn op(&self, op: Op) -> f64 {
        match (op, op.call_site().map(|site| &self.module.call_sites[site])) {
            (Op::Gep { source: ty } | Op::Alloca { allocated: ty, .. }, _) => self.types[ty],
            (_, Some(site)) => self.types[site.signature] + self.attributes(site.attributes),
            _ => 0.0,
        }
    }

    /// Those of the function are spelled once, in a group.
    fn attributes(&self, list: AttrList) -> f64 {
        let sets = &self.module.attributes[list];
        let set = |&set: &AttrSet| self.module.attributes[set].iter();
        let lengths =
            sets.params.iter().chain([&sets.result]).flat_map(set).map(|it| match it.payload {
                Payload::Type(ty) => self.types[ty],
                Payload::Text(text) => self.name(Some(text)),
                _ => PART,
            });
        lengths.sum()
    }

    fn metadata(&self, metadata: Metadata) -> f64 {
        match metadata {
            Metadata::Const(constant) => self.constants[constant],
            Metadata::String(text) | Metadata::Literal(text) => self.name(Some(text)),
            Metadata::Null | Metadata::Node(_) => PART,
        }
    }

    fn name(&self, name: Option<Name>) -> f64 {
        name.map_or(0.0, |name| self.module.names[name].len() as f64)
    }
}
