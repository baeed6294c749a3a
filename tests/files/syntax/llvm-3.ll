; RUN: irpad opt
; Spellings from before LLVM 3.7 come out as LLVM 14's.
%pair = type { i32, i32 }
@format = linker_private constant [4 x i8] c"%d\0A\00"
@other = alias internal [4 x i8]* @format
@llvm.global_ctors = appending global [1 x { i32, void ()* }] [{ i32, void ()* } { i32 65535, void ()* @start }]
deplibs = [ "m" ]

declare void @start()
declare i32 @printf(i8*, ...)
declare i32 @__gxx_personality_v0(...)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i32, i1)

define i32 @main(%pair* byval %p, i8* %q) {
  %1 = getelementptr inbounds %pair* %p, i32 0, i32 1
  %2 = load i32* %1, align 4, !tag !0
  %old = cmpxchg i32* %1, i32 0, i32 1 singlethread acq_rel
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %q, i8* %q, i64 0, i32 1, i1 false)
  call void asm "", "=*m"(i32* %1)
  %local = bitcast i8* %q to i8 addrspace(3)*
  store i8 0, i8 addrspace(1)* bitcast ([4 x i8]* @format to i8 addrspace(1)*)
  br label %3

; <label>:3                                       ; preds = %0
  %4 = invoke i32 (i8*, ...)* @printf(i8* getelementptr inbounds ([4 x i8]* @format, i32 0, i32 0), i32 %2)
          to label %5 unwind label %6

; <label>:5
  ret i32 %old

; <label>:6
  %7 = landingpad { i8*, i32 } personality i32 (...)* @__gxx_personality_v0
          cleanup
  resume { i8*, i32 } %7
}

!0 = metadata !{metadata !"int", i32 1, metadata !0}
