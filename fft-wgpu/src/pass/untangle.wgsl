// The transform Z of a real line's pairs is E + iO, for the spectra E and O of its even and its odd points. Those are
// Hermitian, so bins k and n/2 - k of Z give both, and with them twice those bins of the line's own spectrum. On
// conjugated bins, the same sums lead back.
fn untangle(low: Complex, high: Complex, twiddle: Complex) -> array<Complex, 2> {
    let even = low + conjugate(high);
    let odd = times(low - conjugate(high), twiddle);
    return array(even + odd, conjugate(even - odd));
}

