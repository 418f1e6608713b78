/** What is used of Anthropic's SDK. The build bundles it into this file: see rolldown.config.ts. */
export { APIError, default as Anthropic } from "@anthropic-ai/sdk";
export { Stream } from "@anthropic-ai/sdk/core/streaming";
export { transformJSONSchema } from "@anthropic-ai/sdk/lib/transform-json-schema";
