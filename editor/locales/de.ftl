## Controls

cancel = Abbrechen
add = Hinzufügen
create = Anlegen
save = Speichern
accept = Speichern und bestätigen
revert = Änderung verwerfen
unsaved = nicht gespeichert
rename = Umbenennen
delete = Löschen
edit-text = Bearbeiten
messages-label = Meldungen
name = Name
new-name = Neuer Name
name-how = Mit einem Schrägstrich kommt die Datei in einen Ordner, etwa `policies/gift-cards`.
rename-how = Übersetzungen, Agenten und Links ziehen mit. Was freigegeben ist, bleibt unverändert.
delete-how = Übersetzungen werden mit gelöscht, und kein Agent verwendet den Eintrag weiter.

## A text

to-its-page = Zurück zur Seite
text-language = Sprache des Textes
title-field = Titel
description-field = Beschreibung: Danach wählt ein Modell verlinkte Dateien aus
tags-field = Schlagwörter, durch Kommas getrennt
grants-field = Die weiteren Teams, durch Kommas getrennt
visibility = Sichtbar für
visibility-org = alle
visibility-team = Zuständige und weitere Teams
visibility-private = nur die Zuständigen
preview = Vorschau
effect = Was die Änderung bewirkt
agents-changed = Betroffene Agenten
fix = Korrigieren
restored = Ihre ungespeicherte Änderung ist wiederhergestellt.
conflict = Der Text wurde inzwischen anderswo geändert
conflict-how = Es wurde nichts überschrieben. Übertragen Sie in Ihren Text, was bleiben soll, oder übernehmen Sie den anderen.
their-text = Der gespeicherte Text
my-text = Ihr Text
difference = Was Ihr Text ändern würde
keep-mine = Mit meinem Text weiterarbeiten
take-theirs = Gespeicherten Text übernehmen

## Translating

original = Original
original-title = Titel des Originals
original-description = Beschreibung des Originals
translation = Übersetzung
since-pin-unknown = Das Original hat sich seit der letzten Bestätigung geändert. Die frühere Fassung liegt nicht in Git. Vergleichen Sie daher den ganzen Text.
draft-translation = Vom Assistenten entwerfen lassen
drafted = Das ist der Entwurf des Assistenten. Er bleibt ohne Abgleich, bis Sie ihn bestätigen.

## An agent's files

order = Reihenfolge
move-up = Nach oben
move-down = Nach unten
another-file = Weitere Datei
read-tool-on = Lese-Tool einschalten
read-tool-off = Lese-Tool ausschalten
read-tool-is-on = Das Modell kann verlinkte Dateien lesen.
read-tool-is-off = Das Modell kann keine verlinkten Dateien lesen.

## Asking

try-it = Ausprobieren
assistant = Assistent
agent-and-model = Agent und Modell
values = Variablen und Antworten der Tools
tool-result = Antwort von { $tool }
question = Frage
ask = Fragen
ask-how = Der Agent wird zweimal gefragt: mit Ihrer Änderung, auch ungespeichert, und ohne sie. Der Anbieter berechnet beide Antworten.
with-edit = Mit Ihrer Änderung
as-in = Derzeit in { $environment }
as-saved = Mit dem gespeicherten Text
has-read = Gelesen:
has-read-nothing = Keine Datei gelesen.
has-called = Aufgerufen:
has-handed-off = Übergeben an:
answer-cost = Die Antwort hat { $amount } gekostet.
answer-refused = verweigert
answer-cut-off = abgeschnitten
question-name = Name für diese Frage
must-say = Muss in der Antwort stehen (optional)
keep-question = Als Testfrage speichern
start-over = Neues Gespräch

## The assistant and its proposals

improve = Mit dem Assistenten verbessern
wish = Was soll besser werden?
with-translations = Auch die Übersetzungen
propose = Vorschlag schreiben
improve-how = Das Modell des Agenten erhält diesen Text, Ihren Wunsch, die Nutzungszahlen und das Gespräch. Erst wenn Sie den Vorschlag übernehmen, ändert sich etwas.
run-evals = Evals ausführen
apply = Übernehmen
discard = Verwerfen

## Sending for review

