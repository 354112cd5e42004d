//go:build e2e && linux

package e2e

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
)

type object = map[string]any

// call is a tool call that the model makes. An input that is a string is free-form.
type call struct {
	id, tool, namespace string
	input               any
}

// script is what the model does in the conversation that holds the prompt.
type script struct {
	prompt string
	calls  []call
	// closing is what it says at the end.
	closing string
}

// model plays scripts over the Anthropic, OpenAI and Gemini protocols.
type model struct {
	mu       sync.Mutex
	scripts  []script
	requests []string
	calls    int
	// judged holds the requests that an agent made as the gate's model, and refusal answers them if it is set.
	judged  []string
	refusal http.HandlerFunc
}

// play replaces the scripts and forgets earlier requests. A subagent's script follows its parent's.
func (m *model) play(scripts ...script) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts, m.requests = slices.Clone(scripts), nil
	for i := range m.scripts {
		m.scripts[i].calls = slices.Clone(m.scripts[i].calls)
		for j := range m.scripts[i].calls {
			m.calls++
			m.scripts[i].calls[j].id = fmt.Sprintf("toolu_scripted_%03d", m.calls)
		}
	}
}

// told is everything that the agent sent to the model.
func (m *model) told() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return strings.Join(m.requests, "\n")
}

// next gives the first call that the conversation does not hold yet, or else a text.
func (m *model) next(request string) (*call, string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, request)
	var current script
	for _, script := range m.scripts {
		if strings.Contains(request, script.prompt) {
			current = script
		}
		// A parent's conversation holds its subagent's prompt too, inside a call.
		if len(script.calls) > 0 && strings.Contains(request, script.calls[0].id) {
			break
		}
	}
	for _, call := range current.calls {
		if !strings.Contains(request, call.id) {
			return &call, ""
		}
	}
	return nil, cmp.Or(current.closing, "done")
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a cut request fails to decode
	var request struct {
		Tools  []any `json:"tools"`
		Stream bool  `json:"stream"`
	}
	if err := json.Unmarshal(body, &request); err != nil {
		http.NotFound(w, r)
		return
	}
	var step *call
	text := "ok"
	// A request that offers no tools is a side request, such as for a title.
	if verdict, refusal := m.judge(string(body)); refusal != nil {
		refusal(w, r)
		return
	} else if verdict != "" {
		text = verdict
	} else if len(request.Tools) > 0 || strings.Contains(string(body), `"additional_tools"`) {
		step, text = m.next(string(body))
	}
	var events []object
	switch path := r.URL.Path; {
	case strings.HasSuffix(path, "/messages") && request.Stream:
		events = anthropicEvents(step, text)
	case strings.HasSuffix(path, "/responses"):
		events = responsesEvents(step, text)
	case strings.HasSuffix(path, "/chat/completions") && request.Stream:
		events = chatEvents(step, text)
	case strings.HasSuffix(path, ":streamGenerateContent"):
		events = geminiEvents(step, text)
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

func encode(value any) string {
	data, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return string(data)
}

func anthropicEvents(step *call, text string) []object {
	block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": text}, "end_turn"
	id := "msg_closing"
	if step != nil {
		block = object{"type": "tool_use", "id": step.id, "name": step.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": encode(step.input)}, "tool_use"
		id = "msg_" + step.id
	}
	usage := object{"input_tokens": 10, "output_tokens": 1}
	return []object{
		{"type": "message_start", "message": object{"id": id, "type": "message", "role": "assistant", "model": "mock", "content": []any{}, "usage": usage}},
		{"type": "content_block_start", "index": 0, "content_block": block},
		{"type": "content_block_delta", "index": 0, "delta": delta},
		{"type": "content_block_stop", "index": 0},
		{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		{"type": "message_stop"},
	}
}

func responsesEvents(step *call, text string) []object {
	item := object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": text}}}
	if step != nil {
		item = object{"type": "function_call", "call_id": step.id, "name": step.tool, "arguments": encode(step.input)}
		if step.namespace != "" {
			item["namespace"] = step.namespace
		}
		if input, ok := step.input.(string); ok {
			item = object{"type": "custom_tool_call", "call_id": step.id, "name": step.tool, "input": input}
		}
	}
	return []object{
		{"type": "response.created", "response": object{"id": "resp"}},
		{"type": "response.output_item.done", "output_index": 0, "item": item},
		{"type": "response.completed", "response": object{"id": "resp", "usage": object{"input_tokens": 10, "output_tokens": 1, "total_tokens": 11}}},
	}
}

func chatEvents(step *call, text string) []object {
	delta, finish := object{"role": "assistant", "content": text}, "stop"
	if step != nil {
		function := object{"name": step.tool, "arguments": encode(step.input)}
		delta = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": step.id, "type": "function", "function": function}}}
		finish = "tool_calls"
	}
	chunk := func(choice object) object {
		usage := object{"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 11}
		return object{"id": "chat", "object": "chat.completion.chunk", "created": 1, "model": "mock", "choices": []object{choice}, "usage": usage}
	}
	return []object{chunk(object{"index": 0, "delta": delta}), chunk(object{"index": 0, "delta": object{}, "finish_reason": finish})}
}

func geminiEvents(step *call, text string) []object {
	part := object{"text": text}
	if step != nil {
		part = object{"functionCall": object{"id": step.id, "name": step.tool, "args": step.input}}
	}
	return []object{{
		"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 10, "candidatesTokenCount": 1, "totalTokenCount": 11},
	}}
}
