package device_test

import (
	"image/color"
	"math"
	"testing"

	"github.com/x448/float16"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
)

type refusal struct {
	err   error
	code  device.Code
	words string
}

func allRefused(t *testing.T, table map[string]refusal) {
	t.Helper()
	for name, c := range table {
		t.Run(name, func(t *testing.T) { refused(t, c.err, c.code, c.words) })
	}
}

func deviceWith(p device.Profile, change func(*device.Profile)) *device.Device {
	return device.New(device.WithProfile(with(p, change)))
}

func TestCreationErrors(t *testing.T) {
	dev, least := device.New(), device.New(device.WithProfile(device.Minimum()))
	none := deviceWith(device.Minimum(), func(p *device.Profile) { p.Formats = nil })
	small, volume, room := flat(rgba8, 8, 2), describe(image.Type3D, rgba8, 8, 2, 2), make([]byte, 1024)
	flagged := func(flags device.Flags, host any) error { return errorOf(dev.CreateImage(flags, small, host)) }
	empty := func(d *device.Device, desc image.Descriptor) error { return errorOf(d.CreateImage(0, desc, nil)) }
	copied := func(desc image.Descriptor) error { return errorOf(dev.CreateImage(device.CopyHostPtr, desc, room)) }
	format := func(o formats.Order, c formats.ChannelType) image.Descriptor {
		return flat(formats.Format{Order: o, Type: c}, 2, 2)
	}
	allRefused(t, map[string]refusal{
		"no images": {empty(none, small), -59, "no 2d images"},
		"no cubes":  {empty(least, describe(image.TypeCube, rgba8, 2, 2, 1)), -59, "no cube images"},

		"two kernel accesses":    {flagged(device.ReadOnly|device.WriteOnly, nil), -30, "WRITE_ONLY|READ_ONLY exclude"},
		"two host accesses":      {flagged(device.HostReadOnly|device.HostNoAccess, nil), -30, "exclude"},
		"use and copy":           {flagged(device.UseHostPtr|device.CopyHostPtr, room), -30, "exclude"},
		"use and alloc":          {flagged(device.UseHostPtr|device.AllocHostPtr, room), -30, "exclude"},
		"flag for lists":         {flagged(device.KernelReadAndWrite, nil), -30, "KERNEL_READ_AND_WRITE"},
		"unknown flag":           {flagged(1<<40, nil), -30, "0x10000000000"},
		"immutable and written":  {flagged(device.Immutable|device.ReadWrite|device.CopyHostPtr, room), -30, "exclude"},
		"immutable, host writes": {flagged(device.Immutable|device.HostWriteOnly|device.CopyHostPtr, room), -30, "exclude"},
		"immutable and empty":    {flagged(device.Immutable, nil), -30, "needs its contents"},
		"no immutable":           {errorOf(least.CreateImage(device.Immutable|device.CopyHostPtr, small, room)), -30, device.ExtImmutable},

		"unknown order": {empty(dev, format(0x10AF, formats.Float)), -39, "0x10AF"},
		"illegal pair":  {empty(dev, format(formats.RGBA, formats.UnormShort565)), -39, "RGB and RGBx"},
		"implied pair":  {empty(dev, format(formats.SRGBA, formats.Float)), -10, "UNORM_INT8"},
		"unlisted":      {empty(least, flat(r32f, 2, 2)), -10, "R/FLOAT"},
		"no 3d writes":  {errorOf(least.CreateImage(device.WriteOnly, volume, nil)), -10, "WRITE_ONLY 3d"},

		"unknown type":       {empty(dev, describe(7, rgba8, 2, 2, 2)), -65, "image type"},
		"pitch, no pointer":  {empty(dev, pitched(small, 32, 0)), -65, "must be 0"},
		"short row pitch":    {copied(pitched(small, 30, 0)), -65, "row pitch 30 is less than width 8 × 4 bytes"},
		"odd row pitch":      {copied(pitched(small, 34, 0)), -65, "multiple"},
		"short slice pitch":  {copied(pitched(volume, 32, 32)), -65, "slice pitch 32"},
		"odd slice pitch":    {copied(pitched(volume, 32, 68)), -65, "multiple"},
		"buffer image alone": {empty(dev, describe(image.Type1DBuffer, rgba8, 2, 0, 0)), -65, "CreateImageFrom"},
		"mips from host":     {copied(mipmapped(small, 2)), -65, "COPY_HOST_PTR"},
		"too many mips":      {empty(dev, mipmapped(small, 5)), -65, "1 to 4"},
		"depth mips":         {empty(dev, mipmapped(format(formats.Depth, formats.Float), 2)), -65, "depth"},
		"no mips":            {empty(least, mipmapped(small, 1)), -65, device.ExtMipmaps},

		"zero width":  {empty(dev, flat(rgba8, 0, 2)), -40, "width is 0"},
		"negative":    {empty(dev, flat(rgba8, 2, -2)), -40, "height is -2"},
		"huge":        {empty(dev, flat(rgba8, math.MaxInt, math.MaxInt)), -40, "limit"},
		"raw width":   {empty(dev, flat(raw10, 6, 1)), -40, "multiple of 4"},
		"over width":  {empty(least, flat(rgba8, 16385, 1)), -40, "width 16385 is more than 16384"},
		"over height": {empty(least, flat(rgba8, 1, 16385)), -40, "height 16385"},
		"over 3d":     {empty(least, describe(image.Type3D, rgba8, 2049, 1, 1)), -40, "width 2049"},
		"over depth":  {empty(least, describe(image.Type3D, rgba8, 1, 1, 2049)), -40, "depth 2049"},
		"over layers": {empty(least, describe(image.Type1DArray, rgba8, 1, 1, 2049)), -40, "array size 2049"},
		"no memory":   {empty(least, flat(rgba32f, 16384, 4097)), -4, "1073741824"},

		"copy, no pointer": {flagged(device.CopyHostPtr, nil), -37, "nil"},
		"use, nil slice":   {flagged(device.UseHostPtr, []byte(nil)), -37, "nil"},
		"pointer, no flag": {flagged(0, room), -37, "neither"},
		"short pointer":    {flagged(device.CopyHostPtr, room[:63]), -37, "has 63 bytes"},
		"pointers":         {flagged(device.CopyHostPtr, make([]*byte, 64)), -37, "[]*uint8"},
		"ints":             {flagged(device.CopyHostPtr, make([]int, 64)), -37, "fixed-size"},
		"no slice":         {flagged(device.CopyHostPtr, "text"), -37, "string"},

		"legacy pitch":       {errorOf(dev.CreateImage2D(device.CopyHostPtr, rgba8, 8, 2, 30, room)), -40, "row pitch 30"},
		"legacy no pointer":  {errorOf(dev.CreateImage2D(0, rgba8, 8, 2, 32, nil)), -40, "must be 0"},
		"legacy slice pitch": {errorOf(dev.CreateImage3D(device.CopyHostPtr, rgba8, 8, 2, 2, 0, 32, room)), -40, "slice pitch 32"},
		"legacy depth":       {errorOf(dev.CreateImage3D(0, rgba8, 8, 2, 1, 0, 0, nil)), -40, "at least 2"},
		"legacy format":      {errorOf(dev.CreateImage2D(0, formats.Format{}, 8, 2, 0, nil)), -39, "order"},

		"empty buffer": {errorOf(dev.CreateBuffer(0, 0, nil)), -61, "0 bytes"},
		"huge buffer":  {errorOf(least.CreateBuffer(0, 1<<30+1, nil)), -61, "1073741824"},
		"short buffer": {errorOf(dev.CreateBuffer(device.UseHostPtr, 2000, room)), -37, "has 1024 bytes"},

		"bad profile":    {empty(deviceWith(device.Reference(), func(p *device.Profile) { p.Reads.WeightBits = 40 }), small), -30, "40 weight bits"},
		"bad alignment":  {empty(deviceWith(device.Reference(), func(p *device.Profile) { p.Limits.PitchAlignment = 3 }), small), -30, "power of two"},
		"list of a type": {errorOf(dev.SupportedFormats(0, 7)), -30, "image type"},
		"list of flags":  {errorOf(dev.SupportedFormats(device.ReadOnly|device.ReadWrite, image.Type2D)), -30, "exclude"},
	})
	check(t, empty(dev, describe(image.Type3D, rgba8, 8, 2, 1)))
	check(t, empty(least, flat(rgba8, 16384, 1)))
	check(t, flagged(device.AllocHostPtr|device.CopyHostPtr, room))
}

