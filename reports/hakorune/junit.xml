<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="hakofuzz" tests="72" failures="71" errors="0">
    <testsuite name="hakorune (binary 752f61f8838e, default mode), seed 1" tests="72" disabled="0" errors="0" failures="71">
        <testcase name="programs were compared" time="602.617">
            <system-out>90866 programs in 602.6 s: 83581 compared, 7281 refused, 4 inconclusive; 9348 failing, in 71 findings</system-out>
        </testcase>
        <testcase name="lowering-c4ec3302" classname="hakofuzz.lowering">
            <failure message="`break` loses the assignments of the last iteration (route generic_loop)"># `break` loses the assignments of the last iteration (route generic\_loop)

`lowering-c4ec3302`: 877 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      i = 1
      break
    }
    print(i)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-1
+0
 (end of main)
```

- output: prints other text than the reference
- In `print(i)`, `i` is 0 and should be 1. It goes wrong at the edge bb4 -\&gt; bb6.

```
bb4:
  %7 = const 1
  jump bb6
bb6:
  %12 = const null
  %13 = copy %3
  print %13
  keepalive %3
  ret %3
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(i &lt; 0) {
       i = 1
       break
     }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-c4ec3302/reduced.hako
```
</failure>
        </testcase>
        <testcase name="vm-8a049928" classname="hakofuzz.vm">
            <failure message="A variable copied from another in a loop gets that one&apos;s next value: PHIs are assigned in turn"># A variable copied from another in a loop gets that one&apos;s next value: PHIs are assigned in turn

`vm-8a049928`: 846 programs. Blame: vm. Oracle: output. Target: hakorune. Route: generic\_loop.

```hako
static box Main {
  main() {
    local a = 0
    local i = 0
    loop(i &lt; 1) {
      a = i
      i = 1
    }
    print(a)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-0
+1
 (end of main)
```

- output: prints other text than the reference
- In `print(a)`, `a` is 1 and should be 0. It goes wrong at the edge bb4 -\&gt; bb3.

```
bb4:
  %17 = const 1
  %6 = copy %17
  jump bb3
bb3:
  %5 = phi [%4, bb0], [%6, bb4]
  %9 = phi [%2, bb0], [%5, bb4]
  %14 = copy %5
  %15 = const 1
  %12 = lt %14, %15
  branch %12, bb4, bb6
bb6:
  %19 = copy %9
  print %19
  ret %9
```

With this change it passes:

```diff
   main() {
     local a = 0
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &lt; i) {
       a = i
       i = 1
     }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/vm-8a049928/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-15bc474c" classname="hakofuzz.lowering">
            <failure message="`break` loses the assignments of the last iteration (route loop_true_break_continue)"># `break` loses the assignments of the last iteration (route loop\_true\_break\_continue)

`lowering-15bc474c`: 573 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_true\_break\_continue.

```hako
static box Main {
  main() {
    local i = 0
    loop(true) {
      i = 1
      if i &lt; 2 {
        break
      }
    }
    print(i)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-1
+0
 (end of main)
```

- output: prints other text than the reference
- In `print(i)`, `i` is 0 and should be 1. It goes wrong at the edge bb7 -\&gt; bb6.

```
bb7:
  jump bb6
bb6:
  %15 = const null
  %16 = copy %4
  print %16
  keepalive %4
  ret %4
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(true) {
+    loop(i &lt; 1) {
       i = 1
       if i &lt; 2 {
         break
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-15bc474c/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-03f6de5f" classname="hakofuzz.lowering">
            <failure message="A local of a loop body is confused with the outer variable of its name"># A local of a loop body is confused with the outer variable of its name

`lowering-03f6de5f`: 441 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      i = 1
      local i = 0
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In loop(i \&lt; 1), `i` is 0 and should be 1. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %6 = phi [%8, bb4]
  %14 = const 0
  %4 = copy %14
  jump bb3
bb3:
  %3 = phi [%2, bb0], [%4, bb5]
  %9 = const 1
  %11 = copy %3
  %12 = const 1
  %10 = lt %11, %12
  branch %10, bb4, bb6
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(i &lt; 0) {
       i = 1
       local i = 0
     }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-03f6de5f/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-4f3ec012" classname="hakofuzz.lowering">
            <failure message="An `if` with `!` in its condition takes the values of the wrong arm"># An `if` with `!` in its condition takes the values of the wrong arm

`lowering-4f3ec012`: 406 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_cond\_break\_continue.

```hako
static box Main {
  main() {
    local i = &quot;a&quot;
    loop(i.length() &gt; 0) {
      if !(0 &lt; 0) {
        i = &quot;&quot;.substring(0, 0)
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- ssa: main, bb9: PHI %13 takes %11 from bb7, which its definition does not dominate
- In `loop(i.length() &gt; 0)`, `i.length()` is 1 and should be 0. It goes wrong at the edge bb7 -\&gt; bb9.

```
bb7:
  jump bb9
bb9:
  %13 = phi [%11, bb7], [%3, bb8]
  %30 = copy %13
  jump bb5
```

With this change it passes:

```diff
   main() {
     local i = &quot;a&quot;
     loop(i.length() &gt; 0) {
+      i = &quot;&quot;.substring(0, 0)
       if !(0 &lt; 0) {
-        i = &quot;&quot;.substring(0, 0)
       }
     }
   }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-4f3ec012/reduced.hako
```
</failure>
        </testcase>
        <testcase name="vm-d2a4f203" classname="hakofuzz.vm">
            <failure message="The VM runs right MIR wrongly, with arrays"># The VM runs right MIR wrongly, with arrays

`vm-d2a4f203`: 349 programs. Blame: vm. Oracle: output. Target: hakorune.

```hako
static box Main {
  main() {
    local a = new ArrayBox()
    a = a
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(error: Invalid value: [vm] use of undefined value ValueId)
```

- output: stops with an error: Invalid value: \[vm\] use of undefined value ValueId(2) (fn=main, last\_block=Some(BasicBlockId(0)), last\_inst=Some(Return { value: Some(ValueId(2)) }))

With this change it passes:

```diff
 static box Main {
   main() {
     local a = new ArrayBox()
-    a = a
+    a = 0
   }
 }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/vm-d2a4f203/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-101401e9" classname="hakofuzz.lowering">
            <failure message="`continue` loses the assignments of its iteration (route generic_loop)"># `continue` loses the assignments of its iteration (route generic\_loop)

`lowering-101401e9`: 346 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      if i &lt; 1 {
        i = 1
        continue
      } else {
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In loop(i \&lt; 1), `i` is 0 and should be 1. It goes wrong at the edge bb0 -\&gt; bb3.

```
bb0:
  %1 = const 0
  %2 = copy %1
  jump bb3
bb3:
  %3 = phi [%2, bb0], [%4, bb5]
  %10 = const 1
  %12 = copy %3
  %13 = const 1
  %11 = lt %12, %13
  branch %11, bb4, bb6
bb4:
  %8 = const 1
  %14 = copy %3
  %15 = const 1
  %9 = lt %14, %15
  %17 = copy %14
  %18 = const 1
  %16 = lt %17, %18
  branch %16, bb7, bb8
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(i &lt; 0) {
       if i &lt; 1 {
         i = 1
         continue
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-101401e9/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-4bfb28d3" classname="hakofuzz.lowering">
            <failure message="An assignment in a bare block of a loop body is mishandled (route generic_loop)"># An assignment in a bare block of a loop body is mishandled (route generic\_loop)

`lowering-4bfb28d3`: 255 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop.

```hako
static box Main {
  main() {
    local a = 0
    local i = 0
    loop(i &lt; 2) {
      {
        a = a + 1
      }
      i = a
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- ssa: main, bb6: %10 is used where its definition does not dominate
- In `a = a + 1`, `a` is 0 and should be 1. It goes wrong at bb6.

```
bb6:
  %23 = const null
  keepalive %10, %5
  ret %23
```

With this change it passes:

```diff
   main() {
     local a = 0
     local i = 0
-    loop(i &lt; 2) {
-      {
-        a = a + 1
-      }
-      i = a
+    {
+      a = a + 1
     }
+    i = a
   }
 }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-4bfb28d3/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-36065b1d" classname="hakofuzz.lowering">
            <failure message="An `if` resets variables that it does not assign to their values from before the loop"># An `if` resets variables that it does not assign to their values from before the loop

`lowering-36065b1d`: 252 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_true\_break\_continue.

```hako
static box Main {
  main() {
    local i = 0
    loop(true) {
      if i &lt; 2 {
        print(0)
      }
      if i &gt; 0 {
        break
      }
      i = 1
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1,3 +1,42 @@
 0
 0
-(end of main)
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+0
+[...]
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In `if i &gt; 0`, `i` is 0 and should be 1. It goes wrong at the edge bb7 -\&gt; bb9.

```
bb7:
  %6 = const 0
  print %6
  jump bb9
bb9:
  %7 = phi [%2, bb7], [%4, bb8]
  %10 = const 0
  %18 = copy %7
  %19 = const 0
  %11 = gt %18, %19
  %21 = copy %18
  %22 = const 0
  %20 = gt %21, %22
  branch %20, bb10, bb11
```

With this change it passes:

```diff
   main() {
     local i = 0
     loop(true) {
-      if i &lt; 2 {
+      if i &lt; 1 {
         print(0)
       }
       if i &gt; 0 {
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-36065b1d/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-15112b44" classname="hakofuzz.lowering">
            <failure message="A loop condition reads a variable&apos;s value from before the loop (route generic_loop)"># A loop condition reads a variable&apos;s value from before the loop (route generic\_loop)

`lowering-15112b44`: 245 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local a = 1
    local i = 0
    loop(i &lt; a) {
      a = 0
      i = 0
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In loop(i \&lt; a), `a` is 1 and should be 0. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %8 = phi [%5, bb4]
  %10 = phi [%11, bb4]
  %13 = const 0
  %19 = const 0
  %6 = copy %19
  jump bb3
bb3:
  %5 = phi [%4, bb0], [%6, bb5]
  %9 = phi [%2, bb0], [%10, bb5]
  %14 = copy %5
  %16 = const 1
  %15 = copy %16
  %12 = lt %14, %15
  branch %12, bb4, bb6
```

With this change it passes:

```diff
   main() {
     local a = 1
     local i = 0
+    i = 0
     loop(i &lt; a) {
       a = 0
-      i = 0
     }
   }
 }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-15112b44/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-4e184219" classname="hakofuzz.lowering">
            <failure message="An assignment in an `if` arm that is not taken is still evaluated"># An assignment in an `if` arm that is not taken is still evaluated

`lowering-4e184219`: 221 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_cond\_break\_continue.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      i = 1
      if i &lt; 0 {
        i = 0 % 0
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(error: Division by zero)
```

- output: stops with an error: division by zero
- loop(i \&lt; 1) should run next, and does not. It goes wrong at the edge bb0 -\&gt; bb3.

```
bb0:
  %1 = const 0
  %2 = copy %1
  jump bb3
bb3:
  %3 = phi [%2, bb0], [%4, bb5]
  %6 = const 1
  %15 = copy %3
  %16 = const 1
  %7 = lt %15, %16
  branch %7, bb4, bb6
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &lt; 1) {
       i = 1
       if i &lt; 0 {
         i = 0 % 0
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-4e184219/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-2c5b8b69" classname="hakofuzz.lowering">
            <failure message="Statements are dropped (route LoopContinueOnly)"># Statements are dropped (route LoopContinueOnly)

`lowering-2c5b8b69`: 204 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: LoopContinueOnly, LoopContinueOnly.

```hako
static box Main {
  main() {
    local a = 0
    local i = 0
    loop(i &lt; 1) {
      if a &lt; 0 {
        continue
      }
      a = a + 0
      i = 1
      i = i
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In loop(i \&lt; 1), `i` is 0 and should be 1. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %6 = phi [%24, bb7], [%28, bb9]
  %8 = phi [%25, bb7], [%31, bb9]
  jump bb3
bb3:
  %5 = phi [%2, bb0], [%6, bb5]
  %7 = phi [%4, bb0], [%8, bb5]
  %11 = const 1
  %17 = copy %7
  %18 = const 1
  %12 = lt %17, %18
  branch %12, bb4, bb6
```

With this change it passes:

```diff
   main() {
     local a = 0
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &gt; i) {
       if a &lt; 0 {
         continue
       }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-2c5b8b69/reduced.hako
```
</failure>
        </testcase>
        <testcase name="optimizer-99eba025" classname="hakofuzz.optimizer">
            <failure message="A value is used where it is not defined, with `substring`"># A value is used where it is not defined, with `substring`

`optimizer-99eba025`: 202 programs. Blame: optimizer. Oracle: ssa. Target: hakorune.

```hako
static box Main {
  main() {
    local a = &quot;&quot;
    a = (a + 0).substring(0, 0)
    local b = a.length()
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(error: Invalid value: [vm] use of undefined value ValueId)
```

- ssa: main, bb0: %10 is used and never defined
- output: stops with an error: Invalid value: \[vm\] use of undefined value ValueId(10) (fn=main, last\_block=Some(BasicBlockId(0)), last\_inst=Some(Copy { dst: ValueId(22), src: ValueId(10) }))
- It goes wrong at bb0.

```
bb0:
  %1 = const &quot;&quot;
  %2 = copy %1
  %15 = const 0
  %16 = const 0
  %19 = const &quot;&quot;
  %18 = copy %19
  %20 = const 0
  %17 = add %18, %20
  keepalive %2
  %22 = copy %10
  %23 = copy %22
  %21 = call .substring %17, %15, %16
  %21 = call .length %21
  %24 = copy %21
  ret %24
```

With this change it passes:

```diff
   main() {
     local a = &quot;&quot;
     a = (a + 0).substring(0, 0)
-    local b = a.length()
+    local b = &quot;&quot;.length()
   }
 }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/optimizer-99eba025/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-654f9ed7" classname="hakofuzz.lowering">
            <failure message="Statements are dropped, with `substring` (route ScanWithInit)"># Statements are dropped, with `substring` (route ScanWithInit)

`lowering-654f9ed7`: 199 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: ScanWithInit, LoopSimpleWhile, ScanWithInit.

```hako
static box Main {
  main() {
    local a = &quot;&quot;
    local i = 0
    loop(i &gt;= 0) {
      i = 1
      if a.substring(i, i + 1) == a {
        return i
      }
      i = i - 1
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(exit code 1)
+(exit code 0)
```

- output: ends with result 0 in place of result 1
- In `if a.substring(i, i + 1) == a`, `i` is 0 and should be 1. It goes wrong at the edge bb0 -\&gt; bb3.

```
bb0:
  %1 = const &quot;&quot;
  %2 = copy %1
  %3 = const 0
  %4 = copy %3
  jump bb3
bb3:
  %5 = phi [%4, bb0], [%6, bb5]
  %8 = const 0
  %16 = copy %5
  %17 = const 0
  %9 = ge %16, %17
  branch %9, bb4, bb6
bb4:
  %10 = const 1
  %18 = copy %5
  %19 = const 1
  %11 = add %18, %19
  %21 = const &quot;&quot;
  %20 = copy %21
  %23 = copy %18
  %24 = const 1
  %22 = add %23, %24
  %26 = const &quot;&quot;
  %25 = copy %26
  %12 = call .substring %25, %18, %22
  %27 = copy %12
  %29 = const &quot;&quot;
  %28 = copy %29
  %13 = eq %27, %28
  %31 = copy %27
  %33 = const &quot;&quot;
  %32 = copy %33
  %30 = eq %31, %32
  branch %30, bb7, bb8
```

With this change it passes:

```diff
   main() {
     local a = &quot;&quot;
     local i = 0
-    loop(i &gt;= 0) {
+    loop(0 == i) {
       i = 1
       if a.substring(i, i + 1) == a {
         return i
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-654f9ed7/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-2ae58a45" classname="hakofuzz.lowering">
            <failure message="Control runs off the end of a method"># Control runs off the end of a method

`lowering-2ae58a45`: 194 programs. Blame: lowering. Oracle: ssa. Target: hakorune.

```hako
static box Main {
  f() {
    if 0 &lt; 0 {
      return 0
    }
  }
  main() {
    print(Main.f())
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1 @@
-null
-(end of main)
+(error: Invalid basic block: unterminated block BasicBlockId)
```

- ssa: Main.f/0, bb5: the block does not end in a terminator
- output: stops with an error: Invalid basic block: unterminated block BasicBlockId(5)
- `print(Main.f())` should run next, and does not. It goes wrong at bb5.

```
bb5:
  %15 = const null
```

With this change it passes:

```diff
 static box Main {
   f() {
     if 0 &lt; 0 {
-      return 0
+      print(0)
     }
   }
   main() {
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-2ae58a45/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-166a2b67" classname="hakofuzz.lowering">
            <failure message="A call that names no box goes wrong"># A call that names no box goes wrong

`lowering-166a2b67`: 190 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop, LoopSimpleWhile.

```hako
static box Main {
  f(a) {
  }
  main() {
    local i = 0
    loop(i &lt; 1) {
      i = f(0)
      i = 1
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(error: Invalid instruction: global function: Function not found: f)
```

- output: stops with an error: Invalid instruction: global function: Function not found: f\\n\\n🔍 Debug: NYASH\_DEBUG\_FUNCTION\_LOOKUP=1 for full lookup trace

With this change it passes:

```diff
   }
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &lt; i) {
       i = f(0)
       i = 1
     }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-166a2b67/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-07850bc7" classname="hakofuzz.lowering">
            <failure message="The statements before `break` or `continue` are rewritten (route LoopContinueOnly)"># The statements before `break` or `continue` are rewritten (route LoopContinueOnly)

`lowering-07850bc7`: 179 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: LoopContinueOnly, LoopContinueOnly.

```hako
static box Main {
  main() {
    local a = 0
    local i = 0
    loop(i &lt; 1) {
      if a &lt; 1 {
        a = 1
        continue
      }
      a = a + 0
      i = a
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In if a \&lt; 1, `a` is 0 and should be 1. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %6 = phi [%24, bb7], [%27, bb9]
  %8 = phi [%24, bb7], [%27, bb9]
  jump bb3
bb3:
  %5 = phi [%2, bb0], [%6, bb5]
  %7 = phi [%4, bb0], [%8, bb5]
  %11 = const 1
  %17 = copy %7
  %18 = const 1
  %12 = lt %17, %18
  branch %12, bb4, bb6
```

With this change it passes:

```diff
   main() {
     local a = 0
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &gt; i) {
       if a &lt; 1 {
         a = 1
         continue
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-07850bc7/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-ce8a1531" classname="hakofuzz.lowering">
            <failure message="Statements are dropped, with `substring` (route SplitScan)"># Statements are dropped, with `substring` (route SplitScan)

`lowering-ce8a1531`: 174 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: SplitScan, LoopSimpleWhile, SplitScan.

```hako
static box Main {
  main() {
    local a = &quot;,&quot;
    local i = 0
    loop(i &lt;= a.length() - a.length()) {
      i = 1
      if a == a.substring(i, i + a.length()) {
        a.push(a.substring(i, i))
        i = i + a.length()
        i = i
      } else {
        i = i + 1
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(error: Invalid instruction: Unknown method)
```

- output: stops with an error: type error
- In `if a == a.substring(i, i + a.length())`, `i` is 0 and should be 1. It goes wrong at the edge bb0 -\&gt; bb3.

```
bb0:
  %1 = const &quot;,&quot;
  %2 = copy %1
  %3 = const 0
  %4 = copy %3
  jump bb3
bb3:
  %5 = phi [%4, bb0], [%6, bb5]
  %23 = const &quot;,&quot;
  %22 = copy %23
  %25 = const &quot;,&quot;
  %24 = copy %25
  %8 = call .length %24
  %9 = call .length %24
  %26 = copy %8
  %27 = copy %9
  %10 = sub %26, %27
  %28 = copy %5
  %30 = copy %26
  %31 = copy %27
  %29 = sub %30, %31
  %11 = le %28, %29
  branch %11, bb4, bb6
bb4:
  %33 = const &quot;,&quot;
  %32 = copy %33
  %35 = const &quot;,&quot;
  %34 = copy %35
  %18 = call .length %34
  %36 = copy %5
  %37 = copy %18
  %19 = add %36, %37
  %39 = copy %36
  %40 = copy %37
  %38 = add %39, %40
  %20 = call .substring %34, %36, %38
  %41 = copy %20
  %43 = const &quot;,&quot;
  %42 = copy %43
  %21 = eq %41, %42
  %45 = copy %41
  %47 = const &quot;,&quot;
  %46 = copy %47
  %44 = eq %45, %46
  branch %44, bb7, bb8
```

With this change it passes:

```diff
   main() {
     local a = &quot;,&quot;
     local i = 0
-    loop(i &lt;= a.length() - a.length()) {
+    loop(a.length() - a.length() == i) {
       i = 1
       if a == a.substring(i, i + a.length()) {
         a.push(a.substring(i, i))
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-ce8a1531/reduced.hako
```
</failure>
        </testcase>
        <testcase name="vm-75a68a06" classname="hakofuzz.vm">
            <failure message="The VM runs right MIR wrongly, with `substring`"># The VM runs right MIR wrongly, with `substring`

`vm-75a68a06`: 172 programs. Blame: vm. Oracle: output. Target: hakorune.

```hako
static box Main {
  main() {
    print(Main.f(&quot;&quot;, 0))
  }
  f(a, b) {
    print((a.substring(0, 0) + &quot;&quot; + a.substring(0, 0)).substring(0, 0))
  }
}
```

```diff
--- expected
+++ actual
@@ -1,3 +1 @@
-
-null
-(end of main)
+(error: Invalid instruction: extern function: Unknown)
```

- output: stops with an error: Invalid instruction: extern function: Unknown: nyash.string.substring\_concat3\_hhhii

With this change it passes:

```diff
     print(Main.f(&quot;&quot;, 0))
   }
   f(a, b) {
-    print((a.substring(0, 0) + &quot;&quot; + a.substring(0, 0)).substring(0, 0))
+    print((&quot;&quot;.substring(0, 0) + &quot;&quot; + a.substring(0, 0)).substring(0, 0))
   }
 }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/vm-75a68a06/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-4ed29eb8" classname="hakofuzz.lowering">
            <failure message="An assignment in an `if` arm does not see the assignments before it"># An assignment in an `if` arm does not see the assignments before it

`lowering-4ed29eb8`: 169 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_cond\_break\_continue.

```hako
static box Main {
  main() {
    local a = 0
    local i = 0
    loop(i &lt; 1) {
      if a &lt; 1 {
        a = 1
        i = a
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- The MIR computes or prints more than the program does. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %6 = phi [%22, bb4]
  %9 = phi [%28, bb4]
  jump bb3
bb3:
  %5 = phi [%2, bb0], [%6, bb5]
  %8 = phi [%4, bb0], [%9, bb5]
  %11 = const 1
  %18 = copy %8
  %19 = const 1
  %12 = lt %18, %19
  branch %12, bb4, bb6
bb4:
  %14 = const 1
  %20 = copy %5
  %21 = const 1
  %15 = lt %20, %21
  %13 = const 1
  %16 = select %15, %13, %5
  %17 = select %15, %5, %8
  %24 = copy %20
  %25 = const 1
  %23 = lt %24, %25
  %26 = const 1
  %27 = copy %5
  %22 = select %23, %26, %27
  %29 = copy %8
  %28 = select %23, %27, %29
  jump bb5
```

With this change it passes:

```diff
   main() {
     local a = 0
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &lt; 1) {
       if a &lt; 1 {
         a = 1
         i = a
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-4ed29eb8/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-fbb7259f" classname="hakofuzz.lowering">
            <failure message="Statements are dropped (route IfPhiJoin)"># Statements are dropped (route IfPhiJoin)

`lowering-fbb7259f`: 167 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: IfPhiJoin, IfPhiJoin.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      i = i + 0
      if i &lt; 0 {
        i = 0
      } else {
        i = 0
        i = 1
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In loop(i \&lt; 1), `i` is 0 and should be 1. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %4 = phi [%24, bb9]
  jump bb3
bb3:
  %3 = phi [%2, bb0], [%4, bb5]
  %6 = const 1
  %15 = copy %3
  %16 = const 1
  %7 = lt %15, %16
  branch %7, bb4, bb6
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(i &lt; 0) {
       i = i + 0
       if i &lt; 0 {
         i = 0
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-fbb7259f/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-1cd43774" classname="hakofuzz.lowering">
            <failure message="Operands or arguments are evaluated out of order"># Operands or arguments are evaluated out of order

`lowering-1cd43774`: 146 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      i = 1
      local a = Main.f(&quot;&quot;).substring(0, Main.f(0))
    }
  }
  f(b) {
    print(b)
    return b
  }
}
```

```diff
--- expected
+++ actual
@@ -1,3 +1,3 @@
+0
 
-0
 (end of main)
```

- output: prints other text than the reference
- In `print(b)`, `b` is 0 and should be &quot;&quot;. It goes wrong at bb2.

```
bb2:
  %1 = copy %0
  print %1
  ret %0
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
+    local a = Main.f(&quot;&quot;).substring(0, Main.f(0))
     loop(i &lt; 1) {
       i = 1
-      local a = Main.f(&quot;&quot;).substring(0, Main.f(0))
     }
   }
   f(b) {
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-1cd43774/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-f298368f" classname="hakofuzz.lowering">
            <failure message="A local of an `if` arm or block is confused with the outer variable of its name"># A local of an `if` arm or block is confused with the outer variable of its name

`lowering-f298368f`: 144 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 2) {
      {
        local i = 0
      }
      i = i + 1
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In `i = i + 1`, `i` is 0 and should be 1. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %6 = phi [%7, bb4]
  %10 = const 1
  %14 = const 0
  %15 = const 1
  %4 = add %14, %15
  jump bb3
bb3:
  %3 = phi [%2, bb0], [%4, bb5]
  %8 = const 2
  %11 = copy %3
  %12 = const 2
  %9 = lt %11, %12
  branch %9, bb4, bb6
bb5:
  %6 = phi [%7, bb4]
  %10 = const 1
  %14 = const 0
  %15 = const 1
  %4 = add %14, %15
  jump bb3
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 2) {
+    loop(2 &lt; i) {
       {
         local i = 0
       }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-f298368f/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-d1ee4fc2" classname="hakofuzz.lowering">
            <failure message="`?:` evaluates both arms"># `?:` evaluates both arms

`lowering-d1ee4fc2`: 142 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      i = i ? 0 / 0 : 1
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(error: Division by zero)
```

- output: stops with an error: division by zero
- loop(i \&lt; 1) should run next, and does not. It goes wrong at the edge bb0 -\&gt; bb3.

```
bb0:
  %1 = const 0
  %2 = copy %1
  jump bb3
bb3:
  %3 = phi [%2, bb0], [%4, bb5]
  %6 = const 1
  %13 = copy %3
  %14 = const 1
  %7 = lt %13, %14
  branch %7, bb4, bb6
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
-      i = i ? 0 / 0 : 1
-    }
+    i = i ? 0 / 0 : 1
   }
 }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-d1ee4fc2/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-11052185" classname="hakofuzz.lowering">
            <failure message="A variable is not carried from one iteration to the next (route loop_scan_methods_v0)"># A variable is not carried from one iteration to the next (route loop\_scan\_methods\_v0)

`lowering-11052185`: 132 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_scan\_methods\_v0, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local a = 1
    local i = 0
    loop(i &lt; a) {
      a = 0
      local b = 0
      loop(b + i &lt;= a) {
        break
      }
      if b &lt;= i {
        b = i + 1
      }
      i = b
    }
    print(a)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-0
+1
 (end of main)
```

- output: prints other text than the reference
- In loop(i \&lt; a), `a` is 1 and should be 0. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %6 = phi [%38, bb15]
  jump bb3
bb3:
  %5 = phi [%4, bb0], [%6, bb5]
  %21 = copy %5
  %23 = const 1
  %22 = copy %23
  %8 = lt %21, %22
  branch %8, bb4, bb6
```

With this change it passes:

```diff
   main() {
     local a = 1
     local i = 0
-    loop(i &lt; a) {
+    loop(a &gt; 0) {
       a = 0
       local b = 0
       loop(b + i &lt;= a) {
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-11052185/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-3a8f8582" classname="hakofuzz.lowering">
            <failure message="A variable has the wrong value after an inner loop (route generic_loop)"># A variable has the wrong value after an inner loop (route generic\_loop)

`lowering-3a8f8582`: 129 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop.

```hako
static box Main {
  main() {
    local i = 0
    local j = 0
    loop(i &lt; 2) {
      loop(j &lt; 1) {
        print(0)
        j = 1
      }
      i = i + 1
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,3 @@
 0
+0
 (end of main)
```

- output: prints other text than the reference
- ssa: main, bb6: %8 is used where its definition does not dominate
- In loop(j \&lt; 1), `j` is 0 and should be 1. It goes wrong at bb6.

```
bb6:
  %28 = const null
  keepalive %5, %8
  ret %28
```

With this change it passes:

```diff
     local j = 0
     loop(i &lt; 2) {
       loop(j &lt; 1) {
-        print(0)
         j = 1
       }
+      print(0)
       i = i + 1
     }
   }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-3a8f8582/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-02be4ce5" classname="hakofuzz.lowering">
            <failure message="`&amp;&amp;` or `||` evaluates its right side when it should not"># `&amp;&amp;` or `\|\|` evaluates its right side when it should not

`lowering-02be4ce5`: 123 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_cond\_break\_continue.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      if !(i &lt; 0 &amp;&amp; 0 / 0 &lt; 0) {
        i = 1
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(error: Division by zero)
```

- output: stops with an error: division by zero
- loop(i \&lt; 1) should run next, and does not. It goes wrong at the edge bb0 -\&gt; bb3.

```
bb0:
  %1 = const 0
  %2 = copy %1
  jump bb3
bb3:
  %3 = phi [%2, bb0], [%4, bb5]
  %6 = const 1
  %20 = copy %3
  %21 = const 1
  %7 = lt %20, %21
  branch %7, bb4, bb6
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &lt; 1) {
       if !(i &lt; 0 &amp;&amp; 0 / 0 &lt; 0) {
         i = 1
       }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-02be4ce5/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-90d4a09c" classname="hakofuzz.lowering">
            <failure message="The compiler overflows its stack"># The compiler overflows its stack

`lowering-90d4a09c`: 111 programs. Blame: lowering. Oracle: panic. Target: hakorune. Route: generic\_loop, LoopSimpleWhile.

```hako
static box Main {
  main() {
  }
  f(i) {
    loop(i &lt; 0) {
      i = i.substring(0, 0)
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(out of stack)
```

- panic: panics: stack overflow
- output: does not finish, though the reference does

With this change it passes:

```diff
   }
   f(i) {
     loop(i &lt; 0) {
-      i = i.substring(0, 0)
+      i = (0).substring(0, 0)
     }
   }
 }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-90d4a09c/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-715fde4e" classname="hakofuzz.lowering">
            <failure message="A value is used where it is not defined (route loop_cond_break_continue)"># A value is used where it is not defined (route loop\_cond\_break\_continue)

`lowering-715fde4e`: 110 programs. Blame: lowering. Oracle: ssa. Target: hakorune. Route: loop\_cond\_break\_continue.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      i = i + 0
      if i &lt; 0 {
      } else {
        if i &lt; 0 {
        }
        return 0
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(exit code 0)
+(error: Invalid value: [vm] use of undefined value ValueId)
```

- ssa: main, bb4: %9 is used and never defined
- output: stops with an error: Invalid value: \[vm\] use of undefined value ValueId(9) (fn=main, last\_block=Some(BasicBlockId(4)), last\_inst=Some(Copy { dst: ValueId(22), src: ValueId(9) }))
- `i = i + 0` should run next, and does not. It goes wrong at bb4.

```
bb4:
  %13 = const 0
  %22 = copy %9
  %23 = const 0
  %14 = add %22, %23
  %18 = const 0
  %25 = copy %22
  %26 = const 0
  %24 = add %25, %26
  %27 = const 0
  %19 = lt %24, %27
  %30 = copy %25
  %31 = const 0
  %29 = add %30, %31
  %32 = const 0
  %28 = lt %29, %32
  branch %28, bb7, bb8
```

With this change it passes:

```diff
   main() {
     local i = 0
     loop(i &lt; 1) {
-      i = i + 0
+      i = 0 + 0
       if i &lt; 0 {
       } else {
         if i &lt; 0 {
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-715fde4e/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-3b3a23e0" classname="hakofuzz.lowering">
            <failure message="A PHI at a loop header has no input for one of its edges (route loop_cond_break_continue)"># A PHI at a loop header has no input for one of its edges (route loop\_cond\_break\_continue)

`lowering-3b3a23e0`: 105 programs. Blame: lowering. Oracle: ssa. Target: hakorune. Route: loop\_cond\_break\_continue.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      i = 1
      if i &lt; 0 {
        break
      } else {
        continue
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- ssa: main, bb3: PHI %3 has no input for the edge from bb5
- output: does not finish, though the reference does
- loop(i \&lt; 1) should run next, and does not. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  jump bb3
bb3:
  %3 = phi [%2, bb0]
  %6 = const 1
  %11 = copy %3
  %12 = const 1
  %7 = lt %11, %12
  branch %7, bb4, bb6
```

With this change it passes:

```diff
     local i = 0
     loop(i &lt; 1) {
       i = 1
+      break
       if i &lt; 0 {
-        break
       } else {
         continue
       }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-3b3a23e0/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-4df692c0" classname="hakofuzz.lowering">
            <failure message="The statements before `break` or `continue` are rewritten (route LoopBreak)"># The statements before `break` or `continue` are rewritten (route LoopBreak)

`lowering-4df692c0`: 100 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: LoopBreak, LoopSimpleWhile, LoopBreakRecipe.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      local a = 0
      if i &lt; 1 {
        a = 1
        break
      }
      i = 0
    }
    print(i)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-0
+1
 (end of main)
```

- output: prints other text than the reference
- In `print(i)`, `i` is 1 and should be 0. It goes wrong at the edge bb7 -\&gt; bb6.

```
bb7:
  %8 = const 1
  jump bb6
bb6:
  %5 = phi [%3, bb3], [%8, bb7]
  %20 = const null
  %21 = copy %5
  print %21
  keepalive %5
  ret %5
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(0 &lt; 1) {
       local a = 0
       if i &lt; 1 {
         a = 1
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-4df692c0/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-afd9fe98" classname="hakofuzz.lowering">
            <failure message="Statements are dropped (route LoopBreak)"># Statements are dropped (route LoopBreak)

`lowering-afd9fe98`: 98 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: LoopBreak, LoopBreakRecipe.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      if i &lt; 0 {
        break
      }
      i = i + 0
      i = 1
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In loop(i \&lt; 1), `i` is 0 and should be 1. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %4 = phi [%21, bb9]
  jump bb3
bb3:
  %3 = phi [%2, bb0], [%4, bb5]
  %6 = const 1
  %12 = copy %3
  %13 = const 1
  %7 = lt %12, %13
  branch %7, bb4, bb6
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &gt; i) {
       if i &lt; 0 {
         break
       }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-afd9fe98/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-bd8d2377" classname="hakofuzz.lowering">
            <failure message="`&amp;&amp;` or `||` as a value becomes one instruction on both operands"># `&amp;&amp;` or `\|\|` as a value becomes one instruction on both operands

`lowering-bd8d2377`: 95 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      i = (i &amp;&amp; 0 / 0 &lt; 0) ? 0 : 1
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(error: Division by zero)
```

- output: stops with an error: division by zero
- loop(i \&lt; 1) should run next, and does not. It goes wrong at the edge bb0 -\&gt; bb3.

```
bb0:
  %1 = const 0
  %2 = copy %1
  jump bb3
bb3:
  %3 = phi [%2, bb0], [%4, bb5]
  %6 = const 1
  %17 = copy %3
  %18 = const 1
  %7 = lt %17, %18
  branch %7, bb4, bb6
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &lt; i) {
       i = (i &amp;&amp; 0 / 0 &lt; 0) ? 0 : 1
     }
   }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-bd8d2377/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-7c2909ff" classname="hakofuzz.lowering">
            <failure message="A value is used where it is not defined, with `&amp;&amp;` or `||` (route loop_cond_break_continue)"># A value is used where it is not defined, with `&amp;&amp;` or `\|\|` (route loop\_cond\_break\_continue)

`lowering-7c2909ff`: 94 programs. Blame: lowering. Oracle: ssa. Target: hakorune. Route: loop\_cond\_break\_continue.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      if i &lt; 0 || i &lt; 0 {
        break
      } else {
        i = 1
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(error: Invalid value: [vm] use of undefined value ValueId)
```

- ssa: main, bb9: %8 is used and never defined
- output: stops with an error: Invalid value: \[vm\] use of undefined value ValueId(8) (fn=main, last\_block=Some(BasicBlockId(11)), last\_inst=Some(Copy { dst: ValueId(26), src: ValueId(8) }))
- loop(i \&lt; 1) should run next, and does not. It goes wrong at bb9.

```
bb9:
  %26 = copy %8
  jump bb5
```

With this change it passes:

```diff
   main() {
     local i = 0
     loop(i &lt; 1) {
-      if i &lt; 0 || i &lt; 0 {
+      if i &lt; 0 &amp;&amp; i &lt; 0 {
         break
       } else {
         i = 1
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-7c2909ff/reduced.hako
```
</failure>
        </testcase>
        <testcase name="optimizer-d6a11fca" classname="hakofuzz.optimizer">
            <failure message="Optimising changes the output"># Optimising changes the output

`optimizer-d6a11fca`: 87 programs. Blame: optimizer. Oracle: output. Target: hakorune. Route: loop\_cond\_break\_continue.

```hako
static box Main {
  main() {
    local i = 0
    loop(0 &lt; 1) {
      i = 1
      if i &lt; 2 {
        break
      }
    }
    print(i)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-1
+0
 (end of main)
```

- output: prints other text than the reference
- ssa: main, bb6: PHI %5 has two inputs from bb3
- if i \&lt; 2 should run next, and does not. It goes wrong at the edge bb3 -\&gt; bb6.

```
bb3:
  %3 = phi [%2, bb0]
  %9 = const 1
  jump bb6
bb6:
  %5 = phi [%3, bb3], [%9, bb3]
  %21 = copy %5
  print %21
  ret %5
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(0 &lt; 1) {
+    loop(0 &lt; 0) {
       i = 1
       if i &lt; 2 {
         break
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/optimizer-d6a11fca/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-371b1119" classname="hakofuzz.lowering">
            <failure message="A variable has the wrong value after an inner loop (route loop_cond_continue_only)"># A variable has the wrong value after an inner loop (route loop\_cond\_continue\_only)

`lowering-371b1119`: 79 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_cond\_continue\_only, LoopCondContinueOnly, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      i = 0
      if i &lt; 1 {
        loop(i &lt; 1) {
          i = 1
        }
        continue
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- The MIR computes or prints more than the program does. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %4 = phi [%29, bb10], [%30, bb14]
  jump bb3
bb3:
  %3 = phi [%2, bb0], [%4, bb5]
  %5 = const 1
  %17 = copy %3
  %18 = const 1
  %6 = lt %17, %18
  branch %6, bb4, bb6
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &lt; 1) {
       i = 0
       if i &lt; 1 {
         loop(i &lt; 1) {
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-371b1119/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-df482d9f" classname="hakofuzz.lowering">
            <failure message="Statements are dropped, with `substring` (route LoopBreak)"># Statements are dropped, with `substring` (route LoopBreak)

`lowering-df482d9f`: 72 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: LoopBreak, LoopSimpleWhile, LoopBreakRecipe.

```hako
static box Main {
  main() {
    local a = &quot;a&quot;
    local i = 0
    loop(i &lt; a.length()) {
      i = 1
      local b = a.substring(i, i + 1)
      if b == &quot; &quot; || b == &quot;\t&quot; {
        break
      }
      i = i + 0
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In `local b = a.substring(i, i + 1)`, `i` is 0 and should be 1. It goes wrong at the edge bb0 -\&gt; bb3.

```
bb0:
  %1 = const &quot;a&quot;
  %2 = copy %1
  %3 = const 0
  %4 = copy %3
  jump bb3
bb3:
  %5 = phi [%4, bb0], [%6, bb5]
  %23 = const &quot;a&quot;
  %22 = copy %23
  %25 = const &quot;a&quot;
  %24 = copy %25
  %8 = call .length %24
  %26 = copy %5
  %27 = copy %8
  %9 = lt %26, %27
  branch %9, bb4, bb6
bb4:
  %15 = const 1
  %28 = copy %5
  %29 = const 1
  %16 = add %28, %29
  %31 = const &quot;a&quot;
  %30 = copy %31
  %33 = copy %28
  %34 = const 1
  %32 = add %33, %34
  %36 = const &quot;a&quot;
  %35 = copy %36
  %17 = call .substring %35, %28, %32
  %18 = const &quot; &quot;
  %37 = copy %17
  %38 = const &quot; &quot;
  %19 = eq %37, %38
  %40 = copy %37
  %41 = const &quot; &quot;
  %39 = eq %40, %41
  branch %39, bb7, bb8
```

With this change it passes:

```diff
   main() {
     local a = &quot;a&quot;
     local i = 0
-    loop(i &lt; a.length()) {
+    loop(a.length() &gt; i) {
       i = 1
       local b = a.substring(i, i + 1)
       if b == &quot; &quot; || b == &quot;\t&quot; {
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-df482d9f/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-cb92897d" classname="hakofuzz.lowering">
            <failure message="The counter&apos;s step is moved to the end of the loop body (route generic_loop)"># The counter&apos;s step is moved to the end of the loop body (route generic\_loop)

`lowering-cb92897d`: 67 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local a = 1
    local i = 0
    loop(i &lt; 1) {
      i = i + a
      a = 0
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In `i = i + a`, `a` is 0 and should be 1. It goes wrong at the edge bb0 -\&gt; bb3.

```
bb0:
  %1 = const 1
  %2 = copy %1
  %3 = const 0
  %4 = copy %3
  jump bb3
bb3:
  %5 = phi [%4, bb0], [%6, bb5]
  %9 = phi [%2, bb0], [%10, bb5]
  %12 = const 1
  %14 = copy %5
  %15 = const 1
  %13 = lt %14, %15
  branch %13, bb4, bb6
bb5:
  %8 = phi [%5, bb4]
  %10 = phi [%11, bb4]
  %18 = copy %5
  %19 = const 0
  %6 = add %18, %19
  jump bb3
```

With this change it passes:

```diff
     local a = 1
     local i = 0
     loop(i &lt; 1) {
-      i = i + a
+      i = 0 + a
       a = 0
     }
   }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-cb92897d/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-73a7d32b" classname="hakofuzz.lowering">
            <failure message="`!` as a value gives the wrong result"># `!` as a value gives the wrong result

`lowering-73a7d32b`: 66 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      print(!i)
      i = 1
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-true
+false
 (end of main)
```

- output: prints other text than the reference
- `print(!i)` should run next, and does not. It goes wrong at the edge bb0 -\&gt; bb3.

```
bb0:
  %1 = const 0
  %2 = copy %1
  jump bb3
bb3:
  %3 = phi [%2, bb0], [%4, bb5]
  %9 = const 1
  %12 = copy %3
  %13 = const 1
  %10 = lt %12, %13
  branch %10, bb4, bb6
bb4:
  %7 = const false
  %14 = copy %3
  %15 = const false
  %8 = eq %14, %15
  print %8
  %16 = copy %3
  jump bb5
```

With this change it passes:

```diff
   main() {
     local i = 0
     loop(i &lt; 1) {
-      print(!i)
+      print(0)
       i = 1
     }
   }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-73a7d32b/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-b74deae7" classname="hakofuzz.lowering">
            <failure message="Statements are dropped (route loop_cond_continue_with_return)"># Statements are dropped (route loop\_cond\_continue\_with\_return)

`lowering-b74deae7`: 66 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_cond\_continue\_with\_return, LoopCondContinueWithReturn.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      if i &lt; 0 {
        continue
      }
      if i &lt; 0 {
        return 0
      } else {
        i = 1
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In loop(i \&lt; 1), `i` is 0 and should be 1. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %4 = phi [%20, bb7], [%26, bb12]
  jump bb3
bb3:
  %3 = phi [%2, bb0], [%4, bb5]
  %5 = const 1
  %13 = copy %3
  %14 = const 1
  %6 = lt %13, %14
  branch %6, bb4, bb6
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &lt; 1) {
       if i &lt; 0 {
         continue
       }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-b74deae7/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-91b7cf46" classname="hakofuzz.lowering">
            <failure message="A statement or call runs twice, with `continue` (route generic_loop)"># A statement or call runs twice, with `continue` (route generic\_loop)

`lowering-91b7cf46`: 61 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      if i &lt; 1 {
        i = 1 + i
        continue
      }
      break
    }
    print(i)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-1
+2
 (end of main)
```

- output: prints other text than the reference
- In loop(i \&lt; 1), `i` is 0 and should be 1. It goes wrong at the edge bb0 -\&gt; bb3.

```
bb0:
  %1 = const 0
  %2 = copy %1
  jump bb3
bb3:
  %3 = phi [%2, bb0], [%4, bb5]
  %11 = const 1
  %14 = copy %3
  %15 = const 1
  %12 = lt %14, %15
  branch %12, bb4, bb6
bb8:
  %8 = const 1
  %21 = const 1
  %22 = copy %3
  %9 = add %21, %22
  %25 = copy %3
  %24 = copy %25
  %26 = const 1
  %23 = lt %24, %26
  branch %23, bb5, bb7
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &lt; i) {
       if i &lt; 1 {
         i = 1 + i
         continue
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-91b7cf46/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-2fdd6132" classname="hakofuzz.lowering">
            <failure message="A variable is not carried from one iteration to the next (route loop_scan_phi_vars_v0)"># A variable is not carried from one iteration to the next (route loop\_scan\_phi\_vars\_v0)

`lowering-2fdd6132`: 57 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_scan\_phi\_vars\_v0, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local a = 1
    local i = 0
    loop(i &lt; a) {
      local b = 0
      local j = 0
      loop(j &lt; 1) {
        a = 0
        j = 1
      }
      i = i + 0
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In loop(i \&lt; a), `a` is 1 and should be 0. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %6 = phi [%34, bb10]
  jump bb3
bb3:
  %5 = phi [%4, bb0], [%6, bb5]
  %23 = copy %5
  %25 = const 1
  %24 = copy %25
  %8 = lt %23, %24
  branch %8, bb4, bb6
```

With this change it passes:

```diff
 static box Main {
   main() {
-    local a = 1
+    local a = 0
     local i = 0
     loop(i &lt; a) {
       local b = 0
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-2fdd6132/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-61debdf9" classname="hakofuzz.lowering">
            <failure message="The rebuilt loop computes something else, with `substring` (route SplitScan)"># The rebuilt loop computes something else, with `substring` (route SplitScan)

`lowering-61debdf9`: 54 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: SplitScan, SplitScan.

```hako
static box Main {
  main() {
    local a = &quot;,&quot;
    local b = &quot;a,&quot;
    local c = 0
    local d = new ArrayBox()
    local i = 0
    loop(i &lt;= b.length() - a.length()) {
      if a == b.substring(i, i + a.length()) {
        c = i + a.length()
        d.push(b.substring(c, i))
        i = c
      } else {
        i = i + 1
      }
    }
    print(d)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-[]
+[a]
 (end of main)
```

- output: prints other text than the reference
- In `if a == b.substring(i, i + a.length())`, `a` is &quot;a&quot; and should be &quot;,&quot;. It goes wrong at the edge bb0 -\&gt; bb3.

```
bb0:
  %1 = const &quot;,&quot;
  %2 = copy %1
  %3 = const &quot;a,&quot;
  %4 = copy %3
  %5 = const 0
  %6 = copy %5
  %7 = new ArrayBox
  %8 = copy %7
  %9 = const 0
  %10 = copy %9
  jump bb3
bb3:
  %11 = phi [%6, bb0], [%12, bb5]
  %13 = phi [%10, bb0], [%14, bb5]
  %33 = const &quot;a,&quot;
  %32 = copy %33
  %35 = const &quot;a,&quot;
  %34 = copy %35
  %17 = call .length %34
  %37 = const &quot;,&quot;
  %36 = copy %37
  %39 = const &quot;,&quot;
  %38 = copy %39
  %18 = call .length %38
  %40 = copy %17
  %41 = copy %18
  %19 = sub %40, %41
  %42 = copy %13
  %44 = copy %40
  %45 = copy %41
  %43 = sub %44, %45
  %20 = le %42, %43
  branch %20, bb4, bb6
bb4:
  %47 = const &quot;,&quot;
  %46 = copy %47
  %49 = const &quot;,&quot;
  %48 = copy %49
  %28 = call .length %48
  %50 = copy %13
  %51 = copy %28
  %29 = add %50, %51
  %53 = const &quot;a,&quot;
  %52 = copy %53
  %55 = copy %50
  %56 = copy %51
  %54 = add %55, %56
  %58 = const &quot;a,&quot;
  %57 = copy %58
  %30 = call .substring %57, %50, %54
  %59 = copy %30
  %61 = const &quot;,&quot;
  %60 = copy %61
  %31 = eq %59, %60
  %63 = copy %59
  %65 = const &quot;,&quot;
  %64 = copy %65
  %62 = eq %63, %64
  branch %62, bb7, bb8
```

With this change it passes:

```diff
     local c = 0
     local d = new ArrayBox()
     local i = 0
-    loop(i &lt;= b.length() - a.length()) {
+    loop(i &lt;= b.length() + a.length()) {
       if a == b.substring(i, i + a.length()) {
         c = i + a.length()
         d.push(b.substring(c, i))
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-61debdf9/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-4fbb5f1c" classname="hakofuzz.lowering">
            <failure message="The counter&apos;s step is moved to the end of the loop body (route LoopContinueOnly)"># The counter&apos;s step is moved to the end of the loop body (route LoopContinueOnly)

`lowering-4fbb5f1c`: 49 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: LoopContinueOnly, LoopContinueOnly.

```hako
static box Main {
  main() {
    local a = 0
    local i = 0
    loop(i &lt; 1) {
      if a &lt; 0 {
        continue
      }
      i = 1 + i
      a = a + i
    }
    print(a)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-1
+0
 (end of main)
```

- output: prints other text than the reference
- In `a = a + i`, `i` is 0 and should be 1. It goes wrong at the edge bb0 -\&gt; bb3.

```
bb0:
  %1 = const 0
  %2 = copy %1
  %3 = const 0
  %4 = copy %3
  jump bb3
bb3:
  %5 = phi [%2, bb0], [%6, bb5]
  %7 = phi [%4, bb0], [%8, bb5]
  %11 = const 1
  %20 = copy %7
  %21 = const 1
  %12 = lt %20, %21
  branch %12, bb4, bb6
bb9:
  %33 = copy %5
  %34 = copy %7
  %17 = add %33, %34
  %18 = const 1
  %35 = const 1
  %19 = add %35, %34
  %37 = copy %33
  %38 = copy %34
  %36 = add %37, %38
  %40 = const 1
  %39 = add %40, %38
  jump bb5
```

With this change it passes:

```diff
   main() {
     local a = 0
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &gt; i) {
       if a &lt; 0 {
         continue
       }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-4fbb5f1c/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-3b51bba1" classname="hakofuzz.lowering">
            <failure message="A call is replaced by what its name suggests (route ScanWithInit)"># A call is replaced by what its name suggests (route ScanWithInit)

`lowering-3b51bba1`: 44 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: ScanWithInit, ScanWithInit.

```hako
static box Main {
  main() {
    local i = 0
    local s = &quot;&quot;
    loop(i &lt;= s.length() - s.length()) {
      if Main.starts_with(s, i, s) == 1 {
        return i
      }
      i = i + 1
    }
    print(0)
  }
  starts_with(s, at, t) {
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1 @@
-0
 (end of main)
```

- output: prints other text than the reference
- `if Main.starts_with(s, i, s) == 1` should run next, and does not. It goes wrong at the edge bb0 -\&gt; bb4.

```
bb0:
  %1 = const 0
  %2 = copy %1
  %3 = const &quot;&quot;
  %4 = copy %3
  jump bb4
bb4:
  %5 = phi [%2, bb0], [%6, bb6]
  %19 = const &quot;&quot;
  %18 = copy %19
  %21 = const &quot;&quot;
  %20 = copy %21
  %8 = call .length %20
  %9 = call .length %20
  %22 = copy %8
  %23 = copy %9
  %10 = sub %22, %23
  %24 = copy %5
  %26 = copy %22
  %27 = copy %23
  %25 = sub %26, %27
  %11 = le %24, %25
  branch %11, bb5, bb7
bb5:
  %29 = const &quot;&quot;
  %28 = copy %29
  %31 = const &quot;&quot;
  %30 = copy %31
  %12 = call .length %30
  %32 = copy %5
  %33 = copy %12
  %13 = add %32, %33
  %35 = copy %32
  %36 = copy %33
  %34 = add %35, %36
  %14 = call .substring %30, %32, %34
  %37 = copy %14
  %39 = const &quot;&quot;
  %38 = copy %39
  %15 = eq %37, %38
  %41 = copy %37
  %43 = const &quot;&quot;
  %42 = copy %43
  %40 = eq %41, %42
  branch %40, bb8, bb9
```

With this change it passes:

```diff
   main() {
     local i = 0
     local s = &quot;&quot;
-    loop(i &lt;= s.length() - s.length()) {
+    loop(1 &lt;= s.length() - s.length()) {
       if Main.starts_with(s, i, s) == 1 {
         return i
       }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-3b51bba1/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-21fd6185" classname="hakofuzz.lowering">
            <failure message="The counter&apos;s step is moved to the end of the loop body (route IfPhiJoin)"># The counter&apos;s step is moved to the end of the loop body (route IfPhiJoin)

`lowering-21fd6185`: 43 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: IfPhiJoin, IfPhiJoin.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      i = i + 1
      if i &lt; 0 {
        i = 0
      } else {
        i = 1
      }
    }
    print(i)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-1
+2
 (end of main)
```

- output: prints other text than the reference
- In `i = i + 1`, `i` is 1 and should be 0. It goes wrong at the edge bb8 -\&gt; bb9.

```
bb8:
  %9 = const 1
  jump bb9
bb9:
  %10 = phi [%8, bb7], [%9, bb8]
  %13 = const 1
  %22 = copy %10
  %23 = const 1
  %14 = add %22, %23
  %25 = copy %22
  %26 = const 1
  %24 = add %25, %26
  jump bb5
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &gt; i) {
       i = i + 1
       if i &lt; 0 {
         i = 0
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-21fd6185/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-67642b90" classname="hakofuzz.lowering">
            <failure message="A statement or call runs twice"># A statement or call runs twice

`lowering-67642b90`: 41 programs. Blame: lowering. Oracle: output. Target: hakorune.

```hako
static box Main {
  f(a) {
    print(0)
  }
  main() {
    print(me.f(Main.f(0)))
  }
}
```

```diff
--- expected
+++ actual
@@ -1,4 +1,5 @@
 0
 0
+0
 null
 (end of main)
```

- output: prints other text than the reference
- In `print(me.f(Main.f(0)))`, `me.f(Main.f(0))` is 0 and should be null. It goes wrong at bb2.

```
bb2:
  %1 = const 0
  %2 = const 0
  print %2
  %3 = const null
  ret %3
```

With this change it passes:

```diff
     print(0)
   }
   main() {
-    print(me.f(Main.f(0)))
+    print(Main.f(Main.f(0)))
   }
 }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-67642b90/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-4ff586f5" classname="hakofuzz.lowering">
            <failure message="Statements are dropped (route loop_bundle_resolver_v0)"># Statements are dropped (route loop\_bundle\_resolver\_v0)

`lowering-4ff586f5`: 37 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_bundle\_resolver\_v0, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local a = 1
    local i = 0
    loop(i &lt; a) {
      local b = 0
      if b &lt; 1 {
        a = 0
        if a &lt; 0 {
          return 0
        }
      }
      i = b
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- The MIR computes or prints more than the program does. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %6 = phi [%32, bb9]
  %8 = phi [%33, bb9]
  jump bb3
bb3:
  %5 = phi [%2, bb0], [%6, bb5]
  %7 = phi [%4, bb0], [%8, bb5]
  %20 = copy %7
  %21 = copy %5
  %11 = lt %20, %21
  branch %11, bb4, bb6
bb7:
  %13 = const 0
  %15 = const 0
  %27 = const 0
  %28 = const 0
  %16 = lt %27, %28
  %30 = const 0
  %31 = const 0
  %29 = lt %30, %31
  branch %29, bb10, bb11
```

With this change it passes:

```diff
   main() {
     local a = 1
     local i = 0
-    loop(i &lt; a) {
+    loop(a &gt; i) {
       local b = 0
       if b &lt; 1 {
         a = 0
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-4ff586f5/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-15807621" classname="hakofuzz.lowering">
            <failure message="A PHI at a loop header has no input for one of its edges, with `continue` (route generic_loop)"># A PHI at a loop header has no input for one of its edges, with `continue` (route generic\_loop)

`lowering-15807621`: 31 programs. Blame: lowering. Oracle: ssa. Target: hakorune. Route: generic\_loop.

```hako
static box Main {
  main() {
    local a = 0
    local i = 0
    loop(a &lt; 1) {
      if i &lt; 1 {
        i = 1
        continue
      }
      break
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- ssa: main, bb3: PHI %5 has no input for the edge from bb5
- output: does not finish, though the reference does
- if i \&lt; 1 should run next, and does not. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  jump bb3
bb3:
  %5 = phi [%2, bb0]
  %9 = phi [%4, bb0]
  %15 = const 1
  %17 = copy %5
  %18 = const 1
  %16 = lt %17, %18
  branch %16, bb4, bb6
```

With this change it passes:

```diff
   main() {
     local a = 0
     local i = 0
-    loop(a &lt; 1) {
+    loop(i &lt; 0) {
       if i &lt; 1 {
         i = 1
         continue
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-15807621/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-04737209" classname="hakofuzz.lowering">
            <failure message="A value from an inner loop is used where it is not defined (route generic_loop)"># A value from an inner loop is used where it is not defined (route generic\_loop)

`lowering-04737209`: 28 programs. Blame: lowering. Oracle: ssa. Target: hakorune. Route: generic\_loop.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      loop(i &lt; 0) {
        if i &lt; 0 {
          i = 0
        }
      }
      i = i + 1
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(error: Invalid value: [vm] use of undefined value ValueId)
```

- ssa: main, bb5: %12 is used where its definition does not dominate
- output: stops with an error: Invalid value: \[vm\] use of undefined value ValueId(12) (fn=main, last\_block=Some(BasicBlockId(10)), last\_inst=Some(Copy { dst: ValueId(29), src: ValueId(12) }))
- `i = i + 1` should run next, and does not. It goes wrong at bb5.

```
bb5:
  %17 = const 1
  %29 = copy %12
  %30 = const 1
  %4 = add %29, %30
  jump bb3
```

With this change it passes:

```diff
           i = 0
         }
       }
-      i = i + 1
+      i = 0 + 1
     }
   }
 }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-04737209/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-024972d1" classname="hakofuzz.lowering">
            <failure message="Statements are dropped (route loop_scan_methods_v0)"># Statements are dropped (route loop\_scan\_methods\_v0)

`lowering-024972d1`: 27 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_scan\_methods\_v0, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local a = 1
    local i = 0
    loop(i &lt; a) {
      local b = 0
      loop(i + b &lt;= a) {
        b = 1
        i = 1
      }
      if b &lt;= i {
        b = i + 1
      }
      i = b
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In loop(i + b \&lt;= a), `b` is 0 and should be 1. It goes wrong at the edge bb9 -\&gt; bb7.

```
bb9:
  %13 = phi [%10, bb8]
  %15 = phi [%16, bb8]
  %19 = const 1
  %36 = const 1
  %11 = copy %36
  jump bb7
bb7:
  %10 = phi [%11, bb9], [%5, bb11]
  %14 = phi [%15, bb9], [%9, bb11]
  %27 = copy %10
  %28 = const 0
  %17 = add %27, %28
  %30 = copy %27
  %31 = const 0
  %29 = add %30, %31
  %33 = const 1
  %32 = copy %33
  %18 = le %29, %32
  branch %18, bb8, bb10
```

With this change it passes:

```diff
     local i = 0
     loop(i &lt; a) {
       local b = 0
-      loop(i + b &lt;= a) {
+      loop(1 + b &lt;= a) {
         b = 1
         i = 1
       }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-024972d1/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-a06908ce" classname="hakofuzz.lowering">
            <failure message="A call in an initialiser is dropped or repeated (route LoopBreak)"># A call in an initialiser is dropped or repeated (route LoopBreak)

`lowering-a06908ce`: 26 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: LoopBreak, LoopSimpleWhile, LoopBreakRecipe.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      local a = Main.f(0)
      if i &lt; 0 {
        break
      }
      i = 1
    }
  }
  f(b) {
    print(0)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1 @@
-0
 (end of main)
```

- output: prints other text than the reference
- `print(0)` should run next, and does not. It goes wrong at the edge bb0 -\&gt; bb4.

```
bb0:
  %1 = const 0
  %2 = copy %1
  jump bb4
bb4:
  %3 = phi [%2, bb0], [%4, bb6]
  %6 = const 1
  %11 = copy %3
  %12 = const 1
  %7 = lt %11, %12
  branch %7, bb5, bb7
bb5:
  %8 = const 0
  %13 = copy %3
  %14 = const 0
  %9 = lt %13, %14
  %16 = copy %13
  %17 = const 0
  %15 = lt %16, %17
  branch %15, bb8, bb9
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &gt; i) {
       local a = Main.f(0)
       if i &lt; 0 {
         break
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-a06908ce/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-a7dcdd8f" classname="hakofuzz.lowering">
            <failure message="The counter&apos;s step is moved to the end of the loop body (route coreloop_v2_nested)"># The counter&apos;s step is moved to the end of the loop body (route coreloop\_v2\_nested)

`lowering-a7dcdd8f`: 26 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: coreloop\_v2\_nested, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local a = 0
    local i = 0
    local j = 0
    loop(i &lt; 1) {
      i = 1
      j = 0
      loop(j &lt; 0) {
        a = a + 1
        j = j + 1
      }
      i = i + 1
    }
    print(i)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-2
+1
 (end of main)
```

- output: prints other text than the reference
- In `i = i + 1`, `i` is 0 and should be 1. It goes wrong at the edge bb4 -\&gt; bb5.

```
bb4:
  %16 = const 0
  jump bb5
bb5:
  %11 = phi [%16, bb4], [%15, bb7]
  %12 = phi [%8, bb4], [%14, bb7]
  %18 = const 0
  %24 = copy %11
  %25 = const 0
  %13 = lt %24, %25
  branch %13, bb6, bb8
bb9:
  %19 = const 1
  %30 = copy %7
  %31 = const 1
  %10 = add %30, %31
  jump bb3
```

With this change it passes:

```diff
     local a = 0
     local i = 0
     local j = 0
-    loop(i &lt; 1) {
+    loop(1 &gt; i) {
       i = 1
       j = 0
       loop(j &lt; 0) {
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-a7dcdd8f/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-343abaad" classname="hakofuzz.lowering">
            <failure message="A statement or call runs twice, with `break` (route generic_loop)"># A statement or call runs twice, with `break` (route generic\_loop)

`lowering-343abaad`: 22 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 2) {
      print(0)
      if i &lt; 1 {
        i = i + 1
      } else {
        break
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1,3 +1,2 @@
 0
-0
 (end of main)
```

- output: prints other text than the reference
- In loop(i \&lt; 2), `i` is 2 and should be 1. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %6 = phi [%24, bb9]
  %14 = const 1
  %30 = copy %3
  %29 = copy %30
  %31 = const 1
  %28 = add %29, %31
  %32 = const 1
  %4 = add %28, %32
  jump bb3
bb3:
  %3 = phi [%2, bb0], [%4, bb5]
  %12 = const 2
  %15 = copy %3
  %16 = const 2
  %13 = lt %15, %16
  branch %13, bb4, bb6
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 2) {
+    loop(i &lt; 1) {
       print(0)
       if i &lt; 1 {
         i = i + 1
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-343abaad/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-b79e83cc" classname="hakofuzz.lowering">
            <failure message="Statements are dropped (route loop_cond_break_continue)"># Statements are dropped (route loop\_cond\_break\_continue)

`lowering-b79e83cc`: 22 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_cond\_break\_continue.

```hako
static box Main {
  main() {
    local a = 0
    local i = 0
    loop(i &lt; 2) {
      if a &lt; 0 {
        return 0
      }
      {
      }
      i = i + 1
      if a &gt; 0 {
        continue
      } else {
      }
      a = 1
    }
    print(a)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-1
+0
 (end of main)
```

- output: prints other text than the reference
- In `print(a)`, `a` is 0 and should be 1. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %6 = phi [%35, bb10], [%41, bb12]
  %9 = phi [%37, bb10], [%42, bb12]
  jump bb3
bb3:
  %5 = phi [%2, bb0], [%6, bb5]
  %8 = phi [%4, bb0], [%9, bb5]
  %11 = const 2
  %21 = copy %8
  %22 = const 2
  %12 = lt %21, %22
  branch %12, bb4, bb6
bb6:
  %7 = phi [%5, bb3]
  %10 = phi [%8, bb3]
  %46 = const null
  %47 = copy %7
  print %47
  keepalive %7, %10
  ret %7
```

With this change it passes:

```diff
   main() {
     local a = 0
     local i = 0
-    loop(i &lt; 2) {
+    loop(a &lt; 1) {
       if a &lt; 0 {
         return 0
       }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-b79e83cc/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-75e6eb08" classname="hakofuzz.lowering">
            <failure message="A variable has the wrong value after an inner loop (route loop_cond_break_continue)"># A variable has the wrong value after an inner loop (route loop\_cond\_break\_continue)

`lowering-75e6eb08`: 21 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_cond\_break\_continue.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      if i &lt; 0 {
        continue
      }
      if i &lt; 0 {
        break
      }
      loop(i &lt; 1) {
        if i &lt; 0 {
        }
        i = 1
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- The MIR computes or prints more than the program does. It goes wrong at the edge bb11 -\&gt; bb7.

```
bb11:
  jump bb7
bb7:
  %12 = phi [%13, bb9], [%2, bb11]
  %18 = const 1
  %34 = copy %12
  %35 = const 1
  %19 = lt %34, %35
  branch %19, bb8, bb10
bb8:
  %16 = const 0
  %36 = copy %12
  %37 = const 0
  %17 = lt %36, %37
  %39 = copy %36
  %40 = const 0
  %38 = lt %39, %40
  branch %38, bb18, bb19
```

With this change it passes:

```diff
 static box Main {
   main() {
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &lt; 1) {
       if i &lt; 0 {
         continue
       }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-75e6eb08/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-1c1b4c45" classname="hakofuzz.lowering">
            <failure message="Statements are dropped, with `substring` (route BoolPredicateScan)"># Statements are dropped, with `substring` (route BoolPredicateScan)

`lowering-1c1b4c45`: 18 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: BoolPredicateScan, BoolPredicateScan.

```hako
static box Main {
  main() {
    local a = &quot;1&quot;
    local i = 0
    loop(i &lt; a.length()) {
      print(0)
      if !Main.f(a.substring(i, i + 1)) {
        return false
      }
      i = i + 1
    }
  }
  f(b) {
    return 0
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1 @@
-0
 (exit code 0)
```

- output: prints other text than the reference
- `print(0)` should run next, and does not. It goes wrong at the edge bb0 -\&gt; bb4.

```
bb0:
  %1 = const &quot;1&quot;
  %2 = copy %1
  %3 = const 0
  %4 = copy %3
  jump bb4
bb4:
  %5 = phi [%4, bb0], [%6, bb6]
  %18 = const &quot;1&quot;
  %17 = copy %18
  %20 = const &quot;1&quot;
  %19 = copy %20
  %8 = call .length %19
  %21 = copy %5
  %22 = copy %8
  %9 = lt %21, %22
  branch %9, bb5, bb7
bb5:
  %11 = const 1
  %23 = copy %5
  %24 = const 1
  %12 = add %23, %24
  %26 = const &quot;1&quot;
  %25 = copy %26
  %28 = copy %23
  %29 = const 1
  %27 = add %28, %29
  %31 = const &quot;1&quot;
  %30 = copy %31
  %13 = call .substring %30, %23, %27
  %32 = copy %13
  %14 = call Main.f/1, %32
  %33 = copy %14
  branch %33, bb8, bb9
```

With this change it passes:

```diff
   main() {
     local a = &quot;1&quot;
     local i = 0
-    loop(i &lt; a.length()) {
+    loop(0 &lt; a.length()) {
       print(0)
       if !Main.f(a.substring(i, i + 1)) {
         return false
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-1c1b4c45/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-9985fad2" classname="hakofuzz.lowering">
            <failure message="Statements are dropped (route coreloop_v2_nested)"># Statements are dropped (route coreloop\_v2\_nested)

`lowering-9985fad2`: 18 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: coreloop\_v2\_nested, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local a = 0
    local i = 0
    local j = 0
    loop(i &lt; 2) {
      i = 1
      j = 0
      loop(j &lt; 1) {
        a = a + 1
        j = j + 1
      }
      i = i + 1
    }
    print(a)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-1
+2
 (end of main)
```

- output: prints other text than the reference
- In `print(a)`, `a` is 2 and should be 1. It goes wrong at the edge bb9 -\&gt; bb3.

```
bb9:
  %19 = const 1
  %30 = copy %7
  %31 = const 1
  %10 = add %30, %31
  jump bb3
bb3:
  %7 = phi [%4, bb0], [%10, bb9]
  %8 = phi [%2, bb0], [%12, bb9]
  %17 = const 2
  %22 = copy %7
  %23 = const 2
  %9 = lt %22, %23
  branch %9, bb4, bb10
bb10:
  %32 = const null
  %33 = copy %8
  print %33
  keepalive %8, %7, %6
  ret %8
```

With this change it passes:

```diff
     local a = 0
     local i = 0
     local j = 0
-    loop(i &lt; 2) {
+    loop(2 &gt; i) {
       i = 1
       j = 0
       loop(j &lt; 1) {
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-9985fad2/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-377151d0" classname="hakofuzz.lowering">
            <failure message="Statements are dropped, with `continue` (route generic_loop)"># Statements are dropped, with `continue` (route generic\_loop)

`lowering-377151d0`: 16 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop.

```hako
static box Main {
  main() {
    local a = 0
    local i = 0
    loop(i &lt; 1) {
      a = a + 1
      if a &lt; 2 {
        continue
      } else {
      }
      i = 1
    }
    print(a)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-2
+1
 (end of main)
```

- output: prints other text than the reference
- In loop(i \&lt; 1), `i` is 1 and should be 0. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %8 = phi [%35, bb7], [%40, bb9]
  %10 = phi [%31, bb7], [%36, bb9]
  %17 = const 1
  %41 = const 1
  %6 = copy %41
  jump bb3
bb3:
  %5 = phi [%4, bb0], [%6, bb5]
  %9 = phi [%2, bb0], [%10, bb5]
  %15 = const 1
  %18 = copy %5
  %19 = const 1
  %16 = lt %18, %19
  branch %16, bb4, bb6
```

With this change it passes:

```diff
   main() {
     local a = 0
     local i = 0
-    loop(i &lt; 1) {
+    loop(a &lt; 1) {
       a = a + 1
       if a &lt; 2 {
         continue
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-377151d0/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-bcf55d42" classname="hakofuzz.lowering">
            <failure message="An expression is replaced by the one that its route expects, with `continue` (route generic_loop)"># An expression is replaced by the one that its route expects, with `continue` (route generic\_loop)

`lowering-bcf55d42`: 16 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop.

```hako
static box Main {
  main() {
    local a = 0
    local i = 0
    loop(i &lt; 3) {
      if i == 1 {
        i = 2
        continue
      } else {
        a = 0
      }
      i = i + 1
      print(0)
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1,3 +1,2 @@
 0
-0
 (end of main)
```

- output: prints other text than the reference
- ssa: main, bb5: PHI %8 takes %18 from bb4, which its definition does not dominate
- In loop(i \&lt; 3), `i` is 3 and should be 2. It goes wrong at the edge bb4 -\&gt; bb5.

```
bb4:
  %13 = const 1
  %24 = copy %5
  %25 = const 1
  %14 = eq %24, %25
  %11 = const 2
  %12 = const 0
  %15 = select %14, %9, %12
  %16 = select %14, %11, %5
  %27 = copy %24
  %28 = const 1
  %26 = eq %27, %28
  branch %26, bb5, bb7
bb5:
  %8 = phi [%18, bb4], [%40, bb7]
  %10 = phi [%15, bb4], [%37, bb7]
  %54 = copy %5
  %53 = copy %54
  %52 = copy %53
  %55 = const 1
  %51 = eq %52, %55
  %56 = const 2
  %58 = copy %5
  %57 = copy %58
  %50 = select %51, %56, %57
  %59 = const 1
  %49 = add %50, %59
  %6 = copy %49
  jump bb3
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-bcf55d42/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-b06b09e9" classname="hakofuzz.lowering">
            <failure message="A value is used where it is not defined, with `&amp;&amp;` or `||` (route generic_loop)"># A value is used where it is not defined, with `&amp;&amp;` or `\|\|` (route generic\_loop)

`lowering-b06b09e9`: 12 programs. Blame: lowering. Oracle: ssa. Target: hakorune. Route: generic\_loop.

```hako
static box Main {
  main() {
    local i = 0
    loop(i &lt; 1) {
      print(0)
      i = 1
      if i &lt; 2 {
        continue
      }
      if 0 &lt; 0 || i &lt; 0 {
        break
      } else {
        i = 0
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
 0
-(end of main)
+(error: Invalid value: [vm] use of undefined value ValueId)
```

- ssa: main, bb12: %11 is used and never defined
- output: stops with an error: Invalid value: \[vm\] use of undefined value ValueId(11) (fn=main, last\_block=Some(BasicBlockId(5)), last\_inst=Some(Copy { dst: ValueId(39), src: ValueId(11) }))
- loop(i \&lt; 1) should run next, and does not. It goes wrong at bb12.

```
bb12:
  %38 = copy %11
  jump bb5
```

With this change it passes:

```diff
     loop(i &lt; 1) {
       print(0)
       i = 1
+      continue
       if i &lt; 2 {
-        continue
       }
       if 0 &lt; 0 || i &lt; 0 {
         break
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-b06b09e9/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-1edf4fc1" classname="hakofuzz.lowering">
            <failure message="The counter&apos;s step is moved to the end of the loop body, with `break` (route generic_loop)"># The counter&apos;s step is moved to the end of the loop body, with `break` (route generic\_loop)

`lowering-1edf4fc1`: 9 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: generic\_loop, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local a = 0
    local i = 0
    loop(i &lt; 1) {
      if a &gt; 0 {
        if a &lt; 0 {
        }
        break
      }
      i = i + a
      a = 1
    }
    print(i)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-0
+1
 (end of main)
```

- output: prints other text than the reference
- In `i = i + a`, `a` is 1 and should be 0. It goes wrong at the edge bb0 -\&gt; bb3.

```
bb0:
  %1 = const 0
  %2 = copy %1
  %3 = const 0
  %4 = copy %3
  jump bb3
bb3:
  %5 = phi [%4, bb0], [%6, bb5]
  %9 = phi [%2, bb0], [%10, bb5]
  %16 = const 1
  %18 = copy %5
  %19 = const 1
  %17 = lt %18, %19
  branch %17, bb4, bb6
bb5:
  %8 = phi [%31, bb9]
  %10 = phi [%30, bb9]
  %32 = copy %5
  %33 = const 1
  %6 = add %32, %33
  jump bb3
```

With this change it passes:

```diff
   main() {
     local a = 0
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &lt; i) {
       if a &gt; 0 {
         if a &lt; 0 {
         }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-1edf4fc1/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-c140dc72" classname="hakofuzz.lowering">
            <failure message="`continue` loses the assignments of its iteration (route loop_cond_continue_with_return)"># `continue` loses the assignments of its iteration (route loop\_cond\_continue\_with\_return)

`lowering-c140dc72`: 9 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_cond\_continue\_with\_return, LoopCondContinueWithReturn.

```hako
static box Main {
  main() {
    local a = 0
    local i = 0
    loop(i &lt; 1) {
      if a &lt; 1 {
        a = &quot;&quot;
        if i &lt; 0 {
          i = 0
          continue
        }
      }
      if a == &quot;&quot; {
        return 0
      }
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(exit code 0)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In `if a == &quot;&quot;`, `a` is 0 and should be &quot;&quot;. It goes wrong at the edge bb10 -\&gt; bb9.

```
bb10:
  jump bb9
bb9:
  %19 = const &quot;&quot;
  %33 = copy %5
  %34 = const &quot;&quot;
  %20 = eq %33, %34
  %36 = copy %33
  %37 = const &quot;&quot;
  %35 = eq %36, %37
  branch %35, bb11, bb12
```

With this change it passes:

```diff
   main() {
     local a = 0
     local i = 0
-    loop(i &lt; 1) {
+    loop(1 &lt; 1) {
       if a &lt; 1 {
         a = &quot;&quot;
         if i &lt; 0 {
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-c140dc72/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-fb74aea4" classname="hakofuzz.lowering">
            <failure message="An expression is replaced by the one that its route expects (route loop_true_break_continue)"># An expression is replaced by the one that its route expects (route loop\_true\_break\_continue)

`lowering-fb74aea4`: 8 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_true\_break\_continue.

```hako
static box Main {
  main() {
    local a = &quot;a&quot;
    local i = 0
    loop(true) {
      local b = i
      if b &lt; 3 {
        i = a.substring(i, 2)
      }
      if i == &quot;&quot; {
        break
      }
      a = a + 0
      i = b + 1
    }
    print(a)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-a00
+a0
 (end of main)
```

- output: prints other text than the reference
- In `a = a + 0`, `a` is &quot;a&quot; and should be &quot;a0&quot;. It goes wrong at the edge bb7 -\&gt; bb9.

```
bb7:
  %10 = const 2
  %27 = copy %6
  %28 = copy %8
  %29 = const 2
  %30 = copy %27
  %11 = call .substring %30, %28, %29
  jump bb9
bb9:
  %12 = phi [%2, bb7], [%6, bb8]
  %13 = phi [%11, bb7], [%8, bb8]
  %16 = const &quot;&quot;
  %31 = copy %13
  %32 = const &quot;&quot;
  %17 = eq %31, %32
  %34 = copy %31
  %35 = const &quot;&quot;
  %33 = eq %34, %35
  branch %33, bb10, bb11
bb12:
  %18 = const 0
  %36 = copy %12
  %37 = const 0
  %19 = add %36, %37
  %20 = const 1
  %38 = copy %8
  %39 = const 1
  %21 = add %38, %39
  %41 = copy %36
  %42 = const 0
  %40 = add %41, %42
  %44 = copy %38
  %45 = const 1
  %43 = add %44, %45
  jump bb5
```

With this change it passes:

```diff
     local a = &quot;a&quot;
     local i = 0
     loop(true) {
-      local b = i
+      local b = 1
       if b &lt; 3 {
         i = a.substring(i, 2)
       }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-fb74aea4/reduced.hako
```
</failure>
        </testcase>
        <testcase name="unknown-166a2b67" classname="hakofuzz.unknown">
            <failure message="A call that names no box goes wrong"># A call that names no box goes wrong

`unknown-166a2b67`: 7 programs. Blame: unknown. Oracle: output. Target: hakorune. Route: generic\_loop, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local a = new ArrayBox()
    a = a
    local i = 0
    if i &lt; 0 {
    }
    loop(i &lt; 1) {
      print(f(0))
      i = 1
    }
  }
  f(b) {
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1 @@
-null
-(end of main)
+(error: Invalid value: [vm] use of undefined value ValueId)
```

- output: stops with an error: Invalid value: \[vm\] use of undefined value ValueId(2) (fn=main, last\_block=Some(BasicBlockId(6)), last\_inst=Some(Phi { dst: ValueId(25), inputs: \[(BasicBlockId(0), ValueId(2))\], type\_hint: None }))

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/unknown-166a2b67/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-ff1cfe76" classname="hakofuzz.lowering">
            <failure message="A variable is not carried from one iteration to the next (route loop_bundle_resolver_v0)"># A variable is not carried from one iteration to the next (route loop\_bundle\_resolver\_v0)

`lowering-ff1cfe76`: 6 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_bundle\_resolver\_v0, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local a = 1
    local i = 0
    loop(i &lt; a) {
      local b = 0
      if a &lt; 0 {
        return 0
      }
      loop(i &lt; 1) {
        a = 0
        i = 1
      }
      i = b
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- In loop(i \&lt; a), `a` is 1 and should be 0. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %6 = phi [%38, bb10]
  %8 = phi [%39, bb10]
  jump bb3
bb3:
  %5 = phi [%2, bb0], [%6, bb5]
  %7 = phi [%4, bb0], [%8, bb5]
  %26 = copy %7
  %27 = copy %5
  %11 = lt %26, %27
  branch %11, bb4, bb6
```

With this change it passes:

```diff
 static box Main {
   main() {
-    local a = 1
+    local a = 0
     local i = 0
     loop(i &lt; a) {
       local b = 0
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-ff1cfe76/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-55f64ed8" classname="hakofuzz.lowering">
            <failure message="Statements are dropped (route loop_collect_using_entries_v0)"># Statements are dropped (route loop\_collect\_using\_entries\_v0)

`lowering-55f64ed8`: 4 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_collect\_using\_entries\_v0.

```hako
static box Main {
  main() {
    local a = 1
    local i = 0
    loop(i &lt; a) {
      local b = 0
      local c = 0
      if !(b &lt; 1) {
      } else {
        b = 1
      }
      i = b
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- ssa: main, bb9: PHI %12 takes %11 from bb8, which its definition does not dominate
- In loop(i \&lt; a), `i` is 0 and should be 1. It goes wrong at the edge bb8 -\&gt; bb9.

```
bb8:
  jump bb9
bb9:
  %12 = phi [%9, bb7], [%11, bb8]
  %23 = copy %12
  jump bb5
```

With this change it passes:

```diff
   main() {
     local a = 1
     local i = 0
-    loop(i &lt; a) {
+    loop(a &gt; i) {
       local b = 0
       local c = 0
       if !(b &lt; 1) {
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-55f64ed8/reduced.hako
```
</failure>
        </testcase>
        <testcase name="optimizer-9df6cea9" classname="hakofuzz.optimizer">
            <failure message="A PHI has two inputs for one edge"># A PHI has two inputs for one edge

`optimizer-9df6cea9`: 4 programs. Blame: optimizer. Oracle: ssa. Target: hakorune. Route: loop\_cond\_break\_continue.

```hako
static box Main {
  main() {
    local a = 0
    loop(0 == 0 &amp;&amp; a &lt; 0) {
      if a &lt; 0 {
      }
    }
  }
}
```

- ssa: main, bb6: PHI %5 has two inputs from bb3
- It goes wrong at the edge bb3 -\&gt; bb6.

```
bb3:
  %3 = phi [%2, bb0], [%22, bb10]
  %15 = copy %3
  %16 = const 0
  %10 = lt %15, %16
  branch %10, bb4, bb6
bb6:
  %5 = phi [%3, bb3], [%3, bb3]
  %23 = const null
  keepalive %5
  ret %23
```

With this change it passes:

```diff
 static box Main {
   main() {
     local a = 0
-    loop(0 == 0 &amp;&amp; a &lt; 0) {
+    loop(0 &lt; 0 &amp;&amp; a &lt; 0) {
       if a &lt; 0 {
       }
     }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune --dump-mir reports/hakorune/findings/optimizer-9df6cea9/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-f86791a4" classname="hakofuzz.lowering">
            <failure message="A variable is not carried from one iteration to the next (route loop_scan_methods_block_v0)"># A variable is not carried from one iteration to the next (route loop\_scan\_methods\_block\_v0)

`lowering-f86791a4`: 2 programs. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_scan\_methods\_block\_v0, LoopSimpleWhile.

```hako
static box Main {
  main() {
    local i = 0
    local n = 1
    local s = &quot;&quot;
    loop(i &lt; n) {
      local next_i = 0
      local k = 0
      local name_start = 0
      {
        local pat = 0
        local m = 0
        local j = 0
        loop(j + m &lt;= n) {
          if s.substring(j, j + m) == pat {
            k = j
            break
          }
          j = j + 1
        }
      }
      s = 0
      if next_i &lt;= i {
        next_i = i + 1
      }
      i = next_i
    }
    print(s)
  }
}
```

```diff
--- expected
+++ actual
@@ -1,2 +1,2 @@
-0
+
 (end of main)
```

- output: prints other text than the reference
- In `print(s)`, `s` is &quot;&quot; and should be 0. It goes wrong at the edge bb5 -\&gt; bb3.

```
bb5:
  %8 = phi [%73, bb18]
  jump bb3
bb3:
  %7 = phi [%2, bb0], [%8, bb5]
  %35 = copy %7
  %37 = const 1
  %36 = copy %37
  %10 = lt %35, %36
  branch %10, bb4, bb6
bb6:
  %9 = phi [%7, bb3]
  %74 = const null
  %76 = const &quot;&quot;
  %75 = copy %76
  print %75
  keepalive %9, %4, %6
  ret %6
```

With this change it passes:

```diff
     local i = 0
     local n = 1
     local s = &quot;&quot;
-    loop(i &lt; n) {
+    loop(i &lt; 1) {
       local next_i = 0
       local k = 0
       local name_start = 0
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-f86791a4/reduced.hako
```
</failure>
        </testcase>
        <testcase name="optimizer-90d4a09c" classname="hakofuzz.optimizer">
            <failure message="The compiler overflows its stack"># The compiler overflows its stack

`optimizer-90d4a09c`: 2 programs. Blame: optimizer. Oracle: panic. Target: hakorune. Route: generic\_loop.

```hako
static box Main {
  main() {
    local a = &quot;&quot;
    local i = 0
    if i &lt; 0 {
      a = 0
    }
    loop(i &lt; 0) {
      a = a.substring(0, 0)
      i = 0
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(out of stack)
```

- panic: panics: stack overflow
- output: does not finish, though the reference does

With this change it passes:

```diff
   main() {
     local a = &quot;&quot;
     local i = 0
-    if i &lt; 0 {
+    if i &lt; 1 {
       a = 0
     }
     loop(i &lt; 0) {
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/optimizer-90d4a09c/reduced.hako
```
</failure>
        </testcase>
        <testcase name="lowering-84e4ae9e" classname="hakofuzz.lowering">
            <failure message="Statements are dropped (route loop_scan_phi_vars_v0)"># Statements are dropped (route loop\_scan\_phi\_vars\_v0)

`lowering-84e4ae9e`: 1 program. Blame: lowering. Oracle: output. Target: hakorune. Route: loop\_scan\_phi\_vars\_v0.

```hako
static box Main {
  main() {
    local a = 1
    local i = 0
    loop(i &lt; a) {
      local b = 0
      local c = 0
      local j = 1
      local d = 0
      loop(j &gt; 0) {
        if d &lt; 0 {
          break
        }
        if !(d &lt; 0) {
          j = 0
        }
      }
      if d &lt; 0 {
      }
      i = i + 1
    }
  }
}
```

```diff
--- expected
+++ actual
@@ -1 +1 @@
-(end of main)
+(stopped by a limit)
```

- output: does not finish, though the reference does
- ssa: main, bb17: PHI %21 takes %20 from bb15, which its definition does not dominate
- In `loop(j &gt; 0)`, `j` is 1 and should be 0. It goes wrong at the edge bb15 -\&gt; bb17.

```
bb15:
  jump bb17
bb17:
  %21 = phi [%20, bb15], [%13, bb16]
  %43 = copy %21
  jump bb9
```

With this change it passes:

```diff
   main() {
     local a = 1
     local i = 0
-    loop(i &lt; a) {
-      local b = 0
-      local c = 0
-      local j = 1
-      local d = 0
-      loop(j &gt; 0) {
-        if d &lt; 0 {
-          break
-        }
-        if !(d &lt; 0) {
-          j = 0
-        }
+    local b = 0
+    local c = 0
+    local j = 1
+    local d = 0
+    loop(j &gt; 0) {
+      if d &lt; 0 {
+        break
       }
-      if d &lt; 0 {
+      if !(d &lt; 0) {
+        j = 0
       }
-      i = i + 1
     }
+    if d &lt; 0 {
+    }
+    i = i + 1
   }
 }
```

```sh
env NYASH_DISABLE_PLUGINS=1 ./hakorune reports/hakorune/findings/lowering-84e4ae9e/reduced.hako
```
</failure>
        </testcase>
    </testsuite>
</testsuites>
