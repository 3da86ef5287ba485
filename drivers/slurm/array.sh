#!/bin/bash
# Submits a run as a job array of shards, and a job that merges them when all have ended:
#
#   drivers/slurm/array.sh 100 monopoly.h5 --cpus-per-task=8 --time=1:00:00 -- \
#       simulate monopoly --trials 1e13
#
# The shards go in the folder monopoly.shards, and requeue themselves as job.sbatch does. The same
# command again does only what is missing. Prints the number of the merging job.

set -euo pipefail

fail() {
  echo "array.sh: $1" >&2
  exit 2
}

readonly usage="write array.sh SHARDS RESULT.h5 [SBATCH_OPTION...] -- COMMAND [ARGUMENT...]"
(($# >= 4)) || fail "too few arguments; $usage"
[[ $1 =~ ^[1-9][0-9]{0,5}$ ]] || fail "\"$1\" is not a number of shards from 1 to 999999; $usage"
[[ -n $2 && $2 != -* ]] || fail "\"$2\" is not a file's name; $usage"
count=$1
result=$2
folder=${result%.h5}.shards
shift 2

array_options=("--array=0-$((count - 1))")
merge_options=(--parsable)
while (($# > 0)) && [[ $1 != -- ]]; do
  case $1 in
    --array=*) array_options+=("$1") ;;  # to submit some of the shards, or few at a time
    --array | -a*) fail "write the tasks as --array=LIST" ;;
    --wait | -W) merge_options+=("$1") ;;
    *) array_options+=("$1") merge_options+=("$1") ;;
  esac
  shift
done
(($# >= 2)) || fail "no command follows --; $usage"
shift

[[ $1 =~ ^(simulate|verify|sweep)$ ]] || fail "$1 has no shards; use simulate, verify or sweep"
for word in "$@"; do
  case $word in
    -o* | --output | --output=* | --shard | --shard=* | --no-save)
      fail "the array names the shards and their files; leave $word out" ;;
  esac
done

scripts=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
mkdir -p -- "$folder"
array=$(sbatch --parsable "${array_options[@]}" "$scripts/job.sbatch" \
  --shard-of "$count" "$folder" "$@")
array=${array%%;*}
echo "array.sh: job $array plays $count shards into $folder" >&2

# After any ending: with a shard missing, the result names it and `resume` plays it.
sbatch "${merge_options[@]}" --nodes=1 --ntasks=1 --cpus-per-task=1 "--dependency=afterany:$array" \
  "$scripts/merge.sbatch" "$count" "$folder" "$result"
