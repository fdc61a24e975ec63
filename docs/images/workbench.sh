#!/bin/sh
# Makes workbench.png and building.png in docs/images. Run it from the root of the checkout.
# It needs Xvfb, xdotool and Mesa. PBD2D may name a binary that is already built.
set -eu
[ -n "${PBD2D:-}" ] || cargo build --release
binary=$(realpath "${PBD2D:-target/release/pbd2d}")
images=$PWD/docs/images
folder=$(mktemp -d)
cd "$folder"

Xvfb -displayfd 5 -nolisten tcp -noreset -r -screen 0 1440x860x24 5>display 2>/dev/null &
server=$!
trap 'kill $server; rm -r "$folder"' EXIT
until [ -s display ]; do kill -0 $server; sleep 0.1; done
DISPLAY=:$(cat display)
export DISPLAY

open() {
    "$binary" view playground --paused &
    viewer=$!
    window=$(timeout 60 xdotool search --sync --name '^pbd2d$')
    xdotool windowmove "$window" 0 0 windowsize "$window" "$1" "$2" mousemove 600 20 sleep 2
}
click() { xdotool mousemove "$1" "$2" click 1; }
drag() { xdotool mousemove "$1" "$2" mousedown 1 mousemove "$3" "$4" mouseup 1; }

open 1440 860
# Single steps reach the same frame on any machine. Then come the arrows of one system.
xdotool key m key --repeat 385 --delay 25 s sleep 1 key y y y y y sleep 1 key c sleep 2 key q
wait $viewer
mv pbd2d-1.png "$images/workbench.png"

open 1200 720
xdotool key ctrl+n sleep 1
drag 225 512 397 484
xdotool key d; drag 253 526 281 526; drag 369 526 397 526
xdotool key t; click 253 526
xdotool key j; click 369 526
xdotool key w; drag 700 430 876 550
xdotool key a; drag 790 330 825 330
xdotool key b; drag 590 310 630 350; click 423 118; drag 440 200 560 214
xdotool key l; drag 500 208 600 320
xdotool key b; click 309 118; drag 275 484 345 425
xdotool key v mousemove 700 20 sleep 6 key c sleep 2 key q sleep 1 key Tab Tab Return
wait $viewer
mv pbd2d-1.png "$images/building.png"
