"""Writes PTX with a small kernel for each of many instructions: `samples.py ARCHITECTURE`.

ptxas's code for them shows which bits go with which listing.
In a sample, a letter after % is an operand's type, and a capital marks a result.
"""

import itertools
import re
import sys
from typing import Iterator

TYPES = {"h": ("b16", 2), "r": ("b32", 4), "f": ("f32", 4), "l": ("b64", 8), "d": ("f64", 8),
         "p": ("pred", 4)}
SLOT_BYTES, SLOTS = 8, 16  # A thread has so many inputs, and as many outputs.
ROUND = "{rn,rm,rp,rz}"

ARITHMETIC = f"""
{{add,sub,min,max}}.{{s32,u32}} %R, %r, %r
{{add,min,mul.lo,mul.hi}}.s32 %R, %r, 12345
{{add,sub,mul.lo,mul.hi,min}}.{{s64,u64}} %L, %l, %l
mul.{{lo,hi}}.{{s32,u32}} %R, %r, %r
mad.{{lo,hi}}.{{s32,u32}} %R, %r, %r, %r
mad.wide.{{s32,u32}} %L, %r, %r, %l
{{abs,neg}}.s32 %R, %r
{{popc,clz,brev,not}}.b32 %R, %r
bfind{{,.shiftamt}}.{{s32,u32}} %R, %r
bfe.{{s32,u32}} %R, %r, %r, %r
bfi.b32 %R, %r, %r, %r, %r
bmsk.{{clamp,wrap}}.b32 %R, %r, %r
szext.{{clamp,wrap}}.{{s32,u32}} %R, %r, %r
{{and,or,xor,shl}}.b32 %R, %r, %r
lop3.b32 %R, %r, %r, %r, 0x6c
shr.{{s32,u32}} %R, %r, %r
{{shl.b64,shr.s64,shr.u64}} %L, %l, %r
shf.{{l,r}}.{{clamp,wrap}}.b32 %R, %r, %r, %r
prmt.b32{{,.f4e,.b4e,.rc8,.ecl,.ecr,.rc16}} %R, %r, %r, %r
dp4a.{{s32,u32}}.{{s32,u32}} %R, %r, %r, %r
dp2a.{{lo,hi}}.{{s32,u32}}.{{s32,u32}} %R, %r, %r, %r
setp.{{eq,ne,lt,le,gt,ge}}.{{s32,u32}} %P, %r, %r
setp.lt.{{and,or,xor}}.{{s64,u64}} %P, %l, %l, %p
selp.b32 %R, %r, %r, %p
selp.f32 %F, %f, %f, %p
{{and,or,xor}}.pred %P, %p, %p
{{add,mul}}.{ROUND}{{,.ftz,.sat}}.f32 %F, %f, %f
fma.{ROUND}{{,.ftz,.sat}}.f32 %F, %f, %f, %f
{{add,mul}}.rn.f32 %F, %f, 0f40490fdb
{{min,max}}{{,.ftz,.NaN}}.f32 %F, %f, %f
{{abs,neg}}.f32 %F, %f
setp.{{eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan}}{{,.ftz}}.f32 %P, %f, %f
set.lt.f32.f32 %F, %f, %f
{{div.rn}}.f32 %F, %f, %f
{{add,mul}}.{ROUND}.f64 %D, %d, %d
{{add,mul}}.rn.f64 %D, %d, 0d4008000000000000
fma.{ROUND}.f64 %D, %d, %d, %d
{{min,max}}.f64 %D, %d, %d
setp.{{eq,lt,geu,nan}}.f64 %P, %d, %d
{{add,mul}}.rn{{,.ftz,.sat}}.f16x2 %R, %r, %r
{{add,mul}}.rn.f16 %H, %h, %h
fma.rn{{,.ftz,.sat,.relu}}.f16x2 %R, %r, %r, %r
fma.rn{{,.relu}}.bf16x2 %R, %r, %r, %r
{{min,max}}{{,.NaN}}.{{f16x2,bf16x2}} %R, %r, %r
min.ftz.f16x2 %R, %r, %r
{{abs,neg}}.f16x2 %R, %r
setp.{{lt,geu}}{{,.ftz}}.f16 %P, %h, %h
setp.lt.f16x2 %P|%P, %r, %r
set.lt.{{f16x2,u32}}.f16x2 %R, %r, %r
cvt.{ROUND}.f32.f64 %F, %d
cvt.{ROUND}.f16.f32 %H, %f
cvt.rn.f16.f64 %H, %d
cvt{{,.ftz}}.f64.f32 %D, %f
cvt.f32.f16 %F, %h
cvt.f64.f16 %D, %h
cvt.{{rn,rz}}{{,.relu}}.{{f16x2,bf16x2}}.f32 %R, %f, %f
cvt.{{rn,rz}}.bf16.f32 %H, %f
cvt.rna.tf32.f32 %R, %f
cvt.{ROUND}i{{,.ftz}}.f32.f32 %F, %f
cvt.{ROUND}i.f64.f64 %D, %d
cvt.rni.f16.f16 %H, %h
cvt.{ROUND}i.{{s32,u32}}.f32 %R, %f
cvt.rzi.{{s16,u16,s8,u8}}.f32 %H, %f
cvt.rzi.{{s64,u64}}.f32 %L, %f
cvt.rzi.{{s32,u32}}.f64 %R, %d
cvt.rzi.{{s64,u64}}.f64 %L, %d
cvt.rzi.s32.f16 %R, %h
cvt.{ROUND}.f32.{{s32,u32}} %F, %r
cvt.rn.f32.{{s16,u16,s8,u8}} %F, %h
cvt.rn.f32.{{s64,u64}} %F, %l
cvt.rn.f64.{{s32,u32}} %D, %r
cvt.{ROUND}.f64.{{s64,u64}} %D, %l
cvt.rn.f16.s32 %H, %r
shfl.sync.{{idx,up,down,bfly}}.b32 %R|%P, %r, {{%r,3}}, {{%r,31}}, -1
vote.sync.{{all,any,uni}}.pred %P, %p, -1
vote.sync.ballot.b32 %R, %p, -1
match.any.sync.{{b32 %R; %r,b64 %R; %l}}, -1
match.all.sync.b32 %R|%P, %r, -1
redux.sync.{{add.s32,min.s32,max.u32,and.b32,or.b32,xor.b32}} %R, %r, -1
movmatrix.sync.aligned.m8n8.trans.b16 %R, %r
bar.red.popc.u32 %R, 0, %p
bar.red.{{and,or}}.pred %P, 1, %p
mov.u32 %R, %%{{laneid,tid.x,tid.y,tid.z,ctaid.x,ctaid.y,ctaid.z,ntid.x,nctaid.x}}
mov.u32 %R, %%lanemask_{{eq,lt,le,gt,ge}}
"""

