; Calls: the 29th Fibonacci number, by recursion.
define i32 @fibonacci(i32 noundef %n) {
  %is.small = icmp slt i32 %n, 2
  br i1 %is.small, label %small, label %large
small:
  ret i32 %n
large:
  %one.less = sub nsw i32 %n, 1
  %first = call i32 @fibonacci(i32 noundef %one.less)
  %two.less = sub nsw i32 %n, 2
  %second = call i32 @fibonacci(i32 noundef %two.less)
  %sum = add nsw i32 %first, %second
  ret i32 %sum
}

define i32 @main() {
  %result = call i32 @fibonacci(i32 29)
  ret i32 %result
}
