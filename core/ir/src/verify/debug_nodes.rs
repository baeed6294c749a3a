//! What the fields of one debug-info node may hold.

use super::checker::{Checker, Verdict, WithNote};
use crate::metadata::NodeKind::{self, *};
use crate::metadata::{Metadata, Node};

/// Some kinds of node, and what to call them.
#[derive(Clone, Copy)]
struct Class(&'static [NodeKind], &'static str);

const TYPES: &[NodeKind] = &[
    BasicType,
    CompositeType,
    DerivedType,
    FixedPointType,
    StringType,
    SubrangeType,
    SubroutineType,
];
pub const LOCAL_SCOPES: &[NodeKind] = &[Subprogram, LexicalBlock, LexicalBlockFile];
const OTHER_SCOPES: &[NodeKind] = &[CommonBlock, CompileUnit, File, Module, Namespace];

const TYPE: Class = Class(TYPES, "a type");
const LOCAL_SCOPE: Class = Class(LOCAL_SCOPES, "a subprogram or a lexical block");
const MACRO: Class = Class(&[Macro, MacroFile], "a macro");

/// Fields of a composite type, each with the one tag that may have it.
const TAG_SPECIFIC_FIELDS: [(&str, &str); 5] = [
    ("allocated", "array_type"),
    ("associated", "array_type"),
    ("dataLocation", "array_type"),
    ("discriminator", "variant_part"),
    ("rank", "array_type"),
];

/// The code of `DW_OP_addr`.
const FIRST_OPERATION: u64 = 3;

enum Rule {
    One(Class),
    List(Class),
    /// Any type or other scope.
    Scope,
    Tuple,
}

/// Every field may also be `null`, unless the parser or [`Checker::required_fields`] says not.
fn rule(kind: NodeKind, field: &str) -> Option<Rule> {
    use Rule::{List, One};
    Some(match (kind, field) {
        // LLVM does not look at these.
        (CommonBlock | ImportedEntity | LexicalBlock | LexicalBlockFile | Module, "file")
        | (SubrangeType, "file" | "scope")
        | (GlobalVariable, "templateParams")
        | (Module, "scope")
        | (Macro | MacroFile, "type") => return None,
        (_, "file") => One(Class(&[File], "a !DIFile")),
        (Location | LexicalBlock | LexicalBlockFile | LocalVariable | Label, "scope") => {
            One(LOCAL_SCOPE)
        }
        (_, "scope") => Rule::Scope,
        (Location, "inlinedAt") => One(Class(&[Location], "a !DILocation")),
        (Subprogram, "type") => One(Class(&[SubroutineType], "a !DISubroutineType")),
        (_, "type" | "baseType" | "containingType" | "vtableHolder") => One(TYPE),
        (_, "types" | "thrownTypes") => List(TYPE),
        (_, "templateParams") => {
            List(Class(&[TemplateTypeParameter, TemplateValueParameter], "a template parameter"))
        }
        (CompositeType, "elements") | (CompileUnit, "retainedTypes") => Rule::Tuple,
        (CompileUnit, "enums") => List(Class(&[CompositeType], "an enumeration")),
        (CompileUnit, "globals") => {
            List(Class(&[GlobalVariableExpression], "a !DIGlobalVariableExpression"))
        }
        (GlobalVariableExpression, "var") | (CommonBlock, "declaration") => {
            One(Class(&[GlobalVariable], "a !DIGlobalVariable"))
        }
        (GlobalVariableExpression, "expr") => One(Class(&[Expression], "a !DIExpression")),
        (CompileUnit, "imports") => List(Class(&[ImportedEntity], "a !DIImportedEntity")),
        (CompileUnit, "macros") | (MacroFile, "nodes") => List(MACRO),
        (Subprogram, "unit") => One(Class(&[CompileUnit], "a !DICompileUnit")),
        (Subprogram, "declaration") => One(Class(&[Subprogram], "a !DISubprogram")),
        (Subprogram, "retainedNodes") => List(Class(
            &[LocalVariable, Label, ImportedEntity, CompositeType, DerivedType],
            "a local variable, label, import or type",
        )),
        (Subrange | GenericSubrange, _) => One(Class(
            &[LocalVariable, GlobalVariable, Expression],
            "a number, a variable or an expression",
        )),
        (GlobalVariable, "declaration") => One(Class(&[DerivedType], "a !DIDerivedType")),
        _ => return None,
    })
}

/// The tags that each kind may have, without `DW_TAG_`.
fn tags(kind: NodeKind) -> Option<&'static str> {
    Some(match kind {
        BasicType => "base_type string_type unspecified_type",
        StringType => "string_type",
        DerivedType => {
            "LLVM_ptrauth_type atomic_type const_type friend immutable_type inheritance member \
             pointer_type ptr_to_member_type reference_type restrict_type rvalue_reference_type \
             set_type template_alias typedef variable volatile_type"
        }
        CompositeType => {
            "array_type class_type enumeration_type namelist structure_type union_type variant \
             variant_part"
        }
        TemplateValueParameter => {
            "GNU_template_parameter_pack GNU_template_template_param template_value_parameter"
        }
        ImportedEntity => "imported_declaration imported_module",
        _ => return None,
    })
}

