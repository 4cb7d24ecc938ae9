package sampler_test

import (
	"fmt"
	"log"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/sampler"
)

func Example() {
	ramp, err := image.Wrap(image.Descriptor{
		Type: image.Type1D, Format: formats.Format{Order: formats.R, Type: formats.UnormInt8}, Width: 2,
	}, []byte{0, 255})
	if err != nil {
		log.Fatal(err)
	}
	texture, err := sampler.Bind(ramp, sampler.Sampler{Addressing: sampler.ClampToEdge, Filter: sampler.Linear})
	if err != nil {
		log.Fatal(err)
	}

	color, taps := texture.Trace(nil, sampler.Coord{1.25}, sampler.LOD{})
	fmt.Println(color.Floats())
	for _, tap := range taps {
		fmt.Printf("texel %d weighs %g\n", tap.Point.X, tap.Weight)
	}

	results := make([][4]float32, 3)
	if err := sampler.ReadBatch(texture, results, []float32{0.5, 1, 1.5}); err != nil {
		log.Fatal(err)
	}
	fmt.Println(results)
	// Output:
	// [0.75 0 0 1]
	// texel 0 weighs 0.25
	// texel 1 weighs 0.75
	// [[0 0 0 1] [0.5 0 0 1] [1 0 0 1]]
}
