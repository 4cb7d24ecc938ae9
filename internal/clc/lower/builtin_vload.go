package lower

import (
	"strings"

	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/types"
)

// vectorData lowers vload(offset, p) and vstore(data, offset, p), in all their forms.
func (l *lowerer) vectorData(c call) value {
	last := len(c.args) - 1
	p := c.pointee(last)
	k := p.t.Kind
	stride := int64(c.Width) * k.Size()
	p.align = k.Size()
	if strings.HasSuffix(c.Name, "a_half") {
		stride = types.VectorOf(k, c.Width).Size()
		p.align = stride
	}
	p.pointer = l.advance(p.pointer, c.scalar(last-1), stride)
	if strings.HasPrefix(c.Name, "vload") {
		return value{parts: l.loadElems(p, elems[k], c.Width)}
	}
	data := c.args[0]
	if c.kind(0) != k {
		toHalf := conversion{from: c.kind(0), to: types.Half, rounding: c.Rounding}
		data = vector(c.Width, func(i int) *ir.Value { return l.toFloat(data.parts[i], toHalf) })
	}
	l.storeElems(p, elems[k], data.parts, 0)
	return value{}
}
