// Package execution holds the tests that run Direct3D 9 shaders. The cases' values are worked out
// from Microsoft's assembly reference and, where hardware departs from it, from what Wine's tests
// found on Windows.
package execution
