## Whole site

language-name = Deutsch
site-title = Kontextkatalog
skip = Zum Inhalt springen
sections = Bereiche
pages = Seiten
built-with = Erstellt mit katalog
audience = Ausgabe für das Team { $team }
theme-auto = Farben: automatisch
theme-light = Farben: hell
theme-dark = Farben: dunkel
copy = Kopieren
copied = Kopiert
close = Schließen
not-found = Diese Seite gibt es nicht.
to-catalogue = Zum Katalog

## Sections

nav-context = Kontext
nav-agents = Agenten
nav-bindings = Zuordnungen
nav-skills = Skills
nav-docs = Dokumentation
nav-translations = Übersetzungen
nav-health = Befunde
title-context = Kontextdateien
title-agents = Agenten
title-bindings = Zuordnungen
title-skills = Skills
title-docs = Dokumentation
title-translations = Übersetzungen
title-health = Befunde
title-proposals = Vorschläge
lead-context = Was unsere Agenten wissen, wer welchen Text erhält und was er kostet.
lead-agents = Was jeder Agent erfährt, bevor ein Gespräch beginnt.
lead-bindings = Welche Datei welchen Agenten erreicht, und auf welchem Weg.
lead-skills = Anleitungen, die ein Modell lädt, sobald eine Aufgabe sie erfordert.
lead-docs = Seiten für Menschen. Kein Agent erhält sie.
lead-translations = Welche Texte in welcher Sprache aktuell sind. Was zu überarbeiten ist, steht oben.
lead-health = Was die Prüfungen beim Erstellen dieser Website ergeben haben. Die Meldungen sind auf Englisch.
lead-proposals = Änderungen, über die noch zu entscheiden ist.
kind-context = Kontextdatei
kind-agents = Agent
kind-skills = Skill
kind-docs = Dokumentation

## Numbers. $count picks the plural form; $number is the same, formatted.

dollars = { $number } $
percent = { $number } %
per-turn = { $tokens } pro Runde
count-context =
    { $count ->
        [one] { $number } Datei
       *[other] { $number } Dateien
    }
count-agents =
    { $count ->
        [one] { $number } Agent
       *[other] { $number } Agenten
    }
count-skills =
    { $count ->
        [one] { $number } Skill
       *[other] { $number } Skills
    }
count-docs =
    { $count ->
        [one] { $number } Seite
       *[other] { $number } Seiten
    }
count-tokens = { $number } Token
count-more = und { $number } weitere
count-restricted-files =
    { $count ->
        [one] { $number } vertrauliche Datei
       *[other] { $number } vertrauliche Dateien
    }
count-restricted-skills =
    { $count ->
        [one] { $number } vertraulicher Skill
       *[other] { $number } vertrauliche Skills
    }
count-proposals =
    { $count ->
        [one] { $number } Vorschlag wartet auf eine Entscheidung
       *[other] { $number } Vorschläge warten auf eine Entscheidung
    }
count-reached = betrifft { $number } Agenten

## Labels

file = Datei
files = Dateien
tokens = Token
mode = Modus
owner = Zuständig
tag = Schlagwort
tags = Schlagwörter
format = Format
model = Modell
language = Sprache
languages = Sprachen
environments = Umgebungen
encoding = Gezählt mit
all = Alle
of = von
flag-restricted = vertraulich
flag-disabled = abgeschaltet
flag-unused = ungenutzt
flag-draft = Entwurf
flag-over-budget = über dem Budget

## Modes. The first three are the words of a manifest.

mode-inject = inject
mode-link = link
mode-off = off
mode-paths = nach Pfad
mode-disabled = für alle aus
mode-unreachable = link, nicht erreichbar
on-demand = bei Bedarf
preloaded = vorab geladen
meaning-inject = steht in jeder Runde im Prompt
meaning-link = wird gelesen, wenn das Modell danach fragt
meaning-paths = wird für passende Dateien geladen
meaning-off = aufgeführt, aber nicht ausgeliefert

## Lists

read-first = Zum Einstieg:
filter = Filtern
filter-placeholder = Name, Titel oder Beschreibung
sort = Sortierung
sort-name = Name
sort-tokens = Meiste Token
sort-carriers = Meiste Agenten
only-unused = Ungenutzt
only-stale = Veraltete Übersetzung
clear-filters = Filter zurücksetzen
show-more = Mehr anzeigen
no-matches = Zu diesen Filtern passt nichts.
no-files = Hier gibt es noch keine Kontextdateien.

