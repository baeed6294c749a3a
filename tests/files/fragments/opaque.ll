; RUN: irpad opt --fragment
define linkonce_odr i32 @f(ptr %p, i64 %i) #0 comdat personality ptr @__gxx_personality_v0 !dbg !12 {
  %copy = alloca %struct.unseen, align 8
    #dbg_declare(ptr %copy, !13, !DIExpression(), !14)
  %field = getelementptr inbounds %struct.S, ptr %p, i32 0, i32 2, i64 %i, !dbg !14
  %x = load float, ptr %field, align 4, !tbaa !3, !note !20
  store float %x, ptr addrspace(1) @total, align 4
  %entry = getelementptr [4 x i16], ptr @table, i64 0, i64 %i
  call void @llvm.experimental.noalias.scope.decl(metadata !5)
  %pair = call spir_func %struct.pair @helper(ptr @.str, float %x) #3
  %second = extractvalue %struct.pair %pair, 1
  %unused = extractvalue %struct.pair %pair, 0
  %most = call i32 @llvm.smax.i32(i32 %second, i32 0)
  %own = call ptr @llvm.threadlocal.address.p0(ptr @errno)
  ret i32 %most
}

!20 = !{!"this one came along"}
