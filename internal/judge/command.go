package judge

import (
	"fmt"

	"github.com/climage/climage/internal/cases"
)

func command(c *cases.Case, _ Tolerance) (Result, error) {
	return Result{}, fmt.Errorf("%s cases cannot be judged", c.Op)
}
