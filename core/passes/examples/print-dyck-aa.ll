; RUN: irpad opt -passes=print<dyck-aa>
; %from and %to come out of memory, so basic-aa cannot tell them apart. The
; points-to graph follows them through the fields of %job, to @input and %out.

%job = type { ptr, ptr }

@input = internal global i32 7

define internal void @work(ptr %job) {
  %from = load ptr, ptr %job
  %second = getelementptr inbounds %job, ptr %job, i64 0, i32 1
  %to = load ptr, ptr %second
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}

define i32 @main() {
  %out = alloca i32
  %job = alloca %job
  store ptr @input, ptr %job
  %field = getelementptr inbounds %job, ptr %job, i64 0, i32 1
  store ptr %out, ptr %field
  call void @work(ptr %job)
  %result = load i32, ptr %out
  ret i32 %result
}
