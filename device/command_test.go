package device_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

// command is a host command on a region of an image, whose other operands are in order.
type command struct {
	run          func(d *device.Device, img *device.Image, r device.Region) error
	writes, host bool
}

func mapped(flags device.MapFlags) func(*device.Device, *device.Image, device.Region) error {
	return func(d *device.Device, img *device.Image, r device.Region) error {
		m, err := d.MapImage(img, flags, r)
		if err != nil {
			return err
		}
		return d.Unmap(m)
	}
}

func roomyImage(d *device.Device, like *device.Image) *device.Image {
	f := like.Descriptor().Format
	if f.Validate() != nil {
		f = rgba8
	}
	return must(d.CreateImage(device.CopyHostPtr, describe(image.Type3D, f, 8, 8, 4), make([]byte, 4096)))
}

func roomyBuffer(d *device.Device) *device.Buffer {
	return must(d.CreateBuffer(device.CopyHostPtr, 4096, make([]byte, 4096)))
}

var commands = map[string]command{
	"read": {host: true, run: func(d *device.Device, img *device.Image, r device.Region) error {
		return d.ReadImage(img, r, 0, 0, make([]byte, 4096))
	}},
	"write": {host: true, writes: true, run: func(d *device.Device, img *device.Image, r device.Region) error {
		return d.WriteImage(img, r, 0, 0, make([]byte, 4096))
	}},
	"fill": {writes: true, run: func(d *device.Device, img *device.Image, r device.Region) error {
		return d.FillImage(img, r, formats.Color{})
	}},
	"copy from": {run: func(d *device.Device, img *device.Image, r device.Region) error {
		return d.CopyImage(img, r, roomyImage(d, img), device.Pos{}, 0)
	}},
	"copy to": {writes: true, run: func(d *device.Device, img *device.Image, r device.Region) error {
		return d.CopyImage(roomyImage(d, img), device.Region{Size: r.Size}, img, r.Origin, r.Level)
	}},
	"to buffer": {run: func(d *device.Device, img *device.Image, r device.Region) error {
		return d.CopyImageToBuffer(img, r, roomyBuffer(d), 0)
	}},
	"from buffer": {writes: true, run: func(d *device.Device, img *device.Image, r device.Region) error {
		return d.CopyBufferToImage(roomyBuffer(d), 0, img, r)
	}},
	"map read":  {host: true, run: mapped(device.MapRead)},
	"map write": {host: true, writes: true, run: mapped(device.MapWrite)},
}

