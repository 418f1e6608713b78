/** Counts and values, put briefly enough for a message. */
const LONGEST_JSON = 400;

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const shortened = (text: string, longest: number): string =>
  text.length > longest ? `${text.slice(0, longest).toWellFormed()}…` : text;

export const briefJson = (value: unknown): string => shortened(JSON.stringify(value) ?? "nothing", LONGEST_JSON);
