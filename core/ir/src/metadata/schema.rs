//! The kinds of metadata node, and the fields that each may have.

use FieldType::{AnyInt, Bool, Node, Operands, Text};

/// One named field of a debug-info node.
#[derive(Clone, Copy, Debug)]
pub struct FieldSpec {
    pub name: &'static str,
    pub ty: FieldType,
    pub required: bool,
    /// If it is given, it may be neither `null` nor `""`.
    pub not_empty: bool,
    /// The first LLVM release that reads it, counting from 14.
    pub since: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldType {
    /// Any metadata, or `null`.
    Node,
    Text,
    Bool,
    /// An integer of any size.
    AnyInt,
    Int {
        min: i64,
        max: u64,
    },
    IntOrNode {
        min: i64,
        max: u64,
    },
    /// One of these words, a known constant with one of them as its prefix, or a number.
    Keyword {
        prefixes: &'static [&'static str],
        max: u64,
    },
    /// Words with the prefix, or numbers, joined by `|`.
    Flags {
        prefix: &'static str,
    },
    /// `{a, b}`, held as a tuple.
    Operands,
}

const U3: FieldType = FieldType::Int { min: 0, max: 7 };
const U8: FieldType = FieldType::Int { min: 0, max: u8::MAX as u64 };
const U16: FieldType = FieldType::Int { min: 0, max: u16::MAX as u64 };
const U32: FieldType = FieldType::Int { min: 0, max: u32::MAX as u64 };
const U64: FieldType = FieldType::Int { min: 0, max: u64::MAX };
const I32: FieldType = FieldType::Int { min: i32::MIN as i64, max: i32::MAX as u64 };
const I64: FieldType = FieldType::Int { min: i64::MIN, max: i64::MAX as u64 };
const SIZE: FieldType = FieldType::IntOrNode { min: 0, max: u64::MAX };
const COUNT: FieldType = FieldType::IntOrNode { min: -1, max: i64::MAX as u64 };
const BOUND: FieldType = FieldType::IntOrNode { min: i64::MIN, max: i64::MAX as u64 };
const FLAGS: FieldType = FieldType::Flags { prefix: "DIFlag" };
const SUBPROGRAM_FLAGS: FieldType = FieldType::Flags { prefix: "DISPFlag" };
const TAG: FieldType = keyword(&["DW_TAG_"], 0xffff);
const ENCODING: FieldType = keyword(&["DW_ATE_"], 0xff);
const LANGUAGE: FieldType = keyword(&["DW_LANG_"], 0xffff);
const LANGUAGE_NAME: FieldType = keyword(&["DW_LNAME_"], 0xffff);
const CONVENTION: FieldType = keyword(&["DW_CC_"], 0xff);
const VIRTUALITY: FieldType = keyword(&["DW_VIRTUALITY_"], 2);
const MACRO: FieldType = keyword(&["DW_MACINFO_"], 0xff);
const ENUM_KIND: FieldType = keyword(&["DW_APPLE_ENUM_KIND_"], 1);
const CHECKSUM: FieldType = keyword(&["CSK_"], 3);
const FIXED_POINT: FieldType = keyword(&["Binary", "Decimal", "Rational"], 2);
const NAME_TABLE: FieldType = keyword(&["Default", "GNU", "None", "Apple"], 3);
const EMISSION: FieldType =
    keyword(&["NoDebug", "FullDebug", "LineTablesOnly", "DebugDirectivesOnly"], 3);

const fn keyword(prefixes: &'static [&'static str], max: u64) -> FieldType {
    FieldType::Keyword { prefixes, max }
}

impl FieldSpec {
    const fn new(name: &'static str, ty: FieldType) -> Self {
        Self { name, ty, required: false, not_empty: false, since: 14 }
    }

    const fn required(self) -> Self {
        Self { required: true, ..self }
    }

    const fn not_empty(self) -> Self {
        Self { not_empty: true, ..self }
    }

    const fn since(self, since: u32) -> Self {
        Self { since, ..self }
    }
}

