; RUN: irpad opt -passes=opaque-pointers
@exported = hidden dllexport global i32* null
