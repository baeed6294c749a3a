; RUN: irpad opt --fragment
define spir_kernel void @k(%struct.S addrspace(1)* %s, %opencl.image2d_t addrspace(1)* %image) #0 {
  %inner = getelementptr %struct.S, %struct.S addrspace(1)* %s, i64 0, i32 1
  %count = getelementptr %struct.T, %struct.T addrspace(1)* %inner, i64 0, i32 1
  %n = load i16, i16 addrspace(1)* %count, align 2
  %unused = getelementptr %struct.S, %struct.S addrspace(1)* %s, i64 0, i32 0
  store i64 0, i64* getelementptr (%struct.U, %struct.U* @u, i32 0, i32 1), align 8
  store %struct.V { i8 1, float 2.0 }, %struct.V* @v, align 4
  call void @llvm.genx.GenISA.threadgroupbarrier()
  ret void
}
