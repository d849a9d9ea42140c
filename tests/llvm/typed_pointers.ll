; LLVM 7's syntax, in the manner of Numba: typed pointers, quoted names, and NVVM's own intrinsics.
; RUN: nvopencc %s -o %t.ptx && FileCheck %s --check-prefix=PTX < %t.ptx
; RUN: ptxsim --races --kernel total --block 32 %t.ptx 'f64[32]=1,2,...' 32 'f64[2]' | FileCheck %s
; PTX: .maxntid 64, 1, 1
; CHECK: sums{{.*}}: 528 4294967295
target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"

%"node" = type {%"node"*, i32 (%"node")*}
@"_cudapy_smem" = internal addrspace(3) global [32 x double] undef, align 8

define linkonce_odr i32 @"element"(double* noalias nocapture %".ret", {double*, [1 x i64]} %"array", i32 %"index")
{
entry:
  %"unused" = alloca %"node"
  %".5" = extractvalue {double*, [1 x i64]} %"array", 0
  %".6" = getelementptr double, double* %".5", i32 %"index"
  %".7" = load double, double* %".6"
  store double %".7", double* %".ret"
  ret i32 0
}

define external void @"total"(double* %"data", i64 %"size", double* %"sums")
{
"B0":
  %"5" = alloca double
  %".1" = insertvalue {double*, [1 x i64]} undef, double* %"data", 0
  %".2" = insertvalue {double*, [1 x i64]} %".1", i64 %"size", 1, 0
  %"tid" = call i32 @"llvm.nvvm.read.ptx.sreg.tid.x"()
  %".3" = call i32 @"element"(double* %"5", {double*, [1 x i64]} %".2", i32 %"tid")
  %".4" = load double, double* %"5"
  %"tile" = addrspacecast [32 x double] addrspace(3)* @"_cudapy_smem" to [32 x double]*
  %"flat" = bitcast [32 x double]* %"tile" to double*
  %"own" = getelementptr double, double* %"flat", i32 %"tid"
  store double %".4", double* %"own"
  call void @"llvm.nvvm.barrier0"()
  %"shuffled" = call {i32, i1} @"llvm.nvvm.shfl.sync.i32"(i32 -1, i32 3, i32 %"tid", i32 1, i32 31)
  %"partner" = extractvalue {i32, i1} %"shuffled", 0
  %"theirs" = getelementptr double, double* %"flat", i32 %"partner"
  %".8" = load double, double* %"theirs"
  %".9" = call double @"__nv_fabs"(double %".8")
  %".10" = call double @"llvm.nvvm.atomic.load.add.f64.p0f64"(double* %"sums", double %".9")
  %"differs" = fcmp one double %".8", %".4"
  %"vote" = call {i32, i1} @"llvm.nvvm.vote.sync"(i32 -1, i32 3, i1 %"differs")
  %"ballot" = extractvalue {i32, i1} %"vote", 0
  %".11" = uitofp i32 %"ballot" to double
  %".12" = getelementptr double, double* %"sums", i64 1
  store double %".11", double* %".12"
  ret void
}

declare double @"__nv_fabs"(double %".1")

!nvvm.annotations = !{ !0, !1 }
!0 = !{ void (double*, i64, double*)* @"total", !"kernel", i32 1 }
!1 = !{ void (double*, i64, double*)* @"total", !"maxntidx", i32 16, !"maxntidy", i32 4 }
