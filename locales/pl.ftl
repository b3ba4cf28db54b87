## Whole site

language-name = Polski
site-title = Katalog kontekstu
skip = Przejdź do treści
sections = Działy
pages = Strony
built-with = Wygenerowano programem katalog
audience = Wersja dla zespołu { $team }
theme-auto = Motyw: automatyczny
theme-light = Motyw: jasny
theme-dark = Motyw: ciemny
copy = Kopiuj
copied = Skopiowano
close = Zamknij
not-found = Nie ma takiej strony.
to-catalogue = Przejdź do katalogu

## Sections

nav-context = Kontekst
nav-agents = Agenci
nav-bindings = Powiązania
nav-skills = Umiejętności
nav-docs = Dokumentacja
nav-translations = Tłumaczenia
nav-health = Diagnostyka
title-context = Pliki kontekstu
title-agents = Agenci
title-bindings = Powiązania
title-skills = Umiejętności
title-docs = Dokumentacja
title-translations = Tłumaczenia
title-health = Diagnostyka
title-proposals = Propozycje
lead-context = Co wiedzą nasi agenci, kto dostaje dany tekst i ile to kosztuje.
lead-agents = Co każdy agent wie, zanim zacznie się rozmowa.
lead-bindings = Który plik trafia do którego agenta i w jaki sposób.
lead-skills = Procedury, które model wczytuje, gdy wymaga tego zadanie.
lead-docs = Strony dla ludzi. Nie trafiają do żadnego agenta.
lead-translations = Które teksty są aktualne w poszczególnych językach. Na początku te, które wymagają pracy.
lead-health = Co wykryto podczas generowania tej witryny. Komunikaty są po angielsku.
lead-proposals = Zmiany, które czekają na decyzję.
kind-context = Plik kontekstu
kind-agents = Agent
kind-skills = Umiejętność
kind-docs = Dokumentacja

## Numbers. $count picks the plural form; $number is the same, formatted.

dollars = { $number } USD
percent = { $number }%
per-turn = { $tokens } na turę
count-context =
    { $count ->
        [one] { $number } plik
        [few] { $number } pliki
       *[many] { $number } plików
    }
count-agents =
    { $count ->
        [one] { $number } agent
        [few] { $number } agentów
       *[many] { $number } agentów
    }
count-skills =
    { $count ->
        [one] { $number } umiejętność
        [few] { $number } umiejętności
       *[many] { $number } umiejętności
    }
count-docs =
    { $count ->
        [one] { $number } strona
        [few] { $number } strony
       *[many] { $number } stron
    }
count-tokens =
    { $count ->
        [one] { $number } token
        [few] { $number } tokeny
       *[many] { $number } tokenów
    }
count-more = i jeszcze { $number }
count-restricted-files =
    { $count ->
        [one] { $number } plik zastrzeżony
        [few] { $number } pliki zastrzeżone
       *[many] { $number } plików zastrzeżonych
    }
count-restricted-skills =
    { $count ->
        [one] { $number } umiejętność zastrzeżona
        [few] { $number } umiejętności zastrzeżone
       *[many] { $number } umiejętności zastrzeżonych
    }
count-proposals =
    { $count ->
        [one] { $number } propozycja czeka na decyzję
        [few] { $number } propozycje czekają na decyzję
       *[many] { $number } propozycji czeka na decyzję
    }
count-reached =
    { $count ->
        [one] dotyczy { $number } agenta
        [few] dotyczy { $number } agentów
       *[many] dotyczy { $number } agentów
    }

## Labels

file = Plik
files = Pliki
tokens = Tokeny
mode = Tryb
owner = Właściciel
tag = Tag
tags = Tagi
format = Format
model = Model
language = Język
languages = Języki
environments = Środowiska
encoding = Kodowanie
all = Wszystkie
of = z
flag-restricted = dostęp zastrzeżony
flag-disabled = wyłączony
flag-unused = nieużywany
flag-draft = wersja robocza
flag-over-budget = ponad budżet

## Modes. The first three are the words of a manifest.

