//! The signature of an intrinsic, with open positions, and the notation that the table uses for it.
//!
//! A form reads `RESULT (PARAM, ...) ATTRIBUTE...`. A result of `a & b` is a struct. Each result
//! and parameter is a [`Pattern`] followed by its attributes. Attributes are spelled as in LLVM 14.

use crate::attributes::AttrKind;
use crate::{Dialect, FloatKind, Module, Signature, Type, TypeKind, Types};

/// Words that stand for several function attributes.
const SHORTHANDS: [(&str, &str); 4] = [
    ("leaf", "nocallback nofree nosync willreturn"),
    ("pure", "leaf readnone speculatable"),
    ("total", "pure nocreateundeforpoison"),
    ("strict", "leaf inaccessiblememonly strictfp"),
];

/// What messages call the overloaded types.
const VARIABLES: [char; 3] = ['T', 'U', 'V'];

#[derive(Clone, Debug)]
pub(crate) struct Form {
    pub results: Vec<Position>,
    pub params: Vec<Position>,
    pub varargs: bool,
    pub attributes: Vec<AttrKind>,
}

#[derive(Clone, Debug)]
pub(crate) struct Position {
    pattern: Pattern,
    pub attributes: Vec<AttrKind>,
}

/// The numbers count overloaded positions, from the result on.
#[derive(Clone, Copy, Debug)]
enum Pattern {
    Exactly(Type),
    Double,
    /// `ptr`, `ptr*`, `{}*`, `elt0*`: in address space 0.
    Pointer(Pointee),
    /// `any`, `anyint`, ...: an overloaded position.
    Any(Class, usize),
    /// `T0`
    Same(usize),
    /// `elt0`: the element of that vector.
    Element(usize),
    /// `mask0`: `i1`, in as many lanes as that type has.
    Mask(usize),
    /// `half0`: that vector with half of its lanes.
    Half(usize),
}

/// What a pointer points to where pointers are typed.
#[derive(Clone, Copy, Debug)]
enum Pointee {
    Byte,
    BytePointer,
    EmptyStruct,
    FirstElement,
}

/// Integers and floats may come in vectors.
#[derive(Clone, Copy, Debug)]
enum Class {
    Anything,
    Int,
    Float,
    Vector,
    Pointer,
}

/// Reading the notation. It is our own, so a slip in it panics; a test reads every form.
impl Form {
    pub fn parse(text: &str) -> Self {
        let (results, rest) = text.split_once(" (").expect("a parameter list");
        let (params, words) = rest.split_once(')').expect("a closed parameter list");
        let mut overloads = 0;
        let mut positions = |list: &str, separator| {
            let items = list.split(separator).filter(|item| !["", "void", "..."].contains(item));
            items.map(|item| Position::parse(item, &mut overloads)).collect()
        };
        let mut attributes = Vec::new();
        push_attributes(words, &mut attributes);
        if !words.contains("throws") {
            attributes.push(AttrKind::NoUnwind);
        }
        Self {
            results: positions(results, " & "),
            params: positions(params, ", "),
            varargs: params.ends_with("..."),
            attributes,
        }
    }
}

