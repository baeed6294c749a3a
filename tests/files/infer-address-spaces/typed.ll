; RUN: irpad opt -passes=infer-address-spaces
target triple = "spir64"

define i8 @cast_changes_the_pointee(i32 addrspace(1)* %p) {
  %flat = addrspacecast i32 addrspace(1)* %p to i8 addrspace(4)*
  %second = getelementptr inbounds i8, i8 addrspace(4)* %flat, i64 1
  %v = load i8, i8 addrspace(4)* %second
  ret i8 %v
}
