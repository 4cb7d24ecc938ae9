package diagnose

import (
	"github.com/climage/climage/internal/cases"
	"github.com/climage/climage/internal/judge"
)

// Minimal cuts a failing kernel case down to its first failing access, with what the device gave
// for it. The image stays whole, since a smaller one may not show the fault. Any other case comes
// back as it is.
func Minimal(c *cases.Case, result judge.Result) *cases.Case {
	if !c.Op.IsKernel() || len(result.Failed) == 0 || result.Failed[0] < 0 {
		return c
	}
	i := result.Failed[0]
	part := c.Only(i)
	if c.Op == cases.OpRead {
		return part
	}
	img, err := c.Image.Copy()
	if err != nil {
		return c
	}
	level, p := img.Layout().Level(c.WriteLevel(i)), c.Image.Type.Point(c.IntCoords[i])
	codec, row := img.Layout().Codec(), level.Row(p.Y, p.Z)
	codec.SetCodes(img.Bytes()[row:], p.X, codec.Codes(c.Bytes[row:], p.X))
	part.Bytes = img.Bytes()
	return part
}
