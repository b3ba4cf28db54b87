# Windows and min_cache are in tokens, and prices in US dollars per million tokens. cache_write is for five minutes.
# scripts/refresh_models.py takes prices, windows, tiers, dates and most limits on parameters from the `sources`; docs/models.md explains each key.
# The rest is from the providers' pricing, caching and deprecation pages, and from tiktoken and google-genai.
# Claude 5.6 has its limits from pydantic-ai 2.85 and Bedrock's model cards, and its min_cache from Claude 5.5.
# Before GPT-5.6, a cache may last up to a day but need not, so it gets the 30 minutes of later models.
# Rows with `effective` take it and the window from Careti's manual. Where Google states no min_cache, it is taken as 4096.
date: 2026-12-31
sources: litellm 1.115.1, genai-prices 0.4.2
# Tokens per o200k_base token. Each range also holds for the data files and the code that were measured.
tokenizers:
  gemini: {en: [1.03, 1.28], de: [1.03, 1.28], pl: [0.95, 1.28]}
  qwen: {en: [0.97, 1.26], de: [0.97, 1.26], pl: [0.97, 1.26]}
  deepseek: {en: [1.00, 1.12], de: [1.00, 1.18], pl: [1.00, 1.12]}
  llama3: {en: [0.97, 1.11], de: [0.97, 1.20], pl: [0.97, 1.18]}
  llama4: {en: [0.90, 1.02], de: [0.90, 1.02], pl: [0.83, 1.02]}
  mistral: {en: [1.01, 1.25], de: [1.01, 1.25], pl: [1.01, 1.25]}
