package clplan

import (
	"fmt"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/driver/opencl"
)

// A Question is where one key of a query's outcome comes from.
type Question struct {
	Name     uint32
	Constant string // the name in C
	// The key's value is the answer shifted right by Shift, and then masked.
	Shift int
	Mask  uint64
}

var questions = map[string]Question{
	"order":        {0x1110, "CL_IMAGE_FORMAT", 0, 1<<32 - 1},
	"channel_type": {0x1110, "CL_IMAGE_FORMAT", 32, 1<<32 - 1},
	"element_size": {Name: 0x1111, Constant: "CL_IMAGE_ELEMENT_SIZE"},
	"row_pitch":    {Name: 0x1112, Constant: "CL_IMAGE_ROW_PITCH"},
	"slice_pitch":  {Name: 0x1113, Constant: "CL_IMAGE_SLICE_PITCH"},
	"width":        {Name: 0x1114, Constant: "CL_IMAGE_WIDTH"},
	"height":       {Name: 0x1115, Constant: "CL_IMAGE_HEIGHT"},
	"depth":        {Name: 0x1116, Constant: "CL_IMAGE_DEPTH"},
	"array_size":   {Name: 0x1117, Constant: "CL_IMAGE_ARRAY_SIZE"},
	"mip_levels":   {Name: 0x1119, Constant: "CL_IMAGE_NUM_MIP_LEVELS"},
	"samples":      {Name: 0x111A, Constant: "CL_IMAGE_NUM_SAMPLES"},
	"type":         {Name: 0x1100, Constant: "CL_MEM_TYPE"},
	"flags":        {Name: 0x1101, Constant: "CL_MEM_FLAGS"},
	"size":         {Name: 0x1102, Constant: "CL_MEM_SIZE"},
	"map_count":    {Name: 0x1104, Constant: "CL_MEM_MAP_COUNT"},
	"offset":       {Name: 0x1108, Constant: "CL_MEM_OFFSET"},
}

// Question returns how a query's plan finds the value of one of its keys.
func (p *Plan) Question(key string) Question {
	q := questions[key]
	if q.Mask == 0 {
		q.Mask = ^uint64(0)
	}
	if key == "flags" {
		q.Mask &^= uint64(p.addedFlags)
	}
	return q
}

func (p *Plan) query() error {
	m, err := p.image("image", &p.c.Image, anyAccess...)
	if err != nil {
		return err
	}
	// The case is about the flags that it gave, not those that we needed.
	p.addedFlags = m.flags &^ p.c.Image.Flags
	keys := p.c.Op.InfoKeys()
	step := opencl.Query{Image: m.ref}
	for _, key := range keys {
		step.Names = append(step.Names, questions[key].Name)
	}
	p.addSubject(step)
	p.answerWithLast()
	p.decode = func(outputs []opencl.Output) (cases.Outcome, error) {
		values := outputs[0].Values
		if len(values) != len(keys) {
			return cases.Outcome{}, fmt.Errorf("%d queries gave %d answers", len(keys), len(values))
		}
		info := map[string]int64{}
		for i, key := range keys {
			q := p.Question(key)
			info[key] = int64(values[i] >> q.Shift & q.Mask)
		}
		return cases.Outcome{Info: info}, nil
	}
	return nil
}

func (p *Plan) formats() {
	p.addSubject(opencl.ListFormats{Type: p.c.Image.Type, Flags: p.c.Image.Flags})
	p.answerWithLast()
	p.decode = func(outputs []opencl.Output) (cases.Outcome, error) {
		return cases.Outcome{Formats: append([]formats.Format{}, outputs[0].Formats...)}, nil
	}
}
