// Package conformance holds only tests. They assemble DXBC shaders, translate them for
// each profile, run them on a Vulkan device, and compare the results with Microsoft's
// Direct3D 11.3 Functional Specification, whose sections the comments cite by number.
//
// Where that leaves an access out of bounds undefined, the cases hold the translator to
// its own rule: a load gives 0, a store is dropped, an atomic does nothing and gives 0.
package conformance
