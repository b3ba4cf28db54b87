# Windows and min_cache in tokens; prices in USD per million tokens, base tier, on the date below (cache_write: Anthropic's 5 minutes).
# Prices: genai-prices 0.4.2, checked against litellm 1.115.1. Windows (most input tokens) and min_cache: litellm,
# else genai-prices. OpenAI's min_cache: its prompt caching guide. OpenAI's tokenizers: tiktoken 0.14.0, which
# names none for gpt-6. Rows with `effective` take it and the window from Careti's manual.
date: 2026-12-31
# Tokens per o200k_base token, lowest and highest. Each range joins one count recorded from the API
# (the Universal Declaration of Human Rights, in sanderland/ctok) and that project's offline estimate
# for one or two pages of documentation: a small sample.
tokenizers:
  claude-legacy: { en: [1.08, 1.09], de: [1.44, 1.59], pl: [1.12, 1.19] }
  claude: { en: [1.39, 1.56], de: [2.02, 2.25], pl: [1.56, 1.58] }
models:
  gpt-4:
    provider: openai
    tokenizer: cl100k_base
    window: 8192
    price: { input: 30, output: 60 }
  gpt-4-turbo:
    provider: openai
    tokenizer: cl100k_base
    window: 128000
    price: { input: 10, output: 30 }
  gpt-4o:
    provider: openai
    tokenizer: o200k_base
    window: 128000
    effective: 100000
    min_cache: 1024
    price: { input: 2.5, cached: 1.25, output: 10 }
  gpt-4o-mini:
    provider: openai
    tokenizer: o200k_base
    window: 128000
    min_cache: 1024
    price: { input: 0.15, cached: 0.075, output: 0.6 }
  gpt-4.1:
    provider: openai
    tokenizer: o200k_base
    window: 1047576
    min_cache: 1024
    price: { input: 2, cached: 0.5, output: 8 }
  gpt-4.1-mini:
    provider: openai
    tokenizer: o200k_base
    window: 1047576
    min_cache: 1024
    price: { input: 0.4, cached: 0.1, output: 1.6 }
  gpt-4.1-nano:
    provider: openai
    tokenizer: o200k_base
    window: 1047576
    min_cache: 1024
    price: { input: 0.1, cached: 0.025, output: 0.4 }
  o3:
    provider: openai
    tokenizer: o200k_base
    window: 200000
    min_cache: 1024
    price: { input: 2, cached: 0.5, output: 8 }
  o4-mini:
    provider: openai
    tokenizer: o200k_base
    window: 200000
    min_cache: 1024
    price: { input: 1.1, cached: 0.275, output: 4.4 }
  gpt-5:
    provider: openai
    tokenizer: o200k_base
    window: 272000
    min_cache: 1024
    price: { input: 1.25, cached: 0.125, output: 10 }
  gpt-5-mini:
    provider: openai
    tokenizer: o200k_base
    window: 272000
    min_cache: 1024
    price: { input: 0.25, cached: 0.025, output: 2 }
  gpt-5-nano:
    provider: openai
    tokenizer: o200k_base
    window: 272000
    min_cache: 1024
    price: { input: 0.05, cached: 0.005, output: 0.4 }
  gpt-5.1:
    provider: openai
    tokenizer: o200k_base
    window: 272000
    min_cache: 1024
    price: { input: 1.25, cached: 0.125, output: 10 }
  gpt-5.2:
    provider: openai
    tokenizer: o200k_base
    window: 272000
    min_cache: 1024
    price: { input: 1.75, cached: 0.175, output: 14 }
  gpt-5.3-codex:
    provider: openai
    tokenizer: o200k_base
    window: 272000
    min_cache: 1024
    price: { input: 1.75, cached: 0.175, output: 14 }
  gpt-5.4:
    provider: openai
    tokenizer: o200k_base
    window: 1050000
    min_cache: 1024
    price: { input: 2.5, cached: 0.25, output: 15 }
  gpt-5.4-mini:
    provider: openai
    tokenizer: o200k_base
    window: 272000
    min_cache: 1024
    price: { input: 0.75, cached: 0.075, output: 4.5 }
  gpt-5.5:
    provider: openai
    tokenizer: o200k_base
    window: 1050000
    min_cache: 1024
    price: { input: 5, cached: 0.5, output: 30 }
  gpt-5.6-sol:
    aliases: [gpt-5.6]
    provider: openai
    tokenizer: o200k_base
    window: 922000
    min_cache: 1024
    price: { input: 5, cached: 0.5, output: 30, cache_write: 6.25 }
  gpt-5.6-terra:
    provider: openai
    tokenizer: o200k_base
    window: 922000
    min_cache: 1024
    price: { input: 2, cached: 0.2, output: 12, cache_write: 2.5 }
  gpt-5.6-luna:
    provider: openai
    tokenizer: o200k_base
    window: 922000
    min_cache: 1024
    price: { input: 0.2, cached: 0.02, output: 1.2, cache_write: 0.25 }
  gpt-6-luna:
    provider: openai
    window: 922000
    min_cache: 1024
    price: { input: 0.1, cached: 0.01, output: 0.5, cache_write: 0.125 }
  gpt-6.1-terra:
    provider: openai
    window: 922000
    min_cache: 1024
    price: { input: 1, cached: 0.05, output: 5, cache_write: 1.25 }
  gpt-6.2-sol:
    provider: openai
    window: 922000
    min_cache: 1024
    price: { input: 2, cached: 0.1, output: 10, cache_write: 2.5 }
  gpt-6.3-astra:
    provider: openai
    window: 922000
    min_cache: 1024
    price: { input: 8, cached: 0.4, output: 40, cache_write: 10 }
  claude-3-5-sonnet: # price from genai-prices alone
    aliases: [claude-sonnet-3-5]
    provider: anthropic
    tokenizer: claude-legacy
    window: 200000
    effective: 150000
    min_cache: 1024
    price: { input: 3, cached: 0.3, output: 15, cache_write: 3.75 }
  claude-3-5-haiku: # price from genai-prices alone
    aliases: [claude-haiku-3-5]
    provider: anthropic
    tokenizer: claude-legacy
    window: 200000
    effective: 150000
    min_cache: 2048
    price: { input: 0.8, cached: 0.08, output: 4, cache_write: 1 }
  claude-sonnet-4-0: # price from genai-prices alone
    aliases: [claude-sonnet-4]
    provider: anthropic
    tokenizer: claude-legacy
    window: 200000
    min_cache: 1024
    price: { input: 3, cached: 0.3, output: 15, cache_write: 3.75 }
  claude-opus-4-0: # price from genai-prices alone
    aliases: [claude-opus-4]
    provider: anthropic
    tokenizer: claude-legacy
    window: 200000
    min_cache: 1024
    price: { input: 15, cached: 1.5, output: 75, cache_write: 18.75 }
  claude-opus-4-1: # price from genai-prices alone
    provider: anthropic
    tokenizer: claude-legacy
    window: 200000
    min_cache: 1024
    price: { input: 15, cached: 1.5, output: 75, cache_write: 18.75 }
  claude-haiku-4-5:
    provider: anthropic
    tokenizer: claude-legacy
    window: 200000
    min_cache: 4096
    price: { input: 1, cached: 0.1, output: 5, cache_write: 1.25 }
  claude-sonnet-4-5:
    provider: anthropic
    tokenizer: claude-legacy
    window: 200000
    min_cache: 1024
    price: { input: 3, cached: 0.3, output: 15, cache_write: 3.75 }
  claude-opus-4-5:
    provider: anthropic
    tokenizer: claude-legacy
    window: 200000
    min_cache: 4096
    price: { input: 5, cached: 0.5, output: 25, cache_write: 6.25 }
  claude-sonnet-4-6:
    provider: anthropic
    tokenizer: claude-legacy
    window: 1000000
    min_cache: 1024
    price: { input: 3, cached: 0.3, output: 15, cache_write: 3.75 }
  claude-opus-4-6:
    provider: anthropic
    tokenizer: claude-legacy
    window: 1000000
    min_cache: 4096
    price: { input: 5, cached: 0.5, output: 25, cache_write: 6.25 }
  claude-opus-4-7:
    provider: anthropic
    tokenizer: claude
    window: 1000000
    min_cache: 2048
    price: { input: 5, cached: 0.5, output: 25, cache_write: 6.25 }
  claude-opus-4-8:
    provider: anthropic
    tokenizer: claude
    window: 1000000
    min_cache: 1024
    price: { input: 5, cached: 0.5, output: 25, cache_write: 6.25 }
  claude-sonnet-5:
    provider: anthropic
    tokenizer: claude
    window: 1000000
    min_cache: 1024
    price: { input: 2, cached: 0.2, output: 10, cache_write: 2.5 }
  claude-opus-5:
    provider: anthropic
    tokenizer: claude
    window: 1000000
    min_cache: 512
    price: { input: 5, cached: 0.5, output: 25, cache_write: 6.25 }
  claude-haiku-5-5: # 5 times the price over 100,000 input tokens
    provider: anthropic
    tokenizer: claude
    window: 1000000
    min_cache: 512
    price: { input: 0.1, cached: 0.01, output: 0.5, cache_write: 0.125 }
  claude-sonnet-5-5:
    provider: anthropic
    tokenizer: claude
    window: 1000000
    min_cache: 512
    price: { input: 2, cached: 0.1, output: 10, cache_write: 2.5 }
  claude-opus-5-5:
    provider: anthropic
    tokenizer: claude
    window: 1000000
    min_cache: 512
    price: { input: 4, cached: 0.2, output: 20, cache_write: 5 }
  claude-sonnet-5-6: # price from genai-prices alone
    provider: anthropic
    tokenizer: claude
    window: 1000000
    price: { input: 2, cached: 0.1, output: 10, cache_write: 2.5 }
  claude-opus-5-6: # price from genai-prices alone
    provider: anthropic
    tokenizer: claude
    window: 1000000
    price: { input: 4, cached: 0.2, output: 20, cache_write: 5 }
  claude-fable-5-2:
    provider: anthropic
    tokenizer: claude
    window: 1000000
    min_cache: 512
    price: { input: 8, cached: 0.2, output: 40, cache_write: 10 }
  gemini-2.0-flash: # price from genai-prices alone
    provider: google
    window: 1000000
    effective: 400000
    price: { input: 0.1, cached: 0.025, output: 0.4 }
  gemini-2.5-pro: # since 2026-12-01 the Gemini API serves and bills it as gemini-3.8-flash (genai-prices); litellm has 1.25/0.125/10
    provider: google
    window: 1048576
    price: { input: 0.75, cached: 0.075, output: 3.75 }
  gemini-2.5-flash:
    provider: google
    window: 1048576
    price: { input: 0.3, cached: 0.03, output: 2.5 }
  gemini-2.5-flash-lite:
    provider: google
    window: 1048576
    price: { input: 0.1, cached: 0.01, output: 0.4 }
  gemini-3.1-pro-preview:
    aliases: [gemini-3.1-pro]
    provider: google
    window: 1048576
    min_cache: 4096
    price: { input: 2, cached: 0.2, output: 12 }
  gemini-3.5-flash-lite:
    provider: google
    window: 1048576
    price: { input: 0.3, cached: 0.03, output: 2.5 }
  gemini-3.8-flash: # the price doubles on 2027-01-01
    provider: google
    window: 1048576
    min_cache: 4096
    price: { input: 0.75, cached: 0.075, output: 3.75 }
  gemini-4-carbon:
    provider: google
    window: 1048576
    min_cache: 4096
    price: { input: 4, cached: 0.2, output: 20 }
  gemini-4-neon:
    provider: google
    window: 1048576
    min_cache: 4096
    price: { input: 3, cached: 0.15, output: 15 }
  gemini-4-hydrogen:
    provider: google
    window: 1048576
    min_cache: 4096
    price: { input: 1.5, cached: 0.075, output: 7.5 }
  deepseek-v3: # the API's deepseek-chat now names a later model
    provider: other
    window: 64000
    effective: 50000
    price: { input: 0.27, cached: 0.07, output: 1.1 }
  qwen2.5-coder: # open weights: the price depends on the host
    aliases: [qwen-2.5-coder, qwen2.5-coder-32b-instruct]
    provider: other
    window: 128000
    effective: 100000
