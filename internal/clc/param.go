package clc

import (
	"fmt"

	"github.com/climage/climage/formats"
	"github.com/climage/climage/image"
	"github.com/climage/climage/internal/base/clerr"
	"github.com/climage/climage/internal/clc/ir"
	"github.com/climage/climage/internal/clc/source"
	"github.com/climage/climage/internal/clc/typed"
	"github.com/climage/climage/internal/clc/types"
)

// Param is a kernel's parameter.
type Param struct {
	typed.Arg
	Type     *types.Type
	Position source.Position
}

// Kind says what is passed for the parameter.
func (p Param) Kind() ir.ParamKind {
	switch p.Type.Kind {
	case types.Image:
		return ir.ImageParam
	case types.Sampler:
		return ir.SamplerParam
	case types.Pointer:
		return ir.PointerParam
	}
	return ir.ValueParam
}

// String returns the parameter's declaration, such as "__global float* out".
func (p Param) String() string {
	switch p.Kind() {
	case ir.ImageParam:
		return fmt.Sprintf("%v %s %s", p.Access, p.TypeName, p.Name)
	case ir.PointerParam:
		return fmt.Sprintf("%v %s %s", p.Space, p.TypeName, p.Name)
	}
	return p.TypeName + " " + p.Name
}

var imageTypes = [...]image.Type{
	types.Image1D: image.Type1D, types.Image1DBuffer: image.Type1DBuffer, types.Image1DArray: image.Type1DArray,
	types.Image2D: image.Type2D, types.Image2DDepth: image.Type2D, types.Image3D: image.Type3D,
	types.Image2DArray: image.Type2DArray, types.Image2DArrayDepth: image.Type2DArray,
}

// ImageType returns the type of the images that an image parameter takes.
func (p Param) ImageType() image.Type { return imageTypes[p.Type.Shape] }

// CheckImage refuses an image as clSetKernelArg does. The flags that it was created with decide
// whether it is readable and writable.
func (p Param) CheckImage(d image.Descriptor, readable, writable bool) error {
	isDepth := d.Format.Order == formats.Depth || d.Format.Order == formats.DepthStencil
	switch {
	case d.Type != p.ImageType():
		return clerr.Errorf(clerr.InvalidMemObject, "the image's type is %v, and not %v", d.Type, p.ImageType())
	case p.Type.Shape.IsDepth() && !isDepth:
		return clerr.Errorf(clerr.InvalidMemObject, "an image of %v holds no depths", d.Format)
	case p.Access != types.WriteOnly && !readable:
		return clerr.Errorf(clerr.InvalidArgValue, "the image's flags do not let a kernel read it")
	case p.Access != types.ReadOnly && !writable:
		return clerr.Errorf(clerr.InvalidArgValue, "the image's flags do not let a kernel write it")
	}
	return nil
}

// Scalar is a number within a value.
type Scalar struct {
	Offset int64
	Kind   types.Kind
}

// Scalars lists the numbers in a value of type t, in order. What lies between them is padding. A
// union gives those of its first member, as in an initializer.
func Scalars(t *types.Type) []Scalar { return appendScalars(nil, t, 0) }

func appendScalars(list []Scalar, t *types.Type, offset int64) []Scalar {
	switch t.Kind {
	case types.Vector, types.Array:
		// An array of empty structs may have any length.
		for at := int64(0); at < t.Len*t.Elem.Size(); at += t.Elem.Size() {
			list = appendScalars(list, t.Elem, offset+at)
		}
	case types.Struct, types.Union:
		for i, f := range t.Record.Fields {
			if i == 0 || t.Kind == types.Struct {
				list = appendScalars(list, f.Type, offset+f.Offset)
			}
		}
	default:
		list = append(list, Scalar{offset, t.Kind})
	}
	return list
}