mode-inject = inject
mode-link = link
mode-off = off
mode-paths = wg ścieżki
mode-disabled = wyłączony dla wszystkich
mode-unreachable = link, nieosiągalny
on-demand = na żądanie
preloaded = wczytana z góry
meaning-inject = w prompcie w każdej turze
meaning-link = czytany, gdy model o niego poprosi
meaning-paths = wczytywany dla pasujących plików
meaning-off = wymieniony, ale nieprzekazywany

## Lists

read-first = Na początek:
filter = Filtruj
filter-placeholder = Nazwa, tytuł lub opis
sort = Sortowanie
sort-name = Nazwa
sort-tokens = Najwięcej tokenów
sort-carriers = Najwięcej agentów
only-unused = Nieużywane
only-stale = Nieaktualne tłumaczenie
clear-filters = Wyczyść filtry
show-more = Pokaż więcej
no-matches = Nic nie pasuje do tych filtrów.
no-files = Nie ma tu jeszcze plików kontekstu.

## Search. A query word also matches without one of the endings.

search = Szukaj
search-placeholder = Szukaj w plikach, agentach, umiejętnościach i dokumentacji
search-hint = ↑ ↓ wybiera, Enter otwiera, Esc zamyka
search-found = Wyniki:
search-none = Nic nie znaleziono.
search-failed = Nie udało się wczytać indeksu wyszukiwania.
search-endings = a ą e ę i o u y ie om ów em ami ach owi owie iem iami iach iom iowi iów ia iu ią ię ii mi ej ego emu iej iego iemu ych ich ym im ymi imi um
search-verb-endings = ać ić yć eć ieć ować ywać iwać a am asz amy acie ają aj ajcie ając ę ą i isz imy icie y ysz ymy ycie e esz emy ecie cie my ąc uję ujesz uje ujemy ujecie ują uj ujcie ując ano ono owano ał ała ało ały ali ałem ałam ałeś ałaś aliśmy ałyśmy aliście ałyście ałby ałaby ałbym ałabym aliby ił iła iło iły ili iłem iłam iłeś iłaś iliśmy iłyśmy iliście iłyście iłby iłaby iłbym iłabym iliby ył yła yło yły yli yłem yłam yłeś yłaś yliśmy yłyśmy yliście yłyście yłby yłaby yłbym yłabym yliby ował owała owało owały owali owałem owałam owałeś owałaś owaliśmy owałyśmy owaliście owałyście owałby owałaby owałbym owałabym owaliby ywał ywała ywało ywały ywali ywałem ywałam ywałeś ywałaś ywaliśmy ywałyśmy ywaliście ywałyście ywałby ywałaby ywałbym ywałabym ywaliby any ana ane anego anej anych anym ani ony ona one onego onej onych onym oni owany owana owane owanego owanej owanych owanym owani ywany ywana ywane ywanego ywanej ywanych ywanym ywani ający ająca ające ającego ającej ających ającym ająci ący ąca ące ącego ącej ących ącym ąci ujący ująca ujące ującego ującej ujących ującym ująci anie ania aniu aniem enie enia eniu eniem owanie owania owaniu owaniem ywanie ywania ywaniu ywaniem ałbyś ałabyś ałoby ałyby alibyśmy ałybyśmy alibyście ałybyście iłbyś iłabyś iłoby iłyby ilibyśmy iłybyśmy ilibyście iłybyście yłbyś yłabyś yłoby yłyby ylibyśmy yłybyśmy ylibyście yłybyście owałbyś owałabyś owałoby owałyby owalibyśmy owałybyśmy owalibyście owałybyście ywałbyś ywałabyś ywałoby ywałyby ywalibyśmy ywałybyśmy ywalibyście ywałybyście anemu anymi onemu onymi owanemu owanymi ywanemu ywanymi ającemu ającymi ącemu ącymi ującemu ującymi ajmy ujmy eni
search-alternations = k/c t/c r/rz g/dz d/dz ch/sz ek/k ec/c iec/c el/l iel/l er/r ier/r en/n ien/n em/m ew/w eb/b ąd/ęd ąd/ędz ąt/ęt ąz/ęz ąc/ęc at/ec ar/erz ad/edz ał/el ast/eść oł/el j/ rac/róc rac/rot s/sz aw/ów aw/awi ył/ł ier/or st/szcz śc/szcz ni/n wi/w bi/b pi/p mi/m
search-particles = { "" }
search-infixes = { "" }
search-joints = { "" }
search-fillers = a co czy dla dlaczego do gdzie i jak jaka jaki jakie jest kiedy kto lub mogę można mój na o od po się to w we z za ze

