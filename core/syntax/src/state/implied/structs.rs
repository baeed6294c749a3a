//! Guesses the bodies of the structs that a fragment left behind, from how it indexes them.
//!
//! A member that nothing reveals is an `i8`. A struct that is only pointed at stays opaque.

use std::collections::BTreeMap;

use irpad_ir::{
    Body, Const, ConstKind, IdMap, Inst, InstData, Label, MAX_NESTING, Module, Op, Remap, Span,
    Type, TypeKind, Value,
};
use rustc_hash::FxHashSet;
use tiny_sort::stable::sort_by_key;

use crate::state::State;

/// More than any real struct has, and few enough to make up.
const MAX_FIELDS: u64 = 1 << 12;

/// One index into an aggregate.
#[derive(Clone, Copy)]
enum Index {
    /// An `i32` constant, which is taken for a field unless the type is known.
    Field(u64),
    Element(u64),
}

/// What a use says: these indices into `root` are valid, and may lead to this type.
struct Clue {
    root: Type,
    path: Vec<Index>,
    member: Option<Type>,
}

#[derive(Default)]
enum Shape {
    #[default]
    Unknown,
    Known(Type),
    Struct(BTreeMap<u64, Shape>),
    Array(Box<Shape>, u64),
}

impl State {
    /// The type of an operation whose indices go into a struct that the fragment lacks. Unless
    /// its operands tell, that is a stand-in, which the first use of the result replaces.
    pub fn guessed_result(&mut self, op: Op, first: Type) -> Option<Type> {
        let indexed = if let Op::Gep { source } = op { source } else { first };
        if !self.options.fragment
            || !self.holds_undefined_struct(indexed, &mut FxHashSet::default(), 0)
        {
            return None;
        }
        let types = &mut self.module.types;
        let is_opaque_pointer = matches!(types[first], TypeKind::Pointer { pointee: None, .. });
        if is_opaque_pointer || matches!(op, Op::InsertValue(_)) {
            return Some(first);
        }
        Some(*self.pending_type.get_or_insert_with(|| types.declare_struct(Label::Number(0))))
    }

    /// A constant spells out all of its struct.
    pub fn guess_struct_from_constant(
        &mut self,
        ty: Type,
        members: impl Iterator<Item = Const>,
        packed: bool,
    ) {
        if self.options.fragment && self.is_undefined_struct(ty) {
            let fields: Vec<Type> =
                members.map(|member| self.module.constants[member].ty).collect();
            let body = self.module.types.structure(&fields, packed);
            self.module.types.define_struct(ty, Some(body), Span::default());
        }
    }

    fn holds_undefined_struct(&self, ty: Type, seen: &mut FxHashSet<Type>, depth: u32) -> bool {
        let types = &self.module.types;
        if depth > MAX_NESTING || !types.is_aggregate(ty) || !seen.insert(ty) {
            return false;
        }
        self.is_undefined_struct(ty)
            || types
                .parts(types.resolve(ty))
                .any(|part| self.holds_undefined_struct(part, seen, depth + 1))
    }

    pub(super) fn guess_structs(&mut self) {
        let undefined =
            self.types.undefined().into_iter().map(|(_, symbol)| (symbol.value, symbol.span));
        let undefined: Vec<(Type, Span)> =
            undefined.filter(|&(ty, _)| self.is_undefined_struct(ty)).collect();
        if undefined.is_empty() {
            return;
        }
        let mut shapes: BTreeMap<Type, Shape> =
            undefined.iter().map(|&(ty, _)| (ty, Shape::Struct(BTreeMap::new()))).collect();
        let mut clues = clues(&self.module, self.pending_type);
        sort_by_key(&mut clues, |clue| clue.path.len());
        for clue in &clues {
            follow(&self.module, &mut shapes, clue);
        }

        let mut held = HeldByValue::default();
        held.apply(&mut self.module);
        let made: Vec<Type> =
            undefined.iter().map(|(ty, _)| build(&mut self.module, &shapes[ty])).collect();
        let defined = self.module.types.named_structs().map(|(ty, _)| ty).collect::<Vec<_>>();
        made.iter().chain(&defined).for_each(|&ty| held.mark(&self.module, ty));
        for ((ty, span), body) in undefined.into_iter().zip(made) {
            self.module.types.define_struct(ty, held.0[ty].then_some(body), span);
        }
        self.type_unused_results();
    }

    fn type_unused_results(&mut self) {
        for function in self.module.definitions() {
            let mut editor = self.module.edit(function);
            let pending =
                editor.all_insts().filter(|&inst| Some(editor.ty(inst)) == self.pending_type);
            for inst in pending.collect::<Vec<_>>() {
                let operands: Vec<_> = editor
                    .operands(inst)
                    .iter()
                    .map(|&v| (editor.type_of(v), v.as_const()))
                    .collect();
                let data = editor.data(inst);
                let ty = editor.module.result_type(data.op, &operands).unwrap_or(Type::I8);
                editor.set_data(inst, InstData { ty, ..data });
            }
        }
    }
}

