## Whole site

language-name = English
site-title = Context catalogue
skip = Skip to content
sections = Sections
pages = Pages
built-with = Built with katalog
audience = Edition for the team { $team }
theme-auto = Colours: automatic
theme-light = Colours: light
theme-dark = Colours: dark
copy = Copy
copied = Copied
close = Close
not-found = This page does not exist.
to-catalogue = Go to the catalogue

## Sections

nav-context = Context
nav-agents = Agents
nav-bindings = Bindings
nav-skills = Skills
nav-docs = Docs
nav-translations = Translations
nav-health = Health
title-context = Context files
title-agents = Agents
title-bindings = Bindings
title-skills = Skills
title-docs = Docs
title-translations = Translations
title-health = Health
title-proposals = Proposals
lead-context = What our agents know, who gets each text, and what it costs.
lead-agents = What each agent is told before a conversation starts.
lead-bindings = Which file reaches which agent, and how.
lead-skills = Procedures that a model loads when a task calls for them.
lead-docs = Pages for people. No agent gets them.
lead-translations = Which texts are up to date in which language. Those that need work come first.
lead-health = What the checks found when this site was built.
lead-proposals = Changes that wait for a decision.
kind-context = Context file
kind-agents = Agent
kind-skills = Skill
kind-docs = Docs

## Numbers. $count picks the plural form; $number is the same, formatted.

dollars = ${ $number }
percent = { $number }%
per-turn = { $tokens } a turn
count-context =
    { $count ->
        [one] { $number } file
       *[other] { $number } files
    }
count-agents =
    { $count ->
        [one] { $number } agent
       *[other] { $number } agents
    }
count-skills =
    { $count ->
        [one] { $number } skill
       *[other] { $number } skills
    }
count-docs =
    { $count ->
        [one] { $number } page
       *[other] { $number } pages
    }
count-tokens =
    { $count ->
        [one] { $number } token
       *[other] { $number } tokens
    }
count-more = and { $number } more
count-restricted-files =
    { $count ->
        [one] { $number } restricted file
       *[other] { $number } restricted files
    }
count-restricted-skills =
    { $count ->
        [one] { $number } restricted skill
       *[other] { $number } restricted skills
    }
count-proposals =
    { $count ->
        [one] { $number } proposal waits for a decision
       *[other] { $number } proposals wait for a decision
    }
count-reached =
    { $count ->
        [one] changes { $number } agent
       *[other] changes { $number } agents
    }

## Labels

file = File
files = Files
tokens = Tokens
mode = Mode
owner = Owner
tag = Tag
tags = Tags
format = Format
model = Model
language = Language
languages = Languages
environments = Environments
encoding = Counted in
all = All
of = of
flag-restricted = restricted
flag-disabled = switched off
flag-unused = unused
flag-draft = draft
flag-over-budget = over budget

## Modes. The first three are the words of a manifest.

mode-inject = inject
mode-link = link
mode-off = off
mode-paths = by path
mode-disabled = off for all
mode-unreachable = link, unreachable
on-demand = on demand
preloaded = preloaded
meaning-inject = in the prompt on every turn
meaning-link = read when the model asks for it
meaning-paths = loaded for matching files
meaning-off = listed, but not delivered

## Lists

read-first = Read first:
filter = Filter
filter-placeholder = Name, title or description
sort = Sort by
sort-name = Name
sort-tokens = Most tokens
sort-carriers = Most agents
only-unused = Unused
only-stale = Stale translation
clear-filters = Clear filters
show-more = Show more
no-matches = Nothing matches these filters.
no-files = There are no context files here yet.

## Search. A query word also matches without one of the endings.

search = Search
search-placeholder = Search files, agents, skills and docs
search-hint = ↑ ↓ to choose, Enter to open, Esc to close
search-found = Results:
search-none = Nothing found.
search-failed = The search index could not be loaded.
search-endings = s es e ed ing
search-verb-endings = e s es ed ing ion ions ation ations er ers al ly ment ments
search-alternations = y/i pp/p tt/t nn/n gg/g dd/d ll/l ild/ilt end/ent
search-particles = { "" }
search-infixes = { "" }
search-joints = { "" }
search-fillers = a an and are at be by can do does for from how i in is it my of on or the to what when where which who why with

## A text's page