## A text's page

contents = Na tej stronie
rendered = Tekst
exact-text = Wersja dla modelu
edit = Edytuj źródło
plain-text = Zwykły tekst
add-to-agent = Dodaj do agenta
add-to-agent-how = Uruchom to polecenie w folderze projektu, wpisując zamiast AGENT identyfikator agenta.
loaded-for = Dotyczy
who-gets-it = Kto dostaje ten tekst
no-agents = Żaden z widocznych tu agentów nie dostaje tego tekstu.
injecting-agents = Agenci z tym tekstem w prompcie
all-turns = Tokeny na turę, łącznie
all-turns-price = 1000 tur każdego agenta, bez pamięci podręcznej
never-injected = Żaden z pokazanych tu opublikowanych agentów nie ma tego pliku na stałe w prompcie.
skill-files-when = Model czyta te pliki tylko wtedy, gdy o nie poprosi.
notice-missing = Tego tekstu jeszcze nie przetłumaczono. Poniżej znajduje się oryginał.
notice-stale = Oryginał zmienił się od czasu tłumaczenia. Dopóki nie zostanie ono zaktualizowane, agenci dostają oryginał.
notice-stale-doc = Oryginał zmienił się od czasu tłumaczenia.
notice-table-cut = Tabela pokazuje tylko pierwsze wiersze. Całość jest dostępna jako zwykły tekst.
read-original = Przeczytaj oryginał
task-done = zrobione
task-open = do zrobienia
footnote-back = Wróć do tekstu
callout-note = Uwaga
callout-tip = Wskazówka
callout-important = Ważne
callout-warning = Ostrzeżenie
callout-caution = Ostrożnie
callout-danger = Niebezpieczeństwo
callout-info = Informacja
callout-abstract = Streszczenie
callout-success = Sukces
callout-question = Pytanie
callout-failure = Niepowodzenie
callout-bug = Błąd
callout-example = Przykład
callout-quote = Cytat

## An agent's page