fn clues(module: &Module, pending: Option<Type>) -> Vec<Clue> {
    let index = |value: &Value| match value
        .as_const()
        .and_then(|constant| module.int_or_splat(constant))
    {
        Some(int) if int.width() == 32 => Index::Field(int.low_word()),
        int => Index::Element(int.filter(|int| !int.is_negative()).map_or(0, |int| int.low_word())),
    };
    let mut clues = Vec::new();
    for constant in module.constants.ids().map(|id| &module.constants[id]) {
        if let ConstKind::Expr(expr) = &constant.kind
            && let Op::Gep { source } = expr.op
        {
            let path =
                expr.operands.iter().skip(2).map(|&operand| index(&operand.into())).collect();
            clues.push(Clue { root: source, path, member: module.types.pointee(constant.ty) });
        }
    }
    for (_, body) in module.bodies() {
        for inst in body.all_insts() {
            let (operands, ty) = (body.operands(inst), body.ty(inst));
            clues.push(match body.op(inst) {
                Op::Gep { source } => Clue {
                    root: source,
                    path: operands.iter().skip(2).map(index).collect(),
                    member: module
                        .types
                        .pointee(ty)
                        .or_else(|| accessed_type(module, body, inst).filter(|&ty| ty != source)),
                },
                Op::ExtractValue(path) | Op::InsertValue(path) => Clue {
                    root: module.type_of(body, operands[0]),
                    path: module.paths[path]
                        .iter()
                        .map(|&field| Index::Field(field.into()))
                        .collect(),
                    member: Some(operands.get(1).map_or(ty, |&v| module.type_of(body, v)))
                        .filter(|&ty| Some(ty) != pending),
                },
                _ => continue,
            });
        }
    }
    clues
}

/// What is loaded, stored or indexed through an opaque pointer.
fn accessed_type(module: &Module, body: &Body, address: Inst) -> Option<Type> {
    body.uses(address.into()).find_map(|used| match (body.op(used.user), used.index) {
        (Op::Load(_), 0) => Some(body.ty(used.user)),
        (Op::Store(_), 1) => Some(module.type_of(body, body.operands(used.user)[0])),
        (Op::Gep { source }, 0) => Some(source),
        _ => None,
    })
}

/// Adds to the shapes what a clue says. One that contradicts them is left to the verifier.
fn follow(module: &Module, shapes: &mut BTreeMap<Type, Shape>, clue: &Clue) -> Option<()> {
    let (mut ty, mut path) = (clue.root, clue.path.iter().take(MAX_NESTING as usize).peekable());
    loop {
        let Some(mut shape) = shapes.get_mut(&ty) else {
            let (Index::Field(index) | Index::Element(index)) = *path.next()?;
            ty = module.types.member(ty, index)?;
            continue;
        };
        ty = loop {
            if let Shape::Unknown = shape {
                *shape = match path.peek() {
                    Some(Index::Field(_)) => Shape::Struct(BTreeMap::new()),
                    Some(Index::Element(_)) => Shape::Array(Box::default(), 1),
                    None => Shape::Known(clue.member?),
                };
            }
            shape = match shape {
                Shape::Known(ty) => break *ty,
                Shape::Struct(fields) => match *path.next()? {
                    Index::Field(index @ ..MAX_FIELDS) => fields.entry(index).or_default(),
                    _ => return None,
                },
                Shape::Array(element, length) => {
                    let (Index::Field(index) | Index::Element(index)) = *path.next()?;
                    *length = index.saturating_add(1).max(*length);
                    element
                }
                Shape::Unknown => return None,
            };
        };
    }
}

fn build(module: &mut Module, shape: &Shape) -> Type {
    match shape {
        Shape::Unknown => Type::I8,
        Shape::Known(ty) => *ty,
        Shape::Array(element, length) => {
            let element = build(module, element);
            module.types.array(element, *length)
        }
        Shape::Struct(known) => {
            let last = known.keys().last().copied().unwrap_or(0);
            let field = |index| known.get(&index).map_or(Type::I8, |shape| build(module, shape));
            let fields: Vec<Type> = (0..=last).map(field).collect();
            module.types.structure(&fields, false)
        }
    }
}

/// The types that the module holds other than behind a pointer. It changes nothing.
#[derive(Default)]
struct HeldByValue(IdMap<Type, bool>);

impl HeldByValue {
    fn mark(&mut self, module: &Module, ty: Type) {
        let mut pending = vec![ty];
        while let Some(ty) = pending.pop() {
            if module.types.address_space(ty).is_none() && !std::mem::replace(&mut self.0[ty], true)
            {
                pending.extend(module.types.parts(module.types.resolve(ty)));
            }
        }
    }
}

impl Remap for HeldByValue {
    fn ty(&mut self, module: &mut Module, ty: Type) -> Type {
        self.mark(module, ty);
        ty
    }

    fn constant(&mut self, module: &mut Module, constant: Const) -> Const {
        self.rebuild(module, constant);
        constant
    }
}