contents = On this page
rendered = Text
exact-text = As the model gets it
edit = Edit source
plain-text = Plain text
add-to-agent = Add to an agent
add-to-agent-how = Run this in the project’s folder, with the agent’s id in place of AGENT.
loaded-for = Loaded for
who-gets-it = Who gets it
no-agents = No agent that is shown here carries this.
injecting-agents = Agents that inject it
all-turns = Tokens for one turn of each
all-turns-price = 1,000 turns of each, uncached
never-injected = No published agent that is shown here injects this file.
skill-files-when = The model reads these only when it asks for them.
notice-missing = This text has not been translated, so you see the original.
notice-stale = The original has changed since this was translated. Agents get the original until the translation is brought up to date.
notice-stale-doc = The original has changed since this was translated.
notice-table-cut = The table shows only the first rows. The plain text has all of them.
read-original = Read the original
task-done = done
task-open = to do
footnote-back = Back to the text
callout-note = Note
callout-tip = Tip
callout-important = Important
callout-warning = Warning
callout-caution = Caution
callout-danger = Danger
callout-info = Info
callout-abstract = Summary
callout-success = Success
callout-question = Question
callout-failure = Failure
callout-bug = Bug
callout-example = Example
callout-quote = Quote

## An agent's page

cost = What it costs
budget = Token budget
every-turn = Tokens every turn
tokens-on-demand = Tokens on demand
at-start = Tokens at the start
at-worst = Tokens at worst
at-worst-means = At worst, every rule and every skill is loaded too.
price-uncached = 1,000 turns
price-cached = With caching
price-means = Prices cover the prompt, the tools and what the provider adds, but not the conversation.
prices-date = They are those of { $date }.
cached-means = “With caching” assumes that the cache is written once in 1,000 turns, or in a month as often as it expires while idle.
price-changes = From { $date }, 1,000 turns will cost { $price }.
no-price = No price is known for this model.
per-month = A month
turns-a-month = Turns a month
per-month-cached = A month, with caching
usage = Real usage
made-up = made-up figures
calls = Calls
conversations = Conversations
from-cache = Input from the cache
real-cost = Real cost
estimated-cost = Estimate for these calls
calls-by-day = Calls by day
from-to = { $from } to { $to }
period = Period
usage-means = The real cost is at list prices, and includes the conversation so far and the output. The estimate covers only the start of each turn, with caching.
usage-unpriced = Calls that are left out of the cost for lack of tokens or a price: { $calls }.
answered-by = Digest that answered
last-seen = Last seen
ships-now = ships now
reads = How often it is read
times-read = Reads
not-recorded = not recorded
flag-never-read = never read
only-never-read = Never read
month-by-owner = What the agents of each owner cost a month
tokens-by-model = Tokens on each model:
provider-adds = Added by the provider
measured = measured
reconstructed = reconstructed
assumed = assumed
estimate = estimate
uncalibrated = uncalibrated
basis-exact = Counts are exact, in the tokenizer { $tokenizer }.
basis-measured = The provider counted this very request. The parts are katalog’s own figures.
basis-reconstructed = The provider does not publish all that it counts. These figures follow a reconstruction that fits recorded requests.
basis-assumed = ≈ marks a count in the tokenizer { $tokenizer }, which this model is only assumed to use.
basis-estimate = ≈ marks an estimate, as the model’s tokenizer or what its provider adds is not known exactly. Prices and limits use the top of the range.
basis-uncalibrated = ≈ marks a count in { $encoding } that stands in for this model’s own. The real one may be well above it.
instructions = Instructions
skill-list = Lists of skills, agents and rules
framing = Tags and framing
tool-definitions = Tool definitions
window = Context window
zone-green = Plenty of room
zone-yellow = Getting tight
zone-red = Too full
gauge-summary = A turn starts with { $share } of { $window } tokens. That leaves { $room } for the conversation before it is compacted.
effective-limit = Effective limit
compaction = Compaction
knowledge = Knowledge
skills-when = The model sees a skill’s name and description when it lists its skills, and its steps only when a task calls for them.
skills-when-listed = Every skill’s name and description is in the prompt on every turn. Its steps load only when a task calls for them.
knowledge-when = These collections are searched, not read. The model sees only the passages that a search returns.
prompt = Prompt
whole-prompt = The whole prompt
notice-prompt-cut = This prompt is long, so only its start is shown here.
notice-other-bundle = This agent has no bundle in this language. The figures and the prompt are those of its { $language } bundle.

## Bindings, translations and health

download-csv = Download as CSV
matrix-paged = Each page shows a run of files with agents that bind them. The totals and the CSV cover everything.
status-original = original
status-current = current
status-unpinned = unpinned
status-stale = stale
status-missing = missing
meaning-current = made from the present original
meaning-unpinned = in use, but a change to the original would go unnoticed
meaning-stale = the original has changed, and agents get that
meaning-missing = the original stands in
level-error = error
level-warning = warning
level-note = note
no-findings = The checks found nothing.

