## Controls

cancel = Anuluj
add = Dodaj
create = Utwórz
save = Zapisz
accept = Zapisz i zatwierdź
revert = Odrzuć moje zmiany
unsaved = niezapisane
rename = Zmień nazwę
delete = Usuń
edit-text = Edytuj
messages-label = Komunikaty
name = Nazwa
new-name = Nowa nazwa
name-how = Ukośnik umieszcza plik w folderze, np. `policies/gift-cards`.
rename-how = Tłumaczenia, agenci i odnośniki zostaną zaktualizowane. To, co już wydano, się nie zmieni.
delete-how = Znikną też tłumaczenia, a żaden agent nie będzie już z niego korzystać.

## A text

to-its-page = Wróć do strony
text-language = Język tekstu
title-field = Tytuł
description-field = Opis: na jego podstawie model wybiera plik do przeczytania
tags-field = Tagi oddzielone przecinkami
grants-field = Pozostałe zespoły oddzielone przecinkami
visibility = Kto ma dostęp
visibility-org = Wszyscy
visibility-team = Właściciel i wybrane zespoły
visibility-private = Tylko właściciel
preview = Podgląd
effect = Co da ta zmiana
agents-changed = Agenci objęci zmianą
fix = Popraw
restored = Przywrócono niezapisane zmiany.
conflict = Ktoś w międzyczasie zmienił ten tekst
conflict-how = Nic nie zostało nadpisane. Przenieś do swojego tekstu to, co ma zostać, albo przyjmij tamtą wersję.
their-text = Zapisany tekst
my-text = Twój tekst
difference = Co zmieni twoja wersja
keep-mine = Zostań przy moim tekście
take-theirs = Przyjmij zapisany tekst

## Translating

original = Oryginał
original-title = Tytuł oryginału
original-description = Opis oryginału
translation = Tłumaczenie
since-pin-unknown = Oryginał zmienił się od ostatniego zatwierdzenia. Poprzedniej wersji nie ma w gicie, więc porównaj cały tekst.
draft-translation = Poproś asystenta o szkic
drafted = To szkic asystenta. Pozostanie nieprzypięty, dopóki go nie zatwierdzisz.

## An agent's files

order = Kolejność
move-up = Przesuń wyżej
move-down = Przesuń niżej
another-file = Kolejny plik
read-tool-on = Włącz narzędzie do czytania
read-tool-off = Wyłącz narzędzie do czytania
read-tool-is-on = Model może czytać pliki w trybie link.
read-tool-is-off = Model nie może czytać plików w trybie link.

## Asking

try-it = Wypróbuj
assistant = Asystent
agent-and-model = Agent i model
values = Zmienne i odpowiedzi narzędzi
tool-result = Odpowiedź narzędzia { $tool }
question = Pytanie
ask = Zapytaj
ask-how = Agent dostanie pytanie dwa razy: z twoją zmianą, także niezapisaną, i bez niej. Dostawca nalicza opłatę za obie odpowiedzi.
with-edit = Z twoją zmianą
as-in = Obecnie w środowisku { $environment }
as-saved = Z zapisanym tekstem
has-read = Przeczytano:
has-read-nothing = Nie przeczytano żadnego pliku.
has-called = Wywołano:
has-handed-off = Przekazano do:
answer-cost = Odpowiedź kosztowała { $amount }.
answer-refused = odmowa
answer-cut-off = ucięta
question-name = Nazwa tego pytania
must-say = Musi być w odpowiedzi (opcjonalnie)
keep-question = Zachowaj jako pytanie testowe
start-over = Nowa rozmowa

## The assistant and its proposals

improve = Ulepsz z asystentem
wish = Co należy poprawić?
with-translations = Także tłumaczenia
propose = Napisz propozycję
improve-how = Model agenta otrzyma ten tekst, twoje życzenie, dane o użyciu i rozmowę. Nic się nie zmieni, dopóki nie przyjmiesz propozycji.
run-evals = Uruchom testy
apply = Przyjmij
discard = Odrzuć

## Sending for review

