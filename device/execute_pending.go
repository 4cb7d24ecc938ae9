package device

import (
	"context"

	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/clc/ir"
	kernelio "github.com/climage/climage/internal/kernel/builtin"
	"github.com/climage/climage/sampler"
)

type executable struct{}

func newExecutable(*ir.Kernel) *executable { return nil }

type argument struct {
	memory     Memory
	sampler    sampler.Sampler
	value      []byte
	localBytes int
}

func (d *Device) execute(context.Context, *executable, kernelio.Range, []argument) error {
	return clerr.Errorf(ErrInvalidOperation, "this device has no executor")
}