func TestErrorsOfEveryCommand(t *testing.T) {
	dev, one := device.New(), device.Rect(0, 0, 1, 1)
	filled := func(d *device.Device, flags device.Flags, desc image.Descriptor) *device.Image {
		return must(d.CreateImage(flags|device.CopyHostPtr, desc, counting(512)))
	}
	plain, line, layers := flat(rgba8, 4, 4), describe(image.Type1D, rgba8, 4, 0, 0), describe(image.Type1DArray, rgba8, 4, 0, 2)
	stencil := formats.Format{Order: formats.DepthStencil, Type: formats.UnormInt24}
	for name, command := range commands {
		t.Run(name, func(t *testing.T) {
			try := func(img *device.Image, r device.Region, code device.Code, words string) {
				t.Helper()
				before := contents(img)
				refused(t, command.run(dev, img, r), code, words)
				equal(t, contents(img), before)
			}
			img := filled(dev, 0, plain)
			try(img, device.Rect(3, 0, 2, 1), -30, "origin 3 and size 2 in X do not lie within the 4")
			try(img, device.Rect(0, -1, 1, 1), -30, "origin -1")
			try(img, device.Rect(math.MaxInt, 0, 1, 1), -30, "do not lie within")
			try(img, device.Rect(1, 0, math.MaxInt, 1), -30, "do not lie within")
			try(img, device.Rect(0, 0, 1, 0), -30, "at least 1")
			try(img, device.Region{Origin: xyz(0, 0, 1), Size: one.Size}, -30, "has no Z")
			try(img, device.Region{Size: one.Size, Level: 1}, -62, "level 1 is outside 0 to 0")
			try(filled(dev, 0, line), device.Rect(0, 0, 1, 2), -30, "has no Y")
			try(filled(dev, 0, layers), device.Rect(0, 1, 1, 2), -30, "in Y do not lie within the 2")
			try(filled(dev, 0, flat(raw10, 8, 1)), device.Rect(2, 0, 4, 1), -30, "multiples of 4")
			try(filled(dev, device.ReadOnly, flat(stencil, 4, 4)), one, -59, "DEPTH_STENCIL")
			try(filled(device.New(), 0, plain), one, -34, "another device")

			chain := must(dev.CreateImage(0, mipmapped(plain, 3), nil))
			refused(t, command.run(dev, chain, device.Region{Size: one.Size, Level: 3}), device.ErrInvalidMipLevel, "level 3 is outside 0 to 2")
			refused(t, command.run(dev, chain, device.Region{Size: xyz(3, 1, 1), Level: 1}), device.ErrInvalidValue, "the 2 of level 1")
			check(t, chain.Release())
			for _, bad := range []*device.Image{nil, {}, chain} {
				refused(t, command.run(dev, bad, one), device.ErrInvalidMemObject, "")
			}

			for flags, forbids := range map[device.Flags]bool{
				device.ReadOnly: false, device.WriteOnly: false, device.Immutable: command.writes, device.HostNoAccess: command.host,
				device.HostReadOnly: command.host && command.writes, device.HostWriteOnly: command.host && !command.writes,
			} {
				if forbids {
					try(filled(dev, flags, plain), one, -59, flags.String())
				} else {
					check(t, command.run(dev, filled(dev, flags, plain), one))
				}
			}
		})
	}
}

