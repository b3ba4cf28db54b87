title: Ścieżki eskalacji
description: Przeczytaj, gdy nie możesz samodzielnie załatwić sprawy i szukasz właściwego zespołu oraz jego czasu reakcji.
