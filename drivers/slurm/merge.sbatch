#!/bin/bash
# Merges the shards of array.sh, which submits this as `merge.sbatch SHARDS FOLDER RESULT.h5`.
#
#SBATCH --job-name=croupier-merge

set -euo pipefail

program=${CROUPIER:-croupier}
[[ -n ${CROUPIER:-} || ! -x build/croupier ]] || program=$PWD/build/croupier
exec "$program" merge -o "$3" -- "$2"/*-of-"$1".h5