ARITHMETIC_90 = """
{add,mul}.rn.bf16x2 %R, %r, %r
setp.lt.bf16 %P, %h, %h
set.lt.bf16x2.bf16x2 %R, %r, %r
cvt.rn.bf16.{s32 %H; %r,f64 %H; %d}
cvt.rzi.s32.bf16 %R, %h
cvt.rni.bf16.bf16 %H, %h
cvt.{rn,rz}.tf32.f32 %R, %f
cvt.rn.satfinite{,.relu}.{e4m3x2,e5m2x2}.{f32 %H; %f; %f,f16x2 %H; %r}
cvt.rn{,.relu}.f16x2.{e4m3x2,e5m2x2} %R, %h
"""

# <r4> is a vector of four.
OTHERS = """
{rcp,rsqrt,sqrt,sin,cos,ex2,lg2}.approx.ftz.f32 %F, %f
tanh.approx.f32 %F, %f
{rcp,rsqrt}.approx.ftz.f64 %D, %d
{tanh,ex2}.approx.f16 %H, %h
{tanh,ex2}.approx.f16x2 %R, %r
ld{,.global,.shared,.local,.const}.{u8,s8,u16,s16,u32} %R, [%l+8]
ld{,.global,.shared,.local,.const}.u64 %L, [%l+-8]
ld{,.global,.shared,.local}.v4.u32 <R4>, [%l]
st{,.global,.shared,.local}.{u8,u16,u32} [%l+8], %r
st{,.global,.shared,.local}.v4.u32 [%l], <r4>
ld{,.global}.{volatile,relaxed.cta,relaxed.gpu,acquire.gpu,acquire.sys}.u32 %R, [%l]
st{,.global}.{volatile,relaxed.cta,relaxed.gpu,release.gpu,release.sys}.u32 [%l], %r
ld.global.{nc,ca,cg,cs,lu,cv,L1::evict_last,L1::no_allocate,L2::64B,L2::128B,L2::256B}.u32 %R, [%l]
st.global.{cg,cs,wt}.u32 [%l], %r
ld.local.lu.u32 %R, [%l]
atom{,.global,.shared}.{add.u32,add.s32,min.s32,max.u32,inc.u32,dec.u32} %R, [%l+4], %r
atom{,.global,.shared}.{and,or,xor,exch}.b32 %R, [%l+4], %r
atom{,.global,.shared}.{add.u64,min.s64,exch.b64,add.f64} %L, [%l], %l
atom{,.global,.shared}.{add.f32,add.noftz.f16x2} %R, [%l], %r
atom{,.global,.shared}.cas.b32 %R, [%l+4], %r, %r
atom{,.global,.shared}.cas.b64 %L, [%l], %l, %l
atom.{cta,sys}.global.add.u32 %R, [%l], %r
red{,.global,.shared}.{add.u32,min.s32,xor.b32,add.f32,add.noftz.f16x2} [%l+4], %r
red.global.{add.u64,max.s64,add.f64} [%l], %l
red.shared.add.u32 [%r+4], 1
isspacep.{global,shared,local} %P, %l
{membar.cta,membar.gl,membar.sys,fence.acq_rel.cta,fence.acq_rel.gpu,fence.acq_rel.sys}
prefetch.global.{L1,L2} [%l+64]
cp.async.ca.shared.global [%r+16], [%l+32], {4,8,16}
cp.async.cg.shared.global{,.L2::128B} [%r], [%l], 16{,; %r,; %p}
cp.async.ca.shared.global [%r], [%l], 4@ cp.async.commit_group@ cp.async.wait_group {0,2}
ldmatrix.sync.aligned.m8n8.x1{,.trans}.shared.b16 <R1>, [%r+16]
ldmatrix.sync.aligned.m8n8.x2.shared.b16 <R2>, [%r]
ldmatrix.sync.aligned.m8n8.x4{,.trans}.shared.b16 <R4>, [%r]
MMA.m16n8k16.row.col.f32.{f16.f16,bf16.bf16}.f32 <F4>, <r4>, <r2>, <f4>
MMA.m16n8k8.row.col.f32.{f16.f16,bf16.bf16}.f32 <F4>, <r2>, <r1>, <f4>
MMA.m16n8k16.row.col.f16.f16.f16.f16 <R2>, <r4>, <r2>, <r2>
MMA.m16n8k8.row.col.f16.f16.f16.f16 <R2>, <r2>, <r1>, <r2>
MMA.m16n8k8.row.col.f32.tf32.tf32.f32 <F4>, <r4>, <r2>, <f4>
MMA.m16n8k4.row.col.f32.tf32.tf32.f32 <F4>, <r2>, <r1>, <f4>
MMA.m8n8k16.row.col{,.satfinite}.s32.{s8,u8}.{s8,u8}.s32 <R2>, <r1>, <r1>, <r2>
MMA.m16n8k16.row.col.s32.s8.s8.s32 <R4>, <r2>, <r1>, <r4>
MMA.m16n8k32.row.col.s32.s8.u8.s32 <R4>, <r4>, <r2>, <r4>
MMA.m8n8k4.row.col.f64.f64.f64.f64 <D2>, <d1>, <d1>, <d2>
bar.{sync,arrive} {3,%r}, {64,%r}
bar.sync {5,%r}
barrier.sync 2
bar.red.popc.u32 %R, {3,%r}, {64,%r}, !%p
bar.warp.sync {%r,0xffff}
shfl.sync.idx.b32 %R, %r, 3, 31, %r
activemask.b32 %R
nanosleep.u32 {%r,100}
mov.u32 %R, %%{clock,clock_hi,smid,warpid,total_smem_size,globaltimer_lo}
mov.u64 %L, %%{clock64,globaltimer}
trap
brkpt
"""

