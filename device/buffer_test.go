package device_test

import (
	"errors"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
)

func TestASubBufferSharesItsParentsBytes(t *testing.T) {
	p := program{Device: device.New(), t: t}
	parent := must(p.CreateBuffer(device.CopyHostPtr|device.HostReadOnly, 12, counting(12)))
	low, high := must(p.CreateSubBuffer(parent, 0, 0, 4)), must(p.CreateSubBuffer(parent, 0, 8, 4))
	info := must(high.Info())
	equal(t, []any{info.Offset, info.Size, info.Flags}, []any{8, 4, device.CopyHostPtr | device.HostReadOnly})

	check(t, p.run(4, func(it *device.Item) { device.Store(it, high, it.Pos().X, 10*device.Load[uint8](it, low, it.Pos().X)) }))
	check(t, p.CopyBuffer(high, 3, low, 0, 1))
	equal(t, must(parent.Snapshot()), []byte{40, 2, 3, 4, 5, 6, 7, 8, 10, 20, 30, 40})
	img := must(p.CreateImageFrom(0, describe(image.Type1DBuffer, r8ui, 3, 0, 0), high))
	equal(t, contents(img), []byte{10, 20, 30})
	got := make([]byte, 1)
	check(t, p.ReadImage(img, device.Rect(1, 0, 1, 1), 0, 0, got))
	equal(t, got, []byte{20})

	refused(t, p.run(1, func(it *device.Item) { device.Load[uint8](it, low, 4) }), device.RuleReadOutside, "sub-buffer of 4 bytes")
	refused(t, p.run(1, func(it *device.Item) { device.Store(it, high, 0, device.Load[uint8](it, parent, 0)) }), device.RuleAlias, "share")
	allRefused(t, map[string]refusal{
		"empty":   {errorOf(p.CreateSubBuffer(parent, 0, 4, 0)), -61, "empty"},
		"outside": {errorOf(p.CreateSubBuffer(parent, 0, 9, 4)), -30, "do not lie within"},
		"nested":  {errorOf(p.CreateSubBuffer(low, 0, 0, 1)), -38, "itself"},
		"flags":   {errorOf(p.CreateSubBuffer(parent, device.HostWriteOnly, 0, 1)), -30, "HOST_READ_ONLY"},
		"copy":    {p.CopyBuffer(parent, 7, high, 0, 2), -8, "overlap"},
	})
}

func TestAMappedSubBufferLeavesItsSiblingsFree(t *testing.T) {
	dev := device.New()
	parent := must(dev.CreateBuffer(0, 8, nil))
	low, high := must(dev.CreateSubBuffer(parent, 0, 0, 4)), must(dev.CreateSubBuffer(parent, 0, 4, 4))
	must(dev.MapBuffer(high, device.MapWrite, 0, 1))
	check(t, dev.WriteBuffer(low, 0, counting(4)))
	refused(t, dev.WriteBuffer(parent, 0, counting(4)), device.RuleMapped, "sub-buffer")
}

func TestWithFindingsACommandGoesOn(t *testing.T) {
	var rules []device.Rule
	p := program{Device: device.New(device.WithFindings(func(f device.Finding) { rules = append(rules, f.Rule) })), t: t}
	img, host := must(p.CreateImage(0, square, nil)), counting(4)
	check(t, errors.Join(p.ReadImage(img, corner, 0, 0, host), p.write(img, xyz(4, 0, 0)), img.Release()))
	equal(t, host, make([]byte, 4))
	refused(t, p.read(img, corner), device.ErrInvalidMemObject, "released")
	equal(t, rules, []device.Rule{device.RuleNeverWritten, device.RuleWriteOutside, device.RuleReleased})
}
