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

	"github.com/climage/climage/internal/baseline"
	"github.com/climage/climage/internal/cases"
	"github.com/climage/climage/internal/judge"
	"github.com/climage/climage/internal/verify"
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
const share = 20

func cut(path string) error {
	whole, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	r, err := cases.NewReader(bytes.NewReader(whole), path, 0)
	if err != nil {
		return err
	}
	var recording, faults bytes.Buffer
	w := cases.NewWriter(&recording, cases.Header{Device: r.Header.Device, Driver: r.Header.Driver}, true)
	known, kinds := baseline.New(), map[string]bool{}
	for c, err := range r.All() {
		if err != nil {
			return err
		}
		j, err := verify.Criteria{Tolerance: judge.Default()}.Judge(c)
		if err != nil {
			return err
		}
		// Every format meets every operation, and every fault shows.
		e := j.Entry
		kind := fmt.Sprint(e.Op, e.Order, e.ChannelType, e.Summary)
		if len(c.Image.Data) > 64<<10 || kinds[kind] && sha256.Sum256([]byte(c.ID))[0] >= share {
			continue
		}
		if kinds[kind] = true; e.Verdict.Fails() {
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
