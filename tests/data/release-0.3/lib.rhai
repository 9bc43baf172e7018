export const RATE = 0.125;
fn mix(a, b) { a + global::RATE * (b - a) }