cost = Ile kosztuje
budget = Budżet tokenów
every-turn = Tokeny w każdej turze
tokens-on-demand = Tokeny na żądanie
at-start = Tokeny na początku
at-worst = Tokeny w najgorszym razie
at-worst-means = W najgorszym razie dochodzą wszystkie reguły i umiejętności.
price-uncached = 1000 tur
price-cached = Z pamięcią podręczną
price-means = Ceny obejmują prompt, narzędzia i narzut dostawcy, bez samej rozmowy.
prices-date = Cennik z dnia { $date }.
cached-means = Cena z pamięcią podręczną zakłada jeden zapis na 1000 tur, a w skali miesiąca tyle zapisów, ile razy pamięć wygaśnie z powodu bezczynności.
price-changes = Od { $date } 1000 tur będzie kosztować { $price }.
no-price = Cena tego modelu nie jest znana.
per-month = Miesięcznie
turns-a-month = Tury w miesiącu
per-month-cached = Miesięcznie z pamięcią podręczną
usage = Rzeczywiste użycie
made-up = dane zmyślone
calls = Wywołania
conversations = Rozmowy
from-cache = Wejście z pamięci podręcznej
real-cost = Rzeczywisty koszt
estimated-cost = Szacunek dla tych wywołań
calls-by-day = Wywołania dzień po dniu
from-to = Od { $from } do { $to }
period = Okres
usage-means = Rzeczywisty koszt wynika z cennika i obejmuje historię rozmowy oraz odpowiedzi. Szacunek dotyczy tylko początku każdej tury, z pamięcią podręczną.
usage-unpriced = Wywołania pominięte w koszcie z braku liczby tokenów lub ceny: { $calls }.
answered-by = Skrót pakietu
last-seen = Ostatnio
ships-now = obecnie wdrożony
reads = Jak często agenci tu zaglądają
times-read = Odczyty
not-recorded = brak danych
flag-never-read = nigdy nieczytany
only-never-read = Nigdy nieczytane
month-by-owner = Miesięczny koszt agentów według zespołów
tokens-by-model = Tokeny według modelu:
provider-adds = Narzut dostawcy
measured = pomiar
reconstructed = rekonstrukcja
assumed = założenie
estimate = szacunek
uncalibrated = bez kalibracji
basis-exact = Tokeny policzono dokładnie, tokenizerem { $tokenizer }.
basis-measured = To zapytanie policzył sam dostawca. Poszczególne części wyliczył katalog.
basis-reconstructed = Dostawca nie ujawnia w pełni, jak liczy tokeny. Liczby pochodzą z rekonstrukcji zgodnej z zarejestrowanymi zapytaniami.
basis-assumed = ≈ oznacza wynik tokenizera { $tokenizer }. To, że model z niego korzysta, jest tylko założeniem.
basis-estimate = ≈ oznacza szacunek, ponieważ tokenizer modelu albo narzut dostawcy nie jest dokładnie znany. Ceny i limity liczone są od górnej granicy.
basis-uncalibrated = ≈ oznacza wynik w { $encoding }, podany zastępczo dla tego modelu. Rzeczywista liczba może być znacznie wyższa.
instructions = Instrukcje
skill-list = Listy umiejętności, agentów i reguł
framing = Znaczniki i tekst łączący
tool-definitions = Definicje narzędzi
window = Okno kontekstu
zone-green = Dużo miejsca
zone-yellow = Robi się ciasno
zone-red = Za mało miejsca
gauge-summary = Na początku tury zajęte jest { $share } okna (w tokenach: { $window }). Liczba tokenów na rozmowę przed jej streszczeniem: { $room }.
effective-limit = Limit praktyczny
compaction = Streszczanie
knowledge = Wiedza
skills-when = Nazwę i opis model widzi na liście swoich umiejętności, a poszczególne kroki dopiero wtedy, gdy wymaga tego zadanie.
skills-when-listed = Nazwa i opis każdej umiejętności są w prompcie w każdej turze. Poszczególne kroki model wczytuje dopiero wtedy, gdy wymaga tego zadanie.
knowledge-when = Te zbiory są przeszukiwane, a nie czytane w całości. Model widzi tylko znalezione fragmenty.
prompt = Prompt
whole-prompt = Cały prompt
notice-prompt-cut = Ten prompt jest długi, więc widać tu tylko jego początek.
notice-other-bundle = Ten agent nie ma pakietu po polsku. Liczby i prompt pochodzą z pakietu { $language }.

## Bindings, translations and health

download-csv = Pobierz jako CSV
matrix-paged = Każda strona pokazuje część plików wraz z powiązanymi agentami. Sumy i plik CSV obejmują całość.
status-original = oryginał
status-current = aktualne
status-unpinned = nieprzypięte
status-stale = nieaktualne
status-missing = brak
meaning-current = zgodne z obecnym oryginałem
meaning-unpinned = używane, ale zmiana oryginału pozostanie niezauważona
meaning-stale = oryginał się zmienił i to on trafia do agentów
meaning-missing = zastępuje je oryginał
level-error = błąd
level-warning = ostrzeżenie
level-note = uwaga
no-findings = Nie wykryto żadnych problemów.

## Proposals

all-proposals = Wszystkie propozycje
revision = wersja
evidence = Podstawa
change = Zmiana
impact = Skutki
decide = Przegląd i decyzja
notice-diff-cut = Zmiana jest długa, więc widać tu tylko jej początek.
evals-passed = testy zaliczone
evals-failed = testy niezaliczone
notice-makes-stale = Po tej zmianie nieaktualne staną się tłumaczenia: { $languages }. Dopóki ktoś ich nie poprawi, agenci będą dostawać oryginał, więc niższa liczba poniżej nie oznacza oszczędności.
month-more = Łącznie agenci kosztują o { $amount } więcej miesięcznie.
month-less = Łącznie agenci kosztują o { $amount } mniej miesięcznie.
ships-on-merge = Działa zaraz po scaleniu: { $environments }.
ships-on-promotion = Działa dopiero po wydaniu: { $environments }.
falls-back = dostanie tekst { $language }

