// Package parallel spreads a loop over all cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls body on pieces [lo, hi) that cover [0, n), each grain long but for the last.
// A loop of one piece starts no goroutine.
func For(n, grain int, body func(lo, hi int)) {
	if n <= 0 {
		return
	}
	grain = max(grain, 1)
	pieces := (n-1)/grain + 1
	if pieces == 1 {
		body(0, n)
		return
	}
	var next atomic.Int64
	work := func() {
		for i := next.Add(1) - 1; i < int64(pieces); i = next.Add(1) - 1 {
			lo := int(i) * grain
			body(lo, lo+min(grain, n-lo))
		}
	}
	var wg sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), pieces) - 1 {
		wg.Go(work)
	}
	work()
	wg.Wait()
}
