package model

import (
	"context"
	"fmt"
	"slices"

	"github.com/climage/climage/device"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
)

// command runs a host command. An error with a code is the device's answer.
func (r *Runner) command(ctx context.Context, c *cases.Case) (outcome cases.Outcome, err error) {
	switch c.Op {
	case cases.OpCreate:
		return outcome, r.create(&c.Image)
	case cases.OpFormats:
		outcome.Formats, err = r.device.SupportedFormats(c.Image.Flags, c.Image.Type)
		return outcome, err
	}
	img, err := r.prepare(&c.Image)
	if err != nil {
		return outcome, err
	}
	region := regionOf(&c.Image, c.Origin, c.Region)
	switch c.Op {
	case cases.OpQuery:
		outcome.Info, err = query(img, c.Image.Flags)
		return outcome, err
	case cases.OpKernelQuery:
		outcome.Info, err = r.queryInKernel(ctx, img, c.Image.Descriptor)
		return outcome, err
	case cases.OpHostRead, cases.OpMapRead, cases.OpCopyToBuffer:
		outcome.HostBytes, err = r.fromImage(c, img, region)
		return outcome, err
	case cases.OpCopy:
		src := img
		if c.Dst != nil {
			img, err = r.prepare(c.Dst)
			if err != nil {
				return outcome, err
			}
		}
		to := regionOf(c.Target(), c.DstOrigin, c.Region)
		err = r.device.CopyImage(src, region, img, to.Origin, to.Level)
	default:
		err = r.toImage(c, img, region)
	}
	if err == nil {
		outcome.Bytes, err = contents(img, c.Target())
	}
	return outcome, err
}

// regionOf takes the level out of an origin, where a mipmapped image has it after the layer.
func regionOf(m *cases.Image, origin [4]int, size [3]int) (r device.Region) {
	if i := min(m.Type.Coords(), 3); m.MipLevels > 1 {
		r.Level, origin[i] = origin[i], 0
	}
	r.Origin = device.Pos{X: origin[0], Y: origin[1], Z: origin[2]}
	r.Size = device.Pos{X: size[0], Y: size[1], Z: size[2]}
	return r
}

func (r *Runner) fromImage(c *cases.Case, img *device.Image, region device.Region) ([]byte, error) {
	host := slices.Clone(c.Host.Data)
	switch c.Op {
	case cases.OpHostRead:
		return host, r.device.ReadImage(img, region, c.Host.RowPitch, c.Host.SlicePitch, host)
	case cases.OpCopyToBuffer:
		buf, err := r.buffer(host)
		if err != nil {
			return nil, err
		}
		return host, r.device.CopyImageToBuffer(img, region, buf, c.Host.Offset)
	}
	var packed []byte
	err := r.mapRows(img, device.MapRead, region, func(row []byte) { packed = append(packed, row...) })
	return packed, err
}

func (r *Runner) toImage(c *cases.Case, img *device.Image, region device.Region) error {
	switch c.Op {
	case cases.OpFill:
		return r.device.FillImage(img, region, c.Values[0])
	case cases.OpHostWrite:
		return r.device.WriteImage(img, region, c.Host.RowPitch, c.Host.SlicePitch, c.Host.Data)
	case cases.OpCopyFromBuffer:
		buf, err := r.buffer(c.Host.Data)
		if err != nil {
			return err
		}
		return r.device.CopyBufferToImage(buf, c.Host.Offset, img, region)
	}
	rest, size := c.Host.Data, 0
	err := r.mapRows(img, device.MapWrite, region, func(row []byte) {
		rest = rest[copy(row, rest):]
		size += len(row)
	})
	if err == nil && size > len(c.Host.Data) {
		return fmt.Errorf("host: data has %d bytes, but the mapped region takes %d", len(c.Host.Data), size)
	}
	return err
}

func (r *Runner) mapRows(img *device.Image, flags device.MapFlags, region device.Region, visit func(row []byte)) error {
	m, err := r.device.MapImage(img, flags, region)
	if err != nil {
		return err
	}
	for z := range region.Size.Z {
		for y := range region.Size.Y {
			visit(device.Row[byte](m, y, z))
		}
	}
	return r.device.Unmap(m)
}

// buffer returns a buffer whose storage is data.
func (r *Runner) buffer(data []byte) (*device.Buffer, error) {
	if len(data) == 0 {
		return nil, cases.Unsupported("OpenCL has no empty buffers")
	}
	return r.device.CreateBuffer(device.UseHostPtr, len(data), data)
}

// query reports the flags that the case gave, without those that were added to create its image.
func query(img *device.Image, given device.Flags) (map[string]int64, error) {
	info, err := img.Info()
	if err != nil {
		return nil, err
	}
	answers := map[string]int64{"flags": int64(info.Flags & given)}
	for key, n := range map[string]int{
		"order": int(info.Format.Order), "channel_type": int(info.Format.Type), "element_size": info.ElementSize,
		"row_pitch": info.RowPitch, "slice_pitch": info.SlicePitch, "width": info.Width, "height": info.Height, "depth": info.Depth,
		"array_size": info.ArraySize, "mip_levels": info.MipLevels, "samples": info.Samples,
		"type": int(info.Type), "size": info.Size, "offset": 0, "map_count": info.MapCount,
	} {
		answers[key] = int64(n)
	}
	return answers, nil
}

// queryInKernel calls each get_image_* built-in that the image's type has.
func (r *Runner) queryInKernel(ctx context.Context, img *device.Image, d image.Descriptor) (map[string]int64, error) {
	answers := map[string]int64{}
	err := r.device.Run(ctx, device.Range(1), func(it *device.Item) {
		format := it.Format(img)
		answers["order"], answers["channel_type"] = int64(format.Order), int64(format.Type)
		answers["width"] = int64(it.Width(img))
		if d.Type.Axes() >= 2 {
			answers["height"] = int64(it.Height(img))
			answers["dim_x"], answers["dim_y"] = int64(it.Dim(img).X), int64(it.Dim(img).Y)
		}
		if d.Type == image.Type3D {
			answers["depth"] = int64(it.Depth(img))
			answers["dim_z"], answers["dim_w"] = int64(it.Dim(img).Z), 0
		}
		if d.Type.IsArray() {
			answers["array_size"] = int64(it.ArraySize(img))
		}
		if d.MipLevels > 1 {
			answers["mip_levels"] = int64(it.MipLevels(img))
		}
	})
	return answers, err
}

// contents returns the image laid out as the case has it, with the padding that it had before.
func contents(img *device.Image, m *cases.Image) ([]byte, error) {
	texels, err := img.Snapshot()
	if err != nil {
		return nil, err
	}
	laidOut, err := m.Copy()
	if err != nil {
		return nil, err
	}
	return laidOut.Bytes(), image.Copy(laidOut, texels)
}