## Variables, tools, hand-offs and environments

variables = Zmienne
variable = Zmienna
variables-when = Te wartości wstawia środowisko uruchomieniowe w każdej rozmowie. Tokeny są liczone dla przykładu.
example = Przykład
default = Wartość domyślna
required = brak; wymagana
tools = Narzędzia
tool = Narzędzie
added-tools = Dodane przez katalog, do czytania plików i przekazywania rozmów
optional = opcjonalny
parameters = Parametry
shared-with = Korzystają też:
handoffs = Przekazywanie rozmów
handed-from = Przejmuje rozmowy od
hands-to = Przekazuje rozmowy do
suffix = Zakończenie
messages = Przykładowa rozmowa
messages-when = Model dostaje ją przed każdą rozmową jako wzór odpowiedzi.
role-user = Użytkownik
role-assistant = Agent
extends = Rozszerza
extended-by = Rozszerzany przez
variant = Wariant
output-schema = Schemat odpowiedzi
mode-instructions = instrukcje
notice-instructions-stale = Oryginał instrukcji zmienił się od czasu tłumaczenia, dlatego agent otrzymuje tekst źródłowy.
nav-environments = Środowiska
title-environments = Środowiska
lead-environments = Gdzie działają agenci i czy działa tam ich najnowsza wersja.
standing-follows = zgodnie ze źródłami
standing-current = aktualne
standing-behind = zaległe zmiany
standing-unreleased = brak wydania
standing-means-follows = Każda zmiana trafia tu od razu po scaleniu.
standing-means-current = Wydanie jest zgodne ze źródłami.
standing-means-behind = W źródłach są zmiany, które czekają na wydanie.
standing-means-unreleased = Agent trafi tu dopiero po pierwszym wydaniu.
promotion-changes = Co zmieni nowe wydanie
shown-for = Widok dla
the-sources = źródła
no-agents-here = Tutaj żaden agent nie dostaje tego pliku, ale w innym środowisku tak.
overridden = Zmienione ustawienie
usually = Zwykle
older-text = W środowisku { $environment } nadal działa starsza wersja tekstu (agenci: { $agents }). Zmiany od tamtej pory:
older-text-withheld = Wydana wersja jest ukryta, bo jej fragmenty mogły już trafić do pliku o ograniczonym dostępie.
exact-text-released = Wersja dla modelu (starsze wydanie)
export-outdated = Wyeksportowany tekst, ukryty do następnego eksportu
change-added = dodano
change-modified = zmieniono
change-removed = usunięto
something-restricted = Treść zastrzeżona
count-restricted-agents =
    { $count ->
        [one] { $number } zastrzeżony agent
       *[other] { $number } zastrzeżonych agentów
    }

## Coding tools, repositories and packages

repeats = Wysłane po raz drugi
exported = Zapisane przez katalog export
repository = Repozytorium
this-folder = Ten folder
coding-tool = Narzędzie
findings = Ostrzeżenia
package = Pakiet
packages = Pakiety
notice-package = Ten tekst należy do pakietu. Zmienia się go u źródła:
notice-copilot = To wysyła Copilot w wierszu poleceń. W VS Code Copilot wczytuje też `.claude/CLAUDE.md`, po instrukcje bez `applyTo` sięga tylko w razie potrzeby, a `GEMINI.md` i importy pomija. Plik `AGENTS.md` w podfolderze wymaga tam osobnego ustawienia.
notice-not-run = To, co wczytuje to narzędzie, ustalono na podstawie jego kodu źródłowego. To, co dodaje wokół plików, jest szacunkiem.

## The handbook, history and editing

