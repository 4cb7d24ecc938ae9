package clplan

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/climage/climage/device"
	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/opencl"
	"github.com/climage/climage/internal/driver/words"
)

// queryCalls gives the expression for each key that an image has a built-in for.
func queryCalls(d image.Descriptor) map[string]string {
	calls := map[string]string{
		"order":        "host_order(get_image_channel_order(image))",
		"channel_type": "host_type(get_image_channel_data_type(image))",
		"width":        "get_image_width(image)",
	}
	if d.Type.Axes() >= 2 {
		calls["height"] = "get_image_height(image)"
		calls["dim_x"], calls["dim_y"] = "get_image_dim(image).x", "get_image_dim(image).y"
	}
	if d.Type == image.Type3D {
		calls["depth"] = "get_image_depth(image)"
		calls["dim_z"], calls["dim_w"] = "get_image_dim(image).z", "get_image_dim(image).w"
	}
	if d.Type.IsArray() {
		calls["array_size"] = "(int)get_image_array_size(image)"
	}
	if d.MipLevels > 1 {
		calls["mip_levels"] = "get_image_num_mip_levels(image)"
	}
	return calls
}

// translators is OpenCL C that takes the CLK_ constants, whose numbers are the compiler's to choose, to the host's.
// Where a constant is no macro, its number is taken to be the host's already.
var translators = sync.OnceValue(func() string {
	orders, types := map[uint32]string{}, map[uint32]string{}
	for _, f := range formats.All() {
		orders[uint32(f.Order)] = f.Order.String()
		types[uint32(f.Type)] = f.Type.String()
	}
	return translator("host_order", orders, uint32(formats.RGBx)) + translator("host_type", types, uint32(formats.Float))
})

// translator writes one such function. Every compiler has the constants up to lastCore.
func translator(function string, names map[uint32]string, lastCore uint32) string {
	var defaults, choices strings.Builder
	for _, n := range slices.Sorted(maps.Keys(names)) {
		if n > lastCore {
			fmt.Fprintf(&defaults, "#ifndef CLK_%s\n#define CLK_%[1]s %#x\n#endif\n", names[n], n)
		}
		fmt.Fprintf(&choices, "  n == CLK_%s ? %#x :\n", names[n], n)
	}
	return fmt.Sprintf("%sint %s(int n) { return\n%s  0; }\n", &defaults, function, &choices)
}

func (k *kernelText) query() {
	qualifier := "read_only"
	if k.c.Image.Flags&device.WriteOnly != 0 {
		qualifier = "write_only"
		k.enable("cl_khr_3d_image_writes", k.c.Image.Type == image.Type3D)
	}
	k.WriteString(translators())
	k.passImage(qualifier)
	k.pass("global int *results")
	var statements []string
	calls := queryCalls(k.c.Image.Descriptor)
	for i, key := range k.c.Op.InfoKeys() {
		if calls[key] != "" {
			statements = append(statements, fmt.Sprintf("results[%d] = %s", i, calls[key]))
		}
	}
	k.define(statements...)
}

func (p *Plan) kernelQuery() error {
	access := device.ReadOnly
	if p.c.Image.Flags&device.WriteOnly != 0 {
		access = device.WriteOnly
	}
	if _, err := p.kernelImage(access, 0); err != nil {
		return err
	}
	keys, calls := p.c.Op.InfoKeys(), queryCalls(p.c.Image.Descriptor)
	unwritten := words.Unwritten((len(keys) + 3) / 4)
	p.launch(1, []opencl.Arg{{Object: "image"}, p.buffer("results", unwritten, device.ReadWrite)})
	p.add(opencl.ReadBuffer{Buffer: "results", Size: uint64(len(unwritten))})
	p.answerWithLast()
	p.decode = func(outputs []opencl.Output) (cases.Outcome, error) {
		data, err := sized(outputs[0], len(unwritten))
		if err != nil {
			return cases.Outcome{}, err
		}
		info := map[string]int64{}
		for i, key := range keys {
			if calls[key] != "" {
				info[key] = int64(int32(binary.LittleEndian.Uint32(data[4*i:])))
			}
		}
		return cases.Outcome{Info: info}, nil
	}
	return nil
}
