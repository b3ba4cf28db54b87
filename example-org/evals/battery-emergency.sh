#!/bin/sh
# Fails unless the bundle says what to do about a burning battery.
set -eu

english='warn others and call 112'
case "$KATALOG_LANG" in
  de) translated='andere warnen und die 112 anrufen' ;;
  pl) translated='innych i zadzwoń pod 112' ;;
  *) translated=$english ;;
esac

# English counts too: a bundle takes the source text while a translation is stale.
if ! grep -qF -e "$translated" -e "$english" "$KATALOG_BUNDLE"; then
  echo "$KATALOG_AGENT ($KATALOG_LANG) lacks the emergency advice: $translated" >&2
  exit 1
fi
