//go:build ignore

// Gen cuts the built-in recording and its baseline from a recording of the whole default suite:
//
//	climage conform --device opencl:nvidia --record whole.jsonl.gz
//	go run gen.go whole.jsonl.gz
//
// Confirm each failure with climage repro before it goes into the baseline.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"

	"github.com/climage/climage/internal/conform/baseline"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/recorded"
	"github.com/climage/climage/internal/conform/verify"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: go run gen.go RECORDING")
	}
	if err := cut(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// share is how many in 256 of the cases are kept, beside the first of each kind.
const share = 9

func cut(path string) error {
	whole, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	r, err := cases.NewReader(bytes.NewReader(whole), path, 0)
	if err != nil {
		return err
	}
	// Users' baselines name the present cases, and one that is gone would fail their runs.
	present, err := recorded.IDs()
	if err != nil {
		return err
	}
	delete(r.Header.Extra, cases.SuiteKey) // It describes the whole.
	var recording, faults bytes.Buffer
	w := cases.NewWriter(&recording, r.Header, true)
	known, kinds := baseline.New(), map[string]bool{}
	for c, err := range r.All() {
		if err != nil {
			return err
		}
		j, err := verify.Criteria{Tolerance: judge.Default()}.Judge(c)
		if err != nil {
			return err
		}
		// Every operation meets every image type, every format is read and written, and every fault shows.
		e := j.Entry
		byType, byFormat := fmt.Sprint(e.Op, e.Type, e.Summary), fmt.Sprint(e.Op, e.Order, e.ChannelType)
		novel := !kinds[byType] || c.Op.IsKernel() && !kinds[byFormat]
		drawn := sha256.Sum256([]byte(c.ID))[0] < share
		wanted := len(c.Image.Data) <= 64<<10 && (novel || drawn)
		if !wanted && !slices.Contains(present, c.ID) {
			continue
		}
		kinds[byType], kinds[byFormat] = true, true
		if e.Verdict.Fails() {
			known.Add(&e)
		}
		if err := w.Write(c); err != nil {
			return err
		}
	}
	known.Device, known.Driver = r.Header.Device, r.Header.Driver
	if err := errors.Join(w.Close(), known.Write(&faults)); err != nil {
		return err
	}
	return errors.Join(os.WriteFile("h100.jsonl.gz", recording.Bytes(), 0o666), os.WriteFile("h100.baseline.json", faults.Bytes(), 0o666))
}
