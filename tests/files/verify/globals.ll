; RUN: irpad opt -disable-output
; Linkage, visibility, comdats, special variables, aliases and ifuncs.

target triple = "x86_64-pc-windows-msvc"
$group = comdat any
@defined = global i8 0
@declared = external global i8
@replaceable = weak alias i8, ptr @defined

declare internal void @internal_declaration()

define extern_weak void @weak_definition() {
  ret void
}

define common void @common_function() {
  ret void
}

@appended = appending global i8 0
@hidden = private hidden global i8 0
@imported = weak dllimport global i8 0
@imported_locally = external dso_local dllimport global i8
@imported_hidden = external hidden dllimport global i8
@common_one = common global i8 1
@common_constant = common constant i8 0
@common_grouped = common global i8 0, comdat($group)
@declared_grouped = external global i8, comdat($group)

$leader = comdat any
@leader = private global i8 0, comdat

@scalable = external global <vscale x 1 x i8>
@llvm.used = appending global [1 x ptr] [ptr null]
@llvm.compiler.used = global [1 x ptr] [ptr @defined]
@llvm.global_ctors = appending global [0 x { i64, ptr, ptr }] []
@of_null = alias i8, ptr null
@of_declaration = alias i8, ptr @declared
@of_replaceable = alias i8, ptr @replaceable

@ping = alias i8, ptr @pong
@pong = alias i8, getelementptr (i8, ptr @ping, i8 1)

@resolved_by_data = ifunc void (), ptr @defined

@resolved_to_nothing = ifunc void (), ptr @resolver
define void @resolver() {
  ret void
}

@equivalent = global ptr dso_local_equivalent @defined
@signed = global ptr ptrauth (ptr @defined, i64 0)

@entry_address = global ptr blockaddress(@jumps, %entry)
define void @jumps() {
entry:
  ret void
}
