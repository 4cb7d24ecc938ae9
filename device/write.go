package device

import "github.com/x448/float16"

// WriteF is write_imagef.
//
//go:noinline
func (it *Item) WriteF(img *Image, p Pos, color [4]float32) {
	it.write(&write[suffixF], img, p, 0, bitsOf(&color))
}

// WriteI is [Item.WriteF] for write_imagei.
//
//go:noinline
func (it *Item) WriteI(img *Image, p Pos, color [4]int32) {
	it.write(&write[suffixI], img, p, 0, bitsOf(&color))
}

// WriteUI is [Item.WriteF] for write_imageui.
//
//go:noinline
func (it *Item) WriteUI(img *Image, p Pos, color [4]uint32) {
	it.write(&write[suffixUI], img, p, 0, bitsOf(&color))
}

// WriteH is [Item.WriteF] for write_imageh.
//
//go:noinline
func (it *Item) WriteH(img *Image, p Pos, color [4]float16.Float16) {
	it.write(&write[suffixH], img, p, 0, new(fromHalves(color)))
}

// WriteLevelF is [Item.WriteF] to a mip level.
//
//go:noinline
func (it *Item) WriteLevelF(img *Image, p Pos, level int, color [4]float32) {
	it.write(&writeLevel[suffixF], img, p, level, bitsOf(&color))
}

// WriteLevelI is [Item.WriteLevelF] for write_imagei.
//
//go:noinline
func (it *Item) WriteLevelI(img *Image, p Pos, level int, color [4]int32) {
	it.write(&writeLevel[suffixI], img, p, level, bitsOf(&color))
}

// WriteLevelUI is [Item.WriteLevelF] for write_imageui.
//
//go:noinline
func (it *Item) WriteLevelUI(img *Image, p Pos, level int, color [4]uint32) {
	it.write(&writeLevel[suffixUI], img, p, level, bitsOf(&color))
}

// Fence lets the work-item read back what it has written to images so far. It is
// atomic_work_item_fence with CLK_IMAGE_MEM_FENCE.
func (it *Item) Fence() {
	if it.check != nil {
		it.check.Fence()
	}
}
