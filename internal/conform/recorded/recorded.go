// Package recorded holds the recording that conform judges when no device is named: a part of the
// default suite, as an NVIDIA H100 ran it through OpenCL. gen.go cuts it from a whole recording.
package recorded

import (
	"bytes"
	_ "embed"

	"github.com/climage/climage/internal/conform/baseline"
	"github.com/climage/climage/internal/conform/cases"
)

var (
	//go:embed h100.jsonl.gz
	recording []byte
	//go:embed h100.baseline.json
	known []byte
)

// Open starts to read the recording.
func Open() (*cases.Reader, error) {
	return cases.NewReader(bytes.NewReader(recording), "the built-in recording", 0)
}

// Baseline returns the faults of the recorded driver.
func Baseline() (*baseline.Baseline, error) {
	return baseline.Read(bytes.NewReader(known), "built in", len(known))
}

// IDs lists the recording's cases.
func IDs() (ids []string, err error) {
	r, err := Open()
	if err != nil {
		return nil, err
	}
	for c, err := range r.All() {
		if err != nil {
			return nil, err
		}
		ids = append(ids, c.ID)
	}
	return ids, nil
}
