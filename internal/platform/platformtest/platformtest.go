// Package platformtest lets a test judge calls for another operating system.
package platformtest

import (
	"testing"

	"github.com/autogate/autogate/internal/platform"
)

// Set makes system the current one until the test ends. The test may not be parallel.
func Set(t testing.TB, system platform.System) {
	t.Setenv("AUTOGATE_TEST_SYSTEM", string(system)) // it panics in a parallel test
	before := platform.Current
	platform.Current = system
	t.Cleanup(func() { platform.Current = before })
}