## Proposals

all-proposals = All proposals
revision = revision
evidence = Evidence
change = Change
impact = Impact
decide = To review and decide
notice-diff-cut = The change is long, so only its start is shown.
evals-passed = evals passed
evals-failed = evals failed
notice-makes-stale = This change makes these translations stale: { $languages }. Until they are brought up to date, agents get the original instead, so a lower count below is no saving.
month-more = Together, the agents cost { $amount } more a month.
month-less = Together, the agents cost { $amount } less a month.
ships-on-merge = Ships as soon as it is merged: { $environments }.
ships-on-promotion = Ships only once it is promoted: { $environments }.
falls-back = gets the { $language } text

## Variables, tools, hand-offs and environments

variables = Variables
variable = Variable
variables-when = The runtime fills these in for each conversation. Counts use the example.
example = Example
default = Default
required = none; required
tools = Tools
tool = Tool
added-tools = Added by katalog, for reading and for hand-offs
optional = optional
parameters = Parameters
shared-with = Also used by
handoffs = Hand-offs
handed-from = Takes conversations from
hands-to = Hands conversations to
suffix = Suffix
messages = Example turns
messages-when = The model gets these before each conversation, to see how to answer.
role-user = User
role-assistant = Agent
extends = Extends
extended-by = Extended by
variant = Variant
output-schema = Schema of the answer
mode-instructions = instructions
notice-instructions-stale = The source of the instructions has changed since they were translated, so this agent gets the source text.
nav-environments = Environments
title-environments = Environments
lead-environments = Where each agent runs, and whether what runs there is up to date.
standing-follows = follows the sources
standing-current = current
standing-behind = behind
standing-unreleased = not released
standing-means-follows = Every change ships here as soon as it is merged.
standing-means-current = The release is what the sources say.
standing-means-behind = The sources have changes that wait for a promotion.
standing-means-unreleased = The agent ships here only once it is promoted.
promotion-changes = What a promotion would change
shown-for = Shown for
the-sources = sources
no-agents-here = No agent gets this file here, but one does in another environment.
overridden = Overridden
usually = Usually
older-text = { $environment } still ships an older text to { $agents }. These are the edits since:
older-text-withheld = The released text is not shown, since some of its lines may stand in a restricted file by now.
exact-text-released = As the model gets it (older release)
export-outdated = Exported text, withheld until the export is renewed
change-added = added
change-modified = changed
change-removed = removed
something-restricted = Something restricted
count-restricted-agents =
    { $count ->
        [one] { $number } restricted agent
       *[other] { $number } restricted agents
    }

## Coding tools, repositories and packages

repeats = Sent a second time
exported = Written by katalog export
repository = Repository
this-folder = This folder
coding-tool = Tool
findings = Warnings
package = Package
packages = Packages
notice-package = This text belongs to a package. Change it where it comes from:
notice-copilot = This is what Copilot's command line sends. In VS Code, Copilot also loads `.claude/CLAUDE.md`, reads instructions without `applyTo` only when it needs them, and takes neither `GEMINI.md` nor imports. A nested `AGENTS.md` needs a setting there.
notice-not-run = What this tool loads was read from its source code. What it puts around the files is a guess.

## The handbook, history and editing

handbook = Contents
all-pages = All pages
crumbs = You are here
neighbours = Previous and next page
previous = Previous
next = Next
all-folders = All folders
by-folder = Browse by folder
options = Options
filters-failed = The filters could not load their data. Reload the page, or clear the filters.
diagram = A diagram. Its source follows.
diagram-source = Source of the diagram
diagram-enlarge = Enlarge the diagram
nav-changes = Changes
title-changes = Recent changes
lead-changes = Who changed what, and which agents carry those texts today.
history = History
last-changed = Last changed
changed = Changed:
deleted = Deleted:
settings-changed = The project’s settings changed.
reaches = Reaches:
new-file = New context file
create-translation = Create this translation
create-pin = Then add its pin
update-translation = Bring this translation up to date
edit-translation = Edit the translation
changed-since-pin = This is what has changed in the original:
new-pin = Once the translation says the same, put this line in place of the old one in its settings.
notice-undelivered = No agent that is shown here gets this text in this language. They get the { $language } text, as the second tab shows.
restricted-files = Restricted files
meaning-draft = A draft is not shipped. Its figures say what it would cost.
meaning-restricted = A restricted file has no row here, but it counts towards the totals.

