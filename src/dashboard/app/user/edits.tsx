/** A form for a call's arguments. Each keeps its kind: a text, a list of texts, a number, or any other JSON. */
import type { VNode } from "preact";
import type { Json } from "../../../../interpreter/json.ts";
import { Field } from "../parts/controls.tsx";
import { argumentsOf } from "../parts/value.tsx";

/** What has been typed, by argument. One that is not in it goes as the plan gave it, to the letter. */
export type Typed = ReadonlyMap<string, string>;

interface Kind {
  readonly hint: string;
  fits(value: unknown): boolean;
  write(value: never): string;
  /** Throws if the text is not of this kind. */
  read(text: string): unknown;
}

const isLine = (value: unknown): boolean => typeof value === "string" && /^\S(.*\S)?$/.test(value);

function numberIn(text: string): number {
  if (!/^-?\d+(\.\d+)?$/.test(text.trim())) throw new SyntaxError();
  return Number(text);
}

const KINDS: readonly Kind[] = [
  { hint: "", fits: (value) => typeof value === "string", write: String, read: String },
  { hint: "a number, like 1250.50", fits: (value) => typeof value === "number", write: String, read: numberIn },
  {
    hint: "one on each line",
    fits: (value) => Array.isArray(value) && value.length > 0 && value.every(isLine),
    write: (list: string[]) => list.join("\n"),
    read: (text) => text.split("\n").flatMap((line) => line.trim() || []),
  },
  { hint: "in JSON", fits: () => true, write: (value) => JSON.stringify(value, null, 2), read: JSON.parse },
];

const kindOf = (value: unknown): Kind => KINDS.find(({ fits }) => fits(value)) as Kind;

/** All the arguments, or nothing if none was changed. Throws an error that says which cannot be read. */
export function editedArguments(args: unknown, typed: Typed | undefined): Json | undefined {
  const fields = argumentsOf(args).map(([name, value]) => {
    const [text, { hint, read }] = [typed?.get(name), kindOf(value)];
    try {
      return [name, text === undefined ? value : read(text)];
    } catch {
      throw new Error(`Write "${name}" as ${hint.replace(/^in /, "")}. Nothing has been decided.`);
    }
  });
  const edited = Object.fromEntries(fields);
  return typed && JSON.stringify(edited) !== JSON.stringify(args) ? edited : undefined;
}

/** What would have to be typed to turn `args` into `edited`. */
export const typedFor = (edited: unknown): Typed =>
  new Map(argumentsOf(edited).map(([name, value]) => [name, kindOf(value).write(value as never)]));

interface Props {
  readonly args: unknown;
  readonly typed: Typed;
  readonly off: boolean;
  onChange(typed: Typed): void;
}

export const EditForm = ({ args, typed, off, onChange }: Props): VNode => (
  <fieldset class="edit stack">
    <legend>Your version, which takes the place of what is shown above</legend>
    {argumentsOf(args).map(([name, value]) => {
      const { hint, write } = kindOf(value);
      const text = typed.get(name) ?? write(value as never);
      return (
        <Field key={name} label={hint ? `${name} (${hint})` : name}>
          <textarea
            rows={Math.min(12, text.split("\n").length + Math.floor(text.length / 80))}
            value={text}
            readOnly={off}
            onInput={({ currentTarget }) => onChange(new Map(typed).set(name, currentTarget.value))}
          />
        </Field>
      );
    })}
    <p class="muted small">The rules that you cannot lift still apply to it, and a link in it may be made harmless.</p>
  </fieldset>
);
