; RUN: irpad opt %s -passes='inject-printf<stores>,printf-parser<bytes=64>,igc-verify<strict>'
; RUN: irpad run %s -passes=inject-printf --global-size 2 -- 'i32 7'
; RUN: irpad run %s -passes=inject-printf,printf-parser --global-size 2 -- 'i32 7'
; RUN: irpad run %s -passes='inject-printf<loads>,printf-parser,remove-gep' --global-size 2 -- 'i32 7'
; The addresses are the same before and after the lowering.
target datalayout = "p:32:32"

define spir_kernel void @copy(i32 addrspace(1)* %in) {
  %slot = alloca i32
  %x = load i32, i32 addrspace(1)* %in
  store i32 %x, i32* %slot
  ret void
}
