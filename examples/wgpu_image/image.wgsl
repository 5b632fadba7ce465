// The application's own kernels: one draws an image, and one inspects what has become of it.

const SIDE = 512u;
const WAVE = 0.0981747704; // 2π/64

@group(0) @binding(0) var<storage, read_write> image: array<f32>;
@group(0) @binding(1) var<storage, read_write> right_pixels: atomic<u32>;

fn stripes(pixel: vec2u) -> f32 {
    return cos(WAVE * f32((pixel.x + pixel.y) % 64u));
}

// Diagonal stripes, hidden by a strong chequerboard.
@compute @workgroup_size(16, 16)
fn draw(@builtin(global_invocation_id) pixel: vec3u) {
    image[pixel.y * SIDE + pixel.x] = stripes(pixel.xy) + 8.0 * f32((pixel.x + pixel.y) % 2u) - 4.0;
}

// Five binomial taps along each axis remove the chequerboard, and dim the stripes by cos⁴(WAVE/2) each.
@compute @workgroup_size(16, 16)
fn inspect(@builtin(global_invocation_id) pixel: vec3u) {
    let expected = stripes(pixel.xy) * pow(cos(WAVE / 2.0), 8.0);
    if abs(image[pixel.y * SIDE + pixel.x] - expected) < 5e-3 {
        atomicAdd(&right_pixels, 1u);
    }
}
