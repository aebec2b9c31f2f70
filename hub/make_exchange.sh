#!/bin/sh
# As root: make_exchange.sh INSTRUCTOR [FOLDER]
set -eu
instructor=${1:?Give the Unix name of the instructor}
exchange=${2:-/srv/oddslab-exchange}

# nbgrader needs everyone to be able to write here. The sticky bit, which it would not set itself,
# stops a student from putting a folder of their own in the place of the course's.
install -d -m 1777 -o root "$exchange"
install -d -m 0755 -o "$instructor" "$exchange/oddslab" "$exchange/oddslab/outbound"
# Only the instructor can list these two, and the names in them can't be guessed.
install -d -m 1733 -o "$instructor" "$exchange/oddslab/inbound"
install -d -m 0711 -o "$instructor" "$exchange/oddslab/feedback"
