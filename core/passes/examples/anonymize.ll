; RUN: irpad opt -passes=anonymize
; The program's own names and strings become numbers. The built-in and the
; intrinsic keep theirs, so the kernel still runs.
source_filename = "/home/kim/acme/pricing.cl"

%struct.Tariff = type { float, float }

define spir_kernel void @discount(ptr addrspace(1) %tariffs) !acme.owner !0 {
entry:
  %customer = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = getelementptr %struct.Tariff, ptr addrspace(1) %tariffs, i64 %customer
  %price = load float, ptr addrspace(1) %at
  %rounded = call float @llvm.floor.f32(float %price)
  store float %rounded, ptr addrspace(1) %at
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)
declare float @llvm.floor.f32(float)

!0 = !{!"billing team"}
