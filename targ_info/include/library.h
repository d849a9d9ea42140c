// The device library's functions on integers and warps.
#pragma once

long labs(long x);
int __hadd(int a, int b);
int __rhadd(int a, int b);
unsigned __uhadd(unsigned a, unsigned b);
unsigned __urhadd(unsigned a, unsigned b);
int __ffs(int x);
int __ffsll(long long x);
unsigned __byte_perm(unsigned low, unsigned high, unsigned selector);
int __double2hiint(double x);
int __double2loint(double x);
double __hiloint2double(int high, int low);
unsigned short __nv_bswap16_impl(unsigned short x);
unsigned __nv_bswap32_impl(unsigned x);
unsigned long long __nv_bswap64_impl(unsigned long long x);