func TestErrorsOverOtherObjects(t *testing.T) {
	dev, least := device.New(), device.New(device.WithProfile(device.Minimum()))
	aligned := deviceWith(device.Reference(), func(p *device.Profile) { p.Limits.PitchAlignment, p.Limits.BaseAlignment = 16, 4 })
	buffer := func(d *device.Device, flags device.Flags) *device.Buffer {
		return must(d.CreateBuffer(flags, 256, nil))
	}
	over := func(d *device.Device, desc image.Descriptor) error {
		return errorOf(d.CreateImageFrom(0, desc, buffer(d, 0)))
	}
	small, room := flat(rgba8, 10, 2), make([]byte, 1024)
	child := func(parent, flags device.Flags) error {
		return errorOf(dev.CreateImageFrom(flags, small, buffer(dev, parent)))
	}
	view := func(parent, desc image.Descriptor) error {
		return errorOf(dev.CreateImageFrom(0, desc, must(dev.CreateImage(0, parent, nil))))
	}
	onHost := func(start int) error {
		return errorOf(aligned.CreateImageFrom(0, pitched(small, 64, 0), must(aligned.CreateBuffer(device.UseHostPtr, 256, room[start:]))))
	}
	released, depth := buffer(dev, 0), formats.Format{Order: formats.Depth, Type: formats.Float}
	check(t, released.Release())
	allRefused(t, map[string]refusal{
		"no parent":       {errorOf(dev.CreateImageFrom(0, small, nil)), -65, "nil"},
		"released parent": {errorOf(dev.CreateImageFrom(0, small, released)), -65, "released"},
		"foreign parent":  {errorOf(least.CreateImageFrom(0, small, buffer(dev, 0))), -34, "another device"},
		"no extension":    {over(least, small), -59, device.Ext2DFromBuffer},
		"3d over buffer":  {over(least, describe(image.Type3D, rgba8, 2, 2, 2)), -65, device.ExtImageFromBuffer},
		"mips":            {over(dev, mipmapped(small, 2)), -65, "has one"},
		"short buffer":    {over(dev, flat(rgba8, 10, 7)), -40, "280 bytes, but the buffer has 256"},
		"long 1d":         {over(least, describe(image.Type1DBuffer, rgba8, 65537, 0, 0)), -40, "65536"},
		"pitch 48":        {over(aligned, pitched(small, 48, 0)), -39, "16 pixels of 4 bytes"},
		"tight pitch":     {over(aligned, small), -39, "row pitch 40"},
		"base":            {onHost(4), -39, "base alignment"},

		"host pointer":  {child(0, device.AllocHostPtr), -30, "inherits"},
		"wider access":  {child(device.ReadOnly, device.ReadWrite), -30, "parent is READ_ONLY"},
		"other access":  {child(device.WriteOnly, device.ReadOnly), -30, "parent is WRITE_ONLY"},
		"other host":    {child(device.HostReadOnly, device.HostWriteOnly), -30, "parent is HOST_READ_ONLY"},
		"wider host":    {child(device.HostNoAccess, device.HostReadOnly), -30, "parent is HOST_NO_ACCESS"},
		"not immutable": {errorOf(dev.CreateImageFrom(0, small, must(dev.CreateBuffer(device.Immutable|device.CopyHostPtr, 256, room)))), -30, "IMMUTABLE"},

		"view's size":  {view(small, flat(srgba8, 9, 2)), -39, "differs"},
		"view's type":  {view(small, flat(rgba32f, 10, 2)), -39, "differs"},
		"view's pitch": {view(small, pitched(small, 44, 0)), -39, "differs"},
		"view's order": {view(small, flat(formats.Format{Order: formats.BGRA, Type: formats.UnormInt8}, 10, 2)), -39, "RGBA cannot be viewed as BGRA"},
		"R of depth":   {view(flat(depth, 2, 2), flat(r32f, 2, 2)), -39, "DEPTH cannot"},
		"view of 3d":   {view(describe(image.Type3D, rgba8, 10, 2, 1), small), -65, "both be 2d"},
	})
	check(t, over(aligned, pitched(small, 64, 0)))
	check(t, onHost(16))
	check(t, over(least, describe(image.Type1DBuffer, rgba8, 64, 0, 0)))
	check(t, view(flat(r32f, 2, 2), flat(depth, 2, 2)))
	check(t, child(device.HostReadOnly, device.HostNoAccess))
}

