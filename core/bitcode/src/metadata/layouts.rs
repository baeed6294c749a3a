//! The order in which records hold the fields of debug-info nodes.
//!
//! A record starts with a word of flags, whose lowest bit says `distinct`. Its other bits, or the
//! record's length, tell an old layout from a new one. The schema says how to read each field.

use std::rc::Rc;

use irpad_ir::metadata::NodeKind::{self, *};
use irpad_ir::upgrade::{FIRST_OLD_KEY, OLD_FIELDS};
use rustc_hash::FxHashMap;

use crate::codes::metadata as code;

/// The kind of a record's node, and the fields after its flags. `_` is none, or is read apart.
pub fn layout(code: u32, flags: u64, length: usize) -> Option<(NodeKind, &'static str)> {
    Some(match (code, flags >> 1) {
        (code::GENERIC_DEBUG, _) => (Generic, "tag _ header"),
        (code::SUBRANGE, 0 | 1) => (Subrange, "count"),
        (code::SUBRANGE, 2) => (Subrange, "count lowerBound upperBound stride"),
        (code::GENERIC_SUBRANGE, _) => (GenericSubrange, "count lowerBound upperBound stride"),
        (code::ENUMERATOR, _) => (Enumerator, "_ name"),
        (code::FILE, _) => (File, "filename directory checksumkind checksum source"),
        (code::BASIC_TYPE, _) => {
            (BasicType, "tag name size align encoding flags num_extra_inhabitants dataSize")
        }
        (code::FIXED_POINT_TYPE, _) => {
            (FixedPointType, "tag name size align encoding flags kind factor")
        }
        (code::STRING_TYPE, _) if length < 8 => {
            (StringType, "tag name stringLength stringLengthExpression size align encoding")
        }
        (code::STRING_TYPE, _) => (
            StringType,
            "tag name stringLength stringLengthExpression stringLocationExpression size align \
             encoding",
        ),
        (code::SUBRANGE_TYPE, _) => (
            SubrangeType,
            "name file line scope size align flags baseType lowerBound upperBound stride bias",
        ),
        (code::DERIVED_TYPE, _) => (
            DerivedType,
            "tag name file line scope baseType size align offset flags extraData \
             dwarfAddressSpace annotations",
        ),
        (code::COMPOSITE_TYPE, _) => (
            CompositeType,
            "tag name file line scope baseType size align offset flags elements runtimeLang \
             vtableHolder templateParams identifier discriminator dataLocation associated \
             allocated rank annotations num_extra_inhabitants specification enumKind bitStride",
        ),
        (code::SUBROUTINE_TYPE, _) => (SubroutineType, "flags types cc"),
        (code::COMPILE_UNIT, _) => (
            CompileUnit,
            "_ file producer isOptimized flags runtimeVersion splitDebugFilename emissionKind \
             enums retainedTypes subprograms globals imports dwoId macros splitDebugInlining \
             debugInfoForProfiling nameTableKind rangesBaseAddress sysroot sdk \
             sourceLanguageVersion",
        ),
        (code::SUBPROGRAM, 3) => (
            Subprogram,
            "scope name linkageName file line type scopeLine containingType spFlags virtualIndex \
             flags unit templateParams declaration retainedNodes thisAdjustment thrownTypes \
             annotations targetFuncName keyInstructions",
        ),
        (code::SUBPROGRAM, 1) => (
            Subprogram,
            "scope name linkageName file line type isLocal isDefinition scopeLine containingType \
             virtuality virtualIndex flags isOptimized unit templateParams declaration \
             retainedNodes thisAdjustment thrownTypes",
        ),
        (code::SUBPROGRAM, 0) if length == 18 => (
            Subprogram,
            "scope name linkageName file line type isLocal isDefinition scopeLine containingType \
             virtuality virtualIndex flags isOptimized function templateParams declaration \
             retainedNodes",
        ),
        (code::LEXICAL_BLOCK, _) => (LexicalBlock, "scope file line column"),
        (code::LEXICAL_BLOCK_FILE, _) => (LexicalBlockFile, "scope file discriminator"),
        (code::COMMON_BLOCK, _) => (CommonBlock, "scope declaration name file line"),
        (code::NAMESPACE, _) if length > 2 => (Namespace, "scope _ name"),
        (code::NAMESPACE, _) => (Namespace, "scope name"),
        (code::MODULE, _) if length < 7 => (Module, "scope name configMacros includePath"),
        (code::MODULE, _) => {
            (Module, "file scope name configMacros includePath apinotes line isDecl")
        }
        (code::TEMPLATE_TYPE, _) => (TemplateTypeParameter, "name type defaulted"),
        (code::TEMPLATE_VALUE, _) if length < 5 => (TemplateValueParameter, "tag name type value"),
        (code::TEMPLATE_VALUE, _) => (TemplateValueParameter, "tag name type defaulted value"),
        (code::GLOBAL_VAR, 0) => (
            GlobalVariable,
            "scope name linkageName file line type isLocal isDefinition variable declaration align",
        ),
        (code::GLOBAL_VAR, 1) => (
            GlobalVariable,
            "scope name linkageName file line type isLocal isDefinition _ declaration align",
        ),
        (code::GLOBAL_VAR, 2) => (
            GlobalVariable,
            "scope name linkageName file line type isLocal isDefinition declaration \
             templateParams align annotations",
        ),
        (code::GLOBAL_VAR_EXPR, _) => (GlobalVariableExpression, "var expr"),
        (code::LOCAL_VAR, 0) if length > 7 => {
            (LocalVariable, "_ scope name file line type arg flags")
        }
        (code::LOCAL_VAR, _) => {
            (LocalVariable, "scope name file line type arg flags align annotations")
        }
        (code::LABEL, _) => (Label, "scope name file line column coroSuspendIdx"),
        (code::OBJC_PROPERTY, _) => (ObjCProperty, "name file line setter getter attributes type"),
        (code::IMPORTED_ENTITY, _) => (ImportedEntity, "tag scope entity line name file elements"),
        (code::MACRO, _) => (Macro, "type line name value"),
        (code::MACRO_FILE, _) => (MacroFile, "type line file nodes"),
        (code::ASSIGN_ID, _) => (AssignId, ""),
        _ => return None,
    })
}

/// The key of each field of the layouts that were met.
#[derive(Default)]
pub struct Resolved(FxHashMap<(NodeKind, &'static str), Rc<[Option<u8>]>>);

impl Resolved {
    pub fn keys(&mut self, kind: NodeKind, layout: &'static str) -> Rc<[Option<u8>]> {
        let resolve = || layout.split_whitespace().map(|name| key(kind, name)).collect();
        self.0.entry((kind, layout)).or_insert_with(resolve).clone()
    }
}

pub fn key(kind: NodeKind, name: &str) -> Option<u8> {
    let current = kind.fields().iter().position(|spec| spec.name == name).map(|index| index as u8);
    let old = || OLD_FIELDS.iter().position(|&old| old == (kind, name));
    current.or_else(|| old().map(|index| FIRST_OLD_KEY + index as u8))
}