## What each kind of diagnostic means, on the health page

code-other = Something here could not be read as it was meant. The details are in English.
code-credential = A text holds what looks like a password or a key. Remove it, and have it replaced.
code-merge-conflict = A merge has left both versions in a text. Choose one.
code-lfs-pointer = Git LFS has left a placeholder where the file should be.
code-invalid-data = A JSON, YAML or CSV file is damaged, so a model may misread it.
code-misplaced-settings = Settings do not stand at the top of their file, so they count as text.
code-missing-variable = A prompt has a variable in one language that it lacks in another.
code-handoff-language = An agent hands conversations to one that lacks their language.
code-foreign-format = A request body is in the format of another provider than the model’s.
code-broken-handoff = An agent hands conversations to one that cannot take them.
code-unsupported-parameter = An agent sets a parameter that its provider does not have.
code-unused-variable = A variable is declared, but no text uses it.
code-early-variable = A variable stands early in a prompt, so all that follows is paid for without the cache.
code-unused-release = No release holds this text any more.
code-mixed-versions = Agents in one environment have different versions of a text, and may contradict each other.
code-old-release-format = The releases are stored in an old format, which repeats each text.
code-outdated-export = The files of the coding tools are older than their sources.
code-outdated-codeowners = The review rules in `CODEOWNERS` do not match the owners of the files.
code-empty-text = A file or a translation is empty.
code-ignored-file = A file lies in the project, but katalog does not read it.
code-ignored-setting = A setting has no effect, perhaps because it is misspelt.
code-empty-pattern = A pattern in a manifest matches no file.
code-missing-instructions = An agent has no instructions in one of its languages.
code-missing-description = A model chooses linked files and skills by their descriptions, and these have none.
code-missing-model = An agent names no model, but its request needs one.
code-retired-model = The provider has retired an agent’s model, or has said that it will.
code-refused-format = An agent’s model would refuse a request that is written for it.
code-unreachable-file = A file is linked to an agent that has no tool to read it.
code-stale-translation = The original has changed since it was translated. Until the translation catches up, agents get the original.
code-over-effective-limit = A prompt is longer than its model handles well.
code-broken-link = A link or an image leads nowhere.
code-broken-diagram = A diagram has an error or is too large, so its page shows it as code.
code-unknown-markup = A docs page has markup that katalog does not understand. Its text and its links are kept.
code-restricted-link = A link leads to something that not all of its readers may see.
code-heading-ids-differ = A translation gives its headings other ids than the original, so links to them may fail.
code-pasted-copy = One paragraph stands in several places, where its copies can drift apart.
code-thin-description = A description says too little for a model to choose the file by.
code-same-description = Two files have the same description, so a model cannot tell them apart.
code-long-injected-file = A long file is paid for on every turn. Linking it may be cheaper.
code-hidden-characters = A text holds characters that a model reads and people do not see.
code-outdated-proposal = The file of a proposal has been changed or deleted since it was made.
code-never-loaded = A file was meant for a coding tool, which passes over it.
code-loaded-twice = A coding tool loads the same text twice, and it is paid for twice.
code-not-exported = A text does not reach the coding tools through the export.
code-broken-import = An import leads to no file, or its tool does not follow it.
code-tool-limit = A text is past a coding tool’s limit, so the tool cuts or drops it.
code-private-import = An import names a personal or restricted file, which is left out here.
code-no-history = The history could not be read from git, so pages show no dates.
code-refused-parameter = An agent sets a parameter that its model does not take.
code-unused-file = No agent gets this file.
code-unknown-model = katalog does not know this model, so it has no price and no window for it.
code-unpinned-translations = Some translations do not say which original they follow, so a change to it would go unnoticed.
code-unconfigured-language = A translation is in a language that this project does not have, so it is left out.
code-over-budget = A turn starts with more tokens than the agent’s budget allows.
code-over-window = A prompt does not fit into its model’s context window.
code-unclear-layout = Files in folders named after languages look like translations, but count as separate texts.
code-unclear-visibility = It is not clear who may see a file, so it is kept from everyone.
code-often-read-file = Nearly every conversation reads a linked file, so injecting it would cost less.
code-never-read-file = No recorded conversation has read a linked file or a skill.
code-wanted-file = Models keep asking for a file that does not exist.
code-cache-missed = An agent seldom hits the provider’s cache.
code-unshipped-digest = A runtime still answers with a bundle that is no longer shipped.