macro_rules! nodes {
    ($($kind:ident = $word:literal {
        $($field:ident: $ty:ident $(.$rule:ident($($argument:literal)?))*,)*
    })*) => {
        keywords! {
            pub enum NodeKind { $($kind = $word,)* }
        }

        impl NodeKind {
            /// Empty for tuples and expressions, whose elements have no names.
            pub fn fields(self) -> &'static [FieldSpec] {
                const FIELDS: &[&[FieldSpec]] = &[$(
                    &[$(FieldSpec::new(stringify!($field), $ty)$(.$rule($($argument)?))*),*]
                ),*];
                FIELDS[self as usize]
            }
        }
    };
}

nodes! {
    Tuple = "tuple" {}
    Expression = "DIExpression" {}
    Location = "DILocation" {
        line: U32, column: U16, scope: Node.required().not_empty(), inlinedAt: Node,
        isImplicitCode: Bool, atomGroup: U64.since(21), atomRank: U8.since(21),
    }
    GlobalVariableExpression = "DIGlobalVariableExpression" {
        var: Node.required(), expr: Node.required(),
    }
    Generic = "GenericDINode" {
        tag: TAG.required(), header: Text, operands: Operands,
    }
    Subrange = "DISubrange" {
        count: COUNT.not_empty(), lowerBound: BOUND, upperBound: BOUND, stride: BOUND,
    }
    GenericSubrange = "DIGenericSubrange" {
        count: BOUND, lowerBound: BOUND, upperBound: BOUND, stride: BOUND,
    }
    SubrangeType = "DISubrangeType" {
        name: Text, file: Node, line: U32, scope: Node, baseType: Node, size: SIZE, align: U32,
        flags: FLAGS, lowerBound: BOUND, upperBound: BOUND, stride: BOUND, bias: BOUND,
    }
    Enumerator = "DIEnumerator" {
        name: Text.required(), value: AnyInt.required(), isUnsigned: Bool,
    }
    BasicType = "DIBasicType" {
        tag: TAG, name: Text, size: SIZE, align: U32, dataSize: U32.since(22), encoding: ENCODING,
        num_extra_inhabitants: U32.since(20), flags: FLAGS,
    }
    FixedPointType = "DIFixedPointType" {
        tag: TAG, name: Text, size: SIZE, align: U32, encoding: ENCODING, flags: FLAGS,
        kind: FIXED_POINT, factor: I64, numerator: AnyInt, denominator: AnyInt,
    }
    StringType = "DIStringType" {
        tag: TAG, name: Text, stringLength: Node, stringLengthExpression: Node,
        stringLocationExpression: Node, size: SIZE, align: U32, encoding: ENCODING,
    }
    DerivedType = "DIDerivedType" {
        tag: TAG.required(), name: Text, scope: Node, file: Node, line: U32,
        baseType: Node.required(), size: SIZE, align: U32, offset: SIZE, flags: FLAGS,
        extraData: Node, dwarfAddressSpace: U32, annotations: Node, ptrAuthKey: U3.since(19),
        ptrAuthIsAddressDiscriminated: Bool.since(19), ptrAuthExtraDiscriminator: U16.since(19),
        ptrAuthIsaPointer: Bool.since(19), ptrAuthAuthenticatesNullValues: Bool.since(19),
    }
    CompositeType = "DICompositeType" {
        tag: TAG.required(), name: Text, scope: Node, file: Node, line: U32, baseType: Node,
        size: SIZE, align: U32, offset: SIZE, flags: FLAGS, elements: Node, runtimeLang: LANGUAGE,
        enumKind: ENUM_KIND.since(21), vtableHolder: Node, templateParams: Node, identifier: Text,
        discriminator: Node, dataLocation: Node, associated: Node, allocated: Node, rank: BOUND,
        annotations: Node, num_extra_inhabitants: U32.since(20), specification: Node.since(20),
        bitStride: Node.since(21),
    }
    SubroutineType = "DISubroutineType" {
        flags: FLAGS, cc: CONVENTION, types: Node.required(),
    }
    File = "DIFile" {
        filename: Text.required(), directory: Text.required(), checksumkind: CHECKSUM,
        checksum: Text, source: Text,
    }
    CompileUnit = "DICompileUnit" {
        language: LANGUAGE, sourceLanguageName: LANGUAGE_NAME.since(22),
        sourceLanguageVersion: U32.since(22), file: Node.required().not_empty(), producer: Text,
        isOptimized: Bool, flags: Text, runtimeVersion: U32, splitDebugFilename: Text,
        emissionKind: EMISSION, enums: Node, retainedTypes: Node, globals: Node, imports: Node,
        macros: Node, dwoId: U64, splitDebugInlining: Bool, debugInfoForProfiling: Bool,
        nameTableKind: NAME_TABLE, rangesBaseAddress: Bool, sysroot: Text, sdk: Text,
    }
    Subprogram = "DISubprogram" {
        name: Text, linkageName: Text, scope: Node, file: Node, line: U32, type: Node,
        isLocal: Bool, isDefinition: Bool, scopeLine: U32, containingType: Node,
        virtuality: VIRTUALITY, virtualIndex: U32, thisAdjustment: I32, flags: FLAGS,
        spFlags: SUBPROGRAM_FLAGS, isOptimized: Bool, unit: Node, templateParams: Node,
        declaration: Node, retainedNodes: Node, thrownTypes: Node, annotations: Node,
        targetFuncName: Text.since(15), keyInstructions: Bool.since(21),
    }
    LexicalBlock = "DILexicalBlock" {
        scope: Node.required().not_empty(), file: Node, line: U32, column: U16,
    }
    LexicalBlockFile = "DILexicalBlockFile" {
        scope: Node.required().not_empty(), file: Node, discriminator: U32.required(),
    }
    CommonBlock = "DICommonBlock" {
        scope: Node.required(), declaration: Node, name: Text, file: Node, line: U32,
    }
    Namespace = "DINamespace" {
        name: Text, scope: Node.required(), exportSymbols: Bool,
    }
    Module = "DIModule" {
        scope: Node.required(), name: Text.required(), configMacros: Text, includePath: Text,
        apinotes: Text, file: Node, line: U32, isDecl: Bool,
    }
    TemplateTypeParameter = "DITemplateTypeParameter" {
        name: Text, type: Node.required(), defaulted: Bool,
    }
    TemplateValueParameter = "DITemplateValueParameter" {
        tag: TAG, name: Text, type: Node, defaulted: Bool, value: Node.required(),
    }
    GlobalVariable = "DIGlobalVariable" {
        name: Text.not_empty(), linkageName: Text, scope: Node, file: Node, line: U32, type: Node,
        isLocal: Bool, isDefinition: Bool, declaration: Node, templateParams: Node, align: U32,
        annotations: Node,
    }
    LocalVariable = "DILocalVariable" {
        name: Text, arg: U16, scope: Node.required().not_empty(), file: Node, line: U32, type: Node,
        flags: FLAGS, align: U32, annotations: Node,
    }
    Label = "DILabel" {
        scope: Node.required().not_empty(), name: Text.required(), file: Node.required(),
        line: U32.required(), column: U16.since(21), isArtificial: Bool.since(21),
        coroSuspendIdx: U32.since(21),
    }
    ObjCProperty = "DIObjCProperty" {
        name: Text, file: Node, line: U32, setter: Text, getter: Text, attributes: U32, type: Node,
    }
    ImportedEntity = "DIImportedEntity" {
        tag: TAG.required(), name: Text, scope: Node.required(), entity: Node, file: Node,
        line: U32, elements: Node,
    }
    Macro = "DIMacro" {
        type: MACRO.required(), line: U32, name: Text.required(), value: Text,
    }
    MacroFile = "DIMacroFile" {
        type: MACRO, line: U32, file: Node.required(), nodes: Node,
    }
    AssignId = "DIAssignID" {}
}
