title: Ścieżki eskalacji
description: Przeczytaj, gdy nie możesz samodzielnie załatwić sprawy i szukasz właściwego zespołu oraz jego czasu reakcji.
source_sha: "5d3856b958f6"