func TestErrorsOfSomeCommands(t *testing.T) {
	dev, room, box := device.New(), make([]byte, 256), device.Rect(0, 0, 2, 2)
	img, srgb := must(dev.CreateImage(device.CopyHostPtr, flat(rgba8, 4, 4), counting(64))), must(dev.CreateImage(0, flat(srgba8, 4, 4), nil))
	volume := must(dev.CreateImage(device.CopyHostPtr, describe(image.Type3D, rgba8, 2, 2, 3), room))
	buf, frozen := must(dev.CreateBuffer(0, 20, nil)), must(dev.CreateBuffer(device.Immutable|device.CopyHostPtr, 20, room))
	hidden := must(dev.CreateBuffer(device.HostNoAccess, 20, nil))
	strip := must(dev.CreateImageFrom(0, describe(image.Type1DBuffer, rgba8, 2, 0, 0), buf))
	ended := must(dev.MapImage(img, device.MapRead, box))
	check(t, dev.Unmap(ended))
	allRefused(t, map[string]refusal{
		"overlap":           {dev.CopyImage(img, box, img, xyz(1, 1, 0), 0), -8, "overlap"},
		"formats":           {dev.CopyImage(img, box, srgb, device.Pos{}, 0), -9, "sRGBA"},
		"no host":           {dev.ReadImage(img, box, 0, 0, nil), -30, "nil"},
		"bad host":          {dev.WriteImage(img, box, 0, 0, []string{"a"}), -30, "[]string"},
		"short host":        {dev.WriteImage(img, box, 12, 0, room[:19]), -30, "has 19 bytes, but the region takes 20"},
		"slice pitch in 2d": {dev.WriteImage(img, box, 0, 16, room), -30, "must be 0 for a 2d image"},
		"short row pitch":   {dev.WriteImage(img, box, 7, 0, room), -30, "row pitch 7 is less than the 8"},
		"negative pitch":    {dev.WriteImage(img, box, -8, 0, room), -30, "row pitch -8"},
		"huge row pitch":    {dev.WriteImage(img, box, math.MaxInt, 0, room), -30, "overflows"},
		"short slice pitch": {dev.ReadImage(volume, volume.Region(0), 0, 15, room), -30, "slice pitch 15"},
		"huge slice pitch":  {dev.ReadImage(volume, volume.Region(0), 0, math.MaxInt, room), -30, "overflows"},
		"past the buffer":   {dev.CopyImageToBuffer(img, box, buf, 5), -30, "16 bytes from offset 5"},
		"before the buffer": {dev.CopyBufferToImage(buf, -1, img, box), -30, "offset -1"},
		"no buffer":         {dev.CopyImageToBuffer(img, box, nil, 0), -38, "nil"},
		"foreign buffer":    {dev.CopyImageToBuffer(img, box, roomyBuffer(device.New()), 0), -34, "another device"},
		"own buffer":        {dev.CopyImageToBuffer(strip, strip.Region(0), buf, 8), -38, "very buffer"},
		"from own buffer":   {dev.CopyBufferToImage(buf, 8, strip, strip.Region(0)), -38, "very buffer"},
		"immutable buffer":  {dev.CopyImageToBuffer(img, box, frozen, 0), -59, "IMMUTABLE"},
		"buffer read":       {dev.ReadBuffer(buf, 0, room), -30, "256 bytes"},
		"empty write":       {dev.WriteBuffer(buf, 0, nil), -30, "empty"},
		"hidden buffer":     {dev.ReadBuffer(hidden, 0, room[:4]), -59, "may not read"},
		"buffer map":        {errorOf(dev.MapBuffer(buf, 0, 8, 13)), -30, "13 bytes"},
		"map flags":         {errorOf(dev.MapImage(img, device.MapRead|device.MapWriteInvalidate, box)), -30, "READ|WRITE_INVALIDATE_REGION"},
		"unmap twice":       {dev.Unmap(ended), -30, "before"},
		"unmap nothing":     {dev.Unmap(&device.Mapping{}), -30, "no device made it"},
		"unmap elsewhere":   {device.New().Unmap(ended), -34, "another device"},
	})
	equal(t, contents(img), counting(64))
	equal(t, room, make([]byte, 256))
}

func TestTheOriginIsNotAppliedToTheHost(t *testing.T) {
	dev, host := device.New(), make([]byte, 16)
	img := must(dev.CreateImage(device.UseHostPtr, flat(r8ui, 4, 4), host))
	check(t, dev.WriteImage(img, device.Rect(1, 1, 2, 2), 0, 0, []byte{1, 2, 3, 4}))
	equal(t, host, []byte{0, 0, 0, 0, 0, 1, 2, 0, 0, 3, 4, 0, 0, 0, 0, 0})
}

func TestFillConverts(t *testing.T) {
	dev, nan := device.New(), float32(math.NaN())
	for _, c := range []struct {
		format string
		color  formats.Color
		want   []byte
	}{
		{"RGBA/UNORM_INT8", formats.FloatColor([4]float32{nan, 2, -1, 0.25}), []byte{0, 255, 0, 64}},
		{"BGRA/UNORM_INT8", formats.FloatColor([4]float32{1, 0, 0.25, 0}), []byte{64, 0, 255, 0}},
		{"sRGBA/UNORM_INT8", formats.FloatColor([4]float32{0.5, 0, 1, 0.25}), []byte{188, 0, 255, 64}},
		{"RGB/SIGNED_INT8", formats.IntColor([4]int32{-300, 300, -2}), []byte{0x80, 0x7F, 0xFE}},
		{"DEPTH/UNORM_INT16", formats.FloatColor([4]float32{1}), []byte{255, 255}},
	} {
		// The image is large enough to be filled in pieces.
		img := must(dev.CreateImage(0, flat(must(formats.Parse(c.format)), 700, 600), nil))
		check(t, dev.FillImage(img, img.Region(0), c.color))
		if got := contents(img); !bytes.Equal(got, bytes.Repeat(c.want, 700*600)) {
			t.Errorf("%s: got %v…, want %v throughout", c.format, got[:8], c.want)
		}
	}
	towardZero := deviceWith(device.Reference(), func(p *device.Profile) { p.Writes.HalfTowardZero = true })
	for d, want := range map[*device.Device]uint16{dev: 0x34CD, towardZero: 0x34CC} {
		host := make([]uint16, 1)
		img := must(d.CreateImage(device.UseHostPtr, flat(formats.Format{Order: formats.R, Type: formats.HalfFloat}, 1, 1), host))
		check(t, d.FillImage(img, img.Region(0), formats.FloatColor([4]float32{0.3})))
		equal(t, host[0], want)
	}
}