## Search. A query word also matches without one of the endings.

search = Suchen
search-placeholder = Dateien, Agenten, Skills und Dokumentation durchsuchen
search-hint = ↑ ↓ zum Auswählen, Enter zum Öffnen, Esc zum Schließen
search-found = Treffer:
search-none = Nichts gefunden.
search-failed = Der Suchindex ließ sich nicht laden.
search-endings = e en er es em ern n s ns nen se sen ses in innen ung ungen ens
search-verb-endings = e en n t et st est te ten test tet ete eten etest etet ter tes tem eter etes etem end ende enden ender endes endem ung ungen bar bare baren
search-alternations = el/l er/r geb/gab geb/gib nehm/nahm nehm/nimm nehm/nomm eib/ieb eid/ied eig/ieg eis/ies ind/and ind/und end/and ieh/og ieß/oss iet/ot alt/ielt all/iel ass/ieß ag/ug ahr/uhr ech/ach ech/ich ech/och elt/ilt elt/alt elf/ilf elf/olf elf/alf ing/ach eh/ing eh/ang eh/and eh/ieh eh/ah es/ies es/as omm/am uf/ief
search-particles = ab an auf aus bei durch ein fest frei her hin hinzu hoch mit nach um vor weg weiter zu zurück zusammen
search-infixes = ge zu
search-joints = s es n en
search-fillers = am an auf bei das dem den der des die ein eine einem einen einer für ich im in ist kann man mein meine mit oder und von wann warum was welche wer wie wird wo zu zum zur

## A text's page

contents = Auf dieser Seite
rendered = Text
exact-text = Wortlaut für das Modell
edit = Quelle bearbeiten
plain-text = Reiner Text
add-to-agent = Einem Agenten zuordnen
add-to-agent-how = Im Projektordner ausführen und dabei AGENT durch die ID des Agenten ersetzen.
loaded-for = Gilt für
who-gets-it = Wer den Text erhält
no-agents = Keiner der hier gezeigten Agenten erhält diesen Text.
injecting-agents = Agenten mit dem Text im Prompt
all-turns = Token pro Runde, alle zusammen
all-turns-price = Je 1.000 Runden ohne Cache
never-injected = Keiner der hier gezeigten veröffentlichten Agenten hat diese Datei fest im Prompt.
skill-files-when = Diese Dateien liest das Modell nur, wenn es sie anfordert.
notice-missing = Dieser Text ist noch nicht übersetzt. Angezeigt wird das Original.
notice-stale = Das Original wurde seit dieser Übersetzung geändert. Bis sie aktualisiert ist, erhalten die Agenten das Original.
notice-stale-doc = Das Original wurde seit dieser Übersetzung geändert.
notice-table-cut = Die Tabelle zeigt nur die ersten Zeilen. Der reine Text enthält alle.
read-original = Original lesen
task-done = erledigt
task-open = offen
footnote-back = Zurück zum Text
callout-note = Hinweis
callout-tip = Tipp
callout-important = Wichtig
callout-warning = Warnung
callout-caution = Vorsicht
callout-danger = Gefahr
callout-info = Info
callout-abstract = Zusammenfassung
callout-success = Erfolg
callout-question = Frage
callout-failure = Fehlschlag
callout-bug = Fehler
callout-example = Beispiel
callout-quote = Zitat

## An agent's page

