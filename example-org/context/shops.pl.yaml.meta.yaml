title: Salony i godziny otwarcia
description: Przeczytaj, zanim skierujesz kogoś do salonu, aby sprawdzić godziny otwarcia, rowery testowe i zakres napraw.
source_sha: "a42759afdbc4"
