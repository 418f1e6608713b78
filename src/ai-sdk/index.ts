/** `camel-runtime/ai-sdk`: an AI SDK tool as one of ours, and a runtime as one of the AI SDK's. Neither needs `ai`. */
export { type AiToolDeclaration, fromAiTool } from "./from-ai-tool.ts";
export { type AiToolOptions, toAiTool } from "./to-ai-tool.ts";
