declare i32 @personality(...)
declare float @callee(float, ...)
declare void @nothing()

define <2 x float> @computes(i32 %a, <2 x float> %v, ptr %p, { i8, [2 x i32] } %s) {
entry:
  br label %defines
uses:
  %sum = add nuw nsw i32 %later, %a
  %or = or disjoint i32 %a, %later
  %half = ashr exact i32 %or, 1
  %short = trunc nsw i32 %half to i8
  %long = zext nneg i8 %short to i64
  %less = icmp samesign ult i32 %sum, 7
  %frozen = freeze i1 %less
  %minus = fneg nnan <2 x float> %v
  %rest = frem reassoc arcp <2 x float> %minus, splat (float 2.5)
  %wide = fpext ninf <2 x float> %rest to <2 x double>
  %unordered = fcmp fast uno <2 x float> %v, %rest
  %chosen = select nsz <2 x i1> %unordered, <2 x float> %v, <2 x float> %rest
  %lane = extractelement <2 x float> %chosen, i64 %long
  %put = insertelement <2 x float> %v, float %lane, i8 1
  %mixed = shufflevector <2 x float> %put, <2 x float> poison, <2 x i32> <i32 1, i32 poison>
  %scalable = add <vscale x 2 x i8> splat (i8 1), zeroinitializer
  %member = extractvalue { i8, [2 x i32] } %s, 1, 0
  %0 = insertvalue { i8, [2 x i32] } %s, i32 %member, 1, 1
  %1 = getelementptr nusw { i8, [2 x i32] }, ptr %p, i64 %long, i32 1
  %next = va_arg ptr %p, i16
  switch i32 %a, label %defines [ i32 -1, label %done
                                  i32 4, label %done ]
defines:
  %carried = phi afn <2 x float> [ %v, %entry ], [ %mixed, %uses ]
  %later = mul i32 %a, 3
  br i1 undef, label %uses, label %done, !prof !0
done:
  ret <2 x float> %carried
}

define void @accesses(i64 %n) {
  %p = alloca i32, i64 %n, align 4294967296
  %q = alloca inalloca i8, addrspace(5)
  %x = load volatile i32, ptr %p, align 2, !range !1, !custom !2
  store atomic i32 %x, ptr %p syncscope("agent") release, align 4
  %y = load atomic i32, ptr %p syncscope("singlethread") unordered, align 4
  %pair = cmpxchg weak volatile ptr %p, i32 %x, i32 %y acq_rel monotonic, align 8
  %old = atomicrmw fminimum ptr %p, float 1.0 seq_cst
  fence acquire
  ret void
}

define void @calls(float %x) personality ptr @personality {
  %r = notail call contract float (float, ...) @callee(float noundef %x, i8 zeroext 1) cold [ "deopt"(i32 1), "tag"(metadata !"text") ]
  %o = tail call i32 asm sideeffect alignstack inteldialect "nop", "=r,*m"(ptr elementtype(i8) null)
  callbr void asm "", "!i"() to label %next [label %done]
next:
  invoke coldcc void @nothing() to label %done unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } cleanup catch ptr null filter [1 x ptr] [ptr @nothing]
  resume { ptr, i32 } %thrown
done:
  musttail call void @calls(float %x)
  ret void
}

define void @funclets() personality ptr @personality {
  invoke void @nothing() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %caught = catchpad within %switch [ptr null, i32 64]
  catchret from %caught to label %done
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}

!0 = !{!"branch_weights", i32 1, i32 9}
!1 = !{i32 0, i32 5}
!2 = distinct !{!2, null, ptr @nothing, !"\00"}
