package repro

import (
	"fmt"
	"slices"
	"strings"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/base/text"
	"github.com/climage/climage/internal/conform/cases"
	"github.com/climage/climage/internal/conform/judge"
	"github.com/climage/climage/internal/conform/model"
	"github.com/climage/climage/sampler"
)

// checkCode prints the test of the error code that is a command's answer.
func (p *program) checkCode(call string) {
	differs := strings.ReplaceAll(text.Join(p.want.Errors, func(code clerr.Code) string { return "err != " + codeOf(code) }), ", ", " && ")
	wanted := strings.ReplaceAll(text.Join(p.want.Errors, codeOf), ", ", " or ")
	p.line("if (%s) {\n    printf(\"%s\\n  got    error code %%d\\n  wanted %s\\n\", (int)err);\n    wrong++;\n    return;\n}", differs, call, wanted)
	if !slices.Equal(p.want.Errors, []clerr.Code{clerr.Success}) {
		p.line("if (err != CL_SUCCESS)\n    return; /* rightly refused */")
	}
}

// checkAnswer prints the test of what the steps gave back.
func (p *program) checkAnswer() error {
	switch op := p.c.Op; {
	case op == cases.OpRead:
		return p.checkReads()
	case op == cases.OpWrite:
		if p.c.Accesses() == 0 {
			return nothingToCheck("no write lies inside the image")
		}
		outcome, err := model.Kernel(p.c, sampler.Arithmetic{}, formats.Arithmetic{})
		if err != nil {
			return err
		}
		return p.checkImage(outcome.Bytes)
	case op == cases.OpKernelQuery:
		for i, key := range op.InfoKeys() {
			if wanted, judged := p.want.Info[key]; judged {
				p.checkInfo(key, fmt.Sprintf("((cl_uint *)%s)[%d]", outputOf(p.plan.Answer[0]), i), wanted)
			}
		}
	case p.want.HostBytes != nil:
		p.checkHost(p.want.HostBytes)
	case p.want.Bytes != nil:
		return p.checkImage(p.want.Bytes)
	}
	for _, f := range p.want.Formats {
		p.use("formats")
		p.line("check_listed(%q, formats, count < COUNT(formats) ? count : COUNT(formats), %s);", f, formatOf(f))
	}
	return nil
}

func (p *program) checkReads() error {
	allowed, err := judge.AllowedReads(p.c, p.tolerance)
	if err != nil {
		return err
	}
	var rows []string
	rule := "the case has no reads"
	for i, candidates := range allowed {
		sample, err := judge.Explain(p.c, i, p.tolerance)
		if err != nil {
			return err
		}
		rule = sample.Rule
		for _, color := range candidates {
			ranges := text.Join(color[:], func(r judge.Range) string { return rangeOf(r, p.c.Image.Format.Class() == formats.ClassFloat) })
			rows = append(rows, fmt.Sprintf("{%d, %s, {%s}}", i, quote(sample.What), ranges))
		}
	}
	if len(rows) == 0 {
		return nothingToCheck(rule)
	}
	p.use("range", "reads")
	p.table("struct candidate wanted", rows)
	p.line("check_reads((result_t *)%s, wanted, COUNT(wanted));", outputOf(p.plan.Answer[0]))
	return nil
}

func (p *program) checkHost(want []byte) {
	if len(want) == 0 {
		return
	}
	p.use("texels")
	p.line("check_texels(\"byte\", %s, %s,\n    &(struct layout){{%d, 1, 1}, {1, 0, 0}, {0xff}});",
		outputOf(p.plan.Answer[0]), p.memory("wanted", want, uint64(len(want))), len(want))
}

// checkImage compares each level with want, the whole image, but leaves converted channels their freedom.
func (p *program) checkImage(want []byte) error {
	target := p.c.Target()
	img, err := image.Wrap(target.Descriptor, want)
	if err != nil {
		return err
	}
	// An image over a buffer comes back with its padding, and any other without.
	if !target.FromBuffer {
		img = img.Clone()
	}
	p.use("texels")
	codec := img.Layout().Codec()
	for i, step := range p.plan.Answer {
		l := img.Layout().Level(i)
		pixels, bytes := codec.Group()
		data := img.Bytes()[l.Offset:][:l.SlicePitch*l.Size.Z]
		p.line("struct layout level%d = {{%d, %d, %d}, {%d, %d, %d}, {%s}};",
			i, l.Size.X/pixels, l.Size.Y, l.Size.Z, bytes, l.RowPitch, l.SlicePitch, channelMask(codec))
		p.line("unsigned char *want%d = %s;", i, p.memory(fmt.Sprint("wanted", i), data, uint64(len(data))))
		if rows := p.stores(img.Layout(), i); len(rows) > 0 {
			p.use("range", "stores")
			p.table(fmt.Sprint("struct store stores", i), rows)
			p.line("check_stores(%s, want%d, &level%[2]d, stores%[2]d, COUNT(stores%[2]d));", outputOf(step), i)
		}
		noun := "texel"
		if len(p.plan.Answer) > 1 {
			noun = fmt.Sprintf("level %d, texel", i)
		}
		p.line("check_texels(%q, %s, want%d, &level%[3]d);", noun, outputOf(step), i)
	}
	return nil
}

// channelMask lists the bits of a group of pixels that are not padding.
func channelMask(codec *formats.Codec) string {
	pixels, bytes := codec.Group()
	mask := make([]byte, bytes)
	for x := range pixels {
		codec.SetCodes(mask, x, formats.Codes{^uint32(0), ^uint32(0), ^uint32(0), ^uint32(0)})
	}
	return text.Join(mask, func(b byte) string { return fmt.Sprintf("%#02x", b) })
}

// stores returns a struct store for each channel that a write or a fill converts on one level.
func (p *program) stores(layout *image.Layout, level int) []string {
	c, t := p.c, p.c.Image.Type
	if layout.Codec().Format().Class() != formats.ClassFloat {
		return nil
	}
	var rows []string
	add := func(color formats.Color, at, size image.Point) {
		offset, _ := layout.Offset(level, at)
		for _, ch := range layout.Codec().Channels() {
			what := fmt.Sprintf("%s of %s at %v: %s", c.Op, judge.FormatColor(color, formats.ClassFloat), at, judge.ComponentName(ch.Component))
			kind, float := storeKinds[ch.Encoding], ch.Encoding == formats.EncodingHalf || ch.Encoding == formats.EncodingFloat
			allowed := judge.AllowedStores(ch, color[ch.Component])
			rows = append(rows, fmt.Sprintf("{%s, %d, {%d, %d, %d}, %d, %d, %s, %d, {%s}}",
				quote(what), offset-layout.Level(level).Offset, size.X, size.Y, size.Z, ch.Offset, ch.Bits, kind,
				len(allowed), text.Join(allowed, func(r judge.Range) string { return rangeOf(r, float) })))
		}
	}
	for i, coord := range c.IntCoords {
		if c.WriteLevel(i) == level {
			add(c.Values[i], t.Point(coord), image.Point{X: 1, Y: 1, Z: 1})
		}
	}
	if filled, at, size := c.Image.Box(c.Origin, c.Region); c.Op == cases.OpFill && filled == level {
		add(c.Values[0], at, size)
	}
	return rows
}

var storeKinds = map[formats.Encoding]string{
	formats.EncodingUnorm: "UNSIGNED", formats.EncodingSRGB: "UNSIGNED", formats.EncodingSnorm: "SIGNED",
	formats.EncodingHalf: "HALF", formats.EncodingFloat: "FLOAT",
}