review = Wyślij do przeglądu
review-lead = Zapisane zmiany trafią do zespołu jako osobna gałąź. Reszta twojej pracy pozostanie nietknięta.
unsaved-edits = Niezapisane zmiany
file-is-gone = Tego pliku już nie ma. Skopiuj to, czego potrzebujesz.
generated-files = Pliki, które katalog aktualizuje razem z nimi
code-unknown-file = Agent wskazuje plik, którego brakuje.
files-to-send = Pliki do wysłania
what-changes = Co się zmienia
nothing-to-send = Nie ma zmian do wysłania.
nothing-chosen = Zaznacz pliki, które chcesz wysłać.
parcel-broken = Z samymi tymi plikami projekt miałby błędy. Zaznacz także te, które się z nimi wiążą.
sentence = Co się zmieniło i dlaczego? Wystarczy jedno zdanie.
send = Wyślij
sent = Wysłano
sent-branch = Zmiany są w gałęzi:
open-pull-request = Otwórz pull request
no-forge = Poproś kogoś o przejrzenie tej gałęzi. Gdyby w `katalog.yaml` był `edit_url`, pojawiłby się tu odnośnik.
no-repository = Zmiany są zapisane. Aby je wysłać, trzeba mieć zainstalowanego gita, a ten folder musi być repozytorium.
no-commit = Zmiany są zapisane. Aby je wysłać, repozytorium musi mieć pierwszy commit.
no-remote = Zmiany są zapisane. Aby je wysłać, trzeba wskazać zdalne repozytorium: `git remote add origin ADRES`.
no-author = Zmiany są zapisane. Aby je wysłać, git musi wiedzieć, kim jesteś: ustaw `user.name` i `user.email` poleceniem `git config`.
report-outdated = Nic nie wysłano, bo pliki się zmieniły. Przeczytaj raport jeszcze raz.
sentence-missing = Opisz zmianę jednym zdaniem.
not-pushed = Nie udało się wysłać gałęzi. Zmiany są nadal zapisane.

## What has been done

saved = Zapisano.
saved-and-hidden = Zapisano. Dostęp do tekstu jest teraz zastrzeżony, więc nie widać go już w tej witrynie.
saved-but-overridden = Zapisano. Jedno ze środowisk ma dla tego pliku własne ustawienie, które nadal tam obowiązuje.
accepted = Zapisano i zatwierdzono. Tłumaczenie jest aktualne.
created = Utworzono plik.
renamed = Zmieniono nazwę.
deleted = Usunięto.
question-kept = Pytanie należy teraz do testów agenta.
proposed = Propozycja czeka na twoją decyzję.
applied = Przyjęto propozycję.
discarded = Odrzucono propozycję.
check-passed = Testy zostały zaliczone.
check-failed = Część testów nie została zaliczona.
check-open = Nie udało się zadać części pytań testowych, więc nie ma wyniku.
check-empty = Agenci objęci zmianą nie mają testów do uruchomienia.

## Why nothing was done

no-token = Aby edytować, otwórz adres wypisany przez `katalog serve --edit`. Zmienia się on przy każdym uruchomieniu. Twoje zmiany nie przepadną.
no-server = katalog nie odpowiada. Uruchom go ponownie poleceniem `katalog serve --edit`. Twoje zmiany nie przepadną.
too-long = Tekst jest za długi.
refused = Nie udało się tego zrobić.
gone = W międzyczasie zmieniono nazwę tego elementu, usunięto go albo zastrzeżono.
would-break = Nic nie zapisano, bo projekt miałby wtedy błędy.
has-errors = Najpierw trzeba poprawić błąd.
not-written = Nie udało się zapisać pliku.
touches-restricted = Nic nie zapisano, bo zmieniłoby się też coś, do czego nie masz tu dostępu.
not-granted = Właściciel tego agenta nie ma dostępu do tego pliku.
bad-name = Ta nazwa jest zajęta albo niedozwolona.
not-renamed = Nie można tak zmienić nazwy.
not-deleted = Na razie nie można tego usunąć. To, co wydano, trzeba najpierw wycofać z wydania.
original-changed = Nic nie zapisano, bo oryginał znów się zmienił. Przeczytaj go i dopiero wtedy zatwierdź.
empty-translation = Tłumaczenie nie może być puste.
reads-as-settings = Nic nie zapisano: wiersze między `---` na początku zostałyby odczytane jako ustawienia. Użyj do tego pól formularza.
no-key = Model jest niedostępny, bo katalog uruchomiono bez klucza do niego.
needs-values = Agentowi brakuje wartości. Wpisz ją w sekcji „Zmienne i odpowiedzi narzędzi” i zapytaj ponownie.
no-answer = Model nie udzielił użytecznej odpowiedzi.
not-there = Agent nie działa tu w tym języku.
asks-restricted = Ten agent dostaje treści, do których nie masz tu dostępu. Aby go zapytać, uruchom katalog z opcją `--audience` i nazwą jego zespołu.
nothing-to-improve = Asystent niczego nie zmienił.
older-revision = Nic nie zrobiono, bo propozycja różni się już od tej, którą pokazywała strona. Przeczytaj ją jeszcze raz.
failed-before = Ta propozycja nie zaliczyła testów. Poproś o nową albo uruchom testy ponownie.