review = Zur Prüfung senden
review-lead = Ihre gespeicherten Änderungen gehen als eigener Branch an Ihr Team. Ihre übrige Arbeit bleibt unberührt.
unsaved-edits = Nicht gespeicherte Änderungen
file-is-gone = Die Datei gibt es nicht mehr. Kopieren Sie, was Sie brauchen.
generated-files = Die Dateien, die katalog dazu nachführt
code-unknown-file = Ein Agent nennt eine Datei, die fehlt.
files-to-send = Zu sendende Dateien
what-changes = Was sich ändert
nothing-to-send = Es gibt keine Änderungen zu senden.
nothing-chosen = Wählen Sie die Dateien aus, die Sie senden möchten.
parcel-broken = Mit diesen Dateien allein hätte das Projekt Fehler. Wählen Sie auch die aus, die dazugehören.
sentence = Was haben Sie geändert, und warum? Ein Satz genügt.
send = Senden
sent = Gesendet
sent-branch = Ihre Änderungen liegen in diesem Branch:
open-pull-request = Pull Request öffnen
no-forge = Bitten Sie jemanden, diesen Branch zu prüfen. Mit `edit_url` in `katalog.yaml` stünde hier ein Link.
no-repository = Ihre Änderungen sind gespeichert. Zum Senden muss Git installiert und dieser Ordner ein Git-Repository sein.
no-commit = Ihre Änderungen sind gespeichert. Zum Senden braucht das Repository einen ersten Commit.
no-remote = Ihre Änderungen sind gespeichert. Zum Senden fehlt dem Repository ein Remote: `git remote add origin ADRESSE`.
no-author = Ihre Änderungen sind gespeichert. Zum Senden muss Git wissen, wer Sie sind: Setzen Sie `user.name` und `user.email` mit `git config`.
report-outdated = Nichts wurde gesendet, weil sich die Dateien geändert haben. Lesen Sie den Bericht noch einmal.
sentence-missing = Beschreiben Sie Ihre Änderung in einem Satz.
not-pushed = Der Branch ließ sich nicht senden. Ihre Änderungen bleiben gespeichert.

## What has been done

saved = Gespeichert.
saved-and-hidden = Gespeichert. Der Text ist jetzt vertraulich und erscheint hier nicht mehr.
saved-but-overridden = Gespeichert. Eine Umgebung hat für diese Datei eine eigene Einstellung, die dort weiter gilt.
accepted = Gespeichert und bestätigt. Die Übersetzung ist aktuell.
created = Die Datei ist angelegt.
renamed = Umbenannt.
deleted = Gelöscht.
question-kept = Die Frage gehört jetzt zu den Evals des Agenten.
proposed = Der Vorschlag wartet auf Ihre Entscheidung.
applied = Der Vorschlag ist übernommen.
discarded = Der Vorschlag ist verworfen.
check-passed = Die Evals sind bestanden.
check-failed = Nicht alle Evals sind bestanden.
check-open = Einige Testfragen ließen sich nicht stellen, daher gibt es kein Ergebnis.
check-empty = Für die betroffenen Agenten gibt es keine Evals.

## Why nothing was done

no-token = Öffnen Sie zum Bearbeiten die Adresse, die `katalog serve --edit` ausgegeben hat. Sie ändert sich bei jedem Start. Ihre Änderung bleibt erhalten.
no-server = katalog antwortet nicht. Starten Sie es mit `katalog serve --edit` neu. Ihre Änderung bleibt erhalten.
too-long = Der Text ist zu lang.
refused = Das war nicht möglich.
gone = Das wurde inzwischen umbenannt, gelöscht oder als vertraulich eingestuft.
would-break = Nichts wurde gespeichert, weil das Projekt sonst Fehler hätte.
has-errors = Zuerst muss ein Fehler behoben werden.
not-written = Die Datei ließ sich nicht schreiben.
touches-restricted = Nichts wurde gespeichert, weil sich dabei auch etwas ändern würde, das Sie hier nicht sehen dürfen.
not-granted = Das Team dieses Agenten darf die Datei nicht sehen.
bad-name = Dieser Name ist vergeben oder nicht zulässig.
not-renamed = So lässt es sich nicht umbenennen.
not-deleted = Es lässt sich noch nicht löschen. Was freigegeben ist, muss erst aus der Freigabe genommen werden.
original-changed = Nichts wurde gespeichert, weil sich das Original erneut geändert hat. Lesen Sie es, und bestätigen Sie dann.
empty-translation = Eine Übersetzung braucht einen Text.
reads-as-settings = Nichts wurde gespeichert: Die Zeilen zwischen `---` am Anfang würden als Einstellungen gelesen. Nutzen Sie dafür die Felder.
no-key = Das Modell ist nicht erreichbar, weil katalog ohne den Schlüssel dafür gestartet wurde.
needs-values = Dem Agenten fehlt ein Wert. Tragen Sie ihn unter „Variablen und Antworten der Tools“ ein, und fragen Sie erneut.
no-answer = Das Modell hat keine brauchbare Antwort gegeben.
not-there = In dieser Sprache läuft der Agent hier nicht.
asks-restricted = Dieser Agent erhält Inhalte, die Sie hier nicht sehen dürfen. Starten Sie katalog mit `--audience` und seinem Team, um ihn zu fragen.
nothing-to-improve = Der Assistent hat nichts geändert.
older-revision = Nichts ist geschehen, weil der Vorschlag nicht mehr dem entspricht, den diese Seite gezeigt hat. Lesen Sie ihn noch einmal.
failed-before = Dieser Vorschlag hat die Evals nicht bestanden. Lassen Sie ihn neu schreiben, oder führen Sie die Evals erneut aus.
