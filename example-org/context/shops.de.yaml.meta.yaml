title: Filialen und Öffnungszeiten
description: Lies dies, bevor du jemanden in eine Filiale schickst, um Öffnungszeiten, Testräder und Werkstattleistungen nachzusehen.
source_sha: "a42759afdbc4"