impl Checker<'_> {
    /// What LLVM refuses while it reads a node, whether or not anything uses it.
    pub fn debug_node_spelling(&self, node: &Node) -> Verdict {
        match node.kind {
            CompileUnit | AssignId if !node.distinct => {
                refuse!("a !{} must be 'distinct'", node.kind.keyword())
            }
            CompileUnit => require!(
                is_set(node, "language") != is_set(node, "sourceLanguageName"),
                "a !DICompileUnit needs either a 'language' or a 'sourceLanguageName'"
            ),
            Subprogram => require!(
                node.distinct || !self.is_definition(node),
                "a !DISubprogram that is a definition must be 'distinct'"
            ),
            File => require!(
                is_set(node, "checksum") == is_set(node, "checksumkind"),
                "'checksum' and 'checksumkind' must be given together"
            ),
            Enumerator => require!(
                self.word(node, "isUnsigned") != Some(b"true")
                    || !self.word(node, "value").is_some_and(|value| value.starts_with(b"-")),
                "an unsigned enumerator cannot be negative"
            ),
            _ => {}
        }
        Ok(())
    }

    pub fn debug_node(&self, node: &Node) -> Verdict {
        let specs = node.kind.fields();
        for (field, spec) in
            node.fields.iter().filter_map(|it| Some((it, specs.get(it.key as usize)?)))
        {
            if !matches!(field.value, Metadata::Null | Metadata::Literal(_))
                && (node.kind != Subrange || self.int_in(field.value).is_none())
                && let Some(rule) = rule(node.kind, spec.name)
            {
                self.field(spec.name, field.value, rule)?;
            }
        }
        if let Some(allowed) = tags(node.kind)
            && let Some(tag) = self.tag(node)
        {
            require!(
                allowed.split(' ').any(|it| it.as_bytes() == tag),
                "a !{} cannot have the tag DW_TAG_{}",
                node.kind.keyword(),
                tag.escape_ascii()
            );
        }
        self.required_fields(node)
    }

    fn field(&self, name: &str, value: Metadata, rule: Rule) -> Verdict {
        let is_in =
            |value, kinds: &[NodeKind]| self.kind_of(value).is_some_and(|it| kinds.contains(&it));
        let verdict = || {
            match rule {
                Rule::One(Class(kinds, noun)) => {
                    require!(is_in(value, kinds), "'{name}' must be {noun}")
                }
                Rule::Scope => require!(
                    [TYPES, LOCAL_SCOPES, OTHER_SCOPES].iter().any(|kinds| is_in(value, kinds)),
                    "'{name}' must be a scope: a file, unit, namespace, type, subprogram or block"
                ),
                Rule::Tuple | Rule::List(_) => {
                    require!(is_in(value, &[Tuple]), "'{name}' must be a tuple")
                }
            }
            if let (Rule::List(Class(kinds, noun)), Metadata::Node(list)) = (rule, value) {
                // A null type is void.
                let fits = |it| is_in(it, kinds) || it == Metadata::Null && name == "types";
                require!(
                    self.module.metadata[list].values().all(fits),
                    "each of '{name}' must be {noun}"
                );
            }
            Ok(())
        };
        match value.as_node() {
            Some(node) => verdict().with_note(self.module.metadata[node].span, "it is this node"),
            None => verdict(),
        }
    }

    /// The rules that tie one field to another.
    fn required_fields(&self, node: &Node) -> Verdict {
        let has = |field| is_set(node, field);
        match node.kind {
            DerivedType => require!(
                !has("dwarfAddressSpace")
                    || matches!(
                        self.tag(node),
                        None | Some(b"pointer_type" | b"reference_type" | b"rvalue_reference_type")
                    ),
                "'dwarfAddressSpace' is only for pointer and reference types"
            ),
            CompositeType => {
                for (field, tag) in TAG_SPECIFIC_FIELDS {
                    require!(
                        !has(field) || self.tag(node).is_none_or(|it| it == tag.as_bytes()),
                        "'{field}' is only for DW_TAG_{tag}"
                    );
                }
            }
            Subprogram if self.is_definition(node) => {
                require!(has("unit"), "a !DISubprogram that is a definition needs a 'unit'");
            }
            Subprogram => {
                require!(!has("unit"), "a !DISubprogram that only declares has no 'unit'")
            }
            GenericSubrange if !has("lowerBound") || !has("stride") => {
                refuse!("a !DIGenericSubrange needs a 'lowerBound' and a 'stride'")
            }
            Subrange | GenericSubrange => require!(
                !has("count") || !has("upperBound"),
                "a subrange may have a 'count' or an 'upperBound', but not both"
            ),
            Macro => require!(
                !matches!(
                    self.word(node, "type"),
                    Some(
                        b"DW_MACINFO_start_file"
                            | b"DW_MACINFO_end_file"
                            | b"DW_MACINFO_vendor_ext"
                    )
                ) && self.string_in(node.field("name")) != Some(b""),
                "a !DIMacro must define or undefine a name"
            ),
            GlobalVariableExpression => require!(has("var"), "'var' cannot be null"),
            GlobalVariable => require!(
                has("type") || self.word(node, "isDefinition") == Some(b"false"),
                "a !DIGlobalVariable that is a definition needs a 'type'"
            ),
            File => return self.checksum(node),
            Expression => return self.debug_expression(node),
            _ => {}
        }
        require!(
            !matches!(node.kind, DerivedType | CompositeType | SubroutineType | Subprogram)
                || !self.has_flag(node, "flags", "DIFlagLValueReference")
                || !self.has_flag(node, "flags", "DIFlagRValueReference"),
            "a reference cannot be both an lvalue and an rvalue"
        );
        Ok(())
    }

    fn checksum(&self, file: &Node) -> Verdict {
        let digits = match self.word(file, "checksumkind") {
            Some(b"CSK_MD5") => 32,
            Some(b"CSK_SHA1") => 40,
            Some(b"CSK_SHA256") => 64,
            _ => return Ok(()),
        };
        let sum = self.string_in(file.field("checksum"));
        require!(
            sum.is_none_or(|sum| sum.len() == digits && sum.iter().all(u8::is_ascii_hexdigit)),
            "this kind of checksum has {digits} hexadecimal digits"
        );
        Ok(())
    }

    fn debug_expression(&self, node: &Node) -> Verdict {
        let mut words = node.values().filter_map(|value| match value {
            Metadata::Literal(word) => Some(self.module.names.lossy(word)),
            _ => None,
        });
        let mut is_value = false;
        while let Some(word) = words.next() {
            let Some(op) = word.strip_prefix("DW_OP_") else {
                // An operation given by number hides how many operands follow it.
                require!(
                    word.parse::<u64>().ok().is_none_or(|code| code >= FIRST_OPERATION),
                    "{word} is not the code of an operation"
                );
                return Ok(());
            };
            let operands = match op {
                "LLVM_fragment"
                | "LLVM_convert"
                | "LLVM_extract_bits_sext"
                | "LLVM_extract_bits_zext"
                | "bit_piece"
                | "bregx" => 2,
                "LLVM_arg" | "LLVM_entry_value" | "LLVM_tag_offset" | "consts" | "constu"
                | "deref_size" | "plus_uconst" | "regx" => 1,
                _ => usize::from(op.starts_with("breg")),
            };
            require!(words.by_ref().take(operands).count() == operands, "{word} lacks an operand");
            if op == "LLVM_fragment" {
                require!(words.next().is_none(), "{word} must be the last operation");
            } else {
                require!(!is_value, "only DW_OP_LLVM_fragment may follow DW_OP_stack_value");
            }
            is_value = op == "stack_value";
        }
        Ok(())
    }

    fn is_definition(&self, subprogram: &Node) -> bool {
        /// The bit of `DISPFlagDefinition`.
        const DEFINITION: u32 = 8;
        let Some(flags) = self.word(subprogram, "spFlags") else {
            return self.word(subprogram, "isDefinition") != Some(b"false");
        };
        let number = std::str::from_utf8(flags).ok().and_then(|text| text.parse::<u32>().ok());
        number.is_some_and(|bits| bits & DEFINITION != 0)
            || self.has_flag(subprogram, "spFlags", "DISPFlagDefinition")
    }

    fn has_flag(&self, node: &Node, field: &str, flag: &str) -> bool {
        let mut flags = self.word(node, field).unwrap_or_default().split(|&byte| byte == b'|');
        flags.any(|it| it.trim_ascii() == flag.as_bytes())
    }

    /// Without `DW_TAG_`; `None` if it is left out or given as a number.
    fn tag(&self, node: &Node) -> Option<&[u8]> {
        self.word(node, "tag")?.strip_prefix(b"DW_TAG_")
    }

    fn word(&self, node: &Node, field: &str) -> Option<&[u8]> {
        if let Metadata::Literal(word) = node.field(field) {
            Some(&self.module.names[word])
        } else {
            None
        }
    }

    pub fn kind_of(&self, value: Metadata) -> Option<NodeKind> {
        value.as_node().map(|node| self.module.metadata[node].kind)
    }
}

fn is_set(node: &Node, field: &str) -> bool {
    node.field(field) != Metadata::Null
}
