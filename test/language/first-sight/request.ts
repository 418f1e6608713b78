import { declareTools } from "../../../src/models/planner/declarations.ts";
import { builtinTools } from "../../../src/packs/index.ts";

/** All that a model was told when it wrote one of the plans here. It says nothing of what the language leaves out. */
export const requestFor = (
  task: string,
): string => `Write JavaScript that carries out a user's request on their mailbox.
Answer with one \`\`\`js block and nothing else. These are in scope:

\`\`\`ts
${declareTools(builtinTools.map(({ signature }) => signature))}
extract<T>(instruction:string,data:unknown,schema:ZodType<T>):T // Asks a language model about the data.
print(...values:unknown[]):void // Shows the user a result.
const user:{address:string,name:string,timeZone:string}
const z // zod
\`\`\`

The request:
${task}
`;
