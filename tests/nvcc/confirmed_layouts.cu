// REQUIRES: nvcc
// RUN: nvcc-open -w -std=c++20 --expt-relaxed-constexpr -ptx %s -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: nvcc-open -w -std=c++17 --expt-relaxed-constexpr -ccbin clang++ -ptx %s -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// The host's compiler confirms doubtful classes, however hard they are to name.
// CHECK: .entry
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#include <cuda/std/expected>
#include <cuda/std/mdspan>
#include <cuda/std/optional>
#include <cuda/std/tuple>
#include <tuple>
struct Em {};
template <class T, class U = Em> struct W {
    [[no_unique_address]] U u;
    T t;
    int &r;
    const int c;
};
struct stat2 {
    [[no_unique_address]] Em e;
    int x;
};
int stat2(int);
class Outer {
    struct P {
        [[no_unique_address]] Em e;

      private:
        int hid = 1;

      public:
        int x;
    };

  public:
    P p;
};
enum class Col { R, G };
template <Col c, char ch, bool b, int *p = nullptr> struct NT {
    [[no_unique_address]] Em e;
    int x;
};
template <class F> __device__ int call(W<F> &w) {
    return w.t();
}
template <class T>
__global__ void k(int *o, struct stat2 *s, Outer *ou, NT<Col::G, 'a', true> *n,
                  std::tuple<Em, int> *st) {
    struct L {
        int a;
    };
    W<L> w{{}, {1}, *o, 2};
    cuda::std::expected<L, int> e{L{3}};
    auto f = [&] { return *o; };
    W<decltype(f)> wf{{}, f, *o, 1};
    cuda::std::tuple<Em, L, Em> t;
    cuda::std::mdspan<int, cuda::std::dextents<int, 2>> m(o, 2, 2);
    *o = w.t.a + e->a + s->x + ou->p.x + n->x + call(wf) + m(1, 1) + cuda::std::get<1>(t).a +
         std::get<1>(*st);
}
struct Interface {
    __host__ __device__ virtual void act() {
    }
};
struct Middle : virtual Interface {
    short part;
};
__host__ __device__ int on_both_sides(int *number) {
    struct Last : Middle {
        int own;
    };
    ((Last *)number)->own = 1;
    struct Shared {
        int a;
    };
    W<Shared> w{{}, {1}, *number, 2};
    cuda::std::expected<Shared, int> e{w.t};
    return e->a;
}
__global__ void calls_both(int *number) {
    *number = on_both_sides(number);
}
int main() {
    k<int><<<1, 1>>>(0, 0, 0, 0, 0);
}
