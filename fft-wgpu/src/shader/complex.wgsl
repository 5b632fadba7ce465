alias Complex = vec2<Real>;

fn conjugate(z: Complex) -> Complex {
    return Complex(z.x, -z.y);
}

fn times(a: Complex, b: Complex) -> Complex {
    return fma(a.xx, b, a.yy * Complex(-b.y, b.x));
}