impl Position {
    fn parse(text: &str, overloads: &mut usize) -> Self {
        let (word, words) = text.split_once(' ').unwrap_or((text, ""));
        let mut any = |class| {
            *overloads += 1;
            Pattern::Any(class, *overloads - 1)
        };
        let pattern = match word {
            "i1" => Pattern::Exactly(Type::I1),
            "i8" => Pattern::Exactly(Type::I8),
            "i16" => Pattern::Exactly(Type::I16),
            "i32" => Pattern::Exactly(Type::I32),
            "i64" => Pattern::Exactly(Type::I64),
            "token" => Pattern::Exactly(Type::TOKEN),
            "metadata" => Pattern::Exactly(Type::METADATA),
            "double" => Pattern::Double,
            "ptr" => Pattern::Pointer(Pointee::Byte),
            "ptr*" => Pattern::Pointer(Pointee::BytePointer),
            "{}*" => Pattern::Pointer(Pointee::EmptyStruct),
            "elt0*" => Pattern::Pointer(Pointee::FirstElement),
            "any" => any(Class::Anything),
            "anyint" => any(Class::Int),
            "anyfloat" => any(Class::Float),
            "anyvector" => any(Class::Vector),
            "anyptr" => any(Class::Pointer),
            _ => {
                let (stem, digit) = word.split_at(word.len() - 1);
                let index = digit.parse().expect("the number of an overloaded position");
                match stem {
                    "T" => Pattern::Same(index),
                    "elt" => Pattern::Element(index),
                    "mask" => Pattern::Mask(index),
                    "half" => Pattern::Half(index),
                    _ => panic!("'{word}' is not a pattern"),
                }
            }
        };
        let mut attributes = Vec::new();
        push_attributes(words, &mut attributes);
        Self { pattern, attributes }
    }
}

fn push_attributes(words: &str, attributes: &mut Vec<AttrKind>) {
    for word in words.split_whitespace().filter(|&word| word != "throws") {
        match SHORTHANDS.iter().find(|(short, _)| *short == word) {
            Some((_, long)) => push_attributes(long, attributes),
            None => attributes.push(AttrKind::from_keyword(word.as_bytes()).expect("an attribute")),
        }
    }
}

impl Form {
    pub fn overload_count(&self) -> usize {
        self.positions().filter(|position| matches!(position.pattern, Pattern::Any(..))).count()
    }

    /// The function type that has `overloads` at the overloaded positions.
    pub fn instantiate(&self, module: &mut Module, overloads: &[Type]) -> Type {
        let build = |position: &Position| position.pattern.instantiate(module, overloads);
        let all: Vec<Type> = self.positions().map(build).collect();
        let (results, params) = all.split_at(self.results.len());
        let result = match *results {
            [] => Type::VOID,
            [only] => only,
            _ => module.types.structure(results, false),
        };
        module.types.function(result, params, self.varargs)
    }

    /// The choice of overloads that gives this signature, if there is one.
    pub fn overloads(&self, types: &Types, signature: &Signature) -> Option<Vec<Type>> {
        let results = match self.results.len() {
            0 if signature.result == Type::VOID => &[],
            0 | 1 => std::slice::from_ref(&signature.result),
            _ => types.fields(signature.result).unwrap_or_default(),
        };
        let pairs = || self.positions().zip(results.iter().chain(&signature.params));
        let overloaded = pairs().filter(|pair| matches!(pair.0.pattern, Pattern::Any(..)));
        let overloads: Vec<Type> = overloaded.map(|(_, &ty)| ty).collect();
        let fits = results.len() == self.results.len()
            && signature.params.len() == self.params.len()
            && signature.varargs == self.varargs
            && pairs().all(|(position, &ty)| position.pattern.fits(types, ty, &overloads));
        fits.then_some(overloads)
    }

    pub fn describe(&self, typed_pointers: bool) -> String {
        let list = |positions: &[Position]| {
            let texts = positions.iter().map(|position| position.pattern.describe(typed_pointers));
            texts.collect::<Vec<_>>().join(", ")
        };
        let result = match self.results.len() {
            0 => "void".into(),
            1 => list(&self.results),
            _ => format!("{{ {} }}", list(&self.results)),
        };
        let rest = match (self.varargs, self.params.is_empty()) {
            (false, _) => "",
            (true, true) => "...",
            (true, false) => ", ...",
        };
        let mut text = format!("{result} ({}{rest})", list(&self.params));
        for position in self.positions() {
            if let Pattern::Any(class, index) = position.pattern {
                let noun = match class {
                    Class::Anything => "any type",
                    Class::Int => "an integer type",
                    Class::Float => "a floating-point type",
                    Class::Vector => "a vector type",
                    Class::Pointer => "a pointer type",
                };
                let joint = if index == 0 { ", with" } else { "," };
                text += &format!("{joint} {} {noun}", VARIABLES[index]);
            }
        }
        text
    }

