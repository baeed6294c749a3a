; RUN: irpad opt -passes=opaque-pointers -disable-output
@stuck = global i64 udiv (i64 ptrtoint (i64* @stuck to i64), i64 2)
