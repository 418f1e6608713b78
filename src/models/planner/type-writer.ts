/** Writes JSON Schemas as TypeScript types, in as few tokens as a model still reads well. */
import type { JsonSchema } from "../../../interpreter/json.ts";
import { isObject } from "../../util/is-object.ts";
import { alternativesOf, asSchema, literalsOf, propertiesOf, schemaList } from "../schema.ts";

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const SCALARS = new Set<unknown>(["string", "number", "boolean", "null"]);

export const oneLine = (text: string): string => text.replace(/\s+/g, " ").trim();

function remarkOn(schema: JsonSchema): string {
  const remarks = [schema.description, schema.format].filter((remark) => typeof remark === "string" && remark !== "");
  if (schema.default !== undefined && schema.default !== null)
    remarks.push(`default ${JSON.stringify(schema.default)}`);
  return remarks.length > 0 ? `/*${oneLine(remarks.join("; ")).replaceAll("*/", "* /")}*/` : "";
}

/** The schema that a local `$ref` points at. */
function targetOf(reference: string, root: JsonSchema): JsonSchema {
  const [start, ...path] = reference.split("/");
  return start === "#" ? path.reduce((schema, key) => asSchema(schema[key]), root) : {};
}

/** An object type with a `title` is declared once under that name, and so is a type that contains itself. */
export class TypeWriter {
  readonly #bodies = new Map<string, string>();
  /** The references being expanded, each with its name if it has turned out to be recursive. */
  readonly #expanding = new Map<JsonSchema, string | undefined>();
  readonly #expanded = new Map<JsonSchema, string>();

  /** The named types that the types written so far use. */
  declarations(): string[] {
    return [...this.#bodies].map(([name, body]) => `type ${name}=${body}`);
  }

  write(schema: JsonSchema, root: JsonSchema = schema): string {
    return this.#members(schema, root).join("|");
  }

  /** The members of a union, or the one type that is none. */
  #members(schema: JsonSchema, root: JsonSchema): string[] {
    if (typeof schema.$ref === "string") return [this.#reference(schema.$ref, root)];
    const literals = literalsOf(schema);
    if (literals.length > 0) return literals.map((literal) => JSON.stringify(literal));
    const alternatives = alternativesOf(schema);
    if (alternatives.length > 0) return [...new Set(alternatives.flatMap((inner) => this.#members(inner, root)))];
    const parts = schemaList(schema.allOf);
    if (parts.length > 0) return [parts.map((part) => this.#operand(part, root)).join("&")];
    const types = [schema.type ?? (schema.properties ? "object" : "any")].flat();
    return types.map((type) => this.#ofType(type, schema, root));
  }

  #operand(schema: JsonSchema, root: JsonSchema): string {
    const members = this.#members(schema, root);
    return members.length > 1 || schemaList(schema.allOf).length > 1 ? `(${members.join("|")})` : members.join("");
  }

  #ofType(type: unknown, schema: JsonSchema, root: JsonSchema): string {
    if (type === "integer") return "number";
    if (SCALARS.has(type)) return String(type);
    if (type === "object") return this.#object(schema, root);
    if (type !== "array") return "any";
    const tuple = schemaList(schema.prefixItems ?? schema.items);
    if (tuple.length > 0) return `[${tuple.map((item) => this.write(item, root)).join(",")}]`;
    return `${this.#operand(asSchema(schema.items), root)}[]`;
  }

  #object(schema: JsonSchema, root: JsonSchema): string {
    const required = new Set(Array.isArray(schema.required) ? schema.required : []);
    const fields = propertiesOf(schema).map(([name, property]) => {
      const key = IDENTIFIER.test(name) ? name : JSON.stringify(name);
      return `${key}${required.has(name) ? "" : "?"}:${this.write(property, root)}${remarkOn(property)}`;
    });
    const rest = schema.additionalProperties;
    if (fields.length === 0 && (rest || !schema.properties)) {
      const keys = isObject(schema.propertyNames) ? this.write({ type: "string", ...schema.propertyNames }) : "string";
      return `Record<${keys},${this.write(asSchema(rest), root)}>`;
    }
    const body = `{${fields.join(",")}}`;
    const { title } = schema;
    return typeof title === "string" && IDENTIFIER.test(title) ? this.#declare(title, body) : body;
  }

  #reference(reference: string, root: JsonSchema): string {
    const target = targetOf(reference, root);
    const known = this.#expanded.get(target);
    if (known !== undefined) return known;
    if (this.#expanding.has(target)) {
      const name = this.#expanding.get(target) ?? this.#declare("Nested", `reserved ${this.#bodies.size}`);
      this.#expanding.set(target, name);
      return name;
    }
    this.#expanding.set(target, undefined);
    const body = this.#operand(target, root);
    const recursiveName = this.#expanding.get(target);
    this.#expanding.delete(target);
    if (recursiveName !== undefined) this.#bodies.set(recursiveName, body);
    // A shared definition gets a name, or definitions that each use the next twice would double at every level.
    const isShort = IDENTIFIER.test(body) || body.length < 40;
    const type = recursiveName ?? (isShort ? body : this.#declare("Shared", body));
    this.#expanded.set(target, type);
    return type;
  }

  /** Different types with one title get numbered names. */
  #declare(title: string, body: string): string {
    let name = title;
    for (let number = 2; (this.#bodies.get(name) ?? body) !== body; number++) name = `${title}${number}`;
    this.#bodies.set(name, body);
    return name;
  }
}
