/** All that the commands print goes through here, and is made harmless first. */
import { harmless } from "../util/printable.ts";

export const say = (text: string): void => console.log("%s", harmless(text));

export const sayJson = (value: unknown): void => say(JSON.stringify(value, null, 2));

/** For what is not the command's result. */
export const warn = (text: string): void => console.error("%s", harmless(text));
