"""Chat templates in the manner of Qwen's and Llama's, and prompts that exercise them."""

from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage

QWEN_STYLE = """{{- if or .System .Tools }}<|im_start|>system
{{ .System }}{{ if .Tools }}

<tools>{{ range .Tools }}
{"type": "function", "function": {{ .Function }}}{{ end }}
</tools>{{ end }}<|im_end|>
{{ end }}{{ range .Messages }}
{{- if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}<tool_call>
{{ range .ToolCalls }}{"name": "{{ .Function.Name }}", "arguments": {{ .Function.Arguments }}}
{{ end }}</tool_call>{{ end }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
<tool_response>
{{ .Content }}
</tool_response><|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
"""

LLAMA_STYLE = """<|start_header_id|>system<|end_header_id|>

Today is a fine day. {{ .System }}<|eot_id|>
{{- range $i, $m := .Messages }}{{ if ne .Role "system" -}}
<|start_header_id|>{{ .Role }}<|end_header_id|>

{{ if and $.Tools (eq (len (slice $.Messages $i)) 1) }}{{ range $.Tools }}{{ . }}
{{ end }}{{ end }}{{ .Content }}{{ range .ToolCalls -}}
{"name": "{{ .Function.Name }}", "parameters": {{ .Function.Arguments }}}{{ end }}<|eot_id|>
{{- end }}{{ end }}<|start_header_id|>assistant<|end_header_id|>

"""

TOOL = {
    "type": "function",
    "function": {
        "name": "stock",
        "description": "Units on hand <now> & 库存.",
        "parameters": {
            "type": "object",
            "properties": {
                "item": {"type": "string", "enum": ["tea", "rice"], "default": "tea"},
                "day": {"anyOf": [{"type": "integer"}, {"type": "null"}], "minimum": 1},
            },
            "required": ["item"],
        },
    },
}

WITH_A_ROUND = [
    SystemMessage("Be brief."),
    HumanMessage("How much tea?"),
    AIMessage("", tool_calls=[{"name": "stock", "args": {"item": "tea", "day": 3}, "id": "c1"}]),
    ToolMessage('{"units": 1200}', tool_call_id="c1"),
]

TEXTS = {
    "English": "We've shipped Ann's order;  it didn't arrive.\n\n\tWHY'S that?  ",
    "Chinese": "华东地区六月的销售额增长了百分之十八，請問為什麼？😀",
    "SQL": "SELECT i.Total*1.5 AS \"a b\" FROM Invoice i\n  WHERE d >= '2024-06-01' || x;",
    "digits": "1234567 3.14159 1,200 007 ２０２４ 9999999999",
}
