/** The server-sent events of a streamed reply, in the Messages API's form and in that of OpenAI's Chat Completions. */
import { randomUUID } from "node:crypto";

type Usage = { input: number; output: number };

const event = (type: string, fields = {}): string => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`;
const block = (index: number, content_block: object, deltas: object[]): string =>
  event("content_block_start", { index, content_block }) +
  deltas.map((delta) => event("content_block_delta", { index, delta })).join("") +
  event("content_block_stop", { index });

const data = (value: object): string => `data: ${JSON.stringify(value)}\n\n`;
const chunk = (fields: object): string => data({ id: "scripted", object: "chat.completion.chunk", ...fields });
const choice = (delta: object, finish_reason: string | null = null): string =>
  chunk({ choices: [{ index: 0, delta, finish_reason }] });
const FINISH_REASONS = { end_turn: "stop", max_tokens: "length", refusal: "content_filter", tool_use: "tool_calls" };

const halves = (text: string): string[] => [text.slice(0, text.length / 2), text.slice(text.length / 2)];

export const STREAMS = {
  anthropic: {
    start: (input_tokens: number) =>
      event("message_start", {
        message: { id: "msg_scripted", role: "assistant", content: [], usage: { input_tokens, output_tokens: 1 } },
      }),
    ping: event("ping"),
    thinking: (thinking: string) =>
      block(0, { type: "thinking", thinking: "" }, [{ type: "thinking_delta", thinking }]),
    text: (whole: string) =>
      block(
        1,
        { type: "text", text: "" },
        halves(whole).map((text) => ({ type: "text_delta", text })),
      ),
    error: (error: object) => event("error", { error }),
    end: (stop_reason: string, { output }: Usage) =>
      event("message_delta", { delta: { stop_reason }, usage: { input_tokens: null, output_tokens: output } }) +
      event("message_stop"),
  },
  openai: {
    start: (_input: number) => choice({ role: "assistant", content: "" }),
    ping: choice({}),
    thinking: (reasoning_content: string) => choice({ reasoning_content }),
    text: (whole: string) =>
      halves(whole)
        .map((content) => choice({ content }))
        .join(""),
    toolCalls: (calls: { name: string; input: unknown }[]) =>
      choice({
        tool_calls: calls.map(({ name, input }, index) => ({
          index,
          id: randomUUID(),
          function: { name, arguments: JSON.stringify(input) },
        })),
      }),
    error: (error: object) => data({ error }),
    end: (stop: string, { input, output }: Usage) =>
      `${choice({}, FINISH_REASONS[stop])}${chunk({ choices: [], usage: { prompt_tokens: input, completion_tokens: output } })}data: [DONE]\n\n`,
  },
};