OTHERS_90 = """
stmatrix.sync.aligned.m8n8.x4{,.trans}.shared.b16 [%r+16], <r4>
stmatrix.sync.aligned.m8n8.x1.shared.b16 [%r], <r1>
{atom.global.add.noftz.bf16x2 %R;,red.global.add.noftz.bf16x2} [%l], %r
{tanh.approx,ex2.approx.ftz}.bf16 %H, %h
griddepcontrol.{wait,launch_dependents}
"""


def expand(pattern: str) -> Iterator[str]:
    """As a shell does with braces. Within them, a semicolon stands for a comma."""
    parts = re.split(r"\{(.*?)\}", pattern)
    choices = [part.split(",") if i % 2 else [part] for i, part in enumerate(parts)]
    for chosen in itertools.product(*choices):
        text = "".join(chosen).replace(";", ",").replace("@", ";")
        text = text.replace("MMA", "mma.sync.aligned")
        yield re.sub(r"<(\w)(\d)>", lambda m: "{" + ", ".join(["%" + m[1]] * int(m[2])) + "}", text)


def samples(architecture: int) -> list[str]:
    text = ARITHMETIC + OTHERS + (ARITHMETIC_90 + OTHERS_90) * (architecture == 90)
    return [sample for line in text.splitlines() if line for sample in expand(line)]


