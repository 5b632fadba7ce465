// Half precision, by way of its bits. WGSL's own conversions may flush subnormals, round either way, and give anything
// for a number that is too large.

fn widen(bits: vec2u) -> vec2f {
    let size = bits & vec2u(0x7fffu);
    let bias = select(vec2u(112u << 23u), vec2u(224u << 23u), size >= vec2u(0x7c00u));
    let normal = (size << vec2u(13u)) + bias;
    let subnormal = bitcast<vec2u>(vec2f(size) * 0x1p-24f);
    let sign_bit = (bits & vec2u(0x8000u)) << vec2u(16u);
    return bitcast<vec2f>(sign_bit | select(normal, subnormal, size < vec2u(0x400u)));
}

// It rounds to the nearest, and ties to even.
fn narrow(value: vec2f) -> vec2u {
    let bits = bitcast<vec2u>(value);
    let size = bits & vec2u(0x7fffffffu);
    let is_odd = (size >> vec2u(13u)) & vec2u(1u);
    let normal = min((size - (112u << 23u) + 0xfffu + is_odd) >> vec2u(13u), vec2u(0x7c00u));
    let subnormal = vec2u(round(abs(value) * 0x1p24f));
    let number = select(normal, subnormal, size < vec2u(113u << 23u));
    let sign_bit = (bits >> vec2u(16u)) & vec2u(0x8000u);
    return sign_bit | select(number, vec2u(0x7e00u), size > vec2u(0x7f800000u));
}