cost = Was er kostet
budget = Token-Budget
every-turn = Token pro Runde
tokens-on-demand = Token bei Bedarf
at-start = Token zu Beginn
at-worst = Token im Höchstfall
at-worst-means = Im Höchstfall kommen sämtliche Regeln und Skills hinzu.
price-uncached = 1.000 Runden
price-cached = Mit Cache
price-means = Die Preise gelten für Prompt, Tools und die Zusätze des Anbieters, nicht für das Gespräch.
prices-date = Preisstand: { $date }.
cached-means = „Mit Cache“ setzt voraus, dass der Cache einmal je 1.000 Runden geschrieben wird; im Monat so oft, wie er im Leerlauf verfällt.
price-changes = Ab { $date } kosten 1.000 Runden { $price }.
no-price = Für dieses Modell ist kein Preis bekannt.
per-month = Pro Monat
turns-a-month = Runden pro Monat
per-month-cached = Pro Monat mit Cache
usage = Tatsächliche Nutzung
made-up = erfundene Zahlen
calls = Aufrufe
conversations = Gespräche
from-cache = Eingabe aus dem Cache
real-cost = Tatsächliche Kosten
estimated-cost = Schätzung für diese Aufrufe
calls-by-day = Aufrufe pro Tag
from-to = { $from } bis { $to }
period = Zeitraum
usage-means = Die tatsächlichen Kosten beruhen auf Listenpreisen und schließen Gesprächsverlauf und Ausgabe ein. Die Schätzung umfasst nur den Anfang jeder Runde, mit Cache.
usage-unpriced = Aufrufe, die mangels Tokenzahl oder Preis in den Kosten fehlen: { $calls }.
answered-by = Digest des Bundles
last-seen = Zuletzt gesehen
ships-now = aktuell ausgeliefert
reads = Wie oft Agenten hier nachlesen
times-read = Abrufe
not-recorded = nicht erfasst
flag-never-read = nie gelesen
only-never-read = Nie gelesen
month-by-owner = Monatliche Kosten der Agenten je Team
tokens-by-model = Token je Modell:
provider-adds = Zusätze des Anbieters
measured = gemessen
reconstructed = rekonstruiert
assumed = angenommen
estimate = geschätzt
uncalibrated = nicht kalibriert
basis-exact = Die Token sind mit dem Tokenizer { $tokenizer } exakt gezählt.
basis-measured = Genau diese Anfrage hat der Anbieter selbst gezählt. Die einzelnen Anteile hat katalog ermittelt.
basis-reconstructed = Der Anbieter legt nicht vollständig offen, wie er zählt. Die Zahlen beruhen auf einem Nachbau, der zu aufgezeichneten Anfragen passt.
basis-assumed = ≈ kennzeichnet eine Zählung mit dem Tokenizer { $tokenizer }. Dass das Modell ihn verwendet, ist nur eine Annahme.
basis-estimate = ≈ kennzeichnet eine Schätzung, weil der Tokenizer des Modells oder die Zusätze des Anbieters nicht genau bekannt sind. Für Preise und Grenzen gilt der obere Wert.
basis-uncalibrated = ≈ kennzeichnet eine Zählung mit { $encoding }, die nur ersatzweise für dieses Modell steht. Der wahre Wert kann deutlich höher liegen.
instructions = Anweisungen
skill-list = Listen der Skills, Agenten und Regeln
framing = Tags und Rahmentext
tool-definitions = Tool-Definitionen
window = Kontextfenster
zone-green = Reichlich Platz
zone-yellow = Es wird eng
zone-red = Zu voll
gauge-summary = Eine Runde beginnt mit { $share } von { $window } Token. Für das Gespräch bleiben { $room }, bevor es verdichtet wird.
effective-limit = Praktische Grenze
compaction = Verdichtung
knowledge = Wissen
skills-when = Name und Beschreibung sieht das Modell, wenn es seine Skills auflistet; die einzelnen Schritte erst, wenn eine Aufgabe sie erfordert.
skills-when-listed = Name und Beschreibung jedes Skills stehen in jeder Runde im Prompt. Die einzelnen Schritte werden erst geladen, wenn eine Aufgabe sie erfordert.
knowledge-when = Diese Sammlungen werden durchsucht, nicht gelesen. Das Modell sieht nur die Passagen, die eine Suche liefert.
prompt = Prompt
whole-prompt = Der ganze Prompt
notice-prompt-cut = Dieser Prompt ist lang, deshalb steht hier nur der Anfang.
notice-other-bundle = Für diesen Agenten gibt es kein deutsches Paket. Zahlen und Prompt stammen aus dem Paket in einer anderen Sprache ({ $language }).

## Bindings, translations and health

download-csv = Als CSV herunterladen
matrix-paged = Jede Seite zeigt einen Teil der Dateien mit Agenten, denen sie zugeordnet sind. Die Summen und die CSV-Datei umfassen alles.
status-original = Original
status-current = aktuell
status-unpinned = ohne Abgleich
status-stale = veraltet
status-missing = fehlt
meaning-current = beruht auf dem aktuellen Original
meaning-unpinned = in Gebrauch, aber eine Änderung am Original bliebe unbemerkt
meaning-stale = das Original wurde geändert; die Agenten erhalten das Original
meaning-missing = das Original springt ein
level-error = Fehler
level-warning = Warnung
level-note = Hinweis
no-findings = Die Prüfungen haben nichts ergeben.

## Proposals

