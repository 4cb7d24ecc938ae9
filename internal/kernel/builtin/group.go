package builtin

// ChooseGroup returns the largest work-group that divides a range, the first dimension first.
func ChooseGroup(size [3]int, most int, mostAlong [3]int) (group [3]int) {
	// GPUs choose no more, so kernels that leave the choice open size their local arrays for this.
	const usualMost = 256
	room := min(usualMost, most)
	for i, n := range size {
		group[i] = max(min(n, room, mostAlong[i]), 1)
		for n%group[i] != 0 {
			group[i]--
		}
		room /= group[i]
	}
	return group
}
