/** Who is in an event, by its own word. Nothing here is verified: whoever wrote the event could name anyone, the user too. */
import type ICAL from "ical.js";
import { isAddress, normaliseAddress } from "../../../../policies/index.ts";
import type { ToolContext, User } from "../../../tools/index.ts";
import { whoIsWriting } from "../../mail/addressing.ts";

export const MOST_ATTENDEES = 500;

export const parameterOf = (property: ICAL.Property | undefined, name: string): string =>
  String(property?.getFirstParameter(name) ?? "").toUpperCase();

/** Nothing if the line holds anything but one mail address. */
export function addressOf(person: ICAL.Property): string | undefined {
  const address = normaliseAddress(/^mailto:(.{3,320})$/i.exec(String(person.jCal[3]))?.[1] ?? "");
  return isAddress(address) ? address : undefined;
}

export const addressesOf = (people: readonly ICAL.Property[]): string[] => [
  ...new Set(people.flatMap((person) => addressOf(person) ?? [])),
];

export const isUser = (address: string | undefined, user: User): boolean =>
  [user.address, ...(user.aliases ?? [])].some((own) => normaliseAddress(own) === address);

/** An invitation may have come to an alias, and the mail store is what knows those. */
export const withAliases = async (context: ToolContext): Promise<User> => ({
  ...context.user,
  aliases: (await whoIsWriting(context)).addresses,
});

export const usersLinesIn = (component: ICAL.Component, user: User): ICAL.Property[] =>
  component.getAllProperties("attendee").filter((person) => isUser(addressOf(person), user));

/** An event that names no organiser is the user's too. */
export const isUsersOwn = (component: ICAL.Component, user: User): boolean =>
  component.getAllProperties("organizer").every((person) => isUser(addressOf(person), user));