all-proposals = Alle Vorschläge
revision = Fassung
evidence = Belege
change = Änderung
impact = Auswirkung
decide = Prüfen und entscheiden
notice-diff-cut = Die Änderung ist lang, deshalb steht hier nur ihr Anfang.
evals-passed = Evals bestanden
evals-failed = Evals nicht bestanden
notice-makes-stale = Durch diese Änderung veralten folgende Übersetzungen: { $languages }. Bis sie nachgezogen sind, erhalten die Agenten das Original. Eine niedrigere Zahl unten ist also keine Ersparnis.
month-more = Zusammen kosten die Agenten im Monat { $amount } mehr.
month-less = Zusammen kosten die Agenten im Monat { $amount } weniger.
ships-on-merge = Gleich nach dem Merge im Einsatz: { $environments }.
ships-on-promotion = Erst nach der Freigabe im Einsatz: { $environments }.
falls-back = erhält den Text auf { $language }

## Variables, tools, hand-offs and environments

variables = Variablen
variable = Variable
variables-when = Diese Werte setzt die Laufzeitumgebung für jedes Gespräch ein. Gezählt wird mit dem Beispiel.
example = Beispiel
default = Standardwert
required = keiner; Pflichtangabe
tools = Tools
tool = Tool
added-tools = Von katalog ergänzt, zum Nachlesen und für Übergaben
optional = optional
parameters = Parameter
shared-with = Auch genutzt von:
handoffs = Übergaben
handed-from = Übernimmt Gespräche von
hands-to = Übergibt Gespräche an
suffix = Schlussteil
messages = Beispieldialog
messages-when = Das Modell erhält ihn vor jedem Gespräch als Muster für seine Antworten.
role-user = Mensch
role-assistant = Agent
extends = Basiert auf
extended-by = Grundlage für
variant = Variante
output-schema = Schema der Antwort
mode-instructions = Anweisungen
notice-instructions-stale = Die Vorlage der Anweisungen wurde seit der Übersetzung geändert. Der Agent erhält deshalb den Originaltext.
nav-environments = Umgebungen
title-environments = Umgebungen
lead-environments = Wo welcher Agent läuft und ob dort der neueste Stand im Einsatz ist.
standing-follows = folgt den Quellen
standing-current = aktuell
standing-behind = im Rückstand
standing-unreleased = nicht freigegeben
standing-means-follows = Jede Änderung wird hier gleich nach dem Merge ausgeliefert.
standing-means-current = Die freigegebene Version entspricht den Quellen.
standing-means-behind = In den Quellen warten Änderungen auf die Freigabe.
standing-means-unreleased = Der Agent wird hier erst nach einer Freigabe ausgeliefert.
promotion-changes = Was eine Freigabe ändern würde
shown-for = Angezeigt für
the-sources = Quellen
no-agents-here = Hier erhält kein Agent diese Datei, wohl aber in einer anderen Umgebung.
overridden = Abweichend
usually = Sonst
older-text = In { $environment } läuft für { $agents } noch eine ältere Fassung. Seither wurde geändert:
older-text-withheld = Die freigegebene Fassung wird nicht gezeigt, weil Teile davon inzwischen in einer vertraulichen Datei stehen könnten.
exact-text-released = Wortlaut für das Modell (älteres Release)
export-outdated = Exportierter Text, bis zum nächsten Export ausgeblendet
change-added = neu
change-modified = geändert
change-removed = entfernt
something-restricted = Ein vertraulicher Inhalt
count-restricted-agents =
    { $count ->
        [one] { $number } vertraulicher Agent
       *[other] { $number } vertrauliche Agenten
    }

## Coding tools, repositories and packages

repeats = Ein zweites Mal gesendet
exported = Von katalog export geschrieben
repository = Repository
this-folder = Dieser Ordner
coding-tool = Werkzeug
findings = Warnungen
package = Paket
packages = Pakete
notice-package = Dieser Text gehört zu einem Paket. Geändert wird er an der Quelle:
notice-copilot = Das sendet Copilot auf der Kommandozeile. In VS Code lädt Copilot auch `.claude/CLAUDE.md`, liest Anweisungen ohne `applyTo` nur bei Bedarf und berücksichtigt weder `GEMINI.md` noch Importe. Für eine `AGENTS.md` in einem Unterordner ist dort eine Einstellung nötig.
notice-not-run = Was dieses Werkzeug lädt, geht aus seinem Quelltext hervor. Was es um die Dateien herum sendet, ist geschätzt.

