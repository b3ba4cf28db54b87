title: Modele i ceny katalogowe
description: Przeczytaj, aby porównać modele albo podać cenę katalogową brutto, masę roweru lub jego zasięg na jednym ładowaniu.
source_sha: "8657a87aa59d"
