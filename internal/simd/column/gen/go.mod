module github.com/climage/climage/internal/simd/column/gen

go 1.26.0
