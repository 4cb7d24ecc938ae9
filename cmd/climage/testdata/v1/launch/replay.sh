#!/bin/sh
# climage_launch 1
cd -- "$(dirname -- "$0")" || exit 2
exec climage kernel kernel.cl --name scale --global 8,4 --local 8,4 src=0-src.raw dst=1-dst.raw --got dst=1-dst.got.raw "$@"