func TestAMapHasPitchesOfItsOwn(t *testing.T) {
	dev := device.New(device.WithPaddedMaps())
	img := must(dev.CreateImage(device.CopyHostPtr, flat(rgba8, 3, 2), counting(24)))
	m := must(dev.MapImage(img, device.MapRead, img.Region(0)))
	if m.RowPitch <= 12 || m.RowPitch%4 != 0 || m.SlicePitch != 0 {
		t.Fatalf("the pitches are %d and %d", m.RowPitch, m.SlicePitch)
	}
	equal(t, m.Data[m.RowPitch:][:12], counting(24)[12:])
	equal(t, m.Data[12:m.RowPitch], bytes.Repeat([]byte{0xDB}, m.RowPitch-12))
	equal(t, must(img.Info()).MapCount, 1)
	check(t, dev.Unmap(m))
	equal(t, must(img.Info()).MapCount, 0)
	equal(t, m.Data, bytes.Repeat([]byte{0xDB}, len(m.Data)))

	host := counting(32)
	onHost := must(dev.CreateImage(device.UseHostPtr, pitched(flat(rgba8, 3, 2), 16, 0), host))
	if m := must(dev.MapImage(onHost, 0, device.Rect(1, 1, 2, 1))); &m.Data[0] != &host[20] || m.RowPitch != 16 {
		t.Errorf("an image on host memory is not mapped in place: pitch %d, data %v", m.RowPitch, m.Data)
	}
}

func TestMapsForWritingMayNotOverlap(t *testing.T) {
	dev := device.New()
	buf := must(dev.CreateBuffer(device.CopyHostPtr, 16, counting(16)))
	img := must(dev.CreateImageFrom(0, flat(r8ui, 4, 4), buf))
	left, right := device.Rect(0, 0, 2, 4), device.Rect(2, 0, 2, 4)
	open := []*device.Mapping{
		must(dev.MapImage(img, device.MapRead, left)), must(dev.MapImage(img, device.MapRead, left)),
		must(dev.MapImage(img, device.MapWriteInvalidate, right)), must(dev.MapBuffer(buf, device.MapRead, 4, 2)),
	}
	equal(t, open[3].Data, []byte{5, 6})
	equal(t, device.Row[byte](open[2], 0, 0), []byte{0xDB, 0xDB})
	allRefused(t, map[string]refusal{
		"write over read": {errorOf(dev.MapImage(img, device.MapWrite, device.Rect(1, 3, 1, 1))), -59, "overlap"},
		"read over write": {errorOf(dev.MapImage(img, device.MapRead, device.Rect(3, 3, 1, 1))), -59, "overlap"},
		"the parent":      {errorOf(dev.MapBuffer(buf, device.MapRead, 4, 3)), -59, "overlap"},
	})
	clear(open[2].Data)
	for _, m := range open {
		check(t, dev.Unmap(m))
	}
	check(t, dev.WriteBuffer(buf, 1, []uint8{99}))
	got := make([]byte, 8)
	check(t, dev.ReadBuffer(buf, 0, got))
	equal(t, got, []byte{1, 99, 0, 0, 5, 6, 0, 0})
}
