## Controls

cancel = Cancel
add = Add
create = Create
save = Save
accept = Save and accept
revert = Discard my edit
unsaved = not saved
rename = Rename
delete = Delete
edit-text = Edit
messages-label = Messages
name = Name
new-name = New name
name-how = A slash puts it into a folder, as in `policies/gift-cards`.
rename-how = Translations, agents and links follow. What is released stays as it is.
delete-how = Its translations are deleted too, and it is taken from every agent.

## A text

to-its-page = Back to its page
text-language = Language of the text
title-field = Title
description-field = Description: a model picks a linked file by this
tags-field = Tags, with commas between them
grants-field = The other teams, with commas between them
visibility = Who may see it
visibility-org = Everyone
visibility-team = The owner and chosen teams
visibility-private = Only the owner
preview = On its page
effect = What your edit does
agents-changed = Agents that change
fix = Mend
restored = Your unsaved edit is back.
conflict = Someone else has changed this text
conflict-how = Nothing has been overwritten. Copy into your text what should stay, or take theirs.
their-text = The saved text
my-text = Your text
difference = What yours would change
keep-mine = Go on with my text
take-theirs = Take the saved text

## Translating

original = Original
original-title = Title of the original
original-description = Description of the original
translation = Translation
since-pin-unknown = The original has changed since this was accepted. The earlier version is not in git, so compare the whole text.
draft-translation = Have the assistant draft it
drafted = This is the assistant’s draft. It stays unpinned until you accept it.

## An agent's files

order = Order
move-up = Move up
move-down = Move down
another-file = Another file
read-tool-on = Turn the read tool on
read-tool-off = Turn the read tool off
read-tool-is-on = The model can read its linked files.
read-tool-is-off = The model cannot read linked files.

## Asking

try-it = Try it
assistant = Assistant
agent-and-model = Agent and model
values = Variables, and what the agent’s tools answer
tool-result = Answer of { $tool }
question = Question
ask = Ask
ask-how = The agent is asked twice: with your edit, saved or not, and without it. Its provider charges for both.
with-edit = With your edit
as-in = Now in { $environment }
as-saved = As it is saved
has-read = Read:
has-read-nothing = It read no file.
has-called = Called:
has-handed-off = Handed to:
answer-cost = The answer cost { $amount }.
answer-refused = refused
answer-cut-off = cut off
question-name = Name for this question
must-say = The answer must say (optional)
keep-question = Keep as a saved question
start-over = New conversation

## The assistant and its proposals

improve = Improve with the assistant
wish = What should be better?
with-translations = Translations too
propose = Write a proposal
improve-how = The agent’s model gets this text, your wish, the usage figures and the conversation. Nothing changes until you apply its proposal.
run-evals = Run the evals
apply = Apply
discard = Discard

## Sending for review

review = Send for review
review-lead = Your saved changes go to your team as a branch of their own. Your other work stays as it is.
unsaved-edits = Edits that are not saved
file-is-gone = The file is gone. Copy what you need.
generated-files = The files that katalog keeps in step with these
code-unknown-file = An agent names a file that is missing.
files-to-send = Files to send
what-changes = What changes
nothing-to-send = There are no changes to send.
nothing-chosen = Tick the files that you want to send.
parcel-broken = With only these files, the project would have errors. Tick those that belong with them.
sentence = What have you changed, and why? One sentence will do.
send = Send
sent = Sent
sent-branch = Your changes are in this branch:
open-pull-request = Open the pull request
no-forge = Ask a colleague to review that branch. With `edit_url` in `katalog.yaml`, a link would stand here.
no-repository = Your edits are saved. To send them, this folder has to be a git repository, and git has to be installed.
no-commit = Your edits are saved. To send them, the repository needs a first commit.
no-remote = Your edits are saved. To send them, the repository needs a remote: `git remote add origin ADDRESS`.
no-author = Your edits are saved. To send them, git has to know who you are: set `user.name` and `user.email` with `git config`.
report-outdated = Nothing was sent, since the files have changed. Read the report again.
sentence-missing = Write one sentence about your change.
not-pushed = The branch could not be sent. Your edits are still saved.

## What has been done

saved = Saved.
saved-and-hidden = Saved. The text is restricted now, so this site no longer shows it.
saved-but-overridden = Saved. An environment has a setting of its own for this file, which still holds there.
accepted = Saved and accepted. The translation is current.
created = The file has been created.
renamed = Renamed.
deleted = Deleted.
question-kept = The question is now one of the agent’s evals.
proposed = The proposal waits for your decision.
applied = The proposal has been applied.
discarded = The proposal has been discarded.
check-passed = The evals have passed.
check-failed = Some evals have failed.
check-open = Some saved questions could not be asked, so there is no verdict.
check-empty = The agents that this reaches have no evals to run.

## Why nothing was done

no-token = To edit, open the address that `katalog serve --edit` has printed. It changes with each start. Your edit is kept.
no-server = katalog does not answer. Start it again with `katalog serve --edit`. Your edit is kept.
too-long = The text is too long.
refused = That could not be done.
gone = That has been renamed, deleted or restricted in the meantime.
would-break = Nothing was saved, since the project would then have errors.
has-errors = An error has to be mended first.
not-written = The file could not be written.
touches-restricted = Nothing was saved, since this would also change something that you may not see here.
not-granted = The owner of this agent may not see this file.
bad-name = This name is taken, or cannot be used.
not-renamed = It cannot be renamed like that.
not-deleted = It cannot be deleted yet. What is released has to be taken out of that release first.
original-changed = Nothing was saved, since the original has changed again. Read it, and then accept.
empty-translation = A translation needs a text.
reads-as-settings = Nothing was saved: the lines between `---` at the start would be read as settings. Use the fields for those.
no-key = The model cannot be reached, since katalog was started without its key.
needs-values = The agent needs a value. Enter it under “Variables, and what the agent’s tools answer”, and ask again.
no-answer = The model has given no usable answer.
not-there = The agent does not run here in this language.
asks-restricted = This agent is told things that you may not see here. Start katalog with `--audience` and its team to ask it.
nothing-to-improve = The assistant has changed nothing.
older-revision = Nothing was done, since the proposal is no longer the one that this page showed. Read it again.
failed-before = This proposal has failed its evals. Have it rewritten, or run them again.
