#!/bin/sh
# Fails unless the bundle states the returns deadline that the online shop advertises.
set -eu

english='within 30 days of delivery'
case "$KATALOG_LANG" in
  de) translated='innerhalb von 30 Tagen ab Lieferung' ;;
  pl) translated='30 dni od dostawy' ;;
  *) translated=$english ;;
esac

# English counts too: a bundle takes the source text while a translation is stale.
if ! grep -qF -e "$translated" -e "$english" "$KATALOG_BUNDLE"; then
  echo "$KATALOG_AGENT ($KATALOG_LANG) does not state the deadline: $translated" >&2
  exit 1
fi