handbook = Spis treści
all-pages = Wszystkie strony
crumbs = Tu jesteś
neighbours = Poprzednia i następna strona
previous = Wstecz
next = Dalej
all-folders = Wszystkie foldery
by-folder = Przeglądaj foldery
options = Opcje
filters-failed = Nie udało się wczytać danych do filtrowania. Odśwież stronę albo wyczyść filtry.
diagram = Diagram. Jego kod źródłowy znajduje się poniżej.
diagram-source = Kod diagramu
diagram-enlarge = Powiększ diagram
nav-changes = Zmiany
title-changes = Ostatnie zmiany
lead-changes = Kto co zmienił i którzy agenci dostają dziś te teksty.
history = Historia zmian
last-changed = Ostatnia zmiana
changed = Zmieniono:
deleted = Usunięto:
settings-changed = Zmieniono ustawienia projektu.
reaches = Dotyczy:
new-file = Nowy plik kontekstu
create-translation = Dodaj tłumaczenie
create-pin = Potem je przypnij
update-translation = Zaktualizuj tłumaczenie
edit-translation = Edytuj tłumaczenie
changed-since-pin = W oryginale zmieniło się to:
new-pin = Gdy tłumaczenie będzie już zgodne z oryginałem, zastąp tym wierszem dotychczasowy w jego ustawieniach.
notice-undelivered = Żaden z pokazanych tu agentów nie dostaje tego tekstu po polsku. Dostają wersję { $language }, widoczną na drugiej karcie.
restricted-files = Pliki zastrzeżone
meaning-draft = Wersja robocza nie jest wdrażana. Liczby przy niej pokazują, ile by kosztowała.
meaning-restricted = Pliki zastrzeżone nie mają tu swoich wierszy, ale wliczają się do sum.

## What each kind of diagnostic means, on the health page