func TestFlagsAreInherited(t *testing.T) {
	dev := device.New()
	for _, c := range []struct{ parent, given, want device.Flags }{
		{device.ReadOnly | device.HostReadOnly, 0, device.ReadOnly | device.HostReadOnly},
		{device.ReadWrite | device.AllocHostPtr, device.WriteOnly, device.WriteOnly | device.AllocHostPtr},
		{device.HostWriteOnly, device.HostNoAccess, device.HostNoAccess},
		{device.ReadWrite, device.Immutable, device.Immutable},
	} {
		parent := must(dev.CreateBuffer(c.parent, 16, nil))
		info := must(must(dev.CreateImageFrom(c.given, flat(rgba8, 2, 2), parent)).Info())
		if info.Flags != c.want || info.Buffer != parent || info.Parent != parent {
			t.Errorf("%v over %v: got %v over %v, want %v", c.given, c.parent, info.Flags, info.Parent, c.want)
		}
	}
}

func TestQueries(t *testing.T) {
	dev, host := device.New(), make([]byte, 1024)
	// Each row has the pitches given, then row pitch, slice pitch, width, height, depth, layers and size.
	for _, c := range []struct {
		kind       image.Type
		row, slice int
		want       [7]int
	}{
		{image.Type1D, 0, 0, [7]int{12, 0, 3, 0, 0, 0, 12}},
		{image.Type1DArray, 16, 0, [7]int{16, 16, 3, 0, 0, 5, 80}},
		{image.Type1DArray, 16, 48, [7]int{16, 48, 3, 0, 0, 5, 240}},
		{image.Type2D, 20, 0, [7]int{20, 0, 3, 2, 0, 0, 40}},
		{image.Type2DArray, 0, 0, [7]int{12, 24, 3, 2, 0, 5, 120}},
		{image.Type3D, 16, 0, [7]int{16, 32, 3, 2, 5, 0, 160}},
		{image.Type3D, 16, 64, [7]int{16, 64, 3, 2, 5, 0, 320}},
	} {
		i := must(must(dev.CreateImage(device.CopyHostPtr, pitched(describe(c.kind, rgba8, 3, 2, 5), c.row, c.slice), host)).Info())
		equal(t, [7]int{i.RowPitch, i.SlicePitch, i.Width, i.Height, i.Depth, i.ArraySize, i.Size}, c.want)
		if i.Type != c.kind || i.Format != rgba8 || i.ElementSize != 4 || i.Flags != device.CopyHostPtr || i.HostPtr != nil || i.Device != dev {
			t.Errorf("%v: got %+v", c.kind, i)
		}
	}
	for levels, size := range map[int]int{0: 64, 1: 64, 3: 84} {
		img := must(dev.CreateImage(0, mipmapped(flat(rgba8, 4, 4), levels), nil))
		equal(t, [2]int{must(img.Info()).MipLevels, must(img.Info()).Size}, [2]int{levels, size})
		check(t, once(t, dev, func(it *device.Item) { equal(t, it.MipLevels(img), max(levels, 1)) }))
	}
	for f, size := range map[formats.Format]int{{Order: formats.SRGBx, Type: formats.UnormInt8}: 4, {Order: formats.RGBx, Type: formats.UnormShort565}: 2} {
		equal(t, must(must(dev.CreateImage(0, flat(f, 1, 1), nil)).Info()).ElementSize, size)
	}
	buf := must(dev.CreateBuffer(device.ReadOnly, 64, nil))
	equal(t, buf.String(), "buffer of 64 bytes, READ_ONLY")
	if got, want := must(buf.Info()), (device.MemoryInfo{Flags: device.ReadOnly, Size: 64, ReferenceCount: 1, Device: dev}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestUseSharesAndCopyCopies(t *testing.T) {
	dev, desc := device.New(), flat(formats.Format{Order: formats.R, Type: formats.HalfFloat}, 2, 1)
	host := []float16.Float16{0x3C00, 0x4000}
	used, copied := must(dev.CreateImage(device.UseHostPtr, desc, host)), must(dev.CreateImage(device.CopyHostPtr, desc, host))
	host[0] = 0x4200
	equal(t, contents(used), []byte{0, 0x42, 0, 0x40})
	equal(t, contents(copied), []byte{0, 0x3C, 0, 0x40})
	check(t, dev.FillImage(used, device.Rect(1, 0, 1, 1), formats.FloatColor([4]float32{-1})))
	check(t, dev.FillImage(copied, copied.Region(0), formats.Color{}))
	equal(t, host, []float16.Float16{0x4200, 0xBC00})
	if shared, ok := must(used.Info()).HostPtr.([]float16.Float16); !ok || &shared[0] != &host[0] {
		t.Errorf("the host pointer is %v, not the slice given", shared)
	}
}

func TestHostMemoryMayBeStructs(t *testing.T) {
	dev := device.New()
	equal(t, contents(must(dev.CreateImage(input, flat(rgba8, 1, 1), []color.NRGBA{{R: 1, G: 2, B: 3, A: 4}}))), counting(4))
	refused(t, errorOf(dev.CreateImage(input, flat(rgba8, 1, 1), make([]struct{ name string }, 4))), device.ErrInvalidHostPtr, "fixed-size")
}

func TestViewsShareStorage(t *testing.T) {
	dev := device.New()
	buf := must(dev.CreateBuffer(device.CopyHostPtr, 16, make([]byte, 16)))
	linear := must(dev.CreateImageFrom(0, pitched(flat(rgba8, 1, 2), 8, 0), buf))
	encoded := must(dev.CreateImageFrom(0, flat(srgba8, 1, 2), linear))
	check(t, buf.Release())
	check(t, dev.WriteImage(linear, device.Rect(0, 1, 1, 1), 0, 0, []byte{128, 128, 128, 128}))
	check(t, once(t, dev, func(it *device.Item) {
		if got := it.FetchF(encoded, xyz(0, 1, 0)); math.Abs(float64(got[0])-0.21586) > 1e-5 || math.Abs(float64(got[3])-0.50196) > 1e-5 {
			t.Errorf("got %v, want 0.21586 with alpha 0.50196", got)
		}
	}))
	if info := must(encoded.Info()); info.RowPitch != 8 || info.Parent != linear || info.Buffer != nil {
		t.Errorf("got %+v", info)
	}
}

func TestASecondHandle(t *testing.T) {
	dev, first, second := device.New(), []uint8{1, 2, 9, 3, 4, 9}, []uint8{7, 7, 7, 7, 7, 7}
	img := must(dev.CreateImage(device.CopyHostPtr, pitched(flat(r8ui, 2, 2), 3, 0), first))
	clone := must(img.CloneWith(second))
	check(t, clone.Download())
	equal(t, second, []uint8{1, 2, 7, 3, 4, 7})
	second[4] = 5
	check(t, clone.Upload())
	check(t, img.Download())
	equal(t, first, []uint8{1, 2, 9, 3, 5, 9})
	refused(t, dev.CopyImage(img, device.Rect(0, 0, 1, 1), clone, xyz(0, 0, 0), 0), device.ErrMemCopyOverlap, "overlap")
	refused(t, errorOf(img.CloneWith(3)), device.ErrInvalidHostPtr, "int")

	equal(t, must(clone.Info()).ReferenceCount, 2)
	check(t, img.Release())
	equal(t, must(clone.Info()).ReferenceCount, 1)
	equal(t, contents(clone), []byte{1, 2, 3, 5})
	equal(t, img.String(), "image 2d R/UNSIGNED_INT8 2×2, row pitch 3, READ_WRITE|COPY_HOST_PTR, released")
	for _, err := range []error{img.Release(), img.Download(), errorOf(img.Info()), errorOf(img.CloneWith(nil)), errorOf(img.Snapshot())} {
		refused(t, err, device.ErrInvalidMemObject, "released")
	}
}

func TestProfiles(t *testing.T) {
	least := device.New(device.WithProfile(must(device.LookupProfile(" Minimum"))))
	count := func(d *device.Device, flags device.Flags, kind image.Type) int {
		return len(must(d.SupportedFormats(flags, kind)))
	}
	equal(t, [...]int{
		count(least, 0, image.Type2D), count(least, device.ReadOnly, image.Type3D),
		count(least, device.WriteOnly, image.Type3D), count(least, device.KernelReadAndWrite, image.Type2D),
	}, [...]int{11, 11, 0, 0})
	for _, kind := range image.Types() {
		equal(t, count(device.New(), device.ReadOnly, kind), len(formats.All()))
	}
	if _, err := device.LookupProfile("gpu"); err == nil {
		t.Error("an unknown profile was found")
	}

	mine := device.Minimum()
	dev := device.New(device.WithProfile(mine))
	clear(mine.Formats)
	clear(dev.Profile().Formats)
	equal(t, count(dev, 0, image.Type2D), 11)
}

func TestTheMinimumHasNoViewInTheSameOrder(t *testing.T) {
	view := func(profile device.Profile) error {
		p := program{t: t}.on(profile)
		return errorOf(p.CreateImageFrom(0, square, p.zeros(0, square)))
	}
	refused(t, view(device.Minimum()), device.ErrInvalidImageFormatDescriptor, "no such pair")
	check(t, view(device.Reference()))
}
