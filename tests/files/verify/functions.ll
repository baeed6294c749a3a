; RUN: irpad opt -disable-output
; Signatures and calling conventions.

declare void @takes_metadata(metadata)
declare token @gives_token()
declare void @declared() personality ptr null
declare spir_kernel i32 @kernel_result()
declare fastcc void @fast_varargs(...)
declare amdgpu_kernel void @kernel_byval(ptr byval(i8))
declare x86_intrcc void @interrupt(ptr)
declare !prof !{!"function_entry_count", i64 1} void @profiled()

define void @profile_kind() !prof !{!"calls", i64 1} {
  ret void
}

define void @two_profiles() !prof !{!"function_entry_count", i64 1} !prof !{!"function_entry_count", i64 2} {
  ret void
}
