; clang does not mark a __constant__ variable whose type is internal, but the host may set it.
; RUN: nvopencc -arch=sm_90 %s -o - | FileCheck %s
; CHECK-DAG: ld.const.u32 {{.*}}[plain]
; CHECK-DAG: ld.const.u32 {{.*}}[_ZN5outer3XL2E]
; CHECK-DAG: add.s32 {{.*}}, 30;
target triple = "nvptx64-nvidia-cuda"

@plain = internal addrspace(4) constant i32 1
@_ZN5outer3XL2E = internal addrspace(4) constant i32 2
@_ZL3ten = internal addrspace(4) constant i32 10
@_ZN5outerL6twentyE = internal addrspace(4) constant i32 20

define ptx_kernel void @sum(ptr %out) {
  %a = load i32, ptr addrspace(4) @plain
  %b = load i32, ptr addrspace(4) @_ZN5outer3XL2E
  %c = load i32, ptr addrspace(4) @_ZL3ten
  %d = load i32, ptr addrspace(4) @_ZN5outerL6twentyE
  %set = add i32 %a, %b
  %fixed = add i32 %c, %d
  %all = add i32 %set, %fixed
  store i32 %all, ptr %out
  ret void
}
