/** Reads a WebDAV multistatus as it arrives, so that one huge event takes no more memory than its limit. */
import { Parser } from "htmlparser2";
import { LONGEST_EVENT } from "../packs/calendar/store.ts";

export interface Resource {
  readonly href: string;
  /**
   * By local name: a property's text, or that of the first `href` in it. An element inside a property is there as
   * `resourcetype/calendar`, or if it has a name, as `supported-calendar-component-set/VEVENT`. A text that is too long is missing.
   */
  readonly properties: ReadonlyMap<string, string>;
}

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

/** multistatus, response, propstat, prop, and then the property. */
const PROPERTY_DEPTH = 4;

export async function* resourcesIn(body: ReadableStream<Uint8Array>): AsyncIterable<Resource> {
  const ready: Resource[] = [];
  const path: string[] = [];
  let isComplete = false;
  let [href, text] = ["", ""];
  let properties = new Map<string, string>();
  const parser = new Parser(
    {
      onopentag(name, attributes) {
        const property = path[PROPERTY_DEPTH];
        if (property) properties.set(`${property}/${attributes.name ?? localName(name)}`, "");
        path.push(localName(name));
        text = "";
      },
      ontext(more) {
        if (text.length <= LONGEST_EVENT) text += more;
      },
      onclosetag(name) {
        const property = path[PROPERTY_DEPTH];
        if (property && !properties.get(property) && text.length <= LONGEST_EVENT)
          properties.set(property, text.trim());
        path.pop();
        if (path.length === 2 && localName(name) === "href") href = text.trim();
        if (path.length === 1 && localName(name) === "response") {
          ready.push({ href, properties });
          properties = new Map();
        }
        if (path.length === 0 && localName(name) === "multistatus") isComplete = true;
        text = "";
      },
    },
    { xmlMode: true },
  );
  for await (const chunk of body.pipeThrough(new TextDecoderStream())) {
    parser.write(chunk);
    yield* ready.splice(0);
  }
  // Half a list would show busy times as free.
  if (!isComplete) throw new Error("The answer is no whole multistatus.");
}
