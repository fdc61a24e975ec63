#!/bin/sh
# Makes docs/images/workbench.png. Run it from the root of the checkout.
# It needs Xvfb, xdotool and Mesa. PBD2D may name a binary that is already built.
set -eu
[ -n "${PBD2D:-}" ] || cargo build --release
binary=$(realpath "${PBD2D:-target/release/pbd2d}")
picture=$PWD/docs/images/workbench.png
folder=$(mktemp -d)
cd "$folder"

Xvfb -displayfd 5 -nolisten tcp -noreset -r -screen 0 1440x860x24 5>display 2>/dev/null &
server=$!
trap 'kill $server; rm -r "$folder"' EXIT
until [ -s display ]; do kill -0 $server; sleep 0.1; done
DISPLAY=:$(cat display)
export DISPLAY

"$binary" view playground --paused &
viewer=$!
window=$(timeout 60 xdotool search --sync --name '^pbd2d$')
xdotool windowmove "$window" 0 0 windowsize --sync "$window" 1440 860 mousemove 600 20 sleep 2
# Start the profiler, and pick the cube to inspect while its place is still known.
xdotool key m sleep 1 mousemove 324 261 click 1 sleep 1 mousemove 300 20
# Single steps reach the same frame on any machine. Then come the arrows of one system.
xdotool key --repeat 385 --delay 25 s sleep 1 key y sleep 1 key c sleep 2 key q
wait $viewer
mv pbd2d-1.png "$picture"