## The handbook, history and editing

handbook = Inhalt
all-pages = Alle Seiten
crumbs = Sie sind hier
neighbours = Vorherige und nächste Seite
previous = Zurück
next = Weiter
all-folders = Alle Ordner
by-folder = Nach Ordnern durchsehen
options = Optionen
filters-failed = Die Daten für die Filter ließen sich nicht laden. Laden Sie die Seite neu, oder setzen Sie die Filter zurück.
diagram = Ein Diagramm. Sein Quelltext folgt.
diagram-source = Quelltext des Diagramms
diagram-enlarge = Diagramm vergrößern
nav-changes = Änderungen
title-changes = Letzte Änderungen
lead-changes = Wer was geändert hat und welche Agenten diese Texte heute erhalten.
history = Verlauf
last-changed = Zuletzt geändert
changed = Geändert:
deleted = Gelöscht:
settings-changed = Die Einstellungen des Projekts wurden geändert.
reaches = Betrifft:
new-file = Neue Kontextdatei
create-translation = Übersetzung anlegen
create-pin = Danach ihren Pin anlegen
update-translation = Übersetzung aktualisieren
edit-translation = Übersetzung bearbeiten
changed-since-pin = Das hat sich im Original geändert:
new-pin = Sobald die Übersetzung wieder stimmt, ersetzen Sie in ihren Einstellungen die alte Zeile durch diese.
notice-undelivered = Keiner der hier gezeigten Agenten erhält diesen Text auf Deutsch. Sie bekommen die Fassung { $language }, die im zweiten Reiter steht.
restricted-files = Vertrauliche Dateien
meaning-draft = Ein Entwurf wird nicht ausgeliefert. Seine Zahlen zeigen, was er kosten würde.
meaning-restricted = Vertrauliche Dateien haben hier keine Zeile, zählen aber in den Summen mit.

## What each kind of diagnostic means, on the health page