code-other = Czegoś nie udało się odczytać zgodnie z zamiarem autora. Szczegóły podano niżej po angielsku.
code-credential = Tekst zawiera coś, co wygląda na hasło lub klucz. Usuń to i zadbaj o wymianę.
code-merge-conflict = Po scalaniu w tekście zostały obie wersje. Wybierz jedną.
code-lfs-pointer = Zamiast pliku jest tu tylko wskaźnik Git LFS.
code-invalid-data = Plik JSON, YAML lub CSV jest uszkodzony, więc model może go źle odczytać.
code-misplaced-settings = Ustawienia nie stoją na początku pliku, więc są traktowane jak zwykły tekst.
code-missing-variable = W jednej z wersji językowych promptu brakuje zmiennej obecnej w innej.
code-handoff-language = Agent przekazuje rozmowy agentowi, który nie ma ich języka.
code-foreign-format = Treść żądania ma format innego dostawcy niż dostawca modelu.
code-broken-handoff = Agent przekazuje rozmowy agentowi, który nie może ich przejąć.
code-unsupported-parameter = Agent ustawia parametr, którego jego dostawca nie obsługuje.
code-unused-variable = Zmienna jest zadeklarowana, ale nie występuje w żadnym tekście.
code-early-variable = Zmienna stoi blisko początku promptu, więc za całą resztę płaci się bez pamięci podręcznej.
code-unused-release = Ten tekst nie należy już do żadnego wydania.
code-mixed-versions = Agenci w jednym środowisku mają różne wersje tego samego tekstu i mogą sobie przeczyć.
code-old-release-format = Wydania są zapisane w starym formacie, który powiela każdy tekst.
code-outdated-export = Pliki narzędzi programistycznych są starsze niż ich źródła.
code-outdated-codeowners = Reguły w `CODEOWNERS` nie odpowiadają już właścicielom plików.
code-empty-text = Plik lub tłumaczenie nie ma treści.
code-ignored-file = Plik leży w projekcie, ale katalog go nie czyta.
code-ignored-setting = Ustawienie nie działa, być może przez literówkę.
code-empty-pattern = Wzorzec w manifeście nie pasuje do żadnego pliku.
code-missing-instructions = Agent nie ma instrukcji w jednym ze swoich języków.
code-missing-description = Model wybiera podlinkowane pliki i umiejętności według opisu, a tutaj go brakuje.
code-missing-model = Agent nie wskazuje modelu, choć jego zapytanie tego wymaga.
code-retired-model = Dostawca wycofał model agenta albo to zapowiedział.
code-refused-format = Model agenta odrzuciłby przygotowane zapytanie.
code-unreachable-file = Plik podlinkowano agentowi, który nie ma narzędzia, by go przeczytać.
code-stale-translation = Oryginał zmienił się po przetłumaczeniu. Do czasu poprawienia tłumaczenia agenci dostają oryginał.
code-over-effective-limit = Prompt jest tak długi, że model może sobie z nim gorzej radzić.
code-broken-link = Link lub obraz prowadzi donikąd.
code-broken-diagram = Diagram zawiera błąd albo jest za duży, więc na stronie widać tylko jego kod.
code-unknown-markup = Strona dokumentacji zawiera znaczniki, których katalog nie rozumie. Tekst i linki zostają zachowane.
code-restricted-link = Link prowadzi do czegoś, co nie każdy czytelnik może zobaczyć.
code-heading-ids-differ = Nagłówki tłumaczenia mają inne identyfikatory niż w oryginale, więc linki do nich mogą nie działać.
code-pasted-copy = Ten sam akapit występuje w kilku miejscach, a jego kopie mogą się rozjechać.
code-thin-description = Opis mówi za mało, by model mógł na jego podstawie wybrać plik.
code-same-description = Dwa pliki mają ten sam opis, więc model ich nie odróżni.
code-long-injected-file = Za długi plik płaci się w każdej turze. Podlinkowanie go może być tańsze.
code-hidden-characters = Tekst zawiera znaki, które model czyta, a ludzie ich nie widzą.
code-outdated-proposal = Plik, którego dotyczy propozycja, został w międzyczasie zmieniony lub usunięty.
code-never-loaded = Plik jest przeznaczony dla narzędzia programistycznego, ale ono go pomija.
code-loaded-twice = Narzędzie programistyczne wczytuje ten sam tekst dwa razy, więc płaci się podwójnie.
code-not-exported = Tekst nie trafia przez eksport do narzędzi programistycznych.
code-broken-import = Import nie prowadzi do żadnego pliku albo narzędzie go nie obsługuje.
code-tool-limit = Tekst przekracza limit narzędzia programistycznego, więc zostaje skrócony lub pominięty.
code-private-import = Import wskazuje plik osobisty lub zastrzeżony, który tutaj pominięto.
code-no-history = Nie udało się odczytać historii z gita, więc strony nie pokazują dat.
code-refused-parameter = Agent ustawia parametr, którego jego model nie przyjmuje.
code-unused-file = Żaden agent nie dostaje tego pliku.
code-unknown-model = katalog nie zna tego modelu, więc nie ma dla niego ceny ani rozmiaru okna.
code-unpinned-translations = Część tłumaczeń nie wskazuje wersji oryginału, więc jego zmiana przeszłaby niezauważona.
code-unconfigured-language = Tłumaczenie jest w języku, którego projekt nie obsługuje, więc zostało pominięte.
code-over-budget = Tura zaczyna się od większej liczby tokenów, niż pozwala budżet agenta.
code-over-window = Prompt nie mieści się w oknie kontekstu modelu.
code-unclear-layout = Pliki w folderach o nazwach języków wyglądają na tłumaczenia, ale liczą się jako osobne teksty.
code-unclear-visibility = Nie wiadomo, kto może zobaczyć plik, więc jest ukryty przed wszystkimi.
code-often-read-file = Prawie każda rozmowa sięga po podlinkowany plik, więc taniej byłoby wstawić go do promptu.
code-never-read-file = Żadna zarejestrowana rozmowa nie sięgnęła po podlinkowany plik lub umiejętność.
code-wanted-file = Modele wciąż proszą o plik, który nie istnieje.
code-cache-missed = Agent rzadko trafia w pamięć podręczną dostawcy.
code-unshipped-digest = Aplikacja wciąż korzysta z pakietu, który nie jest już wdrażany.
