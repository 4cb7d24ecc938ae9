package repro

import (
	"fmt"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/cases"
	"github.com/climage/climage/internal/clerr"
	"github.com/climage/climage/internal/judge"
)

type expectation struct {
	Errors           []clerr.Code
	Undefined        string
	Bytes, HostBytes []byte
	Info             map[string]judge.Range
	Formats          []formats.Format
}

func expect(c *cases.Case) (expectation, error) {
	return expectation{}, fmt.Errorf("%s cases cannot be judged", c.Op)
}