def kernel(name: str, sample: str) -> str:
    """Each thread loads the sources from its slots of `in`, and stores the results in `out`."""
    before: list[str] = []
    after: list[str] = []
    numbers = {"in": itertools.count(), "out": itertools.count()}

    def operand(match: re.Match[str]) -> str:
        kind, _ = TYPES[match[1].lower()]
        side = "out" if match[1].isupper() else "in"
        number = next(numbers[side])
        register, slot = f"{side}{number}", f"[{side}_at+{number * SLOT_BYTES}]"
        before.append(f".reg .{kind} {register};")
        if side == "out" and kind == "pred":
            after.append(f"selp.b32 word, 1, 0, {register}; st.global.b32 {slot}, word;")
        elif side == "out":
            after.append(f"st.global.{kind} {slot}, {register};")
        elif kind == "pred":
            before.append(f"ld.global.b32 word, {slot}; setp.lt.s32 {register}, word, 0;")
        else:
            before.append(f"ld.global.{kind} {register}, {slot};")
        return register

    text = re.sub(r"(?<!%)%([hrfldpHRFLDP])\b", operand, sample).replace("%%", "%")
    lines = [".reg .b32 word; .reg .b64 in_at, out_at;", "mov.u32 word, %tid.x;"]
    for side in numbers:
        lines.append(f"ld.param.u64 {side}_at, [{side}]; cvta.to.global.u64 {side}_at, {side}_at;")
        lines.append(f"mad.wide.u32 {side}_at, word, {SLOT_BYTES * SLOTS}, {side}_at;")
    body = "\n    ".join(lines + before + [text + ";"] + after + ["ret;"])
    return f".visible .entry {name}(.param .u64 out, .param .u64 in) {{\n    {body}\n}}\n"


def module(architecture: int, chosen: list[str]) -> str:
    kernels = [kernel(f"sample{number}", sample) for number, sample in enumerate(chosen)]
    return f".version 8.2\n.target sm_{architecture}\n.address_size 64\n\n" + "\n".join(kernels)


if __name__ == "__main__":
    print(module(int(sys.argv[1]), samples(int(sys.argv[1]))))