models:
  gpt-4:
    provider: openai
    tokenizer: cl100k_base
    overhead: &gpt4 {message: 7, system: 4, tools: 0, chat_tools: 4}
    window: 8192
    price: {input: 30, output: 60}
    shutdown: 2026-10-23
    successor: gpt-5.6-sol
    max_output: 4096
    efforts: []
  gpt-4-turbo:
    provider: openai
    tokenizer: cl100k_base
    overhead: *gpt4
    window: 128000
    price: {input: 10, output: 30}
    shutdown: 2026-10-23
    successor: gpt-5.6-sol
    max_output: 4096
    efforts: []
  gpt-4o:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt4
    window: 128000
    effective: 100000
    min_cache: 1024
    price: {input: 2.5, cached: 1.25, output: 10}
    shutdown: 2027-01-14
    successor: gpt-6-luna
    max_output: 16384
    efforts: []
  gpt-4o-mini:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt4
    window: 128000
    min_cache: 1024
    price: {input: 0.15, cached: 0.075, output: 0.6}
    shutdown: 2027-01-14
    successor: gpt-6-luna
    max_output: 16384
    efforts: []
  gpt-4.1:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt4
    window: 1047576
    min_cache: 1024
    price: {input: 2, cached: 0.5, output: 8}
    shutdown: 2027-01-14
    successor: gpt-6-luna
    cache_minutes: 30
    max_output: 32768
    efforts: []
  gpt-4.1-mini:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt4
    window: 1047576
    min_cache: 1024
    price: {input: 0.4, cached: 0.1, output: 1.6}
    shutdown: 2027-01-14
    successor: gpt-6-luna
    max_output: 32768
    efforts: []
  gpt-4.1-nano:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt4
    window: 1047576
    min_cache: 1024
    price: {input: 0.1, cached: 0.025, output: 0.4}
    shutdown: 2026-10-23
    successor: gpt-5.6-luna
    max_output: 32768
    efforts: []
  o3:
    provider: openai
    tokenizer: o200k_base
    overhead: &gpt5 {message: 6, system: 4, tools: 6, chat_tools: 86}
    window: 200000
    min_cache: 1024
    price: {input: 2, cached: 0.5, output: 8}
    shutdown: 2026-12-11
    successor: gpt-6.2-sol
    max_output: 100000
    efforts: [low, medium, high]
    sampling: without-reasoning
  o3-mini:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt5
    min_cache: 1024
    window: 200000
    price: {input: 1.1, cached: 0.55, output: 4.4}
    shutdown: 2026-10-23
    successor: gpt-5.6-sol
    max_output: 100000
    efforts: [low, medium, high]
    sampling: without-reasoning
  o4-mini:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt5
    window: 200000
    min_cache: 1024
    price: {input: 1.1, cached: 0.275, output: 4.4}
    shutdown: 2026-10-23
    successor: gpt-5.6-terra
    max_output: 100000
    efforts: [low, medium, high]
    sampling: without-reasoning
  gpt-5:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt5
    window: 272000
    min_cache: 1024
    price: {input: 1.25, cached: 0.125, output: 10}
    shutdown: 2026-12-11
    successor: gpt-6.2-sol
    cache_minutes: 30
    max_output: 128000
    efforts: [minimal, low, medium, high]
    sampling: without-reasoning
  gpt-5-mini:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt5
    window: 272000
    min_cache: 1024
    price: {input: 0.25, cached: 0.025, output: 2}
    shutdown: 2026-12-11
    successor: gpt-6.1-terra
    cache_minutes: 30
    max_output: 128000
    efforts: [minimal, low, medium, high]
    sampling: without-reasoning
  gpt-5-nano:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt5
    window: 272000
    min_cache: 1024
    price: {input: 0.05, cached: 0.005, output: 0.4}
    shutdown: 2026-12-11
    successor: gpt-6-luna
    cache_minutes: 30
    max_output: 128000
    efforts: [minimal, low, medium, high]
    sampling: without-reasoning
  gpt-5-pro:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt5
    chat: refused
    min_cache: 1024
    window: 400000
    price: {input: 15, output: 120}
    shutdown: 2026-12-11
    successor: gpt-6.2-sol
    cache_minutes: 30
    max_output: 272000
    efforts: [high]
    sampling: without-reasoning
  gpt-5.1:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt5
    window: 272000
    min_cache: 1024
    price: {input: 1.25, cached: 0.125, output: 10}
    shutdown: 2027-04-01
    successor: gpt-6.2-sol
    cache_minutes: 30
    max_output: 128000
    efforts: [none, low, medium, high]
    default_effort: none
    sampling: without-reasoning
  gpt-5.2:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt5
    window: 272000
    min_cache: 1024
    price: {input: 1.75, cached: 0.175, output: 14}
    cache_minutes: 30
    max_output: 128000
    efforts: [none, low, medium, high, xhigh]
    default_effort: none
    sampling: without-reasoning
  gpt-5.3-codex:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt5
    chat: refused
    window: 272000
    min_cache: 1024
    price: {input: 1.75, cached: 0.175, output: 14}
    shutdown: 2027-04-01
    successor: gpt-6.2-sol
    cache_minutes: 30
    max_output: 128000
    efforts: [none, low, medium, high, xhigh]
    sampling: without-reasoning
  gpt-5.4:
    provider: openai
    tokenizer: o200k_base
    overhead: &gpt54 {message: 6, system: 4, tools: 22, chat_tools: 86}
    window: 1050000
    min_cache: 1024
    price: {input: 2.5, cached: 0.25, output: 15}
    chat: tools-without-reasoning
    min_output: 16
    cache_minutes: 30
    tier: {over: 272000, times: 2}
    max_output: 128000
    efforts: [none, low, medium, high, xhigh]
    default_effort: none
    sampling: without-reasoning
  gpt-5.4-mini:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt54
    window: 272000
    min_cache: 1024
    price: {input: 0.75, cached: 0.075, output: 4.5}
    chat: tools-without-reasoning
    min_output: 16
    cache_minutes: 30
    max_output: 128000
    efforts: [none, low, medium, high, xhigh]
    default_effort: none
    sampling: without-reasoning
  gpt-5.4-nano:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt54
    min_cache: 1024
    window: 272000
    price: {input: 0.2, cached: 0.02, output: 1.25}
    shutdown: 2027-04-01
    successor: gpt-6-luna
    chat: tools-without-reasoning
    min_output: 16
    cache_minutes: 30
    max_output: 128000
    efforts: [none, low, medium, high, xhigh]
    default_effort: none
    sampling: without-reasoning
  gpt-5.5:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt5
    window: 1050000
    min_cache: 1024
    price: {input: 5, cached: 0.5, output: 30}
    chat: tools-without-reasoning
    min_output: 16
    cache_minutes: 30
    tier: {over: 272000, times: 2}
    max_output: 128000
    efforts: [none, low, medium, high, xhigh]
    sampling: without-reasoning
  gpt-5.6-sol:
    aliases: [gpt-5.6]
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt54
    chat: tools-without-reasoning
    window: 922000
    min_cache: 1024
    price: {input: 5, cached: 0.5, cache_write: 6.25, output: 30}
    cache_breakpoint: true
    min_output: 16
    cache_minutes: 30
    tier: {over: 272000, times: 2}
    max_output: 128000
    efforts: [none, low, medium, high, xhigh]
    sampling: without-reasoning
  gpt-5.6-terra:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt54
    chat: tools-without-reasoning
    window: 922000
    min_cache: 1024
    price: {input: 2, cached: 0.2, cache_write: 2.5, output: 12}
    cache_breakpoint: true
    min_output: 16
    cache_minutes: 30
    tier: {over: 272000, times: 2}
    max_output: 128000
    efforts: [none, low, medium, high, xhigh]
    sampling: without-reasoning
  gpt-5.6-luna:
    provider: openai
    tokenizer: o200k_base
    overhead: *gpt54
    chat: tools-without-reasoning
    window: 922000
    min_cache: 1024
    price: {input: 0.2, cached: 0.02, cache_write: 0.25, output: 1.2}
    cache_breakpoint: true
    min_output: 16
    cache_minutes: 30
    tier: {over: 272000, times: 2}
    max_output: 128000
    efforts: [none, low, medium, high, xhigh]
    sampling: without-reasoning
  gpt-6-luna:
    provider: openai
    tokenizer: o200k_base
    assumed: true
    overhead: &gpt6 {message: [6, 7], system: 4, tools: [6, 22], chat_tools: [4, 86]}
    chat: tools-without-reasoning
    window: 922000
    min_cache: 1024
    price: {input: 0.1, cached: 0.01, cache_write: 0.125, output: 0.5}
    cache_breakpoint: true
    min_output: 16
    refuses: [stop]
    cache_minutes: 30
    tier: {over: 272000, times: 2}
    max_output: 128000
    efforts: [none, low, medium, high, xhigh, max]
    sampling: without-reasoning
  gpt-6-sol:
    provider: openai
    tokenizer: o200k_base
    assumed: true
    overhead: *gpt6
    chat: tools-without-reasoning
    min_cache: 1024
    window: 922000
    cache_breakpoint: true
    price: {input: 2, cached: 0.2, cache_write: 2.5, output: 10}
    min_output: 16
    refuses: [stop]
    cache_minutes: 30
    tier: {over: 272000, times: 2}
    max_output: 128000
    efforts: [none, low, medium, high, xhigh, max]
    sampling: without-reasoning
  gpt-6-astra:
    provider: openai
    tokenizer: o200k_base
    assumed: true
    overhead: *gpt6
    chat: no-tools
    min_cache: 1024
    window: 922000
    cache_breakpoint: true
    price: {input: 10, cached: 1, cache_write: 12.5, output: 50}
    min_output: 16
    refuses: [stop]
    cache_minutes: 30
    tier: {over: 272000, times: 2}
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    sampling: without-reasoning
  gpt-6.1-terra:
    provider: openai
    tokenizer: o200k_base
    assumed: true
    overhead: *gpt6
    chat: tools-without-reasoning
    window: 922000
    min_cache: 1024
    price: {input: 1, cached: 0.05, cache_write: 1.25, output: 5}
    cache_breakpoint: true
    min_output: 16
    refuses: [stop]
    cache_minutes: 30
    tier: {over: 272000, times: 2}
    max_output: 128000
    efforts: [none, low, medium, high, xhigh, max]
    sampling: without-reasoning
  gpt-6.1-sol:
    provider: openai
    tokenizer: o200k_base
    assumed: true
    overhead: *gpt6
    chat: no-tools
    min_cache: 1024
    window: 922000
    cache_breakpoint: true
    price: {input: 2, cached: 0.1, cache_write: 2.5, output: 10}
    min_output: 16
    refuses: [stop]
    cache_minutes: 30
    tier: {over: 272000, times: 2}
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    sampling: without-reasoning
  gpt-6.2-sol:
    provider: openai
    tokenizer: o200k_base
    assumed: true
    overhead: *gpt6
    chat: no-tools
    window: 922000
    min_cache: 1024
    price: {input: 2, cached: 0.1, cache_write: 2.5, output: 10}
    cache_breakpoint: true
    min_output: 16
    refuses: [stop]
    cache_minutes: 30
    tier: {over: 272000, times: 2}
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    sampling: without-reasoning
  gpt-6.2-astra:
    provider: openai
    tokenizer: o200k_base
    assumed: true
    overhead: *gpt6
    chat: no-tools
    min_cache: 1024
    window: 922000
    cache_breakpoint: true
    price: {input: 8, cached: 0.4, cache_write: 10, output: 40}
    min_output: 16
    refuses: [stop]
    cache_minutes: 30
    tier: {over: 272000, times: 2}
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    sampling: without-reasoning
  gpt-6.3-astra:
    provider: openai
    tokenizer: o200k_base
    assumed: true
    overhead: *gpt6
    chat: no-tools
    window: 922000
    min_cache: 1024
    price: {input: 8, cached: 0.4, cache_write: 10, output: 40}
    cache_breakpoint: true
    min_output: 16
    refuses: [stop]
    cache_minutes: 30
    tier: {over: 272000, times: 2}
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    sampling: without-reasoning
  claude-3-5-sonnet:
    aliases: [claude-sonnet-3-5]
    provider: anthropic
    tokenizer: claude-legacy
    overhead: {message: 7, tools: [286, 675]}
    window: 200000
    effective: 150000
    min_cache: 1024
    price: {input: 3, cached: 0.3, output: 15, cache_write: 3.75}
    shutdown: 2025-10-28
    successor: claude-sonnet-4-6
    efforts: []
    compaction: false
    refuses: [thinking_budget]
  claude-3-5-haiku:
    aliases: [claude-haiku-3-5]
    provider: anthropic
    tokenizer: claude-legacy
    overhead: {message: 7, tools: [286, 675]}
    window: 200000
    effective: 150000
    min_cache: 2048
    price: {input: 0.8, cached: 0.08, output: 4, cache_write: 1}
    shutdown: 2026-02-19
    successor: claude-haiku-4-5
    efforts: []
    compaction: false
    refuses: [thinking_budget]
  claude-sonnet-4-0:
    aliases: [claude-sonnet-4]
    provider: anthropic
    tokenizer: claude-legacy
    overhead: {message: 7, tools: 313}
    window: 200000
    min_cache: 1024
    price: {input: 3, cached: 0.3, output: 15, cache_write: 3.75}
    shutdown: 2026-06-15
    successor: claude-sonnet-4-6
    min_thinking: 1024
    efforts: []
    compaction: false
  claude-opus-4-0:
    aliases: [claude-opus-4]
    provider: anthropic
    tokenizer: claude-legacy
    overhead: {message: 7, tools: 313}
    window: 200000
    min_cache: 1024
    price: {input: 15, cached: 1.5, output: 75, cache_write: 18.75}
    shutdown: 2026-06-15
    successor: claude-opus-4-8
    min_thinking: 1024
    efforts: []
    compaction: false
  claude-opus-4-1:
    provider: anthropic
    tokenizer: claude-legacy
    overhead: {message: 7, tools: 313}
    window: 200000
    min_cache: 1024
    price: {input: 15, cached: 1.5, output: 75, cache_write: 18.75}
    shutdown: 2026-08-05
    successor: claude-opus-4-8
    sampling: either
    min_thinking: 1024
    efforts: []
    compaction: false
  claude-haiku-4-5:
    provider: anthropic
    tokenizer: claude-legacy
    overhead: {message: 7, tools: 496}
    window: 200000
    min_cache: 4096
    price: {input: 1, cached: 0.1, cache_write: 1.25, output: 5}
    sampling: either
    min_thinking: 1024
    regional: 1.1
    max_output: 64000
    efforts: []
    compaction: false
  claude-sonnet-4-5:
    provider: anthropic
    tokenizer: claude-legacy
    overhead: {message: 7, tools: 496}
    window: 200000
    min_cache: 1024
    price: {input: 3, cached: 0.3, cache_write: 3.75, output: 15}
    shutdown: 2026-11-30
    successor: claude-sonnet-5-5
    sampling: either
    min_thinking: 1024
    regional: 1.1
    max_output: 64000
    efforts: []
    compaction: false
  claude-opus-4-5:
    provider: anthropic
    tokenizer: claude-legacy
    overhead: {message: 7, tools: 496}
    window: 200000
    min_cache: 4096
    price: {input: 5, cached: 0.5, cache_write: 6.25, output: 25}
    shutdown: 2027-01-22
    successor: claude-opus-5-5
    sampling: either
    min_thinking: 1024
    regional: 1.1
    max_output: 64000
    efforts: [low, medium, high]
    compaction: false
  claude-sonnet-4-6:
    provider: anthropic
    tokenizer: claude-legacy
    overhead: {message: 7, tools: 497}
    window: 1000000
    min_cache: 1024
    price: {input: 3, cached: 0.3, cache_write: 3.75, output: 15}
    regional: 1.1
    sampling: either
    min_thinking: 1024
    max_output: 128000
    efforts: [low, medium, high, max]
  claude-opus-4-6:
    provider: anthropic
    tokenizer: claude-legacy
    overhead: {message: 7, tools: 497}
    window: 1000000
    min_cache: 4096
    price: {input: 5, cached: 0.5, cache_write: 6.25, output: 25}
    regional: 1.1
    sampling: either
    min_thinking: 1024
    max_output: 128000
    efforts: [low, medium, high, max]
  claude-opus-4-7:
    provider: anthropic
    tokenizer: claude-4.7
    overhead: {message: 11, tools: 675}
    window: 1000000
    min_cache: 2048
    price: {input: 5, cached: 0.5, cache_write: 6.25, output: 25}
    regional: 1.1
    sampling: false
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    adaptive: true
  claude-opus-4-8:
    provider: anthropic
    tokenizer: claude
    overhead: {message: 6, tools: 290}
    window: 1000000
    min_cache: 1024
    price: {input: 5, cached: 0.5, cache_write: 6.25, output: 25}
    regional: 1.1
    sampling: false
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    adaptive: true
  claude-sonnet-5:
    provider: anthropic
    tokenizer: claude
    overhead: {message: 6, tools: 354}
    window: 1000000
    min_cache: 1024
    price: {input: 2, cached: 0.2, cache_write: 2.5, output: 10}
    regional: 1.1
    sampling: false
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    adaptive: true
  claude-opus-5:
    provider: anthropic
    tokenizer: claude
    overhead: {message: 6, tools: 286}
    window: 1000000
    min_cache: 512
    price: {input: 5, cached: 0.5, cache_write: 6.25, output: 25}
    regional: 1.1
    sampling: false
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    adaptive: true
  claude-haiku-5-5:
    provider: anthropic
    tokenizer: claude
    assumed: true
    overhead: &claude {message: 6, tools: [286, 675]}
    window: 1000000
    min_cache: 512
    price: {input: 0.1, cached: 0.01, cache_write: 0.125, output: 0.5}
    regional: 1.1
    sampling: false
    tier: {over: 100000, times: 5}
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    default_effort: medium
    adaptive: true
  claude-sonnet-5-5:
    provider: anthropic
    tokenizer: claude
    assumed: true
    overhead: {message: 6, tools: 286}
    window: 1000000
    min_cache: 512
    price: {input: 2, cached: 0.1, cache_write: 2.5, output: 10}
    regional: 1.1
    sampling: false
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    adaptive: true
    always_thinks: true
    forced_tools: false
  claude-opus-5-5:
    provider: anthropic
    tokenizer: claude
    assumed: true
    overhead: {message: 6, tools: 286}
    window: 1000000
    min_cache: 512
    price: {input: 4, cached: 0.2, cache_write: 5, output: 20}
    regional: 1.1
    sampling: false
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    default_effort: medium
    adaptive: true
    always_thinks: true
    forced_tools: false
  claude-sonnet-5-6:
    provider: anthropic
    tokenizer: claude
    assumed: true
    overhead: *claude
    window: 1000000
    price: {input: 2, cached: 0.1, output: 10, cache_write: 2.5}
    min_cache: 512
    regional: 1.1
    sampling: false
    adaptive: true
    always_thinks: true
    forced_tools: false
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
  claude-opus-5-6:
    provider: anthropic
    tokenizer: claude
    assumed: true
    overhead: *claude
    window: 1000000
    price: {input: 4, cached: 0.2, output: 20, cache_write: 5}
    min_cache: 512
    regional: 1.1
    sampling: false
    adaptive: true
    always_thinks: true
    forced_tools: false
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
  claude-fable-5:
    provider: anthropic
    tokenizer: claude
    overhead: *claude
    window: 1000000
    min_cache: 512
    price: {input: 10, cached: 1, cache_write: 12.5, output: 50}
    regional: 1.1
    sampling: false
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    adaptive: true
    always_thinks: true
  claude-fable-5-1:
    provider: anthropic
    tokenizer: claude
    assumed: true
    overhead: *claude
    window: 1000000
    min_cache: 512
    price: {input: 10, cached: 0.25, cache_write: 12.5, output: 50}
    regional: 1.1
    sampling: false
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    adaptive: true
    always_thinks: true
    forced_tools: false
  claude-fable-5-2:
    provider: anthropic
    tokenizer: claude
    assumed: true
    overhead: *claude
    window: 1000000
    min_cache: 512
    price: {input: 8, cached: 0.2, cache_write: 10, output: 40}
    regional: 1.1
    sampling: false
    max_output: 128000
    efforts: [low, medium, high, xhigh, max]
    adaptive: true
    always_thinks: true
    forced_tools: false
  gemini-2.0-flash:
    provider: google
    tokenizer: gemini
    overhead: &gemini {message: [0, 1], system: [0, 1], tools: [0, 20]}
    window: 1000000
    effective: 400000
    min_cache: 4096
    price: {input: 0.1, cached: 0.025, output: 0.4}
    shutdown: 2026-06-01
    successor: gemini-3.5-flash-lite
  gemini-2.5-pro:
    provider: google
    tokenizer: gemini
    overhead: *gemini
    window: 1048576
    min_cache: 2048
    price: {input: 0.75, cached: 0.075, output: 3.75}
    shutdown: 2026-12-01
    successor: gemini-3.8-flash
    always_thinks: true
    min_thinking: 128
    vertex_price: {input: 1.25, cached: 0.125, output: 10}
    max_output: 65536
    efforts: []
    next_price: {input: 1.5, cached: 0.15, output: 7.5}
    price_changes: 2027-01-01
  gemini-2.5-flash:
    provider: google
    tokenizer: gemini
    overhead: *gemini
    window: 1048576
    min_cache: 2048
    price: {input: 0.3, cached: 0.03, output: 2.5}
    shutdown: 2026-12-01
    successor: gemini-3.5-flash-lite
    max_output: 65536
    efforts: []
  gemini-2.5-flash-lite:
    provider: google
    tokenizer: gemini
    overhead: *gemini
    window: 1048576
    min_cache: 4096
    price: {input: 0.1, cached: 0.01, output: 0.4}
    max_output: 65536
    efforts: []
  gemini-3-flash-preview:
    provider: google
    tokenizer: gemini
    overhead: *gemini
    min_cache: 4096
    window: 1048576
    price: {input: 0.5, cached: 0.05, output: 3}
    max_output: 65536
    efforts: [minimal, low, medium, high]
  gemini-3.1-pro-preview:
    aliases: [gemini-3.1-pro]
    provider: google
    tokenizer: gemini
    assumed: true
    overhead: *gemini
    window: 1048576
    min_cache: 4096
    price: {input: 2, cached: 0.2, output: 12}
    tier: {over: 200000, times: 2}
    max_output: 65536
    efforts: [low, medium, high]
  gemini-3.5-flash-lite:
    provider: google
    tokenizer: gemini
    assumed: true
    overhead: *gemini
    window: 1048576
    min_cache: 4096
    price: {input: 0.3, cached: 0.03, output: 2.5}
    sampling: ignored
    max_output: 65536
    efforts: [minimal, low, medium, high]
  gemini-3.5-flash:
    provider: google
    tokenizer: gemini
    assumed: true
    overhead: *gemini
    min_cache: 4096
    window: 1048576
    price: {input: 1.5, cached: 0.15, output: 9}
    max_output: 65536
    efforts: [minimal, low, medium, high]
  gemini-3.6-flash:
    provider: google
    tokenizer: gemini
    assumed: true
    overhead: *gemini
    min_cache: 4096
    window: 1048576
    price: {input: 0.75, cached: 0.075, output: 3.75}
    sampling: ignored
    max_output: 65536
    efforts: [minimal, low, medium, high]
    next_price: {input: 1.5, cached: 0.15, output: 7.5}
    price_changes: 2027-01-01
  gemini-3.7-flash:
    provider: google
    tokenizer: gemini
    assumed: true
    overhead: *gemini
    min_cache: 4096
    window: 1048576
    price: {input: 0.75, cached: 0.075, output: 3.75}
    sampling: ignored
    max_output: 65536
    efforts: [low, medium, high]
    next_price: {input: 1.5, cached: 0.15, output: 7.5}
    price_changes: 2027-01-01
  gemini-3.8-flash:
    provider: google
    tokenizer: gemini
    assumed: true
    overhead: *gemini
    window: 1048576
    min_cache: 4096
    price: {input: 0.75, cached: 0.075, output: 3.75}
    sampling: ignored
    max_output: 65536
    efforts: [low, medium, high]
    next_price: {input: 1.5, cached: 0.15, output: 7.5}
    price_changes: 2027-01-01
  gemini-4-carbon:
    provider: google
    tokenizer: gemini
    assumed: true
    overhead: *gemini
    window: 1048576
    min_cache: 4096
    price: {input: 4, cached: 0.2, output: 20}
    max_output: 1048576
    efforts: [low, medium, high]
  gemini-4-neon:
    provider: google
    tokenizer: gemini
    assumed: true
    overhead: *gemini
    window: 1048576
    min_cache: 4096
    price: {input: 3, cached: 0.15, output: 15}
    max_output: 1048576
    efforts: [low, medium, high, xhigh]
  gemini-4-hydrogen:
    provider: google
    tokenizer: gemini
    assumed: true
    overhead: *gemini
    window: 1048576
    min_cache: 4096
    price: {input: 1.5, cached: 0.075, output: 7.5}
    max_output: 1048576
    efforts: [low, medium, high, xhigh]
  deepseek-v3:
    provider: other
    tokenizer: deepseek
    overhead: &open {message: [0, 11], system: [0, 4], tools: [0, 675]}
    window: 64000
    effective: 50000
    price: {input: 0.27, cached: 0.07, output: 1.1}
  deepseek-v4-flash:
    provider: other
    tokenizer: deepseek
    assumed: true
    overhead: *open
    window: 1000000
    price: {input: 0.3, cached: 0.006, output: 1.2}
    shutdown: 2026-09-10
    successor: deepseek-flash
  deepseek-flash:
    provider: other
    tokenizer: deepseek
    assumed: true
    overhead: *open
    window: 1000000
    price: {input: 0.3, cached: 0.006, output: 1.2}
  deepseek-v4-pro:
    provider: other
    tokenizer: deepseek
    assumed: true
    overhead: *open
    window: 1000000
    price: {input: 1.32, cached: 0.044, output: 3.96}
  qwen2.5-coder:
    aliases: [qwen-2.5-coder, qwen2.5-coder-32b-instruct]
    provider: other
    tokenizer: qwen
    overhead: *open
    window: 128000
    effective: 100000
  qwen3-coder:
    aliases: [qwen3-coder-480b-a35b-instruct, qwen3-coder-30b-a3b-instruct]
    provider: other
    tokenizer: qwen
    overhead: *open
    window: 262144
  qwen3-235b-a22b:
    aliases: [qwen3-235b-a22b-instruct-2507]
    provider: other
    tokenizer: qwen
    overhead: *open
    window: 262144
  llama-3.3-70b-instruct:
    aliases: [llama-3.3-70b]
    provider: other
    tokenizer: llama3
    overhead: *open
    window: 128000
  llama-4-scout:
    aliases: [llama-4-scout-17b-16e-instruct]
    provider: other
    tokenizer: llama4
    overhead: *open
    window: 10000000
  llama-4-maverick:
    aliases: [llama-4-maverick-17b-128e-instruct]
    provider: other
    tokenizer: llama4
    overhead: *open
    window: 1000000
  gpt-oss-120b:
    provider: other
    tokenizer: o200k_base
    overhead: *open
    window: 131072
  gpt-oss-20b:
    provider: other
    tokenizer: o200k_base
    overhead: *open
    window: 131072
  mistral-large-4:
    provider: other
    tokenizer: mistral
    assumed: true
    overhead: *open
    window: 1048576
    price: {input: 0.7, cached: 0.07, output: 2.1}
  mistral-medium-3-5:
    provider: other
    tokenizer: mistral
    assumed: true
    overhead: *open
    window: 262144
    price: {input: 1.5, cached: 0.15, output: 7.5}
    shutdown: 2027-04-30
    successor: mistral-large-4
  mistral-small-latest:
    provider: other
    tokenizer: mistral
    assumed: true
    overhead: *open
    window: 262144
    price: {input: 0.15, cached: 0.015, output: 0.6}