    fn positions(&self) -> impl Iterator<Item = &Position> {
        self.results.iter().chain(&self.params)
    }
}

impl Pattern {
    fn describe(self, typed_pointers: bool) -> String {
        match self {
            Self::Exactly(ty) => Module::new(Dialect::NEWEST).type_text(ty),
            Self::Double => "double".into(),
            Self::Pointer(_) if !typed_pointers => "ptr".into(),
            Self::Pointer(Pointee::Byte) => "i8*".into(),
            Self::Pointer(Pointee::BytePointer) => "i8**".into(),
            Self::Pointer(Pointee::EmptyStruct) => "{}*".into(),
            Self::Pointer(Pointee::FirstElement) => "pointer to element of T".into(),
            Self::Any(_, index) | Self::Same(index) => VARIABLES[index].into(),
            Self::Element(index) => format!("element of {}", VARIABLES[index]),
            Self::Mask(index) => format!("i1 per lane of {}", VARIABLES[index]),
            Self::Half(index) => format!("half of {}", VARIABLES[index]),
        }
    }

    fn instantiate(self, module: &mut Module, overloads: &[Type]) -> Type {
        let types = &mut module.types;
        match self {
            Self::Exactly(ty) => ty,
            Self::Double => types.float(FloatKind::Double),
            Self::Any(_, index) | Self::Same(index) => overloads[index],
            Self::Element(index) => types.scalar(overloads[index]),
            Self::Mask(index) => types.shaped_like(overloads[index], Type::I1),
            Self::Half(index) => {
                let mut kind = types[overloads[index]].clone();
                if let TypeKind::Vector { lanes, .. } = &mut kind {
                    *lanes /= 2;
                }
                types.intern(kind)
            }
            Self::Pointer(pointee) => {
                let pointee = match pointee {
                    Pointee::Byte => Type::I8,
                    Pointee::BytePointer => module.pointer_to(Type::I8, 0),
                    Pointee::EmptyStruct => types.structure(&[], false),
                    Pointee::FirstElement => types.scalar(overloads[0]),
                };
                module.pointer_to(pointee, 0)
            }
        }
    }

    fn fits(self, types: &Types, ty: Type, overloads: &[Type]) -> bool {
        let scalar = types.scalar(ty);
        match self {
            Self::Exactly(wanted) => ty == wanted,
            Self::Double => types.float_kind(ty) == Some(FloatKind::Double),
            Self::Any(Class::Anything, _) => true,
            Self::Any(Class::Int, _) => types.int_width(scalar).is_some(),
            Self::Any(Class::Float, _) => types.float_kind(scalar).is_some(),
            Self::Any(Class::Vector, _) => types.is_vector(ty),
            Self::Any(Class::Pointer, _) => types.address_space(ty).is_some(),
            Self::Same(index) => ty == overloads[index],
            Self::Element(index) => ty == types.scalar(overloads[index]),
            Self::Mask(index) => {
                scalar == Type::I1 && types.shape(ty) == types.shape(overloads[index])
            }
            Self::Half(index) => {
                let whole = overloads[index];
                let halved = types.shape(whole).map(|(lanes, scalable)| (lanes / 2, scalable));
                scalar == types.scalar(whole) && types.shape(ty) == halved
            }
            Self::Pointer(wanted) => {
                let is_wanted = |pointee| match wanted {
                    Pointee::Byte => pointee == Type::I8,
                    Pointee::BytePointer => types.pointee(pointee) == Some(Type::I8),
                    Pointee::EmptyStruct => types.fields(pointee) == Some(&[]),
                    Pointee::FirstElement => pointee == types.scalar(overloads[0]),
                };
                types.address_space(ty) == Some(0) && types.pointee(ty).is_none_or(is_wanted)
            }
        }
    }
}
