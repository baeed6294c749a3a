use super::{Intrinsic, ROWS};
use crate::{Dialect, Module, Pointers, Span, Type};

const LLVM_14: Dialect = Dialect { version: 14, newest: 16, pointers: Pointers::Typed };

#[test]
fn the_table_is_sorted_and_every_form_fits_its_own_instance() {
    assert!(ROWS.is_sorted_by_key(|row| row.name));
    for dialect in [LLVM_14, Dialect::NEWEST] {
        let mut module = Module::new(dialect);
        let float = module.types.float(crate::FloatKind::Float);
        let choices = [
            module.types.vector(Type::I32, 4),
            module.types.vector(float, 4),
            module.pointer_to(Type::I8, 0),
        ];
        for (row, (_, form)) in
            ROWS.iter().flat_map(|row| row.intrinsic.forms().iter().map(move |form| (row, form)))
        {
            let fits = (0..27).any(|pick| {
                let overloads = [pick % 3, pick / 3 % 3, pick / 9].map(|place| choices[place]);
                let ty = form.instantiate(&mut module, &overloads);
                form.overloads(&module.types, module.types.signature(ty).unwrap()).is_some()
            });
            assert!(fits, "{}", row.name);
        }
    }
}

#[test]
fn the_longest_name_wins() {
    for (name, intrinsic) in [
        ("llvm.memcpy.p0.p0.i64", Some(Intrinsic::Memcpy)),
        ("llvm.memcpy.inline.p0.p0.i64", Some(Intrinsic::MemcpyInline)),
        ("llvm.ctlz", Some(Intrinsic::Ctlz)),
        ("llvm.ctlzero", None),
        ("llvm.trap", Some(Intrinsic::Trap)),
        ("llvm.trap.i32", None),
        ("llvm.genx.GenISA.simdSize", None),
        ("ctlz", None),
    ] {
        assert_eq!(Intrinsic::from_name(name.as_bytes()), intrinsic, "{name}");
    }
}

#[test]
fn declarations_follow_the_dialect() {
    let typed = [
        "declare void @llvm.memcpy.p1i8.p1i8.i64(i8 addrspace(1)* noalias nocapture writeonly, ",
        "declare void @llvm.lifetime.end.p1i8(i64 immarg, i8 addrspace(1)* nocapture) #",
        "declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64) #",
        "{ argmemonly nofree nounwind willreturn }",
        "{ nofree nosync nounwind readnone speculatable willreturn }",
    ];
    let opaque = [
        "declare void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) noalias writeonly captures(none), ",
        "declare void @llvm.lifetime.end.p1(ptr addrspace(1) captures(none)) #",
        "declare { i64, i1 } @llvm.uadd.with.overflow.i64(i64, i64) #",
        "{ nocallback nofree nounwind willreturn memory(argmem: readwrite) }",
        "nofree nosync nounwind speculatable willreturn memory(none) }",
    ];
    for (dialect, expected) in [(LLVM_14, typed), (Dialect::NEWEST, opaque)] {
        let mut module = Module::new(dialect);
        let pointer = module.pointer_to(Type::I8, 1);
        for (intrinsic, overloads) in [
            (Intrinsic::Memcpy, &[pointer, pointer, Type::I64][..]),
            (Intrinsic::LifetimeEnd, &[pointer]),
            (Intrinsic::UaddWithOverflow, &[Type::I64]),
        ] {
            let id = module.declare_intrinsic(intrinsic, overloads, Span::default());
            assert_eq!(module.intrinsic(id), Some(intrinsic));
            assert_eq!(module.declare_intrinsic(intrinsic, overloads, Span::default()), id);
        }
        let text = module.print();
        for piece in expected {
            assert!(text.contains(piece), "{piece} is not in {text}");
        }
    }
}
