#!/usr/bin/env bash
# Records what a release writes, as COMMIT.zip beside this script. Usage: record.sh COMMIT
#
#   data/, config.yaml   a data folder with the games "game" and "other", and its config
#   key, key.pub         a key that was made for this archive alone
#   site/                revisions 1 and 2 of "game"
#   pulled.cache*        revision 1, pulled by the data folder player/
#   newest.cache         revision 2
#   shaders/, console/   the dumps of "game", with play.log
#   refused/             a data folder with the game "newer", whose one shader is seven.dxil
#   said/                what games, report and export gave
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work"/{source/play,files/{console,said}}
git -C "$here/../../../.." archive "$1" | tar -x -C "$work/source"
cp "$here/play.go" "$work/source/play"
go build -C "$work/source" -o "$work" ./cli/shadercache ./play
examples=$work/source/examples
cd "$work/files"

run() { env -i SHADERCACHE_CONFIG=config.yaml SHADERCACHE_DATA_DIR="${folder:-data}" "$work/shadercache" "$@"; }
id_of() { sha256sum "$1" | cut -c1-64; }

tar -xf "$examples/dump.tar"
cp "$examples/cases/double-ps4/code.bin" console/ps4.bin
echo '{"isa": "gcn", "stage": "compute", "rsrc1": "0x2c0000", "rsrc2": "0x84", "workgroup_size": [64, 1, 1]}' >console/ps4.json
printf '\x00\x00\x81\xbf' >console/ps5.bin # s_endpgm
echo '{"isa": "rdna2", "stage": "compute", "wave_size": 32, "workgroup_size": [8, 8, 1]}' >console/ps5.json
"$work/play"
cat >config.yaml <<END
profiles:
  own: {base: vulkan1.3-robust, vulkan: "1.2", dynamic-offsets: true, push-constant-bytes: 256}
fixes:
  - {game: game, shaders: ["$(id_of shaders/triangle_debug_ps.dxbc)"], block: true, reason: hangs}
  - {shaders: ["$(id_of shaders/histogram_cs.dxbc)"], quirks: [zero-shared-memory]}
END

profiles=(--profile "vulkan1.3,vulkan1.1")
run keygen --out key
run submit shaders --game game "${profiles[@]}"
run submit shaders --game other --profile own
run publish game --to site --key key
folder=player run pull ./site game --out pulled.cache --trust key.pub
run submit console --game game "${profiles[@]}"
run submit play.log --game game "${profiles[@]}"
job=$(run submit "$examples/cases/double/double.dxbc" --game game "${profiles[@]}" --json | jq -r .job)
run remove --job "$job"
run publish game --to site --key key
folder=player run pull ./site game --out newest.cache

folder=refused run submit "$here/seven.dxil" --game newer || true # the first release refuses it

run games --json >said/games.json
run report game --json >said/report.json
for pair in game.vulkan1.3 game.vulkan1.1 other.own; do
	run export "${pair%%.*}" --profile "${pair#*.}" --out "said/$pair.cache"
	run export "${pair%%.*}" --profile "${pair#*.}" --out "said/$pair" --format dir
done

rm -rf {data,refused}/run newest.cache.pull player # a pin names the site by its full path
rm -f "$here/$1.zip"
zip -q -r -X -9 "$here/$1.zip" .