code-other = Hier ließ sich etwas nicht so lesen, wie es gemeint war. Die Einzelheiten stehen auf Englisch darunter.
code-credential = Ein Text enthält offenbar ein Passwort oder einen Schlüssel. Entfernen Sie das Geheimnis und lassen Sie es austauschen.
code-merge-conflict = Nach einem Merge stehen noch beide Fassungen im Text. Entscheiden Sie sich für eine.
code-lfs-pointer = Statt der Datei liegt hier nur ein Platzhalter von Git LFS.
code-invalid-data = Eine JSON-, YAML- oder CSV-Datei ist beschädigt. Ein Modell könnte sie falsch verstehen.
code-misplaced-settings = Einstellungen stehen nicht am Anfang der Datei und gelten deshalb als Text.
code-missing-variable = Einem Prompt fehlt in einer Sprache eine Variable, die er in einer anderen hat.
code-handoff-language = Ein Agent übergibt Gespräche an einen, dem deren Sprache fehlt.
code-foreign-format = Eine Anfrage hat das Format eines Anbieters, von dem das Modell nicht stammt.
code-broken-handoff = Ein Agent übergibt Gespräche an einen, der sie nicht annehmen kann.
code-unsupported-parameter = Ein Agent setzt einen Parameter, den sein Anbieter nicht kennt.
code-unused-variable = Eine Variable ist deklariert, kommt aber in keinem Text vor.
code-early-variable = Eine Variable steht weit vorn im Prompt. Alles danach wird ohne Cache berechnet.
code-unused-release = Dieser Text gehört zu keinem Release mehr.
code-mixed-versions = Agenten derselben Umgebung haben verschiedene Fassungen eines Textes und können einander widersprechen.
code-old-release-format = Die Releases liegen in einem alten Format vor, das jeden Text mehrfach speichert.
code-outdated-export = Die Dateien der Coding-Tools sind älter als ihre Quellen.
code-outdated-codeowners = Die Regeln in `CODEOWNERS` passen nicht mehr zu den Zuständigen der Dateien.
code-empty-text = Eine Datei oder Übersetzung ist leer.
code-ignored-file = Eine Datei liegt im Projekt, wird von katalog aber nicht gelesen.
code-ignored-setting = Eine Einstellung bleibt wirkungslos, vielleicht wegen eines Tippfehlers.
code-empty-pattern = Ein Muster in einem Manifest passt auf keine Datei.
code-missing-instructions = Einem Agenten fehlen die Anweisungen in einer seiner Sprachen.
code-missing-description = Ein Modell wählt verlinkte Dateien und Skills nach ihrer Beschreibung aus. Hier fehlt sie.
code-missing-model = Ein Agent nennt kein Modell, obwohl seine Anfrage eines braucht.
code-retired-model = Der Anbieter hat das Modell eines Agenten abgeschaltet oder das angekündigt.
code-refused-format = Das Modell eines Agenten würde die erzeugte Anfrage ablehnen.
code-unreachable-file = Eine Datei ist mit einem Agenten verlinkt, der kein Werkzeug zum Lesen hat.
code-stale-translation = Das Original wurde nach der Übersetzung geändert. Bis sie nachgezogen ist, erhalten Agenten das Original.
code-over-effective-limit = Ein Prompt ist länger, als sein Modell gut verarbeiten kann.
code-broken-link = Ein Link oder Bild führt ins Leere.
code-broken-diagram = Ein Diagramm ist fehlerhaft oder zu groß und erscheint deshalb als Quelltext.
code-unknown-markup = Eine Seite der Dokumentation enthält Markup, das katalog nicht versteht. Text und Links bleiben erhalten.
code-restricted-link = Ein Link führt zu etwas, das nicht alle Lesenden sehen dürfen.
code-heading-ids-differ = Die Überschriften einer Übersetzung haben andere Anker als im Original. Links darauf können ins Leere gehen.
code-pasted-copy = Derselbe Absatz steht an mehreren Stellen, und die Kopien können auseinanderlaufen.
code-thin-description = Eine Beschreibung sagt zu wenig, als dass ein Modell die Datei danach auswählen könnte.
code-same-description = Zwei Dateien haben dieselbe Beschreibung. Ein Modell kann sie nicht unterscheiden.
code-long-injected-file = Eine lange Datei wird in jeder Runde bezahlt. Sie zu verlinken wäre womöglich günstiger.
code-hidden-characters = Ein Text enthält Zeichen, die ein Modell liest, Menschen aber nicht sehen.
code-outdated-proposal = Die Datei zu einem Vorschlag wurde inzwischen geändert oder gelöscht.
code-never-loaded = Eine Datei ist für ein Coding-Tool gedacht, wird von ihm aber übergangen.
code-loaded-twice = Ein Coding-Tool lädt denselben Text zweimal, und er kostet doppelt.
code-not-exported = Ein Text gelangt über den Export nicht zu den Coding-Tools.
code-broken-import = Ein Import führt zu keiner Datei, oder das Tool folgt ihm nicht.
code-tool-limit = Ein Text überschreitet eine Grenze des Coding-Tools und wird gekürzt oder weggelassen.
code-private-import = Ein Import nennt eine persönliche oder vertrauliche Datei. Sie bleibt hier außen vor.
code-no-history = Der Verlauf ließ sich nicht aus Git lesen. Die Seiten zeigen deshalb kein Datum.
code-refused-parameter = Ein Agent setzt einen Parameter, den sein Modell nicht annimmt.
code-unused-file = Kein Agent erhält diese Datei.
code-unknown-model = katalog kennt dieses Modell nicht und hat deshalb weder Preis noch Kontextfenster dafür.
code-unpinned-translations = Manche Übersetzungen vermerken nicht, welchem Stand des Originals sie folgen. Änderungen daran blieben unbemerkt.
code-unconfigured-language = Eine Übersetzung ist in einer Sprache verfasst, die das Projekt nicht führt, und bleibt unberücksichtigt.
code-over-budget = Eine Runde beginnt mit mehr Tokens, als das Budget des Agenten erlaubt.
code-over-window = Ein Prompt passt nicht in das Kontextfenster seines Modells.
code-unclear-layout = Dateien in Sprachordnern sehen wie Übersetzungen aus, gelten aber als eigene Texte.
code-unclear-visibility = Es ist unklar, wer eine Datei sehen darf. Deshalb sieht sie niemand.
code-often-read-file = Fast jedes Gespräch ruft eine verlinkte Datei ab; direkt im Prompt wäre sie günstiger.
code-never-read-file = Kein erfasstes Gespräch hat eine verlinkte Datei oder einen Skill abgerufen.
code-wanted-file = Modelle fragen immer wieder nach einer Datei, die es nicht gibt.
code-cache-missed = Ein Agent trifft nur selten den Cache des Anbieters.
code-unshipped-digest = Eine Laufzeitumgebung antwortet noch mit einem Bundle, das nicht mehr ausgeliefert wird.
