# A small model in Ollama on a laptop's CPU, where reading the prompt is most of the cost.
version: 1
model: qwen3:4b
llm:
  window: 4096
  timeout: 600
  # The loaded model keeps its prefix cache between questions.
  keep_alive: 30m
context:
  max_prompt_tokens: 2000
prose:
  # The computed sentences cost no model call.
  reword: false
