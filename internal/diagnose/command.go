package diagnose

import (
	"bytes"
	"fmt"

	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/cases"
	"github.com/climage/climage/internal/clerr"
	"github.com/climage/climage/internal/text"
)

// This file suspects host commands.

var (
	fillSuspects     = []suspect{lostWrite, permutedValues, srgbSkipped, otherRegion, storePitch, otherChannelType}
	transferSuspects = []suspect{hostPitch, otherRegion, sourcePitch, storePitch}
)

func command(t trial) Diagnosis {
	refused := t.Error != nil && *t.Error != clerr.Success
	switch {
	case refused && t.result.Samples.Exact+t.result.Samples.Permitted > 0:
		return Diagnosis{ErrorCode, "a refused command changes memory"}
	case refused:
		return Diagnosis{ErrorCode, fmt.Sprintf("%v is returned where it does not apply", *t.Error)}
	case t.Op == cases.OpFormats:
		return Diagnosis{MissingFormat, "a format that the specification requires is not listed"}
	case t.Op == cases.OpCreate || t.mustRefuse():
		return Diagnosis{ErrorCode, "an invalid call succeeds"}
	case t.Op == cases.OpQuery:
		return Diagnosis{Query, "the answer is wrong for " + text.List(t.wrongAnswers())}
	case t.Bytes != nil && t.Target().Data != nil && bytes.Equal(t.Bytes, t.Target().Data), t.HostBytes != nil && bytes.Equal(t.HostBytes, t.Host.Data):
		return Diagnosis{LostWrite, "the command succeeds and changes nothing"}
	case t.Op == cases.OpFill:
		return search(t, fillSuspects, storeLastResorts)
	}
	return search(t, transferSuspects, nil)
}

// mustRefuse reports whether the judge would accept some error in place of the success.
func (t trial) mustRefuse() bool {
	for code := clerr.InvalidImageDescriptor; code <= clerr.MemCopyOverlap; code++ {
		if code == clerr.ImageFormatNotSupported || code == clerr.MapFailure {
			continue // These may befall a valid call.
		}
		if t.with(func(c *cases.Case) { c.Outcome = cases.Outcome{Error: &code} }).judged().result.Verdict.Passes() {
			return true
		}
	}
	return false
}

func (t trial) wrongAnswers() (keys []string) {
	for _, key := range cases.InfoKeys() {
		answer, asked := t.Info[key]
		if asked && t.with(func(c *cases.Case) { c.Info = map[string]int64{key: answer} }).judged().result.Verdict.Fails() {
			keys = append(keys, key)
		}
	}
	return keys
}

func hostPitch(t trial, offer offer) {
	if t.Op != cases.OpHostRead && t.Op != cases.OpHostWrite {
		return
	}
	withPitches := func(row, slice int) trial {
		return t.with(func(c *cases.Case) { c.Host.RowPitch, c.Host.SlicePitch = row, slice })
	}
	offer(Pitch, "the host's slice pitch is ignored", withPitches(t.Host.RowPitch, 0))
	offer(Pitch, "the host's row pitch is ignored", withPitches(0, 0))
	offer(Pitch, "the host's row pitch is ignored", withPitches(0, t.Host.SlicePitch))
	if layout, err := image.NewLayout(t.Image.Descriptor); err == nil {
		level := layout.Level(0)
		offer(Pitch, "the image's pitch is used for the host's memory", withPitches(level.RowPitch, 0))
		offer(Pitch, "the image's pitch is used for the host's memory", withPitches(level.RowPitch, level.SlicePitch))
	}
}

func sourcePitch(t trial, offer offer) {
	if t.Image.Data != nil && (t.HostBytes != nil || t.Dst != nil) {
		readPitch(t, offer)
	}
}

func otherRegion(t trial, offer offer) {
	offer(Region, "the origin is ignored", t.with(func(c *cases.Case) { c.Origin = [4]int{} }))
	offer(Region, "the destination's origin is ignored", t.with(func(c *cases.Case) { c.DstOrigin = [4]int{} }))
	offer(Region, "the two origins are swapped", t.with(func(c *cases.Case) { c.Origin, c.DstOrigin = c.DstOrigin, c.Origin }))
	offer(Region, "the offset in the buffer is ignored", t.with(func(c *cases.Case) { c.Host.Offset = 0 }))
	for k := range t.Origin {
		offer(Region, fmt.Sprintf("origin[%d] is ignored", k), t.with(func(c *cases.Case) { c.Origin[k] = 0 }))
		offer(Region, fmt.Sprintf("the destination's origin[%d] is ignored", k), t.with(func(c *cases.Case) { c.DstOrigin[k] = 0 }))
	}
	for k := range t.Region {
		offer(Region, fmt.Sprintf("region[%d] is ignored", k), t.with(func(c *cases.Case) { c.Region[k] = 1 }))
		for _, by := range []int{-1, 1} {
			offer(Region, fmt.Sprintf("region[%d] is off by one", k), t.with(func(c *cases.Case) { c.Region[k] += by }))
			offer(Region, fmt.Sprintf("origin[%d] is off by one", k), t.with(func(c *cases.Case) { c.Origin[k] += by }))
		}
	}
}
