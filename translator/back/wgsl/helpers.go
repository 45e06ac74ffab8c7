package wgsl

// The functions that a module declares when it needs them.
const (
	pinned = `fn pinned(x: f32, zero: u32) -> f32 { return bitcast<f32>(bitcast<u32>(x) ^ zero); }`

	// A compiler may assume that floats are numbers, so this looks at the bits.
	isNaN = `fn is_nan(x: f32) -> bool { return (bitcast<u32>(x) & 0x7fffffffu) > 0x7f800000u; }`

	// This too looks at the bits, so that no compiler takes it for a plain product.
	mulLegacy = `fn mul_legacy(x: f32, y: f32) -> f32 {
	let has_zero = min(bitcast<u32>(x) & 0x7f800000u, bitcast<u32>(y) & 0x7f800000u) == 0u;
	return bitcast<f32>(select(bitcast<u32>(x * y), 0u, has_zero));
}`

	mulHighUnsigned = `fn mul_high(x: u32, y: u32) -> u32 {
	let low = (x & 0xffffu) * (y & 0xffffu);
	let middle = (x >> 16u) * (y & 0xffffu) + (low >> 16u);
	let other = (x & 0xffffu) * (y >> 16u) + (middle & 0xffffu);
	return (x >> 16u) * (y >> 16u) + (middle >> 16u) + (other >> 16u);
}`

	mulHighSigned = `fn mul_high_signed(x: u32, y: u32) -> u32 {
	return mul_high(x, y) - (x >> 31u) * y - (y >> 31u) * x;
}`

	quadLane = `fn quad_lane(position: vec4f) -> u32 { return u32(position.x) % 2u + u32(position.y) % 2u * 2u; }`

	// A derivative is a difference within the quad, and is exact for numbers of 16 bits.
	fromQuad = `fn from_quad(x: u32, own: u32, other: u32) -> u32 {
	var halves = vec2f(f32(x & 0xffffu), f32(x >> 16u));
	halves += dpdxFine(halves) * (f32(other & 1u) - f32(own & 1u));
	halves += dpdyFine(halves) * (f32(other >> 1u) - f32(own >> 1u));
	return u32(halves.x) | (u32(halves.y) << 16u);
}`

	ballotPrefix = `fn ballot_prefix(ballot: vec4u, lane: u32) -> u32 {
	var count = countOneBits(ballot[lane / 32u] & ((1u << (lane % 32u)) - 1u));
	for (var i = 0u; i < lane / 32u; i++) { count += countOneBits(ballot[i]); }
	return count;
}`

	// A word with no bit gives all ones, which the or keeps.
	ballotFirst = `fn ballot_first(ballot: vec4u) -> u32 {
	let lanes = firstTrailingBit(ballot) | vec4u(0u, 32u, 64u, 96u);
	return min(min(lanes.x, lanes.y), min(lanes.z, lanes.w));
}`

	// The load waits for the workgroup both before and after.
	broadcast = `fn broadcast(x: u32, invocation: u32) -> u32 {
	if invocation == 0u { broadcast_word = x; }
	return workgroupUniformLoad(&broadcast_word);
}
var<workgroup> broadcast_word: u32;`
)

// These are declared for each variable, whose name takes the place of the dollar sign.
const (
	// WGSL's exchange may fail although the word is as expected.
	compareExchange = `fn $_compare_exchange(i: u32, x: u32, expected: u32) -> u32 {
	loop {
		let result = atomicCompareExchangeWeak(&$[i], expected, x);
		if result.exchanged { break; }
		if result.old_value != expected { return result.old_value; }
	}
	return expected;
}`

	// A helper invocation never exchanges, and cannot find out that it is one.
	compareExchangeInPixel = `fn $_compare_exchange(i: u32, x: u32, expected: u32) -> u32 {
	for (var tries = 0u; tries < 256u; tries++) {
		let result = atomicCompareExchangeWeak(&$[i], expected, x);
		if result.exchanged || result.old_value != expected { return result.old_value; }
	}
	return expected;
}`

	// The sign is part of an atomic's type, and one word may be used both ways.
	signedExtreme = `fn $_signed_extreme(i: u32, x: u32, least: bool) -> u32 {
	var old = atomicLoad(&$[i]);
	while x != old && (i32(x) < i32(old)) == least {
		let found = $_compare_exchange(i, x, old);
		if found == old { break; }
		old = found;
	}
	return old;
}`

	loadTexel = `fn $_load(i: u32, one: u32) -> vec4u {
	var texel = vec4u(0u, 0u, 0u, one);
	for (var c = 0u; c < $_components; c++) { texel[c] = %s; }
	return texel;
}`

	storeTexel = `fn $_store(i: u32, texel: vec4u) {
	for (var c = 0u; c < $_components; c++) { %s; }
}`

	texelWord = "i * $_components + c"
)
