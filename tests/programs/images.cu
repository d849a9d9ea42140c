// Filters on 8- and 16-bit pixels: grey scale, edges, a median, and block matching.
// REQUIRES: nvcc
// RUN: %support/check_program %s
#include "../support/harness.cuh"

typedef unsigned char Pixel;

struct Colour {
    Pixel red, green, blue;
};

__global__ void to_grey(Pixel *grey, const Colour *colours, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        grey[i] = (77 * colours[i].red + 150 * colours[i].green + 29 * colours[i].blue + 128) >> 8;
}

struct Image {
    const Pixel *pixels;
    int width, height;

    __host__ __device__ Pixel operator()(int x, int y) const {
        return pixels[min(max(y, 0), height - 1) * width + min(max(x, 0), width - 1)];
    }
};

__global__ void sobel(Pixel *edges, Image image) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    short across = image(x + 1, y - 1) + 2 * image(x + 1, y) + image(x + 1, y + 1) -
                   image(x - 1, y - 1) - 2 * image(x - 1, y) - image(x - 1, y + 1);
    short down = image(x - 1, y + 1) + 2 * image(x, y + 1) + image(x + 1, y + 1) -
                 image(x - 1, y - 1) - 2 * image(x, y - 1) - image(x + 1, y - 1);
    short strength = (abs(across) + abs(down)) / 2;
    edges[y * image.width + x] = strength > 255 ? 255 : strength;
}

__global__ void median(Pixel *output, Image image) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    Pixel window[9];
    for (int i = 0; i < 9; i++)
        window[i] = image(x + i % 3 - 1, y + i / 3 - 1);
    for (int i = 0; i < 5; i++)
        for (int j = i + 1; j < 9; j++)
            if (window[j] < window[i]) {
                Pixel moved = window[i];
                window[i] = window[j];
                window[j] = moved;
            }
    output[y * image.width + x] = window[4];
}

// How far each 8x8 block is from the block `shift` pixels to its right.
__global__ void match_blocks(unsigned short *differences, const Pixel *pixels, int width,
                             int shift) {
    int block = blockIdx.x * blockDim.x + threadIdx.x;
    const Pixel *corner = pixels + block / (width / 8) * 8 * width + block % (width / 8) * 8;
    unsigned short sum = 0;
    for (int y = 0; y < 8; y++)
        for (int x = 0; x < 8; x++)
            sum += abs(corner[y * width + x] - corner[y * width + x + shift]);
    differences[block] = sum;
}

int main(int argc, char **argv) {
    start(argc, argv);
    const int width = sized(64, 512, 8192), height = sized(64, 256, 4096), count = width * height,
              shift = 3;
    const dim3 grid(width / 32, height / 8), block(32, 8);
    Buffer<Pixel> input(3 * count, below(256)), output(count);
    const Image image = {input.device, width, height}, on_host = {input.host, width, height};
    auto around = [&](int i, int k) -> int {
        return on_host(i % width + k % 3 - 1, i / width + k / 3 - 1);
    };

    run("to_grey",
        [&] { to_grey<<<count / 256, 256>>>(output.device, (Colour *)input.device, count); });
    expect_equal("grey", output, [&](int i) {
        return (77 * input[3 * i] + 150 * input[3 * i + 1] + 29 * input[3 * i + 2] + 128) / 256;
    });

    run("sobel", [&] { sobel<<<grid, block>>>(output.device, image); });
    expect_equal("edges", output, [&](int i) {
        double across =
            sum_over(9, [&](int k) { return (k % 3 - 1) * (k / 3 == 1 ? 2 : 1) * around(i, k); });
        double down =
            sum_over(9, [&](int k) { return (k / 3 - 1) * (k % 3 == 1 ? 2 : 1) * around(i, k); });
        return fmin(255, (fabs(across) + fabs(down)) / 2);
    });

    run("median", [&] { median<<<grid, block>>>(output.device, image); });
    expect_equal("median", output, [&](int i) {
        int value = 0;
        while (sum_over(9, [&](int k) { return around(i, k) <= value; }) < 5)
            value++;
        return value;
    });

    Buffer<unsigned short> differences(count / 64);
    run("match_blocks", [&] {
        match_blocks<<<count / 64 / 64, 64>>>(differences.device, input.device, width, shift);
    });
    expect_equal("differences", differences, [&](int i) {
        const Pixel *corner = &input[i / (width / 8) * 8 * width + i % (width / 8) * 8];
        return sum_over(64, [&](int k) {
            return abs(corner[k / 8 * width + k % 8] - corner[k / 8 * width + k % 8 + shift]);
        });
    });
    return finish();
}
