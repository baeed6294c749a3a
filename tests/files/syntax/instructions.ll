; RUN: irpad opt
; Every instruction of LLVM 22.
declare i32 @personality(...)
declare void @callee(...)

define i32 @arithmetic(i32 %a, i32 %b, float %x, <4 x i32> %v, ptr %p) {
  %add = add nsw nuw i32 %a, %b
  %sub = sub i32 %a, u0xFF
  %mul = mul i32 %a, s0x80
  %udiv = udiv exact i32 %a, %b
  %sdiv = sdiv i32 %a, %b
  %urem = urem i32 %a, %b
  %srem = srem i32 %a, -2147483648
  %shl = shl i32 %a, 1
  %lshr = lshr exact i32 %a, 1
  %ashr = ashr <4 x i32> %v, splat (i32 1)
  %and = and i32 %a, 4294967295
  %or = or disjoint i32 %a, %b
  %xor = xor i32 %a, %b
  %fneg = fneg nnan ninf nsz arcp contract afn reassoc float %x
  %fadd = fadd nsz nnan float %x, 1.5
  %fsub = fsub float %x, 0x3FB99999A0000000
  %fmul = fmul float %x, 1.0e10
  %fdiv = fdiv float %x, -0.0
  %frem = frem float %x, 0x7FF4000000000000
  %icmp = icmp samesign ult i32 %a, %b
  %fcmp = fcmp fast uno float %x, %x
  %select = select nnan i1 %icmp, float %x, float poison
  %freeze = freeze i32 undef
  %trunc = trunc nuw i32 %a to i8
  %zext = zext nneg i32 %a to i64
  %sext = sext i32 %a to i64
  %fptrunc = fptrunc float %x to half
  %fpext = fpext nnan float %x to double
  %fptoui = fptoui float %x to i32
  %fptosi = fptosi float %x to i32
  %uitofp = uitofp nneg i32 %a to float
  %sitofp = sitofp i32 %a to bfloat
  %ptrtoint = ptrtoint ptr %p to i64
  %ptrtoaddr = ptrtoaddr ptr %p to i64
  %inttoptr = inttoptr i32 %a to ptr addrspace(3)
  %bitcast = bitcast <4 x i32> %v to i128
  %addrspacecast = addrspacecast ptr %p to ptr addrspace(4)
  %extractelement = extractelement <4 x i32> %v, i64 3
  %insertelement = insertelement <4 x i32> %v, i32 %a, i32 %b
  %shufflevector = shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 7, i32 poison>
  %insertvalue = insertvalue { i8, [2 x i32] } undef, i32 %a, 1, 0
  %extractvalue = extractvalue { i8, [2 x i32] } %insertvalue, 1
  ret i32 %add
}

define void @memory(ptr %p, i32 %n, <2 x i64> %offsets) {
  %one = alloca i64
  %many = alloca { i8, i32 }, i32 %n, align 16, addrspace(5)
  %load = load volatile i16, ptr %p
  %atomic = load atomic i32, ptr %p syncscope("agent") acquire, align 4
  store double 2.0, ptr %p, !nontemporal !{i32 1}
  store atomic volatile i32 1, ptr %p release, align 8
  fence syncscope("singlethread") seq_cst
  %cmpxchg = cmpxchg weak volatile ptr %p, i64 0, i64 1 acq_rel monotonic
  %atomicrmw = atomicrmw usub_sat ptr %p, i32 1 monotonic
  %gep = getelementptr inbounds nuw { i8, [4 x i32] }, ptr %p, i64 1, i32 1, i32 %n
  %lanes = getelementptr nusw i8, ptr %p, <2 x i64> %offsets
  %va_arg = va_arg ptr %p, i32
  ret void
}

define void @control(i32, ptr) {
  switch i32 %0, label %indirect [ i32 0, label %3  i32 1, label %3 ]
  %phi = phi i32 [ 1, %2 ], [ 1, %2 ], [ %phi, %3 ]
  br i1 true, label %3, label %"a name"
"a name":
  tail call void (...) @callee(i32 signext 1, ptr byval(i64) align 8 %1) nounwind [ "deopt"(i32 1), "other"() ]
  callbr void asm sideeffect "jmp ${0:l}", "!i"() to label %indirect [label %end]
indirect:
  indirectbr ptr blockaddress(@control, %end), [label %end]
end:
  unreachable
dead:
  %self = add i32 %self, 1
  br label %dead
}

define void @landing() personality ptr @personality {
  invoke void (...) @callee() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
done:
  ret void
}

define void @funclets() personality ptr @personality {
  invoke void (...) @callee() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %done
cleanup:
  %pad = cleanuppad within none []
  cleanupret from %pad unwind to caller
done:
  ret void
}
