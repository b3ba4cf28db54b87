title: Modelle und Listenpreise
description: Lies dies, um Modelle zu vergleichen oder einen Listenpreis inklusive Mehrwertsteuer, ein Gewicht oder eine Reichweite zu nennen.
source_sha: "8657a87aa59d"
